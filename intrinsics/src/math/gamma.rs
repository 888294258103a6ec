//! The gamma function and its logarithm.
//!
//! A small argument is lowered to 1 + t with |t| <= 1/2, where 1 / gamma has a fast Taylor series.
//! A large one takes Stirling's series, and a negative one the reflection formula.
//!
//! In double-double the Taylor series is within 2^-98 and at least 1/4, and a product has at most 22
//! factors, so gamma is within 2^-97. Stirling's series is within 2^-96, plus 2^-101 of a logarithm
//! that stays below 860, which gives 2^-91. A sine and a quotient make that 2^-90.9. The logarithm of
//! gamma is within 2^-93, but for x < -1/2 that is of the two terms that cancel at its zeros.

use super::estimate::Estimate;
use super::exp::exp_split;
use super::log::{ln_1p_of, ln_of, ln_of_argument};
use super::pow::{is_integer, is_odd_integer};
use super::tables::elementary::PI;
use super::tables::gamma::{HALF_LN_TWO_PI, RECIPROCAL_SERIES, STIRLING_SERIES};
use super::trig::Angle;
use super::wide::{Wide, split, two_to};
use crate::ops;
use crate::policy::Rd;

/// Where Stirling's series takes over. Every factorial that an f64 holds lies below the second.
#[inline]
fn large<W: Wide>() -> f64 {
    if W::IS_FINAL { 23.5 } else { 8.0 }
}

/// 1 / gamma(1 + `t`) - 1, for |`t`| <= 1/2.
#[inline(always)]
fn excess<W: Wide>(t: f64) -> W {
    W::from(t).series(&RECIPROCAL_SERIES) * t
}

/// `product` and `excess` such that gamma(`x`) = `product` / (1 + `excess`), for a small `x` >= 1/2.
#[inline(always)]
fn lowered<W: Wide>(mut x: f64) -> (W, W) {
    let mut product = W::from(1.0);
    while x > 1.5 {
        x -= 1.0;
        product = product * x;
    }
    (product, excess(x - 1.0))
}

/// ln gamma(`x`), for a large `x` below 2^1000.
#[inline(always)]
fn stirling<W: Wide>(x: f64) -> W {
    let reciprocal = W::from(x).reciprocal();
    let series = reciprocal.square().series(&STIRLING_SERIES);
    let rest = reciprocal.times_plus(series, W::constant(HALF_LN_TWO_PI) - 0.5);
    (W::from(x) - 0.5).times_plus(ln_of(W::from(x)) - 1.0, rest)
}

/// gamma(`x`) gamma(-`x`), for an `x` that is not an integer.
#[inline(always)]
fn reflection<W: Wide>(x: f64) -> W {
    W::constant(PI) / (Angle::<W>::half_turns(x).sin() * -x)
}

#[inline(always)]
pub fn tgamma<W: Wide>(x: f64) -> Estimate<W> {
    if x == 0.0 {
        return Estimate::exact(1.0 / x);
    }
    if x.abs() < 0.5 {
        let (significand, exponent) = split::<W>(x);
        let estimate = if x.abs() < W::TINY * W::TINY && significand.abs() == 1.0 {
            // gamma(x) is 1 / x - 0.577...
            Estimate::beside(significand, -1.0)
        } else {
            Estimate::near(((excess::<W>(x) + 1.0) * significand).reciprocal())
        };
        return estimate.scaled(-exponent);
    }
    if x.is_nan() || (x < 0.0 && is_integer(x)) {
        return Estimate::undefined();
    }
    if x > 200.0 {
        return Estimate::overflow(x);
    }
    if x < -200.0 {
        return Estimate::underflow(x).negated_if(is_odd_integer(ops::integral::<Rd, f64>(x)));
    }
    let (value, scale) = if x.abs() < large::<W>() {
        let (product, excess) = lowered::<W>(x.abs());
        if excess.hi() == 0.0 {
            return Estimate::exact(product.hi());
        }
        (product / (excess + 1.0), 0)
    } else {
        exp_split(stirling::<W>(x.abs()))
    };
    if x > 0.0 {
        Estimate::near(value).scaled(scale)
    } else {
        Estimate::near(reflection::<W>(x) / value).scaled(-scale)
    }
}

#[inline(always)]
pub fn lgamma<W: Wide>(x: f64) -> Estimate<W> {
    if !x.is_finite() {
        return Estimate::exact(x.abs());
    }
    if x <= 0.0 && is_integer(x) {
        return Estimate::exact(f64::INFINITY);
    }
    if x.abs() < 0.5 {
        return Estimate::near(-ln_of_argument::<W>(x.abs()) - ln_1p_of(excess::<W>(x)));
    }
    if W::IS_FINAL && x > two_to(900) {
        return Estimate::near((ln_of_argument::<W>(x) - 1.0) * (x * two_to(-64))).scaled(64);
    }
    let value = if x.abs() < large::<W>() {
        // This form keeps its relative accuracy at the zeros 1 and 2.
        let (product, excess) = lowered::<W>(x.abs());
        ln_1p_of((product - 1.0 - excess) / (excess + 1.0))
    } else {
        stirling(x.abs())
    };
    if x > 0.0 {
        return Estimate::near(value);
    }
    let product = reflection::<W>(x);
    let result = ln_of(product.negated_if(product.hi() < 0.0)) - value;
    Estimate::difference(result, value.hi().abs() + 1.0)
}
