//! How the pass treats each function, and which region holds at each instruction of one.

use std::collections::HashMap;
use std::rc::Rc;

use gpu_math_protocol::markers::Marker;
use gpu_math_protocol::paths::{HARDWARE, MARKERS, RUNTIME, SCALAR_FLOATS, TYPEID};

use super::meaning::Meaning;
use crate::audit::{Boundary, Plain, Region, Scope, regions};
use crate::llvm::{Block, Context, Value};
use crate::symbol::{crate_of, is_dispatch, is_in, is_operation, is_standard, last_name};

/// Crates whose results are right only if they compute to nearest: math libraries, and those built
/// on error-free transformations such as two-sum.
const NEAREST_ONLY: [&str; 7] =
    ["accurate", "compensated_summation", "libm", "pxfm", "qd", "robust", "twofloat"];

#[derive(Clone)]
pub enum Role {
    /// The markers' helpers are not yet inlined, so a call of one stands for the marker.
    Marker(Marker),
    /// A call of it is one operation.
    Whole(Meaning),
    /// A call of it is one operation, and we have nothing to put in its place.
    Irreplaceable(Plain),
    /// One of our operations, or a function with no body here.
    Opaque,
    Code(Owner),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    /// A crate whose own operations must not follow the policy: ours, or one of [`NEAREST_ONLY`].
    Keeper(&'static str),
    /// The standard library, num-traits or the dispatch, which computes on behalf of its caller.
    Caller,
    /// An iterator or a function's shim. If our code calls one, the user has supplied it.
    Adapter,
    /// Makes text. No policy holds in it, since the CPU backend leaves printing to the host's code.
    Printer,
    User,
}

/// A function's own policy, and its instructions. Each has its position in
/// [`Value::instructions`], and the innermost region around it.
pub struct Outline {
    pub scope: Option<Rc<Scope>>,
    pub instructions: Vec<(usize, Value, Option<Region>)>,
    /// Whether its policy, or that of a region in it, has `deep`.
    pub has_deep: bool,
}

pub struct Roles<'c> {
    context: &'c Context,
    known: HashMap<Value, Role>,
}

impl<'c> Roles<'c> {
    pub fn new(context: &'c Context) -> Self {
        Self { context, known: HashMap::new() }
    }

    pub fn of(&mut self, function: Value) -> Role {
        let context = self.context;
        self.known.entry(function).or_insert_with(|| Role::of(context, function)).clone()
    }

    fn marker_of(&mut self, instruction: Value) -> Option<Marker> {
        match self.of(instruction.callee().filter(|callee| callee.is_function())?) {
            Role::Marker(marker) => Some(marker),
            _ => None,
        }
    }

    fn boundary_at(&mut self, call: Value) -> Option<Boundary> {
        Some(match self.marker_of(call)? {
            Marker::Enter => Boundary::Enter(Region::Policy(Scope::of_helper(call))),
            Marker::EnterPlain => Boundary::Enter(Region::Plain),
            Marker::Leave => Boundary::Leave,
            Marker::Open => Boundary::Open(Region::Policy(Scope::of_helper(call))),
            Marker::OpenPlain => Boundary::Open(Region::Plain),
            Marker::Close => {
                let depth = call.arguments().into_iter().find_map(Value::as_integer)?;
                Boundary::Close { depth: depth as u32 }
            }
            _ => return None,
        })
    }

    pub fn outline(&mut self, function: Value) -> Outline {
        let all = function.instructions();
        let scope = all.iter().find(|&&it| self.marker_of(it) == Some(Marker::Scope));
        let scope = scope.map(|&call| Scope::of_helper(call));
        let boundaries = all.iter().filter_map(|&it| Some((it, self.boundary_at(it)?)));
        let boundaries = HashMap::<_, _>::from_iter(boundaries);
        let in_block = |block: Block| {
            Vec::from_iter(block.instructions().filter_map(|it| boundaries.get(&it).cloned()))
        };
        let successors = |block: Block| block.successors().collect();
        let positions = HashMap::<_, _>::from_iter(all.iter().copied().zip(0..));
        let mut instructions = Vec::new();
        for (block, mut open) in regions::of_blocks(function.blocks()[0], successors, in_block) {
            for each in block.instructions() {
                match boundaries.get(&each) {
                    Some(boundary) => open.cross(boundary.clone()),
                    None => instructions.push((positions[&each], each, open.innermost())),
                }
            }
        }
        let inner = boundaries.values().filter_map(Boundary::scope);
        let has_deep = scope.iter().chain(inner).any(|scope| scope.origin.is_deep);
        Outline { scope, instructions, has_deep }
    }
}

impl Role {
    pub fn of(context: &Context, function: Value) -> Self {
        let path = function.path(context).unwrap_or_default();
        let home = crate_of(&path);
        if let Some(meaning) = Meaning::of_function(function, &path) {
            return Self::Whole(meaning);
        }
        let plain = Plain::of_rust_function(function, &path);
        if let Some(plain) = plain.filter(Plain::is_conversion) {
            return Self::Irreplaceable(plain);
        }
        // `typeid` calls through a vtable, and that call must stay as simple as it is, to fold away.
        if function.is_declaration() || is_operation(&path) || home == TYPEID {
            return Self::Opaque;
        }
        if is_in(&path, MARKERS) {
            return Marker::from_name(last_name(&path)).map_or(Self::Opaque, Self::Marker);
        }
        if is_in(&path, "core::fmt::float") || is_in(&path, HARDWARE) && last_name(&path) == "print"
        {
            return Self::Code(Owner::Printer);
        }
        if is_standard(home) && drops_region(context, function) {
            return Self::Marker(Marker::Leave);
        }
        if is_in(&path, SCALAR_FLOATS) {
            return Self::Code(Owner::Caller);
        }
        Self::Code(match NEAREST_ONLY.into_iter().chain([RUNTIME]).find(|name| *name == home) {
            Some(name) => Owner::Keeper(name),
            None if is_in(&path, "core::iter") || is_in(&path, "core::ops::function") => {
                Owner::Adapter
            }
            None if is_standard(home) || home == "num_traits" || is_dispatch(&path) => {
                Owner::Caller
            }
            None => Owner::User,
        })
    }
}

/// Whether this is the drop glue of a region's guard.
fn drops_region(context: &Context, function: Value) -> bool {
    let is_guards_drop = |callee: Value| {
        callee.is_function()
            && callee
                .path(context)
                .is_some_and(|it| is_in(&it, MARKERS) && last_name(&it) == "drop")
    };
    function.blocks()[0].instructions().filter_map(Value::callee).any(is_guards_drop)
}
