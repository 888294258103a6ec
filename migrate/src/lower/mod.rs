//! From clang's tree to Rust's, one function at a time, starting at the kernels.

mod address;
mod arithmetic;
mod assembly;
mod bases;
mod bits;
mod borrow;
mod builtin;
mod call;
mod captures;
mod checked;
mod constant;
mod convert;
mod cursor;
mod declaration;
mod dynamic;
mod family;
mod filled;
mod formulas;
mod function;
mod global;
mod heap;
mod initialize;
mod integrity;
mod jumps;
mod lockstep;
mod loops;
mod math;
mod narrow;
mod operands;
mod parameters;
mod place;
mod pun;
mod repeats;
mod sequence;
mod signature;
mod signs;
mod statement;
mod text;
mod texture;
mod uniform;
mod unset;
mod usage;
mod value;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use declaration::declares_shared;
use function::Lowering;
use signature::{Signature, Specialization};
use usage::Analysis;

use crate::Options;
use crate::clang::tokens::Token;
use crate::clang::{Node, NodeId};
use crate::error::{Outcome, Problem, refuse};
use crate::index::Index;
use crate::rust::syntax::{Function, Item, ItemId, ItemKind};
use crate::types::Types;

/// All that has been translated of one file.
pub struct Unit<'a> {
    index: &'a Index<'a>,
    types: &'a Types<'a>,
    options: &'a Options,
    /// For the text of `asm` statements, which the tree lacks.
    tokens: &'a [Token],
    analysis: Analysis<'a>,
    /// A function's entry is empty until its turn comes.
    items: Vec<Option<Outcome<Item>>>,
    functions: HashMap<(NodeId, Specialization), (ItemId, Rc<Signature>)>,
    pending: Vec<(ItemId, &'a Node, Rc<Signature>)>,
    globals: HashMap<NodeId, Outcome<global::Global>>,
    macros: HashMap<(String, String), ItemId>,
    /// A texture reference is a slice, or a texture object, or both.
    textures: HashMap<(NodeId, bool), ItemId>,
    exchanges: HashMap<NodeId, lockstep::Exchange>,
    /// Whether each function has a form of its own for safe kernels.
    has_checked_form: HashMap<NodeId, bool>,
    /// The parameters of kernels that may get a negative index.
    halos: HashSet<NodeId>,
    /// The parameters of kernels that could be slices, but for another instance of their template.
    unsliced: HashSet<NodeId>,
    /// The classes that are cast to derived ones, once that is asked.
    downcast_classes: Option<Vec<NodeId>>,
    /// Whether each kernel casts a `const` away.
    drops_const: HashMap<NodeId, bool>,
    traces: HashMap<ItemId, family::Trace>,
}

impl<'a> Unit<'a> {
    pub fn new(types: &'a Types<'a>, options: &'a Options, tokens: &'a [Token]) -> Self {
        Self {
            index: types.index,
            types,
            options,
            tokens,
            analysis: Analysis::new(types),
            items: Vec::new(),
            functions: HashMap::new(),
            pending: Vec::new(),
            globals: HashMap::new(),
            macros: HashMap::new(),
            textures: HashMap::new(),
            exchanges: HashMap::new(),
            has_checked_form: HashMap::new(),
            halos: HashSet::new(),
            unsliced: HashSet::new(),
            downcast_classes: None,
            drops_const: HashMap::new(),
            traces: HashMap::new(),
        }
    }

    /// Translates a kernel, or the instances of one template, which are all safe or all `unsafe`.
    /// Also gives what keeps them from being safe.
    pub fn instances(&mut self, kernels: &[&'a Node]) -> (Vec<Outcome<ItemId>>, Option<Problem>) {
        let halo = self.find_halos(kernels).filter(|_| self.options.raw_halos);
        self.find_unsliced(kernels);
        let mut obstacle = None;
        if !self.options.raw_pointers {
            match kernels.iter().map(|it| self.kernel(it, true)).collect::<Outcome<Vec<_>>>() {
                Ok(_) if halo.is_some() => obstacle = halo,
                Ok(safe) => return (safe.into_iter().map(Ok).collect(), None),
                Err(problem) => obstacle = Some(problem),
            }
        }
        (kernels.iter().map(|it| self.kernel(it, false)).collect(), obstacle)
    }

    /// Translates a kernel and all that it reaches. With `is_safe`, it refuses whatever needs `unsafe`.
    fn kernel(&mut self, definition: &'a Node, is_safe: bool) -> Outcome<ItemId> {
        if !definition.is_function() {
            return Err(self.index.uninstantiated(definition));
        }
        let (kernel, _) = self
            .function(definition, Specialization { is_checked: is_safe, ..Default::default() })
            .map_err(|it| it.at(definition))?;
        while let Some((id, definition, signature)) = self.pending.pop() {
            let item = Lowering::new(self, definition).function(&signature).map(|(item, trace)| {
                self.traces.insert(id, trace);
                item
            });
            self.items[id.0] = Some(item.map_err(|problem| problem.at(definition)));
        }
        self.check(kernel, is_safe, &mut HashSet::new())?;
        if is_safe {
            uniform::check_barriers(&self.analysis, definition)?;
        }
        Ok(kernel)
    }

    fn item(&self, id: ItemId) -> &Outcome<Item> {
        self.items[id.0].as_ref().expect("nothing is pending")
    }

    /// Finds the first problem that `id` reaches, and places it in the user's code.
    fn check(&self, id: ItemId, is_safe: bool, seen: &mut HashSet<ItemId>) -> Outcome<()> {
        let item = self.item(id).as_ref().map_err(Problem::clone)?;
        if let (ItemKind::Function(Function { unsafety: Some(problem), .. }), true) =
            (&item.kind, is_safe)
        {
            return Err(Problem {
                position: problem.position.or(item.position),
                ..problem.clone()
            });
        }
        let unseen: Vec<_> = item.uses.iter().filter(|used| seen.insert(**used)).collect();
        unseen.into_iter().try_for_each(|used| self.check(*used, is_safe, seen)).map_err(
            |problem| {
                let is_ours = self.index.sources.is_builtin(problem.position);
                Problem {
                    position: if is_ours { item.position } else { problem.position },
                    ..problem
                }
            },
        )
    }

    /// The kernels, which must have been accepted, and all that they use.
    pub fn reached(&self, mut pending: Vec<ItemId>) -> BTreeMap<ItemId, &Item> {
        let mut reached = BTreeMap::new();
        while let Some(id) = pending.pop() {
            let item = self.item(id).as_ref().expect("it was checked");
            if reached.insert(id, item).is_none() {
                pending.extend(&item.uses);
            }
        }
        reached
    }

    /// The C++ function behind each item that has one.
    pub fn definitions(&self) -> impl Iterator<Item = (ItemId, &'a Node)> {
        self.functions
            .iter()
            .filter_map(|((definition, _), (id, _))| Some((*id, self.index.get(*definition)?)))
    }

    fn add(&mut self, item: Item) -> ItemId {
        self.items.push(Some(Ok(item)));
        ItemId(self.items.len() - 1)
    }

    fn function(
        &mut self,
        definition: &'a Node,
        mut specialization: Specialization,
    ) -> Outcome<(ItemId, Rc<Signature>)> {
        specialization.is_checked &=
            !specialization.pointers.is_empty() || self.has_checked_form(definition);
        let signature = Rc::new(self.signature(definition, &specialization)?);
        specialization.returns_place = signature.returns_place;
        let key = (definition.id, specialization);
        if let Some(known) = self.functions.get(&key) {
            return Ok(known.clone());
        }
        // A second copy would have shared memory of its own.
        if signature.is_checked
            && definition.contains(&declares_shared)
            && self.functions.keys().any(|(id, other)| *id == definition.id && other.is_checked)
        {
            refuse!("`{}` has shared memory, and gets pointers of two kinds", definition.name());
        }
        let id = ItemId(self.items.len());
        self.items.push(None);
        self.pending.push((id, definition, signature.clone()));
        self.functions.insert(key, (id, signature.clone()));
        Ok((id, signature))
    }
}
