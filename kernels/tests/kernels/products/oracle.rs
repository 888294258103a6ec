//! Each step of a product, in `rustc_apfloat`.

use std::fmt::Debug;

use bytemuck::Pod;
use gpu_math::Interval;
use gpu_math::policy::Policy;
use rustc_apfloat::ieee::{Double, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round};

pub trait Scalar: gpu_math::Float {
    type Soft: Float + FloatConvert<Quad>;

    fn soft(self) -> Self::Soft;
    fn hard(soft: Self::Soft) -> Self;
}

impl Scalar for f32 {
    type Soft = Single;

    fn soft(self) -> Single {
        Single::from_bits(self.to_bits().into())
    }

    fn hard(soft: Single) -> Self {
        Self::from_bits(soft.to_bits() as u32)
    }
}

impl Scalar for f64 {
    type Soft = Double;

    fn soft(self) -> Double {
        Double::from_bits(self.to_bits().into())
    }

    fn hard(soft: Double) -> Self {
        Self::from_bits(soft.to_bits() as u64)
    }
}

/// What a matrix may hold.
pub trait Element: Pod + Debug {
    /// From two numbers that are drawn alike.
    fn drawn(first: f64, second: f64) -> Self;
    fn is_same(self, other: Self) -> bool;
}

macro_rules! elements {
    ($($float:ident)*) => {$(
        impl Element for $float {
            fn drawn(first: f64, _: f64) -> Self {
                first as Self
            }

            fn is_same(self, other: Self) -> bool {
                self.to_bits() == other.to_bits() || self.is_nan() && other.is_nan()
            }
        }

        impl Element for Interval<$float> {
            fn drawn(first: f64, second: f64) -> Self {
                let (first, second) = (first as $float, second as $float);
                let (lo, hi) = if first < second { (first, second) } else { (second, first) };
                Self::try_new(lo, hi).unwrap_or(Self::EMPTY)
            }

            fn is_same(self, other: Self) -> bool {
                bytemuck::bytes_of(&self) == bytemuck::bytes_of(&other)
            }
        }
    )*};
}

elements!(f32 f64);

pub fn fma<P: Policy, F: Scalar>(a: F, b: F, c: F) -> F {
    let round = match P::ROUNDING.name() {
        "rn" => Round::NearestTiesToEven,
        "rz" => Round::TowardZero,
        "ru" => Round::TowardPositive,
        _ => Round::TowardNegative,
    };
    let [a, b, c] = [a, b, c].map(F::soft);
    if !P::FTZ || size_of::<F>() == 8 {
        return F::hard(a.mul_add_r(b, c, round).value);
    }
    let zero_like = |x: F::Soft| F::Soft::ZERO.copy_sign(x);
    let [a, b, c] = [a, b, c].map(|x| if x.is_denormal() { zero_like(x) } else { x });
    let result = a.mul_add_r(b, c, round).value;
    // Scaled up, the result is rounded to 24 bits however small it is.
    let [a, b, c]: [Quad; 3] = [a, b, c].map(|x| x.convert(&mut false).value);
    let scaled: Single =
        a.mul_add_r(b, c, round).value.scalbn(64).convert_r(round, &mut false).value;
    let is_tiny = scaled.abs() < Single::smallest_normalized().scalbn(64);
    F::hard(if is_tiny { zero_like(result) } else { result })
}

/// The tightest interval around `a * b + c`, with +0 for an end that is zero.
pub fn interval_fma<F: Scalar>(a: Interval<F>, b: Interval<F>, c: Interval<F>) -> Interval<F> {
    if a.is_empty() || b.is_empty() || c.is_empty() {
        return Interval::EMPTY;
    }
    let corners = [(a.lo(), b.lo()), (a.lo(), b.hi()), (a.hi(), b.lo()), (a.hi(), b.hi())];
    // Zero times any member is zero. An infinite sum that a corner would cancel gives a NaN, and another
    // corner then gives that end.
    let bounds = |end: F, round| {
        corners.map(|(x, y)| match x == F::ZERO || y == F::ZERO {
            true => end,
            false => F::hard(x.soft().mul_add_r(y.soft(), end.soft(), round).value),
        })
    };
    let lo = bounds(c.lo(), Round::TowardNegative)
        .into_iter()
        .fold(F::INFINITY, |lo, x| if x < lo { x } else { lo });
    let hi = bounds(c.hi(), Round::TowardPositive)
        .into_iter()
        .fold(F::NEG_INFINITY, |hi, x| if x > hi { x } else { hi });
    Interval::new(lo + F::ZERO, hi + F::ZERO)
}
