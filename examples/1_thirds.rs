//! A first kernel: the same division, rounded down and rounded up.

use gpu_math::prelude::*;

#[kernel]
#[gpu_math(rounding = "rd")]
fn thirds(x: &[f32], y: &mut Disjoint<[f32; 2]>) {
    // `owned` gives this thread's elements, for any launch shape.
    for (i, y) in y.owned() {
        // The attribute decides the first quotient, and `round!` the second.
        *y = [x[i] / 3.0, round!(ru, x[i] / 3.0)];
    }
}

fn main() -> Result<(), gpu_math::Error> {
    let device = Device::best()?;
    let numerators = [1.0, 2.0, 3.0];
    let x = device.upload(&numerators)?;
    let mut y = device.zeros(x.len())?;
    thirds::launch(&device, Grid::cover(x.len()), &x, &mut y)?;

    println!("on {device}:");
    for (x, [down, up]) in numerators.into_iter().zip(y.to_vec()?) {
        println!("  {down:.10} <= {x} / 3 <= {up:.10}");
        assert_eq!(up, if x == 3.0 { down } else { down.next_up() });
    }
    Ok(())
}
