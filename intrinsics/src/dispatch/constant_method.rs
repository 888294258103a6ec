//! The float methods that std makes `const`, in const contexts.
//!
//! The native call stays, and its result is replaced if the operands were floats. Const code cannot
//! call a trait method, so the receiver's probe is a closure that is never called: only its type is
//! read. A float receiver can only mean the float's own method, whose other types follow.

use core::cmp::Ordering::{Equal, Greater, Less};
use core::marker::PhantomData;

use super::constant::order;
use super::probe::{TypeOf, Verdict};
use crate::format::Format;
use crate::policy::Policy;
use crate::soft::{Class, Unpacked};

gpu_math_protocol::anchor!(CONSTANT_METHOD, call);

macro_rules! methods {
    ($($name:ident)*) => {
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy)]
        pub enum Method {
            $($name),*
        }

        /// No policy changes the other const methods.
        pub const NAMES: &[&str] = &[$(stringify!($name)),*];
    };
}

methods!(abs ceil clamp floor fract max midpoint min mul_add recip to_degrees to_radians);

/// The encoding of a receiver, if the verdict `V` says that it is a float or refers to one.
pub struct Receiver<V>(u64, PhantomData<V>);

/// # Safety
/// `place` must be valid for reads. It need not be aligned.
#[inline]
pub const unsafe fn receiver<T: ?Sized, V: Verdict<T>>(
    place: *const T,
    _: &impl Fn(TypeOf<T>) -> V,
) -> Receiver<V> {
    // SAFETY: the caller's promise, and the verdict's.
    Receiver(unsafe { read(place.cast(), V::FLOAT) }, PhantomData)
}

/// The encoding of an argument, if the receiver is a float.
///
/// # Safety
/// As for [`receiver`].
#[inline]
pub const unsafe fn argument<T: ?Sized, V: Verdict<T>>(_: &Receiver<V>, place: *const T) -> u64 {
    // SAFETY: the caller's promise, and the verdict's.
    unsafe { read(place.cast(), V::FLOAT) }
}

/// `native`, unless the receiver `x` is a float.
#[inline]
pub const fn call<P: Policy, O, V: Verdict<O>>(
    method: Method,
    mut native: O,
    x: Receiver<V>,
    y: u64,
    z: u64,
) -> O {
    // SAFETY: the verdict's promise.
    unsafe { replace::<P>(method, (&raw mut native).cast(), [x.0, y, z], V::FLOAT) };
    native
}

/// # Safety
/// `place` must be valid for reads, and hold what `verdict` says.
#[inline]
const unsafe fn read(place: *const u8, verdict: Option<(usize, bool)>) -> u64 {
    let Some((size, refers)) = verdict else { return 0 };
    // SAFETY: the caller's promise.
    unsafe {
        let float = if refers { place.cast::<*const u8>().read_unaligned() } else { place };
        match size {
            4 => float.cast::<u32>().read_unaligned() as u64,
            _ => float.cast::<u64>().read_unaligned(),
        }
    }
}

/// # Safety
/// `place` must be valid and aligned, and hold what `verdict` says.
#[cfg_attr(debug_assertions, inline)]
#[cfg_attr(not(debug_assertions), inline(always))]
const unsafe fn replace<P: Policy>(
    method: Method,
    place: *mut u8,
    operands: [u64; 3],
    verdict: Option<(usize, bool)>,
) {
    let Some((size, false)) = verdict else { return };
    let format = if size == 4 { Format::F32 } else { Format::F64 };
    // SAFETY: the caller's promise that `place` holds a float of this size.
    unsafe {
        match (size, apply::<P>(method, format, operands, read(place, verdict))) {
            (4, bits) => *place.cast() = bits as u32,
            (_, bits) => *place.cast() = bits,
        }
    }
}

#[inline]
const fn apply<P: Policy>(method: Method, format: Format, bits: [u64; 3], native: u64) -> u64 {
    let x = Unpacked::decode::<P>(format, bits[0]);
    let y = Unpacked::decode::<P>(format, bits[1]);
    let z = Unpacked::decode::<P>(format, bits[2]);
    let exact = match (method, order::<P>(format, bits[0], bits[1])) {
        (Method::abs, _) => Unpacked { negative: false, ..x },
        (Method::ceil | Method::floor, _) if x.is_zero() => x,
        (Method::fract, _) if x.is_zero() => return 0,
        (Method::ceil | Method::floor | Method::fract, _) => return native,
        (Method::min | Method::max, None) if matches!(y.class, Class::Nan) => x,
        (Method::min, Some(Less)) | (Method::max, Some(Greater)) => x,
        (Method::min, Some(Equal)) if x.negative => x,
        (Method::max, Some(Equal)) if !x.negative => x,
        (Method::min | Method::max, _) | (Method::clamp, Some(Less)) => y,
        (Method::clamp, _) if matches!(order::<P>(format, bits[0], bits[2]), Some(Greater)) => z,
        (Method::clamp, _) => x,
        (Method::midpoint, _) => {
            let sum = x.add::<P>(y);
            Unpacked { exponent: sum.exponent - 1, ..sum }
        }
        (Method::mul_add, _) => x.mul(y).add::<P>(z),
        (Method::recip, _) => Unpacked::finite(false, 1, 0).div(x),
        (Method::to_degrees, _) => scaled(x, DEGREES_PER_RADIAN),
        (Method::to_radians, _) => scaled(x, RADIANS_PER_DEGREE),
    };
    exact.round::<P>(format)
}

const DEGREES_PER_RADIAN: Unpacked =
    Unpacked::finite(false, 0xe52ee0d3_1e0fbdc3_0a97537f_40d257d7, -122);
const RADIANS_PER_DEGREE: Unpacked =
    Unpacked::finite(false, 0x8efa3512_94e9c8ae_0ec5f66e_9485c4d9, -133);

/// `x` times an irrational number, of which `factor` has the first 128 bits.
#[inline]
const fn scaled(x: Unpacked, factor: Unpacked) -> Unpacked {
    if x.is_zero() || !matches!(x.class, Class::Finite) {
        return x;
    }
    let shift = x.significand.leading_zeros() - 64;
    let wide = x.significand << shift;
    let (high, low) = (factor.significand >> 64, factor.significand as u64 as u128);
    let product = wide * high + ((wide * low) >> 64);
    Unpacked::finite(x.negative, product | 1, x.exponent - shift as i32 + factor.exponent + 64)
}
