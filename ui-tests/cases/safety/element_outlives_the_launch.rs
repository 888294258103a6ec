use gpu_math::prelude::*;

static KEPT: std::sync::Mutex<Option<&mut f32>> = std::sync::Mutex::new(None);

#[kernel]
fn keep(y: &mut Disjoint<f32>) {
    *KEPT.lock().unwrap() = y.owned().next().map(|(_, element)| element);
}

fn main() {}
