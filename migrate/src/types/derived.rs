//! The type of an expression, from the declarations and the operands that clang's tree links it to.
//!
//! The tree gives an expression only the printed name of its type. That name was written at some
//! declaration, and may mean another type, or none, where the expression is.

use super::parse::{is_spelled_const, split_signature};
use super::{Qualified, Type, Types};
use crate::clang::Node;
use crate::error::Outcome;

/// The kinds of expression that have the type of their last operand.
const WRAPPERS: [&str; 7] = [
    "ParenExpr",
    "ExprWithCleanups",
    "CXXBindTemporaryExpr",
    "ConstantExpr",
    "MaterializeTemporaryExpr",
    "OpaqueValueExpr",
    "ConditionalOperator",
];

fn value(ty: Type) -> Qualified {
    Qualified { ty, is_const: false }
}

/// An expression is never a reference: it is what that refers to.
fn referent(declared: Qualified) -> Qualified {
    if let Type::Reference(target) = &declared.ty { (**target).clone() } else { declared }
}

impl<'a> Types<'a> {
    /// `None` where only a name is given: in a declaration, a cast, a construction or a literal.
    pub(super) fn derived(&self, node: &Node, scope: &'a Node) -> Option<Qualified> {
        let of = |node| self.of(node, scope).ok();
        let target = |pointer| Some(of(pointer)?.ty.pointee()?.clone());
        let (opcode, cast) = (node.text("opcode"), node.text("castKind"));
        let found = match (node.kind.as_str(), &node.inner[..]) {
            ("DeclRefExpr" | "MemberExpr", _) => self.of_declaration(self.referenced(node)?)?,
            ("CallExpr" | "CXXMemberCallExpr" | "CXXOperatorCallExpr", [callee, ..]) => {
                let function = self
                    .referenced(callee.cast_operand("FunctionToPointerDecay").unwrap_or(callee))?;
                let function =
                    Some(self.index.definition(function)).filter(|it| it.is_function())?;
                referent(self.result(function).ok()?)
            }
            ("LambdaExpr", [closure, ..]) => value(Type::Record(closure.id)),
            ("CXXThisExpr", _) => {
                let is_class = |it: &&Node| it.is_record() && !self.index.is_closure(it.id);
                let class = Type::Record(self.index.scopes(scope).find(is_class)?.id);
                value(class.pointer(node.type_text().starts_with("const ")))
            }
            ("ArraySubscriptExpr", [first, second]) => target(first).or_else(|| target(second))?,
            ("UnaryOperator", [pointer]) if opcode == "*" => target(pointer)?,
            ("UnaryOperator", [place]) if opcode == "&" => value(Type::Pointer(of(place)?.into())),
            ("UnaryOperator", [place]) if matches!(opcode, "++" | "--") => of(place)?,
            ("BinaryOperator", [_, last]) if opcode == "," => of(last)?,
            ("BinaryOperator" | "CompoundAssignOperator", [place, _]) if node.is_place() => {
                of(place)?
            }
            ("BinaryOperator", [a, b]) if matches!(opcode, "+" | "-") => {
                let is_pointer = |it: &Qualified| it.ty.is_pointer();
                let (a, b) = (of(a).filter(is_pointer), of(b).filter(is_pointer));
                a.xor(b)?
            }
            (_, [array]) if cast == "ArrayToPointerDecay" => match of(array)? {
                Qualified { ty: Type::Array(element, _), is_const } => {
                    value((*element).clone().pointer(is_const))
                }
                _ => return None,
            },
            (_, [place]) if cast == "LValueToRValue" => value(of(place)?.ty),
            // It only changes `const`, unless that is within a pointer.
            ("ImplicitCastExpr", [operand]) if cast == "NoOp" => {
                value(of(operand).filter(|it| !it.ty.innermost().is_pointer())?.ty)
            }
            (kind, [.., operand]) if WRAPPERS.contains(&kind) => of(operand)?,
            // clang has converted the initialiser to the variable's type, unless that is a reference.
            ("VarDecl", _) if node.text("init") == "c" => {
                let Qualified { ty, is_const } =
                    of(node.initializer().filter(|it| !it.is_place())?)?;
                Qualified { is_const: is_const && matches!(ty, Type::Array(..)), ty }
            }
            ("CXXConstructExpr", [source]) if node.flag("elidable") => value(of(source)?.ty),
            _ => return None,
        };
        let is_const = found.is_const || is_spelled_const(node.type_text());
        Some(Qualified { is_const, ..found })
    }

    fn referenced(&self, name: &Node) -> Option<&'a Node> {
        self.index.get(name.named().or(name.bare().id_in("referencedMemberDecl"))?)
    }

    fn of_declaration(&self, declaration: &'a Node) -> Option<Qualified> {
        let owner = self.index.scope(declaration).unwrap_or(declaration);
        let found = match declaration.kind.as_str() {
            "BindingDecl" => self.of(declaration.initializer()?, owner),
            // `extern int a[];` may have its length elsewhere.
            _ if declaration.is_variable() => self.of(self.index.definition(declaration), owner),
            // The field of an anonymous struct or union has no type of its own name.
            "FieldDecl" | "ParmVarDecl" if !declaration.flag("isImplicit") => {
                self.of(declaration, owner)
            }
            _ => return None,
        };
        found.ok().map(referent)
    }

    /// The type that a function returns.
    pub fn result(&self, function: &'a Node) -> Outcome<Qualified> {
        let (text, _) = split_signature(function.type_text());
        // Where the name is of no use, as with `decltype(..)`, a `return` has the type.
        self.resolve_text(&text, function).or_else(|problem| {
            let mut returns = Vec::new();
            function.body().into_iter().for_each(|body| own_returns(body, &mut returns));
            match returns.first().and_then(|statement| statement.inner.first()) {
                Some(result) if result.is_place() => {
                    Ok(value(Type::Reference(self.of(result, function)?.into())))
                }
                Some(result) => self.of(result, function),
                None if text.contains("enable_if") => Ok(value(Type::Void)),
                None => Err(problem),
            }
        })
    }
}

fn own_returns<'n>(statement: &'n Node, found: &mut Vec<&'n Node>) {
    match statement.kind.as_str() {
        "ReturnStmt" => found.push(statement),
        kind if kind.ends_with("Stmt") => {
            statement.inner.iter().for_each(|it| own_returns(it, found))
        }
        _ => {}
    }
}
