//! The calls by which annotated code tells the audit which policy holds where.

use crate::Rounding;

/// How the macros name the markers' module, after the crate's name. MIR prints it so too.
pub const MODULE: &str = "::__private::mark::";

/// The argument of [`Marker::Close`] that closes only the last region.
pub const LAST_REGION: u32 = u32::MAX;

/// The method by which the macros ask whether a receiver is a float.
pub const VERDICT: &str = "__gpu_math_verdict";

macro_rules! markers {
    ($($marker:ident = $function:ident,)*) => {
        /// A function of `gpu_math_intrinsics::dispatch::mark`, which says what each one means.
        #[derive(Clone, Copy, Debug, Eq, PartialEq)]
        #[allow(missing_docs)]
        pub enum Marker { $($marker,)* }

        impl Marker {
            /// The function's name.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$marker => stringify!($function),)* }
            }

            /// The marker whose function has this name.
            pub fn from_name(name: &str) -> Option<Self> {
                [$(Self::$marker),*].into_iter().find(|marker| marker.name() == name)
            }
        }

        /// Fails to compile unless the module that holds it has a function for each [`Marker`].
        #[macro_export]
        macro_rules! anchor_markers {
            () => { #[allow(unused_imports)] use self::{$($function as _),*}; };
        }
    };
}

markers! {
    Scope = scope,
    Enter = enter,
    EnterPlain = enter_plain,
    Leave = leave,
    Open = open,
    OpenPlain = open_plain,
    Close = close,
    Site = site,
    Native = native,
    Returns = returns,
    ReturnsIterator = returns_iterator,
    ReturnsFuture = returns_future,
}

/// A policy, as the first argument of a marker's symbol holds it.
pub mod flags {
    use super::Rounding;

    const ROUNDING: u32 = 0b11;
    const FTZ: u32 = 1 << 2;

    /// A region with no policy.
    pub const PLAIN: u32 = 1 << 3;

    /// The flags of a policy.
    pub const fn encode(rounding: Rounding, flushes: bool) -> u32 {
        rounding as u32 | if flushes { FTZ } else { 0 }
    }

    /// The mode and whether it flushes, or `None` for [`PLAIN`].
    pub fn decode(flags: u32) -> Option<(Rounding, bool)> {
        (flags & PLAIN == 0).then(|| (Rounding::ALL[(flags & ROUNDING) as usize], flags & FTZ != 0))
    }
}
