//! Each kernel's inputs and its two launches.

use std::ops::Range;

use anyhow::Result;
use bytemuck::Pod;
use gpu_math::f16;
use gpu_math::prelude::*;
use gpu_math_kernels as kernels;

use super::{Times, Track};
use crate::gpu::MULTIPROCESSORS;

type Quad = Vector<f32, 4>;

impl Track<'_> {
    fn floats<T: Pod>(&self, length: usize, seed: u64, range: Range<f64>) -> Result<Buffer<T>> {
        self.gpu.random::<f32, T>(length, seed, [&range, &range])
    }
}

fn word(x: f32) -> u64 {
    x.to_bits().into()
}

fn blocks(length: usize) -> u32 {
    length.div_ceil(256) as u32
}

pub fn wave(track: &Track, shrink: u32) -> Result<Times> {
    #[kernel]
    #[gpu_math(rounding = "rz", ftz)]
    fn wave(a: f32, x: &[f32], y: &mut Disjoint<f32>) {
        for (i, y) in y.owned() {
            *y = a * x[i].sin() + *y;
        }
    }

    let n = 1 << (27 - shrink);
    let x = track.floats(n, 0, -10.0..10.0)?;
    track.race(
        n,
        |y| wave::launch(x.device(), Grid::cover(n), 2.0, &x, y),
        // SAFETY: both buffers have `n` floats.
        |peer, y| unsafe { peer.launch(blocks(n), 256, [word(2.0), x.device_ptr(), y, n as u64]) },
    )
}

pub fn saxpy(track: &Track, shrink: u32) -> Result<Times> {
    let n = 1 << (25 - shrink);
    let x = track.floats::<Quad>(n, 0, -10.0..10.0)?;
    track.race(
        n,
        |y| kernels::saxpy::saxpy::vectors::launch(x.device(), Grid::cover(n), 0.37, &x, y),
        // SAFETY: both buffers have `n` vectors.
        |peer, y| unsafe { peer.launch(blocks(n), 256, [word(0.37), x.device_ptr(), y, n as u64]) },
    )
}

pub fn matmul(track: &Track, shrink: u32) -> Result<Times> {
    use kernels::matmul::{grid, matmul};

    let n = 4096 >> (shrink / 3);
    let (a, b) = (track.floats(n * n, 0, -1.0..1.0)?, track.floats(n * n, 1, -1.0..1.0)?);
    let (side, squares) = (n as u64, n as u32 / 128);
    track.race(
        n * n,
        |c| matmul::upper::launch(a.device(), grid(n, n), [n as u32; 3], &a, &b, c),
        |peer, c| {
            let arguments = [side, side, side, a.device_ptr(), b.device_ptr(), c];
            // SAFETY: all three matrices are `n` by `n`.
            unsafe { peer.launch_2d((squares, squares), (256, 1), 0, arguments) }
        },
    )
}

pub fn sum(track: &Track, shrink: u32) -> Result<Times> {
    use kernels::sum::{CHUNK, Mode, grid};

    let n = 1 << (28 - shrink);
    let x = track.floats(n, 0, -1.0..1.0)?;
    track.race(
        n / CHUNK,
        |sums| Ru::launch(grid(n), &x, sums),
        // SAFETY: it reads `n` floats, and each block writes one.
        |peer, sums| unsafe {
            peer.launch((n / CHUNK) as u32, 256, [x.device_ptr(), n as u64, sums])
        },
    )
}

pub fn black_scholes(track: &Track, shrink: u32) -> Result<Times> {
    use kernels::black_scholes::{Contract, black_scholes};

    #[kernel]
    fn spread_out(contracts: &mut Disjoint<Contract>) {
        for (_, Contract { spot, strike, years, volatility }) in contracts.owned() {
            (*spot, *strike) = (5.0 + 25.0 * *spot, 5.0 + 25.0 * *strike);
            (*years, *volatility) = (0.25 + 5.0 * *years, 0.1 + 0.4 * *volatility);
        }
    }

    let n = 1 << (24 - shrink);
    let mut input = track.floats(n, 0, 0.0..1.0)?;
    spread_out::launch(&track.gpu.device, Grid::cover(n), &mut input)?;
    track.race(
        n,
        |prices| black_scholes::launch(input.device(), Grid::cover(n), 0.03, &input, prices),
        // SAFETY: it reads `n` contracts and writes `n` prices.
        |peer, prices| unsafe {
            peer.launch(blocks(n), 256, [word(0.03), input.device_ptr(), prices, n as u64])
        },
    )
}

pub fn nbody(track: &Track, shrink: u32) -> Result<Times> {
    use kernels::nbody::accelerations;

    let n = (MULTIPROCESSORS as usize * 1024) >> (shrink / 2);
    let bodies = track.floats(n, 0, 0.1..2.0)?;
    track.race(
        n,
        |out| accelerations::launch(bodies.device(), Grid::cover(n), 0.01, &bodies, out),
        // SAFETY: both buffers have `n` vectors.
        |peer, out| unsafe {
            peer.launch(blocks(n), 256, [word(0.01), bodies.device_ptr(), out, n as u64])
        },
    )
}

pub fn stencil(track: &Track, shrink: u32) -> Result<Times> {
    use kernels::stencil::{diffuse, grid};

    let n = 8192 >> (shrink / 2);
    let (old, side) = (track.floats(n * n, 0, 0.0..100.0)?, n as u32);
    track.race(
        n * n,
        |new| diffuse::upper::launch(old.device(), grid(n, n), &old, &mut new.matrix(n)?),
        |peer, new| {
            let arguments = [old.device_ptr(), new, side.into(), side.into()];
            // SAFETY: both plates are `n` by `n`.
            unsafe { peer.launch_2d((side / 128, side / 16), (128, 2), 0, arguments) }
        },
    )
}

pub fn histogram(track: &Track, shrink: u32) -> Result<Times> {
    use kernels::histogram::{grid, histogram};

    let (n, bins) = (1usize << (28 - shrink), 256);
    let values = track.floats(n, 0, 0.0..25.6)?;
    track.race(
        bins as usize,
        |counts| histogram::launch(values.device(), grid(n, bins), 0.1, &values, counts),
        |peer, counts| {
            let arguments = [word(0.1), values.device_ptr(), n as u64, counts, bins.into()];
            // SAFETY: it reads `n` floats, and has `bins` counters in each kind of memory.
            unsafe { peer.launch_2d((blocks(n / 8).min(4096), 1), (256, 1), 4 * bins, arguments) }
        },
    )
}

pub fn softmax(track: &Track, shrink: u32) -> Result<Times> {
    use kernels::softmax::{grid, softmax};

    #[kernel]
    fn narrow(wide: &[f32], narrow: &mut Disjoint<f16>) {
        narrow.owned().for_each(|(i, narrow)| *narrow = f16::from_f32::<Rn>(wide[i]));
    }

    let (device, rows, columns) = (&track.gpu.device, 1 << (15 - shrink), 4096);
    let (wide, mut scores) =
        (track.floats(rows * columns, 0, -8.0..8.0)?, device.zeros(rows * columns)?);
    narrow::launch(device, Grid::cover(rows * columns), &wide, &mut scores)?;
    let (vectors, grid) = (scores.view(..)?.cast()?, grid(rows, columns));
    track.race(
        vectors.len(),
        |shares| softmax::vectors::launch(device, grid, &vectors, &mut shares.matrix(columns / 8)?),
        |peer, shares| {
            let arguments = [scores.device_ptr(), shares, columns as u64 / 8];
            // SAFETY: each block has one row of each matrix, and a float for each of its scores.
            unsafe { peer.launch_2d((rows as u32, 1), (128, 1), 4 * columns as u32, arguments) }
        },
    )
}

pub fn newton(track: &Track, shrink: u32) -> Result<Times> {
    use kernels::newton::{Problem, narrow};

    #[kernel]
    fn bracket(problems: &mut Disjoint<Problem>) {
        for (_, problem) in problems.owned() {
            problem.coefficients[3] *= -20.0;
            problem.range = Interval::new(0.0, 5.0);
        }
    }

    let (n, coefficients) = (1 << (23 - shrink), 0.5..2.0);
    let mut input = track.gpu.random::<f64, _>(n, 0, [&coefficients; 2])?;
    bracket::launch(&track.gpu.device, Grid::cover(n), &mut input)?;
    track.race(
        n,
        |roots| narrow::launch(input.device(), Grid::cover(n), &input, roots),
        // SAFETY: it reads `n` problems and writes `n` intervals.
        |peer, roots| unsafe { peer.launch(blocks(n), 256, [input.device_ptr(), roots, n as u64]) },
    )
}

pub fn orientation(track: &Track, shrink: u32) -> Result<Times> {
    use kernels::orientation::orientation;

    /// Two triangles for each point, as in a mesh, and one in a thousand is degenerate.
    #[kernel]
    fn connect(triangles: &mut Disjoint<[u32; 3]>) {
        for (i, corners) in triangles.owned() {
            let first = (i / 2) as u32;
            *corners = [first, first + u32::from(i % 1000 != 0), first + 1024 + i as u32 % 2];
        }
    }

    let (device, n) = (&track.gpu.device, 1 << (26 - shrink));
    let (points, mut triangles) = (track.floats(n / 2 + 1026, 0, -9.0..9.0)?, device.zeros(n)?);
    connect::launch(device, Grid::cover(n), &mut triangles)?;
    track.race(
        n,
        |signs| orientation::launch(device, Grid::cover(n), &points, &triangles, signs),
        // SAFETY: it reads `n` triangles, whose corners are all points, and writes `n` bytes.
        |peer, signs| unsafe {
            peer.launch(
                blocks(n),
                256,
                [points.device_ptr(), triangles.device_ptr(), signs, n as u64],
            )
        },
    )
}
