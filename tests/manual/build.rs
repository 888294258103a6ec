//! Makes each page the documentation of a module, so that no new page is left out.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    println!("cargo::rerun-if-changed={}", root.join("docs").display());
    let files = root.join("docs").read_dir()?.map(|entry| Ok(entry?.path()));
    let files = files.chain([Ok(root.join("README.md"))]).collect::<io::Result<Vec<PathBuf>>>()?;
    let pages = files.iter().filter(|file| file.extension().is_some_and(|end| end == "md"));
    let modules = pages.map(|page| {
        let name = page.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        format!("#[doc = include_str!({page:?})] mod {} {{}}\n", name.replace('-', "_"))
    });
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    fs::write(out_dir.join("pages.rs"), String::from_iter(modules))
}
