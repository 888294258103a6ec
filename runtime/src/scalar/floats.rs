//! `Scalar` for `f32` and `f64`.
//!
//! The compiler treats this module as it does std. So the audit reports its operations under a
//! directed policy, and `deep` replaces them.

use gpu_math_intrinsics::with_constants;

use super::{Constant, Scalar, with_library_methods, with_std_methods};
use crate::forward::one_liners;
use crate::policy::Rn;
use crate::{Float, Number, Rounded};

gpu_math_protocol::anchor!(SCALAR_FLOATS);

mod library {
    use crate::Float;
    use crate::math::generic;
    use crate::policy::Rn;

    gpu_math_protocol::anchor!(SCALAR_LIBRARY);

    macro_rules! to_nearest {
        ($($name:ident)*) => {$(
            #[inline]
            pub fn $name<F: Float>(x: F) -> F {
                generic::$name::<Rn, F>(x)
            }
        )*};
    }

    super::with_library_methods!(to_nearest);
}

macro_rules! from_library {
    ($($name:ident)*) => {
        one_liners! { $(fn $name(self) -> Self = library::$name(self);)* }
    };
}

macro_rules! from_float {
    ($($name:ident)*) => {
        from_float! { $($name() -> Self;)* }
    };
    ($($name:ident($($x:ident: $type:ty),*) -> $result:ty;)*) => {
        one_liners! { $(fn $name(self $(, $x: $type)*) -> $result = Float::$name(self $(, $x)*);)* }
    };
}

macro_rules! nearest_constants {
    ([] $($function:ident $what:literal: $side:ident $name:ident;)*) => {
        $(const $name: Self = Rounded::<F, Rn>::$name.get();)*
    };
}

/// Constants and conversions give the nearest float under every policy, as a literal does.
impl<F: Float> Scalar for F {
    const ZERO: Self = <F as Float>::ZERO;
    const ONE: Self = <F as Float>::ONE;
    with_constants!(nearest_constants);
    one_liners! {
        fn from_constant(constant: Constant) -> Self = constant.round::<F, Rn>();
        fn from_number(number: impl Number) -> Self = Rounded::<F, Rn>::from_number(number).get();
        fn square(self) -> Self = self * self;
    }
    with_std_methods!(from_float);
    with_library_methods!(from_library);
}
