//! CUDA's arithmetic on 16-bit floats. It rounds to nearest under every policy, as the original does.

use gpu_math_intrinsics::dispatch::narrow;

use crate::narrow::{NarrowFloat, NarrowFormat};
use crate::policy::Rn;

macro_rules! operations {
    ($($name:ident($($x:ident),*) = $operation:expr;)*) => {$(
        #[doc = concat!("`__h", stringify!($name), "`.")]
        #[inline]
        pub fn $name<E: NarrowFormat>($($x: NarrowFloat<E>),*) -> NarrowFloat<E> {
            $operation($($x),*)
        }
    )*};
}

operations! {
    add(a, b) = narrow::add::<Rn, E>;
    sub(a, b) = narrow::sub::<Rn, E>;
    mul(a, b) = narrow::mul::<Rn, E>;
    neg(x) = narrow::neg;
    fma(a, b, c) = narrow::mul_add::<Rn, E>;
}
