// Code from before Volta, in which the lanes of a warp talk through volatile memory.

use gpu_math::cuda_c::{At, Lockstep};
use gpu_math::{gpu_math, kernel, raw_shared, thread, warp};

#[inline]
#[gpu_math]
pub unsafe fn fold(v: *mut i32, lane: i32) {
    v.at(lane).write_in_step(v.at(lane).read_in_step() + v.at(lane + 32).read_in_step());
    v.at(lane).write_in_step(v.at(lane).read_in_step() + v.at(lane + 16).read_in_step());
    let lanes_2 = warp::activemask();
    let mut step: i32 = 8;
    while step > 0 {
        let lanes = warp::activemask();
        if lane < step {
            v.at(lane).write_in_step(v.at(lane).read_in_step() + v.at(lane + step).read_in_step());
        }
        warp::sync_warp(lanes);
        step /= 2;
    }
    warp::sync_warp(lanes_2);
}

// Every lane of the first warp reads the sum, so none may run ahead of lane 0.
/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it uses `volatile` memory (lanes.cu:4).
#[kernel]
#[gpu_math]
pub unsafe fn sum(values: *mut i32) {
    let s: *mut i32 = raw_shared!([i32; 64]).cast();
    let i = thread::thread_idx_x() as i32;
    *s.at(i) = *values.at(i);
    thread::sync_threads();
    let lanes_2 = warp::activemask();
    if i < 32 {
        let lanes = warp::activemask();
        fold(s, i);
        warp::sync_warp(lanes);
        *values.at(i) = *s;
    }
    warp::sync_warp(lanes_2);
}

/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it uses `volatile` memory (lanes.cu:25).
#[kernel]
#[gpu_math]
pub unsafe fn running_sums(values: *mut i32) {
    let s: *mut i32 = raw_shared!([i32; 64]).cast();
    let i = thread::thread_idx_x() as i32;
    let lane = i % 32;
    s.at(i).write_in_step(*values.at(i));
    let lanes_2 = warp::activemask();
    let mut step: i32 = 1;
    while step < 32 {
        let lanes = warp::activemask();
        'body: {
            if lane < step {
                break 'body;
            }
            s.at(i).write_in_step(s.at(i).read_in_step() + s.at(i - step).read_in_step());
        }
        warp::sync_warp(lanes);
        step *= 2;
    }
    warp::sync_warp(lanes_2);
    *values.at(i) = s.at(i | 31).read_in_step() - s.at(i).read_in_step();
}

// A lane waits for the one above it, so that one must not wait for it in turn.
/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it uses `volatile` memory (lanes.cu:37).
#[kernel]
#[gpu_math]
pub unsafe fn relay(values: *mut i32) {
    let i = thread::thread_idx_x() as i32;
    let mut above: i32 = 0;
    if i < 3 {
        while ({
            above = values.at(i + 1).read_in_step();
            above
        }) == 0
        {}
    }
    values.at(i).write_in_step(above + 10);
}

// `x` points one element into its buffer.
/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since an index may be negative, unless `--no-halos` is given (lanes.cu:44).
#[kernel]
#[gpu_math]
pub unsafe fn differences(x: *const i32, out: *mut i32) {
    let i = thread::thread_idx_x() as i32;
    *out.at(i) = *x.at(i) - *x.at(i - 1);
}
