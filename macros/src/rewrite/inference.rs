//! What is known of an expression's type from the function's own text. Knowing more only makes
//! the expansion shorter.
//!
//! Literals may leave a type open, which rustc prints as `{float}`. If both operands are open, the
//! native operator gives them and its result one type, as in `let n = 2; let wide: u64 = n * n`.
//! Otherwise it infers just what a call of its trait would.

use gpu_math_intrinsics::dispatch::Origin;
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Expr, ExprMethodCall, Ident, Lit, Pat, Type, UnOp};

use super::call::row;
use super::syntax;
use crate::function::Parameter;

use Certainty::{Declared, Float, Fresh, Literal, Open};

/// How much is known of a type at the moment when rustc checks the expression.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub enum Certainty {
    /// It is made of numbers without suffixes.
    Literal,
    /// A literal may have had a part in it.
    Open,
    /// It may be wholly unknown, as that of `x.into()` is, but no literal has reached it yet.
    Fresh,
    /// It follows from declarations alone.
    Declared,
    /// It is declared as `f32` or `f64`.
    Float,
}

impl Certainty {
    /// That of `self op right`.
    pub fn with(self, op: BinOp, right: Self) -> Self {
        match (self, right) {
            _ if syntax::arithmetic(&op).is_none() => self.min(right).derived(),
            // No impl can be generic in a number on the left, though one can in a number on the right.
            (Literal, _) => right,
            (Float, Float | Literal) => Float,
            _ => self.min(right).derived(),
        }
    }

    /// That of a part of such a value, or of something made from it.
    fn derived(self) -> Self {
        self.clamp(Open, Declared)
    }

    /// That of a variable which holds such a value, and which a literal may reach later.
    fn held(self) -> Self {
        if self < Declared {
            Open
        } else {
            self
        }
    }
}

/// The variables of a function.
#[derive(Default)]
pub struct Variables {
    /// Scopes are ignored, so each name has the least certainty of its bindings so far.
    names: Vec<(String, Certainty)>,
    /// Whether every binding so far has been seen.
    are_known: bool,
}

impl Variables {
    pub fn of_function(parameters: Vec<Parameter>) -> Self {
        let mut variables = Self { names: Vec::new(), are_known: true };
        for Parameter { name, is_float } in parameters {
            variables.note(&name, if is_float { Float } else { Declared });
        }
        variables
    }

    /// Notes a macro, which may bind any name.
    pub fn lose_track(&mut self) {
        self.are_known = false;
    }

    /// Notes the variables in `pattern`, which matches a value of this certainty.
    pub fn bind(&mut self, pattern: &mut Pat, value: Certainty) {
        Binder { variables: self, value: value.held() }.visit_pat_mut(pattern);
    }

    fn note(&mut self, name: &Ident, certainty: Certainty) {
        let name = text(name);
        match self.names.iter_mut().find(|(known, _)| *known == name) {
            Some((_, earlier)) => *earlier = certainty.min(*earlier),
            None => self.names.push((name, certainty)),
        }
    }

    pub fn certainty(&self, mut expr: &Expr) -> Certainty {
        // A chain of operators may be too long to recurse down.
        let mut chain = Vec::new();
        while let Expr::Binary(binary) = expr {
            chain.push(binary);
            expr = &binary.left;
        }
        let mut certainty = self.of_operand(expr);
        while let Some(binary) = chain.pop() {
            certainty = certainty.with(binary.op, self.certainty(&binary.right));
        }
        certainty
    }

    fn of_operand(&self, expr: &Expr) -> Certainty {
        match syntax::peel(expr) {
            Expr::Path(path) => match path.path.get_ident() {
                Some(name) => self.of_name(name),
                None if syntax::is_float_constant(path) => Declared,
                None => Fresh,
            },
            Expr::Lit(lit) => match (&lit.lit, lit.lit.suffix()) {
                (_, "f32" | "f64") => Float,
                (Lit::Float(_) | Lit::Int(_), "") => Literal,
                _ => Declared,
            },
            inner @ Expr::Binary(_) => self.certainty(inner),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => self.certainty(&unary.expr),
            Expr::Unary(unary) => self.certainty(&unary.expr).derived(),
            Expr::Field(field) => self.certainty(&field.base).derived(),
            Expr::Reference(reference) => self.certainty(&reference.expr).derived(),
            Expr::Index(index) if syntax::is_integer(&index.index) => self.least([&*index.expr]),
            Expr::Index(index) => self.least([&*index.expr, &*index.index]),
            Expr::Tuple(tuple) => self.least(&tuple.elems),
            Expr::Call(call) => self.least(call.args.iter().chain([&*call.func])).min(Fresh),
            Expr::MethodCall(call) => self.of_method_call(call),
            Expr::Cast(cast) => of_type(&cast.ty).unwrap_or(Open),
            _ => Open,
        }
    }

    fn of_name(&self, name: &Ident) -> Certainty {
        let name = text(name);
        match self.names.iter().find(|(known, _)| *known == name) {
            _ if !self.are_known => Open,
            Some((_, certainty)) => *certainty,
            // A constant or a static. Any other item may be generic, as `None` is.
            None if !name.contains(char::is_lowercase) => Declared,
            None => Fresh,
        }
    }

    fn of_method_call(&self, call: &ExprMethodCall) -> Certainty {
        let receiver = self.certainty(&call.receiver);
        let info = (receiver == Float).then(|| row(&call.method.to_string())).flatten();
        match info.filter(|info| info.origin == Origin::Std) {
            Some(info) if info.result == "F" => Float,
            Some(info) if info.name != "to_int_unchecked" => Declared,
            _ => self.least(&call.args).min(receiver).clamp(Open, Fresh),
        }
    }

    /// The certainty of something made from all of `exprs`.
    fn least<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>) -> Certainty {
        exprs
            .into_iter()
            .map(|expr| self.certainty(expr))
            .min()
            .map_or(Declared, Certainty::derived)
    }
}

fn text(name: &Ident) -> String {
    let text = name.to_string();
    text.strip_prefix("r#").map(str::to_owned).unwrap_or(text)
}

/// `None` if the type leaves something to inference.
fn of_type(ty: &Type) -> Option<Certainty> {
    if syntax::type_name(ty).is_some_and(syntax::is_float_name) {
        return Some(Float);
    }
    let is_partial =
        matches!(ty, Type::Macro(_)) || syntax::mentions(ty.to_token_stream(), &|name| name == "_");
    (!is_partial).then_some(Declared)
}

/// Walks a pattern that matches a value of the certainty `value`.
struct Binder<'a> {
    variables: &'a mut Variables,
    value: Certainty,
}

impl VisitMut for Binder<'_> {
    fn visit_pat_mut(&mut self, pattern: &mut Pat) {
        let mut inner = self.value.derived();
        match pattern {
            Pat::Type(typed) => inner = of_type(&typed.ty).unwrap_or(inner),
            Pat::Ident(binding) => {
                let certainty = if binding.by_ref.is_none() { self.value } else { inner };
                self.variables.note(&binding.ident, certainty);
            }
            Pat::Macro(_) | Pat::Verbatim(_) => self.variables.lose_track(),
            _ => {}
        }
        visit_mut::visit_pat_mut(&mut Binder { variables: self.variables, value: inner }, pattern);
    }

    // A guard's own patterns are bound when it is rewritten.
    fn visit_expr_mut(&mut self, _: &mut Expr) {}
    fn visit_type_mut(&mut self, _: &mut Type) {}
}
