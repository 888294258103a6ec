use gpu_math::prelude::*;

fn main() -> Result<(), gpu_math::Error> {
    let device = Device::cpu();
    device.upload(&[&1f32])?;
    Ok(())
}
