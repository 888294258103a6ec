//! C++ types, reduced to what decides their meaning.

mod bits;
mod derived;
mod layout;
mod lookup;
mod packs;
mod parse;
mod record;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

pub use bits::BitField;
pub use lookup::{integer, template_arguments};
pub use parse::{split, split_signature};
pub use record::{Field, Record};

use crate::clang::{Node, NodeId, TypeName};
use crate::error::{Outcome, Problem, refuse};
use crate::index::Index;

/// Why a [`Type::Borrow`] does not suit some use.
pub const KEPT_ADDRESS: &str = "it keeps, moves or casts the address of a variable";

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct Int {
    pub bits: u32,
    pub is_signed: bool,
}

#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub enum Type {
    Void,
    Bool,
    Int(Int),
    Float(u32),
    Pointer(Rc<Qualified>),
    Reference(Rc<Qualified>),
    /// A pointer into a checked array, in a safe kernel. No C++ type resolves to it, and it is no
    /// pointer to the methods below, so all that is not written for it refuses it.
    Cursor(Rc<Type>),
    /// A Rust reference to a variable or a part of one, in a safe kernel. It too is refused elsewhere.
    Borrow {
        target: Rc<Qualified>,
        /// Whether it is a slice of an array, and so may be indexed.
        is_slice: bool,
    },
    /// The length is 0 where none is given.
    Array(Rc<Type>, u64),
    Record(NodeId),
    Function,
    /// Only ever pointed at. It holds the reason why the type has no translation.
    Opaque(Rc<str>),
}

#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub struct Qualified {
    pub ty: Type,
    pub is_const: bool,
}

impl Int {
    /// No range is kept for values of 128 bits, and [`max`](Self::max) cannot hold that of `u128`.
    pub fn is_wide(self) -> bool {
        self.bits == 128
    }

    pub fn min(self) -> i128 {
        if self.is_signed { i128::MIN >> (128 - self.bits) } else { 0 }
    }

    pub fn max(self) -> i128 {
        i128::MAX >> (128 - self.bits).saturating_sub(u32::from(!self.is_signed))
    }

    /// A `u128` with its top bit set comes out negative.
    pub fn wrap(self, value: i128) -> i128 {
        let unused = 128 - self.bits;
        if self.is_signed {
            value << unused >> unused
        } else {
            ((value as u128) << unused >> unused) as i128
        }
    }

    pub fn name(self) -> String {
        format!("{}{}", if self.is_signed { 'i' } else { 'u' }, self.bits)
    }
}

impl Type {
    pub const I32: Self = Self::signed(32);
    pub const I64: Self = Self::signed(64);
    pub const U8: Self = Self::unsigned(8);
    pub const U32: Self = Self::unsigned(32);
    pub const U64: Self = Self::unsigned(64);
    pub const F32: Self = Self::Float(32);
    pub const F64: Self = Self::Float(64);

    pub const fn signed(bits: u32) -> Self {
        Self::Int(Int { bits, is_signed: true })
    }

    pub const fn unsigned(bits: u32) -> Self {
        Self::Int(Int { bits, is_signed: false })
    }

    pub fn pointer(self, is_const: bool) -> Self {
        Self::Pointer(Rc::new(Qualified { ty: self, is_const }))
    }

    pub fn pointee(&self) -> Option<&Qualified> {
        match self {
            Self::Pointer(target) | Self::Reference(target) => Some(target),
            _ => None,
        }
    }

    pub fn without_reference(&self) -> &Self {
        if let Self::Reference(target) = self { &target.ty } else { self }
    }

    pub fn int(&self) -> Option<Int> {
        if let Self::Int(int) = self { Some(*int) } else { None }
    }

    pub fn is_float(&self) -> bool {
        matches!(self, Self::Float(_))
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self, Self::Pointer(_))
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self, Self::Bool | Self::Int(_) | Self::Float(_) | Self::Pointer(_))
    }

    /// The element, through every dimension of an array.
    pub fn innermost(&self) -> &Self {
        if let Self::Array(element, _) = self { element.innermost() } else { self }
    }

    /// What a checked array holds for this type. Not every byte is a `bool`.
    pub fn stored(&self) -> Self {
        if let Self::Void | Self::Bool = self { Self::U8 } else { self.clone() }
    }

    /// Whether it stands for a pointer in a safe kernel.
    pub fn is_checked_pointer(&self) -> bool {
        matches!(self, Self::Cursor(_) | Self::Borrow { .. })
    }

    /// The name of a number's type in Rust.
    pub fn primitive_name(&self) -> Option<String> {
        match self {
            Self::Bool => Some("bool".to_owned()),
            Self::Int(int) => Some(int.name()),
            Self::Float(bits) => Some(format!("f{bits}")),
            _ => None,
        }
    }
}

/// Finds the [`Type`]s of clang's expressions and declarations.
pub struct Types<'a> {
    pub index: &'a Index<'a>,
    /// What plain `char` is.
    pub char: Type,
    records: RefCell<HashMap<NodeId, Outcome<Rc<Record>>>>,
    resolved: RefCell<HashMap<(NodeId, String), Outcome<Qualified>>>,
    linked: RefCell<HashMap<NodeId, Option<Qualified>>>,
    aliases: RefCell<HashMap<NodeId, Rc<lookup::Aliases<'a>>>>,
}

impl<'a> Types<'a> {
    pub fn new(index: &'a Index<'a>, is_char_unsigned: bool) -> Self {
        Self {
            index,
            char: Type::Int(Int { bits: 8, is_signed: !is_char_unsigned }),
            records: RefCell::default(),
            resolved: RefCell::default(),
            linked: RefCell::default(),
            aliases: RefCell::default(),
        }
    }

    /// The type that `name` stands for within the declaration `scope`.
    pub fn resolve(&self, name: &TypeName, scope: &'a Node) -> Outcome<Qualified> {
        // A typedef has a tree for its type, which names records by id.
        let alias = name.alias.and_then(|id| self.index.get(id));
        match alias.map(|it| self.declared(it)) {
            Some(Ok(Qualified { ty, is_const })) if ty.pointee().is_none() => {
                let is_pointer = ty.innermost().is_pointer();
                Ok(Qualified {
                    ty,
                    is_const: is_const || !is_pointer && name.plain().starts_with("const "),
                })
            }
            _ => self.resolve_text(name.plain(), scope),
        }
    }

    pub fn resolve_text(&self, text: &str, scope: &'a Node) -> Outcome<Qualified> {
        let key = (scope.id, text.to_owned());
        if let Some(known) = self.resolved.borrow().get(&key) {
            return known.clone();
        }
        // This ends the search for a name that is defined by itself.
        let unknown = Problem::new(format!("cannot tell which type `{text}` is"));
        self.resolved.borrow_mut().insert(key.clone(), Err(unknown));
        let result = parse::parse(text, &|path| self.look_up(path, scope));
        self.resolved.borrow_mut().insert(key, result.clone());
        result
    }

    /// The type of an expression or a declaration.
    pub fn of(&self, node: &Node, scope: &'a Node) -> Outcome<Qualified> {
        let Some(name) = &node.ty else { refuse!("clang gave `{}` no type", node.kind) };
        self.known_by_links(node, scope)
            .map_or_else(|| self.resolve(name, scope).map_err(|it| it.at(node)), Ok)
    }

    fn known_by_links(&self, node: &Node, scope: &'a Node) -> Option<Qualified> {
        // A variable may be in its own initialiser, and a function may return a call of itself.
        let known = self.linked.borrow_mut().insert(node.id, None);
        let found = known.unwrap_or_else(|| self.derived(node, scope));
        self.linked.borrow_mut().insert(node.id, found.clone());
        found
    }

    /// The size and the alignment, which are the same in C++ and in the translation.
    pub fn layout(&self, ty: &Type) -> Outcome<(u64, u64)> {
        let natural = |bits: u32| (u64::from(bits / 8), u64::from(bits / 8));
        Ok(match ty {
            Type::Bool => (1, 1),
            Type::Int(Int { bits, .. }) | Type::Float(bits) => natural(*bits),
            Type::Pointer(_) | Type::Reference(_) => (8, 8),
            Type::Array(element, length) => {
                let (size, alignment) = self.layout(element)?;
                (size * length, alignment)
            }
            Type::Record(id) => self.record(*id).map(|record| (record.size, record.alignment))?,
            Type::Cursor(_) => refuse!("it stores a pointer, or passes one to a function of CUDA"),
            Type::Borrow { .. } => refuse!("{KEPT_ADDRESS}"),
            Type::Void => refuse!("`void` has no size"),
            Type::Function => refuse!("function pointers are not supported"),
            Type::Opaque(reason) => refuse!("{reason}"),
        })
    }

    pub fn holds_pointer(&self, ty: &Type) -> bool {
        self.holds(ty, &|part| part.pointee().is_some())
    }

    /// Whether `test` holds for `ty` or for anything stored in it.
    pub fn holds(&self, ty: &Type, test: &impl Fn(&Type) -> bool) -> bool {
        test(ty)
            || match ty {
                Type::Array(element, _) => self.holds(element, test),
                Type::Record(id) => self.record(*id).is_ok_and(|record| {
                    record.fields.iter().any(|field| self.holds(&field.ty, test))
                }),
                _ => false,
            }
    }
}
