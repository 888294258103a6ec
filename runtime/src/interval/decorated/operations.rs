//! Each operation gives the bare one's numbers, with the least of its operands' decorations and its own.

use core::ops::{Add, Div, Mul, Neg, Rem, Sub};

use super::Decorated;
use super::Decoration::{self, Com, Dac, Def, Trv};
use crate::{Float, Interval, gpu_math};

/// After the `=` comes the operation's own decoration, from its bare operands and `$result`.
/// It need not allow for an operand that is empty, or for anything unbounded.
macro_rules! operations {
    (|$x:ident, $result:ident| $($name:ident($($y:ident),*) = $decoration:expr;)*) => {
        #[gpu_math(rounding = "rn")]
        impl<F: Float> Decorated<F> {$(
            #[doc = concat!("As [`Interval::", stringify!($name), "`].")]
            #[inline]
            pub fn $name(self $(, $y: Self)*) -> Self {
                let lacking = self.lacking() $(| $y.lacking())*;
                let $x = self.bare;
                $(let $y = $y.bare;)*
                let $result = Interval::$name($x $(, $y)*);
                Self::result($result, lacking | Decoration::lacking($decoration))
            }
        )*}
    };
    (continuous: $($name:ident)*) => {
        operations! { |x, result| $($name() = Com;)* }
    };
}

operations!(continuous: abs square cbrt exp exp2 exp10 exp_m1 erf erfc normcdf);
operations!(continuous: sin cos sinpi cospi atan sinh cosh tanh asinh to_degrees to_radians);

operations! { |x, result|
    mul_add(factor, addend) = Com;
    min(other) = Com;
    max(other) = Com;
    hypot(other) = Com;

    recip() = if_in_domain(x.certainly_ne(F::ZERO));
    sqrt() = if_in_domain(x.lo >= F::ZERO);
    rsqrt() = if_in_domain(x.lo > F::ZERO);
    ln() = if_in_domain(x.lo > F::ZERO);
    log2() = if_in_domain(x.lo > F::ZERO);
    log10() = if_in_domain(x.lo > F::ZERO);
    ln_1p() = if_in_domain(x.lo > -F::ONE);
    log(base) = if_in_domain(x.lo > F::ZERO && base.lo > F::ZERO && base.certainly_ne(F::ONE));
    powf(y) = if_in_domain(x.lo > F::ZERO || x.lo == F::ZERO && y.lo > F::ZERO);
    asin() = if_in_domain(x.magnitude() <= F::ONE);
    acos() = if_in_domain(x.magnitude() <= F::ONE);
    acosh() = if_in_domain(x.lo >= F::ONE);
    atanh() = if_in_domain(x.magnitude() < F::ONE);
    // No float is so near a pole that its tangent overflows.
    tan() = if_in_domain(result.is_common());
    atan2(other) = of_angle(x, other);

    sign() = of_steps(x, result, |end| end == F::ZERO);
    floor() = of_steps(x, result, |end| end == end.floor());
    ceil() = of_steps(x, result, |end| end == end.ceil());
    trunc() = of_steps(x, result, |end| end == end.trunc() && end != F::ZERO);
    round() = of_steps(x, result, is_tie);
    round_ties_even() = of_steps(x, result, is_tie);

    // A set operation is no function of numbers.
    intersection(other) = Trv;
}

#[inline]
fn if_in_domain(is_in_domain: bool) -> Decoration {
    if is_in_domain { Com } else { Trv }
}

/// That of a function that is constant between its jumps. If it is constant on `x`, only an end can be one.
#[inline]
fn of_steps<F: Float>(
    x: Interval<F>,
    result: Interval<F>,
    is_jump: impl Fn(F) -> bool,
) -> Decoration {
    match result.is_point() {
        true if is_jump(x.lo) || is_jump(x.hi) => Dac,
        true => Com,
        false => Def,
    }
}

#[inline]
#[gpu_math(rounding = "rn")]
fn is_tie<F: Float>(x: F) -> bool {
    x.fract().abs() == F::from(0.5f32)
}

/// The angle jumps at the negative axis, where it has the value that it nears from above.
#[inline]
#[gpu_math(rounding = "rn")]
fn of_angle<F: Float>(y: Interval<F>, x: Interval<F>) -> Decoration {
    match y.contains(F::ZERO) && x.lo <= F::ZERO {
        true if x.hi >= F::ZERO => Trv,
        true if y.lo < F::ZERO => Def,
        true => Dac,
        false => Com,
    }
}

impl<F: Float> Decorated<F> {
    /// As [`Interval::powi`].
    #[inline]
    pub fn powi(self, n: i32) -> Self {
        let own = if_in_domain(n >= 0 || self.bare.certainly_ne(F::ZERO));
        Self::result(self.bare.powi(n), self.lacking() | own.lacking())
    }

    /// As [`Interval::sin_cos`].
    #[inline]
    pub fn sin_cos(self) -> (Self, Self) {
        let (sin, cos) = self.bare.sin_cos();
        (Self::result(sin, self.lacking()), Self::result(cos, self.lacking()))
    }

    /// As [`Interval::fract`].
    #[inline]
    pub fn fract(self) -> Self {
        Self::result(self.bare.fract(), self.trunc().lacking())
    }

    /// As [`Interval::hull`]. Like `intersection`, it is no function of numbers, and so gives `Trv`.
    #[inline]
    pub fn hull(self, other: Self) -> Self {
        let decoration = self.decoration().min(other.decoration()).min(Trv);
        Self::with_decoration(self.bare.hull(other.bare), decoration)
    }

    /// As [`Interval::div_extended`]. The first piece has the decoration of `self / divisor`.
    #[inline]
    pub fn div_extended(self, divisor: Self) -> (Self, Self) {
        let (first, second) = self.bare.div_extended(divisor.bare);
        let lacking = self.lacking() | divisor.lacking() | of_quotient(divisor).lacking();
        (Self::result(first, lacking), Self::result(second, lacking | Trv.lacking()))
    }
}

#[inline]
fn of_quotient<F: Float>(divisor: Decorated<F>) -> Decoration {
    if_in_domain(divisor.bare.certainly_ne(F::ZERO))
}

macro_rules! operators {
    (|$x:ident, $y:ident| $($operator:ident $method:ident = $decoration:expr;)*) => {$(
        impl<F: Float> $operator for Decorated<F> {
            type Output = Self;

            #[inline]
            fn $method(self, $y: Self) -> Self {
                let $x = self;
                let lacking = $x.lacking() | $y.lacking() | $decoration.lacking();
                Self::result($operator::$method($x.bare, $y.bare), lacking)
            }
        }
    )*};
}

operators! { |x, y|
    Add add = Com;
    Sub sub = Com;
    Mul mul = Com;
    Div div = of_quotient(y);
    Rem rem = (x / y).trunc().decoration();
}

impl<F: Float> Neg for Decorated<F> {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { bare: -self.bare, ..self }
    }
}
