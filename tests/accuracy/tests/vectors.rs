//! Test vectors from glibc and CORE-MATH.

use gpu_math_accuracy::catalog::Function;
use gpu_math_accuracy::inputs::vectors::{number, read};
use gpu_math_accuracy::oracle::{Mode, Truth, Width};

/// Both the library and the oracle must agree with the results, which MPFR computed.
#[test]
#[ignore = "needs the glibc vectors"]
fn glibc() {
    let files = "acos asinh atan cbrt cosh erf exp exp2 expm1 hypot j0 jn lgamma log log2 pown rsqrt \
                 sin sincos sinpi sqrt tan tanh y1 yn";
    let (mut count, mut faults) = (0, Vec::new());
    for file in files.split_whitespace() {
        let (name, output) = match file {
            "pown" => ("powi", 0),
            "sincos" => ("cos", 1),
            name => (name, 0),
        };
        let function = Function::named(name).expect("a function of that name");
        for line in read(&format!("glibc/auto-libm-test-out-{file}.xz")).lines() {
            let Some(case) = line.strip_prefix("= ") else { continue };
            let fields: Vec<Vec<_>> =
                case.split(" :").map(|x| x.split_whitespace().collect()).collect();
            let width = match fields[0][2] {
                "binary32" => Width::Single,
                "binary64" if function.widths().contains(&Width::Double) => Width::Double,
                _ => continue,
            };
            let directions = ["tonearest", "towardzero", "upward", "downward"];
            let mode =
                Mode::all()[directions.iter().position(|&x| x == fields[0][1]).expect("a mode")];
            let arguments: Vec<_> = fields[0][3..].iter().map(|x| number(x)).collect();
            if name == "powi" && f64::from(arguments[1] as i32) != arguments[1] {
                continue;
            }
            let truth = Truth::of(name, &arguments, width);
            let actual = function.call(&arguments, width, mode);
            if truth.round(width, mode).to_bits() != number(fields[1][output]).to_bits() {
                faults.push(format!("the oracle gives {:e}: {line}", truth.round(width, mode)));
            } else if !truth.admits(actual, width, mode) {
                faults.push(format!("the library gives {actual:e}: {line}"));
            }
            count += 1;
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
    println!("{count} cases");
    assert!(count > 20_000);
}

#[test]
#[ignore = "needs the CORE-MATH worst cases"]
fn worst_cases() {
    for (name, least) in [("atan2", 4_000), ("pow", 60_000)] {
        let function = Function::named(name).expect("a function of that name");
        let text = read(&format!("core-math/{name}f.wc.xz"));
        let pairs = text.lines().filter_map(|line| line.split('#').next()?.split_once(','));
        let cases: Vec<_> =
            pairs.map(|(a, b)| [a, b].map(|x| f64::from(number(x) as f32))).collect();
        let faults: Vec<_> = cases.iter().flat_map(|x| function.faults(x, Width::Single)).collect();
        assert!(faults.is_empty(), "\n{}", faults.join("\n"));
        assert!(cases.len() > least);
    }
}
