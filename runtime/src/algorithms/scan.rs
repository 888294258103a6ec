//! Scans. A GPU makes one pass over the data, and the CPU two.

use bytemuck::Pod;

use super::reduce::{chunk_totals, one_thread_each, own_chunk, unchanged};
use super::tile::{Tile, WARPS, lane, warp_index};
use super::tree::{CHUNK, Counter, Lanes, RUN, Run, for_each_run};
use super::{Operation, check_captures, lookback};
use crate::host::direct::{check_len, len_of, len_of_output};
use crate::{Device, Error, Input, Output, Scatter, block, kernel, shared, thread};

/// Sets `out[i]` to `initial` combined with the elements of `x` up to and including `x[i]`.
///
/// That is the result of [`exclusive_scan`], combined with `x[i]`. It does not wait for the device.
///
/// ```
/// use gpu_math::{algorithms, prelude::*};
///
/// let device = Device::cpu();
/// let (x, mut out) = (device.upload(&[1u32, 2, 3])?, device.zeros(3)?);
/// algorithms::scan(&device, &x, &mut out, 0, |a, b| a + b)?;
/// assert_eq!(out.to_vec()?, [1, 3, 6]);
/// algorithms::exclusive_scan(&device, &x, &mut out, 10, |a, b| a + b)?;
/// assert_eq!(out.to_vec()?, [10, 11, 13]);
/// # Ok::<(), gpu_math::Error>(())
/// ```
///
/// # Errors
/// If the lengths differ, either is on another device, or `combine` panics on the CPU.
#[track_caller]
pub fn scan<T: Pod>(
    device: &Device,
    x: &(impl Input<T> + ?Sized),
    out: &mut (impl Output<T> + ?Sized),
    initial: T,
    combine: impl Fn(T, T) -> T + Operation,
) -> Result<(), Error> {
    scan_either(device, x, out, initial, true, combine)
}

/// Sets `out[i]` to `initial` combined with the elements of `x` before `x[i]`.
///
/// Only `i` decides the order. Those elements are split into a run for each bit that is set in `i`,
/// the longest first. Each is combined as by [`reduce`](super::reduce()), and then joins the result
/// from the right.
///
/// # Errors
/// As for [`scan`].
#[track_caller]
pub fn exclusive_scan<T: Pod>(
    device: &Device,
    x: &(impl Input<T> + ?Sized),
    out: &mut (impl Output<T> + ?Sized),
    initial: T,
    combine: impl Fn(T, T) -> T + Operation,
) -> Result<(), Error> {
    scan_either(device, x, out, initial, false, combine)
}

#[track_caller]
fn scan_either<T: Pod, C: Fn(T, T) -> T + Operation>(
    device: &Device,
    x: &(impl Input<T> + ?Sized),
    out: &mut (impl Output<T> + ?Sized),
    initial: T,
    is_inclusive: bool,
    combine: C,
) -> Result<(), Error> {
    check_captures::<C>();
    let len = len_of(x);
    check_len("out", len_of_output(out), len)?;
    if device.runs_gpu_kernels() {
        let mut published =
            device.zeroed_scratch(lookback::words::<T>(len.div_ceil(Tile::<T>::LEN)))?;
        let (grid, published) = (Tile::<T>::grid(len), &mut *published);
        // SAFETY: this is the tile's grid, the lengths are equal, and the operation holds no pointer.
        return unsafe {
            scan_tiles::launch::<T, C>(
                device,
                grid,
                x,
                out,
                initial,
                is_inclusive,
                combine,
                published,
            )
        };
    }
    let chunks = len.div_ceil(CHUNK);
    let mut prefixes = device.scratch(if chunks > 1 { chunks } else { 0 })?;
    if chunks > 1 {
        // The last chunk is in no prefix, and its total might overflow.
        let mut totals = device.zeroed_scratch(chunks)?;
        chunk_totals(device, x, &mut totals.view_mut(..chunks - 1)?, unchanged::<T>, combine)?;
        scan_either(device, &*totals, &mut *prefixes, initial, false, combine)?;
    }
    let grid = one_thread_each(chunks);
    // SAFETY: the lengths are equal.
    unsafe {
        scan_chunks::launch::<T, C>(
            device,
            grid,
            x,
            out,
            initial,
            is_inclusive,
            combine,
            &*prefixes,
        )
    }
}

/// # Safety
/// The grid must be that of [`Tile::grid`], and `out` as long as `x`.
#[kernel(on_demand, max_threads = 256, min_blocks = Tile::<T>::blocks_at_once(3))]
unsafe fn scan_tiles<T: Pod, C: Fn(T, T) -> T + Operation>(
    x: &[T],
    out: &Scatter<T>,
    initial: T,
    is_inclusive: bool,
    combine: C,
    published: &Scatter<u64>,
) {
    let (run_len, of_warps) = (Tile::<T>::RUN, shared!(T; WARPS));
    Tile::<T>::with(
        x.len(),
        #[inline(always)]
        |tile| {
            // SAFETY: the caller's promise.
            let run = unsafe { tile.load(x) };
            let nodes = run.nodes(combine);
            // Only a full run, warp or tile is in any prefix.
            let count = (tile.warp_count() / run_len) as u32;
            let lanes = Lanes { value: nodes.values[run_len - 1], width: 32, count }.nodes(combine);
            if lane() == 31 {
                of_warps.set(warp_index(), lanes.value);
            }
            thread::sync_threads();
            let (value, count) = (of_warps.get(lane() % WARPS), tile.count / (32 * run_len));
            let warps = Lanes { value, width: WARPS as u32, count: count as u32 }.nodes(combine);

            let prefix = lookback::prefix(published, initial, warps.last(), combine);
            let prefix = warps.prefix(prefix, warp_index() as u32, combine);
            let prefix = lanes.prefix(prefix, lane() as u32, combine);
            // SAFETY: the caller's promise.
            unsafe {
                tile.store(run.scanned(nodes, prefix, is_inclusive, combine), out.as_mut_ptr())
            };
        },
    );
}

/// `prefixes` has one for each chunk, or is empty if there is only one.
///
/// # Safety
/// `out` must be as long as `x`.
#[kernel(on_demand)]
unsafe fn scan_chunks<T: Pod, C: Fn(T, T) -> T + Operation>(
    x: &[T],
    out: &Scatter<T>,
    initial: T,
    is_inclusive: bool,
    combine: C,
    prefixes: &[T],
) {
    let ((start, chunk), mut counter) = (own_chunk(x), Counter::new());
    // The prefix at the start of the latest node of each level.
    let mut starts =
        [prefixes.get(block::index()).copied().unwrap_or(initial); Counter::<()>::LEVELS];
    for_each_run(
        chunk,
        #[inline(always)]
        |first, elements| {
            let run = Run::new(RUN, elements.len(), |index| elements[index]);
            let nodes = run.nodes(combine);
            let results = run.scanned(nodes, starts[0], is_inclusive, combine).values;
            // SAFETY: the caller's promise, and no other thread has this chunk.
            unsafe {
                out.as_mut_ptr()
                    .add(start + first)
                    .copy_from_nonoverlapping(results.as_ptr(), elements.len())
            };
            if first + RUN < chunk.len() {
                let (level, node) = counter.push(nodes.values[RUN - 1], combine);
                // The largest node that ends here starts where the one above it does.
                let next = combine(starts[level + 1], node);
                for (own, start) in starts.iter_mut().enumerate() {
                    *start = if own <= level { next } else { *start };
                }
            }
        },
    );
}
