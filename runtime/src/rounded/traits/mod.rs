//! Other crates' traits, a file for each crate.
//!
//! A default method is kept only if it is exact, or computes with `Self` as it does for `f64`.

#[cfg(feature = "approx")]
mod approx;
#[cfg(feature = "euclid")]
mod euclid;
#[cfg(feature = "ndarray")]
mod ndarray;
#[cfg(feature = "num-dual")]
mod num_dual;
mod num_traits;
#[cfg(feature = "simba")]
mod simba;

use crate::forward::{constants, forward, one_liners};
