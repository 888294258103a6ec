//! A total of floats changes with the grid that adds it. An exact one does not.

use gpu_math::exact::{self, Accumulator};
use gpu_math::prelude::*;

/// Each thread adds its share of `x` in both ways.
#[kernel]
fn shares(x: &[f64], plain: &Scatter<f64>, total: &Scatter<Accumulator<f64>>) {
    let own = || x.iter().copied().skip(thread::index()).step_by(thread::count());
    plain.set(thread::index(), own().sum());
    exact::atomic_merge(total, 0, &own().collect());
}

fn main() -> Result<(), gpu_math::Error> {
    let device = Device::best()?;
    // The large terms cancel, and leave 1,000 halves.
    let terms = (1..=1000).flat_map(|i| [1e15 * f64::from(i), 0.5, -1e15 * f64::from(1001 - i)]);
    let x = device.upload(&Vec::from_iter(terms))?;

    for threads in [1, 32, 256] {
        let (mut plain, mut total) = (device.zeros(threads as usize)?, device.zeros(1)?);
        shares::launch(&device, Grid::new(1, threads), &x, &mut plain, &mut total)?;
        let (plain, total) = (plain.to_vec()?.iter().sum::<f64>(), total.to_vec()?[0]);
        println!("{threads:>3} threads: plain {plain:>10}, exact {}", total.round::<Rn>());
        assert_eq!(total.round::<Rn>(), 500.0);
    }

    // For a whole buffer, the library has a faster kernel.
    assert_eq!(exact::sum(&device, &x)?.round::<Rn>(), 500.0);
    Ok(())
}
