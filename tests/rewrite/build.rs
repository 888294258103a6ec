//! The device build adds the audit's markers to every expansion, and that must compile too.

fn main() {
    gpu_math::build();
}
