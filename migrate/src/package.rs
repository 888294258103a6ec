//! Writes translations as a crate that builds as it stands.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use heck::ToSnakeCase;
use toml::{Table, Value, toml};

use crate::rust::names::{Names, identifier};
use crate::sharing::Sharing;
use crate::{Error, Translation, glue, verify};

const VERSION: &str = env!("CARGO_PKG_VERSION");

const CRATE_HEADER: &str = "\
//! Kernels translated from CUDA C++.

// The names, the variables and the raw pointers are those of the CUDA code.
#![allow(non_camel_case_types, non_snake_case, non_upper_case_globals, unsafe_op_in_unsafe_fn)]
#![allow(unreachable_code, unused_assignments, unused_comparisons, unused_mut, unused_variables)]
// As in C++, code that would overflow or index out of bounds is an error only if it runs.
#![allow(arithmetic_overflow, unconditional_panic)]

";

/// A crate to write.
#[derive(Clone, Debug)]
pub struct Package {
    /// Its folder, which also gives it its name.
    pub folder: PathBuf,
    /// A copy of gpu-math's repository to depend on, in place of the published crates.
    pub library: Option<PathBuf>,
    /// Whether to add the check against the original: `examples/verify.rs` and `verify.toml`.
    pub verify: bool,
    /// Whether to add `glue/`, with which the original program launches the Rust kernels.
    pub glue: bool,
    /// Whether files in the folder may be overwritten.
    pub force: bool,
}

impl Package {
    /// Finds, before any work is done, what would stop [`write`](Self::write).
    pub fn check(&self) -> Result<(), Error> {
        if self.folder.exists() {
            let mut entries = fs::read_dir(&self.folder).map_err(Error::io(&self.folder))?;
            if entries.next().is_some() && !self.force {
                return Err(Error::OutputExists(self.folder.clone()));
            }
        }
        self.manifest(&self.name()?).map(drop)
    }

    /// Writes a module for each translation that has a kernel, and returns those modules' names.
    /// A header that several of them use gets a module too.
    pub fn write(&self, translations: &[Translation]) -> Result<Vec<Option<String>>, Error> {
        self.check()?;
        let name = self.name()?;
        let mut taken = Names::default();
        taken.reserve(["lib", "main", "bin", "core", "std", "gpu_math"]);
        let mut name_module = |it: &Translation| taken.unique(&ascii_name(it.source.file_stem()));
        let names: Vec<_> = translations
            .iter()
            .map(|it| (!it.interfaces.is_empty()).then(|| name_module(it)))
            .collect();
        let modules: Vec<_> = names
            .iter()
            .zip(translations)
            .filter_map(|(name, it)| Some((name.as_deref()?, it)))
            .collect();

        let sharing = Sharing::new(modules.iter().map(|(_, it)| &it.pieces[..]));
        let headers = sharing.headers().into_iter().map(|path| {
            // `blur.cuh` often stands beside `blur.cu`.
            let stem = ascii_name(path.file_stem());
            let name = if taken.contains(&stem) { ascii_name(path.file_name()) } else { stem };
            (path, taken.unique(&name))
        });
        let headers: Vec<_> = headers.collect();
        let contents = sharing.modules(&headers.iter().cloned().collect());
        let all: Vec<_> =
            modules.iter().map(|it| it.0).chain(headers.iter().map(|it| &*it.1)).collect();

        let declarations: String = all.iter().map(|name| format!("pub mod {name};\n")).collect();
        let mut files = vec![
            ("Cargo.toml".to_owned(), self.manifest(&name)?),
            ("build.rs".to_owned(), "fn main() { gpu_math::build(); }".to_owned()),
            ("src/lib.rs".to_owned(), CRATE_HEADER.to_owned() + &declarations),
        ];
        files.extend(
            all.iter().zip(&contents).map(|(name, it)| (format!("src/{name}.rs"), it.text())),
        );
        if self.verify {
            files.extend(verify::files(&name, &modules)?);
        }
        if self.glue {
            files.extend(glue::files(&name, &modules, &contents));
        }
        for (name, text) in &files {
            let path = self.folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(&self.folder)).map_err(Error::io(&path))?;
            fs::write(&path, text).map_err(Error::io(&path))?;
        }
        // rustfmt finds the modules by itself.
        let is_root =
            |name: &&String| ["build.rs", "src/lib.rs", verify::PROGRAM].contains(&name.as_str());
        format(&self.folder, files.iter().map(|(name, _)| name).filter(is_root))?;
        Ok(names)
    }

    fn name(&self) -> Result<String, Error> {
        let folder = std::path::absolute(&self.folder).map_err(Error::io(&self.folder))?;
        let name = ascii_name(folder.file_name());
        let is_taken =
            ["gpu_math", "core", "std", "alloc", "test", "verify"].contains(&name.as_str());
        Ok(if is_taken { name + "_kernels" } else { name })
    }

    fn manifest(&self, name: &str) -> Result<String, Error> {
        let mut manifest = toml! {
            [package]
            name = name
            version = "0.1.0"
            edition = "2024"
        };
        let mut add = |section: &str, package: &str, folder: &str, mut keys: Table| {
            keys.extend([locate_crate(self.library.as_deref(), folder)?]);
            let dependencies = Table::from_iter([(package.to_owned(), keys.into())]);
            manifest.insert(section.to_owned(), dependencies.into());
            Ok(())
        };
        add("dependencies", "gpu-math", "runtime", Table::new())?;
        add(
            "build-dependencies",
            "gpu-math",
            "runtime",
            toml! { default-features = false features = ["build"] },
        )?;
        if self.verify {
            add("dev-dependencies", "gpu-math-migrate", "migrate", toml! { features = ["check"] })?;
            // Without a version, the check's cudarc would ask nvcc, and fail on one too new for it.
            let cudarc =
                toml! { version = "0.19" default-features = false features = ["cuda-11040"] };
            let section = manifest["dev-dependencies"].as_table_mut().expect("it was just added");
            section.insert("cudarc".to_owned(), cudarc.into());
        }
        Ok(format!(
            "{manifest}\n# CUDA code often relies on signed overflow wrapping.\n\
             [profile.dev]\noverflow-checks = false\n\n\
             # Remove this to make the crate a member of the workspace around it.\n[workspace]\n"
        ))
    }
}

/// The key of a dependency that says where the crate in the repository's `folder` comes from:
/// a path into `library`, or else the published version.
pub fn locate_crate(library: Option<&Path>, folder: &str) -> Result<(String, Value), Error> {
    let Some(library) = library else {
        return Ok(("version".to_owned(), VERSION.into()));
    };
    let library = fs::canonicalize(library).map_err(Error::io(library))?;
    // The folder of the `gpu-math` crate itself will do too.
    let candidates = library.ancestors().take(2).map(|root| root.join(folder));
    let found = candidates.into_iter().find(|path| path.join("Cargo.toml").is_file());
    match found.as_deref().and_then(Path::to_str) {
        Some(path) => Ok(("path".to_owned(), path.into())),
        None => {
            let reason =
                format!("this is not gpu-math's repository, which has `{folder}/Cargo.toml`");
            Err(Error::Unreadable { path: library, reason })
        }
    }
}

/// A file's name as that of a crate or a module, which must be ASCII.
fn ascii_name(file: Option<&std::ffi::OsStr>) -> String {
    let name = file.unwrap_or_default().to_string_lossy().replace(|c: char| !c.is_ascii(), "_");
    match name.to_snake_case() {
        name if name.is_empty() => "kernels".to_owned(),
        name => identifier(&name),
    }
}

fn format<'a>(folder: &Path, files: impl Iterator<Item = &'a String>) -> Result<(), Error> {
    let mut rustfmt = Command::new("rustfmt");
    let output = rustfmt.current_dir(folder).args(["--edition", "2024"]).args(files).output();
    let output = output.map_err(|cause| {
        Error::Rustfmt(format!("{cause}; install it with `rustup component add rustfmt`"))
    })?;
    let log = String::from_utf8_lossy(&output.stderr);
    // It also fails if it has left a long line as it was.
    match log.lines().any(|line| line.starts_with("error:")) {
        true => Err(Error::Rustfmt(log.into_owned())),
        false => Ok(()),
    }
}
