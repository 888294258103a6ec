//! From clang's tree to Rust's, one function at a time, starting at the kernels.

mod arithmetic;
mod assembly;
mod builtin;
mod call;
mod constant;
mod convert;
mod declaration;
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
mod place;
mod signature;
mod signs;
mod statement;
mod text;
mod texture;
mod usage;
mod value;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use function::Lowering;
use signature::{Bound, Signature};
use usage::Analysis;

use crate::Options;
use crate::clang::tokens::Token;
use crate::clang::{Node, NodeId};
use crate::error::{Outcome, Problem};
use crate::index::Index;
use crate::rust::syntax::{Item, ItemId};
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
    /// A function that returns a reference is translated to return the value, or a pointer, or both.
    /// One that is passed functions is translated for each choice of them.
    functions: HashMap<(NodeId, bool, Bound), (ItemId, Rc<Signature>)>,
    pending: Vec<(ItemId, &'a Node, Rc<Signature>)>,
    globals: HashMap<NodeId, Outcome<global::Global>>,
    macros: HashMap<(String, String), ItemId>,
    /// A texture reference is a slice, or a texture object, or both.
    textures: HashMap<(NodeId, bool), ItemId>,
    exchanges: HashMap<NodeId, lockstep::Exchange>,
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
        }
    }

    /// Translates a kernel and all that it reaches.
    pub fn kernel(&mut self, definition: &'a Node) -> Outcome<ItemId> {
        let (kernel, _) =
            self.function(definition, false, Bound::new()).map_err(|it| it.at(definition))?;
        while let Some((id, definition, signature)) = self.pending.pop() {
            let item = Lowering::new(self, definition).function(&signature);
            self.items[id.0] = Some(item.map_err(|problem| problem.at(definition)));
        }
        self.check(kernel, &mut HashSet::new())?;
        Ok(kernel)
    }

    fn item(&self, id: ItemId) -> &Outcome<Item> {
        self.items[id.0].as_ref().expect("nothing is pending")
    }

    /// Finds the first problem that `id` reaches, and places it in the user's code.
    fn check(&self, id: ItemId, seen: &mut HashSet<ItemId>) -> Outcome<()> {
        let item = self.item(id).as_ref().map_err(Problem::clone)?;
        let unseen: Vec<_> = item.uses.iter().filter(|used| seen.insert(**used)).collect();
        unseen.into_iter().try_for_each(|used| self.check(*used, seen)).map_err(|problem| {
            let is_ours = self.index.sources.is_builtin(problem.position);
            Problem { position: if is_ours { item.position } else { problem.position }, ..problem }
        })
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
            .filter_map(|((node, ..), (id, _))| Some((*id, self.index.get(*node)?)))
    }

    fn add(&mut self, item: Item) -> ItemId {
        self.items.push(Some(Ok(item)));
        ItemId(self.items.len() - 1)
    }

    fn function(
        &mut self,
        definition: &'a Node,
        returns_place: bool,
        bound: Bound,
    ) -> Outcome<(ItemId, Rc<Signature>)> {
        let signature = Rc::new(self.signature(definition, returns_place, bound.clone())?);
        let entry = self
            .functions
            .entry((definition.id, signature.returns_place, bound))
            .or_insert_with(|| {
                let id = ItemId(self.items.len());
                self.items.push(None);
                self.pending.push((id, definition, signature.clone()));
                (id, signature)
            });
        Ok(entry.clone())
    }
}
