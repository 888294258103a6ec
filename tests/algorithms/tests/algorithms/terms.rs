//! Terms that are hard to add.

use fastrand::Rng;

use crate::oracle::Float;

fn power_of_two(exponent: i32) -> f64 {
    // In two steps, so that subnormal powers are exact too.
    2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2)
}

/// Finite terms of both signs. The kinds are any bits, a few binades, and terms that nearly cancel.
pub fn seeded<F: Float>(rng: &mut Rng, len: usize) -> Vec<F> {
    let any = |rng: &mut Rng| loop {
        let x = F::of_bits(rng.u64(..));
        if f64::is_finite(x.into()) {
            break x;
        }
    };
    let (kind, spread) = (rng.u8(..3), [1, 20, 60][rng.usize(..3)]);
    let top = rng.i32(-F::LIMIT..F::LIMIT);
    let near =
        |rng: &mut Rng| F::narrow((rng.f64() - 0.5) * power_of_two(top - rng.i32(0..spread)));
    let mut terms = Vec::from_iter((0..len).map(|_| if kind == 1 { near(rng) } else { any(rng) }));
    if kind == 2 {
        for index in 0..len.saturating_sub(3) / 2 {
            terms[len - 1 - index] = -terms[index];
        }
        rng.shuffle(&mut terms);
    }
    terms
}

/// Ties and their neighbours, overflow, subnormals, zeros, infinities and NaN.
pub fn constructed<F: Float>() -> Vec<Vec<F>> {
    let (half_ulp, least) =
        (power_of_two(-F::PRECISION), power_of_two(3 - F::LIMIT - F::PRECISION));
    let max = (2.0 - 2.0 * half_ulp) * power_of_two(F::LIMIT - 1);
    let (last_half_ulp, infinity) = (power_of_two(F::LIMIT - 1 - F::PRECISION), f64::INFINITY);
    let mut lists = vec![
        vec![],
        vec![0.0],
        vec![0.0, -0.0],
        vec![0.0; 200],
        vec![1.0, -1.0],
        vec![least],
        vec![max, max, -max, -max, least],
        vec![max, last_half_ulp],
        vec![max, last_half_ulp, -least],
        vec![max; 600],
        vec![infinity, -max, -max],
        vec![infinity, -infinity],
        [vec![1.0; 300], vec![infinity]].concat(),
        [vec![1.0; 170], vec![f64::NAN], vec![0.0; 170]].concat(),
    ];
    // A tie at each place in a digit, with a term far below it or none.
    for scale in (0..33).map(power_of_two) {
        for first in [1.0, 1.0 + 2.0 * half_ulp, 1.0 - half_ulp] {
            lists.extend(
                [0.0, least, -least].map(|tail| vec![first * scale, half_ulp * scale, tail]),
            );
        }
    }
    let both_signs =
        |list: Vec<f64>| [1.0, -1.0].map(|sign| list.iter().map(|x| F::narrow(x * sign)).collect());
    lists.into_iter().flat_map(both_signs).collect()
}
