//! Writes a static library of one object file. Linkers want an index of its symbols, which the `ar`
//! crate does not write.

const MAGIC: &[u8] = b"!<arch>\n";

/// Apple's linker reads BSD's index, and all others System V's.
pub fn of_object(object: &[u8], symbol: &str, is_mach_o: bool) -> Vec<u8> {
    let index = |object_offset: u32| {
        if !is_mach_o {
            let numbers = [1, object_offset].map(u32::to_be_bytes);
            return member("/", &[numbers.as_flattened(), symbol.as_bytes(), b"\0"].concat());
        }
        // This length starts the object at a multiple of 8.
        let mut names = format!("_{symbol}\0").into_bytes();
        names.resize(names.len().next_multiple_of(8), 0);
        // The size of the entries, the one entry, and the size of the names.
        let numbers = [8, 0, object_offset, names.len() as u32].map(u32::to_le_bytes);
        member("__.SYMDEF", &[numbers.as_flattened(), &names].concat())
    };
    let object_offset = (MAGIC.len() + index(0).len()) as u32;
    let object = member(if is_mach_o { "kernel.o" } else { "kernel.o/" }, object);
    [MAGIC, &index(object_offset), &object].concat()
}

fn member(name: &str, contents: &[u8]) -> Vec<u8> {
    // After the name come the time, the owner, the group, the mode and the size.
    let header = format!("{name:16}{:<12}{:<6}{:<6}{:<8}{:<10}`\n", 0, 0, 0, 644, contents.len());
    [header.as_bytes(), contents, &b"\n"[..contents.len() % 2]].concat()
}
