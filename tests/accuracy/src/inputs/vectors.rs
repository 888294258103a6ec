//! Other people's test vectors. Their licences keep them out of this repository, so they are read
//! from the folder `GPU_MATH_VECTORS`, or else from `shared/vectors` beside it.

use std::path::PathBuf;
use std::process::Command;

use crate::catalog::Function;
use crate::oracle::{Mode, Width};

/// Where the vectors are, if they are present.
pub fn folder() -> PathBuf {
    let beside = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared/vectors");
    std::env::var_os("GPU_MATH_VECTORS").map_or_else(beside, PathBuf::from)
}

/// The text of a packed file.
pub fn read(file: &str) -> String {
    let path = folder().join(file);
    let output = Command::new("xz").arg("-dc").arg(&path).output().expect("xz is installed");
    assert!(output.status.success(), "cannot unpack {}", path.display());
    String::from_utf8(output.stdout).expect("text")
}

/// Reads an integer, a C hex float or the name of a special value.
pub fn number(text: &str) -> f64 {
    let text = text.trim().trim_start_matches('+');
    if let Some(magnitude) = text.strip_prefix('-').or(text.strip_prefix("minus_")) {
        return -number(magnitude);
    }
    let Some(hex) = text.strip_prefix("0x") else {
        let decimal = text
            .trim_end_matches("LL")
            .replace("plus_", "")
            .replace("infty", "inf")
            .replace("snan", "nan");
        return decimal.parse().unwrap_or_else(|_| panic!("cannot read {text}"));
    };
    let (digits, exponent) = hex.split_once('p').unwrap_or((hex, "0"));
    let places = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len()) as i32;
    let integer = u128::from_str_radix(&digits.replace('.', ""), 16).expect("hex digits");
    libm::ldexp(integer as f64, exponent.parse::<i32>().expect("an exponent") - 4 * places)
}

/// A case of glibc's, whose result MPFR computed.
#[derive(Debug)]
pub struct Vector {
    /// The format of the arguments and of the result.
    pub width: Width,
    /// The direction.
    pub mode: Mode,
    /// The arguments.
    pub arguments: Vec<f64>,
    /// The correctly rounded result.
    pub expected: f64,
}

/// The f32 and f64 cases of a file, with the result at the position `output`.
pub fn glibc_file(file: &str, output: usize) -> Vec<Vector> {
    let parse = |line: &str| {
        let (call, results) = line.strip_prefix("= ")?.split_once(" : ")?;
        let words: Vec<_> = call.split_whitespace().collect();
        let (format, limits) = words[2].split_once(":arg_fmt(").unwrap_or((words[2], ""));
        let (width, widest) = match format {
            "binary32" => (Width::Single, [127, 1, 149, 24]),
            "binary64" => (Width::Double, [1023, 1, 1074, 53]),
            _ => return None,
        };
        // A narrowing case states its arguments' greatest exponent, their number of leading ones,
        // their least exponent and their precision.
        let limits = limits.split([',', ')']).filter_map(|limit| limit.parse::<i32>().ok());
        let mut limits = limits.zip(widest).enumerate();
        let fits = |(k, (limit, widest)): (usize, (i32, i32))| match k {
            1 => true,
            2 => -limit <= widest,
            _ => limit <= widest,
        };
        let directions = ["tonearest", "towardzero", "upward", "downward"];
        limits.all(fits).then(|| Vector {
            width,
            mode: Mode::all()[directions.iter().position(|&x| x == words[1]).expect("a mode")],
            arguments: words[3..].iter().map(|x| number(x)).collect(),
            expected: number(results.split(' ').nth(output).expect("a result")),
        })
    };
    read(&format!("glibc/auto-libm-test-out-{file}.xz")).lines().filter_map(parse).collect()
}

/// glibc's cases for `function`, in the widths that it has.
pub fn glibc(function: &Function) -> Vec<Vector> {
    let files = "acos asinh atan cbrt cosh erf exp exp2 expm1 hypot j0 jn lgamma log log2 rsqrt \
                 sinpi sqrt tan tanh y1 yn";
    let mut vectors = match function.name {
        "sin" => ["sin", "sincos"].into_iter().flat_map(|file| glibc_file(file, 0)).collect(),
        "cos" => glibc_file("sincos", 1),
        "powi" => glibc_file("pown", 0),
        name if files.split_whitespace().any(|file| file == name) => glibc_file(name, 0),
        _ => Vec::new(),
    };
    // glibc's exponents have 64 bits.
    let is_too_long = |n: f64| function.name == "powi" && f64::from(n as i32) != n;
    vectors.retain(|vector| !vector.arguments.get(1).is_some_and(|&n| is_too_long(n)));
    vectors
}

/// CORE-MATH's arguments whose results are hardest to round, if the folder has a list of them.
pub fn worst_cases(function: &Function, width: Width) -> Vec<Vec<f64>> {
    let file = match width {
        Width::Single => format!("core-math/{}f.wc.xz", function.name),
        Width::Double => format!("core-math/binary64/{}.wc.xz", function.name),
    };
    if !folder().join(&file).exists() {
        return Vec::new();
    }
    let text = read(&file);
    let lines = text.lines().filter_map(|line| line.split('#').next());
    let case = |line: &str| line.split(',').map(|x| width.nearest(number(x))).collect();
    lines.filter(|line| !line.trim().is_empty()).map(case).collect()
}

/// The arguments of all the vectors that are present.
pub fn arguments(function: &Function, width: Width) -> Vec<Vec<f64>> {
    if !folder().exists() {
        return Vec::new();
    }
    let vectors = glibc(function).into_iter().filter(|vector| vector.width == width);
    vectors.map(|vector| vector.arguments).chain(worst_cases(function, width)).collect()
}
