//! What a launch costs the host.

use anyhow::Result;
use gpu_math::prelude::*;

use crate::gpu::Gpu;
use crate::report::{Report, Row, Table, Unit};
use crate::timing;

const LAUNCHES: u32 = 2000;

const TWINS: &str = r#"
    extern "C" __global__ void empty() {}
    extern "C" __global__ void idle(float, const float*, size_t, float*, size_t) {}
"#;

#[kernel]
fn empty() {}

#[kernel]
fn idle(_scale: f32, _input: &[f32], _output: &mut Disjoint<f32>) {}

#[kernel]
fn checked(scale: f32, _input: &[f32], _output: &mut Disjoint<f32>) {
    assert!(scale == 0.0);
}

pub fn run(gpu: &Gpu, report: &mut Report) -> Result<()> {
    let twins = gpu.cuda.compile(TWINS, &[])?;
    let microseconds = |launch: &mut dyn FnMut() -> Result<()>| {
        let seconds = timing::host_seconds(|| {
            (0..LAUNCHES).try_for_each(|_| launch())?;
            gpu.cuda.synchronize()
        });
        seconds.map(|seconds| 1e6 * seconds / f64::from(LAUNCHES))
    };
    let row = |name: &str, ours, peer| {
        let peer_name = "cuLaunchKernel".into();
        Row { name: name.into(), ours, peer, peer_name, target: Some(1.0 / 1.1), differs: false }
    };

    let (device, grid) = (&gpu.device, Grid::new(1, 32));
    let (input, mut output) = (device.zeros(32)?, device.zeros(32)?);
    let arguments = [0, input.device_ptr(), 32, output.device_ptr(), 32];
    let (empty_twin, idle_twin) = (twins.function("empty")?, twins.function("idle")?);
    let rows = vec![
        row(
            "empty kernel",
            microseconds(&mut || Ok(empty::launch(device, grid)?))?,
            // SAFETY: it takes no arguments.
            microseconds(&mut || unsafe { empty_twin.launch(1, 32, []) })?,
        ),
        row(
            "a value and two buffers",
            microseconds(&mut || Ok(idle::launch(device, grid, 0.0, &input, &mut output)?))?,
            // SAFETY: it takes five arguments, and uses none.
            microseconds(&mut || unsafe { idle_twin.launch(1, 32, arguments) })?,
        ),
        row(
            "the same, if it can panic",
            microseconds(&mut || Ok(checked::launch(device, grid, 0.0, &input, &mut output)?))?,
            // SAFETY: as above.
            microseconds(&mut || unsafe { idle_twin.launch(1, 32, arguments) })?,
        ),
    ];
    report.add(Table::new("Launching", Unit::Cost("microseconds"), rows));
    Ok(())
}
