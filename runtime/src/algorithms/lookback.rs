//! Gives each block of one launch the prefix of all the blocks before it, in the order of [`super::tree`].
//!
//! The usual look-back combines whatever earlier blocks have finished, so its floats differ between
//! runs. Here a block publishes its total, and the last of every 32, 1,024 and so on also publishes
//! theirs. A block then needs at most 31 totals of each of these levels, and a warp reads each level.

use core::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::Pod;

use super::tile::{WARPS, lane, warp_index};
use super::tree::{Lanes, last_node};
use crate::kernel::hardware;
use crate::{Scatter, block, shared, thread};

const LEVEL_BITS: usize = 5;

/// Each word holds four bytes of a total beside this bit, so a reader needs no fence.
const IS_READY: u64 = 1 << 32;

/// The number of zeroed words that a launch of this many blocks needs.
pub fn words<T>(blocks: usize) -> usize {
    2 * blocks * size_of::<T>().div_ceil(4)
}

/// Each level has twice the room that it needs, so that its start takes no loop.
#[inline(always)]
fn start_of_level(level: usize, blocks: usize) -> usize {
    2 * blocks - ((2 * blocks as u64) >> (LEVEL_BITS * level)) as usize
}

/// `initial`, combined with the `total` of each earlier block. The last block's is not used.
///
/// Every thread of the block must call it, once in a launch. A block waits only for earlier ones.
#[inline(always)]
pub fn prefix<T: Pod>(
    published: &Scatter<u64>,
    initial: T,
    total: T,
    combine: impl Fn(T, T) -> T,
) -> T {
    let (own, level) = (block::index() as u64, warp_index());
    let entry = |level: usize, index: u64| start_of_level(level, block::count()) + index as usize;
    let has_later = block::index() + 1 < block::count();
    if thread::thread_idx_x() == 0 && has_later {
        publish(published, entry(0, own), total);
    }

    let nodes = shared!(T; LEVEL_BITS * WARPS);
    let position = own >> (LEVEL_BITS * level);
    let before = position as usize % 32;
    let ends_group = has_later && (own + 1).is_multiple_of(1 << (LEVEL_BITS * (level + 1)));
    let count = before + usize::from(ends_group);
    if count != 0 {
        let value = match lane() < count {
            true => wait_for(published, entry(level, position / 32 * 32) + lane()),
            false => T::zeroed(),
        };
        let node = Lanes { value, width: 32, count: count as u32 }.nodes(&combine).value;
        let end = lane() + 1;
        if end == 32 && ends_group {
            publish(published, entry(level + 1, position / 32), node);
        } else if before & !(last_node(end) - 1) == end {
            nodes.set(LEVEL_BITS * level + end.trailing_zeros() as usize, node);
        }
    }
    thread::sync_threads();

    let (mut prefix, mut bits) = (initial, own as u32);
    while let Some(bit) = bits.checked_ilog2() {
        prefix = combine(prefix, nodes.get(bit as usize));
        bits ^= 1 << bit;
    }
    prefix
}

#[inline(always)]
fn word<T>(published: &Scatter<u64>, entry: usize, piece: usize) -> &AtomicU64 {
    // SAFETY: the place is in bounds, and every access to it is atomic.
    unsafe { AtomicU64::from_ptr(published.place(entry * size_of::<T>().div_ceil(4) + piece)) }
}

#[inline(always)]
fn publish<T: Pod>(published: &Scatter<u64>, entry: usize, value: T) {
    for (piece, bytes) in bytemuck::bytes_of(&value).chunks(4).enumerate() {
        let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        word::<T>(published, entry, piece).store(IS_READY | bits, Relaxed);
    }
}

#[inline(always)]
fn wait_for<T: Pod>(published: &Scatter<u64>, entry: usize) -> T {
    let mut value = T::zeroed();
    loop {
        let mut ready = IS_READY;
        for (piece, bytes) in bytemuck::bytes_of_mut(&mut value).chunks_mut(4).enumerate() {
            let bits = word::<T>(published, entry, piece).load(Relaxed);
            bytes.iter_mut().zip(bits.to_le_bytes()).for_each(|(to, from)| *to = from);
            ready &= bits;
        }
        if ready != 0 {
            return value;
        }
        hardware::back_off();
    }
}
