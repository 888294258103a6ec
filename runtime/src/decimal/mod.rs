//! The exact decimal digits of a binary float, and rounding them in a chosen direction.

mod integer;
mod read;

use core::cmp::Ordering;

pub use integer::Integer;
use integer::LIMB_DIGITS;
pub use read::{Read, read};

use crate::Float;

/// The longest number is the midpoint of two small f64. As an integer it is below 2^55 * 5^1076,
/// which has 769 digits.
const MOST_LIMBS: usize = 769usize.div_ceil(LIMB_DIGITS);

/// The magnitude of a finite `x` is the first times 2 to the power of the second, which is its ulp.
pub fn significand_and_exponent<F: Float>(x: F) -> (u64, i32) {
    let (format, bits) = (F::FORMAT, x.encode() & !F::FORMAT.sign_bit());
    // Subnormals share their exponent with the least normal numbers.
    let binade = (bits >> format.fraction_bits()).saturating_sub(1);
    let exponent = binade as i32 + format.min_exponent() - format.fraction_bits() as i32;
    (bits - (binade << format.fraction_bits()), exponent)
}

#[derive(Clone, Copy)]
pub enum Direction {
    TowardZero,
    AwayFromZero,
}

/// The number 0.d₁d₂… * 10^`point`. Its first and last digits are not 0, and zero has none.
#[derive(Clone)]
pub struct Decimal {
    digits: [u8; MOST_LIMBS * LIMB_DIGITS],
    len: usize,
    point: i32,
}

impl Decimal {
    /// Exactly `significand` * 2^`exponent`.
    pub fn new(significand: u64, exponent: i32) -> Self {
        let mut integer = Integer::new(significand);
        // 2^-n is 5^n / 10^n.
        integer.multiply_by_power(if exponent < 0 { 5 } else { 2 }, exponent.unsigned_abs());
        let limbs = integer.limbs();

        // Until they are reversed, the digits have the units first too.
        let mut number = Self { digits: [0; _], len: limbs.len() * LIMB_DIGITS, point: 0 };
        let places = number.digits[..number.len].chunks_mut(LIMB_DIGITS);
        for (digits, mut limb) in places.zip(limbs.iter().copied()) {
            for digit in digits {
                (*digit, limb) = ((limb % 10) as u8, limb / 10);
            }
        }
        number.drop_trailing(0);
        number.point = number.len as i32 + exponent.min(0);
        number.digits[..number.len].reverse();
        number.drop_trailing(0);
        number
    }

    fn drop_trailing(&mut self, digit: u8) {
        while self.digits().last() == Some(&digit) {
            self.len -= 1;
        }
    }

    /// The significant digits, the highest first.
    pub fn digits(&self) -> &[u8] {
        &self.digits[..self.len]
    }

    /// The power of ten of the first digit, or 0 for zero.
    pub fn highest_place(&self) -> i32 {
        if self.len == 0 { 0 } else { self.point - 1 }
    }

    /// The power of ten of the last digit, or 0 for zero.
    pub fn lowest_place(&self) -> i32 {
        self.highest_place() - self.len.saturating_sub(1) as i32
    }

    /// The digit that counts 10^`place`.
    pub fn digit(&self, place: i32) -> u8 {
        let index = usize::try_from(self.highest_place() - place).ok();
        index.and_then(|index| self.digits().get(index).copied()).unwrap_or(0)
    }

    /// The next multiple of 10^`place` in `direction`, unless this is one.
    pub fn rounded(&self, place: i32, direction: Direction) -> Self {
        let mut result = self.clone();
        if self.len == 0 || place <= self.lowest_place() {
            return result;
        }
        result.len = (self.point - place).max(0) as usize;
        match direction {
            Direction::TowardZero => result.drop_trailing(0),
            Direction::AwayFromZero => {
                result.drop_trailing(9);
                if result.len == 0 {
                    (result.digits[0], result.len, result.point) =
                        (0, 1, self.point.max(place) + 1);
                }
                result.digits[result.len - 1] += 1;
            }
        }
        result
    }

    /// The number with the fewest digits from this one up to `limit`.
    pub fn shortest_toward(&self, limit: &Self, may_equal_limit: bool) -> Self {
        let side = self.compare(limit);
        let direction = if side.is_lt() { Direction::AwayFromZero } else { Direction::TowardZero };
        let places = (self.lowest_place()..=self.highest_place()).rev();
        let mut candidates = places.map(|place| self.rounded(place, direction));
        let is_within = |order: Ordering| order == side || order.is_eq() && may_equal_limit;
        candidates.find(|each| is_within(each.compare(limit))).unwrap_or_else(|| self.clone())
    }

    /// Neither may be zero.
    fn compare(&self, other: &Self) -> Ordering {
        (self.point, self.digits()).cmp(&(other.point, other.digits()))
    }
}
