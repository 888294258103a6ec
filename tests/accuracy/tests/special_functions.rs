//! Constructed f64 arguments of the functions that promise only 1 ulp: zeros, seams between methods,
//! the ends of the range, and large orders. None is so hard that it may be misrounded.

use std::f64::consts::PI;

use gpu_math::math;
use gpu_math::policy::{Rd, Rn, Ru};
use gpu_math_accuracy::catalog::Function;
use gpu_math_accuracy::oracle::{Mode, Truth, Width, same};
use libm::ldexp;

const LEAST: f64 = f64::from_bits(1);

fn assert_correctly_rounded<const N: usize>(name: &str, cases: impl IntoIterator<Item = [f64; N]>) {
    let function = Function::named(name).expect("a function of that name");
    for case in cases {
        let truth = Truth::of(name, &case, Width::Double);
        for (mode, actual) in Mode::all().into_iter().zip(function.results(&case, Width::Double)) {
            let expected = truth.round(Width::Double, mode);
            assert!(
                same(actual, expected),
                "{name}{case:?} {mode:?}: {actual:e}, not {expected:e}"
            );
        }
    }
}

/// Each argument, and the f64 below it.
fn at_and_below(arguments: &[f64]) -> impl Iterator<Item = [f64; 1]> {
    arguments.iter().flat_map(|&x| [[x], [x.next_down()]])
}

/// The two neighbours between which a function of order `n` changes sign, a little above `start`.
/// The library only finds them: the oracle judges its values there.
fn next_zero(function: fn(i32, f64) -> f64, n: i32, start: f64) -> [f64; 2] {
    let is_past = |x: f64| (function(n, x) < 0.0) != (function(n, start) < 0.0);
    let end = (1..100).map(|step| start + f64::from(step)).find(|&x| is_past(x));
    let (mut below, mut above) = (start, end.expect("a zero"));
    while below.next_up() < above {
        let middle = below.midpoint(above);
        *(if is_past(middle) { &mut above } else { &mut below }) = middle;
    }
    [below, above]
}

#[test]
fn bessel_functions_beside_their_zeros() {
    for (kind, function) in [("j", math::jn::<Rn> as fn(_, _) -> _), ("y", math::yn::<Rn>)] {
        for n in [0, 1] {
            let zeros = [0.5, 38.0, 41.0, 1020.0, 1025.0, 1e6].map(|x| next_zero(function, n, x));
            assert_correctly_rounded(
                &format!("{kind}{n}"),
                zeros.concat().into_iter().map(|x| [x]),
            );
        }
        // These start from orders 0 and 1, from Debye's expansion, and at the order itself.
        for (n, start) in [(2, 2.0), (-51, 51.0), (1500, 1500.0), (1500, 2200.0), (1500, 9000.0)] {
            let cases = next_zero(function, n, start).map(|x| [n.into(), x]);
            assert_correctly_rounded(&format!("{kind}n"), cases);
        }
    }
}

#[test]
fn bessel_functions_at_seams_and_extremes() {
    let tiny = [LEAST, 3.0 * LEAST, 3.5e-309, ldexp(1.0, -101), ldexp(1.0, -27)];
    let arguments = [&tiny[..], &[2.0, 2.125, 40.0, ldexp(1.0, 201), f64::MAX]].concat();
    for name in ["j0", "j1", "y0", "y1", "cyl_bessel_i0", "cyl_bessel_i1"] {
        assert_correctly_rounded(name, at_and_below(&arguments));
    }
    // These lie above a float by 2^-106 of it, or less.
    assert_correctly_rounded("j0", [[ldexp(1.0, -25)]]);
    assert_correctly_rounded("j1", [[ldexp(1.0, -25)]]);
    assert_correctly_rounded("cyl_bessel_i0", [[101.0], [713.986], [-713.988]]);
    assert_correctly_rounded("cyl_bessel_i1", [[101.0], [-713.987], [713.989]]);
}

#[test]
fn bessel_functions_of_any_order_at_the_ends_of_the_range() {
    // The results lie on either side of the least subnormal, or of the greatest float.
    let small = [[2.0, 1e-154], [2.0, 1e-161], [3.0, 1e-102], [10.0, 1e-31], [40.0, 3e-7]];
    let high = [150, 152, 156, 160].map(|n| [n.into(), 1.0]);
    let far = [1890, 1910, 1950, 1990].map(|n| [n.into(), 1030.0]);
    let others =
        [[2.0, LEAST], [150.0, 0.99], [7.0, 1e300], [-6.0, f64::MAX], [3.0, ldexp(3.0, -200)]];
    for name in ["jn", "yn"] {
        assert_correctly_rounded(name, [&small[..], &high, &far, &others].concat());
    }
    assert_eq!(math::jn::<Ru>(i32::MAX, 2e9), LEAST);
    assert_eq!(math::yn::<Ru>(i32::MIN, LEAST), f64::MIN);
}

/// No oracle reaches these orders, so identities stand in for one.
#[test]
fn bessel_functions_of_the_largest_orders() {
    let n = i32::MAX - 1;
    let (j, y) = (math::jn::<Rn>, math::yn::<Rn>);
    // Across a zero, J(n) rises as its derivative says, which is half of J(n - 1) - J(n + 1).
    let [below, above] = next_zero(j, n, 3e9);
    let slope = (j(n - 1, below) - j(n + 1, below)) / 2.0;
    let rise = j(n, above) - j(n, below);
    assert!((rise / (slope * (above - below)) - 1.0).abs() < 1e-12, "{rise} and {slope}");

    // On the diagonal the functions have Cauchy's limits, within n^(-4/3) / 90.
    let x = f64::from(n);
    let limit = libm::tgamma(1.0 / 3.0) / (PI * (4.0 * 3f64.sqrt() * x).cbrt());
    for ratio in [j(n, x) / limit, y(n, x) / (-3f64.sqrt() * limit)] {
        assert!((ratio - 1.0).abs() < 1e-14, "{ratio}");
    }
    let x = x + 0.5;
    let wronskian = j(n + 1, x) * y(n, x) - j(n, x) * y(n + 1, x);
    assert!((wronskian * PI * x / 2.0 - 1.0).abs() < 1e-12, "{wronskian}");
}

#[test]
fn error_functions_at_seams_and_extremes() {
    let tiny = [LEAST, ldexp(1.0, -200), ldexp(1.0, -55)];
    for (name, arguments) in [
        ("erfinv", &[0.5, 0.140_316_204_801_333_83, 0.999, 1.0][..]),
        ("erfcinv", &[0.5, 1.0, 1.5, 2.0, 5e-8, 1e-48]),
        ("normcdfinv", &[0.25, 0.5, 0.75, 1.0]),
        ("erfcx", &[8.0, 10.0, 0.031_25, ldexp(1.0, 200), f64::MAX, -26.6]),
        ("normcdf", &[8.3, 8.485_281_374_238_571, -14.142_135_623_730_951, -37.6, -38.48, -39.6]),
    ] {
        assert_correctly_rounded(name, at_and_below(&[arguments, &tiny].concat()));
    }
}

#[test]
fn norms_across_the_range() {
    // The legs of a hypotenuse of 54 bits, which is a midpoint.
    let (m, n) = (90_000_000u64, 37_000_001);
    let (a, b) = ((m * m - n * n) as f64, (2 * m * n) as f64);
    let vectors = [[a, b, 0.0, 0.0], [2.0, 3.0, 6.0, 0.0], [1.0; 4], [1.0, 2.0, 3.0, 4.0]];
    let scaled =
        [-1074, -600, 0, 600, 970].map(|scale| vectors.map(|v| v.map(|x| ldexp(x, scale))));
    // One component decides on which side of a boundary the result lies.
    let nudged =
        [[a, b, 1e-300, 0.0], [ldexp(1.0, 1023), LEAST, 0.0, LEAST], [f64::MAX, 1.0, 0.0, 0.0]];
    // Two squares add up to 1 - 3 * 2^-106 + 2^-158. The last brings that within 2^-155 of 1.
    let (gap, fourth) = (ldexp(1.0, -53), ldexp(3f64.sqrt(), -53));
    let near_one = [fourth.next_down(), fourth, fourth.next_up()]
        .map(|x| [1.0 - gap, ldexp(1.0, -26).next_down(), 0.0, x]);
    for name in ["norm4d", "rnorm4d", "norm", "rnorm"] {
        assert_correctly_rounded(name, [&scaled.concat()[..], &nudged, &near_one].concat());
    }
    assert_eq!(math::norm::<Rd>(&[ldexp(3.0, 1000); 4096]), ldexp(3.0, 1006));
    assert_eq!(math::rnorm::<Ru>(&[ldexp(1.0, -1020); 4096]), ldexp(1.0, 1014));
}
