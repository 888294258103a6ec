//! Checks the math library against definitions evaluated in multiple precision.

pub mod catalog;
pub mod inputs;
pub mod oracle;
pub mod recorded;
pub mod same_bits;
