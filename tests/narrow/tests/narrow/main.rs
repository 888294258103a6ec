//! The narrow floats against oracles. `docs/narrow.md` says what is checked where.

mod checks;
mod deep;
mod functions;
mod oracle;
mod search;
mod stochastic;
mod text;

/// Runs `$test::<E>(..)` for each format.
macro_rules! each_format {
    ($test:ident($($argument:expr),*)) => {{
        use gpu_math::narrow::{BFloat16, Binary16, Ofp8E4M3, Ofp8E5M2};
        $test::<Binary16>($($argument),*);
        $test::<BFloat16>($($argument),*);
        $test::<Ofp8E4M3>($($argument),*);
        $test::<Ofp8E5M2>($($argument),*);
    }};
}

/// An array of what `$function::<P, ..>(..)` gives in each mode, in the order of `Rounding::ALL`.
macro_rules! each_mode {
    ($($function:ident)::+ <$($other:ty),*> $arguments:tt) => {{
        use gpu_math::policy::{Rd, Rn, Ru, Rz};
        [
            $($function)::+::<Rn, $($other),*> $arguments,
            $($function)::+::<Rz, $($other),*> $arguments,
            $($function)::+::<Ru, $($other),*> $arguments,
            $($function)::+::<Rd, $($other),*> $arguments,
        ]
    }};
}

use {each_format, each_mode};
