//! Other crates' traits, a file for each crate, for both bare and decorated intervals.
//!
//! A method gives a result that holds for every member. Where there is none, it panics.

#[cfg(feature = "approx")]
mod approx;
#[cfg(feature = "num-dual")]
mod num_dual;
#[cfg(feature = "num-traits")]
mod num_traits;
#[cfg(feature = "serde")]
mod serde;
#[cfg(feature = "simba")]
mod simba;

#[cfg(feature = "ndarray")]
impl<F: crate::Float> ndarray::ScalarOperand for super::Interval<F> {}
#[cfg(feature = "ndarray")]
impl<F: crate::Float> ndarray::ScalarOperand for super::Decorated<F> {}
