//! J and Y of any order, for the f64 results that double-double leaves in doubt. Most lie beside a
//! zero, where a result can be 2^-70 of the amplitude or less.
//!
//! The method is that of [`bessel_order`](crate::math::bessel_order), with other starting values:
//! Miller's algorithm for a small x, and for a large one more terms of Debye's expansion, twice as far
//! from the turning point. The expansion's error of 2^-161 outweighs all the roundings.
//!
//! The functions are small and take references, since each temporary in a caller takes room on a GPU
//! thread's stack.

use super::inverse_trig::angle;
use super::{Angle, Long};
use crate::math::bessel::Kind;
use crate::math::bessel_order::{debye_limit, descent, is_negated, turning_width};
use crate::math::estimate::Estimate;
use crate::math::tables::long::{DEBYE, EULER, PI};
use crate::math::wide::{Double, Wide, two_to};

/// How many turning widths below x an order must lie for [`debye`].
const WIDTHS: f64 = 60.0;

/// The function at two neighbouring orders, or the parts of a complex number.
type Pair = [Long; 2];

/// Moves `pair`, whose second is of order `k`, one order on, up or down. `step` is 2 / x.
#[inline(never)]
fn recur(pair: &mut Pair, step: &Long, k: u32) {
    *pair = [pair[1], *step * f64::from(k) * pair[1] - pair[0]];
}

/// Sets `sum` to `a` * `b` + `sum`.
#[inline(never)]
fn add_product(sum: &mut Long, a: &Long, b: &Long) {
    *sum = *a * *b + *sum;
}

/// Sets `sum` to `sum` * `a` + `b`.
#[inline(never)]
fn horner_step(sum: &mut Long, a: &Long, b: &Long) {
    *sum = *sum * *a + *b;
}

/// Orders 0 and 1 by Miller's algorithm: downward from far above x, any start gives a multiple of J.
/// The sum J0 + 2 J2 + 2 J4 + ... = 1 says which multiple.
#[inline(never)]
fn miller(pair: &mut Pair, kind: Kind, x: f64, step: &Long) {
    *pair = [Long::ZERO, Long::ONE];
    let (mut total, mut neumann) = (Long::ZERO, [Long::ZERO; 2]);
    // At twice this order J is below 2^-180.
    let top = (x / 2.0 + 15.0 * turning_width(x)) as u32 + 16;
    for k in (1..top + 1).rev() {
        add_product(&mut total, &pair[1], &const { Long::ONE.scaled(1) });
        if kind == Kind::Y {
            add_neumann_terms(&mut neumann, pair, step, k);
        }
        recur(pair, step, 2 * k);
        recur(pair, step, 2 * k - 1);
    }
    pair.swap(0, 1);
    add_product(&mut total, &pair[0], &Long::ONE);
    if kind == Kind::Y {
        to_second_kind(pair, &neumann, step);
        horner_step(&mut total, &const { PI.scaled(-1) }, &Long::ZERO);
    }
    let factor = total.reciprocal();
    for value in pair {
        horner_step(value, &factor, &Long::ZERO);
    }
}

/// Adds (-1)^k J(2 k) / k to the first sum, and minus its derivative to the second. `pair` holds
/// J(2 k + 1) and J(2 k).
#[inline(never)]
fn add_neumann_terms(sums: &mut Pair, pair: &Pair, step: &Long, k: u32) {
    let weight = Long::from(f64::from(k)).reciprocal().negated_if(k % 2 == 1);
    add_product(&mut sums[0], &weight, &pair[1]);
    add_product(&mut sums[1], &weight, &(pair[0] - *step * f64::from(k) * pair[1]));
}

/// Turns J0 and J1 into pi / 2 times Y0 and Y1, by Neumann's series and its derivative.
#[inline(never)]
fn to_second_kind(pair: &mut Pair, neumann: &Pair, step: &Long) {
    let (logarithm, pole) = (EULER - step.ln(), pair[0] * *step * -0.5);
    for (value, sum) in pair.iter_mut().zip(neumann) {
        horner_step(value, &logarithm, &-sum.scaled(1));
    }
    add_product(&mut pair[1], &pole, &Long::ONE);
}

/// Sets `z` to the sum of Debye's polynomials, the k-th times (-i / w)^k.
#[inline(never)]
fn debye_series(z: &mut Pair, order: u32, w: &Long) {
    let reciprocal = w.reciprocal();
    let cotangent_square = (reciprocal * f64::from(order)).square();
    *z = [Long::ZERO; 2];
    // The table is hidden so that LLVM keeps the loop rolled.
    for polynomial in core::hint::black_box(DEBYE.as_slice()).iter().rev() {
        *z = [z[1], -z[0]];
        let mut term = Long::ZERO;
        for coefficient in polynomial.iter().rev() {
            horner_step(&mut term, &cotangent_square, coefficient);
        }
        horner_step(&mut z[0], &reciprocal, &term);
        horner_step(&mut z[1], &reciprocal, &Long::ZERO);
    }
}

/// Multiplies `z` by e^(i a), where a is `radians` and `steps` of pi / 64.
#[inline(never)]
fn rotate(z: &mut Pair, radians: f64, steps: i32) {
    let angle = Angle::radians(radians).turned(steps);
    let (cos, sin, real) = (angle.cos(), angle.sin(), z[0]);
    let cross = -(z[1] * sin);
    horner_step(&mut z[0], &cos, &cross);
    horner_step(&mut z[1], &cos, &(real * sin));
}

/// sqrt(x^2 - n^2).
#[inline(never)]
fn leg(order: u32, x: f64) -> Long {
    let n = f64::from(order);
    (Long::from(x) * x + Long::from(n) * -n).root()
}

/// n atan(n / w) + w - x, which is below 2^32.
#[inline(never)]
fn phase_shift(order: u32, x: f64, w: &Long) -> Long {
    let n = f64::from(order);
    (angle(&n.into(), w) + (*w + x).reciprocal() * -n) * n
}

/// Sets `value` to Debye's expansion.
#[inline(never)]
fn debye(value: &mut Long, kind: Kind, order: u32, x: f64) {
    let (w, mut z) = (leg(order, x), [Long::ZERO; 2]);
    debye_series(&mut z, order, &w);
    rotate(&mut z, x, kind.phase_steps(order));
    // Each part of the shift takes 52 bits or more.
    let mut shift = phase_shift(order, x, &w);
    for _ in 0..4 {
        rotate(&mut z, shift.hi(), 0);
        shift = shift - shift.hi();
    }
    *value = z[0] * (const { PI.scaled(-1) } * w).reciprocal_root();
}

/// Turns Y(n) and Y(n + 1) into J(n), in the first place, by their Wronskian.
#[inline(never)]
fn to_first_kind(y: &mut Pair, order: u32, x: f64, step: &Long) {
    let mut j = [Long::ZERO, Long::ONE];
    for k in (order + 1..order + 1 + 2 * descent(x)).rev() {
        recur(&mut j, step, k);
    }
    y[0] = *step * j[1] / (PI * (j[0] * y[0] - j[1] * y[1]));
}

/// The function at a positive `x`, where its result is within the range of f64.
#[inline]
fn value(kind: Kind, order: u32, x: f64) -> Long {
    let (first, mut pair) = (debye_limit(x, WIDTHS), [Long::ZERO; 2]);
    if first > 0 && order <= first {
        debye(&mut pair[0], kind, order, x);
        return pair[0];
    }
    // Above x, the recurrence is stable only for Y.
    let climber = if f64::from(order) > x { Kind::Y } else { kind };
    let step = Long::from(x).scaled(-1).reciprocal();
    if first == 0 {
        miller(&mut pair, climber, x, &step);
    } else {
        debye(&mut pair[0], climber, first, x);
        debye(&mut pair[1], climber, first + 1, x);
    }
    for k in first..order {
        recur(&mut pair, &step, k + 1);
    }
    if climber != kind {
        to_first_kind(&mut pair, order, x, &step);
    }
    pair[0]
}

/// J or Y at arguments where the double-double estimate has an error above zero.
///
/// It is NaN if it cannot be within 1 ulp. That takes a result below 2^-89 / sqrt(x), or below
/// 2^-101 / sqrt(x) away from the turning point, and no arguments are known that give one.
#[inline(never)]
fn bessel(kind: Kind, n: i32, x: f64) -> Estimate<Double> {
    let (order, size) = (n.unsigned_abs(), x.abs());
    let value = value(kind, order, size).negated_if(is_negated(n, x));
    let scale = value.exponent;
    let value = value.scaled(-scale);
    // With the nearest f64 as the high part, a result that is very near a float keeps its side.
    let hi = value.hi() + (value - value.hi()).hi();
    let lo = (value - hi).hi();
    let mut error = two_to(-145) + lo.abs() * two_to(-50);
    if f64::from(order) <= size {
        // The amplitude is below 32 / sqrt(x), and the recurrence multiplies errors by up to a width.
        let growth = if order > debye_limit(size, WIDTHS) { turning_width(size) } else { 1.0 };
        error += Long::from(growth / size.max(1.0).root()).scaled(-156 - scale).hi();
    }
    if error > two_to(-55) {
        return Estimate::undefined();
    }
    Estimate::within(Double::sum(hi, lo), error).scaled(scale)
}

/// J0, by [`bessel`].
#[inline]
pub fn j0(x: f64) -> Estimate<Double> {
    bessel(Kind::J, 0, x)
}

/// J1, by [`bessel`].
#[inline]
pub fn j1(x: f64) -> Estimate<Double> {
    bessel(Kind::J, 1, x)
}

/// J of order `n`, by [`bessel`].
#[inline]
pub fn jn((n, x): (i32, f64)) -> Estimate<Double> {
    bessel(Kind::J, n, x)
}

/// Y0, by [`bessel`].
#[inline]
pub fn y0(x: f64) -> Estimate<Double> {
    bessel(Kind::Y, 0, x)
}

/// Y1, by [`bessel`].
#[inline]
pub fn y1(x: f64) -> Estimate<Double> {
    bessel(Kind::Y, 1, x)
}

/// Y of order `n`, by [`bessel`].
#[inline]
pub fn yn((n, x): (i32, f64)) -> Estimate<Double> {
    bessel(Kind::Y, n, x)
}
