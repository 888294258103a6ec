//! A function's control flow, and what in it depends on some of its values.
//!
//! Paths that can only end in a panic are left out. Otherwise every bounds check would decide
//! whether all later code runs.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::llvm::{Block, Value};

/// A block's place in reverse postorder, where only an edge that closes a loop leads backward.
/// The node after the last block stands for having returned.
type Node = usize;

pub struct Flow {
    function: Value,
    blocks: Vec<Block>,
    nodes: HashMap<Block, Node>,
    successors: Vec<Vec<Node>>,
    /// The next node on a shortest way to a return, if there is any way.
    toward_return: Vec<Option<Node>>,
}

/// The values of a function that an analysis follows.
pub trait Origins {
    /// Whether this parameter or instruction is dependent, whatever its operands.
    fn is_origin(&self, value: Value) -> bool;

    /// Whether it is independent, whatever its operands.
    fn is_immune(&self, _instruction: Value) -> bool {
        false
    }

    /// Whether this phi, which a loop carries, is dependent if a dependent branch guards the loop.
    fn follows_guard(&self, _phi: Value) -> bool {
        false
    }
}

/// A dependent branch, and the nodes that run before its ways join again.
pub struct Region<'f> {
    flow: &'f Flow,
    branch: Node,
    inside: HashSet<Node>,
    join: Option<Node>,
}

impl Flow {
    pub fn of(function: Value) -> Self {
        let mut blocks = postorder(function.blocks()[0]);
        // A block comes after its successors here, unless they are in a loop with it.
        let mut doomed = HashSet::new();
        for &block in &blocks {
            if !block.terminator().is_return() && block.successors().all(|it| doomed.contains(&it))
            {
                doomed.insert(block);
            }
        }
        blocks.retain(|block| !doomed.contains(block));
        blocks.reverse();
        let (nodes, returned) = (HashMap::from_iter(blocks.iter().copied().zip(0..)), blocks.len());
        let mut successors = Vec::from_iter(blocks.iter().map(|block| {
            let next = block.successors().filter_map(|next| nodes.get(&next).copied());
            Vec::from_iter(next.chain(block.terminator().is_return().then_some(returned)))
        }));
        successors.push(Vec::new());

        let mut predecessors = vec![Vec::new(); returned + 1];
        for (node, next) in successors.iter().enumerate() {
            next.iter().for_each(|&next| predecessors[next].push(node));
        }
        let (mut toward_return, mut queue) = (vec![None; returned + 1], VecDeque::from([returned]));
        while let Some(node) = queue.pop_front() {
            for &earlier in &predecessors[node] {
                if toward_return[earlier].is_none() {
                    toward_return[earlier] = Some(node);
                    queue.push_back(earlier);
                }
            }
        }
        Self { function, blocks, nodes, successors, toward_return }
    }

    /// The first block of each loop that only a panic can end.
    pub fn endless_loops(&self) -> impl Iterator<Item = Block> {
        let nodes = (0..self.blocks.len()).filter(|&node| self.toward_return[node].is_none());
        let heads =
            nodes.flat_map(|node| self.successors[node].iter().filter(move |&&it| it <= node));
        heads.map(|&head| self.blocks[head])
    }

    /// How many loops are around `block`, or a few more: a loop counts as all the nodes from its first
    /// to its last.
    pub fn depth(&self, block: Block) -> usize {
        let Some(&node) = self.nodes.get(&block) else { return 0 };
        let heads = self.successors[node..].iter().flatten().filter(|&&head| head <= node);
        HashSet::<&Node>::from_iter(heads).len()
    }

    /// The region of each branch whose way depends on the origins.
    pub fn dependent_regions(&self, origins: &impl Origins) -> Vec<Region<'_>> {
        let values = self.function.parameters().into_iter().chain(self.function.instructions());
        let mut pending = Vec::from_iter(values.filter(|&value| origins.is_origin(value)));
        let (mut dependent, mut regions) = (HashSet::new(), Vec::new());
        while let Some(value) = pending.pop() {
            if origins.is_immune(value) || !dependent.insert(value) {
                continue;
            }
            pending.extend(value.users());
            let is_branch = value.is_instruction() && value.block().terminator() == value;
            let branch = is_branch.then(|| self.nodes.get(&value.block())).flatten();
            if let Some(&branch) = branch.filter(|&&branch| self.successors[branch].len() > 1) {
                let region = self.region(branch);
                pending.extend(region.decided(origins));
                regions.push(region);
            }
        }
        regions
    }

    /// The ways join at the first node on one way to a return that no other way passes by.
    fn region(&self, branch: Node) -> Region<'_> {
        let way = Vec::from_iter(std::iter::successors(Some(branch), |&it| self.toward_return[it]));
        let steps = HashMap::<Node, usize>::from_iter(way.iter().copied().zip(0..));
        let (mut join, mut inside, mut pending) =
            (1, HashSet::new(), self.successors[branch].clone());
        while let Some(node) = pending.pop() {
            match steps.get(&node) {
                Some(&step) if step >= join => {
                    pending.extend(&way[join..step]);
                    join = step;
                }
                _ if inside.insert(node) => pending.extend(&self.successors[node]),
                _ => {}
            }
        }
        let join = way.get(join).copied().filter(|&join| join < self.blocks.len());
        Region { flow: self, branch, inside, join }
    }
}

impl Region<'_> {
    pub fn contains(&self, value: Value) -> bool {
        let node = value.is_instruction().then(|| self.flow.nodes.get(&value.block())).flatten();
        node.is_some_and(|node| self.inside.contains(node))
    }

    /// Whether the branch decides how often a loop turns.
    pub fn is_loop(&self) -> bool {
        self.inside.contains(&self.branch)
    }

    /// Blocks of which every turn of that loop runs one.
    pub fn loop_heads(&self) -> impl Iterator<Item = Block> {
        let later = self.inside.iter().filter(|&&node| self.is_loop() && node >= self.branch);
        let next = later.flat_map(|&node| &self.flow.successors[node]);
        let heads = next.filter(|&&head| head <= self.branch && self.inside.contains(&head));
        heads.map(|&head| self.flow.blocks[head])
    }

    /// The instructions whose values tell which way the branch went.
    fn decided(&self, origins: &impl Origins) -> Vec<Value> {
        let Flow { blocks, nodes, .. } = self.flow;
        let mut decided = Vec::new();
        for &node in self.inside.iter().chain(&self.join) {
            for phi in blocks[node].instructions().take_while(|each| each.is_phi()) {
                let (mut forward, mut backward) = (HashSet::new(), HashSet::new());
                for (value, from) in phi.incoming() {
                    // Inside the region, a loop's first value and its next one are no choice of ways.
                    match nodes.get(&from) {
                        Some(&from) if from != self.branch && !self.inside.contains(&from) => false,
                        Some(&from) if from >= node && Some(node) != self.join => {
                            backward.insert(value)
                        }
                        Some(_) => forward.insert(value),
                        None => false,
                    };
                }
                let is_guarded = !forward.is_empty() && !backward.is_empty();
                if forward.len() > 1
                    || backward.len() > 1
                    || is_guarded && origins.follows_guard(phi)
                {
                    decided.push(phi);
                }
            }
        }
        if self.is_loop() {
            // What leaves a loop tells after how many turns it left.
            let values = self.inside.iter().flat_map(|&node| blocks[node].instructions());
            decided.extend(values.flat_map(Value::users).filter(|&user| !self.contains(user)));
        }
        decided
    }
}

pub fn postorder(first: Block) -> Vec<Block> {
    let (mut order, mut seen) = (Vec::new(), HashSet::from([first]));
    let mut path = vec![(first, first.successors())];
    while let Some((block, rest)) = path.last_mut() {
        match rest.find(|&next| seen.insert(next)) {
            Some(next) => path.push((next, next.successors())),
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order
}
