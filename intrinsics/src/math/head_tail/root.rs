//! Roots, each by one step of a series from a seed whose residual is found almost exactly.

use super::seed::{Reciprocal, TOLERANCE, root_and_slope};
use super::words::{high, is_below, is_between, scaled, sign_of};
use super::{Guess, Pair, fma, horner, two_to};
use crate::backend::approximate;
use crate::math::tables::entry;
use crate::math::tables::head_tail_log::{CUBE_ROOT, CUBE_ROOTS_OF_TWO};
use crate::policy::{Ftz, Rn};

/// With e = 1 - x y^2, which is below 2^-36.4, the term left out is 3 y e^2 / 8.
#[inline(always)]
pub fn rsqrt(x: f64) -> Guess {
    let (_, slope, is_valid) = root_and_slope(x);
    let y = 2.0 * slope;
    let root = Pair::product(x, y);
    let e = fma(-root.lo, y, fma(-root.hi, y, 1.0));
    Guess::relative(Pair { hi: y, lo: slope * e }, two_to(-73)).provided(is_valid)
}

/// The sum of the squares errs by at most 2^-102, which is nothing beside the error of the root.
#[inline(always)]
pub fn norm<const N: usize>(vector: [f64; N]) -> Guess {
    let mut sum = Pair::product(vector[0], vector[0]);
    for &component in &vector[1..] {
        let square = Pair::product(component, component);
        sum = sum.plus(square.hi).plus_small(square.lo);
    }
    let (root, is_valid) = sum.root_near(sum.hi);
    Guess::relative(root, two_to(-73))
        .provided(is_valid & is_between(sum.hi, two_to(-900), two_to(1000)))
}

#[inline(always)]
pub fn rnorm<const N: usize>(vector: [f64; N]) -> Guess {
    reciprocal_of(norm(vector))
}

#[inline(always)]
pub fn hypot((x, y): (f64, f64)) -> Guess {
    norm([x, y])
}

/// For squares that would overflow or underflow.
#[inline(always)]
pub fn far_hypot((x, y): (f64, f64)) -> Guess {
    let larger = x.abs().max(y.abs());
    let exponent = if larger < 1.0 { -700 } else { 600 };
    let factor = two_to(-exponent);
    Guess::between(larger, 0.0, two_to(1016), || norm([x * factor, y * factor]).scaled(exponent))
}

/// The cube root of `m` within about 2^-21, where 1 <= `m` < 8 has the exponent `binade`.
#[inline(always)]
fn cube_root_seed(m: f64, binade: u32) -> f32 {
    if approximate::is_hardware() {
        approximate::exp2::<Ftz<Rn>>(approximate::log2::<Ftz<Rn>>(m as f32) * (1.0 / 3.0))
    } else {
        (horner(scaled(m, -(binade as i32)), CUBE_ROOT) * entry(&CUBE_ROOTS_OF_TWO, binade)) as f32
    }
}

/// With e = 1 - y^3 / m, the root is y (1 - e)^(-1/3). The tail is below 2^-20.5 of it, and has eight
/// roundings. A seed has 24 bits, so its square is exact.
#[inline(always)]
pub fn cbrt(x: f64) -> Guess {
    // The bias of the exponent is 3 * 341.
    let field = high(x.abs()) >> 20;
    let exponent = (field / 3) as i32 - 341;
    let m = scaled(x.abs(), -3 * exponent);
    let (y, reciprocal) = (f64::from(cube_root_seed(m, field % 3)), Reciprocal::of(m));
    let e = fma(-(y * y), y, m) * reciprocal.precise();
    let value = Pair { hi: y, lo: y * e * horner(e, [1.0 / 3.0, 2.0 / 9.0, 14.0 / 81.0]) };
    Guess::relative(value, two_to(-70))
        .scaled(exponent)
        .signed(sign_of(x))
        .provided(reciprocal.is_valid & is_below(e, TOLERANCE) & (1..0x7ff).contains(&field))
}

#[inline(always)]
pub fn rcbrt(x: f64) -> Guess {
    reciprocal_of(cbrt(x))
}

/// For a root that is within 2^-70. The quotient adds less than that.
#[inline(always)]
fn reciprocal_of(root: Guess) -> Guess {
    let (value, is_valid) = Pair::of(1.0).over(root.value);
    Guess::relative(value, two_to(-69))
        .scaled(-root.scale)
        .signed(root.sign)
        .provided(is_valid & root.is_valid)
}
