//! Gives the instances of a template one shape, so that [one function](crate::rust) can stand for them.
//!
//! On its own, each instance folds its constants and leaves out the conversions that it does not need.
//! So instances are lowered a second time, with only what holds for them all. A constant then has the
//! range of its values in all instances, a branch stays if some of them take it, and a float is converted
//! wherever one of them converts. Each instance keeps its meaning, and LLVM folds what is left.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use itertools::Itertools;

use super::Unit;
use super::declaration::declares_shared;
use super::function::Lowering;
use super::signature::Signature;
use super::usage::is_call;
use crate::clang::{Node, NodeId, Position};
use crate::rust::syntax::{Item, ItemId, ItemKind};
use crate::types::{Type, integer, template_arguments};

/// What the line of a constant weighs, in the units of [`Unit::weight`].
const CONSTANT_WEIGHT: usize = 200;

/// What lowering an instance on its own has found.
#[derive(Clone, Default)]
pub struct Trace {
    /// The value of each condition, if it is constant.
    pub truths: HashMap<NodeId, Option<bool>>,
    /// The operands that are converted to or from a 16-bit float, each with whether that widens it.
    pub conversions: HashSet<(Span, bool)>,
}

/// What holds for all the instances, by the nodes of one of them.
#[derive(Default)]
pub struct Family {
    /// The conditions that are folded.
    pub truths: HashMap<NodeId, bool>,
    /// For each use of a constant that differs, its value in each instance.
    pub constants: HashMap<NodeId, Rc<[i128]>>,
    /// How many of the others' conversions each float lacks, if conversions are to look alike.
    pub conversions: Option<HashMap<NodeId, usize>>,
}

/// Where a node begins and ends.
pub type Span = [Option<Position>; 3];
/// What a node has in common with the same one in another instance. A macro or a pack may repeat a span.
type Site<'a> = (&'a str, Span, usize);

pub fn span(node: &Node) -> Span {
    [node.begin.map(|it| it.used), node.begin.map(|it| it.spelled), node.end.map(|it| it.spelled)]
}

struct Member<'a> {
    id: ItemId,
    definition: &'a Node,
    signature: Rc<Signature>,
    trace: Trace,
    nodes: Vec<(Site<'a>, &'a Node)>,
}

impl<'a> Member<'a> {
    /// `if constexpr` and packs give instances other statements.
    fn statements(&self) -> Vec<Site<'a>> {
        let is_statement = |site: &Site| site.0.ends_with("Stmt") || site.0 == "ParmVarDecl";
        self.nodes.iter().map(|it| it.0).filter(is_statement).collect()
    }

    fn truth(&self, node: &Node) -> Option<Option<bool>> {
        self.trace.truths.get(&node.id).copied()
    }
}

/// What `read` finds at each site, in each of the instances where it finds something.
fn by_site<'a, T>(
    members: &[Member<'a>],
    mut read: impl FnMut(&Member<'a>, &'a Node) -> Option<T>,
) -> HashMap<Site<'a>, Vec<T>> {
    let nodes = members.iter().flat_map(|member| member.nodes.iter().map(move |it| (member, it)));
    nodes.filter_map(|(member, (site, node))| Some((*site, read(member, node)?))).into_group_map()
}

impl<'a> Unit<'a> {
    /// Changes the functions that `kernels` reach, where that makes less code of them.
    pub fn align_instances(&mut self, kernels: &[ItemId]) {
        let reached: HashSet<_> = self.reached(kernels.to_vec()).into_keys().collect();
        let functions = self.functions.iter().filter(|(_, (id, _))| reached.contains(id));
        let functions = functions.filter_map(|((definition, _), (id, signature))| {
            Some((*id, (self.index.get(*definition)?, signature.clone())))
        });
        let templates = functions.collect::<BTreeMap<_, _>>().into_iter().into_group_map_by(
            |(_, (definition, it))| (span(definition), it.is_checked, it.returns_place),
        );
        for instances in
            templates.into_values().filter(|it| it.len() > 1).sorted_by_key(|it| it[0].0)
        {
            let members = instances.into_iter().map(|(id, (definition, signature))| {
                let (mut nodes, mut counts) = (Vec::new(), HashMap::new());
                definition.walk(&mut |node| {
                    let count = counts.entry((&*node.kind, span(node))).or_insert(0);
                    nodes.push(((&*node.kind, span(node), *count), node));
                    *count += 1;
                });
                let trace = self.traces.remove(&id).unwrap_or_default();
                Member { id, definition, signature, trace, nodes }
            });
            for alike in groups(members.collect(), Member::statements) {
                let decisive = self.decisive_conditions(&alike);
                let truths = |member: &Member| {
                    let nodes = member.nodes.iter().filter(|it| decisive.contains(&it.0));
                    nodes.map(|it| member.truth(it.1)).collect_vec()
                };
                groups(alike, truths).iter().for_each(|family| self.align(family, &reached));
            }
        }
    }

    /// The conditions whose branches must go where they are dead: those that would bring shared
    /// memory or another instance of a function.
    fn decisive_conditions(&self, members: &[Member<'a>]) -> HashSet<Site<'a>> {
        let numbers = |member: &Member<'a>, node: &'a Node| {
            let callee =
                is_call(node).then(|| self.analysis.call(node, member.definition))??.callee;
            let scopes = [callee].into_iter().chain(self.index.scopes(callee));
            Some(scopes.flat_map(template_arguments).map(integer).collect_vec())
        };
        let (calls, mut sites) = (by_site(members, numbers), HashSet::new());
        for Member { nodes, .. } in members {
            let differs = |site| calls.get(site).is_some_and(|it| !it.iter().all_equal());
            let brings = nodes.iter().filter(|(site, it)| differs(site) || declares_shared(it));
            let brings: HashSet<_> = brings.map(|it| it.1.id).collect();
            let mut conditions = HashSet::new();
            for (_, node) in nodes.iter().filter(|_| !brings.is_empty()) {
                let is_choice = matches!(&*node.kind, "IfStmt" | "ConditionalOperator");
                if is_choice && node.contains(&|it| brings.contains(&it.id)) {
                    conditions.extend(node.initializer().map(|it| it.bare().id));
                }
            }
            sites.extend(nodes.iter().filter(|it| conditions.contains(&it.1.id)).map(|it| it.0));
        }
        sites
    }

    fn align(&mut self, members: &[Member<'a>], reached: &HashSet<ItemId>) {
        let mut families = self.families(members);
        let mut choices = Vec::from_iter(self.lower_all(members, &families, reached));
        if !self.options.ftz && members.iter().any(|it| !it.trace.conversions.is_empty()) {
            let all: HashSet<_> = members.iter().flat_map(|it| &it.trace.conversions).collect();
            for (family, member) in families.iter_mut().zip(members) {
                family.conversions = Some(self.lacking_conversions(member, &all));
            }
            choices.extend(self.lower_all(members, &families, reached));
        }
        let apart = self.weight(members.iter().filter_map(|it| self.item(it.id).as_ref().ok()));
        let weighed = choices.into_iter().map(|items| (self.weight(items.iter()), items));
        if let Some((_, items)) = weighed.filter(|it| it.0 < apart).min_by_key(|it| it.0) {
            members.iter().zip(items).for_each(|(it, item)| self.items[it.id.0] = Some(Ok(item)));
        }
    }

    fn families(&mut self, members: &[Member<'a>]) -> Vec<Family> {
        let truths = by_site(members, Member::truth);
        // Two instances of a class each have their own constant, even if the values are equal.
        let mut constants = by_site(members, |member, node| {
            Some((self.constant_at(node, member.definition)?, node.named()))
        });
        constants.retain(|_, all| all.len() == members.len() && !all.iter().all_equal());
        let constants: HashMap<_, Rc<[i128]>> = constants
            .into_iter()
            .map(|(site, all)| (site, all.iter().map(|it| it.0).collect()))
            .collect();
        let family = |Member { nodes, .. }: &Member| {
            let truth = |site| *truths.get(site)?.iter().all_equal_value().ok()?;
            Family {
                truths: nodes.iter().filter_map(|(site, it)| Some((it.id, truth(site)?))).collect(),
                constants: (nodes.iter())
                    .filter_map(|(site, it)| Some((it.id, constants.get(site)?.clone())))
                    .collect(),
                conversions: None,
            }
        };
        members.iter().map(family).collect()
    }

    /// The value, if `node` is a template's parameter or names a constant outside `function`.
    fn constant_at(&mut self, node: &'a Node, function: &'a Node) -> Option<i128> {
        let is_outer_constant = |it: &'a Node| {
            let is_own = self.index.scope(it).is_some_and(|scope| scope.id == function.id);
            it.kind == "EnumConstantDecl"
                || it.is_variable() && !is_own && self.analysis.is_read_only(it)
        };
        let named =
            node.named().filter(|_| node.kind == "DeclRefExpr").and_then(|id| self.index.get(id));
        let is_constant =
            node.kind == "SubstNonTypeTemplateParmExpr" || named.is_some_and(is_outer_constant);
        is_constant.then(|| Lowering::new(self, function).value(node).ok()?.constant())?
    }

    /// For each conversion of `all` that `member` lacks, the outermost float that has its span.
    fn lacking_conversions(
        &self,
        member: &Member<'a>,
        all: &HashSet<&(Span, bool)>,
    ) -> HashMap<NodeId, usize> {
        let spans =
            all.iter().filter(|it| !member.trace.conversions.contains(it)).map(|it| it.0).counts();
        let is_float =
            |node| self.types.of(node, member.definition).is_ok_and(|it| it.ty == Type::F32);
        let (mut lacking, mut pending) = (HashMap::new(), vec![(member.definition, None)]);
        while let Some((node, mut outer)) = pending.pop() {
            let node = node.bare();
            if let Some(count) = spans.get(&span(node)).filter(|_| outer != Some(span(node)))
                && !node.is_place()
                && is_float(node)
            {
                lacking.insert(node.id, *count);
                outer = Some(span(node));
            }
            pending.extend(node.inner.iter().map(|it| (it, outer)));
        }
        lacking
    }

    /// `None` if a branch that now stays has no translation, or changes what a kernel needs.
    fn lower_all(
        &mut self,
        members: &[Member<'a>],
        families: &[Family],
        reached: &HashSet<ItemId>,
    ) -> Option<Vec<Item>> {
        let lower = |(member, family): (&Member<'a>, &Family)| {
            let mut lowering = Lowering::new(self, member.definition);
            lowering.family = Some(family);
            let (new, _) = lowering.function(&member.signature).ok()?;
            let old = self.item(member.id).as_ref().ok()?;
            let is_known = |id: &ItemId| match &self.items[id.0] {
                Some(Ok(Item { kind: ItemKind::Const(..), .. })) => true,
                _ => reached.contains(id),
            };
            (new.uses.iter().all(is_known) && self.needs(&new) == self.needs(old)).then_some(new)
        };
        members.iter().zip(families).map(lower).collect()
    }

    /// Whether an item needs `unsafe`, and the variables of the device and of shared memory that it reaches.
    fn needs(&self, item: &Item) -> (bool, Vec<ItemId>) {
        let reached = self.reached(item.uses.clone());
        let is_unsafe = |it: &Item| match &it.kind {
            ItemKind::Function(it) => it.unsafety.is_some() || it.is_kernel && !it.is_checked,
            _ => false,
        };
        let has_storage = |item: &Item| match &item.kind {
            ItemKind::Function(function) => function.has_shared_memory,
            kind => matches!(kind, ItemKind::Symbol(_)),
        };
        let storage = reached.iter().filter(|it| has_storage(it.1)).map(|it| *it.0).collect();
        (is_unsafe(item) || reached.values().copied().any(is_unsafe), storage)
    }

    /// A measure of the code that these make, if those that differ only in numbers and types become one.
    fn weight<'i>(&self, items: impl Iterator<Item = &'i Item> + Clone) -> usize {
        let shapes = items.clone().filter_map(|it| match &it.kind {
            ItemKind::Function(function) => Some(function.shape()),
            _ => None,
        });
        let is_constant =
            |id: &&ItemId| matches!(self.item(**id), Ok(Item { kind: ItemKind::Const(..), .. }));
        let constants = items.flat_map(|it| &it.uses).unique().filter(is_constant).count();
        shapes.unique().map(|it| it.len()).sum::<usize>() + constants * CONSTANT_WEIGHT
    }
}

/// The groups of two or more members that have one key, in their order.
fn groups<'a, K: Eq + std::hash::Hash>(
    members: Vec<Member<'a>>,
    key: impl Fn(&Member<'a>) -> K,
) -> Vec<Vec<Member<'a>>> {
    let groups = members.into_iter().into_group_map_by(key).into_values();
    groups.filter(|it| it.len() > 1).sorted_by_key(|it| it[0].id).collect()
}
