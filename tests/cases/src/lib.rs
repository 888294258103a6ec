//! Operands, weighted to where rounding goes wrong.
//!
//! A case depends only on its index, and has the same bits on a GPU and on the CPU. The first
//! cases of a family are all combinations of its edge values.

#![no_std]

/// A type that an operation takes or gives.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[expect(missing_docs, reason = "they are Rust's names")]
pub enum Type {
    F16,
    Bf16,
    F32,
    F64,
    I32,
    U32,
    I64,
    U64,
}

impl Type {
    /// The number of bits.
    pub const fn width(self) -> u32 {
        match self {
            Self::F16 | Self::Bf16 => 16,
            Self::F32 | Self::I32 | Self::U32 => 32,
            Self::F64 | Self::I64 | Self::U64 => 64,
        }
    }

    /// The bits of a float's significand, the implicit one included.
    pub const fn precision(self) -> Option<u32> {
        match self {
            Self::F16 => Some(11),
            Self::Bf16 => Some(8),
            Self::F32 => Some(24),
            Self::F64 => Some(53),
            _ => None,
        }
    }
}

/// How a case's operands are related.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Shape {
    /// The index itself, to try every encoding.
    Every,
    /// One operand.
    Single,
    /// One operand whose root is nearly representable.
    Square,
    /// Two operands that overlap or cancel.
    Terms,
    /// Two operands whose product is nearly representable, or nearly a tie.
    Factors,
    /// Two operands whose quotient is nearly representable.
    Ratio,
    /// Two factors, and a term that overlaps or cancels their product.
    Fused,
}

/// An endless sequence of cases.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Family {
    /// How the operands are related.
    pub shape: Shape,
    /// The type of each.
    pub operand: Type,
}

/// Both signs of five exponents with three fractions each.
const EDGES: u64 = 30;

impl Family {
    /// How many cases at the start are combinations of edge values.
    pub fn edge_cases(self) -> u64 {
        match self.shape {
            Shape::Every => 0,
            Shape::Single | Shape::Square => EDGES,
            Shape::Terms | Shape::Factors | Shape::Ratio => EDGES * EDGES,
            Shape::Fused => EDGES * EDGES * EDGES,
        }
    }

    /// The operands of a case. Those that the shape does not use are arbitrary.
    pub fn case(self, index: u64) -> [u64; 3] {
        if self.shape == Shape::Every {
            return [index, 0, 0];
        }
        let width = self.operand.width();
        let mut random = Random(mix(index));
        let Some(precision) = self.operand.precision() else {
            return [random.integer(width), 0, 0];
        };
        let mut floats = Floats { random, width, precision };
        if index < self.edge_cases() {
            let edge = |place: u64| floats.edge(index / place % EDGES);
            return [edge(1), edge(EDGES), edge(EDGES * EDGES)];
        }
        match self.shape {
            _ if floats.random.one_in(4) => [floats.any(), floats.any(), floats.any()],
            Shape::Every | Shape::Single => [floats.any(), 0, 0],
            Shape::Square => [floats.square(), 0, 0],
            Shape::Terms => floats.terms(),
            Shape::Factors | Shape::Fused => floats.fused(),
            Shape::Ratio => floats.ratio(),
        }
    }
}

/// SplitMix64's bijection, in which every bit affects every other.
#[inline]
pub fn mix(x: u64) -> u64 {
    let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}

/// `count` low bits, for `count` from 1 to 64.
fn ones(count: u32) -> u64 {
    u64::MAX >> (64 - count)
}

/// The inverse of an odd `x` modulo 2^64. Each Newton step doubles the correct bits.
fn inverse(x: u64) -> u64 {
    (0..5).fold(x, |y, _| y.wrapping_mul(2u64.wrapping_sub(x.wrapping_mul(y))))
}

struct Random(u64);

impl Random {
    fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        mix(self.0)
    }

    fn below(&mut self, end: u32) -> u32 {
        (((self.word() >> 32) * u64::from(end)) >> 32) as u32
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.below(count) == 0
    }

    fn between(&mut self, low: i32, high: i32) -> i32 {
        low + self.below((high - low + 1) as u32) as i32
    }

    /// `x` or a neighbour of it.
    fn near(&mut self, x: u64) -> u64 {
        x.wrapping_add_signed((self.between(-1, 1) * self.between(0, 2)).into())
    }

    /// A positive or negative number whose length, of at most `bits`, is uniform.
    fn small(&mut self, bits: u32) -> u64 {
        (self.word().cast_signed() >> (63 - self.below(bits))).cast_unsigned()
    }

    /// `count` bits, often with long runs of zeros or ones, which make ties and carries.
    fn pattern(&mut self, count: u32) -> u64 {
        let tail = ones(1 + self.below(count));
        let bits = match self.below(6) {
            0 => self.word(),
            1 => self.word() & !tail,
            2 => self.word() | tail,
            3 => tail ^ ones(1 + self.below(count)),
            4 => self.small(count),
            _ => 0,
        };
        self.near(bits) & ones(count)
    }

    fn integer(&mut self, width: u32) -> u64 {
        let length = 1 + self.below(width);
        let magnitude = self.pattern(length) | u64::from(!self.one_in(8)) << (length - 1);
        (if self.one_in(3) { magnitude.wrapping_neg() } else { magnitude }) & ones(width)
    }
}

/// Draws encodings of one format.
struct Floats {
    random: Random,
    width: u32,
    precision: u32,
}

impl Floats {
    fn bias(&self) -> i32 {
        (1 << (self.width - self.precision - 1)) - 1
    }

    fn edge(&self, index: u64) -> u64 {
        let bias = self.bias() as u64;
        let field = [0, 1, bias, 2 * bias, 2 * bias + 1][(index / 6) as usize];
        let fraction = [0, 1, ones(self.precision - 1)][(index / 2 % 3) as usize];
        (index % 2) << (self.width - 1) | field << (self.precision - 1) | fraction
    }

    /// A number of either sign with the leading bits of `digits`, the first worth 2^`exponent`.
    fn number(&mut self, digits: u128, exponent: i32) -> u64 {
        let significand = (digits << (digits | 1).leading_zeros() >> (128 - self.precision)) as u64;
        let magnitude = match exponent.min(self.bias()) + self.bias() {
            field @ 1.. => ((field as u64 - 1) << (self.precision - 1)) + significand,
            field => significand >> (1 - field).min(63),
        };
        (self.random.word() & 1) << (self.width - 1) | magnitude
    }

    fn near(&mut self, bits: u64) -> u64 {
        self.random.near(bits) & ones(self.width)
    }

    fn significand(&mut self) -> u64 {
        1 << (self.precision - 1) | self.random.pattern(self.precision - 1)
    }

    /// Often one where this format, a narrower one or an integer type runs out.
    fn exponent(&mut self) -> i32 {
        let (bias, precision) = (self.bias(), self.precision as i32);
        let landmark = match self.random.below(12) {
            0..3 => return self.random.between(-bias - precision, bias),
            3 => return self.random.between(-bias - precision, 2 * precision - bias),
            4 | 5 => return self.random.between(-26, 66),
            6 => return self.random.between(-152, -124),
            7 | 8 => -bias,
            9 => bias,
            _ => [-127, -25, -15, 0, 15, 31, 63, 127][self.random.below(8) as usize],
        };
        landmark + self.random.between(-1, 1)
    }

    fn with_exponent(&mut self, exponent: i32) -> u64 {
        let significand = self.significand();
        self.number(significand.into(), exponent)
    }

    fn any(&mut self) -> u64 {
        match self.random.below(16) {
            0 => {
                let index = self.random.below(EDGES as u32);
                self.edge(index.into())
            }
            1 | 2 => self.random.word() & ones(self.width),
            _ => {
                let exponent = self.exponent();
                self.with_exponent(exponent)
            }
        }
    }

    fn terms(&mut self) -> [u64; 3] {
        let (exponent, reach) = (self.exponent(), self.precision as i32 + 3);
        let (a, offset) = (self.with_exponent(exponent), self.random.between(-reach, reach));
        let b = match self.random.below(4) {
            0 => self.near(a ^ 1 << (self.width - 1)),
            1 => self.with_exponent(exponent),
            _ => self.with_exponent(exponent + offset),
        };
        [a, b, 0]
    }

    /// Two significands whose product is exact, or close to a boundary of rounding.
    fn factors(&mut self) -> (u128, u128) {
        let (precision, x) = (self.precision, self.significand());
        let leading = 1 << (precision - 1);
        let (x, y) = match self.random.below(5) {
            0 => (x, self.significand()),
            1 => {
                let cut = 1 + self.random.below(precision - 1);
                (x >> cut, self.significand() >> (precision - cut))
            }
            // The product is nearly a power of two.
            2 => (x, self.random.near((leading as f64 / x as f64 * (2 * leading) as f64) as u64)),
            // The lower half of the product is a small number, or that plus a half.
            _ => {
                let x = self.random.word() & ones(precision) | leading | 1;
                let half = self.random.word() << (precision - 2);
                let low = self.random.small(precision / 3).wrapping_add(half);
                (x, low.wrapping_mul(inverse(x)) & ones(precision) | leading)
            }
        };
        (x.into(), y.into())
    }

    /// Two exponents of the format that add up to `sum`.
    fn split(&mut self, sum: i32) -> (i32, i32) {
        let bias = self.bias();
        let part = self.random.between(sum.max(0) - bias - 3, sum.min(0).max(-2 * bias) + bias);
        (part, sum - part)
    }

    fn fused(&mut self) -> [u64; 3] {
        let ((x, y), exponent) = (self.factors(), self.exponent());
        let (first, second) = self.split(exponent);
        let carry = ((x * y).ilog2() - x.ilog2() - y.ilog2()) as i32;
        let reach = 2 * self.precision as i32 + 3;
        let offset = self.random.between(-reach, reach);
        let term = match self.random.below(8) {
            0 => self.any(),
            1..4 => {
                let product = self.number(x * y, exponent + carry);
                self.near(product)
            }
            _ => self.with_exponent(exponent + offset),
        };
        [self.number(x, first), self.number(y, second), term]
    }

    fn ratio(&mut self) -> [u64; 3] {
        let ((x, y), exponent) = (self.factors(), self.exponent());
        let (first, second) = self.split(exponent);
        let dividend = self.number(x * y, first);
        [self.near(dividend), self.number(x, -second), 0]
    }

    fn square(&mut self) -> u64 {
        let root = if self.random.one_in(2) {
            self.significand()
        } else {
            // Lifts a root of `low` one bit at a time, so that its square ends in that number.
            let low = self.random.small(self.precision / 2) << 3 | 1;
            let lift = |root: u64, bit: u32| root | (root.wrapping_mul(root) ^ low) >> 1 & 1 << bit;
            (2..self.precision).fold(1, lift) | 1 << (self.precision - 1)
        };
        let (square, exponent) = (u128::from(root) * u128::from(root), self.exponent());
        let square = self.number(square, exponent & !1 | square.ilog2() as i32 & 1);
        self.near(square) & ones(self.width - 1)
    }
}
