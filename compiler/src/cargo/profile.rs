//! Which run-time checks a dependency has. Its fingerprint holds only a hash of its profile.

use std::env;
use std::path::Path;

use gpu_math_protocol::build::{Manifest, RustcCommand};

const KEYS: [&str; 2] = ["debug-assertions", "overflow-checks"];

#[derive(Clone, Copy, Default)]
pub struct Checks {
    pub assertions: bool,
    pub overflow: bool,
}

impl Checks {
    pub fn of(command: &RustcCommand) -> Self {
        let [assertions, overflow] = KEYS
            .map(|key| command.codegen(key).map(|it| !matches!(it, "n" | "no" | "off" | "false")));
        let is_optimised = command.codegen("opt-level").is_some_and(|level| level != "0")
            || command.words().any(|word| word == "-O");
        let assertions = assertions.unwrap_or(!is_optimised);
        Self { assertions, overflow: overflow.unwrap_or(assertions) }
    }
}

/// A package's name, and whether it is in the workspace.
type Named<'a> = (&'a str, bool);

/// Cargo's profile, with its overrides for single packages.
pub struct Profile {
    /// The profile, and then each that it inherits from.
    names: Vec<String>,
    /// The files that can set it, those that win first.
    files: Vec<Manifest>,
    /// What a package with no override has.
    usual: [bool; 2],
}

impl Profile {
    /// `target` is the package being compiled, which has the checks `known`.
    pub fn new(
        folder: &Path,
        workspace: Option<&Manifest>,
        target: Named<'_>,
        known: Checks,
    ) -> Self {
        let around =
            workspace.iter().flat_map(|it| it.folder.ancestors()).map(|it| it.join(".cargo"));
        let homes = around.chain(env::var_os("CARGO_HOME").map(Into::into));
        let files = homes.map(|home| Manifest::read_file(&home.join("config.toml")));
        let mut files = Vec::from_iter(files.filter_map(Result::ok).flatten());
        files.extend(workspace.cloned());

        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let mut names = vec![if name == "debug" { "dev".to_owned() } else { name.into_owned() }];
        while let Some(parent) =
            files.iter().find_map(|it| it.text(&["profile", &names[names.len() - 1], "inherits"]))
        {
            names.push(parent.to_owned());
        }
        let mut profile = Self { names, files, usual: [known.assertions, known.overflow] };
        for (index, key) in KEYS.into_iter().enumerate() {
            if profile.overridden(target, key).is_some() {
                profile.usual[index] = profile.general(key);
            }
        }
        profile
    }

    pub fn checks(&self, package: Named<'_>) -> Checks {
        let [assertions, overflow] =
            [0, 1].map(|it| self.overridden(package, KEYS[it]).unwrap_or(self.usual[it]));
        Checks { assertions, overflow }
    }

    fn overridden(&self, (package, is_member): Named<'_>, key: &str) -> Option<bool> {
        let find = |is_meant: &dyn Fn(&str) -> bool| {
            let mut places =
                self.names.iter().flat_map(|name| self.files.iter().map(move |file| (name, file)));
            places.find_map(|(name, file)| {
                let mut specs =
                    file.keys(&["profile", name, "package"]).filter(|spec| is_meant(spec));
                specs.find_map(|spec| file.get(&["profile", name, "package", spec, key])?.as_bool())
            })
        };
        find(&|spec| spec.split(['@', ':']).next() == Some(package))
            .or_else(|| find(&|spec| spec == "*" && !is_member))
    }

    fn general(&self, key: &str) -> bool {
        let set = self.names.iter().find_map(|name| {
            let variable = format!("CARGO_PROFILE_{name}_{key}").to_uppercase().replace('-', "_");
            let in_file =
                || self.files.iter().find_map(|it| it.get(&["profile", name, key])?.as_bool());
            env::var(variable).ok().map(|value| value == "true").or_else(in_file)
        });
        set.unwrap_or_else(|| self.names.iter().any(|name| name == "dev" || name == "test"))
    }
}
