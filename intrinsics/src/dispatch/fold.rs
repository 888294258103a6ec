//! `sum` and `product`, which add or multiply from left to right under the policy.

use core::marker::PhantomData;

use super::any_float::{AnyFloat, each_narrow, may_hold_narrow};
use super::arithmetic::op::{Kind, Operator};
use super::operand::{is, same};
use super::probe::TypeOf;
use crate::policy::Policy;

/// The type of a result that has yet to be computed.
pub struct Output<O>(PhantomData<fn() -> O>);

impl<O> Output<O> {
    pub const UNKNOWN: Self = Self(PhantomData);

    /// Lets inference learn the type.
    #[inline]
    pub fn is(&self, result: O) -> O {
        result
    }

    /// For code that never runs.
    pub const fn value(&self) -> O {
        unreachable!()
    }
}

#[inline]
fn folds<Item, O, F: AnyFloat>() -> bool {
    if const { has_layout::<O, F>() } {
        is::<O, F>() && (is::<Item, F>() || is::<Item, &F>())
    } else if const { has_layout::<O, Option<F>>() } {
        is::<O, Option<F>>() && (is::<Item, Option<F>>() || is::<Item, Option<&F>>())
    } else {
        false
    }
}

/// A test that keeps a debug build from compiling code for types that cannot be the same.
const fn has_layout<A, B>() -> bool {
    size_of::<A>() == size_of::<B>() && align_of::<A>() == align_of::<B>()
}

const fn may_hold<O, F>() -> bool {
    has_layout::<O, F>() || has_layout::<O, Option<F>>()
}

pub trait IteratorType {
    fn __gpu_math_folds<O>(&self, _: &Output<O>) -> bool;
}

impl<I: Iterator> IteratorType for TypeOf<I> {
    #[inline]
    fn __gpu_math_folds<O>(&self, _: &Output<O>) -> bool {
        macro_rules! attempt {
            ($narrow:ty) => {
                if const { may_hold_narrow::<O>() } && folds::<I::Item, O, $narrow>() {
                    return true;
                }
            };
        }
        each_narrow!(attempt);
        folds::<I::Item, O, f32>() || folds::<I::Item, O, f64>()
    }
}

/// Found only after [`IteratorType`], because it needs one more reference.
pub trait AnyType {
    #[inline]
    fn __gpu_math_folds<O>(&self, _: &Output<O>) -> bool {
        false
    }
}

impl<T: ?Sized> AnyType for &TypeOf<T> {}

pub trait IteratorFold: Iterator + Sized {
    #[inline]
    fn __gpu_math_fold<P: Policy, Op: Operator, O>(self) -> Option<O> {
        macro_rules! attempt {
            ($float:ty) => {
                if const { may_hold::<O, $float>() } && folds::<Self::Item, O, $float>() {
                    return fold::<P, Op, $float, Self, O>(self);
                }
            };
        }
        attempt!(f32);
        attempt!(f64);
        each_narrow!(attempt);
        None
    }
}

impl<I: Iterator> IteratorFold for I {}

/// Makes the branch that is not taken compile for other types, without moving them.
pub trait AnyFold {
    #[inline]
    fn __gpu_math_fold<P: Policy, Op: Operator, O>(&self) -> Option<O> {
        None
    }
}

impl<T: ?Sized> AnyFold for T {}

#[inline]
fn fold<P: Policy, Op: Operator, F: AnyFloat, I: Iterator, O>(items: I) -> Option<O> {
    let mut total = F::identity(const { matches!(Op::KIND, Kind::Add) });
    for item in items {
        let Some(term) = term::<I::Item, F>(&item) else { return same(None::<F>) };
        total = F::operate::<P, Op>(total, term);
    }
    if is::<O, F>() { same(total) } else { same(Some(total)) }
}

#[inline]
fn term<Item, F: AnyFloat>(item: &Item) -> Option<F> {
    let place = core::ptr::from_ref(item);
    // SAFETY: each read is of the type that `Item` is.
    unsafe {
        if is::<Item, Option<F>>() {
            *place.cast::<Option<F>>()
        } else if is::<Item, Option<&F>>() {
            (*place.cast::<Option<&F>>()).copied()
        } else {
            F::read(item)
        }
    }
}
