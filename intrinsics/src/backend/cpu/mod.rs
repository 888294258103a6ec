//! Rounded operations on a CPU that stays in round-to-nearest, as Rust requires.
//!
//! Each one takes the nearest result, finds exactly which side of it the true value lies on, and
//! steps one ulp if the policy says so. There are few branches, so that loops vectorise.

use super::{Arithmetic, Conversion, two_sum};
use crate::Real;
use crate::format::Format;
use crate::policy::{Policy, Rn, Rounding, flushes, is_native};
use crate::real::Encoding;
use crate::soft::Unpacked;

pub mod approximate;

/// Where the true value lies. Neither is set when it is exact, or not a number.
#[derive(Clone, Copy)]
struct Side {
    below: bool,
    above: bool,
}

impl Side {
    #[inline]
    fn of<F: Real>(truth: F, rounded: F) -> Self {
        Self { below: truth < rounded, above: truth > rounded }
    }

    /// Where `a + b` lies from its nearest `sum`. Subtracting the larger operand is exact, and the
    /// other difference cannot point the wrong way, since rounding is monotonic.
    #[inline]
    fn of_sum<F: Real>(a: F, b: F, sum: F) -> Self {
        let (first, second) = (Self::of(b, sum - a), Self::of(a, sum - b));
        Self { below: first.below | second.below, above: first.above | second.above }
    }

    /// Where `a * b` lies from `c`. A difference that underflows still keeps its sign.
    #[inline]
    fn of_product(a: f64, b: f64, c: f64) -> Self {
        let is_negative = |x: f64| (x <= 0.0) & x.is_sign_negative();
        Self {
            below: is_negative(native::fma(a, b, -c)),
            above: is_negative(native::fma(-a, b, c)),
        }
    }

    #[inline]
    fn reversed_if(self, reverse: bool) -> Self {
        if reverse { Self { below: self.above, above: self.below } } else { self }
    }

    /// Turns a result rounded to nearest into one rounded under `P`.
    #[inline]
    fn round<P: Policy, F: Real>(self, nearest: F) -> F {
        let negative = nearest.has_sign_bit();
        let Self { below: smaller, above: larger } = self.reversed_if(negative);
        let bits = nearest.encode();
        F::decode(match P::ROUNDING {
            Rounding::Nearest => bits,
            rounding if rounding.is_outward(negative) => bits + u64::from(larger),
            _ => bits - u64::from(smaller),
        })
    }

    /// Turns an inexact result into its odd neighbour, which survives a second, coarser rounding.
    #[inline]
    fn round_to_odd(self, nearest: f64) -> f64 {
        let truncated = self.round::<crate::policy::Rz, _>(nearest);
        f64::from_bits(truncated.to_bits() | u64::from(self.below | self.above))
    }
}

/// The round-to-nearest operations that `core` lacks.
mod native {
    macro_rules! native {
        ($($name:ident($($x:ident),*): $float:ident = $std:ident or $libm:ident;)*) => {$(
            #[inline]
            pub fn $name($($x: $float),*) -> $float {
                #[cfg(feature = "std")]
                return $float::$std($($x),*);
                #[cfg(not(feature = "std"))]
                return libm::$libm($($x),*);
            }
        )*};
    }

    native! {
        fma(a, b, c): f64 = mul_add or fma;
        fmaf(a, b, c): f32 = mul_add or fmaf;
        sqrt(x): f64 = sqrt or sqrt;
    }
}

#[inline]
fn flush<P: Policy, F: Real>(x: F) -> F {
    let is_flushed = flushes::<P, F>() && x.unsigned() < F::power_of_two(F::FORMAT.min_exponent());
    if is_flushed { F::decode(x.encode() & F::FORMAT.sign_bit()) } else { x }
}

#[inline]
fn add<P: Policy, F: Real>(a: F, b: F) -> F {
    let (a, b) = (flush::<P, F>(a), flush::<P, F>(b));
    let mut sum = a + b;
    if matches!(P::ROUNDING, Rounding::Down) && sum == F::default() {
        sum = F::decode((a.encode() | b.encode()) & F::FORMAT.sign_bit());
    }
    // A subnormal sum is exact, so flushing it last is right.
    flush::<P, F>(Side::of_sum(a, b, sum).round::<P, F>(sum))
}

/// Chooses `a` or `b`, skipping a NaN and taking -0 to be below +0.
#[inline]
fn extreme<P: Policy, F: Real>(a: F, b: F, greatest: bool) -> F {
    let (a, b) = (flush::<P, F>(a), flush::<P, F>(b));
    let side = Side::of(a, b).reversed_if(greatest);
    let b_is_nan = b.partial_cmp(&b).is_none();
    let wins_tie = a == b && a.has_sign_bit() != greatest;
    if side.below || wins_tie || b_is_nan { a } else { b }
}

#[inline]
fn integral<P: Policy, F: Real>(x: F) -> F {
    let x = flush::<P, F>(x);
    // From here up, the last place is the units.
    let large = F::power_of_two(F::FORMAT.fraction_bits() as i32);
    let magnitude = x.unsigned();
    let nearest = (magnitude + large) - large;
    let one = F::exactly(1.0);
    let rounded = match P::ROUNDING {
        Rounding::Nearest => nearest,
        rounding => match rounding.is_outward(x.has_sign_bit()) {
            true if nearest < magnitude => nearest + one,
            false if nearest > magnitude => nearest - one,
            _ => nearest,
        },
    };
    if magnitude < large {
        F::decode(rounded.encode() | x.encode() & F::FORMAT.sign_bit())
    } else {
        x
    }
}

/// The methods that are the same for both widths.
macro_rules! shared_arithmetic {
    () => {
        #[inline]
        fn add_in<P: Policy>(self, other: Self) -> Self {
            add::<P, Self>(self, other)
        }

        #[inline]
        fn recip_in<P: Policy>(self) -> Self {
            Self::div_in::<P>(1.0, self)
        }

        #[inline]
        fn min_in<P: Policy>(self, other: Self) -> Self {
            extreme::<P, Self>(self, other, false)
        }

        #[inline]
        fn max_in<P: Policy>(self, other: Self) -> Self {
            extreme::<P, Self>(self, other, true)
        }

        #[inline]
        fn flush_in<P: Policy>(self) -> Self {
            flush::<P, Self>(self)
        }

        #[inline]
        fn integral_in<P: Policy>(self) -> Self {
            integral::<P, Self>(self)
        }
    };
}

// In f64, a product of two f32 is exact, and an inexact quotient or root cannot land on an f32 or
// on a midpoint. So rounding twice is harmless.
impl Arithmetic for f32 {
    shared_arithmetic!();

    #[inline]
    fn mul_in<P: Policy>(self, other: Self) -> Self {
        if is_native::<P, Self>() {
            return self * other;
        }
        narrow::<P>(widen::<P>(self) * widen::<P>(other))
    }

    #[inline]
    fn div_in<P: Policy>(self, other: Self) -> Self {
        if is_native::<P, Self>() {
            return self / other;
        }
        narrow::<P>(widen::<P>(self) / widen::<P>(other))
    }

    #[inline]
    fn fma_in<P: Policy>(self, factor: Self, addend: Self) -> Self {
        if is_native::<P, Self>() {
            return native::fmaf(self, factor, addend);
        }
        let (product, addend) = (widen::<P>(self) * widen::<P>(factor), widen::<P>(addend));
        let sum = product + addend;
        narrow::<P>(match P::ROUNDING {
            Rounding::Nearest => Side::of_sum(product, addend, sum).round_to_odd(sum),
            _ => add::<P, f64>(product, addend),
        })
    }

    #[inline]
    fn sqrt_in<P: Policy>(self) -> Self {
        narrow::<P>(native::sqrt(widen::<P>(self)))
    }
}

impl Arithmetic for f64 {
    shared_arithmetic!();

    #[inline]
    fn mul_in<P: Policy>(self, other: Self) -> Self {
        let product = self * other;
        if is_native::<P, Self>() {
            return product;
        }
        Side::of_product(self, other, product).round::<P, _>(product)
    }

    #[inline]
    fn div_in<P: Policy>(self, other: Self) -> Self {
        let quotient = self / other;
        if is_native::<P, Self>() {
            return quotient;
        }
        Side::of_product(quotient, other, self)
            .reversed_if(other.is_sign_positive())
            .round::<P, _>(quotient)
    }

    #[inline]
    fn fma_in<P: Policy>(self, factor: Self, addend: Self) -> Self {
        let nearest = native::fma(self, factor, addend);
        if is_native::<P, Self>() {
            return nearest;
        }
        let product = self * factor;
        let (tiny, huge) = (Self::power_of_two(-900), Self::power_of_two(1000));
        if !((tiny..huge).contains(&product.abs()) && addend.abs() < huge && nearest != 0.0) {
            return fma_in_integers::<P>(self, factor, addend);
        }
        // Boldo and Muller's exact error of an fma, which holds away from underflow and overflow.
        let (low, lowest) = two_sum(addend, native::fma(self, factor, -product));
        let (high, middle) = two_sum(product, low);
        let error = ((high - nearest) + middle) + lowest;
        Side::of(error, 0.0).round::<P, _>(nearest)
    }

    #[inline]
    fn sqrt_in<P: Policy>(self) -> Self {
        let root = native::sqrt(self);
        if is_native::<P, Self>() {
            return root;
        }
        // Without `abs`, -0 would seem to lie below its own square.
        Side::of_product(root, root, self.abs()).reversed_if(true).round::<P, _>(root)
    }
}

#[cold]
fn fma_in_integers<P: Policy>(a: f64, b: f64, c: f64) -> f64 {
    let [a, b, c] = [a, b, c].map(|x| Unpacked::decode::<P>(Format::F64, x.to_bits()));
    f64::from_bits(a.mul(b).add::<P>(c).round::<P>(Format::F64))
}

#[inline]
pub fn widen<P: Policy>(x: f32) -> f64 {
    flush::<P, f32>(x).into()
}

#[inline]
pub fn narrow<P: Policy>(x: f64) -> f32 {
    let nearest = x as f32;
    let rounded = Side::of(x, nearest.into()).round::<P, _>(nearest);
    if !P::FTZ {
        return rounded;
    }
    // Scaling lifts the threshold into the normal range, where rounding keeps all 24 bits.
    let unbounded = narrow::<P::WithoutFtz>(x * 2.0);
    if unbounded.abs() < 2.0 * f32::MIN_POSITIVE { 0f32.copysign(nearest) } else { rounded }
}

#[inline]
pub fn to_f16<P: Policy>(x: f32) -> u16 {
    Unpacked::decode::<Rn>(Format::F32, x.encode()).round::<P>(Format::F16) as u16
}

#[inline]
pub fn from_f16(bits: u16) -> f32 {
    f32::decode(Unpacked::decode::<Rn>(Format::F16, bits.into()).round::<Rn>(Format::F32))
}

macro_rules! conversions {
    ($float:ty: $($integer:ty),*) => {$(
        impl Conversion<$float> for $integer {
            #[inline]
            fn to_float<P: Policy>(self) -> $float {
                if is_native::<P::WithoutFtz, $float>() || Self::BITS < <$float>::MANTISSA_DIGITS {
                    return self as $float;
                }
                let wide = i128::from(self);
                let exact = Unpacked::finite(wide < 0, wide.unsigned_abs(), 0);
                <$float>::decode(exact.round::<P>(<$float>::FORMAT))
            }

            #[inline]
            fn from_float<P: Policy>(x: $float) -> Self {
                if x.is_nan() && (size_of::<$float>() == 8 || Self::BITS == 64) {
                    return 1 << (Self::BITS - 1);
                }
                integral::<P, $float>(x) as Self
            }
        }
    )*};
}

conversions!(f32: i32, u32, i64, u64);
conversions!(f64: i32, u32, i64, u64);
