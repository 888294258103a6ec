//! Recognising floats among values of unknown type.

use core::marker::PhantomData;
use core::mem::{ManuallyDrop, transmute_copy};

use crate::Real;

/// Whether the types are the same, lifetimes aside.
#[inline]
pub fn is<A: ?Sized, B: ?Sized>() -> bool {
    typeid::of::<A>() == typeid::of::<B>()
}

/// `value` as a `B`, if that is its type. The `'static` bound leaves no lifetime to get wrong.
#[inline]
pub fn same<A: Copy + 'static, B>(value: A) -> Option<B> {
    if const { size_of::<A>() == size_of::<B>() } && is::<A, B>() {
        // SAFETY: the types are the same.
        return Some(unsafe { transmute_copy(&value) });
    }
    None
}

/// The `F` that `*place` is, or that it reaches through references or one of std's pointers.
///
/// # Safety
/// `place` must be valid for reads. It need not be aligned.
#[inline]
pub unsafe fn read_unaligned<T: ?Sized, F: Real>(place: *const T) -> Option<F> {
    macro_rules! through {
        ($value:ident: $($type:ty => $float:expr),* $(,)?) => {$(
            if is::<T, $type>() {
                // SAFETY: `T` is this type, and the copy is neither dropped nor written through.
                let $value = unsafe { place.cast::<ManuallyDrop<$type>>().read_unaligned() };
                return Some($float);
            }
        )*};
    }
    through!(x: F => *x, &F => **x, &&F => ***x);
    if is::<T, &mut F>() {
        // SAFETY: the two kinds of reference have the same layout.
        return Some(*unsafe { place.cast::<&F>().read_unaligned() });
    }
    #[cfg(feature = "std")]
    if const { core::mem::needs_drop::<T>() } {
        // SAFETY: the caller's promise.
        return unsafe { through_owner(place) };
    }
    None
}

/// A user's own `Deref` type is not followed, since it may have a `sin` of its own.
///
/// # Safety
/// `place` must be valid for reads. It need not be aligned.
#[cfg(feature = "std")]
#[inline]
unsafe fn through_owner<T: ?Sized, F: Real>(place: *const T) -> Option<F> {
    use core::cell::{Ref, RefMut};
    use std::sync::{Arc, MutexGuard, RwLockReadGuard, RwLockWriteGuard};
    macro_rules! owners {
        ($($owner:ty),*) => {$(
            if is::<T, $owner>() {
                // SAFETY: `T` is this type. Rust calls no method through an unaligned one, since
                // that borrows it.
                return Some(**unsafe { &*place.cast::<$owner>() });
            }
        )*};
    }
    owners!(std::boxed::Box<F>, std::rc::Rc<F>, Arc<F>, Ref<'_, F>, RefMut<'_, F>);
    owners!(MutexGuard<'_, F>, RwLockReadGuard<'_, F>, RwLockWriteGuard<'_, F>);
    None
}

/// The `F` that `value` is, or that it reaches through references or one of std's pointers.
#[inline]
pub fn read<T: ?Sized, F: Real>(value: &T) -> Option<F> {
    // SAFETY: it is a reference.
    unsafe { read_unaligned(value) }
}

/// A copy of an operand, if it has a type that a float method takes.
#[derive(Clone, Copy)]
pub enum Operand {
    F32(f32),
    F64(f64),
    I32(i32),
    Other,
}

impl Operand {
    #[inline]
    pub(super) fn get<T>(self) -> Option<T> {
        match self {
            Self::F32(x) => same(x),
            Self::F64(x) => same(x),
            Self::I32(n) => same(n),
            Self::Other => None,
        }
    }
}

#[inline]
pub fn operand<T: ?Sized>(value: &T) -> Operand {
    // SAFETY: it is a reference.
    unsafe { operand_unaligned(value) }
}

/// For a field, which cannot be borrowed if its struct is packed.
///
/// # Safety
/// `place` must be valid for reads. It need not be aligned.
#[inline]
pub unsafe fn operand_unaligned<T: ?Sized>(place: *const T) -> Operand {
    // SAFETY: the caller's promise, and the last read is of the type that `T` is.
    unsafe {
        if let Some(x) = read_unaligned(place) {
            Operand::F32(x)
        } else if let Some(x) = read_unaligned(place) {
            Operand::F64(x)
        } else if is::<T, i32>() {
            Operand::I32(place.cast::<i32>().read_unaligned())
        } else {
            Operand::Other
        }
    }
}

/// A type, as a value.
pub struct TypeOf<T: ?Sized>(PhantomData<fn(&T)>);

impl<T: ?Sized> TypeOf<T> {
    pub const UNKNOWN: Self = Self(PhantomData);

    /// Lets inference learn the type from code that never runs.
    #[inline]
    pub fn learn(&self, _: *const T) {}
}

#[inline]
pub const fn type_of<T: ?Sized>(_: *const T) -> TypeOf<T> {
    TypeOf::UNKNOWN
}

#[inline]
pub fn is_float<T: ?Sized>(_: TypeOf<T>) -> bool {
    is::<T, f32>() || is::<T, f64>()
}

/// Whether a function item belongs to a float, as `Alias::sin` does and `Table::sin` does not.
#[inline]
pub fn is_float_function<F>(_: &F) -> bool {
    // Eight bytes at once, so that the comparison folds with no call to `memcmp`.
    let Some(&prefix) = core::any::type_name::<F>().as_bytes().first_chunk() else { return false };
    macro_rules! any_of {
        ($($text:literal)*) => {
            $(u64::from_ne_bytes(prefix) == const { u64::from_ne_bytes(*$text) })||*
        };
    }
    any_of!(b"<f32 as " b"<f64 as " b"<&f32 as" b"<&f64 as" b"std::f32" b"std::f64" b"core::f3" b"core::f6")
}
