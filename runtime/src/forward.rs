//! Macros that give `Rounded` and the intervals their traits, from their inherent methods.

#![allow(unused_macros, unused_imports, reason = "each feature uses some of them")]

/// Trait methods that call the inherent method of the same name. A bare name takes `self` alone
/// and gives `Self`. A leading `&` is for the methods that take `&self`.
macro_rules! forward {
    ($($name:ident)*) => {
        forward! { $($name() -> Self;)* }
    };
    (&$($name:ident)*) => {
        forward! { &$($name() -> Self;)* }
    };
    ($($name:ident($($x:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[inline]
        fn $name(self $(, $x: $type)*) -> $result {
            Self::$name(self $(, $x)*)
        }
    )*};
    (&$($name:ident($($x:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[inline]
        fn $name(&self $(, $x: $type)*) -> $result {
            Self::$name(*self $(, $x)*)
        }
    )*};
}

/// Trait functions that give an associated constant.
macro_rules! constants {
    ($($function:ident: $constant:ident),* $(,)?) => {$(
        #[inline]
        fn $function() -> Self {
            Self::$constant
        }
    )*};
}

/// Trait methods of one expression each.
macro_rules! one_liners {
    ($(fn $name:ident $parameters:tt -> $result:ty = $body:expr;)*) => {$(
        #[inline]
        fn $name $parameters -> $result {
            $body
        }
    )*};
}

/// The functions that `num_traits::Float` and simba's `ComplexField` both declare.
macro_rules! elementary_functions {
    () => {
        forward!(sqrt cbrt exp exp2 exp_m1 ln ln_1p log2 log10);
        forward!(sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh);
        forward! {
            mul_add(factor: Self, addend: Self) -> Self;
            powf(exponent: Self) -> Self;
            log(base: Self) -> Self;
            hypot(other: Self) -> Self;
            sin_cos() -> (Self, Self);
        }
    };
}

/// The traits of `num-traits` that need only the type's constants and methods.
macro_rules! number_traits {
    ([@constants] $($function:ident $what:literal: $side:ident $name:ident;)*) => {
        $crate::forward::constants!($($name: $name),*);
    };
    ([$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> num_traits::Zero for $type {
            $crate::forward::constants!(zero: ZERO);
            one_liners! { fn is_zero(&self) -> bool = *self == Self::ZERO; }
        }

        impl<$($generics)*> num_traits::One for $type {
            $crate::forward::constants!(one: ONE);
        }

        impl<$($generics)*> num_traits::ConstZero for $type {
            const ZERO: Self = Self::ZERO;
        }

        impl<$($generics)*> num_traits::ConstOne for $type {
            const ONE: Self = Self::ONE;
        }

        impl<$($generics)*> num_traits::FloatConst for $type {
            gpu_math_intrinsics::with_constants!(number_traits @constants);
        }

        impl<$($generics)*> num_traits::Inv for $type {
            type Output = Self;

            one_liners! { fn inv(self) -> Self = Self::recip(self); }
        }

        impl<$($generics)*> num_traits::MulAdd for $type {
            type Output = Self;

            forward! { mul_add(factor: Self, addend: Self) -> Self; }
        }

        impl<$($generics)*> num_traits::MulAddAssign for $type {
            one_liners! {
                fn mul_add_assign(&mut self, factor: Self, addend: Self) -> () =
                    *self = Self::mul_add(*self, factor, addend);
            }
        }

        number_traits!(@powers [$($generics)*] $type: i8 powi, u8 powi, i16 powi, u16 powi, i32 powi, Self powf,);
    };
    (@powers [$($generics:tt)*] $type:ty: $exponent:ident $method:ident, $($rest:tt)*) => {
        impl<$($generics)*> num_traits::Pow<$exponent> for $type {
            type Output = Self;

            one_liners! { fn pow(self, exponent: $exponent) -> Self = Self::$method(self, exponent.into()); }
        }

        number_traits!(@powers [$($generics)*] $type: $($rest)*);
    };
    (@powers $generics:tt $type:ty:) => {};
}

/// The traits by which num-dual knows a type that has no derivatives of its own.
macro_rules! real_part {
    ([$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> num_dual::DualStruct for $type {
            type Real = Self;
            type Inner = Self;

            one_liners! {
                fn re(&self) -> Self = *self;
                fn from_inner(inner: &Self) -> Self = *inner;
            }
        }

        impl<$($generics)*> num_dual::Mappable<Self> for $type {
            type Output<O> = O;

            #[inline]
            fn map_dual<M: Fn(Self) -> O, O>(self, map: M) -> O {
                map(self)
            }
        }
    };
}

/// The body of `DualNum` for such a type, except the spherical Bessel functions.
macro_rules! dual_methods {
    () => {
        type Primitive = Self;
        type InnerDual = Self;
        const NDERIV: usize = 0;

        forward!(&recip sqrt cbrt exp exp2 exp_m1 ln ln_1p log2 log10);
        forward!(&sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh);
        forward! {
            &mul_add(factor: Self, addend: Self) -> Self;
            powi(n: i32) -> Self;
            powf(exponent: Self) -> Self;
            log(base: Self) -> Self;
            atan2(other: Self) -> Self;
            sin_cos() -> (Self, Self);
        }
        one_liners! {
            fn from_re(real: Self) -> Self = real;
            fn scale(self, factor: &Self) -> Self = self * factor;
            fn powd(&self, exponent: Self) -> Self = Self::powf(*self, exponent);
        }
    };
}

/// simba's `Field`, as a vector of one lane.
macro_rules! field {
    ([$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> simba::simd::SimdValue for $type {
            const LANES: usize = 1;
            type Element = Self;
            type SimdBool = bool;

            one_liners! {
                fn splat(value: Self) -> Self = value;
                fn extract(&self, _lane: usize) -> Self = *self;
                fn replace(&mut self, _lane: usize, value: Self) -> () = *self = value;
                fn select(self, condition: bool, other: Self) -> Self = if condition { self } else { other };
            }

            #[inline]
            unsafe fn extract_unchecked(&self, lane: usize) -> Self {
                self.extract(lane)
            }

            #[inline]
            unsafe fn replace_unchecked(&mut self, lane: usize, value: Self) {
                self.replace(lane, value);
            }
        }

        impl<$($generics)*> simba::simd::PrimitiveSimdValue for $type {}
        impl<$($generics)*> simba::scalar::Field for $type {}
    };
}

pub(crate) use {
    constants, dual_methods, elementary_functions, field, forward, number_traits, one_liners,
    real_part,
};
