//! Inverse circular functions, each as the angle of a point.
//!
//! By symmetry the slope t is at most 1. With c the nearest multiple of 1 / 64, atan t is
//! atan c + atan((t - c) / (1 + t c)): a table entry and a Taylor series in at most 2^-7.

use super::estimate::Estimate;
use super::tables::elementary::{ARCTANGENTS, ATAN_SERIES, PI};
use super::tables::entry;
use super::wide::{Wide, nearest_integer, split, two_to};

/// The angle of the point (`x`, `y`), or of (-`x`, `y`) if `leftward`. Neither is negative.
#[inline(always)]
pub fn angle<W: Wide>(y: W, x: W, leftward: bool) -> W {
    let is_steep = y.hi() > x.hi();
    let t = if is_steep { x } else { y } / if is_steep { y } else { x };
    let (k, index) = nearest_integer(64.0 * t.hi());
    let c = k / 64.0;
    let r = (t - c) / t.times_plus(c.into(), 1.0.into());
    let square = r.square();
    let flat = W::constant(*entry(&ARCTANGENTS, index as u32))
        + (r * square).times_plus(square.series(&ATAN_SERIES), r);
    let half_turns = if is_steep { 0.5 } else { f64::from(u8::from(leftward)) };
    W::constant(PI).times_power(half_turns) + flat.negated_if(is_steep != leftward)
}

/// sqrt(1 - x^2).
#[inline(always)]
fn complement<W: Wide>(x: f64) -> W {
    ((W::from(1.0) - x) * (W::from(1.0) + x)).root()
}

#[inline]
pub fn asin<W: Wide>(x: f64) -> Estimate<W> {
    if x.abs() < W::TINY {
        Estimate::nearly_identity(x, x)
    } else if x.abs() <= 1.0 {
        Estimate::near(angle::<W>(x.abs().into(), complement(x), false).negated_if(x < 0.0))
    } else {
        Estimate::undefined()
    }
}

#[inline]
pub fn acos<W: Wide>(x: f64) -> Estimate<W> {
    if x.abs() <= 1.0 {
        Estimate::near(angle(complement(x), x.abs().into(), x < 0.0))
    } else {
        Estimate::undefined()
    }
}

/// A slope beyond this is as good as infinite.
const STEEPEST: i32 = 120;

#[inline]
pub fn atan<W: Wide>(x: f64) -> Estimate<W> {
    if x.abs() < W::TINY {
        Estimate::nearly_identity(x, -x)
    } else if x.is_nan() {
        Estimate::undefined()
    } else {
        let slope = x.abs().min(two_to(STEEPEST));
        Estimate::near(angle::<W>(slope.into(), 1.0.into(), false).negated_if(x < 0.0))
    }
}

#[inline]
pub fn atan2<W: Wide>((y, x): (f64, f64)) -> Estimate<W> {
    let leftward = x.is_sign_negative();
    let is_ordinary = |x: f64| x != 0.0 && x.is_finite();
    let (rise, run) = if is_ordinary(y) && is_ordinary(x) {
        if W::IS_FINAL {
            let ((rise, above), (run, below)) = (split::<W>(y.abs()), split::<W>(x.abs()));
            if above - below < -STEEPEST / 2 && !leftward {
                return shallow(rise, run).scaled(above - below).negated_if(y < 0.0);
            }
            (rise * two_to((above - below).clamp(-STEEPEST, STEEPEST)), run)
        } else {
            (y.abs(), x.abs())
        }
    } else if y.is_nan() || x.is_nan() {
        return Estimate::undefined();
    } else if y == 0.0 || y.abs() < x.abs() {
        (0.0, 1.0)
    } else {
        (1.0, f64::from(u8::from(x.is_infinite())))
    };
    Estimate::near(angle::<W>(rise.into(), run.into(), leftward)).negated_if(y.is_sign_negative())
}

/// The angle of a negligible slope, which is just under the slope itself.
#[inline(always)]
fn shallow<W: Wide>(rise: f64, run: f64) -> Estimate<W> {
    let slope = W::from(rise) / run;
    if (slope - slope.hi()).hi() == 0.0 {
        Estimate::beside(slope.hi(), -1.0)
    } else {
        Estimate::near(slope)
    }
}
