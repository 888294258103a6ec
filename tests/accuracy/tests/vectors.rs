//! Test vectors from glibc and CORE-MATH. Their licences keep them out of this repository, so they
//! are read from the folder `GPU_MATH_VECTORS`, or else from `shared/vectors` beside it.

use std::path::PathBuf;
use std::process::Command;

use gpu_math_accuracy::catalog::Function;
use gpu_math_accuracy::oracle::{Mode, Truth, Width};

fn read(file: &str) -> String {
    let beside = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared/vectors");
    let path = std::env::var_os("GPU_MATH_VECTORS").map_or_else(beside, PathBuf::from).join(file);
    let output = Command::new("xz").arg("-dc").arg(&path).output().expect("xz is installed");
    assert!(output.status.success(), "cannot unpack {}", path.display());
    String::from_utf8(output.stdout).expect("text")
}

/// Reads an integer, a C hex float or the name of a special value.
fn number(text: &str) -> f64 {
    let text = text.trim().trim_start_matches('+');
    if let Some(magnitude) = text.strip_prefix('-').or(text.strip_prefix("minus_")) {
        return -number(magnitude);
    }
    let Some((digits, exponent)) = text.strip_prefix("0x").and_then(|hex| hex.split_once('p'))
    else {
        let decimal = text
            .trim_end_matches("LL")
            .replace("plus_", "")
            .replace("infty", "inf")
            .replace("snan", "nan");
        return decimal.parse().unwrap_or_else(|_| panic!("cannot read {text}"));
    };
    let places = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len()) as i32;
    let integer = u64::from_str_radix(&digits.replace('.', ""), 16).expect("hex digits");
    libm::ldexp(integer as f64, exponent.parse::<i32>().expect("an exponent") - 4 * places)
}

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
