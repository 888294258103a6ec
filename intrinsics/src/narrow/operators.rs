//! Operators, comparisons, sums and products, as unannotated code has them.

use core::cmp::Ordering;
use core::iter::{Product, Sum};
use core::ops::{
    Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, RemAssign, Sub, SubAssign,
};

use super::operations::{self, Plain};
use super::{NarrowFloat, NarrowFormat};

macro_rules! operators {
    ($($trait:ident $method:ident, $assign_trait:ident $assign:ident = $operation:expr;)*) => {$(
        operators!(@binary $trait $method = $operation, NarrowFloat<E>, NarrowFloat<E>);
        operators!(@binary $trait $method = $operation, NarrowFloat<E>, &NarrowFloat<E>);
        operators!(@binary $trait $method = $operation, &NarrowFloat<E>, NarrowFloat<E>);
        operators!(@binary $trait $method = $operation, &NarrowFloat<E>, &NarrowFloat<E>);
        operators!(@assign $assign_trait $assign = $trait::$method, NarrowFloat<E>);
        operators!(@assign $assign_trait $assign = $trait::$method, &NarrowFloat<E>);
    )*};
    (@binary $trait:ident $method:ident = $operation:expr, $left:ty, $right:ty) => {
        impl<E: NarrowFormat> $trait<$right> for $left {
            type Output = NarrowFloat<E>;

            #[inline]
            fn $method(self, other: $right) -> NarrowFloat<E> {
                $operation(NarrowFloat(self.0), NarrowFloat(other.0))
            }
        }
    };
    (@assign $trait:ident $method:ident = $operator:expr, $right:ty) => {
        impl<E: NarrowFormat> $trait<$right> for NarrowFloat<E> {
            #[inline]
            fn $method(&mut self, other: $right) {
                *self = $operator(*self, other);
            }
        }
    };
}

operators! {
    Add add, AddAssign add_assign = operations::add::<Plain, E>;
    Sub sub, SubAssign sub_assign = operations::sub::<Plain, E>;
    Mul mul, MulAssign mul_assign = operations::mul::<Plain, E>;
    Div div, DivAssign div_assign = operations::div::<Plain, E>;
    Rem rem, RemAssign rem_assign = operations::rem::<E>;
}

impl<E: NarrowFormat> Neg for NarrowFloat<E> {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        operations::neg(self)
    }
}

impl<E: NarrowFormat> Neg for &NarrowFloat<E> {
    type Output = NarrowFloat<E>;

    #[inline]
    fn neg(self) -> NarrowFloat<E> {
        -*self
    }
}

impl<E: NarrowFormat> PartialEq for NarrowFloat<E> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        operations::eq(*self, *other)
    }
}

impl<E: NarrowFormat> PartialOrd for NarrowFloat<E> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        operations::partial_cmp(*self, *other)
    }

    #[inline]
    fn lt(&self, other: &Self) -> bool {
        operations::lt(*self, *other)
    }

    #[inline]
    fn le(&self, other: &Self) -> bool {
        operations::le(*self, *other)
    }

    #[inline]
    fn gt(&self, other: &Self) -> bool {
        other < self
    }

    #[inline]
    fn ge(&self, other: &Self) -> bool {
        other <= self
    }
}

macro_rules! fold {
    ($trait:ident $method:ident [$($lifetime:lifetime)?] $item:ty: $start:ident $operator:tt) => {
        impl<$($lifetime,)? E: NarrowFormat> $trait<$item> for NarrowFloat<E> {
            #[inline]
            fn $method<I: Iterator<Item = $item>>(terms: I) -> Self {
                terms.fold(Self::$start, |so_far, term| so_far $operator term)
            }
        }
    };
}

fold!(Sum sum [] Self: NEG_ZERO +);
fold!(Sum sum ['a] &'a Self: NEG_ZERO +);
fold!(Product product [] Self: ONE *);
fold!(Product product ['a] &'a Self: ONE *);
