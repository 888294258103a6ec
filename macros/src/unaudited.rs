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

/// The message for a directed or flushing policy, if this crate may not have one.
pub fn refusal(rules: &Rules) -> Option<String> {
    let (cause, remedy) = match build_output::current() {
        _ if !rules.has_audit => return None,
        // Like a doctest, such a case has no manifest of its own to set up.
        Build::WithoutScript(rustc) if rustc.values("--cfg").any(|it| it == "trybuild") => {
            return None
        }
        Build::WithoutScript(_) => (
            "this crate has no build script that runs the audit",
            "call `gpu_math::build()` from build.rs, with `gpu-math = { version = \"0.1\", \
             default-features = false, features = [\"build\"] }` under `[build-dependencies]`",
        ),
        Build::Skipped(reason) => (&**reason, "set GPU_MATH_LLVM to the path of a shared LLVM"),
        Build::Device(_) | Build::Compiled(_) | Build::Other => return None,
    };
    // The user cannot change a package that cargo has fetched.
    let package = std::env::var_os("CARGO_MANIFEST_DIR")?;
    (!is_downloaded(Path::new(&package))).then(|| format!(
        "nothing checks that calls follow this policy, since {cause}\n\
         help: {remedy}\n\
         help: or go without the audit: put `audit = false` under `[package.metadata.gpu-math]` in Cargo.toml"
    ))
}

/// Checks what is known of a policy before its type parameter is. A crate gets one message.
pub fn check(policy: &Policy, rules: &Rules, span: Span) -> Result<()> {
    static IS_REPORTED: AtomicBool = AtomicBool::new(false);
    let is_strict =
        policy.ftz.is_some() || policy.mode().is_some_and(|mode| mode != Rounding::Nearest);
    match is_strict.then(|| refusal(rules)).flatten() {
        Some(message) if !IS_REPORTED.swap(true, Ordering::Relaxed) => {
            Err(Error::new(span, message))
        }
        _ => Ok(()),
    }
}
