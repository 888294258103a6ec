//! Cube roots and reciprocal roots.
//!
//! In double-double each takes a few operations that do not cancel, and is within 2^-100. No such
//! root of a float is a midpoint.

use super::estimate::Estimate;
use super::wide::{Wide, fma, is_positive_finite, split, two_to};

/// 1 / sqrt(x), which is exact at the powers of 4.
#[inline(always)]
pub fn rsqrt<W: Wide>(x: f64) -> Estimate<W> {
    if !is_positive_finite(x) {
        return Estimate::exact(1.0 / x.root());
    }
    let (significand, exponent) = split::<W>(x);
    let reduced = significand * two_to(exponent & 1);
    let root = match reduced {
        1.0 => Estimate::exact(1.0),
        _ => Estimate::near(W::from(reduced).root().reciprocal()),
    };
    root.scaled(-(exponent >> 1))
}

/// `m` and `e` such that |`x`| = `m` * 8^`e` and 1 <= `m` < 8.
#[inline(always)]
fn split_cube<W: Wide>(x: f64) -> (f64, i32) {
    let (significand, exponent) = split::<W>(x.abs());
    let lifted = (exponent + 3 * 400) as u32;
    (significand * two_to((lifted % 3) as i32), (lifted / 3) as i32 - 400)
}

/// Turns `y` = (1 + d) m^(-1/3) into an estimate whose error is of order d^4.
#[inline(always)]
fn refine<W: Wide>(m: f64, y: W, times_plus: impl Fn(W, W, W) -> W) -> W {
    // The binomial series of (1 - e)^(-1/3).
    let e = times_plus(y * -m, y.square(), 1.0.into());
    let (first, second, third) = (W::from(1.0 / 3.0), W::from(2.0 / 9.0), W::from(14.0 / 81.0));
    times_plus(y * e, times_plus(times_plus(e, third, second), e, first), y)
}

/// m^(-1/3), for 1 <= `m` < 8.
#[inline(always)]
fn reciprocal_cube_root<W: Wide>(m: f64) -> W {
    // An encoding is nearly a logarithm, so dividing it by -3 is within 4%.
    const BIAS: u32 = (4.0 / 3.0 * (1023.0 - 0.05) * two_to(20)) as u32;
    let seed = f64::from_bits(u64::from(BIAS - (m.to_bits() >> 32) as u32 / 3) << 32);
    // Two steps in f64 give 2^-15 and 2^-51. Double-double always fuses, for the same bits everywhere.
    let times_plus = |a: f64, b, c| if W::IS_FINAL { fma(a, b, c) } else { a.times_plus(b, c) };
    let y = W::from(refine(m, refine(m, seed, times_plus), times_plus));
    if W::IS_FINAL { refine(m, y, W::times_plus) } else { y }
}

#[inline(always)]
pub fn cbrt<W: Wide>(x: f64) -> Estimate<W> {
    if x == 0.0 || !x.is_finite() {
        return Estimate::exact(x);
    }
    let (m, scale) = split_cube::<W>(x);
    let value = reciprocal_cube_root::<W>(m).square() * m;
    // An exact root has at most 18 bits, and double-double holds the cube of any such number.
    let root = value.hi();
    let is_exact = W::IS_FINAL
        && root.to_bits().trailing_zeros() >= 35
        && (W::from(root * root) * root - m).hi() == 0.0;
    let estimate = if is_exact { Estimate::exact(root) } else { Estimate::near(value) };
    estimate.scaled(scale).negated_if(x < 0.0)
}

/// 1 / cbrt(x), which is exact at the powers of 8.
#[inline(always)]
pub fn rcbrt<W: Wide>(x: f64) -> Estimate<W> {
    if x == 0.0 || !x.is_finite() {
        return Estimate::exact(1.0 / x);
    }
    let (m, scale) = split_cube::<W>(x);
    let estimate =
        if m == 1.0 { Estimate::exact(1.0) } else { Estimate::near(reciprocal_cube_root(m)) };
    estimate.scaled(-scale).negated_if(x < 0.0)
}
