fn store(x: f32) -> gpu_math::f16 {
    gpu_math::f16::from_f32(x)
}

fn main() {}
