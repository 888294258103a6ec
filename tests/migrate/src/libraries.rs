// cuRAND, CUB, cuComplex, libcu++ and cooperative groups.

use gpu_math::cuda_c::{At, Item, int2, make_int2, shfl_up_sync};
use gpu_math::{Scatter, gpu_math, kernel, raw_shared, thread, warp};

use crate::cuda_library::{
    __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_SYSTEM, BlockLoad, BlockReduce, BlockScan, BlockStore,
    LANES_BLOCKSCAN_I32_64_0, MEMORY_ORDER_SEQ_CST, Sum, WARPS_BLOCKSCAN_I32_64_0,
    atomic_ref_i32_1, atomicMax_system, coalesced_threads, cuCabsf, cuCdivf, cuCimagf, cuCrealf,
    curand_curandStatePhilox4_32_10_ptr, curand_curandStateXORWOW_ptr,
    curand_init_curandStatePhilox4_32_10_ptr, curand_init_curandStateXORWOW_ptr,
    curand_normal_curandStatePhilox4_32_10, curand_normal_curandStateXORWOW,
    curand_uniform_curandStatePhilox4_32_10, curand_uniform_curandStateXORWOW,
    curand_uniform_double_curandStatePhilox4_32_10_ptr,
    curand_uniform_double_curandStateXORWOW_ptr, curandStatePhilox4_32_10, curandStateXORWOW,
    from_partner, group_mask, make_cuComplex, memcpy_async, needs_any_order, nv_atomic_add, plus,
    rank, this_thread_block, thread_block, wait,
};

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
        const threads: u32 = 4;

        thread_block::thread_rank() % threads
    }

    #[inline]
    #[gpu_math]
    pub fn first_lane() -> u32 {
        const threads: u32 = 4;

        warp::lane_id() / threads * threads
    }

    #[inline]
    #[gpu_math]
    pub fn mask() -> u32 {
        const threads: u32 = 4;

        (0xffffffff_u32 >> (32 - threads)).unbounded_shl(block_tile::first_lane())
    }

    #[inline]
    #[gpu_math]
    pub fn shfl_up(value: i32, delta: u32) -> i32 {
        const threads: u32 = 4;

        from_below(block_tile::mask(), value, delta as i32, threads as i32)
    }

    #[inline]
    #[gpu_math]
    pub unsafe fn shfl_xor(value: int2, bits: u32) -> int2 {
        const threads: u32 = 4;

        from_partner(block_tile::mask(), value, bits as i32, threads as i32)
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct WarpScan {
    pub _padding0: [u8; 1],
}

impl WarpScan {
    #[inline]
    #[gpu_math]
    pub unsafe fn InclusiveScan(mut value: i32, out: *mut i32, combine: Sum) {
        const lanes: i32 = 32;

        let mut step: i32 = 1;
        while step < lanes {
            let below = from_below(group_mask(), value, step, lanes);
            if (warp::lane_id() % lanes as u32) as i32 >= step {
                value = combine.call_i32_i32(below, value);
            }
            step *= 2;
        }
        *out = value;
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct TempStorage {
    pub totals: [f32; 3],
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct TempStorage_2 {
    pub totals: [i32; 2],
}

impl BlockReduce {
    #[inline]
    #[gpu_math]
    pub unsafe fn new(storage: *mut TempStorage) -> BlockReduce {
        BlockReduce { totals: (&raw mut (*storage).totals).cast::<f32>() }
    }
}

impl BlockScan {
    #[inline]
    #[gpu_math]
    pub unsafe fn new(storage: *mut TempStorage_2) -> BlockScan {
        BlockScan { totals: (&raw mut (*storage).totals).cast::<i32>() }
    }

    #[inline]
    #[gpu_math]
    pub unsafe fn before(
        this: *mut BlockScan,
        mut value: i32,
        combine: Sum,
        total: *mut i32,
    ) -> i32 {
        needs_any_order();
        let rank_2 = rank();
        let warp = rank_2 / LANES_BLOCKSCAN_I32_64_0;
        WarpScan::InclusiveScan(value, &raw mut value, combine);
        if rank_2 % LANES_BLOCKSCAN_I32_64_0 == LANES_BLOCKSCAN_I32_64_0 - 1 {
            *(*this).totals.at(warp) = value;
        }
        let mut before = from_below(group_mask(), value, 1, LANES_BLOCKSCAN_I32_64_0);
        thread::sync_threads();
        let mut sum = *(*this).totals;
        for next in 1..WARPS_BLOCKSCAN_I32_64_0 {
            if next == warp {
                before = if rank_2 % LANES_BLOCKSCAN_I32_64_0 == 0 {
                    sum
                } else {
                    combine.call_i32_i32(sum, before)
                };
            }
            sum = combine.call_i32_i32(sum, *(*this).totals.at(next));
        }
        *total = sum;
        before
    }

    #[inline]
    #[gpu_math]
    pub unsafe fn ExclusiveScan(
        this: *mut BlockScan,
        in_: *mut [i32; 2],
        out: *mut [i32; 2],
        first: i32,
        combine: Sum,
        total: *mut i32,
    ) {
        const items: i32 = 2;

        let mut own = (*in_)[0];
        for i in 1..items {
            own = combine.call_i32_i32(own, *in_.item(i));
        }
        let before = BlockScan::before(this, own, combine, total);
        let mut running = if rank() == 0 { first } else { combine.call_i32_i32(first, before) };
        for i in 0..items {
            let item = *in_.item(i);
            *out.item(i) = running;
            running = combine.call_i32_i32(running, item);
        }
    }

    #[inline]
    #[gpu_math]
    pub unsafe fn ExclusiveSum(
        this: *mut BlockScan,
        in_: *mut [i32; 2],
        out: *mut [i32; 2],
        total: *mut i32,
    ) {
        BlockScan::ExclusiveScan(this, in_, out, 0, Sum::ZERO, total);
    }
}

#[inline]
#[gpu_math]
pub fn from_below(mask: u32, value: i32, lane: i32, width: i32) -> i32 {
    shfl_up_sync(mask, value, lane as u32, width as u32)
}

#[inline]
#[gpu_math]
pub fn tiled_partition(_unused: thread_block) -> block_tile {
    block_tile::ZERO
}

#[inline]
#[gpu_math]
pub fn inclusive_scan(tile: block_tile, mut value: i32, combine: plus) -> i32 {
    const threads: u32 = 4;

    let mut step: u32 = 1;
    while step < threads {
        let below = block_tile::shfl_up(value, step);
        if block_tile::thread_rank() >= step {
            value = combine.call(value, below);
        }
        step = step.wrapping_mul(2);
    }
    value
}

#[kernel]
#[gpu_math]
pub fn draw_curandStateXORWOW(sequence: u64, offset: u64, out: &Scatter<f64>) {
    let mut state = curandStateXORWOW::ZERO;
    curand_init_curandStateXORWOW_ptr(0x123456789abcdef, sequence, offset, &mut state);
    let value = curand_curandStateXORWOW_ptr(&mut state) as f64;
    out.set(0, value);
    let value_2 = curand_uniform_curandStateXORWOW(&mut state) as f64;
    out.set(1, value_2);
    let value_3 = curand_uniform_double_curandStateXORWOW_ptr(&mut state);
    out.set(2, value_3);
    let value_4 = curand_normal_curandStateXORWOW(&mut state) as f64;
    out.set(3, value_4);
    let value_5 = curand_normal_curandStateXORWOW(&mut state) as f64;
    out.set(4, value_5);
    let value_6 = curand_curandStateXORWOW_ptr(&mut state) as f64;
    out.set(5, value_6);
}

#[kernel]
#[gpu_math]
pub fn draw_curandStatePhilox4_32_10(sequence: u64, offset: u64, out: &Scatter<f64>) {
    let mut state = curandStatePhilox4_32_10::ZERO;
    curand_init_curandStatePhilox4_32_10_ptr(0x123456789abcdef, sequence, offset, &mut state);
    let value = curand_curandStatePhilox4_32_10_ptr(&mut state) as f64;
    out.set(0, value);
    let value_2 = curand_uniform_curandStatePhilox4_32_10(&mut state) as f64;
    out.set(1, value_2);
    let value_3 = curand_uniform_double_curandStatePhilox4_32_10_ptr(&mut state);
    out.set(2, value_3);
    let value_4 = curand_normal_curandStatePhilox4_32_10(&mut state) as f64;
    out.set(3, value_4);
    let value_5 = curand_normal_curandStatePhilox4_32_10(&mut state) as f64;
    out.set(4, value_5);
    let value_6 = curand_curandStatePhilox4_32_10_ptr(&mut state) as f64;
    out.set(5, value_6);
}

/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it stores a pointer, or passes one to a function of CUDA (libraries.cu:24).
#[kernel]
#[gpu_math]
pub unsafe fn total(valid: i32, values: *mut f32) {
    let storage = raw_shared!(TempStorage);
    let sum =
        BlockReduce::Sum(&mut BlockReduce::new(storage), *values.at(thread::thread_idx_x()), valid);
    if thread::thread_idx_x() == 0 {
        *values = sum;
    }
}

/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it passes two references to one variable (libraries.cu:36).
#[kernel]
#[gpu_math]
pub unsafe fn offsets(values: *mut i32) {
    const x: i32 = 64;
    const y: i32 = 1;
    const z: i32 = 1;
    const items: i32 = 2;

    let storage = raw_shared!(TempStorage_2);
    let mut own: [i32; 2] = [0; 2];
    let mut all: i32 = 0;
    BlockLoad::Load(values, &raw mut own, x * y * z * items);
    BlockScan::ExclusiveSum(&mut BlockScan::new(storage), &raw mut own, &raw mut own, &raw mut all);
    BlockStore::Store(values, &raw mut own, x * y * z * items);
    if thread::thread_idx_x() == 0 {
        *values.at(128) = all;
    }
}

// The squares of these parts would overflow.
#[kernel]
#[gpu_math]
pub fn quotient(out: &Scatter<f32>) {
    let a = make_cuComplex(3.8029518e30, 5.0706024e30);
    let q = cuCdivf(a, make_cuComplex(1.2676506e30, 1.2676506e30));
    out.set(0, cuCrealf(q));
    out.set(1, cuCimagf(q));
    out.set(2, cuCabsf(a) * 7.888609e-31);
}

// The first eight values are read, and the three after them are totals.
/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it stores a pointer, or passes one to a function of CUDA (libraries.cu:50).
#[kernel]
#[gpu_math]
pub unsafe fn tally(values: *mut i32) {
    let copy: *mut i32 = raw_shared!([i32; 8]).cast();
    let block = this_thread_block();
    let tile = tiled_partition(block);
    memcpy_async(block, copy, values, size_of::<[i32; 8]>() as u64);
    wait(block);
    let both = block_tile::shfl_xor(make_int2(*copy.at(thread::thread_idx_x()), 1), 1);
    *values.at(thread::thread_idx_x()) = inclusive_scan(tile, both.x, plus::ZERO) + both.y;
    atomic_ref_i32_1::fetch_sub(&atomic_ref_i32_1::new(values.at(8)), both.x, MEMORY_ORDER_SEQ_CST);
    atomicMax_system(values.at(9), both.x);
    if thread::thread_idx_x() % 2 == 1 {
        let odd = coalesced_threads();
        if odd.thread_rank() == 0 {
            nv_atomic_add(
                values.at(10),
                odd.size() as i32,
                __NV_ATOMIC_RELAXED,
                __NV_THREAD_SCOPE_SYSTEM,
            );
        }
    }
}
