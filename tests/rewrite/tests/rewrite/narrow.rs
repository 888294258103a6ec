//! Narrow floats follow the policy however an operation is written. `tests/narrow` checks the results.

use std::collections::BTreeSet;
use std::hint::black_box;
use std::ops::{Add, AddAssign, Div};

use gpu_math::__private::{METHODS, Origin, Treatment};
use gpu_math::narrow::NarrowFloat;
use gpu_math::prelude::*;
use gpu_math::{bf16, f8e4m3, f8e5m2, f16};

#[test]
fn conversions_take_the_policy() {
    #[gpu_math(policy = P)]
    fn tenths<P: Policy>() -> [u16; 5] {
        let tenth = 0.1;
        [
            f16::from_f32(tenth).to_bits(),
            gpu_math::f16::from_f64(0.1).to_bits(),
            [tenth].map(f16::from_f32)[0].to_bits(),
            bf16::from_f32(0.05 + 0.05).to_bits(),
            bf16::from_f64::<Rz>(0.1).to_bits(),
        ]
    }
    assert_eq!(tenths::<Rd>(), [0x2e66, 0x2e66, 0x2e66, 0x3dcc, 0x3dcc]);
    assert_eq!(tenths::<Ru>(), [0x2e67, 0x2e67, 0x2e67, 0x3dcd, 0x3dcc]);
}

#[test]
#[gpu_math(rounding = "ru")]
fn the_half_crate_keeps_its_own_conversions() {
    use half::f16;
    assert_eq!(
        [f16::from_f32(0.1), [0.1].map(half::f16::from_f64)[0]].map(f16::to_bits),
        [0x2e66; 2]
    );
}

#[test]
fn every_number_converts_to_and_from_the_half_crate() {
    macro_rules! check {
        ($($name:ident)*) => {$(
            for theirs in (0..=u16::MAX).map(half::$name::from_bits) {
                let ours = $name::from(theirs);
                assert_eq!(half::$name::from(ours).to_bits(), theirs.to_bits());
                assert!(theirs.is_nan() || ours.to_f64().to_bits() == theirs.to_f64().to_bits());
            }
        )*};
    }
    check!(f16 bf16);
}

const ONE: f16 = f16::ONE;
const HALF_ULP: f16 = f16::from_f32_const::<Rn>(1.0 / 2048.0);
const THREE: f16 = f16::from_f32_const::<Rn>(3.0);

/// Checks that each expression rounds: up under `ru`, and one ulp lower under `rd`.
macro_rules! assert_follow {
    ($($expression:expr;)*) => {{
        #[gpu_math(policy = P)]
        #[allow(clippy::op_ref, clippy::needless_borrows_for_generic_args)]
        fn under<P: Policy>() -> Vec<f16> {
            Vec::from([$($expression),*])
        }
        let results = under::<Rd>().into_iter().zip(under::<Ftz<Ru>>());
        for ((below, above), text) in results.zip([$(stringify!($expression)),*]) {
            assert_eq!(below.next_up(), above, "{text}");
        }
    }};
}

#[test]
fn every_way_to_write_an_operation_follows_the_policy() {
    assert_follow! {
        ONE + HALF_ULP; &ONE + HALF_ULP; THREE - &HALF_ULP; &ONE / &THREE; f16::PI * f16::PI;
        ONE.add(HALF_ULP); Add::add(&ONE, HALF_ULP); f16::div(ONE, THREE);
        { let mut x = ONE; x += HALF_ULP; x };
        { let mut x = ONE; x /= &THREE; x };
        { let mut x = ONE; x.add_assign(HALF_ULP); x };
        { let mut x = [ONE]; x[black_box(0)] /= black_box(THREE); x[0] };
        { let mut x = (0, ONE); x.1 += HALF_ULP; x.1 };
        THREE.sqrt(); (&&THREE).sqrt(); f16::sqrt(THREE); [THREE].map(f16::sqrt)[0];
        [THREE].map(NarrowFloat::sqrt)[0]; <f16 as num_traits::Float>::sqrt(THREE);
        [ONE, HALF_ULP].iter().sum(); [f16::PI; 2].into_iter().product();
        [Some(ONE), Some(HALF_ULP)].into_iter().sum::<Option<f16>>().unwrap();
        f16::cast(0.1); f16::cast(2049); f16::cast(2049usize); f16::cast(bf16::MIN_POSITIVE);
        [2049i16].map(f16::cast)[0]; NarrowFloat::cast(0.1f32); NarrowFloat::from_f64(0.1);
        f16::from_f32_saturating(0.1); f16::from_f64_saturating(0.1);
    }
}

#[test]
fn generic_code_follows_the_policy() {
    #[gpu_math(policy = P)]
    fn any_float<P: Policy, T: num_traits::Float>(x: T) -> [T; 3] {
        [T::one() / x, x.sqrt(), T::ln(x)]
    }
    fn check<T: num_traits::Float + std::fmt::Debug>(next_up: fn(T) -> T) {
        let three = T::from(3).unwrap();
        assert_eq!(any_float::<Rd, T>(three).map(next_up), any_float::<Ru, T>(three));
    }
    check(f16::next_up);
    check(f8e5m2::next_up);
}

#[test]
fn every_method_follows_the_policy() {
    macro_rules! check {
        (|$x:ident, $y:ident| $($receiver:ident.$name:ident $arguments:tt $(.$part:tt)?;)*) => {{
            #[gpu_math(policy = P)]
            #[allow(deprecated)]
            fn both<P: Policy>([$x, $y]: [f8e4m3; 2]) -> [Vec<f8e4m3>; 2] {
                let narrow = Vec::from([$($receiver.$name $arguments $(.$part)?),*]);
                let [$x, $y] = [$x, $y].map(f32::from);
                let wide = [$($receiver.$name $arguments $(.$part)?),*];
                [narrow, wide.map(f8e4m3::from_f32).into()]
            }
            let names = [$(stringify!($name)),*];
            for operands in [[0.8125, 26.0], [-0.102, 1.375], [44.0, 0.102], [1.375, -1.375]] {
                for [narrow, wide] in [both::<Rd>, both::<Ftz<Ru>>].map(|it| it(operands.map(f8e4m3::cast))) {
                    for ((a, b), name) in narrow.into_iter().zip(wide).zip(names) {
                        assert_eq!(format!("{a}"), format!("{b}"), "{name} of {operands:?}");
                    }
                }
            }
            names
        }};
    }
    let checked = check! { |x, y|
        x.sin(); x.cos(); x.tan(); x.sin_cos().0; x.sin_cos().1; x.asin(); x.acos(); x.atan();
        x.atan2(y); x.sinh(); x.cosh(); x.tanh(); x.asinh(); x.acosh(); x.atanh();
        x.exp(); x.exp2(); x.exp_m1(); x.ln(); x.ln_1p(); x.log2(); x.log10(); x.log(y);
        x.powf(y); x.powi(-5); x.sqrt(); x.cbrt(); x.hypot(y); x.recip(); x.mul_add(y, x);
        x.to_degrees(); x.to_radians(); x.min(y); x.max(y); x.clamp(-y.abs(), y.abs()); x.midpoint(y);
        x.div_euclid(y); x.rem_euclid(y); x.abs_sub(y); x.abs();
        x.floor(); x.ceil(); x.trunc(); x.fract(); x.round(); x.round_ties_even();
    };
    let of_std = METHODS
        .iter()
        .filter(|it| it.origin == Origin::Std && it.treatment != Treatment::Untouched);
    assert_eq!(BTreeSet::from(checked), of_std.map(|it| it.name).collect());
}

#[test]
fn contract_fuses_and_no_other_option_matters() {
    #[gpu_math(contract)]
    fn fused(x: bf16, square: bf16) -> [bf16; 3] {
        let mut rest = square;
        rest -= x * x;
        [x * x - square, -(square + -(x * x)), -rest]
    }
    let x = bf16::ONE.next_up();
    assert_eq!(fused(x, x * x), [bf16::EPSILON * bf16::EPSILON; 3]);

    #[gpu_math(ftz, math = "fast")]
    fn loose(tiny: bf16) -> ([bf16; 4], bool) {
        ([tiny / bf16::ONE, tiny.sin(), -tiny.abs(), tiny % bf16::ONE], tiny > bf16::ZERO)
    }
    let tiny = bf16::MIN_POSITIVE_SUBNORMAL;
    assert_eq!(loose(tiny), ([tiny, tiny, -tiny, tiny], true));
}

#[test]
fn a_users_own_trait_stays_theirs() {
    trait Activation {
        fn exp(self) -> Self;
    }
    impl Activation for f16 {
        fn exp(self) -> Self {
            self
        }
    }
    #[gpu_math(rounding = "ru")]
    fn own<T: Activation + Copy>(x: T) -> [T; 2] {
        [x.exp(), T::exp(x)]
    }
    assert_eq!(own(THREE), [THREE; 2]);
}

#[test]
fn num_traits_converts_with_one_rounding() {
    use num_traits::{Num, NumCast, ToPrimitive};
    // As an f64 this is a midpoint of two bf16, which rounds down.
    let n = (257u64 << 55) + 1;
    assert_eq!(<bf16 as NumCast>::from(n).and_then(|x| x.to_u64()), Some(258 << 55));
    assert_eq!([1e300, 2.5].map(NumCast::from), [Some(f16::INFINITY), Some(f16::cast(2.5))]);
    assert_eq!([10, 16].map(|radix| f16::from_str_radix("3", radix).ok()), [Some(THREE), None]);
}
