//! IEEE 754 rounding and the ftz rule, straight from their definitions.

use dashu_float::ops::Abs;
use gpu_math::math::Guarantee;

use super::{Big, Truth, big, exponent};

/// A format.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Width {
    /// f32.
    Single,
    /// f64.
    Double,
}

impl Width {
    /// Both.
    pub const ALL: [Self; 2] = [Self::Single, Self::Double];

    /// The number of bits in a significand.
    pub fn precision(self) -> usize {
        if self == Self::Single { 24 } else { 53 }
    }

    /// The number of this format that is nearest to `x`.
    pub fn nearest(self, x: f64) -> f64 {
        if self == Self::Single { f64::from(x as f32) } else { x }
    }

    fn least_normal(self) -> f64 {
        if self == Self::Single { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE }
    }

    fn greatest(self) -> f64 {
        if self == Self::Single { f32::MAX.into() } else { f64::MAX }
    }
}

/// A rounding direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    /// To nearest, ties to even.
    Rn,
    /// Toward zero.
    Rz,
    /// Up.
    Ru,
    /// Down.
    Rd,
}

/// A policy, as a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mode {
    /// Where inexact results go.
    pub direction: Direction,
    /// Whether f32 subnormals count as zero.
    pub ftz: bool,
}

impl Mode {
    /// The four directions, and then the same with ftz.
    pub fn all() -> [Self; 8] {
        let directions = [Direction::Rn, Direction::Rz, Direction::Ru, Direction::Rd];
        std::array::from_fn(|i| Self { direction: directions[i % 4], ftz: i >= 4 })
    }

    /// The position in [`Mode::all`].
    pub fn index(self) -> usize {
        self.direction as usize + 4 * usize::from(self.ftz)
    }

    /// An argument as this mode reads it.
    pub fn read(self, x: f64, width: Width) -> f64 {
        if self.flushes(width) && x.abs() < width.least_normal() { 0f64.copysign(x) } else { x }
    }

    fn flushes(self, width: Width) -> bool {
        self.ftz && width == Width::Single
    }
}

impl Truth {
    /// The correctly rounded result.
    pub fn round(&self, width: Width, mode: Mode) -> f64 {
        let value = match self {
            Self::Special(x) => return *x,
            Self::Cancelled => return if mode.direction == Direction::Rd { -0.0 } else { 0.0 },
            Self::Number(value) => value,
        };
        let is_negative = *value < Big::ZERO;
        let is_outward = mode.direction == if is_negative { Direction::Rd } else { Direction::Ru };
        let least_normal = big(width.least_normal(), 64);
        let binade = match mode.flushes(width) {
            true => exponent(value),
            false => exponent(value).max(exponent(&least_normal)),
        };
        let last_place = binade + 1 - width.precision() as isize;
        let scaled = value.clone().abs() >> last_place;
        let whole = scaled.floor();
        let (mut units, fraction) = (whole.to_f64().value(), scaled - whole);
        let half = big(0.5, 64);
        let rounds_up = match mode.direction {
            Direction::Rn => fraction > half || (fraction == half && units % 2.0 == 1.0),
            _ => is_outward && fraction > Big::ZERO,
        };
        units += f64::from(u8::from(rounds_up));

        let rounded = big(units, 64) << last_place;
        let magnitude = if rounded > big(width.greatest(), 64) {
            let overflows = is_outward || mode.direction == Direction::Rn;
            if overflows { f64::INFINITY } else { width.greatest() }
        } else if mode.flushes(width) && rounded < least_normal {
            0.0
        } else {
            rounded.to_f64().value()
        };
        if is_negative { -magnitude } else { magnitude }
    }

    /// Whether `result` is correctly rounded. An inexact f64 result that need only be within 1 ulp
    /// may also be the correct rounding of a number within 2^-64 of the truth, on the named side.
    pub fn admits(&self, result: f64, width: Width, mode: Mode, guarantee: Guarantee) -> bool {
        let rounds_to = |truth: &Self| same(truth.round(width, mode), result);
        let (Self::Number(value), Width::Double, Guarantee::WithinOneUlp) =
            (self, width, guarantee)
        else {
            return rounds_to(self);
        };
        let slack = value.clone().abs() >> 64;
        let (below, above) = (Self::Number(value - &slack), Self::Number(value + &slack));
        let is_exact = value.repr().digits() <= width.precision();
        let may_fall = match mode.direction {
            Direction::Rz => *value > Big::ZERO,
            direction => direction != Direction::Ru,
        };
        let may_rise = !may_fall || mode.direction == Direction::Rn;
        rounds_to(self)
            || !is_exact && ((may_fall && rounds_to(&below)) || (may_rise && rounds_to(&above)))
    }
}

/// Whether two results have the same bits, or are both NaN.
pub fn same(a: f64, b: f64) -> bool {
    a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan())
}
