//! Makes run-time detection of the CPU's features find none, so that a dependency takes the path that it
//! has for the oldest processor. What the build assumes, such as SSE2, is a `cfg` and is never asked.
//!
//! The paths may give other bits: with F16C, `half` rounds an f64 to f32 first, and so twice. A CPU that
//! ran the kernel's native code would take that path, so it must run this module's code too.

use crate::cargo::is_ours;
use crate::llvm::{Module, Value};
use crate::symbol::{crate_of, demangled, is_in};

/// Says whether there was any. The module must have its line tables.
pub fn fold_detection(module: &Module<'_>) -> bool {
    // Our own code gives the same bits on every path, and needs the processor's FMA for its speed.
    let is_foreign = |call: &Value| {
        !call.function().path(module.context).is_some_and(|path| is_ours(crate_of(&path)))
    };
    let tests = module.functions().into_iter().filter(|&function| is_test_of_std(function));
    let calls = Vec::from_iter(tests.flat_map(Value::calls).filter(is_foreign));
    for call in &calls {
        call.replace_with(call.ty().zero());
        call.erase();
    }
    let mut caches = module.variables();
    caches.retain(|&variable| is_cpufeatures_cache(variable));
    for cache in &caches {
        // Zero says that the test has been made, and that the features are absent.
        cache.set_initializer(cache.initializer().map(|unknown| unknown.ty().zero()));
        cache.set_read_only();
    }
    !calls.is_empty() || !caches.is_empty()
}

/// Whether `is_x86_feature_detected!`, or its like for another processor, expands to a call of this.
fn is_test_of_std(function: Value) -> bool {
    const MODULE: &str = "__is_feature_detected";
    function.name().contains(MODULE) && is_in(&demangled(function), "std_detect")
}

/// `cpufeatures::new!` expands to a module in its user's crate, so only its shape gives it away: a private
/// `STORAGE` byte, which starts as 255 and which only the functions that the macro defines use.
fn is_cpufeatures_cache(variable: Value) -> bool {
    if variable.as_bytes() != Some(vec![u8::MAX]) || variable.is_read_only() {
        return false;
    }
    let path = demangled(variable);
    let Some(home) = path.strip_suffix("::STORAGE") else { return false };
    let owners = [
        format!("<{home}::InitToken>::get"),
        format!("{home}::init_get"),
        format!("{home}::init_get::init_inner"),
    ];
    let is_owner =
        |user: Value| user.is_instruction() && owners.contains(&demangled(user.function()));
    variable.users().into_iter().all(is_owner)
}
