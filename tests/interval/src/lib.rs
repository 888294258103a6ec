//! The operations that give an interval, as values, and a kernel that runs them.

use gpu_math::Float;
use gpu_math::prelude::*;

/// A row of [`OPERATIONS`].
pub struct Operation {
    /// As IEEE 1788 has it.
    pub name: &'static str,
    /// The number of intervals that it takes.
    pub operands: usize,
    /// What [`evaluate`] knows it by.
    pub index: usize,
}

/// The intervals, and the exponent of `pown`.
pub type Arguments<F> = ([Interval<F>; 3], i32);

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
        pub fn evaluate<F: Float>(index: usize, ([$x, $y, $z], $n): Arguments<F>) -> Interval<F> {
            $($(if index == Index::$name as usize { return $body; })*)*
            unreachable!()
        }
    };
}

operations! { |x, y, z, n|
    1 {
        neg = -x; recip = x.recip(); sqr = x.square(); sqrt = x.sqrt(); abs = x.abs();
        floor = x.floor(); ceil = x.ceil();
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
    cases: &[[Interval<F>; 3]],
    results: &mut Disjoint<Interval<F>>,
) {
    for (i, result) in results.owned() {
        *result = evaluate(operation as usize, (cases[i], (i % 11) as i32 - 5));
    }
}
