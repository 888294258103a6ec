//! Threads that work together: a transpose through shared memory, and what a panic looks like.

use gpu_math::prelude::*;

const SIDE: usize = 16;

/// Each block reads a tile by rows and writes it by rows, so that both accesses are contiguous.
#[kernel(max_threads = SIDE * SIDE)]
fn transpose(size: usize, from: &[f32], to: &Scatter<f32>) {
    let tile = shared!(f32; SIDE * SIDE);
    let (x, y) = (thread::thread_idx_x() as usize, thread::thread_idx_y() as usize);
    let left = thread::block_idx_x() as usize * SIDE;
    let top = thread::block_idx_y() as usize * SIDE;

    tile.set(y * SIDE + x, from[(top + y) * size + left + x]);
    thread::sync_threads();
    to.set((left + y) * size + top + x, tile.get(x * SIDE + y));
}

fn main() -> Result<(), gpu_math::Error> {
    let (device, size) = (Device::best()?, 64);
    let from = device.upload(&Vec::from_iter((0..size * size).map(|i| i as f32)))?;
    let mut to = device.zeros(from.len())?;
    let grid = |size| Grid::cover_2d(size, size, (SIDE as u32, SIDE as u32));

    // The matrix is not this large. A GPU reports the panic when we next wait for it.
    let mistake = transpose::launch(&device, grid(2 * size), 2 * size, &from, &mut to);
    println!("{}", mistake.and_then(|()| device.synchronize()).unwrap_err());

    transpose::launch(&device, grid(size), size, &from, &mut to)?;
    let result = to.to_vec()?;
    println!("on {device}, the transpose starts {:?}", &result[..4]);
    assert!((0..size * size).all(|i| result[i] == (i % size * size + i / size) as f32));
    Ok(())
}
