//! The operations that give an interval, as values, and kernels that use intervals.

use gpu_math::prelude::*;
use gpu_math::{Float, Scalar};

/// A row of [`OPERATIONS`].
pub struct Operation {
    /// As IEEE 1788 has it, or else CUDA.
    pub name: &'static str,
    /// The number of intervals that it takes.
    pub operands: usize,
    /// What [`evaluate`] knows it by.
    pub index: usize,
}

/// The intervals, and the exponent of `pown`.
pub type Arguments<T> = ([T; 3], i32);

macro_rules! operations {
    (|$x:ident, $y:ident, $z:ident, $n:ident| $($operands:literal { $($name:ident = $body:expr;)* })*) => {
        #[allow(non_camel_case_types)]
        enum Index { $($($name,)*)* }

        /// Every operation.
        pub const OPERATIONS: &[Operation] = &[$($(Operation {
            name: stringify!($name),
            operands: $operands,
            index: Index::$name as usize,
        },)*)*];

        /// The caller's policy must make no difference.
        #[gpu_math(rounding = "rz", ftz)]
        pub fn evaluate<F: Float>(
            index: usize,
            ([$x, $y, $z], $n): Arguments<Interval<F>>,
        ) -> Interval<F> {
            $($(if index == Index::$name as usize { return $body; })*)*
            unreachable!()
        }

        /// The same with decorations.
        #[gpu_math(rounding = "ru", ftz)]
        pub fn evaluate_decorated<F: Float>(
            index: usize,
            ([$x, $y, $z], $n): Arguments<Decorated<F>>,
        ) -> Decorated<F> {
            $($(if index == Index::$name as usize { return $body; })*)*
            unreachable!()
        }
    };
}

operations! { |x, y, z, n|
    1 {
        neg = -x; recip = x.recip(); sqr = x.square(); sqrt = x.sqrt(); abs = x.abs();
        sign = x.sign(); floor = x.floor(); ceil = x.ceil(); trunc = x.trunc();
        roundTiesToAway = x.round(); roundTiesToEven = x.round_ties_even();
        rsqrt = x.rsqrt(); exp10 = x.exp10(); sinpi = x.sinpi(); cospi = x.cospi();
        erf = x.erf(); erfc = x.erfc(); normcdf = x.normcdf();
        pown = x.powi(n); cbrt = x.cbrt(); exp = x.exp(); exp2 = x.exp2(); expm1 = x.exp_m1();
        log = x.ln(); log2 = x.log2(); log10 = x.log10(); logp1 = x.ln_1p();
        sin = x.sin(); cos = x.cos(); tan = x.tan(); asin = x.asin(); acos = x.acos(); atan = x.atan();
        sinh = x.sinh(); cosh = x.cosh(); tanh = x.tanh();
        asinh = x.asinh(); acosh = x.acosh(); atanh = x.atanh();
    }
    2 {
        add = x + y; sub = x - y; mul = x * y; div = x / y; min = x.min(y); max = x.max(y);
        intersection = x.intersection(y); convexHull = x.hull(y);
        pow = x.powf(y); atan2 = x.atan2(y); hypot = x.hypot(y);
    }
    3 { fma = x.mul_add(y, z); }
}

/// Applies one operation to each case, with an exponent from -5 to 5.
#[kernel(instances(single = <f32>, double = <f64>))]
pub fn apply<F: Float>(
    operation: u32,
    cases: &[[Decorated<F>; 3]],
    results: &mut Disjoint<Decorated<F>>,
) {
    for (i, result) in results.owned() {
        *result = evaluate_decorated(operation as usize, (cases[i], (i % 11) as i32 - 5));
    }
}

/// One function for points and boxes, which nobody has annotated.
pub fn formula<T: Scalar>(x: T) -> T {
    (x.square() * constant!(0.1) + T::PI).sqrt().erf() / T::from_number(3)
}

/// Runs [`formula`] on each point, on the point as an interval, and on it with a decoration.
#[kernel]
#[gpu_math(rounding = "rd", ftz, deep)]
pub fn points_and_boxes(points: &[f32], results: &mut Disjoint<[f32; 6]>) {
    for (i, result) in results.owned() {
        let x = points[i];
        let (bare, decorated) = (formula(Interval::from(x)), formula(Decorated::from(x)));
        let is_proved = decorated.certainly_lt(interval!(0.34)) && bare < interval!(0.34);
        let ends = [bare.lo(), bare.hi(), decorated.lo(), decorated.hi()];
        *result = [formula(x), u8::from(is_proved).into(), ends[0], ends[1], ends[2], ends[3]];
    }
}

/// Reads each literal, which spaces pad. Text with a fault gives `NAI`.
#[kernel]
#[gpu_math(rounding = "ru", ftz, deep)]
pub fn read(literals: &[[u8; 32]], results: &mut Disjoint<Decorated<f32>>) {
    for (i, result) in results.owned() {
        let text = str::from_utf8(&literals[i]).ok();
        *result = text.and_then(|text| text.parse().ok()).unwrap_or(Decorated::NAI);
    }
}
