// Loops, jumps and the order of evaluation.

use gpu_math::cuda_c::{At, Lockstep, Stride};
use gpu_math::{Scatter, gpu_math, kernel, raw_shared};

pub const ADD: i32 = 0;
pub const DOUBLE: i32 = 4;
pub const NEGATE: i32 = 5;
pub const STOP: i32 = 6;
// other files may set it
pub const START_INITIAL: i32 = 1;

#[inline]
#[gpu_math]
pub unsafe fn next(counter: *mut i32) -> i32 {
    *counter += 1;
    *counter
}

#[inline]
#[gpu_math]
pub fn factorial(n: u32) -> u32 {
    if n != 0 { n.wrapping_mul(factorial(n.wrapping_sub(1))) } else { 1 }
}

#[inline]
#[gpu_math]
pub unsafe fn slot_ptr(i: i32) -> *mut i32 {
    let slots: *mut i32 = raw_shared!([i32; 2]).cast();
    slots.at(i)
}

/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it keeps, moves or casts the address of a variable (control.cu:36).
#[kernel]
#[gpu_math]
pub unsafe fn loops(n: i32, out: *mut i32) {
    let mut i: i32 = 0;
    let mut sum: i32 = 0;
    i = n;
    while i >= 0 {
        sum = sum * 2 + i;
        i -= 1;
    }
    *out = sum;
    *out.at(1) = i; // it outlives the loop

    sum = 0;
    let mut step: u32 = 1;
    while step < 100 {
        'body: {
            if step == 4 {
                break 'body;
            }
            sum = sum.wrapping_add(step as i32);
        }
        step <<= 1;
    }
    *out.at(2) = sum;

    let mut limit = n;
    let mut rounds: i32 = 0;
    let mut j: i32 = 0;
    while j < limit {
        limit -= 1;
        j += 1;
        rounds += 1;
    }
    *out.at(3) = rounds;

    loop {
        'body: {
            if ({
                rounds -= 1;
                rounds
            }) % 2
                != 0
            {
                break 'body;
            }
            *out.at(4) += 10;
        }
        if !(rounds > 0) {
            break;
        }
    }
    'to_found: {
        for row in 0..n {
            for column in (0..row + 1).stride(2) {
                if row * column > 5 {
                    *out.at(5) = 10 * row + column;
                    break 'to_found;
                }
            }
        }
        *out.at(5) = -1;
    }
    let mut table: [i32; 4] = [1, 2, 0, 0];
    let __range1: *mut [i32; 4] = &raw mut table;
    let mut __begin1: *mut i32 = __range1.cast::<i32>();
    let __end1: *mut i32 = __range1.cast::<i32>().at(4);
    while __begin1 != __end1 {
        let entry: *mut i32 = __begin1;
        *entry += n;
        __begin1 = __begin1.at(1);
    }
    *out.at(6) = table[1] * table[3];
}

#[kernel]
#[gpu_math]
pub fn interpret(program: &Scatter<i32>, out: &Scatter<i32>) {
    let mut program = program.offset(0);
    let mut value: i32 = 1;
    loop {
        match ({
            let old = program;
            program = old.offset(1);
            old
        })
        .get(0)
        {
            ADD => {
                value += program.get(0);
                program = program.offset(1);
            }
            NEGATE => {
                value = -value;
                // Falls through.
                value *= 2;
                continue;
            }
            DOUBLE => {
                value *= 2;
                continue;
            }
            STOP => {
                out.set(0, value);
                return;
            }
            _ => {
                value = 0;
            }
        }
        value += 1;
    }
}

// `same` and `out` may be one buffer. Only an unsafe kernel can get that, so this keeps an address.
/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it keeps, moves or casts the address of a variable (control.cu:69).
#[kernel]
#[gpu_math]
pub unsafe fn order(out: *mut i32, same: *const i32) {
    let mut counter: i32 = 0;
    let mut at: i32 = 0;
    let kept: *mut i32 = &raw mut counter;
    *out.at(at) = (next(kept) != 0 || next(kept) != 0) as i32;
    at += 1;
    *out.at(at) = counter;
    at += 1;
    let operand = next(&raw mut counter);
    *out.at(operand) += 5; // the index is computed once
    counter += 1;
    *out.at(3) = counter * 10;
    let before = *same.at(4);
    *out.at(4) = 9;
    *out.at(5) = *same.at(4) - before;
    let value = factorial((counter + 2) as u32) as i32;
    *(if counter > 2 { out.at(6) } else { out.at(7) }) = value;
}

// Names that Rust keeps for itself.
#[kernel]
#[gpu_math]
pub fn match_(in_2: i32, ref_: &Scatter<i32>) {
    let type_ = in_2 + 1;
    let self_ = type_ * 2;
    let in_ = self_ + in_2;
    {
        let type_ = in_;
        ref_.set(0, type_);
    }
    ref_.set(1, type_);
}

// Each part goes wrong if something is copied, merged or moved.
/// - `start` was a `__constant__` `i32`, which starts as `START_INITIAL`.
///
/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it follows a reference, or a pointer to a variable (control.cu:104).
#[kernel]
#[gpu_math]
pub unsafe fn once(lowest: u32, out: *mut i32, start: i32) {
    let mut counter: i32 = 0;
    let value = *out.at(next(&raw mut counter)) + 1;
    *out.at(next(&raw mut counter)) = value;
    let same: *mut i32 = out;
    let value_2 = next(&raw mut counter);
    same.at(counter).write_in_step(value_2);
    let mut i: u32 = 5;
    while i > lowest {
        *out += 1;
        i = i.wrapping_sub(1);
    }
    *slot_ptr(1) = start;
    *out.at(4) = *slot_ptr(1);
}
