//! The parameters of the binary interchange formats. Encodings are held in a `u64`.

/// A binary floating-point format.
#[derive(Clone, Copy)]
pub struct Format {
    /// Bits in the significand, the implicit one included.
    pub precision: u32,
    pub exponent_bits: u32,
    /// Whether ftz applies to it.
    pub can_flush: bool,
}

impl Format {
    pub const F16: Self = Self { precision: 11, exponent_bits: 5, can_flush: false };
    pub const BF16: Self = Self { precision: 8, exponent_bits: 8, can_flush: false };
    pub const F32: Self = Self { precision: 24, exponent_bits: 8, can_flush: true };
    pub const F64: Self = Self { precision: 53, exponent_bits: 11, can_flush: false };

    #[inline]
    pub const fn fraction_bits(self) -> u32 {
        self.precision - 1
    }

    /// The exponent of the largest finite number, which is also the bias.
    #[inline]
    pub const fn max_exponent(self) -> i32 {
        (1 << (self.exponent_bits - 1)) - 1
    }

    /// The exponent of the smallest normal number.
    #[inline]
    pub const fn min_exponent(self) -> i32 {
        1 - self.max_exponent()
    }

    #[inline]
    pub const fn sign_bit(self) -> u64 {
        1 << (self.fraction_bits() + self.exponent_bits)
    }

    #[inline]
    pub const fn infinity(self) -> u64 {
        self.sign_bit() - (1 << self.fraction_bits())
    }

    #[inline]
    pub const fn nan(self) -> u64 {
        self.sign_bit() - 1
    }

    /// The encoding of 2^`exponent`, which must be normal.
    #[inline]
    pub const fn power_of_two(self, exponent: i32) -> u64 {
        ((exponent + self.max_exponent()) as u64) << self.fraction_bits()
    }
}
