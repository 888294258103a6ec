//! Operators and casts.

use core::borrow::Borrow;

use super::any_float::{AnyFloat, each_narrow, may_be_narrow};
use super::operand::{Operand, is, operand, read, same, update};
use crate::Real;
use crate::backend::Conversion;
use crate::ops;
use crate::policy::Policy;
use crate::real::negated;
use crate::soft::Unpacked;
use op::Operator;

pub mod op {
    use super::super::operand::same;
    use super::{Policy, Real, ops};
    use crate::narrow::{NarrowFloat, NarrowFormat, operations};

    /// An operator, named for the `match` in const code, which cannot call trait methods.
    pub enum Kind {
        Add,
        Sub,
        Mul,
        Div,
        Rem,
    }

    pub trait Operator {
        const KIND: Kind;

        fn apply<P: Policy, F: Real>(a: F, b: F) -> F;
        fn apply_narrow<P: Policy, E: NarrowFormat>(
            a: NarrowFloat<E>,
            b: NarrowFloat<E>,
        ) -> NarrowFloat<E>;
    }

    macro_rules! operators {
        ($($name:ident: $kind:ident = $function:expr, $narrow:expr;)*) => {$(
            pub struct $name;

            impl Operator for $name {
                const KIND: Kind = Kind::$kind;

                #[inline]
                fn apply<P: Policy, F: Real>(a: F, b: F) -> F {
                    $function(a, b)
                }

                #[inline]
                fn apply_narrow<P: Policy, E: NarrowFormat>(a: NarrowFloat<E>, b: NarrowFloat<E>) -> NarrowFloat<E> {
                    $narrow(a, b)
                }
            }
        )*};
    }

    operators! {
        Add: Add = ops::add::<P, F>, operations::add::<P, E>;
        Sub: Sub = ops::sub::<P, F>, operations::sub::<P, E>;
        Mul: Mul = ops::mul::<P, F>, operations::mul::<P, E>;
        Div: Div = ops::div::<P, F>, operations::div::<P, E>;
        Rem: Rem = crate::math::generic::fmod::<P, F>, operations::rem::<E>;
        FastDiv: Div = fast_div::<P, F>, operations::div::<P, E>;
    }

    #[inline]
    fn fast_div<P: Policy, F: Real>(a: F, b: F) -> F {
        let fast = || same(crate::fast::div::<P>(same(a)?, same(b)?));
        fast().unwrap_or_else(|| ops::div::<P, F>(a, b))
    }
}

/// Returns `$body`, with `F` as the float that `$output` is. The size test keeps other types from
/// instantiating float code at all, which is what debug builds need.
macro_rules! if_float {
    ($output:ty, $body:expr) => {
        if const { size_of::<$output>() == size_of::<f32>() } {
            type F = f32;
            if is::<$output, F>() { $body } else { None }
        } else if const { size_of::<$output>() == size_of::<f64>() } {
            type F = f64;
            if is::<$output, F>() { $body } else { None }
        } else {
            None
        }
    };
}

/// The same, but `F` may also be a narrow float.
macro_rules! if_any_float {
    ($output:ty, $body:expr) => {
        if const { may_be_narrow::<$output>() } {
            macro_rules! attempt {
                ($narrow:ty) => {
                    if const { size_of::<$output>() == size_of::<$narrow>() }
                        && is::<$output, $narrow>()
                    {
                        type F = $narrow;
                        return $body;
                    }
                };
            }
            each_narrow!(attempt);
            None
        } else {
            if_float!($output, $body)
        }
    };
}

/// Whether `T` has the size of a float or of a reference.
pub(super) const fn may_be_operand<T>() -> bool {
    let size = size_of::<T>();
    may_be_narrow::<T>()
        || size == size_of::<f32>()
        || size == size_of::<f64>()
        || size == size_of::<usize>()
}

/// Whether `T` has the size of `F`, or is like a reference: as large as one, with a value to spare.
const fn may_be_or_refer_to<T, F>() -> bool {
    let size = size_of::<T>();
    size == size_of::<F>() || size == size_of::<usize>() && size_of::<Option<T>>() == size
}

#[inline]
pub(super) fn try_binary<P: Policy, Op: Operator, A, B, O>(a: &A, b: &B) -> Option<O> {
    if_any_float!(O, both::<P, Op, F, O>(F::read(a), F::read(b)))
}

#[inline]
fn both<P: Policy, Op: Operator, F: AnyFloat, O>(a: Option<F>, b: Option<F>) -> Option<O> {
    same(F::operate::<P, Op>(a?, b?))
}

/// Copies of the operands of `a * b`, or of `-(a * b)`.
#[derive(Clone, Copy)]
pub struct Factors([Operand; 2], bool);

impl Factors {
    #[inline]
    pub fn new<A, B>(a: &A, b: &B, is_negated: bool) -> Self {
        Self([operand(a), operand(b)], is_negated)
    }

    /// The product plus `c`, with each negated as the flags say. `None` unless the factors are `F`.
    #[inline]
    fn fma<P: Policy, F: AnyFloat>(self, c: F, negate: [bool; 2]) -> Option<F> {
        let Self([a, b], is_negated) = self;
        Some(F::fused::<P>(F::of(a)?, F::of(b)?, c, [negate[0] != is_negated, negate[1]]))
    }
}

#[inline]
pub fn try_fma<P: Policy, C, O>(factors: Factors, c: &C, negate: [bool; 2]) -> Option<O> {
    if_any_float!(O, same(factors.fma::<P, F>(F::read(c)?, negate)?))
}

#[inline]
pub fn try_neg<P: Policy, A, O>(a: &A) -> Option<O> {
    if_float!(O, same(negated(ops::flush::<P, F>(read(a)?))))
}

/// The factors of the right side of an assignment, or `()` if it is not to be fused.
pub trait Fusion: Copy {
    /// `old` plus or minus the product.
    #[inline]
    fn onto<P: Policy, F: AnyFloat>(self, _old: F, _subtracts: bool) -> Option<F> {
        None
    }
}

impl Fusion for () {}

impl Fusion for Factors {
    #[inline]
    fn onto<P: Policy, F: AnyFloat>(self, old: F, subtracts: bool) -> Option<F> {
        self.fma::<P, F>(old, [subtracts, false])
    }
}

/// `*place op= value`, fused if `value` is the product of float `factors`. Says if it was done.
#[inline]
pub fn try_assign<P: Policy, Op: Operator, T: ?Sized, A>(
    place: &mut T,
    value: &A,
    factors: impl Fusion,
) -> bool {
    macro_rules! attempt {
        ($float:ty) => {
            if const { may_be_or_refer_to::<A, $float>() } && is::<T, $float>() {
                // SAFETY: `T` is this type.
                let place = unsafe { &mut *(&raw mut *place).cast::<$float>() };
                let Some(new) = updated::<P, Op, $float, A>(*place, value, factors) else {
                    return false;
                };
                *place = new;
                return true;
            }
        };
    }
    attempt!(f32);
    attempt!(f64);
    each_narrow!(attempt);
    false
}

/// The receiver of `x.add_assign(y)` and its kin. Method lookup reborrows or borrows it, as it does
/// for the native call.
pub trait Assignee {
    /// Does the assignment if the receiver is a float whose declared type has the operator's trait.
    /// `W` says whether it has, as for [`receiver`](super::receiver).
    #[inline]
    fn __gpu_math_assign<P: Policy, Op: Operator, W, O>(
        &mut self,
        value: Operand,
        _: Option<W>,
    ) -> Option<O> {
        macro_rules! attempt {
            ($float:ty) => {
                if let Some(value) = AnyFloat::of(value)
                    && update(self, |old| <$float>::operate::<P, Op>(old, value))
                {
                    return same(());
                }
            };
        }
        if const { size_of::<W>() != 0 } && is::<O, ()>() {
            attempt!(f32);
            attempt!(f64);
            each_narrow!(attempt);
        }
        None
    }
}

impl<T: ?Sized> Assignee for T {}

/// What [`try_assign`] would store in a [`Field`](super::Field) that holds `old`.
#[inline]
pub fn try_update<P: Policy, Op: Operator, T, A>(
    old: impl Borrow<T>,
    value: &A,
    factors: impl Fusion,
) -> Option<T> {
    if_any_float!(T, same(updated::<P, Op, F, A>(F::read::<T>(old.borrow())?, value, factors)?))
}

#[inline]
fn updated<P: Policy, Op: Operator, F: AnyFloat, A>(
    old: F,
    value: &A,
    factors: impl Fusion,
) -> Option<F> {
    match factors.onto::<P, F>(old, const { matches!(Op::KIND, op::Kind::Sub) }) {
        None => Some(F::operate::<P, Op>(old, F::read(value)?)),
        fused => fused,
    }
}

/// The casts that a policy affects. The rest are exact, or truncate whatever the policy.
#[inline]
pub fn try_cast<P: Policy, A, O>(a: &A) -> Option<O> {
    if_float!(O, {
        macro_rules! from {
            ($($source:ty => |$x:ident| $result:expr;)*) => {$(
                if const { size_of::<A>() == size_of::<$source>() } && is::<A, $source>() {
                    // SAFETY: `A` is this type.
                    let $x = unsafe { *core::ptr::from_ref(a).cast::<$source>() };
                    return same($result);
                }
            )*};
        }
        from! {
            f64 => |x| ops::narrow::<P>(x);
            f32 => |x| ops::widen::<P>(x);
            i32 => |n| Conversion::<F>::to_float::<P>(n);
            u32 => |n| Conversion::<F>::to_float::<P>(n);
            i64 => |n| Conversion::<F>::to_float::<P>(n);
            u64 => |n| Conversion::<F>::to_float::<P>(n);
            isize => |n| Conversion::<F>::to_float::<P>(n as i64);
            usize => |n| Conversion::<F>::to_float::<P>(n as u64);
            i128 => |n| from_wide::<P, F>(n < 0, n.unsigned_abs());
            u128 => |n| from_wide::<P, F>(false, n);
        }
        None
    })
}

#[inline]
fn from_wide<P: Policy, F: Real>(negative: bool, magnitude: u128) -> F {
    F::decode(Unpacked::finite(negative, magnitude, 0).round::<P>(F::FORMAT))
}
