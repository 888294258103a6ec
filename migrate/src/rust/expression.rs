//! Writes expressions, with the parentheses and the `round!`s that they need.

use itertools::Itertools;

use super::body::Body;
use super::module::PRIMITIVES;
use super::syntax::{Expr, ItemId, Receiver};
use crate::types::{Int, Type};

/// How tightly an expression binds. `Ambiguous` is for forms that need parentheses as any operand.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Binding {
    Assignment,
    Ambiguous,
    Range,
    Or,
    And,
    Comparison,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Cast,
    Prefix,
    Postfix,
}

fn binding(operator: &str) -> Binding {
    match operator {
        "*" | "/" | "%" => Binding::Product,
        "+" | "-" => Binding::Sum,
        "<<" | ">>" => Binding::Shift,
        "&" => Binding::BitAnd,
        "^" => Binding::BitXor,
        "|" => Binding::BitOr,
        "==" | "!=" | "<" | "<=" | ">" | ">=" => Binding::Comparison,
        "&&" => Binding::And,
        "||" => Binding::Or,
        ".." | "..=" => Binding::Range,
        _ => Binding::Assignment,
    }
}

fn integer(value: i128, int: Int, is_hex: bool, has_suffix: bool) -> String {
    let suffix = if has_suffix { format!("_{}", int.name()) } else { String::new() };
    match value {
        _ if int.is_wide() && !int.is_signed => format!("{}{suffix}", value as u128),
        _ if int.bits >= 32 && !is_hex && value == int.max() => format!("{}::MAX", int.name()),
        ..0 if int.bits >= 32 && value == int.min() => format!("{}::MIN", int.name()),
        0.. if is_hex => format!("{value:#x}{suffix}"),
        _ => format!("{value}{suffix}"),
    }
}

fn float(value: f64, bits: u32, has_suffix: bool, written: Option<f64>) -> String {
    let suffix = if has_suffix { format!("_f{bits}") } else { String::new() };
    let largest = if bits == 32 { f32::MAX.into() } else { f64::MAX };
    match value {
        f64::INFINITY => format!("f{bits}::INFINITY"),
        f64::NEG_INFINITY => format!("f{bits}::NEG_INFINITY"),
        _ if value.is_nan() => format!("f{bits}::NAN"),
        _ if value == largest => format!("f{bits}::MAX"),
        // Rust rounds the digits once, and C++ has rounded them twice.
        _ if let Some(digits) = written.map(|it| format!("{it:?}"))
            && digits.parse() == Ok(value as f32) =>
        {
            digits + &suffix
        }
        _ if bits == 32 => format!("{:?}{suffix}", value as f32),
        _ => format!("{value:?}{suffix}"),
    }
}

impl Body<'_, '_> {
    pub fn expression(&mut self, expr: &Expr) -> String {
        self.written(expr).0
    }

    /// An expression that a `{` follows, where a struct literal cannot stand bare.
    pub fn head(&mut self, expr: &Expr) -> String {
        let literals = self.struct_literals;
        let text = self.expression(expr);
        if self.struct_literals > literals { format!("({text})") } else { text }
    }

    fn operand(&mut self, expr: &Expr, least: Binding) -> String {
        let (text, binding) = self.written(expr);
        if binding < least { format!("({text})") } else { text }
    }

    fn list(&mut self, exprs: &[Expr]) -> Vec<String> {
        exprs.iter().map(|expr| self.expression(expr)).collect()
    }

    /// What a `.` follows. A reference is dereferenced without being asked.
    fn base(&mut self, expr: &Expr) -> String {
        match expr {
            Expr::Unary("*", inner)
                if let Expr::Local(id) = **inner
                    && self.is_reference(id) =>
            {
                self.locals[id.0].clone()
            }
            _ => self.operand(expr, Binding::Postfix),
        }
    }

    fn written(&mut self, expr: &Expr) -> (String, Binding) {
        let is_in_intrinsic = self.is_in_intrinsic;
        let text = match expr {
            Expr::Int { value, int, is_hex, has_suffix } => {
                integer(*value, *int, *is_hex, *has_suffix || self.is_typed)
            }
            Expr::Float { value, bits, has_suffix, written } => {
                float(*value, *bits, *has_suffix || self.is_typed, *written)
            }
            Expr::Bool(truth) => truth.to_string(),
            Expr::Text(text) => format!("{text:?}"),
            Expr::CText(bytes) => format!("c\"{}\"", bytes.escape_ascii()),
            Expr::Tuple(parts) => {
                format!("({})", self.list(parts).iter().map(|part| format!("{part},")).join(" "))
            }
            Expr::Local(id) => self.locals[id.0].clone(),
            Expr::Item(id) => self.module.mention(*id),
            Expr::Path(path) => self.module.import(path).to_owned(),
            Expr::Zero(id) => self.module.zero(*id),
            Expr::Unary(operator, inner) => return self.prefixed(operator, inner),
            Expr::Binary(left, operator, right) => return self.binary(left, operator, right),
            Expr::Cast { operand, from, to } => {
                let from = from.primitive_name().filter(|_| self.is_typed);
                let keyword = from.map_or("as".to_owned(), |it| format!("as_{it}"));
                let operand = self.operand(operand, Binding::Cast);
                return (format!("{operand} {keyword} {to}"), Binding::Cast);
            }
            Expr::Call(name, ty, arguments) => {
                let ty = ty.as_ref().map(|ty| self.module.type_name(ty)).unwrap_or_default();
                let name = self.module.import(name).replace("{}", &ty);
                self.called.reserve([name.as_str()]);
                if name.ends_with(')') {
                    name
                } else {
                    format!("{name}({})", self.list(arguments).join(", "))
                }
            }
            Expr::Method(receiver, name, ty, arguments) => {
                self.module.import_trait(name);
                let ty = ty.as_ref().map(|ty| format!("::<{}>", self.module.type_name(ty)));
                let receiver = self.operand(receiver, Binding::Postfix);
                format!(
                    "{receiver}.{name}{}({})",
                    ty.unwrap_or_default(),
                    self.list(arguments).join(", ")
                )
            }
            Expr::Invoke(id, arguments) => return self.invocation(*id, arguments),
            Expr::Closure(parameters, body) => {
                let parameters = parameters.iter().map(|id| self.typed_pattern(*id)).join(", ");
                return (format!("|{parameters}| {}", self.expression(body)), Binding::Assignment);
            }
            Expr::Apply(id, arguments) => {
                let arguments = self.list(arguments).join(", ");
                format!("{}({arguments})", self.locals[id.0])
            }
            Expr::Field(base, name) => format!("{}.{name}", self.base(base)),
            Expr::Index(base, index) => format!("{}[{}]", self.base(base), self.expression(index)),
            Expr::Struct(id, fields) => {
                self.struct_literals += 1;
                let name = self.module.type_name(&Type::Record(*id));
                let field = |(field, value): &(String, Expr)| match self.expression(value) {
                    value if value == *field => value,
                    value => format!("{field}: {value}"),
                };
                let mut parts: Vec<_> = fields.iter().map(field).collect();
                parts.extend(
                    self.module
                        .has_more_fields(*id, fields.len())
                        .then(|| format!("..{}", self.module.zero(*id))),
                );
                format!("{name} {{ {} }}", parts.join(", "))
            }
            Expr::Array(elements) => format!("[{}]", self.list(elements).join(", ")),
            Expr::Repeat(element, length) => format!("[{}; {length}]", self.expression(element)),
            Expr::Block(statements, value) => {
                let text =
                    format!("{{\n{}{}\n}}", self.statements(statements), self.expression(value));
                return (text, Binding::Ambiguous);
            }
            Expr::If(parts) => {
                let (condition, then) = (self.head(&parts[0]), self.braced(&parts[1]));
                let otherwise = match &parts[2] {
                    chained @ Expr::If(_) => self.expression(chained),
                    last => self.braced(last),
                };
                return (format!("if {condition} {then} else {otherwise}"), Binding::Ambiguous);
            }
            Expr::Rounded { mode, is_intrinsic, operation } => {
                // `contract` never looks into a macro, so one keeps an intrinsic from being fused.
                let is_kept_apart = self.contract && (*is_intrinsic || is_in_intrinsic);
                let outer = std::mem::replace(&mut self.mode, *mode);
                self.is_in_intrinsic = *is_intrinsic;
                let (text, binding) = self.written(operation);
                (self.mode, self.is_in_intrinsic) = (outer, is_in_intrinsic);
                if *mode == outer && !is_kept_apart {
                    return (text, binding);
                }
                format!("{}({}, {text})", self.module.import("round!"), mode.name())
            }
        };
        let binding = if text.starts_with('-') { Binding::Prefix } else { Binding::Postfix };
        (text, binding)
    }

    fn braced(&mut self, expr: &Expr) -> String {
        let text = self.expression(expr);
        if matches!(expr, Expr::Block(..)) { text } else { format!("{{ {text} }}") }
    }

    fn prefixed(&mut self, operator: &str, inner: &Expr) -> (String, Binding) {
        let operand = self.operand(inner, Binding::Prefix);
        // rustc warns that `--x` is no decrement.
        let is_doubled = operator == "-" && operand.starts_with('-');
        let operand = if is_doubled { format!("({operand})") } else { operand };
        (format!("{operator}{operand}"), Binding::Prefix)
    }

    fn binary(&mut self, left: &Expr, operator: &str, right: &Expr) -> (String, Binding) {
        let own = binding(operator);
        let is_bitwise = (Binding::BitOr..=Binding::Shift).contains(&own);
        // Rust does not need the parentheses in `(a + b) << c` or `(a & b) == c`, but a reader does.
        let wants_parentheses = |inner: Binding| match own {
            _ if is_bitwise => inner < Binding::Cast && inner != own,
            Binding::Comparison => inner <= Binding::Shift,
            Binding::Or => inner == Binding::And,
            _ => false,
        };
        let (mut left, left_binding) = self.written(left);
        let (mut right, right_binding) = self.written(right);
        // After the type of a cast, `<` would open its arguments.
        let is_keyword = |word: &str| {
            word == "as" || word.strip_prefix("as_").is_some_and(|it| PRIMITIVES.contains(&it))
        };
        let ends_in_cast =
            left.rsplit(' ').nth(1).is_some_and(is_keyword) && !left.ends_with([')', ']', '}']);
        if left_binding < own
            || wants_parentheses(left_binding)
            || ends_in_cast && matches!(operator, "<" | "<<")
        {
            left = format!("({left})");
        }
        if right_binding <= own || wants_parentheses(right_binding) {
            right = format!("({right})");
        }
        (format!("{left} {operator} {right}"), own)
    }

    fn invocation(&mut self, id: ItemId, arguments: &[Expr]) -> (String, Binding) {
        let (callee, name) = (self.module.function(id), self.module.mention(id));
        match (self.module.operator(id), arguments) {
            (Some(operator), [only]) => return self.prefixed(operator, only),
            (Some(operator), [left, right]) => return self.binary(left, operator, right),
            _ => {}
        }
        let (path, arguments) = match (callee.receiver, callee.owner, arguments) {
            (
                Some(Receiver::Value | Receiver::Shared | Receiver::Exclusive),
                _,
                [receiver, rest @ ..],
            ) => (format!("{}.{name}", self.base(receiver)), rest),
            (_, Some(owner), _) => {
                (format!("{}::{name}", self.module.type_name(&Type::Record(owner))), arguments)
            }
            _ => {
                self.called.reserve([name.as_str()]);
                (name, arguments)
            }
        };
        let arguments = self.list(arguments);
        let symbols =
            self.module.symbols(id).into_iter().map(|symbol| self.module.item_name(symbol));
        (format!("{path}({})", arguments.into_iter().chain(symbols).join(", ")), Binding::Postfix)
    }
}
