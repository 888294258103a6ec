//! What the device build read, so that cargo runs it again exactly when one of them changes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

#[derive(Debug, Default)]
pub struct Inputs {
    /// A folder stands for all that is in it. A path need not exist.
    pub paths: BTreeSet<PathBuf>,
    pub variables: BTreeSet<String>,
    /// Whether the result depends on something else too, such as the network.
    pub is_incomplete: bool,
}

impl Inputs {
    /// Adds what one of rustc's `.d` files lists, and returns its source files.
    pub fn add_dep_info(&mut self, file: &Path, root: &Path) -> Vec<PathBuf> {
        let text = std::fs::read_to_string(file).unwrap_or_default();
        let variables =
            text.lines().filter_map(|line| line.strip_prefix("# env-dep:")?.split('=').next());
        let is_cargos = |name: &&str| name.starts_with("CARGO") || *name == "OUT_DIR";
        self.variables.extend(variables.filter(|name| !is_cargos(name)).map(str::to_owned));
        // Each input also stands alone, as a rule with nothing after its colon.
        let rules = text
            .lines()
            .filter(|line| !line.starts_with('#'))
            .filter_map(|line| line.strip_suffix(':'));
        let files = Vec::from_iter(rules.map(|path| root.join(path.replace("\\ ", " "))));
        self.paths.extend(files.iter().cloned());
        files
    }

    /// Adds what a build script, whose `OUT_DIR` this is, asked cargo to watch.
    pub fn add_build_script(&mut self, out_dir: &Path, package: &Path) {
        let text = std::fs::read_to_string(out_dir.with_file_name("output")).unwrap_or_default();
        let values = |key: &'static str| {
            text.lines().filter_map(move |line| {
                line.strip_prefix("cargo:")?.trim_start_matches(':').strip_prefix(key)
            })
        };
        let (paths, variables) = (values("rerun-if-changed="), values("rerun-if-env-changed="));
        let (paths, variables) = (Vec::from_iter(paths), Vec::from_iter(variables));
        // Cargo watches the whole package for a script that names nothing.
        if paths.is_empty() && variables.is_empty() {
            let is_built = |path: &PathBuf| {
                out_dir.starts_with(path)
                    || path.join("CACHEDIR.TAG").exists()
                    || path.ends_with(".git")
            };
            let entries =
                package.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
            self.paths.extend(entries.filter(|path| !is_built(path)));
        }
        self.paths.extend(paths.into_iter().map(|path| package.join(path)));
        self.variables.extend(variables.into_iter().map(str::to_owned));
    }
}
