//! The original program, with no edit, launches the Rust kernels and passes its own check.

use std::fs;
use std::path::Path;
use std::process::Command;

use gpu_math_migrate::{Clang, Options, Package, Source, c_header, translate};
use gpu_math_migrate_tests::program;
use tempfile::TempDir;

const REPLACED: &str = "gpu-math: `weigh` runs in Rust\ngpu-math: `count_i32` runs in Rust\n";

/// Builds the program as the manual says, with more arguments for nvcc.
fn build(more: &[&str]) -> TempDir {
    let (root, scratch) = (Path::new(env!("CARGO_MANIFEST_DIR")), TempDir::new().unwrap());
    let source = Source { path: root.join("cuda/program.cu"), options: Options::default() };
    let folder = scratch.path().join("kernels");
    let package = Package { folder, library: None, verify: false, glue: true, force: false };
    package.write(&[translate(&Clang::find().unwrap(), &source, &[]).unwrap()]).unwrap();
    let kernels = [("weigh", program::weigh::PTX), ("count_i32", program::count_i32::PTX)];
    let header = c_header(kernels.map(|(entry, ptx)| ("kernels::program", entry, ptx)));
    fs::write(package.folder.join("glue/kernels.h"), header).unwrap();
    let mut nvcc = Command::new("nvcc");
    nvcc.current_dir(&package.folder).arg(&source.path).args(more);
    nvcc.args(["glue/launch.c", "--options-file", "glue/link.flags", "-o", "../program"]);
    assert!(nvcc.status().unwrap().success());
    scratch
}

/// Whether it passes, and all that it prints.
fn run(folder: &TempDir, chosen: Option<&str>) -> (bool, String) {
    let mut program = Command::new(folder.path().join("program"));
    program.env("GPU_MATH_TRACE", "1").envs(chosen.map(|it| ("GPU_MATH_KERNELS", it)));
    let output = program.output().unwrap();
    (output.status.success(), String::from_utf8([output.stderr, output.stdout].concat()).unwrap())
}

#[test]
#[ignore = "needs nvcc and clang"]
fn needs_nvcc_needs_clang_launches_reach_the_rust_kernels() {
    let folder =
        build(&["-cudart=none", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/migrate/runtime.c")]);
    assert_eq!(run(&folder, None), (true, format!("{REPLACED}66 806\n")));
    let only_one = "gpu-math: `weigh` runs in Rust\noriginal\n65 805\n";
    assert_eq!(run(&folder, Some("count,weigh")), (false, only_one.to_owned()));
}

#[test]
#[ignore = "needs a GPU and clang"]
fn needs_gpu_needs_clang_the_program_passes() {
    let folder = build(&["-arch=native"]);
    assert_eq!(run(&folder, None), (true, format!("{REPLACED}66 806\n")));
    assert!(run(&folder, Some("weigh")).0);
}
