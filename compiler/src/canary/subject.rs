#![no_std]
use gpu_math::prelude::*;

const fn third(x: f32) -> f32 { x / 3.0 }
fn fifth(x: f32) -> f32 { x / 5.0 }
fn seventh(x: f32) -> f32 { x / 7.0 }
macro_rules! ninth { () => { 1.0 / 9.0 } }

#[gpu_math(rounding = "rd")]
pub fn escapes(x: f32) -> impl Iterator<Item = f32> {
    const EXACT: f32 = 1.0 / 3.0;
    const CALLED: f32 = third(1.0); // escapes
    let rounded = x * EXACT + plain!(third(x)) + round!(rn, third(x));
    let called = fifth(x); // escapes
    let folded: f32 = ninth!(); // escapes
    [rounded, called, folded, CALLED].into_iter().map(seventh) // escapes
}

#[cfg(feature = "runtime")]
#[kernel]
#[gpu_math(rounding = "rz", ftz)]
pub fn rounds(x: &[f32], y: &Scatter<f32>) {
    let (a, b) = (x[0], x[1]); // panics
    let plain = gpu_math::ops::sub::<Rn, f32>(a, b);
    y.set(0, round!(ru, a + b) * round!(rd, plain * b));
}
