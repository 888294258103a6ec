//! Finds what a GPU cannot run, before LLVM's backend aborts on it.
//!
//! Each such thing becomes a use of an undefined symbol. Those that optimisation leaves are errors,
//! so a branch that a kernel never takes may hold anything.

use std::collections::{HashSet, VecDeque};

use gpu_math_protocol::symbol;

use crate::Violation;
use crate::abi::Entry;
use crate::builtins::{self, is_platform_math};
use crate::llvm::{Builder, Linkage, Module, TypeKind, Value};
use crate::portable::is_estimate;
use crate::symbol::{demangled, is_in, is_rust};

const HIDDEN: &str = concat!(symbol!(ours), "unsupported ");

const FALLBACK: &str = "give that code a fallback in plain Rust, chosen by `#[cfg(gpu_math_device)]`, \
                        or turn off the feature or the `target-cpu` that selects it";

fn is_cpu_intrinsic(name: &str) -> bool {
    ["llvm.x86.", "llvm.aarch64.", "llvm.arm.", "llvm.ppc."]
        .iter()
        .any(|prefix| name.starts_with(prefix))
}

pub fn isolate(module: &Module<'_>) {
    for instruction in module.functions().into_iter().flat_map(Value::instructions) {
        let callee = instruction.callee();
        let name = callee.map(Value::name).unwrap_or_default();
        let assembly = callee.and_then(Value::as_assembly);
        // `black_box` and `spin_loop` are hints.
        let is_hint = assembly.as_deref() == Some("")
            || name.ends_with(".sse2.pause")
            || name == "llvm.aarch64.isb";
        if is_hint && instruction.ty().kind() == TypeKind::Void {
            instruction.erase();
            continue;
        }
        // LLVM would fold plain math with this machine's library, or map it to an approximation.
        let is_named = is_cpu_intrinsic(&name)
            || name.starts_with("llvm.threadlocal")
            || !name.is_empty() && is_platform_math(&name);
        let what = assembly.map(|_| "assembly".to_owned()).or(is_named.then_some(name));
        // Only the precompiled `core` still needs a builtin here.
        let builtin = || Some(builtins::needed_by(instruction)?.replace(symbol!(builtin), ""));
        if let Some(what) = what.or_else(builtin) {
            let marker =
                |signature| module.declare(&format!("{HIDDEN}{what} {signature}"), signature);
            Builder::replace(module.context, instruction, marker);
        }
    }
    for variable in module.variables().into_iter().filter(|variable| !variable.is_read_only()) {
        variable.set_initializer(None);
        variable.set_linkage(Linkage::External);
    }
}

/// The first thing left that a GPU cannot run. The rest often have the same cause.
pub fn find(module: &Module<'_>, entry: &Entry) -> Option<Violation> {
    let is_provided =
        |name: &str| name.starts_with("llvm.") || ["vprintf", "dynamic_shared"].contains(&name);
    let missing =
        module.globals().filter(|global| global.is_declaration() && !is_provided(&global.name()));
    let violations = missing.filter_map(|global| {
        let user = instruction_using(global)?;
        let violation =
            Violation::in_kernel(module, entry, user, |culprit| explain(global, culprit));
        Some((!global.is_function(), violation))
    });
    violations
        .min_by_key(|(is_variable, violation)| (violation.line(), *is_variable))
        .map(|(_, each)| each)
        .or_else(|| find_address_in_function(module, entry))
}

/// PTX lets a variable start as the address of a function, but not as that plus an offset.
fn find_address_in_function(module: &Module<'_>, entry: &Entry) -> Option<Violation> {
    let is_offset = |user: &Value| {
        user.is_constant() && !user.is_variable() && user.ty().kind() == TypeKind::Pointer
    };
    let offsets = module.functions().into_iter().flat_map(Value::users).filter(is_offset);
    let mut holders = offsets.flat_map(Value::users).filter(|user| !user.is_instruction());
    let user = holders.find_map(instruction_using)?;
    let problem = "a static on a GPU cannot hold a function's address with an offset".to_owned();
    let remedy =
        "keep the function pointer in the static, and add the offset in the kernel".to_owned();
    Some(Violation::in_kernel(module, entry, user, |_| (problem, remedy)))
}

/// An instruction that uses `value`, directly or through constants, which may form a cycle.
pub fn instruction_using(value: Value) -> Option<Value> {
    let (mut seen, mut queue) = (HashSet::new(), VecDeque::from([value]));
    while let Some(used) = queue.pop_front() {
        let users = used.users();
        if let Some(&instruction) = users.iter().rfind(|user| user.is_instruction()) {
            return Some(instruction);
        }
        queue.extend(users.into_iter().filter(|&user| seen.insert(user)));
    }
    None
}

fn explain(global: Value, culprit: &str) -> (String, String) {
    let name = demangled(global);
    let name = name.strip_prefix(HIDDEN).and_then(|rest| rest.split(' ').next()).unwrap_or(&name);
    let (problem, remedy) = match name {
        "assembly" => (format!("a GPU cannot run the inline assembly in `{culprit}`"), FALLBACK),
        _ if is_estimate(name) => (
            format!("`{culprit}` uses the estimate `{name}`, whose bits differ between processors"),
            "divide instead: write `1.0 / x` for a reciprocal, and `1.0 / x.sqrt()` for that of a root",
        ),
        _ if name.starts_with("llvm.aarch64.") && culprit == "glam" => (
            "a GPU cannot run the NEON intrinsics in `glam`".to_owned(),
            "turn on the `scalar-math` feature of `glam`",
        ),
        _ if is_cpu_intrinsic(name) => {
            (format!("a GPU cannot run the CPU intrinsic `{name}` in `{culprit}`"), FALLBACK)
        }
        _ if is_platform_math(name) => (
            format!(
                "plain `{}` is the host's math library, which a GPU does not have",
                name.trim_start_matches("llvm.").split('.').next().unwrap_or(name)
            ),
            "call the function of that name in `gpu_math::math`",
        ),
        _ if name.starts_with("llvm.threadlocal") => {
            ("a GPU has no thread-local statics".to_owned(), "use a local variable")
        }
        _ if name.contains("__rust_") || is_in(name, "alloc") => {
            ("a kernel cannot use the heap".to_owned(), "use an array, or pass a buffer")
        }
        _ if is_in(name, "std::io") => (
            "a kernel cannot do I/O".to_owned(),
            "print with `gpu_math::println!`, and do the rest on the host",
        ),
        _ if !global.is_function() => (
            format!(
                "a kernel cannot use the mutable static `{name}`, since a GPU would not see the host's copy"
            ),
            "pass its value, or a buffer, as an argument",
        ),
        _ if is_rust(global) => (format!("a GPU cannot run `{name}`"), "do this on the host"),
        _ => (
            format!("a GPU cannot call the foreign function `{name}`"),
            "write it in Rust, or call it on the host",
        ),
    };
    (problem, remedy.to_owned())
}
