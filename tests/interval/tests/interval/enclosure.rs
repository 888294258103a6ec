//! Each result is the tightest interval, with the greatest decoration that is true of it.

use fastrand::Rng;
use gpu_math::{Decorated, Decoration, Float, Interval};
use gpu_math_accuracy::catalog::Parameter;
use gpu_math_accuracy::inputs;
use gpu_math_accuracy::oracle::Width;
use gpu_math_interval_tests::{Arguments, OPERATIONS, Operation, evaluate, evaluate_decorated};

use crate::oracle::Oracle;

const SEEDED_CASES: usize = 30;

/// A bounded interval: a point, a few floats, or any two.
pub fn random(width: Width, rng: &mut Rng) -> Interval<f64> {
    let mut end = || inputs::random(Parameter::Float(-7.0, 7.0), width, rng);
    let (a, b) = (end(), end());
    let b = [a, width.nearest(a + a / 1e6), b, b][rng.usize(..4)];
    if a.is_finite() && b.is_finite() {
        Interval::new(a.min(b), a.max(b))
    } else {
        random(width, rng)
    }
}

/// The empty interval, and each one that has two of these ends, which are in order.
pub fn with_ends(ends: &[f64]) -> Vec<Interval<f64>> {
    let pairs = ends.iter().flat_map(|&lo| ends.iter().map(move |&hi| Interval::try_new(lo, hi)));
    pairs.flatten().chain([Interval::EMPTY]).collect()
}

/// Intervals whose ends are zeros of both signs, infinities, extremes, edges of domains and ties.
pub fn special(width: Width, operands: usize) -> Vec<Interval<f64>> {
    let (least, greatest) = match width {
        Width::Single => (f32::from_bits(1).into(), f32::MAX.into()),
        Width::Double => (f64::from_bits(1), f64::MAX),
    };
    let (tenth, infinity) = (width.nearest(0.1), f64::INFINITY);
    match operands {
        1 => with_ends(&[
            -infinity, -greatest, -2.5, -1.0, -0.5, -least, -0.0, 0.0, tenth, 1.0, 1.5, 2.0,
            greatest, infinity,
        ]),
        2 => with_ends(&[-infinity, -3.0, -0.0, 0.0, least, 1.0, greatest, infinity]),
        _ => with_ends(&[-infinity, -tenth, -0.0, 0.0, 3.0, infinity]),
    }
}

fn special_cases(operation: &Operation, width: Width) -> Vec<Arguments<Interval<f64>>> {
    let all = special(width, operation.operands);
    let seconds = if operation.operands > 1 { &all[..] } else { &[Interval::ZERO] };
    let thirds = with_ends(&[f64::NEG_INFINITY, 1.0, f64::INFINITY]);
    let thirds = if operation.operands > 2 { &thirds[..] } else { &[Interval::ZERO] };
    let exponents = if operation.name == "pown" { -3..=3 } else { 0..=0 };
    let pairs = all.iter().flat_map(|&x| seconds.iter().map(move |&y| (x, y)));
    let triples = pairs.flat_map(|(x, y)| thirds.iter().map(move |&z| [x, y, z]));
    triples.flat_map(|triple| exponents.clone().map(move |n| (triple, n))).collect()
}

fn check<F: Float>(width: Width) {
    let mut rng = Rng::with_seed(1788);
    let is_numeric = |it: &&Operation| !["intersection", "convexHull"].contains(&it.name);
    for operation @ Operation { name, index, .. } in OPERATIONS.iter().filter(is_numeric) {
        let mut oracle = Oracle::new(operation, width);
        let seeded = |_| ([(); 3].map(|()| random(width, &mut rng)), rng.i32(-5..=5));
        for case in (0..SEEDED_CASES).map(seeded).chain(special_cases(operation, width)) {
            let (operands, expected) = (case.0.map(Interval::cast::<F>), oracle.tightest(case));
            assert_eq!(evaluate(*index, (operands, case.1)).cast(), expected, "{name} of {case:?}");
            let decorated = evaluate_decorated(*index, (operands.map(Decorated::from), case.1));
            assert_eq!(
                (decorated.bare().cast(), decorated.decoration()),
                (expected, oracle.decoration(case, expected)),
                "{name} of {case:?}"
            );
        }
    }
}

#[test]
fn f32_results_are_tightest() {
    check::<f32>(Width::Single);
}

#[test]
fn f64_results_are_tightest() {
    check::<f64>(Width::Double);
}

#[test]
fn a_result_has_no_greater_decoration_than_an_operand() {
    use Decoration::*;
    for Operation { name, index, operands } in OPERATIONS {
        let x = if *name == "acosh" { Interval::new(1.1, 1.2) } else { Interval::new(0.1, 0.2) };
        let own = if ["intersection", "convexHull"].contains(name) { Trv } else { Com };
        for (place, decoration) in
            (0..*operands).flat_map(|i| [Ill, Trv, Def, Dac, Com].map(|it| (i, it)))
        {
            let mut all = [x.decorated(); 3];
            all[place] = Decorated::with_decoration(x, decoration);
            let result = evaluate_decorated(*index, (all, 2));
            assert_eq!(result.decoration(), decoration.min(own), "{name} of {all:?}");
            assert_eq!(result.bare().is_empty(), decoration == Ill, "{name} of {all:?}");
        }
    }
}

#[test]
fn sin_cos_is_the_sine_and_the_cosine() {
    let mut rng = Rng::with_seed(2);
    let seeded = (0..100).map(|_| random(Width::Double, &mut rng));
    for x in seeded.chain(special(Width::Double, 1)).map(Decorated::from) {
        assert_eq!(format!("{:x?}", x.sin_cos()), format!("{:x?}", (x.sin(), x.cos())));
    }
}

#[test]
fn a_remainder_holds_those_of_the_members() {
    let ends = [-7.0, -2.5, -1.0, 0.0, 0.75, 1.0, 2.0, 2.25, 9.0];
    let members = |x: Interval<f64>| ends.into_iter().filter(move |&it| x.contains(it));
    for (x, y) in
        with_ends(&ends).into_iter().flat_map(|x| with_ends(&ends).into_iter().map(move |y| (x, y)))
    {
        let (remainder, pairs) = (x % y, members(x).flat_map(|a| members(y).map(move |b| (a, b))));
        for (a, b) in pairs.filter(|pair| pair.1 != 0.0) {
            assert!(remainder.contains(a % b), "{a} % {b} is not in {x} % {y} = {remainder}");
        }
    }
    let of = Decorated::<f64>::new;
    for (result, expected) in [
        (of(1e300, 1e300) % 7.0, format!("[{0:?}, {0:?}]_def", 1e300 % 7.0)),
        (of(7.5, 8.0) % of(3.0, 3.5), "[0.5, 2.0]_com".into()),
        (of(5.0, 7.0) % 3.0, "[0.0, 3.0]_def".into()),
        (of(5.0, 7.0) % 0.0, "[empty]_trv".into()),
        (of(-2.75, -2.0).fract(), "[-0.75, 0.0]_dac".into()),
        (of(-0.5, 1.5).fract(), "[-0.5, 1.0]_def".into()),
    ] {
        assert_eq!(result.to_string(), expected);
    }
}

#[test]
fn logarithms_to_a_base_and_angles_hold_their_values() {
    let of = Decorated::<f64>::new;
    let three = of(8.0, 8.0).log(of(2.0, 2.0));
    assert!(three.contains(3.0) && three.width() < 1e-14 && three.is_continuous());
    assert!(!of(8.0, 8.0).log(of(0.5, 2.0)).is_defined() && !of(0.0, 8.0).log(three).is_defined());
    assert_eq!(of(180.0, 180.0).to_radians(), Decorated::PI);
    assert!(Decorated::<f64>::PI.to_degrees().is_interior(of(179.9, 180.1)));
    assert!(Decorated::<f64>::PI.to_degrees().contains(180.0));
}
