use gpu_math::prelude::*;

#[kernel]
#[gpu_math(rounding = "rz", ftz)]
pub fn wave(a: f32, x: &[f32], y: &mut Disjoint<f32>) {
    // `owned` gives this thread's elements, for any launch shape.
    for (i, y) in y.owned() {
        *y = a * x[i].sin() + *y;
    }
}

fn main() -> Result<(), gpu_math::Error> {
    let device = Device::best()?;
    let x = device.upload(&[0.5f32, 1.5])?;
    let mut y = device.zeros(2)?;
    wave::launch(&device, Grid::cover(2), 2.0, &x, &mut y)?;
    println!("{:?} on {device}", y.to_vec()?);
    Ok(())
}
