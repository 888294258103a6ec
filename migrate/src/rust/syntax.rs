//! A small Rust syntax tree. Names are chosen last, when all that they must avoid is known.

use gpu_math_protocol::Rounding;

use crate::clang::{NodeId, Position};
use crate::error::Problem;
use crate::types::{Int, Type};

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct ItemId(pub usize);

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct LocalId(pub usize);

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Label(pub usize);

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Int {
        value: i128,
        int: Int,
        is_hex: bool,
        has_suffix: bool,
    },
    Float {
        value: f64,
        bits: u32,
        has_suffix: bool,
        /// The `double` that the source has, if `value` is that as a `float`.
        written: Option<f64>,
    },
    Bool(bool),
    Text(String),
    /// A C string, without its final zero.
    CText(Vec<u8>),
    Tuple(Vec<Expr>),
    Local(LocalId),
    Item(ItemId),
    /// A constant of the library.
    Path(&'static str),
    /// The record whose bytes are all zero.
    Zero(NodeId),
    Unary(&'static str, Box<Expr>),
    /// Assignments and ranges too.
    Binary(Box<Expr>, &'static str, Box<Expr>),
    Cast {
        operand: Box<Expr>,
        from: Type,
        to: String,
    },
    /// A function or a macro of the library. `{}` in its name stands for the type.
    Call(String, Option<Type>, Vec<Expr>),
    Method(Box<Expr>, &'static str, Option<Type>, Vec<Expr>),
    /// A translated function.
    Invoke(ItemId, Vec<Expr>),
    Closure(Vec<LocalId>, Box<Expr>),
    /// A call of a closure.
    Apply(LocalId, Vec<Expr>),
    Field(Box<Expr>, String),
    Index(Box<Expr>, Box<Expr>),
    Struct(NodeId, Vec<(String, Expr)>),
    Array(Vec<Expr>),
    Repeat(Box<Expr>, u64),
    Block(Vec<Stmt>, Box<Expr>),
    If(Box<[Expr; 3]>),
    /// An inexact operation. One that CUDA writes as an intrinsic is never fused with another.
    Rounded {
        mode: Rounding,
        is_intrinsic: bool,
        operation: Box<Expr>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stmt {
    Comment(Vec<String>),
    /// A comment on the line of the statement before.
    Remark(String),
    Blank,
    Let(LocalId, Expr),
    Const(LocalId, Expr),
    Expr(Expr),
    /// Evaluates an expression and drops its value.
    Discard(Expr),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    Loop(Label, LoopHead, Vec<Stmt>),
    Block(Option<Label>, Vec<Stmt>),
    /// An arm with no patterns takes all other values.
    Match(Expr, Vec<(Vec<Expr>, Vec<Stmt>)>),
    Break(Label),
    Continue(Label),
    Return(Option<Expr>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum LoopHead {
    Forever,
    While(Expr),
    For(LocalId, Expr),
}

pub struct Local {
    pub name: String,
    pub ty: Type,
    pub is_mutable: bool,
    /// Whether the name may change to keep clear of the source's names.
    pub is_generated: bool,
    pub form: Form,
}

/// What stands for a pointer that is a kernel's parameter, or for an array in shared memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// What its type says.
    Plain,
    Slice,
    /// A `Scatter` or a `Shared`. The local's type is that of a cursor into it.
    Scatter,
    /// The index at which the pointer before it was in its buffer.
    Start,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Receiver {
    Value,
    Shared,
    Exclusive,
}

#[derive(Default)]
pub struct Function {
    pub is_kernel: bool,
    /// The values in `__launch_bounds__`.
    pub launch_bounds: Vec<i128>,
    /// The record in whose `impl` it stands.
    pub owner: Option<NodeId>,
    /// How the first parameter is `self`, if it is.
    pub receiver: Option<Receiver>,
    /// The C++ operator that it overloads.
    pub operator: Option<&'static str>,
    pub parameters: Vec<LocalId>,
    pub result: Option<Type>,
    pub locals: Vec<Local>,
    pub labels: Vec<String>,
    /// The types that it needs to be `Pod`, apart from those of its checked arrays.
    pub plain_types: Vec<Type>,
    pub body: Vec<Stmt>,
    /// The first thing in its own body that needs `unsafe`.
    pub unsafety: Option<Problem>,
    /// Whether it has checked arrays in place of pointers.
    pub is_checked: bool,
    pub has_shared_memory: bool,
    pub rounding: Option<Rounding>,
    pub ftz: bool,
    pub contract: bool,
    pub math: Option<&'static str>,
}

/// Memory that CUDA's host code reaches by name. Here it is a parameter of each function that uses it.
pub struct Symbol {
    /// `"__constant__"`, `"__device__"` or `"texture"`.
    pub space: &'static str,
    /// The variable's type in C++, or the texture's element.
    pub declared: Type,
    /// Its type in device functions.
    pub ty: Type,
    /// The element, if a kernel takes it as a slice.
    pub slice: Option<Type>,
    /// The element, if the functions of a safe kernel take it as a cursor.
    pub element: Option<Type>,
    pub initial: Option<ItemId>,
    /// What it may be called in object code.
    pub link_names: Vec<String>,
}

pub enum ItemKind {
    Function(Function),
    Const(Type, Expr),
    Static(Type, Expr),
    Symbol(Symbol),
}

pub struct Item {
    pub name: String,
    /// What sets it apart from other items of the same name.
    pub detail: String,
    pub position: Option<Position>,
    pub comments: Vec<String>,
    pub uses: Vec<ItemId>,
    pub kind: ItemKind,
}

impl Function {
    /// Its body as text with no numbers. Instances whose shapes are equal can mostly be written as one.
    pub fn shape(&self) -> String {
        let text = format!("{:?}", self.body).replace(|c: char| c.is_ascii_digit() || c == '-', "");
        text.replace("Record(", "Float(").replace("true", "false").replace("Some(.)", "None")
    }
}

impl Local {
    /// The element and the form, if it is a kernel's buffer with a length.
    pub fn buffer(&self) -> Option<(Type, Form)> {
        match (self.form, &self.ty) {
            (Form::Slice, Type::Pointer(element)) => Some((element.ty.clone(), self.form)),
            (Form::Scatter, Type::Cursor(element)) => Some((element.stored(), self.form)),
            _ => None,
        }
    }
}

impl Symbol {
    /// The element and the form, if `function` takes it as a buffer with a length.
    pub fn buffer(&self, function: &Function) -> Option<(Type, Form)> {
        match (&self.slice, &self.element) {
            (Some(element), _) if function.is_kernel || self.space == "texture" => {
                Some((element.clone(), Form::Slice))
            }
            (_, Some(element)) if function.is_kernel && function.is_checked => Some((
                element.stored(),
                if self.space == "__constant__" { Form::Slice } else { Form::Scatter },
            )),
            _ => None,
        }
    }
}

impl Expr {
    pub fn int(value: i128, int: Int) -> Self {
        Self::Int { value, int, is_hex: false, has_suffix: false }
    }

    pub fn call(name: impl Into<String>, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::Call(name.into(), None, arguments.into_iter().collect())
    }

    pub fn method(self, name: &'static str, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::Method(Box::new(self.anchored()), name, None, arguments.into_iter().collect())
    }

    pub fn prefixed(self, operator: &'static str) -> Self {
        Self::Unary(operator, Box::new(self))
    }

    pub fn binary(self, operator: &'static str, right: Self) -> Self {
        Self::Binary(Box::new(self), operator, Box::new(right))
    }

    pub fn field(self, name: &str) -> Self {
        Self::Field(Box::new(self), name.to_owned())
    }

    pub fn cast(self, from: &Type, to: impl Into<String>) -> Self {
        Self::Cast { operand: Box::new(self.anchored()), from: from.clone(), to: to.into() }
    }

    pub fn rounded(self, mode: Rounding, is_intrinsic: bool) -> Self {
        Self::Rounded { mode, is_intrinsic, operation: Box::new(self) }
    }

    pub fn after(self, mut statements: Vec<Stmt>) -> Self {
        match self {
            _ if statements.is_empty() => self,
            Self::Block(more, value) => {
                statements.extend(more);
                Self::Block(statements, value)
            }
            _ => Self::Block(statements, Box::new(self)),
        }
    }

    /// `*self`, which undoes taking an address.
    pub fn dereferenced(self) -> Self {
        match self {
            Self::Unary("&raw const " | "&raw mut ", place) => *place,
            pointer => pointer.prefixed("*"),
        }
    }

    /// The opposite condition. Comparisons other than equality stay, since one may hold a NaN.
    pub fn negated(self) -> Self {
        match self {
            Self::Bool(truth) => Self::Bool(!truth),
            Self::Unary("!", condition) => *condition,
            Self::Binary(left, "==", right) => Self::Binary(left, "!=", right),
            Self::Binary(left, "!=", right) => Self::Binary(left, "==", right),
            condition => condition.prefixed("!"),
        }
    }

    /// Whether only inference gives the expression its type.
    pub fn is_untyped(&self) -> bool {
        match self {
            Self::Int { has_suffix, .. } | Self::Float { has_suffix, .. } => !has_suffix,
            Self::Unary("-" | "!", inner) | Self::Binary(inner, "<<" | ">>", _) => {
                inner.is_untyped()
            }
            Self::Binary(left, "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^", right) => {
                right.is_untyped() && left.is_untyped()
            }
            Self::Rounded { operation: inner, .. } | Self::Block(_, inner) => inner.is_untyped(),
            Self::Repeat(inner, _) => inner.is_untyped(),
            Self::Array(elements) => elements.iter().all(Self::is_untyped),
            Self::If(parts) => parts[1].is_untyped() && parts[2].is_untyped(),
            _ => false,
        }
    }

    /// The same, with a type of its own.
    pub fn anchored(mut self) -> Self {
        if self.is_untyped() {
            self.add_suffix();
        }
        self
    }

    fn add_suffix(&mut self) {
        match self {
            Self::Int { has_suffix, .. } | Self::Float { has_suffix, .. } => *has_suffix = true,
            Self::Unary(_, inner)
            | Self::Binary(inner, ..)
            | Self::Rounded { operation: inner, .. }
            | Self::Block(_, inner)
            | Self::Repeat(inner, _) => inner.add_suffix(),
            Self::Array(elements) => elements.iter_mut().take(1).for_each(Self::add_suffix),
            Self::If(parts) => parts[1].add_suffix(),
            _ => {}
        }
    }

    /// Whether Rust can evaluate it at compile time.
    pub fn is_const(&self) -> bool {
        let all = |operands: &[Self]| operands.iter().all(Self::is_const);
        match self {
            Self::Local(_) | Self::Invoke(..) | Self::Block(..) => false,
            Self::Closure(..) | Self::Apply(..) => false,
            Self::Unary(operator, inner) => matches!(*operator, "-" | "!") && inner.is_const(),
            Self::Binary(left, _, right) | Self::Index(left, right) => {
                left.is_const() && right.is_const()
            }
            Self::Cast { operand: inner, .. } | Self::Field(inner, _) | Self::Repeat(inner, _) => {
                inner.is_const()
            }
            Self::Rounded { operation, is_intrinsic, .. } => !is_intrinsic && operation.is_const(),
            Self::Call(name, _, arguments) => {
                let functions =
                    ["make_", "size_of", "core::ptr::null", "f16::from_bits", "bf16::from_bits"];
                functions.iter().any(|start| name.starts_with(start)) && all(arguments)
            }
            Self::Method(receiver, name, _, arguments) => {
                (name.starts_with("wrapping_") || name.starts_with("unbounded_"))
                    && receiver.is_const()
                    && all(arguments)
            }
            Self::Struct(_, fields) => fields.iter().all(|(_, value)| value.is_const()),
            Self::Array(elements) => all(elements),
            Self::If(parts) => all(&parts[..]),
            _ => true,
        }
    }
}

impl Stmt {
    pub fn is_code(&self) -> bool {
        !matches!(self, Self::Comment(_) | Self::Remark(_) | Self::Blank)
    }

    /// Whether `test` holds for this statement or one in it.
    pub fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        let any = |statements: &[Self]| statements.iter().any(|inner| inner.contains(test));
        test(self)
            || match self {
                Self::If(_, then, otherwise) => any(then) || any(otherwise),
                Self::Loop(_, _, body) | Self::Block(_, body) => any(body),
                Self::Match(_, arms) => arms.iter().any(|(_, body)| any(body)),
                _ => false,
            }
    }
}

pub fn breaks_to(statements: &[Stmt], label: Label) -> bool {
    statements.iter().any(|statement| statement.contains(&|it| *it == Stmt::Break(label)))
}

/// Whether control never reaches the end of `statements`.
pub fn diverges(statements: &[Stmt]) -> bool {
    statements.iter().any(|statement| match statement {
        Stmt::Break(_) | Stmt::Continue(_) | Stmt::Return(_) => true,
        Stmt::If(_, then, otherwise) => diverges(then) && diverges(otherwise),
        Stmt::Loop(label, LoopHead::Forever, body) => !breaks_to(body, *label),
        Stmt::Block(label, body) => diverges(body) && !label.is_some_and(|it| breaks_to(body, it)),
        Stmt::Match(_, arms) => arms.iter().all(|(_, body)| diverges(body)),
        _ => false,
    })
}
