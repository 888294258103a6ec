//! What a dependency's manifest adds to its fingerprint.

use std::env;
use std::path::{Path, PathBuf};

use gpu_math_protocol::build::{DEVICE_CFG, Manifest, is_downloaded};

use super::layout::unknown;
use crate::{Error, Request};

pub struct Package {
    pub name: String,
    manifest: Manifest,
}

impl Package {
    pub fn read(folder: &Path) -> Result<Option<Self>, Error> {
        let manifest = Manifest::read(folder).map_err(Error::Manifest)?;
        Ok(manifest.and_then(|manifest| {
            Some(Self { name: manifest.text(&["package", "name"])?.to_owned(), manifest })
        }))
    }

    /// The package `name` whose library starts at `source`, and the folder that rustc ran in.
    ///
    /// A relative `source` starts at the workspace, which is `directory` unless the target that is
    /// being compiled lies outside it.
    pub fn of_source(
        name: &str,
        source: &Path,
        directory: &Path,
        dependent: &Self,
    ) -> Result<(Self, PathBuf), Error> {
        let whole = directory.join(source);
        let around = whole.ancestors().skip(1).map(Path::to_owned);
        // A package may keep its sources outside its folder.
        let named = std::iter::once_with(|| dependent.path_dependencies()).flatten();
        for folder in around.chain(named) {
            let Some(package) = Self::read(&folder)?.filter(|it| it.name == name) else { continue };
            let is_start = |start: &&Path| start.join(source).is_file();
            let start = [directory].into_iter().chain(folder.ancestors()).find(is_start);
            if let Some(start) = start.map(|it| if source.is_absolute() { &folder } else { it }) {
                return Ok((package, start.to_owned()));
            }
        }
        Err(unknown(source, &format!("no manifest of `{name}` is near it")))
    }

    fn path_dependencies(&self) -> Vec<PathBuf> {
        let workspace = self.manifest.workspace().ok().flatten();
        let manifests = [&self.manifest].into_iter().chain(&workspace);
        let paths = manifests
            .flat_map(|it| it.texts_under("path").into_iter().map(|path| it.folder.join(path)));
        paths.filter_map(|path| path.canonicalize().ok()).collect()
    }

    pub fn folder(&self) -> &Path {
        &self.manifest.folder
    }

    pub fn edition(&self) -> Result<String, Error> {
        let own = self.manifest.text(&["lib", "edition"]).map(str::to_owned);
        let edition = own.or(self.manifest.package_key("edition").map_err(Error::Manifest)?);
        Ok(edition.unwrap_or_else(|| "2015".to_owned()))
    }

    /// What a procedural macro may ask about the package. rustc itself lists what `env!` reads.
    pub fn environment(&self) -> Result<Vec<(String, Option<String>)>, Error> {
        let path = |path: &Path| Some(path.display().to_string());
        let version = self.manifest.package_key("version").map_err(Error::Manifest)?;
        let variables = [
            ("CARGO_PKG_NAME", Some(self.name.clone())),
            ("CARGO_PKG_VERSION", version.or(Some("0.0.0".to_owned()))),
            ("CARGO_MANIFEST_DIR", path(self.folder())),
            ("CARGO_MANIFEST_PATH", path(&self.folder().join("Cargo.toml"))),
        ];
        Ok(variables.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
    }

    /// Whether the manifest keeps this dependency out of the device build.
    pub fn is_host_only(&self, alias: &str) -> bool {
        let is_host = |platform: &&str| platform.contains(&format!("not({DEVICE_CFG})"));
        let mut platforms = self.manifest.keys(&["target"]).filter(is_host);
        platforms.any(|platform| {
            self.manifest
                .keys(&["target", platform, "dependencies"])
                .any(|name| name.replace('-', "_") == alias)
        })
    }
}

/// The root of the workspace that cargo is building.
///
/// Cargo runs rustc there for the workspace's own packages. For any other, the root is the nearest
/// folder around the target folder or the shell's whose lock file lists the package.
pub fn workspace(
    request: &Request,
    package: &Package,
    profile: &Path,
) -> Result<Option<Manifest>, Error> {
    let Request { directory, is_primary, .. } = request;
    if *is_primary && !is_downloaded(directory) || directory != package.folder() {
        return Manifest::read(directory).map_err(Error::Manifest);
    }
    let shell = env::var_os("PWD").map(PathBuf::from);
    let entry = format!("name = {:?}", package.name);
    let lists_package = |folder: &&Path| {
        std::fs::read_to_string(folder.join("Cargo.lock")).is_ok_and(|lock| lock.contains(&entry))
    };
    let own = Some(package.folder()).filter(|folder| !is_downloaded(folder));
    let mut folders =
        profile.ancestors().chain(shell.iter().flat_map(|it| it.ancestors())).chain(own);
    folders.find(lists_package).map_or(Ok(None), Manifest::read).map_err(Error::Manifest)
}
