use gpu_math::prelude::*;

#[kernel]
fn mask(keep: &[bool], y: &mut Disjoint<f32>) {
    y.owned().filter(|&(i, _)| !keep[i]).for_each(|(_, y)| *y = 0.0);
}

fn main() {}
