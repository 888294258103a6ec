//! What the error functions and their inverses need.

use super::big::{Big, alternating, big, double, factorial, pi};
use super::fit::{evaluate, fit, solve};
use super::source::{Reach, Source, double_double};

pub fn generate(source: &mut Source) {
    let slope: Big = 2 / pi().sqrt();
    source.double_double("2 / sqrt(pi).", "TWO_OVER_ROOT_PI", &slope);
    source.double_double("sqrt(pi) / 2.", "HALF_ROOT_PI", &(1 / &slope));
    source.double_double("sqrt(1 / 2).", "ROOT_HALF", &big(0.5).sqrt());

    let terms = (0..20).map(|n| &slope * alternating(n) / factorial(n) / (2 * n + 1));
    source.series(
        "erf(x) / x, in x^2.",
        "ERF_SERIES",
        6,
        Reach { radius: 0.015625, bits: 98 },
        terms,
    );
    let term = |n| (alternating(n) * factorial(2 * n) / factorial(n)) >> (2 * n as isize + 1);
    let reach = Reach { radius: 0.01, bits: 96 };
    let terms = (0..44).map(|n| &slope * term(n));
    source.series("x erfcx(x), asymptotically, in 1 / x^2.", "ERFCX_SERIES", 13, reach, terms);
    let values = (0..=160).map(|i| double_double(&erfcx(&(big(i) >> 4))));
    source.table("erfcx(i / 16).", "ERFCX_NODES", "Double", values);

    // Each piece gives erfinv(p) / p, where 1 - p^2 = e^-w.
    let in_w = |w: &Big| {
        let p = (-(-w).exp_m1()).sqrt();
        let ln_tail = -w - p.ln_1p();
        solve(|z| erfcx(z).ln() - z.sqr() - &ln_tail, w.sqrt()) / p
    };
    let in_root_of_w = |root: &Big| in_w(&root.sqr());
    let pieces = [
        ("ERFINV_CENTRE", "w", &in_w as &dyn Fn(&Big) -> Big, 3.125, 3.125, 22),
        ("ERFINV_NEAR", "sqrt(w)", &in_root_of_w, 3.25, 0.75, 18),
        ("ERFINV_FAR", "sqrt(w)", &in_root_of_w, 7.25, 3.25, 25),
        ("ERFINV_END", "sqrt(w)", &in_root_of_w, 19.0, 8.5, 20),
    ];
    for (name, variable, function, centre, radius, count) in pieces {
        let terms = fit(function, &big(centre), &big(radius), count);
        // An interpolant at Chebyshev's nodes errs most near the ends.
        for offset in [-0.999_999 * radius, radius].map(big) {
            let error = evaluate(&terms, &offset) / function(&(big(centre) + &offset)) - 1u8;
            assert!(double(&error).abs() < libm::ldexp(1.0, -40), "{name} errs by {error}");
        }
        let doc = format!("erfinv(p) / p, in {variable} - {centre}, where w = -ln(1 - p^2).");
        source.truncated_series(&doc, name, (count, 0), &terms);
    }
}

/// The z with erfc(z) = `t`, for 2^-40 < `t` < 1.2, by Halley's method from an f64 root.
pub fn erfcinv(t: &Big) -> Big {
    let rough = double(t);
    let newton =
        |z: f64| libm::log(libm::erfc(z) / rough) * libm::erfc(z) * libm::exp(z * z) * 0.886;
    let z = big((0..30).fold(0.0, |z, _| z + newton(z)));
    let step = ((erfcx(&z) - t * z.sqr().exp()) * pi().sqrt()) >> 1;
    &step / (1u8 - &z * &step) + z
}

/// e^(x^2) erfc(x), for x > -5.
pub fn erfcx(x: &Big) -> Big {
    if *x > big(4) {
        // Laplace's continued fraction.
        let depth = 12 + (2400.0 / double(x)) as i32;
        let tail = (1..depth).rev().fold(x.clone(), |tail, k| x + big(k) / (tail << 1));
        return 1 / (tail * pi().sqrt());
    }
    let (mut term, mut sum) = (x.clone(), big(0));
    for n in 1..60 + 40 * double(x).abs().ceil() as i32 {
        sum += &term;
        term = ((term * x.sqr()) << 1) / (2 * n + 1);
    }
    x.sqr().exp() - (sum << 1) / pi().sqrt()
}
