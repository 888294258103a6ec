use gpu_math::cuda_c::{
    At, Cursor, Item, Lockstep, Number, Stride, byte_perm, c_void, cas_system_u32, dp4a_signed,
    dp4a_unsigned, ffs, float2, float4, half, int2, make_float2, make_uint2, make_uint4,
    rough_rsqrt_ftz, shared_address, shfl_down_sync, shfl_sync, shfl_up_sync, shfl_xor_sync, uint2,
    uint4, umulhi,
};
use gpu_math::{
    atomic, bf16, bytemuck, f8e4m3, f8e5m2, f16, gpu_math, intrinsics, math, policy, raw_shared,
    thread, warp,
};

pub const VALUE_U64_16: u64 = 16;
pub const VALUE_BOOL_MINUS1: bool = true;
pub const NULLOPT: nullopt_t = nullopt_t::ZERO;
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
pub const __NV_NOSAT: i32 = 0;
pub const __NV_SATFINITE: i32 = 1;
pub const __NV_E4M3: i32 = 0;
pub const __NV_E5M2: i32 = 1;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct carried {
    pub value: u32,
    pub carry: bool,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct shuffled {
    pub value: u32,
    pub is_in_range: bool,
}

#[derive(Clone, Copy)]
#[repr(C, align(4))]
pub struct half2 {
    pub x: f16,
    pub y: f16,
}

impl half2 {
    #[inline]
    #[gpu_math]
    pub fn from_word(word: u32) -> half2 {
        half2::new(f16::from_bits(word as u16), f16::from_bits((word >> 16) as u16))
    }

    #[inline]
    #[gpu_math]
    pub fn word(&self) -> u32 {
        self.x.to_bits() as u32 | ((self.y.to_bits() as u32) << 16)
    }

    #[inline]
    #[gpu_math]
    pub fn new(x: f16, y: f16) -> half2 {
        half2 { x, y }
    }
}

macro_rules! define_tuple {
    ($name:tt, $T:tt) => {
        #[derive(Clone, Copy)]
        #[repr(C)]
        pub struct $name {
            pub head: $T,
            pub tail: tuple_i32,
        }

        impl $name {
            #[inline]
            #[gpu_math]
            pub fn new(head: $T, more: i32) -> $name {
                $name { head, tail: tuple_i32::new(more) }
            }
        }
    };
}

define_tuple! { tuple_i32_i32, i32 }
define_tuple! { tuple_i16_i32, i16 }

#[derive(Clone, Copy)]
#[repr(C)]
pub struct tuple_i32 {
    pub head: i32,
    pub tail: tuple,
}

impl tuple_i32 {
    #[inline]
    #[gpu_math]
    pub fn new(head: i32) -> tuple_i32 {
        tuple_i32 { head, tail: tuple::ZERO }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct tuple {
    pub _padding0: [u8; 1],
}

impl tuple {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct tuple_i32_i16_i32 {
    pub head: i32,
    pub tail: tuple_i16_i32,
}

impl tuple_i32_i16_i32 {
    #[inline]
    #[gpu_math]
    pub fn new(head: i32, more: i16, more_2: i32) -> tuple_i32_i16_i32 {
        tuple_i32_i16_i32 { head, tail: tuple_i16_i32::new(more, more_2) }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct tuple_i32_i32_i32 {
    pub head: *mut i32,
    pub tail: tuple_i32_i32_2,
}

impl tuple_i32_i32_i32 {
    #[inline]
    #[gpu_math]
    pub unsafe fn new(head: *mut i32, more: *mut i32, more_2: *mut i32) -> tuple_i32_i32_i32 {
        tuple_i32_i32_i32 { head, tail: tuple_i32_i32_2::new(more, more_2) }
    }

    #[inline]
    #[gpu_math]
    pub unsafe fn assign(this: *mut tuple_i32_i32_i32, other: *const tuple_i32_i16_i32) {
        *(*this).head = (*other).head;
        tuple_i32_i32_2::assign(&raw mut (*this).tail, &raw const (*other).tail);
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct tuple_i32_i32_2 {
    pub head: *mut i32,
    pub tail: tuple_i32_2,
}

impl tuple_i32_i32_2 {
    #[inline]
    #[gpu_math]
    pub unsafe fn new(head: *mut i32, more: *mut i32) -> tuple_i32_i32_2 {
        tuple_i32_i32_2 { head, tail: tuple_i32_2::new(more) }
    }

    #[inline]
    #[gpu_math]
    pub unsafe fn assign(this: *mut tuple_i32_i32_2, other: *const tuple_i16_i32) {
        *(*this).head = (*other).head as i32;
        tuple_i32_2::assign(&raw mut (*this).tail, &raw const (*other).tail);
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct tuple_i32_2 {
    pub head: *mut i32,
    pub tail: tuple,
}

impl tuple_i32_2 {
    #[inline]
    #[gpu_math]
    pub unsafe fn new(head: *mut i32) -> tuple_i32_2 {
        tuple_i32_2 { head, tail: tuple::ZERO }
    }

    #[inline]
    #[gpu_math]
    pub unsafe fn assign(this: *mut tuple_i32_2, other: *const tuple_i32) {
        *(*this).head = (*other).head;
        (*this).tail = (*other).tail;
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct nullopt_t {
    pub _padding0: [u8; 1],
}

impl nullopt_t {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct optional {
    pub held: i32,
    pub is_held: bool,
}

impl optional {
    #[inline]
    #[gpu_math]
    pub fn new_nullopt_t(_unused: nullopt_t) -> optional {
        optional { held: 0, is_held: false }
    }

    #[inline]
    #[gpu_math]
    pub fn new_i32(value: i32) -> optional {
        optional { held: value, is_held: true }
    }

    #[inline]
    #[gpu_math]
    pub fn has_value(&self) -> bool {
        self.is_held
    }

    #[inline]
    #[gpu_math]
    pub fn value_or(&self, other: i32) -> i32 {
        if self.is_held { self.held } else { other }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct span_i32 {
    pub first: *mut i32,
    pub length: u64,
}

impl span_i32 {
    #[inline]
    #[gpu_math]
    pub fn new(first: *mut i32, length: u64) -> span_i32 {
        span_i32 { first, length }
    }

    #[inline]
    #[gpu_math]
    pub unsafe fn subspan(&self, start: u64, count: u64) -> span_i32 {
        span_i32::new(
            self.first.at(start),
            if count == u64::MAX { self.length.wrapping_sub(start) } else { count },
        )
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct span_i32_2 {
    pub first: *const i32,
    pub length: u64,
}

impl span_i32_2 {
    #[inline]
    #[gpu_math]
    pub fn new(other: span_i32) -> span_i32_2 {
        span_i32_2 { first: other.first, length: other.length }
    }

    #[inline]
    #[gpu_math]
    pub unsafe fn index(self, i: u64) -> i32 {
        *self.first.at(i)
    }

    #[inline]
    #[gpu_math]
    pub fn size(&self) -> u64 {
        self.length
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
    pub fn call(self, a: u64, b: u64) -> u64 {
        a.wrapping_add(b)
    }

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
pub struct BlockScan_u64_64_0_1_1 {
    pub totals: *mut u64,
}

impl BlockScan_u64_64_0_1_1 {
    #[inline]
    #[gpu_math]
    pub unsafe fn new(storage: *mut TempStorage) -> BlockScan_u64_64_0_1_1 {
        BlockScan_u64_64_0_1_1 { totals: (&raw mut (*storage).totals).cast::<u64>() }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct TempStorage {
    pub totals: [u64; 2],
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct BlockScan_u64_32_0_1_1 {
    pub totals: *mut u64,
}

impl BlockScan_u64_32_0_1_1 {
    #[inline]
    #[gpu_math]
    pub unsafe fn new(storage: *mut TempStorage_2) -> BlockScan_u64_32_0_1_1 {
        BlockScan_u64_32_0_1_1 { totals: (&raw mut (*storage).totals).cast::<u64>() }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct TempStorage_2 {
    pub totals: [u64; 1],
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct BlockExchange {
    pub storage: *mut TempStorage_3,
}

impl BlockExchange {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub unsafe fn new() -> BlockExchange {
        let mut this = BlockExchange::ZERO;
        let own = raw_shared!(TempStorage_3);
        this.storage = own;
        this
    }

    #[inline]
    #[gpu_math]
    pub unsafe fn exchange(
        this: *mut BlockExchange,
        in_: *mut [i32; 2],
        out: *mut [i32; 2],
        to_striped: bool,
    ) {
        const items: i32 = 2;
        const x: i32 = 32;
        const y: i32 = 1;
        const z: i32 = 1;

        let rank_2 = rank();
        let mut to: [i32; 2] = [0; 2];
        for i in 0..items {
            *out.item(i) = *in_.item(i);
            to[i as usize] = if to_striped { rank_2 * items + i } else { i * x * y * z + rank_2 };
        }
        move_items::<i32, 32>(
            (&raw mut (*(*this).storage).tile).cast::<i32>(),
            rank_2,
            out,
            &raw const to,
            to_striped,
        );
    }

    #[inline]
    #[gpu_math]
    pub unsafe fn StripedToBlocked(
        this: *mut BlockExchange,
        in_: *mut [i32; 2],
        out: *mut [i32; 2],
    ) {
        BlockExchange::exchange(this, in_, out, false);
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct TempStorage_3 {
    pub tile: [i32; 64],
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct BlockAdjacentDifference {
    pub storage: *mut TempStorage_4,
}

impl BlockAdjacentDifference {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub unsafe fn new() -> BlockAdjacentDifference {
        let mut this = BlockAdjacentDifference::ZERO;
        let own = raw_shared!(TempStorage_4);
        this.storage = own;
        this
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct TempStorage_4 {
    pub edges: [i32; 32],
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct BlockRadixSort_f32_64_2_i32 {
    pub storage: *mut TempStorage_5,
}

impl BlockRadixSort_f32_64_2_i32 {
    #[inline]
    #[gpu_math]
    pub unsafe fn new(given: *mut TempStorage_5) -> BlockRadixSort_f32_64_2_i32 {
        BlockRadixSort_f32_64_2_i32 { storage: given }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct TempStorage_5 {
    pub sums: TempStorage,
    pub inner: TempStorage_inner,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct BlockRadixSort_i32_32_2_NullType {
    pub storage: *mut TempStorage_6,
}

impl BlockRadixSort_i32_32_2_NullType {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub unsafe fn new() -> BlockRadixSort_i32_32_2_NullType {
        let mut this = BlockRadixSort_i32_32_2_NullType::ZERO;
        let own = raw_shared!(TempStorage_6);
        this.storage = own;
        this
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct TempStorage_6 {
    pub sums: TempStorage_2,
    pub inner: TempStorage_inner_2,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct NullType {
    pub _padding0: [u8; 1],
}

impl NullType {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };
}

#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub struct complex {
    pub re: f32,
    pub im: f32,
}

// SAFETY: it holds only numbers, and its padding is written out.
unsafe impl bytemuck::Zeroable for complex {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for complex {}

impl complex {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub fn new(re: f32, im: f32) -> complex {
        complex { re, im }
    }

    #[inline]
    #[gpu_math]
    pub fn mul_assign(this: Cursor<complex>, other: complex) -> complex {
        this.set(0, this.get(0) * other);
        this.get(0)
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub union TempStorage_inner {
    pub keys: [f32; 128],
    pub values: [i32; 128],
}

#[derive(Clone, Copy)]
#[repr(C)]
pub union TempStorage_inner_2 {
    pub keys: [i32; 64],
    pub values: [NullType; 64],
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

    #[inline]
    #[gpu_math]
    pub fn sync() {
        thread::sync_threads();
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct coalesced_group {
    pub lanes: u32,
}

impl coalesced_group {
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

    #[inline]
    #[gpu_math]
    pub unsafe fn sync(this: *const coalesced_group) {
        warp::sync_warp((*this).lanes);
    }

    #[inline]
    #[gpu_math]
    pub fn ballot(&self, vote: i32) -> u32 {
        reduce_or_sync(self.lanes, ((vote != 0) as u32).unbounded_shl(self.thread_rank()))
    }

    #[inline]
    #[gpu_math]
    pub fn shfl_down(&self, value: u32, delta: u32) -> u32 {
        self.shfl_u32(
            value,
            self.thread_rank().wrapping_add(
                if delta < self.size().wrapping_sub(self.thread_rank()) { delta } else { 0 },
            ),
        )
    }

    #[inline]
    #[gpu_math]
    pub fn shfl_u32(&self, value: u32, rank: u32) -> u32 {
        let mut rest = self.lanes;
        for skipped in 0..rank {
            rest &= rest.wrapping_sub(1);
        }
        from_lane_u32(self.lanes, value, ffs(rest as i32) - 1, 32)
    }

    #[inline]
    #[gpu_math]
    pub fn shfl_i32(&self, value: i32, rank: u32) -> i32 {
        let mut rest = self.lanes;
        for skipped in 0..rank {
            rest &= rest.wrapping_sub(1);
        }
        from_lane_i32(self.lanes, value, ffs(rest as i32) - 1, 32)
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct thread_group {
    pub is_block: bool,
    pub part: coalesced_group,
}

impl thread_group {
    #[inline]
    #[gpu_math]
    pub fn new_thread_block(_unused: thread_block) -> thread_group {
        thread_group { is_block: true, part: coalesced_group { lanes: 0 } }
    }

    #[inline]
    #[gpu_math]
    pub fn new_coalesced_group(group: coalesced_group) -> thread_group {
        thread_group { is_block: false, part: group }
    }

    #[inline]
    #[gpu_math]
    pub fn size(&self) -> u32 {
        if self.is_block { thread_block::size() } else { self.part.size() }
    }

    #[inline]
    #[gpu_math]
    pub fn thread_rank(&self) -> u32 {
        if self.is_block { thread_block::thread_rank() } else { self.part.thread_rank() }
    }

    #[inline]
    #[gpu_math]
    pub unsafe fn sync(this: *const thread_group) {
        if (*this).is_block {
            thread::sync_threads();
        } else {
            coalesced_group::sync(&raw const (*this).part);
        }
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
pub struct atomic_ref_i32_1 {
    pub place: *mut i32,
}

impl atomic_ref_i32_1 {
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
        let old = if scope == THREAD_SCOPE_SYSTEM {
            atomicAdd_system((*this).place.cast::<u32>(), value as u32)
        } else {
            atomic::raw::add((*this).place.cast::<u32>(), value as u32)
        };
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
        let old = if scope == THREAD_SCOPE_SYSTEM {
            atomicAdd_system((*this).place.cast::<u32>(), value as u32)
        } else {
            atomic::raw::add((*this).place.cast::<u32>(), value as u32)
        };
        atomic_thread_fence(order, scope);
        old as i32
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct WarpReduce {
    pub _padding0: [u8; 1],
}

impl WarpReduce {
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
pub struct BlockReduce {
    pub totals: *mut f32,
}

impl BlockReduce {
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
pub struct BlockScan {
    pub totals: *mut i32,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct BlockLoad {
    pub _padding0: [u8; 1],
}

impl BlockLoad {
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

#[derive(Clone, Copy)]
#[repr(C)]
pub struct array {
    pub elements: [i32; 2],
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct nv_fp8x4_e4m3 {
    pub __x: u32,
}

impl nv_fp8x4_e4m3 {
    #[inline]
    #[gpu_math]
    pub fn new(v: float4) -> nv_fp8x4_e4m3 {
        nv_fp8x4_e4m3 {
            __x: nv_fp8x2_e4m3::new(make_float2(v.x, v.y)).__x as u32
                | ((nv_fp8x2_e4m3::new(make_float2(v.z, v.w)).__x as u32) << 16),
        }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct nv_fp8x2_e4m3 {
    pub __x: u16,
}

impl nv_fp8x2_e4m3 {
    #[inline]
    #[gpu_math]
    pub fn new(v: float2) -> nv_fp8x2_e4m3 {
        nv_fp8x2_e4m3 { __x: nv_cvt_float2_to_fp8x2(v, __NV_SATFINITE, __NV_E4M3) }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct nv_fp8_e5m2 {
    pub __x: u8,
}

impl nv_fp8_e5m2 {
    #[inline]
    #[gpu_math]
    pub fn new(x: f32) -> nv_fp8_e5m2 {
        nv_fp8_e5m2 { __x: nv_cvt_float_to_fp8(x, __NV_SATFINITE, __NV_E5M2) }
    }

    #[inline]
    #[gpu_math]
    pub fn to_f32(&self) -> f32 {
        f8e5m2::from_bits(self.__x).to_f32()
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct half_raw {
    pub x: u16,
}

#[inline]
#[gpu_math]
pub unsafe fn cvta_generic_to_shared(pointer: *const c_void) -> u64 {
    shared_address(pointer.cast::<u8>()) as u64
}

#[inline]
#[gpu_math(ftz)]
pub fn ptx_rsqrt_approx_ftz_f32(a: f32) -> f32 {
    rough_rsqrt_ftz(a)
}

#[inline]
#[gpu_math]
pub fn ptx_and_pred(a: bool, b: bool) -> bool {
    a && b
}

#[inline]
#[gpu_math]
pub fn ptx_setp_lt_s32(a: i32, b: i32) -> bool {
    a < b
}

#[inline]
#[gpu_math]
pub fn ptx_selp_s32(a: i32, b: i32, c: bool) -> i32 {
    if c { a } else { b }
}

#[inline]
#[gpu_math]
pub fn ptx_add_s32(a: u32, b: u32) -> u32 {
    a.wrapping_add(b)
}

#[inline]
#[gpu_math]
pub fn ptx_sub_s32(a: u32, b: u32) -> u32 {
    a.wrapping_sub(b)
}

#[inline]
#[gpu_math]
pub fn add_carrying(a: u32, b: u32, carry: bool) -> carried {
    let sum = a.wrapping_add(b);
    carried {
        value: sum.wrapping_add(carry as u32),
        carry: sum < a || sum.wrapping_add(carry as u32) < sum,
    }
}

#[inline]
#[gpu_math]
pub fn sub_borrowing(a: u32, b: u32, borrow: bool) -> carried {
    carried {
        value: a.wrapping_sub(b).wrapping_sub(borrow as u32),
        carry: a < b || a.wrapping_sub(b) < borrow as u32,
    }
}

#[inline]
#[gpu_math]
pub fn ptx_add_u32_cc(a: u32, b: u32) -> carried {
    add_carrying(a, b, false)
}

#[inline]
#[gpu_math]
pub fn ptx_addc_u32(a: u32, b: u32, carry: bool) -> carried {
    add_carrying(a, b, carry)
}

#[inline]
#[gpu_math]
pub fn ptx_sub_u32_cc(a: u32, b: u32) -> carried {
    sub_borrowing(a, b, false)
}

#[inline]
#[gpu_math]
pub fn ptx_subc_u32(a: u32, b: u32, carry: bool) -> carried {
    sub_borrowing(a, b, carry)
}

#[inline]
#[gpu_math]
pub fn ptx_mad_lo_u32_cc(a: u32, b: u32, c: u32) -> carried {
    add_carrying(a.wrapping_mul(b), c, false)
}

#[inline]
#[gpu_math]
pub fn ptx_madc_hi_u32(a: u32, b: u32, c: u32, carry: bool) -> carried {
    add_carrying(umulhi(a, b), c, carry)
}

#[inline]
#[gpu_math]
pub fn ptx_setp_ne_b32(a: u32, b: u32) -> bool {
    a < b || a > b
}

#[inline]
#[gpu_math]
pub fn ptx_xor_b32(a: u32, b: u32) -> u32 {
    a ^ b
}

#[inline]
#[gpu_math]
pub fn ptx_low_b32(a: u32) -> u16 {
    a as u16
}

#[inline]
#[gpu_math]
pub fn ptx_high_b32(a: u32) -> u16 {
    (a >> (8 * size_of::<u16>() as u64)) as u16
}

#[inline]
#[gpu_math]
pub fn ptx_join_b32(a: u16, b: u16) -> u32 {
    ((b as u32) << (8 * size_of::<u16>() as u64)) | a as u32
}

#[inline]
#[gpu_math]
pub fn ptx_membar_gl() {
    thread::device_fence();
}

#[inline]
#[gpu_math]
pub fn ptx_shfl_sync_up_b32(a: u32, b: i32, bounds: i32, mask: u32) -> shuffled {
    let lane = warp::lane_id() as i32;
    let segment = (bounds >> 8) & 31;
    let step = b & 31;
    let source = lane - step;
    let is_in_range = source >= ((lane & segment) | (bounds & 31 & !segment));
    shuffled {
        value: shfl_sync(mask, a, (if is_in_range { source } else { lane }) as u32, 32),
        is_in_range,
    }
}

#[inline]
#[gpu_math]
pub fn ptx_shfl_sync_bfly_b32(a: u32, b: i32, bounds: i32, mask: u32) -> shuffled {
    let lane = warp::lane_id() as i32;
    let segment = (bounds >> 8) & 31;
    let step = b & 31;
    let source = lane ^ step;
    let is_in_range = source <= ((lane & segment) | (bounds & 31 & !segment));
    shuffled {
        value: shfl_sync(mask, a, (if is_in_range { source } else { lane }) as u32, 32),
        is_in_range,
    }
}

#[inline]
#[gpu_math]
pub unsafe fn ptx_ld_volatile_s8(a: *const i8) -> i8 {
    a.read_in_step()
}

#[inline]
#[gpu_math]
pub unsafe fn ptx_st_volatile_v4_b32(a: *mut u32, x: u32, y: u32, z: u32, w: u32) {
    a.write_in_step(x);
    a.at(1).write_in_step(y);
    a.at(2).write_in_step(z);
    a.at(3).write_in_step(w);
}

#[inline]
#[gpu_math]
pub unsafe fn ptx_ld_v4_u32(a: *const uint4) -> uint4 {
    *a
}

#[inline]
#[gpu_math]
pub unsafe fn ptx_atom_add_u32(a: *mut u32, b: u32) -> u32 {
    atomic::raw::add(a, b)
}

#[inline]
#[gpu_math]
pub unsafe fn copy_piece_uint4(to: *mut i8, from: *const i8, given: u32) {
    if given as u64 == size_of::<uint4>() as u64 {
        *to.cast::<uint4>() = *from.cast::<uint4>();
    } else {
        *to.cast::<uint4>() = make_uint4(0, 0, 0, 0);
        for i in 0..given {
            *to.at(i) = *from.at(i);
        }
    }
}

#[inline]
#[gpu_math]
pub unsafe fn copy_piece_uint2(to: *mut i8, from: *const i8, given: u32) {
    if given as u64 == size_of::<uint2>() as u64 {
        *to.cast::<uint2>() = *from.cast::<uint2>();
    } else {
        *to.cast::<uint2>() = make_uint2(0, 0);
        for i in 0..given {
            *to.at(i) = *from.at(i);
        }
    }
}

#[inline]
#[gpu_math]
pub unsafe fn copy_piece_u32(to: *mut i8, from: *const i8, given: u32) {
    if given as u64 == size_of::<u32>() as u64 {
        *to.cast::<u32>() = *from.cast::<u32>();
    } else {
        *to.cast::<u32>() = 0;
        for i in 0..given {
            *to.at(i) = *from.at(i);
        }
    }
}

#[inline]
#[gpu_math]
pub unsafe fn ptx_cp_async(to: *mut i8, from: *const i8, bytes: u32, given: u32) {
    if bytes == 16 {
        copy_piece_uint4(to, from, given);
    } else if bytes == 8 {
        copy_piece_uint2(to, from, given);
    } else {
        copy_piece_u32(to, from, given);
    }
}

#[inline]
#[gpu_math]
pub fn ptx_cp_async_commit_group() {}

#[inline]
#[gpu_math]
pub fn ptx_cp_async_wait_group(_unused: u32) {}

#[inline]
#[gpu_math]
pub fn hfma2(a: half2, b: half2, c: half2) -> half2 {
    half2::new(half::fma(a.x, b.x, c.x), half::fma(a.y, b.y, c.y))
}

#[inline]
#[gpu_math]
pub fn ptx_cvt_rn_f16x2_f32(a: f32, b: f32) -> u32 {
    ptx_join_b32(ptx_cvt_rn_f16_f32(b), ptx_cvt_rn_f16_f32(a))
}

#[inline]
#[gpu_math]
pub fn ptx_fma_rn_f16x2(a: u32, b: u32, c: u32) -> u32 {
    hfma2(half2::from_word(a), half2::from_word(b), half2::from_word(c)).word()
}

#[inline]
#[gpu_math]
pub fn ptx_cvt_f32_f16(a: u16) -> f32 {
    f16::from_bits(a).to_f32()
}

#[inline]
#[gpu_math]
pub fn ptx_cvt_rn_f16_f32(a: f32) -> u16 {
    intrinsics::float2half_rn(a).to_bits()
}

#[inline]
#[gpu_math]
pub fn from_below(mask: u32, value: u64, lane: i32, width: i32) -> u64 {
    shfl_up_sync(mask, value, lane as u32, width as u32)
}

#[inline]
#[gpu_math]
pub unsafe fn vadd2(left: u32, right: u32) -> u32 {
    let width = (8 * size_of::<u16>() as u64) as i32;
    let low: i32 = 0;
    let high: i32 = 65535;
    let mut word: u32 = 0;
    for shift in (0_i32..32).stride(width) {
        let a = (left >> shift) as u16 as i32;
        let b = (right >> shift) as u16 as i32;
        word |= ((a + b) as u32 & ((1 << width) - 1)) << shift;
    }
    word
}

#[inline]
#[gpu_math]
pub unsafe fn vmins2(left: u32, right: u32) -> u32 {
    let width = (8 * size_of::<i16>() as u64) as i32;
    let low: i32 = -32768;
    let high: i32 = 32767;
    let mut word: u32 = 0;
    for shift in (0_i32..32).stride(width) {
        let a = (left >> shift) as i16 as i32;
        let b = (right >> shift) as i16 as i32;
        word |= (a.min(b) as u32 & ((1 << width) - 1)) << shift;
    }
    word
}

#[inline]
#[gpu_math]
pub unsafe fn vmaxs2(left: u32, right: u32) -> u32 {
    let width = (8 * size_of::<i16>() as u64) as i32;
    let low: i32 = -32768;
    let high: i32 = 32767;
    let mut word: u32 = 0;
    for shift in (0_i32..32).stride(width) {
        let a = (left >> shift) as i16 as i32;
        let b = (right >> shift) as i16 as i32;
        word |= (a.max(b) as u32 & ((1 << width) - 1)) << shift;
    }
    word
}

#[inline]
#[gpu_math]
pub fn vimax3_s32(a: i32, b: i32, c: i32) -> i32 {
    a.max(b).max(c)
}

#[inline]
#[gpu_math]
pub unsafe fn viaddmin_s16x2_relu(a: u32, b: u32, c: u32) -> u32 {
    vmaxs2(viaddmin_s16x2(a, b, c), 0)
}

#[inline]
#[gpu_math]
pub unsafe fn viaddmin_s16x2(a: u32, b: u32, c: u32) -> u32 {
    vmins2(vadd2(a, b), c)
}

#[inline]
#[gpu_math]
pub fn make_tuple(parts: i32, parts_2: i32) -> tuple_i32_i32 {
    tuple_i32_i32::new(parts, parts_2)
}

#[inline]
#[gpu_math]
pub unsafe fn tie(places: *mut i32, places_2: *mut i32, places_3: *mut i32) -> tuple_i32_i32_i32 {
    tuple_i32_i32_i32::new(places, places_2, places_3)
}

#[inline]
#[gpu_math]
pub fn get_0(all: tuple_i32) -> i32 {
    all.head
}

#[inline]
#[gpu_math]
pub unsafe fn get_ptr_1_i16_i32(all: *mut tuple_i16_i32) -> *mut i32 {
    get_ptr_0_i32(&raw mut (*all).tail)
}

#[inline]
#[gpu_math]
pub unsafe fn get_ptr_0_i32(all: *mut tuple_i32) -> *mut i32 {
    &raw mut (*all).head
}

#[inline]
#[gpu_math]
pub unsafe fn get_ptr_0_i16_i32(all: *mut tuple_i16_i32) -> *mut i16 {
    &raw mut (*all).head
}

#[inline]
#[gpu_math]
pub fn get_1_i32(all: tuple_i32_i32) -> i32 {
    get_0(all.tail)
}

#[inline]
#[gpu_math]
pub unsafe fn get_ptr_0_i32_i16_i32(all: *mut tuple_i32_i16_i32) -> *mut i32 {
    &raw mut (*all).head
}

#[inline]
#[gpu_math]
pub unsafe fn get_ptr_1_i32_i16_i32(all: *mut tuple_i32_i16_i32) -> *mut i16 {
    get_ptr_0_i16_i32(&raw mut (*all).tail)
}

#[inline]
#[gpu_math]
pub unsafe fn get_ptr_2_i32_i16_i32(all: *mut tuple_i32_i16_i32) -> *mut i32 {
    get_ptr_1_i16_i32(&raw mut (*all).tail)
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
pub unsafe fn move_items<T: Number, const threads: i32>(
    tile: *mut T,
    rank: i32,
    values: *mut [T; 2],
    to: *const [i32; 2],
    is_striped: bool,
) {
    const items: i32 = 2;

    for i in 0..items {
        *tile.at(*to.item(i)) = *values.item(i);
    }
    thread::sync_threads();
    for i in 0..items {
        *values.item(i) = *tile.at(if is_striped { i * threads + rank } else { rank * items + i });
    }
}

#[inline]
#[gpu_math]
pub fn ordered_i32(key: i32) -> u64 {
    key as u64 ^ ((VALUE_BOOL_MINUS1 as u64) << (8 * size_of::<i32>() as u64 - 1))
}

#[inline]
#[gpu_math]
pub fn ordered_f32(key: f32) -> u32 {
    let bits = intrinsics::float_as_int(key);
    (if bits == -2147483647 - 1 || bits >= 0 { bits | (-2147483647 - 1) } else { !bits }) as u32
}

impl core::ops::Mul for complex {
    type Output = complex;

    #[inline]
    #[gpu_math(contract)]
    fn mul(self, b: complex) -> complex {
        complex::new(self.re * b.re - self.im * b.im, self.re * b.im + self.im * b.re)
    }
}

impl core::ops::Sub<complex> for f32 {
    type Output = complex;

    #[inline]
    #[gpu_math]
    fn sub(self, b: complex) -> complex {
        complex::new(self - b.re, -b.im)
    }
}

impl core::ops::Div<f32> for complex {
    type Output = complex;

    #[inline]
    #[gpu_math]
    fn div(self, b: f32) -> complex {
        complex::new(self.re / b, self.im / b)
    }
}

#[inline]
#[gpu_math]
pub fn conj(a: complex) -> complex {
    complex::new(a.re, -a.im)
}

#[inline]
#[gpu_math]
pub fn reduce_or_sync(mask: u32, value: u32) -> u32 {
    if mask == 0xffffffff {
        let mut all = value;
        let mut step: i32 = 16;
        while step > 0 {
            let next = shfl_xor_sync(mask, all, step as u32, 32);
            all |= next;
            step /= 2;
        }
        return all;
    }
    let mut all = shfl_sync(mask, value, (ffs(mask as i32) - 1) as u32, 32);
    let mut rest = mask & mask.wrapping_sub(1);
    while rest != 0 {
        let next = shfl_sync(mask, value, (ffs(rest as i32) - 1) as u32, 32);
        all |= next;
        rest &= rest.wrapping_sub(1);
    }
    all
}

#[inline]
#[gpu_math]
pub fn from_lane_u32(mask: u32, value: u32, lane: i32, width: i32) -> u32 {
    shfl_sync(mask, value, lane as u32, width as u32)
}

#[inline]
#[gpu_math]
pub fn from_lane_i32(mask: u32, value: i32, lane: i32, width: i32) -> i32 {
    shfl_sync(mask, value, lane as u32, width as u32)
}

#[inline]
#[gpu_math]
pub fn match_any_sync(mask: u32, value: u32) -> u32 {
    let mut same: u32 = 0;
    let mut rest = mask;
    while rest != 0 {
        if shfl_sync(mask, value, (ffs(rest as i32) - 1) as u32, 32) == value {
            same |= rest & rest.wrapping_neg();
        }
        rest &= rest.wrapping_sub(1);
    }
    same
}

#[inline]
#[gpu_math]
pub fn min(a: i32, b: i32) -> i32 {
    if b < a { b } else { a }
}

#[inline]
#[gpu_math]
pub fn max(a: i32, b: i32) -> i32 {
    if a < b { b } else { a }
}

#[inline]
#[gpu_math]
pub fn min_2(all: &[i32; 2]) -> i32 {
    const n: u64 = 2;

    let mut extreme = all[0];
    for i in 1..n {
        extreme = min(extreme, all[i as usize]);
    }
    extreme
}

#[inline]
#[gpu_math]
pub fn max_3(all: &[i32; 3]) -> i32 {
    const n: u64 = 3;

    let mut extreme = all[0];
    for i in 1..n {
        extreme = max(extreme, all[i as usize]);
    }
    extreme
}

#[inline]
#[gpu_math]
pub fn vsub2(left: u32, right: u32) -> u32 {
    let width = (8 * size_of::<u16>() as u64) as i32;
    let low: i32 = 0;
    let high: i32 = 65535;
    let mut word: u32 = 0;
    for shift in (0_i32..32).wrapping_stride(width) {
        let a = (left >> shift) as u16 as i32;
        let b = (right >> shift) as u16 as i32;
        word |= ((a - b) as u32 & ((1 << width) - 1)) << shift;
    }
    word
}

#[inline]
#[gpu_math]
pub fn vsubss4(left: u32, right: u32) -> u32 {
    let width = (8 * size_of::<i8>() as u64) as i32;
    let low: i32 = -128;
    let high: i32 = 127;
    let mut word: u32 = 0;
    for shift in (0_i32..32).wrapping_stride(width) {
        let a = (left >> shift) as i8 as i32;
        let b = (right >> shift) as i8 as i32;
        word |= (low.max((a - b).min(high)) as u32 & ((1 << width) - 1)) << shift;
    }
    word
}

#[inline]
#[gpu_math]
pub fn vmaxs4(left: u32, right: u32) -> u32 {
    let width = (8 * size_of::<i8>() as u64) as i32;
    let low: i32 = -128;
    let high: i32 = 127;
    let mut word: u32 = 0;
    for shift in (0_i32..32).wrapping_stride(width) {
        let a = (left >> shift) as i8 as i32;
        let b = (right >> shift) as i8 as i32;
        word |= (a.max(b) as u32 & ((1 << width) - 1)) << shift;
    }
    word
}

#[inline]
#[gpu_math]
pub fn vabsdiffu4(left: u32, right: u32) -> u32 {
    let width = (8 * size_of::<u8>() as u64) as i32;
    let low: i32 = 0;
    let high: i32 = 255;
    let mut word: u32 = 0;
    for shift in (0_i32..32).wrapping_stride(width) {
        let a = (left >> shift) as u8 as i32;
        let b = (right >> shift) as u8 as i32;
        word |= ((a - b).abs() as u32 & ((1 << width) - 1)) << shift;
    }
    word
}

#[inline]
#[gpu_math]
pub fn vavgs4(left: u32, right: u32) -> u32 {
    let width = (8 * size_of::<i8>() as u64) as i32;
    let low: i32 = -128;
    let high: i32 = 127;
    let mut word: u32 = 0;
    for shift in (0_i32..32).wrapping_stride(width) {
        let a = (left >> shift) as i8 as i32;
        let b = (right >> shift) as i8 as i32;
        word |= (((a + b + (a + b >= 0) as i32) >> 1) as u32 & ((1 << width) - 1)) << shift;
    }
    word
}

#[inline]
#[gpu_math]
pub fn vsetlts4(left: u32, right: u32) -> u32 {
    let width = (8 * size_of::<i8>() as u64) as i32;
    let low: i32 = -128;
    let high: i32 = 127;
    let mut word: u32 = 0;
    for shift in (0_i32..32).wrapping_stride(width) {
        let a = (left >> shift) as i8 as i32;
        let b = (right >> shift) as i8 as i32;
        word |= ((a < b) as u32 & ((1 << width) - 1)) << shift;
    }
    word
}

#[inline]
#[gpu_math]
pub fn vneg2(a: u32) -> u32 {
    vsub2(0, a)
}

#[inline]
#[gpu_math]
pub fn vabsss4(a: u32) -> u32 {
    vmaxs4(a, vnegss4(a))
}

#[inline]
#[gpu_math]
pub fn vnegss4(a: u32) -> u32 {
    vsubss4(0, a)
}

#[inline]
#[gpu_math]
pub fn vsadu4(a: u32, b: u32) -> u32 {
    dp4a_unsigned(vabsdiffu4(a, b), 0x1010101, 0)
}

#[inline]
#[gpu_math]
pub fn this_thread_block() -> thread_block {
    thread_block::ZERO
}

#[inline]
#[gpu_math]
pub fn tiled_partition_thread_block_u32(_unused: thread_block, threads: u32) -> thread_group {
    thread_group::new_coalesced_group(coalesced_group {
        lanes: 0xffffffff_u32.unbounded_shr(32_u32.wrapping_sub(threads))
            << (warp::lane_id() & threads.wrapping_neg()),
    })
}

#[inline]
#[gpu_math]
pub fn reduce(group: coalesced_group, value: i32, combine: plus) -> i32 {
    let mut all = group.shfl_i32(value, 0);
    for rank in 1..group.size() {
        all = combine.call(all, group.shfl_i32(value, rank));
    }
    all
}

#[inline]
#[gpu_math]
pub fn from_above(mask: u32, value: f32, lane: i32, width: i32) -> f32 {
    shfl_down_sync(mask, value, lane as u32, width as u32)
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
        words[i as usize] = shfl_xor_sync(mask, words[i as usize], lane as u32, width as u32);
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
pub fn coalesced_threads() -> coalesced_group {
    coalesced_group { lanes: warp::activemask() }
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
pub fn xorshift(v: &mut [u32]) {
    let oldest = v[0] ^ (v[0] >> 2);
    for i in 0_i32..4 {
        v[i as usize] = v[(i + 1) as usize];
    }
    v[4] ^= (v[4] << 4) ^ oldest ^ (oldest << 1);
}

#[inline]
#[gpu_math]
pub fn curand_curandStateXORWOW_ptr(state: &mut curandStateXORWOW) -> u32 {
    xorshift(&mut state.v);
    state.d = state.d.wrapping_add(362437);
    state.v[4].wrapping_add(state.d)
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
pub fn xorwow_skip(state: &mut curandStateXORWOW, jump: xorwow_jump, times: u64) {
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
        v[i as usize] = state.v[i as usize];
    }
    for word in 0_i32..5 {
        for bit in 0_i32..32 {
            for i in 0_i32..5 {
                sum[i as usize] ^=
                    v[i as usize] & ((power.words[word as usize] >> bit) & 1).wrapping_neg();
            }
            xorshift(&mut v);
        }
    }
    for i in 0_i32..5 {
        state.v[i as usize] = sum[i as usize];
    }
}

#[inline]
#[gpu_math]
pub fn skipahead(steps: u64, state: &mut curandStateXORWOW) {
    xorwow_skip(state, xorwow_jump { words: [2, 0, 0, 0, 0] }, steps);
    state.d = state.d.wrapping_add(362437_u32.wrapping_mul(steps as u32));
}

#[inline]
#[gpu_math]
pub fn skipahead_sequence(sequences: u64, state: &mut curandStateXORWOW) {
    // A sequence is 2^67 steps long.
    xorwow_skip(
        state,
        xorwow_jump { words: [0x26294934, 0x77bbc248, 0x1a87dad0, 0x930052d4, 0x947e6dd2] },
        sequences,
    );
}

#[inline]
#[gpu_math]
pub fn curand_init_curandStateXORWOW_ptr(
    seed: u64,
    sequence: u64,
    offset: u64,
    state: &mut curandStateXORWOW,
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
pub fn philox_skip(state: &mut curandStatePhilox4_32_10, sequences: u64, blocks: u64) {
    let old = state.ctr;
    let low = (((old.y as u64) << 32) | old.x as u64).wrapping_add(blocks);
    let high = (((old.w as u64) << 32) | old.z as u64)
        .wrapping_add(sequences)
        .wrapping_add((low < blocks) as u64);
    state.ctr = make_uint4(low as u32, (low >> 32) as u32, high as u32, (high >> 32) as u32);
    state.output = curand_Philox4x32_10(state.ctr, state.key);
}

#[inline]
#[gpu_math]
pub fn curand_init_curandStatePhilox4_32_10_ptr(
    seed: u64,
    sequence: u64,
    offset: u64,
    state: &mut curandStatePhilox4_32_10,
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
pub fn curand_curandStatePhilox4_32_10_ptr(state: &mut curandStatePhilox4_32_10) -> u32 {
    let block = state.output;
    let word = state.STATE;
    state.STATE = word.wrapping_add(1) % 4;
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
pub fn curand_uniform_curandStateXORWOW(state: &mut curandStateXORWOW) -> f32 {
    uniform(curand_curandStateXORWOW_ptr(state))
}

#[inline]
#[gpu_math]
pub fn curand_uniform_curandStatePhilox4_32_10(state: &mut curandStatePhilox4_32_10) -> f32 {
    uniform(curand_curandStatePhilox4_32_10_ptr(state))
}

#[inline]
#[gpu_math]
pub fn curand_uniform_double_curandStateXORWOW_ptr(state: &mut curandStateXORWOW) -> f64 {
    let low = curand_curandStateXORWOW_ptr(state);
    uniform_double(low, curand_curandStateXORWOW_ptr(state))
}

#[inline]
#[gpu_math(contract)]
pub fn curand_uniform_double_curandStatePhilox4_32_10_ptr(
    state: &mut curandStatePhilox4_32_10,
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
pub fn curand_normal2_curandStateXORWOW(state: &mut curandStateXORWOW) -> float2 {
    let first = curand_curandStateXORWOW_ptr(state);
    normal_pair(first, curand_curandStateXORWOW_ptr(state))
}

#[inline]
#[gpu_math]
pub fn curand_normal2_curandStatePhilox4_32_10(state: &mut curandStatePhilox4_32_10) -> float2 {
    let first = curand_curandStatePhilox4_32_10_ptr(state);
    normal_pair(first, curand_curandStatePhilox4_32_10_ptr(state))
}

#[inline]
#[gpu_math]
pub fn curand_normal_curandStateXORWOW(state: &mut curandStateXORWOW) -> f32 {
    let has_spare = state.boxmuller_flag == 1;
    state.boxmuller_flag = !has_spare as i32;
    if has_spare {
        return state.boxmuller_extra;
    }
    let pair = curand_normal2_curandStateXORWOW(state);
    state.boxmuller_extra = pair.y;
    pair.x
}

#[inline]
#[gpu_math]
pub fn curand_normal_curandStatePhilox4_32_10(state: &mut curandStatePhilox4_32_10) -> f32 {
    let has_spare = state.boxmuller_flag == 1;
    state.boxmuller_flag = !has_spare as i32;
    if has_spare {
        return state.boxmuller_extra;
    }
    let pair = curand_normal2_curandStatePhilox4_32_10(state);
    state.boxmuller_extra = pair.y;
    pair.x
}

#[inline]
#[gpu_math(rounding = "rz")]
pub fn ptx_add_rz_f32(a: f32, b: f32) -> f32 {
    a + b
}

#[inline]
#[gpu_math(rounding = "ru")]
pub fn ptx_add_rp_f32(a: f32, b: f32) -> f32 {
    a + b
}

#[inline]
#[gpu_math(rounding = "ru", ftz)]
pub fn ptx_add_rp_ftz_f32(a: f32, b: f32) -> f32 {
    a + b
}

#[inline]
#[gpu_math]
pub fn ptx_mov_u32(a: u32) -> u32 {
    a
}

#[inline]
#[gpu_math]
pub fn ptx_add_u32(a: u32, b: u32) -> u32 {
    a.wrapping_add(b)
}

#[inline]
#[gpu_math]
pub fn ptx_shl_b32(a: u32, b: u32) -> u32 {
    a.unbounded_shl(b)
}

#[inline]
#[gpu_math]
pub fn ptx_low_b64(a: u64) -> u32 {
    a as u32
}

#[inline]
#[gpu_math]
pub fn ptx_high_b64(a: u64) -> u32 {
    (a >> (8 * size_of::<u32>() as u64)) as u32
}

#[inline]
#[gpu_math]
pub fn ptx_bfi_b32(field: u32, base: u32, start: u32, length: u32) -> u32 {
    let mask = (!(!0_u32).unbounded_shl(length & 255)).unbounded_shl(start & 255);
    (base & !mask) | (field.unbounded_shl(start & 255) & mask)
}

#[inline]
#[gpu_math]
pub fn ptx_prmt_b32(a: u32, b: u32, selectors: u32) -> u32 {
    let bytes = byte_perm(a, b, selectors);
    let signs = ((bytes >> 7) & 0x1010101) * 255;
    let filled = byte_perm(0xff00, 0, (selectors >> 3) & 0x1111);
    (bytes & !filled) | (signs & filled)
}

#[inline]
#[gpu_math]
pub fn ptx_special_ntid_x() -> u32 {
    thread::block_dim_x()
}

#[inline]
#[gpu_math]
pub fn dp4a_i32_i32_i32(a: i32, b: i32, sum: i32) -> i32 {
    dp4a_signed(a, b, sum)
}

#[inline]
#[gpu_math]
pub fn dp4a_u32_u32_u32(a: u32, b: u32, sum: u32) -> u32 {
    dp4a_unsigned(a, b, sum)
}

#[inline]
#[gpu_math]
pub unsafe fn get_ptr<const i: u64>(all: *mut array) -> *mut i32 {
    (&raw mut (*all).elements).item(i)
}

#[inline]
#[gpu_math]
pub unsafe fn atomicCAS(place: *mut u16, expected: u16, value: u16) -> u16 {
    let shift = (place as u64 % 4 * 8) as u32;
    let word: *mut u32 = place.at(-((shift / 16) as i64)).cast::<u32>();
    let others: u32 = !(0xffff << shift);
    let mut rest = *word & others;
    let mut seen: u32 = 0;
    loop {
        seen = atomic::raw::cas(
            word,
            rest | ((expected as u32) << shift),
            rest | ((value as u32) << shift),
        );
        if (seen & others) == rest || (seen >> shift) as u16 as i32 != expected as i32 {
            return (seen >> shift) as u16;
        }
        rest = seen & others;
    }
}

#[inline]
#[gpu_math]
pub fn div_f16_f16(a: f16, b: f16) -> f16 {
    a / b
}

#[inline]
#[gpu_math]
pub fn neg_f16(a: f16) -> f16 {
    half::neg(a)
}

#[inline]
#[gpu_math]
pub fn floats2half2_rn(x: f32, y: f32) -> half2 {
    half2::new(intrinsics::float2half(x), intrinsics::float2half(y))
}

#[inline]
#[gpu_math]
pub fn shfl_xor_sync_u32_half2_i32_i32(mask: u32, pair: half2, lane: i32, width: i32) -> half2 {
    half2::from_word(shfl_xor_sync(mask, pair.word(), lane as u32, width as u32))
}

#[inline]
#[gpu_math]
pub fn low2half(v: half2) -> f16 {
    v.x
}

#[inline]
#[gpu_math]
pub fn hltu2_mask(a: half2, b: half2) -> u32 {
    (hltu(a.x, b.x) as u32 * 0xffff) | (hltu(a.y, b.y) as u32 * 0xffff0000)
}

#[inline]
#[gpu_math]
pub fn hltu(left: f16, right: f16) -> bool {
    let a = left.to_f32();
    let b = right.to_f32();
    a != a || b != b || a < b
}

#[inline]
#[gpu_math]
pub fn add(a: f16, b: f16) -> f16 {
    half::add(a, b)
}

#[inline]
#[gpu_math]
pub unsafe fn atomicAdd(place: *mut f16, value: f16) -> f16 {
    let mut old = (*place).to_bits();
    let mut seen: u16 = 0;
    loop {
        seen = atomicCAS(place.cast::<u16>(), old, add(f16::from_bits(old), value).to_bits());
        if seen as i32 == old as i32 {
            return f16::from_bits(old);
        }
        old = seen;
    }
}

#[inline]
#[gpu_math(rounding = "rd")]
pub fn int2half_rd(n: i32) -> f16 {
    intrinsics::float2half_rd(n as f32)
}

#[inline]
#[gpu_math]
pub fn half2short_rn(x: f16) -> i16 {
    (-32768_i32).max(intrinsics::float2int_rn(x.to_f32()).min(32767)) as i16
}

#[inline]
#[gpu_math]
pub fn div_bf16_bf16(a: bf16, b: bf16) -> bf16 {
    a / b
}

#[inline]
#[gpu_math]
pub fn neg_bf16(a: bf16) -> bf16 {
    half::neg(a)
}

#[inline]
#[gpu_math]
pub fn hrsqrt_f16(x: f16) -> f16 {
    intrinsics::double2half(math::rsqrt(x.to_f32() as f64))
}

#[inline]
#[gpu_math]
pub fn hrsqrt_bf16(x: bf16) -> bf16 {
    intrinsics::double2bfloat16(math::rsqrt(x.to_f32() as f64))
}

#[inline]
#[gpu_math]
pub fn nv_cvt_float_to_fp8(x: f32, saturation: i32, format: i32) -> u8 {
    if x != x {
        return 0x7f;
    }
    if format == __NV_E4M3 {
        return if saturation != 0 {
            f8e4m3::from_f32_saturating::<policy::Rn>(x).to_bits()
        } else {
            f8e4m3::from_f32::<policy::Rn>(x).to_bits()
        };
    }
    if saturation != 0 {
        f8e5m2::from_f32_saturating::<policy::Rn>(x).to_bits()
    } else {
        f8e5m2::from_f32::<policy::Rn>(x).to_bits()
    }
}

#[inline]
#[gpu_math]
pub fn nv_cvt_float2_to_fp8x2(v: float2, saturation: i32, format: i32) -> u16 {
    (nv_cvt_float_to_fp8(v.x, saturation, format) as i32
        | ((nv_cvt_float_to_fp8(v.y, saturation, format) as i32) << 8)) as u16
}

#[inline]
#[gpu_math]
pub fn mul(a: f16, b: f16) -> f16 {
    half::mul(a, b)
}

#[inline]
#[gpu_math]
pub fn neg(a: f16) -> f16 {
    half::neg(a)
}
