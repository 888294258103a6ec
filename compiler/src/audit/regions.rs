//! Finds which `round!`, inner attribute or `plain!` is around each block of a function.

use std::collections::HashMap;
use std::hash::Hash;
use std::rc::Rc;

use gpu_math_protocol::markers::LAST_REGION;

use super::scope::{Policy, Scope};

#[derive(Clone)]
pub enum Region {
    Policy(Rc<Scope>),
    Plain,
}

impl Region {
    pub fn scope(&self) -> Option<&Rc<Scope>> {
        match self {
            Self::Policy(scope) => Some(scope),
            Self::Plain => None,
        }
    }

    pub fn policy(&self) -> Option<Policy> {
        self.scope().map(|scope| scope.policy)
    }
}

/// A call of one of the functions in `dispatch::mark` that start and end regions.
#[derive(Clone)]
pub enum Boundary {
    Enter(Region),
    Leave,
    Open(Region),
    Close { depth: u32 },
}

impl Boundary {
    /// That of the region which it starts, if that has one.
    pub fn scope(&self) -> Option<&Rc<Scope>> {
        match self {
            Self::Enter(region) | Self::Open(region) => region.scope(),
            Self::Leave | Self::Close { .. } => None,
        }
    }
}

/// The regions that are open at some point, the outermost first.
#[derive(Clone, Default)]
pub struct Regions {
    open: Vec<Region>,
    /// How many of them began with [`Boundary::Enter`].
    entered: usize,
}

impl Regions {
    pub fn innermost(&self) -> Option<Region> {
        self.open.last().cloned()
    }

    pub fn cross(&mut self, boundary: Boundary) {
        match boundary {
            Boundary::Enter(region) => {
                self.open.push(region);
                self.entered += 1;
            }
            Boundary::Leave if self.entered > 0 => {
                self.open.pop();
                self.entered -= 1;
            }
            Boundary::Leave => {}
            Boundary::Open(region) => self.open.push(region),
            Boundary::Close { depth: LAST_REGION } => drop(self.open.pop()),
            Boundary::Close { depth } => self.open.truncate(depth as usize),
        }
    }
}

/// Each block that `entry` leads to, with the regions that are open at its start.
///
/// An async function resumes by jumping from its entry to an `.await`, past the start of any region
/// around that. So of two ways to a block, the one that has entered more regions is right.
pub fn of_blocks<Block: Copy + Eq + Hash>(
    entry: Block,
    successors: impl Fn(Block) -> Vec<Block>,
    boundaries: impl Fn(Block) -> Vec<Boundary>,
) -> Vec<(Block, Regions)> {
    let (mut found, mut positions) = (Vec::<(Block, Regions)>::new(), HashMap::new());
    let mut pending = vec![(entry, Regions::default())];
    while let Some((block, mut regions)) = pending.pop() {
        let position = *positions.entry(block).or_insert(found.len());
        match found.get_mut(position) {
            None => found.push((block, regions.clone())),
            Some((_, known)) if known.entered < regions.entered => *known = regions.clone(),
            Some(_) => continue,
        }
        boundaries(block).into_iter().for_each(|boundary| regions.cross(boundary));
        pending.extend(successors(block).into_iter().map(|next| (next, regions.clone())));
    }
    found
}
