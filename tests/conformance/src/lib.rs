//! Every rounded operation in one table.

pub mod catalog;
pub mod word;

#[cfg(feature = "kernels")]
use gpu_math::prelude::*;
use gpu_math_test_cases::Family;
use gpu_math_test_cases::Shape::{Every, Factors, Fused, Ratio, Single, Square, Terms};
use gpu_math_test_cases::Type::{Bf16, F16, F32, F64, I32, I64, U32, U64};

macro_rules! families {
    ($($shape:ident: $($operand:ident)*;)*) => {
        &[$($(Family { shape: $shape, operand: $operand },)*)*]
    };
}

/// The families that the operations use. A kernel's argument names one by its place here.
pub const FAMILIES: &[Family] = families! {
    Every: U32;
    Single: F16 Bf16 F32 F64 I32 U32 I64 U64;
    Square: F32 F64;
    Terms: F32 F64;
    Factors: F32 F64;
    Ratio: F32 F64;
    Fused: F32 F64;
};

/// Draws cases from `first` on: all their first operands, then the second ones, then the third.
#[cfg(feature = "kernels")]
#[kernel]
pub fn draw(family: u32, first: u64, operands: &Scatter<u64>) {
    let count = operands.len() / 3;
    for index in (thread::index()..count).step_by(thread::count()) {
        let case = FAMILIES[family as usize].case(first + index as u64);
        for (place, operand) in case.into_iter().enumerate() {
            operands.set(place * count + index, operand);
        }
    }
}
