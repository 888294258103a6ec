//! Shuffles as CUDA code expects them.
//!
//! PTX leaves a value undefined if its source lane takes no part. The hardware gives zero, and reductions
//! over part of a warp rely on that, NVIDIA's sample among them.

use bytemuck::Pod;

use crate::kernel::hardware::Shuffle;
use crate::warp::shuffle_or_zero;

macro_rules! shuffles {
    ($($name:ident($lane:ident) = $kind:ident, as $same:ident;)*) => {$(
        #[doc = concat!(
            "CUDA's `__", stringify!($name), "`. It is [`", stringify!($same), "`](crate::warp::", stringify!($same),
            "), but gives zero if the source is not in `mask`, has returned, or is past the end of the block."
        )]
        #[inline]
        #[track_caller]
        pub fn $name<T: Pod>(mask: u32, value: T, $lane: u32, width: u32) -> T {
            shuffle_or_zero(Shuffle::$kind, mask, value, $lane, width)
        }
    )*};
}

shuffles! {
    shfl_sync(lane) = Index, as warp_shuffle_idx;
    shfl_up_sync(delta) = Up, as warp_shuffle_up;
    shfl_down_sync(delta) = Down, as warp_shuffle_down;
    shfl_xor_sync(bits) = Xor, as warp_shuffle_xor;
}
