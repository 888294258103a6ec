//! Construction, set operations, and empty, unbounded and zero operands.

use gpu_math::Interval;

use gpu_math_interval_tests::{OPERATIONS, evaluate};

const INFINITY: f32 = f32::INFINITY;
const EMPTY: Interval<f32> = Interval::EMPTY;
const ENTIRE: Interval<f32> = Interval::ENTIRE;
const ZERO: Interval<f32> = Interval::ZERO;

fn of(lo: f32, hi: f32) -> Interval<f32> {
    Interval::new(lo, hi)
}

#[test]
fn ends_must_hold_a_real_number() {
    for (lo, hi) in
        [(2.0, 1.0), (f32::NAN, 1.0), (1.0, f32::NAN), (INFINITY, INFINITY), (-INFINITY, -INFINITY)]
    {
        assert_eq!(Interval::try_new(lo, hi), None);
    }
}

#[test]
#[should_panic = "ends must be in order"]
fn new_refuses_reversed_ends() {
    of(2.0, 1.0);
}

#[test]
#[should_panic = "must be finite"]
fn a_float_operand_must_be_finite() {
    let _ = ZERO * INFINITY;
}

#[test]
fn an_empty_operand_gives_an_empty_result() {
    for operation in OPERATIONS.iter().filter(|operation| operation.name != "convexHull") {
        for (place, other) in
            (0..operation.operands).flat_map(|i| [ZERO, ENTIRE, of(-1.0, 2.0)].map(|x| (i, x)))
        {
            let mut operands = [other; 3];
            operands[place] = EMPTY;
            assert!(evaluate(operation.index, (operands, 0)).is_empty(), "{}", operation.name);
        }
    }
}

#[test]
fn zeros_and_infinities() {
    assert_eq!(
        [ZERO * ENTIRE, ZERO / ENTIRE, ZERO * of(1.0, INFINITY), ZERO.powf(ENTIRE)],
        [ZERO; 4]
    );
    assert_eq!([ENTIRE / ZERO, ZERO.ln(), ZERO.powi(-2), ZERO.atan2(ZERO)], [EMPTY; 4]);
    assert_eq!([of(-2.0, 0.0).recip(), of(-2.0, 0.0).powi(-1)], [of(-INFINITY, -0.5); 2]);
    assert_eq!([of(-0.0, 2.0).recip(), of(-0.0, 2.0).powi(-1)], [of(0.5, INFINITY); 2]);
    assert_eq!([of(0.0, INFINITY).sin(), ENTIRE.cos(), ENTIRE.tanh()], [of(-1.0, 1.0); 3]);
    assert_eq!(of(f32::MAX, f32::MAX) * 2.0, of(f32::MAX, INFINITY));
    assert_eq!(of(-0.0, 0.0).atan2(of(-2.0, -1.0)), Interval::<f32>::PI);
}

#[test]
fn extended_division_keeps_the_gap() {
    let around_zero = of(-2.0, 4.0);
    assert_eq!(of(1.0, 3.0).div_extended(around_zero), (of(-INFINITY, -0.5), of(0.25, INFINITY)));
    assert_eq!(of(-3.0, -1.0).div_extended(around_zero), (of(-INFINITY, -0.25), of(0.5, INFINITY)));
    assert_eq!(of(1.0, 3.0).div_extended(of(2.0, 4.0)), (of(0.25, 1.5), EMPTY));
    assert_eq!(ZERO.div_extended(ZERO), (ENTIRE, EMPTY));
    assert_eq!(of(1.0, 3.0).div_extended(ZERO), (EMPTY, EMPTY));
    assert_eq!(EMPTY.div_extended(around_zero), (EMPTY, EMPTY));
}

#[test]
fn set_operations_and_measures() {
    let (x, y) = (of(-4.0, 2.0), of(1.0, 3.0));
    assert_eq!([x.intersection(y), x.hull(y), EMPTY.hull(y)], [of(1.0, 2.0), of(-4.0, 3.0), y]);
    assert_eq!(ZERO.intersection(y), EMPTY);
    assert_eq!(
        [x.midpoint(), x.radius(), x.width(), x.magnitude(), y.mignitude()],
        [-1.0, 3.0, 6.0, 4.0, 1.0]
    );
    assert_eq!([ENTIRE.midpoint(), of(0.0, INFINITY).midpoint()], [0.0, f32::MAX]);
    assert!(y.is_subset(y) && !y.is_interior(y) && ZERO.is_interior(x) && !y.is_subset(x));
    assert!(x.contains(2.0) && !ENTIRE.contains(INFINITY) && !EMPTY.contains(0.0));
}

#[test]
fn floats_mix_with_intervals() {
    let mut x = 1.0 - of(2.0, 3.0) * 2.0;
    x += 1.0;
    x /= of(1.0, 2.0);
    assert_eq!(x, of(-4.0, -1.0));
    assert_eq!(
        [[x, x].into_iter().sum::<Interval<_>>(), [x, x].into_iter().product()],
        [of(-8.0, -2.0), of(1.0, 16.0)]
    );
}

#[test]
fn conversions_and_text() {
    assert_eq!(Interval::<f64>::PI.to_f32(), Interval::<f32>::PI);
    assert_eq!(format!("{:.2} {EMPTY:?}", Interval::<f32>::PI), "[3.14, 3.15] [empty]");
}

#[test]
fn measures_at_the_limits() {
    let (least, max) = (f32::from_bits(1), f32::MAX);
    for (x, expected) in [
        (of(-max, max), [0.0, max, INFINITY, max, 0.0]),
        (of(max, max), [max, 0.0, 0.0, max, max]),
        (of(-INFINITY, -2.0), [-max, INFINITY, INFINITY, INFINITY, 2.0]),
        (of(least, 2.0 * least), [2.0 * least, least, least, 2.0 * least, least]),
        (of(-least, 1.0), [0.5, 0.5f32.next_up(), 1f32.next_up(), 1.0, 0.0]),
    ] {
        assert_eq!([x.midpoint(), x.radius(), x.width(), x.magnitude(), x.mignitude()], expected);
    }
    let x = EMPTY;
    assert!(
        [x.midpoint(), x.radius(), x.width(), x.magnitude(), x.mignitude()]
            .iter()
            .all(|x| x.is_nan())
    );
}

#[test]
fn bisection_loses_no_number() {
    assert_eq!(of(1.0, 4.0).bisect(), (of(1.0, 2.5), of(2.5, 4.0)));
    assert_eq!(ENTIRE.bisect(), (of(-INFINITY, 0.0), of(0.0, INFINITY)));
    assert_eq!(of(1.0, INFINITY).bisect(), (of(1.0, f32::MAX), of(f32::MAX, INFINITY)));
    assert_eq!(of(1.0, 1f32.next_up()).bisect(), (of(1.0, 1.0), of(1.0, 1f32.next_up())));
    assert_eq!(EMPTY.bisect(), (EMPTY, EMPTY));
}
