//! Rigorous bounds on a dot product, from one body that runs in two modes.
//!
//! A sum only grows when a term does. So if every step rounds down, the result is at most the true
//! value, and if every step rounds up, it is at least that.

use gpu_math::prelude::*;

#[kernel(instances(lower = <Rd>, upper = <Ru>))]
#[gpu_math(policy = P, contract)]
fn dot<P: Policy>(x: &[f32], y: &[f32], result: &Scatter<f32>) {
    let mut sum = 0.0;
    for i in (thread::index()..x.len()).step_by(thread::count()) {
        sum += x[i] * y[i];
    }
    // The order of this sum is fixed, so every device gives the same bits.
    let total = block::reduce(sum, |a, b| a + b);
    if thread::first() {
        result.set(0, total);
    }
}

fn main() -> Result<(), gpu_math::Error> {
    // Integers up to 2^24 are exact in f32, and their true dot product fits in an i64.
    let integers = |step: i64| Vec::from_iter((0..10_000).map(|i| i * step % 1_000_003));
    let (a, b) = (integers(7_919), integers(104_729));
    let truth: i64 = a.iter().zip(&b).map(|(a, b)| a * b).sum();

    let device = Device::best()?;
    let upload = |list: &[i64]| device.upload(&Vec::from_iter(list.iter().map(|&n| n as f32)));
    let (x, y, mut result) = (upload(&a)?, upload(&b)?, device.zeros(1)?);
    let one_block = Grid::new(1, 1024);
    dot::lower::launch(&device, one_block, &x, &y, &mut result)?;
    let lower = result.to_vec()?[0] as i64;
    dot::upper::launch(&device, one_block, &x, &y, &mut result)?;
    let upper = result.to_vec()?[0] as i64;

    println!("a dot product of {} terms in f32, on {device}", x.len());
    println!("  lower bound  {lower}\n  true value   {truth}\n  upper bound  {upper}");
    assert!(lower < truth && truth < upper);
    Ok(())
}
