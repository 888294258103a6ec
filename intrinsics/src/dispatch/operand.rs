//! Recognising floats among values of unknown type.

use core::any::TypeId;
use core::borrow::Borrow;
use core::mem::needs_drop;

use crate::{bf16, f8e4m3, f8e5m2, f16};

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
        return Some(unsafe { (&raw const value).cast::<B>().read() });
    }
    None
}

/// `value` under another name for its type.
///
/// # Safety
/// `A` and `B` must be the same type, lifetimes included.
#[inline]
pub unsafe fn renamed<A: Copy, B>(value: A) -> B {
    // SAFETY: the caller's promise.
    unsafe { (&raw const value).cast::<B>().read() }
}

/// A pointer through which a method call reaches a float. A user's own `Deref` type is not one,
/// since it may have a `sin` of its own.
pub trait Pointer {
    type Target: ?Sized;
}

/// Implements [`Pointer`], and defines a function that reads a float through the same types, or
/// through a reference to one of them.
macro_rules! pointers {
    ($read:ident: $($pointer:ty $(where F: $bound:path)?),*) => {
        $(impl<F: ?Sized> Pointer for $pointer $(where F: $bound)? {
            type Target = F;
        })*

        /// # Safety
        /// `place` must point to a value of the type that `id` names.
        #[cfg_attr(debug_assertions, inline)]
        #[cfg_attr(not(debug_assertions), inline(always))]
        unsafe fn $read<F: Copy + 'static>(place: *const u8, id: TypeId) -> Option<F> {
            // SAFETY: each read is of the type that `id` names.
            unsafe {
                $(if id == const { TypeId::of::<$pointer>() } {
                    return Some(**place.cast::<$pointer>());
                })*
                $(if id == const { TypeId::of::<&$pointer>() } {
                    return Some(***place.cast::<&$pointer>());
                })*
            }
            None
        }
    };
}

pointers!(through_reference: &F, &mut F);

pointers!(through_guard: core::cell::Ref<'_, F>, core::cell::RefMut<'_, F>);

#[cfg(feature = "std")]
pointers!(through_owner:
    std::boxed::Box<F>,
    std::rc::Rc<F>,
    std::sync::Arc<F>,
    std::sync::LazyLock<F> where F: Sized,
    std::sync::MutexGuard<'_, F>,
    std::sync::RwLockReadGuard<'_, F>,
    std::sync::RwLockWriteGuard<'_, F>
);

/// The `F` that `value` is, or that it reaches through a [`Pointer`] or two references.
#[inline]
pub fn read<T: ?Sized, F: Copy + 'static>(value: &T) -> Option<F> {
    // SAFETY: the place comes from a reference, and the id names its type.
    unsafe { read_at(value as *const T as _, typeid::of::<T>(), const { needs_drop::<T>() }) }
}

/// [`read`] for a narrow float, which may lie only behind references. Every crate that calls a method
/// compiles this for each format, and the other pointers would add much to that.
#[inline]
pub fn read_reference<T: ?Sized, F: Copy + 'static>(value: &T) -> Option<F> {
    // SAFETY: the place comes from a reference, and the id names its type.
    unsafe { read_reference_at(value as *const T as _, typeid::of::<T>()) }
}

/// # Safety
/// As for [`read_at`].
#[cfg_attr(debug_assertions, inline)]
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn read_reference_at<F: Copy + 'static>(place: *const u8, id: TypeId) -> Option<F> {
    // SAFETY: the caller's promise.
    unsafe {
        if id == const { TypeId::of::<F>() } {
            return Some(*place.cast::<F>());
        }
        through_reference(place, id)
    }
}

/// The work of [`read`], which a debug build then compiles once and not for each type. Guards and
/// owning pointers are tried only if it `may_own`, which spares integer code those comparisons.
///
/// # Safety
/// `place` must point to a value of the type that `id` names.
#[cfg_attr(debug_assertions, inline)]
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn read_at<F: Copy + 'static>(place: *const u8, id: TypeId, may_own: bool) -> Option<F> {
    // SAFETY: the caller's promise.
    unsafe {
        if let found @ Some(_) = read_reference_at(place, id) {
            return found;
        }
        if !may_own {
            return None;
        }
        #[cfg(feature = "std")]
        if let found @ Some(_) = through_owner(place, id) {
            return found;
        }
        through_guard(place, id)
    }
}

/// Changes the `F` that `place` is, or that it lends for writing, and says whether there was one.
#[inline]
pub fn update<T: ?Sized, F: Copy + 'static>(place: &mut T, change: impl FnOnce(F) -> F) -> bool {
    macro_rules! through {
        ($($type:ty $(: $star:tt)?),*) => {$(
            if is::<T, $type>() {
                // SAFETY: `T` is this type.
                let float: &mut F = unsafe { &mut $($star)? *(&raw mut *place).cast::<$type>() };
                *float = change(*float);
                return true;
            }
        )*};
    }
    through!(F, &mut F: *, core::cell::RefMut<'_, F>: *);
    #[cfg(feature = "std")]
    through!(std::boxed::Box<F>: *, std::sync::MutexGuard<'_, F>: *, std::sync::RwLockWriteGuard<'_, F>: *);
    false
}

/// A copy of an operand, if it has a type that a float method takes.
#[derive(Clone, Copy)]
pub enum Operand {
    F32(f32),
    F64(f64),
    I32(i32),
    F16(f16),
    Bf16(bf16),
    E4M3(f8e4m3),
    E5M2(f8e5m2),
    Other,
}

impl Operand {
    #[inline]
    pub(super) fn get<T>(self) -> Option<T> {
        match self {
            Self::F32(x) => same(x),
            Self::F64(x) => same(x),
            Self::I32(n) => same(n),
            _ => None,
        }
    }

    /// [`Self::get`] for an operand of a narrow float's method.
    #[inline]
    pub(super) fn get_narrow<T>(self) -> Option<T> {
        match self {
            Self::F16(x) => same(x),
            Self::Bf16(x) => same(x),
            Self::E4M3(x) => same(x),
            Self::E5M2(x) => same(x),
            Self::I32(n) => same(n),
            _ => None,
        }
    }
}

#[inline]
pub fn operand<T: ?Sized>(value: &T) -> Operand {
    // SAFETY: the place comes from a reference, and the id names its type.
    unsafe { operand_at(value as *const T as _, typeid::of::<T>(), const { needs_drop::<T>() }) }
}

/// [`operand`] for the receiver of a float's method, which may also be a `&Box<f32>` or the like.
#[inline]
pub(super) fn dereferenced<T: ?Sized>(value: &T) -> Operand {
    // SAFETY: the place comes from a reference, and the id names its type.
    unsafe { operand_at(value as *const T as _, typeid::of::<T>(), true) }
}

/// # Safety
/// As for [`read_at`].
#[cfg_attr(debug_assertions, inline)]
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn operand_at(place: *const u8, id: TypeId, may_own: bool) -> Operand {
    // SAFETY: the caller's promise.
    unsafe {
        if let Some(x) = read_at(place, id, may_own) {
            Operand::F32(x)
        } else if let Some(x) = read_at(place, id, may_own) {
            Operand::F64(x)
        } else if id == const { TypeId::of::<i32>() } {
            Operand::I32(*place.cast())
        } else if let Some(x) = read_reference_at(place, id) {
            Operand::F16(x)
        } else if let Some(x) = read_reference_at(place, id) {
            Operand::Bf16(x)
        } else if let Some(x) = read_reference_at(place, id) {
            Operand::E4M3(x)
        } else if let Some(x) = read_reference_at(place, id) {
            Operand::E5M2(x)
        } else {
            Operand::Other
        }
    }
}

/// `value`, of which it leaves a copy.
#[inline]
pub fn copied<T>(value: T, copy: &mut Operand) -> T {
    *copy = operand(&value);
    value
}

/// `value`, after whatever computes the second argument.
#[inline]
pub fn before<T>(value: T, _: ()) -> T {
    value
}

/// Reads a field. One in a packed struct cannot be borrowed, and a GPU reads through an unaligned
/// pointer a byte at a time. Method lookup copies the field if it can, and otherwise borrows it.
pub trait Field: Copy {
    #[inline(always)]
    fn __gpu_math_field(self) -> Self {
        self
    }
}

impl<T: Copy> Field for T {}

#[inline]
pub fn field_operand<T: ?Sized>(_: *const T, field: impl Borrow<T>) -> Operand {
    operand(field.borrow())
}
