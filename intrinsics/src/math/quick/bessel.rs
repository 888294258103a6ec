//! The Bessel functions of orders 0 and 1, as piecewise polynomials and, beyond those, as waves.

use core::f64::consts::{EULER_GAMMA, LN_2};
use core::ops::Range;

use super::angle::{Angle, turns_of};
use super::guess::Guess;
use super::log::ln;
use super::pair::Pair;
use super::pieces::Place;
use super::trig::{cos_of, sin_of};
use super::{fma, horner, sign_bit, two_to};
use crate::math::tables::Pieces;
use crate::math::tables::bessel::TWO_OVER_PI;
use crate::math::tables::circular::PI;
use crate::math::tables::{first_kind, modified, second_kind};
use crate::math::wide::Double;

/// An odd function, from its quotient by `x`, which keeps small results accurate.
#[inline(always)]
fn odd(quotient: Guess, x: f32) -> Guess {
    quotient.times_float(x.abs()).signed(sign_bit(x)).provided(x.abs() > two_to(-90))
}

/// Here four terms of the series in [`wave`] are enough.
const FAR: Range<f32> = 62.0..f32::INFINITY;

/// M `circular`(a), by the asymptotic series of the modulus M and the phase a (DLMF 10.18.17-18).
#[inline(always)]
fn wave(order: u8, x: f32, circular: impl Fn(Angle) -> Guess) -> Guess {
    core::hint::cold_path();
    let m = f32::from(4 * order * order);
    // This keeps the tail of u from underflowing. The series then still adds less than 2^-49.
    let (lowered, root) = if x < two_to(80) { (x, 1.0) } else { (x * two_to(-32), two_to(-16)) };
    let u = Pair::of(1.0).over_normalized(Pair::new(PI).times_float(lowered)).normalized();
    let s = (PI[0] * PI[0] / 16.0) * u.hi * u.hi;
    let series = |terms| u.plus_small_product(u.hi * s, horner(s, terms));

    let square = [2.0, 6.0 * (m - 9.0), 20.0 * (m - 9.0) * (m - 25.0)];
    let modulus = series(square.map(|term| (m - 1.0) * term)).normalized().scaled(2.0).root();
    let lag = series([
        (m - 25.0) / 3.0,
        ((m - 114.0) * m + 1073.0) * 0.4,
        (((5.0 * m - 1535.0) * m + 54703.0) * m - 375733.0) / 7.0,
    ]);
    let Pair { hi, lo } = lag.times_float((m - 1.0) * two_to(60));
    let eighths = (1 + 2 * u64::from(order)) << 61;
    let phase =
        turns_of(x).wrapping_sub(eighths).wrapping_add_signed((hi as i64).wrapping_add(lo as i64));

    let angle = Angle { error: fma(s, two_to(-23), two_to(-46)), ..Angle::turns(phase) };
    let guess = circular(angle);
    let error = fma(guess.value.hi.abs(), fma(s, two_to(-18), two_to(-41)), guess.error());
    Guess::absolute(guess.value.normalized(), error).times(modulus.scaled(root))
}

#[inline(always)]
pub fn j0(x: f32) -> Guess {
    if FAR.contains(&x.abs()) {
        return wave(0, x.abs(), cos_of);
    }
    first_kind::J0.at(Place::even(x.abs()))
}

#[inline(always)]
pub fn j1(x: f32) -> Guess {
    if FAR.contains(&x.abs()) {
        return wave(1, x.abs(), cos_of).signed(sign_bit(x));
    }
    odd(first_kind::J1.at(Place::even(x.abs())), x)
}

#[inline(always)]
pub fn i0(x: f32) -> Guess {
    modified::I0.at(Place::even(x.abs()))
}

#[inline(always)]
pub fn i1(x: f32) -> Guess {
    odd(modified::I1.at(Place::even(x.abs())), x)
}

const FIRST_PIECE: f32 = two_to(-10);

/// The pieces shrink toward the pole, from 5 down to [`FIRST_PIECE`].
#[inline(always)]
fn near_pole<const ROWS: usize>(table: &Pieces<ROWS, 6, 4>, x: f32) -> Guess {
    // The even pieces take over at 5, after 50 geometric ones.
    let Place { row, h } = Place::even(x);
    let even = Place { row: row.wrapping_add(50 - 5), h };
    table.at(if x >= 5.0 { even } else { Place::geometric(x, FIRST_PIECE) })
}

#[inline(always)]
pub fn y0(x: f32) -> Guess {
    if FAR.contains(&x) { wave(0, x, sin_of) } else { near_pole(&second_kind::Y0, x) }
}

#[inline(always)]
pub fn y1(x: f32) -> Guess {
    if FAR.contains(&x) { wave(1, x, sin_of) } else { near_pole(&second_kind::Y1, x) }
}

/// 2 (ln(`x` / 2) + gamma) / pi, which leads Y0's series. Its error is 2^-40 of itself at most.
#[inline(always)]
fn logarithmic_pole(x: f32) -> Pair {
    const OFFSET: Pair = Pair::near(Double { hi: EULER_GAMMA - LN_2, lo: 0.0 });
    OFFSET.added_to_pair(ln(x).value).normalized().times(const { Pair::near(TWO_OVER_PI) })
}

/// The series up to x^2, below the pieces. The next term is below 2^-45 of the result.
#[inline(always)]
pub fn far_y0(x: f32) -> Guess {
    let pole = logarithmic_pole(x);
    let value = pole.plus_small_product(0.25 * x * x, TWO_OVER_PI.hi as f32 - pole.hi);
    Guess::new(value, value.hi, two_to(-38)).provided(x < FIRST_PIECE)
}

/// The series up to x. The next term is below 2^-40 of the result, and the roundings of this one 2^-40.
#[inline(always)]
pub fn far_y1(x: f32) -> Guess {
    let pole = const { Pair::near(TWO_OVER_PI) }.over_normalized(Pair::of(-x));
    let value =
        pole.plus_small_product(0.5 * x, logarithmic_pole(x).hi - 0.5 * TWO_OVER_PI.hi as f32);
    Guess::new(value, value.hi, two_to(-38)).provided(x < FIRST_PIECE)
}
