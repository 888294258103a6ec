//! Circular functions.
//!
//! An angle is reduced to k pi / 64 + r with |r| <= pi / 128. Its sine is then
//! S cos r + C sin r, with S and C from a table. Either S is zero, or the terms' sizes add up to at
//! most 3.01 times the result. So two polynomials of 2^-204 give a relative error of 2^-202.4.

use super::{Final, Long};
use crate::math::tables::entry;
use crate::math::tables::long::{
    COS_SERIES, DEGREES_PER_RADIAN, PI, RADIANS_PER_DEGREE, SIN_SERIES, SINES,
};
use crate::math::trig::{RIGHT_ANGLE, multiply_window};
use crate::math::wide::{nearest_integer, two_to};

/// The angle `steps` * pi / 64 + r.
#[derive(Clone, Copy)]
pub struct Angle {
    steps: i32,
    sin_r: Long,
    cos_r: Long,
}

impl Angle {
    /// Reduces a finite `x` by Payne and Hanek's method, with 384 bits of 1 / (2 pi). The error is
    /// 2^-320 turns, and no f64 is within 2^-64 turns of a right angle.
    #[inline(never)]
    pub fn radians(x: f64) -> Self {
        if x.abs() < two_to(-6) {
            return Self::new(0, x.into());
        }
        let first_bit = (x.abs().to_bits() >> 52) as u32 + 64 - 1075;
        let significand = x.to_bits() & ((1 << 52) - 1) | 1 << 52;
        let (mut words, mut carry) = ([0; 5], 0);
        for i in (0..6).rev() {
            let word;
            (word, carry) = multiply_window(significand, first_bit + 64 * i, carry);
            words = [words[1], words[2], words[3], words[4], word];
        }
        let steps = (words[4].wrapping_add(1 << 56) >> 57) as i32;
        // What is left is a signed fraction of a turn: a head of one word, and a positive tail.
        let head = (words[4] << 7) as i64 >> 7;
        let tail = [words[0], words[1], words[2], words[3]];
        let turns = Long::normalised([0, 0, 0, head.unsigned_abs()], 0, head < 0)
            + Long::normalised(tail, -64, false);
        let rest = (turns * PI.scaled(1)).negated_if(x < 0.0);
        Self::new(if x < 0.0 { -steps } else { steps }, rest)
    }

    /// Reduces `x` pi, for |`x`| < 2^53.
    #[inline(never)]
    pub fn half_turns(x: f64) -> Self {
        let x = x - 4.0 * nearest_integer(x / 4.0).0;
        let (k, steps) = nearest_integer(64.0 * x);
        Self::new(steps, PI.scaled(-6) * (64.0 * x - k))
    }

    #[inline]
    fn new(steps: i32, r: Long) -> Self {
        let square = r.square();
        let sin_r = r * square.polynomial(&SIN_SERIES);
        Self { steps, sin_r, cos_r: square.polynomial(&COS_SERIES) }
    }

    /// Adds `steps` * pi / 64.
    #[inline]
    pub fn turned(self, steps: i32) -> Self {
        Self { steps: self.steps + steps, ..self }
    }

    #[inline(never)]
    pub fn sin(&self) -> Long {
        let sine = |steps: i32| {
            let mirrored = RIGHT_ANGLE - ((steps & 63) - RIGHT_ANGLE).abs();
            entry(&SINES, mirrored as u32).negated_if(steps & 64 != 0)
        };
        sine(self.steps) * self.cos_r + sine(self.steps + RIGHT_ANGLE) * self.sin_r
    }

    #[inline]
    pub fn cos(self) -> Long {
        self.turned(RIGHT_ANGLE).sin()
    }
}

#[inline(never)]
pub fn sin(x: f64) -> Final {
    Angle::radians(x).sin().within(202)
}

#[inline(never)]
pub fn cos(x: f64) -> Final {
    Angle::radians(x).cos().within(202)
}

/// A sine, a cosine and a quotient: 2^-201.1.
#[inline(never)]
pub fn tan(x: f64) -> Final {
    let angle = Angle::radians(x);
    (angle.sin() / angle.cos()).within(201)
}

#[inline(never)]
pub fn sinpi(x: f64) -> Final {
    Angle::half_turns(x).sin().within(202)
}

#[inline(never)]
pub fn cospi(x: f64) -> Final {
    Angle::half_turns(x).cos().within(202)
}

/// A constant and a product: 2^-253.6.
#[inline(never)]
pub fn to_degrees(x: f64) -> Final {
    (DEGREES_PER_RADIAN * x).within(253)
}

#[inline(never)]
pub fn to_radians(x: f64) -> Final {
    (RADIANS_PER_DEGREE * x).within(253)
}
