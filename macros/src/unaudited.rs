//! Refuses a policy that plain Rust could break, where no audit would notice.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use gpu_math_protocol::build::is_downloaded;
use gpu_math_protocol::Rounding;
use proc_macro2::Span;
use syn::{Error, Result};

use crate::build_output::{self, Build};
use crate::options::Policy;
use crate::rules::Rules;

/// Why this crate has no device build, and what would give it one.
fn obstacle() -> Option<(&'static str, &'static str)> {
    match build_output::current() {
        Build::WithoutScript(_) => Some((
            "this crate has no build script that runs the audit",
            "call `gpu_math::build()` from build.rs, with `gpu-math = { version = \"0.1\", \
             default-features = false, features = [\"build\"] }` under `[build-dependencies]`",
        )),
        Build::Skipped(reason) => Some((reason, "set GPU_MATH_LLVM to the path of a shared LLVM")),
        Build::Device(_) | Build::Compiled(_) | Build::Other => None,
    }
}

/// Whether cargo has fetched this package, so that the user cannot change it.
fn is_fetched() -> bool {
    std::env::var_os("CARGO_MANIFEST_DIR").is_none_or(|package| is_downloaded(Path::new(&package)))
}

/// The message for `deep`, if this crate may not have it. A fetched package's `deep` code can still
/// run in the kernels of the crates that use it.
fn refusal_of_deep(rules: &Rules) -> Option<String> {
    let without_audit = (!rules.has_audit).then_some((
        "this crate's Cargo.toml has `audit = false`",
        "remove that key, or remove `deep` and annotate what this calls",
    ));
    let (cause, remedy) = without_audit.or(obstacle().filter(|_| !is_fetched()))?;
    Some(format!("nothing can make calls follow this `deep` policy, since {cause}\nhelp: {remedy}"))
}

/// The message for a directed or flushing policy, if this crate may not have one.
pub fn refusal(rules: &Rules) -> Option<String> {
    // Like a doctest, such a case has no manifest of its own to set up.
    let is_trybuild = matches!(build_output::current(),
        Build::WithoutScript(rustc) if rustc.values("--cfg").any(|it| it == "trybuild"));
    let (cause, remedy) = obstacle().filter(|_| rules.has_audit && !is_trybuild)?;
    (!is_fetched()).then(|| format!(
        "nothing checks that calls follow this policy, since {cause}\n\
         help: {remedy}\n\
         help: or go without the audit: put `audit = false` under `[package.metadata.gpu-math]` in Cargo.toml"
    ))
}

/// Checks what is known of a policy before its type parameter is. A crate gets one message.
pub fn check(policy: &Policy, rules: &Rules, span: Span) -> Result<()> {
    static IS_REPORTED: AtomicBool = AtomicBool::new(false);
    if let Some((span, message)) =
        policy.deep.and_then(|span| Some((span, refusal_of_deep(rules)?)))
    {
        return Err(Error::new(span, message));
    }
    let is_strict =
        policy.ftz.is_some() || policy.mode().is_some_and(|mode| mode != Rounding::Nearest);
    match is_strict.then(|| refusal(rules)).flatten() {
        Some(message) if !IS_REPORTED.swap(true, Ordering::Relaxed) => {
            Err(Error::new(span, message))
        }
        _ => Ok(()),
    }
}
