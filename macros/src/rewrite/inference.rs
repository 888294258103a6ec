//! Which operands may have a type that literals leave open, which rustc prints as `{float}`.
//!
//! If both operands do, the native operator gives them and its result one type, as in
//! `let n = 2; let wide: u64 = n * n`. Otherwise it infers just what a call of its trait would.

use quote::ToTokens;
use syn::ext::IdentExt;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Ident, Lit, Pat, Type};

use super::syntax;

/// How much is known of a type at the moment when rustc checks the expression.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub enum Certainty {
    /// A literal may have had a part in it.
    Open,
    /// It may be wholly unknown, as that of `x.into()` is, but no literal has reached it yet.
    Fresh,
    /// It follows from declarations alone.
    Declared,
}

/// The variables of a function. One that it has not bound is a parameter or an item.
#[derive(Default)]
pub struct Variables {
    /// Scopes are ignored, so one open binding counts for all later uses of its name.
    open: Vec<String>,
    /// Whether every binding so far has been seen.
    are_known: bool,
}

impl Variables {
    pub fn of_function() -> Self {
        Self { open: Vec::new(), are_known: true }
    }

    /// Notes a macro, which may bind any name.
    pub fn lose_track(&mut self) {
        self.are_known = false;
    }

    /// Notes the variables in `pattern`, which matches a value of this certainty.
    pub fn bind(&mut self, pattern: &mut Pat, value: Certainty) {
        if value != Certainty::Declared {
            self.visit_pat_mut(pattern);
        }
    }

    /// The certainty of a variable that holds `value`.
    pub fn certainty_when_held(&self, value: &Expr) -> Certainty {
        if may_hold_function(value) {
            Certainty::Open
        } else {
            self.certainty(value)
        }
    }

    pub fn certainty(&self, expr: &Expr) -> Certainty {
        use Certainty::{Declared, Fresh, Open};
        // A chain of operators may be too long to recurse down.
        let (mut expr, mut least) = (expr, Declared);
        while least != Open {
            let (limit, next) = match expr {
                Expr::Binary(binary) => (self.certainty(&binary.right), &binary.left),
                Expr::Call(call) => (self.least(&call.args).min(Fresh), &call.func),
                Expr::MethodCall(call) => (self.least(&call.args).min(Fresh), &call.receiver),
                Expr::Field(field) => (Declared, &field.base),
                Expr::Group(group) => (Declared, &group.expr),
                Expr::Index(index) if syntax::is_integer(&index.index) => (Declared, &index.expr),
                Expr::Index(index) => (self.certainty(&index.index), &index.expr),
                Expr::Paren(paren) => (Declared, &paren.expr),
                Expr::Reference(reference) => (Declared, &reference.expr),
                Expr::Unary(unary) => (Declared, &unary.expr),
                Expr::Tuple(tuple) => return least.min(self.least(&tuple.elems)),
                Expr::Cast(cast) if is_complete(&cast.ty) => return least,
                Expr::Lit(lit) if has_suffix(&lit.lit) => return least,
                Expr::Path(path) => {
                    return match path.path.get_ident() {
                        Some(name) if self.is_open(name) => Open,
                        Some(name) if !syntax::is_capitalised(name) => least,
                        // `None` and `Zero::ZERO` are generic.
                        _ => Fresh,
                    };
                }
                _ => return Open,
            };
            (expr, least) = (next, least.min(limit));
        }
        Open
    }

    fn least<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>) -> Certainty {
        exprs.into_iter().map(|expr| self.certainty(expr)).min().unwrap_or(Certainty::Declared)
    }

    fn is_open(&self, name: &Ident) -> bool {
        !self.are_known || self.open.contains(&text(name))
    }
}

/// A name may be that of a generic function, whose parameters a later call opens.
fn may_hold_function(expr: &Expr) -> bool {
    match syntax::peel(expr) {
        Expr::Path(_) => true,
        Expr::Reference(reference) => may_hold_function(&reference.expr),
        Expr::Tuple(tuple) => tuple.elems.iter().any(may_hold_function),
        _ => false,
    }
}

fn text(name: &Ident) -> String {
    name.unraw().to_string()
}

fn has_suffix(lit: &Lit) -> bool {
    !lit.suffix().is_empty()
}

fn is_complete(ty: &Type) -> bool {
    !matches!(ty, Type::Macro(_)) && !syntax::mentions(ty.to_token_stream(), &|name| name == "_")
}

impl VisitMut for Variables {
    fn visit_pat_mut(&mut self, pattern: &mut Pat) {
        match pattern {
            Pat::Type(typed) if is_complete(&typed.ty) => return,
            Pat::Ident(binding) => self.open.push(text(&binding.ident)),
            Pat::Macro(_) | Pat::Verbatim(_) => self.lose_track(),
            _ => {}
        }
        visit_mut::visit_pat_mut(self, pattern);
    }
}
