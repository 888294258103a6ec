//! Each function's tiers, true value and arguments.

use gpu_math_intrinsics::math::generic;
use gpu_math_intrinsics::math::tiers::{
    Algorithm, Double, Estimate, Final, Guess, Ladder, functions, norm, refined, rnorm,
};
use gpu_math_intrinsics::policy::{Rd, Rn, Ru, Rz};

use crate::arguments::{Arguments, Domain};
use crate::mpfr::Float;
use crate::{definitions, truth};

/// A function of f64 arguments.
#[derive(Clone, Copy)]
pub struct Function {
    /// CUDA's name.
    pub name: &'static str,
    /// The number of arguments.
    pub arity: usize,
    /// Where its arguments are drawn.
    pub domain: Domain,
    /// The true value, to at least the given number of bits.
    pub truth: fn(Arguments, u32) -> Float,
    /// The first tier, if it has one.
    pub first: Option<fn(Arguments) -> Guess>,
    /// The double-double tier.
    pub second: fn(Arguments) -> Estimate<Double>,
    /// The other tiers, if it is correctly rounded.
    pub ladder: Option<Rungs>,
    /// The last tier of J and Y, which only gives a closer estimate.
    pub refined: Option<fn(Arguments) -> Estimate<Double>>,
    /// The public function's results to nearest, toward zero, up and down.
    pub results: fn(Arguments) -> [f64; 4],
}

/// What only a correctly rounded function has.
#[derive(Clone, Copy)]
pub struct Rungs {
    /// The first tier's other attempt.
    pub retry: fn(Arguments) -> Guess,
    /// The second tier's early exits.
    pub shortcut: fn(Arguments) -> Option<Estimate<Double>>,
    /// The last tier.
    pub last: fn(Arguments) -> Final,
}

/// The type in which a tier takes its arguments.
pub trait Parameters: Copy {
    /// The number of arguments.
    const ARITY: usize;
    /// Takes the first `ARITY` of them.
    fn take(arguments: Arguments) -> Self;
}

macro_rules! parameters {
    ($($type:ty: $arity:literal, $pattern:pat => $value:expr;)*) => {$(
        impl Parameters for $type {
            const ARITY: usize = $arity;

            fn take($pattern: Arguments) -> Self {
                $value
            }
        }
    )*};
}

parameters! {
    f64: 1, [x, ..] => x;
    (f64, f64): 2, [x, y, ..] => (x, y);
    (i32, f64): 2, [n, x, ..] => (n as i32, x);
}

impl Function {
    /// A function that has only the second tier.
    const fn new<G: Algorithm<A>, A: Parameters>(
        name: &'static str,
        (domain, truth): definitions::Definition,
        results: fn(Arguments) -> [f64; 4],
    ) -> Self {
        let second = |a| G::at(A::take(a));
        Self {
            name,
            arity: A::ARITY,
            domain,
            truth,
            first: None,
            second,
            ladder: None,
            refined: None,
            results,
        }
    }

    const fn with_ladder<G: Ladder<A>, A: Parameters>(self) -> Self {
        let rungs = Rungs {
            retry: |a| G::retry(A::take(a)),
            shortcut: |a| G::shortcut(A::take(a)),
            last: |a| G::last(A::take(a)),
        };
        Self { first: Some(|a| G::first(A::take(a))), ladder: Some(rungs), ..self }
    }

    /// The norm of `N` components, to the given `POWER`, which is 1 or -1.
    const fn norm<const N: usize, const POWER: i32>(
        name: &'static str,
        results: fn(Arguments) -> [f64; 4],
    ) -> Self {
        Self {
            name,
            arity: N,
            domain: definitions::vectors_of(N),
            truth: |vector, precision| truth::norm(&vector[..N], POWER, precision),
            first: None,
            second: |vector| {
                let vector: [f64; N] = std::array::from_fn(|k| vector[k]);
                if POWER > 0 { norm(vector) } else { rnorm(vector) }
            },
            ladder: None,
            refined: None,
            results,
        }
    }

    /// The function of this name.
    pub fn named(name: &str) -> anyhow::Result<&'static Self> {
        let names = || all().map(|function| function.name).collect::<Vec<_>>().join(" ");
        let found = all().find(|function| function.name == name);
        found
            .ok_or_else(|| anyhow::anyhow!("no function is named `{name}`; there are: {}", names()))
    }
}

/// Every function that has tiers.
pub fn all() -> impl Iterator<Item = &'static Function> {
    LISTED.iter().flatten().chain(&IRREGULAR)
}

/// The correctly rounded functions.
pub fn with_ladder() -> impl Iterator<Item = &'static Function> {
    all().filter(|function| function.ladder.is_some())
}

/// The `results` of the public function of this name.
macro_rules! results {
    ($name:ident($($x:ident),+)) => {
        |[$($x,)+ ..]| {
            let modes = [
                generic::$name::<Rn, f64>,
                generic::$name::<Rz, f64>,
                generic::$name::<Ru, f64>,
                generic::$name::<Rd, f64>,
            ];
            modes.map(|function| function($($x as _),+))
        }
    };
}

/// For each row of the library's list, its function if it has tiers.
macro_rules! listed {
    ($(
        $docs:tt $name:ident $single:tt ($($x:ident: $type:tt),*) -> $result:tt:
        $guarantees:tt $in_c:tt $methods:tt $fast:tt $tested:tt $timed:tt = $how:tt;
    )*) => {
        &[$(listed!($name($($x),*) = $how)),*]
    };
    ($name:ident $x:tt = [$second:path, f32 $single:tt $(, f64 $double:tt $(, f32 $last:tt)?)?]) => {{
        let function = Function::new::<functions::$name, _>(stringify!($name), definitions::$name, results!($name $x));
        $(let function = listed!($name function $double);)?
        Some(function)
    }};
    ($name:ident $x:tt = { $($body:tt)* }) => { None };
    ($name:ident $x:tt = (use $other:path)) => { None };
    ($name:ident $function:ident (ladder $($retry:tt)*)) => { $function.with_ladder::<functions::$name, _>() };
    ($name:ident $function:ident (first)) => {
        Function { first: Some(|a| functions::$name::first(Parameters::take(a))), ..$function }
    };
    ($name:ident $function:ident (refined)) => {
        Function { refined: Some(|a| refined::$name(Parameters::take(a))), ..$function }
    };
}

static LISTED: &[Option<Function>] = gpu_math_intrinsics::with_functions!(listed);

/// The functions whose rows in the list have a body, and reach their tiers from there.
static IRREGULAR: [Function; 6] = [
    Function::new::<functions::powi, _>("powi", definitions::powi, results!(powi(x, n)))
        .with_ladder::<functions::powi, _>(),
    Function::norm::<2, -1>("rhypot", results!(rhypot(x, y))),
    Function::norm::<3, 1>("norm3d", results!(norm3d(x, y, z))),
    Function::norm::<3, -1>("rnorm3d", results!(rnorm3d(x, y, z))),
    Function::norm::<4, 1>("norm4d", results!(norm4d(x, y, z, w))),
    Function::norm::<4, -1>("rnorm4d", results!(rnorm4d(x, y, z, w))),
];
