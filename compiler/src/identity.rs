//! Makes a crate's name say which crate it is.
//!
//! The audit trusts Rust's own crates, ours and two that ours use, and it sees only their names in
//! line tables, symbols and MIR. But any library or test may be called `bytemuck`. So the device
//! build compiles such a namesake under another name. Those who use it still call it by their own.

use std::collections::HashSet;

use gpu_math_protocol::paths::{MACROS, PROTOCOL, RUNTIME, TYPEID};

use crate::cargo::{Crate, Extern, is_ours, mentions_device};
use crate::symbol::{crate_of, is_library};

/// Whether `name` is a trusted one, with any underscores after it. Those are renamed too, so that
/// no two crates end up with one name.
fn is_reserved(name: &str) -> bool {
    let name = name.trim_end_matches('_');
    is_library(name) || is_ours(name) || name == TYPEID
}

/// What the device build calls a crate that is not trusted.
pub fn device_name(name: &str) -> String {
    format!("{name}{}", if is_reserved(name) { "_" } else { "" })
}

/// A path in the target, as the host's build has it.
pub fn host_path(path: &str) -> String {
    let (name, rest) = path.split_at(crate_of(path).len());
    format!("{}{rest}", name.strip_suffix('_').filter(|it| is_reserved(it)).unwrap_or(name))
}

/// Only `gpu-math` and what cargo built it from may keep a trusted name.
pub fn rename_namesakes(libraries: &mut [Crate]) {
    let mut genuine = HashSet::new();
    // Each library comes after those that it depends on.
    for (index, library) in libraries.iter_mut().enumerate().rev() {
        if genuine.contains(&index) || is_runtime(library) {
            genuine.extend(library.dependencies.iter().filter_map(|(_, each)| match each {
                Extern::Library(index) => Some(*index),
                Extern::Macro(_) => None,
            }));
        } else if is_reserved(&library.name) {
            library.name = device_name(&library.name);
            library.has_device_code = mentions_device(&library.sources);
        }
    }
}

/// No other crate has a use for both of these dependencies, which are not public.
fn is_runtime(library: &Crate) -> bool {
    let depends_on = |name| library.dependencies.iter().any(|(alias, _)| alias == name);
    library.name == RUNTIME && depends_on(MACROS) && depends_on(PROTOCOL)
}

#[cfg(test)]
mod tests {
    use super::{device_name, host_path};

    #[test]
    fn each_name_can_be_got_back() {
        for (host, device) in
            [("typeid", "typeid_"), ("typeid_", "typeid__"), ("core", "core_"), ("wave_", "wave_")]
        {
            assert_eq!(device_name(host), device);
            assert_eq!(host_path(&format!("{device}::core_")), format!("{host}::core_"));
        }
    }
}
