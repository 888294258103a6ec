use gpu_math::prelude::*;

#[kernel]
fn fill(y: &mut Disjoint<f32, Tiles<2, 2>>) {
    for mut tile in y.owned() {
        let (a, b) = (tile.get_mut(0, 0), tile.get_mut(0, 0));
        assert_eq!(a, b);
    }
}

fn main() {}
