// Pointers and references that safe kernels can keep. `tests/migrate/pointers_main.cu` launches them too.

use gpu_math::cuda_c::{Cursor, int2, int4, make_int2, offset_of, unspecified};
use gpu_math::{Scatter, bytemuck, gpu_math, kernel, thread};

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Counter {
    pub counts: [i32; 2],
}

// SAFETY: it holds only numbers, and its padding is written out.
unsafe impl bytemuck::Zeroable for Counter {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Counter {}

impl Counter {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub fn bump_cursor(this: Cursor<Counter>, which: i32) {
        this.field::<i32>(offset_of!(Counter, counts))
            .set(which, this.field::<i32>(offset_of!(Counter, counts)).get(which) + 5);
    }

    #[inline]
    #[gpu_math]
    pub fn bump(&mut self, which: i32) {
        self.counts[which as usize] += 5;
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Block {
    pub scale: i16,
    pub digits: [[u8; 3]; 2],
}

// SAFETY: it holds only numbers, and its padding is written out.
unsafe impl bytemuck::Zeroable for Block {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Block {}

impl Block {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };
}

#[derive(Clone, Copy)]
#[repr(C)]
pub union Tagged_inner {
    pub halves: [i16; 2],
    pub whole: i32,
}

// SAFETY: it holds only numbers, and its padding is written out.
unsafe impl bytemuck::Zeroable for Tagged_inner {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Tagged_inner {}

impl Tagged_inner {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Tagged {
    pub inner: Tagged_inner,
}

// SAFETY: it holds only numbers, and its padding is written out.
unsafe impl bytemuck::Zeroable for Tagged {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Tagged {}

impl Tagged {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };
}

#[inline]
#[gpu_math]
pub fn larger<'a>(mut a: Cursor<'a, i32>, b: Cursor<'a, i32>) -> Cursor<'a, i32> {
    if b.get(0) > a.get(0) {
        a = b;
    }
    a
}

#[inline]
#[gpu_math]
pub fn exchange_cursor(a: &mut i32, b: Cursor<i32>) {
    let old = *a;
    *a = b.get(0);
    b.set(0, old);
}

#[inline]
#[gpu_math]
pub fn exchange(a: &mut i32, b: &mut i32) {
    let old = *a;
    *a = *b;
    *b = old;
}

#[inline]
#[gpu_math]
pub fn split(value: i32, parts: &mut [i32], sum: &mut i32) {
    parts[0] = value / 10;
    parts[1] = value % 10;
    *sum += parts[0] + parts[1];
}

#[inline]
#[gpu_math]
pub fn split_cursor(value: i32, parts: Cursor<i32>, sum: &mut i32) {
    parts.set(0, value / 10);
    parts.set(1, value % 10);
    *sum += parts.get(0) + parts.get(1);
}

// Each thread reads bytes as vectors, numbers and structs.
#[kernel]
#[gpu_math]
pub fn views(bytes: &[u8], pitch: u32, out: &Scatter<i32>) {
    let bytes = Cursor::reading(bytes);
    let row = bytes.cast::<i8>().offset(thread::thread_idx_x().wrapping_mul(pitch));
    let words = row.cast::<int4>().get(0);
    let block = row.cast::<Block>().offset(1);
    out.offset(0).cast::<int2>().set(
        thread::thread_idx_x(),
        make_int2(
            row.cast::<Tagged>()
                .offset(3)
                .field::<Tagged_inner>(offset_of!(Tagged, inner))
                .field::<i32>(offset_of!(Tagged_inner, whole))
                .get(0)
                - words.x,
            block.field::<i16>(offset_of!(Block, scale)).get(0) as i32
                + block
                    .field::<u8>(offset_of!(Block, digits))
                    .get(1 * 3 + thread::thread_idx_x() as i32) as i32,
        ),
    );
}

// Two threads change the two fields of one element.
#[kernel]
#[gpu_math]
pub fn fields(pairs: &Scatter<int2>, counters: &Scatter<Counter>, flags: &Scatter<u8>) {
    if thread::thread_idx_x() == 0 {
        pairs.offset(1).set_field::<i32>(offset_of!(int2, x), pairs.get(1).x + 10);
    } else {
        pairs.offset(1).field::<i32>(offset_of!(int2, y)).atomic_add(if flags.get(0) != 0 {
            20
        } else {
            30
        });
    }
    Counter::bump_cursor(counters.offset(0), thread::thread_idx_x() as i32);
    flags.set((thread::thread_idx_x() + 1) as usize, (thread::thread_idx_x() == 0) as u8);
}

// A null pointer leaves the bias out.
/// - `values_start`: where in its buffer CUDA's pointer was, since an index may be negative.
/// - `gains` was a `__constant__` `[[i32; 2]; 2]`, which starts as zero.
/// - `visits` was a `__device__` `i32`, which starts as zero.
#[kernel]
#[gpu_math]
pub fn walk(
    values: &Scatter<i32>,
    values_start: usize,
    bias: &Scatter<i32>,
    out: &Scatter<i32>,
    gains: &[i32],
    visits: &Scatter<i32>,
) {
    let visits = visits.offset(0);
    let gains = Cursor::reading(gains);
    let values = values.offset(values_start);
    let mut best = Cursor::<i32>::null();
    let mut it = values;
    while it.address() != values.offset(4).address() {
        best = if !best.is_null() { larger(best, it) } else { it };
        it = it.offset(1);
    }
    out.set(0, best.offset_from(values) as i32);
    out.set(1, best.get(0) + (if bias.offset(0).is_null() { 0 } else { bias.get(0) }));
    let value = gains.get(1 * 2)
        * ({
            visits.set(0, visits.get(0) + 1);
            visits.get(0)
        });
    out.set(2, value);
}

// One function gets variables, and elements of a buffer.
#[kernel]
#[gpu_math]
pub fn locals(x: f32, out: &Scatter<i32>) {
    let mut a: i32 = 47;
    let mut sum: i32 = 100;
    let mut parts: [i32; 2] = [0; 2];
    split(a, &mut parts, &mut sum);
    exchange_cursor(&mut a, out.offset(0));
    exchange(&mut sum, &mut a);
    let argument = a;
    let argument_2 = out.offset(1);
    split_cursor(argument, argument_2, &mut a);
    let last = out.offset(3);
    last.set(0, a * 1000 + sum);
    let mut counter = Counter { counts: [1, 2] };
    counter.bump(1);
    out.set(4, counter.counts[1] * 100 + parts[0] * 10 + parts[1]);
    out.set(5, x.to_bits() as i32 + bytemuck::cast::<_, [u8; 4]>(x)[3] as i32);
}

// Neither array is cleared, since each is written first.
#[kernel]
#[gpu_math]
pub fn uncleared(n: u32, out: &Scatter<i32>) {
    let mut squares = unspecified::<[i32; 300]>();
    let mut stack = unspecified::<[i32; 300]>();
    let mut height: i32 = 0;
    for i in 0..n {
        squares[i as usize] = i.wrapping_mul(i) as i32;
    }
    for i in 0..n {
        stack[height as usize] = squares[i as usize];
        height += 1;
    }
    while height > 0 {
        let value = out.get(0) * 10
            + stack[({
                height -= 1;
                height
            }) as usize];
        out.set(0, value);
    }
}
