use gpu_math::prelude::*;

#[kernel]
fn fill(_: &mut Disjoint<f32>) {}

fn main() -> Result<(), gpu_math::Error> {
    let device = Device::cpu();
    let mut y = device.pinned::<f32>(4)?;
    let seen = y.as_slice()?;
    fill::launch(&device, Grid::cover(4), &mut y)?;
    assert_eq!(seen[0], 0.0);
    Ok(())
}
