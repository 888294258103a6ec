//! A term of a sum, as an integer and its place among an accumulator's digits.

use super::Summand;
use super::digits::Flags;

/// The product of `FACTORS` floats: one in a sum, and two in a dot product.
#[derive(Clone, Copy)]
pub struct Term<F, const FACTORS: usize>(pub [F; FACTORS]);

/// `value` times the weight of the accumulator's bit number `position`.
#[derive(Clone, Copy)]
pub struct Scaled {
    pub value: i128,
    pub position: u32,
}

impl<F: Summand, const FACTORS: usize> Term<F, FACTORS> {
    /// The most bits that its value can have, without the sign.
    pub const BITS: u32 = FACTORS as u32 * F::FORMAT.precision;

    /// The least and the greatest position that [`Self::scaled`] gives.
    pub const POSITIONS: [u32; 2] =
        [Self::position(FACTORS as u32), Self::position(FACTORS as u32 * Self::SPECIAL)];

    /// The exponent field of infinities and NaNs.
    const SPECIAL: u32 = (1 << F::FORMAT.exponent_bits) - 1;

    const fn position(sum_of_fields: u32) -> u32 {
        let bias = F::FORMAT.max_exponent() + F::FORMAT.fraction_bits() as i32;
        sum_of_fields.wrapping_add_signed(-(FACTORS as i32) * bias - F::LOWEST_EXPONENT)
    }

    #[inline(always)]
    fn field(x: F) -> u32 {
        (x.encode() >> F::FORMAT.fraction_bits()) as u32 & Self::SPECIAL
    }

    /// Its exact value. A term that [`is_special`](Self::is_special) gets a finite one, with no meaning.
    #[inline(always)]
    pub fn scaled(self) -> Scaled {
        let (mut value, mut fields) = (1i128, 0u32);
        for x in self.0 {
            // A subnormal has the scale of the least normal number, and no implicit bit.
            let field = Self::field(x).max(1);
            let excess = u64::from(field - 1) << F::FORMAT.fraction_bits();
            let magnitude = (x.encode() & !F::FORMAT.sign_bit()).wrapping_sub(excess) as i64;
            let signed = if x.has_sign_bit() { magnitude.wrapping_neg() } else { magnitude };
            // Narrowing tells the optimiser that an f32 needs only 32-bit arithmetic.
            let signed = if size_of::<F>() == 4 { (signed as i32).into() } else { signed };
            (value, fields) = (value.wrapping_mul(signed.into()), fields.wrapping_add(field));
        }
        Scaled { value, position: Self::position(fields) }
    }

    /// A word whose highest bit is its sign.
    #[inline(always)]
    pub fn sign_word(self) -> u32 {
        self.0.iter().fold(0, |signs, x| signs ^ (x.encode() >> (8 * size_of::<F>() - 32)) as u32)
    }

    /// Whether it is infinite or NaN.
    #[inline(always)]
    pub fn is_special(self) -> bool {
        self.0.iter().fold(false, |found, &x| found | (Self::field(x) == Self::SPECIAL))
    }

    /// What it adds to an accumulator besides its digits.
    #[inline]
    pub fn flags(self) -> Flags {
        let is_negative = self.sign_word() >> 31 == 1;
        if !self.is_special() {
            return Flags::of_sign(is_negative);
        }
        // Zero times infinity is NaN.
        let magnitudes = self.0.map(|x| x.encode() & !F::FORMAT.sign_bit());
        match magnitudes.iter().any(|&bits| bits == 0 || bits > F::FORMAT.infinity()) {
            true => Flags::NAN,
            false => Flags::of_infinity(is_negative),
        }
    }
}

impl Scaled {
    /// The digit that its first piece belongs to.
    #[inline(always)]
    pub fn digit(self) -> usize {
        self.position as usize / 32
    }

    /// One of `count` pieces that belong to consecutive digits, and add up to it. The last has the
    /// sign and all the high bits, and the others are below 2^32.
    #[inline(always)]
    pub fn piece(self, index: usize, count: usize) -> i64 {
        let shift = self.position % 32;
        let piece = match index.checked_sub(1) {
            None => (self.value as i64) << shift,
            Some(below) => (self.value >> (32 * below)) as i64 >> (32 - shift),
        };
        if index + 1 == count { piece } else { piece & 0xffff_ffff }
    }
}

/// The terms of a sum or of a dot product, as slices of one length.
#[derive(Clone, Copy)]
pub struct Terms<'a, F, const FACTORS: usize>([&'a [F]; FACTORS]);

impl<'a, F: Summand, const FACTORS: usize> Terms<'a, F, FACTORS> {
    /// A sum uses only `x`.
    #[inline(always)]
    #[track_caller]
    pub fn new(x: &'a [F], y: &'a [F]) -> Self {
        assert!(x.len() == y.len(), "a dot product needs two slices of one length");
        Self(core::array::from_fn(|factor| [x, y][factor]))
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0[0].len()
    }

    /// # Safety
    /// `index` must be below [`Self::len`].
    #[inline(always)]
    pub unsafe fn get(self, index: usize) -> Term<F, FACTORS> {
        // SAFETY: the caller's promise, and all the slices have that length.
        Term(self.0.map(|factors| unsafe { *factors.get_unchecked(index) }))
    }
}
