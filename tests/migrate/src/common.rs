// A header that means something else in each of the files that include it.

use gpu_math::{Scatter, gpu_math, kernel};

pub const WIDTH: i32 = 3;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Pair {
    pub x: f32,
    pub y: f32,
}

impl Pair {
    #[inline]
    #[gpu_math]
    pub fn sum(&self) -> f32 {
        self.x + self.y
    }

    #[inline]
    #[gpu_math]
    pub fn gap(&self) -> f32 {
        self.y - self.x
    }
}

impl core::ops::Mul<f32> for Pair {
    type Output = Pair;

    #[inline]
    #[gpu_math]
    fn mul(self, k: f32) -> Pair {
        Pair { x: self.x * k, y: self.y * k }
    }
}

#[inline]
#[gpu_math]
pub fn gain() -> i32 {
    100
}

#[inline]
#[gpu_math]
pub fn amplified(x: i32) -> i32 {
    x * gain()
}

#[inline]
#[gpu_math]
pub fn area(height: i32) -> i32 {
    WIDTH * height
}

impl core::ops::Mul<f64> for Pair {
    type Output = Pair;

    #[inline]
    #[gpu_math]
    fn mul(self, k: f64) -> Pair {
        Pair { x: self.x, y: self.y * k as f32 }
    }
}

#[kernel]
#[gpu_math]
pub fn seven(out: &Scatter<i32>) {
    out.set(0, 7);
}
