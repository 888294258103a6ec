//! Families of cases, each with the results that the oracle wants.

use std::marker::PhantomData;

use gpu_math::narrow::{Cast, NarrowFloat};
use gpu_math::policy::Rounding;
use gpu_math::prelude::*;
use gpu_math_test_cases::mix;

use crate::each_mode;
use crate::oracle::{self, Format, beside, least, round, sum, value};

pub trait Check: 'static {
    /// The cases are the numbers of this many bits.
    const BITS: u32;

    /// Gives `judge` the name of each result of a case, the result, and the wanted one.
    fn run(case: u64, judge: &mut impl FnMut(&'static str, f64, f64));
}

/// Judges an expression of `$x` in each mode, against `$wanted` in that `$mode`.
macro_rules! in_each_mode {
    ($judge:ident, $($x:ident: $type:ty),* => $expression:expr, |$mode:ident| $wanted:expr) => {{
        #[gpu_math(policy = P)]
        fn compute<P: Policy, E: Format>($($x: $type),*) -> NarrowFloat<E> {
            $expression
        }
        let results = each_mode!(compute<E>($($x),*));
        for (result, $mode) in results.into_iter().zip(Rounding::ALL) {
            $judge(stringify!($expression), value(result), $wanted);
        }
    }};
}

type N<E> = NarrowFloat<E>;

/// The operations on one number, but for the math functions.
pub struct Singles<E>(PhantomData<E>);

impl<E: Format> Check for Singles<E> {
    const BITS: u32 = E::WIDTH;

    fn run(case: u64, judge: &mut impl FnMut(&'static str, f64, f64)) {
        let a = E::number(case);
        let x = value(a);
        in_each_mode!(judge, a: N<E> => a.sqrt(), |mode| round::<E>(x.sqrt(), mode));
        in_each_mode!(judge, a: N<E> => a.recip(), |mode| round::<E>(1.0 / x, mode));
        judge("to_f32", a.to_f32().into(), x);
        judge("to_f64", a.to_f64(), x);
        judge("neg", value(-a), -x);
        judge("abs", value(a.abs()), x.abs());
        judge("signum", value(a.signum()), x.signum());
        judge("floor", value(a.floor()), x.floor());
        judge("ceil", value(a.ceil()), x.ceil());
        judge("trunc", value(a.trunc()), x.trunc());
        judge("round", value(a.round()), x.round());
        judge("round_ties_even", value(a.round_ties_even()), x.round_ties_even());
        judge("fract", value(a.fract()), x - x.trunc());
        judge("next_up", value(a.next_up()), round::<E>(x.next_up(), Rounding::Up));
        judge("next_down", value(a.next_down()), round::<E>(x.next_down(), Rounding::Down));
        let is_tiny = x.abs() < oracle::power_of_two(1 - E::BIAS);
        judge("is_nan", a.is_nan().into(), x.is_nan().into());
        judge("is_infinite", a.is_infinite().into(), x.is_infinite().into());
        judge("is_finite", a.is_finite().into(), x.is_finite().into());
        judge("is_normal", a.is_normal().into(), (x.is_finite() && !is_tiny).into());
        judge("is_subnormal", a.is_subnormal().into(), (x != 0.0 && is_tiny).into());
        crate::each_format!(casts_of(a, x, judge));
    }
}

fn casts_of<E: Format>(
    source: impl Cast + Copy,
    x: f64,
    judge: &mut impl FnMut(&'static str, f64, f64),
) {
    #[gpu_math(policy = P)]
    fn cast<P: Policy, E: Format>(source: impl Cast) -> N<E> {
        NarrowFloat::cast(source)
    }
    for (result, mode) in each_mode!(cast<E>(source)).into_iter().zip(Rounding::ALL) {
        judge("cast", value(result), round::<E>(x, mode));
    }
}

/// The operators, `min` and `max`.
pub struct Pairs<E>(PhantomData<E>);

impl<E: Format> Check for Pairs<E> {
    const BITS: u32 = 2 * E::WIDTH;

    fn run(case: u64, judge: &mut impl FnMut(&'static str, f64, f64)) {
        let (a, b) = (E::number(case >> E::WIDTH), E::number(case));
        let (x, y) = (value(a), value(b));
        in_each_mode!(judge, a: N<E>, b: N<E> => a + b, |mode| round::<E>(sum(x, y, mode), mode));
        in_each_mode!(judge, a: N<E>, b: N<E> => a - b, |mode| round::<E>(sum(x, -y, mode), mode));
        in_each_mode!(judge, a: N<E>, b: N<E> => a * b, |mode| round::<E>(x * y, mode));
        in_each_mode!(judge, a: N<E>, b: N<E> => a / b, |mode| round::<E>(x / y, mode));
        judge("%", value(a % b), oracle::remainder(x, y));
        judge("min", value(a.min(b)), least(x, y));
        judge("max", value(a.max(b)), -least(-x, -y));
        judge("==", (a == b).into(), (x == y).into());
        judge("<", (a < b).into(), (x < y).into());
        judge("<=", (a <= b).into(), (x <= y).into());
        judge(">", (a > b).into(), (x > y).into());
        judge(">=", (a >= b).into(), (x >= y).into());
        judge("partial_cmp", (a.partial_cmp(&b) == x.partial_cmp(&y)).into(), 1.0);
        let is_in_order = a.total_cmp(&b) == x.total_cmp(&y) || x.is_nan() && y.is_nan();
        judge("total_cmp", is_in_order.into(), 1.0);
    }
}

/// `mul_add`.
pub struct Triples<E>(PhantomData<E>);

impl<E: Format> Check for Triples<E> {
    const BITS: u32 = 3 * E::WIDTH;

    fn run(case: u64, judge: &mut impl FnMut(&'static str, f64, f64)) {
        let [a, b, c] = [2, 1, 0].map(|place| E::number(case >> (place * E::WIDTH)));
        let (product, addend) = (value(a) * value(b), value(c));
        in_each_mode!(judge, a: N<E>, b: N<E>, c: N<E> => a.mul_add(b, c), |mode| {
            round::<E>(sum(product, addend, mode), mode)
        });
    }
}

/// The conversions from 32 bits.
pub struct Words<E>(PhantomData<E>);

impl<E: Format> Check for Words<E> {
    const BITS: u32 = 32;

    fn run(case: u64, judge: &mut impl FnMut(&'static str, f64, f64)) {
        from_single::<E>(f32::from_bits(case as u32), judge);
        casts_of::<E>(case as u32, (case as u32).into(), judge);
        casts_of::<E>(case as i32, (case as i32).into(), judge);
    }
}

fn from_single<E: Format>(x: f32, judge: &mut impl FnMut(&'static str, f64, f64)) {
    let wide = f64::from(x);
    in_each_mode!(judge, x: f32 => NarrowFloat::from_f32(x), |mode| round::<E>(wide, mode));
    in_each_mode!(judge, x: f32 => NarrowFloat::from_f32_saturating(x), |mode| {
        oracle::saturate::<E>(wide, mode)
    });
    judge(
        "from_f32_const",
        value(N::<E>::from_f32_const::<Rn>(x)),
        round::<E>(wide, Rounding::Nearest),
    );
    let threshold = oracle::threshold::<E>(wide);
    for bits in [threshold - 1, threshold, mix(x.to_bits().into())].map(|bits| bits as u32) {
        let result = N::<E>::from_f32_stochastic(x, bits);
        judge("from_f32_stochastic", value(result), oracle::stochastic::<E>(wide, bits));
    }
}

/// Conversions of what lies near a narrow number or a midpoint, where rounding twice would show.
pub struct Boundaries<E>(PhantomData<E>);

impl<E: Format> Check for Boundaries<E> {
    const BITS: u32 = E::WIDTH + 8;

    fn run(case: u64, judge: &mut impl FnMut(&'static str, f64, f64)) {
        let number = value(E::number(case >> 8));
        let half_ulp = (0.5 * oracle::ulp::<E>(number)).copysign(number);
        let boundary = if case & 128 == 0 { number } else { number + half_ulp };
        // Zero, or a power of two of either sign.
        let step = (1i64 << (case % 64) >> 1) * if case & 64 == 0 { 1 } else { -1 };

        let x = f64::from_bits(boundary.to_bits().wrapping_add_signed(step));
        in_each_mode!(judge, x: f64 => NarrowFloat::from_f64(x), |mode| round::<E>(x, mode));
        in_each_mode!(judge, x: f64 => NarrowFloat::from_f64_saturating(x), |mode| {
            oracle::saturate::<E>(x, mode)
        });
        let single = (boundary as f32).to_bits().wrapping_add_signed(step as i32);
        from_single::<E>(f32::from_bits(single), judge);

        macro_rules! integers {
            ($($integer:ty),*) => {$(
                let n = (boundary as $integer).saturating_add(step as $integer);
                let nearest = n as f64;
                // Near `MAX` the f64 is a power of two that the integer cannot hold.
                let is_below = n < nearest as $integer || nearest == <$integer>::MAX as f64;
                let error = if is_below { -1.0 } else { f64::from(n > nearest as $integer) };
                casts_of::<E>(n, beside(nearest, error), judge);
            )*};
        }
        integers!(i64, u64, i128, u128);
    }
}

/// A fault that the search must find: an fma that is rounded to f32 on the way.
pub struct RoundsTwice<E>(PhantomData<E>);

impl<E: Format> Check for RoundsTwice<E> {
    const BITS: u32 = 3 * E::WIDTH;

    fn run(case: u64, judge: &mut impl FnMut(&'static str, f64, f64)) {
        let [a, b, c] = [2, 1, 0].map(|place| value(E::number(case >> (place * E::WIDTH))));
        let exact = sum(a * b, c, Rounding::Nearest);
        judge("fma", value(N::<E>::cast(exact as f32)), round::<E>(exact, Rounding::Nearest));
    }
}
