//! What a GPU gave in the last sweep, so that a machine without one can compare.
//!
//! A line of `recorded.txt` has a function's name, the hash of the code that was swept, the digest of
//! its samples, the digest of every f32 to nearest or else `-`, and some of the sweep's close calls.

use std::fmt::{self, Display};

use rayon::prelude::*;

use crate::catalog::{Function, Results};
use crate::oracle::Width;
use crate::same_bits::Cases;

/// The hash of the library's code in this build.
pub const CODE_HASH: &str = env!("CODE_HASH");

/// The seeded cases of each width.
const SAMPLES: usize = 500;

/// One line.
pub struct Recorded {
    /// The function.
    pub function: &'static Function,
    /// The [`CODE_HASH`] of the sweep.
    pub code_hash: &'static str,
    /// The [`digest`] of the results of [`Recorded::samples`].
    pub sample_digest: u64,
    /// The [`full_digest`].
    pub full_digest: Option<u64>,
    /// Arguments whose f32 results are on or very near a rounding boundary.
    pub hard_cases: Vec<Vec<f64>>,
}

impl Recorded {
    /// The line of `function`.
    pub fn of(function: &'static Function) -> Self {
        let line = Self::committed_line(function);
        let line = line.unwrap_or_else(|| panic!("sweep {} on a GPU to record it", function.name));
        let mut words = line.split(' ').skip(1);
        let code_hash = words.next().expect("a hash");
        let mut digest = || u64::from_str_radix(words.next()?, 16).ok();
        let (sample_digest, full_digest) = (digest().expect("a digest"), digest());
        let float = |bits| f32::from_bits(u32::from_str_radix(bits, 16).expect("hex")).into();
        let hard_cases = words.map(|case| case.split(',').map(float).collect()).collect();
        Self { function, code_hash, sample_digest, full_digest, hard_cases }
    }

    /// The text of that line.
    pub fn committed_line(function: &Function) -> Option<&'static str> {
        let mut lines = include_str!("../recorded.txt").lines();
        lines.find(|line| line.split(' ').next() == Some(function.name))
    }

    /// The special, seeded and hard cases.
    pub fn samples(&self) -> impl Iterator<Item = Cases> {
        let seeded = |width| Cases::sample(self.function, width, SAMPLES);
        let hard = Cases::new(self.function, Width::Single, &self.hard_cases);
        Width::ALL.into_iter().map(seeded).chain([hard])
    }
}

impl Display for Recorded {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let full = self.full_digest.map_or("-".into(), |digest| format!("{digest:016x}"));
        write!(
            out,
            "{} {} {:016x} {full}",
            self.function.name, self.code_hash, self.sample_digest
        )?;
        self.hard_cases.iter().try_for_each(|case| {
            let words: Vec<_> =
                case.iter().map(|&x| format!("{:08x}", (x as f32).to_bits())).collect();
            write!(out, " {}", words.join(","))
        })
    }
}

/// `judge.cu` has the same function.
fn mix(x: u64) -> u64 {
    let x = (x ^ x >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (x ^ x >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

/// A hash of results in every policy, to which all NaNs are alike.
pub fn digest(results: &[Results<f64>]) -> u64 {
    let bits = |x: &f64| if x.is_nan() { u64::MAX } else { x.to_bits() };
    results
        .as_flattened()
        .iter()
        .fold(1, |digest, result| mix(digest ^ bits(result)).wrapping_add(1))
}

/// A hash of the CPU's results to nearest for every f32, as `judge.cu` takes it on a GPU.
pub fn full_digest(function: &Function) -> u64 {
    let nearest = function.single.host[0];
    let share = |input: u32| {
        let result = nearest([f32::from_bits(input).into(), 0.0, 0.0, 0.0]);
        let bits = if result.is_nan() { 0x7fff_ffff } else { result.to_bits() };
        mix(u64::from(input) << 32 | u64::from(bits))
    };
    let block =
        |high: u32| (0..1 << 16).map(|low| share(high << 16 | low)).fold(0, u64::wrapping_add);
    (0..1 << 16).into_par_iter().with_max_len(1).map(block).reduce(|| 0, u64::wrapping_add)
}
