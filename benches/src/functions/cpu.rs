//! The f32 functions on one CPU core, against the `core-math` crate, which rounds to nearest.

use std::hint::black_box;
use std::iter;

use anyhow::Result;
use gpu_math::prelude::*;

use super::subjects::Subject;
use crate::report::{GIGA_RESULTS, Report, Row, Table};
use crate::timing::host_seconds;

/// Too many for a branch predictor to learn.
const LENGTH: usize = 1 << 17;

/// The rate in G/s, and the results.
fn time(operands: &[[f32; 2]], function: impl Fn([f32; 2]) -> f32) -> Result<(f64, Vec<u32>)> {
    let mut results = vec![0; operands.len()];
    let seconds = host_seconds(|| {
        iter::zip(black_box(&mut results), operands).for_each(|(y, &x)| *y = function(x).to_bits());
        Ok(())
    })?;
    Ok((operands.len() as f64 / seconds / 1e9, results))
}

fn row(name: &str, ours: impl Fn([f32; 2]) -> f32, peer: impl Fn([f32; 2]) -> f32) -> Result<Row> {
    let (range, mut rng) = (&Subject::named(name).range, fastrand::Rng::with_seed(0));
    let mut operand = || (range.start + (range.end - range.start) * rng.f64()) as f32;
    let operands: Vec<_> = iter::repeat_with(|| [operand(), operand()]).take(LENGTH).collect();
    let ((ours, results), (peer, expected)) = (time(&operands, ours)?, time(&operands, peer)?);
    let (name, peer_name) = (name.into(), "core-math".into());
    Ok(Row { name, ours, peer, peer_name, target: None, differs: results != expected })
}

macro_rules! rows {
    ($($name:ident($($x:ident),+))*) => {
        vec![$({
            #[gpu_math]
            #[inline]
            fn ours([$($x,)+ ..]: [f32; 2]) -> f32 {
                math::$name($($x),+)
            }

            let name = stringify!($name);
            row(&name[..name.len() - 1], ours, |[$($x,)+ ..]| core_math::$name($($x),+))?
        }),*]
    };
}

pub fn run(report: &mut Report) -> Result<()> {
    let rows = rows! {
        sinf(x) cosf(x) tanf(x) sinpif(x) cospif(x) asinf(x) acosf(x) atanf(x) expf(x) exp2f(x)
        exp10f(x) expm1f(x) sinhf(x) coshf(x) tanhf(x) logf(x) log2f(x) log10f(x) log1pf(x)
        asinhf(x) acoshf(x) atanhf(x) rsqrtf(x) cbrtf(x) erff(x) erfcf(x) lgammaf(x) tgammaf(x)
        atan2f(x, y) powf(x, y) hypotf(x, y)
    };
    let table = Table::new("Functions to nearest, on one CPU core", GIGA_RESULTS, rows);
    report.add(Table { mean_target: Some(1.0), ..table });
    Ok(())
}
