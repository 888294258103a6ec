//! Measures the errors of the first two tiers against the last, as shares of their bounds.
//! No sweep covers two arguments, so for those functions this is what the bounds rest on.
//!
//! Each guess is made with the CPU's seeds, and with the GPU's, as wrong as NVIDIA allows them to be.

extern crate std;

use std::println;
use std::vec::Vec;

use super::guess::Guess;
use super::unbounded::Unbounded;
use crate::backend::approximate::skew::Skew;
use crate::math::estimate::Estimate;
use crate::math::fused::with_fma;
use crate::math::samples::{SAMPLES, spread, unusual};
use crate::math::single::FirstTier;
use crate::math::wide::{Double, Wide, two_to};
use crate::math::*;
use crate::ops;
use crate::policy::{Ftz, Policy, Rd, Rn, Ru, Rz};

/// Whether the guess gives a result under `P`, which must then be the right one.
fn answers<P: Policy>(guess: Guess, truth: Estimate<Double>, x: &[f32]) -> bool {
    let expected = ops::narrow::<P>(truth.to_odd()).to_bits();
    guess.round::<P>().inspect(|result| assert_eq!(result.to_bits(), expected, "{x:?}")).is_some()
}

/// The error of a guess, as a share of its bound.
fn share_of_bound(guess: Guess, truth: Estimate<Double>) -> f64 {
    let unit = f64::from(f32::from_bits(guess.scale.apply(1.0).to_bits() ^ guess.sign));
    let truth = truth.value.times_power(two_to(truth.scale.clamp(-900, 900)) / unit);
    let error = (truth - f64::from(guess.value.hi) - f64::from(guess.value.lo)).hi().abs();
    if error == 0.0 { 0.0 } else { error / (f64::from(guess.size) * f64::from(guess.ratio)).abs() }
}

/// The same for an estimate in f64. Those that stand for a number just beside a float have no bound.
fn share_of_first_bound(first: Estimate<f64>, truth: Estimate<Double>) -> f64 {
    let result = truth.to_odd().abs();
    if !(first.error() > 0.0 && result > two_to(-151) && result < two_to(129)) {
        return 0.0;
    }
    let truth = truth.value.times_power(two_to(truth.scale - first.scale));
    (truth - first.value).hi().abs() / first.error()
}

/// The close calls that the sweep recorded for the function that this `test` is of.
fn hard_cases<const N: usize>(test: &str) -> Vec<[f32; N]> {
    let ranges = ["huge_", "large_", "low_", "negative_"];
    let name = match ranges.iter().fold(test, |name, range| name.trim_start_matches(range)) {
        "exp_m1" => "expm1",
        "ln" => "log",
        "ln_1p" => "log1p",
        "log" => "log_base",
        "i0" => "cyl_bessel_i0",
        "i1" => "cyl_bessel_i1",
        "pow_near_one" | "pow_of_integer" => "pow",
        name => name,
    };
    let mut lines = include_str!("../../../../tests/accuracy/recorded.txt").lines();
    let line =
        lines.find(|line| line.split(' ').next() == Some(name)).expect("a recorded function");
    // The other words are digests, which are longer than an f32.
    let float = |word: &str| u32::from_str_radix(word, 16).ok().filter(|_| word.len() == 8);
    let case = |word: &str| word.split(',').map(float).collect::<Option<Vec<_>>>()?.try_into().ok();
    line.split(' ').filter_map(case).map(|bits: [u32; N]| bits.map(f32::from_bits)).collect()
}

/// Checks that every guess and estimate keeps its bound with a margin, and that few `typical` ones fail.
fn check<const N: usize>(
    test: &str,
    quick: impl Fn([f32; N]) -> Guess,
    first: impl Fn([f64; N]) -> Estimate<f64>,
    wide: impl Fn([f64; N]) -> Estimate<Double>,
    typical: [(f64, f64); N],
) {
    let streams = [2, 3, 5, 7];
    let usual = |i| core::array::from_fn(|k| spread(i, streams[k], typical[k]) as f32);
    let odd = |i| core::array::from_fn(|k| unusual(i, streams[k]));
    let share = |x: [f32; N], truth| {
        let guess = quick(x);
        let modes = [answers::<Rn>, answers::<Rz>, answers::<Ru>, answers::<Rd>];
        let is_used = modes.iter().filter(|answers| answers(guess, truth, &x)).count() > 0;
        let share = if is_used { share_of_bound(guess, truth).abs() } else { 0.0 };
        // Where a function has levelled off, its argument is clamped.
        let is_clamped = || {
            let further = quick(x.map(|x| 1.01 * x)).value;
            (further.hi, further.lo) == (guess.value.hi, guess.value.lo)
        };
        if share > 0.5 && is_clamped() { 0.0 } else { share }
    };

    let sampled = (0..SAMPLES).flat_map(|i| [usual(i), odd(i)]).zip((0..).map(Skew::varied));
    let hard = hard_cases(test).into_iter().flat_map(|x| Skew::extremes().map(move |it| (x, it)));
    let mut worst = [(0.0, [0.0; N]); 3];
    for (x, skew) in sampled.chain(hard) {
        let truth = wide(x.map(f64::from));
        let in_f64 = share_of_first_bound(first(x.map(f64::from)), truth);
        let shares = [in_f64, share(x, truth), skew.apply(|| share(x, truth))];
        for (worst, share) in worst.iter_mut().zip(shares) {
            *worst = if share.total_cmp(&worst.0).is_gt() { (share, x) } else { *worst };
        }
    }
    for (how, (share, x)) in ["in f64", "with the CPU's seeds", "with a GPU's"].iter().zip(worst) {
        println!("{test} {how}: {share:.3} of the bound at {x:?}");
        assert!(share < 0.9);
    }
    let is_declined =
        |&i: &u32| Skew::varied(i.into()).apply(|| quick(usual(i))).round::<Rd>().is_none();
    let declined = (0..SAMPLES).filter(is_declined).count();
    println!("{test}: {declined} of {SAMPLES} declined");
    assert!(declined < SAMPLES as usize / 200);
}

macro_rules! tests {
    ($($name:ident($($x:ident in $typical:expr),+) = $quick:expr, $wide:expr;)*) => {$(
        #[test]
        fn $name() {
            check(stringify!($name), |[$($x),+]| $quick, |[$($x),+]| $wide, |[$($x),+]| $wide, [$($typical),+]);
        }
    )*};
    ($($module:ident::$name:ident on $typical:expr;)*) => {
        tests!($($name(x in $typical) = quick::$name(x), $module::$name(x);)*);
    };
}

const TEN: (f64, f64) = (-10.0, 10.0);
const UNIT: (f64, f64) = (-1.0, 1.0);

tests! {
    trig::sin on TEN;
    trig::cos on TEN;
    trig::tan on TEN;
    trig::sinpi on TEN;
    trig::cospi on TEN;
    trig::to_degrees on TEN;
    trig::to_radians on TEN;
    inverse_trig::asin on UNIT;
    inverse_trig::acos on UNIT;
    inverse_trig::atan on TEN;
    exp::exp on (-70.0, 70.0);
    exp::exp2 on (-100.0, 100.0);
    exp::exp10 on (-30.0, 30.0);
    exp::exp_m1 on (-20.0, 20.0);
    exp::sinh on TEN;
    exp::cosh on TEN;
    exp::tanh on TEN;
    log::ln on (0.5, 2.0);
    log::log2 on (0.5, 2.0);
    log::log10 on (0.5, 2.0);
    log::ln_1p on (-0.5, 10.0);
    log::asinh on TEN;
    log::acosh on (1.0, 10.0);
    log::atanh on UNIT;
    root::cbrt on TEN;
    root::rcbrt on TEN;
    root::rsqrt on (0.01, 100.0);
    erf::erf on (-5.0, 5.0);
    erf::erfc on (-5.0, 9.0);
    erf::erfcx on (-9.0, 20.0);
    erf::normcdf on (-12.0, 7.0);
    erf::erfinv on UNIT;
    erf::erfcinv on (0.0, 2.0);
    erf::normcdfinv on (0.0, 1.0);
    gamma::lgamma on (0.1, 30.0);
    gamma::tgamma on (0.1, 35.0);
    bessel::j0 on (0.0, 62.0);
    bessel::j1 on (0.0, 62.0);
    bessel::y0 on (0.0, 63.0);
    bessel::y1 on (0.0, 63.0);
    bessel::i0 on (0.0, 90.0);
    bessel::i1 on (0.0, 90.0);
}

tests! {
    pow(x in (0.1, 10.0), y in TEN) = quick::pow(x, y), pow::pow((x, y));
    pow_near_one(x in (0.99, 1.01), y in (-1e2, 1e2)) = quick::pow(x, y), pow::pow((x, y));
    pow_of_integer(x in TEN, n in (5.0, 9.0)) = quick::pow(x, n.ceil()), pow::pow((x, n.ceil()));
    log(x in (0.1, 10.0), base in (2.0, 10.0)) = quick::log(x, base), log::log((x, base));
    atan2(y in TEN, x in TEN) = quick::atan2(y, x), inverse_trig::atan2((y, x));
    hypot(x in TEN, y in TEN) = quick::hypot(x, y), norm::hypot((x, y));
    norm(x in TEN, y in TEN, z in TEN, w in TEN) = quick::norm([x, y, z, w]), norm::norm([x, y, z, w]);
    rnorm(x in TEN, y in TEN, z in TEN, w in TEN) = quick::rnorm([x, y, z, w]), norm::rnorm([x, y, z, w]);
}

const LARGE: (f64, f64) = (400.0, 1e7);
const ORDERS: (f64, f64) = (-128.9, 128.9);

tests! {
    large_sin(x in LARGE) = quick::far_sin(x), trig::sin(x);
    large_cos(x in LARGE) = quick::far_cos(x), trig::cos(x);
    large_tan(x in LARGE) = quick::far_tan(x), trig::tan(x);
    large_cbrt(x in (1e36, 3e38)) = quick::cbrt(x), root::cbrt(x);
    large_rcbrt(x in (1e36, 3e38)) = quick::rcbrt(x), root::rcbrt(x);
    large_j0(x in (60.0, 200.0)) = quick::j0(x), bessel::j0(x);
    large_j1(x in (-200.0, -60.0)) = quick::j1(x), bessel::j1(x);
    large_y0(x in (60.0, 1e4)) = quick::y0(x), bessel::y0(x);
    large_y1(x in (60.0, 200.0)) = quick::y1(x), bessel::y1(x);
    huge_j0(x in (1e24, 3e38)) = quick::j0(x), bessel::j0(x);
    low_lgamma(x in (-1e-5, 1e-5)) = quick::extreme_lgamma(x), gamma::lgamma(x);
    low_tgamma(x in (-1e-4, 1e-4)) = quick::tiny_tgamma(x), gamma::tgamma(x);
    negative_lgamma(x in (-40.0, 0.0)) = quick::far_lgamma(x), gamma::lgamma(x);
    large_negative_lgamma(x in (-1e4, 0.0)) = quick::far_lgamma(x), gamma::lgamma(x);
    large_lgamma(x in (3e6, 3e7)) = quick::extreme_lgamma(x), gamma::lgamma(x);
    low_erfcinv(x in (0.0, 9e-10)) = quick::far_erfcinv(x), erf::erfcinv(x);
    low_normcdfinv(x in (0.0, 1e-40)) = quick::far_normcdfinv(x), erf::normcdfinv(x);
    low_y0(x in (0.0, 9e-4)) = quick::far_y0(x), bessel::y0(x);
    low_y1(x in (0.0, 9e-4)) = quick::far_y1(x), bessel::y1(x);
    low_jn(n in TEN, x in (-30.0, 30.0)) = quick::jn(n as i32, x), bessel_order::jn((n as i32, x));
    low_yn(n in TEN, x in (0.1, 30.0)) = quick::yn(n as i32, x), bessel_order::yn((n as i32, x));
    jn(n in ORDERS, x in (60.0, 200.0)) = quick::jn(n as i32, x), bessel_order::jn((n as i32, x));
    yn(n in ORDERS, x in (60.0, 200.0)) = quick::yn(n as i32, x), bessel_order::yn((n as i32, x));
}

/// Checks a second attempt in every policy, and that it settles nearly all of the `tail`.
fn check_far(far: fn(f32) -> Unbounded, wide: fn(f64) -> Estimate<Double>, tail: (f64, f64)) {
    fn answers<P: Policy>(guess: Unbounded, truth: f64, x: f32) -> bool {
        let expected = ops::narrow::<P>(truth).to_bits();
        guess.round::<P>().inspect(|y| assert_eq!(y.to_bits(), expected, "{x:?}")).is_some()
    }
    let plain = [answers::<Rn>, answers::<Rz>, answers::<Ru>, answers::<Rd>];
    let flushed = [answers::<Ftz<Rn>>, answers::<Ftz<Rz>>, answers::<Ftz<Ru>>, answers::<Ftz<Rd>>];
    let declined = |x: f32| {
        let (guess, truth) = (far(x), wide(x.into()).to_odd());
        plain.iter().chain(&flushed).filter(|answers| !answers(guess, truth, x)).count()
    };
    (0..SAMPLES).map(|i| unusual(i, 2)).filter(|x| x.is_finite()).for_each(|x| _ = declined(x));
    let count: usize = (0..SAMPLES).map(|i| declined(spread(i, 2, tail) as f32)).sum();
    assert!(count < 8 * SAMPLES as usize / 200, "{count} declined");
}

#[test]
fn results_that_underflow_or_overflow() {
    check_far(quick::far_exp, exp::exp, (-120.0, 120.0));
    check_far(quick::far_exp2, exp::exp2, (-170.0, 170.0));
    check_far(quick::far_exp10, exp::exp10, (-50.0, 50.0));
    check_far(quick::far_erfc, erf::erfc, (9.0, 12.0));
    check_far(quick::far_normcdf, erf::normcdf, (-16.0, -12.0));
    check_far(quick::far_erfcx, erf::erfcx, (1e30, 3e38));
    check_far(quick::far_tgamma, gamma::tgamma, (-45.0, 0.0));
    const TINY: (f64, f64) = (-1e-37, 1e-37);
    check_far(quick::far_erf, erf::erf, TINY);
    check_far(quick::far_erfinv, erf::erfinv, TINY);
    check_far(quick::far_sinpi, trig::sinpi, TINY);
    check_far(quick::far_to_degrees, trig::to_degrees, TINY);
    check_far(quick::far_to_radians, trig::to_radians, TINY);
}

/// Sampling misses these: the floats under the end of a first piece, and large low parts.
#[test]
fn rare_arguments() {
    let [slope, point] = [1.0 / 64.0, 0.125f32].map(|end| end.to_bits());
    for step in 1..40 {
        let [slope, point] = [slope, point].map(|end| f32::from_bits(end - step));
        answers::<Rn>(quick::atan(slope), inverse_trig::atan(slope.into()), &[slope]);
        answers::<Rn>(quick::erfcx(point), erf::erfcx(point.into()), &[point]);
        answers::<Rd>(quick::erfcx(point), erf::erfcx(point.into()), &[point]);
    }
    for x in [2418.969, 10436.318, 19157.562, 19738.734] {
        answers::<Rn>(quick::tan(x), trig::tan(x.into()), &[x]);
        answers::<Rd>(quick::tan(x), trig::tan(x.into()), &[x]);
    }
}

/// Checks every float from 2^`from` to 2^`to`, of the given `signs`, with the worst seeds. Only a
/// result near a rounding boundary can be misrounded, and the CPU's guess tells which those are.
fn check_every_float(
    quick: impl Fn(f32) -> Guess + Copy,
    wide: fn(f64) -> Estimate<Double>,
    signs: &[f32],
    [from, to]: [i32; 2],
) {
    let [from, to] = [from, to].map(|exponent| (two_to(exponent) as f32).to_bits());
    let skews =
        Vec::from_iter(Skew::extremes().filter(|it| it.recip == it.exp2 && it.rsqrt == it.log2));
    for x in signs.iter().flat_map(|sign| (from..to).map(move |bits| sign * f32::from_bits(bits))) {
        let guess = with_fma!(quick(x));
        let value = f64::from(guess.value.hi) + f64::from(guess.value.lo);
        let reach = 2.0 * f64::from(guess.error());
        // Every f32, and every midpoint of two, is an f64 whose low 28 bits are zero.
        if !guess.is_valid || ((value - reach).to_bits() ^ (value + reach).to_bits()) >> 28 == 0 {
            continue;
        }
        let truth = wide(x.into());
        for guess in skews.iter().map(|skew| skew.apply(|| with_fma!(quick(x)))) {
            answers::<Rn>(guess, truth, &[x]);
            answers::<Rd>(guess, truth, &[x]);
        }
    }
}

/// The sweep proves these only for the seeds of the GPU that ran it. Each range has the arguments
/// at which a seed's error counts most.
mod every_float_with_the_worst_seeds {
    use super::*;

    macro_rules! tests {
        ($($name:ident = $wide:path, signs $signs:expr, exponents $exponents:expr;)*) => {$(
            #[test]
            #[ignore = "takes seconds, in a release build"]
            fn $name() {
                check_every_float(quick::$name, $wide, &$signs, $exponents);
            }
        )*};
    }

    tests! {
        tan = trig::tan, signs [1.0], exponents [-8, 15];
        far_tan = trig::tan, signs [1.0], exponents [15, 20];
        asin = inverse_trig::asin, signs [1.0], exponents [-8, 0];
        acos = inverse_trig::acos, signs [1.0, -1.0], exponents [-8, 0];
        atan = inverse_trig::atan, signs [1.0], exponents [-8, 8];
        sinh = exp::sinh, signs [1.0], exponents [-8, 4];
        cosh = exp::cosh, signs [1.0], exponents [-8, 4];
        tanh = exp::tanh, signs [1.0], exponents [-8, 3];
        ln = log::ln, signs [1.0], exponents [-4, 4];
        log2 = log::log2, signs [1.0], exponents [-4, 4];
        log10 = log::log10, signs [1.0], exponents [-4, 4];
        ln_1p = log::ln_1p, signs [1.0, -1.0], exponents [-8, 4];
        asinh = log::asinh, signs [1.0], exponents [-8, 8];
        acosh = log::acosh, signs [1.0], exponents [0, 8];
        atanh = log::atanh, signs [1.0], exponents [-8, 0];
        rsqrt = root::rsqrt, signs [1.0], exponents [0, 2];
        cbrt = root::cbrt, signs [1.0], exponents [118, 128];
        rcbrt = root::rcbrt, signs [1.0], exponents [118, 128];
        far_lgamma = gamma::lgamma, signs [-1.0], exponents [-10, 6];
        far_erfcinv = erf::erfcinv, signs [1.0], exponents [-36, -30];
        far_normcdfinv = erf::normcdfinv, signs [1.0], exponents [-36, -30];
        j0 = bessel::j0, signs [1.0], exponents [6, 8];
        j1 = bessel::j1, signs [1.0], exponents [6, 8];
        y0 = bessel::y0, signs [1.0], exponents [6, 8];
        y1 = bessel::y1, signs [1.0], exponents [6, 8];
    }
}
