//! The two working precisions. Each algorithm is written once, over [`Wide`].
//!
//! The algorithms' comments derive their errors in [`Double`], from the bounds that the tables give
//! for each series, and from these, in units of 2^-106:
//!
//! | operation | error |
//! |---|---|
//! | a constant | 1 |
//! | `+`, `-`, and `*` by an f64 | 3 |
//! | `*`, `root` | 5 |
//! | `/` | 15 |
//! | `times_plus` | 13 of the product, or 5 if a factor is an f64; and 3 of the addend |
//!
//! They hold unless a low part underflows. So a function whose result can be below 2^-900 returns
//! its scale apart, and elsewhere only negligible terms are that small.

use core::ops::{Add, Div, Mul, Neg, Sub};

use super::fused::{HAS_FMA, with_fma};
use crate::backend::two_sum;
use crate::ops;
use crate::policy::Rn;
use crate::real::Encoding;

/// Coefficients in rising order, enough for double-double. Plain f64 needs the first `short`.
pub struct Series {
    pub short: usize,
    /// How many terms double-double takes in full. The others are so small that f64 will do.
    pub paired: usize,
    pub terms: &'static [Double],
}

/// `f64`, which settles nearly every f32 result, or [`Double`], which settles the rest and is
/// the second tier for f64 results.
pub trait Wide:
    Copy
    + From<f64>
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f64, Output = Self>
    + Sub<f64, Output = Self>
    + Mul<f64, Output = Self>
    + Div<f64, Output = Self>
{
    /// Whether this is [`Double`], which sees f64 arguments and finds exact results.
    const IS_FINAL: bool;
    /// The precision of the widest result that this type serves.
    const RESULT_BITS: i32;
    /// The relative error that every algorithm stays within, unless it states a larger one.
    const ERROR: f64;
    /// A bound on the relative error of one operation.
    const EPSILON: f64;
    /// A relative change of less than `TINY`^2 reaches no rounding boundary from a float.
    const TINY: f64 = 1.0 / (1u32 << ((Self::RESULT_BITS + 2) / 2)) as f64;

    fn constant(value: Double) -> Self;
    /// The nearest f64.
    fn hi(self) -> f64;
    /// A number that rounds as `x` plus an infinitesimal with the sign of `side` does.
    fn beside(x: f64, side: f64) -> Self;
    /// `self * factor + addend`, fused or not.
    fn times_plus(self, factor: Self, addend: Self) -> Self;
    /// Multiplies by a power of two of either sign, which is exact.
    fn times_power(self, power: f64) -> Self;
    fn root(self) -> Self;
    fn series(self, series: &Series) -> Self;

    /// False only for a `Shortcut` that took work to compute.
    #[inline(always)]
    fn is_known(self) -> bool {
        true
    }

    #[inline]
    fn square(self) -> Self {
        self * self
    }

    #[inline]
    fn reciprocal(self) -> Self {
        Self::from(1.0) / self
    }

    /// Negates if `x` has a sign bit.
    #[inline]
    fn times_sign(self, x: f64) -> Self {
        self.times_power(1f64.copysign(x))
    }

    #[inline]
    fn negated_if(self, negate: bool) -> Self {
        if negate { -self } else { self }
    }
}

impl Wide for f64 {
    const IS_FINAL: bool = false;
    const RESULT_BITS: i32 = 24;
    const ERROR: f64 = two_to(-43);
    const EPSILON: f64 = two_to(-53);

    #[inline]
    fn constant(value: Double) -> Self {
        value.hi
    }

    #[inline]
    fn hi(self) -> f64 {
        self
    }

    #[inline]
    fn beside(x: f64, side: f64) -> Self {
        let step = if x.is_sign_negative() == side.is_sign_negative() { 1 } else { -1 };
        f64::from_bits(x.to_bits().wrapping_add_signed(step))
    }

    #[inline(always)]
    fn times_plus(self, factor: Self, addend: Self) -> Self {
        // The rounding test makes the result the same either way. Double-double has no such test,
        // so its algorithms must not call this on an f64.
        if HAS_FMA { fma(self, factor, addend) } else { self * factor + addend }
    }

    #[inline]
    fn times_power(self, power: f64) -> Self {
        self * power
    }

    #[inline]
    fn root(self) -> Self {
        ops::sqrt::<Rn, f64>(self)
    }

    #[inline(always)]
    fn series(self, series: &Series) -> Self {
        let Some([lower @ .., top]) = series.terms.get(..series.short) else { return 0.0 };
        let mut sum = top.hi;
        for term in lower.iter().rev() {
            sum = sum.times_plus(self, term.hi);
        }
        sum
    }
}

/// The unevaluated sum `hi + lo`, where `hi` is the nearest f64: about 106 bits.
#[derive(Clone, Copy)]
pub struct Double {
    /// The nearest f64.
    pub hi: f64,
    /// The rest.
    pub lo: f64,
}

impl Double {
    /// The exact sum of `large` and `small`, whose exponent must not be the greater.
    #[inline]
    pub fn sum(large: f64, small: f64) -> Self {
        let hi = large + small;
        Self { hi, lo: small - (hi - large) }
    }
}

impl Wide for Double {
    const IS_FINAL: bool = true;
    const RESULT_BITS: i32 = 53;
    const ERROR: f64 = two_to(-90);
    const EPSILON: f64 = two_to(-102);

    #[inline]
    fn constant(value: Double) -> Self {
        value
    }

    #[inline]
    fn hi(self) -> f64 {
        self.hi
    }

    #[inline]
    fn beside(x: f64, side: f64) -> Self {
        Self { hi: x, lo: f64::from_bits(1).copysign(side) }
    }

    #[inline(always)]
    fn times_plus(self, factor: Self, addend: Self) -> Self {
        let product = self.hi * factor.hi;
        let product_error = fma(self.hi, factor.hi, -product);
        let product_error = fma(self.hi, factor.lo, fma(self.lo, factor.hi, product_error));
        let (sum, sum_error) = two_sum(product, addend.hi);
        // Even where the sum has cancelled it is a multiple of the errors' last place, so this is exact.
        Self::sum(sum, product_error + addend.lo + sum_error)
    }

    #[inline]
    fn times_power(self, power: f64) -> Self {
        Self { hi: self.hi * power, lo: self.lo * power }
    }

    #[inline]
    fn root(self) -> Self {
        let root = self.hi.root();
        if root == 0.0 {
            return self;
        }
        Self::sum(root, (fma(-root, root, self.hi) + self.lo) / (2.0 * root))
    }

    // Horner's rule in f64, and again on its rounding errors. One pair of rolled loops serves every
    // series, so it costs a GPU kernel few registers.
    #[inline(never)]
    fn series(self, series: &Series) -> Self {
        with_fma!({
            let (mut sum, mut error) = (0.0, 0.0);
            let (paired, plain) = series.terms.split_at(series.paired.min(series.terms.len()));
            for term in plain.iter().rev() {
                sum = fma(sum, self.hi, term.hi);
            }
            for term in paired.iter().rev() {
                let product = sum * self.hi;
                let product_error = fma(sum, self.lo, fma(sum, self.hi, -product));
                let (next, sum_error) = two_sum(product, term.hi);
                (sum, error) = (next, fma(error, self.hi, product_error + term.lo + sum_error));
            }
            Self::sum(sum, error)
        })
    }
}

impl From<f64> for Double {
    #[inline]
    fn from(hi: f64) -> Self {
        Self { hi, lo: 0.0 }
    }
}

impl Neg for Double {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { hi: -self.hi, lo: -self.lo }
    }
}

/// The algorithms whose bounds Joldes, Muller and Popescu give: each errs by a few 2^-106.
macro_rules! operators {
    ($($trait:ident<$right:ty>::$method:ident($a:ident, $b:ident) $body:block)*) => {$(
        impl $trait<$right> for Double {
            type Output = Self;

            #[inline]
            #[allow(clippy::suspicious_arithmetic_impl)]
            fn $method(self, $b: $right) -> Self {
                let $a = self;
                $body
            }
        }
    )*};
}

operators! {
    Add<f64>::add(a, b) {
        let (hi, error) = two_sum(a.hi, b);
        Self::sum(hi, error + a.lo)
    }
    Add<Double>::add(a, b) {
        let ((hi, hi_error), (lo, lo_error)) = (two_sum(a.hi, b.hi), two_sum(a.lo, b.lo));
        let partial = Self::sum(hi, hi_error + lo);
        Self::sum(partial.hi, partial.lo + lo_error)
    }
    Sub<f64>::sub(a, b) { a + -b }
    Sub<Double>::sub(a, b) { a + -b }
    Mul<f64>::mul(a, b) {
        let hi = a.hi * b;
        Self::sum(hi, fma(a.lo, b, fma(a.hi, b, -hi)))
    }
    Mul<Double>::mul(a, b) {
        let hi = a.hi * b.hi;
        Self::sum(hi, fma(a.hi, b.hi, -hi) + fma(a.lo, b.hi, a.hi * b.lo))
    }
    Div<f64>::div(a, b) { a / Self::from(b) }
    Div<Double>::div(a, b) {
        let hi = a.hi / b.hi;
        Self::sum(hi, fma(-hi, b.lo, fma(-hi, b.hi, a.hi) + a.lo) / b.hi)
    }
}

#[inline]
pub fn fma(a: f64, b: f64, c: f64) -> f64 {
    ops::fma::<Rn, f64>(a, b, c)
}

/// 2^`exponent`, which must be normal.
#[inline]
pub const fn two_to(exponent: i32) -> f64 {
    f64::from_bits(f64::FORMAT.power_of_two(exponent))
}

/// Whether `x` is above zero and finite. Two float comparisons would become a longer class test.
#[inline(always)]
pub fn is_positive_finite(x: f64) -> bool {
    (1..f64::INFINITY.to_bits()).contains(&x.to_bits())
}

/// The integer nearest to `x`, which must be below 2^51, and its low 32 bits.
#[inline]
pub fn nearest_integer(x: f64) -> (f64, i32) {
    const SHIFT: f64 = 1.5 * two_to(52);
    let shifted = x + SHIFT;
    (shifted - SHIFT, shifted.to_bits() as i32)
}

/// `m` and `e` such that `x` = `m` * 2^`e` and 1 <= |`m`| < 2. `x` is finite and not zero.
#[inline]
pub fn split<W: Wide>(x: f64) -> (f64, i32) {
    let is_subnormal = W::IS_FINAL && x.abs() < f64::MIN_POSITIVE;
    let (x, bias) = if is_subnormal { (x * two_to(64), 1023 + 64) } else { (x, 1023) };
    let field = f64::INFINITY.to_bits();
    let exponent = ((x.to_bits() & field) >> 52) as i32 - bias;
    (f64::from_bits(x.to_bits() & !field | 1f64.to_bits()), exponent)
}

/// The odd `m`, and `e`, such that |`x`| = `m` * 2^`e`. `x` is finite and not zero.
#[inline]
pub fn split_odd(x: f64) -> (u64, i32) {
    let (significand, exponent) = split::<Double>(x);
    let integer = significand.to_bits() & ((1 << 52) - 1) | 1 << 52;
    let zeros = integer.trailing_zeros();
    (integer >> zeros, exponent - 52 + zeros as i32)
}
