//! Interprets a program's tree in multiple precision, by the rules in `docs/policies.md`.

use dashu_float::FBig;
use dashu_float::round::mode::HalfEven;
use gpu_math_accuracy::oracle::{Mode, Truth, Width};
use gpu_math_program_tests::State;

use crate::tree::{Expr, FUNCTIONS, Kind, PLACES, Policy, SINGLES, Spelling, Statement};

type Big = FBig<HalfEven>;

pub fn places(state: &State) -> [f64; PLACES] {
    std::array::from_fn(|i| {
        if i < SINGLES { state.singles[i].into() } else { state.doubles[i - SINGLES] }
    })
}

pub fn interpret(statements: &[Statement], policy: Policy, state: &State) -> [f64; PLACES] {
    let mut machine = Machine { policy, places: places(state), integer: state.integer };
    for Statement { place, operator, value, repeats } in statements {
        let old = Expr { kind: Kind::Place(*place), operands: Vec::new(), ..*value };
        for _ in 0..*repeats {
            machine.places[*place] = match operator {
                Some(op) => machine.operator(*op, &old, value),
                None => machine.value(value),
            };
        }
    }
    machine.places
}

#[derive(Clone, Copy)]
struct Machine {
    policy: Policy,
    places: [f64; PLACES],
    integer: i64,
}

impl Machine {
    fn unit(&self, expr: &Expr) -> Unit {
        let mode = Mode::all()[self.policy.mode + 4 * usize::from(self.policy.ftz)];
        Unit { width: if expr.is_single { Width::Single } else { Width::Double }, mode }
    }

    /// The value as an operation sees it.
    fn read(&self, expr: &Expr) -> f64 {
        let Unit { width, mode } = self.unit(expr);
        mode.read(self.value(expr), width)
    }

    fn value(&self, expr: &Expr) -> f64 {
        let (unit, operands) = (self.unit(expr), &expr.operands);
        let read = |index: usize| self.read(&operands[index]);
        match expr.kind {
            Kind::Place(place) => self.places[place],
            Kind::Literal(n) => Unit { mode: Mode::all()[0], ..unit }.apply('/', n.into(), 100.0),
            Kind::RoundedLiteral(n) => unit.apply('/', n.into(), 100.0),
            Kind::Integer("i32") => unit.integer((self.integer as i32).into()),
            Kind::Integer("u32") => unit.integer((self.integer as u32).into()),
            Kind::Integer("u64") => unit.integer((self.integer as u64).into()),
            Kind::Integer(_) => unit.integer(self.integer.into()),
            Kind::Negation => -read(0),
            Kind::Operator(op) if expr.spelling == Spelling::Usual => {
                self.operator(op, &operands[0], &operands[1])
            }
            Kind::Operator(op) => unit.apply(op, read(0), read(1)),
            Kind::Method(name) => unit.method(name, &Vec::from_iter((0..operands.len()).map(read))),
            Kind::Cast => unit.apply('*', read(0), 1.0),
            Kind::Truncation => unit.integer((read(0) as i32).into()),
            Kind::Round(mode) => {
                Self { policy: Policy { mode, ..self.policy }, ..*self }.value(&operands[0])
            }
            Kind::Choice(op) => {
                let holds = match read(0).partial_cmp(&read(1)) {
                    None => op == "!=",
                    Some(order) if order.is_eq() => op.ends_with('=') && op != "!=",
                    Some(order) => {
                        op == "!=" || op.starts_with(if order.is_lt() { '<' } else { '>' })
                    }
                };
                self.value(&operands[if holds { 2 } else { 3 }])
            }
            Kind::Fold(op) => {
                let start = if op == '+' { -0.0 } else { 1.0 };
                (0..operands.len()).fold(start, |total, index| unit.apply(op, total, read(index)))
            }
            Kind::Wrapped => self.value(&operands[0]),
        }
    }

    fn operator(&self, op: char, left: &Expr, right: &Expr) -> f64 {
        let (unit, sign) = (self.unit(left), if op == '-' { -1.0 } else { 1.0 });
        if self.policy.contract && matches!(op, '+' | '-') {
            if let Some((a, b)) = self.factors(left) {
                return unit.fma(a, b, sign * self.read(right));
            }
            if let Some((a, b)) = self.factors(right) {
                return unit.fma(sign * a, b, self.read(left));
            }
        }
        unit.apply(op, self.read(left), self.read(right))
    }

    /// The factors of `a * b` or `-(a * b)`.
    fn factors(&self, expr: &Expr) -> Option<(f64, f64)> {
        let (sign, product) =
            if expr.kind == Kind::Negation { (-1.0, &expr.operands[0]) } else { (1.0, expr) };
        let is_infix = matches!(product.spelling, Spelling::Usual | Spelling::References);
        (product.kind == Kind::Operator('*') && is_infix)
            .then(|| (sign * self.read(&product.operands[0]), self.read(&product.operands[1])))
    }
}

/// Operations in one width and mode, on operands that have been flushed.
#[derive(Clone, Copy)]
struct Unit {
    width: Width,
    mode: Mode,
}

/// With no limit on the precision of sums and products.
fn exact(x: f64) -> Big {
    Big::try_from(x).unwrap().with_precision(0).value()
}

impl Unit {
    fn round(self, truth: Truth) -> f64 {
        truth.round(self.width, self.mode)
    }

    fn integer(self, n: i128) -> f64 {
        if n == 0 {
            0.0
        } else {
            self.round(Truth::Number(Big::from(n).with_precision(128).value()))
        }
    }

    fn fma(self, a: f64, b: f64, c: f64) -> f64 {
        if ![a, b, c].iter().all(|x| x.is_finite()) {
            return a.mul_add(b, c);
        }
        let sum = exact(a) * exact(b) + exact(c);
        let is_product_negative = a.is_sign_negative() != b.is_sign_negative();
        self.round(match sum == Big::ZERO {
            true if is_product_negative == c.is_sign_negative() => Truth::Special(c),
            true => Truth::Cancelled,
            false => Truth::Number(sum),
        })
    }

    fn apply(self, op: char, a: f64, b: f64) -> f64 {
        let is_ordinary = [a, b].iter().all(|x| x.is_finite() && *x != 0.0);
        match op {
            '+' => self.fma(a, 1.0, b),
            '-' => self.fma(a, 1.0, -b),
            '*' if is_ordinary => self.fma(a, b, 0.0),
            '*' => a * b,
            '/' if is_ordinary => {
                self.round(Truth::Number(exact(a).with_precision(200).value() / exact(b)))
            }
            '/' => a / b,
            _ => self.mode.read(a % b, self.width),
        }
    }

    fn method(self, name: &str, operands: &[f64]) -> f64 {
        match (name, operands) {
            ("recip", &[x]) => self.apply('/', 1.0, x),
            ("abs", &[x]) => x.abs(),
            ("floor", &[x]) => x.floor(),
            ("round", &[x]) => x.round(),
            ("min" | "max", &[x, y]) if x.is_nan() || y.is_nan() => x.min(y),
            ("min", &[x, y]) => std::cmp::min_by(x, y, f64::total_cmp),
            ("max", &[x, y]) => std::cmp::max_by(x, y, f64::total_cmp),
            ("mul_add", &[a, b, c]) => self.fma(a, b, c),
            _ => {
                let in_c = FUNCTIONS.iter().find(|row| row.0 == name).map_or(name, |row| row.1);
                self.round(Truth::of(in_c, operands, self.width))
            }
        }
    }
}
