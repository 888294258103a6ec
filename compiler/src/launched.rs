//! Finds the kernels of its dependencies that a target launches, for `cargo gpu-math`.
//!
//! Each entry exports a handle, which points at an item that only its launches use.

use std::collections::HashSet;

use gpu_math_protocol::symbol;

use crate::Error;
use crate::abi::Entry;
use crate::library::Library;
use crate::link::link_needed;
use crate::llvm::{Module, Value};
use crate::symbol::{demangled, is_library};

/// Declares their entries in the target's `module`, so that they are linked and compiled with its own.
pub fn declare<'c>(module: &Module<'c>, libraries: &'c [Library]) -> Result<(), Error> {
    let mut candidates = Vec::new();
    for library in libraries.iter().filter(|library| !is_library(&library.crate_name)) {
        let source = Module::parse_lazily(module.context, library.bitcode()?)?;
        for entry in Entry::all_in(&source) {
            let handle = entry.symbol(symbol!(handle), &source).initializer();
            candidates.extend(handle.map(|handle| (entry, pointee(handle))));
        }
    }
    if candidates.is_empty() {
        return Ok(());
    }
    let program = module.clone();
    link_needed(&program, libraries, |_| true)?;
    // Each crate that instantiates a generic function may give it a symbol of its own.
    let used = HashSet::<String>::from_iter(program.globals().map(demangled));
    for (entry, _) in candidates.iter().filter(|(_, item)| used.contains(item)) {
        entry.declare(module);
    }
    Ok(())
}

/// rustc may wrap the pointer in a struct.
fn pointee(handle: Value) -> String {
    demangled(handle.as_struct().map_or(handle, |fields| fields[0]))
}
