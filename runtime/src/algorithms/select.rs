//! Stream compaction.

use bytemuck::Pod;

use super::reduce::{one_thread_each, own_chunk};
use super::tile::{Tile, WARPS, lane, warp_index};
use super::tree::{CHUNK, LONGEST_RUN, Run};
use super::{Operation, check_captures, lookback};
use crate::host::direct::{self, len_of, len_of_output};
use crate::warp::{self, ALL_LANES};
use crate::{Device, Error, Input, Output, Scatter, block, kernel, shared, thread};

/// Copies the elements of `x` for which `keep` holds to the start of `out`, in order, and gives
/// their number. It leaves the rest of `out` alone, and waits for the device.
///
/// # Errors
/// If `out` is too short, in which case it holds the first of them and the error has their number.
/// If either is on another device, or `keep` or a kernel that came before panicked.
#[track_caller]
pub fn select<T: Pod>(
    device: &Device,
    x: &(impl Input<T> + ?Sized),
    out: &mut (impl Output<T> + ?Sized),
    keep: impl Fn(T) -> bool + Operation,
) -> Result<usize, Error> {
    let count = match device.runs_gpu_kernels() {
        true => in_one_pass(device, x, out, keep),
        false => in_two_passes(device, x, out, keep),
    }?;
    let len = len_of_output(out);
    if count > len {
        Err(Error::WrongLength { argument: "out", len, expected: count })
    } else {
        Ok(count)
    }
}

#[track_caller]
fn in_one_pass<T: Pod, K: Fn(T) -> bool + Operation>(
    device: &Device,
    x: &(impl Input<T> + ?Sized),
    out: &mut (impl Output<T> + ?Sized),
    keep: K,
) -> Result<usize, Error> {
    check_captures::<K>();
    let grid = Tile::<T, u8>::blocks(len_of(x));
    let count_index = lookback::words::<u64>(grid.blocks.x as usize);
    let mut published = device.zeroed_scratch(count_index + 1)?;
    // SAFETY: this is the tile's grid, and the operation holds no pointer.
    unsafe { select_tiles::launch::<T, K>(device, grid, x, out, keep, &mut *published) }?;
    Ok(published.read(count_index)? as usize)
}

#[track_caller]
fn in_two_passes<T: Pod, K: Fn(T) -> bool + Operation>(
    device: &Device,
    x: &(impl Input<T> + ?Sized),
    out: &mut (impl Output<T> + ?Sized),
    keep: K,
) -> Result<usize, Error> {
    let chunks = len_of(x).div_ceil(CHUNK);
    let (grid, mut positions) = (one_thread_each(chunks), device.zeros::<usize>(chunks)?);
    if chunks > 1 {
        // With no room to write, each chunk only counts.
        // SAFETY: it needs nothing.
        unsafe {
            select_chunks::launch::<T, K>(
                device,
                grid,
                x,
                &mut device.zeros(0)?,
                keep,
                &mut positions,
            )
        }?;
        let mut before = 0;
        for position in direct::elements_mut(device, "positions", &mut positions)? {
            before += core::mem::replace(position, before);
        }
    }
    // SAFETY: it needs nothing.
    unsafe { select_chunks::launch::<T, K>(device, grid, x, out, keep, &mut positions) }?;
    Ok(direct::elements(device, "positions", &positions)?.last().copied().unwrap_or(0))
}

/// The last word of `published` gets the number of elements that are kept.
///
/// # Safety
/// The grid must be that of [`Tile::blocks`].
#[kernel(on_demand, max_threads = 256, min_blocks = Tile::<T, u8>::blocks_at_once(4))]
unsafe fn select_tiles<T: Pod, K: Fn(T) -> bool + Operation>(
    x: &[T],
    out: &Scatter<T>,
    keep: K,
    published: &Scatter<u64>,
) {
    // Bit `i` of `kept` stands for `values[i]`.
    let (values, kept) = Tile::<T, u8>::with(
        x.len(),
        #[inline(always)]
        |tile| {
            // SAFETY: the tile is one of `x`.
            let Run { values, len, count } = unsafe { tile.load_striped(x) };
            let bit = |index: usize| u32::from(index < count && keep(values[index])) << index;
            (values, (0..len).fold(0, |kept, index| kept | bit(index)))
        },
    );
    let (of_warps, of_warp) = (shared!(u32; WARPS), warp::reduce(kept.count_ones(), |a, b| a + b));
    if lane() == 0 {
        of_warps.set(warp_index(), of_warp);
    }
    thread::sync_threads();
    let counts = || (0..WARPS).map(|index| of_warps.get(index));
    let total = u64::from(counts().sum::<u32>());
    let in_block =
        counts().enumerate().map(|(index, count)| if index < warp_index() { count } else { 0 });
    let in_block = in_block.sum::<u32>();

    let before = lookback::prefix(published, 0, total, u64::wrapping_add);
    if block::index() + 1 == block::count() && thread::thread_idx_x() == 0 {
        published.set(published.len() - 1, before + total);
    }
    let (start, mut offset) = (before as usize + in_block as usize, 0);
    let room = out.len().saturating_sub(start).min(32 * LONGEST_RUN) as u32;
    for (index, &value) in values.iter().enumerate().take(Tile::<T, u8>::RUN) {
        let is_kept = kept >> index & 1 == 1;
        let lanes = warp::warp_vote_ballot(ALL_LANES, is_kept);
        let own = offset + (lanes & !(ALL_LANES << lane())).count_ones();
        if is_kept && own < room {
            // SAFETY: there is room, and no other element has this place.
            unsafe { out.as_mut_ptr().add(start + own as usize).write(value) };
        }
        offset += lanes.count_ones();
    }
}

/// Each chunk writes from its own of the `positions` on, and moves that past what it has kept.
///
/// # Safety
/// The chunks must not write the same elements.
#[kernel(on_demand)]
unsafe fn select_chunks<T: Pod, K: Fn(T) -> bool + Operation>(
    x: &[T],
    out: &Scatter<T>,
    keep: K,
    positions: &Scatter<usize>,
) {
    const STAGED: usize = 128;

    let (mut position, mut kept) = (positions.get(block::index()), [T::zeroed(); STAGED]);
    for elements in own_chunk(x).1.chunks(STAGED) {
        // A branch on each element would be mispredicted, so each is written, and kept or overwritten.
        let mut count = 0;
        for &value in elements {
            kept[count % STAGED] = value;
            count += usize::from(keep(value));
        }
        let fitting = count.min(out.len().saturating_sub(position));
        if fitting != 0 {
            // SAFETY: there is room, and the caller's promise.
            unsafe {
                out.as_mut_ptr().add(position).copy_from_nonoverlapping(kept.as_ptr(), fitting)
            };
        }
        position += count;
    }
    positions.set(block::index(), position);
}
