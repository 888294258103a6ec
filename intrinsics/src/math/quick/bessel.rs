//! The Bessel functions of orders 0 and 1, as piecewise polynomials.

use super::guess::Guess;
use super::pieces::Place;
use super::{sign_bit, two_to};
use crate::math::tables::Pieces;
use crate::math::tables::{first_kind, modified, second_kind};

/// An odd function, from its quotient by `x`, which keeps small results accurate.
#[inline(always)]
fn odd(quotient: Guess, x: f32) -> Guess {
    quotient.times_float(x.abs()).signed(sign_bit(x)).provided(x.abs() > two_to(-60))
}

#[inline(always)]
pub fn j0(x: f32) -> Guess {
    first_kind::J0.at(Place::even(x.abs()))
}

#[inline(always)]
pub fn j1(x: f32) -> Guess {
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

/// The pieces shrink toward the pole, from 5 down to 2^-10.
#[inline(always)]
fn near_pole<const ROWS: usize>(table: &Pieces<ROWS, 6, 4>, x: f32) -> Guess {
    // The even pieces take over at 5, after 50 geometric ones.
    let Place { row, h } = Place::even(x);
    let even = Place { row: row.wrapping_add(50 - 5), h };
    table.at(if x >= 5.0 { even } else { Place::geometric(x, two_to(-10)) })
}

#[inline(always)]
pub fn y0(x: f32) -> Guess {
    near_pole(&second_kind::Y0, x)
}

#[inline(always)]
pub fn y1(x: f32) -> Guess {
    near_pole(&second_kind::Y1, x)
}
