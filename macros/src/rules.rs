//! A crate's own rules, from `[package.metadata.gpu-math]` and `[workspace.metadata.gpu-math]`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use proc_macro2::Span;
use syn::Error;

use crate::manifest::{Manifest, Section};
use crate::options::{Library, Mode, Policy};

#[derive(Clone, Copy, PartialEq)]
pub enum Denial {
    Fast,
    Ftz,
    Contract,
    ImplicitPolicy,
    MixedPolicy,
    InexactLiteral,
}

impl Denial {
    const ALL: [Self; 6] = [
        Self::Fast,
        Self::Ftz,
        Self::Contract,
        Self::ImplicitPolicy,
        Self::MixedPolicy,
        Self::InexactLiteral,
    ];

    pub fn name(self) -> &'static str {
        ["fast", "ftz", "contract", "implicit-policy", "mixed-policy", "inexact-literal"]
            [self as usize]
    }

    pub fn from_name(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|denial| denial.name() == name).ok_or_else(|| {
            format!("unknown rule {name:?}; expected one of {:?}", Self::ALL.map(Self::name))
        })
    }
}

#[derive(Clone)]
pub struct Rules {
    pub modes: Vec<Mode>,
    pub denied: Vec<Denial>,
    /// Whether the crate wants the audit, as it does unless it says `audit = false`.
    pub has_audit: bool,
    /// The files that could change the rules.
    pub manifests: Vec<PathBuf>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            modes: Mode::ALL.to_vec(),
            denied: Vec::new(),
            has_audit: true,
            manifests: Vec::new(),
        }
    }
}

impl Rules {
    /// The rules of the crate being compiled. A key of the package replaces the workspace's.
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
                let rules = Self::read(Path::new(&directory))
                    .map_err(|text| Error::new(Span::call_site(), text))?;
                *latest = Some((directory, Instant::now(), rules.clone()));
                Ok(rules)
            }
        }
    }

    fn read(directory: &Path) -> Result<Self, String> {
        let mut rules = Self::default();
        let Some(package) = Manifest::read(directory)? else { return Ok(rules) };
        rules.manifests.push(directory.join("Cargo.toml"));
        let own = package.package_rules.clone()?;
        if let Some((root, workspace)) = package.workspace(directory)?.filter(|_| own.inherits) {
            rules.manifests.push(root.join("Cargo.toml"));
            rules.manifests.dedup();
            rules.apply(workspace.workspace_rules.clone()?);
        }
        rules.apply(own);
        Ok(rules)
    }

    fn apply(&mut self, section: Section) {
        self.modes = section.modes.unwrap_or(std::mem::take(&mut self.modes));
        self.denied = section.denied.unwrap_or(std::mem::take(&mut self.denied));
        self.has_audit = section.has_audit.unwrap_or(self.has_audit);
    }

    pub fn denies(&self, denial: Denial) -> bool {
        self.denied.contains(&denial)
    }

    /// An error at `span`, if the crate denies what is there.
    pub fn check(&self, denial: Denial, span: Span, remedy: &str) -> syn::Result<()> {
        if !self.denies(denial) {
            return Ok(());
        }
        Err(Error::new(
            span,
            format!("this crate's Cargo.toml denies `{}`; {remedy}", denial.name()),
        ))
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
                Denial::ImplicitPolicy,
                span,
                r#"name the mode, as in `#[gpu_math(rounding = "rn")]`"#,
            )?;
        }
        [
            (Denial::Fast, policy.uses(Library::Fast)),
            (Denial::Ftz, policy.ftz),
            (Denial::Contract, policy.contract),
        ]
        .into_iter()
        .filter_map(|(denial, span)| Some((denial, span?)))
        .try_for_each(|(denial, span)| self.check(denial, span, "remove this option"))
    }
}
