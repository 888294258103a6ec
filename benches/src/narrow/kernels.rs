//! Our side. `peers.cu` has the same kernels.

use bytemuck::Pod;
use gpu_math::narrow::{BFloat16, Binary16, NarrowFloat, NarrowFormat, Ofp8E4M3, Ofp8E5M2};
use gpu_math::prelude::*;
use gpu_math::{bf16, f16};

pub const STEPS: u32 = 1024;

/// `T` is `N` narrow floats, each of which starts a chain of operations.
#[kernel(instances(
    f16_fma = <Binary16, f16, 1, true>,
    f16_add_mul = <Binary16, f16, 1, false>,
    f16_fma2 = <Binary16, Vector<f16, 8>, 8, true>,
    f16_add_mul2 = <Binary16, Vector<f16, 8>, 8, false>,
    bf16_fma = <BFloat16, bf16, 1, true>,
    bf16_fma2 = <BFloat16, Vector<bf16, 8>, 8, true>,
))]
pub fn chain<E: NarrowFormat, T: Pod, const N: usize, const IS_FMA: bool>(
    operands: &[T],
    results: &mut Disjoint<T>,
) {
    for (i, result) in results.owned() {
        let x: [NarrowFloat<E>; N] = bytemuck::cast(operands[i]);
        let mut y = x;
        for _ in 0..STEPS {
            for (y, x) in y.iter_mut().zip(x) {
                *y = if IS_FMA { y.mul_add(x, x) } else { (*y + x) * x };
            }
        }
        *result = bytemuck::cast(y);
    }
}

/// `T` is an integer that holds four narrow floats. Those of 8 bits saturate, as CUDA's do.
#[kernel(instances(
    to_f16 = <Binary16, u64>,
    to_bf16 = <BFloat16, u64>,
    to_e4m3 = <Ofp8E4M3, u32>,
    to_e5m2 = <Ofp8E5M2, u32>,
))]
#[gpu_math]
pub fn narrow<E: NarrowFormat, T: Pod>(wide: &[Vector<f32, 4>], results: &mut Disjoint<T>) {
    for (i, result) in results.owned() {
        let rounded: [NarrowFloat<E>; 4] = match size_of::<E::Bits>() {
            1 => wide[i].map(NarrowFloat::from_f32_saturating),
            _ => wide[i].map(NarrowFloat::from_f32),
        };
        *result = bytemuck::cast(rounded);
    }
}

#[kernel(instances(
    from_f16 = <Binary16, u64>,
    from_bf16 = <BFloat16, u64>,
    from_e4m3 = <Ofp8E4M3, u32>,
    from_e5m2 = <Ofp8E5M2, u32>,
))]
pub fn widen<E: NarrowFormat, T: Pod>(narrow: &[T], results: &mut Disjoint<Vector<f32, 4>>) {
    for (i, result) in results.owned() {
        *result = Vector(bytemuck::cast::<T, [NarrowFloat<E>; 4]>(narrow[i]).map(f32::from));
    }
}

/// The random bits are a cheap stand-in, since a generator is not what is timed.
#[kernel]
pub fn stochastic(wide: &[Vector<f32, 4>], results: &mut Disjoint<u64>) {
    for (i, result) in results.owned() {
        let round = |x: f32| bf16::from_f32_stochastic(x, x.to_bits().wrapping_mul(0x9e37_79b9));
        *result = bytemuck::cast(wide[i].map(round));
    }
}
