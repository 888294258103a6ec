// Lambdas, bindings, wide integers, the heap and inline PTX.

use gpu_math::cuda_c::{Aligned, At, clock64, int2, int4, make_int2, make_int4};
use gpu_math::{Scatter, bytemuck, gpu_math, kernel, thread};

use crate::cuda_library::{
    array, dp4a_i32_i32_i32, dp4a_u32_u32_u32, get_ptr, ptx_add_rp_f32, ptx_add_rp_ftz_f32,
    ptx_add_rz_f32, ptx_add_u32, ptx_bfi_b32, ptx_high_b64, ptx_low_b64, ptx_mov_u32, ptx_prmt_b32,
    ptx_shl_b32, ptx_special_ntid_x, vsubss4,
};

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Closure {
    pub offset: i32,
    pub scale: i32,
}

// SAFETY: it holds only numbers, and its padding is written out.
unsafe impl bytemuck::Zeroable for Closure {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Closure {}

impl Closure {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub fn call(&self, x: i32) -> i32 {
        x * self.scale + self.offset
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Colour {
    pub x: i32,
    pub inner: Colour_inner,
}

impl Colour {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub fn new_i32_i32(x: i32, high: i32) -> Colour {
        let mut this = Colour::ZERO;
        this.x = x;
        this.inner.inner.low = 1;
        this.inner.inner.high = high as u16;
        this
    }

    #[inline]
    #[gpu_math]
    pub fn new_f32_u32(a: f32, b: u32) -> Colour {
        let mut this = Colour::ZERO;
        this.x = (a * 10.0) as i32;
        this.inner.word = b;
        this
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Closure_2 {
    pub calls: i32,
}

impl Closure_2 {
    #[inline]
    #[gpu_math]
    pub unsafe fn call(this: *mut Closure_2) -> i32 {
        (*this).calls += 1;
        (*this).calls
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Packs {
    pub _padding0: [u8; 1],
}

impl Packs {
    #[inline]
    #[gpu_math]
    pub fn lengths(_unused: i32) -> i32 {
        (3_u64 * 10 + 1) as i32
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Signed_minus1 {
    pub value: i32,
}

impl Signed_minus1 {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub fn new() -> Signed_minus1 {
        const n: i32 = -1;

        let mut this = Signed_minus1::ZERO;
        this.value = n;
        this
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Signed_1 {
    pub value: i32,
}

impl Signed_1 {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub fn new() -> Signed_1 {
        const n: i32 = 1;

        let mut this = Signed_1::ZERO;
        this.value = n;
        this
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub union Colour_inner {
    pub word: u32,
    pub inner: Colour_inner_inner,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Colour_inner_inner {
    pub low: u16,
    pub high: u16,
}

#[inline]
#[gpu_math]
pub fn twice(x: i32) -> i32 {
    2 * x
}

#[inline]
#[gpu_math]
pub fn apply(x: i32) -> i32 {
    twice(x)
}

#[inline]
#[gpu_math]
pub fn fold_min(a: i32, b: i32) -> i32 {
    a.min(b)
}

#[inline]
#[gpu_math]
pub fn fold_gap(a: i32, b: i32) -> i32 {
    gap(a, b)
}

#[inline]
#[gpu_math]
pub fn gap(a: i32, b: i32) -> i32 {
    a - b
}

#[inline]
#[gpu_math]
pub fn forward_gap() -> i32 {
    fold_gap(9, 2)
}

#[inline]
#[gpu_math]
pub fn forward_min() -> i32 {
    fold_min(9, 2)
}

#[inline]
#[gpu_math]
pub fn triangle_2() -> i32 {
    const n: i32 = 2;

    n + triangle_1()
}

#[inline]
#[gpu_math]
pub fn triangle_1() -> i32 {
    const n: i32 = 1;

    n + triangle_0()
}

#[inline]
#[gpu_math]
pub fn triangle_0() -> i32 {
    0
}

#[inline]
#[gpu_math]
pub unsafe fn last(all: *const i32, count: i32) -> i32 {
    *all.at(count - 1)
}

#[inline]
#[gpu_math]
pub fn last_checked(all: &[i32], count: i32) -> i32 {
    all[(count - 1) as usize]
}

#[inline]
#[gpu_math]
pub fn negative(x: i32) -> i32 {
    -x
}

#[inline]
#[gpu_math]
pub fn factorial(n: i32) -> i32 {
    if n != 0 { n * factorial(n - 1) } else { 1 }
}

#[inline]
#[gpu_math]
pub fn arrangements() -> i32 {
    factorial(5)
}

#[inline]
#[gpu_math]
pub fn number(all: &mut [i32], count: i32) {
    for i in 0..count {
        all[i as usize] = i + 1;
    }
}

#[kernel]
#[gpu_math]
pub fn map_Closure(f: Closure, values: &Scatter<i32>) {
    values
        .set(thread::thread_idx_x() as usize, f.call(values.get(thread::thread_idx_x() as usize)));
}

/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it keeps, moves or casts the address of a variable (modern.cu:46).
#[kernel]
#[gpu_math]
pub unsafe fn language(n: i32, out: *mut i32) {
    *out = apply(n) + twice(100) + triangle_2();

    let plain = Colour::new_i32_i32(n, 2);
    let generic = Colour::new_f32_u32(1.5, 7);
    *out.at(1) = (plain.x as u32).wrapping_add(plain.inner.word) as i32;
    *out.at(2) = generic.x + generic.inner.inner.low as i32;

    let mut pair = make_int2(n, 20);
    let copy_unused = pair;
    let first_second: *mut int2 = &raw mut pair;
    (*first_second).x += (*first_second).y;
    let mut a_b = array { elements: [copy_unused.x, pair.x] };
    let a: *mut i32 = get_ptr::<0>(&raw mut a_b);
    let b: *mut i32 = get_ptr::<1>(&raw mut a_b);
    *out.at(3) = *a * 100 + *b;

    let mut count = Closure_2 { calls: n };
    Closure_2::call(&raw mut count);
    *out.at(4) = Closure_2::call(&raw mut count);

    let mut squares_memory: [i32; 8] = [0; 8];
    let squares: *mut i32 = (&raw mut squares_memory).cast::<i32>();
    for i in 0..n.min(8) {
        *squares.at(i) = i * i;
    }
    *out.at(5) = last(squares, n.min(8));

    *out.at(6) = forward_gap() * 10 + forward_min();
}

#[kernel]
#[gpu_math]
pub fn wide(a: u64, out: &Scatter<u64>) {
    let square = (a as u128).wrapping_mul(a as u128);
    out.set(0, (square >> 64) as u64);
    out.set(1, (square % 1000000007) as u64);
    out.set(2, (-(a as i128) >> 64) as u64);
    out.set(3, ((!0_u128 / 18446744073709551615) >> 1) as u64);
    out.set(4, dp4a_i32_i32_i32(a as i32, 0x1020304, 100) as u64);
    out.set(5, dp4a_u32_u32_u32(a as u32, 0x1020304, 100) as u64);
    out.set(6, vsubss4(0x807f0510, 0x1ff0720) as u64);
}

#[kernel]
#[gpu_math]
pub fn instructions(x: f32, tiny: f32, out: &Scatter<u32>) {
    out.set(0, ptx_add_rz_f32(x, -tiny).to_bits());
    out.set(1, ptx_add_rp_f32(x, tiny).to_bits());
    out.set(2, ptx_add_rp_ftz_f32(x, f32::from_bits(1)).to_bits());
    let operand = x as f64;
    let register = ptx_low_b64(operand.to_bits());
    let register_2 = ptx_high_b64(operand.to_bits());
    out.set(3, register);
    out.set(4, register_2);
    let register_3 = ptx_mov_u32(ptx_special_ntid_x());
    let register_4 = ptx_bfi_b32(register_3, 0xffff, 8, 4);
    out.set(5, register_4);
    out.set(6, ptx_prmt_b32(0x8071, 0, 35073));
    let mut n: u32 = 5;
    n = ptx_add_u32(n, 2);
    n = ptx_shl_b32(n, 2);
    out.set(7, n);
}

/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it keeps, moves or casts the address of a variable (modern.cu:106).
#[kernel]
#[gpu_math]
pub unsafe fn chosen(n: i32, out: *mut i32) {
    let before = n as i8;
    let mut parts_memory = Aligned([0_i32; 4]);
    let parts: *mut [i32; 4] = &raw mut parts_memory.0;
    *parts.cast::<int4>() = make_int4(twice(n), negative(n), before as i32, 0);
    *out = (*parts)[0] * 100 + (*parts)[1] + (*parts)[2] * 2;
    *out.at(1) = (parts.cast::<i32>() as u64 % 16) as i32;
    let start = clock64();
    while clock64() - start < 1000 {
        *out.at(2) = 1;
    }
    *out.at(2) = (clock64() > start) as i32;
}

#[kernel]
#[gpu_math]
pub fn corners(n: i32, out: &Scatter<i32>) {
    out.set(0, Packs::lengths(n));
    let negative = Signed_minus1::new();
    let positive = Signed_1::new();
    out.set(1, negative.value * 10 + positive.value);
    let letter = -n as u16;
    out.set(2, letter as i32 + arrangements());

    // A pointer to a row reaches the later rows too.
    let mut cube: [[[i32; 2]; 2]; 2] = [[[0; 2]; 2]; 2];
    let mut square: [[i32; 2]; 2] = [[0; 2]; 2];
    number(cube.as_flattened_mut()[n as usize..].as_flattened_mut(), 6);
    number(square.as_flattened_mut(), 4);
    out.set(3, cube[1][1][1] * 10 + last_checked(square.as_flattened(), 3));
}

/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it keeps, moves or casts the address of a variable (modern.cu:140).
#[kernel]
#[gpu_math]
pub unsafe fn bound_array(out: *mut i32) {
    let mut pair: [i32; 2] = [1, 2];
    let first_second: *mut [i32; 2] = &raw mut pair;
    (*first_second)[0] += (*first_second)[1];
    *out = pair[0];
}
