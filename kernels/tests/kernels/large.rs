//! More elements, and more threads, than 32 bits can count.

use gpu_math_kernels::{histogram, saxpy, sum};

use super::*;

const LENGTH: usize = (1 << 32) + 1003;

/// 0 up to index 2^32, then 1, 2 and so on.
#[kernel]
fn ramp(values: &mut Disjoint<f32>) {
    for (i, value) in values.owned() {
        *value = (i + 1).saturating_sub(1 << 32) as f32;
    }
}

#[test]
#[ignore = "needs a GPU with 35 GB"]
fn indices_pass_32_bits_needs_gpu_needs_large_gpu() -> Result<()> {
    let device = Device::cuda(0)?;
    let (mut x, mut y) = (device.zeros(LENGTH)?, device.zeros(LENGTH)?);
    ramp::launch(&device, Grid::cover(LENGTH), &mut x)?;
    saxpy::saxpy::elements::launch(&device, Grid::new(4096, 256), 1.5, &x, &mut y)?;
    saxpy::run(0.5, &x, &mut y)?;
    let tail: Vec<_> = (0..=1003u16).map(|i| 2.0 * f32::from(i)).collect();
    assert_eq!(y.view(LENGTH - 1004..)?.to_vec()?, tail);
    assert_eq!(sum::sum::<Rn>(&y)?, 1003.0 * 1004.0);

    let mut counts = device.zeros(3)?;
    histogram::histogram::launch(&device, histogram::grid(LENGTH, 3), 1000.0, &y, &mut counts)?;
    assert_eq!(counts.to_vec()?, [(1 << 32) + 499, 500, 4]);
    Ok(())
}
