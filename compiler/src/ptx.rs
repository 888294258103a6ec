//! Checks and finishes the text that LLVM emits.

use gpu_math_protocol::ptx::panic_comment;
use gpu_math_protocol::symbol;

use crate::Error;
use crate::llvm::Value;
use crate::lower::PanicSite;
use crate::symbol::demangled;

/// Starts the identifiers of libdevice's flushing functions, and no others.
const FLUSHING_IDENTIFIER: &str = "_$$ftz$";

/// A short, readable name for a function or a table, which no kernel can have.
pub fn identifier(global: Value) -> String {
    let name = demangled(global);
    if let Some(rest) = name.strip_prefix(symbol!(flushing)) {
        return format!("{FLUSHING_IDENTIFIER}{}", rest.replace('.', "$"));
    }
    let name =
        if name.starts_with("alloc_") || name.starts_with("anon.") { "constant" } else { &name };
    let words = name
        .split("::<")
        .next()
        .unwrap_or(name)
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    format!("_${}", words[words.len().saturating_sub(2)..].join("$"))
}

/// Fails on a float instruction that names no rounding, since ptxas may fuse it with its neighbour,
/// on an approximation that LLVM chose by itself, and on f32 arithmetic that should flush and does not.
pub fn check_rounding(kernel: &str, ptx: &str, has_libdevice: bool) -> Result<(), Error> {
    let (mut is_ours, mut must_flush) = (false, false);
    for line in ptx.lines().map(str::trim) {
        match line {
            "// begin inline asm" => is_ours = true,
            "// end inline asm" => is_ours = false,
            _ => {}
        }
        if line.split_whitespace().take(2).any(|word| matches!(word, ".func" | ".entry")) {
            must_flush = line.contains(FLUSHING_IDENTIFIER);
        }
        let opcode =
            line.split_whitespace().find(|word| !word.starts_with('@')).unwrap_or_default();
        let parts = Vec::from_iter(opcode.split('.'));
        let has = |wanted: &[&str]| parts.iter().any(|part| wanted.contains(part));
        let is_arithmetic =
            matches!(parts[0], "add" | "sub" | "mul" | "mad" | "fma" | "div" | "rcp" | "sqrt");
        let is_float = has(&["f32", "f64", "f32x2"]);
        let is_lost = if has(&["approx", "full"]) {
            !is_ours && !has_libdevice
        } else {
            is_arithmetic && !has(&["rn", "rz", "rp", "rm"])
        };
        if is_float && is_lost {
            return Err(Error::LostRounding {
                kernel: kernel.to_owned(),
                instruction: line.to_owned(),
            });
        }
        if must_flush && is_arithmetic && has(&["f32", "f32x2"]) && !has(&["ftz"]) {
            return Err(Error::LostFtz { kernel: kernel.to_owned(), instruction: line.to_owned() });
        }
    }
    Ok(())
}

/// Lists the panics in comments, for those who launch the PTX themselves.
pub fn with_panic_table(mut ptx: String, panics: &[PanicSite]) -> String {
    for site in panics {
        let text = format!("{}:{}: {}", site.file, site.line, site.message);
        ptx += &panic_comment(site.code(), &text).to_string();
    }
    ptx
}

#[cfg(test)]
mod tests {
    use super::check_rounding;
    use crate::Error;

    #[test]
    fn refuses_a_flushing_function_that_does_not_flush() {
        let check = |in_flushing: &str| {
            let ptx = format!(
                ".func (.param .b32 r) _$$ftz$__nv_expf(\n{{\n{in_flushing}\n}}\n\
                 .visible .entry k(\n{{\ncall.uni (r), _$$ftz$__nv_expf, (x);\nadd.rn.f32 %r1, %r2, %r3;\n}}"
            );
            check_rounding("k", &ptx, true)
        };
        assert!(matches!(check("mul.rn.f32 %r1, %r2, %r3;"), Err(Error::LostFtz { .. })));
        assert!(check("mul.rn.ftz.f32 %r1, %r2, %r3;\nmul.rn.f64 %rd1, %rd2, %rd3;").is_ok());
    }

    #[test]
    fn refuses_rounding_that_is_not_fixed() {
        for bad in [
            "add.f32 %r1, %r2, %r3;",
            "@%p1 mul.ftz.f32 %r1, %r2, %r3;",
            "div.full.f32 %r1, %r2, %r3;",
        ] {
            assert!(check_rounding("k", bad, false).is_err(), "{bad}");
        }
        let ours = "// begin inline asm\nsin.approx.f32 %r1, %r2;\n// end inline asm";
        for good in
            ["add.rz.f32 %r1, %r2, %r3;", "add.s32 %r1, %r2, 1;", "neg.f64 %rd1, %rd2;", ours]
        {
            assert!(check_rounding("k", good, false).is_ok(), "{good}");
        }
    }
}
