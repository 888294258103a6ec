use gpu_math::interval;

fn main() {
    let radius = 0.5;
    let _ = interval!(0, radius);
    let _ = radius;
}
