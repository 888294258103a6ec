// Structs, classes and templates.

use gpu_math::cuda_c::{At, make_float4, unspecified};
use gpu_math::{Scatter, bytemuck, gpu_math, intrinsics, kernel, round};

// An interval of positive numbers.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Bounds {
    pub low: f32,
    pub high: f32,
}

impl Bounds {
    #[inline]
    #[gpu_math]
    pub fn new(low: f32, high: f32) -> Bounds {
        Bounds { low, high }
    }

    #[inline]
    #[gpu_math]
    pub fn lower(&self) -> f32 {
        self.low
    }

    #[inline]
    #[gpu_math]
    pub fn upper(&self) -> f32 {
        self.high
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Padded {
    pub tag: i8,
    pub _padding1: [u8; 7],
    pub weight: f64,
    pub counts: [i16; 3],
    pub _padding3: [u8; 2],
}

// SAFETY: it holds only numbers, and its padding is written out.
unsafe impl bytemuck::Zeroable for Padded {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Padded {}

impl Padded {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };
}

#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Aligned {
    pub value: i32,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub union Pun {
    pub number: f32,
    pub bits: u32,
}

impl Pun {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Counter {
    pub total: i32,
}

impl Counter {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub fn new() -> Counter {
        let mut this = Counter::ZERO;
        this.total = 100;
        this
    }

    #[inline]
    #[gpu_math]
    pub fn add(&mut self, amount: i32) -> Counter {
        self.total += amount;
        *self
    }

    #[inline]
    #[gpu_math]
    pub unsafe fn add_ptr(this: *mut Counter, amount: i32) -> *mut Counter {
        (*this).total += amount;
        this
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Scaled {
    pub base: Counter,
    pub factor: i32,
}

impl Scaled {
    #[inline]
    #[gpu_math]
    pub fn new(factor: i32) -> Scaled {
        Scaled { base: Counter::new(), factor }
    }

    #[inline]
    #[gpu_math]
    pub fn to_i32(&self) -> i32 {
        self.base.total * self.factor
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Closure {
    pub sum: *mut i32,
    pub n: i32,
}

impl Closure {
    #[inline]
    #[gpu_math]
    pub unsafe fn call(this: *const Closure, i: i32) {
        *(*this).sum += i * (*this).n;
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Stack_Pair {
    pub items: [Pair; 300],
    pub size: i32,
}

impl Stack_Pair {
    #[inline]
    #[gpu_math]
    pub unsafe fn new() -> Stack_Pair {
        Stack_Pair { items: unspecified::<[Pair; 300]>(), size: 0 }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Pair {
    pub low: i32,
    pub high: i32,
}

// SAFETY: it holds only numbers, and its padding is written out.
unsafe impl bytemuck::Zeroable for Pair {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Pair {}

impl Pair {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Stack_i32 {
    pub items: [i32; 300],
    pub size: i32,
}

impl Stack_i32 {
    #[inline]
    #[gpu_math]
    pub unsafe fn new() -> Stack_i32 {
        Stack_i32 { size: 0, items: unspecified::<[i32; 300]>() }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Stack_u32 {
    pub items: [u32; 300],
    pub size: i32,
}

impl Stack_u32 {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub fn new() -> Stack_u32 {
        Stack_u32 { size: 0, ..Stack_u32::ZERO }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Tally {
    pub counts: Stack_u32,
}

impl Tally {
    #[inline]
    #[gpu_math]
    pub fn new() -> Tally {
        Tally { counts: Stack_u32::new() }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Cell {
    pub value: i16,
}

impl Cell {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Cell_2 {
    pub value: i32,
}

impl Cell_2 {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };
}

#[inline]
#[gpu_math(rounding = "rd")]
pub fn multiply_down(a: f32, b: f32) -> f32 {
    a * b
}

#[inline]
#[gpu_math(rounding = "ru")]
pub fn multiply_up(a: f32, b: f32) -> f32 {
    a * b
}

impl core::ops::Mul for Bounds {
    type Output = Bounds;

    #[inline]
    #[gpu_math]
    fn mul(self, other: Bounds) -> Bounds {
        Bounds::new(multiply_down(self.low, other.low), multiply_up(self.high, other.high))
    }
}

impl core::ops::Sub for Bounds {
    type Output = Bounds;

    #[inline]
    #[gpu_math]
    fn sub(self, b: Bounds) -> Bounds {
        Bounds::new(round!(rd, self.lower() - b.upper()), round!(ru, self.upper() - b.lower()))
    }
}

#[inline]
#[gpu_math]
pub unsafe fn add_twice(sum: *mut i32, amount: *const i32) {
    *sum += *amount;
    *sum += *amount;
}

#[inline]
#[gpu_math]
pub unsafe fn repeat(step: Closure) {
    const N: i32 = 4;

    for i in 0..N {
        Closure::call(&raw const step, i);
    }
}

/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it uses a union (objects.cu:24).
#[kernel]
#[gpu_math]
pub unsafe fn layout(one: Padded, many: *const Padded, out: *mut u32) {
    *out = size_of::<Padded>() as u32;
    *out.at(1) = size_of::<Aligned>() as u32;
    *out.at(2) =
        (&raw const (*many.at(1)).counts[2]).cast::<i8>().offset_from(many.cast::<i8>()) as u32;
    *out.at(3) = intrinsics::double2uint_rz(
        (one.tag as i32 + one.counts[1] as i32) as f64 + (*many.at(1)).weight,
    );
    let mut pun = Pun::ZERO;
    pun.number = 1.0;
    *out.at(4) = pun.bits;
    let mut quad = make_float4(1.0, 2.0, 3.0, 4.0);
    *out.at(5) = *(&raw mut quad).cast::<f32>().at(2) as u32;
}

// Evaluates x * x - x over an interval.
#[kernel]
#[gpu_math]
pub fn parabola_f32(low: f32, high: f32, out: &Scatter<f32>) {
    let x = Bounds::new(low, high);
    let y = ({
        let argument = x;
        x * argument
    }) - x;
    out.set(0, y.lower());
    out.set(1, y.upper());
}

/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it passes two references to one variable (objects.cu:72).
#[kernel]
#[gpu_math]
pub unsafe fn classes(n: i32, out: *mut i32) {
    let mut scaled = Scaled::new(n);
    (*Counter::add_ptr(&raw mut scaled.base, 1)).add(2);
    *out = scaled.to_i32();

    // Both references name one variable.
    let mut both = n;
    add_twice(&raw mut both, &raw const both);
    *out.at(1) = both;

    let mut sum: i32 = 0;
    repeat(Closure { sum: &raw mut sum, n });
    *out.at(2) = sum;
}

// Too large for registers, and written before they are read.
/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it may read a large array before writing it; `= {}` would clear that (objects.cu:93).
#[kernel]
#[gpu_math]
pub unsafe fn stacks(count: i32, out: *mut i32) {
    let mut squares = unspecified::<[i32; 400]>();
    let mut pairs = Stack_Pair::new();
    let mut cubes = Stack_i32::new();
    for i in 0..count {
        squares[i as usize] = i * i;
        pairs.items[({
            let old = pairs.size;
            pairs.size = old + 1;
            old
        }) as usize]
            .high = i;
        cubes.items[({
            let old_2 = cubes.size;
            cubes.size = old_2 + 1;
            old_2
        }) as usize] = i * i * i;
    }
    for i in 0..count {
        *out.at(i) = squares[(count - 1 - i) as usize]
            + pairs.items[i as usize].high
            + cubes.items[({
                cubes.size -= 1;
                cubes.size
            }) as usize];
    }
}

// These two are zero in C++.
#[kernel]
#[gpu_math]
pub fn cleared(index: i32, out: &Scatter<i32>) {
    let mut listed: [i32; 400] = [0; 400];
    let mut tally = Tally::new();
    let value = ({
        tally.counts.items[index as usize] = 5;
        tally.counts.items[index as usize]
    }) as i32;
    listed[index as usize] = value;
    out.set(
        0,
        (listed[out.get(0) as usize] as u32).wrapping_add(tally.counts.items[out.get(0) as usize])
            as i32,
    );
}

// Only the typedefs tell the two records apart.
#[kernel]
#[gpu_math]
pub fn namesakes(out: &Scatter<i32>) {
    {
        let mut cell = Cell::ZERO;
        cell.value = 4464;
        out.set(0, cell.value as i32);
    }
    {
        let mut cell = Cell_2::ZERO;
        cell.value = 70000;
        out.set(1, cell.value);
    }
}
