//! Shuffles, votes, reductions, scans and matrix products among the 32 lanes of a warp.
//!
//! A `mask` has a bit for each lane that takes part. Each of those that has not returned must make
//! the same call with the same mask, or the launch is an error.

use bytemuck::Pod;

#[cfg(not(gpu_math_device))]
use super::gathered::{self, Operation};
use super::hardware::{self, Shuffle};
use super::meeting::{self, WarpCall};
use super::{block, fragments, thread};
use crate::policy::Policy;

gpu_math_protocol::anchor!(WARP);

/// The number of lanes in a warp.
pub const WARP_SIZE: u32 = 32;

/// The mask of all lanes.
pub const ALL_LANES: u32 = u32::MAX;

/// This thread's lane.
#[inline]
pub fn lane_id() -> u32 {
    hardware::index_in_block() % WARP_SIZE
}

/// The lanes that happen to be at this call together. A GPU may leave out any but this one.
#[inline]
#[track_caller]
pub fn activemask() -> u32 {
    hardware::active_lanes()
}

/// Waits for the lanes in `mask`, and makes their writes visible to each other.
#[inline]
#[track_caller]
pub fn sync_warp(mask: u32) {
    meeting::in_warp(WarpCall::Sync, mask);
    hardware::sync_warp(mask);
}

/// The lanes in `mask` for which `predicate` holds.
#[inline]
#[track_caller]
pub fn warp_vote_ballot(mask: u32, predicate: bool) -> u32 {
    meeting::in_warp(WarpCall::Vote, mask);
    hardware::ballot(mask, predicate)
}

/// Whether `predicate` holds for any lane in `mask`.
#[inline]
#[track_caller]
pub fn warp_vote_any(mask: u32, predicate: bool) -> bool {
    warp_vote_ballot(mask, predicate) != 0
}

/// Whether `predicate` holds for every lane in `mask`.
#[inline]
#[track_caller]
pub fn warp_vote_all(mask: u32, predicate: bool) -> bool {
    !warp_vote_any(mask, !predicate)
}

macro_rules! shuffles {
    ($($(#[$doc:meta])* fn $name:ident($lane:ident) = $kind:ident;)*) => {$(
        $(#[$doc])*
        ///
        /// The warp acts as segments of `width` lanes. A lane whose source is past its segment
        /// keeps its own value, as does one whose source has returned early. If the source is not in
        /// `mask`, or is past the end of the block, the value is unspecified.
        ///
        /// # Panics
        /// Unless `width` is a power of two up to 32.
        #[inline]
        #[track_caller]
        pub fn $name<T: Pod>(mask: u32, value: T, $lane: u32, width: u32) -> T {
            checked_shuffle(Shuffle::$kind, mask, value, $lane, width, value)
        }
    )*};
}

shuffles! {
    /// The `value` of lane `lane` of this segment: `__shfl_sync`.
    fn warp_shuffle_idx(lane) = Index;
    /// The `value` of the lane `delta` below this one: `__shfl_up_sync`.
    fn warp_shuffle_up(delta) = Up;
    /// The `value` of the lane `delta` above this one: `__shfl_down_sync`.
    fn warp_shuffle_down(delta) = Down;
    /// The `value` of the lane whose number differs in the bits `bits`: `__shfl_xor_sync`.
    fn warp_shuffle_xor(bits) = Xor;
}

/// A shuffle that gives zero for a source that takes no part.
#[cfg_attr(gpu_math_device, inline)]
#[cfg_attr(not(gpu_math_device), inline(always))]
#[track_caller]
pub(crate) fn shuffle_or_zero<T: Pod>(
    kind: Shuffle,
    mask: u32,
    value: T,
    lane: u32,
    width: u32,
) -> T {
    let theirs = checked_shuffle(kind, mask, value, lane, width, T::zeroed());
    // The CPU's scheduler has given this lane its own value then.
    let is_absent =
        !cfg!(gpu_math_device) && hardware::ballot(mask, true) >> kind.source(lane, width) & 1 == 0;
    if is_absent { T::zeroed() } else { theirs }
}

/// It gives `absent` where a GPU's check finds that the source takes no part.
#[cfg_attr(gpu_math_device, inline)]
#[cfg_attr(not(gpu_math_device), inline(always))]
#[track_caller]
fn checked_shuffle<T: Pod>(
    kind: Shuffle,
    mask: u32,
    value: T,
    lane: u32,
    width: u32,
    absent: T,
) -> T {
    assert!(
        width.is_power_of_two() && width <= WARP_SIZE,
        "a shuffle's width must be a power of two up to 32"
    );
    let lanes = meeting::in_warp(WarpCall::Shuffle(kind, size_of::<T>()), mask);
    let theirs = shuffle(kind, mask, value, lane, width);
    if lanes == ALL_LANES {
        return theirs;
    }
    core::hint::cold_path();
    // From a lane that has returned, a GPU gives any bits.
    if lanes >> kind.source(lane, width) & 1 == 1 { theirs } else { absent }
}

/// The caller checks that the lanes meet.
#[cfg_attr(gpu_math_device, inline)]
#[cfg_attr(not(gpu_math_device), inline(always))]
#[track_caller]
pub(super) fn shuffle<T: Pod>(kind: Shuffle, mask: u32, mut value: T, lane: u32, width: u32) -> T {
    for piece in bytemuck::bytes_of_mut(&mut value).chunks_mut(4) {
        let mut word = [0; 4];
        word.iter_mut().zip(&*piece).for_each(|(to, from)| *to = *from);
        let word = hardware::shuffle(kind, mask, u32::from_ne_bytes(word), lane, width);
        piece.iter_mut().zip(word.to_ne_bytes()).for_each(|(to, from)| *to = from);
    }
    value
}

/// The lanes of this warp: 32, except in the last warp of some blocks.
#[inline]
pub(super) fn lane_count() -> u32 {
    let before = thread::index_in_block() as u32 / WARP_SIZE * WARP_SIZE;
    (block::size() as u32 - before).min(WARP_SIZE)
}

/// The mask of the first `count` lanes, of which there is at least one.
#[inline]
fn first_lanes(count: u32) -> u32 {
    ALL_LANES >> (WARP_SIZE - count)
}

/// The mask of this warp's lanes.
#[inline]
pub(super) fn lanes() -> u32 {
    first_lanes(lane_count())
}

/// Combines the values of all lanes, and gives each the result. Every lane must call it.
///
/// The order is fixed: neighbours, then neighbouring pairs, and so on, with the lower lanes on the
/// left. `combine` has the policy of the place where it is written.
#[cfg_attr(gpu_math_device, inline)]
#[cfg_attr(not(gpu_math_device), inline(always))]
#[track_caller]
pub fn reduce<T: Pod>(value: T, combine: impl Fn(T, T) -> T) -> T {
    #[cfg(not(gpu_math_device))]
    if let Some(total) = gathered::WarpReduce::gather(value, &combine) {
        return total;
    }
    meeting::of_lanes(WarpCall::Reduce(size_of::<T>()), lanes());
    reduce_first(lane_count(), value, combine)
}

/// [`reduce`] over the first `count` lanes. The caller checks that the lanes meet.
#[cfg_attr(gpu_math_device, inline)]
#[cfg_attr(not(gpu_math_device), inline(always))]
#[track_caller]
pub(super) fn reduce_first<T: Pod>(count: u32, mut value: T, combine: impl Fn(T, T) -> T) -> T {
    for step in 0..WARP_SIZE.ilog2() {
        let above = shuffle(Shuffle::Down, ALL_LANES, value, 1 << step, WARP_SIZE);
        if lane_id() + (1 << step) < count {
            value = combine(value, above);
        }
    }
    shuffle(Shuffle::Index, ALL_LANES, value, 0, WARP_SIZE)
}

/// Combines the values of the lanes up to and including this one, all of which must call it.
///
/// The order is fixed: a lane takes in, on its left, the lane 1 below, then 2 below, up to 16.
#[cfg_attr(gpu_math_device, inline)]
#[cfg_attr(not(gpu_math_device), inline(always))]
#[track_caller]
pub fn scan<T: Pod>(value: T, combine: impl Fn(T, T) -> T) -> T {
    #[cfg(not(gpu_math_device))]
    if let Some(prefix) = gathered::WarpScan::gather(value, &combine) {
        return prefix;
    }
    meeting::of_lanes(WarpCall::Scan(size_of::<T>()), first_lanes(lane_id() + 1));
    scan_unchecked(value, combine)
}

/// [`scan`]. The caller checks that the lanes meet.
#[cfg_attr(gpu_math_device, inline)]
#[cfg_attr(not(gpu_math_device), inline(always))]
#[track_caller]
pub(super) fn scan_unchecked<T: Pod>(mut value: T, combine: impl Fn(T, T) -> T) -> T {
    for step in 0..WARP_SIZE.ilog2() {
        let below = shuffle(Shuffle::Up, ALL_LANES, value, 1 << step, WARP_SIZE);
        if lane_id() >= 1 << step {
            value = combine(below, value);
        }
    }
    value
}

/// Adds the product of a 16 by 4 matrix `A` and a 4 by 8 matrix `B` to a 16 by 8 matrix `C`, on the
/// tensor cores if the GPU has them for f64. Every lane must call it.
///
/// Each element is four fmas under `P`, in order of `k`, with the same bits on every device. In
/// annotated code, `warp::mma(..)` takes the surrounding policy.
///
/// With `g = lane / 4` and `t = lane % 4`, a lane holds these elements:
///
/// | argument | element |
/// |---|---|
/// | `a[i]` | `A[g + 8 * i][t]` |
/// | `b` | `B[t][g]` |
/// | `c[i][j]`, and the result | `C[g + 8 * i][2 * t + j]` |
///
/// # Panics
/// Unless the block is a whole number of warps.
#[inline]
#[track_caller]
pub fn mma<P: Policy>(a: [f64; 2], b: f64, c: [[f64; 2]; 2]) -> [[f64; 2]; 2] {
    assert!(
        block::size().is_multiple_of(WARP_SIZE as usize),
        "`warp::mma` needs a block that is a whole number of warps"
    );
    meeting::of_lanes(WarpCall::Mma, ALL_LANES);
    // Lanes on two paths of the code can meet at a shuffle, but not at the tensor instruction.
    if hardware::has_mma() && (!hardware::checks_meeting() || hardware::active_lanes() == ALL_LANES)
    {
        return hardware::mma::<P>(a, b, c);
    }
    let a_of = |lane| shuffle(Shuffle::Index, ALL_LANES, a, lane, WARP_SIZE);
    let b_of = |lane| shuffle(Shuffle::Index, ALL_LANES, b, lane, WARP_SIZE);
    fragments::by_fmas::<P>(lane_id(), a_of, b_of, c)
}
