//! Runs the examples in the manual.

#[cfg(doctest)]
#[doc = include_str!("../../../docs/policies.md")]
#[doc = include_str!("../../../docs/intervals.md")]
struct Manual;
