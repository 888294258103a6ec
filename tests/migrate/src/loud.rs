// A header that means something else in each of the files that include it.

use gpu_math::{Scatter, gpu_math, kernel};

pub use crate::common::seven;
use crate::common::{Pair, amplified, area};

pub const OFFSET: i32 = 10;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Gauge {
    pub level: i32,
}

impl Gauge {
    #[inline]
    #[gpu_math]
    pub fn read(&self) -> i32 {
        self.level + OFFSET
    }
}

#[kernel]
#[gpu_math]
pub fn speak(x: i32, out: &Scatter<i32>) {
    out.set(0, (Pair { x: 1.0, y: 2.0 } * 3.0_f32).sum() as i32);
    out.set(1, amplified(x));
    out.set(2, Gauge { level: x }.read());
    out.set(3, area(x));
}
