use gpu_math::prelude::*;

fn main() -> Result<(), gpu_math::Error> {
    Device::cpu().borrow(std::ptr::dangling_mut::<f32>(), 4);
    Ok(())
}
