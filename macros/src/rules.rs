//! A crate's own rules, from `[package.metadata.gpu-math]` and `[workspace.metadata.gpu-math]`.

use std::ffi::OsString;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use gpu_math_protocol::build::{Rule, Settings};
use proc_macro2::Span;
use syn::Error;

use crate::options::{Library, Policy};

#[derive(Clone, Default)]
pub struct Rules(pub Settings);

impl std::ops::Deref for Rules {
    type Target = Settings;

    fn deref(&self) -> &Settings {
        &self.0
    }
}

impl Rules {
    /// The rules of the crate being compiled.
    pub fn load() -> syn::Result<Self> {
        // Every attribute needs them, and reading costs more than rewriting does. They expire,
        // since an editor keeps the macros loaded while the files change.
        const LIFETIME: Duration = Duration::from_secs(1);
        static LATEST: Mutex<Option<(OsString, Instant, Rules)>> = Mutex::new(None);

        let Some(directory) = std::env::var_os("CARGO_MANIFEST_DIR") else {
            return Ok(Self::default());
        };
        let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
        match &*latest {
            Some((known, time, rules)) if *known == directory && time.elapsed() < LIFETIME => {
                Ok(rules.clone())
            }
            _ => {
                let settings = Settings::of_package(Path::new(&directory));
                let rules = Self(settings.map_err(|text| Error::new(Span::call_site(), text))?);
                *latest = Some((directory, Instant::now(), rules.clone()));
                Ok(rules)
            }
        }
    }

    /// An error at `span`, if the crate denies what is there.
    pub fn check(&self, rule: Rule, span: Span, remedy: &str) -> syn::Result<()> {
        if !self.denies(rule) {
            return Ok(());
        }
        Err(Error::new(span, format!("this crate's Cargo.toml denies `{}`; {remedy}", rule.name())))
    }

    /// Checks what is known of a policy before its type parameter is.
    pub fn check_policy(&self, policy: &Policy, span: Span) -> syn::Result<()> {
        if let Some(mode) = policy.mode().filter(|mode| !self.modes.contains(mode)) {
            let allowed: Vec<_> = self.modes.iter().map(|mode| mode.name()).collect();
            let message = format!(
                "this crate's Cargo.toml does not allow {:?}; use one of {allowed:?}",
                mode.name()
            );
            return Err(Error::new(policy.rounding.map_or(span, |(_, span)| span), message));
        }
        if policy.rounding.is_none() && policy.parameter.is_none() {
            self.check(
                Rule::ImplicitPolicy,
                span,
                r#"name the mode, as in `#[gpu_math(rounding = "rn")]`"#,
            )?;
        }
        [
            (Rule::Fast, policy.uses(Library::Fast)),
            (Rule::Ftz, policy.ftz),
            (Rule::Contract, policy.contract),
            (Rule::Deep, policy.deep),
        ]
        .into_iter()
        .filter_map(|(rule, span)| Some((rule, span?)))
        .try_for_each(|(rule, span)| self.check(rule, span, "remove this option"))
    }
}
