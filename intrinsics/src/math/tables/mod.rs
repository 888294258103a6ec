//! Constants, series and tables, which `cargo xtask tables` generates from their definitions.

#![allow(clippy::approx_constant)]

use super::wide::{Double, Series};

#[rustfmt::skip]
pub mod bessel;
#[rustfmt::skip]
pub mod elementary;
#[rustfmt::skip]
pub mod erf;
#[rustfmt::skip]
pub mod gamma;
#[rustfmt::skip]
pub mod quick;

/// Two floats that a GPU loads with one instruction.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub struct Row2(pub [f32; 2]);

/// Four floats that a GPU loads with one instruction.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Row4(pub [f32; 4]);

const fn d(hi: f64, lo: f64) -> Double {
    Double { hi, lo }
}

/// The entry at `index`, or the last one, so that no lookup can panic.
#[inline(always)]
pub fn entry<T, const N: usize>(table: &[T; N], index: u32) -> &T {
    &table[index.min(N as u32 - 1) as usize]
}
