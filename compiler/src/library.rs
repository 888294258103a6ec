//! The bitcode of a crate that kernels may call.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use gpu_math_protocol::paths::RUNTIME;
use gpu_math_protocol::symbols::is_reserved;
use gpu_math_protocol::{markers, symbol};

use crate::error::AtPath;
use crate::symbol::is_library;
use crate::{Error, llvm};

#[derive(Debug)]
pub struct Library {
    pub crate_name: String,
    /// A file of bitcode, or a precompiled crate's archive. It is read when it is first needed.
    path: PathBuf,
    bitcode: OnceLock<Vec<u8>>,
    /// What `--emit=mir` printed. The audit reads none of Rust's own crates or of ours.
    pub mir: Option<PathBuf>,
    pub uses_us: Use,
}

/// Whether a library depends on `gpu-math`, directly or through others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Use {
    Not,
    WithoutScript,
    /// Its build script calls `gpu_math::build()`.
    WithScript,
}

impl Library {
    pub fn new(crate_name: String, path: PathBuf, mir: Option<PathBuf>) -> Self {
        Self { crate_name, path, bitcode: OnceLock::new(), mir, uses_us: Use::Not }
    }

    /// Whether it holds the PTX of all that it launches. That takes the build script and a macro.
    pub fn compiles_its_kernels(&self) -> Result<bool, Error> {
        let Some(path) = self.mir.as_ref().filter(|_| self.uses_us == Use::WithScript) else {
            return Ok(false);
        };
        let marker = format!("{}{}", markers::MODULE, markers::Marker::Scope.name());
        Ok(std::fs::read_to_string(path).at("read", path)?.contains(&marker))
    }

    /// The crate in `libNAME-HASH.rlib`, if that is this file's name.
    pub fn precompiled(archive: PathBuf) -> Option<Self> {
        let stem = archive.file_name()?.to_str()?.strip_prefix("lib")?.strip_suffix(".rlib")?;
        Some(Self::new(stem.split_once('-')?.0.to_owned(), archive, None))
    }

    /// Saves opening most libraries. A Rust symbol names the crate that instantiated it.
    pub fn may_define(&self, symbol: &str) -> bool {
        const NO_CRATES: [&str; 5] = ["llvm.", "rust_eh_personality", "vprintf", "memcmp", "bcmp"];
        let name = &self.crate_name;
        if symbol.starts_with("_R") {
            let is_spelt_as_is = name.is_ascii() && !name.starts_with('_');
            return !is_spelt_as_is || symbol.contains(&format!("{}{name}", name.len()));
        }
        [symbol!(kernel), symbol!(signature)].iter().any(|start| symbol.starts_with(start))
            && !is_library(name)
            || (symbol.starts_with(symbol!(builtin)) || symbol == symbol!(demand))
                && name == RUNTIME
            || !is_reserved(symbol) && !NO_CRATES.iter().any(|prefix| symbol.starts_with(prefix))
    }

    /// It is empty if the toolchain was built without bitcode.
    pub fn bitcode(&self) -> Result<&[u8], Error> {
        if let Some(bitcode) = self.bitcode.get() {
            return Ok(bitcode);
        }
        let is_archive = self.path.extension().is_some_and(|extension| extension == "rlib");
        let bitcode = if is_archive { read_archive(&self.path) } else { std::fs::read(&self.path) };
        let bitcode = bitcode.at("read", &self.path)?;
        Ok(self.bitcode.get_or_init(|| bitcode))
    }
}

/// Each crate of the standard library is one object file.
fn read_archive(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut archive = ar::Archive::new(std::fs::File::open(path)?);
    while let Some(mut member) = archive.next_entry().transpose()? {
        let mut object = Vec::new();
        member.read_to_end(&mut object)?;
        if let Some(bitcode) = llvm::embedded_bitcode(&object) {
            return Ok(bitcode);
        }
    }
    Ok(Vec::new())
}

#[cfg(test)]
mod tests {
    use std::process::Command;
    use std::{env, fs};

    use super::Library;
    use crate::llvm::{Context, Module};
    use crate::{Architecture, Toolchain, process};

    /// Without `core`, rustc builds for any target. The long name goes in the archive's name table.
    #[test]
    fn reads_the_archives_of_each_system() {
        Toolchain::find().unwrap();
        let folder = tempfile::tempdir().unwrap();
        let (source, archive) = (folder.path().join("a.rs"), folder.path().join("libsome-0f.rlib"));
        let text = "#![feature(no_core, lang_items)] #![no_core]
            #[lang = \"pointee_sized\"] trait PointeeSized {}
            #[lang = \"meta_sized\"] trait MetaSized: PointeeSized {}
            #[lang = \"sized\"] trait Sized: MetaSized {}
            #[no_mangle] pub extern \"C\" fn marker() {}";
        fs::write(&source, text).unwrap();
        for target in [
            "x86_64-unknown-linux-gnu",
            "aarch64-apple-darwin",
            "x86_64-pc-windows-gnu",
            "x86_64-pc-windows-msvc",
        ] {
            let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
            rustc.env("RUSTC_BOOTSTRAP", "1").arg(&source).arg("-o").arg(&archive);
            rustc.args(["--crate-type=rlib", "--crate-name=with_a_long_name", "--target", target]);
            process::stdout(&mut rustc).unwrap();

            let library = Library::precompiled(archive.clone()).unwrap();
            let context = Context::new(Architecture::default()).unwrap();
            let bitcode = library.bitcode().unwrap_or_else(|error| panic!("{target}: {error}"));
            assert!(!bitcode.is_empty(), "{target}");
            assert!(Module::parse(&context, bitcode).unwrap().global("marker").is_some());
        }
    }
}
