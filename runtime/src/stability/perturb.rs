//! What follows each operation of an instrumented kernel, on either device.

use core::hint::cold_path;
use core::sync::atomic::Ordering::Relaxed;

use gpu_math_protocol::stability::{Exception, MIRROR};

use super::control::Control;
use crate::policy::Rn;
use crate::{bf16, f8e4m3, f8e5m2, f16, thread};

/// An operand.
pub trait Number: Copy {
    /// Its bits without the sign.
    fn magnitude(self) -> u64;
    fn value(self) -> f64;

    /// Its magnitude, folded into 32 bits. The factors are even, so that they drop the sign of an f32
    /// or an f64 at no cost.
    #[inline]
    fn key(self) -> u32 {
        let bits = self.magnitude();
        let [high, low] = [(bits >> 32) as u32, bits as u32];
        if size_of::<Self>() < 8 {
            low << 1
        } else {
            high.wrapping_mul(0x2c1b_3c6e).wrapping_add(low)
        }
    }

    /// What it is, if it is neither a normal number nor zero.
    #[inline]
    fn exception(self) -> Option<Exception> {
        None
    }
}

/// A result.
pub trait Float: Number + PartialEq {
    const FRACTION_BITS: u32;
    /// The magnitude of the greatest finite number.
    const GREATEST: u64;

    fn is_negative(self) -> bool;
    fn nearest_to(value: f64) -> Self;
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Number for $integer {
            #[inline]
            fn magnitude(self) -> u64 {
                let magnitude = self.abs_diff(0) as u128;
                magnitude as u64 ^ (magnitude >> 64) as u64
            }

            /// A GPU has no conversion from 128 bits.
            #[inline]
            fn value(self) -> f64 {
                let magnitude = self.abs_diff(0) as u128;
                let high = (magnitude >> 64) as u64 as f64 * 18_446_744_073_709_551_616.0;
                let size = high + magnitude as u64 as f64;
                if self.cmp(&0).is_lt() { -size } else { size }
            }
        }
    )*};
}

integers!(i32 u32 i64 u64 i128 u128);

macro_rules! floats {
    ($($float:ty: |$value:ident| $nearest:expr;)*) => {$(
        impl Number for $float {
            #[inline]
            fn magnitude(self) -> u64 {
                u64::from(self.to_bits() << 1 >> 1)
            }

            #[inline]
            fn value(self) -> f64 {
                self.into()
            }

            #[inline]
            fn exception(self) -> Option<Exception> {
                let is_kind = [self.is_nan(), self.is_infinite(), self.is_subnormal()];
                Exception::ALL.into_iter().find(|&kind| is_kind[kind as usize])
            }
        }

        impl Float for $float {
            const FRACTION_BITS: u32 = Self::MANTISSA_DIGITS - 1;
            const GREATEST: u64 = Self::MAX.to_bits() as u64;

            #[inline]
            fn is_negative(self) -> bool {
                self.is_sign_negative()
            }

            #[inline]
            fn nearest_to($value: f64) -> Self {
                $nearest
            }
        }
    )*};
}

floats! {
    f64: |value| value;
    f32: |value| value as f32;
    f16: |value| Self::from_f64::<Rn>(value);
    bf16: |value| Self::from_f64::<Rn>(value);
    f8e4m3: |value| Self::from_f64::<Rn>(value);
    f8e5m2: |value| Self::from_f64::<Rn>(value);
}

/// A tuple of operands.
pub trait Operands: Copy {
    /// A hash of their magnitudes that ignores their order.
    fn key(self) -> u32;
    fn values(self) -> [f64; 4];
    fn has(self, exception: Exception) -> bool;
}

macro_rules! operands {
    ($(($($type:ident $index:tt),*))*) => {$(
        impl<$($type: Number),*> Operands for ($($type,)*) {
            #[inline]
            fn key(self) -> u32 {
                0u32 $(.wrapping_add(self.$index.key()))*
            }

            #[inline]
            fn values(self) -> [f64; 4] {
                let mut values = [0.0; 4];
                $(values[$index] = self.$index.value();)*
                values
            }

            #[inline]
            fn has(self, exception: Exception) -> bool {
                $(self.$index.exception() == Some(exception))||*
            }
        }
    )*};
}

operands!((A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

/// Whether to round away from zero, given the key of the `operands`.
///
/// Only magnitudes count, so `a * b` equals `b * a`, and `a - b` is the negative of `b - a`. The result
/// is in the hash too, or `a + b` and `a - b` would always round the same way.
#[inline]
fn goes_outward(seed: u32, operands: u32, nearest: impl Number) -> bool {
    let of_operands = operands.wrapping_mul(0x9e37_79b1).wrapping_add(seed & !MIRROR);
    let sum = nearest.key().wrapping_mul(0x85eb_ca6b).wrapping_add(of_operands);
    let hash = (sum ^ sum >> 15).wrapping_mul(0xc2b2_ae35);
    (hash ^ seed) & MIRROR != 0
}

#[inline]
fn control() -> &'static Control {
    #[cfg(not(any(gpu_math_device, gpu_math_cpu_build)))]
    unreachable!("only the code that the compiler generates is perturbed");
    #[cfg(gpu_math_cpu_build)]
    return crate::cpu::control();
    #[cfg(gpu_math_device)]
    {
        // SAFETY: the compiler replaces each call with the address of a variable that holds one.
        unsafe extern "C" {
            #[link_name = gpu_math_protocol::symbol!(control)]
            safe fn address() -> &'static Control;
        }
        address()
    }
}

/// The result of the operation at `site`: `nearest`, or else what `directed` gives when it is told
/// whether to round up. A sum also gives its two `terms`, with their signs.
#[inline(always)]
pub fn perturb<F: Float>(
    site: u32,
    nearest: F,
    operands: impl Operands,
    terms: Option<[F; 2]>,
    directed: impl FnOnce(bool) -> F,
) -> F {
    let (control, size) = (control(), nearest.magnitude());
    // A GPU compares 32 bits at a time, and the highest ones show that a number is ordinary.
    let high = |magnitude: u64| (magnitude >> if F::FRACTION_BITS < 32 { 0 } else { 32 }) as u32;
    if !(high(1 << F::FRACTION_BITS)..high(F::GREATEST)).contains(&high(size)) {
        cold_path();
        if size != 0 {
            note_exception(site, nearest, operands);
        }
        // An overflow stays one, and nothing else becomes one.
        if size >= F::GREATEST {
            return nearest;
        }
    }
    if control.tallies
        && let Some([a, b]) = terms
    {
        let largest = if a.magnitude() > b.magnitude() { a } else { b };
        // It cancels if at most half is left. An alternating series loses no more than that at a time.
        if largest.magnitude() >= size + (1 << F::FRACTION_BITS)
            && let Some(blurred) = note_cancellation(site, nearest, operands, largest)
        {
            return blurred;
        }
    }
    if !control.perturbs(site) {
        return nearest;
    }
    let is_result = |term: F| term.key() == nearest.key();
    let goes_up = match terms {
        Some([a, b]) if control.exaggeration != 0.0 => {
            let dropped = if is_result(a) { b } else { a };
            let scale = f64::from(control.exaggeration) * (1u64 << F::FRACTION_BITS) as f64;
            if !(is_result(a) || is_result(b))
                || dropped.value().abs() * scale <= nearest.value().abs()
            {
                return nearest;
            }
            !dropped.is_negative()
        }
        _ => {
            // A dropped term has no say. Otherwise each of many negligible terms would toss a new
            // coin, and half of them would add an ulp. This way the sum moves an ulp or two, and stays.
            let drops_term = terms.is_some_and(|[a, b]| is_result(a) | is_result(b));
            let key = if drops_term { 0 } else { operands.key() };
            goes_outward(control.seed, key, nearest) != nearest.is_negative()
        }
    };
    let other = directed(goes_up);
    // An exact zero keeps its sign.
    if other == nearest { nearest } else { other }
}

#[inline]
fn offer(index: usize, rank: u32, site: u32, result: impl Number, operands: impl Operands) {
    let records = control().records;
    if !records.is_null() {
        // SAFETY: the host has a record for each exception, and for each site if it asks for tallies.
        let record = unsafe { &*records.add(index) };
        if index >= Control::FIRST_SITE {
            record.checksum.fetch_add(result.magnitude(), Relaxed);
        }
        record.offer(rank, thread::index() as u64, site, operands.values(), result.value());
    }
}

#[cold]
#[inline(never)]
fn note_exception(site: u32, result: impl Number, operands: impl Operands) {
    if let Some(exception) = result.exception()
        && !operands.has(exception)
        && !operands.has(Exception::Nan)
    {
        offer(exception as usize, 0, site, result, operands);
    }
}

/// Gives the result with the error that its `largest` term may have, if this site is to be blurred.
#[cold]
#[inline(never)]
fn note_cancellation<F: Float>(
    site: u32,
    result: F,
    operands: impl Operands,
    largest: F,
) -> Option<F> {
    let lost_bits = (largest.magnitude() - result.magnitude()) >> F::FRACTION_BITS;
    let rank = (lost_bits as u32).min(F::FRACTION_BITS + 1);
    offer(Control::FIRST_SITE + site as usize, rank, site, result, operands);
    (control().blurred == site).then(|| {
        let error = largest.value() / (2u64 << F::FRACTION_BITS) as f64;
        let is_added = goes_outward(control().seed, operands.key(), result);
        F::nearest_to(result.value() + if is_added { error } else { -error })
    })
}
