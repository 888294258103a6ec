//! x
use gpu_math::prelude::*;

#[kernel]
#[gpu_math(rounding = "rz", ftz)]
fn wave(a: f32, x: &[f32], y: &mut Disjoint<f32>) {
    for (i, y) in y.owned() {
        *y = a * x[i].sin() + *y;
    }
}
#[kernel(max_threads = 256)]
fn sum(x: &[f32], y: &Scatter<f32>) {
    let t = block::reduce(x[thread::index()], |a, b| a + b);
    y.set(block::index(), t);
}

#[test]
fn wave_runs() -> Result<(), gpu_math::Error> {
    let device = Device::best()?;
    let x = device.upload(&[0.5f32, 1.5])?;
    let mut y = device.zeros(2)?;
    wave::launch(&device, Grid::cover(2), 2.0, &x, &mut y)?;
    println!("{:?}", y.to_vec());
    let x = device.upload(&[1.0; 200])?;
    sum::launch(&device, Grid::new(2, 100), &x, &mut y)?;
    println!("{:?} {:?}", y.to_vec(), sum::launch(&device, Grid::new(2, 101), &x, &mut y));
    Ok(())
}
