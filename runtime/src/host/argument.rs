//! How arguments get from a launch to the kernel, on either backend.
//!
//! The launcher describes each one as an [`Argument`]. The kernel's side gets a pointer to each
//! one's bytes, and rebuilds the value with a [`Parameter`] type.

#![allow(missing_docs, reason = "only the macros name these items")]

use core::marker::PhantomData;
use core::{ptr, slice};

use bytemuck::{NoUninit, Pod};
use gpu_math_protocol::signature::{Abi, Kind};

use super::memory::Memory;
use super::users::Usage;
use crate::cuda::types::CUstream;
use crate::disjoint::{Elements, Layout};
use crate::{Disjoint, Grid, Scatter, thread};

/// The thread that a kernel's function runs as.
#[derive(Clone, Copy)]
pub struct Thread {
    pub(crate) index: usize,
    pub(crate) count: usize,
    /// Whether it is known to own exactly one element of each output.
    pub(crate) owns_one: bool,
}

impl Thread {
    #[inline]
    pub fn current() -> Self {
        Self { index: thread::index(), count: thread::count(), owns_one: false }
    }
}

/// The memory that a buffer argument covers. Each field in use is a parameter of the entry.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Span {
    pub(crate) start: *mut u8,
    /// For anything but a matrix, the number of elements.
    pub(crate) rows: usize,
    pub(crate) columns: usize,
}

impl Span {
    #[inline]
    pub(crate) fn flat(start: *mut u8, len: usize) -> Self {
        Self { start, rows: len, columns: 1 }
    }
}

/// Memory that is lent to one launch or copy.
pub struct Loan<'a> {
    pub(crate) span: Span,
    pub(crate) owner: Owner<'a>,
}

pub(crate) enum Owner<'a> {
    Ours(&'a Memory),
    /// Another library's, which uses it on `stream`.
    #[cfg_attr(not(any(feature = "cudarc", feature = "cust")), allow(dead_code))]
    Foreign {
        stream: CUstream,
        /// Dropping it tells `cudarc` that we used the memory too.
        #[cfg(feature = "cudarc")]
        _guard: Option<cudarc::driver::SyncOnDrop<'a>>,
    },
}

/// Memory that a kernel can take as `&[T]`: a [`Buffer`](crate::Buffer), a view of one,
/// [`Pinned`](crate::Pinned) memory, or with the feature of that name, a slice of `cudarc` or `cust`.
///
/// ```
/// use gpu_math::{Input, exact, prelude::*};
///
/// fn total(device: &Device, x: &impl Input<f32>) -> Result<f32, gpu_math::Error> {
///     Ok(exact::sum(device, x)?.round::<Rn>())
/// }
///
/// let device = Device::cpu();
/// let x = device.upload(&[1.0, 2.0, 4.0])?;
/// assert_eq!((total(&device, &x)?, total(&device, &x.view(1..)?)?), (7.0, 6.0));
/// # Ok::<(), gpu_math::Error>(())
/// ```
///
/// # Safety
/// The loan must cover valid elements that nothing else writes while it lasts.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot read `{Self}` as `&[{T}]`",
    note = "pass a `&Buffer<{T}>`; `device.upload(..)` makes one",
    note = "the buffers of `cudarc` and `cust` need gpu-math's feature of that name"
)]
pub unsafe trait Input<T> {
    #[doc(hidden)]
    fn lend(&self) -> Loan<'_>;
}

/// Memory that a kernel can take as [`Disjoint`] or [`Scatter`]: the mutable kinds of [`Input`], and
/// for the layouts that have rows, a [`Matrix`](crate::Matrix).
///
/// ```
/// use gpu_math::{Output, algorithms, prelude::*};
///
/// fn set_to_one(device: &Device, out: &mut impl Output<f32>) -> Result<(), gpu_math::Error> {
///     algorithms::fill(device, out, 1.0)
/// }
///
/// let device = Device::cpu();
/// let mut x = device.zeros(3)?;
/// set_to_one(&device, &mut x.view_mut(1..)?)?;
/// assert_eq!(x.to_vec()?, [0.0, 1.0, 1.0]);
/// # Ok::<(), gpu_math::Error>(())
/// ```
///
/// # Safety
/// The loan must cover valid elements that nothing else uses while it lasts.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot write `{Self}` as this output of `{T}`",
    note = "pass a `&mut Buffer<{T}>`, or for a layout with rows, `&mut buffer.matrix(columns)?`",
    note = "the buffers of `cudarc` and `cust` need gpu-math's feature of that name"
)]
pub unsafe trait Output<T, Shape = Elements> {
    #[doc(hidden)]
    fn lend_mut(&mut self) -> Loan<'_>;
}

/// Whether a grid has a thread for each part that it deals out of so many rows and columns.
type Covers = fn(Grid, usize, usize) -> bool;

#[derive(Clone, Copy)]
pub struct Argument<'a> {
    pub(crate) name: &'static str,
    pub(crate) abi: Abi,
    pub(crate) bytes: *const u8,
    pub(crate) loan: Option<&'a Loan<'a>>,
    covers: Covers,
    /// What it holds, if the kernel may write it.
    #[cfg(gpu_math_stability)]
    pub(crate) element: Option<crate::stability::element::Element>,
}

impl<'a> Argument<'a> {
    #[inline]
    pub fn value<T>(name: &'static str, abi: Abi, value: &'a T) -> Self {
        Self {
            name,
            abi,
            bytes: ptr::from_ref(value).cast(),
            loan: None,
            covers: |_, _, _| true,
            #[cfg(gpu_math_stability)]
            element: None,
        }
    }

    #[inline]
    pub fn memory(name: &'static str, abi: Abi, covers: Covers, loan: &'a Loan<'a>) -> Self {
        Self { loan: Some(loan), covers, ..Self::value(name, abi, &loan.span) }
    }

    #[cfg(gpu_math_stability)]
    pub fn holding(self, element: crate::stability::element::Element) -> Self {
        Self { element: Some(element), ..self }
    }

    pub(crate) fn is_covered_by(&self, grid: Grid) -> bool {
        self.loan.is_none_or(|loan| (self.covers)(grid, loan.span.rows, loan.span.columns))
    }

    pub(crate) fn usage(&self) -> Usage {
        if self.abi.kind == Kind::Slice { Usage::Read } else { Usage::Write }
    }
}

/// An argument, while it waits for the threads. The CPU keeps a copy, which no store can alias.
#[cfg(not(gpu_math_device))]
pub type Kept<T> = T;
/// A GPU leaves it in place. LLVM would not remove a copy that is more aligned than the parameter.
#[cfg(gpu_math_device)]
pub type Kept<T> = *const T;

/// One kind of kernel parameter.
pub trait Parameter {
    const ABI: Abi;
    const COVERS: Covers = |_, _, _| true;
    type Stored: Copy;
    type Passed<'a>;

    /// # Safety
    /// `bytes` must be those of an [`Argument`] for this parameter.
    #[inline(always)]
    unsafe fn load(bytes: *const u8) -> Kept<Self::Stored> {
        let kept = bytes.cast::<Self::Stored>();
        #[cfg(not(gpu_math_device))]
        // SAFETY: the caller's promise.
        let kept = unsafe { kept.read() };
        kept
    }

    /// # Safety
    /// Call it once for each thread of a launch, with what that launch stored.
    unsafe fn pass(kept: &Kept<Self::Stored>, thread: Thread) -> Self::Passed<'_>;
}

/// A value with no padding, no pointers and no interior mutability.
#[diagnostic::on_unimplemented(
    message = "a safe kernel cannot take `{Self}` by value",
    note = "a value must be plain data, with no pointer, `Cell` or padding; derive `bytemuck::NoUninit` or `Pod` for a struct"
)]
pub trait PlainValue: Copy {}

#[diagnostic::do_not_recommend]
impl<T: NoUninit> PlainValue for T {}

/// An element of a buffer. It stands for `Pod`, whose own error names no remedy.
#[diagnostic::on_unimplemented(
    message = "a buffer cannot hold `{Self}`",
    label = "not `bytemuck::Pod`",
    note = "any bits must be a valid element, so store a `bool`, a `char` or an enum as an integer, such as `u8`",
    note = "for a struct of numbers, add `#[repr(C)]` and derive `bytemuck::Pod`; for a type parameter, add that bound"
)]
pub trait Element: Pod {}

#[diagnostic::do_not_recommend]
impl<T: Pod> Element for T {}

/// Defines a parameter kind whose `pass` relies on the caller's promise.
macro_rules! parameters {
    ($(
        $name:ident<$($generic:ident: $bound:path),*> = $kind:expr $(; $covers:expr)?,
        |$stored:ident: $stored_type:ty, $thread:pat_param| -> $passed:ty { $body:expr }
    )*) => {$(
        pub struct $name<$($generic),*>(PhantomData<($($generic,)*)>);

        impl<$($generic: $bound),*> Parameter for $name<$($generic),*> {
            const ABI: Abi = $kind;
            $(const COVERS: Covers = $covers;)?
            type Stored = $stored_type;
            type Passed<'a> = $passed;

            #[inline(always)]
            #[allow(unused_unsafe)]
            unsafe fn pass(&$stored: &Kept<Self::Stored>, $thread: Thread) -> Self::Passed<'_> {
                #[cfg(gpu_math_device)]
                // SAFETY: an entry's parameters last as long as its threads.
                let $stored = unsafe { $stored.read() };
                // SAFETY: the caller's promise, and that of the `Input` or `Output` that lent it.
                unsafe { $body }
            }
        }
    )*};
}

parameters! {
    Value<T: PlainValue> = Abi::of::<T>(Kind::Value), |value: T, _| -> T { value }
    UncheckedValue<T: Copy> = Abi::of::<T>(Kind::Value), |value: T, _| -> T { value }
    Pointer<T: Copy> = {
        assert!(size_of::<T>() == size_of::<usize>(), "a kernel cannot take a wide pointer");
        Abi::of::<T>(Kind::Pointer)
    }, |pointer: T, _| -> T { pointer }
    Slice<T: Element> = Abi::of::<T>(Kind::Slice), |span: Span, _| -> &'a [T] {
        slice::from_raw_parts(span.start.cast(), span.rows)
    }
    Exclusive<T: Element, L: Layout> = Abi::of::<T>(if L::IS_MATRIX { Kind::Matrix } else { Kind::Disjoint }); L::covers,
    |span: Span, thread| -> Disjoint<T, L> { Disjoint::new(span, thread) }
    Scattered<T: Element> = Abi::of::<T>(Kind::Scatter), |span: Span, _| -> Scatter<T> {
        Scatter::new(span.start.cast(), span.rows)
    }
}
