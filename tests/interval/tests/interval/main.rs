//! Intervals, against multiple precision and the IEEE 1788 test cases.

mod enclosure;
mod itf1788;
mod kernels;
mod numbers;
mod oracle;
mod parse;
mod print;
mod relations;
mod sets;
