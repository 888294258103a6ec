//! `warp::mma`, and how a launch turns the tensor instruction on.

use gpu_math::Error;
use gpu_math::matmul::testing::{Form, enable};
use gpu_math::prelude::*;

use crate::Outcome;

gpu_math_test_support::on_both_backends! {
    tests: each_sum_is_four_fmas_in_order, lanes_on_two_paths_meet, a_warp_must_be_whole;
    kernels: bounds, on_two_paths, with_few_registers
}

type Sums = [[f64; 2]; 2];

#[gpu_math]
fn a(row: usize, term: usize) -> f64 {
    (1.0 - 2.0 * (term % 2) as f64) / (3 + row + 17 * term) as f64
}

#[gpu_math]
fn b(term: usize, column: usize) -> f64 {
    (1 + term) as f64 / (7 + 5 * column + term) as f64
}

#[gpu_math]
fn c(row: usize, column: usize) -> f64 {
    1.0 / (101 + 8 * row + column) as f64
}

/// This thread's operands. Each warp has its own 16 rows.
fn operands(thread: usize) -> ([f64; 2], f64, Sums) {
    let (top, g, t) = (thread / 32 * 16, thread % 32 / 4, thread % 4);
    let rows = [top + g, top + g + 8];
    (rows.map(|row| a(row, t)), b(t, g), rows.map(|row| [c(row, 2 * t), c(row, 2 * t + 1)]))
}

#[gpu_math(policy = P)]
fn expected<P: Policy>(thread: usize) -> Sums {
    let (row, column) = (thread / 32 * 16 + thread % 32 / 4, thread % 4 * 2);
    let sum =
        |row, column| (0..4).fold(c(row, column), |sum, k| a(row, k).mul_add(b(k, column), sum));
    [row, row + 8].map(|row| [sum(row, column), sum(row, column + 1)])
}

#[kernel]
#[gpu_math(rounding = "rd")]
fn bounds(out: &Scatter<[Sums; 2]>) {
    let (a, b, c) = operands(thread::index());
    out.set(thread::index(), [warp::mma(a, b, c), round!(ru, warp::mma(a, b, c))]);
}

/// Its launch bounds leave 32 registers, and Hopper's instruction needs 64.
#[kernel(max_threads = 1024, min_blocks = 2)]
fn with_few_registers(out: &Scatter<Sums>) {
    let (a, b, c) = operands(thread::index());
    out.set(thread::index(), warp::mma(a, b, c));
}

/// Lanes from `end` up return, and those from `split` up make another call.
#[kernel]
fn on_two_paths(split: usize, end: usize, out: &Scatter<Sums>) {
    let own = thread::index();
    let (a, b, c) = operands(own);
    if own < split {
        out.set(own, warp::mma::<Rz>(a, b, c));
    } else if own < end {
        out.set(own, warp::mma::<Ru>(a, b, c));
    }
}

fn each_sum_is_four_fmas_in_order(device: &Device) -> Outcome {
    let (mut both, mut nearest) = (device.zeros(128)?, device.zeros(32)?);
    bounds::launch(device, Grid::new(2, 64), &mut both)?;
    with_few_registers::launch(device, Grid::new(1, 32), &mut nearest)?;
    let both = both.to_vec()?;
    assert_eq!(both, Vec::from_iter((0..128).map(|it| [expected::<Rd>(it), expected::<Ru>(it)])));
    assert!(both.iter().all(|[below, above]| below < above));
    assert_eq!(nearest.to_vec()?, Vec::from_iter((0..32).map(expected::<Rn>)));
    Ok(())
}

fn lanes_on_two_paths_meet(device: &Device) -> Outcome {
    let mut out = device.zeros(64)?;
    on_two_paths::launch(device, Grid::new(1, 64), 40, 64, &mut out)?;
    let sums = (0..40).map(expected::<Rz>).chain((40..64).map(expected::<Ru>));
    assert_eq!(out.to_vec()?, Vec::from_iter(sums));
    Ok(())
}

fn a_warp_must_be_whole(device: &Device) -> Outcome {
    for (threads, end, reason) in
        [(32, 31, "only some of the lanes"), (40, 40, "whole number of warps")]
    {
        let mut out = device.zeros(64)?;
        let launch = on_two_paths::launch(device, Grid::new(1, threads), 0, end, &mut out);
        let error = launch.and_then(|()| device.synchronize()).unwrap_err();
        assert!(
            matches!(&error, Error::KernelPanic { message, .. } if message.contains(reason)),
            "{error}"
        );
    }
    Ok(())
}

#[test]
#[ignore = "needs ptxas"]
fn needs_ptxas_to_assemble_each_form() -> Outcome {
    for (form, architecture) in [(Form::Ampere, "sm_80"), (Form::Hopper, "sm_90")] {
        for ptx in [bounds::PTX, on_two_paths::PTX] {
            let ptx = enable(ptx, form);
            assert_eq!(ptx.lines().filter(|line| line.trim().starts_with("mma.")).count(), 2);
            gpu_math_test_support::assemble(&ptx, architecture)?;
        }
    }
    Ok(())
}

#[cfg(target_os = "linux")]
mod with_a_mock {
    use gpu_math::matmul::{Dense, matmul};

    use super::*;
    use crate::capture::while_capturing;
    use crate::driver::{alone, counter};

    /// With this `fault`, so many kernels get the instruction. The trials must not spoil a capture.
    fn kernels_with_mma(fault: &str, count: isize) -> Outcome {
        alone(Some(fault), || {
            let stream = Device::cuda(0)?.stream()?;
            // A smaller product would not take the tensor cores.
            let side = 1024;
            let (mut out, x, mut y) =
                (stream.zeros(32)?, stream.zeros(side)?, stream.zeros(side * side)?);
            while_capturing(&stream, || {
                bounds::launch(&stream, Grid::new(1, 32), &mut out)?;
                let (x, y) = (Dense::row_major(&x, side, 1), Dense::row_major(&mut y, side, side));
                Ok(matmul::<Ru, f64>(&stream, x, x.transposed(), y)?)
            })?;
            assert_eq!(counter(c"MODULES_WITH_MMA"), count);
            Ok(())
        })
    }

    #[test]
    fn a_gpu_that_passes_the_trial_gets_the_instruction() -> Outcome {
        kernels_with_mma("", 2)
    }

    #[test]
    fn a_gpu_that_sums_in_another_order_does_not() -> Outcome {
        kernels_with_mma("mma_backward=1", 0)
    }

    #[test]
    fn an_older_gpu_does_not() -> Outcome {
        kernels_with_mma("major_capability=7", 0)
    }

    #[test]
    fn a_kernel_that_the_driver_rejects_with_it_runs_without() -> Outcome {
        alone(Some(""), || {
            let device = Device::cuda(0)?;
            with_few_registers::launch(&device, Grid::new(1, 32), &mut device.zeros(32)?)?;
            assert_eq!(counter(c"MODULES_WITH_MMA"), 0);
            Ok(())
        })
    }
}
