//! Makes the device build's features those of the build that it serves.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{Invocation, strings, text};
use crate::process;

/// The flags that give `package` exactly `features`.
///
/// Another member may turn on more in a dependency. Cargo lets us do the same for direct ones.
pub fn flags(
    package: &Value,
    features: &BTreeSet<String>,
    invocation: &Invocation,
    has_siblings: bool,
) -> Vec<String> {
    let mut features = Vec::from_iter(features.iter().cloned());
    let resolved = if has_siblings { resolved(invocation) } else { BTreeMap::new() };
    for dependency in dependencies(package) {
        let (name, key) = (text(&dependency["name"]), key(dependency));
        let weak = if dependency["optional"] == true { "?" } else { "" };
        // With two versions in the build, we cannot tell which is this one.
        let only =
            resolved.get(name).filter(|versions| versions.len() == 1).and_then(BTreeSet::first);
        let names = only.into_iter().flat_map(|(_, list)| list.split_terminator(','));
        features.extend(names.map(|feature| format!("{key}{weak}/{feature}")));
    }
    vec!["--no-default-features".to_owned(), format!("--features={}", features.join(","))]
}

/// Whether another member can turn on a feature of a local dependency that `package` does not.
///
/// Cargo would then compile `package` again for a new command, and not run its build script.
pub fn depend_on_the_command(package: &Value, workspace: &Value) -> bool {
    let members = || workspace["packages"].as_array().into_iter().flatten();
    let is_local =
        |dependency: &&Value| dependency["path"].is_string() && dependency["name"] != "gpu-math";
    dependencies(package).filter(is_local).any(|ours| {
        members().filter(|member| member["id"] != package["id"]).any(|member| {
            let mut same = dependencies(member).filter(|theirs| theirs["path"] == ours["path"]);
            same.any(|theirs| !requested(theirs, member).is_subset(&requested(ours, &Value::Null)))
        })
    })
}

fn dependencies(package: &Value) -> impl Iterator<Item = &Value> {
    package["dependencies"]
        .as_array()
        .into_iter()
        .flatten()
        .filter(|dependency| dependency["kind"].is_null())
}

fn key(dependency: &Value) -> &str {
    dependency["rename"].as_str().unwrap_or(text(&dependency["name"]))
}

/// The features that a dependency is declared with, and those that `package`'s own can add.
fn requested<'a>(dependency: &'a Value, package: &'a Value) -> BTreeSet<&'a str> {
    let lists =
        package["features"].as_object().into_iter().flatten().flat_map(|(_, list)| strings(list));
    let optional = lists.filter_map(|item| {
        item.strip_prefix(key(dependency))?.trim_start_matches('?').strip_prefix('/')
    });
    let default = (dependency["uses_default_features"] == true).then_some("default");
    strings(&dependency["features"]).chain(default).chain(optional).collect()
}

/// Each package in the caller's build, with each of its versions and that one's features.
fn resolved(invocation: &Invocation) -> BTreeMap<String, BTreeSet<(String, String)>> {
    let mut tree = invocation.cargo("tree");
    tree.args(invocation.packages()).args(invocation.features());
    tree.args([
        "--locked",
        "--edges=normal,no-proc-macro",
        "--prefix=none",
        "--color=never",
        "--format={f} {p}",
    ]);
    let mut packages = BTreeMap::<_, BTreeSet<_>>::new();
    for line in process::stdout(&mut tree).unwrap_or_default().lines() {
        if let [features, name, version, ..] = Vec::from_iter(line.split(' '))[..] {
            packages
                .entry(name.to_owned())
                .or_default()
                .insert((version.to_owned(), features.to_owned()));
        }
    }
    packages
}
