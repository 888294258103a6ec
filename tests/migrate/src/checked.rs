// Kernels that need no `unsafe`.

use gpu_math::cuda_c::{Cursor, Stride, dynamic_shared};
use gpu_math::{Scatter, bytemuck, gpu_math, kernel, shared, thread};

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Span {
    pub first: i32,
    pub length: i16,
    pub _padding2: [u8; 2],
}

// SAFETY: it holds only numbers, and its padding is written out.
unsafe impl bytemuck::Zeroable for Span {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Span {}

impl Span {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub fn add_assign(&mut self, step: i32) -> Span {
        self.first += step;
        *self
    }
}

#[inline]
#[gpu_math]
pub fn total(values: Cursor<i32>, count: i32) -> i32 {
    let mut sum: i32 = 0;
    for i in 0..count {
        sum += values.get(i);
    }
    sum
}

#[inline]
#[gpu_math]
pub fn bump(counter: Cursor<i32>) -> i32 {
    counter.set(0, counter.get(0) + 1);
    counter.get(0)
}

// Each thread moves its pointers to its own row.
#[kernel]
#[gpu_math]
pub fn rows(in_: &Scatter<i32>, width: u32, out: &Scatter<i32>) {
    let mut out = out.offset(0);
    let row = in_.offset(thread::thread_idx_x().wrapping_mul(width));
    out = out.offset(2 * thread::thread_idx_x());
    out.set(0, total(row, width as i32));
    out = out.offset(1);
    out.set(0, total(row.offset(1), 2));
}

#[kernel]
#[gpu_math]
pub fn histogram(bytes: &[u8], count: u32, bins: &Scatter<i32>) {
    let own = shared!(i32; 4);
    let all = shared!(i32; 1);
    if thread::thread_idx_x() < 4 {
        let value = {
            all.set(0, 0);
            all.get(0)
        };
        own.set(thread::thread_idx_x() as usize, value);
    }
    thread::sync_threads();
    for i in (thread::thread_idx_x()..count).wrapping_stride(thread::block_dim_x()) {
        own.offset(bytes[i as usize] as i32 / 2 * 2 + bytes[i as usize] as i32 % 2).atomic_add(1);
        all.offset(0).atomic_max(bytes[i as usize] as i32);
    }
    thread::sync_threads();
    if thread::thread_idx_x() < 2 {
        bins.set(
            thread::thread_idx_x() as usize,
            total(own.offset(thread::thread_idx_x() as i32 * 2), 2) * 10 + all.get(0),
        );
    }
}

// The right side of an assignment comes first, and a temporary is a copy.
#[kernel]
#[gpu_math]
pub fn order(mut span: Span, out: &Scatter<i32>) {
    let value = bump(out.offset(0)) + 10;
    out.set((out.get(0) & 3) as usize, value);
    span.length = span.length.wrapping_add(1);
    out.set(2, core::convert::identity(span).add_assign(100).first);
    out.set(3, span.first + span.length as i32);
}

// One memory under two types. Each thread reads the high word of the other's number.
#[kernel]
#[gpu_math]
pub fn retyped(out: &Scatter<u32>) {
    let bytes = dynamic_shared::<u8>();
    let numbers = dynamic_shared::<f64>();
    numbers.set(thread::thread_idx_x(), (thread::thread_idx_x() + 1) as f64);
    thread::sync_threads();
    out.set(
        thread::thread_idx_x() as usize,
        dynamic_shared::<u32>().get(3_u32.wrapping_sub(2 * thread::thread_idx_x())),
    );
}

// What macros repeat becomes a loop.
#[kernel]
#[gpu_math]
pub fn repeated(out: &Scatter<u32>) {
    let mut a: u32 = 1;
    let mut b: u32 = 0;
    for _round in 0..64 {
        a = a.wrapping_add(b);
        b = b.wrapping_add(2);
    }
    a = a.wrapping_mul(10);
    out.set(0, a.wrapping_add(b));
}

// An element that one macro hands to another is one argument of the closure.
#[kernel]
#[gpu_math]
pub fn schedule(w: &Scatter<u32>) {
    let schedule_index = |a: u32, b: u32| ((a << (32 - 4)) | (a >> 4)).wrapping_add(b >> 1);

    w.set(2, schedule_index(w.get((2_i32 - 2) as usize), w.get((2_i32 - 1) as usize)));
    w.set(3, schedule_index(w.get((3_i32 - 2) as usize), w.get((3_i32 - 1) as usize)));
    w.set(4, schedule_index(w.get((4_i32 - 2) as usize), w.get((4_i32 - 1) as usize)));
}
