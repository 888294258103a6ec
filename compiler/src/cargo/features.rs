//! Makes the device build's features those of the build that it serves.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{Invocation, text};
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
    let dependencies = package["dependencies"].as_array().into_iter().flatten();
    for dependency in dependencies.filter(|dependency| dependency["kind"].is_null()) {
        let name = text(&dependency["name"]);
        let key = dependency["rename"].as_str().unwrap_or(name);
        let weak = if dependency["optional"] == true { "?" } else { "" };
        // With two versions in the build, we cannot tell which is this one.
        let only =
            resolved.get(name).filter(|versions| versions.len() == 1).and_then(BTreeSet::first);
        let names = only.into_iter().flat_map(|(_, list)| list.split_terminator(','));
        features.extend(names.map(|feature| format!("{key}{weak}/{feature}")));
    }
    vec!["--no-default-features".to_owned(), format!("--features={}", features.join(","))]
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
