use gpu_math::prelude::*;

#[kernel]
fn scale(a: f32, x: &[f32], y: &mut Disjoint<f32>) {
    for (i, y) in y.owned() {
        *y = a * x[i];
    }
}

fn main() -> Result<(), gpu_math::Error> {
    let device = Device::cpu();
    let (x, y) = (device.zeros::<f32>(4)?, device.zeros::<f32>(4)?);
    scale::launch(&device, Grid::cover(4), 2.0, &x, &y)?;
    Ok(())
}
