//! Measures the unrounded error of each tier of the f64 functions, against the system's MPFR.

pub mod arguments;
pub mod catalog;
mod definitions;
pub mod measure;
pub mod mpfr;
pub mod report;
mod truth;
