//! Exact sums on one CPU core, beside the `xsum` crate.

use std::hint::black_box;

use anyhow::Result;
use gpu_math::exact::Accumulator;
use gpu_math::policy::Rn;
use xsum::{Xsum, XsumLarge, XsumSmall};

use super::{KINDS, terms};
use crate::report::{Report, Row, Table, Unit};
use crate::timing;

/// The nanoseconds for each term, and the sum.
fn timed(x: &[f64], sum: impl Fn(&[f64]) -> f64) -> Result<(f64, f64)> {
    let repeats = (1 << 20) / x.len();
    let seconds = timing::host_seconds(|| {
        (0..repeats).for_each(|_| _ = black_box(sum(black_box(x))));
        Ok(())
    })?;
    Ok((1e9 * seconds / (repeats * x.len()) as f64, sum(x)))
}

fn with_xsum(mut total: impl Xsum, x: &[f64]) -> f64 {
    total.add_list(x);
    total.sum()
}

pub fn run(report: &mut Report) -> Result<()> {
    let mut rows = Vec::new();
    for (len, kind) in
        [1 << 20, 1000, 100].into_iter().flat_map(|len| KINDS.map(|kind| (len, kind)))
    {
        let x = terms(len, kind, f64::MAX_EXP - 20, 1);
        let (ours, sum) = timed(&x, |x| {
            let mut total = Accumulator::new();
            total.add_slice(x);
            total.round::<Rn>()
        })?;
        let small = (timed(&x, |x| with_xsum(XsumSmall::new(), x))?, "XsumSmall");
        let large = (timed(&x, |x| with_xsum(XsumLarge::new(), x))?, "XsumLarge");
        // `XsumLarge` 0.1.6 loses terms from long sums, so only its time is used.
        let differs = sum != small.0.1;
        let ((peer, _), peer_name) = if small.0.0 < large.0.0 { small } else { large };
        let (name, peer_name) = (format!("{len} terms, {}", kind.0), peer_name.into());
        rows.push(Row { name, ours, peer, peer_name, target: Some(1.0), differs });
    }
    report.add(Table::new("Exact sums of f64 on one core", Unit::Cost("ns a term"), rows));
    Ok(())
}
