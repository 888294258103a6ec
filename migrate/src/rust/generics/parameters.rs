//! Finds the parameter that stands for each token in which instances differ.

use gpu_math_intrinsics::dispatch::{METHODS, Origin};
use itertools::Itertools;

use super::Token;
use crate::rust::module::PRIMITIVES;
use crate::rust::names::Names;
use crate::rust::tokens::is_literal;

/// More would be harder to read than a macro.
const MAX_PARAMETERS: usize = 12;
pub const HALVES: [&str; 2] = ["f16", "bf16"];
/// The types that are a `cuda_c::Number`.
const NUMBERS: [&str; 4] = ["f32", "f64", "i32", "i64"];
/// Next to one of these, a literal has the type of its suffix. An index, for one, may have another.
const OPERATORS: [&str; 12] = ["+", "-", "*", "/", "%", "&", "|", "^", "<", ">", "=", ".."];

struct Parameter {
    name: String,
    /// `None` for a type.
    ty: Option<String>,
    /// Its argument in each instance.
    values: Vec<String>,
}

pub struct Generic {
    parameters: Vec<Parameter>,
    /// The text of each token.
    output: Vec<String>,
    name_at: usize,
    /// Whether it converts to a type that is no parameter, and so needs `Cast` in scope.
    names_cast: bool,
    taken: Names,
}

fn is_float(ty: &str) -> bool {
    matches!(ty, "f32" | "f64")
}

/// The digits and the type of a literal. One with no suffix is a length.
fn parts(typed: &str) -> (&str, &str) {
    let bare = if matches!(typed, "true" | "false") { "bool" } else { "usize" };
    typed.rsplit_once('_').unwrap_or((typed, bare))
}

/// The position at which the operand of the `as` at `end` starts. An operand has spaces only within
/// brackets, and around another `as`.
fn operand_start(code: &[Token], end: usize) -> Option<usize> {
    let (mut depth, mut at) = (0, end - 1);
    loop {
        match &*code[at - 1].text {
            ")" | "]" => depth += 1,
            "(" | "[" if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            "}" => return None,
            ">" => {
                at =
                    code[..at].windows(2).rposition(|it| it[0].text == "::" && it[1].text == "<")?
                        + 1
            }
            " " if code[at - 2].text == "as" => at -= 2,
            "(" | "[" | ".." | "=" => return Some(at),
            _ if code[at - 1].is_space() => return Some(at),
            _ => {}
        }
        at -= 1;
    }
}

impl Generic {
    /// `codes` have one shape.
    pub fn new(codes: &[&[Token]], is_kernel: bool) -> Option<Self> {
        let first = codes[0];
        let has = |word: &str| first.iter().any(|it| it.text == word);
        // Instances of one size would have their shared memory in common.
        if !is_kernel
            && first.windows(2).any(|it| it[0].text.ends_with("shared") && it[1].text == "!")
        {
            return None;
        }
        let mut generic = Self {
            parameters: Vec::new(),
            output: first.iter().map(|it| it.text.clone()).collect(),
            name_at: first.iter().position(|it| it.text == "fn")? + 2,
            names_cast: false,
            taken: Names::default(),
        };
        generic.taken.reserve(first.iter().map(|it| &*it.text));
        let column = |at: usize| codes.iter().map(|it| &*it[at].typed).collect_vec();
        let varies = |&at: &usize| !column(at).iter().all_equal();
        let name_at = generic.name_at;
        let mut open = (0..first.len()).filter(varies).filter(|&at| at != name_at).collect_vec();

        // `const NAME: type = value;` was a parameter in C++, and gives its name to the new one.
        for start in first.iter().positions(|it| it.text == "const") {
            let words = first.get(start..start + 11).unwrap_or_default().iter().map(|it| &*it.text);
            if let [_, _, name, ":", _, ty, _, "=", _, value, end] = words.collect_vec()[..] {
                let is_simple = end == ";" && is_literal(value) && !is_float(ty);
                if open.contains(&(start + 5))
                    || !is_simple && open.iter().any(|it| (start..start + 11).contains(it))
                {
                    return None;
                }
                if open.contains(&(start + 9)) {
                    let values =
                        column(start + 9).iter().map(|it| parts(it).0.to_owned()).collect();
                    generic.parameters.push(Parameter {
                        name: name.to_owned(),
                        ty: Some(ty.to_owned()),
                        values,
                    });
                    generic.output[start..start + 11].fill(String::new());
                    open.retain(|&at| at != start + 9);
                }
            }
        }
        let mut casts = Vec::new();
        for at in open {
            let (column, before) = (column(at), &*first[at - 2].text);
            if first[at].text == "as" {
                casts.push(at);
            } else if is_literal(&first[at].text) && column.iter().all(|it| is_literal(it)) {
                generic.output[at] = generic.literal(first, at, &column)?;
            } else {
                generic.output[at] = generic.number_type(&column)?;
                casts.extend((before == "as").then_some(at - 2));
                let is_constant =
                    matches!(&*first[at + 2].text, "MAX" | "INFINITY" | "NEG_INFINITY" | "NAN");
                if first[at + 1].text == "::"
                    && !(is_constant && column.iter().all(|it| is_float(it)))
                {
                    return None;
                }
            }
        }
        for at in casts.into_iter().dedup() {
            generic.cast(first, at, &column(at))?;
        }
        // Types come first, as is usual.
        generic.parameters.sort_by_key(|it| it.ty.is_some());
        let is_possible = (1..=MAX_PARAMETERS).contains(&generic.parameters.len())
            // A cast, and the negation of a literal, may flush.
            && generic.types().all(|it| !has("ftz") && has_methods(first, it));
        is_possible.then_some(generic)
    }

    fn types(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().filter(|it| it.ty.is_none())
    }

    fn parameter(&mut self, name: &str, ty: Option<&str>, values: &[&str]) -> String {
        let known = self.parameters.iter().find(|it| it.ty.as_deref() == ty && it.values == values);
        known.map(|it| it.name.clone()).unwrap_or_else(|| {
            let (name, values) =
                (self.taken.unique(name), values.iter().map(|&it| it.to_owned()).collect());
            self.parameters.push(Parameter {
                name: name.clone(),
                ty: ty.map(str::to_owned),
                values,
            });
            name
        })
    }

    /// With a float among the types, the code can use no operator or method that only integers have.
    /// With a 16-bit float too, it can only move and convert them: their operations are other calls.
    fn number_type(&mut self, types: &[&str]) -> Option<String> {
        let is_possible = types.iter().all(|it| NUMBERS.contains(it) || HALVES.contains(it))
            && types.iter().any(|it| is_float(it));
        is_possible.then(|| self.parameter("T", None, types))
    }

    /// What stands for the literals at `at`, which differ in their values or in their types.
    fn literal(&mut self, code: &[Token], at: usize, column: &[&str]) -> Option<String> {
        let (digits, types): (Vec<_>, Vec<_>) = column.iter().map(|it| parts(it)).unzip();
        if !types.iter().all_equal() {
            let widest = types.iter().position(|it| *it == "f64").unwrap_or_default();
            let value: f64 = digits[widest].parse().ok()?;
            let is_small = value == f64::from(value as i32);
            let gives = |(digits, ty): (&&str, &&str)| match *ty {
                "f32" => digits.parse() == Ok(value as f32),
                _ => digits.parse() == Ok(value) && (is_small || is_float(ty)),
            };
            let text = if is_small { (value as i32).to_string() } else { format!("{value:?}") };
            let ty = self.number_type(&types)?;
            return digits.iter().zip(&types).all(gives).then(|| format!("{ty}::cast({text})"));
        }
        let is_code = |it: &&Token| !it.is_space();
        let before = &*code[..at].iter().rfind(is_code)?.text;
        let after = &*code[at + 1..].iter().find(is_code)?.text;
        let is_operand = OPERATORS.contains(&before) || OPERATORS.contains(&after);
        // No parameter can be a pattern.
        let line = code[at..].iter().take_while(|it| !it.text.contains('\n'));
        let is_pattern = line.tuple_windows().any(|(a, b)| a.text == "=" && b.text == ">");
        let ty = match types[0] {
            ty if is_float(ty) || is_pattern => return None,
            ty if code[at].is_argument || ty == "usize" && before != "." => ty,
            ty if is_operand => ty,
            _ => return None,
        };
        let same = self.parameters.iter().find(|it| it.values == digits);
        let is_bound = matches!(&*code[at - 4].text, "max_threads" | "min_blocks");
        let name = match (same, ty) {
            // `#[kernel]` takes a bound of any type.
            (Some(it), _) if is_bound => return Some(it.name.clone()),
            (Some(it), "usize") => format!("{}_LEN", it.name),
            (_, "usize") => "LEN".to_owned(),
            _ => "N".to_owned(),
        };
        Some(self.parameter(&name, Some(ty), &digits))
    }

    /// Turns `operand as T` into `T::cast(operand)`. `column` has the operand's types.
    fn cast(&mut self, code: &[Token], at: usize, column: &[&str]) -> Option<()> {
        let is_castable = |ty: &str| {
            PRIMITIVES.contains(&ty) && ty.ends_with(['2', '4', '6', '8']) && ty.len() <= 3
        };
        let sources = column.iter().map(|it| it.trim_start_matches("as_")).collect_vec();
        if !sources.iter().copied().chain([&*code[at + 2].text]).all(is_castable) {
            return None;
        }
        let target = std::mem::replace(&mut self.output[at + 2], ")".to_owned());
        self.names_cast |= PRIMITIVES.contains(&&*target);
        self.output[at - 1..at + 2].fill(String::new());
        self.output[operand_start(code, at)?].insert_str(0, &format!("{target}::cast("));
        Some(())
    }

    /// The library's names that only the generic form uses.
    pub fn imports(&self) -> impl Iterator<Item = &'static str> {
        let bounds = self.types().flat_map(Parameter::bounds).copied();
        bounds.chain(self.names_cast.then_some("Cast"))
    }

    pub fn text(&self, name: &str) -> String {
        let declaration = |it: &Parameter| match &it.ty {
            Some(ty) => format!("const {}: {ty}", it.name),
            None => format!("{}: {}", it.name, it.bounds().join(" + ")),
        };
        let list = self.parameters.iter().map(declaration).join(", ");
        let (before, after) =
            (self.output[..self.name_at].concat(), self.output[self.name_at + 1..].concat());
        match after.strip_prefix("<'a>") {
            Some(after) => format!("{before}{name}<'a, {list}>{after}"),
            None => format!("{before}{name}<{list}>{after}"),
        }
    }

    pub(super) fn arguments(&self, instance: usize) -> Vec<Token> {
        let argument = |Parameter { ty, values, .. }: &Parameter| {
            let text = &values[instance];
            let typed = match ty.as_deref() {
                None | Some("bool") => text.clone(),
                Some(ty) => format!("{text}_{ty}"),
            };
            Token { is_argument: true, ..Token::new(text, &typed) }
        };
        self.parameters.iter().map(argument).collect()
    }
}

impl Parameter {
    fn bounds(&self) -> &'static [&'static str] {
        match &self.values {
            all if all.iter().any(|it| HALVES.contains(&&**it)) => &["Cast"],
            all if all.iter().all(|it| is_float(it)) => &["Number", "Float"],
            _ => &["Number"],
        }
    }
}

/// Whether the bounds of `ty` give every method that the code may call on it.
fn has_methods(code: &[Token], ty: &Parameter) -> bool {
    let is_floats =
        |name: &str| METHODS.iter().any(|it| it.origin == Origin::Std && it.name == name);
    let is_missing = |name: &str| match name {
        "min" | "max" | "abs" => ty.bounds() == ["Number"],
        "is_null" => false,
        _ => name == "to_bits" || name.starts_with("is_") && !is_floats(name),
    };
    !code.windows(2).any(|it| it[0].text == "." && is_missing(&it[1].text))
        // These take other bounds.
        && !code.iter().any(|it| matches!(&*it.text, "printf" | "texture" | "surface"))
}
