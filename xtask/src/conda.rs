//! Installs tools from conda-forge under `target/tools`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::workspace;

/// The folder of an environment that holds `package`. It is made on first use.
pub fn install(shell: &Shell, package: &str) -> Result<PathBuf> {
    let folder = workspace::target_folder(shell)?.join("tools").join(package);
    let finished = folder.join("installed");
    if !finished.exists() {
        let channel = ["--override-channels", "--channel", "conda-forge"];
        let installs = |conda: &&str| {
            cmd!(shell, "{conda} create --quiet --yes --prefix {folder} {channel...} {package}")
                .run()
                .is_ok()
        };
        shell.remove_path(&folder)?;
        let found = ["micromamba", "mamba", "conda"].into_iter().find(installs);
        found.with_context(|| format!("cannot install {package} without micromamba or conda"))?;
        shell.write_file(finished, "")?;
    }
    Ok(folder)
}
