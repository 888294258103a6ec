//! Lists the places in a kernel's PTX that the runtime may change once it knows the launch.

use gpu_math_protocol::ptx::{FAILED_LAUNCHES, Mark};

use crate::Error;
use crate::llvm::Module;

/// The runtime gets this as a [`gpu_math_protocol::ptx::Marks`], which explains the fields.
#[derive(Debug, Default)]
pub struct Table<'p> {
    places: Vec<(usize, Mark)>,
    cold_functions: Vec<&'p str>,
    has_failed_launches: bool,
}

/// What a module has, and so what must be found in its PTX.
pub struct Expected {
    cold_functions: usize,
    has_failed_launches: bool,
    has_register_limit: bool,
}

impl Expected {
    pub fn of(module: &Module<'_>, has_register_limit: bool) -> Self {
        Self {
            cold_functions: crate::lower::cold_functions(module).count(),
            has_failed_launches: module.global(FAILED_LAUNCHES.name()).is_some(),
            has_register_limit,
        }
    }

    /// Fails if LLVM has written the PTX in a way that hides a mark.
    pub fn check(&self, kernel: &str, ptx: &str) -> Result<(), Error> {
        let table = Table::of(ptx);
        let has_body = table.places.iter().any(|(_, mark)| *mark == Mark::EntryBody);
        let marks = table.places.iter().filter(|(_, mark)| *mark == Mark::IsCovered);
        let checks = [
            (table.cold_functions.len() == self.cold_functions, "each cold function"),
            (table.has_failed_launches == self.has_failed_launches, "the table of failed launches"),
            (has_body != self.has_register_limit, "the start of the entry"),
            (marks.count() == ptx.matches(Mark::IsCovered.text()).count(), "each `is_covered`"),
        ];
        match checks.into_iter().find(|(is_met, _)| !is_met) {
            Some((_, mark)) => Err(Error::LostMark { kernel: kernel.to_owned(), mark }),
            None => Ok(()),
        }
    }
}

impl<'p> Table<'p> {
    pub fn of(ptx: &'p str) -> Self {
        let mut table = Self::default();
        let (mut offset, mut function, mut awaits_body) = (0, None, false);
        for whole in ptx.split_inclusive('\n') {
            let (line, start) = (whole.trim(), offset + whole.len() - whole.trim_start().len());
            offset += whole.len();
            if let Some(head) = line.strip_prefix(".func ") {
                // As in `.func (.param .b64 result) name(`.
                function = head.rsplit_once('(').and_then(|(head, _)| head.rsplit(' ').next());
            } else if line.starts_with(".visible .entry ") {
                (function, awaits_body) = (None, true);
            } else if line.starts_with(".minnctapersm ") {
                awaits_body = false;
            } else if line == Mark::EntryBody.text() && std::mem::take(&mut awaits_body) {
                table.places.push((start, Mark::EntryBody));
            } else if line == Mark::Cold.text() {
                table.places.push((start, Mark::Cold));
                table.cold_functions.extend(function.take());
            } else if line.starts_with(".visible .global ") {
                let is_table = |word: &str| word.split('[').next() == Some(FAILED_LAUNCHES.name());
                table.has_failed_launches |= line.split(' ').any(is_table);
            } else if let Some((head, last)) = last_operand(line) {
                let mark = Mark::operands().find(|mark| mark.text() == last);
                table.places.extend(mark.map(|mark| (start + head.len(), mark)));
            }
        }
        table
    }

    /// As Rust, for the macros to paste.
    pub fn expression(&self) -> String {
        let Self { places, cold_functions, has_failed_launches } = self;
        format!(
            "{{ #[allow(unused_imports)] use ::gpu_math::__private::Mark::*; ::gpu_math::__private::Marks {{ \
             places: &{places:?}, cold_functions: &{cold_functions:?}, has_failed_launches: {has_failed_launches} }} }}"
        )
    }
}

/// All of an instruction that comes before its last operand, and that operand.
fn last_operand(line: &str) -> Option<(&str, &str)> {
    let line = line.strip_suffix(';').filter(|line| !line.starts_with("//"))?;
    Some(line.split_at(line.rfind(", ")? + 2))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PTX: &str = ".func  (.param .b64 func_retval0) _$rare(\n)\n{\n\t/* cold */\n}\n\
        .func _$usual()\n{\n}\n.visible .entry k()\n.maxntid 256\n{\n\tmov.u32 \t%r1, %ntid.y;\n\
        \t{\n\tmov.u32 %r4, 0 /* is_covered */;\n\tadd.s32 %r2, %r1, 1;\n}\n// panic at , %tid.x;\n";

    #[test]
    fn each_mark_is_where_the_table_says() {
        let Table { places, cold_functions, has_failed_launches } = Table::of(PTX);
        let at = |text: &str| PTX.find(text).unwrap();
        let expected = [
            (at("/* cold"), Mark::Cold),
            (at("{\n\tmov"), Mark::EntryBody),
            (at("%ntid.y"), Mark::BlockSize(1)),
            (at("0 /* is"), Mark::IsCovered),
        ];
        assert_eq!(places, expected);
        assert_eq!((cold_functions, has_failed_launches), (vec!["_$rare"], false));
    }

    #[test]
    fn a_mark_that_is_not_found_is_an_error() {
        let expected =
            Expected { cold_functions: 1, has_failed_launches: false, has_register_limit: false };
        assert!(expected.check("k", PTX).is_ok());
        for (old, new) in [("/* cold */", ""), (".entry k", ".entry\tk"), ("%r4, 0", "%r4,0")] {
            let result = expected.check("k", &PTX.replace(old, new));
            assert!(matches!(result, Err(Error::LostMark { .. })), "{old}");
        }
        assert!(Expected { has_failed_launches: true, ..expected }.check("k", PTX).is_err());
    }
}
