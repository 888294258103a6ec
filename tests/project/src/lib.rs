//! A temporary folder of crates outside the workspace, as users of gpu-math have them.
//!
//! Whatever goes wrong here panics.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

/// The build script that every user has.
pub const BUILD_SCRIPT: &str = "fn main() { gpu_math::build(); }";

/// The root of the project's source.
pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap()
}

/// A manifest that depends on gpu-math from `source`, and ends in its `[dependencies]`.
pub fn manifest_from(name: &str, source: &str) -> String {
    format!(
        "[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\n\n\
         [build-dependencies]\ngpu-math = {{ {source}, default-features = false, features = [\"build\"] }}\n\n\
         [dependencies]\ngpu-math = {{ {source} }}\n"
    )
}

/// The same, from this repository.
pub fn manifest(name: &str) -> String {
    manifest_from(name, &format!("path = {:?}", repository().join("runtime")))
}

/// A folder with a space in its name. Dropping it removes it.
pub struct Folder {
    root: TempDir,
    target: PathBuf,
}

impl Folder {
    /// An empty one, which will have its own target folder.
    pub fn empty() -> Self {
        Self::building_in(Path::new("target"))
    }

    /// An empty one that shares this target folder, so that each dependency is built once.
    pub fn building_in(target: &Path) -> Self {
        Self { root: TempDir::with_prefix("gpu math ").unwrap(), target: target.to_owned() }
    }

    /// Makes it a package with a build script. `more` goes at the end of its manifest.
    pub fn package(&self, name: &str, more: &str) -> &Self {
        self.write("Cargo.toml", &(manifest(name) + more)).write("build.rs", BUILD_SCRIPT).lock("")
    }

    /// Of a file or a folder in it.
    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    /// The text of a file in it.
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Writes a file, and makes its folders.
    pub fn write(&self, name: &str, text: &(impl AsRef<[u8]> + ?Sized)) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
        self
    }

    /// Starts the workspace in `folder` from the versions that are already built.
    pub fn lock(&self, folder: &str) -> &Self {
        fs::copy(repository().join("Cargo.lock"), self.path(folder).join("Cargo.lock")).unwrap();
        self
    }

    /// Writes a shell script, and returns its path.
    pub fn script(&self, name: &str, text: &str) -> PathBuf {
        self.write("draft", &format!("#!/bin/sh\n{text}"));
        // A file that this process wrote may still be open in a child that another test is starting.
        succeeds(&mut self.command("install", &format!("-D draft {name}")));
        self.path(name)
    }

    /// Commits all that is in `folder`, which becomes a git repository if it is none.
    pub fn commit(&self, folder: &str) {
        let identity =
            "-c user.name=fixture -c user.email=fixture@example.invalid -c commit.gpgsign=false";
        for line in ["init", "add .", &format!("{identity} commit -m release")] {
            succeeds(self.command("git", line).current_dir(self.path(folder)));
        }
    }

    /// The URL of a git repository in `folder`.
    pub fn url(&self, folder: &str) -> String {
        format!("file://{}", self.path(folder).display()).replace(' ', "%20")
    }

    /// Runs in this folder. `line` has its arguments, between spaces.
    pub fn command(&self, program: impl AsRef<Path>, line: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(line.split_whitespace()).current_dir(self.root.path());
        command
            .env("CARGO_TARGET_DIR", self.root.path().join(&self.target))
            .env("CARGO_TERM_COLOR", "never");
        command
    }

    /// `cargo LINE`.
    pub fn cargo(&self, line: &str) -> Command {
        self.command(env!("CARGO"), line)
    }

    /// What `cargo LINE` prints, which must succeed.
    #[track_caller]
    pub fn succeeds(&self, line: &str) -> String {
        succeeds(&mut self.cargo(line))
    }

    /// The same, but it must fail.
    #[track_caller]
    pub fn fails(&self, line: &str) -> String {
        fails(&mut self.cargo(line))
    }
}

fn printed(Output { stdout, stderr, .. }: &Output) -> String {
    String::from_utf8_lossy(&[&stdout[..], stderr].concat()).into_owned()
}

/// What the command prints, which must succeed.
#[track_caller]
pub fn succeeds(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?} failed:\n{}", printed(&output));
    printed(&output)
}

/// What the command prints, which must fail.
#[track_caller]
pub fn fails(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(!output.status.success(), "{command:?} succeeded:\n{}", printed(&output));
    printed(&output)
}

/// Checks that each part was printed.
#[track_caller]
pub fn assert_has(printed: &str, parts: &[&str]) {
    for part in parts {
        assert!(printed.contains(part), "no `{part}` in:\n{printed}");
    }
}
