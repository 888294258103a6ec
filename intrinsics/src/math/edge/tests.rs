//! Compares each function's edges with its algorithm in double-double, in all eight policies.

extern crate std;

use std::vec::Vec;

use super::Edge;
use crate::backend::approximate::skew::Skew;
use crate::math::estimate::{Algorithm, Estimate};
use crate::math::ladder::functions;
use crate::math::quick;
use crate::math::samples::{SAMPLES, spread, unusual};
use crate::math::single::FirstTier;
use crate::math::wide::Double;
use crate::ops;
use crate::policy::{Ftz, Policy, Rd, Rn, Ru, Rz};

const SPECIAL: [f32; 5] = [0.0, -0.0, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];

/// Special values, halves, and powers of two and ten, with their signs.
fn round_numbers() -> impl Iterator<Item = f32> + Clone {
    let powers = (-149..128).map(|n| libm::exp2f(n as f32)).chain((1..12).map(|n| 10f32.powi(n)));
    let sizes = (1..320).map(|n| n as f32 / 2.0).chain(powers).chain([f32::MAX]);
    SPECIAL.into_iter().chain(sizes.flat_map(|x| [x, -x]))
}

/// Those and their neighbours, every tenth up to 110, where the limits lie, and floats of every size.
fn cases<const N: usize>() -> Vec<[f32; N]> {
    let beside = round_numbers().flat_map(|x| [x, x.next_down(), x.next_up()]);
    let tenths = (-1100..1100).map(|n| n as f32 / 10.0);
    let all = Vec::from_iter(beside.chain(tenths).chain((0..SAMPLES).map(|i| unusual(i, 2))));
    let few =
        Vec::from_iter(SPECIAL.into_iter().chain((-6..13).map(|n| n as f32)).chain([0.5, 1e-30]));
    let other = |i: usize, k: usize| match i % 3 {
        0 => all[i * (37 + 100 * k) % all.len()],
        _ => few[i / few.len().pow(k as u32 - 1) % few.len()],
    };
    let count = all.len() * if N == 1 { 1 } else { 3 };
    let varied = (0..count)
        .map(|i| core::array::from_fn(|k| if k == 0 { all[i % all.len()] } else { other(i, k) }));
    let small = (0..few.len().pow(N as u32).min(SAMPLES as usize))
        .map(|i| core::array::from_fn(|k| few[i / few.len().pow(k as u32) % few.len()]));
    varied.chain(small).collect()
}

/// `edge` is also given a wrong nearest f32, unless it `trusts` that.
fn check<P: Policy, const N: usize>(
    edge: impl Fn([f32; N], f32) -> Edge,
    wide: impl Fn([f64; N]) -> Estimate<Double>,
    trusts: bool,
) {
    for x in cases::<N>().into_iter().map(|x| x.map(ops::flush::<P, f32>)) {
        if edge(x, f32::NAN).known().is_none() {
            assert!(!x.iter().all(|x| !x.is_finite()), "{x:?} takes a slow path");
        }
        let truth = wide(x.map(f64::from)).to_odd();
        let (expected, nearest) = (ops::narrow::<P>(truth), truth as f32);
        let wrong = if trusts { nearest } else { nearest.next_up() };
        for result in [nearest, wrong, f32::NAN].map(|it| edge(x, it).known()).into_iter().flatten()
        {
            let is_right =
                result.to_bits() == expected.to_bits() || result.is_nan() && expected.is_nan();
            assert!(
                is_right,
                "{x:?} gave {result:?} for {expected:?} under {}",
                core::any::type_name::<P>()
            );
        }
    }
}

macro_rules! in_every_policy {
    ($check:ident) => {
        in_every_policy!($check: Rn, Rz, Ru, Rd, Ftz<Rn>, Ftz<Rz>, Ftz<Ru>, Ftz<Rd>)
    };
    ($check:ident: $($policy:ty),+) => {
        $($check::<$policy>();)+
    };
}

macro_rules! tests {
    ($(
        $docs:tt $name:ident $single:tt $parameters:tt -> $result:tt:
        $guarantees:tt $in_c:tt $methods:tt $fast:tt $tested:tt $timed:tt = $how:tt;
    )*) => {
        $(tests!(@row $name $parameters $how);)*
    };
    (@row $name:ident ($($x:ident: F),+) [$($tiers:tt)*]) => {
        #[test]
        #[allow(unused_parens)]
        fn $name() {
            fn under<P: Policy>() {
                let edge = |[$($x),+]: [f32; _], nearest| super::$name::<P>($($x,)+ nearest);
                check::<P, _>(edge, |[$($x),+]| functions::$name::at(($($x),+)), stringify!($name) == "pow");
            }
            in_every_policy!(under);
        }
    };
    (@row $name:ident (n: i32, x: F) [$($tiers:tt)*]) => {
        #[test]
        fn $name() {
            for (n, x) in (-3..4).flat_map(|n| round_numbers().map(move |x| (n, x))) {
                let Some(result) = super::$name::<Rd>(n, x, f32::NAN).known() else {
                    assert!(x != 0.0 && x.is_finite());
                    continue;
                };
                let expected = functions::$name::at::<Double>((n, x.into())).to_odd() as f32;
                assert!(result.to_bits() == expected.to_bits() || result.is_nan() && expected.is_nan());
            }
        }
    };
    (@row $($others:tt)*) => {};
}

crate::with_functions!(tests);

#[test]
fn norms() {
    fn under<P: Policy>() {
        check::<P, 3>(super::norm::<P, 3>, crate::math::norm::norm, false);
        check::<P, 3>(super::rnorm::<P, 3>, crate::math::norm::rnorm, false);
    }
    in_every_policy!(under);
}

/// On a GPU with slow f64, these are the tiers that come before the first f64 instruction.
#[test]
fn zeros_infinities_nan_and_tiny_arguments_need_no_f64() {
    fn under<P: Policy>() {
        let tiny = (0..200).map(|i| libm::exp2(spread(i, 2, (-125.0, -26.0))) as f32);
        let tiny = Vec::from_iter(tiny.flat_map(|x| [x, -x]));
        macro_rules! count {
            ($(
                $docs:tt $name:ident $single:tt $parameters:tt -> $result:tt:
                $guarantees:tt $in_c:tt $methods:tt $fast:tt $tested:tt $timed:tt = $how:tt;
            )*) => {
                $(count!(@row $name $parameters $how);)*
            };
            (@row $name:ident (x: F) [$wide:path, f32($quick:path $(, $key:ident $($value:path)?)*) $($rest:tt)*]) => {
                let needs_f64 = |x: &&f32| {
                    let (x, first) = (**x, $quick(**x));
                    let result = first.round::<P>().or(super::$name::<P>(x, first.nearest()).known());
                    result $(.or(count!(@retry $key $($value)?, x)))*.is_none()
                };
                let name = stringify!($name);
                assert_eq!(SPECIAL.iter().filter(needs_f64).count(), 0, "{name}");
                // One in a few thousand is too near a rounding boundary.
                let slow = Vec::from_iter(tiny.iter().filter(needs_f64));
                assert!(slow.len() <= 2, "{name}: {slow:?}");
            };
            (@row $($others:tt)*) => {};
            (@retry then $far:path, $x:ident) => { $far($x).round::<P>() };
            (@retry short $($on_cpu:path)?, $x:ident) => { None };
        }
        crate::with_functions!(count);
    }
    Skew::default().apply(|| {
        in_every_policy!(under: Rn, Rz, Ru, Rd);
    });
}
