use gpu_math::prelude::*;

#[kernel]
fn fill(_: &mut Disjoint<f32, Rows>, _: &mut Disjoint<f32>) {}

fn main() -> Result<(), gpu_math::Error> {
    let device = Device::cpu();
    let mut y = device.zeros::<f32>(4)?;
    fill::launch(&device, Grid::cover(4), &mut y.matrix(2)?, &mut y)?;
    Ok(())
}
