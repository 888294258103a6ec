//! `Interval`, against multiple precision and the IEEE 1788 test cases.

mod enclosure;
mod itf1788;
mod needs_gpu;
mod sets;
mod text;
