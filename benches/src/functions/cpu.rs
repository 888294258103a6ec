//! The functions on one CPU core, against the `core-math` crate, which rounds to nearest.

use std::hint::black_box;
use std::iter;
use std::ops::Range;

use anyhow::Result;
use gpu_math::__private::with_functions;
use gpu_math::prelude::*;

use super::double;
use crate::report::{GIGA_RESULTS, Report, Row, Table};
use crate::throughput::Lane;
use crate::timing::host_seconds;

/// Too many for a branch predictor to learn.
const LENGTH: usize = 1 << 17;

/// The rate in G/s, and the results.
fn time<F: Lane>(operands: &[[F; 2]], function: impl Fn([F; 2]) -> F) -> Result<(f64, Vec<u64>)> {
    let mut results = vec![F::default(); operands.len()];
    let seconds = host_seconds(|| {
        iter::zip(black_box(&mut results), operands).for_each(|(y, &x)| *y = function(x));
        Ok(())
    })?;
    Ok((operands.len() as f64 / seconds / 1e9, results.iter().map(|y| y.bits().into()).collect()))
}

fn row<F: Lane>(
    name: &str,
    ranges: [Range<f64>; 2],
    ours: impl Fn([F; 2]) -> F,
    peer: impl Fn([F; 2]) -> F,
) -> Result<Row> {
    let mut rng = fastrand::Rng::with_seed(0);
    let mut operand =
        |range: &Range<f64>| F::nearest(range.start + (range.end - range.start) * rng.f64());
    let operands: Vec<_> = (0..LENGTH).map(|_| ranges.each_ref().map(&mut operand)).collect();
    let ((ours, results), (peer, expected)) = (time(&operands, ours)?, time(&operands, peer)?);
    let (name, peer_name) = (name.into(), "core-math".into());
    Ok(Row { name, ours, peer, peer_name, target: None, differs: results != expected })
}

/// A function's name, and what measures it in f32 and in f64.
type Subject = (&'static str, [fn() -> Result<Row>; 2]);

/// `core-math` has each timed function that has a ladder.
macro_rules! subjects {
    ($(
        $docs:tt $name:ident $single:tt $parameters:tt -> $result:tt:
        $guarantees:tt $in_c:tt $methods:tt $fast:tt $tested:tt $timed:tt = $how:tt;
    )*) => {
        &[$(subjects!(@one $name $single $parameters $timed $how)),*]
    };
    (
        @one $name:ident [$single:ident] ($($x:ident: F),+) [$range:expr]
        [$second:path, f32 $quick:tt, f64(ladder $($retry:tt)*) $($last:tt)*]
    ) => {
        Some((stringify!($name), [
            subjects!(@row $name, $single($($x),+): f32, [$range, $range]),
            subjects!(@row $name, $name($($x),+): f64, double::operands(stringify!($name), $range)),
        ]))
    };
    (@one $($others:tt)*) => {
        None
    };
    (@row $name:ident, $function:ident($($x:ident),+): $float:ident, $ranges:expr) => {
        || {
            #[gpu_math]
            #[inline]
            fn ours([$($x,)+ ..]: [$float; 2]) -> $float {
                math::$function($($x),+)
            }

            row(stringify!($name), $ranges, ours, |[$($x,)+ ..]| core_math::$function($($x),+))
        }
    };
}

const SUBJECTS: &[Option<Subject>] = with_functions!(subjects);

fn run(report: &mut Report, title: &str, width: usize) -> Result<()> {
    let wanted = SUBJECTS.iter().flatten().filter(|(name, _)| report.wants(name));
    let rows = wanted.map(|(_, rows)| rows[width]()).collect::<Result<_>>()?;
    report.add(Table { mean_target: Some(1.0), ..Table::new(title, GIGA_RESULTS, rows) });
    Ok(())
}

pub fn run_single(report: &mut Report) -> Result<()> {
    run(report, "Functions to nearest, on one CPU core", 0)
}

pub fn run_double(report: &mut Report) -> Result<()> {
    run(report, "f64 functions to nearest, on one CPU core", 1)
}
