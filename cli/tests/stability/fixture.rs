//! Writes the program in `program/` as a crate with a workspace of its own, and runs the tool on it.

use std::fs;
use std::path::Path;
use std::process::Command;

use gpu_math_protocol::stability::{Order, RUN_VARIABLE, files};
use gpu_math_test_project::{BUILD_SCRIPT, Folder, manifest, repository, succeeds};

/// Each file, by its path in the crate.
pub const SOURCES: [(&str, &str); 5] = [
    ("src/main.rs", include_str!("program/main.rs")),
    ("src/cases.rs", include_str!("program/cases.rs")),
    ("src/inputs.rs", include_str!("program/inputs.rs")),
    ("src/problems.rs", include_str!("program/problems.rs")),
    ("geometry/src/lib.rs", include_str!("program/geometry.rs")),
];

/// The tool builds in the workspace's target folder, so that the dependencies are not built again. A
/// profile of its own gives the instrumented runtime other file names than the ordinary one has there.
const MANIFEST: &str = r#"
geometry = { path = "geometry" }

[workspace]

[profile.dev.package.gpu-math]
codegen-units = 15

[profile.release.package.gpu-math]
codegen-units = 15
"#;

fn scratch() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR"))
}

fn target_folder() -> &'static Path {
    scratch().parent().unwrap()
}

/// It leaves alone the files that have not changed, so that a second run of the tests builds nothing.
pub fn write() {
    let (manifest, lock) = (manifest("textbook") + MANIFEST, repository().join("Cargo.lock"));
    let others = [
        ("Cargo.toml", &*manifest),
        ("build.rs", BUILD_SCRIPT),
        ("geometry/Cargo.toml", "[package]\nname = \"geometry\"\nedition = \"2024\"\n"),
    ];
    let folder = scratch().join("textbook");
    for (name, text) in SOURCES.into_iter().chain(others) {
        let path = folder.join(name);
        if !fs::read_to_string(&path).is_ok_and(|old| old == text) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
    }
    fs::copy(lock, folder.join("Cargo.lock")).unwrap();
}

/// `PROGRAM WORDS`, in the crate's folder and with the shared target folder.
pub fn command(program: &str, words: &str) -> Command {
    let mut command = Command::new(program);
    command.args(words.split(' ')).arg("--target-dir").arg(target_folder());
    command.current_dir(scratch().join("textbook")).env("CARGO_TERM_COLOR", "never");
    command
}

/// `cargo gpu-math stability LINE`
pub fn tool(line: &str) -> Command {
    let mut command = command(env!("CARGO_BIN_EXE_cargo-gpu-math"), "stability");
    command.args(line.split_whitespace());
    command
}

/// What the program prints under these orders, as the last build with this profile has left it.
pub fn run(profile: &str, line: &str, orders: &[Order]) -> String {
    let folder = Folder::empty();
    folder.write(files::ORDERS, &String::from_iter(orders.iter().map(|it| format!("{it}\n"))));
    let mut command = folder.command(target_folder().join(profile).join("textbook"), line);
    succeeds(command.env(RUN_VARIABLE, folder.path("")))
}
