//! Random programs, as trees. The build script prints them, and the oracle interprets them.

use fastrand::Rng;

/// Places 0 to 3 are f32, and the rest f64.
pub const SINGLES: usize = 4;
pub const PLACES: usize = 7;

const STATEMENTS: usize = 6;
const DEPTH: u32 = 3;

/// Each method, and its number of operands. These have one right result in both widths.
const METHODS: [(&str, usize); 9] = [
    ("sqrt", 1),
    ("recip", 1),
    ("abs", 1),
    ("floor", 1),
    ("round", 1),
    ("min", 2),
    ("max", 2),
    ("mul_add", 3),
    ("mul_add", 3),
];

/// Each method that is correctly rounded only for f32, with its name in C.
pub const FUNCTIONS: [(&str, &str, usize); 6] = [
    ("sin", "sin", 1),
    ("exp", "exp", 1),
    ("ln", "log", 1),
    ("cbrt", "cbrt", 1),
    ("tanh", "tanh", 1),
    ("hypot", "hypot", 2),
];

#[derive(Clone, Copy)]
pub struct Policy {
    /// An index into rn, rz, ru and rd.
    pub mode: usize,
    pub ftz: bool,
    pub contract: bool,
}

/// How a program gets its policy.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// From an attribute on its own function.
    Annotated,
    /// From the type of its numbers.
    Rounded,
    /// From a caller under `deep`, in another crate.
    Deep,
}

pub struct Program {
    pub form: Form,
    pub policy: Policy,
    pub statements: Vec<Statement>,
}

/// `place op= value`, or with no operator `place = value`, done `repeats` times.
pub struct Statement {
    pub place: usize,
    pub operator: Option<char>,
    pub value: Expr,
    pub repeats: usize,
}

pub struct Expr {
    pub is_single: bool,
    pub kind: Kind,
    pub operands: Vec<Expr>,
    pub spelling: Spelling,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Place(usize),
    /// This many hundredths, as a bare literal.
    Literal(i32),
    /// The same in `lit!`.
    RoundedLiteral(i32),
    /// The integer input, as this type and then as a float.
    Integer(&'static str),
    Negation,
    Operator(char),
    Method(&'static str),
    /// From the other width.
    Cast,
    /// Through `i32` and back.
    Truncation,
    /// `round!` in this mode.
    Round(usize),
    /// Compares two operands, and gives the third or else the fourth.
    Choice(&'static str),
    /// `sum` or `product`, by its operator.
    Fold(char),
    /// The operand in a closure or in a macro's argument.
    Wrapped,
}

/// Which way to write an operation that has several.
#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    Usual,
    References,
    Path,
    Other,
}

/// `count` annotated programs, and then the first third of them again in each of the other forms.
pub fn programs(seed: u64, count: usize) -> Vec<Program> {
    let third = count.div_ceil(3);
    let forms = [(Form::Annotated, count), (Form::Rounded, third), (Form::Deep, third)];
    forms.into_iter().flat_map(|(form, count)| in_form(form, seed).take(count)).collect()
}

/// Every sixteen programs in a row have all the policies. Only the attribute can contract.
fn in_form(form: Form, seed: u64) -> impl Iterator<Item = Program> {
    let mut rng = Rng::with_seed(seed);
    (0..).map(move |index: usize| {
        let contract = form == Form::Annotated && index & 8 != 0;
        let mut statements = Vec::from_iter((0..STATEMENTS).map(|_| statement(&mut rng)));
        if form == Form::Deep {
            statements.iter_mut().for_each(|statement| adapt_to_deep(&mut statement.value));
        }
        Program {
            form,
            policy: Policy { mode: index % 4, ftz: index & 4 != 0, contract },
            statements,
        }
    })
}

fn adapt_to_deep(expr: &mut Expr) {
    // A crate that does not depend on gpu-math has neither `round!` nor `lit!`.
    expr.kind = match expr.kind {
        Kind::Round(_) => Kind::Wrapped,
        Kind::RoundedLiteral(hundredths) => Kind::Literal(hundredths),
        other => other,
    };
    expr.operands.iter_mut().for_each(adapt_to_deep);
    // rustc computes an operation on constants to nearest, so `deep` refuses it. A closure hides one.
    if matches!(expr.kind, Kind::Operator(_) | Kind::Cast | Kind::Truncation)
        && expr.operands.iter().all(is_constant)
    {
        let last = expr.operands.split_off(expr.operands.len() - 1);
        let (is_single, spelling) = (last[0].is_single, Spelling::Usual);
        expr.operands.push(Expr { is_single, kind: Kind::Wrapped, operands: last, spelling });
    }
}

fn is_constant(expr: &Expr) -> bool {
    match (expr.kind, expr.spelling) {
        (Kind::Literal(_), _) => true,
        (Kind::Wrapped, Spelling::Usual) => false,
        (Kind::Negation | Kind::Wrapped, _) => is_constant(&expr.operands[0]),
        _ => false,
    }
}

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

fn statement(rng: &mut Rng) -> Statement {
    let place = rng.usize(..PLACES);
    Statement {
        place,
        operator: pick(rng, &[None, None, Some('+'), Some('-'), Some('*'), Some('/')]),
        value: expr(rng, place < SINGLES, DEPTH),
        repeats: pick(rng, &[1, 1, 1, 3]),
    }
}

fn expr(rng: &mut Rng, is_single: bool, depth: u32) -> Expr {
    use Spelling::{Other, Path, References, Usual};
    let (kind, count) = match if depth == 0 { rng.u32(..4) } else { rng.u32(..24) } {
        0..3 => (Kind::Place(rng.usize(if is_single { 0..SINGLES } else { SINGLES..PLACES })), 0),
        3 => {
            let (hundredths, ty) = (rng.i32(-999..=999), pick(rng, &["i32", "u32", "i64", "u64"]));
            (
                pick(
                    rng,
                    &[
                        Kind::Literal(hundredths),
                        Kind::RoundedLiteral(hundredths),
                        Kind::Integer(ty),
                    ],
                ),
                0,
            )
        }
        4..15 => (
            Kind::Operator(pick(
                rng,
                &['+', '+', '+', '-', '-', '*', '*', '*', '*', '*', '/', '%'],
            )),
            2,
        ),
        15 => (Kind::Negation, 1),
        16 | 17 if is_single => {
            let (name, _, count) = pick(rng, &FUNCTIONS);
            (Kind::Method(name), count)
        }
        16..20 => {
            let (name, count) = pick(rng, &METHODS);
            (Kind::Method(name), count)
        }
        20 => (pick(rng, &[Kind::Cast, Kind::Cast, Kind::Cast, Kind::Truncation]), 1),
        21 => (Kind::Round(rng.usize(..4)), 1),
        22 => (Kind::Choice(pick(rng, &["<", "<=", "==", "!=", ">", ">="])), 4),
        _ => pick(rng, &[(Kind::Fold('+'), 3), (Kind::Fold('*'), 3), (Kind::Wrapped, 1)]),
    };
    let mut operands: Vec<_> =
        (0..count).map(|_| expr(rng, is_single != (kind == Kind::Cast), depth - 1)).collect();
    // Or else `contract` would seldom find anything to fuse.
    if matches!(kind, Kind::Operator('+' | '-')) && depth > 1 && rng.bool() {
        let factors = (0..2).map(|_| expr(rng, is_single, depth - 2)).collect();
        operands[rng.usize(..2)] =
            Expr { is_single, kind: Kind::Operator('*'), operands: factors, spelling: Usual };
    }
    let spelling = pick(rng, &[Usual, Usual, Usual, Usual, References, Path, Other]);
    Expr { is_single, kind, operands, spelling }
}
