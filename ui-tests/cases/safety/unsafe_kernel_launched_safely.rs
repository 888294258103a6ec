use gpu_math::prelude::*;

#[kernel]
unsafe fn fill(y: *mut f32) {
    unsafe { *y = 1.0 }
}

fn main() -> Result<(), gpu_math::Error> {
    let device = Device::cpu();
    let mut y = device.zeros::<f32>(4)?;
    fill::launch(&device, Grid::cover(1), y.as_mut_ptr())?;
    Ok(())
}
