//! Arguments that random ones never meet: exact results, ties, zeros of functions, and extremes.

use std::f64::consts::{FRAC_2_SQRT_PI, FRAC_PI_2, LN_2, LN_10, PI};

use gpu_math::math;
use gpu_math::policy::{Rd, Rn, Ru};
use gpu_math_accuracy::catalog::Function;
use gpu_math_accuracy::oracle::{Mode, Truth, Width};

/// Checks the cases in both widths.
fn check<const N: usize>(name: &str, cases: impl IntoIterator<Item = [f64; N]> + Clone) {
    check_in(Width::Single, name, cases.clone());
    check_doubles(name, cases);
}

fn check_doubles<const N: usize>(name: &str, cases: impl IntoIterator<Item = [f64; N]>) {
    check_in(Width::Double, name, cases);
}

/// Checks the cases after rounding their arguments to `width`.
fn check_in<const N: usize>(width: Width, name: &str, cases: impl IntoIterator<Item = [f64; N]>) {
    let function = Function::named(name).expect("a function of that name");
    let cases = cases.into_iter().map(|case| case.map(|x| width.nearest(x)));
    let faults: Vec<_> = cases.flat_map(|case| function.faults(&case, width)).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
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
fn ties_with_fractional_exponents_and_subnormal_ties() {
    // The powers 3^34, 5^23, 7^19 and 29^11 have 54 bits.
    for (base, count) in [(3f64, 34.0), (5.0, 23.0), (7.0, 19.0), (29.0, 11.0)] {
        check_doubles(
            "pow",
            [1, 2, 8].map(|degree| [base.powi(degree), count / f64::from(degree)]),
        );
    }
    // Each result is an odd multiple of 2^-1075.
    let least = |odd: f64, degree: i32| libm::ldexp(odd, -1075 / degree);
    check_doubles(
        "pow",
        [[least(3.0, 5), 5.0], [least(7.0, 5).powi(2), 2.5], [2f64.powi(860), -1.25]],
    );
    check_doubles("powi", [[-least(5.0, 5), 5.0], [least(3.0, 25), 25.0], [2f64.powi(43), -25.0]]);
    let subnormal = f64::from_bits(9);
    check_doubles("pow", [[subnormal, 0.5], [subnormal, 1.0]]);
    check_doubles("log_base", [[subnormal, subnormal.sqrt()], [f64::from_bits(1), 2f64.powi(512)]]);
    check_doubles("cbrt", [[f64::from_bits(27)]]);
}

/// A result that barely depends on its argument can be steered to within about 2^-100 of a
/// rounding boundary, where only the last tier can round it.
#[test]
fn results_steered_to_rounding_boundaries() {
    /// The argument at which the result lies `gap` from its limit.
    type Inverse = fn(gap: f64) -> f64;
    const REST_OF_RIGHT_ANGLE: f64 = 6.123_233_995_736_766e-17;
    // Between 2^-26 and 2^-25, the third-order terms are a few ulps of the argument.
    fn cubic(gap: f64, divisor: f64) -> f64 {
        (divisor * gap * 2f64.powi(-26)).cbrt()
    }
    let inverses: [(&str, Inverse); _] = [
        ("exp", |gap| gap.ln_1p()),
        ("exp2", |gap| gap / LN_2),
        ("exp10", |gap| -gap / LN_10),
        ("expm1", |gap| gap.ln()),
        ("log1p expm1", |gap| (gap * 2f64.powi(-51)).sqrt()),
        ("tanh", |gap| (2.0 / gap).ln() / 2.0),
        ("cos cosh", |gap| (2.0 * gap).sqrt()),
        ("cospi", |gap| (2.0 * gap).sqrt() / PI),
        ("sin asin sinh asinh", |gap| cubic(gap, 6.0)),
        ("tan atan tanh atanh", |gap| cubic(gap, 3.0)),
        ("acos", |gap| REST_OF_RIGHT_ANGLE - gap),
        ("atan", |gap| 1.0 / (REST_OF_RIGHT_ANGLE + gap)),
        ("erfc", |gap| gap / FRAC_2_SQRT_PI),
        ("erf", math::erfcinv::<Rn>),
        ("log rsqrt cbrt", |gap| 1.0 + 6.0 * gap),
    ];
    let gaps = [1.0, 2.0, 3.0, 4.0].map(|halves| halves * f64::EPSILON / 2.0);
    for (names, inverse) in inverses {
        let arguments = gaps.map(inverse).map(|x| [[x.next_down()], [x], [x.next_up()]]).concat();
        names.split(' ').for_each(|name| check_doubles(name, arguments.clone()));
    }
    let near_one = gaps.map(|gap| 1.0 + 2.0 * gap);
    check_doubles("pow", near_one.map(|x| [[x, 0.5], [x, -1.5], [-x, 3.0]]).concat());
    check_doubles("log_base", near_one.map(|x| [x, near_one[1]]));
    check_doubles("hypot", gaps.map(|gap| [1.0, (2.0 * gap).sqrt()]));
    // The angle is a float less 2^-91 of it, which leaves f32 to the last tier too.
    check("atan2", [1.0, -1.0].map(|sign| [sign * 15.0 * 2f64.powi(-47), 3.0]));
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
fn hypotenuses_that_are_f64_midpoints() {
    // Both have 54 bits. To nearest, the first rounds down and the second up.
    let triples = [(1, 90_000_000u64, 37_000_001), (3, 52_000_000, 21_000_001)];
    let legs = triples.map(|(k, m, n)| [k * (m * m - n * n), k * 2 * m * n].map(|leg| leg as f64));
    for scale in [-1074, 0, 970] {
        check_doubles("hypot", legs.map(|legs| legs.map(|leg| libm::ldexp(leg, scale))));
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
