//! Other people's test vectors. Their licences keep them out of this repository, so they are read
//! from the folder `GPU_MATH_VECTORS`, or else from `shared/vectors` beside it.

use std::path::PathBuf;
use std::process::Command;

/// The text of a packed file.
pub fn read(file: &str) -> String {
    let beside = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared/vectors");
    let path = std::env::var_os("GPU_MATH_VECTORS").map_or_else(beside, PathBuf::from).join(file);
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
