//! What the operators need of a float of any width.

use super::arithmetic::op::Operator;
use super::operand::{Operand, read, read_reference};
use crate::narrow::{NarrowFloat, NarrowFormat, operations};
use crate::policy::Policy;
use crate::real::negated;
use crate::{Real, ops};

/// `f32`, `f64` or a narrow float.
pub trait AnyFloat: Copy + 'static {
    /// The operator `Op`.
    fn operate<P: Policy, Op: Operator>(a: Self, b: Self) -> Self;
    /// `a * b + c`, with the product and `c` negated as the flags say.
    fn fused<P: Policy>(a: Self, b: Self, c: Self, negate: [bool; 2]) -> Self;
    /// The float that `value` is or points to.
    fn read<T>(value: &T) -> Option<Self>;
    /// The float that `operand` holds.
    fn of(operand: Operand) -> Option<Self>;
    /// The sum of no terms, which is -0 as in std, or else their product.
    fn identity(is_sum: bool) -> Self;
}

impl<F: Real> AnyFloat for F {
    #[inline]
    fn operate<P: Policy, Op: Operator>(a: F, b: F) -> F {
        Op::apply::<P, F>(a, b)
    }

    #[inline]
    fn fused<P: Policy>(a: F, b: F, c: F, negate: [bool; 2]) -> F {
        let (a, c) =
            (if negate[0] { negated(a) } else { a }, if negate[1] { negated(c) } else { c });
        ops::fma::<P, F>(a, b, c)
    }

    #[inline]
    fn read<T>(value: &T) -> Option<F> {
        read(value)
    }

    #[inline]
    fn of(operand: Operand) -> Option<F> {
        operand.get()
    }

    #[inline]
    fn identity(is_sum: bool) -> F {
        F::exactly(if is_sum { -0.0 } else { 1.0 })
    }
}

impl<E: NarrowFormat> AnyFloat for NarrowFloat<E> {
    #[inline]
    fn operate<P: Policy, Op: Operator>(a: Self, b: Self) -> Self {
        Op::apply_narrow::<P, E>(a, b)
    }

    #[inline]
    fn fused<P: Policy>(a: Self, b: Self, c: Self, negate: [bool; 2]) -> Self {
        let (a, c) = (if negate[0] { -a } else { a }, if negate[1] { -c } else { c });
        operations::mul_add::<P, E>(a, b, c)
    }

    #[inline]
    fn read<T>(value: &T) -> Option<Self> {
        read_reference(value)
    }

    #[inline]
    fn of(operand: Operand) -> Option<Self> {
        operand.get_narrow()
    }

    #[inline]
    fn identity(is_sum: bool) -> Self {
        if is_sum { Self::NEG_ZERO } else { Self::ONE }
    }
}

/// Runs `$attempt!(type)` for each narrow float.
macro_rules! each_narrow {
    ($attempt:ident) => {
        $attempt!($crate::f16);
        $attempt!($crate::bf16);
        $attempt!($crate::f8e4m3);
        $attempt!($crate::f8e5m2);
    };
}

pub(super) use each_narrow;

/// Whether `T` has the size of a narrow float. Code for other types then instantiates nothing for them.
pub const fn may_be_narrow<T>() -> bool {
    matches!(size_of::<T>(), 1 | 2)
}

/// Whether `T` may be a narrow float, or a pair or an `Option` of them. An f32 has more alignment.
pub const fn may_hold_narrow<T>() -> bool {
    align_of::<T>() <= 2 && matches!(size_of::<T>(), 1 | 2 | 4)
}
