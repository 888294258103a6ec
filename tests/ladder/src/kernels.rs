//! A kernel for each correctly rounded function.

use anyhow::{Result, bail};
use gpu_math::math::tiers::functions;
use gpu_math::{Buffer, Device, Disjoint, Error, Grid, kernel};

use crate::comparison::{Job, Pair, Tally, compare};

pub type Launch =
    fn(&Device, Grid, Job, &Buffer<Pair>, &mut Buffer<[Tally; 2]>) -> Result<(), Error>;

/// For each row of the library's list that has a ladder, returns its kernel if it is `$wanted`.
macro_rules! kernels {
    ($wanted:ident $(
        $docs:tt $name:ident $single:tt $parameters:tt -> $result:tt:
        $guarantees:tt $in_c:tt $methods:tt $fast:tt $tested:tt $timed:tt = $how:tt;
    )*) => {
        $(kernels!(@one $wanted $name $how);)*
    };
    (@one $wanted:ident $name:ident [$second:path, f32 $single:tt, f64(ladder $($retry:tt)*) $($rest:tt)*]) => {
        kernels!(@kernel $wanted $name);
    };
    (@kernel $wanted:ident $name:ident) => {
        #[kernel(max_threads = 128)]
        fn $name(job: Job, pool: &[Pair], tallies: &mut Disjoint<[Tally; 2]>) {
            for (i, tallies) in tallies.owned() {
                compare::<functions::$name, _>(job, i, pool[i], tallies);
            }
        }

        if $wanted == stringify!($name) {
            return Ok($name::launch);
        }
    };
    (@one $wanted:ident $name:ident $no_ladder:tt) => {};
}

pub fn named(name: &str) -> Result<Launch> {
    gpu_math::__private::with_functions!(kernels(name));
    kernels!(@kernel name powi);
    bail!("`{name}` has no last tier")
}
