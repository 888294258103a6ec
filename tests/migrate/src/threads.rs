// Shared memory, warps, atomics and the variables of the device.

use gpu_math::cuda_c::{
    At, dynamic_shared, float4, global_idx_x, make_uint2, make_uint4, printf, shfl_up_sync,
    shfl_xor_sync, surface, texture, uchar4, uint2, uint4,
};
use gpu_math::{Scatter, atomic, gpu_math, kernel, shared, thread, warp};

use crate::cuda_library::{plus, this_thread_block, thread_block};

pub const SIDE: i32 = 8;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct block_tile {
    pub _padding0: [u8; 1],
}

impl block_tile {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub fn thread_rank() -> u32 {
        const threads: u32 = 32;

        thread_block::thread_rank() % threads
    }

    #[inline]
    #[gpu_math]
    pub fn meta_group_rank() -> u32 {
        const threads: u32 = 32;

        thread_block::thread_rank() / threads
    }

    #[inline]
    #[gpu_math]
    pub fn first_lane() -> u32 {
        0
    }

    #[inline]
    #[gpu_math]
    pub fn mask() -> u32 {
        const threads: u32 = 32;

        (0xffffffff_u32 >> (32 - threads)).unbounded_shl(block_tile::first_lane())
    }

    #[inline]
    #[gpu_math]
    pub fn shfl_xor(value: i32, bits: u32) -> i32 {
        const threads: u32 = 32;

        from_partner(block_tile::mask(), value, bits as i32, threads as i32)
    }
}

#[inline]
#[gpu_math]
pub fn from_partner(mask: u32, value: i32, lane: i32, width: i32) -> i32 {
    shfl_xor_sync(mask, value, lane as u32, width as u32)
}

#[inline]
#[gpu_math]
pub fn tiled_partition(_unused: thread_block) -> block_tile {
    block_tile::ZERO
}

#[inline]
#[gpu_math]
pub fn reduce(tile: block_tile, mut value: i32, combine: plus) -> i32 {
    const threads: u32 = 32;

    // A butterfly from the widest step down, which is the order that CUDA rounds in.
    let mut step = threads / 2;
    while step > 0 {
        value = combine.call(value, block_tile::shfl_xor(value, step));
        step /= 2;
    }
    value
}

#[inline]
#[gpu_math]
pub unsafe fn weigh(lane: i32, weights: *const i32) -> i32 {
    *weights.at(lane % 3) * lane
}

#[kernel(max_threads = 64)]
#[gpu_math]
pub fn transpose(in_: &Scatter<i32>, out: &Scatter<i32>) {
    let tile = shared!(i32; 72);
    tile.set(
        (thread::thread_idx_y() as i32 * 9 + thread::thread_idx_x() as i32) as usize,
        in_.get((thread::thread_idx_y() * SIDE as u32 + thread::thread_idx_x()) as usize),
    );
    thread::sync_threads();
    out.set(
        (thread::thread_idx_y() * SIDE as u32 + thread::thread_idx_x()) as usize,
        tile.get((thread::thread_idx_x() as i32 * 9 + thread::thread_idx_y() as i32) as usize),
    );
}

#[kernel]
#[gpu_math]
pub fn block_sums(in_: &Scatter<i32>, out: &Scatter<i32>) {
    let partial = dynamic_shared::<i32>();
    let warp = tiled_partition(this_thread_block());
    let sum = reduce(warp, in_.get(global_idx_x() as usize), plus::ZERO);
    if block_tile::thread_rank() == 0 {
        partial.set(block_tile::meta_group_rank(), sum);
    }
    thread::sync_threads();
    if thread::thread_idx_x() < thread::block_dim_x() / warp::WARP_SIZE {
        out.offset(thread::block_idx_x()).atomic_add(partial.get(thread::thread_idx_x()));
    }
}

/// - `weights` was a `__constant__` `[i32; 3]`, which starts as zero.
/// - `visits` was a `__device__` `u32`, which starts as zero.
///
/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it calls `atomicInc` (threads.cu:34).
#[kernel]
#[gpu_math]
pub unsafe fn neighbours(out: *mut i32, weights: &[i32], visits: *mut u32) {
    let weights = weights.as_ptr();
    let lane = thread::thread_idx_x() as i32;
    *out.at(lane) = shfl_up_sync(0xffffffff, weigh(lane, weights), 1, 32)
        + warp::warp_vote_ballot(0xffffffff, lane < 5).count_ones() as i32;
    atomic::raw::inc(visits, 9);
}

/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it reads a texture object (threads.cu:38).
#[kernel]
#[gpu_math]
pub unsafe fn sample(texture: u64, out: *mut float4) {
    *out.at(thread::thread_idx_x()) =
        texture::tex1d_fetch::<float4>(texture, thread::thread_idx_x() as i32);
}

/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it reads a texture object (threads.cu:42).
#[kernel]
#[gpu_math]
pub unsafe fn sample_plane(texture: u64, x: f32, y: f32, out: *mut f32) {
    *out = texture::tex2d::<f32>(texture, x, y);
}

/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it calls `printf` (threads.cu:46).
#[kernel]
#[gpu_math]
pub unsafe fn greet(x: f32, out: *mut i32) {
    *out = printf(
        c"\"%s\" {%5.2f} %g %d%%\n",
        (c"caf\xc3\xa9".as_ptr().cast::<i8>(), x as f64, 1e-5_f64, -7),
    );
}

/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it reads a texture object (threads.cu:50).
#[kernel]
#[gpu_math]
pub unsafe fn sample_stack(layers: u64, levels: u64, out: *mut f32) {
    *out = texture::tex2d_layered::<f32>(layers, 0.5, 1.5, 2)
        + texture::tex2d_lod::<f32>(levels, 0.5, 0.25, 1.0);
}

// Each size of element, on one surface whose rows have 32 bytes.
/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it uses a surface object (threads.cu:55).
#[kernel]
#[gpu_math]
pub unsafe fn paint(image: u64, out: *mut uint4) {
    surface::surf2d_write::<uint4>(make_uint4(1, 2, 3, 4), image, 0, 1);
    surface::surf2d_write::<uint2>(make_uint2(5, 6), image, 16, 1);
    surface::surf2d_write::<f32>(1.0, image, 24, 1);
    surface::surf2d_write::<i16>(-2, image, 28, 1);
    surface::surf2d_write::<u8>(7, image, 30, 1);
    surface::surf2d_write::<i8>(8, image, 31, 1);
    thread::device_fence();
    *out = surface::surf2d_read::<uint4>(image, 16, 1);
    *out.at(1) = make_uint4(
        surface::surf2d_read::<uint2>(image, 8, 1).y,
        surface::surf2d_read::<u32>(image, 4, 1),
        surface::surf2d_read::<u16>(image, 30, 1) as u32,
        surface::surf2d_read::<u8>(image, 28, 1) as u32,
    );
}

/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it uses a surface object (threads.cu:68).
#[kernel]
#[gpu_math]
pub unsafe fn paint_stack(line: u64, volume: u64, layers: u64) {
    surface::surf1d_write::<f32>(surface::surf3d_read::<f32>(volume, 4, 2, 3), line, 8);
    surface::surf2d_layered_write::<uchar4>(
        surface::surf1d_layered_read::<uchar4>(line, 4, 1),
        layers,
        4,
        2,
        3,
    );
}
