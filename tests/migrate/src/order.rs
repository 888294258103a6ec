// What is evaluated, how often, and in which order.

use gpu_math::cuda_c::At;
use gpu_math::{Scatter, gpu_math, kernel};

pub const SIZE: i32 = 4;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Digits {
    pub value: i32,
}

impl Digits {
    #[inline]
    #[gpu_math]
    pub fn with(&self, digit: i32) -> i32 {
        self.value * 10 + digit
    }

    #[inline]
    #[gpu_math]
    pub unsafe fn put_ptr(this: *mut Digits, digit: i32) -> *mut Digits {
        (*this).value = (*this).with(digit);
        this
    }

    #[inline]
    #[gpu_math]
    pub fn put(&mut self, digit: i32) -> Digits {
        self.value = self.with(digit);
        *self
    }

    #[inline]
    #[gpu_math]
    pub fn assign(&mut self, digit: i32) {
        self.value = digit;
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Empty {
    pub _padding0: [u8; 1],
}

impl Empty {
    // SAFETY: every field can be zero.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };

    #[inline]
    #[gpu_math]
    pub fn one(&self) -> i32 {
        1
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Counter {
    pub count: i32,
}

#[inline]
#[gpu_math]
pub fn advance_checked(i: &mut i32) -> i32 {
    *i += 1;
    *i
}

#[inline]
#[gpu_math]
pub unsafe fn advance(i: *mut i32) -> i32 {
    *i += 1;
    *i
}

#[inline]
#[gpu_math]
pub fn counted(counter: &mut Counter) -> Counter {
    counter.count += 1;
    *counter
}

/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it follows a reference, or a pointer to a variable (order.cu:16).
#[kernel]
#[gpu_math]
pub unsafe fn calls(out: *mut i32) {
    let mut all = [Digits { value: 1 }, Digits { value: 2 }, Digits { value: 3 }];
    let mut i: i32 = 0;
    let operand = i;
    let operand_2 = {
        let old = i;
        i = old + 1;
        old
    };
    *out = all[operand as usize].with(operand_2);
    {
        let place_2: *mut Digits = {
            let place: *mut Digits = Digits::put_ptr(&raw mut all[0], {
                let old_2 = i;
                i = old_2 + 1;
                old_2
            });
            let operand_3 = {
                let old_3 = i;
                i = old_3 + 1;
                old_3
            };
            Digits::put_ptr(place, operand_3)
        };
        let operand_4 = {
            let old_4 = i;
            i = old_4 + 1;
            old_4
        };
        (*place_2).put(operand_4)
    };
    *out.at(1) = all[0].value;
    i = 1;
    let operand_5 = i;
    let operand_6 = {
        let old_5 = i;
        i = old_5 + 1;
        old_5
    };
    all[operand_6 as usize].assign(operand_5);
    *out.at(2) = all[1].value;
    let operand_7 = advance(&raw mut all[2].value);
    *out.at(3) = all[2].with(operand_7);
}

#[kernel]
#[gpu_math]
pub fn assignments(out: &Scatter<i32>) {
    let mut p = out.offset(0);
    let value = (p.offset_from(out.offset(0)) + 7) as i32;
    ({
        let old = p;
        p = old.offset(1);
        old
    })
    .set(0, value);
    let mut a: [i32; 2] = [0, 5];
    let value_2 = {
        let operand = a[0];
        a[operand as usize] += 1;
        a[operand as usize]
    };
    out.set(1, value_2);
    let mut i: i32 = 0;
    let value_3 = i;
    let operand_2 = advance_checked(&mut i);
    a[operand_2 as usize] += value_3;
    out.set(2, a[1]);
    i += 1;
    out.set(3, i);
}

#[kernel]
#[gpu_math]
pub fn unused_objects(out: &Scatter<i32>) {
    let mut all = [Counter { count: 0 }; 2];
    let mut i: i32 = 0;
    out.set(0, Empty::ZERO.one());
    i += 1;
    out.set(1, i);
    let value = ({
        counted(&mut all[1]);
        Empty::ZERO
    })
    .one()
        + ({
            counted(&mut all[1]);
            SIZE
        });
    out.set(2, value);
    out.set(3, all[1].count);
}

#[kernel]
#[gpu_math]
pub fn extreme_loops(greatest: i32, zero: i32, out: &Scatter<i32>) {
    let mut up: i32 = 0;
    let mut down: i32 = 0;
    let mut none: i32 = 0;
    let mut i: i32 = 0;
    while i <= greatest {
        if ({
            up += 1;
            up
        }) == 5
        {
            break;
        }
        i += 1;
    }
    let mut i = greatest;
    while i >= 0 {
        if ({
            down += 1;
            down
        }) == 6
        {
            break;
        }
        i -= 1;
    }
    let mut i: i32 = 3;
    while i > greatest {
        if ({
            none += 1;
            none
        }) == 7
        {
            break;
        }
        i -= 1;
    }
    let steps: [i32; 1] = [1];
    let mut i: i32 = 0;
    while i < zero {
        none += 1;
        i += steps[greatest as usize];
    }
    out.set(0, up);
    out.set(1, down);
    out.set(2, none);
}
