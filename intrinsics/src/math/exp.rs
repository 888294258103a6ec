//! Exponentials and hyperbolic functions.
//!
//! With k the integer nearest to 64 t / ln 2 and r = t - k ln 2 / 64, e^t is
//! 2^(k / 64) (1 + (e^r - 1)): a table entry and a Taylor series in |r| <= 2^-7.5.
//!
//! In double-double r is within 2^-110, the series within 2^-90 r^2, and the table and the last step
//! within 2^-103. So e^t is within 2^-102, plus the absolute error of t.

use super::estimate::Estimate;
use super::pow::exact_power;
use super::tables::elementary::{EXP_SERIES, EXP_STEP, LN_2, LN_10, LOG2_E, POWERS_OF_TWO};
use super::tables::entry;
use super::wide::{Wide, nearest_integer, two_to};

/// Beyond this, e^t and e^-t are out of the range of every result that `W` serves.
#[inline]
fn limit<W: Wide>() -> f64 {
    if W::IS_FINAL { 800.0 } else { 105.0 }
}

/// e^t as 2^`scale` * `power` * (1 + `excess`).
struct Reduced<W> {
    scale: i32,
    power: W,
    excess: W,
}

#[inline(always)]
fn reduce<W: Wide>(t: W) -> Reduced<W> {
    let (k, index) = nearest_integer(t.hi() * (64.0 * LOG2_E.hi));
    let r = W::constant(EXP_STEP.1).times_plus((-k).into(), t - k * EXP_STEP.0);
    Reduced {
        scale: index >> 6,
        power: W::constant(*entry(&POWERS_OF_TWO, index as u32 & 63)),
        excess: r.square().times_plus(r.series(&EXP_SERIES), r),
    }
}

/// `m` and `e` such that e^`t` = `m` * 2^`e`, for |`t`| < 2800.
#[inline(always)]
pub fn exp_split<W: Wide>(t: W) -> (W, i32) {
    let Reduced { scale, power, excess } = reduce(t);
    (power.times_plus(excess, power), scale)
}

/// e^`t` for |`t`| < 700.
#[inline(always)]
pub fn exp_of<W: Wide>(t: W) -> W {
    let (value, scale) = exp_split(t);
    value.times_power(two_to(scale))
}

/// e^`t` - 1 for |`t`| < 700. It is at least 2^-7.6 unless k is 0, so it is within 2^-96.
#[inline(always)]
fn exp_m1_of<W: Wide>(t: f64) -> W {
    let Reduced { scale, power, excess } = reduce(W::from(t));
    let power = power.times_power(two_to(scale));
    power.times_plus(excess, power - 1.0)
}

/// e^(`x` * `factor`) for any `x` and a finite `factor`. If that is within 2^-101, the exponent is
/// within 800 * 2^-100.8, and the result within 2^-91.
#[inline(always)]
pub fn exp_of_product<W: Wide>(x: f64, factor: W) -> Estimate<W> {
    if !factor.is_known() {
        return Estimate::near(factor);
    }
    let t = x * factor.hi();
    if t.abs() < W::TINY * W::TINY / 2.0 {
        // The product may have underflowed.
        return Estimate::nearly_one(x * 1f64.copysign(factor.hi()));
    }
    if t.abs() < limit::<W>() {
        let (value, scale) = exp_split(factor * x);
        return Estimate::near(value).scaled(scale);
    }
    if t > 0.0 { Estimate::overflow(x) } else { Estimate::underflow(x) }
}

#[inline(always)]
pub fn exp<W: Wide>(x: f64) -> Estimate<W> {
    exp_of_product(x, 1.0.into())
}

#[inline(always)]
pub fn exp2<W: Wide>(x: f64) -> Estimate<W> {
    let (integer, exponent) = nearest_integer(x);
    if x == integer && x.abs() < 2000.0 {
        return Estimate::exact(1.0).scaled(exponent);
    }
    exp_of_product(x, W::constant(LN_2))
}

#[inline(always)]
pub fn exp10<W: Wide>(x: f64) -> Estimate<W> {
    exact_power(10.0, x).unwrap_or_else(|| exp_of_product(x, W::constant(LN_10)))
}

/// From here up, 2 e^-x is less than half the gap below 1.
#[inline]
fn saturation<W: Wide>() -> f64 {
    0.7 * f64::from(W::RESULT_BITS + 3)
}

#[inline(always)]
pub fn exp_m1<W: Wide>(x: f64) -> Estimate<W> {
    if x.abs() < W::TINY * W::TINY {
        Estimate::nearly_identity(x, 1.0)
    } else if x == f64::NEG_INFINITY {
        Estimate::exact(-1.0)
    } else if x < -saturation::<W>() {
        Estimate::beside(-1.0, 1.0)
    } else if x < 100.0 {
        Estimate::near(exp_m1_of(x))
    } else {
        exp(x)
    }
}

/// (E + E / (E + 1)) / 2, where E = e^|x| - 1. Nothing cancels, so it is within 2^-95. From 40 up,
/// e^-x adds less than 2^-115, here and in [`cosh`].
#[inline(always)]
pub fn sinh<W: Wide>(x: f64) -> Estimate<W> {
    if x.abs() < W::TINY {
        return Estimate::nearly_identity(x, x);
    }
    let doubled = if x.abs() < 40.0 {
        let excess = exp_m1_of::<W>(x.abs());
        Estimate::near(excess + excess / (excess + 1.0))
    } else {
        exp(x.abs())
    };
    doubled.scaled(-1).negated_if(x < 0.0)
}

#[inline(always)]
pub fn cosh<W: Wide>(x: f64) -> Estimate<W> {
    if x.abs() < W::TINY {
        Estimate::nearly_one(x.abs())
    } else if x.abs() < 40.0 {
        let power = exp_of(W::from(x.abs()));
        Estimate::near(power + power.reciprocal()).scaled(-1)
    } else {
        exp(x.abs()).scaled(-1)
    }
}

/// E / (E + 2), where E = e^2x - 1. It has at most twice the error of E, and a quotient's: 2^-94.
#[inline(always)]
pub fn tanh<W: Wide>(x: f64) -> Estimate<W> {
    if x.abs() < W::TINY {
        Estimate::nearly_identity(x, -x)
    } else if x.abs() < saturation::<W>() / 2.0 {
        let excess = exp_m1_of::<W>(2.0 * x);
        Estimate::near(excess / (excess + 2.0))
    } else if x.is_nan() {
        Estimate::undefined()
    } else {
        Estimate::nearly_one(-1.0 / x.abs()).negated_if(x < 0.0)
    }
}
