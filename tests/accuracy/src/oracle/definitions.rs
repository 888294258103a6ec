//! Each function twice: roughly in f64, for its special values, and in multiple precision.

use std::f64::consts::PI;

use dashu_float::ops::Abs;

use super::special::{self, Bessel};
use super::{Big, big, exponent, is_zero};

/// Right where the result is a NaN, a pole, an exact zero or a limit, and otherwise only rough.
type Plain = fn(&[f64]) -> f64;
/// `None` leaves the result to the plain function.
type Precise = fn(&[Big]) -> Option<Big>;

/// Whether a zero among `arguments` is an ordinary argument, and the rest are too.
pub fn takes_zero(name: &str, arguments: &[f64]) -> bool {
    if let ("jn" | "yn", &[_, x]) = (name, arguments) {
        return x != 0.0 && x.is_finite() && (name == "jn" || x > 0.0);
    }
    let is_sum = name.contains("norm") && !name.contains("cdf") || name.contains("hypot");
    (is_sum || ["midpoint", "fdim", "ldexp", "powi"].contains(&name))
        && arguments.iter().all(|x| x.is_finite())
        && arguments.iter().any(|&x| x != 0.0)
        && (name != "powi" || arguments[0] != 0.0)
}

pub fn find(name: &str) -> (Plain, Precise) {
    macro_rules! define {
        (|$($x:ident),+| $plain:expr, $precise:expr) => {(
            |arguments| {
                let &[$($x),+] = arguments else { panic!("wrong number of arguments") };
                $plain
            },
            |arguments| {
                let [$($x),+] = arguments else { panic!("wrong number of arguments") };
                $precise.into()
            },
        )};
    }
    match name {
        "sin" => define!(|x| x.sin(), x.sin()),
        "cos" => define!(|x| x.cos(), x.cos()),
        "tan" => define!(|x| x.tan(), x.tan()),
        "sinpi" => define!(|x| 0.0 * x, x.sin_pi()),
        "cospi" => define!(|x| if x == 0.0 { 1.0 } else { (0.0 * x).abs() }, x.cos_pi()),
        "to_degrees" => define!(|x| x, x * 180u8 / pi(x)),
        "to_radians" => define!(|x| x, x * pi(x) / 180u8),
        "asin" => define!(|x| x.asin(), x.asin()),
        "acos" => define!(|x| x.acos(), x.acos()),
        "atan" => define!(|x| x.atan(), x.atan()),
        "atan2" => define!(|y, x| y.atan2(x), atan2(y, x)),
        "exp" => define!(|x| x.exp(), exp(x)),
        "exp2" => define!(|x| x.exp2(), exp(&(x * like(2.0, x).ln()))),
        "exp10" => define!(|x| x.exp(), exp(&(x * like(10.0, x).ln()))),
        "expm1" => define!(|x| x.exp_m1(), clamp(x, -100.0, 2000.0).exp_m1()),
        "sinh" => define!(|x| x.sinh(), clamp(x, -2000.0, 2000.0).sinh()),
        "cosh" => define!(|x| x.cosh(), clamp(x, -2000.0, 2000.0).cosh()),
        "tanh" => define!(|x| x.tanh(), clamp(x, -50.0, 50.0).tanh()),
        "log" => define!(|x| x.ln(), x.ln()),
        "log2" => define!(|x| x.log2(), x.ln() / like(2.0, x).ln()),
        "log10" => define!(|x| x.log10(), x.ln() / like(10.0, x).ln()),
        "log1p" => define!(|x| x.ln_1p(), (*x > -Big::ONE).then(|| x.ln_1p())),
        "log_base" => define!(|x, b| x.ln() / b.ln(), (*b != Big::ONE).then(|| x.ln() / b.ln())),
        "asinh" => define!(|x| libm::asinh(x), x.asinh()),
        "acosh" => define!(|x| if x < 1.0 { f64::NAN } else { libm::acosh(x) }, x.acosh()),
        "atanh" => define!(|x| libm::atanh(x), (x.clone().abs() < Big::ONE).then(|| x.atanh())),
        "pow" | "powi" => define!(|x, y| x.powf(y), pow(x, y)),
        "sqrt" => define!(|x| x.sqrt(), x.sqrt()),
        "rsqrt" => define!(|x| 1.0 / x.sqrt(), 1u8 / x.sqrt()),
        "cbrt" => define!(|x| x.cbrt(), x.nth_root(3)),
        "rcbrt" => define!(|x| 1.0 / x.cbrt(), 1u8 / x.nth_root(3)),
        "hypot" | "norm3d" | "norm4d" | "norm" => (plain_norm, |v| Some(norm(v))),
        "rhypot" | "rnorm3d" | "rnorm4d" | "rnorm" => {
            (|v| 1.0 / plain_norm(v), |v| Some(1u8 / norm(v)))
        }
        "erf" => define!(|x| libm::erf(x), special::erf(&clamp(x, -7.0, 7.0))),
        "erfc" => define!(|x| libm::erfc(x), special::erfc(x)),
        "erfcx" => define!(|x| if x < 0.0 { -x } else { (-x).exp() }, special::erfcx(x)),
        "normcdf" => define!(|x| libm::erfc(-x) / 2.0, special::erfc(&(-x / root_two(x))) >> 1),
        "erfinv" => define!(|x| libm::atanh(x), special::erfinv(&exact(x), x.precision())),
        "erfcinv" => {
            define!(|x| rough_erfcinv(x), special::erfinv(&(1u8 - exact(x)), x.precision()))
        }
        "normcdfinv" => define!(
            |x| 0.0 - rough_erfcinv(2.0 * x),
            special::erfinv(&((exact(x) << 1) - 1u8), x.precision()).map(|z| z * root_two(x))
        ),
        "tgamma" => define!(|x| libm::tgamma(x), special::gamma(x)),
        "lgamma" => define!(|x| libm::lgamma(x), special::ln_gamma(x)),
        "j0" => define!(|x| libm::j0(x), Bessel::J.at(0, x)),
        "j1" => define!(|x| rough_jn(1, x), Bessel::J.at(1, x)),
        "y0" => define!(|x| libm::y0(x), Bessel::Y.at(0, x)),
        "y1" => define!(|x| libm::y1(x), Bessel::Y.at(1, x)),
        "cyl_bessel_i0" => define!(|x| x.cosh(), Bessel::I.at(0, &clamp(x, -730.0, 730.0))),
        "cyl_bessel_i1" => define!(|x| x.sinh(), Bessel::I.at(1, &clamp(x, -730.0, 730.0))),
        "jn" => define!(|n, x| rough_jn(n as i32, x), Bessel::J.at(integer(n), x)),
        "yn" => define!(|n, x| rough_yn(n as i32, x), Bessel::Y.at(integer(n), x)),
        "fmod" => define!(|x, y| x % y, x - exact(&quotient(x, y).trunc()) * y),
        "remainder" => define!(|x, y| libm::remainder(x, y), x - nearest(quotient(x, y)) * y),
        "rem_euclid" => define!(|x, y| x.rem_euclid(y), x - euclid(x, y) * y),
        "div_euclid" => define!(|x, y| x.div_euclid(y), euclid(x, y)),
        "midpoint" => define!(|x, y| x.midpoint(y), (exact(x) + y) >> 1),
        "fdim" => define!(|x, y| libm::fdim(x, y), (x > y).then(|| exact(x) - y)),
        "ldexp" => define!(|x, n| libm::ldexp(x, n as i32), ldexp(x, n)),
        "floor" => define!(|x| x.floor(), x.floor()),
        "ceil" => define!(|x| x.ceil(), x.ceil()),
        "trunc" => define!(|x| x.trunc(), x.trunc()),
        "round" => define!(|x| x.round(), x.round()),
        "rint" => define!(|x| x.round_ties_even(), nearest(x.clone())),
        "logb" => define!(|x| x.abs().log2().floor(), like(exponent(x) as f64, x)),
        "fract" => define!(|x| x.fract(), x - x.trunc()),
        _ => panic!("no definition of {name}"),
    }
}

/// `value` with the precision of `x`.
pub fn like(value: f64, x: &Big) -> Big {
    big(value, x.precision())
}

pub fn pi(x: &Big) -> Big {
    Big::pi(x.precision())
}

/// Keeps an argument to where a monotonic function still crosses rounding boundaries.
pub fn clamp(x: &Big, least: f64, greatest: f64) -> Big {
    x.clone().clamp(like(least, x), like(greatest, x))
}

pub fn exp(x: &Big) -> Big {
    clamp(x, -2000.0, 2000.0).exp()
}

/// A zero's sign is lost here, so on an axis the plain function picks the multiple of pi / 2.
fn atan2(y: &Big, x: &Big) -> Big {
    if !is_zero(y) {
        return y.atan2(x);
    }
    let sign = y.to_f64().value().atan2(-1.0) / PI;
    pi(y) * like(sign, y)
}

fn pow(x: &Big, y: &Big) -> Big {
    let magnitude = exp(&(y * x.clone().abs().ln()));
    let is_odd = !is_zero(&(y.clone() >> 1).fract());
    if *x < Big::ZERO && is_odd { -magnitude } else { magnitude }
}

fn root_two(x: &Big) -> Big {
    like(2.0, x).sqrt()
}

fn integer(n: &Big) -> i32 {
    n.to_f64().value() as i32
}

fn rough_erfcinv(x: f64) -> f64 {
    (2.0 - x).ln() - x.ln()
}

/// A zero has the sign that the symmetries in `n` and `x` give it.
fn rough_jn(n: i32, x: f64) -> f64 {
    let value = if x.is_nan() { x } else { f64::from(n == 0 && x == 0.0) };
    if n % 2 != 0 && (n < 0) != x.is_sign_negative() { -value } else { value }
}

fn rough_yn(n: i32, x: f64) -> f64 {
    if n < 0 && n % 2 != 0 { -libm::y0(x) } else { libm::y0(x) }
}

fn plain_norm(vector: &[f64]) -> f64 {
    vector.iter().fold(0.0, |norm, x| x.hypot(norm))
}

fn norm(vector: &[Big]) -> Big {
    vector.iter().map(Big::sqr).sum::<Big>().sqrt()
}

/// With enough bits for any sum or integer quotient of two floats.
fn exact(x: &Big) -> Big {
    x.clone().with_precision(4608).value()
}

fn quotient(x: &Big, y: &Big) -> Big {
    exact(x) / y
}

/// The nearest integer, ties to even.
fn nearest(x: Big) -> Big {
    let is_tie = x.fract().abs() == big(0.5, 64);
    exact(&if is_tie { (x >> 1).round() << 1 } else { x.round() })
}

fn euclid(x: &Big, y: &Big) -> Big {
    exact(&if *y > Big::ZERO { quotient(x, y).floor() } else { quotient(x, y).ceil() })
}

fn ldexp(x: &Big, n: &Big) -> Big {
    x.clone() << clamp(n, -5000.0, 5000.0).to_f64().value() as isize
}
