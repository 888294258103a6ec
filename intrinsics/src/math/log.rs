//! Logarithms and inverse hyperbolic functions.
//!
//! With x = 2^e m, 0.75 <= m < 1.5, and c a tabulated number near 1 / m, ln x is
//! e ln 2 - ln c + ln(1 + r), where r = m c - 1 and |r| <= 2^-8. Around x = 1, c is 1.
//!
//! For an f64 x, r is exact in double-double, and ln(1 + r) is within 2^-103. The terms' sizes add up
//! to at most 3.5 times the result, which is within 2^-101. A product or a quotient of logarithms is
//! within 2^-99.

use super::estimate::Estimate;
use super::pow::exact_power;
use super::tables::elementary::{LN_2, LOG_SERIES, LOG2_E, LOG10_E, LOGARITHMS};
use super::tables::entry;
use super::wide::{Wide, is_positive_finite, split, two_to};

#[inline(always)]
fn series<W: Wide>(r: W) -> W {
    r.square().times_plus(r.series(&LOG_SERIES), r)
}

/// ln(`x` * 2^`scale`), for 2^-1000 < `x` < 2^1000.
#[inline(always)]
fn ln_scaled<W: Wide>(x: W, scale: i32) -> W {
    // Each step spans 2^13 high words, and starts half a step before its centre.
    const FIRST_STEP: i32 = (0.75f64.to_bits() >> 32) as i32 - (1 << 12);
    let offset = (x.hi().to_bits() >> 32) as i32 - FIRST_STEP;
    let exponent = offset >> 20;
    let &(reciprocal, logarithm) = entry(&LOGARITHMS, (offset >> 13) as u32 & 127);
    let r = x.times_power(two_to(-exponent)).times_plus(reciprocal.into(), (-1.0).into());
    let exponent = W::from(f64::from(exponent + scale));
    exponent.times_plus(W::constant(LN_2), W::constant(logarithm)) + series(r)
}

/// ln `x`, for 2^-1000 < `x` < 2^1000.
#[inline(always)]
pub fn ln_of<W: Wide>(x: W) -> W {
    ln_scaled(x, 0)
}

/// ln `x`, for a positive, finite argument.
#[inline(always)]
pub fn ln_of_argument<W: Wide>(x: f64) -> W {
    let (x, scale) = if W::IS_FINAL { split::<W>(x) } else { (x, 0) };
    ln_scaled(x.into(), scale)
}

/// ln(1 + `x`), for -1 < `x` < 2^1000. The roundings of 1 + x and r cost 2^-102.5, of a result above
/// 2^-8.1, so it is within 2^-94. For x > 0 an error in x adds at most itself, so the inverse
/// hyperbolic functions, whose x takes a few operations that do not cancel, are within 2^-93.
#[inline(always)]
pub fn ln_1p_of<W: Wide>(x: W) -> W {
    if x.hi().abs() < two_to(-8) { series(x) } else { ln_of(x + 1.0) }
}

/// The logarithm of `x` to any base above 1, where that is zero, infinite or undefined.
#[inline(always)]
fn special(x: f64) -> Option<f64> {
    if is_positive_finite(x) && x != 1.0 {
        return None;
    }
    Some(match x {
        0.0 => f64::NEG_INFINITY,
        1.0 => 0.0,
        f64::INFINITY => x,
        _ => f64::NAN,
    })
}

/// `value` as the logarithm of `x` to `base`, which may prove exact. A rational logarithm has a
/// numerator and a denominator below 1075, so it is never a midpoint.
#[inline(always)]
fn logarithm<W: Wide>(x: f64, base: f64, value: W) -> Estimate<W> {
    if let Some(power) = exact_power::<W>(base, value.hi())
        && (power.value - power.value.hi()).hi() == 0.0
        && let (significand, exponent) = split::<W>(power.value.hi())
        && (significand, exponent + power.scale) == split::<W>(x)
    {
        return Estimate::exact(value.hi());
    }
    Estimate::near(value)
}

#[inline(always)]
pub fn ln<W: Wide>(x: f64) -> Estimate<W> {
    match special(x) {
        Some(result) => Estimate::exact(result),
        None => Estimate::near(ln_of_argument(x)),
    }
}

#[inline(always)]
pub fn log2<W: Wide>(x: f64) -> Estimate<W> {
    match (special(x), split::<W>(x)) {
        (Some(result), _) => Estimate::exact(result),
        (None, (1.0, exponent)) => Estimate::exact(exponent.into()),
        (None, _) => Estimate::near(ln_of_argument::<W>(x) * W::constant(LOG2_E)),
    }
}

#[inline(always)]
pub fn log10<W: Wide>(x: f64) -> Estimate<W> {
    match special(x) {
        Some(result) => Estimate::exact(result),
        None => logarithm(x, 10.0, ln_of_argument::<W>(x) * W::constant(LOG10_E)),
    }
}

/// Special values are those of the quotient of the two logarithms, as in std.
#[inline(always)]
pub fn log<W: Wide>((x, base): (f64, f64)) -> Estimate<W> {
    match (special(x), special(base)) {
        (None, None) => logarithm(x, base, ln_of_argument::<W>(x) / ln_of_argument::<W>(base)),
        // Only the sign of the other logarithm matters.
        (above, below) => Estimate::exact(above.unwrap_or(x - 1.0) / below.unwrap_or(base - 1.0)),
    }
}

/// From here up, 1 is negligible beside x.
const HUGE: f64 = two_to(110);

#[inline(always)]
pub fn ln_1p<W: Wide>(x: f64) -> Estimate<W> {
    if x.abs() < W::TINY * W::TINY {
        Estimate::nearly_identity(x, -1.0)
    } else if x > -1.0 && x < HUGE {
        Estimate::near(ln_1p_of(W::from(x)))
    } else {
        ln(x + 1.0)
    }
}

/// ln 2x, for `x` that is huge, infinite or NaN.
#[inline(always)]
fn ln_of_twice<W: Wide>(x: f64) -> Estimate<W> {
    if x.is_finite() {
        Estimate::near(ln_of_argument::<W>(x) + W::constant(LN_2))
    } else {
        Estimate::exact(x)
    }
}

/// ln(1 + |x| + x^2 / (1 + sqrt(1 + x^2))).
#[inline(always)]
pub fn asinh<W: Wide>(x: f64) -> Estimate<W> {
    if x.abs() < W::TINY {
        return Estimate::nearly_identity(x, -x);
    }
    let magnitude = if x.abs() < HUGE {
        let square = W::from(x) * x;
        Estimate::near(ln_1p_of(square / ((square + 1.0).root() + 1.0) + x.abs()))
    } else {
        ln_of_twice(x.abs())
    };
    magnitude.negated_if(x < 0.0)
}

/// ln(1 + t + sqrt(t (t + 2))), where t = x - 1.
#[inline(always)]
pub fn acosh<W: Wide>(x: f64) -> Estimate<W> {
    if x < 1.0 {
        Estimate::undefined()
    } else if x < HUGE {
        let t = W::from(x) - 1.0;
        Estimate::near(ln_1p_of(t + (t * (t + 2.0)).root()))
    } else {
        ln_of_twice(x)
    }
}

/// ln(1 + 2 |x| / (1 - |x|)) / 2.
#[inline(always)]
pub fn atanh<W: Wide>(x: f64) -> Estimate<W> {
    if x.abs() < W::TINY {
        Estimate::nearly_identity(x, x)
    } else if x.abs() < 1.0 {
        let ratio = W::from(2.0 * x.abs()) / (W::from(1.0) - x.abs());
        Estimate::near(ln_1p_of(ratio).times_power(0.5f64.copysign(x)))
    } else if x.abs() == 1.0 {
        Estimate::exact(x * f64::INFINITY)
    } else {
        Estimate::undefined()
    }
}
