//! The true answer to each problem, in 400 bits, by whatever formula is shortest.

use dashu_float::FBig;
use dashu_float::round::mode::HalfEven;

type Big = FBig<HalfEven>;

fn big(x: f64) -> Big {
    Big::try_from(x).unwrap().with_precision(400).value()
}

fn total(terms: impl IntoIterator<Item = Big>) -> Big {
    terms.into_iter().fold(big(0.0), |sum, term| sum + term)
}

/// The sum of x^k * coefficient(k), for k below `count`.
fn power_series(x: &Big, count: u32, mut coefficient: impl FnMut(f64) -> Big) -> Big {
    total((0..count).map(|k| x.powi(k.into()) * coefficient(k.into())))
}

/// `v`, less its part along `u`.
fn reject(v: &[Big], u: &[Big]) -> Vec<Big> {
    let inner = |a: &[Big], b: &[Big]| total(a.iter().zip(b).map(|(a, b)| a * b));
    let factor = inner(v, u) / inner(u, u);
    v.iter().zip(u).map(|(v, u)| v - &factor * u).collect()
}

fn answers(problem: &str, inputs: &[f64]) -> Vec<Big> {
    let x = Vec::from_iter(inputs.iter().copied().map(big));
    vec![match (problem, &x[..]) {
        ("variance", all) => {
            let pairs = all.iter().flat_map(|a| all.iter().map(move |b| (a - b).sqr()));
            total(pairs) / big(2.0 * 64.0 * 64.0)
        }
        ("quadratic", [a, b, c]) => ((b * b - big(4.0) * a * c).sqrt() - b) / (big(2.0) * a),
        ("long_sum", [term]) => term * big(65536.0),
        ("gram_schmidt", all) => {
            let (first, second, third) = (&all[..4], &all[4..8], &all[8..]);
            let last = reject(&reject(third, first), &reject(second, first));
            let norm = total(last.iter().map(Big::sqr)).sqrt();
            return last.iter().map(|it| it / &norm).collect();
        }
        // Expand 1 / (t + a) in powers of t / a, and integrate each term.
        ("recurrence", [a]) => power_series(&(big(-1.0) / a), 60, |k| big(1.0) / big(13.0 + k)) / a,
        ("cosine", [x]) => {
            let mut factorial = big(1.0);
            power_series(&-x.sqr(), 20, |k| {
                factorial *= big((2.0 * k + 1.0) * (2.0 * k + 2.0));
                big(1.0) / &factorial
            })
        }
        ("series", [x]) => x.exp(),
        ("polynomial", [x]) => (x - big(1.0)).powi(7.into()),
        ("triangle", [a, b, c]) => {
            let excess = a.sqr() + b.sqr() - c.sqr();
            (big(4.0) * (a * b).sqr() - excess.sqr()).sqrt() / big(4.0)
        }
        ("elimination", [a, b, e, c, d, f]) => (e * d - b * f) / (a * d - b * c),
        _ => panic!("`{problem}` does not take {} inputs", x.len()),
    }]
}

/// The digits that are right in each of the `outputs`, up to `most`.
pub fn true_digits(
    problem: &str,
    cases: usize,
    inputs: &[f64],
    outputs: &[f64],
    most: f64,
) -> Vec<f64> {
    let truths = inputs.chunks(inputs.len() / cases).flat_map(|case| answers(problem, case));
    let digits = truths.zip(outputs).map(|(truth, &output)| {
        let error = ((big(output) - &truth) / truth).to_f64().value();
        (-error.abs().log10()).clamp(0.0, most)
    });
    digits.collect()
}
