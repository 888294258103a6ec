//! A proof by intervals that sin x - x / 2 has no root between 2 and 3.
//!
//! A rounding mode would not do: rounding `x / 2` down moves the difference up.

use gpu_math::Interval;
use gpu_math::prelude::*;

/// Each thread bounds the function on one piece of [2, 3].
#[kernel]
fn enclose(out: &mut Disjoint<Interval<f32>>) {
    let pieces = out.len() as f32;
    for (i, out) in out.owned() {
        let x = Interval::new(i as f32, (i + 1) as f32) / pieces + 2.0;
        *out = x.sin() - x / 2.0;
    }
}

fn main() -> Result<(), gpu_math::Error> {
    let device = Device::best()?;
    let mut pieces = device.zeros(1000)?;
    enclose::launch(&device, Grid::cover(pieces.len()), &mut pieces)?;

    let range = pieces.to_vec()?.into_iter().fold(Interval::EMPTY, Interval::hull);
    println!("on {device}: for every x in [2, 3], sin x - x / 2 is in {range}");
    assert!(range.contains(2f32.sin() - 1.01) && range.hi() < 0.0);
    Ok(())
}
