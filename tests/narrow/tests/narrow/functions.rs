//! The math methods against MPFR: every input of those with one operand, and samples of the others.

use gpu_math::narrow::{BFloat16, Binary16, NarrowFloat, Ofp8E4M3, Ofp8E5M2};
use gpu_math::policy::Rounding;
use gpu_math::prelude::*;
use gpu_math_test_cases::mix;
use gpu_math_tiers::mpfr::Float;
use rayon::prelude::*;

use crate::each_mode;
use crate::oracle::{Format, round, same, value};

const CASES: usize = 1 << 16;

trait Function: 'static {
    const NAME: &str;
    const IS_UNARY: bool;

    fn apply<P: Policy, E: Format>(x: NarrowFloat<E>, y: NarrowFloat<E>) -> NarrowFloat<E>;
    fn truth(x: &Float, y: &Float) -> Float;
}

/// The first operand takes every value. In 8 bits, so does the pair.
fn operands<E: Format>(case: usize) -> [NarrowFloat<E>; 2] {
    let case = case as u64;
    [case, if E::WIDTH == 8 { case >> 8 } else { mix(case) }].map(E::number)
}

/// The results in each format, and each mode.
#[kernel]
fn evaluate<F: Function>(results: &mut Disjoint<[[f64; 4]; 4]>) {
    fn of<F: Function, E: Format>(case: usize) -> [f64; 4] {
        let [x, y] = operands::<E>(case);
        each_mode!(F::apply<E>(x, y)).map(value)
    }
    for (case, results) in results.owned() {
        *results = [
            of::<F, Binary16>(case),
            of::<F, BFloat16>(case),
            of::<F, Ofp8E4M3>(case),
            of::<F, Ofp8E5M2>(case),
        ];
    }
}

fn check<F: Function>(device: &Device) {
    fn judge<F: Function, E: Format>(case: usize, results: [f64; 4]) {
        if F::IS_UNARY && case >> E::WIDTH != 0 {
            return;
        }
        let [x, y] = operands::<E>(case).map(value);
        let [.., above, below] = F::truth(&Float::new(x, 64), &Float::new(y, 64)).roundings();
        let odd = if below.to_bits() % 2 == 1 { below } else { above };
        for (result, mode) in results.into_iter().zip(Rounding::ALL) {
            let (wanted, format, name) = (round::<E>(odd, mode), E::NAME, F::NAME);
            assert!(
                same(result, wanted),
                "{format} {name}({x:e}, {y:e}), {mode:?}: {result:e}, not {wanted:e}"
            );
        }
    }
    let mut results = device.zeros(CASES).unwrap();
    evaluate::launch::<F>(device, Grid::cover(CASES), &mut results).unwrap();
    results.to_vec().unwrap().into_par_iter().enumerate().for_each(|(case, [a, b, c, d])| {
        judge::<F, Binary16>(case, a);
        judge::<F, BFloat16>(case, b);
        judge::<F, Ofp8E4M3>(case, c);
        judge::<F, Ofp8E5M2>(case, d);
    });
}

macro_rules! functions {
    ($($name:ident($x:ident $(, $y:ident)?) = $ours:expr, $truth:expr;)*) => {
        $(
            struct $name;

            impl Function for $name {
                const NAME: &str = stringify!($name);
                const IS_UNARY: bool = stringify!($($y)?).is_empty();

                #[gpu_math(policy = P)]
                fn apply<P: Policy, E: Format>($x: NarrowFloat<E>, _second: NarrowFloat<E>) -> NarrowFloat<E> {
                    $(let $y = _second;)?
                    $ours
                }

                fn truth($x: &Float, _second: &Float) -> Float {
                    $(let $y = _second;)?
                    $truth
                }
            }
        )*

        gpu_math::instances!($(evaluate<$name>),*);

        fn check_all(device: &Device) {
            $(check::<$name>(device);)*
        }
    };
}

// The kernels of all the functions take too long to compile for every debug build.
#[cfg(debug_assertions)]
functions! {
    Exp2(x) = x.exp2(), x.exp2();
}

#[cfg(not(debug_assertions))]
functions! {
    Sin(x) = x.sin(), x.sin();
    Cos(x) = x.cos(), x.cos();
    Tan(x) = x.tan(), x.tan();
    Asin(x) = x.asin(), x.asin();
    Acos(x) = x.acos(), x.acos();
    Atan(x) = x.atan(), x.atan();
    Sinh(x) = x.sinh(), x.sinh();
    Cosh(x) = x.cosh(), x.cosh();
    Tanh(x) = x.tanh(), x.tanh();
    Asinh(x) = x.asinh(), x.asinh();
    Acosh(x) = x.acosh(), x.acosh();
    Atanh(x) = x.atanh(), x.atanh();
    Exp(x) = x.exp(), x.exp();
    Exp2(x) = x.exp2(), x.exp2();
    ExpM1(x) = x.exp_m1(), x.expm1();
    Ln(x) = x.ln(), x.log();
    Ln1p(x) = x.ln_1p(), x.log1p();
    Log2(x) = x.log2(), x.log2();
    Log10(x) = x.log10(), x.log10();
    Cbrt(x) = x.cbrt(), x.cbrt();
    ToDegrees(x) = x.to_degrees(), x / &Float::pi(64) * 180.0;
    ToRadians(x) = x.to_radians(), x * &Float::pi(64) / 180.0;
    Cube(x) = x.powi(3), x.pow(&Float::new(3.0, 64));
    Powf(x, y) = x.powf(y), x.pow(y);
    Atan2(x, y) = x.atan2(y), x.atan2(y);
    Hypot(x, y) = x.hypot(y), x.hypot(y);
    // Guard bits that are rounded away keep an exact result exact.
    Log(x, y) = x.log(y), (x.with_precision(160).log() / &y.with_precision(160).log()).nearest(120);
}

#[test]
#[ignore = "needs MPFR"]
fn results_are_correctly_rounded_needs_mpfr() {
    check_all(&Device::cpu());
}

#[test]
#[ignore = "needs a GPU and MPFR"]
fn results_are_correctly_rounded_needs_gpu_needs_mpfr() {
    check_all(&Device::cuda(0).unwrap());
}
