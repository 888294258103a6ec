//! C's `printf`, by the driver on a GPU and by the C library on the CPU.

use super::sealed::Sealed;

/// A type that C passes to [`printf`] as it is.
///
/// ```compile_fail
/// // C would widen an `f32`, so write `f64::from(x)`.
/// unsafe { gpu_math::cuda_c::printf(c"%f", (1f32,)) };
/// ```
pub trait PrintfArgument: Copy + Sealed {}

impl PrintfArgument for i32 {}
impl PrintfArgument for u32 {}
impl PrintfArgument for i64 {}
impl PrintfArgument for u64 {}
impl PrintfArgument for f64 {}
impl<T> PrintfArgument for *const T {}
impl<T> PrintfArgument for *mut T {}

/// A tuple of up to 16 [`PrintfArgument`]s.
///
/// ```
/// let length = unsafe { gpu_math::cuda_c::printf(c"%d %g\n", (7, 0.5)) };
/// assert_eq!(length, 6);
/// ```
pub trait PrintfArguments: Sealed {
    #[doc(hidden)]
    unsafe fn print(self, format: *const u8) -> i32;
}

/// Prints as C does, which differs from Rust for `%g`, `%e` and NaN.
///
/// # Safety
/// `format` must match `arguments`.
#[inline]
pub unsafe fn printf(format: &core::ffi::CStr, arguments: impl PrintfArguments) -> i32 {
    // SAFETY: the caller's promise.
    unsafe { arguments.print(format.as_ptr().cast()) }
}

#[cfg(gpu_math_device)]
unsafe extern "C" {
    fn vprintf(format: *const u8, arguments: *const *const u8) -> i32;
}

#[cfg(not(gpu_math_device))]
#[cfg_attr(target_env = "msvc", link(name = "legacy_stdio_definitions"))]
unsafe extern "C" {
    #[link_name = "printf"]
    fn c_printf(format: *const u8, ...) -> i32;
    fn fflush(stream: *mut core::ffi::c_void) -> i32;
}

macro_rules! tuples {
    () => {
        tuples!(@one);
    };
    ($first:ident $($rest:ident)*) => {
        tuples!(@one $first $($rest)*);
        tuples!($($rest)*);
    };
    (@one $($name:ident)*) => {
        impl<$($name),*> Sealed for ($($name,)*) {}

        #[allow(non_snake_case)]
        impl<$($name: PrintfArgument),*> PrintfArguments for ($($name,)*) {
            #[cfg(gpu_math_device)]
            #[inline]
            unsafe fn print(self, format: *const u8) -> i32 {
                #[repr(C, align(8))]
                struct Packed<$($name),*>($($name),*);
                let ($($name,)*) = self;
                // SAFETY: the caller's promise, and each argument is at its own alignment.
                unsafe { vprintf(format, core::ptr::from_ref(&Packed($($name),*)).cast()) }
            }

            #[cfg(not(gpu_math_device))]
            unsafe fn print(self, format: *const u8) -> i32 {
                let ($($name,)*) = self;
                // SAFETY: the caller's promise. A null stream stands for all of them.
                unsafe {
                    let count = c_printf(format $(, $name)*);
                    fflush(core::ptr::null_mut());
                    count
                }
            }
        }
    };
}

tuples!(A B C D E F G H I J K L M N O P);
