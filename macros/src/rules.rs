//! A crate's own rules, from `[package.metadata.gpu-math]` and `[workspace.metadata.gpu-math]`.

use std::path::{Path, PathBuf};

use proc_macro2::Span;
use syn::Error;
use toml::de::{DeTable, DeValue};

use crate::options::{Mode, Policy};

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

    fn from_name(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|denial| denial.name() == name).ok_or_else(|| {
            format!("unknown rule {name:?}; expected one of {:?}", Self::ALL.map(Self::name))
        })
    }
}

pub struct Rules {
    pub modes: Vec<Mode>,
    pub denied: Vec<Denial>,
    /// The files that could change the rules.
    pub manifests: Vec<PathBuf>,
}

impl Default for Rules {
    fn default() -> Self {
        Self { modes: Mode::ALL.to_vec(), denied: Vec::new(), manifests: Vec::new() }
    }
}

impl Rules {
    /// The rules of the crate being compiled. A key of the package replaces the workspace's.
    pub fn load() -> syn::Result<Self> {
        let mut rules = Self::default();
        if let Some(directory) = std::env::var_os("CARGO_MANIFEST_DIR") {
            rules
                .read(Path::new(&directory))
                .map_err(|text| Error::new(Span::call_site(), text))?;
        }
        Ok(rules)
    }

    fn read(&mut self, directory: &Path) -> Result<(), String> {
        // A packaged crate has left its workspace, wherever it is unpacked.
        let is_packaged = ["Cargo.toml.orig", ".cargo-checksum.json"]
            .iter()
            .any(|name| directory.join(name).exists());
        let mut texts = Vec::new();
        for ancestor in directory.ancestors().take(if is_packaged { 1 } else { usize::MAX }) {
            let manifest = ancestor.join("Cargo.toml");
            let Ok(text) = std::fs::read_to_string(&manifest) else { continue };
            let is_root = text.lines().any(|line| {
                line.trim_start_matches(['\u{feff}', ' ', '\t']).starts_with("[workspace")
            });
            if is_root || ancestor == directory {
                self.manifests.push(manifest);
                texts.push(text);
            }
            if is_root {
                break;
            }
        }
        let (Some(package), Some(workspace)) = (texts.first(), texts.last()) else { return Ok(()) };
        let package = table(package, "package")?;
        let opts_out = package.iter().flatten().any(|(key, value)| {
            key.get_ref() == "workspace" && value.get_ref().as_bool() == Some(false)
        });
        if !opts_out {
            self.apply(table(workspace, "workspace")?, "workspace")?;
        }
        self.apply(package, "package")
    }

    fn apply(&mut self, table: Option<DeTable>, section: &str) -> Result<(), String> {
        for (key, value) in table.iter().flatten() {
            let (key, value) = (key.get_ref().as_ref(), value.get_ref());
            let applied = match key {
                "rounding" => list(key, value, Mode::from_name).map(|modes| self.modes = modes),
                "deny" => list(key, value, Denial::from_name).map(|denied| self.denied = denied),
                "workspace" if value.is_bool() => Ok(()),
                "workspace" => Err("`workspace` must be `true` or `false`".to_owned()),
                // `gpu_math::build()` reads this one.
                "arch" => Ok(()),
                _ => Err(format!(
                    "unknown key `{key}`; expected `rounding`, `deny`, `arch` or `workspace`"
                )),
            };
            applied.map_err(|text| {
                format!("in `[{section}.metadata.gpu-math]` of Cargo.toml: {text}")
            })?;
        }
        Ok(())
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
            (Denial::Fast, policy.fast),
            (Denial::Ftz, policy.ftz),
            (Denial::Contract, policy.contract),
        ]
        .into_iter()
        .filter_map(|(denial, span)| Some((denial, span?)))
        .try_for_each(|(denial, span)| self.check(denial, span, "remove this option"))
    }
}

/// The table `[section.metadata.gpu-math]`.
fn table<'a>(manifest: &'a str, section: &str) -> Result<Option<DeTable<'a>>, String> {
    // Every attribute reads the rules, so the usual case should cost little.
    if !manifest.contains("metadata") {
        return Ok(None);
    }
    let root =
        DeTable::parse(manifest).map_err(|error| format!("cannot read Cargo.toml: {error}"))?;
    let metadata = root.get_ref().get(section).and_then(|table| table.get_ref().get("metadata"));
    let Some(metadata) = metadata.map(|metadata| metadata.get_ref()) else { return Ok(None) };
    if metadata.get("gpu_math").is_some() {
        return Err(format!(
            "Cargo.toml has `[{section}.metadata.gpu_math]`; write `gpu-math`, with a hyphen"
        ));
    }
    match metadata.get("gpu-math").map(|value| value.get_ref()) {
        None => Ok(None),
        Some(DeValue::Table(table)) => Ok(Some(table.clone())),
        Some(_) => Err(format!("`{section}.metadata.gpu-math` in Cargo.toml must be a table")),
    }
}

fn list<T>(
    key: &str,
    value: &DeValue,
    parse: fn(&str) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    let mistyped = || format!("`{key}` must be a list of strings");
    let items = value.as_array().ok_or_else(mistyped)?;
    items.iter().map(|item| parse(item.get_ref().as_str().ok_or_else(mistyped)?)).collect()
}
