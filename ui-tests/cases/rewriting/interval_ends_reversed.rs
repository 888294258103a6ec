use gpu_math::interval;

fn main() {
    let _ = interval!(0.30000000000000000002, 0.30000000000000000001);
}
