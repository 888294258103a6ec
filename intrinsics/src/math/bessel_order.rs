//! The Bessel functions of any integer order.
//!
//! The recurrence f(k + 1) = 2 k f(k) / x - f(k - 1) is stable upward for Y, and for J while
//! k <= x. It starts from orders 0 and 1 or, for a large x, from Debye's expansion at an order as
//! near to the wanted one as that is accurate. Above x, J comes from Y by their Wronskian. The
//! functions leave the range of floats soon after k passes x, so no call takes more than a small
//! multiple of cbrt(min(n, x)) steps, or about 1,500 if that is more.

use super::bessel::{Kind, amplitude, moderated, special_y};
use super::estimate::Estimate;
use super::inverse_trig::angle;
use super::tables::bessel::{DEBYE, TWO_OVER_PI};
use super::trig::Angle;
use super::wide::{Wide, split, two_to};

/// A value that leaves 2^-`RESCALING` to 2^`RESCALING` is brought back by that factor.
const RESCALING: i32 = 200;

/// A value that would need a larger scale is far out of the range of every result that `W` serves.
#[inline]
fn largest_scale<W: Wide>() -> i32 {
    if W::IS_FINAL { 5 * RESCALING } else { 0 }
}

/// A power of two between cbrt(`x`) and twice that: the width of the turning region around `x`.
#[inline]
pub fn turning_width(x: f64) -> f64 {
    two_to((split::<f64>(x.max(1.0)).1 + 3) / 3)
}

/// The highest order that lies `widths` turning widths below `x`, or 0 if `x` is too small for
/// Debye's expansion.
#[inline]
pub fn debye_limit(x: f64, widths: f64) -> u32 {
    if x < 1024.0 { 0 } else { (x - widths * turning_width(x)) as u32 }
}

/// How far above an order beyond `x` the downward recurrence must start, for a ratio within 2^-110.
#[inline]
pub fn descent(x: f64) -> u32 {
    16 + 12 * turning_width(x) as u32
}

/// The error of [`debye`], as a share of the amplitude. The expansion's is below 2^-93, or 2^-65 in
/// f64. The phase is less than 1.6 n^2 / x from x, and has the error of an arctangent.
#[inline(always)]
fn debye_error<W: Wide>(order: u32, x: f64) -> f64 {
    W::ERROR / 4.0 + 20.0 * W::EPSILON * f64::from(order) * f64::from(order) / x
}

/// Debye's expansion, for orders 30 turning widths below `x`.
#[inline(always)]
fn debye<W: Wide>(kind: Kind, order: u32, x: f64) -> Estimate<W> {
    let (n, (size, excess)) = (W::from(f64::from(order)), moderated::<W>(x));
    let w = ((-n + size) * (n + size)).root();
    let reciprocal = w.reciprocal();
    let cotangent_square = -(n * reciprocal).square();
    let (mut p, mut q, mut power) = (W::from(0.0), W::from(0.0), W::from(1.0));
    for [even, odd] in DEBYE.as_chunks().0.iter().take(if W::IS_FINAL { 8 } else { 5 }) {
        p = p + power * cotangent_square.series(even);
        q = q - power * reciprocal * cotangent_square.series(odd);
        power = power * reciprocal.square();
    }
    // The phase is w + n atan(n / w), and w - x is small enough to add to x after reducing that.
    let phase = Angle::radians(x).plus(n * (angle(n, w, 1.0) - n / (w + size)));
    let error = amplitude(reciprocal.hi()) * debye_error::<W>(order, x);
    Estimate::within(kind.wave(order, phase, reciprocal, (p, q)).value, error).scaled(-excess / 2)
}

/// Where the recurrence may start: at orders 0 and 1, or at an order that suits [`debye`].
#[inline(never)]
fn start<W: Wide>(kind: Kind, order: u32, x: f64) -> Estimate<W> {
    if order < 2 { kind.at(order, x) } else { debye(kind, order, x) }
}

/// The function at two neighbouring orders, divided by 2^`scale`.
struct Neighbours<W> {
    low: W,
    high: W,
    scale: i32,
    /// The error of `low`, as a share of the modulus sqrt(J^2 + Y^2).
    error: f64,
}

/// What a step of the recurrence adds to the error, as a share of the modulus M. An error d at order k
/// grows to at most d M(k) M(n) pi x / 2 at order n, and M(k)^2 pi x / 2 < 1.3 cbrt(x) up to k = x.
/// Beyond that the same holds for J(k) Y(k). A step errs by at most 6 `EPSILON` M(k).
#[inline(always)]
fn step_error<W: Wide>(x: f64) -> f64 {
    8.0 * W::EPSILON * turning_width(x)
}

/// Orders `order` and `order` + 1, unless they are out of range. `x` is [`moderated`] already, and
/// `order` is above its [`debye_limit`].
#[inline(never)]
fn climb<W: Wide>(kind: Kind, order: u32, x: f64) -> Option<Neighbours<W>> {
    let first = debye_limit(x, 30.0);
    let (mut low, mut high) = (start::<W>(kind, first, x).value, start(kind, first + 1, x).value);
    let (step, mut scale) = (W::from(2.0) / x, 0);
    for k in first..order {
        (low, high) = (high, (step * f64::from(k + 1)).times_plus(high, -low));
        if low.hi().abs() > two_to(RESCALING) {
            if scale == largest_scale::<W>() {
                return None;
            }
            let factor = two_to(-RESCALING);
            (low, high, scale) =
                (low.times_power(factor), high.times_power(factor), scale + RESCALING);
        }
    }
    // Each of the two first errors grows by M^2 pi x / 2: 1.2 from order 0, and x / w from Debye's.
    let growth = turning_width(x) / 3.5;
    let start_error = if first == 0 { 3.0 * W::ERROR } else { growth * debye_error::<W>(first, x) };
    let error = start_error + f64::from(order - first) * step_error::<W>(x);
    Some(Neighbours { low, high, scale, error })
}

/// The exponent of (2^`excess`)^`order`, or one that is out of range as that is.
#[inline(always)]
fn power_scale(order: u32, excess: i32) -> i32 {
    order.min(1 << 12) as i32 * excess
}

/// (x / 2)^n / n! times a short series, for `x` < 1. In double-double the first omitted term is below
/// 2^-100, and each of at most 200 factors adds 2^-101.8.
#[inline(always)]
fn power_series<W: Wide>(order: u32, x: f64) -> Estimate<W> {
    let (x, excess) = moderated::<W>(x);
    let (mut leading, mut scale, mut is_exact) = (W::from(1.0), 0, W::IS_FINAL);
    for k in 0..order {
        leading = leading * (0.5 * x) / f64::from(k + 1);
        is_exact &= (leading - leading.hi()).hi() == 0.0;
        if leading.hi() < two_to(-RESCALING) {
            if scale == -largest_scale::<W>() {
                return Estimate::underflow(x);
            }
            (leading, scale) = (leading.times_power(two_to(RESCALING)), scale - RESCALING);
        }
    }
    let estimate = if is_exact && x < W::TINY {
        Estimate::beside(leading.hi(), -1.0)
    } else {
        let ratio = W::from(x) * (-0.25 * x);
        let nest = |sum: W, k: u32| sum * ratio / f64::from(k * (k + order)) + 1.0;
        Estimate::near(leading * (1..if W::IS_FINAL { 14 } else { 9 }).rev().fold(1.0.into(), nest))
    };
    estimate.scaled(scale + power_scale(order, excess))
}

/// J(`order`) from J(n + 1) Y(n) - J(n) Y(n + 1) = 2 / (pi x), for 1 <= `x` < `order`.
///
/// The error of Y is a multiple of Y, which carries over, and a multiple of J, which cancels.
#[inline(always)]
fn from_wronskian<W: Wide>(order: u32, x: f64) -> Estimate<W> {
    let Some(y) = climb::<W>(Kind::Y, order, x) else { return Estimate::underflow(x) };
    // J(n + 1) / J(n), by the recurrence downward from where its start no longer matters.
    let step = W::from(2.0) / x;
    let descend = |(high, low): (W, W), k: u32| {
        (low, (step * f64::from(order + 1 + k)).times_plus(low, -high))
    };
    let (high, low) = (0..descent(x)).rev().fold((0.0.into(), two_to(-400).into()), descend);
    let value = W::constant(TWO_OVER_PI) / ((high / low * y.low - y.high) * x);
    let relative = y.error + f64::from(descent(x)) * step_error::<W>(x);
    Estimate::within(value, value.hi().abs() * relative).scaled(-y.scale)
}

/// Y, or J up to order `x`.
#[inline(always)]
fn from_recurrence<W: Wide>(kind: Kind, order: u32, x: f64) -> Estimate<W> {
    if order <= debye_limit(x, 30.0) {
        return start(kind, order, x);
    }
    let (x, excess) = moderated::<W>(x);
    let Some(Neighbours { low, scale, error, .. }) = climb::<W>(kind, order, x) else {
        return Estimate::overflow(x).negated_if(true);
    };
    // Beyond x, J is smaller than Y. Up to x the modulus is below sqrt(2 / (pi w)) and 0.9 / cbrt(x).
    let n = f64::from(order);
    let modulus = match n > x {
        true => 1.5 * low.hi().abs(),
        false => amplitude(1.0 / ((x - n) * (x + n)).root()).min(1.8 / turning_width(x)),
    };
    Estimate::within(low, modulus * error).scaled(scale - power_scale(order, excess))
}

/// Whether the function is minus that of |`n`| at |`x`|.
#[inline]
pub fn is_negated(n: i32, x: f64) -> bool {
    n % 2 != 0 && (n < 0) != x.is_sign_negative()
}

/// J of order `n`, which may be negative.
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
    value.negated_if(is_negated(n, x))
}

/// Y of order `n`, which may be negative.
#[inline]
pub fn yn<W: Wide>((n, x): (i32, f64)) -> Estimate<W> {
    let value = special_y(x).unwrap_or_else(|| from_recurrence(Kind::Y, n.unsigned_abs(), x));
    value.negated_if(is_negated(n, x.abs()))
}
