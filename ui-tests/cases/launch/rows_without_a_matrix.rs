use gpu_math::prelude::*;

#[kernel]
fn fill(_: &mut Disjoint<f32, Rows>) {}

fn main() -> Result<(), gpu_math::Error> {
    let device = Device::cpu();
    fill::launch(&device, Grid::cover(4), &mut device.zeros::<f32>(4)?)?;
    Ok(())
}
