// cuRAND, CUB, cuComplex, libcu++ and cooperative groups.

use gpu_math::cuda_c::{
    At, Item, Stride, c_void, cas_system_u32, float2, int2, make_float2, make_int2, make_uint2,
    make_uint4, uint2, uint4,
};
use gpu_math::{Scatter, atomic, gpu_math, intrinsics, kernel, raw_shared, thread, warp};

pub const THREAD_SCOPE_SYSTEM: i32 = 0;
pub const THREAD_SCOPE_DEVICE: i32 = 1;
pub const MEMORY_ORDER_RELAXED: i32 = 0;
pub const MEMORY_ORDER_SEQ_CST: i32 = 5;
pub const __NV_ATOMIC_RELAXED: i32 = 0;
pub const __NV_THREAD_SCOPE_SYSTEM: i32 = 4;
pub const THREADS_BLOCKREDUCE_F32_96_2: i32 = 96 * 1 * 1;
pub const LANES_BLOCKREDUCE_F32_96_2: i32 = 32;
pub const WARPS_BLOCKREDUCE_F32_96_2: i32 = (THREADS_BLOCKREDUCE_F32_96_2 + 31) / 32;
pub const THREADS_BLOCKSCAN_I32_64_0: i32 = 64 * 1 * 1;
pub const LANES_BLOCKSCAN_I32_64_0: i32 = 32;
pub const WARPS_BLOCKSCAN_I32_64_0: i32 = (THREADS_BLOCKSCAN_I32_64_0 + 31) / 32;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct atomic_ref_i32_1 {
    pub place: *mut i32,
}

impl atomic_ref_i32_1 {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub unsafe fn new(place: *mut i32) -> atomic_ref_i32_1 {
        atomic_ref_i32_1 { place }
    }

    #[inline]
    #[gpu_math]
    pub unsafe fn fetch_add(this: *const atomic_ref_i32_1, value: i32, order: i32) -> i32 {
        const scope: i32 = 1;

        atomic_thread_fence(order, scope);
        let old = atomic::raw::add((*this).place.cast::<u32>(), value as u32);
        atomic_thread_fence(order, scope);
        old as i32
    }

    #[inline]
    #[gpu_math]
    pub unsafe fn fetch_sub(this: *const atomic_ref_i32_1, value: i32, order: i32) -> i32 {
        const scope: i32 = 1;

        atomic_thread_fence(order, scope);
        let old = atomic::raw::add((*this).place.cast::<u32>(), (value as u32).wrapping_neg());
        atomic_thread_fence(order, scope);
        old as i32
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct atomic_ref_i32_0 {
    pub place: *mut i32,
}

impl atomic_ref_i32_0 {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub unsafe fn new(place: *mut i32) -> atomic_ref_i32_0 {
        atomic_ref_i32_0 { place }
    }

    #[inline]
    #[gpu_math]
    pub unsafe fn fetch_add(this: *const atomic_ref_i32_0, value: i32, order: i32) -> i32 {
        const scope: i32 = 0;

        atomic_thread_fence(order, scope);
        let old = atomicAdd_system((*this).place.cast::<u32>(), value as u32);
        atomic_thread_fence(order, scope);
        old as i32
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct thread_block {
    pub _padding0: [u8; 1],
}

impl thread_block {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub fn sync() {
        thread::sync_threads();
    }

    #[inline]
    #[gpu_math]
    pub fn size() -> u32 {
        thread::block_dim_x() * thread::block_dim_y() * thread::block_dim_z()
    }

    #[inline]
    #[gpu_math]
    pub fn thread_rank() -> u32 {
        (thread::thread_idx_z() * thread::block_dim_y() + thread::thread_idx_y())
            * thread::block_dim_x()
            + thread::thread_idx_x()
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct thread_block_tile {
    pub _padding0: [u8; 1],
}

impl thread_block_tile {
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

        (0xffffffff_u32 >> (32 - threads)).unbounded_shl(thread_block_tile::first_lane())
    }

    #[inline]
    #[gpu_math]
    pub fn shfl_up(value: i32, delta: u32) -> i32 {
        const threads: u32 = 4;

        from_below(thread_block_tile::mask(), value, delta as i32, threads as i32)
    }

    #[inline]
    #[gpu_math]
    pub unsafe fn shfl_xor(value: int2, bits: u32) -> int2 {
        const threads: u32 = 4;

        from_partner(thread_block_tile::mask(), value, bits as i32, threads as i32)
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct coalesced_group {
    pub lanes: u32,
}

impl coalesced_group {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub fn size(&self) -> u32 {
        self.lanes.count_ones()
    }

    #[inline]
    #[gpu_math]
    pub fn thread_rank(&self) -> u32 {
        (self.lanes & ((1 << warp::lane_id()) - 1)).count_ones()
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct plus {
    pub _padding0: [u8; 1],
}

impl plus {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub fn call(self, a: i32, b: i32) -> i32 {
        a + b
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Sum {
    pub _padding0: [u8; 1],
}

impl Sum {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub fn call_f32_f32(self, a: f32, b: f32) -> f32 {
        a + b
    }

    #[inline]
    #[gpu_math]
    pub fn call_i32_i32(self, a: i32, b: i32) -> i32 {
        a + b
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct WarpReduce {
    pub _padding0: [u8; 1],
}

impl WarpReduce {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub fn Reduce(mut value: f32, combine: Sum, valid: i32) -> f32 {
        const lanes: i32 = 32;

        let mut step: i32 = 1;
        while step < lanes {
            let above = from_above(group_mask(), value, step, lanes);
            if (warp::lane_id() % lanes as u32) as i32 + step < valid {
                value = combine.call_f32_f32(value, above);
            }
            step *= 2;
        }
        value
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct WarpScan {
    pub _padding0: [u8; 1],
}

impl WarpScan {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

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
pub struct BlockReduce {
    pub totals: *mut f32,
}

impl BlockReduce {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub unsafe fn new(storage: *mut TempStorage) -> BlockReduce {
        BlockReduce { totals: (&raw mut (*storage).totals).cast::<f32>() }
    }

    #[inline]
    #[gpu_math]
    pub unsafe fn Reduce(this: *mut BlockReduce, mut value: f32, combine: Sum, valid: i32) -> f32 {
        let rank_2 = rank();
        let warp = rank_2 / LANES_BLOCKREDUCE_F32_96_2;
        value = WarpReduce::Reduce(
            value,
            combine,
            (valid - warp * LANES_BLOCKREDUCE_F32_96_2).min(LANES_BLOCKREDUCE_F32_96_2),
        );
        if rank_2 % LANES_BLOCKREDUCE_F32_96_2 == 0 {
            *(*this).totals.at(warp) = value;
        }
        thread::sync_threads();
        if rank_2 == 0 {
            for next in 1..WARPS_BLOCKREDUCE_F32_96_2 {
                if next * LANES_BLOCKREDUCE_F32_96_2 < valid {
                    value = combine.call_f32_f32(value, *(*this).totals.at(next));
                }
            }
        }
        value
    }

    #[inline]
    #[gpu_math]
    pub unsafe fn Sum(this: *mut BlockReduce, value: f32, valid: i32) -> f32 {
        BlockReduce::Reduce(this, value, Sum::ZERO, valid)
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct TempStorage {
    pub totals: [f32; 3],
}

impl TempStorage {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct BlockScan {
    pub totals: *mut i32,
}

impl BlockScan {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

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

#[derive(Clone, Copy)]
#[repr(C)]
pub struct TempStorage_2 {
    pub totals: [i32; 2],
}

impl TempStorage_2 {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct BlockLoad {
    pub _padding0: [u8; 1],
}

impl BlockLoad {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub fn place(item: i32) -> i32 {
        const items: i32 = 2;

        rank() * items + item
    }

    #[inline]
    #[gpu_math]
    pub fn exchange() {}

    #[inline]
    #[gpu_math]
    pub unsafe fn Load(tile: *mut i32, out: *mut [i32; 2], valid: i32) {
        const items: i32 = 2;

        for i in 0..items {
            if BlockLoad::place(i) < valid {
                *out.item(i) = *tile.at(BlockLoad::place(i));
            }
        }
        BlockLoad::exchange();
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct BlockStore {
    pub _padding0: [u8; 1],
}

impl BlockStore {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub fn exchange() {}

    #[inline]
    #[gpu_math]
    pub fn place(item: i32) -> i32 {
        const items: i32 = 2;

        rank() * items + item
    }

    #[inline]
    #[gpu_math]
    pub unsafe fn Store(tile: *mut i32, in_: *mut [i32; 2], valid: i32) {
        const items: i32 = 2;

        BlockStore::exchange();
        for i in 0..items {
            if BlockStore::place(i) < valid {
                *tile.at(BlockStore::place(i)) = *in_.item(i);
            }
        }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct curandStateXORWOW {
    pub d: u32,
    pub v: [u32; 5],
    pub boxmuller_flag: i32,
    pub boxmuller_flag_double: i32,
    pub boxmuller_extra: f32,
    pub boxmuller_extra_double: f64,
}

impl curandStateXORWOW {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct xorwow_jump {
    pub words: [u32; 5],
}

impl xorwow_jump {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct curandStatePhilox4_32_10 {
    pub ctr: uint4,
    pub output: uint4,
    pub key: uint2,
    pub STATE: u32,
    pub boxmuller_flag: i32,
    pub boxmuller_flag_double: i32,
    pub boxmuller_extra: f32,
    pub boxmuller_extra_double: f64,
}

impl curandStatePhilox4_32_10 {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };
}

#[inline]
#[gpu_math]
pub fn from_above(mask: u32, value: f32, lane: i32, width: i32) -> f32 {
    warp::warp_shuffle_down(mask, value, lane as u32, width as u32)
}

#[inline]
#[gpu_math]
pub fn from_below(mask: u32, value: i32, lane: i32, width: i32) -> i32 {
    warp::warp_shuffle_up(mask, value, lane as u32, width as u32)
}

#[inline]
#[gpu_math]
pub unsafe fn from_partner(mask: u32, mut value: int2, lane: i32, width: i32) -> int2 {
    let mut words: [u32; 2] = [0; 2];
    (&raw mut words).cast::<u8>().copy_from_nonoverlapping(
        (&raw mut value).cast::<c_void>().cast_const().cast::<u8>(),
        size_of::<int2>(),
    );
    let mut i: u32 = 0;
    while (i as u64) < size_of::<[u32; 2]>() as u64 / 4 {
        words[i as usize] =
            warp::warp_shuffle_xor(mask, words[i as usize], lane as u32, width as u32);
        i = i.wrapping_add(1);
    }
    (&raw mut value).cast::<u8>().copy_from_nonoverlapping(
        (&raw mut words).cast::<c_void>().cast_const().cast::<u8>(),
        size_of::<int2>(),
    );
    value
}

#[inline]
#[gpu_math]
pub unsafe fn atomicCAS_system_u32(place: *mut u32, expected: u32, value: u32) -> u32 {
    cas_system_u32(place, expected, value)
}

#[inline]
#[gpu_math]
pub unsafe fn atomicCAS_system_i32(place: *mut i32, expected: i32, value: i32) -> i32 {
    cas_system_u32(place.cast::<u32>(), expected as u32, value as u32) as i32
}

#[inline]
#[gpu_math]
pub fn flushed(x: u32) -> u32 {
    x
}

#[inline]
#[gpu_math]
pub unsafe fn atomicAdd_system(place: *mut u32, value: u32) -> u32 {
    let mut old: u32 = 0;
    let mut seen: u32 = 0;
    loop {
        seen = atomicCAS_system_u32(place, old, flushed(flushed(old).wrapping_add(flushed(value))));
        if seen == old {
            return old;
        }
        old = seen;
    }
}

#[inline]
#[gpu_math]
pub unsafe fn atomicMax_system(place: *mut i32, value: i32) -> i32 {
    let mut old: i32 = 0;
    let mut seen: i32 = 0;
    loop {
        seen = atomicCAS_system_i32(place, old, old.max(value));
        if seen as u32 == old as u32 {
            return old;
        }
        old = seen;
    }
}

#[inline]
#[gpu_math]
pub fn atomic_thread_fence(order: i32, scope: i32) {
    if order == MEMORY_ORDER_RELAXED {
        return;
    }
    if scope == THREAD_SCOPE_SYSTEM {
        thread::system_fence();
    } else if scope == THREAD_SCOPE_DEVICE {
        thread::device_fence();
    } else {
        thread::block_fence();
    }
}

#[inline]
#[gpu_math]
pub unsafe fn nv_atomic_add(place: *mut i32, value: i32, order: i32, scope: i32) {
    if scope == __NV_THREAD_SCOPE_SYSTEM {
        atomic_ref_i32_0::fetch_add(&atomic_ref_i32_0::new(place), value, order);
    } else {
        atomic_ref_i32_1::fetch_add(&atomic_ref_i32_1::new(place), value, order);
    }
}

#[inline]
#[gpu_math]
pub fn this_thread_block() -> thread_block {
    thread_block::ZERO
}

#[inline]
#[gpu_math]
pub fn tiled_partition(_unused: thread_block) -> thread_block_tile {
    thread_block_tile::ZERO
}

#[inline]
#[gpu_math]
pub fn coalesced_threads() -> coalesced_group {
    coalesced_group { lanes: warp::activemask() }
}

#[inline]
#[gpu_math]
pub fn inclusive_scan(tile: thread_block_tile, mut value: i32, combine: plus) -> i32 {
    const threads: u32 = 4;

    let mut step: u32 = 1;
    while step < threads {
        let below = thread_block_tile::shfl_up(value, step);
        if thread_block_tile::thread_rank() >= step {
            value = combine.call(value, below);
        }
        step = step.wrapping_mul(2);
    }
    value
}

#[inline]
#[gpu_math]
pub unsafe fn memcpy_async(group: thread_block, to: *mut i32, from: *const i32, bytes: u64) {
    let count = bytes / size_of::<i32>() as u64;
    for i in (thread_block::thread_rank() as u64..count).stride(thread_block::size() as u64) {
        *to.at(i) = *from.at(i);
    }
    if thread_block::thread_rank() == 0 {
        to.at(count).cast::<u8>().copy_from_nonoverlapping(
            from.at(count).cast::<u8>(),
            (bytes % size_of::<i32>() as u64) as usize,
        );
    }
}

#[inline]
#[gpu_math]
pub fn wait(group: thread_block) {
    thread_block::sync();
}

#[inline]
#[gpu_math(contract)]
pub fn cuCdivf(mut a: float2, mut b: float2) -> float2 {
    let scale = 1.0 / (b.x.abs() + b.y.abs());
    a = make_float2(a.x * scale, a.y * scale);
    b = make_float2(b.x * scale, b.y * scale);
    let inverse = 1.0 / (b.x * b.x + b.y * b.y);
    make_float2((a.x * b.x + a.y * b.y) * inverse, (a.y * b.x - a.x * b.y) * inverse)
}

#[inline]
#[gpu_math]
pub fn cuCrealf(z: float2) -> f32 {
    z.x
}

#[inline]
#[gpu_math]
pub fn cuCimagf(z: float2) -> f32 {
    z.y
}

#[inline]
#[gpu_math(contract)]
pub fn cuCabsf(z: float2) -> f32 {
    let x = z.x.abs();
    let y = z.y.abs();
    let major = if x > y { x } else { y };
    let minor = if x > y { y } else { x };
    if major == 0.0 || major > f32::MAX || minor > f32::MAX {
        return major + minor;
    }
    let ratio = minor / major;
    major * (1.0 + ratio * ratio).sqrt()
}

#[inline]
#[gpu_math]
pub fn make_cuComplex(real: f32, imaginary: f32) -> float2 {
    make_float2(real, imaginary)
}

#[inline]
#[gpu_math]
pub fn group_mask() -> u32 {
    0xffffffff
}

#[inline]
#[gpu_math]
pub fn rank() -> i32 {
    (0 + 0 + thread::thread_idx_x()) as i32
}

#[inline]
#[gpu_math]
pub fn needs_any_order() {}

#[inline]
#[gpu_math]
pub unsafe fn xorshift(v: *mut u32) {
    let oldest = *v ^ (*v >> 2);
    for i in 0_i32..4 {
        *v.at(i) = *v.at(i + 1);
    }
    *v.at(4) ^= (*v.at(4) << 4) ^ oldest ^ (oldest << 1);
}

#[inline]
#[gpu_math]
pub unsafe fn curand_curandStateXORWOW_ptr(state: *mut curandStateXORWOW) -> u32 {
    xorshift((&raw mut (*state).v).cast::<u32>());
    (*state).d = (*state).d.wrapping_add(362437);
    (*state).v[4].wrapping_add((*state).d)
}

#[inline]
#[gpu_math]
pub fn xorwow_product(a: xorwow_jump, b: xorwow_jump) -> xorwow_jump {
    let characteristic: [u32; 5] = [0x60001, 0x8610030, 0x62121, 0xf3c0035, 0xf0e];
    let mut product = xorwow_jump { words: [0; 5] };
    for word in (0_i32..5).rev() {
        for bit in (0_i32..32).rev() {
            let overflows = (product.words[4] >> 31).wrapping_neg();
            let is_set = ((b.words[word as usize] >> bit) & 1).wrapping_neg();
            let mut carry: u32 = 0;
            for i in 0_i32..5 {
                let old = product.words[i as usize];
                product.words[i as usize] = ((old << 1) | carry)
                    ^ (characteristic[i as usize] & overflows)
                    ^ (a.words[i as usize] & is_set);
                carry = old >> 31;
            }
        }
    }
    product
}

#[inline]
#[gpu_math]
pub unsafe fn xorwow_skip(state: *mut curandStateXORWOW, jump: xorwow_jump, times: u64) {
    if times == 0 {
        return;
    }
    let mut power = jump;
    for bit in (0..62 - (times as i64).leading_zeros() as i32 + 1).rev() {
        power = xorwow_product(power, power);
        if ((times >> bit) & 1) != 0 {
            power = xorwow_product(power, jump);
        }
    }
    let mut sum: [u32; 5] = [0; 5];
    let mut v: [u32; 5] = [0; 5];
    for i in 0_i32..5 {
        v[i as usize] = (*state).v[i as usize];
    }
    for word in 0_i32..5 {
        for bit in 0_i32..32 {
            for i in 0_i32..5 {
                sum[i as usize] ^=
                    v[i as usize] & ((power.words[word as usize] >> bit) & 1).wrapping_neg();
            }
            xorshift((&raw mut v).cast::<u32>());
        }
    }
    for i in 0_i32..5 {
        (*state).v[i as usize] = sum[i as usize];
    }
}

#[inline]
#[gpu_math]
pub unsafe fn skipahead(steps: u64, state: *mut curandStateXORWOW) {
    xorwow_skip(state, xorwow_jump { words: [2, 0, 0, 0, 0] }, steps);
    (*state).d = (*state).d.wrapping_add(362437_u32.wrapping_mul(steps as u32));
}

#[inline]
#[gpu_math]
pub unsafe fn skipahead_sequence(sequences: u64, state: *mut curandStateXORWOW) {
    // A sequence is 2^67 steps long.
    xorwow_skip(
        state,
        xorwow_jump { words: [0x26294934, 0x77bbc248, 0x1a87dad0, 0x930052d4, 0x947e6dd2] },
        sequences,
    );
}

#[inline]
#[gpu_math]
pub unsafe fn curand_init_curandStateXORWOW_ptr(
    seed: u64,
    sequence: u64,
    offset: u64,
    state: *mut curandStateXORWOW,
) {
    let low = (seed as u32 ^ 0xaad26b49).wrapping_mul(1099087573);
    let high = ((seed >> 32) as u32 ^ 0xf7dcefdd).wrapping_mul(2591861531);
    *state = curandStateXORWOW {
        d: 6615241_u32.wrapping_add(low).wrapping_add(high),
        v: [
            123456789_u32.wrapping_add(low),
            362436069 ^ low,
            521288629_u32.wrapping_add(high),
            88675123 ^ high,
            5783321_u32.wrapping_add(low),
        ],
        boxmuller_flag: 0,
        boxmuller_flag_double: 0,
        boxmuller_extra: 0.0,
        boxmuller_extra_double: 0.0,
    };
    skipahead_sequence(sequence, state);
    skipahead(offset, state);
}

#[inline]
#[gpu_math]
pub fn curand_Philox4x32_10(mut block: uint4, mut key: uint2) -> uint4 {
    for round in 0_i32..10 {
        let first = 0xd2511f53 * block.x as u64;
        let second = 0xcd9e8d57 * block.z as u64;
        block = make_uint4(
            (second >> 32) as u32 ^ block.y ^ key.x,
            second as u32,
            (first >> 32) as u32 ^ block.w ^ key.y,
            first as u32,
        );
        key = make_uint2(key.x.wrapping_add(0x9e3779b9), key.y.wrapping_add(0xbb67ae85));
    }
    block
}

#[inline]
#[gpu_math]
pub unsafe fn philox_skip(state: *mut curandStatePhilox4_32_10, sequences: u64, blocks: u64) {
    let old = (*state).ctr;
    let low = (((old.y as u64) << 32) | old.x as u64).wrapping_add(blocks);
    let high = (((old.w as u64) << 32) | old.z as u64)
        .wrapping_add(sequences)
        .wrapping_add((low < blocks) as u64);
    (*state).ctr = make_uint4(low as u32, (low >> 32) as u32, high as u32, (high >> 32) as u32);
    (*state).output = curand_Philox4x32_10((*state).ctr, (*state).key);
}

#[inline]
#[gpu_math]
pub unsafe fn curand_init_curandStatePhilox4_32_10_ptr(
    seed: u64,
    sequence: u64,
    offset: u64,
    state: *mut curandStatePhilox4_32_10,
) {
    *state = curandStatePhilox4_32_10 {
        ctr: make_uint4(0, 0, 0, 0),
        output: make_uint4(0, 0, 0, 0),
        key: make_uint2(seed as u32, (seed >> 32) as u32),
        STATE: (offset % 4) as u32,
        boxmuller_flag: 0,
        boxmuller_flag_double: 0,
        boxmuller_extra: 0.0,
        boxmuller_extra_double: 0.0,
    };
    philox_skip(state, sequence, offset / 4);
}

#[inline]
#[gpu_math]
pub unsafe fn curand_curandStatePhilox4_32_10_ptr(state: *mut curandStatePhilox4_32_10) -> u32 {
    let block = (*state).output;
    let word = (*state).STATE;
    (*state).STATE = word.wrapping_add(1) % 4;
    if word == 3 {
        philox_skip(state, 0, 1);
    }
    if word == 0 {
        block.x
    } else if word == 1 {
        block.y
    } else if word == 2 {
        block.z
    } else {
        block.w
    }
}

#[inline]
#[gpu_math(contract)]
pub fn uniform(bits: u32) -> f32 {
    bits as f32 * 2.3283064e-10 + 1.1641532e-10
}

#[inline]
#[gpu_math(contract)]
pub fn uniform_double(low: u32, high: u32) -> f64 {
    (((high as u64) << 21) ^ low as u64) as f64 * 1.1102230246251565e-16 + 5.551115123125783e-17
}

#[inline]
#[gpu_math]
pub unsafe fn curand_uniform_curandStateXORWOW(state: *mut curandStateXORWOW) -> f32 {
    uniform(curand_curandStateXORWOW_ptr(state))
}

#[inline]
#[gpu_math]
pub unsafe fn curand_uniform_curandStatePhilox4_32_10(state: *mut curandStatePhilox4_32_10) -> f32 {
    uniform(curand_curandStatePhilox4_32_10_ptr(state))
}

#[inline]
#[gpu_math]
pub unsafe fn curand_uniform_double_curandStateXORWOW_ptr(state: *mut curandStateXORWOW) -> f64 {
    let low = curand_curandStateXORWOW_ptr(state);
    uniform_double(low, curand_curandStateXORWOW_ptr(state))
}

#[inline]
#[gpu_math(contract)]
pub unsafe fn curand_uniform_double_curandStatePhilox4_32_10_ptr(
    state: *mut curandStatePhilox4_32_10,
) -> f64 {
    curand_curandStatePhilox4_32_10_ptr(state) as f64 * 2.3283064365386963e-10
        + 2.3283064365386963e-10
}

#[inline]
#[gpu_math(contract)]
pub fn normal_pair(first: u32, second: u32) -> float2 {
    let turn: f32 = 2.3283064e-10 * 6.2831855;
    let radius = (-2.0 * uniform(first).ln()).sqrt();
    let angle = second as f32 * turn + turn / 2.0;
    make_float2(intrinsics::fast_sinf(angle) * radius, intrinsics::fast_cosf(angle) * radius)
}

#[inline]
#[gpu_math]
pub unsafe fn curand_normal2_curandStateXORWOW(state: *mut curandStateXORWOW) -> float2 {
    let first = curand_curandStateXORWOW_ptr(state);
    normal_pair(first, curand_curandStateXORWOW_ptr(state))
}

#[inline]
#[gpu_math]
pub unsafe fn curand_normal2_curandStatePhilox4_32_10(
    state: *mut curandStatePhilox4_32_10,
) -> float2 {
    let first = curand_curandStatePhilox4_32_10_ptr(state);
    normal_pair(first, curand_curandStatePhilox4_32_10_ptr(state))
}

#[inline]
#[gpu_math]
pub unsafe fn curand_normal_curandStateXORWOW(state: *mut curandStateXORWOW) -> f32 {
    let has_spare = (*state).boxmuller_flag == 1;
    (*state).boxmuller_flag = !has_spare as i32;
    if has_spare {
        return (*state).boxmuller_extra;
    }
    let pair = curand_normal2_curandStateXORWOW(state);
    (*state).boxmuller_extra = pair.y;
    pair.x
}

#[inline]
#[gpu_math]
pub unsafe fn curand_normal_curandStatePhilox4_32_10(state: *mut curandStatePhilox4_32_10) -> f32 {
    let has_spare = (*state).boxmuller_flag == 1;
    (*state).boxmuller_flag = !has_spare as i32;
    if has_spare {
        return (*state).boxmuller_extra;
    }
    let pair = curand_normal2_curandStatePhilox4_32_10(state);
    (*state).boxmuller_extra = pair.y;
    pair.x
}

/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it passes a null pointer, or the address of a variable (libraries.cu:12).
#[kernel]
#[gpu_math]
pub unsafe fn draw_curandStateXORWOW(sequence: u64, offset: u64, out: *mut f64) {
    let mut state = curandStateXORWOW::ZERO;
    curand_init_curandStateXORWOW_ptr(0x123456789abcdef, sequence, offset, &raw mut state);
    *out = curand_curandStateXORWOW_ptr(&raw mut state) as f64;
    *out.at(1) = curand_uniform_curandStateXORWOW(&raw mut state) as f64;
    *out.at(2) = curand_uniform_double_curandStateXORWOW_ptr(&raw mut state);
    *out.at(3) = curand_normal_curandStateXORWOW(&raw mut state) as f64;
    *out.at(4) = curand_normal_curandStateXORWOW(&raw mut state) as f64;
    *out.at(5) = curand_curandStateXORWOW_ptr(&raw mut state) as f64;
}

/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it passes a null pointer, or the address of a variable (libraries.cu:12).
#[kernel]
#[gpu_math]
pub unsafe fn draw_curandStatePhilox4_32_10(sequence: u64, offset: u64, out: *mut f64) {
    let mut state = curandStatePhilox4_32_10::ZERO;
    curand_init_curandStatePhilox4_32_10_ptr(0x123456789abcdef, sequence, offset, &raw mut state);
    *out = curand_curandStatePhilox4_32_10_ptr(&raw mut state) as f64;
    *out.at(1) = curand_uniform_curandStatePhilox4_32_10(&raw mut state) as f64;
    *out.at(2) = curand_uniform_double_curandStatePhilox4_32_10_ptr(&raw mut state);
    *out.at(3) = curand_normal_curandStatePhilox4_32_10(&raw mut state) as f64;
    *out.at(4) = curand_normal_curandStatePhilox4_32_10(&raw mut state) as f64;
    *out.at(5) = curand_curandStatePhilox4_32_10_ptr(&raw mut state) as f64;
}

/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it casts, compares or stores a pointer (libraries.cu:26).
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
/// It has no safe form, since it casts, compares or stores a pointer (libraries.cu:35).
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
/// It has no safe form, since it casts, compares or stores a pointer (libraries.cu:58).
#[kernel]
#[gpu_math]
pub unsafe fn tally(values: *mut i32) {
    let copy: *mut i32 = raw_shared!([i32; 8]).cast();
    let block = this_thread_block();
    let tile = tiled_partition(block);
    memcpy_async(block, copy, values, size_of::<[i32; 8]>() as u64);
    wait(block);
    let both = thread_block_tile::shfl_xor(make_int2(*copy.at(thread::thread_idx_x()), 1), 1);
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
