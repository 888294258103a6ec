// Code from before Volta, in which the lanes of a warp talk through volatile memory.

use gpu_math::cuda_c::{Cursor, shfl_down_sync};
use gpu_math::{Scatter, gpu_math, kernel, shared, thread, warp};

#[inline]
#[gpu_math]
pub fn fold(v: Cursor<i32>, lane: i32) {
    v.offset(lane).set_in_step(v.offset(lane).get_in_step() + v.offset(lane + 32).get_in_step());
    v.offset(lane).set_in_step(v.offset(lane).get_in_step() + v.offset(lane + 16).get_in_step());
    let lanes_2 = warp::activemask();
    let mut step: i32 = 8;
    while step > 0 {
        let lanes = warp::activemask();
        if lane < step {
            v.offset(lane)
                .set_in_step(v.offset(lane).get_in_step() + v.offset(lane + step).get_in_step());
        }
        warp::sync_warp(lanes);
        step /= 2;
    }
    warp::sync_warp(lanes_2);
}

// Every lane of the first warp reads the sum, so none may run ahead of lane 0.
#[kernel]
#[gpu_math]
pub fn sum(values: &Scatter<i32>) {
    let s = shared!(i32; 64);
    let i = thread::thread_idx_x() as i32;
    s.set(i as usize, values.get(i as usize));
    thread::sync_threads();
    let lanes_2 = warp::activemask();
    if i < 32 {
        let lanes = warp::activemask();
        fold(s.offset(0), i);
        warp::sync_warp(lanes);
        values.set(i as usize, s.get(0));
    }
    warp::sync_warp(lanes_2);
}

// Testing the pointer keeps it raw.
#[kernel]
#[gpu_math]
pub fn running_sums(values: &Scatter<i32>) {
    if values.offset(0).is_null() {
        return;
    }
    let s = shared!(i32; 64);
    let i = thread::thread_idx_x() as i32;
    let lane = i % 32;
    s.offset(i).set_in_step(values.get(i as usize));
    let lanes_2 = warp::activemask();
    let mut step: i32 = 1;
    while step < 32 {
        let lanes = warp::activemask();
        'body: {
            if lane < step {
                break 'body;
            }
            s.offset(i).set_in_step(s.offset(i).get_in_step() + s.offset(i - step).get_in_step());
        }
        warp::sync_warp(lanes);
        step *= 2;
    }
    warp::sync_warp(lanes_2);
    values.set(i as usize, s.offset(i | 31).get_in_step() - s.offset(i).get_in_step());
}

// A lane waits for the one above it, so that one must not wait for it in turn.
#[kernel]
#[gpu_math]
pub fn relay(values: &Scatter<i32>) {
    let i = thread::thread_idx_x() as i32;
    let mut above: i32 = 0;
    if i < 3 {
        while ({
            above = values.offset(i + 1).get_in_step();
            above
        }) == 0
        {}
    }
    values.offset(i).set_in_step(above + 10);
}

// `x` points one element into its buffer.
/// - `x_start`: where in its buffer CUDA's pointer was, since an index may be negative.
#[kernel]
#[gpu_math]
pub fn differences(x: &[i32], x_start: usize, out: &Scatter<i32>) {
    let x = Cursor::reading(x).offset(x_start);
    let i = thread::thread_idx_x() as i32;
    out.set(i as usize, x.get(i) - x.get(i - 1));
}

// The first lanes add values from lanes that take no part. The hardware gives zero for those.
#[kernel]
#[gpu_math]
pub fn partial_sum(count: i32, values: &Scatter<i32>) {
    let mask = warp::warp_vote_ballot(0xffffffff, thread::thread_idx_x() < count as u32);
    if thread::thread_idx_x() < count as u32 {
        let mut sum = values.get(thread::thread_idx_x() as usize);
        let mut offset: i32 = 16;
        while offset > 0 {
            sum += shfl_down_sync(mask, sum, offset as u32, 32);
            offset /= 2;
        }
        if thread::thread_idx_x() == 0 {
            values.set(0, sum);
        }
    }
}
