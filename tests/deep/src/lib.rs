//! Stands for a dependency that knows nothing of policies.
//!
//! A module in `twins!` has a copy of each function in `annotated`, which the macro rewrites. That
//! copy runs on the host, and gives the results that a kernel must get from the plain one.

#![allow(missing_docs, clippy::eq_op)]

use gpu_math::prelude::*;

macro_rules! twins {
    ($(pub fn $name:ident $parameters:tt -> $result:ty $body:block)*) => {
        $(pub fn $name $parameters -> $result $body)*

        pub mod annotated {
            use gpu_math::prelude::*;

            $(#[gpu_math(policy = P)]
            pub fn $name<P: Policy> $parameters -> $result $body)*
        }
    };
}

twins! {
    pub fn horner(x: f64, c: &[f64]) -> f64 {
        let mut sum = 0.0f64;
        for c in c {
            sum = sum * x + c;
        }
        (sum / x - x).sqrt() + x.exp()
    }

    pub fn singles(a: f32, b: f32, c: f32) -> [f32; 28] {
        let (n, wide) = (a.to_bits(), u64::from(a.to_bits()) << 32 | u64::from(b.to_bits()));
        let huge = u128::from(wide) << 60;
        let mut sum = a;
        sum += &b;
        let order = [a < b, a <= b, a == b, a != 0.0, a > 1.0, a >= c, a.is_subnormal(), a.is_nan()];
        [
            a + b, a - b, a * b, a / b, a % b, -a, sum,
            a.sqrt(), a.recip(), a.mul_add(b, c), a.abs(), a.floor(), a.ceil(), a.fract(),
            a.min(b), a.max(b), a.clamp(-1.0, 1.0), a.copysign(b), a.exp(),
            n as f32, n as i32 as f32, wide as f32, wide as i64 as f32, huge as f32, huge as i128 as f32,
            (f64::from(a) * c as f64) as f32,
            [a, b, c].iter().sum::<f32>(),
            f32::from(order.iter().fold(0u8, |bits, &holds| bits << 1 | u8::from(holds))),
        ]
    }

    pub fn doubles(a: f64, b: f64, c: f64) -> [f64; 10] {
        [
            a + b, a - b, a * b, a / b, a % b, a.sqrt(), a.mul_add(b, c), a.ln(), a.to_bits() as f64,
            [a, b, c].into_iter().product::<f64>(),
        ]
    }

    pub fn methods(a: f32, b: f32, c: f32) -> [f32; 20] {
        [
            a.sin(), a.sin_cos().1, a.atan2(b), a.hypot(b), a.powi(7), a.powf(b), a.asinh(), a.acosh(),
            a.atanh(), a.log(b), a.ln_1p(), a.cbrt(), a.to_degrees(), a.to_radians(), a.mul_add(b, c),
            a.min(b), a.max(b), a.midpoint(b), a.rem_euclid(b), a.div_euclid(b),
        ]
    }
}

/// What [`methods`] computes, as other crates write it.
pub fn namesakes(a: f32, b: f32, c: f32) -> [f32; 20] {
    use num_traits::float::FloatCore;
    use num_traits::{Euclid, Float, MulAdd, Pow};
    unsafe extern "C" {
        safe fn atanhf(x: f32) -> f32;
    }
    let pointer: fn(f32) -> f32 = std::hint::black_box(f32::asinh);
    [
        libm::sinf(a),
        libm::sincosf(a).1,
        libm::atan2f(a, b),
        Float::hypot(a, b),
        FloatCore::powi(a, 7),
        Pow::pow(a, b),
        pointer(a),
        libm::Libm::<f32>::acosh(a),
        atanhf(a),
        Float::log(a, b),
        libm::log1pf(a),
        [a].map(f32::cbrt)[0],
        FloatCore::to_degrees(a),
        Float::to_radians(a),
        MulAdd::mul_add(a, b, c),
        FloatCore::min(a, b),
        libm::fmaxf(a, b),
        a.midpoint(b),
        Euclid::rem_euclid(&a, &b),
        Euclid::div_euclid(&a, &b),
    ]
}

/// A third and its negative, whose last bits show the mode.
pub type Thirds = [f32; 2];

pub fn thirds(one: f32) -> Thirds {
    [one / 3.0, -one / 3.0]
}

#[gpu_math(rounding = "rz", deep)]
pub fn thirds_toward_zero(one: f32) -> Thirds {
    thirds(one)
}

/// The compiler knows the operands of this division, and that its result is exact.
pub fn to_unit_interval(bits: u32) -> f32 {
    let precision = 23 + 1;
    let scale = 1.0 / ((1u32 << precision) as f32);
    (bits >> (32 - precision)) as f32 * scale * (2.0 * std::f32::consts::PI)
}

/// Divides when the precompiled `core` calls it through a pointer.
pub struct Formatted<'a>(pub f32, pub &'a std::cell::Cell<Thirds>);

impl std::fmt::Display for Formatted<'_> {
    fn fmt(&self, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.1.set(thirds(self.0));
        Ok(())
    }
}

pub trait Divider {
    fn thirds(&self) -> Thirds;
}

impl Divider for f32 {
    fn thirds(&self) -> Thirds {
        thirds(*self)
    }
}

impl Divider for u8 {
    fn thirds(&self) -> Thirds {
        thirds(f32::from(*self))
    }
}

#[cfg(target_arch = "x86_64")]
pub fn in_lanes(one: f32) -> Thirds {
    use std::arch::x86_64::{__m128, _mm_div_ps, _mm_set1_ps, _mm_setr_ps};
    // SAFETY: every x86-64 processor has SSE, and a vector is four floats.
    let [_, up, _, down] = unsafe {
        let quotients = _mm_div_ps(_mm_setr_ps(0.0, one, 0.0, -one), _mm_set1_ps(3.0));
        std::mem::transmute::<__m128, [f32; 4]>(quotients)
    };
    [up, down]
}

#[cfg(not(target_arch = "x86_64"))]
pub use thirds as in_lanes;
