//! Prints programs as Rust.

use crate::tree::{Expr, FUNCTIONS, Kind, PLACES, Policy, Program, Spelling, Statement};

const MODES: [&str; 4] = ["rn", "rz", "ru", "rd"];
const PLACE_NAMES: [&str; PLACES] = ["a", "v[0]", "v[1]", "pair.0", "x", "pair.1", "(*unique)"];

/// The programs, their text, and a function that runs one by its index.
pub fn module(seed: u64, programs: &[Program]) -> String {
    let functions = Vec::from_iter(programs.iter().enumerate().map(function));
    let arms =
        String::from_iter((0..programs.len()).map(|i| format!("{i} => program_{i}(state),\n")));
    format!(
        "pub const SEED: u64 = {seed};
        pub const SOURCES: &[&str] = &{functions:?};
        pub fn evaluate(index: usize, state: State) -> State {{ match index {{ {arms} _ => unreachable!() }} }}
        {}",
        functions.concat()
    )
}

fn function((index, Program { policy, statements }): (usize, &Program)) -> String {
    format!(
        "#[gpu_math({})]
fn program_{index}(state: State) -> State {{
    let State {{ singles: [mut a, b, c, d], doubles: [mut x, y, mut z], integer }} = state;
    let (mut v, mut pair, unique) = ([b, c], (d, y), &mut z);
{}    State {{ singles: [a, v[0], v[1], pair.0], doubles: [x, pair.1, z], integer }}
}}
",
        options(*policy, index % 3 == 2),
        String::from_iter(statements.iter().map(statement))
    )
}

fn options(Policy { mode, ftz, contract }: Policy, as_type: bool) -> String {
    let (name, ty) = (MODES[mode], MODES[mode].replace('r', "R"));
    let rounding = match (as_type, ftz) {
        (false, false) => format!("rounding = {name:?}"),
        (false, true) => format!("rounding = {name:?}, ftz"),
        (true, false) => format!("policy = {ty}"),
        (true, true) => format!("policy = Ftz<{ty}>"),
    };
    rounding + if contract { ", contract" } else { "" }
}

fn statement(Statement { place, operator, value, repeats }: &Statement) -> String {
    let assignment =
        format!("{} {}= {};", PLACE_NAMES[*place], String::from_iter(operator), expr(value));
    match repeats {
        1 => format!("    {assignment}\n"),
        _ => format!("    for _ in 0..{repeats} {{ {assignment} }}\n"),
    }
}

/// How tightly the expression's text binds.
fn precedence(expr: &Expr) -> u8 {
    match (expr.kind, expr.spelling) {
        (Kind::Operator(_), Spelling::Path | Spelling::Other) => 4,
        (Kind::Operator('+' | '-'), _) => 1,
        (Kind::Operator(_), _) => 2,
        (Kind::Negation | Kind::Literal(..0), _) => 3,
        _ => 4,
    }
}

/// The expression, in parentheses only if it binds less tightly than `least`.
fn operand(inner: &Expr, least: u8) -> String {
    if precedence(inner) < least { format!("({})", expr(inner)) } else { expr(inner) }
}

fn expr(this @ Expr { is_single, kind, operands, spelling }: &Expr) -> String {
    let ty = if *is_single { "f32" } else { "f64" };
    let at = |index: usize, least| operand(&operands[index], least);
    let from = |first: usize| Vec::from_iter(operands[first..].iter().map(expr)).join(", ");
    let decimal = |hundredths: i32| format!("{:.2}{ty}", f64::from(hundredths) / 100.0);
    match (*kind, spelling) {
        (Kind::Place(place), _) => PLACE_NAMES[place].to_owned(),
        (Kind::Literal(hundredths), _) => decimal(hundredths),
        (Kind::RoundedLiteral(hundredths), _) => format!("lit!({})", decimal(hundredths)),
        (Kind::Integer(integer), _) => format!("(integer as {integer} as {ty})"),
        (Kind::Negation, _) => format!("-{}", at(0, 3)),
        (Kind::Operator(op), Spelling::Usual) => {
            format!("{} {op} {}", at(0, precedence(this)), at(1, precedence(this) + 1))
        }
        (Kind::Operator(op), Spelling::References) => format!("&{} {op} &{}", at(0, 3), at(1, 3)),
        (Kind::Operator(op), _) => {
            let name = ["Add", "Sub", "Mul", "Div", "Rem"]["+-*/%".find(op).unwrap()];
            match spelling {
                Spelling::Path => format!("{name}::{}({})", name.to_lowercase(), from(0)),
                _ => format!("{}.{}({})", at(0, 4), name.to_lowercase(), from(1)),
            }
        }
        (Kind::Method(name), Spelling::Usual) => format!("{}.{name}({})", at(0, 4), from(1)),
        (Kind::Method(name), Spelling::References) => {
            format!("(&{}).{name}({})", at(0, 3), from(1))
        }
        (Kind::Method(name), Spelling::Path) => format!("{ty}::{name}({})", from(0)),
        (Kind::Method(name), Spelling::Other) => match FUNCTIONS.iter().find(|row| row.0 == name) {
            Some((_, in_c, _)) => format!("math::{in_c}f({})", from(0)),
            None => format!("identity({ty}::{name})({})", from(0)),
        },
        (Kind::Cast, Spelling::Path) if !is_single => format!("f64::from({})", from(0)),
        (Kind::Cast, _) => format!("({} as {ty})", at(0, 3)),
        (Kind::Truncation, _) => format!("({} as i32 as {ty})", at(0, 3)),
        (Kind::Round(mode), _) => format!("round!({}, {})", MODES[mode], from(0)),
        (Kind::Choice(op), _) => {
            format!(
                "(if {} {op} {} {{ {} }} else {{ {} }})",
                at(0, 0),
                at(1, 0),
                at(2, 0),
                at(3, 0)
            )
        }
        (Kind::Fold(op), _) => {
            let items = if *spelling == Spelling::Usual { "iter" } else { "into_iter" };
            let fold = if op == '+' { "sum" } else { "product" };
            format!("[{}].{items}().{fold}::<{ty}>()", from(0))
        }
        (Kind::Wrapped, Spelling::Usual) => format!("(|| {})()", from(0)),
        (Kind::Wrapped, _) => format!("pass!({})", from(0)),
    }
}
