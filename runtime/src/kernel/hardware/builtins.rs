//! What plain Rust takes from the host's C library and its compiler's runtime.
//! `compiler/src/builtins.rs` calls these.

#![allow(improper_ctypes_definitions, reason = "only LLVM calls them")]

use gpu_math_protocol::symbol;

use crate::math::generic::fmod;
use crate::policy::Rn;

const TWO_TO_64: f64 = 18_446_744_073_709_551_616.0;

/// Saturates, and turns NaN into 0.
fn truncate(x: f64) -> u128 {
    let high = (x / TWO_TO_64) as u64;
    let low = if high == u64::MAX { u64::MAX } else { (x - high as f64 * TWO_TO_64) as u64 };
    u128::from(high) << 64 | u128::from(low)
}

macro_rules! of_float {
    ($module:ident, $float:ident) => {
        mod $module {
            use super::{Rn, fmod, symbol, truncate};

            #[unsafe(export_name = concat!(symbol!(remainder), stringify!($float)))]
            extern "C" fn remainder(x: $float, y: $float) -> $float {
                fmod::<Rn, $float>(x, y)
            }

            #[unsafe(export_name = concat!(symbol!(from_u128), stringify!($float)))]
            extern "C" fn from_u128(n: u128) -> $float {
                // The bits that are shifted out only decide ties, so one bit stands for them.
                let shift = 64u32.saturating_sub(n.leading_zeros());
                let top = (n >> shift) as u64 | u64::from(n.trailing_zeros() < shift);
                top as $float * f64::from_bits(u64::from(1023 + shift) << 52) as $float
            }

            #[unsafe(export_name = concat!(symbol!(from_i128), stringify!($float)))]
            extern "C" fn from_i128(n: i128) -> $float {
                if n < 0 { -from_u128(n.unsigned_abs()) } else { from_u128(n.unsigned_abs()) }
            }

            #[unsafe(export_name = concat!(symbol!(to_u128), stringify!($float)))]
            extern "C" fn to_u128(x: $float) -> u128 {
                truncate(x.into())
            }

            #[unsafe(export_name = concat!(symbol!(to_i128), stringify!($float)))]
            extern "C" fn to_i128(x: $float) -> i128 {
                let size = truncate(x.abs().into());
                if x < 0.0 {
                    0i128.saturating_sub_unsigned(size)
                } else {
                    0i128.saturating_add_unsigned(size)
                }
            }

            #[test]
            fn casts_match_the_host() {
                let tops = [1, 1 << 24 | 1, 1 << 53 | 1, u128::MAX];
                let ties = (0..128).flat_map(|shift| tops.map(|top: u128| top << shift));
                for n in ties.flat_map(|n| [n.wrapping_sub(1), n, n.wrapping_add(1)]) {
                    assert_eq!(
                        (from_u128(n), from_i128(n as i128)),
                        (n as $float, n as i128 as $float),
                        "{n}"
                    );
                    for x in [1.0, -1.0, 0.3, 2.0, $float::NAN].map(|factor| factor * n as $float) {
                        assert_eq!((to_u128(x), to_i128(x)), (x as u128, x as i128), "{x}");
                    }
                }
            }
        }
    };
}

of_float!(single, f32);
of_float!(double, f64);

/// # Safety
/// Both pointers must be valid for reads of `len` bytes.
#[unsafe(export_name = symbol!(memcmp))]
unsafe extern "C" fn memcmp(left: *const u8, right: *const u8, len: usize) -> i32 {
    let mut index = 0;
    while index < len {
        // SAFETY: the caller's promise.
        let difference = unsafe { i32::from(*left.add(index)) - i32::from(*right.add(index)) };
        if difference != 0 {
            return difference;
        }
        index += 1;
    }
    0
}
