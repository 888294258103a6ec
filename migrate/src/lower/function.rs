//! The state of one function's translation, and its attributes and end.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use gpu_math_protocol::Rounding;
use gpu_math_protocol::signature::MAX_PARAMETER_BYTES;

use super::declaration::declares_shared;
use super::family::{Family, Trace};
use super::formulas::Formulas;
use super::place::Place;
use super::signature::{Bound, Signature};
use super::usage::{THIS, Usage};
use super::value::{Range, Value};
use super::{Unit, integrity};
use crate::clang::{Node, NodeId};
use crate::error::{Outcome, Problem, refuse};
use crate::index::Index;
use crate::rust::syntax::{
    Expr, Form, Function, Item, ItemId, ItemKind, Label, Local, LocalId, Stmt, diverges,
};
use crate::types::{Type, Types};

/// What a C++ variable has become.
#[derive(Clone)]
pub enum Binding {
    /// A local, with the values that it can have if it is an integer that never changes.
    Direct(LocalId, Option<Range>),
    /// A local that points at it.
    Pointer(LocalId),
    /// A local that points at the first element of this array type.
    Elements(LocalId, Type),
    /// `&self` or `&mut self`.
    Borrowed(LocalId),
    /// A local that is a checked array of the numbers in this type of shared memory.
    Shared(LocalId, Type),
}

impl Binding {
    pub fn local(&self) -> LocalId {
        let (Self::Direct(id, _)
        | Self::Pointer(id)
        | Self::Elements(id, _)
        | Self::Shared(id, _)
        | Self::Borrowed(id)) = self;
        *id
    }
}

pub struct Lowering<'u, 'a> {
    pub unit: &'u mut Unit<'a>,
    pub index: &'a Index<'a>,
    pub types: &'a Types<'a>,
    /// The function, or the variable whose initialiser this is.
    pub scope: &'a Node,
    pub usage: Rc<Usage>,
    pub output: Function,
    pub uses: Vec<ItemId>,
    /// The variables in scope, the innermost last.
    pub bindings: Vec<(NodeId, Binding)>,
    /// The declared result. It is a reference if a pointer is returned.
    pub result: Type,
    pub bound: Bound,
    /// Whether this is for a safe kernel, which has checked arrays in place of pointers.
    pub is_checked: bool,
    /// Each with its value here, and with those that it has in the instances of the `family`.
    pub template_constants: Vec<(LocalId, Expr, Rc<[i128]>)>,
    /// Given where this function is lowered a second time, to look like the other instances of its template.
    pub family: Option<&'u Family>,
    pub trace: Trace,
    pub formulas: Formulas<'a>,
    pub modes: BTreeSet<Rounding>,
    /// Whether the attribute gives the approximate functions, so that calls need not name them.
    pub is_fast: bool,
    /// Whether the compiler evaluates this code, and so no hardware instruction does.
    pub is_in_constant: bool,
    /// The statements that declare a variable which the source declares earlier.
    pub late_declarations: HashMap<NodeId, &'a Node>,
    /// The `i++` in the current statement that are done after it.
    pub deferred: HashSet<NodeId>,
    /// The parts of the current expression that have been evaluated already, each with what stands for it.
    pub settled: Vec<(NodeId, Place)>,
    /// The pointers whose allocated memory has become a local array.
    pub allocations: Vec<NodeId>,
    pub break_targets: Vec<Label>,
    pub continue_targets: Vec<Label>,
    /// The jump that stands for a `goto` to each label.
    pub goto_targets: HashMap<NodeId, Stmt>,
    /// The labelled statements that start the loops around this code.
    pub repeated_labels: Vec<NodeId>,
    /// Comments before this offset have been written.
    pub cursor: u32,
}

impl<'u, 'a> Lowering<'u, 'a> {
    pub fn new(unit: &'u mut Unit<'a>, scope: &'a Node) -> Self {
        let output = Function { ftz: unit.options.ftz, ..Function::default() };
        Self {
            index: unit.index,
            types: unit.types,
            unit,
            scope,
            usage: Rc::default(),
            output,
            uses: Vec::new(),
            bindings: Vec::new(),
            result: Type::Void,
            bound: Bound::new(),
            is_checked: false,
            template_constants: Vec::new(),
            family: None,
            trace: Trace::default(),
            formulas: Formulas::default(),
            modes: BTreeSet::new(),
            is_fast: false,
            is_in_constant: !scope.is_function(),
            late_declarations: HashMap::new(),
            deferred: HashSet::new(),
            settled: Vec::new(),
            allocations: Vec::new(),
            break_targets: Vec::new(),
            continue_targets: Vec::new(),
            goto_targets: HashMap::new(),
            repeated_labels: Vec::new(),
            cursor: 0,
        }
    }

    pub fn type_of(&self, node: &Node) -> Outcome<Type> {
        Ok(self.types.of(node, self.scope)?.ty)
    }

    pub fn usage_of(&self, nodes: &[&'a Node]) -> Usage {
        let settled: Vec<_> = self.settled.iter().map(|it| it.0).collect();
        self.unit.analysis.part(nodes, &settled, self.scope)
    }

    pub fn local(&mut self, name: &str, ty: Type, is_generated: bool) -> LocalId {
        let local =
            Local { name: name.to_owned(), ty, is_mutable: false, is_generated, form: Form::Plain };
        self.output.locals.push(local);
        LocalId(self.output.locals.len() - 1)
    }

    /// The statement that is being lowered gives the reason its place.
    pub fn require_unsafe(&mut self, reason: &str) {
        self.output.unsafety.get_or_insert_with(|| Problem::new(reason));
    }

    pub fn label(&mut self, name: &str) -> Label {
        self.output.labels.push(name.to_owned());
        Label(self.output.labels.len() - 1)
    }

    pub fn binding(&self, variable: NodeId) -> Option<&Binding> {
        self.bindings.iter().rfind(|(id, _)| *id == variable).map(|(_, binding)| binding)
    }

    /// Computes `value` now, so that it can be used later, or twice.
    pub fn hold(&mut self, name: &str, value: Value, out: &mut Vec<Stmt>) -> Value {
        if matches!(value.expr, Expr::Int { .. } | Expr::Float { .. } | Expr::Bool(_)) {
            return value;
        }
        let local = self.local(name, value.ty.clone(), true);
        out.push(Stmt::Let(local, value.expr));
        Value { expr: Expr::Local(local), ..value }
    }

    /// The value of `node`, for what is known of it. Its code must not be used.
    pub fn aside(&mut self, node: &'a Node) -> Outcome<Value> {
        let (uses, constants, modes) =
            (self.uses.len(), self.template_constants.len(), self.modes.clone());
        let (locals, unsafety) = (self.output.locals.len(), self.output.unsafety.clone());
        let formulas = std::mem::take(&mut self.formulas);
        let value = self.value(node);
        self.formulas = formulas;
        self.output.unsafety = unsafety;
        self.output.locals.truncate(locals);
        self.uses.truncate(uses);
        self.template_constants.truncate(constants);
        self.modes = modes;
        value
    }

    pub fn function(mut self, signature: &Signature) -> Outcome<(Item, Trace)> {
        let definition = self.scope;
        integrity::check(self.index, definition)?;
        self.usage = self.unit.analysis.function(definition).expect("no analysis is under way");
        self.bound = signature.bound.clone();
        (self.is_checked, self.output.is_checked) = (signature.is_checked, signature.is_checked);
        self.result = signature.result.clone();
        self.output.is_kernel = definition.has("CUDAGlobalAttr");
        self.output.owner = signature.owner;
        self.output.operator = signature.operator;
        self.output.result = Some(signature.result.clone()).filter(|ty| *ty != Type::Void);
        self.choose_math();
        self.output.launch_bounds = self.launch_bounds();
        let mut body = Vec::new();
        self.declare_parameters(signature, &mut body)?;
        if self.output.is_kernel {
            signature
                .parameters
                .iter()
                .try_for_each(|ty| self.types.check_shared_with_host(ty, &mut HashSet::new()))?;
        }
        let sizes = signature.parameters.iter().filter_map(|ty| self.types.layout(ty).ok());
        if self.output.is_kernel
            && sizes.fold(0, |end: u64, (size, alignment)| end.next_multiple_of(alignment) + size)
                > MAX_PARAMETER_BYTES
        {
            refuse!(
                "parameters of more than {MAX_PARAMETER_BYTES} bytes are not supported; pass a pointer"
            );
        }

        self.find_formulas();
        let source = definition.body().expect("a signature needs a body");
        self.cursor = definition.extent().map_or(0, |(_, range)| range.start);
        match signature.owner.filter(|_| definition.kind == "CXXConstructorDecl") {
            Some(record) => self.constructor_body(record, source, &mut body)?,
            None => self.statement_list(source, &mut body)?,
        }
        // C++ leaves the result of falling off the end undefined, and callers that ignore it work.
        if self.output.result.is_some() && !diverges(&body) {
            body.push(Stmt::Return(Some(self.zero(&signature.result)?)));
        }
        let constants =
            self.template_constants.drain(..).map(|(id, value, _)| Stmt::Const(id, value));
        let opening: Vec<_> = constants.chain(self.formulas.definitions.drain(..)).collect();
        let blank = (!opening.is_empty()).then_some(Stmt::Blank);
        self.output.body = opening.into_iter().chain(blank).chain(body).collect();

        let is_instance = self.output.is_kernel
            && !signature.detail.is_empty()
            && definition.has("TemplateArgument");
        let name = if is_instance {
            format!("{}_{}", signature.name, signature.detail)
        } else {
            signature.name.clone()
        };
        let trace = std::mem::take(&mut self.trace);
        Ok((self.into_item(name, signature.detail.clone(), ItemKind::Function), trace))
    }

    pub fn into_item(
        mut self,
        name: String,
        detail: String,
        kind: impl FnOnce(Function) -> ItemKind,
    ) -> Item {
        self.output.rounding = Some(
            *self.modes.first().filter(|_| self.modes.len() == 1).unwrap_or(&Rounding::Nearest),
        );
        self.output.has_shared_memory = self.scope.contains(&declares_shared);
        let (position, comments) = (self.scope.position(), self.index.comments(self.scope));
        Item { name, detail, position, comments, uses: self.uses, kind: kind(self.output) }
    }

    /// They are only hints, so those that cannot be read are left out.
    fn launch_bounds(&mut self) -> Vec<i128> {
        let attribute = self.scope.children("CUDALaunchBoundsAttr").next();
        let operands = attribute.map_or(&[][..], |attribute| &attribute.inner);
        let mut aside = Lowering::new(self.unit, self.scope);
        let value =
            |node| aside.value(node).ok()?.constant().filter(|value| (1..=1024).contains(value));
        operands.iter().take(2).map_while(value).collect()
    }

    fn choose_math(&mut self) {
        let options = self.unit.options;
        // `round!` would switch the fast functions off.
        let names_mode = self.scope.contains(&|node| {
            node.link("referencedDecl")
                .is_some_and(|it| super::math::mode_in_name(it.name()).is_some())
        });
        let is_all_fast =
            options.fast_functions && !options.precise_division && !options.precise_sqrt;
        self.is_fast = is_all_fast && !options.cuda_math && !names_mode;
        // The operations on 16-bit floats never flush.
        let file = self.scope.position().map(|it| self.index.sources.file(it.file));
        let is_in = |name| file.is_some_and(|file| file.is_builtin && file.name.ends_with(name));
        self.output.ftz &= !["half.h", "half_math.h", "fp8.h"].into_iter().any(is_in);
        // An instruction of inline PTX means what it says, whatever the flags.
        if is_in("ptx.h") || is_in("ptx_memory.h") {
            self.output.ftz = self.scope.name().contains("_ftz");
        }
    }

    pub fn this(&mut self) -> Outcome<Place> {
        let Some(binding) = self.binding(THIS).cloned() else {
            refuse!("`this` in a default member initialiser is not supported");
        };
        self.bound_place(binding)
    }
}
