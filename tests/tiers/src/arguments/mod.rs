//! Seeded arguments: everyday ones, and those where an error bound is most likely to fail.

pub mod edges;
pub mod several;

use std::ops::RangeInclusive;

/// The arguments of a function, followed by zeros.
pub type Arguments = [f64; 4];

/// A source of seeded numbers.
pub struct Random(fastrand::Rng);

impl Random {
    /// The same `seed` gives the same numbers.
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15)))
    }

    fn integer(&mut self, range: RangeInclusive<i32>) -> i32 {
        self.0.i32(range)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())]
    }

    fn sign(&mut self) -> f64 {
        self.pick(&[1.0, -1.0])
    }

    /// Even a result near zero has a whole random significand.
    fn uniform(&mut self, [low, high]: [f64; 2]) -> f64 {
        let x = low + (high - low) * self.0.f64();
        f64::from_bits(x.to_bits() ^ self.0.u64(..1 << 20))
    }

    /// A positive number with any of these exponents.
    fn log_uniform(&mut self, exponents: RangeInclusive<i32>) -> f64 {
        libm::ldexp(self.uniform([1.0, 2.0]), self.integer(exponents))
    }

    /// `x` itself, or a few ulps from it, or up to 2^44 ulps from it.
    fn near(&mut self, x: f64) -> f64 {
        let bits = if self.0.bool() { self.integer(0..=2) } else { self.integer(3..=44) };
        if x == 0.0 {
            return self.sign() * self.log_uniform(-60..=-8);
        }
        f64::from_bits(x.to_bits().wrapping_add_signed(self.0.i64(-1 << bits..=1 << bits)))
    }
}

/// A kind of argument.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Uniform in the range of the benchmarks.
    Everyday,
    /// Uniform where the result neither overflows nor is constant.
    Wide,
    /// Log-uniform over all of f64.
    AnySize,
    /// Log-uniform from where the first term of a series is enough to where the last is.
    Moderate,
    /// Near 1, a zero, a pole, or where the result overflows or underflows; and special values.
    Landmark,
    /// Near a multiple of a power of two, or with a significand that is.
    BinaryEdge,
    /// Near the edge of a table entry that the function's own reduction would choose.
    OwnEdge,
}

impl Shape {
    /// Each shape, as often as it is drawn.
    pub const MIX: [Self; 16] = {
        use Shape::*;
        [
            Everyday, OwnEdge, Moderate, BinaryEdge, Everyday, OwnEdge, Wide, Landmark, //
            Everyday, OwnEdge, Moderate, BinaryEdge, Everyday, OwnEdge, AnySize, Landmark,
        ]
    };
}

const SPECIAL: [f64; 8] =
    [0.0, 1.0, 2.0, 5e-324, f64::MIN_POSITIVE, f64::MAX, f64::INFINITY, f64::NAN];

/// Where the first argument of a function is drawn.
#[derive(Clone, Copy)]
pub struct Domain {
    /// See [`Shape::Everyday`].
    pub everyday: [f64; 2],
    /// See [`Shape::Wide`].
    pub wide: [f64; 2],
    /// Outside this range the result is NaN, and few arguments are drawn.
    pub defined: [f64; 2],
    /// See [`Shape::Landmark`]. Both signs of each are used.
    pub landmarks: &'static [f64],
    /// Moves a number to a table edge nearby.
    pub edge: fn(&mut Random, f64) -> f64,
    /// Draws the other arguments, and may change the first to suit them.
    pub complete: fn(&mut Random, Shape, f64) -> Arguments,
}

impl Domain {
    /// A function of one argument, which may be any number.
    pub const fn new(
        everyday: [f64; 2],
        wide: [f64; 2],
        edge: fn(&mut Random, f64) -> f64,
    ) -> Self {
        let defined = [f64::NEG_INFINITY, f64::INFINITY];
        Self {
            everyday,
            wide,
            defined,
            landmarks: &[],
            edge,
            complete: |_, _, x| [x, 0.0, 0.0, 0.0],
        }
    }

    /// Arguments of the given shape.
    pub fn draw(&self, random: &mut Random, shape: Shape) -> Arguments {
        let mut x = self.first(random, shape);
        for _ in 0..4 {
            if shape != Shape::Landmark && !(self.defined[0]..=self.defined[1]).contains(&x) {
                x = self.first(random, shape);
            }
        }
        (self.complete)(random, shape, x)
    }

    fn first(&self, random: &mut Random, shape: Shape) -> f64 {
        let sign = if self.defined[0] < 0.0 { random.sign() } else { 1.0 };
        match shape {
            Shape::Everyday => random.uniform(self.everyday),
            Shape::Wide => random.uniform(self.wide),
            Shape::AnySize => sign * random.log_uniform(-1074..=1023),
            Shape::Moderate => {
                let reach = random.pick(&[4, 12, 32, 70]);
                sign * random.log_uniform(-reach..=reach)
            }
            Shape::Landmark => {
                let point = match random.integer(0..=15) {
                    0 => return random.sign() * random.pick(&SPECIAL),
                    1 => random.pick(&SPECIAL),
                    2..=4 => libm::ldexp(1.0, random.integer(-64..=64)),
                    8.. if !self.landmarks.is_empty() => random.pick(self.landmarks),
                    _ => 1.0,
                };
                sign * random.near(point)
            }
            Shape::BinaryEdge | Shape::OwnEdge => {
                use Shape::*;
                let around = random.pick(&[Everyday, Everyday, Everyday, Wide, Moderate, Moderate]);
                let x = self.first(random, around);
                let edge = if shape == OwnEdge { self.edge } else { edges::binary };
                let edge = edge(random, x);
                random.near(edge)
            }
        }
    }
}
