//! The other arguments of the functions that take several, given the first.

use super::{Arguments, Random, SPECIAL, Shape, edges};

/// The benchmarks' second argument.
pub fn everyday(x: f64) -> f64 {
    1.7 + x / 10.0
}

/// Any number, often a special or a short one.
fn any(random: &mut Random) -> f64 {
    let size = match random.integer(0..=7) {
        0 => random.pick(&SPECIAL),
        1 => random.log_uniform(-1074..=1023),
        2 => f64::from(random.integer(1..=64)) / random.pick(&[1.0, 2.0, 4.0]),
        _ => random.log_uniform(-6..=6),
    };
    size * random.sign()
}

/// A number whose ratio to `x` is anything from negligible to huge.
fn comparable(random: &mut Random, x: f64) -> f64 {
    let reach = random.pick(&[1, 4, 30, 64, 128]);
    x * random.sign() * random.log_uniform(-reach..=reach)
}

/// A base and an exponent.
pub fn pow(random: &mut Random, shape: Shape, x: f64) -> Arguments {
    let logarithm = match random.integer(0..=3) {
        0 => random.pick(&[709.782712893384, -708.3964185322641, -745.1332191019412]),
        1 => random.uniform([-750.0, 712.0]),
        _ => random.sign() * random.log_uniform(-64..=8),
    };
    let [x, y] = match random.integer(0..=7) {
        _ if shape == Shape::Everyday => [x, everyday(x)],
        0 => [x, any(random)],
        1 => [-x, (logarithm / x.ln()).round()],
        2 => {
            // Exact results and ties, some of them subnormal.
            let (root, places) = (f64::from(random.integer(1..=999)), random.integer(0..=2));
            let count = random.integer(-3..=12);
            let scale = random.pick(&[0, 1, -1074 / count.max(1)]) - random.integer(0..=10);
            let base = libm::ldexp(root, scale).powi(1 << places);
            [base, libm::ldexp(count.into(), -places)]
        }
        3 | 4 => {
            let edge = edges::exponent(random, logarithm);
            [x, random.near(edge / x.ln())]
        }
        _ => [x, logarithm / x.ln()],
    };
    [x, y, 0.0, 0.0]
}

/// A base and an `i32`.
pub fn powi(random: &mut Random, shape: Shape, x: f64) -> Arguments {
    let n = match random.integer(0..=3) {
        _ if shape == Shape::Everyday => random.integer(-40..=40),
        0 => pow(random, shape, x.abs())[1] as i32,
        1 => random.integer(-8..=8),
        _ => random.integer(-70..=70),
    };
    [x, n.into(), 0.0, 0.0]
}

/// A number and a base.
pub fn log_base(random: &mut Random, shape: Shape, x: f64) -> Arguments {
    let [x, base] = match random.integer(0..=5) {
        _ if shape == Shape::Everyday => [x, everyday(x)],
        0 => [x, any(random)],
        1 => [x, random.pick(&[2.0, 10.0, 0.5])],
        2 => [x, random.near(1.0)],
        3 => {
            let root = f64::from(random.integer(2..=12));
            [(); 2].map(|()| root.powi(random.integer(1..=14)))
        }
        4 => [any(random).abs(), x],
        _ => [x, comparable(random, x).abs()],
    };
    [x, base, 0.0, 0.0]
}

/// An ordinate and an abscissa.
pub fn atan2(random: &mut Random, shape: Shape, y: f64) -> Arguments {
    let x = match random.integer(0..=3) {
        _ if shape == Shape::Everyday => everyday(y),
        _ if shape == Shape::OwnEdge => {
            let angle = random.uniform([-1.6, 1.6]);
            let slope = edges::angle(random, angle).tan();
            random.near(y / slope)
        }
        0 => any(random),
        1 => libm::ldexp(random.sign(), random.integer(-60..=60)),
        _ => comparable(random, y),
    };
    [y, x, 0.0, 0.0]
}

/// The components of a vector.
pub fn vector<const N: usize>(random: &mut Random, shape: Shape, x: f64) -> Arguments {
    let mut vector = [x, 0.0, 0.0, 0.0];
    for k in 1..N {
        vector[k] = match random.integer(0..=7) {
            _ if shape == Shape::Everyday => everyday(vector[k - 1]),
            0 => any(random),
            _ => comparable(random, x),
        };
    }
    if shape == Shape::OwnEdge && random.integer(0..=3) == 0 {
        // A Pythagorean triple, whose hypotenuse may be a float or a midpoint.
        let bits = random.pick(&[3, 13, 26, 27]);
        let [m, n] = [(); 2].map(|()| random.0.i64(1..1 << bits));
        let scale = random.pick(&[0, -30, -1074, 960]);
        vector = [m * m - n * n, 2 * m * n, 0, 0].map(|side| libm::ldexp(side as f64, scale));
    }
    vector
}

/// An order and an argument of the Bessel `function`.
pub fn order(
    random: &mut Random,
    shape: Shape,
    x: f64,
    function: fn(i32, f64) -> f64,
) -> Arguments {
    let highest = if shape == Shape::Everyday { 16 } else { random.pick(&[8, 8, 64, 200]) };
    let order = random.integer(-2..=highest);
    let x = match shape {
        Shape::OwnEdge => {
            let edge = edges::oscillation(random, x, |x| function(order, x));
            random.near(edge)
        }
        _ => x,
    };
    [order.into(), x, 0.0, 0.0]
}
