//! The translation that is checked in is the one that the translator makes.

use std::path::Path;
use std::{env, fs};

use gpu_math_migrate::{Clang, Options, Package, Source, Verdict, translate};

const FILES: [&str; 18] = [
    "assembly",
    "checked",
    "containers",
    "control",
    "dialects",
    "lanes",
    "libraries",
    "loud",
    "modern",
    "narrow",
    "numbers",
    "objects",
    "order",
    "pointers",
    "program",
    "quiet",
    "templates",
    "threads",
];

#[test]
#[ignore = "needs clang"]
fn needs_clang_translation_is_current() {
    let (root, scratch) = (Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir().unwrap());
    fs::copy(root.join("../../rustfmt.toml"), scratch.path().join("rustfmt.toml")).unwrap();
    let clang = Clang::find().unwrap();
    let options = Options { is_arm_host: false, is_char_unsigned: false, ..Options::default() };
    let translations = FILES.map(|name| {
        let path = root.join(format!("cuda/{name}.cu"));
        translate(&clang, &Source { path, options: options.clone() }, &[]).unwrap()
    });
    for kernel in translations.iter().flat_map(|it| &it.kernels) {
        assert!(matches!(kernel.verdict, Verdict::Translated { .. }), "{kernel:?}");
    }
    let package = Package {
        folder: scratch.path().join("kernels"),
        library: None,
        verify: false,
        glue: false,
        force: false,
    };
    package.write(&translations).unwrap();
    for entry in fs::read_dir(package.folder.join("src")).unwrap() {
        let file = format!("src/{}", entry.unwrap().file_name().display());
        let new = fs::read_to_string(package.folder.join(&file)).unwrap();
        if env::var_os("UPDATE").is_some() {
            fs::write(root.join(&file), &new).unwrap();
        }
        let old = fs::read_to_string(root.join(&file)).unwrap();
        let change = old.lines().zip(new.lines()).find(|(old, new)| old != new);
        assert!(old == new, "{file} changed; to accept that, set UPDATE=1: {change:#?}");
    }
}
