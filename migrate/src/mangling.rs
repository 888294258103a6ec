//! Where nvcc's symbols differ from clang's.

use cpp_demangle::Symbol;

/// How clang spells an anonymous namespace. nvcc puts a hash of the file in place of the 1.
const ANONYMOUS: &str = "_GLOBAL__N_1";
/// The inner namespace of `thrust_complex.h`.
const THRUST: &str = "17THRUST_VERSION_NS";
/// How a `static` function starts, where it is a template argument.
const STATIC_ARGUMENT: &str = "L_ZL";
/// nvcc puts such a function in a namespace with this name, followed by a hash of the file.
const INTERNAL: &str = "_INTERNAL_";
/// No symbol with more substitutions than this before that function is recognised.
const MAX_SUBSTITUTIONS: u32 = 16;

/// A shell pattern for nvcc's symbol, from clang's symbol for something called `name`.
/// nvcc does not mark what is `static`, and under `-rdc` puts a prefix before it.
pub fn pattern(symbol: &str, name: &str) -> String {
    let internal = with_internal_namespace(symbol);
    let symbol = &internal.as_deref().unwrap_or(symbol).replace(THRUST, "*THRUST_*_NS");
    let part = format!("{}{name}", name.len());
    match symbol.split_once(ANONYMOUS) {
        Some((_, rest)) => format!("*_GLOBAL__N_*{rest}"),
        None if symbol.contains(&format!("L{part}")) => {
            format!("*{}", symbol.replacen(&format!("L{part}"), &part, 1))
        }
        None => symbol.to_owned(),
    }
}

/// A pattern for the instance whose one `static` argument is in nvcc's namespace.
///
/// That namespace is one more thing that a substitution can name, so the later ones change their
/// numbers. Each place for it, and for the end of the function's name, is tried against a demangler.
fn with_internal_namespace(symbol: &str) -> Option<String> {
    let (before, function) = symbol.split_once(STATIC_ARGUMENT)?;
    let namespace = format!("{}{INTERNAL}", INTERNAL.len());
    let meaning = |symbol: &str| {
        let text = Symbol::new(symbol).ok()?.demangle().ok()?;
        Some(text.replace(&format!("{INTERNAL}::"), ""))
    };
    let wanted = meaning(symbol)?;
    let mut candidates = (0..MAX_SUBSTITUTIONS).flat_map(|first| {
        let (parts, namespace) = (parts(function), &namespace);
        (1..parts.len())
            .filter(|&end| end == 1 || parts[end - 1] == "E")
            .map(|end| {
                let [name, rest] = [&parts[..end], &parts[end..]]
                    .map(|all| String::from_iter(all.iter().map(|it| renumbered(it, first))));
                format!("{before}L_ZN{namespace}{name}E{rest}")
            })
            .collect::<Vec<_>>()
    });
    let found = candidates.find(|it| meaning(it).as_ref() == Some(&wanted))?;
    Some(found.replacen(&namespace, &format!("*{INTERNAL}*"), 1))
}

/// Splits a part of a symbol into names, substitutions and single letters.
fn parts(mut text: &str) -> Vec<&str> {
    let mut all = Vec::new();
    while !text.is_empty() {
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        let length = match (text[..digits].parse::<usize>(), text.as_bytes()) {
            (Ok(name), _)
                if !text[digits..].starts_with('_') || text[digits..].starts_with("__") =>
            {
                digits + name
            }
            (_, [b'S', b'_' | b'0'..=b'9' | b'A'..=b'Z', ..]) => {
                text.find('_').map_or(1, |end| end + 1)
            }
            // A number of a built-in type.
            (_, [b'L', b'a'..=b'z', ..]) => text.find('E').unwrap_or(1),
            _ => 1,
        };
        let part;
        (part, text) = text.split_at(text.ceil_char_boundary(length));
        all.push(part);
    }
    all
}

/// `part`, with a number that is one higher if it is the substitution number `first` or a later one.
fn renumbered(part: &str, first: u32) -> String {
    // `S_` is the first, and `S0_` the second.
    let number = match part.strip_prefix('S').and_then(|it| it.strip_suffix('_')) {
        Some("") => Some(0),
        digits => digits.and_then(|it| u32::from_str_radix(it, 36).ok()).map(|it| it + 1),
    };
    match number.filter(|it| *it >= first).and_then(|it| char::from_digit(it, 36)) {
        Some(digit) => format!("S{}_", digit.to_ascii_uppercase()),
        None => part.to_owned(),
    }
}

/// Whether `symbol` fits a pattern in which only `*` is special.
#[cfg(any(feature = "check", test))]
pub fn fits(pattern: &str, symbol: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == symbol };
    symbol.strip_prefix(start).is_some_and(|tail| {
        (0..=tail.len()).filter_map(|at| tail.get(at..)).any(|it| fits(rest, it))
    })
}

/// The second of each pair is from nvcc 13.0.
#[test]
fn a_static_function_as_an_argument_is_recognised() {
    let pairs = [
        (
            "k",
            "_ZL1kIXadL_ZL2opfEEfEvPKT0_PS0_",
            "_Z1kIXadL_ZN31_INTERNAL_146f87c8_4_s_cu__Z1hv2opEfEEfEvPKT0_PS1_",
        ),
        (
            "block",
            "_ZL5blockILi32EXadL_ZL2dqPKvliR6float2EE6__halfEvS1_PT1_5uint3S7_",
            "_Z5blockILi32EXadL_ZN31_INTERNAL_146f87c8_4_s_cu__Z1hv2dqEPKvliR6float2EE6__halfEvS2_PT1_5uint3S8_",
        ),
        (
            "rows",
            "_Z4rowsI6__halfXadL_ZL2dtIS0_EvPKvlPT_iEEEvS3_PKiS5_",
            "_Z4rowsI6__halfXadL_ZN31_INTERNAL_146f87c8_4_s_cu__Z1hv2dtIS0_EEvPKvlPT_iEEEvS4_PKiS6_",
        ),
    ];
    for (name, clang, nvcc) in pairs {
        assert!(fits(&pattern(clang, name), nvcc), "{}", pattern(clang, name));
    }
    assert!(!fits(&pattern(pairs[0].1, "k"), &pairs[0].2.replace("2op", "4stop")));
}
