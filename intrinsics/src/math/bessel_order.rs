//! The Bessel functions of any integer order, for f32.
//!
//! The recurrence f(k + 1) = 2 k f(k) / x - f(k - 1) is stable upward for Y, and for J while
//! k <= x. It starts from orders 0 and 1 or, for a large x, from Debye's expansion at an order as
//! near to the wanted one as that is accurate. Above x, J comes from Y by their Wronskian. The
//! functions leave the range of f32 soon after k passes x, so no call takes more than a small
//! multiple of cbrt(min(n, x)) steps, or about 1,500 if that is more.

use super::bessel::{Kind, special_y};
use super::estimate::Estimate;
use super::inverse_trig::angle;
use super::tables::bessel::{DEBYE, TWO_OVER_PI};
use super::trig::Angle;
use super::wide::{Wide, split, two_to};

/// A value or its reciprocal that exceeds this is far out of the range of f32.
const OUT_OF_RANGE: f64 = two_to(200);

/// A power of two between cbrt(`x`) and twice that: the width of the turning region around `x`.
#[inline]
fn turning_width(x: f64) -> f64 {
    two_to((split::<f64>(x).1 + 3) / 3)
}

/// Debye's expansion, within 2^-66 of the amplitude for orders 30 turning widths below `x`.
#[inline(always)]
fn debye<W: Wide>(kind: Kind, order: u32, x: f64) -> Estimate<W> {
    let n = W::from(f64::from(order));
    let w = ((-n + x) * (n + x)).root();
    let reciprocal = w.reciprocal();
    let cotangent_square = -(n * reciprocal).square();
    let (mut p, mut q, mut power) = (W::from(0.0), W::from(0.0), W::from(1.0));
    for [even, odd] in DEBYE.as_chunks().0 {
        p = p + power * cotangent_square.series(even);
        q = q - power * reciprocal * cotangent_square.series(odd);
        power = power * reciprocal.square();
    }
    // The phase is w + n atan(n / w), and w - x is small enough to add to x after reducing that.
    let phase = Angle::radians(x).plus(n * (angle(n, w, 1.0) - n / (w + x)));
    kind.wave(order, phase, reciprocal, (p, q))
}

/// The function at two neighbouring orders, and a bound on the error of each.
struct Neighbours<W> {
    low: W,
    high: W,
    error: f64,
}

/// Orders `order` and `order` + 1 at a positive, finite `x`, unless they are out of range.
#[inline(never)]
fn climb<W: Wide>(kind: Kind, order: u32, x: f64) -> Option<Neighbours<W>> {
    let first = if x < 1024.0 { 0 } else { order.min((x - 30.0 * turning_width(x)) as u32) };
    let (mut low, mut high, mut start_error) = (W::from(0.0), W::from(0.0), 0f64);
    for order in [first, first + 1] {
        let start: Estimate<W> = if first == 0 { kind.at(order, x) } else { debye(kind, order, x) };
        (low, high, start_error) = (high, start.value, start_error + start.error());
    }
    let step = W::from(2.0) / x;
    for k in first..order {
        (low, high) = (high, (step * f64::from(k + 1)).times_plus(high, -low));
        if low.hi().abs() > OUT_OF_RANGE {
            return None;
        }
    }
    // Errors grow with the amplitude: less than fourfold from order 0, and eightfold from Debye's
    // expansion, whose stated error is that of an eighth of the amplitude.
    let growth = if first == 0 && x < 1024.0 { 4.0 } else { 32.0 };
    let spread = (growth * start_error / W::ERROR).min(8.0);
    // The phase errs in step with the order.
    let steps = f64::from(order - first);
    let relative = W::ERROR + two_to(-66) + 8.0 * (steps * steps + f64::from(order)) * W::EPSILON;
    Some(Neighbours { low, high, error: (low.hi().abs() + spread) * relative })
}

/// (x / 2)^n / n! times a short series, for `x` < 1.
#[inline(always)]
fn power_series<W: Wide>(order: u32, x: f64) -> Estimate<W> {
    let mut leading = W::from(1.0);
    for k in 0..order {
        leading = leading * (0.5 * x) / f64::from(k + 1);
        if leading.hi() < 1.0 / OUT_OF_RANGE {
            return Estimate::underflow(x);
        }
    }
    if W::IS_FINAL && x < W::TINY && (leading - leading.hi()).hi() == 0.0 {
        return Estimate::beside(leading.hi(), -1.0);
    }
    let ratio = W::from(x) * (-0.25 * x);
    let nest = |sum: W, k: u32| sum * ratio / f64::from(k * (k + order)) + 1.0;
    Estimate::near(leading * (1..if W::IS_FINAL { 13 } else { 9 }).rev().fold(1.0.into(), nest))
}

/// J(`order`) from J(n + 1) Y(n) - J(n) Y(n + 1) = 2 / (pi x), for 1 <= `x` < `order`.
#[inline(always)]
fn from_wronskian<W: Wide>(order: u32, x: f64) -> Estimate<W> {
    let Some(y) = climb::<W>(Kind::Y, order, x) else { return Estimate::underflow(x) };
    // J(n + 1) / J(n), by the recurrence downward from where its start no longer matters.
    let depth = 16 + 12 * turning_width(x) as u32;
    let step = W::from(2.0) / x;
    let descend = |(high, low): (W, W), k: u32| {
        (low, (step * f64::from(order + 1 + k)).times_plus(low, -high))
    };
    let (high, low) = (0..depth).rev().fold((0.0.into(), two_to(-400).into()), descend);
    let wronskian = high / low * y.low - y.high;
    let value = W::constant(TWO_OVER_PI) / (wronskian * x);
    let relative = 2.0 * y.error * (y.high.hi() / y.low.hi() / wronskian.hi()).abs();
    Estimate::within(value, value.hi().abs() * relative)
}

#[inline(always)]
fn from_recurrence<W: Wide>(kind: Kind, order: u32, x: f64) -> Estimate<W> {
    match climb(kind, order, x) {
        Some(Neighbours { low, error, .. }) => Estimate::within(low, error),
        None => Estimate::overflow(x).negated_if(true),
    }
}

#[inline]
pub fn jn<W: Wide>((n, x): (i32, f64)) -> Estimate<W> {
    let (order, size) = (n.unsigned_abs(), x.abs());
    let value = if size == 0.0 {
        Estimate::exact(f64::from(u8::from(order == 0)))
    } else if !size.is_finite() {
        Estimate::underflow(size)
    } else if size < 1.0 {
        power_series(order, size)
    } else if size < f64::from(order) {
        from_wronskian(order, size)
    } else {
        from_recurrence(Kind::J, order, size)
    };
    value.negated_if(order % 2 == 1 && (n < 0) != x.is_sign_negative())
}

#[inline]
pub fn yn<W: Wide>((n, x): (i32, f64)) -> Estimate<W> {
    let value = special_y(x).unwrap_or_else(|| from_recurrence(Kind::Y, n.unsigned_abs(), x));
    value.negated_if(n < 0 && n % 2 != 0)
}
