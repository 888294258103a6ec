//! Operands and results as 64-bit words, so that one loop tests every signature.

use gpu_math::{bf16, f16};
use gpu_math_test_cases::Type;

/// The word of every NaN result, since its sign and payload are not promised.
pub const NAN: u64 = u64::MAX;

/// A word as its value and its bits, for a failure's message.
pub fn show(ty: Type, word: u64) -> String {
    let value: &dyn std::fmt::Debug = match ty {
        Type::F16 => &f16::from_word(word),
        Type::Bf16 => &bf16::from_word(word),
        Type::F32 => &f32::from_word(word),
        Type::F64 => &f64::from_word(word),
        Type::I32 => &i32::from_word(word),
        Type::I64 => &i64::from_word(word),
        Type::U32 | Type::U64 => &word,
    };
    format!("{value:?} ({word:#x})")
}

/// A value that is held in the low bits of a word.
pub trait Word: Copy {
    /// This type's name.
    const TYPE: Type;
    /// Reads an operand.
    fn from_word(word: u64) -> Self;
    /// Writes a result.
    fn to_word(self) -> u64;
}

macro_rules! floats {
    ($($float:ident $name:ident, infinity $infinity:literal;)*) => {$(
        impl Word for $float {
            const TYPE: Type = Type::$name;

            #[inline]
            fn from_word(word: u64) -> Self {
                Self::from_bits(word as _)
            }

            #[inline]
            fn to_word(self) -> u64 {
                let bits = self.to_bits();
                if bits << 1 > $infinity << 1 { NAN } else { bits.into() }
            }
        }
    )*};
}

floats! {
    f16 F16, infinity 0x7c00;
    bf16 Bf16, infinity 0x7f80;
    f32 F32, infinity 0x7f80_0000;
    f64 F64, infinity 0x7ff0_0000_0000_0000;
}

macro_rules! integers {
    ($($integer:ident $name:ident as $unsigned:ident;)*) => {$(
        impl Word for $integer {
            const TYPE: Type = Type::$name;

            #[inline]
            fn from_word(word: u64) -> Self {
                word as Self
            }

            #[inline]
            fn to_word(self) -> u64 {
                (self as $unsigned).into()
            }
        }
    )*};
}

integers! {
    i32 I32 as u32;
    u32 U32 as u32;
    i64 I64 as u64;
    u64 U64 as u64;
}

/// A function of `N` operands of type `A`.
pub trait Function<A, const N: usize>: Copy {
    /// What it gives.
    type Result: Word;
    /// Calls it on the words that `operand` gives for 0, 1 and so on.
    fn apply(self, operand: impl Fn(usize) -> u64) -> u64;
}

macro_rules! functions {
    ($($arity:literal: $($type:ident $index:literal),*;)*) => {$(
        impl<A: Word, R: Word, F: Fn($($type),*) -> R + Copy> Function<A, $arity> for F {
            type Result = R;

            #[inline]
            fn apply(self, operand: impl Fn(usize) -> u64) -> u64 {
                self($(A::from_word(operand($index))),*).to_word()
            }
        }
    )*};
}

functions! {
    1: A 0;
    2: A 0, A 1;
    3: A 0, A 1, A 2;
}
