//! The parts of CUDA C that translated code needs, and that Rust has no short name for.
//!
//! `cargo gpu-math migrate` writes calls to these. New code has little use for them.

/// Runs an instruction. An `effectful` one may touch memory, and is never merged with another.
#[cfg(gpu_math_device)]
macro_rules! instruction {
    ($family:ident $template:expr, ($($operand:ident: $type:ty),*) -> $result:ty) => {{
        unsafe extern "C" {
            #[link_name = concat!(gpu_math_protocol::symbol!($family), $template)]
            fn instruction($($operand: $type),*) -> $result;
        }
        // SAFETY: the compiler defines the symbol with these types, and the caller vouches for any pointer.
        unsafe { instruction($($operand),*) }
    }};
}

mod cursor;
pub mod double;
pub mod half;
mod index;
mod integer;
mod lockstep;
mod number;
mod printf;
#[cfg(any(gpu_math_device, feature = "runtime"))]
mod ptx;
mod shuffle;
pub mod surface;
mod system;
pub mod texture;
mod unspecified;
mod vector;

pub use core::ffi::c_void;
pub use core::mem::offset_of;

pub use cursor::{Cursor, dynamic_shared};
pub use index::*;
pub use integer::*;
pub use lockstep::Lockstep;
pub use number::{Cast, Number, convert};
pub use printf::{PrintfArgument, PrintfArguments, printf};
#[cfg(any(gpu_math_device, feature = "runtime"))]
pub use ptx::*;
pub use shuffle::*;
pub use system::*;
pub use unspecified::unspecified;
pub use vector::*;

mod sealed {
    /// Keeps other crates from implementing this module's traits.
    pub trait Sealed {}

    macro_rules! seal {
        ($($number:ty)*) => {$(impl Sealed for $number {})*};
    }

    seal!(i8 i16 i32 i64 u8 u16 u32 u64 usize f32 f64 crate::f16 crate::bf16);

    impl<T> Sealed for *const T {}
    impl<T> Sealed for *mut T {}
    impl<T> Sealed for core::ops::Range<T> {}
}

gpu_math_protocol::anchor!(CUDA_C);
