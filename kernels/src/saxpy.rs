//! `y = a * x + y`, fused and rounded toward zero.

use bytemuck::Pod;
use gpu_math::Error;
use gpu_math::prelude::*;

/// `T` is `N` floats. A GPU moves vectors faster, and elements take any length.
#[kernel(instances(elements = <f32, 1>, vectors = <Vector<f32, 4>, 4>))]
#[gpu_math(rounding = "rz", contract)]
pub fn saxpy<T: Pod, const N: usize>(a: f32, x: &[T], y: &mut Disjoint<T>) {
    for (i, y) in y.owned() {
        let [x, old]: [[f32; N]; 2] = [bytemuck::cast(x[i]), bytemuck::cast(*y)];
        let new: [f32; N] = std::array::from_fn(|lane| a * x[lane] + old[lane]);
        *y = bytemuck::cast(new);
    }
}

/// Launches `vectors` on as much as it can take, and `elements` on the rest.
///
/// # Errors
/// If `x` is shorter than `y`, or on another device.
pub fn run(a: f32, x: &Buffer<f32>, y: &mut Buffer<f32>) -> Result<(), Error> {
    let (device, length) = (y.device().clone(), y.len());
    let split = length - length % 4;
    let (head, tail) = (x.view(..split)?.cast()?, x.view(split..length)?);
    let grid = Grid::cover(split / 4);
    saxpy::vectors::launch(&device, grid, a, &head, &mut y.view_mut(..split)?.cast()?)?;
    saxpy::elements::launch(&device, Grid::cover(tail.len()), a, &tail, &mut y.view_mut(split..)?)
}
