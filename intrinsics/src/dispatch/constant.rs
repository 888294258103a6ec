//! Operators, casts and literals in const contexts.
//!
//! Only primitive types have operators there, so a trait bound can stand in for the comparison of
//! types, which is not `const`. For the other types each function gives `None`.

use core::cmp::Ordering;
use core::mem::transmute_copy;

use super::arithmetic::op::{Kind, Operator};
use crate::Real;
use crate::format::Format;
use crate::policy::Policy;
use crate::soft::{Class, Unpacked};

#[diagnostic::on_unimplemented(
    message = "`#[gpu_math]` cannot tell whether this const expression rounds",
    label = "`{Self}` is not a number",
    note = "name the primitive type in the cast, or move the expression out of the annotated item"
)]
pub trait Primitive: Copy {
    const FORMAT: Option<Format> = None;
    const SIGNED: bool = false;
}

macro_rules! primitives {
    ($($type:ty),*: $items:tt) => {$(impl Primitive for $type $items)*};
}

primitives!(bool, char, u8, u16, u32, u64, u128, usize: {});
primitives!(i8, i16, i32, i64, i128, isize: { const SIGNED: bool = true; });
primitives!(f32: { const FORMAT: Option<Format> = Some(Format::F32); });
primitives!(f64: { const FORMAT: Option<Format> = Some(Format::F64); });

/// The bits of `value`, extended with zeros.
const fn bits<T: Primitive>(value: T) -> u128 {
    // SAFETY: each read has the size of `T`, which has no padding.
    unsafe {
        match size_of::<T>() {
            1 => transmute_copy::<T, u8>(&value) as u128,
            2 => transmute_copy::<T, u16>(&value) as u128,
            4 => transmute_copy::<T, u32>(&value) as u128,
            8 => transmute_copy::<T, u64>(&value) as u128,
            _ => transmute_copy::<T, u128>(&value),
        }
    }
}

const fn unpack<P: Policy, T: Primitive>(value: T) -> Unpacked {
    if let Some(format) = T::FORMAT {
        return Unpacked::decode::<P>(format, bits(value) as u64);
    }
    let unused = u128::BITS - 8 * size_of::<T>() as u32;
    let signed = (bits(value) << unused).cast_signed() >> unused;
    let negative = T::SIGNED && signed < 0;
    Unpacked::finite(negative, if negative { signed.unsigned_abs() } else { bits(value) }, 0)
}

/// Rounds `exact` if `T` is a float, and otherwise gives `native`.
pub(crate) const fn pack<P: Policy, T: Primitive>(exact: Unpacked, native: T) -> T {
    let Some(format) = T::FORMAT else { return native };
    let bits = exact.round::<P>(format);
    // SAFETY: `T` is f32 or f64, and each read has its size.
    unsafe {
        if size_of::<T>() == 4 { transmute_copy(&(bits as u32)) } else { transmute_copy(&bits) }
    }
}

#[inline]
pub const fn binary<P: Policy, Op: Operator, T: Primitive>(a: T, b: T) -> Option<T> {
    // A remainder is exact. The macro flushes its operands and its result.
    if const { T::FORMAT.is_none() || matches!(Op::KIND, Kind::Rem) } {
        return None;
    }
    let witness = a;
    let (a, b) = (unpack::<P, T>(a), unpack::<P, T>(b));
    let exact = match Op::KIND {
        Kind::Add => a.add::<P>(b),
        Kind::Sub => a.add::<P>(b.neg()),
        Kind::Mul => a.mul(b),
        Kind::Div | Kind::Rem => a.div(b),
    };
    Some(pack::<P, T>(exact, witness))
}

/// `a * b + c`, with the product or `c` negated as the flags say.
#[inline]
pub const fn fma<P: Policy, T: Primitive>(a: T, b: T, c: T, negate: [bool; 2]) -> Option<T> {
    if const { T::FORMAT.is_none() } {
        return None;
    }
    let (product, c) = (unpack::<P, T>(a).mul(unpack::<P, T>(b)), unpack::<P, T>(c));
    let product = if negate[0] { product.neg() } else { product };
    Some(pack::<P, T>(product.add::<P>(if negate[1] { c.neg() } else { c }), a))
}

/// A comparison, which `holds` when `a` is less, equal, greater or unordered, as the flags say.
#[inline]
pub const fn compare<P: Policy, T: Primitive>(a: T, b: T, holds: [bool; 4]) -> Option<bool> {
    let Some(format) = T::FORMAT else { return None };
    Some(
        holds[match order::<P>(format, bits(a) as u64, bits(b) as u64) {
            Some(ordering) => (ordering as i8 + 1) as usize,
            None => 3,
        }],
    )
}

/// `partial_cmp` of two encodings, after flushing.
pub(super) const fn order<P: Policy>(format: Format, a: u64, b: u64) -> Option<Ordering> {
    const fn key<P: Policy>(format: Format, bits: u64) -> Option<i64> {
        let seen = Unpacked::decode::<P>(format, bits);
        let magnitude = if seen.is_zero() { 0 } else { (bits & !format.sign_bit()) as i64 };
        match seen.class {
            Class::Nan => None,
            _ => Some(if seen.negative { -magnitude } else { magnitude }),
        }
    }
    match (key::<P>(format, a), key::<P>(format, b)) {
        (Some(a), Some(b)) if a < b => Some(Ordering::Less),
        (Some(a), Some(b)) if a > b => Some(Ordering::Greater),
        (Some(_), Some(_)) => Some(Ordering::Equal),
        _ => None,
    }
}

#[inline]
pub const fn flush<P: Policy, T: Primitive>(value: T) -> T {
    if const { T::FORMAT.is_none() || !P::FTZ } {
        return value;
    }
    let seen = unpack::<P, T>(value);
    if matches!(seen.class, Class::Nan) { value } else { pack::<P, T>(seen, value) }
}

#[inline]
pub const fn cast<P: Policy, A: Primitive, O: Primitive>(value: A) -> Option<O> {
    // A cast to the same type does nothing, and so does not flush.
    if const { O::FORMAT.is_none() || (A::FORMAT.is_some() && size_of::<A>() == size_of::<O>()) } {
        return None;
    }
    // SAFETY: `O` is a float.
    Some(pack::<P, O>(unpack::<P, A>(value), unsafe { core::mem::zeroed() }))
}

/// The literal `significand` * 2^`exponent`. `nearest` gives it the type that Rust would.
pub const fn literal<P: Policy, F: Real + Primitive>(
    nearest: F,
    negative: bool,
    significand: u128,
    exponent: i32,
) -> F {
    pack::<P, F>(Unpacked::finite(negative, significand, exponent), nearest)
}

/// Whether `P` has one of the directions in `modes`, a bit each, and flushes only if it may.
pub const fn is_allowed<P: Policy>(modes: u8, may_flush: bool) -> bool {
    modes >> P::ROUNDING as u8 & 1 == 1 && (may_flush || !P::FTZ)
}
