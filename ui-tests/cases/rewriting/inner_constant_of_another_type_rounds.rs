use gpu_math::prelude::*;

struct Step {
    size: f64,
}

#[gpu_math(policy = P)]
fn step<P: Policy>() -> f64 {
    const STEP: Step = Step { size: 1.0 / 3.0 };
    STEP.size
}

fn main() {}
