//! On seeded operands, each result is the hull of the true values at the points that can be extreme.

use dashu_float::FBig;
use dashu_float::round::mode::HalfEven;
use fastrand::Rng;
use gpu_math::Interval;
use gpu_math_accuracy::catalog::Parameter;
use gpu_math_accuracy::inputs;
use gpu_math_accuracy::oracle::{Direction, Mode, Truth, Width};

use gpu_math_interval_tests::{Arguments, OPERATIONS, Operation, evaluate};

type Big = FBig<HalfEven>;

const CASES: usize = 40;

/// Enough to place any f64 among the multiples of pi.
const PRECISION: usize = 1200;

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

/// Exact, for the operands here.
fn big(x: f64) -> Big {
    Big::try_from(x).unwrap().with_precision(4400).value()
}

/// The true value at one point, if it is in the domain. At a pole it is the limit.
fn truth(name: &str, [x, y, z]: [f64; 3], n: i32, width: Width) -> Option<Truth> {
    let exactly = |value: Big| match value == Big::ZERO {
        true => Truth::Special(0.0),
        false => Truth::Number(value),
    };
    let truth = match name {
        "neg" => exactly(-big(x)),
        "abs" => exactly(big(x.abs())),
        "sqr" => exactly(big(x) * big(x)),
        "add" => exactly(big(x) + big(y)),
        "sub" => exactly(big(x) - big(y)),
        "mul" => exactly(big(x) * big(y)),
        "fma" => exactly(big(x) * big(y) + big(z)),
        "min" => exactly(big(x.min(y))),
        "max" => exactly(big(x.max(y))),
        "recip" => return truth("div", [1.0, x, z], n, width),
        "div" if y == 0.0 => Truth::Special(x / y),
        "div" => exactly(big(x) / big(y)),
        "pown" if n == 0 => exactly(big(1.0)),
        "pown" => Truth::of("powi", &[x, n.into()], width),
        "logp1" => Truth::of("log1p", &[x], width),
        "pow" if x.is_sign_negative() => return None,
        "atan2" if x == 0.0 && y == 0.0 => return None,
        "pow" | "atan2" | "hypot" => Truth::of(name, &[x, y], width),
        _ => Truth::of(name, &[x], width),
    };
    (!matches!(truth, Truth::Special(x) if x.is_nan())).then_some(truth)
}

/// The ends, and the turning points, poles and edges of domains between them. Zero has a sign for
/// each side that it is reached from.
fn candidates(x: Interval<f64>) -> Vec<f64> {
    let (lo, hi) = (x.lo(), x.hi());
    let mut points =
        Vec::from_iter([lo, hi, -1.0, 1.0].into_iter().filter(|&p| lo <= p && p <= hi && p != 0.0));
    points.extend((lo < 0.0 && hi >= 0.0).then_some(-0.0));
    points.extend((lo <= 0.0 && hi >= 0.0).then_some(0.0));
    points.dedup_by_key(|point| point.to_bits());
    points
}

/// Whether `x` holds `offset` + k `period` right angles for some integer k.
fn holds_angle(x: Interval<f64>, offset: u8, period: u8) -> bool {
    thread_local!(static RIGHT_ANGLE: Big = Big::pi(PRECISION) >> 1);
    let turns =
        |x| RIGHT_ANGLE.with(|right| (big(x) / right - Big::from(offset)) / Big::from(period));
    turns(x.lo()).ceil() <= turns(x.hi()).floor()
}

fn tightest(operation: &Operation, (operands, n): Arguments<f64>, width: Width) -> Interval<f64> {
    let [xs, ys, zs] =
        [0, 1, 2].map(|i| if i < operation.operands { candidates(operands[i]) } else { vec![0.0] });
    let pairs = xs.iter().flat_map(|&x| ys.iter().map(move |&y| (x, y)));
    let points = pairs.flat_map(|(x, y)| zs.iter().map(move |&z| [x, y, z]));
    let mut truths = Vec::from_iter(points.filter_map(|x| truth(operation.name, x, n, width)));
    let extremes: &[_] = match operation.name {
        "sin" => &[(1, 4, 1.0), (3, 4, -1.0)],
        "cos" => &[(0, 4, 1.0), (2, 4, -1.0)],
        "tan" => &[(1, 2, f64::INFINITY), (1, 2, f64::NEG_INFINITY)],
        _ => &[],
    };
    let reached = extremes.iter().filter(|x| holds_angle(operands[0], x.0, x.1));
    truths.extend(reached.map(|x| Truth::Special(x.2)));
    let rounded =
        |direction| truths.iter().map(move |x| x.round(width, Mode { direction, ftz: false }));
    let lo = rounded(Direction::Rd).fold(f64::INFINITY, f64::min);
    let hi = rounded(Direction::Ru).fold(f64::NEG_INFINITY, f64::max);
    Interval::try_new(lo, hi).unwrap_or(Interval::EMPTY)
}

fn check(width: Width, actual: impl Fn(usize, Arguments<f64>) -> Interval<f64>) {
    let mut rng = Rng::with_seed(1788);
    for operation in OPERATIONS.iter().filter(|x| !["intersection", "convexHull"].contains(&x.name))
    {
        for _ in 0..CASES {
            let operands = [(); 3].map(|()| random(width, &mut rng));
            // A pole at an end is reached from one side. `sets` has those cases.
            if operands.iter().any(|x| x.hi() == 0.0) {
                continue;
            }
            let arguments = (operands, rng.i32(-5..=5));
            let (actual, expected) =
                (actual(operation.index, arguments), tightest(operation, arguments, width));
            assert_eq!(actual, expected, "{} of {arguments:?}", operation.name);
        }
    }
}

#[test]
fn f32_results_are_tightest() {
    check(Width::Single, |index, (operands, n)| {
        evaluate(index, (operands.map(Interval::to_f32), n)).to_f64()
    });
}

#[test]
fn f64_results_are_tightest() {
    check(Width::Double, evaluate);
}
