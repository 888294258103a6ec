//! What has a name outside functions: constants, macros, enumerators, and variables of the device.

use heck::ToShoutySnakeCase;

use super::Unit;
use super::cursor::is_element;
use super::dynamic::is_dynamic;
use super::function::Lowering;
use super::place::{Place, Storage};
use super::value::{Range, Value};
use crate::clang::Node;
use crate::error::{Outcome, refuse};
use crate::rust::syntax::{Expr, Function, Item, ItemId, ItemKind, Stmt, Symbol};
use crate::rust::{argument_names, brief_name, is_plain};
use crate::types::Type;

#[derive(Clone)]
pub struct Global {
    id: ItemId,
    ty: Type,
    range: Option<Range>,
}

/// `camelCase` in capitals. A name that is in capitals already stays as it is.
fn constant_name(name: &str) -> String {
    if name.contains(char::is_lowercase) { name.to_shouty_snake_case() } else { name.to_owned() }
}

/// The type that a variable's first element has, or the variable itself.
fn first_element(ty: &Type) -> Type {
    if let Type::Array(element, _) = ty { (**element).clone() } else { ty.clone() }
}

impl<'a> Unit<'a> {
    /// The type of an item that points at a variable.
    pub(super) fn pointer_type(&self, id: ItemId) -> Option<Type> {
        match &self.items[id.0].as_ref()?.as_ref().ok()?.kind {
            ItemKind::Symbol(symbol) => Some(symbol.ty.clone()),
            ItemKind::Function(function) => function.result.clone(),
            _ => None,
        }
    }

    /// Whether `declaration` is a variable of the device that functions get a pointer to.
    pub(super) fn is_reached_by_pointer(&mut self, declaration: &'a Node) -> bool {
        let is_candidate = declaration.is_variable()
            && !self.index.is_builtin(declaration)
            && !declaration.flag("constexpr")
            && (declaration.has("CUDAConstantAttr") || declaration.has("CUDADeviceAttr"));
        is_candidate && self.global(declaration).is_ok_and(|it| self.checked_symbol(it.id))
    }

    fn checked_symbol(&self, id: ItemId) -> bool {
        let item = self.items[id.0].iter().flatten().next();
        item.is_some_and(|it| matches!(&it.kind, ItemKind::Symbol(it) if it.element.is_some()))
    }

    fn global(&mut self, declaration: &'a Node) -> Outcome<Global> {
        let definition = self.index.definition(declaration);
        if let Some(known) = self.globals.get(&definition.id) {
            return known.clone();
        }
        let cycle = crate::error::Problem::new(format!(
            "the value of `{}` depends on itself",
            definition.name()
        ));
        self.globals.insert(definition.id, Err(cycle));
        let global = self.new_global(definition);
        self.globals.insert(definition.id, global.clone());
        global
    }

    fn new_global(&mut self, variable: &'a Node) -> Outcome<Global> {
        let name = variable.name();
        self.index.check(variable)?;
        super::integrity::check(self.index, variable)?;
        if variable.kind == "EnumConstantDecl" {
            let owner = self.index.scope(variable).expect("it is in an enum");
            let ty = self.types.declared(owner)?.ty;
            let Some(value) = self.types.enumerator(variable) else {
                refuse!("cannot tell the value of `{name}`")
            };
            let value = Value::number(value, &ty);
            let id = self.add(self.item_for(
                variable,
                constant_name(name),
                ItemKind::Const(ty.clone(), value.expr),
            ));
            return Ok(Global { id, ty, range: value.range });
        }
        let declared = self.types.of(variable, variable)?;
        let (ty, initializer) = (declared.ty, variable.initializer());
        let is_explicit = |kind| {
            variable.children(kind).next().is_some() && !declared.is_const
                || initializer.is_none() && variable.has(kind)
        };
        let is_static_local = variable.text("storageClass") == "static"
            && self.index.scope(variable).is_some_and(Node::is_function);
        if variable.has("CUDASharedAttr") {
            let mut lowering = Lowering::new(self, variable);
            let pointer = lowering.shared_storage(variable, &ty)?;
            lowering.output.result = Some(pointer.ty);
            lowering.output.body.push(Stmt::Return(Some(pointer.expr)));
            let item = lowering.into_item(name.to_owned(), String::new(), ItemKind::Function);
            return Ok(Global { id: self.add(item), ty, range: None });
        }
        let space = match () {
            _ if is_explicit("CUDAConstantAttr") => "__constant__",
            _ if is_explicit("CUDADeviceAttr") || is_static_local && !declared.is_const => {
                "__device__"
            }
            _ if initializer.is_some() && declared.is_const => {
                return self.constant(variable, ty, constant_name(name));
            }
            _ => refuse!("the value of `{name}` is not known in device code"),
        };
        self.types.layout(&ty)?;
        self.types.check_shared_with_host(&ty, &mut Default::default())?;
        let is_given = initializer.is_some_and(|it| {
            !super::usage::is_construction(it) || !it.inner.is_empty() || {
                self.analysis
                    .call(it, variable)
                    .is_none_or(|call| !self.analysis.is_trivial(call.callee))
            }
        });
        if is_given && variable.text("storageClass") == "static" && self.never_changes(variable) {
            return self.constant(variable, ty, constant_name(name));
        }
        let initial =
            is_given.then(|| self.constant(variable, ty.clone(), constant_name(name) + "_INITIAL"));
        let initial = initial.transpose()?.map(|global| global.id);
        let is_constant = space == "__constant__";
        let is_copy = is_constant && ty.is_scalar();
        let symbol = Symbol {
            space,
            ty: if is_copy { ty.clone() } else { first_element(&ty).pointer(is_constant) },
            slice: (is_constant && !is_copy && is_plain(self.types, &ty))
                .then(|| ty.innermost().clone()),
            element: (!is_copy && is_element(self.types, &ty)).then(|| ty.innermost().clone()),
            declared: ty.clone(),
            initial,
            link_names: vec![variable.text("mangledName").to_owned(), name.to_owned()],
        };
        let item = Item {
            uses: initial.into_iter().collect(),
            ..self.item_for(variable, name.to_owned(), ItemKind::Symbol(symbol))
        };
        Ok(Global { id: self.add(item), ty, range: None })
    }

    pub(super) fn item_for(&self, declaration: &'a Node, name: String, kind: ItemKind) -> Item {
        let (position, comments) = (declaration.position(), self.index.comments(declaration));
        Item { name, detail: self.detail(declaration), position, comments, uses: Vec::new(), kind }
    }

    /// What sets a constant apart from others of its name: its template arguments, or its scope.
    fn detail(&self, declaration: &'a Node) -> String {
        let arguments =
            argument_names(self.types, declaration.id).into_iter().map(|(_, brief)| brief);
        let scope = self.index.scope(declaration).map(|scope| match scope.is_record() {
            true => brief_name(self.types, &Type::Record(scope.id)),
            false => scope.name().to_owned(),
        });
        arguments.reduce(|all, next| all + "_" + &next).or(scope).unwrap_or_default().to_uppercase()
    }

    /// Whether a variable keeps its first value: no device code writes it, and no other code names it.
    fn never_changes(&self, variable: &'a Node) -> bool {
        let is_device = |it: &&&Node| {
            it.body().is_some() && (it.has("CUDADeviceAttr") || it.has("CUDAGlobalAttr"))
        };
        let functions: Vec<&Node> =
            self.index.functions.iter().filter(is_device).copied().collect();
        let may_write = |function: &&'a Node| {
            let it = self
                .analysis
                .function(function)
                .map(|usage| usage.of(self.index.first(variable).id));
            it.is_none_or(|it| it.writes > 0 || it.escapes || it.is_returned)
        };
        let places: Vec<_> =
            functions.iter().copied().chain([variable]).filter_map(Node::extent).collect();
        let is_unknown_to_host = self.index.sources.user_files().all(|(index, file)| {
            file.occurrences(variable.name())
                .all(|at| places.iter().any(|(file, range)| *file == index && range.contains(&at)))
        });
        is_unknown_to_host && (variable.has("CUDAConstantAttr") || !functions.iter().any(may_write))
    }

    /// A `const` or a `static`, or else a function that computes the value.
    fn constant(&mut self, variable: &'a Node, ty: Type, name: String) -> Outcome<Global> {
        let initializer = variable.initializer().expect("the caller has checked");
        let (detail, is_array) = (self.detail(variable), matches!(ty, Type::Array(..)));
        let has_pointer = self.types.holds_pointer(&ty);
        let mut lowering = Lowering::new(self, variable);
        if !variable.flag("constexpr") && lowering.acts(initializer) || has_pointer {
            refuse!("the value of `{}` is not known in device code", variable.name());
        }
        let value = match ty {
            Type::Int(_) | Type::Bool if initializer.bare().kind != "InitListExpr" => {
                lowering.value(initializer).and_then(|it| lowering.convert(it, &ty))?
            }
            _ => Value::new(lowering.initial_value(initializer, &ty)?, ty.clone()),
        };
        let is_const = value.expr.is_const() && lowering.output.unsafety.is_none();
        let kind = |function| match (is_const, is_array) {
            (true, true) => ItemKind::Static(ty.clone(), value.expr),
            (true, false) => ItemKind::Const(ty.clone(), value.expr),
            (false, _) => {
                // The compiler computes it, and neither fuses nor flushes.
                let body = vec![Stmt::Return(Some(value.expr))];
                ItemKind::Function(Function {
                    result: Some(ty.clone()),
                    body,
                    ftz: false,
                    contract: false,
                    ..function
                })
            }
        };
        let item =
            lowering.into_item(if is_const { name } else { name.to_lowercase() }, detail, kind);
        Ok(Global { id: self.add(item), ty, range: value.range })
    }
}

impl<'a> Lowering<'_, 'a> {
    pub fn global(&mut self, declaration: &'a Node) -> Outcome<Place> {
        if let Some(value) = self.builtin_variable(declaration)? {
            return Ok(Place::temporary(value));
        }
        let is_automatic = self.index.scope(declaration).is_some_and(Node::is_function)
            && declaration.text("storageClass").is_empty()
            && !self.types.of(declaration, declaration).is_ok_and(|it| it.is_const);
        if is_automatic || declaration.kind == "ParmVarDecl" {
            refuse!(
                "`{}` is used where its declaration may have been jumped over",
                declaration.name()
            );
        }
        if self.is_checked && is_dynamic(declaration) {
            let ty = self.types.of(declaration, declaration)?.ty;
            let start = self.dynamic_start(&self.shared_element(declaration, &ty)?);
            return self.checked_variable(start, ty);
        }
        let Global { id, ty, range } = self.unit.global(declaration)?;
        self.uses.push(id);
        if self.is_checked && self.unit.checked_symbol(id) {
            return self.checked_variable(Expr::Item(id), ty);
        }
        let pointer_type = self.unit.pointer_type(id).filter(|it| *it != ty);
        let kind = self.unit.items[id.0].iter().flatten().map(|item| &item.kind).next();
        let (expr, storage) = match kind {
            Some(ItemKind::Function(_)) => (Expr::Invoke(id, Vec::new()), Storage::Temporary),
            Some(ItemKind::Const(..)) => (Expr::Item(id), Storage::Temporary),
            _ => (Expr::Item(id), Storage::Elsewhere),
        };
        let Some(pointer_type) = pointer_type else {
            let is_const = !matches!(expr, Expr::Invoke(..));
            return Ok(Place { range, ..Place::new(expr, ty, storage, is_const) });
        };
        let is_const = pointer_type.pointee().is_some_and(|target| target.is_const);
        let pointer = self.convert(Value::new(expr, pointer_type), &ty.pointer(is_const))?;
        self.dereference(pointer)
    }

    /// A constant for the macro that `node` is the whole of, if its value is a constant number.
    pub fn named_macro(&mut self, node: &'a Node) -> Outcome<Option<Value>> {
        let (Some(begin), Some(end)) = (node.begin, node.end) else { return Ok(None) };
        let is_literal =
            matches!(node.kind.as_str(), "IntegerLiteral" | "FloatingLiteral" | "CharacterLiteral");
        let is_enclosed = is_literal || node.kind == "ParenExpr";
        let is_operation =
            matches!(node.kind.as_str(), "UnaryOperator" | "BinaryOperator" | "CStyleCastExpr");
        if begin.used == begin.spelled || !(is_enclosed || is_operation) {
            return Ok(None);
        }
        let sources = self.index.sources;
        let file = sources.file(begin.spelled.file);
        let Some(found) = file.macro_at(begin.spelled.offset).filter(|it| !it.has_parameters)
        else {
            return Ok(None);
        };
        let is_whole = found.body
            == (begin.spelled.offset..end.spelled.offset + end.spelled.length)
            && (is_enclosed || begin.used == end.used && sources.token(begin.used) == found.name);
        let mut given = self.unit.options.definitions.iter().filter_map(|it| it.split('=').next());
        // Of the stand-ins' macros, only those like `M_PI` and `CUDART_PI` keep their names.
        let is_kept = !file.is_builtin
            || found.name.starts_with(['M', 'C'])
            || given.any(|it| it == found.name);
        if !is_whole || !is_kept {
            return Ok(None);
        }
        let comments =
            || [file.comments_above(found.start), file.comment_after(found.body.end)].concat();
        let (name, comments) =
            (found.name.clone(), if file.is_builtin { Vec::new() } else { comments() });
        let is_variable = |it: &Node| {
            it.kind.ends_with("Expr")
                && !matches!(it.kind.as_str(), "ParenExpr" | "ImplicitCastExpr" | "CStyleCastExpr")
        };
        if node.contains(&is_variable) {
            return Ok(None);
        }
        let mut inner = Lowering::new(self.unit, self.scope);
        inner.is_in_constant = true;
        let value = inner.unnamed_value(node)?;
        if !value.expr.is_const() || value.ty.primitive_name().is_none() {
            return Ok(None);
        }
        let (uses, key) = (inner.uses, (name.clone(), format!("{:?} {:?}", value.ty, value.expr)));
        let id = self.unit.macros.get(&key).copied().unwrap_or_else(|| {
            let kind = ItemKind::Const(value.ty.clone(), value.expr.clone());
            let position = Some(begin.spelled);
            self.unit.add(Item {
                name: constant_name(&name),
                detail: String::new(),
                position,
                comments,
                uses,
                kind,
            })
        });
        self.unit.macros.insert(key, id);
        self.uses.push(id);
        Ok(Some(value.map(|_| Expr::Item(id))))
    }
}
