//! Our kernels. Each thread applies an operator to four pairs of intervals in each of 256 loop steps.

use gpu_math::bytemuck::cast;
use gpu_math::prelude::*;

use crate::throughput::{Lane, STEPS};

pub const PAIRS: usize = 4;

/// `OPERATOR` is the character. The result is the exclusive or of the bits of all ends.
#[kernel]
pub fn apply<F: Lane, const OPERATOR: u8>(
    stride: u32,
    operands: &[[[[F; 2]; 2]; PAIRS]],
    sums: &mut Disjoint<u64>,
) {
    for (i, total) in sums.owned() {
        let (pairs, mut sum) = (operands[i], F::Bits::default());
        for step in 0..STEPS {
            let mask = step.wrapping_mul(stride);
            let operand = |[lo, hi]: [F; 2]| cast::<_, Interval<F>>([lo.flip(mask), hi.flip(mask)]);
            let result = |[x, y]: [[F; 2]; 2]| {
                let [lo, hi]: [F; 2] = cast(match OPERATOR {
                    b'+' => operand(x) + operand(y),
                    b'*' => operand(x) * operand(y),
                    _ => operand(x) / operand(y),
                });
                lo.bits() ^ hi.bits()
            };
            sum = sum ^ result(pairs[0]) ^ result(pairs[1]) ^ result(pairs[2]) ^ result(pairs[3]);
        }
        *total = sum.into();
    }
}

gpu_math::instances!(apply<f32, b'+'>, apply<f32, b'*'>, apply<f32, b'/'>);
gpu_math::instances!(apply<f64, b'+'>, apply<f64, b'*'>, apply<f64, b'/'>);
