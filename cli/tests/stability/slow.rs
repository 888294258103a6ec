//! Tests that need a build of their own, and so are left out of CI.

use std::fs;
use std::process::Command;

use gpu_math_protocol::stability::{CONTROL, RUN_VARIABLE, SITE_COMMENT};
use gpu_math_test_project::{repository, succeeds};
use serde_json::json;

use crate::fixture::{Fixture, ORDINARY, TEXTBOOK};
use crate::{json_of, run};

#[test]
#[ignore = "slow"]
fn an_ordinary_build_carries_nothing_and_has_the_bits_of_the_plain_run() {
    ORDINARY.build("");
    for line in ["cpu stable all", "cpu unstable all", "cpu kinds", "cpu spared"] {
        assert_eq!(ORDINARY.run("debug", line, &[]), run(line, &[]));
    }
    let [ordinary, instrumented] =
        [ORDINARY, TEXTBOOK].map(|it| fs::read(it.executable("debug")).unwrap());
    for word in [RUN_VARIABLE, CONTROL.name(), SITE_COMMENT, "8gpu_math9stability"] {
        let has = |bytes: &[u8]| bytes.windows(word.len()).any(|it| it == word.as_bytes());
        assert_eq!((has(&ordinary), has(&instrumented)), (false, true), "{word}");
    }
}

const CUDA: &str = "
__global__ void variance(const float* __restrict__ x, float* out) {
    __shared__ float sums[64], squares[64];
    int own = threadIdx.x;
    sums[own] = x[own];
    squares[own] = x[own] * x[own];
    for (int half = 32; half > 0; half /= 2) {
        __syncthreads();
        if (own < half) {
            sums[own] += sums[own + half];
            squares[own] += squares[own + half];
        }
    }
    float mean = sums[0] / 64;
    if (own == 0) *out = squares[0] / 64 - mean * mean;
}";

const HOST: &str = r#"
use gpu_math::matmul::{Dense, matmul};
use gpu_math::prelude::*;

#[test]
fn launches() -> Result<(), gpu_math::Error> {
    let device = &Device::cpu();
    let x = device.upload(&Vec::from_iter((0..64).map(|i| 1000.0 + (i as f32).sin())))?;
    let mut out = device.zeros::<f32>(1)?;
    unsafe { ported::k::variance::launch(device, Grid::new(1, 64), &x, out.as_mut_ptr()) }?;

    let signs = device.upload(&[[1.1f32, -1.1]; 32].concat())?;
    let (row, column) = (Dense::row_major(&x, 1, 64), Dense::row_major(&signs, 64, 1));
    matmul::<Rn, _>(device, row, column, Dense::row_major(&mut out, 1, 1))?;
    gpu_math::algorithms::map_reduce(device, &x, |i, x| x * [1.1, -1.1][i % 2], |a, b| a + b)?;
    Ok(())
}
"#;

/// It needs clang too.
#[test]
#[ignore = "slow"]
fn migrated_kernels_and_those_of_the_library_are_checked_from_a_test() {
    let fixture = Fixture { name: "other-kernels", is_instrumented: true };
    fixture.write_files("ported.path = \"ported\"", &[("src/lib.rs", HOST), ("k.cu", CUDA)]);
    let mut migrate = Command::new(env!("CARGO_BIN_EXE_cargo-gpu-math"));
    migrate.args(["migrate", "k.cu", "-o", "ported", "--force", "--gpu-math-path"]);
    succeeds(migrate.arg(repository()).current_dir(fixture.folder()));
    let manifest = fixture.folder().join("ported/Cargo.toml");
    fs::write(&manifest, fs::read_to_string(&manifest).unwrap().replace("[workspace]", ""))
        .unwrap();

    let (has_passed, report) = json_of(fixture.tool("--json --lib --min-digits 5"));
    assert!(!has_passed);
    let outputs = report["outputs"].as_array().unwrap();
    assert_eq!(outputs.len(), 3);
    let homes = [
        ("map_reduce", "src/lib.rs"),
        ("matmul", "runtime/src/matmul"),
        ("variance", "ported/src/k.rs"),
    ];
    for (output, (name, file)) in outputs.iter().zip(homes) {
        let lines = output["lines"].as_array().unwrap();
        assert!(
            lines.iter().any(|it| it["file"].as_str().unwrap().contains(file)),
            "{name}: {output:#}"
        );
    }
    assert_eq!(outputs[2]["cancellation"]["operation"], json!("fma"));
}
