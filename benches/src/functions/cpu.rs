//! The functions on one CPU core, against the `core-math` crate, which rounds to nearest.

use std::hint::black_box;
use std::iter;
use std::ops::Range;

use anyhow::Result;
use gpu_math::__private::with_functions;
use gpu_math::prelude::*;
use rayon::ThreadPoolBuilder;

use super::double;
use crate::data::Data;
use crate::report::{GIGA_RESULTS, Report, Row, Table};
use crate::throughput::Lane;
use crate::timing;

/// Too many for a branch predictor to learn.
const LENGTH: usize = 1 << 17;

type Launch<F> =
    fn(&Device, Grid, &Buffer<F>, &Buffer<F>, &mut Buffer<F>) -> Result<(), gpu_math::Error>;

fn seconds<F: Lane>(
    [x, y]: &[Vec<F>; 2],
    results: &mut [F],
    function: impl Fn([F; 2]) -> F,
) -> Result<f64> {
    timing::once(|| {
        let operands = iter::zip(x, y);
        iter::zip(black_box(results), operands).for_each(|(z, (&x, &y))| *z = function([x, y]));
        Ok(())
    })
}

/// The rows of a bare function and of a kernel.
fn rows<F: Lane>(
    name: &str,
    (ranges, data): ([Range<f64>; 2], Data),
    (bare, launch): (impl Fn([F; 2]) -> F, Launch<F>),
    peer: impl Fn([F; 2]) -> F,
) -> Result<[Row; 2]> {
    let mut rng = fastrand::Rng::with_seed(0);
    let mut operand = |k: usize| F::nearest(data.draw(&mut rng, &ranges[k], k == 0));
    let operands = [0, 1].map(|k| Vec::from_iter((0..LENGTH).map(|_| operand(k))));
    let [mut results, mut expected] = [(); 2].map(|()| vec![F::default(); LENGTH]);
    let device = Device::cpu();
    let (x, y) = (device.upload(&operands[0])?, device.upload(&operands[1])?);
    let mut launched = device.zeros(LENGTH)?;
    // They take turns, since a shared machine's speed changes from one moment to the next.
    let times = timing::medians(|| {
        Ok([
            seconds(&operands, &mut results, &bare)?,
            timing::once(|| Ok(launch(&device, Grid::cover(LENGTH), &x, &y, &mut launched)?))?,
            seconds(&operands, &mut expected, &peer)?,
        ])
    })?;
    let [bare, kernel, peer] = times.map(|seconds| LENGTH as f64 / seconds / 1e9);
    // Every NaN counts as the same result.
    let bits = |y: &F| if y.partial_cmp(y).is_some() { y.bits().into() } else { u64::MAX };
    Ok([(bare, results), (kernel, launched.to_vec()?)].map(|(ours, results)| {
        let differs = results.iter().map(bits).ne(expected.iter().map(bits));
        let (name, peer_name) = (format!("{name}{data}"), "core-math".into());
        Row { name, ours, peer, peer_name, target: None, differs }
    }))
}

/// A function's name, and what measures it in f32 and in f64.
type Subject = (&'static str, [fn(Data) -> Result<[Row; 2]>; 2]);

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
        |data| {
            #[gpu_math]
            #[inline]
            fn ours([$($x,)+ ..]: [$float; 2]) -> $float {
                math::$function($($x),+)
            }

            #[kernel]
            fn $function(x: &[$float], y: &[$float], results: &mut Disjoint<$float>) {
                results.owned().for_each(|(i, result)| *result = ours([x[i], y[i]]));
            }

            let peer = |[$($x,)+ ..]: [$float; 2]| core_math::$function($($x),+);
            rows(stringify!($name), ($ranges, data), (ours, $function::launch), peer)
        }
    };
}

const SUBJECTS: &[Option<Subject>] = with_functions!(subjects);

/// Adds a table of bare functions and one of kernels, which have these targets.
fn run(
    report: &mut Report,
    (title, width): (&str, usize),
    shapes: &[Data],
    targets: [Option<f64>; 2],
) -> Result<()> {
    let wanted = SUBJECTS.iter().flatten().filter(|(name, _)| report.wants(name));
    let rows = wanted.flat_map(|(_, rows)| shapes.iter().map(|&data| rows[width](data)));
    let one_core = ThreadPoolBuilder::new().num_threads(1).build()?;
    let rows = one_core.install(|| rows.collect::<Result<Vec<_>>>())?;
    for (form, place) in ["on", "in a kernel on"].into_iter().enumerate() {
        let rows = rows.iter().map(|both| both[form].clone()).collect();
        let table = Table::new(&format!("{title}, {place} one CPU core"), GIGA_RESULTS, rows);
        report.add(Table { mean_target: targets[form], ..table });
    }
    Ok(())
}

pub fn run_single(report: &mut Report) -> Result<()> {
    let [usual, others @ ..] = Data::shapes(f64::NEG_INFINITY);
    run(report, ("Functions to nearest", 0), &[usual], [Some(1.0), Some(2.0)])?;
    run(report, ("Functions on other data", 0), &others, [None; 2])
}

pub fn run_double(report: &mut Report) -> Result<()> {
    run(report, ("f64 functions to nearest", 1), &[Data::Uniform], [Some(1.0), None])
}
