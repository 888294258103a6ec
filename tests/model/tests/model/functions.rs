//! What a math function adds to a kernel's PTX.

use gpu_math::prelude::*;

macro_rules! kernels {
    ($($name:ident = |$x:ident| $body:expr;)*) => {$(
        #[kernel]
        #[gpu_math(rounding = "ru")]
        fn $name(values: &mut Disjoint<f32>) {
            for (_, value) in values.owned() {
                let $x = *value;
                *value = $body;
            }
        }
    )*};
}

kernels! {
    exponential = |x| x.exp();
    sine = |x| x.sin();
    families = |x| math::erff(x.ln().cos().tanh()).powf(x);
}

#[test]
fn a_kernel_carries_only_its_own_tables() {
    let tables = ["POWERS_OF_TWO", "SINES", "LOGARITHMS", "ERF_NODES", "J0"];
    let carried = |ptx: &str| tables.map(|table| ptx.contains(&format!("${table}")));
    assert_eq!(carried(exponential::PTX), [true, false, false, false, false]);
    assert_eq!(carried(sine::PTX), [false, true, false, false, false]);
    assert_eq!(carried(families::PTX), [true, true, true, true, false]);
}

/// The entry converts only to call the rare path, which is a function of its own.
#[test]
fn the_common_paths_have_no_f64_arithmetic() {
    let (functions, entry) = families::PTX.split_once(".entry").expect("an entry");
    let computes = |line: &str| line.contains(".f64") && !line.trim_start().starts_with("cvt.");
    assert!(functions.lines().any(computes));
    assert_eq!(entry.lines().find(|line| computes(line)), None);
}
