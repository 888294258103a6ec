//! The error functions, the normal distribution, and their inverses.
//!
//! All rest on erfcx(x) = e^(x^2) erfc(x). Up to [`asymptotic`] it is a Taylor series about the nearest
//! sixteenth, whose coefficients follow from y' = 2 x y - 2 / sqrt(pi), and beyond that its asymptotic
//! series. The inverses are polynomials in -ln(1 - p^2), as Giles proposed, and in double-double
//! take one step of Halley's method from there.
//!
//! In double-double erfcx is within 2^-95, and e^(-x^2) within 2^-102, or 2^-92.5 where x is itself
//! rounded. The worst cancellation, in 1 - erfc(1/8), multiplies the error by 6.2. So each function is
//! within 2^-92.

use super::estimate::Estimate;
use super::exp::{exp_of, exp_split};
use super::log::ln_of_argument;
use super::tables::elementary::RECIPROCALS;
use super::tables::entry;
use super::tables::erf::{
    ERF_SERIES, ERFCX_NODES, ERFCX_SERIES, ERFINV_CENTRE, ERFINV_END, ERFINV_FAR, ERFINV_NEAR,
    HALF_ROOT_PI, ROOT_HALF, TWO_OVER_ROOT_PI,
};
use super::trig::multiple;
use super::wide::{Wide, nearest_integer, split, two_to};

/// Below this, erf is its own series, since 1 - erfc would cancel.
const SMALL: f64 = 0.125;

/// erfc is below every format's range from here up.
const LIMIT: f64 = 28.0;

/// Where the asymptotic series becomes accurate enough.
#[inline]
fn asymptotic<W: Wide>() -> f64 {
    if W::IS_FINAL { 10.0 } else { 8.0 }
}

/// From here up, erfc is less than half the gap below 1.
#[inline]
fn saturation<W: Wide>() -> f64 {
    if W::IS_FINAL { 6.0 } else { 4.0 }
}

/// erfcx(`x`), for 0 <= `x` < 2^400.
#[inline(always)]
fn erfcx_of<W: Wide>(x: W) -> W {
    if x.hi() >= asymptotic::<W>() {
        let reciprocal = x.reciprocal();
        return reciprocal * reciprocal.square().series(&ERFCX_SERIES);
    }
    let (k, index) = nearest_integer(16.0 * x.hi());
    let (node, value) = (k / 16.0, W::constant(*entry(&ERFCX_NODES, index as u32)));
    let h = x - node;
    let (linear, quadratic) = (h * (2.0 * node), h.square().times_power(2.0));
    let mut terms = (value, linear * value - h * W::constant(TWO_OVER_ROOT_PI));
    let mut sum = terms.1;
    for &reciprocal in RECIPROCALS.iter().take(8).skip(1) {
        let next = linear.times_plus(terms.1, quadratic * terms.0) * W::constant(reciprocal);
        (terms, sum) = ((terms.1, next), sum + next);
    }
    if W::IS_FINAL {
        // The n-th term is at most 2^(-5 n) / (n / 2)! of the sum. So from the ninth on f64 will do,
        // and the seventeenth is below 2^-101.
        let (mut terms, mut tail) = ((terms.0.hi(), terms.1.hi()), 0.0);
        for reciprocal in RECIPROCALS.iter().take(16).skip(8) {
            let next = (linear.hi() * terms.1 + quadratic.hi() * terms.0) * reciprocal.hi;
            (terms, tail) = ((terms.1, next), tail + next);
        }
        sum = sum + tail;
    }
    value + sum
}

#[inline(always)]
fn small_erf<W: Wide>(x: W) -> W {
    x * x.square().series(&ERF_SERIES)
}

/// erfc(`x` * `factor`), where `factor` is between 0.7 and 1.
#[inline(always)]
fn erfc_of_product<W: Wide>(x: f64, factor: W) -> Estimate<W> {
    let z = x * factor.hi();
    if z.abs() < W::TINY * W::TINY / 2.0 {
        return Estimate::nearly_one(-x);
    }
    if z < -saturation::<W>() {
        return Estimate::nearly_one(1.0 / x).scaled(1);
    }
    if z >= LIMIT || z.is_nan() {
        return Estimate::underflow(x);
    }
    let z = factor * x.abs();
    let (gaussian, scale) = exp_split(-z.square());
    let tail = gaussian * erfcx_of(z);
    if x > 0.0 {
        Estimate::near(tail).scaled(scale)
    } else {
        Estimate::near(-tail.times_power(two_to(scale)) + 2.0)
    }
}

#[inline(always)]
pub fn erf<W: Wide>(x: f64) -> Estimate<W> {
    if x.abs() < two_to(-200) {
        multiple(x, TWO_OVER_ROOT_PI)
    } else if x.abs() < SMALL {
        Estimate::near(small_erf(x.into()))
    } else if x.abs() < saturation::<W>() {
        let tail = exp_of(W::from(-x) * x) * erfcx_of(W::from(x.abs()));
        Estimate::near(tail - 1.0).negated_if(x > 0.0)
    } else if x.is_nan() {
        Estimate::undefined()
    } else {
        Estimate::nearly_one(-1.0 / x.abs()).negated_if(x < 0.0)
    }
}

#[inline(always)]
pub fn erfc<W: Wide>(x: f64) -> Estimate<W> {
    erfc_of_product(x, 1.0.into())
}

/// erfc(-x / sqrt(2)) / 2.
#[inline(always)]
pub fn normcdf<W: Wide>(x: f64) -> Estimate<W> {
    erfc_of_product(-x, W::constant(ROOT_HALF)).scaled(-1)
}

/// e^(x^2) erfc(x), which for a negative x is 2 e^(x^2) - erfcx(-x).
#[inline(always)]
pub fn erfcx<W: Wide>(x: f64) -> Estimate<W> {
    if x.abs() < W::TINY * W::TINY / 2.0 {
        return Estimate::nearly_one(-x);
    }
    if !x.is_finite() || x < -LIMIT {
        return if x < 0.0 { Estimate::overflow(x) } else { Estimate::underflow(x) };
    }
    if W::IS_FINAL && x > two_to(200) {
        let (significand, exponent) = split::<W>(x);
        return Estimate::near(W::constant(TWO_OVER_ROOT_PI) / significand).scaled(-exponent - 1);
    }
    let value = erfcx_of(W::from(x.abs()));
    if x > 0.0 {
        return Estimate::near(value);
    }
    let (power, scale) = exp_split(W::from(x) * x);
    Estimate::near(power - value.times_power(two_to(-1 - scale.min(200)))).scaled(scale + 1)
}

/// `factor` times the z with erf(z) = `p`, where `tail` is 1 - |`p`|, and exact from |`p`| = 1/2 up.
#[inline(always)]
fn inverse<W: Wide>(p: W, tail: f64, factor: W) -> Estimate<W> {
    if tail <= 0.0 || tail.is_nan() {
        return Estimate::exact(if tail == 0.0 { p.hi() * f64::INFINITY } else { f64::NAN });
    }
    if p.hi() == 0.0 {
        return Estimate::exact(p.hi());
    }
    let size = p.negated_if(p.hi() < 0.0);
    let w = -ln_of_argument::<W>(tail * (2.0 - tail));
    let ratio = if w.hi() < 6.25 {
        (w - 3.125).series(&ERFINV_CENTRE)
    } else {
        match w.root() {
            root if root.hi() < 4.0 => (root - 3.25).series(&ERFINV_NEAR),
            root if root.hi() < 10.5 || !W::IS_FINAL => (root - 7.25).series(&ERFINV_FAR),
            root => (root - 19.0).series(&ERFINV_END),
        }
    };
    let mut z = ratio * size;
    if W::IS_FINAL {
        // The polynomials are within 2^-40, and Halley's method leaves z^4 / 3 times the cube of that.
        z = z.hi().into();
        // The residual, divided by the slope's factor e^(-z^2). It is within 2^-95 of erfcx(z), which
        // is at most 7 z where it is used.
        let (power, scale) = exp_split(z.square());
        let residual = if z.hi() < SMALL {
            (size - small_erf(z)) * power.times_power(two_to(scale))
        } else if size.hi() < 0.5 {
            erfcx_of(z) + (size - 1.0) * power.times_power(two_to(scale))
        } else {
            let (significand, exponent) = split::<W>(tail);
            erfcx_of(z) - (power * significand).times_power(two_to(scale + exponent))
        };
        let step = residual * W::constant(HALF_ROOT_PI);
        let bend = z.hi() * step.hi();
        z = z + step + step.hi() * bend * (1.0 + bend);
    }
    Estimate::near(z * factor).negated_if(p.hi() < 0.0)
}

/// The inverse of erf.
#[inline(always)]
pub fn erfinv<W: Wide>(x: f64) -> Estimate<W> {
    if W::IS_FINAL && x.abs() < two_to(-200) {
        return multiple(x, HALF_ROOT_PI);
    }
    inverse(x.into(), 1.0 - x.abs(), 1.0.into())
}

/// erfinv(1 - x).
#[inline(always)]
pub fn erfcinv<W: Wide>(x: f64) -> Estimate<W> {
    inverse(W::from(1.0) - x, x.min(2.0 - x), 1.0.into())
}

/// sqrt(2) erfinv(2 x - 1).
#[inline(always)]
pub fn normcdfinv<W: Wide>(x: f64) -> Estimate<W> {
    let root_two = W::constant(ROOT_HALF).times_power(2.0);
    inverse(W::from(2.0 * x) - 1.0, 2.0 * x.min(1.0 - x), root_two)
}
