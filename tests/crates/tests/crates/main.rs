//! Each kernel calls another crate, and must give the bits of a formula that is written out by hand.
//! The formula is the same for both backends, so they also agree with each other.

#[macro_use]
mod check;

mod complex;
mod functions;
mod halves;
#[cfg(target_arch = "x86_64")]
mod instructions;
mod random;
mod vectors;

#[cfg(feature = "all")]
mod all {
    mod geometry;
    mod lanes;
    mod matrices;
    mod numbers;
}
