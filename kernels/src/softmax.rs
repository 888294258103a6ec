//! The softmax of each row of an f16 matrix, computed in f32.

use bytemuck::Pod;
use gpu_math::f16;
use gpu_math::prelude::*;

/// A block for each row, with shared memory for its exponentials. `columns` counts f16.
pub fn grid(rows: usize, columns: usize) -> Grid {
    let saturate = |count: usize| count.try_into().unwrap_or(u32::MAX);
    Grid::new(saturate(rows), 128).shared_bytes(saturate(columns.saturating_mul(4)))
}

/// `T` is `N` of f16, and `Wide` as many f32. Vectors are faster, and elements take rows of any length. The order of the
/// sum depends on `N` and on the size of a block.
#[kernel(instances(elements = <f16, f32, 1>, vectors = <Vector<f16, 8>, [Vector<f32, 4>; 2], 8>))]
pub fn softmax<T: Pod, Wide: Pod, const N: usize>(
    scores: &[T],
    shares: &mut Disjoint<T, BlockRows>,
) {
    let (columns, powers) = (shares.columns(), shared::dynamic::<Wide>());
    assert!(scores.len() == shares.len(), "the matrices differ in size");
    assert!(powers.len() >= columns, "a block needs 4 bytes of shared memory for each score");
    for (index, mut row) in shares.owned() {
        let scores = &scores[index * columns..][..columns];
        let read = |column: usize| bytemuck::cast::<T, [f16; N]>(scores[column]).map(f16::to_f32);

        let mut greatest = f32::NEG_INFINITY;
        for (column, _) in row.owned() {
            greatest = read(column).iter().fold(greatest, |greatest, &score| greatest.max(score));
        }
        let greatest = block::reduce(greatest, |left, right| left.max(right));

        // A thread reads back only the powers that it wrote.
        let mut total = 0.0;
        for (column, _) in row.owned() {
            let mut values = read(column);
            for value in &mut values {
                *value = (*value - greatest).exp();
                total += *value;
            }
            powers.set(column, bytemuck::cast(values));
        }
        let scale = 1.0 / block::reduce(total, |left: f32, right| left + right);

        for (column, shares) in row.owned() {
            let powers: [f32; N] = bytemuck::cast(powers.get(column));
            *shares = bytemuck::cast(powers.map(|power| f16::from_f32(power * scale)));
        }
    }
}
