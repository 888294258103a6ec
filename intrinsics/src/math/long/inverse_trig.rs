//! Inverse circular functions, each as the angle of a point.
//!
//! By symmetry the slope t is at most 1. With c the nearest multiple of 1 / 64, atan t is
//! atan c + atan((t - c) / (1 + t c)). The second term is at most 1.001 times the result in size,
//! and has the errors of a quotient and a polynomial: 2^-202.9. An angle has at most the relative
//! error of its slope, so a root in one coordinate makes that 2^-202.3.

use super::{Final, Long};
use crate::math::tables::entry;
use crate::math::tables::long::{ARCTANGENTS, ATAN_SERIES, PI};
use crate::math::wide::nearest_integer;

/// The angle of the point (`x`, `y`), which is not the origin.
#[inline(never)]
pub fn angle(y: &Long, x: &Long) -> Long {
    let is_steep = (y.exponent, y.words[3]) > (x.exponent, x.words[3]);
    let (rise, run) = if is_steep { (x, y) } else { (y, x) };
    let (index, r) = reduce(rise, run);
    let flat = flat_angle(index, &r);
    // The angle lies beside the axis at 0, 1 or 2 right angles.
    let axis = PI * if is_steep { 0.5 } else { f64::from(u8::from(x.negative)) };
    (axis + flat.negated_if(is_steep != x.negative)).negated_if(y.negative)
}

/// 64 c and (t - c) / (1 + t c), where t is |`rise` / `run`|.
#[inline]
fn reduce(rise: &Long, run: &Long) -> (i32, Long) {
    let slope = rise.scaled(-run.exponent).hi() / run.scaled(-run.exponent).hi();
    let (k, index) = nearest_integer(64.0 * slope.abs());
    let denominator = plus_multiple(run, rise, k / 64.0);
    (index, plus_multiple(rise, run, k / -64.0) / denominator)
}

/// |`a`| + |`b`| `c`.
#[inline]
fn plus_multiple(a: &Long, b: &Long, c: f64) -> Long {
    a.abs() + b.abs() * c
}

/// atan(`index` / 64) + atan `r`.
#[inline]
fn flat_angle(index: i32, r: &Long) -> Long {
    *entry(&ARCTANGENTS, index as u32) + *r * r.square().polynomial(&ATAN_SERIES)
}

/// sqrt(1 - x^2).
#[inline]
fn complement(x: f64) -> Long {
    (Long::ONE + Long::from(x) * -x).root()
}

#[inline(never)]
pub fn asin(x: f64) -> Final {
    angle(&x.into(), &complement(x)).within(202)
}

#[inline(never)]
pub fn acos(x: f64) -> Final {
    angle(&complement(x), &x.into()).within(202)
}

#[inline]
pub fn atan(x: f64) -> Final {
    atan2((x, 1.0))
}

/// The angle of a tiny slope can be nearer to the slope than this tier can tell. The second tier
/// settles it if the slope is a rounding boundary, and any other slope is 2^-108 or more from one.
#[inline(never)]
pub fn atan2((y, x): (f64, f64)) -> Final {
    // An infinity counts as so large, and a zero x as so small, that the error is negligible.
    let coordinate = |x: f64, zero: Long| {
        let size = match x.abs() {
            0.0 => zero,
            f64::INFINITY => Long::ONE.scaled(2000),
            size => size.into(),
        };
        size.negated_if(x.is_sign_negative())
    };
    angle(&coordinate(y, Long::ZERO), &coordinate(x, Long::ONE.scaled(-2000))).within(202)
}
