//! Seeded arguments, weighted to where functions go wrong.

pub mod vectors;

use fastrand::Rng;

use crate::catalog::Parameter;
use crate::oracle::Width;

/// Zeros, infinities, NaN, the ends of the ranges, and small numbers with exact results.
pub fn special(parameter: Parameter, width: Width) -> Vec<f64> {
    if let Parameter::Integer(..) = parameter {
        return [0, 1, -1, 2, 3, -3, 4].map(f64::from).into();
    }
    let ends = match width {
        Width::Single => [f32::from_bits(1), f32::MIN_POSITIVE, f32::MAX].map(f64::from),
        Width::Double => [f64::from_bits(1), f64::MIN_POSITIVE, f64::MAX],
    };
    let magnitudes = [0.0, 0.5, 1.0, 2.0, 3.0, f64::INFINITY].into_iter().chain(ends);
    magnitudes.flat_map(|x| [x, -x]).chain([f64::NAN]).collect()
}

/// One argument.
pub fn random(parameter: Parameter, width: Width, rng: &mut Rng) -> f64 {
    let (from, to) = match parameter {
        Parameter::Integer(from, to) => return rng.i32(from..=to).into(),
        Parameter::Float(from, to) => (from, to),
    };
    let everyday = from + (to - from) * rng.f64();
    let small = (rng.f64() - 0.5) * 0.5f64.powi(rng.i32(0..width.precision() as i32 + 8));
    let x = match rng.u8(0..8) {
        0 | 1 if width == Width::Single => f32::from_bits(rng.u32(..)).into(),
        0 | 1 => f64::from_bits(rng.u64(..)),
        2 => small,
        3 => everyday.round() + small,
        4 => (4.0 * everyday).round() / 4.0,
        _ => everyday,
    };
    width.nearest(x)
}

/// Every combination of the special arguments for up to two parameters, else none.
pub fn special_cases(parameters: &[Parameter], width: Width) -> Vec<Vec<f64>> {
    match *parameters {
        [only] => special(only, width).into_iter().map(|x| vec![x]).collect(),
        [first, second] => special(first, width)
            .into_iter()
            .flat_map(|x| special(second, width).into_iter().map(move |y| vec![x, y]))
            .collect(),
        _ => Vec::new(),
    }
}

/// Arguments for all `parameters`, of which one in twenty is special.
pub fn random_case(parameters: &[Parameter], width: Width, rng: &mut Rng) -> Vec<f64> {
    let mut argument = |&parameter| match rng.u8(0..20) {
        0 => rng.choice(special(parameter, width)).unwrap_or_default(),
        _ => random(parameter, width, rng),
    };
    parameters.iter().map(&mut argument).collect()
}
