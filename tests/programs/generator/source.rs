//! Prints programs as Rust.

use super::tree::{Expr, FUNCTIONS, Form, Kind, PLACES, Policy, Program, Spelling, Statement};

const MODES: [&str; 4] = ["rn", "rz", "ru", "rd"];
const PLACE_NAMES: [&str; PLACES] = ["a", "v[0]", "v[1]", "pair.0", "x", "pair.1", "(*unique)"];

/// The function that holds the program's arithmetic.
pub fn function(index: usize, &Program { form, policy, ref statements }: &Program) -> String {
    let printer = Printer { form, policy };
    let header = if form == Form::Annotated { attribute(index, policy, "") } else { String::new() };
    let [wrap_singles, wrap_doubles, unwrap] = match form {
        Form::Rounded => {
            let wrap = |float| format!(".map({}::new)", printer.number(float));
            [wrap("f32"), wrap("f64"), ".map(Rounded::get)".to_owned()]
        }
        _ => Default::default(),
    };
    format!(
        "{header}pub fn program_{index}(State {{ singles, doubles, integer }}: State) -> State {{
    let ([mut a, b, c, d], [mut x, y, mut z]) = (singles{wrap_singles}, doubles{wrap_doubles});
    let (mut v, mut pair, unique) = ([b, c], (d, y), &mut z);
{}    State {{ singles: [a, v[0], v[1], pair.0]{unwrap}, doubles: [x, pair.1, z]{unwrap}, integer }}
}}
",
        String::from_iter(statements.iter().map(|statement| printer.statement(statement)))
    )
}

/// The function that gives a program of the unannotated crate its policy.
pub fn deep_caller(index: usize, policy: Policy) -> String {
    format!(
        "{}fn program_{index}(state: State) -> State {{ unannotated::generated::program_{index}(state) }}\n",
        attribute(index, policy, ", deep")
    )
}

fn policy_type(Policy { mode, ftz, .. }: Policy) -> String {
    let direction = MODES[mode].replace('r', "R");
    if ftz { format!("Ftz<{direction}>") } else { direction }
}

/// Every third program names its policy as a type.
fn attribute(index: usize, policy: Policy, more: &str) -> String {
    let rounding = match index % 3 {
        2 => format!("policy = {}", policy_type(policy)),
        _ => {
            format!("rounding = {:?}{}", MODES[policy.mode], if policy.ftz { ", ftz" } else { "" })
        }
    };
    format!("#[gpu_math({rounding}{}{more})]\n", if policy.contract { ", contract" } else { "" })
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

#[derive(Clone, Copy)]
struct Printer {
    form: Form,
    /// That of the code being printed, which `Rounded` must name.
    policy: Policy,
}

impl Printer {
    /// The type of the numbers that have the width of `float`.
    fn number(self, float: &str) -> String {
        match self.form {
            Form::Rounded => format!("Rounded::<{float}, {}>", policy_type(self.policy)),
            _ => float.to_owned(),
        }
    }

    fn statement(self, Statement { place, operator, value, repeats }: &Statement) -> String {
        let assignment = format!(
            "{} {}= {};",
            PLACE_NAMES[*place],
            String::from_iter(operator),
            self.expr(value)
        );
        match repeats {
            1 => format!("    {assignment}\n"),
            _ => format!("    for _ in 0..{repeats} {{ {assignment} }}\n"),
        }
    }

    /// The expression, in parentheses only if it binds less tightly than `least`.
    fn operand(self, inner: &Expr, least: u8) -> String {
        let text = self.expr(inner);
        if precedence(inner) < least { format!("({text})") } else { text }
    }

    fn expr(self, this @ Expr { is_single, kind, operands, spelling }: &Expr) -> String {
        let float = if *is_single { "f32" } else { "f64" };
        let (ty, is_rounded) = (self.number(float), self.form == Form::Rounded);
        let at = |index: usize, least| self.operand(&operands[index], least);
        let from = |first: usize| {
            Vec::from_iter(operands[first..].iter().map(|it| self.expr(it))).join(", ")
        };
        let decimal = |hundredths: i32| format!("{:.2}{float}", f64::from(hundredths) / 100.0);
        match (*kind, spelling) {
            (Kind::Place(place), _) if is_rounded => {
                format!("{}.with_policy::<{}>()", PLACE_NAMES[place], policy_type(self.policy))
            }
            (Kind::Literal(hundredths), _) if is_rounded => {
                format!("{ty}::new({})", decimal(hundredths))
            }
            (Kind::RoundedLiteral(hundredths), _) if is_rounded => {
                format!(
                    "{ty}::new(round!({}, lit!({})))",
                    MODES[self.policy.mode],
                    decimal(hundredths)
                )
            }
            (Kind::Integer(integer), _) if is_rounded => {
                format!("{ty}::from_number(integer as {integer})")
            }
            (Kind::Truncation, _) if is_rounded => {
                format!("{ty}::from_number({}.get() as i32)", at(0, 4))
            }
            (Kind::Cast, Spelling::Path) if !is_single => format!("{ty}::from({})", from(0)),
            (Kind::Cast, _) if is_rounded => format!("{}.cast::<{float}>()", at(0, 4)),
            (Kind::Round(mode), _) if is_rounded => {
                let inner = Self { policy: Policy { mode, ..self.policy }, ..self };
                format!(
                    "{}.with_policy::<{}>()",
                    inner.operand(&operands[0], 4),
                    policy_type(self.policy)
                )
            }

            (Kind::Place(place), _) => PLACE_NAMES[place].to_owned(),
            (Kind::Literal(hundredths), _) => decimal(hundredths),
            (Kind::RoundedLiteral(hundredths), _) => format!("lit!({})", decimal(hundredths)),
            (Kind::Integer(integer), _) => format!("(integer as {integer} as {ty})"),
            (Kind::Negation, _) => format!("-{}", at(0, 3)),
            (Kind::Operator(op), Spelling::Usual) => {
                format!("{} {op} {}", at(0, precedence(this)), at(1, precedence(this) + 1))
            }
            (Kind::Operator(op), Spelling::References) => {
                format!("&{} {op} &{}", at(0, 3), at(1, 3))
            }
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
            (Kind::Method(name), Spelling::Other) => {
                match FUNCTIONS.iter().find(|row| row.0 == name) {
                    Some((_, in_c, _)) if self.form == Form::Annotated => {
                        format!("math::{in_c}f({})", from(0))
                    }
                    Some((_, in_c, _)) if self.form == Form::Deep => {
                        format!("libm::{in_c}f({})", from(0))
                    }
                    _ => format!("identity({ty}::{name})({})", from(0)),
                }
            }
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
}
