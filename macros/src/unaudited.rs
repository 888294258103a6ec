//! Refuses a policy that plain Rust could break, where no audit would notice.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::LazyLock;

use proc_macro2::Span;
use syn::{Error, Result};

use crate::build_output;
use crate::options::{Mode, Policy};
use crate::rules::Rules;

/// Whether cargo is compiling a target of one of the user's own packages.
///
/// A doctest or a `trybuild` case has no manifest of its own to set up, an editor or rustdoc makes
/// no program, and the user cannot change a package that cargo downloaded.
static IS_OWN_TARGET: LazyLock<bool> = LazyLock::new(|| {
    let arguments = Vec::from_iter(std::env::args_os());
    let is_cargos = arguments.iter().any(|word| word.as_encoded_bytes().starts_with(b"--emit="))
        && arguments.iter().all(|word| word != "trybuild");
    let Some(package) = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from) else {
        return false;
    };
    let is_downloaded = package.join(".cargo-checksum.json").exists()
        || package.ancestors().any(|folder| folder.join(".cargo-ok").exists());
    is_cargos && !is_downloaded
});

/// The message for a directed or flushing policy, if this crate may not have one.
pub fn refusal(rules: &Rules) -> Option<String> {
    if !rules.has_audit || !*IS_OWN_TARGET {
        return None;
    }
    let (cause, remedy) = build_output::lack_of_audit()?;
    Some(format!(
        "nothing checks that calls follow this policy, since {cause}\n\
         help: {remedy}\n\
         help: or go without the audit: put `audit = false` under `[package.metadata.gpu-math]` in Cargo.toml"
    ))
}

/// Checks what is known of a policy before its type parameter is. A crate gets one message.
pub fn check(policy: &Policy, rules: &Rules, span: Span) -> Result<()> {
    static IS_REPORTED: AtomicBool = AtomicBool::new(false);
    let is_strict = policy.ftz.is_some() || policy.mode().is_some_and(|mode| mode != Mode::Rn);
    match is_strict.then(|| refusal(rules)).flatten() {
        Some(message) if !IS_REPORTED.swap(true, Ordering::Relaxed) => {
            Err(Error::new(span, message))
        }
        _ => Ok(()),
    }
}
