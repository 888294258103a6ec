//! The source lines in a kernel's PTX, for profilers and for `cargo gpu-math ptx`.

use std::collections::HashMap;
use std::path::Path;

use gpu_math_protocol::build::{RustcCommand, is_downloaded};
use gpu_math_protocol::ptx::LINE_DIRECTIVE;

use crate::Error;
use crate::llvm::{Frame, Module, Value};
use crate::replay::hash_of;
use crate::symbol::{crate_of, is_library};

/// Whether the profile asks for debug information. What `cargo check` makes is never run.
pub fn are_wanted(command: &RustcCommand) -> bool {
    let is_asked = match command.codegen("debuginfo") {
        Some(level) => !matches!(level, "0" | "none"),
        None => command.words().any(|word| word == "-g"),
    };
    is_asked && command.emits("link")
}

/// Each function, with its place if it is the user's. Those of Rust's crates and ours are not, and
/// nor are those of a downloaded crate, unless it holds the kernel.
fn functions(module: &Module<'_>) -> Vec<(Value, Option<Frame>)> {
    let places = module.functions().into_iter().map(|it| (it, it.definition(module.context)));
    let places = Vec::from_iter(places);
    let frames = places.iter().filter_map(|(_, place)| place.as_ref());
    let homes = frames.filter(|place| place.is_in_launcher()).map(|it| crate_of(&it.function));
    let mut known = HashMap::<_, _>::from_iter(homes.map(|name| (name.to_owned(), true)));
    let mut is_users = |Frame { function, file, folder, .. }: &Frame| {
        let name = crate_of(function);
        let is_local = || !Path::new(folder).join(file).ancestors().any(is_downloaded);
        !is_library(name) && *known.entry(name.to_owned()).or_insert_with(is_local)
    };
    places.into_iter().map(|(function, place)| (function, place.filter(&mut is_users))).collect()
}

/// A hash of the lines that [`keep_users`] keeps. The line table itself holds a checksum of each
/// source file, which an edit to any other code in that file would change.
pub fn hash(module: &Module<'_>) -> String {
    let kept = functions(module).into_iter().filter_map(|(function, place)| {
        Some((place?, Vec::from_iter(function.instructions().into_iter().map(Value::line))))
    });
    hash_of(Vec::from_iter(kept))
}

/// Drops the lines of the code that is not the user's.
///
/// LLVM gives inlined code that has no lines the line of its call, which is the user's. And most of
/// a module is such code, so the optimiser has few locations left to carry.
pub fn keep_users(module: &Module<'_>) {
    let others = functions(module).into_iter().filter(|(_, place)| place.is_none());
    others.for_each(|(function, _)| function.drop_lines());
}

/// Verifies a lowered module. The precompiled `core` may have brought lines of its own, which go.
pub fn finish(module: &Module<'_>, has_lines: bool) -> Result<(), Error> {
    if has_lines {
        for function in module.functions() {
            function.relocate(module.context, |path| !is_library(crate_of(path)));
        }
        // As in LLVM's own tools, a line table that is not valid is dropped and fails no build.
        if module.verify().is_ok() {
            return Ok(());
        }
    }
    module.strip_debug_info();
    module.verify()
}

/// Leaves only the directives `.file` and `.loc` of what LLVM writes for a line table, as in the
/// PTX of `nvcc -lineinfo`. The rest is for a debugger, and `debug` would stop ptxas optimising.
pub fn directives_only(ptx: &str) -> String {
    let (mut text, mut last, mut is_in_section) = (String::with_capacity(ptx.len()), None, false);
    for line in ptx.lines() {
        if is_in_section || line.trim_start().starts_with(".section") {
            is_in_section = !line.ends_with('}');
        } else if let Some(operands) = line.strip_prefix(LINE_DIRECTIVE) {
            let mut numbers = operands.split(' ');
            let place = numbers.next().zip(numbers.next());
            if let Some((file, number)) = place.filter(|_| place != last) {
                text += &format!("{LINE_DIRECTIVE}{file} {number} 0\n");
            }
            last = place;
        } else if let Some(operands) = line.strip_prefix("\t.file\t") {
            let number = operands.split(' ').next().unwrap_or_default();
            let is_used = ptx.contains(&format!("{LINE_DIRECTIVE}{number} "));
            text.extend(is_used.then(|| format!("{line}\n")));
        } else if !line.starts_with("$L__tmp") && !line.starts_with("$L__func_") {
            last = last.filter(|_| line != "{");
            let is_target = line.starts_with(".target ");
            text += line.strip_suffix(", debug").filter(|_| is_target).unwrap_or(line);
            text.push('\n');
        }
    }
    text
}
