//! Recognising floats among values of unknown type.

use core::any::TypeId;
use core::mem::{MaybeUninit, transmute_copy};

use crate::Real;

/// Whether the types are the same, lifetimes aside.
#[inline]
pub fn is<A: ?Sized, B: 'static>() -> bool {
    typeid::of::<A>() == const { TypeId::of::<B>() }
}

/// `value` as a `B`, if that is its type. The `'static` bound leaves no lifetime to get wrong.
#[inline]
pub fn same<A: Copy + 'static, B>(value: A) -> Option<B> {
    if const { size_of::<A>() == size_of::<B>() } && is::<B, A>() {
        // SAFETY: the types are the same.
        return Some(unsafe { transmute_copy(&value) });
    }
    None
}

/// A pointer through which a method call reaches a float. A user's own `Deref` type is not one,
/// since it may have a `sin` of its own.
pub trait Pointer {
    type Target: ?Sized;
}

/// Implements [`Pointer`], and defines a function that reads a float through the same types.
macro_rules! pointers {
    ($read:ident: $($pointer:ty),* $(; $deeper:ty)?) => {
        $(impl<F: ?Sized> Pointer for $pointer {
            type Target = F;
        })*

        /// # Safety
        /// `place` must be valid for reads of the type that `id` names. It need not be aligned.
        #[inline(always)]
        unsafe fn $read<F: Real>(place: *const u8, id: TypeId) -> Option<F> {
            // SAFETY: each read is of the type that `id` names. `MaybeUninit` keeps the copy from
            // being dropped, and from claiming what it points to.
            unsafe {
                $(if id == const { TypeId::of::<$pointer>() } {
                    return Some(**place.cast::<MaybeUninit<$pointer>>().read_unaligned().assume_init_ref());
                })*
                $(if id == const { TypeId::of::<$deeper>() } {
                    return Some(**place.cast::<$deeper>().read_unaligned());
                })?
            }
            None
        }
    };
}

pointers!(through_reference: &F, &mut F; &&F);

#[cfg(feature = "std")]
pointers!(through_owner:
    std::boxed::Box<F>,
    std::rc::Rc<F>,
    std::sync::Arc<F>,
    core::cell::Ref<'_, F>,
    core::cell::RefMut<'_, F>,
    std::sync::MutexGuard<'_, F>,
    std::sync::RwLockReadGuard<'_, F>,
    std::sync::RwLockWriteGuard<'_, F>
);

/// The `F` that `*place` is, or that it reaches through a [`Pointer`] or two references.
///
/// # Safety
/// `place` must be valid for reads. It need not be aligned.
#[inline]
pub unsafe fn read_unaligned<T: ?Sized, F: Real>(place: *const T) -> Option<F> {
    let id = typeid::of::<T>();
    // SAFETY: the caller's promise, and `id` names `T`.
    unsafe {
        #[cfg(feature = "std")]
        if const { core::mem::needs_drop::<T>() } {
            return through_owner(place.cast(), id);
        }
        if id == const { TypeId::of::<F>() } {
            return Some(place.cast::<F>().read_unaligned());
        }
        through_reference(place.cast(), id)
    }
}

/// The `F` that `value` is, or that it reaches through a [`Pointer`] or two references.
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
