//! Arguments that random ones never meet: exact results, ties, zeros of functions, and extremes.

use std::f64::consts::{FRAC_PI_2, PI};

use gpu_math::math;
use gpu_math::policy::{Rd, Rn, Ru};
use gpu_math_accuracy::catalog::Function;
use gpu_math_accuracy::oracle::{Mode, Truth, Width};

/// Checks the cases in each width of the function, after rounding the arguments to that width.
fn check<const N: usize>(name: &str, cases: impl IntoIterator<Item = [f64; N]> + Clone) {
    let function = Function::named(name).expect("a function of that name");
    for &width in function.widths() {
        let fit = |case: [f64; N]| case.map(|x| width.nearest(x));
        let cases = cases.clone().into_iter().map(fit);
        let faults: Vec<_> = cases.flat_map(|case| function.faults(&case, width)).collect();
        assert!(faults.is_empty(), "\n{}", faults.join("\n"));
    }
}

/// `x` and its neighbours in both widths.
fn around(x: f64) -> [[f64; 1]; 5] {
    let single = x as f32;
    [x, x.next_down(), x.next_up(), single.next_down().into(), single.next_up().into()].map(|x| [x])
}

#[test]
fn exact_powers_and_ties() {
    // 257^3 has 25 bits and 5^23 has 54, so they are midpoints.
    let ties = [[257.0, 3.0], [66049.0, 1.5], [10.0, 23.0], [2.0, -150.0], [2.0, -1075.0]];
    let roots = [[6561.0, 0.375], [0.25, -2.5], [2f64.powi(96), 1.0 / 32.0], [-3.0, 15.0]];
    check("pow", ties.into_iter().chain(roots).chain([[3.0 * 2f64.powi(-50), 3.0], [18.0, 0.5]]));
    check("powi", (-3..36).flat_map(|n| [[-3.0, n.into()], [1.5, n.into()]]));
    check("exp10", (-2..25).map(|n| [n.into()]));
    check("exp2", [-1075, -1074, -150, -149, -127, 127, 128, 1023, 1024].map(|n| [n.into()]));
    check("tgamma", (1..26).map(|n| [n.into()]));
}

#[test]
fn exact_logarithms_and_roots() {
    check("log10", (0..24).flat_map(|n| around(10f64.powi(n))));
    check("log_base", [[243.0, 3.0], [27.0, 9.0], [0.125, 4.0], [2.0, 8.0], [3.0, 6561.0]]);
    for name in ["cbrt", "rcbrt", "rsqrt", "log2"] {
        check(
            name,
            [64.0, 255f64.powi(3), 131_071f64.powi(3), 2f64.powi(-144)].map(around).concat(),
        );
    }
}

#[test]
fn norms_on_and_beside_rounding_boundaries() {
    // The hypotenuse of these legs is an odd number of 25 bits: a midpoint.
    let (m, n) = (4000.0, 1001.0);
    let (a, b, tiny) = (m * m - n * n, 2.0 * m * n, 1e-40);
    let pairs = [[a, b], [3.0, 4.0], [1.0, tiny], [3e-320, 4e-320], [1.2e308, 1.6e308]];
    let pairs = pairs.into_iter().chain((20..32).map(|k| [1.0, 0.5f64.powi(k)]));
    check("hypot", pairs.clone());
    check("rhypot", pairs);
    let vectors = [[a, b, 0.0, tiny], [tiny, 2.0, 3.0, 6.0], [1.0; 4], [1e38, tiny, tiny, 1e-20]];
    for name in ["norm4d", "rnorm4d", "norm", "rnorm"] {
        check(name, vectors);
    }
}

#[test]
fn norms_of_long_and_empty_vectors() {
    let vector: Vec<_> = (0..3000).map(|i| (i as f32).sin()).collect();
    let truth =
        Truth::of("norm", &vector.iter().map(|&x| x.into()).collect::<Vec<_>>(), Width::Single);
    let [_, _, up, down, ..] = Mode::all().map(|mode| truth.round(Width::Single, mode) as f32);
    assert_eq!((math::normf::<Rd>(&vector), math::normf::<Ru>(&vector)), (down, up));
    assert_eq!(math::rnormf::<Ru>(&[0.5; 4096]), 1.0 / 32.0);
    assert_eq!(math::normf::<Rd>(&[]).to_bits(), 0);
    assert_eq!(math::rnormf::<Rn>(&[]), f32::INFINITY);
}

#[test]
fn angles_close_to_right_angles() {
    // The f32 and the f64 that come closest to a multiple of pi / 2.
    let closest = [16_367_173.0 * 2f64.powi(72), 6_381_956_970_095_103.0 * 2f64.powi(797)];
    let multiples = [1.0, 2.0, 3.0, 29.0, 667_544.0].map(|k| k * FRAC_PI_2);
    for name in ["sin", "cos", "tan"] {
        check(name, closest.into_iter().chain(multiples).flat_map(around));
    }
    check("atan2", (1..14).flat_map(|k| [[3.0 * 0.5f64.powi(10 * k), 3.0], [1e-300, 1e10]]));
}

#[test]
fn sines_stay_within_one() {
    for (name, peak) in [("sin", FRAC_PI_2), ("sin", -FRAC_PI_2), ("cos", PI), ("cos", 2.0 * PI)] {
        let function = Function::named(name).expect("a function of that name");
        for x in [peak, peak + 1e-12, peak - 1e-9] {
            let results = function.results(&[x], Width::Double);
            assert!(results.iter().all(|y| y.abs() <= 1.0), "{name}({x}) is {results:?}");
        }
    }
}

#[test]
fn zeros_of_the_special_functions() {
    let zeros =
        [1.0, 2.0, -2.457_024_738_220_800_6, -3.955_294_284_858_598, -9.000_002_755_714_823];
    check("lgamma", zeros.map(around).concat());
    check(
        "j0",
        [2.404_825_557_695_773, 30.634_606_468_431_976, 33.775_820_213_573_57].map(around).concat(),
    );
    check("j1", around(3.831_705_970_207_512_5));
    check("y0", around(0.893_576_966_279_167_5));
    check("y1", around(2.197_141_326_031_017));
}

#[test]
fn the_ends_of_the_ranges() {
    for (name, ends) in [
        (
            "exp",
            &[88.722_839, -87.336_545, -103.972_08, 709.782_712_893_384, -745.133_219_101_941_1][..],
        ),
        ("sinh", &[89.415_985, 710.475_860_073_943_9]),
        ("erfc", &[9.194_549, 10.054_195, 27.226_017_111_108_366]),
        ("erfcx", &[-9.382_414, -26.628_735_713_751_492]),
        ("erfcinv", &[2.0, 1e-7, 1e-48, 1e-100, 1e-320]),
        ("tgamma", &[35.040_1, -38.5, 171.624_376_956_302_7, -177.5, -0.5, 0.5, 23.5]),
        ("lgamma", &[4.085e36, 2.559_983_327_851_638e305]),
    ] {
        check(name, ends.iter().copied().flat_map(around));
    }
}

#[test]
fn quotients_too_long_for_a_float() {
    let lengths = [23, 24, 25, 52, 53, 54, 60, 119, 120, 121, 126, 900];
    let cases =
        lengths.map(|k| [1.0, -1.0].map(|sign| [sign * 2f64.powi(k), 1.0 - 2f64.powi(-24)]));
    for name in ["div_euclid", "rem_euclid", "fmod", "remainder"] {
        check(name, cases.concat().into_iter().chain([[1e10, 3.0], [1.0, 0.1], [-1e-30, 1.0]]));
    }
}

#[test]
fn bessel_functions_of_large_order() {
    let cases = [[500.0, 1023.0], [1000.0, 1024.0], [1100.0, 1030.0], [300.0, 1e9], [3000.0, 1e5]];
    let turning = [3400.0, 3990.0, 4000.0, 4001.0, 4300.0, 4500.0].map(|n| [n, 4000.5]);
    let tiny = [[2.0, 0.5f64.powi(40)], [3.0, 3.0 * 0.5f64.powi(30)], [30.0, 0.99]];
    for name in ["jn", "yn"] {
        check(name, cases.into_iter().chain(turning).chain(tiny));
    }
}

/// No oracle reaches these orders, but on the diagonal the functions have Cauchy's limits, with a
/// relative error below n^(-4/3).
#[test]
fn bessel_functions_of_the_largest_orders() {
    for n in [1 << 24, 1 << 30, i32::MIN] {
        let x = (n as f32).abs();
        let j = libm::tgamma(1.0 / 3.0) / (PI * (4.0 * 3f64.sqrt() * f64::from(x)).cbrt());
        assert_eq!(math::jnf::<Rn>(n, x), j as f32);
        assert_eq!(math::ynf::<Rn>(n, x), (-3f64.sqrt() * j) as f32);
    }
    assert_eq!(math::jnf::<Ru>(i32::MAX, 1e9), f32::from_bits(1));
    assert_eq!(math::ynf::<Ru>(i32::MAX, 1e9), f32::MIN);
}
