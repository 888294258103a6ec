fn main() {
    gpu_math::build();
}
