//! The table of operations. Each has the name of its CUDA intrinsic, less the underscores.

use std::fmt;
use std::ops::Range;

use gpu_math::policy::Rounding;
use gpu_math::prelude::*;
use gpu_math_test_cases::{Family, Shape, Type};

use crate::word::{Function, Word, show};

/// What an operation computes.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[expect(missing_docs, reason = "they are IEEE 754's and PTX's names")]
pub enum Meaning {
    Add,
    Sub,
    Mul,
    Div,
    Fma,
    Recip,
    Sqrt,
    Rsqrt,
    Min,
    Max,
    Saturate,
    Integral,
    Convert,
    /// It has nvcc's bits on a GPU, and only an error bound on the CPU.
    Approximate,
}

/// One function, in one policy.
#[derive(Clone, Copy)]
pub struct Operation {
    /// Its name, which ends in its mode unless that is to nearest.
    pub name: &'static str,
    /// Whether it is the form that `nvcc -ftz=true` gives.
    pub ftz: bool,
    /// What it computes.
    pub meaning: Meaning,
    /// The number of operands.
    pub arity: usize,
    /// The type of each operand.
    pub operand: Type,
    /// The type of the result.
    pub result: Type,
    /// Computes one case on the CPU.
    pub evaluate: fn([u64; 3]) -> u64,
    /// The digest of a unary operation on a range of encodings, on the CPU.
    pub sweep: fn(Range<u64>) -> u64,
    /// Computes cases on a GPU, from operands as [`draw`](fn@crate::draw) lays them out.
    #[cfg(feature = "kernels")]
    pub launch: Launch,
    /// The PTX of that kernel.
    #[cfg(feature = "kernels")]
    pub ptx: &'static str,
}

#[cfg(feature = "kernels")]
type Launch = fn(&Device, Grid, &Buffer<u64>, &mut Buffer<u64>) -> Result<(), gpu_math::Error>;

impl Operation {
    /// The mode that the name promises.
    pub fn rounding(&self) -> Rounding {
        match self.name.rsplit('_').next() {
            Some("rz") => Rounding::TowardZero,
            Some("ru") => Rounding::Up,
            Some("rd") => Rounding::Down,
            _ => Rounding::Nearest,
        }
    }

    /// The cases that are hardest for it.
    pub fn family(&self) -> Family {
        let shape = match (self.meaning, self.arity) {
            (Meaning::Sqrt, _) => Shape::Square,
            (Meaning::Mul, _) => Shape::Factors,
            (Meaning::Div | Meaning::Approximate, 2) => Shape::Ratio,
            (_, 1) => Shape::Single,
            (_, 2) => Shape::Terms,
            _ => Shape::Fused,
        };
        Family { shape, operand: self.operand }
    }

    /// A call with these operands, for a failure's message.
    pub fn show(&self, operands: [u64; 3]) -> String {
        let operands = operands.map(|word| show(self.operand, word));
        format!("{self}({})", operands[..self.arity].join(", "))
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", if self.ftz { "ftz::" } else { "" }, self.name)
    }
}

/// Every operation.
pub fn all() -> impl Iterator<Item = &'static Operation> {
    [unflushed::OPERATIONS, flushed::OPERATIONS, unflushable::OPERATIONS].into_iter().flatten()
}

/// What one result adds to a digest. Any one wrong result changes the sum.
#[inline]
pub fn digest_term(index: u64, result: u64) -> u64 {
    (result ^ result >> 32).wrapping_mul(index.wrapping_mul(0x9e37_79b9_7f4a_7c16) | 1)
}

/// The digest of the results for a range of cases.
#[inline]
pub fn digest(indices: Range<u64>, result: impl Fn(u64) -> u64) -> u64 {
    indices.fold(0, |sum, index| sum.wrapping_add(digest_term(index, result(index))))
}

const fn signature<A: Word, F: Function<A, N>, const N: usize>(_: &F) -> (usize, Type, Type) {
    (N, A::TYPE, F::Result::TYPE)
}

#[cfg(feature = "kernels")]
#[inline]
fn each_case<A, const N: usize>(
    operands: &[u64],
    results: &mut Disjoint<u64>,
    function: impl Function<A, N>,
) {
    // The CPU calls `evaluate`, and compiling these for it too would take minutes.
    if !cfg!(gpu_math_device) {
        return;
    }
    let count = results.len();
    for (index, result) in results.owned() {
        *result = function.apply(|place| operands[place * count + index]);
    }
}

/// Lists functions of the module `source`.
macro_rules! operations {
    ($($meaning:ident: $($name:ident)*;)*) => {
        $($(
            #[cfg(feature = "kernels")]
            #[kernel]
            fn $name(operands: &[u64], results: &mut Disjoint<u64>) {
                each_case(operands, results, source::$name);
            }
        )*)*

        pub static OPERATIONS: &[Operation] = &[$($({
            let (arity, operand, result) = signature(&source::$name);
            Operation {
                name: stringify!($name),
                ftz: source::Base::FTZ,
                meaning: Meaning::$meaning,
                arity,
                operand,
                result,
                evaluate: |operands| source::$name.apply(|place| operands[place]),
                sweep: |encodings| digest(encodings, |bits| source::$name.apply(|_| bits)),
                #[cfg(feature = "kernels")]
                launch: $name::launch,
                #[cfg(feature = "kernels")]
                ptx: $name::PTX,
            }
        },)*)*];
    };
}

/// Names, in the intrinsics' style, the operations that CUDA spells in other ways.
macro_rules! aliases {
    ($($name:ident($($operand:ident),*): $type:ty => $result:ty = $body:expr;)*) => {$(
        #[inline]
        pub fn $name($($operand: $type),*) -> $result {
            $body
        }
    )*};
}

macro_rules! flushable {
    ($($intrinsics:ident)::+, $base:ty) => {
        use super::*;

        mod source {
            pub use $($intrinsics)::+::*;

            use gpu_math::policy::*;
            use gpu_math::{fast, ops};

            pub type Base = $base;
            type In<R> = <Base as Policy>::WithRounding<R>;

            aliases! {
                fmin(a, b): f32 => f32 = ops::min::<Base, _>(a, b);
                fmax(a, b): f32 => f32 = ops::max::<Base, _>(a, b);
                fintegral_rn(x): f32 => f32 = ops::integral::<In<Rn>, _>(x);
                fintegral_rz(x): f32 => f32 = ops::integral::<In<Rz>, _>(x);
                fintegral_ru(x): f32 => f32 = ops::integral::<In<Ru>, _>(x);
                fintegral_rd(x): f32 => f32 = ops::integral::<In<Rd>, _>(x);
                float2double(x): f32 => f64 = ops::widen::<Base>(x);
                fast_sincosf_sin(x): f32 => f32 = fast_sincosf(x).0;
                fast_sincosf_cos(x): f32 => f32 = fast_sincosf(x).1;
                fast_plain_exp2f(x): f32 => f32 = fast::exp2::<Base>(x);
                fast_div_full(a, b): f32 => f32 = fast::div_full::<Base>(a, b);
                fast_plain_recip(x): f32 => f32 = fast::recip::<Base>(x);
                fast_plain_sqrtf(x): f32 => f32 = fast::sqrt::<Base>(x);
            }
        }

        operations! {
            Add: fadd_rn fadd_rz fadd_ru fadd_rd;
            Sub: fsub_rn fsub_rz fsub_ru fsub_rd;
            Mul: fmul_rn fmul_rz fmul_ru fmul_rd;
            Div: fdiv_rn fdiv_rz fdiv_ru fdiv_rd;
            Fma: fmaf_rn fmaf_rz fmaf_ru fmaf_rd;
            Recip: frcp_rn frcp_rz frcp_ru frcp_rd;
            Sqrt: fsqrt_rn fsqrt_rz fsqrt_ru fsqrt_rd;
            Rsqrt: frsqrt_rn;
            Min: fmin;
            Max: fmax;
            Saturate: saturatef;
            Integral: fintegral_rn fintegral_rz fintegral_ru fintegral_rd;
            Convert: float2double double2float_rn double2float_rz double2float_ru double2float_rd;
            Convert: float2int_rn float2int_rz float2int_ru float2int_rd;
            Convert: float2uint_rn float2uint_rz float2uint_ru float2uint_rd;
            Convert: float2ll_rn float2ll_rz float2ll_ru float2ll_rd;
            Convert: float2ull_rn float2ull_rz float2ull_ru float2ull_rd;
            Approximate: fast_sinf fast_cosf fast_sincosf_sin fast_sincosf_cos fast_tanf;
            Approximate: fast_expf fast_exp10f fast_logf fast_log2f fast_log10f fast_powf;
            Approximate: fast_fdividef fast_div_full;
            Approximate: fast_plain_exp2f fast_plain_recip fast_plain_sqrtf;
        }
    };
}

mod unflushed {
    flushable!(gpu_math::intrinsics, Rn);
}

mod flushed {
    flushable!(gpu_math::intrinsics::ftz, Ftz<Rn>);
}

mod unflushable {
    use super::*;

    mod source {
        pub use gpu_math::intrinsics::*;

        use gpu_math::ops;
        use gpu_math::policy::{Rd, Rn, Ru, Rz};

        pub type Base = Rn;

        aliases! {
            dmin(a, b): f64 => f64 = ops::min::<Rn, _>(a, b);
            dmax(a, b): f64 => f64 = ops::max::<Rn, _>(a, b);
            dintegral_rn(x): f64 => f64 = ops::integral::<Rn, _>(x);
            dintegral_rz(x): f64 => f64 = ops::integral::<Rz, _>(x);
            dintegral_ru(x): f64 => f64 = ops::integral::<Ru, _>(x);
            dintegral_rd(x): f64 => f64 = ops::integral::<Rd, _>(x);
        }
    }

    operations! {
        Add: dadd_rn dadd_rz dadd_ru dadd_rd;
        Sub: dsub_rn dsub_rz dsub_ru dsub_rd;
        Mul: dmul_rn dmul_rz dmul_ru dmul_rd;
        Div: ddiv_rn ddiv_rz ddiv_ru ddiv_rd;
        Fma: fma_rn fma_rz fma_ru fma_rd;
        Recip: drcp_rn drcp_rz drcp_ru drcp_rd;
        Sqrt: dsqrt_rn dsqrt_rz dsqrt_ru dsqrt_rd;
        Min: dmin;
        Max: dmax;
        Integral: dintegral_rn dintegral_rz dintegral_ru dintegral_rd;
        Convert: double2int_rn double2int_rz double2int_ru double2int_rd;
        Convert: double2uint_rn double2uint_rz double2uint_ru double2uint_rd;
        Convert: double2ll_rn double2ll_rz double2ll_ru double2ll_rd;
        Convert: double2ull_rn double2ull_rz double2ull_ru double2ull_rd;
        Convert: int2float_rn int2float_rz int2float_ru int2float_rd int2double_rn;
        Convert: uint2float_rn uint2float_rz uint2float_ru uint2float_rd uint2double_rn;
        Convert: ll2float_rn ll2float_rz ll2float_ru ll2float_rd;
        Convert: ull2float_rn ull2float_rz ull2float_ru ull2float_rd;
        Convert: ll2double_rn ll2double_rz ll2double_ru ll2double_rd;
        Convert: ull2double_rn ull2double_rz ull2double_ru ull2double_rd;
        Convert: float2half float2half_rn float2half_rz float2half_ru float2half_rd;
        Convert: float2bfloat16 float2bfloat16_rn float2bfloat16_rz float2bfloat16_ru float2bfloat16_rd;
        Convert: double2half half2float double2bfloat16 bfloat162float;
    }
}
