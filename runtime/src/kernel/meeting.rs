//! Checks that threads meet at a barrier or a warp operation.
//!
//! The CPU backend's scheduler sees where each thread waits. A GPU lets a barrier go on without the
//! threads that have returned, and pairs any two barriers, so there the kernel must check for itself.
//! `compiler/src/lower/meetings.rs` decides which kernels need to.

use core::panic::Location;

use super::block;
use super::hardware::{self, Shuffle};
use super::warp::{self, ALL_LANES, WARP_SIZE};

/// Lanes meet only if their calls are equal. A size is that of the value, in bytes.
#[derive(Clone, Copy)]
pub enum WarpCall {
    Sync,
    Vote,
    Shuffle(Shuffle, usize),
    Reduce(usize),
    Scan(usize),
    Mma,
}

impl WarpCall {
    /// It is even, and a barrier's is odd.
    #[inline]
    fn number(self) -> u32 {
        let (kind, size) = match self {
            Self::Sync => (0, 0),
            Self::Vote => (1, 0),
            Self::Mma => (1, size_of::<f64>()),
            Self::Reduce(size) => (2, size),
            Self::Scan(size) => (3, size),
            Self::Shuffle(kind, size) => (4 + kind as u32, size),
        };
        (size as u32) << 4 | kind << 1
    }
}

/// Waits for the lanes in `mask` that have not returned, and gives them, or 0 if their calls differ.
/// If the whole warp is here, it gives that.
#[inline]
fn lanes_at(call: u32, mask: u32) -> u32 {
    if hardware::active_lanes() == ALL_LANES {
        return ALL_LANES;
    }
    core::hint::cold_path();
    hardware::common_lanes(mask, call)
}

/// Gives the lanes in `mask` that have not returned, or all lanes if none is known to have.
#[inline]
#[track_caller]
pub fn in_warp(call: WarpCall, mask: u32) -> u32 {
    if !hardware::checks_meeting() {
        return ALL_LANES;
    }
    let lanes = lanes_at(call.number(), mask);
    assert!(
        lanes != 0,
        "a warp operation needs the lanes in its mask, and no others, to make the same call"
    );
    lanes
}

/// A lane that has returned has no value to combine, so a reduction or a scan without it is wrong.
#[inline]
#[track_caller]
pub fn of_lanes(call: WarpCall, needed: u32) {
    let present = if cfg!(gpu_math_device) {
        in_warp(call, ALL_LANES)
    } else {
        hardware::ballot(ALL_LANES, true)
    };
    assert!(needed & !present == 0, "only some of the lanes of a warp reach this call");
}

/// Every thread of the block must come by the same call. It gives whether the check was a barrier.
#[inline]
#[track_caller]
pub fn in_block() -> bool {
    if !hardware::checks_meeting() {
        return false;
    }
    let place = Location::caller();
    let call = place.line() << 12 | place.column() << 1 | 1;
    let is_warp_whole = lanes_at(call, ALL_LANES) == warp::lanes();
    // A barrier can only count. So the number of lanes that each warp sends stands for the call, and
    // the total is not what some warp expects if another is missing or at another call.
    let (share, size) = (1 + call % 31, block::size() as u32);
    let expected = size / WARP_SIZE * share + share.min(size % WARP_SIZE);
    let count = hardware::barrier_count(is_warp_whole && warp::lane_id() < share);
    assert!(count == expected, "only some of the threads of a block reach this barrier");
    true
}
