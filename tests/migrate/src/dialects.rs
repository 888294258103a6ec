// C's and GNU's older corners, and what nvcc accepts beyond the standard.

use gpu_math::cuda_c::{At, Cursor, Stride, int4, make_int4, offset_of};
use gpu_math::{Scatter, bytemuck, gpu_math, kernel, thread};

use crate::cuda_library::{
    coalesced_group, match_any_sync, max_3, min_2, plus, reduce, this_thread_block, thread_block,
    thread_group, tiled_partition_thread_block_u32, vabsss4, vavgs4, vneg2, vsadu4, vsetlts4,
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
    pub fn first_lane() -> u32 {
        0
    }

    #[inline]
    #[gpu_math]
    pub fn mask() -> u32 {
        const threads: u32 = 32;

        (0xffffffff_u32 >> (32 - threads)).unbounded_shl(block_tile::first_lane())
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Flags {
    /// - `low` has the bits 0..4.
    /// - `high` has the bits 4..8.
    pub bits: u8,
}

impl Flags {
    #[inline]
    #[gpu_math]
    pub fn new(n: i32) -> Flags {
        Flags { bits: (n as u8 & 0xf) | (((n >> 1) as u8 & 0xf) << 4) }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Packet {
    /// - `kind` has the bits 0..3.
    /// - `length` has the bits 5..25.
    pub bits: u32,
    /// - `offset` has the bits 0..9.
    /// - `is_last` has the bits 9..10.
    pub bits_2: u16,
    pub tail: i16,
}

// SAFETY: it holds only numbers, and its padding is written out.
unsafe impl bytemuck::Zeroable for Packet {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Packet {}

impl Packet {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Scale {
    pub _padding0: [u8; 1],
}

impl Scale {
    #[inline]
    #[gpu_math]
    pub fn by(a: i32, b: i32) -> i32 {
        const times: i32 = 3;

        (a + b) * times
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Bytes {
    pub first: i8,
}

#[inline]
#[gpu_math]
pub fn tiled_partition_32(_unused: thread_block) -> block_tile {
    block_tile::ZERO
}

#[inline]
#[gpu_math]
pub fn labeled_partition(tile: block_tile, label: u32) -> coalesced_group {
    coalesced_group { lanes: match_any_sync(block_tile::mask(), label) }
}

#[inline]
#[gpu_math]
pub fn scaled(x: i32) -> i32 {
    Scale::by(x, 1)
}

#[inline]
#[gpu_math]
pub fn size(all: Cursor<i16>) -> i32 {
    (size_of::<i16>() as u64 * 10 + size_of::<i64>() as u64) as i32
}

#[inline]
#[gpu_math]
pub unsafe fn position(group: thread_group) -> i32 {
    thread_group::sync(&raw const group);
    group.size().wrapping_mul(100).wrapping_add(group.thread_rank()) as i32
}

#[kernel]
#[gpu_math]
pub fn bit_fields(n: i32, packets: &Scatter<Packet>) {
    let mut own = Packet {
        bits: (5 & 0x7) | ((1000_u32 & 0xfffff) << 5),
        bits_2: (65533 & 0x1ff) | ((1_u16 & 0x1) << 9),
        tail: 9,
    };
    own.bits = (own.bits & !0x7) | ((own.bits & 0x7).wrapping_add(n as u32) & 0x7);
    own.bits_2 =
        (own.bits_2 & !0x1ff) | ((((own.bits_2 as i16) << 7 >> 7) as i32 * 100) as u16 & 0x1ff);
    packets.set(0, own);
    let mut next: i32 = 1;
    let operand = next;
    packets.offset(operand).set_field::<u32>(
        offset_of!(Packet, bits),
        (packets.get(operand as usize).bits & !0x1ffffe0)
            | ((((packets.get(operand as usize).bits >> 5) & 0xfffff).wrapping_sub(2) & 0xfffff)
                << 5),
    );
    next += 1;
    let value = ({
        let old = packets.get(1).bits & 0x7;
        packets.offset(1).set_field::<u32>(
            offset_of!(Packet, bits),
            (packets.get(1).bits & !0x7) | (old.wrapping_add(1) & 0x7),
        );
        old
    })
    .wrapping_add(next as u32) as i32;
    packets.offset(1).set_field::<u16>(
        offset_of!(Packet, bits_2),
        (packets.get(1).bits_2 & !0x1ff) | (value as u16 & 0x1ff),
    );
    let flags = Flags::new(n + 10);
    let value_2 = (((own.bits_2 as i16) << 7 >> 7) as i32
        + (flags.bits & 0xf) as i32
        + ((flags.bits >> 4) & 0xf) as i32
        + ({
            own.bits = (own.bits & !0x7) | (31 & 0x7);
            own.bits & 0x7
        }) as i32) as i16;
    packets.offset(1).set_field::<i16>(offset_of!(Packet, tail), value_2);
}

#[kernel]
#[gpu_math]
pub fn jumps(mut n: i32, out: &Scatter<i32>) {
    let mut steps: i32 = 0;
    let first: i32 = 7;
    'to_again: {
        if n == 1 {
            break 'to_again;
        }
        steps = 100;
    }
    'again: loop {
        'to_done: {
            if n == 1 {
                break 'to_done;
            }
            steps += 1;
            for tries in 0_i32..1 {
                if n % 2 != 0 {
                    n = 3 * n + 1;
                    continue 'again;
                }
            }
            n /= 2;
            continue 'again;
        }
        out.set(0, steps);
        let first_2 = steps;
        steps += 1;
        let second: i32 = 4;
        let larger = if first_2 > second { first_2 } else { second };
        out.set(1, larger + steps + first);
        for width in [32, n + 1, 4] {
            out.set(2, out.get(2) * 100 + width);
        }
        out.set(3, max_3(&[first, larger, 9]) - min_2(&[3, n]));
        break;
    }
}

#[kernel]
#[gpu_math]
pub fn names(out: &Scatter<i16>) {
    out.set(0, scaled(out.get(0) as i32) as i16);
    out.set(1, (size_of::<Bytes>() as u64 + 2) as i16);
    out.set(2, size(out.offset(0)) as i16);
}

/// - `grid_start`: where in its buffer CUDA's pointer was, since an index may be negative.
#[kernel]
#[gpu_math]
pub fn cross(width: i32, grid: &Scatter<i32>, grid_start: usize) {
    let cell = |a: i32, b: i32, plane_2: i32| (a + 1) * (width + 2) + b + 1 + plane_2;

    let grid = grid.offset(grid_start);
    for plane in (0_i32..10).wrapping_stride(9) {
        grid.set(
            cell(0, 0, plane),
            grid.get(cell(0, -1, plane))
                + 10 * grid.get(cell(0, width, plane))
                + 100 * grid.get(cell(width - 2, 0, plane)),
        );
    }
}

/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since some threads may skip a barrier (dialects.cu:90).
#[kernel]
#[gpu_math]
pub unsafe fn groups(out: *mut int4) {
    let block = this_thread_block();
    let third = labeled_partition(tiled_partition_32(block), thread::thread_idx_x() % 3);
    let sum = reduce(third, thread::thread_idx_x() as i32, plus::ZERO);
    *out.at(thread::thread_idx_x()) = make_int4(
        position(thread_group::new_thread_block(block)) * 1000
            + position(tiled_partition_thread_block_u32(block, 4)),
        sum,
        third.ballot((thread::thread_idx_x() % 2) as i32) as i32,
        third.shfl_down(thread::thread_idx_x(), 2) as i32,
    );
}

#[kernel]
#[gpu_math]
pub fn packed(a: u32, b: u32, out: &Scatter<u32>) {
    out.set(0, vabsss4(a));
    out.set(1, vneg2(a));
    out.set(2, vavgs4(a, b));
    out.set(3, vsadu4(a, b));
    out.set(4, vsetlts4(a, b));
}
