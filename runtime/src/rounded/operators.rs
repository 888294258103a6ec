//! Operators, comparisons, sums and products. A plain `F` beside an operator counts as a `Rounded`.

use core::cmp::Ordering;
use core::iter::{Product, Sum};
use core::ops::{
    Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, RemAssign, Sub, SubAssign,
};

use gpu_math_intrinsics::dispatch::negated;
use gpu_math_intrinsics::dispatch::op::{self, Operator};

use super::Rounded;
use crate::policy::Policy;
use crate::{Float, ops};

/// One form of an operator. `$a` and `$b` get the floats from the operands by their patterns.
macro_rules! operator {
    (
        $trait:ident $method:ident [$($generics:tt)*] $float:ident:
        $left:ty as $a:pat, $right:ty as $b:pat => $x:ident, $y:ident
    ) => {
        impl<$($generics)* P: Policy> $trait<$right> for $left {
            type Output = Rounded<$float, P>;

            #[inline]
            fn $method(self, other: $right) -> Rounded<$float, P> {
                let ($a, $b) = (self, other);
                Rounded::new(op::$trait::apply::<P, $float>($x, $y))
            }
        }
    };
}

macro_rules! operators {
    ($($trait:ident $method:ident, $assign_trait:ident $assign:ident;)*) => {$(
        operators!(@left $trait $method: Rounded<F, P> as Rounded(a, _) => a);
        operators!(@left $trait $method: &Rounded<F, P> as &Rounded(a, _) => a);
        operator!($trait $method [] f32: f32 as a, Rounded<f32, P> as Rounded(b, _) => a, b);
        operator!($trait $method [] f64: f64 as a, Rounded<f64, P> as Rounded(b, _) => a, b);
        operators!(@assign $trait $method $assign_trait $assign: Rounded<F, P>, &Rounded<F, P>, F);
    )*};
    (@left $trait:ident $method:ident: $left:ty as $pattern:pat => $a:ident) => {
        operator!($trait $method [F: Float,] F: $left as $pattern, Rounded<F, P> as Rounded(b, _) => $a, b);
        operator!($trait $method [F: Float,] F: $left as $pattern, &Rounded<F, P> as &Rounded(b, _) => $a, b);
        operator!($trait $method [F: Float,] F: $left as $pattern, F as b => $a, b);
    };
    (@assign $trait:ident $method:ident $assign_trait:ident $assign:ident: $($right:ty),*) => {$(
        impl<F: Float, P: Policy> $assign_trait<$right> for Rounded<F, P> {
            #[inline]
            fn $assign(&mut self, other: $right) {
                *self = $trait::$method(*self, other);
            }
        }
    )*};
}

operators! {
    Add add, AddAssign add_assign;
    Sub sub, SubAssign sub_assign;
    Mul mul, MulAssign mul_assign;
    Div div, DivAssign div_assign;
    Rem rem, RemAssign rem_assign;
}

impl<F: Float, P: Policy> Neg for Rounded<F, P> {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::new(negated(ops::flush::<P, F>(self.0)))
    }
}

impl<F: Float, P: Policy> Neg for &Rounded<F, P> {
    type Output = Rounded<F, P>;

    #[inline]
    fn neg(self) -> Rounded<F, P> {
        -*self
    }
}

macro_rules! comparisons {
    ($($right:ty as $pattern:pat => $b:ident;)*) => {$(
        impl<F: Float, P: Policy> PartialEq<$right> for Rounded<F, P> {
            #[inline]
            fn eq(&self, other: &$right) -> bool {
                self.partial_cmp(other) == Some(Ordering::Equal)
            }
        }

        impl<F: Float, P: Policy> PartialOrd<$right> for Rounded<F, P> {
            #[inline]
            fn partial_cmp(&self, &$pattern: &$right) -> Option<Ordering> {
                ops::compare::<P, F>(self.0, $b)
            }
        }
    )*};
}

comparisons! {
    Self as Rounded(other, _) => other;
    F as other => other;
}

macro_rules! folds {
    ($($trait:ident $method:ident: $start:ident $operator:tt;)*) => {$(
        folds!(@of $trait $method: $start $operator, [] Self);
        folds!(@of $trait $method: $start $operator, ['a,] &'a Self);
    )*};
    (@of $trait:ident $method:ident: $start:ident $operator:tt, [$($lifetime:tt)*] $item:ty) => {
        /// From left to right, with each step rounded.
        impl<$($lifetime)* F: Float, P: Policy> $trait<$item> for Rounded<F, P> {
            #[inline]
            fn $method<I: Iterator<Item = $item>>(items: I) -> Self {
                items.fold(Self::$start, |total, item| total $operator item)
            }
        }
    };
}

// As in std, an empty sum is -0.
folds! {
    Sum sum: NEG_ZERO +;
    Product product: ONE *;
}
