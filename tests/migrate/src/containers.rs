// Small containers, class hierarchies, and CUB's rearrangements.

use gpu_math::cuda_c::{At, Item};
use gpu_math::{Scatter, gpu_math, kernel, raw_shared, thread, warp};

use crate::cuda_library::{
    BlockAdjacentDifference, BlockExchange, BlockRadixSort_f32_64_2_i32,
    BlockRadixSort_i32_32_2_NullType, BlockScan_u64_32_0_1_1, BlockScan_u64_64_0_1_1, NULLOPT,
    NullType, Sum, TempStorage_5, VALUE_U64_16, complex, conj, from_below, get_1_i32,
    get_ptr_0_i32_i16_i32, get_ptr_1_i32_i16_i32, get_ptr_2_i32_i16_i32, group_mask, make_tuple,
    move_items, needs_any_order, optional, ordered_f32, ordered_i32, rank, span_i32, span_i32_2,
    tie, tuple_i32_i16_i32, tuple_i32_i32_i32, viaddmin_s16x2_relu, vimax3_s32,
};

#[derive(Clone, Copy)]
#[repr(C)]
pub struct WarpScan {
    pub _padding0: [u8; 1],
}

impl WarpScan {
    #[inline]
    #[gpu_math]
    pub unsafe fn InclusiveScan(mut value: u64, out: *mut u64, combine: Sum) {
        const lanes: i32 = 32;

        let mut step: i32 = 1;
        while step < lanes {
            let below = from_below(group_mask(), value, step, lanes);
            if (warp::lane_id() % lanes as u32) as i32 >= step {
                value = combine.call(below, value);
            }
            step *= 2;
        }
        *out = value;
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Minus {
    pub _padding0: [u8; 1],
}

impl Minus {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub fn call(self, a: i32, b: i32) -> i32 {
        a - b
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Measured {
    pub _padding0: [u8; 1],
}

impl Measured {
    #[inline]
    #[gpu_math]
    pub unsafe fn doubled(this: *const Measured) -> i32 {
        2 * (*this.cast::<Square>()).area()
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Square {
    pub base: Placed,
    pub side: i32,
}

impl Square {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub fn area(&self) -> i32 {
        self.side * self.side
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Placed {
    pub x: f64,
    pub floor: i32,
}

impl Placed {
    #[inline]
    #[gpu_math]
    pub unsafe fn self_ptr(this: *mut Placed) -> *mut Square {
        this.cast::<Square>()
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Spaced {
    pub tag: i8,
    pub _padding1: [u8; 15],
    pub value: f32,
}

impl BlockAdjacentDifference {
    #[inline]
    #[gpu_math]
    pub unsafe fn SubtractLeft(
        this: *mut BlockAdjacentDifference,
        in_: *mut [i32; 2],
        out: *mut [i32; 2],
        subtract: Minus,
    ) {
        const items: i32 = 2;

        let rank_2 = rank();
        (*(*this).storage).edges[rank_2 as usize] = (*in_)[(items - 1) as usize];
        thread::sync_threads();
        for i in (1..items).rev() {
            *out.item(i) = subtract.call(*in_.item(i), *in_.item(i - 1));
        }
        (*out)[0] = if rank_2 == 0 {
            (*in_)[0]
        } else {
            subtract.call((*in_)[0], (*(*this).storage).edges[(rank_2 - 1) as usize])
        };
    }
}

impl BlockRadixSort_f32_64_2_i32 {
    #[inline]
    #[gpu_math]
    pub unsafe fn sort(
        this: *mut BlockRadixSort_f32_64_2_i32,
        keys: *mut [f32; 2],
        values: *mut [i32; 2],
        first: i32,
        end: i32,
        descends: bool,
        ends_striped: bool,
    ) {
        const items: i32 = 2;

        let mut bit = first;
        while bit == first || bit < end {
            let mut to: [i32; 2] = [0; 2];
            let mut digits: [i32; 2] = [0; 2];
            let mut before: u64 = 0;
            let mut total: u64 = 0;
            for i in 0..items {
                digits[i as usize] = ((if descends {
                    !ordered_f32(*keys.item(i))
                } else {
                    ordered_f32(*keys.item(i))
                })
                .unbounded_shr(bit as u32)
                    & (1_i32.unbounded_shl((end - bit).min(2) as u32) - 1) as u32)
                    as i32;
                before = before.wrapping_add(1_u64.unbounded_shl((16 * digits[i as usize]) as u32));
            }
            BlockScan_u64_64_0_1_1::ExclusiveSum(
                &mut BlockScan_u64_64_0_1_1::new(&raw mut (*(*this).storage).sums),
                before,
                &raw mut before,
                &raw mut total,
            );
            before = before.wrapping_add(total.wrapping_mul(0x1000100010000));
            for i in 0..items {
                to[i as usize] =
                    (before.unbounded_shr((16 * digits[i as usize]) as u32) & 0xffff) as i32;
                before = before.wrapping_add(1_u64.unbounded_shl((16 * digits[i as usize]) as u32));
            }
            let is_striped = ends_striped && bit + 2 >= end;
            move_items::<f32, 64>(
                (&raw mut (*(*this).storage).inner.keys).cast::<f32>(),
                thread::thread_idx_x() as i32,
                keys,
                &raw const to,
                is_striped,
            );
            thread::sync_threads();
            move_items::<i32, 64>(
                (&raw mut (*(*this).storage).inner.values).cast::<i32>(),
                thread::thread_idx_x() as i32,
                values,
                &raw const to,
                is_striped,
            );
            bit += 2;
        }
    }

    #[inline]
    #[gpu_math]
    pub unsafe fn SortDescendingBlockedToStriped(
        this: *mut BlockRadixSort_f32_64_2_i32,
        keys: *mut [f32; 2],
        values: *mut [i32; 2],
        first: i32,
        end: i32,
    ) {
        BlockRadixSort_f32_64_2_i32::sort(this, keys, values, first, end, true, true);
    }
}

impl BlockRadixSort_i32_32_2_NullType {
    #[inline]
    #[gpu_math]
    pub unsafe fn sort(
        this: *mut BlockRadixSort_i32_32_2_NullType,
        keys: *mut [i32; 2],
        values: *mut [NullType; 2],
        first: i32,
        end: i32,
        descends: bool,
        ends_striped: bool,
    ) {
        const items: i32 = 2;

        let mut bit = first;
        while bit == first || bit < end {
            let mut to: [i32; 2] = [0; 2];
            let mut digits: [i32; 2] = [0; 2];
            let mut before: u64 = 0;
            let mut total: u64 = 0;
            for i in 0..items {
                digits[i as usize] = ((if descends {
                    !ordered_i32(*keys.item(i))
                } else {
                    ordered_i32(*keys.item(i))
                })
                .unbounded_shr(bit as u32)
                    & (1_i32.unbounded_shl((end - bit).min(2) as u32) - 1) as u64)
                    as i32;
                before = before.wrapping_add(1_u64.unbounded_shl((16 * digits[i as usize]) as u32));
            }
            BlockScan_u64_32_0_1_1::ExclusiveSum(
                &mut BlockScan_u64_32_0_1_1::new(&raw mut (*(*this).storage).sums),
                before,
                &raw mut before,
                &raw mut total,
            );
            before = before.wrapping_add(total.wrapping_mul(0x1000100010000));
            for i in 0..items {
                to[i as usize] =
                    (before.unbounded_shr((16 * digits[i as usize]) as u32) & 0xffff) as i32;
                before = before.wrapping_add(1_u64.unbounded_shl((16 * digits[i as usize]) as u32));
            }
            let is_striped = ends_striped && bit + 2 >= end;
            move_items::<i32, 32>(
                (&raw mut (*(*this).storage).inner.keys).cast::<i32>(),
                thread::thread_idx_x() as i32,
                keys,
                &raw const to,
                is_striped,
            );
            bit += 2;
        }
    }

    #[inline]
    #[gpu_math]
    pub unsafe fn Sort(
        this: *mut BlockRadixSort_i32_32_2_NullType,
        keys: *mut [i32; 2],
        first: i32,
        end: i32,
    ) {
        let mut values = [NullType::ZERO; 2];
        BlockRadixSort_i32_32_2_NullType::sort(
            this,
            keys,
            &raw mut values,
            first,
            end,
            false,
            false,
        );
    }
}

macro_rules! define_before {
    ($BlockScan_u64:tt, $warps:tt) => {
        impl $BlockScan_u64 {
            #[inline]
            #[gpu_math]
            pub unsafe fn before(
                this: *mut $BlockScan_u64,
                mut value: u64,
                combine: Sum,
                total: *mut u64,
            ) -> u64 {
                const lanes: i32 = 32;
                const warps: i32 = $warps;

                needs_any_order();
                let rank_2 = rank();
                let warp = rank_2 / lanes;
                WarpScan::InclusiveScan(value, &raw mut value, combine);
                if rank_2 % lanes == lanes - 1 {
                    *(*this).totals.at(warp) = value;
                }
                let mut before = from_below(group_mask(), value, 1, lanes);
                thread::sync_threads();
                let mut sum = *(*this).totals;
                for next in 1..warps {
                    if next == warp {
                        before = if rank_2 % lanes == 0 { sum } else { combine.call(sum, before) };
                    }
                    sum = combine.call(sum, *(*this).totals.at(next));
                }
                *total = sum;
                before
            }

            #[inline]
            #[gpu_math]
            pub unsafe fn ExclusiveScan(
                this: *mut $BlockScan_u64,
                value: u64,
                out: *mut u64,
                first: u64,
                combine: Sum,
                total: *mut u64,
            ) {
                let before = $BlockScan_u64::before(this, value, combine, total);
                *out = if rank() == 0 { first } else { combine.call(first, before) };
            }

            #[inline]
            #[gpu_math]
            pub unsafe fn ExclusiveSum(
                this: *mut $BlockScan_u64,
                in_: u64,
                out: *mut u64,
                total: *mut u64,
            ) {
                $BlockScan_u64::ExclusiveScan(this, in_, out, 0, Sum::ZERO, total);
            }
        }
    };
}

define_before! { BlockScan_u64_32_0_1_1, 1 }
define_before! { BlockScan_u64_64_0_1_1, 2 }

#[inline]
#[gpu_math]
pub fn divided(a: i32, b: i32) -> tuple_i32_i16_i32 {
    tuple_i32_i16_i32::new(a / b, (a % b) as i16, b)
}

#[inline]
#[gpu_math]
pub unsafe fn find(all: span_i32_2, wanted: i32) -> optional {
    for i in 0..all.size() {
        if all.index(i) == wanted {
            return optional::new_i32(i as i32);
        }
    }
    optional::new_nullopt_t(NULLOPT)
}

/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it follows a reference, or a pointer to a variable (containers.cu:18).
#[kernel]
#[gpu_math]
pub unsafe fn containers(n: i32, out: *mut i32) {
    let mut quotient_rest_divisor = divided(n, 5);
    let quotient: *mut i32 = get_ptr_0_i32_i16_i32(&raw mut quotient_rest_divisor);
    let rest: *mut i16 = get_ptr_1_i32_i16_i32(&raw mut quotient_rest_divisor);
    let divisor: *mut i32 = get_ptr_2_i32_i16_i32(&raw mut quotient_rest_divisor);
    let mut a: i32 = 0;
    let mut b: i32 = 0;
    let mut c: i32 = 0;
    tuple_i32_i32_i32::assign(&mut tie(&raw mut a, &raw mut b, &raw mut c), &divided(100, n));
    let all = span_i32::new(out, 4);
    *out = find(span_i32_2::new(all.subspan(1, u64::MAX)), n).value_or(-1) * 10
        + find(span_i32_2::new(all), 1234).has_value() as i32;
    *out.at(1) = *quotient * 100 + *rest as i32 * 10 + *divisor;
    *out.at(2) = a * 100 + b + c;
    *out.at(3) = get_1_i32(make_tuple(1, n)) + *c"abc".as_ptr().cast::<i8>().at(n % 3) as i32;
}

#[kernel]
#[gpu_math]
pub fn rotated(z: &Scatter<complex>) {
    complex::mul_assign(z.offset(0), z.get(1));
    z.set(1, 2.0_f32 - conj(z.get(1)) / 4.0_f32);
}

/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it keeps, moves or casts the address of a variable (containers.cu:54).
#[kernel]
#[gpu_math]
pub unsafe fn classes(mut n: i32, out: *mut i32) {
    let mut square = Square::ZERO;
    square.side = n;
    (*Placed::self_ptr(&raw mut square.base)).side += 1;
    *out = Measured::doubled((&raw mut square).cast::<Measured>());
    *out.at(1) = (size_of::<Square>() as u64 * 10000
        + size_of::<Spaced>() as u64 * 100
        + VALUE_U64_16) as i32;
    loop {
        let left = n / 2;
        if left == 0 {
            break;
        }
        n = left;
        *out.at(2) += 1;
    }
    let twice = 2 * square.side;
    match twice {
        9 => {}
        18 => {
            *out.at(3) = twice;
        }
        _ => {}
    }
    *out.at(4) = viaddmin_s16x2_relu(0x7fff0005, 0x10001, 0x90009)
        .wrapping_add(vimax3_s32(n, -3, 70) as u32) as i32;
}

/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it stores a pointer, or passes one to a function of CUDA (containers.cu:64).
#[kernel]
#[gpu_math]
pub unsafe fn sorted(keys: *mut f32, places: *mut i32) {
    let storage = raw_shared!(TempStorage_5);
    let first = (2 * thread::thread_idx_x()) as i32;
    let mut own_places = [first, first + 1];
    let mut own = [*keys.at(first), *keys.at(first + 1)];
    BlockRadixSort_f32_64_2_i32::SortDescendingBlockedToStriped(
        &mut BlockRadixSort_f32_64_2_i32::new(storage),
        &raw mut own,
        &raw mut own_places,
        0,
        (8 * size_of::<f32>() as u64) as i32,
    );
    for i in 0_i32..2 {
        *keys.at((i * 64) as u32 + thread::thread_idx_x()) = own[i as usize];
        *places.at((i * 64) as u32 + thread::thread_idx_x()) = own_places[i as usize];
    }
}

// The gaps between the values, once they are sorted by their low three bits.
/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it passes two references to one variable (containers.cu:78).
#[kernel]
#[gpu_math]
pub unsafe fn gaps(values: *mut i32) {
    let mut own = [*values.at(thread::thread_idx_x()), *values.at(32 + thread::thread_idx_x())];
    BlockExchange::StripedToBlocked(&mut BlockExchange::new(), &raw mut own, &raw mut own);
    BlockRadixSort_i32_32_2_NullType::Sort(
        &mut BlockRadixSort_i32_32_2_NullType::new(),
        &raw mut own,
        0,
        3,
    );
    BlockAdjacentDifference::SubtractLeft(
        &mut BlockAdjacentDifference::new(),
        &raw mut own,
        &raw mut own,
        Minus::ZERO,
    );
    *values.at(2 * thread::thread_idx_x()) = own[0];
    *values.at(2 * thread::thread_idx_x() + 1) = own[1];
}
