//! Long integers that need no heap.

use core::cmp::Ordering;

pub const LIMB_DIGITS: usize = 9;
const LIMB: u64 = 10u64.pow(LIMB_DIGITS as u32);

/// A natural number of up to [`MOST_DIGITS`](Self::MOST_DIGITS), in base 10^9 with the units first.
#[derive(Clone)]
pub struct Integer {
    /// Those from `len` on are zero, and the one before them is not.
    limbs: [u32; Self::MOST_DIGITS / LIMB_DIGITS],
    len: usize,
}

impl Integer {
    pub const MOST_DIGITS: usize = 120 * LIMB_DIGITS;

    #[inline]
    pub fn new(value: u64) -> Self {
        let mut integer = Self { limbs: [0; _], len: 0 };
        integer.multiply_and_add(1, value);
        integer
    }

    #[inline]
    pub fn limbs(&self) -> &[u32] {
        &self.limbs[..self.len]
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        self.len == 0
    }

    /// The number of decimal digits, which is 0 for zero.
    #[inline]
    pub fn digits(&self) -> usize {
        let with_top = |top: &u32| (self.len - 1) * LIMB_DIGITS + top.ilog10() as usize + 1;
        self.limbs().last().map_or(0, with_top)
    }

    #[inline]
    pub fn compare(&self, other: &Self) -> Ordering {
        let from_the_top = || self.limbs().iter().rev().cmp(other.limbs().iter().rev());
        self.len.cmp(&other.len).then_with(from_the_top)
    }

    /// `factor` must not be zero.
    #[inline]
    pub fn multiply_and_add(&mut self, factor: u64, mut carry: u64) {
        let mut place = 0;
        while place < self.len || carry > 0 {
            carry += u64::from(self.limbs[place]) * factor;
            self.limbs[place] = (carry % LIMB) as u32;
            carry /= LIMB;
            place += 1;
        }
        self.len = place;
    }

    /// `base` must be at most 10, so that a limb times its ninth power fits in 64 bits.
    #[inline]
    pub fn multiply_by_power(&mut self, base: u64, mut exponent: u32) {
        while exponent > 0 {
            let power = exponent.min(9);
            self.multiply_and_add(base.pow(power), 0);
            exponent -= power;
        }
    }

    /// Adds `sign` times `other`, which must leave no negative number.
    #[inline]
    pub fn add(&mut self, sign: i64, other: &Self) {
        self.len = self.len.max(other.len) + 1;
        let mut carry = 0;
        for (limb, &term) in self.limbs[..self.len].iter_mut().zip(&other.limbs) {
            carry += i64::from(*limb) + sign * i64::from(term);
            (*limb, carry) = (carry.rem_euclid(LIMB as i64) as u32, carry.div_euclid(LIMB as i64));
        }
        while self.limbs().last() == Some(&0) {
            self.len -= 1;
        }
    }
}
