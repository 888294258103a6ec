//! The exact orientation of triangles: an f32 error bound decides nearly all, and exact sums the rest.

use bytemuck::{Pod, Zeroable};
use gpu_math::prelude::*;

/// A point in the plane, with finite coordinates.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(8))]
pub struct Point(pub f32, pub f32);

/// Gives 1 for corners that run anticlockwise, -1 for clockwise, and 0 for a line. Any grid will do.
#[kernel]
pub fn orientation(points: &[Point], triangles: &[[u32; 3]], signs: &mut Disjoint<i8>) {
    for (i, sign) in signs.owned() {
        let [a, b, c] = triangles[i].map(|corner| points[corner as usize]);
        let (left, right) = ((b.0 - a.0) * (c.1 - a.1), (b.1 - a.1) * (c.0 - a.0));
        // Shewchuk's bound, with room for underflow. After an overflow the test fails.
        let error =
            round!(ru, (left.abs() + right.abs()).mul_add(2.0 * f32::EPSILON, f32::MIN_POSITIVE));
        *sign = if (left - right).abs() > error {
            if left > right { 1 } else { -1 }
        } else {
            exact_sign(a, b, c)
        };
    }
}

/// A product of two f32 is exact in f64, and Shewchuk's expansions add the six without error.
#[cold]
fn exact_sign(a: Point, b: Point, c: Point) -> i8 {
    let factors = [(a.0, b.1), (-a.1, b.0), (b.0, c.1), (-b.1, c.0), (c.0, a.1), (-c.1, a.0)];
    let mut parts = factors.map(|(x, y)| f64::from(x) * f64::from(y));
    // The parts before `new` do not overlap, and grow in size.
    for new in 1..parts.len() {
        for old in 0..new {
            let sum = parts[new] + parts[old];
            let share = sum - parts[new];
            parts[old] = (parts[new] - (sum - share)) + (parts[old] - share);
            parts[new] = sum;
        }
    }
    let largest = parts.iter().fold(0.0, |largest, &part| if part == 0.0 { largest } else { part });
    i8::from(largest > 0.0) - i8::from(largest < 0.0)
}
