//! Times the ten problems of the stability tests in an ordinary build, and with every operation perturbed.
//!
//! `cargo bench -p cargo-gpu-math --bench stability` uses a GPU. Add `-- cpu` for the CPU.

#[path = "../tests/stability/fixture.rs"]
mod fixture;

use fixture::{Fixture, ORDINARY, TEXTBOOK};
use gpu_math_protocol::stability::Order;

/// Each problem's name, and the seconds that its fastest launch took.
fn times(fixture: &Fixture, line: &str) -> Vec<(String, f64)> {
    fixture.build("--release");
    let printed = fixture.run("release", line, &[Order::PerturbAll {}]);
    let rows = printed.lines().filter_map(|row| row.split_once(' '));
    rows.map(|(name, seconds)| (name.to_owned(), seconds.parse().unwrap())).collect()
}

fn main() {
    let is_for_cpu = std::env::args().any(|word| word == "cpu");
    let line = if is_for_cpu { "cpu time 4096" } else { "gpu time 4194304" };
    let [ordinary, perturbed] = [ORDINARY, TEXTBOOK].map(|fixture| times(&fixture, line));
    println!("| problem | ordinary, ms | perturbed, ms | ratio |\n|---|---|---|---|");
    let mut logarithms = 0.0;
    for ((name, before), (_, after)) in ordinary.iter().zip(&perturbed) {
        println!("| {name} | {:.3} | {:.3} | {:.1} |", 1e3 * before, 1e3 * after, after / before);
        logarithms += (after / before).ln();
    }
    println!("| geometric mean | | | {:.1} |", (logarithms / ordinary.len() as f64).exp());
}
