//! Reads a `Cargo.toml`, and finds the workspace that it inherits from.

use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};

/// A TOML value, of the kinds that we read.
#[derive(Clone)]
#[allow(missing_docs, reason = "they are TOML's")]
pub enum Value {
    Text(String),
    Switch(bool),
    List(Vec<Value>),
    Table(Vec<(String, Value)>),
    Other,
}

impl Value {
    fn new(value: &DeValue<'_>) -> Self {
        match value {
            DeValue::String(text) => Self::Text(text.to_string()),
            DeValue::Boolean(switch) => Self::Switch(*switch),
            DeValue::Array(items) => {
                Self::List(items.iter().map(|it| Self::new(it.get_ref())).collect())
            }
            DeValue::Table(table) => {
                let entries = table
                    .iter()
                    .map(|(key, it)| (key.get_ref().to_string(), Self::new(it.get_ref())));
                Self::Table(entries.collect())
            }
            _ => Self::Other,
        }
    }

    /// The text, if it is one.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The boolean, if it is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Switch(switch) = self { Some(*switch) } else { None }
    }

    /// The items, if it is a list.
    pub fn as_list(&self) -> Option<&[Self]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    /// The entries, if it is a table.
    pub fn entries(&self) -> &[(String, Self)] {
        if let Self::Table(entries) = self { entries } else { &[] }
    }
}

/// A manifest, or another TOML file of cargo's.
#[derive(Clone)]
pub struct Manifest {
    /// The folder that holds it.
    pub folder: PathBuf,
    root: Value,
}

impl Manifest {
    /// The manifest in `folder`, if there is one.
    pub fn read(folder: &Path) -> Result<Option<Self>, String> {
        Self::read_file(&folder.join("Cargo.toml"))
    }

    /// The file at `path`, if there is one.
    pub fn read_file(path: &Path) -> Result<Option<Self>, String> {
        let unreadable =
            |error: &dyn std::fmt::Display| format!("cannot read {}: {error}", path.display());
        let text = match std::fs::read_to_string(path) {
            Err(_) if !path.is_file() => return Ok(None),
            text => text.map_err(|error| unreadable(&error))?,
        };
        let table = DeTable::parse(&text).map_err(|error| unreadable(&error))?.into_inner();
        let folder = path.parent().unwrap_or(path).to_owned();
        Ok(Some(Self { folder, root: Value::new(&DeValue::Table(table)) }))
    }

    /// The value under these nested keys.
    pub fn get(&self, keys: &[&str]) -> Option<&Value> {
        keys.iter().try_fold(&self.root, |table, key| {
            table.entries().iter().find(|(name, _)| name == key).map(|(_, value)| value)
        })
    }

    /// The keys of the table under these keys.
    pub fn keys(&self, keys: &[&str]) -> impl Iterator<Item = &str> + use<'_> {
        self.get(keys).into_iter().flat_map(Value::entries).map(|(key, _)| key.as_str())
    }

    /// The text of every key with this name, in any table.
    pub fn texts_under(&self, key: &str) -> Vec<&str> {
        let (mut found, mut pending) = (Vec::new(), Vec::from_iter(self.root.entries()));
        while let Some((name, value)) = pending.pop() {
            found.extend(value.as_str().filter(|_| name == key));
            pending.extend(value.entries());
        }
        found
    }

    /// The text under these keys.
    pub fn text(&self, keys: &[&str]) -> Option<&str> {
        self.get(keys)?.as_str()
    }

    /// A key of `[package]`, which may come from the workspace.
    pub fn package_key(&self, key: &str) -> Result<Option<String>, String> {
        if self.get(&["package", key, "workspace"]).is_none() {
            return Ok(self.text(&["package", key]).map(str::to_owned));
        }
        let workspace = self.workspace()?;
        Ok(workspace.and_then(|it| it.text(&["workspace", "package", key]).map(str::to_owned)))
    }

    /// The root of this package's workspace, found as cargo finds it.
    pub fn workspace(&self) -> Result<Option<Self>, String> {
        let package = &self.folder;
        if let Some(root) = self.text(&["package", "workspace"]) {
            return Self::read(&package.join(root));
        }
        // A packaged crate has left its workspace, wherever it is unpacked.
        let is_packaged = ["Cargo.toml.orig", ".cargo-checksum.json"]
            .iter()
            .any(|name| package.join(name).exists());
        for root in package.ancestors().take(if is_packaged { 1 } else { usize::MAX }) {
            let Some(manifest) = Self::read(root)? else { continue };
            let lists = |key| {
                let paths = manifest.get(&["workspace", key]).and_then(Value::as_list);
                let mut paths = paths.into_iter().flatten().filter_map(Value::as_str);
                paths.any(|path| package.starts_with(root.join(path)))
            };
            if manifest.get(&["workspace"]).is_some() && (lists("members") || !lists("exclude")) {
                return Ok(Some(manifest));
            }
        }
        Ok(None)
    }
}
