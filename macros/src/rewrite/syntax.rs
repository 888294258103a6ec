//! What can be told about an expression without its types.

use std::borrow::Cow;

use gpu_math_intrinsics::consts;
use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{quote_spanned, ToTokens};
use syn::{Attribute, BinOp, Block, Expr, ExprLit, ExprPath, Ident, Lit, Stmt, Type, UnOp};

/// A span that hides generated names from the user's code, and reports errors at `span`.
pub fn generated(span: Span) -> Span {
    Span::mixed_site().located_at(span)
}

/// `Spanned` would print the operator to find this.
pub fn span_of(op: BinOp) -> Span {
    macro_rules! first_spans {
        ($($variant:ident)*) => {
            match op {
                $(BinOp::$variant(token) => token.spans[0],)*
                _ => syn::spanned::Spanned::span(&op),
            }
        };
    }
    first_spans!(Add Sub Mul Div AddAssign SubAssign MulAssign DivAssign Eq Ne Lt Le Gt Ge And Or)
}

pub fn parentheses(tokens: TokenStream, span: Span) -> Group {
    let mut group = Group::new(Delimiter::Parenthesis, tokens);
    group.set_span(span);
    group
}

/// An operand as the argument of a call, where rustc would call its parentheses or braces needless.
pub fn argument(operand: &Expr) -> Cow<'_, Expr> {
    match operand {
        Expr::Paren(inner) => argument(&inner.expr),
        Expr::Block(_) => {
            Cow::Owned(Expr::Verbatim(quote_spanned!(Span::mixed_site()=> (#operand))))
        }
        _ => Cow::Borrowed(operand),
    }
}

/// A variable of the expansion that is an operand of the user's operator.
///
/// A panic reports the line of the attribute if its expression starts or ends with a generated
/// token. So this has the user's span, and a name that no user would choose.
pub fn local(name: &str, span: Span) -> Ident {
    Ident::new(&format!("__gpu_math_{name}"), span)
}

/// The span of `operator`, moved to where `operand` starts, which is the line that a panic reports.
pub fn at_start(operator: Span, mut operand: &Expr) -> Span {
    // Printing the whole operand at each operator would take quadratic time.
    loop {
        operand = match operand {
            Expr::Binary(binary) => &binary.left,
            Expr::Call(call) => &call.func,
            Expr::Cast(cast) => &cast.expr,
            Expr::Field(field) => &field.base,
            Expr::Index(index) => &index.expr,
            Expr::MethodCall(call) => &call.receiver,
            Expr::Paren(inner) => return operator.located_at(inner.paren_token.span.open()),
            Expr::Lit(lit) => return operator.located_at(lit.lit.span()),
            Expr::Path(path) => match path.path.get_ident() {
                Some(name) => return operator.located_at(name.span()),
                None => break,
            },
            _ => break,
        };
    }
    let first = operand.to_token_stream().into_iter().next();
    first.map_or(operator, |token| operator.located_at(token.span()))
}

/// Gives the parentheses around an expansion the user's span, for the same reason. Only an operand
/// may have it, since rustc would call them needless elsewhere.
pub fn anchor(operand: &mut Expr, span: Span) {
    let Expr::Verbatim(tokens) = operand else { return };
    let anchored = std::mem::take(tokens).into_iter().map(|mut token| {
        if matches!(&token, TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis)
        {
            token.set_span(span.located_at(token.span()));
        }
        token
    });
    *tokens = anchored.collect();
}

/// `expr`, with each of its tokens at `place`.
pub fn moved_to(place: Span, expr: &Expr) -> Expr {
    let moved = peel(expr).to_token_stream().into_iter().map(|mut token| {
        token.set_span(token.span().located_at(place));
        token
    });
    Expr::Verbatim(moved.collect())
}

pub fn peel(expr: &Expr) -> &Expr {
    match expr {
        Expr::Paren(inner) => peel(&inner.expr),
        Expr::Group(inner) => peel(&inner.expr),
        _ => expr,
    }
}

pub fn peel_mut(expr: &mut Expr) -> &mut Expr {
    match expr {
        Expr::Paren(inner) => peel_mut(&mut inner.expr),
        Expr::Group(inner) => peel_mut(&mut inner.expr),
        _ => expr,
    }
}

pub fn take(expr: &mut Expr) -> Expr {
    std::mem::replace(expr, Expr::PLACEHOLDER)
}

/// Whether any identifier, at any depth, passes `test`.
pub fn mentions(
    tokens: impl IntoIterator<Item = TokenTree>,
    test: &impl Fn(&Ident) -> bool,
) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => test(&ident),
        TokenTree::Group(group) => mentions(group.stream(), test),
        _ => false,
    })
}

pub fn mentions_static(tokens: impl IntoIterator<Item = TokenTree>) -> bool {
    mentions(tokens, &|name| name == "static")
}

/// Whether there is a `break` or `continue` with no label, which a labelled block may not hold.
pub fn has_bare_jump(tokens: TokenStream) -> bool {
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let found = match token {
            TokenTree::Ident(ident) if ident == "break" || ident == "continue" => {
                !matches!(tokens.peek(), Some(TokenTree::Punct(next)) if next.as_char() == '\'')
            }
            TokenTree::Group(group) => has_bare_jump(group.stream()),
            _ => false,
        };
        if found {
            return true;
        }
    }
    false
}

pub fn is_block_like(expr: &Expr) -> bool {
    use Expr::{Block, Const, ForLoop, If, Loop, Match, Unsafe, While};
    matches!(
        expr,
        Block(_) | Const(_) | ForLoop(_) | If(_) | Loop(_) | Match(_) | Unsafe(_) | While(_)
    )
}

/// A literal, or the negation of one.
pub fn literal(expr: &Expr) -> Option<&Lit> {
    match peel(expr) {
        Expr::Lit(ExprLit { lit, .. }) => Some(lit),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => literal(&unary.expr),
        _ => None,
    }
}

/// Whether this is a number literal that is neither zero nor subnormal, even as an f32.
pub fn is_normal_literal(expr: &Expr) -> bool {
    let value = match literal(expr) {
        Some(Lit::Float(float)) => float.base10_parse::<f32>(),
        Some(Lit::Int(int)) => int.base10_parse(),
        _ => return false,
    };
    value.is_ok_and(|value| value >= f32::MIN_POSITIVE)
}

/// Whether the value is certainly of an integer type.
pub fn is_integer(expr: &Expr) -> bool {
    match peel(expr) {
        Expr::Lit(ExprLit { lit: Lit::Int(int), .. }) => !int.suffix().starts_with('f'),
        Expr::Unary(unary) => is_integer(&unary.expr),
        Expr::Binary(binary) => is_integer(&binary.right) && is_integer(&binary.left),
        Expr::Cast(cast) => type_name(&cast.ty).is_some_and(is_integer_name),
        _ => false,
    }
}

/// Whether the value is certainly neither a number nor a shared reference to one.
pub fn is_not_a_number(expr: &Expr) -> bool {
    match peel(expr) {
        Expr::Lit(ExprLit { lit, .. }) => !matches!(lit, Lit::Float(_) | Lit::Int(_)),
        Expr::Reference(reference) => is_not_a_number(&reference.expr),
        Expr::Index(index) => matches!(peel(&index.index), Expr::Range(_)),
        Expr::Path(path) => is_constructor(path),
        Expr::Block(block) if block.label.is_none() => ends_in_no_number(&block.block),
        Expr::If(choice) => {
            ends_in_no_number(&choice.then_branch)
                || matches!(&choice.else_branch, Some((_, other)) if is_not_a_number(other))
        }
        // These may need the type that their place expects, as `Box::new(|x| x.len())` does.
        Expr::Call(call) => {
            matches!(&*call.func, Expr::Path(path) if is_constructor(path))
                || call.args.iter().any(|argument| matches!(argument, Expr::Closure(_)))
                    && matches!(&*call.func, Expr::Path(path) if last_name(path) == "new")
        }
        Expr::Macro(call) => ["todo", "unimplemented", "unreachable", "panic", "vec", "format"]
            .iter()
            .any(|name| call.mac.path.is_ident(name)),
        Expr::Array(_)
        | Expr::Async(_)
        | Expr::Break(_)
        | Expr::Closure(_)
        | Expr::Continue(_)
        | Expr::Range(_)
        | Expr::RawAddr(_)
        | Expr::Repeat(_)
        | Expr::Return(_)
        | Expr::Struct(_)
        | Expr::Tuple(_) => true,
        _ => false,
    }
}

/// Whether this is a value, and one whose parts rustc checks against the type that its place expects.
pub fn takes_expected_type(expr: &Expr) -> bool {
    use Expr::{Block, Call, If, Match, MethodCall, Unsafe};
    matches!(peel(expr), Block(_) | Call(_) | If(_) | Match(_) | MethodCall(_) | Unsafe(_))
}

/// Whether that type may be all that says what a closure takes, as in `fold(zero(), |a, b| a.max(b))`.
pub fn may_need_expected_type(expr: &Expr) -> bool {
    let is_needy = |argument: &Expr| {
        matches!(peel(argument), Expr::Closure(_)) || may_need_expected_type(argument)
    };
    let ends_needy = |block: &Block| matches!(block.stmts.last(), Some(Stmt::Expr(last, None)) if may_need_expected_type(last));
    match peel(expr) {
        Expr::Call(call) => call.args.iter().any(is_needy),
        Expr::MethodCall(call) => call.args.iter().any(is_needy),
        Expr::Block(block) => ends_needy(&block.block),
        Expr::Unsafe(block) => ends_needy(&block.block),
        Expr::If(choice) => {
            ends_needy(&choice.then_branch)
                || choice
                    .else_branch
                    .as_ref()
                    .is_some_and(|(_, other)| may_need_expected_type(other))
        }
        Expr::Match(choice) => choice.arms.iter().any(|arm| may_need_expected_type(&arm.body)),
        _ => false,
    }
}

/// A jump or a macro may only diverge, and leave another branch to give a number.
fn ends_in_no_number(block: &Block) -> bool {
    use Expr::{Break, Continue, Macro, Return};
    let Some(Stmt::Expr(last, None)) = block.stmts.last() else { return false };
    !matches!(peel(last), Break(_) | Continue(_) | Macro(_) | Return(_)) && is_not_a_number(last)
}

pub fn function_name(callee: &Expr) -> Option<&Ident> {
    let Expr::Path(path) = peel(callee) else { return None };
    path.path.segments.last().map(|segment| &segment.ident)
}

fn last_name(path: &ExprPath) -> String {
    path.path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default()
}

/// A variant of `Option` or `Result`, whose type may be known only from its place.
fn is_constructor(path: &ExprPath) -> bool {
    matches!(last_name(path).as_str(), "None" | "Some" | "Ok" | "Err")
}

/// Whether the path goes through a type, and so names a value and not a place.
pub fn is_associated(path: &ExprPath) -> bool {
    let mut owners = path.path.segments.iter().rev().skip(1);
    path.qself.is_some() || owners.any(|owner| is_capitalised(&owner.ident))
}

pub fn is_capitalised(name: &Ident) -> bool {
    name.to_string().starts_with(char::is_uppercase)
}

/// Whether this is an integer literal that f32 may not hold. One too large for `i32` is not cast to
/// a float at all, or the cast would overflow.
pub fn may_round_as_f32(expr: &Expr) -> bool {
    let Some(Lit::Int(int)) = literal(expr) else { return false };
    int.base10_parse::<i32>().is_ok_and(|value| value > 1 << f32::MANTISSA_DIGITS)
}

pub fn may_be_float(expr: &Expr) -> bool {
    !is_integer(expr) && !is_not_a_number(expr)
}

pub fn type_name(ty: &Type) -> Option<&Ident> {
    match ty {
        Type::Group(group) => type_name(&group.elem),
        Type::Paren(paren) => type_name(&paren.elem),
        Type::Path(path) => path.path.segments.last().map(|segment| &segment.ident),
        _ => None,
    }
}

pub fn is_float_name(name: &Ident) -> bool {
    name == "f32" || name == "f64"
}

fn is_integer_name(name: &Ident) -> bool {
    let name = name.to_string();
    name.strip_prefix(['i', 'u'])
        .is_some_and(|width| matches!(width, "8" | "16" | "32" | "64" | "128" | "size"))
}

/// Whether `as ty` might give a float, through an alias or inference.
pub fn may_be_float_type(ty: &Type) -> bool {
    matches!(ty, Type::Infer(_) | Type::Macro(_))
        || type_name(ty)
            .is_some_and(|name| !is_integer_name(name) && name != "char" && name != "bool")
}

/// A lone lower-case name, which by convention is a variable and not a constant.
pub fn is_variable(expr: &Expr) -> bool {
    let Expr::Path(path) = peel(expr) else { return false };
    path.path.get_ident().is_some_and(|name| !is_capitalised(name))
}

pub fn is_variable_or_field(expr: &Expr) -> bool {
    match peel(expr) {
        Expr::Field(field) => is_variable_or_field(&field.base),
        other => is_variable(other),
    }
}

/// A place that can be named twice, since reaching it computes nothing.
pub fn is_plain_place(expr: &Expr) -> bool {
    match peel(expr) {
        Expr::Path(_) => true,
        Expr::Field(field) => is_plain_place(&field.base),
        Expr::Unary(unary) => matches!(unary.op, UnOp::Deref(_)) && is_plain_place(&unary.expr),
        Expr::Index(index) => is_plain_place(&index.expr) && is_plain_value(&index.index),
        _ => false,
    }
}

pub fn is_plain_value(expr: &Expr) -> bool {
    literal(expr).is_some() || is_plain_place(expr)
}

/// A plain place that may lie in a packed struct, and so may not be borrowed.
pub fn may_be_unaligned(expr: &Expr) -> bool {
    fn has_address(expr: &Expr) -> bool {
        match peel(expr) {
            Expr::Field(field) => has_address(&field.base),
            Expr::Index(_) | Expr::Unary(_) => true,
            other => is_variable(other),
        }
    }
    match peel(expr) {
        Expr::Field(_) => is_plain_place(expr) && has_address(expr),
        Expr::Index(index) => is_plain_value(&index.index) && may_be_unaligned(&index.expr),
        _ => false,
    }
}

/// A copy of such a place, or a reference to it. See `dispatch::Field`.
pub fn read_field(place: &Expr, span: Span) -> TokenStream {
    quote_spanned!(span=> { use ::gpu_math::__private::Field as _; #place.__gpu_math_field() })
}

/// The `consts::pi` in `consts::pi()`.
fn is_our_constant(function: &Expr) -> bool {
    matches!(function, Expr::Path(path) if consts::NAMES.contains(&&*last_name(path))
        && path.path.segments.iter().any(|segment| segment.ident == "consts"))
}

/// `f32::MAX`, `f64::consts::PI` and their like.
pub fn is_float_constant(path: &ExprPath) -> bool {
    let mut names = path.path.segments.iter().rev().map(|segment| &segment.ident);
    names.next().is_some_and(is_capitalised) && names.any(is_float_name)
}

/// Whether Rust would promote `&expr` to `'static`, counting named constants only on request.
pub fn is_promotable(expr: &Expr, with_names: bool) -> bool {
    let check = |expr: &Expr| is_promotable(expr, with_names);
    match peel(expr) {
        Expr::Lit(_) => true,
        Expr::Macro(call) => call.mac.path.segments.last().is_some_and(|last| last.ident == "lit"),
        Expr::Call(call) if call.args.is_empty() => is_our_constant(&call.func),
        Expr::Path(path) => is_float_constant(path) || (with_names && !is_variable(expr)),
        Expr::Struct(value) => {
            value.rest.is_none() && value.fields.iter().all(|field| check(&field.expr))
        }
        Expr::Call(call) => {
            let is_tuple_struct =
                |path: &ExprPath| with_names && last_name(path).starts_with(char::is_uppercase);
            matches!(&*call.func, Expr::Path(path) if is_constructor(path) || is_tuple_struct(path))
                && call.args.iter().all(check)
        }
        Expr::Unary(unary) => !matches!(unary.op, UnOp::Deref(_)) && check(&unary.expr),
        Expr::Binary(binary) => check(&binary.right) && check(&binary.left),
        Expr::Cast(cast) => check(&cast.expr),
        Expr::Array(array) => array.elems.iter().all(check),
        Expr::Tuple(tuple) => tuple.elems.iter().all(check),
        Expr::Repeat(repeat) => check(&repeat.expr),
        _ => false,
    }
}

/// The name of the operator's type in `dispatch::op`, and whether it assigns.
pub fn arithmetic(op: &BinOp) -> Option<(&'static str, bool)> {
    Some(match op {
        BinOp::Add(_) => ("Add", false),
        BinOp::Sub(_) => ("Sub", false),
        BinOp::Mul(_) => ("Mul", false),
        BinOp::Div(_) => ("Div", false),
        BinOp::Rem(_) => ("Rem", false),
        BinOp::AddAssign(_) => ("Add", true),
        BinOp::SubAssign(_) => ("Sub", true),
        BinOp::MulAssign(_) => ("Mul", true),
        BinOp::DivAssign(_) => ("Div", true),
        BinOp::RemAssign(_) => ("Rem", true),
        _ => return None,
    })
}

pub fn is_assignment(op: &BinOp) -> bool {
    use BinOp::{BitAndAssign, BitOrAssign, BitXorAssign, ShlAssign, ShrAssign};
    arithmetic(op).is_some_and(|(_, assigns)| assigns)
        || matches!(
            op,
            BitAndAssign(_) | BitOrAssign(_) | BitXorAssign(_) | ShlAssign(_) | ShrAssign(_)
        )
}

/// The name of the method that a comparison calls.
pub fn comparison(op: &BinOp) -> Option<&'static str> {
    Some(match op {
        BinOp::Eq(_) => "eq",
        BinOp::Ne(_) => "ne",
        BinOp::Lt(_) => "lt",
        BinOp::Le(_) => "le",
        BinOp::Gt(_) => "gt",
        BinOp::Ge(_) => "ge",
        _ => return None,
    })
}

/// Removes the attributes written before an expression. syn gives an operator's to its first operand.
pub fn take_attributes(mut expr: &mut Expr) -> Vec<Attribute> {
    let mut taken = Vec::new();
    loop {
        let (attributes, first) = match expr {
            Expr::Binary(expr) => (&mut expr.attrs, Some(&mut *expr.left)),
            Expr::Cast(expr) => (&mut expr.attrs, Some(&mut *expr.expr)),
            Expr::Call(expr) => (&mut expr.attrs, None),
            Expr::Field(expr) => (&mut expr.attrs, None),
            Expr::Index(expr) => (&mut expr.attrs, None),
            Expr::Lit(expr) => (&mut expr.attrs, None),
            Expr::MethodCall(expr) => (&mut expr.attrs, None),
            Expr::Paren(expr) => (&mut expr.attrs, None),
            Expr::Path(expr) => (&mut expr.attrs, None),
            Expr::Unary(expr) => (&mut expr.attrs, None),
            Expr::Block(expr) => (&mut expr.attrs, None),
            Expr::Const(expr) => (&mut expr.attrs, None),
            Expr::Assign(expr) => (&mut expr.attrs, Some(&mut *expr.left)),
            Expr::Closure(expr) => (&mut expr.attrs, None),
            Expr::ForLoop(expr) => (&mut expr.attrs, None),
            Expr::If(expr) => (&mut expr.attrs, None),
            Expr::Loop(expr) => (&mut expr.attrs, None),
            Expr::Match(expr) => (&mut expr.attrs, None),
            Expr::Unsafe(expr) => (&mut expr.attrs, None),
            Expr::While(expr) => (&mut expr.attrs, None),
            _ => return taken,
        };
        taken.extend(
            attributes.extract_if(.., |attribute| matches!(attribute.style, syn::AttrStyle::Outer)),
        );
        let Some(first) = first else { return taken };
        expr = first;
    }
}
