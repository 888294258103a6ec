//! Reads what the rules need from a `Cargo.toml`.

use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};

use crate::options::Mode;
use crate::rules::Denial;

pub struct Manifest {
    pub package_rules: Result<Section, String>,
    pub workspace_rules: Result<Section, String>,
    /// `package.workspace`.
    root: Option<PathBuf>,
    /// `workspace.members` and `workspace.exclude`, if there is a workspace.
    members_and_excluded: Option<[Vec<String>; 2]>,
}

/// A `metadata.gpu-math` table.
#[derive(Clone)]
pub struct Section {
    pub modes: Option<Vec<Mode>>,
    pub denied: Option<Vec<Denial>>,
    pub has_audit: Option<bool>,
    pub inherits: bool,
}

impl Manifest {
    /// The manifest in `directory`, if there is one.
    pub fn read(directory: &Path) -> Result<Option<Self>, String> {
        let path = directory.join("Cargo.toml");
        let Ok(text) = std::fs::read_to_string(&path) else { return Ok(None) };
        let root = DeTable::parse(&text)
            .map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        Ok(Some(Self::new(&DeValue::Table(root.into_inner()))))
    }

    fn new(root: &DeValue) -> Self {
        let strings = |key| {
            let items = find(root, &["workspace", key]).and_then(DeValue::as_array);
            let items = items.into_iter().flatten().filter_map(|item| item.get_ref().as_str());
            items.map(str::to_owned).collect()
        };
        Self {
            package_rules: Section::new(root, "package"),
            workspace_rules: Section::new(root, "workspace"),
            root: find(root, &["package", "workspace"])
                .and_then(DeValue::as_str)
                .map(PathBuf::from),
            members_and_excluded: root
                .get("workspace")
                .map(|_| ["members", "exclude"].map(strings)),
        }
    }

    /// The root of this package's workspace, found as cargo finds it.
    pub fn workspace(&self, package: &Path) -> Result<Option<(PathBuf, Self)>, String> {
        if let Some(root) = self.root.as_ref().map(|root| package.join(root)) {
            return Ok(Self::read(&root)?.map(|manifest| (root, manifest)));
        }
        // A packaged crate has left its workspace, wherever it is unpacked.
        let is_packaged = ["Cargo.toml.orig", ".cargo-checksum.json"]
            .iter()
            .any(|name| package.join(name).exists());
        for root in package.ancestors().take(if is_packaged { 1 } else { usize::MAX }) {
            let Some(manifest) = Self::read(root)? else { continue };
            let Some([members, excluded]) = &manifest.members_and_excluded else { continue };
            let is_in =
                |paths: &[String]| paths.iter().any(|path| package.starts_with(root.join(path)));
            if is_in(members) || !is_in(excluded) {
                return Ok(Some((root.to_owned(), manifest)));
            }
        }
        Ok(None)
    }
}

impl Section {
    fn new(root: &DeValue, name: &str) -> Result<Self, String> {
        let metadata = find(root, &[name, "metadata"]).and_then(DeValue::as_table);
        let mut section = Self { modes: None, denied: None, has_audit: None, inherits: true };
        for (key, table) in metadata.into_iter().flatten() {
            let key: &str = key.get_ref();
            let applied = match table.get_ref() {
                _ if !key.replace(['-', '_'], "").eq_ignore_ascii_case("gpumath") => continue,
                _ if key != "gpu-math" => Err("the table's name is `gpu-math`".to_owned()),
                DeValue::Table(table) => table
                    .iter()
                    .try_for_each(|(key, value)| section.set(key.get_ref(), value.get_ref())),
                _ => Err("this must be a table".to_owned()),
            };
            applied
                .map_err(|text| format!("in `[{name}.metadata.{key}]` of Cargo.toml: {text}"))?;
        }
        Ok(section)
    }

    fn set(&mut self, key: &str, value: &DeValue) -> Result<(), String> {
        match key {
            "rounding" if value.as_array().is_some_and(|modes| modes.is_empty()) => {
                return Err("`rounding` allows no mode; list one, or remove the key".to_owned());
            }
            "rounding" => self.modes = Some(list(key, value, "rn", Mode::from_name)?),
            "deny" => self.denied = Some(list(key, value, "fast", Denial::from_name)?),
            "audit" => {
                self.has_audit = Some(value.as_bool().ok_or("`audit` must be `true` or `false`")?)
            }
            "workspace" => {
                self.inherits = value.as_bool().ok_or("`workspace` must be `true` or `false`")?
            }
            // `gpu_math::build()` reads this one.
            "arch" => {}
            _ => {
                return Err(format!(
                "unknown key `{key}`; expected `rounding`, `deny`, `audit`, `arch` or `workspace`"
            ))
            }
        }
        Ok(())
    }
}

fn find<'a, 'i>(root: &'a DeValue<'i>, keys: &[&str]) -> Option<&'a DeValue<'i>> {
    keys.iter().try_fold(root, |table, key| Some(table.get(key)?.get_ref()))
}

fn list<T>(
    key: &str,
    value: &DeValue,
    example: &str,
    parse: fn(&str) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    let mistyped = || format!("`{key}` takes a list of strings; write `{key} = [{example:?}]`");
    let items = value.as_array().ok_or_else(mistyped)?;
    items.iter().map(|item| parse(item.get_ref().as_str().ok_or_else(mistyped)?)).collect()
}
