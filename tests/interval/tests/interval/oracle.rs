//! What an operation must give, from its true values at the points that can be extreme.

use std::collections::HashMap;

use dashu_float::FBig;
use dashu_float::ops::Abs;
use dashu_float::round::mode::HalfEven;
use gpu_math::{Decoration, Interval};
use gpu_math_accuracy::oracle::{Direction, Mode, Truth, Width};
use gpu_math_interval_tests::{Arguments, Operation};

type Big = FBig<HalfEven>;

/// Enough to place any f64 among the multiples of pi.
const PRECISION: usize = 1200;

/// Exact, for the operands here. An infinity is a number so large that no format can tell.
fn big(x: f64) -> Big {
    if x.is_infinite() {
        return big(x.signum()) << 8000;
    }
    Big::try_from(x).unwrap().with_precision(4400).value()
}

/// The function with this name, if it is constant between jumps.
fn steps(name: &str) -> Option<fn(Big) -> Big> {
    Some(match name {
        "sign" => |x| big(x.cmp(&Big::ZERO) as i8 as f64),
        "floor" => |x| x.floor(),
        "ceil" => |x| x.ceil(),
        "trunc" => |x| x.trunc(),
        "roundTiesToAway" => |x| x.round(),
        "roundTiesToEven" => {
            |x| if x.fract().abs() == big(0.5) { (x >> 1).round() << 1 } else { x.round() }
        }
        _ => return None,
    })
}

/// The true value at one point, if it is in the domain. At a pole it is the limit.
fn truth(name: &str, [x, y, z]: [f64; 3], n: i32, width: Width) -> Option<Truth> {
    let exactly = |value: Big| match value == Big::ZERO {
        true => Truth::Special(0.0),
        false => Truth::Number(value),
    };
    let truth = match name {
        _ if let Some(function) = steps(name) => exactly(function(big(x))),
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
        "pow" | "rsqrt" if x.is_sign_negative() => return None,
        "atan2" if x == 0.0 && y == 0.0 => return None,
        "pow" | "atan2" | "hypot" => Truth::of(name, &[x, y], width),
        _ => Truth::of(name, &[x], width),
    };
    (!matches!(truth, Truth::Special(x) if x.is_nan())).then_some(truth)
}

/// The ends, and the turning points, poles and edges of domains between them. Zero has a sign for
/// each side that it is reached from, and is +0 as a member unless it is a pole.
fn candidates(x: Interval<f64>, is_zero_a_pole: bool) -> Vec<f64> {
    let (lo, hi) = (x.lo(), x.hi());
    let mut points =
        Vec::from_iter([lo, hi, -1.0, 1.0].into_iter().filter(|&p| lo <= p && p <= hi && p != 0.0));
    points.extend((lo < 0.0 && hi >= 0.0).then_some(-0.0));
    points.extend((lo <= 0.0 && (hi > 0.0 || hi == 0.0 && !is_zero_a_pole)).then_some(0.0));
    points.dedup_by_key(|point| point.to_bits());
    points
}

/// The extremes of a periodic function that `x` reaches.
fn periodic_extremes(name: &str, x: Interval<f64>) -> Vec<f64> {
    thread_local!(static RIGHT_ANGLE: Big = Big::pi(PRECISION) >> 1);
    // Each is at the first number of right angles, plus any multiple of the second.
    let extremes: &[(u8, u8, f64)] = match name {
        "sin" | "sinpi" => &[(1, 4, 1.0), (3, 4, -1.0)],
        "cos" | "cospi" => &[(0, 4, 1.0), (2, 4, -1.0)],
        "tan" => &[(1, 2, f64::INFINITY), (1, 2, f64::NEG_INFINITY)],
        _ => return Vec::new(),
    };
    let right_angle = if name.ends_with("pi") { big(0.5) } else { RIGHT_ANGLE.with(Big::clone) };
    let is_reached = |&&(offset, period, _): &&(u8, u8, f64)| {
        let turns = |x| (big(x) / &right_angle - Big::from(offset)) / Big::from(period);
        !x.is_empty() && turns(x.lo()).ceil() <= turns(x.hi()).floor()
    };
    extremes.iter().filter(is_reached).map(|extreme| extreme.2).collect()
}

/// The operation's own decoration, by the standard's table of domains and its definition of continuity.
fn own_decoration(name: &str, ([x, y, _], n): Arguments<Interval<f64>>) -> Decoration {
    let has_zero = |x: Interval<f64>| x.lo() <= 0.0 && 0.0 <= x.hi();
    let is_outside = match name {
        "div" => has_zero(y),
        "recip" => has_zero(x),
        "pown" => n < 0 && has_zero(x),
        "sqrt" => x.lo() < 0.0,
        "rsqrt" | "log" | "log2" | "log10" => x.lo() <= 0.0,
        "logp1" => x.lo() <= -1.0,
        "pow" => x.lo() < 0.0 || has_zero(x) && y.lo() <= 0.0,
        "asin" | "acos" => x.lo() < -1.0 || x.hi() > 1.0,
        "atanh" => x.lo() <= -1.0 || x.hi() >= 1.0,
        "acosh" => x.lo() < 1.0,
        "atan2" => has_zero(x) && has_zero(y),
        "tan" => !periodic_extremes(name, x).is_empty(),
        _ => false,
    };
    // Whether it jumps within the box, and within one that is a little larger.
    let [within, beside] = match steps(name) {
        Some(function) => [Big::ZERO, big(1.0) >> 1100]
            .map(|margin| function(big(x.lo()) - &margin) != function(big(x.hi()) + &margin)),
        None if name == "atan2" && y.lo() < 0.0 && has_zero(x) => [x.lo() < 0.0, true],
        None => [false; 2],
    };
    match () {
        () if is_outside => Decoration::Trv,
        () if within => Decoration::Def,
        () if beside => Decoration::Dac,
        () => Decoration::Com,
    }
}

/// Knows one operation in one width, and remembers its rounded values.
pub struct Oracle {
    operation: &'static Operation,
    width: Width,
    known: HashMap<([u64; 3], i32), Option<[f64; 2]>>,
}

impl Oracle {
    pub fn new(operation: &'static Operation, width: Width) -> Self {
        Self { operation, width, known: HashMap::new() }
    }

    fn bounds(&mut self, point: [f64; 3], n: i32) -> Option<[f64; 2]> {
        *self.known.entry((point.map(f64::to_bits), n)).or_insert_with(|| {
            let truth = truth(self.operation.name, point, n, self.width)?;
            let rounded = |direction| truth.round(self.width, Mode { direction, ftz: false });
            Some([Direction::Rd, Direction::Ru].map(rounded))
        })
    }

    pub fn tightest(&mut self, (operands, n): Arguments<Interval<f64>>) -> Interval<f64> {
        let Operation { name, operands: count, .. } = *self.operation;
        let has_pole = |i| matches!((name, i, n), ("div", 1, _) | ("recip", ..) | ("pown", _, ..0));
        let [xs, ys, zs] = [0, 1, 2]
            .map(|i| if i < count { candidates(operands[i], has_pole(i)) } else { vec![0.0] });
        let mut values = periodic_extremes(name, operands[0]);
        for (&x, &y) in xs.iter().flat_map(|x| ys.iter().map(move |y| (x, y))) {
            // These powers of zero are only limits, which need a positive base beside it.
            if !(name == "pow" && operands[0].hi() == 0.0 && y <= 0.0) {
                values.extend(zs.iter().filter_map(|&z| self.bounds([x, y, z], n)).flatten());
            }
        }
        let lo = values.iter().copied().fold(f64::INFINITY, f64::min);
        let hi = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        Interval::try_new(lo, hi).unwrap_or(Interval::EMPTY)
    }

    /// That of `result`, if each operand has the greatest that it can.
    pub fn decoration(
        &self,
        arguments: Arguments<Interval<f64>>,
        result: Interval<f64>,
    ) -> Decoration {
        let all = || arguments.0[..self.operation.operands].iter().chain([&result]);
        if all().any(|x| x.lo() > x.hi()) {
            return Decoration::Trv;
        }
        let is_bounded = all().all(|x| x.lo().is_finite() && x.hi().is_finite());
        let greatest = if is_bounded { Decoration::Com } else { Decoration::Dac };
        own_decoration(self.operation.name, arguments).min(greatest)
    }
}
