//! Seeded inputs, and the comparison of a kernel's results with a formula's.

use std::fmt::Debug;

use bytemuck::Pod;

const COUNT: usize = 2000;

/// Rows of numbers between -4 and 4, with all their bits in use.
pub fn doubles<const N: usize>() -> Vec<[f64; N]> {
    let mut random = fastrand::Rng::with_seed(N as u64);
    let mut draw = || (random.f64() - random.f64()) * (4.0 - random.f64());
    (0..COUNT).map(|_| std::array::from_fn(|_| draw())).collect()
}

pub fn singles<const N: usize>() -> Vec<[f32; N]> {
    doubles().into_iter().map(|row| row.map(|x| x as f32)).collect()
}

/// Runs a kernel that changes its only buffer in place. `$formula` is given each row of `$inputs`, after
/// its index if it follows the word `indexed`, and returns the first numbers of the new row.
macro_rules! check {
    ($device:expr, $kernel:ident, $inputs:expr, indexed $formula:expr) => {{
        let inputs = $inputs;
        let mut buffer = $device.upload(&bytemuck::pod_collect_to_vec(&inputs)).unwrap();
        $kernel::launch($device, gpu_math::Grid::cover(inputs.len()), &mut buffer).unwrap();
        $crate::check::compare(stringify!($kernel), &inputs, &buffer.to_vec().unwrap(), $formula);
    }};
    ($device:expr, $kernel:ident, $inputs:expr, $formula:expr) => {
        check!($device, $kernel, $inputs, indexed $crate::check::without_index($formula))
    };
}

pub fn without_index<Row, Out>(formula: impl Fn(Row) -> Out) -> impl Fn(u64, Row) -> Out {
    move |_, row| formula(row)
}

#[track_caller]
pub fn compare<Number: Pod + Debug + Into<f64>, const N: usize, const M: usize>(
    kernel: &str,
    inputs: &[[Number; N]],
    outputs: &[impl Pod],
    formula: impl Fn(u64, [Number; N]) -> [Number; M],
) {
    // Widening is exact. Only a NaN's sign and payload may differ between devices.
    let bits = |x: &Number| Some((*x).into()).filter(|x: &f64| !x.is_nan()).map(f64::to_bits);
    let outputs: &[[Number; N]] = bytemuck::cast_slice(outputs);
    assert_eq!(outputs.len(), inputs.len());
    for (index, (input, output)) in (0..).zip(inputs.iter().zip(outputs)) {
        let (expected, actual) = (formula(index, *input), &output[..M]);
        assert!(
            expected.iter().map(bits).eq(actual.iter().map(bits)),
            "`{kernel}` on row {index}, {input:?}\nexpected {expected:?}\n  actual {actual:?}"
        );
    }
}
