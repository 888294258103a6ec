//! Local variables.

use super::convert::is_null;
use super::cursor::checked_type;
use super::function::{Binding, Lowering};
use super::place::Storage;
use super::usage::Access;
use super::value::Value;
use crate::clang::{Node, NodeId};
use crate::error::{Outcome, refuse};
use crate::rust::syntax::{Expr, Stmt};
use crate::types::{KEPT_ADDRESS, Type};

/// What `raw_shared!` and `shared::dynamic_ptr` guarantee.
const SHARED_ALIGNMENT: u64 = 16;

pub fn declares_shared(node: &Node) -> bool {
    node.kind == "CUDASharedAttr"
}

pub fn mentions(node: &Node, variable: NodeId) -> bool {
    node.contains(&|part| part.kind == "DeclRefExpr" && part.named() == Some(variable))
}

/// The value in `variable = value`, if it does not use the variable.
pub fn assigned_value(statement: &Node, variable: NodeId) -> Option<&Node> {
    let [target, value] = &statement.inner[..] else { return None };
    let is_assignment = statement.kind == "BinaryOperator" && statement.text("opcode") == "=";
    (is_assignment && target.named() == Some(variable) && !mentions(value, variable))
        .then_some(value)
}

/// Finds assignments that can declare `variable`, such that each use follows one in its scope.
fn find_first_assignments(node: &Node, variable: NodeId, found: &mut Vec<NodeId>) -> bool {
    match (node.kind.as_str(), node.inner.first()) {
        ("DeclRefExpr", _) => node.named() != Some(variable),
        ("LambdaExpr" | "SwitchStmt", _) => !mentions(node, variable),
        ("ForStmt", Some(start)) if assigned_value(start, variable).is_some() => {
            found.push(start.id);
            true
        }
        ("CompoundStmt", _) => {
            let first = node.inner.iter().position(|it| assigned_value(it, variable).is_some());
            found.extend(first.map(|position| node.inner[position].id));
            node.inner[..first.unwrap_or(node.inner.len())]
                .iter()
                .all(|it| find_first_assignments(it, variable, found))
        }
        _ => node.inner.iter().all(|child| find_first_assignments(child, variable, found)),
    }
}

impl<'a> Lowering<'_, 'a> {
    /// `block` holds the declaration, and all the uses.
    pub fn declaration(
        &mut self,
        node: &'a Node,
        block: Option<&'a Node>,
        out: &mut Vec<Stmt>,
    ) -> Outcome<()> {
        match node.kind.as_str() {
            "VarDecl" => self.variable_declaration(node, block, out),
            "DecompositionDecl" => {
                self.variable_declaration(node, None, out)?;
                let names: Vec<_> = node.children("BindingDecl").map(Node::name).collect();
                let whole = self.output.locals.last_mut().filter(|it| it.name.is_empty());
                let Some(whole) = whole else {
                    refuse!("a static structured binding is not supported")
                };
                (whole.name, whole.is_generated) = (names.join("_"), true);
                // Those of a tuple are references of their own.
                let mut parts = node.children("BindingDecl").flat_map(|it| it.children("VarDecl"));
                parts.try_for_each(|part| self.define(part, part.initializer(), 0, out))
            }
            _ => Ok(()),
        }
    }

    fn variable_declaration(
        &mut self,
        node: &'a Node,
        block: Option<&'a Node>,
        out: &mut Vec<Stmt>,
    ) -> Outcome<()> {
        if node.has("CUDASharedAttr") {
            let ty = self.type_of(node)?;
            if self.is_checked {
                return self.checked_shared(node, ty, out);
            }
            let pointer = self.shared_storage(node, &ty)?;
            let local = self.local(node.name(), pointer.ty, false);
            out.push(Stmt::Let(local, pointer.expr));
            let is_array = matches!(ty, Type::Array(..));
            self.bindings.push((
                node.id,
                if is_array { Binding::Elements(local, ty) } else { Binding::Pointer(local) },
            ));
            return Ok(());
        }
        if matches!(node.text("storageClass"), "static" | "extern")
            || self.unit.analysis.fixed_function(node).is_some()
            || self.allocation(node, out)?
            || block.is_some_and(|it| self.postpone(node, it))
        {
            return Ok(());
        }
        self.define(node, node.initializer(), 0, out)
    }

    /// Moves a C-style declaration down to where the variable gets its value, if that is possible.
    fn postpone(&mut self, variable: &'a Node, block: &'a Node) -> bool {
        let is_unset = variable.initializer().is_none_or(|it| {
            !it.contains(&|part| !part.kind.ends_with("Literal") && part.kind != "ImplicitCastExpr")
        });
        let is_simple = self.type_of(variable).is_ok_and(|ty| ty.is_scalar())
            && !super::usage::is_volatile(variable);
        let it = self.usage.of(variable.id);
        let mut found = Vec::new();
        let is_possible = is_unset
            && is_simple
            && !it.escapes
            && (it.writes > 0 || variable.initializer().is_none())
            && !block.contains(&|part| part.kind == "LabelStmt")
            && find_first_assignments(block, variable.id, &mut found);
        if is_possible {
            self.late_declarations.extend(found.into_iter().map(|statement| (statement, variable)));
        }
        is_possible
    }

    /// `own_writes` counts the assignment that stands for the initialiser.
    pub fn define(
        &mut self,
        variable: &'a Node,
        initializer: Option<&'a Node>,
        own_writes: usize,
        out: &mut Vec<Stmt>,
    ) -> Outcome<()> {
        let declared = self.type_of(variable);
        let is_list = initializer.is_some_and(|it| it.bare().kind == "InitListExpr");
        let (value, is_pointer) = match (initializer, declared) {
            (_, Ok(ty)) if let Some(junk) = self.unset(Some(variable), &ty, initializer) => {
                (Value::new(junk, ty), false)
            }
            (Some(initializer), Ok(Type::Reference(target))) => {
                let place = self.place(initializer, Access::Escape)?;
                if place.storage == Storage::Temporary {
                    (self.load(place)?, false)
                } else if let Storage::Element | Storage::Fetched = place.storage {
                    (self.cursor_to(place)?, true)
                } else {
                    let ty = place.ty.clone().pointer(target.is_const);
                    (Value::new(self.reference(place, target.is_const)?, ty), true)
                }
            }
            (Some(initializer), Ok(ty)) if is_list || !ty.is_scalar() => {
                (Value::new(self.initial_value(initializer, &ty)?, ty), false)
            }
            (Some(initializer), declared) => {
                let value = self.value(initializer)?;
                // With `auto`, the type's name may come from a scope that cannot be searched from here.
                let is_known = |ty: &Type| {
                    !ty.pointee().is_some_and(|target| matches!(target.ty, Type::Opaque(_)))
                };
                if let Type::Borrow { .. } = value.ty {
                    refuse!("{KEPT_ADDRESS}");
                }
                let is_cursor = matches!(value.ty, Type::Cursor(_));
                let ty = declared
                    .ok()
                    .filter(|it| is_known(it) && !is_cursor)
                    .unwrap_or_else(|| value.ty.clone());
                let ty = if is_null(&value.expr) { self.checked_type(ty) } else { ty };
                let range = value.range.filter(|_| value.ty == ty);
                (Value { expr: self.coerce(value, &ty)?, ty, range }, false)
            }
            (None, ty) => {
                let ty = self.checked_type(ty?);
                (Value::new(self.zero(&ty)?, ty), false)
            }
        };
        if !is_pointer && self.needs_alignment(variable, &value.ty)? {
            let memory = self.local(&format!("{}_memory", variable.name()), Type::Void, true);
            self.output.locals[memory.0].is_mutable = true;
            out.push(Stmt::Let(memory, Expr::call("Aligned", [value.expr.anchored()])));
            let local = self.local(variable.name(), value.ty.pointer(false), false);
            out.push(Stmt::Let(local, Expr::Local(memory).field("0").prefixed("&raw mut ")));
            self.bindings.push((variable.id, Binding::Pointer(local)));
            return Ok(());
        }
        let it = self.usage.of(variable.id);
        let is_fixed =
            it.writes == own_writes && !it.escapes && !super::usage::is_volatile(variable);
        let local = self.local(variable.name(), value.ty, false);
        match value.expr {
            Expr::Block(before, value) => {
                out.extend(before.into_iter().chain([Stmt::Let(local, *value)]))
            }
            value => out.push(Stmt::Let(local, value)),
        }
        let binding = if is_pointer {
            Binding::Pointer(local)
        } else {
            Binding::Direct(local, value.range.filter(|_| is_fixed))
        };
        self.bindings.push((variable.id, binding));
        Ok(())
    }

    fn checked_type(&self, ty: Type) -> Type {
        if self.is_checked { checked_type(self.types, ty) } else { ty }
    }

    /// Whether a local may be read as a type with more alignment. Code relies on that even where it
    /// does not ask for it, since nvcc keeps such an array in registers.
    fn needs_alignment(&self, variable: &'a Node, ty: &Type) -> Outcome<bool> {
        if self.is_checked || ty.is_pointer() {
            return Ok(false);
        }
        let own = self.types.layout(ty)?.1;
        let is_widened = |node: &Node| {
            let alignment = || {
                let ty = self.type_of(node).ok()?;
                Some(self.types.layout(ty.pointee().map_or(&ty, |it| &it.ty)).ok()?.1)
            };
            node.text("castKind").ends_with("BitCast")
                && mentions(node, variable.id)
                && alignment() > Some(own)
        };
        Ok(self.usage.of(variable.id).escapes
            && (self.types.requested_alignment(variable)? > own
                || self.scope.contains(&is_widened)))
    }

    /// A pointer to a `__shared__` variable, or to the first element if it is an array.
    pub fn shared_storage(&mut self, variable: &Node, ty: &Type) -> Outcome<Value> {
        // A variable's own alignment matters only to code that works out its address in shared memory.
        let is_addressed = || self.unit.tokens.iter().any(|it| it.text.contains("cvta"));
        if self.types.layout(ty)?.1 > SHARED_ALIGNMENT
            || self.types.requested_alignment(variable)? > SHARED_ALIGNMENT && is_addressed()
        {
            refuse!(
                "shared memory that is aligned to more than {SHARED_ALIGNMENT} bytes is not supported"
            );
        }
        self.require_unsafe("it has shared memory that a checked array cannot stand for");
        let element = if let Type::Array(element, _) = ty { element } else { ty };
        let expr = match variable.text("storageClass") {
            "extern" => Expr::call("shared::dynamic_ptr", []),
            _ => Expr::Call("raw_shared!({})".to_owned(), Some(ty.clone()), Vec::new()),
        };
        let is_direct = element == ty && variable.text("storageClass") != "extern";
        Ok(Value::new(
            if is_direct { expr } else { expr.method("cast", []) },
            element.clone().pointer(false),
        ))
    }
}
