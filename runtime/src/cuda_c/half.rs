//! Arithmetic on 16-bit floats. Each operation rounds once, to nearest, and never flushes.

use crate::policy::{Rd, Rn, Ru};
use crate::{bf16, f16, ops};

/// [`struct@f16`] or [`bf16`].
pub trait Half: Copy {
    #[doc(hidden)]
    fn widen(self) -> f32;
    #[doc(hidden)]
    fn narrow(x: f32) -> Self;
}

macro_rules! halves {
    ($($half:ty)*) => {$(
        impl Half for $half {
            #[inline]
            fn widen(self) -> f32 {
                self.to_f32()
            }

            #[inline]
            fn narrow(x: f32) -> Self {
                Self::from_f32::<Rn>(x)
            }
        }
    )*};
}

halves!(f16 bf16);

// An f32 has more than twice the digits, so rounding twice gives what rounding once does.
macro_rules! operations {
    ($($name:ident)*) => {$(
        #[doc = concat!("`__h", stringify!($name), "`.")]
        #[inline]
        pub fn $name<H: Half>(a: H, b: H) -> H {
            H::narrow(ops::$name::<Rn, f32>(a.widen(), b.widen()))
        }
    )*};
}

operations!(add sub mul);

/// `__hneg`.
#[inline]
pub fn neg<H: Half>(x: H) -> H {
    H::narrow(f32::from_bits(x.widen().to_bits() ^ 1 << 31))
}

/// `__hfma`.
#[inline]
pub fn fma<H: Half>(a: H, b: H, c: H) -> H {
    let (a, b, c) = (a.widen(), b.widen(), c.widen());
    // Of the two neighbours, the odd one is never a tie in the narrower format.
    let (below, above) = (ops::fma::<Rd, f32>(a, b, c), ops::fma::<Ru, f32>(a, b, c));
    H::narrow(if below.to_bits() & 1 == 1 { below } else { above })
}
