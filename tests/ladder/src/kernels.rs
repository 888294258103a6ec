//! A kernel for each correctly rounded function.

use anyhow::{Result, bail};
use gpu_math::math::tiers::functions;
use gpu_math::{Buffer, Device, Disjoint, Error, Grid, kernel};

use crate::comparison::{Job, Pair, Tally, compare};

pub type Launch =
    fn(&Device, Grid, Job, &Buffer<Pair>, &mut Buffer<[Tally; 2]>) -> Result<(), Error>;

macro_rules! kernels {
    ($($name:ident)*) => {
        $(#[kernel(max_threads = 128)]
        fn $name(job: Job, pool: &[Pair], tallies: &mut Disjoint<[Tally; 2]>) {
            for (i, tallies) in tallies.owned() {
                *tallies = compare::<functions::$name, _>(job, i, pool[i]);
            }
        })*

        pub fn named(name: &str) -> Result<Launch> {
            Ok(match name {
                $(stringify!($name) => $name::launch,)*
                _ => bail!("`{name}` has no last tier"),
            })
        }
    };
}

kernels!(sin cos tan sinpi cospi to_degrees to_radians asin acos atan atan2 exp exp2 exp10 expm1 sinh cosh tanh log log2 log10 log1p log_base asinh acosh atanh pow rsqrt cbrt hypot erf erfc tgamma lgamma);
