//! What the crates of `gpu-math` agree on. Both ends of each protocol use the definition here.
//!
//! None of this is public API. `docs/protocols.md` describes it.

#![cfg_attr(not(feature = "build"), no_std)]

#[cfg(feature = "build")]
pub mod build;
pub mod markers;
pub mod mma;
pub mod paths;
pub mod ptx;
mod rounding;
pub mod signature;
pub mod stability;
pub mod symbols;

pub use rounding::Rounding;

anchor!(PROTOCOL);
