//! `gpu_math::matmul`. On the CPU these tests also run a GPU's kernels, which `matmul` itself does not.

mod case;
mod oracle;

use anyhow::Result;
use gpu_math::matmul::testing::{self, Form};
use gpu_math::matmul::{self, Dense, interval_matmul, interval_matmul_add, matmul, matmul_add};
use gpu_math::prelude::*;
use gpu_math::{Error, View, ViewMut};
use gpu_math_test_support::{assemble_with, on_both_backends};

use case::{Case, Multiply};
use oracle::{Element, Scalar};

on_both_backends! {
    tests: any_shape_and_layout, the_kernel_of_fmas, the_kernel_of_tensor_cores, the_kernel_of_intervals,
        padding_keeps_the_sign_of_zero, the_trial_tells_modes_apart, annotated_code_gives_its_policy,
        a_product_that_does_not_fit_is_refused
}

fn floats<P: Policy, F: Scalar>(
    device: &Device,
    [a, b]: [Dense<&View<'_, F>>; 2],
    c: Dense<&mut ViewMut<'_, F>>,
    adds: bool,
) -> Result<(), Error> {
    if adds { matmul_add::<P, F>(device, a, b, c) } else { matmul::<P, F>(device, a, b, c) }
}

fn intervals<F: Scalar>(
    device: &Device,
    [a, b]: [Dense<&View<'_, Interval<F>>>; 2],
    c: Dense<&mut ViewMut<'_, Interval<F>>>,
    adds: bool,
) -> Result<(), Error> {
    if adds { interval_matmul_add(device, a, b, c) } else { interval_matmul(device, a, b, c) }
}

/// Each shape in the next of the eight layouts, from `first`.
fn cases(first: u8, shapes: &[[usize; 3]]) -> impl Iterator<Item = Case> {
    let case = |(&shape, turn): (&[usize; 3], u8)| Case {
        shape,
        orders: turn % 8,
        is_aligned: turn % 5 != 4,
        adds: turn % 3 != 0,
    };
    shapes.iter().zip(first..).map(case)
}

/// Compares `on_device` with the oracle, and with the public function on the CPU.
fn check_floats<P: Policy, F: Scalar + Element>(
    device: &Device,
    on_device: Multiply<F>,
    mut cases: impl Iterator<Item = Case>,
) -> Result<()> {
    let ways = [(&Device::cpu(), floats::<P, F> as Multiply<F>), (device, on_device)];
    cases.try_for_each(|case| case.check(oracle::fma::<P, F>, &ways))
}

fn check_intervals<F: Scalar>(
    device: &Device,
    on_device: Multiply<Interval<F>>,
    cases: impl Iterator<Item = Case>,
) -> Result<()>
where
    Interval<F>: Element,
{
    let ways = [(&Device::cpu(), intervals::<F> as Multiply<_>), (device, on_device)];
    // With no step, the oracle would leave an end as -0.
    let mut cases = cases.map(|case| Case { adds: case.adds && case.shape[1] != 0, ..case });
    cases.try_for_each(|case| case.check(oracle::interval_fma, &ways))
}

fn any_shape_and_layout(device: &Device) -> Result<()> {
    let mut shapes =
        vec![[0, 3, 2], [4, 0, 3], [3, 0, 5], [2, 5, 0], [1, 1, 1], [1, 9, 12], [13, 4, 1]];
    // The CPU has squares of 192 and panels of 256 terms.
    shapes.extend([[12, 7, 19], [23, 2, 23], [197, 2, 3], [2, 3, 200], [7, 259, 5]]);
    if device.is_gpu() {
        shapes.extend([[1700, 70, 300], [257, 515, 383], [384, 256, 512], [300, 33, 1700]]);
        shapes.extend([[768, 256, 896], [771, 131, 769]]);
    }
    check_floats::<Rn, f64>(device, floats::<Rn, _>, cases(0, &shapes))?;
    check_floats::<Rz, f64>(device, floats::<Rz, _>, cases(1, &shapes))?;
    check_floats::<Ru, f64>(device, floats::<Ru, _>, cases(2, &shapes))?;
    check_floats::<Ftz<Rd>, f64>(device, floats::<Ftz<Rd>, _>, cases(3, &shapes))?;
    check_floats::<Rn, f32>(device, floats::<Rn, _>, cases(4, &shapes))?;
    check_floats::<Rd, f32>(device, floats::<Rd, _>, cases(5, &shapes))?;
    check_floats::<Ftz<Ru>, f32>(device, floats::<Ftz<Ru>, _>, cases(6, &shapes))?;
    check_intervals::<f32>(device, intervals, cases(7, &shapes))?;
    check_intervals::<f64>(device, intervals, cases(8, &shapes))
}

/// A whole square, with whole panels and a part of one, and its factors in both orders. Then edges,
/// and memory that is not aligned.
fn kernel_cases(side: usize, depth: usize) -> impl Iterator<Item = Case> {
    let case = |shape, orders, is_aligned, adds| Case { shape, orders, is_aligned, adds };
    let cases = [
        case([side, 2 * depth + 3, side], 0, true, true),
        case([side, depth, side], 3, true, false),
        case([side + 3, 5, 14], 1, true, true),
        case([13, depth + 1, 9], 6, false, false),
        case([3, 0, 2], 0, true, true),
    ];
    cases.into_iter()
}

fn with_gpu_kernels(device: &Device) -> Device {
    if device.is_gpu() { device.clone() } else { Device::cpu_with_gpu_kernels() }
}

fn the_kernel_of_fmas(device: &Device) -> Result<()> {
    let device = &with_gpu_kernels(device);
    check_floats::<Rn, f32>(device, testing::with_fmas::<Rn, _>, kernel_cases(128, 8))?;
    // These products are small, and so take squares of 64.
    check_floats::<Rn, f32>(device, floats::<Rn, _>, kernel_cases(64, 8))?;
    check_floats::<Ftz<Ru>, f32>(device, floats::<Ftz<Ru>, _>, kernel_cases(64, 8).skip(3))?;
    check_floats::<Rd, f64>(device, testing::with_fmas::<Rd, _>, kernel_cases(64, 8))?;
    // Blocks go in bands of 12 squares.
    check_floats::<Rn, f64>(device, testing::with_fmas::<Rn, _>, cases(0, &[[13 * 64 + 1, 1, 65]]))
}

fn the_kernel_of_tensor_cores(device: &Device) -> Result<()> {
    if device.is_gpu() {
        require_tensor_cores(device)?;
    }
    check_floats::<Rn, f64>(device, testing::with_tensor_cores::<Rn>, kernel_cases(128, 16))
}

/// A fault in the tensor kernel would otherwise only make products slow.
fn require_tensor_cores(device: &Device) -> Result<()> {
    use matmul::uses_tensor_cores as uses;
    let outcomes =
        [uses::<Rn>(device)?, uses::<Rz>(device)?, uses::<Ru>(device)?, uses::<Rd>(device)?];
    anyhow::ensure!(
        outcomes == [true; 4],
        "{device} is older than Ampere, or fails a trial: {outcomes:?}"
    );
    Ok(())
}

fn the_kernel_of_intervals(device: &Device) -> Result<()> {
    let device = &with_gpu_kernels(device);
    check_intervals::<f32>(device, intervals, kernel_cases(64, 8).skip(1))?;
    check_intervals::<f64>(device, intervals, kernel_cases(32, 8))
}

fn padding_keeps_the_sign_of_zero(device: &Device) -> Result<()> {
    let cases: [(Multiply<f64>, f64); 4] = [
        (testing::with_fmas::<Rd, _>, 0.0),
        (testing::with_fmas::<Ru, _>, -0.0),
        (testing::with_tensor_cores::<Rd>, 0.0),
        (testing::with_tensor_cores::<Ru>, -0.0),
    ];
    for (multiply, zero) in cases {
        let (factors, mut sum) = (device.upload(&[zero, 1.0])?, device.upload(&[zero])?);
        let factors = [factors.view(..1)?, factors.view(1..)?];
        let factors = factors.each_ref().map(|it| Dense::row_major(it, 1, 1));
        multiply(device, factors, Dense::row_major(&mut sum.view_mut(..)?, 1, 1), true)?;
        assert_eq!(sum.to_vec()?[0].to_bits(), zero.to_bits());
    }
    Ok(())
}

fn the_trial_tells_modes_apart(device: &Device) -> Result<()> {
    assert!(testing::agrees_with_fmas::<Rn, Rn>(device)?);
    assert!(!testing::agrees_with_fmas::<Rn, Ru>(device)?);
    Ok(())
}

#[gpu_math(rounding = "ru")]
fn square(x: &Buffer<f64>, [below, above]: &mut [Buffer<f64>; 2]) -> Result<(), Error> {
    let (device, x) = (x.device(), Dense::row_major(x, 1, 1));
    gpu_math::matmul(device, x, x, Dense::row_major(above, 1, 1))?;
    round!(rd, gpu_math::matmul_add(device, x, x, Dense::row_major(below, 1, 1)))
}

fn annotated_code_gives_its_policy(device: &Device) -> Result<()> {
    let ulps = |count: f64| [1.0 + count * f64::EPSILON];
    let mut bounds = [device.zeros(1)?, device.zeros(1)?];
    square(&device.upload(&ulps(1.0))?, &mut bounds)?;
    assert_eq!([bounds[0].to_vec()?, bounds[1].to_vec()?], [ulps(2.0), ulps(3.0)]);
    Ok(())
}

fn a_product_that_does_not_fit_is_refused(device: &Device) -> Result<()> {
    let (x, mut c) = (device.zeros::<f32>(6)?, device.upload(&[7.0; 4])?);
    let (a, b) = (Dense::row_major(&x, 2, 3), Dense::column_major(&x, 3, 2));
    let mut refusal = |a, b, [rows, columns]: [usize; 2], leading| {
        let c = Dense::row_major(&mut c, rows, columns).leading_dimension(leading);
        matmul::<Rn, f32>(device, a, b, c).unwrap_err().to_string()
    };
    assert!(
        refusal(a, a, [2, 3], 3)
            .starts_with("cannot multiply 2 by 3 and 2 by 3 matrices into a 2 by 3")
    );
    assert!(refusal(a, b, [4, 1], 1).contains("into a 4 by 1 one"));
    assert_eq!(
        refusal(a, b.leading_dimension(2), [2, 2], 2),
        "the leading dimension of `b` is 2, and must be at least 3"
    );
    assert_eq!(
        refusal(a, b, [2, 2], 3),
        "the shape and leading dimension of `c` need 5 elements, and it has 4"
    );
    let needed = usize::MAX as u128 + 3;
    assert!(
        refusal(a.leading_dimension(usize::MAX), b, [2, 2], 2)
            .contains(&format!("`a` need {needed} "))
    );
    assert_eq!(c.to_vec()?, [7.0; 4]);
    Ok(())
}

/// The PTX of the instance whose name has all these parts.
fn ptx(parts: &[&str]) -> &'static str {
    let mut all = gpu_math::__private::demanded_ptx().into_iter();
    all.find(|(name, _)| parts.iter().all(|part| name.contains(part))).expect("an instance").1
}

#[test]
fn a_whole_panel_is_unrolled_and_moved_in_runs() {
    for (parts, instruction, count) in [
        (["Fmas", "<Rn, f32>, 1, 2>"], "fma.rn.f32", 8 * 32),
        (["Fmas", "<Rn, f32>>"], "fma.rn.f32", 8 * 128),
        (["Fmas", "<Rd, f32>>"], "fma.rm.f32", 8 * 128),
        (["Fmas", "<Ftz<Ru>, f32>>"], "fma.rp.ftz.f32", 8 * 128),
        (["Fmas", "<Rz, f64"], "fma.rz.f64", 8 * 32),
        (["TensorCores", "<Rd"], "m16n8k4.row.col.f64.f64.f64.f64.rm", 4 * 16),
    ] {
        let ptx = ptx(&parts);
        assert_eq!(ptx.matches(instruction).count(), count, "{parts:?}");
        let mut loads = ptx.lines().filter(|line| line.contains("ld.shared"));
        assert!(loads.all(|line| line.contains("ld.shared.v")), "{parts:?}");
        assert!(ptx.contains("ld.global.nc.v") && !ptx.contains(".local"), "{parts:?}");
    }
}

#[test]
#[ignore = "needs ptxas"]
fn needs_ptxas_to_show_that_nothing_spills() -> Result<()> {
    let assemble =
        |ptx: &str, architecture| assemble_with(ptx, architecture, &["--warn-on-spills"]);
    for (form, architecture) in [(Form::Ampere, "sm_80"), (Form::Hopper, "sm_90")] {
        assemble(&testing::enable(ptx(&["TensorCores", "<Ru"]), form), architecture)?;
        assemble(&testing::trial_ptx(form), architecture)?;
    }
    assemble(ptx(&["Fmas", "<Rd, f32>>"]), "sm_90")?;
    assemble(ptx(&["Fmas", "<Ru, f64"]), "sm_70")?;
    assemble(ptx(&["Intervals<f64>"]), "sm_70").map(drop)
}
