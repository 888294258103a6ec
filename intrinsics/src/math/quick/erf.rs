//! The error functions and their inverses.

use super::exp::{exp_of, far_exp_of};
use super::guess::{FLOOR, Guess, Scale};
use super::log::ln;
use super::pair::Pair;
use super::pieces::Place;
use super::taylor::{Node, taylor};
use super::unbounded::Unbounded;
use super::{NEARLY_ONE, fma, horner, seed, sign_bit, two_to};
use crate::math::tables::erf::{HALF_ROOT_PI, ROOT_HALF, TWO_OVER_ROOT_PI};
use crate::math::tables::error_function::{ERF_NODES, ERFCX, ROOT_TWO};
use crate::math::tables::gamma::HALF_LN_TWO_PI;
use crate::math::tables::normal::LOG_NORMCDF_NODES;
use crate::math::tables::quantile::ERFCINV;
use crate::math::wide::Double;

/// From here up, everything but infinity rounds alike: erfc is below 2^-25.
const SATURATION: f32 = 3.96875;

#[inline(always)]
pub fn erf(x: f32) -> Guess {
    // From y'' = -2 x y'.
    let curve = |Node { x, slope, h, .. }| {
        let square = x * x;
        let third = fma(square, 2.0 / 3.0, -1.0 / 3.0);
        let fourth = x * fma(square, -1.0 / 3.0, 0.5);
        let fifth = horner(square, [0.1, -0.4, 2.0 / 15.0]);
        slope.hi * horner(h, [-x, third, fourth, fifth])
    };
    let value = taylor(x.abs().min(SATURATION), None, &ERF_NODES, 0, curve);
    let guess = Guess::by_parts(value, [two_to(-39), 1.5 * two_to(-22)], FLOOR);
    guess.signed(sign_bit(x)).provided(x.abs() < f32::INFINITY)
}

#[inline(always)]
pub fn far_erf(x: f32) -> Unbounded {
    Unbounded::linear(x, const { Pair::near(TWO_OVER_ROOT_PI) })
}

/// The logarithm of the normal distribution function at `x` + `x_lo`, which is nearly a parabola,
/// and its error.
#[inline(always)]
fn log_normal(x: f32, x_lo: Option<f32>) -> (Pair, f32) {
    // From y'' = -y' (y' + x).
    let curve = |Node { x, slope, h, .. }| {
        let gap = (slope.hi + x) + slope.lo;
        let (second, span) = (-slope.hi * gap, slope.hi + gap);
        let third = fma(-second, span, -slope.hi);
        let fourth = fma(-third, span, -2.0 * fma(second, second, second));
        horner(h, [0.5 * second, third * (1.0 / 6.0), fourth * (1.0 / 24.0)])
    };
    let logarithm = taylor(x, x_lo, &LOG_NORMCDF_NODES, -456, curve);
    (logarithm, fma(logarithm.lo.abs(), 1.5 * two_to(-22), two_to(-38)))
}

/// 2^`exponent` times the normal distribution function at `x` + `x_lo`, where that is normal.
#[inline(always)]
fn normal(x: f32, x_lo: Option<f32>, exponent: i32) -> Guess {
    let (logarithm, error) = log_normal(x, x_lo);
    exp_of(logarithm, error, 32).scaled(Scale::new((exponent - 32) as u32)).provided(x > -12.9)
}

/// The same for any finite, negative `x`.
#[inline(always)]
fn far_normal(x: f32, x_lo: Option<f32>, exponent: i32) -> Unbounded {
    // Everything below the table rounds alike.
    let (x, x_lo) = if x < -14.25 { (-14.25, x_lo.and(Some(0.0))) } else { (x, x_lo) };
    let (logarithm, error) = log_normal(x, x_lo);
    let power = far_exp_of(logarithm, error).provided(x < 0.0);
    Unbounded { exponent: power.exponent + exponent, ..power }
}

/// The z for which erfc(`x`) is twice the normal distribution function.
#[inline(always)]
fn deviation(x: f32) -> Pair {
    Pair::new(ROOT_TWO).times_float(-x.max(-SATURATION))
}

#[inline(always)]
pub fn erfc(x: f32) -> Guess {
    let z = deviation(x);
    normal(z.hi, Some(z.lo), 1).provided(x > f32::MIN)
}

#[inline(always)]
pub fn far_erfc(x: f32) -> Unbounded {
    let z = deviation(x);
    far_normal(z.hi, Some(z.lo), 1)
}

#[inline(always)]
pub fn normcdf(x: f32) -> Guess {
    normal(x.min(SATURATION * ROOT_TWO[0]), None, 0).provided(x < f32::MAX)
}

#[inline(always)]
pub fn far_normcdf(x: f32) -> Unbounded {
    far_normal(x, None, 0)
}

#[inline(always)]
pub fn erfcx(x: f32) -> Guess {
    let right =
        ERFCX.at(Place::geometric_in(x.abs() + NEARLY_ONE, 1.0, |node| x.abs() - (node - 1.0)));
    if x >= 0.0 {
        return right;
    }
    // 2 e^(x^2) - erfcx(-x).
    let power = exp_of(Pair::product(x, x), two_to(-40), 0);
    let value = right.value.scaled(right.scale.apply(-0.5)).added_to_pair(power.value);
    let guess = Guess::new(value, power.size, power.ratio + right.size);
    guess.scaled(Scale::new(1)).provided(x > -9.25)
}

/// 1 / (x sqrt(pi)). From 2^22 up, the next term is at most 2^-45 of that.
#[inline(always)]
pub fn far_erfcx(x: f32) -> Unbounded {
    let value = const { Pair::near(TWO_OVER_ROOT_PI) }.over_normalized(Pair::of(x * two_to(-75)));
    let significand = Guess::new(value, value.hi, two_to(-42)).provided(x > two_to(22));
    Unbounded { significand, exponent: -76 }
}

/// erfcinv(t) / (1 - t), where t is near `tail`, and at the exact `distance` from a node.
#[inline(always)]
fn quantile_ratio(tail: f32, distance: impl Fn(f32) -> f32) -> Guess {
    ERFCINV.at(Place::geometric_in(tail, two_to(-31), distance))
}

#[inline(always)]
pub fn erfinv(x: f32) -> Guess {
    let ratio = quantile_ratio(1.0 - x.abs(), |node| (1.0 - node) - x.abs());
    ratio.times_float(x.abs()).signed(sign_bit(x)).provided(x.abs() > two_to(-90))
}

#[inline(always)]
pub fn far_erfinv(x: f32) -> Unbounded {
    Unbounded::linear(x, const { Pair::near(HALF_ROOT_PI) })
}

#[inline(always)]
pub fn erfcinv(x: f32) -> Guess {
    let tail = x.min(2.0 - x);
    let guess = quantile_ratio(tail, |node| tail - node).times(Pair::ordered_sum(1.0, -tail));
    guess.signed(sign_bit(1.0 - x)).provided(x != 1.0)
}

#[inline(always)]
pub fn normcdfinv(x: f32) -> Guess {
    let guess = erfcinv(2.0 * x).times(Pair::new(ROOT_TWO));
    guess.signed(guess.sign ^ 1 << 31)
}

/// The t at which the normal distribution function of -t is 2^`EXPONENT` `x`, for an `x` below 2^-30.
/// It takes one step of Newton's method on [`log_normal`].
#[inline(always)]
fn tail_quantile<const EXPONENT: i32>(x: f32) -> Guess {
    // The scaling makes a subnormal `x` normal.
    let offset = const {
        Pair::near(Double { hi: (EXPONENT - 32) as f64 * core::f64::consts::LN_2, lo: 0.0 })
    };
    let logarithm = ln(x * two_to(32));
    let wanted = logarithm.value.normalized().plus(offset.hi).plus_small(offset.lo);

    // By the asymptotic series, s = t^2 is the fixed point of this. Each step gains five bits.
    let start = -2.0 * (wanted.hi + HALF_LN_TWO_PI.hi as f32);
    let mut square = start;
    for _ in 0..3 {
        let series = horner(seed::reciprocal(square), [start, -2.0, 5.0, -74.0 / 3.0]);
        square = fma(seed::logarithm(square), -core::f32::consts::LN_2, series);
    }
    let reciprocal = seed::reciprocal_root(square);
    let t = square * reciprocal;

    let (reached, error) = log_normal(-t, None);
    // The reciprocal of the logarithm's slope is Mills's ratio, here within 2^-16.
    let ratio = reciprocal * horner(reciprocal * reciprocal, [1.0, -1.0, 3.0, -15.0, 105.0]);
    let step = ((reached.hi - wanted.hi) + (reached.lo - wanted.lo)) * ratio;
    let error =
        fma(step.abs(), fma(step.abs(), ratio, two_to(-15)), (error + logarithm.error()) * ratio);
    Guess::absolute(Pair { hi: t, lo: step }, error).provided(x < two_to(-30))
}

#[inline(always)]
pub fn far_erfcinv(x: f32) -> Guess {
    let guess = tail_quantile::<-1>(x);
    Guess { value: guess.value.normalized(), ..guess }.times(const { Pair::near(ROOT_HALF) })
}

#[inline(always)]
pub fn far_normcdfinv(x: f32) -> Guess {
    tail_quantile::<0>(x).signed(1 << 31)
}
