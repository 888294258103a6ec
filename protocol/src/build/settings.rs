//! `[package.metadata.gpu-math]` and `[workspace.metadata.gpu-math]`, version 1.

use std::path::{Path, PathBuf};

use super::manifest::{Manifest, Value};
use crate::Rounding;

/// Something that a crate can deny.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "docs/enforcement.md lists them")]
pub enum Rule {
    Fast,
    Ftz,
    Contract,
    ImplicitPolicy,
    MixedPolicy,
    InexactLiteral,
    Deep,
}

impl Rule {
    const ALL: [Self; 7] = [
        Self::Fast,
        Self::Ftz,
        Self::Contract,
        Self::ImplicitPolicy,
        Self::MixedPolicy,
        Self::InexactLiteral,
        Self::Deep,
    ];

    /// As it is written in `deny`.
    pub fn name(self) -> &'static str {
        ["fast", "ftz", "contract", "implicit-policy", "mixed-policy", "inexact-literal", "deep"]
            [self as usize]
    }

    /// The rule of this name, or a message that lists them.
    pub fn from_name(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|rule| rule.name() == name).ok_or_else(|| {
            format!("unknown rule {name:?}; expected one of {:?}", Self::ALL.map(Self::name))
        })
    }
}

/// The mode of this name, or a message that guesses what was meant.
pub fn parse_rounding(name: &str) -> Result<Rounding, String> {
    if let Some(mode) = Rounding::from_name(name) {
        return Ok(mode);
    }
    let remedy = match name.to_lowercase().as_str() {
        "ru" | "rp" | "up" | "upward" | "ceil" => r#"did you mean "ru"?"#,
        "rd" | "rm" | "down" | "downward" | "floor" => r#"did you mean "rd"?"#,
        "rz" | "rtz" | "zero" | "trunc" => r#"did you mean "rz"?"#,
        "rn" | "rne" | "nearest" | "even" => r#"did you mean "rn"?"#,
        _ => r#"expected "rn", "rz", "ru" or "rd""#,
    };
    Err(format!("unknown rounding mode {name:?}; {remedy}"))
}

/// A package's settings, with what it inherits.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The modes that annotated code may use.
    pub modes: Vec<Rounding>,
    /// The rules that it denies.
    pub denied: Vec<Rule>,
    /// Whether it wants the audit, as it does unless it says `audit = false`.
    pub has_audit: bool,
    /// The oldest GPU to build for.
    pub architecture: Option<String>,
    /// Whether it takes each key that it does not set from its workspace.
    pub inherits: bool,
    /// The files that could change them.
    pub manifests: Vec<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        let (modes, denied, manifests) = (Rounding::ALL.to_vec(), Vec::new(), Vec::new());
        Self { modes, denied, has_audit: true, architecture: None, inherits: true, manifests }
    }
}

impl Settings {
    /// Those of the package in `folder`. A key of the package replaces the workspace's.
    pub fn of_package(folder: &Path) -> Result<Self, String> {
        let Some(package) = Manifest::read(folder)? else { return Ok(Self::default()) };
        let own = Self::default().with(&package, "package")?;
        match package.workspace()?.filter(|_| own.inherits) {
            Some(workspace) => Self::of_workspace(&workspace)?.with(&package, "package"),
            None => Ok(own),
        }
    }

    /// What a workspace gives its packages.
    pub fn of_workspace(workspace: &Manifest) -> Result<Self, String> {
        Ok(Self { inherits: true, ..Self::default().with(workspace, "workspace")? })
    }

    /// Whether `rule` is among [`Self::denied`].
    pub fn denies(&self, rule: Rule) -> bool {
        self.denied.contains(&rule)
    }

    fn with(mut self, manifest: &Manifest, section: &str) -> Result<Self, String> {
        self.manifests.push(manifest.folder.join("Cargo.toml"));
        self.manifests.dedup();
        for (name, table) in
            manifest.get(&[section, "metadata"]).into_iter().flat_map(Value::entries)
        {
            let applied = match table {
                _ if !name.replace(['-', '_'], "").eq_ignore_ascii_case("gpumath") => continue,
                _ if name != "gpu-math" => Err("the table's name is `gpu-math`".to_owned()),
                Value::Table(table) => {
                    table.iter().try_for_each(|(key, value)| self.set(key, value))
                }
                _ => Err("this must be a table".to_owned()),
            };
            applied.map_err(|text| {
                format!("in `[{section}.metadata.{name}]` of Cargo.toml: {text}")
            })?;
        }
        Ok(self)
    }

    fn set(&mut self, key: &str, value: &Value) -> Result<(), String> {
        let switch = || value.as_bool().ok_or_else(|| format!("`{key}` must be `true` or `false`"));
        match key {
            "rounding" if value.as_list().is_some_and(|modes| modes.is_empty()) => {
                return Err("`rounding` allows no mode; list one, or remove the key".to_owned());
            }
            "rounding" => self.modes = list(key, value, "rn", parse_rounding)?,
            "deny" => self.denied = list(key, value, "fast", Rule::from_name)?,
            "audit" => self.has_audit = switch()?,
            "workspace" => self.inherits = switch()?,
            "arch" => {
                let name =
                    value.as_str().ok_or(r#"`arch` takes a string; write `arch = "sm_80"`"#)?;
                self.architecture = Some(name.to_owned());
            }
            _ => {
                let known = "`rounding`, `deny`, `audit`, `arch` or `workspace`";
                return Err(format!("unknown key `{key}`; expected {known}"));
            }
        }
        Ok(())
    }
}

fn list<T>(
    key: &str,
    value: &Value,
    example: &str,
    parse: fn(&str) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    let mistyped = || format!("`{key}` takes a list of strings; write `{key} = [{example:?}]`");
    let items = value.as_list().ok_or_else(mistyped)?;
    items.iter().map(|item| parse(item.as_str().ok_or_else(mistyped)?)).collect()
}
