//! The other forms of the operators: on references, beside a float, as assignments, and over iterators.

use core::iter::{Product, Sum};
use core::ops::{
    Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, RemAssign, Sub, SubAssign,
};

use super::{Decorated, Interval};
use crate::Float;

/// One form, which turns `$x` and `$y` into intervals.
macro_rules! form {
    (
        [$($generics:tt)*] $operator:ident $method:ident -> $output:ty,
        |$x:ident: $left:ty, $y:ident: $right:ty| $first:expr, $second:expr
    ) => {
        impl<$($generics)*> $operator<$right> for $left {
            type Output = $output;

            #[inline]
            #[track_caller]
            fn $method(self, $y: $right) -> $output {
                let $x = self;
                <$output as $operator>::$method($first, $second)
            }
        }
    };
}

/// A float on either side counts as a point.
macro_rules! forms {
    ($type:ident: $($operator:ident $method:ident, $assignment:ident $assign:ident;)*) => {$(
        form!([F: Float] $operator $method -> $type<F>, |x: $type<F>, y: &$type<F>| x, *y);
        form!([F: Float] $operator $method -> $type<F>, |x: &$type<F>, y: $type<F>| *x, y);
        form!([F: Float] $operator $method -> $type<F>, |x: &$type<F>, y: &$type<F>| *x, *y);
        form!([F: Float] $operator $method -> $type<F>, |x: $type<F>, y: F| x, $type::operand(y));
        form!([F: Float] $operator $method -> $type<F>, |x: &$type<F>, y: F| *x, $type::operand(y));
        form!([] $operator $method -> $type<f32>, |x: f32, y: $type<f32>| $type::operand(x), y);
        form!([] $operator $method -> $type<f64>, |x: f64, y: $type<f64>| $type::operand(x), y);

        impl<F: Float, T> $assignment<T> for $type<F>
        where
            Self: $operator<T, Output = Self>,
        {
            #[inline]
            #[track_caller]
            fn $assign(&mut self, other: T) {
                *self = $operator::$method(*self, other);
            }
        }
    )*};
}

macro_rules! folds {
    ($type:ident: $($trait:ident $method:ident, $start:ident $operator:tt;)*) => {$(
        impl<F: Float> $trait for $type<F> {
            #[inline]
            fn $method<I: Iterator<Item = Self>>(items: I) -> Self {
                items.fold(Self::$start, |total, item| total $operator item)
            }
        }

        impl<'a, F: Float> $trait<&'a Self> for $type<F> {
            #[inline]
            fn $method<I: Iterator<Item = &'a Self>>(items: I) -> Self {
                items.copied().$method()
            }
        }
    )*};
}

macro_rules! operators {
    ($($type:ident)*) => {$(
        forms! { $type:
            Add add, AddAssign add_assign;
            Sub sub, SubAssign sub_assign;
            Mul mul, MulAssign mul_assign;
            Div div, DivAssign div_assign;
            Rem rem, RemAssign rem_assign;
        }

        folds! { $type:
            Sum sum, ZERO +;
            Product product, ONE *;
        }

        impl<F: Float> Neg for &$type<F> {
            type Output = $type<F>;

            #[inline]
            fn neg(self) -> $type<F> {
                -*self
            }
        }
    )*};
}

operators!(Interval Decorated);
