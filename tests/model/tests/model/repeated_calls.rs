//! Kernels that call one large function so often that LLVM would rather not inline it.

use gpu_math::prelude::*;

use crate::Outcome;

gpu_math_test_support::on_both_backends! {
    tests: every_call_is_ours;
    kernels: nearest, directed
}

macro_rules! kernel {
    ($name:ident, $rounding:literal, $float:ty, $($step:literal)*) => {
        #[kernel]
        #[gpu_math(rounding = $rounding)]
        fn $name(pairs: &mut Disjoint<[$float; 2]>) {
            for (_, pair) in pairs.owned() {
                let [x, y] = *pair;
                $(if x == $step {
                    *pair = [(y + $step).powf(y) * $step, (y + $step) % y];
                } else)* {}
            }
        }
    };
}

kernel!(nearest, "rn", f64, 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 10.0 11.0 12.0);
kernel!(directed, "rz", f32, 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 10.0 11.0 12.0);

fn every_call_is_ours(device: &Device) -> Outcome {
    let operands = Vec::from_iter((1..=12_u16).map(|x| [x, 3]));
    let results = Vec::from_iter(operands.iter().map(|&[x, _]| [(3 + x).pow(3) * x, x % 3]));

    let doubles = |pairs: &[[u16; 2]]| Vec::from_iter(pairs.iter().map(|it| it.map(f64::from)));
    let mut pairs = device.upload(&doubles(&operands))?;
    nearest::launch(device, Grid::cover(operands.len()), &mut pairs)?;
    assert_eq!(pairs.to_vec()?, doubles(&results));

    let singles = |pairs: &[[u16; 2]]| Vec::from_iter(pairs.iter().map(|it| it.map(f32::from)));
    let mut pairs = device.upload(&singles(&operands))?;
    directed::launch(device, Grid::cover(operands.len()), &mut pairs)?;
    assert_eq!(pairs.to_vec()?, singles(&results));
    Ok(())
}
