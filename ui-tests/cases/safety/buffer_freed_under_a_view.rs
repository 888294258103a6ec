use gpu_math::prelude::*;

fn main() -> Result<(), gpu_math::Error> {
    let device = Device::cpu();
    let y = device.zeros::<f32>(4)?;
    let view = y.view(..)?;
    drop(y);
    view.to_vec()?;
    Ok(())
}
