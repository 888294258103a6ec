//! What code reads, writes and lets escape. It decides where a reference can become a value, a
//! pointer a slice, and a loop a `for`.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use itertools::Itertools;

use super::declaration::mentions;
use crate::clang::{Node, NodeId};
use crate::types::{Type, Types};

/// The key of the object that a member function is called on.
pub const THIS: NodeId = 0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Read,
    Write,
    /// The place is returned by reference.
    Return,
    /// Its address is kept.
    Escape,
}

/// How a variable is used, or for a reference, what it refers to.
#[derive(Clone, Copy, Default)]
pub struct Use {
    pub count: usize,
    pub writes: usize,
    /// The uses of a pointer as in `x = p[i]`.
    pub indexed_reads: usize,
    pub is_returned: bool,
    pub escapes: bool,
    /// For a pointer: whether the address of something that it points at is kept.
    pub pointee_escapes: bool,
}

#[derive(Default)]
pub struct Usage {
    pub variables: HashMap<NodeId, Use>,
    /// Whether it reads through a pointer, or reads a variable that others can change.
    pub reads_memory: bool,
    /// Whether it writes such memory, or lets another thread do so.
    pub writes_memory: bool,
    /// Whether it writes to a reference parameter, or to `this`.
    pub writes_argument: bool,
    pub is_volatile: bool,
    /// Whether it may reach a barrier of the whole block.
    pub waits_for_block: bool,
    /// Whether it names a variable of the device that holds a pointer.
    pub has_global_pointer: bool,
    /// Whether it has an index or a divisor that is no literal.
    pub may_panic: bool,
}

impl Usage {
    pub fn of(&self, variable: NodeId) -> Use {
        self.variables.get(&variable).copied().unwrap_or_default()
    }

    /// For a function: whether all memory is the same throughout a call.
    pub fn is_pure(&self) -> bool {
        !self.writes_memory && !self.writes_argument && !self.is_volatile
    }

    /// For an expression: whether evaluating it changes anything.
    pub fn has_effects(&self) -> bool {
        self.writes_memory || self.variables.values().any(|it| it.writes > 0)
    }
}

/// A call, taken apart.
pub struct Call<'a> {
    pub callee: &'a Node,
    /// The object, and whether that expression is a pointer to it.
    pub object: Option<(&'a Node, bool)>,
    pub arguments: &'a [Node],
}

pub struct Analysis<'a> {
    pub types: &'a Types<'a>,
    /// `None` while a function is being analysed, which a recursive call finds.
    functions: RefCell<HashMap<NodeId, Option<Rc<Usage>>>>,
}

pub fn is_reference(declaration: &Node) -> bool {
    let text = declaration.type_text().trim_end_matches("__restrict");
    text.ends_with('&') || text.contains("(&)") || text.contains("(&&)")
}

pub fn is_volatile(node: &Node) -> bool {
    let text = node.type_text();
    let outermost =
        text.rsplit_once('*').filter(|(_, after)| !after.contains('>')).map_or(text, |it| it.1);
    outermost.split('<').next().is_some_and(|words| words.split(' ').any(|word| word == "volatile"))
}

pub fn has_this(function: &Node) -> bool {
    function.is_member_function() && function.text("storageClass") != "static"
}

pub fn is_call(node: &Node) -> bool {
    matches!(
        node.kind.as_str(),
        "CallExpr" | "CXXMemberCallExpr" | "CXXOperatorCallExpr" | "UserDefinedLiteral"
    )
}

pub fn is_construction(node: &Node) -> bool {
    matches!(node.kind.as_str(), "CXXConstructExpr" | "CXXTemporaryObjectExpr")
}

impl<'a> Analysis<'a> {
    pub fn new(types: &'a Types<'a>) -> Self {
        Self { types, functions: RefCell::default() }
    }

    /// The function that a callee expression names, and the expression before its `.` or `->`.
    pub fn callee(&self, node: &'a Node) -> Option<(&'a Node, Option<(&'a Node, bool)>)> {
        let (id, object) = match node.kind.as_str() {
            "DeclRefExpr" => (node.named()?, None),
            "MemberExpr" => (
                node.id_in("referencedMemberDecl")?,
                Some((node.inner.first()?, node.flag("isArrow"))),
            ),
            "ImplicitCastExpr"
            | "ParenExpr"
            | "SubstNonTypeTemplateParmExpr"
            | "UnaryOperator"
            | "ConstantExpr" => {
                return self.callee(node.inner.last()?);
            }
            _ => return None,
        };
        let declaration = self.types.index.get(id)?;
        let function = Some(declaration).filter(|it| it.is_function());
        Some((function.or_else(|| self.fixed_function(declaration))?, object))
    }

    /// The function that a constant pointer or a reference is bound to.
    pub fn fixed_function(&self, variable: &'a Node) -> Option<&'a Node> {
        let value = variable
            .initializer()
            .filter(|it| variable.is_variable() && !mentions(it, variable.id))?;
        let declared = self.types.of(variable, variable).ok()?;
        let is_fixed = declared.is_const || matches!(declared.ty, Type::Reference(_));
        let is_function = declared.ty.pointee().is_some_and(|it| it.ty == Type::Function);
        let named = || self.callee(value).map(|(function, _)| function);
        (is_fixed && is_function)
            .then(|| named().or_else(|| self.chosen_function(value, variable)))?
    }

    /// The member or the element that a name from `auto [a, b] = ..` stands for.
    pub fn bound_part(&self, name: &Node) -> Option<&'a Node> {
        self.types.index.get(name.named()?).filter(|it| it.kind == "BindingDecl")?.initializer()
    }

    /// `None` if it calls through a pointer, or calls one of clang's own functions.
    pub fn call(&self, node: &'a Node, scope: &'a Node) -> Option<Call<'a>> {
        let index = self.types.index;
        if is_construction(node) {
            let &Type::Record(id) = self.types.of(node, scope).ok()?.ty.innermost() else {
                return None;
            };
            return Some(Call {
                callee: self.constructor(node, id)?,
                object: None,
                arguments: &node.inner,
            });
        }
        let (callee, object) = self.callee(node.inner.first()?)?;
        let callee = index.definition(callee);
        Some(match &node.inner[1..] {
            [object, arguments @ ..]
                if node.kind == "CXXOperatorCallExpr" && callee.is_member_function() =>
            {
                Call { callee, object: Some((object, false)), arguments }
            }
            arguments => Call { callee, object, arguments },
        })
    }

    pub fn constructor(&self, construction: &Node, record: NodeId) -> Option<&'a Node> {
        let index = self.types.index;
        let signature = construction.type_in("ctorType")?.written;
        let members =
            index.get(record)?.inner.iter().flat_map(|member| match member.kind.as_str() {
                "FunctionTemplateDecl" => &member.inner[..],
                _ => std::slice::from_ref(member),
            });
        let fits = |it: &&Node| {
            it.kind == "CXXConstructorDecl"
                && it.ty.as_ref().is_some_and(|ty| ty.written == signature)
        };
        let found = members.filter(fits).filter_map(|it| index.get(it.id));
        let mut found: Vec<_> = found.map(|it| index.definition(it)).collect();
        // Overload resolution leaves the templates that it has only tried without a body.
        if found.len() > 1 {
            found.retain(|it| it.body().is_some() || !it.has("TemplateArgument"));
        }
        found.into_iter().unique_by(|it| it.id).exactly_one().ok()
    }

    /// Whether `function` is a constructor or an assignment that only copies bytes, or does nothing.
    pub fn is_trivial(&self, function: &'a Node) -> bool {
        let parameter = function.children("ParmVarDecl").next();
        let moves = parameter.is_some_and(|it| it.type_text().ends_with("&&"));
        let key = match (function.kind.as_str(), parameter) {
            ("CXXConstructorDecl", None) => "defaultCtor",
            ("CXXConstructorDecl", _) => ["copyCtor", "moveCtor"][usize::from(moves)],
            _ if function.name() == "operator=" => ["copyAssign", "moveAssign"][usize::from(moves)],
            _ => return false,
        };
        let facts = self.types.index.scope(function).and_then(|it| it.attribute("definitionData"));
        function.attribute("explicitlyDefaulted").is_some()
            && facts.is_some_and(|it| it[key]["trivial"] == true)
    }

    /// `None` for a function that is still being analysed.
    pub fn function(&self, definition: &'a Node) -> Option<Rc<Usage>> {
        if let Some(known) = self.functions.borrow().get(&definition.id) {
            return known.clone();
        }
        self.functions.borrow_mut().insert(definition.id, None);
        let mut walk =
            Walk { analysis: self, function: definition, skipped: &[], usage: Usage::default() };
        for part in definition.children("CXXCtorInitializer") {
            part.inner.iter().for_each(|value| walk.operand(value));
        }
        definition.body().into_iter().for_each(|body| walk.visit(body, Access::Read));
        let usage = Some(Rc::new(walk.usage));
        self.functions.borrow_mut().insert(definition.id, usage.clone());
        usage
    }

    /// The usage of statements or expressions within `function`, without the `skipped` ones.
    pub fn part(&self, nodes: &[&'a Node], skipped: &[NodeId], function: &'a Node) -> Usage {
        let mut walk = Walk { analysis: self, function, skipped, usage: Usage::default() };
        nodes.iter().for_each(|node| walk.visit(node, Access::Read));
        walk.usage
    }

    /// Whether no thread can change the variable while a kernel runs.
    pub fn is_read_only(&self, variable: &'a Node) -> bool {
        let is_const = self.types.of(variable, variable).is_ok_and(|it| it.is_const);
        let is_index = self.types.index.is_builtin(variable);
        !variable.has("CUDASharedAttr")
            && (is_const || is_index || variable.has("CUDAConstantAttr"))
    }
}

struct Walk<'w, 'a> {
    analysis: &'w Analysis<'a>,
    function: &'a Node,
    skipped: &'w [NodeId],
    usage: Usage,
}

impl<'a> Walk<'_, 'a> {
    /// An operand that is still a place here is bound to a reference.
    fn operand(&mut self, node: &'a Node) {
        self.visit(node, if node.is_place() { Access::Escape } else { Access::Read });
    }

    fn record(&mut self, variable: NodeId, access: Access) {
        let entry = self.usage.variables.entry(variable).or_default();
        entry.count += 1;
        entry.writes += usize::from(access == Access::Write);
        entry.is_returned |= access == Access::Return;
        entry.escapes |= access == Access::Escape;
    }

    fn touch_memory(&mut self, access: Access) {
        self.usage.reads_memory = true;
        self.usage.writes_memory |= access == Access::Write;
    }

    fn variable(&mut self, id: NodeId, access: Access) {
        let index = self.analysis.types.index;
        let Some(variable) =
            index.get(id).filter(|it| it.is_variable() || it.kind == "ParmVarDecl")
        else {
            return;
        };
        self.record(index.first(variable).id, access);
        let owner = index.scope(variable).filter(|it| it.is_function());
        let is_automatic =
            variable.text("storageClass") != "static" && !variable.has("CUDASharedAttr");
        let types = self.analysis.types;
        self.usage.has_global_pointer |= owner.is_none()
            && types.of(variable, variable).is_ok_and(|it| types.holds_pointer(&it.ty));
        match owner.filter(|_| is_automatic) {
            // A lambda's capture.
            Some(owner) if owner.id != self.function.id => {
                self.record(THIS, Access::Escape);
                self.touch_memory(access);
            }
            Some(_) if !is_reference(variable) => {}
            Some(_) if variable.kind == "ParmVarDecl" => {
                self.usage.writes_argument |= access == Access::Write
            }
            None if self.analysis.is_read_only(variable) => {}
            _ => self.touch_memory(access),
        }
    }

    /// An access to what `pointer` points at.
    fn through(&mut self, pointer: &'a Node, access: Access) {
        let is_lambda =
            self.analysis.types.index.scope(self.function).is_some_and(|it| it.flag("isImplicit"));
        if let Some(array) = pointer.cast_operand("ArrayToPointerDecay") {
            self.visit(array, access);
        } else if let Some(derived) = pointer.cast_operand("UncheckedDerivedToBase") {
            self.through(derived, access);
        } else if pointer.bare().kind == "CXXThisExpr" && !is_lambda {
            self.record(THIS, access);
            self.usage.writes_argument |=
                access == Access::Write && self.function.kind != "CXXConstructorDecl";
        } else {
            if let Some(id) = pointer.cast_operand("LValueToRValue").and_then(Node::named) {
                self.usage.variables.entry(id).or_default().pointee_escapes |=
                    matches!(access, Access::Escape | Access::Return);
            }
            self.touch_memory(access);
            self.visit(pointer, Access::Read);
        }
    }

    /// A place that is written, and whose new value is then used with `access`.
    fn modify(&mut self, place: &'a Node, access: Access) {
        self.visit(place, Access::Write);
        if matches!(access, Access::Return | Access::Escape) {
            self.visit(place, access);
        }
    }

    fn visit(&mut self, node: &'a Node, access: Access) {
        if self.skipped.contains(&node.id) {
            return;
        }
        let opcode = node.text("opcode");
        self.usage.may_panic |= (node.kind == "ArraySubscriptExpr" || matches!(opcode, "/" | "%"))
            && node.inner[1].contains(&|it| it.kind == "DeclRefExpr");
        if node.is_place() && is_volatile(node) {
            self.touch_memory(Access::Read);
            self.usage.is_volatile = true;
        }
        match (node.kind.as_str(), &node.inner[..]) {
            ("DeclRefExpr", _) if let Some(part) = self.analysis.bound_part(node) => {
                self.visit(part, access)
            }
            ("BindingDecl", _) => {
                node.children("VarDecl").for_each(|it| self.visit(it, Access::Read))
            }
            ("ArrayInitLoopExpr", [source, _]) => {
                source.inner.iter().for_each(|it| self.visit(it, Access::Read))
            }
            // The tree has no declaration for a capture such as `[name = value]`.
            ("DeclRefExpr", _)
                if node.link("referencedDecl").is_some_and(|it| {
                    it.kind == "VarDecl" && self.analysis.types.index.get(it.id).is_none()
                }) =>
            {
                self.record(THIS, Access::Escape);
                self.touch_memory(access);
            }
            ("DeclRefExpr", _) => node.named().into_iter().for_each(|id| self.variable(id, access)),
            ("CXXThisExpr", _) => self.record(THIS, Access::Escape),
            ("MemberExpr", [base]) => {
                let member = node
                    .id_in("referencedMemberDecl")
                    .and_then(|id| self.analysis.types.index.get(id));
                let is_indirect = member.is_none_or(|it| {
                    is_reference(it) || it.is_variable() && !self.analysis.is_read_only(it)
                });
                if is_indirect {
                    self.touch_memory(access);
                }
                let access = if is_indirect { Access::Read } else { access };
                if node.flag("isArrow") {
                    self.through(base, access)
                } else {
                    self.visit(base, access)
                }
            }
            ("ArraySubscriptExpr", [first, second]) => {
                let (base, index) = if second.type_text().contains('*') {
                    (second, first)
                } else {
                    (first, second)
                };
                if let Some(pointer) = base.cast_operand("LValueToRValue").and_then(Node::named) {
                    self.usage.variables.entry(pointer).or_default().indexed_reads +=
                        usize::from(access == Access::Read);
                }
                self.through(base, access);
                self.visit(index, Access::Read);
            }
            ("UnaryOperator", [pointer]) if opcode == "*" => self.through(pointer, access),
            ("UnaryOperator", [place]) if matches!(opcode, "++" | "--") => {
                self.modify(place, access)
            }
            ("BinaryOperator", [first, second]) if opcode == "," => {
                self.visit(first, Access::Read);
                self.visit(second, access);
            }
            ("BinaryOperator" | "CompoundAssignOperator", [place, value]) if node.is_place() => {
                self.modify(place, access);
                self.visit(value, Access::Read);
            }
            ("ConditionalOperator", [condition, then, otherwise]) => {
                self.visit(condition, Access::Read);
                [then, otherwise].into_iter().for_each(|branch| self.visit(branch, access));
            }
            ("ReturnStmt", [value]) => {
                self.visit(value, if value.is_place() { Access::Return } else { Access::Read })
            }
            ("ParenExpr" | "ExprWithCleanups" | "ConstantExpr", [inner]) => {
                self.visit(inner, access)
            }
            ("UnaryExprOrTypeTraitExpr", _) => {}
            ("LambdaExpr", [_, captures @ .., _]) => {
                captures.iter().for_each(|it| self.operand(it))
            }
            ("GCCAsmStmt", operands) => {
                self.touch_memory(Access::Write);
                for operand in operands {
                    self.visit(
                        operand,
                        if operand.is_place() { Access::Write } else { Access::Read },
                    );
                }
            }
            (_, [.., inner]) if node.attribute("castKind").is_some() => match node.text("castKind")
            {
                "LValueToRValue" | "LValueToRValueBitCast" | "ToVoid" => {
                    self.visit(inner, Access::Read)
                }
                "NoOp" | "DerivedToBase" | "UncheckedDerivedToBase" => self.visit(inner, access),
                _ => {
                    if node.is_place() {
                        self.touch_memory(access);
                    }
                    self.operand(inner);
                }
            },
            _ if is_call(node) || is_construction(node) => self.call(node, access),
            (kind, _) if node.is_function() || node.is_record() || kind == "StaticAssertDecl" => {}
            (kind, children) if kind.ends_with("Stmt") => {
                children.iter().for_each(|it| self.visit(it, Access::Read))
            }
            (_, children) => children.iter().for_each(|child| self.operand(child)),
        }
    }

    fn call(&mut self, node: &'a Node, access: Access) {
        let analysis = self.analysis;
        let Some(Call { callee, object, arguments }) = analysis.call(node, self.function) else {
            self.touch_memory(Access::Write);
            return node.inner.iter().for_each(|child| self.operand(child));
        };
        let visit_object = |walk: &mut Self, access| match object {
            Some((pointer, true)) => walk.through(pointer, access),
            Some((place, false)) => walk.visit(place, access),
            None => {}
        };
        if analysis.is_trivial(callee) {
            object.into_iter().filter(|it| !it.1).for_each(|(place, _)| self.modify(place, access));
            object
                .into_iter()
                .filter(|it| it.1)
                .for_each(|(pointer, _)| self.through(pointer, Access::Write));
            return arguments.iter().for_each(|source| self.visit(source, Access::Read));
        }
        if callee.body().is_none() {
            let name = callee.name();
            let acts = ["__sync", "__threadfence", "__trap", "clock", "surf"]
                .iter()
                .any(|it| name.starts_with(it));
            self.usage.waits_for_block |= name.starts_with("__syncthreads");
            let takes_pointer =
                callee.children("ParmVarDecl").any(|it| it.type_text().contains('*'));
            if acts || takes_pointer && !name.contains("nan") && name != "__refuse" {
                self.touch_memory(if name.starts_with("__ldg") {
                    Access::Read
                } else {
                    Access::Write
                });
            }
            // What other lanes give may change between two calls.
            self.usage.reads_memory |= name.ends_with("_sync") || name == "__activemask";
            visit_object(self, Access::Read);
            return arguments.iter().for_each(|argument| self.operand(argument));
        }
        let Some(usage) = analysis.function(callee) else {
            self.touch_memory(Access::Write);
            visit_object(self, Access::Escape);
            return arguments.iter().for_each(|argument| self.operand(argument));
        };
        self.usage.waits_for_block |= usage.waits_for_block;
        self.usage.may_panic |= usage.may_panic;
        self.usage.has_global_pointer |= usage.has_global_pointer;
        self.usage.reads_memory |= usage.reads_memory;
        self.usage.writes_memory |= usage.writes_memory || usage.is_volatile;
        if node.is_place() && (usage.reads_memory || usage.variables.values().any(|it| it.escapes))
        {
            self.touch_memory(access);
        }
        let accesses = |variable| {
            let it = usage.of(variable);
            let found = [
                (it.writes > 0, Access::Write),
                (it.escapes, Access::Escape),
                (it.is_returned, access),
            ];
            let found: Vec<_> =
                found.iter().filter(|(holds, _)| *holds).map(|(_, access)| *access).collect();
            if found.is_empty() { vec![Access::Read] } else { found }
        };
        accesses(THIS).into_iter().for_each(|access| visit_object(self, access));
        for (argument, parameter) in arguments.iter().zip(callee.children("ParmVarDecl")) {
            match is_reference(parameter) {
                true => accesses(parameter.id)
                    .into_iter()
                    .for_each(|access| self.visit(argument, access)),
                false => self.visit(argument, Access::Read),
            }
        }
    }
}
