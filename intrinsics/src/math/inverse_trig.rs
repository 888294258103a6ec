//! Inverse circular functions, each as the angle of a point.
//!
//! By symmetry the slope t is at most 1. With c the nearest multiple of 1 / 64, atan t is
//! atan c + atan((t - c) / (1 + t c)): a table entry and a Taylor series in at most 2^-7.
//!
//! In double-double the series is within 2^-101 and its argument within 2^-101 t. The terms' sizes add
//! up to at most 3.01 times the angle, which is within 2^-99. An angle has at most the relative error
//! of its slope, so a root in one coordinate makes that 2^-98.

use super::estimate::Estimate;
use super::tables::elementary::{ARCTANGENTS, ATAN_SERIES, PI};
use super::tables::entry;
use super::wide::{Wide, nearest_integer, split, two_to};

/// The angle of the point (`x`, `y`), once `x` has the sign of `side`. Neither is negative.
#[inline(always)]
pub fn angle<W: Wide>(y: W, x: W, side: f64) -> W {
    let rise = if x.hi() < y.hi() { x } else { y };
    let run = if x.hi() < y.hi() { y } else { x };
    let (k, index) = nearest_integer(64.0 * rise.hi() / run.hi());
    let c = k / 64.0;
    let r = run.times_plus((-c).into(), rise) / rise.times_plus(c.into(), run);
    let square = r.square();
    let flat = W::constant(*entry(&ARCTANGENTS, index as u32))
        + (r * square).times_plus(square.series(&ATAN_SERIES), r);
    // Signs stand in for branches, which random arguments would defeat.
    let side = 1f64.copysign(side);
    let turn = side * 1f64.copysign(x.hi() - y.hi());
    W::constant(PI).times_power(0.5 - 0.25 * (side + turn)) + flat.times_power(turn)
}

/// sqrt(1 - x^2).
#[inline(always)]
fn complement<W: Wide>(x: f64) -> W {
    ((W::from(1.0) - x) * (W::from(1.0) + x)).root()
}

#[inline(always)]
pub fn asin<W: Wide>(x: f64) -> Estimate<W> {
    if x.abs() < W::TINY {
        Estimate::nearly_identity(x, x)
    } else if x.abs() <= 1.0 {
        Estimate::near(angle::<W>(x.abs().into(), complement(x), 1.0).times_sign(x))
    } else {
        Estimate::undefined()
    }
}

#[inline(always)]
pub fn acos<W: Wide>(x: f64) -> Estimate<W> {
    if x.abs() <= 1.0 {
        Estimate::near(angle(complement(x), x.abs().into(), x))
    } else {
        Estimate::undefined()
    }
}

/// A slope beyond 2 to this power is as good as infinite.
const STEEPEST: i32 = 120;

/// The angle of a slope below 2 to this power is the slope itself, within 2^-93.
const SHALLOW: i32 = -46;

#[inline(always)]
pub fn atan<W: Wide>(x: f64) -> Estimate<W> {
    if x.abs() < W::TINY {
        Estimate::nearly_identity(x, -x)
    } else if x.is_nan() {
        Estimate::undefined()
    } else {
        let slope = x.abs().min(two_to(STEEPEST));
        Estimate::near(angle::<W>(slope.into(), 1.0.into(), 1.0).times_sign(x))
    }
}

#[inline(always)]
pub fn atan2<W: Wide>((y, x): (f64, f64)) -> Estimate<W> {
    let is_ordinary = |x: f64| x != 0.0 && x.is_finite();
    let (rise, run) = if is_ordinary(y) && is_ordinary(x) {
        if W::IS_FINAL {
            let ((rise, above), (run, below)) = (split::<W>(y.abs()), split::<W>(x.abs()));
            if above - below < SHALLOW && x > 0.0 {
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
    Estimate::near(angle::<W>(rise.into(), run.into(), x).times_sign(y))
}

/// The angle of a negligible slope, which is just under the slope itself. A quotient of two floats
/// is never a midpoint.
#[inline(always)]
fn shallow<W: Wide>(rise: f64, run: f64) -> Estimate<W> {
    let slope = W::from(rise) / run;
    if (slope - slope.hi()).hi() == 0.0 {
        Estimate::beside(slope.hi(), -1.0)
    } else {
        Estimate::near(slope)
    }
}
