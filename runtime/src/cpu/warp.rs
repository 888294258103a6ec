//! What the lanes of a warp wait for, and which of them can go on.

use core::cell::Cell;
use core::panic::Location;
use core::ptr;

use super::waiting::Wait;

pub(super) const LANES: usize = 32;

/// One thread's call of a barrier or a warp operation.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub wait: Wait,
    pub value: u32,
    pub location: &'static Location<'static>,
}

impl Request {
    pub const UNUSED: Self = Self { wait: Wait::Turn, value: 0, location: Location::caller() };

    #[inline]
    pub fn is_at(&self, other: &Self) -> bool {
        ptr::eq(self.location, other.location) || self.location == other.location
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        match (self.wait, other.wait) {
            (Wait::Shuffle { mask, .. }, Wait::Shuffle { mask: theirs, .. })
            | (Wait::Ballot { mask }, Wait::Ballot { mask: theirs }) => mask == theirs,
            (Wait::Block, Wait::Block) | (Wait::Active, Wait::Active) => self.is_at(other),
            (Wait::Turn, Wait::Turn) => true,
            _ => false,
        }
    }
}

/// The numbers of the bits that are set in `mask`, in order.
#[inline]
pub(super) fn lanes_in(mut mask: u32) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lane = (mask != 0).then_some(mask.trailing_zeros() as usize % LANES);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// The requests of one warp.
pub(super) struct Requests {
    /// Only those of `lanes` mean anything.
    by_lane: [Request; LANES],
    lanes: u32,
    at_barrier: u32,
    has_yielded: u32,
}

impl Default for Requests {
    fn default() -> Self {
        Self { by_lane: [Request::UNUSED; LANES], lanes: 0, at_barrier: 0, has_yielded: 0 }
    }
}

impl Requests {
    /// The lanes that wait for the whole block.
    pub fn at_barrier(&self) -> u32 {
        self.at_barrier
    }

    /// Whether a lane waits only so that other threads get a turn.
    pub fn has_yielded(&self) -> bool {
        self.has_yielded != 0
    }

    pub fn iter(&self) -> impl Iterator<Item = &Request> {
        lanes_in(self.lanes).map(|lane| &self.by_lane[lane])
    }

    /// Drops the requests of the lanes in `answered`, and takes the `posted` ones of those in `waiting`.
    pub fn replace(&mut self, answered: u32, waiting: u32, posted: &[Cell<Request>; LANES]) {
        let (mut at_barrier, mut has_yielded) = (0, 0);
        for lane in lanes_in(waiting) {
            let request = posted[lane].get();
            self.by_lane[lane] = request;
            at_barrier |= u32::from(matches!(request.wait, Wait::Block)) << lane;
            has_yielded |= u32::from(matches!(request.wait, Wait::Turn)) << lane;
        }
        self.lanes = self.lanes & !answered | waiting;
        self.at_barrier = self.at_barrier & !answered | at_barrier;
        self.has_yielded = self.has_yielded & !answered | has_yielded;
    }

    /// The lanes that need no other warp to go on. It sets their `answers`.
    pub fn answer(&self, answers: &mut [u32; LANES]) -> u32 {
        let (mut ready, mut unseen) = (0, self.lanes & !self.at_barrier);
        while let Some(leader) = lanes_in(unseen).next().map(|lane| &self.by_lane[lane]) {
            let group = self.those_of(unseen, |other| other.meets(leader));
            unseen &= !group;
            let votes = match leader.wait {
                Wait::Shuffle { mask, .. } | Wait::Ballot { mask }
                    if mask & self.lanes != group =>
                {
                    continue;
                }
                Wait::Ballot { .. } => self.those_of(group, |other| other.value != 0),
                _ => group,
            };
            for lane in lanes_in(group) {
                answers[lane] = match self.by_lane[lane].wait {
                    Wait::Shuffle { source, .. } if group >> source & 1 == 1 => {
                        self.by_lane[source as usize % LANES].value
                    }
                    Wait::Shuffle { .. } => self.by_lane[lane].value,
                    _ => votes,
                };
            }
            ready |= group;
        }
        ready
    }

    #[inline]
    fn those_of(&self, lanes: u32, test: impl Fn(&Request) -> bool) -> u32 {
        lanes_in(lanes).fold(0, |mask, lane| mask | u32::from(test(&self.by_lane[lane])) << lane)
    }
}
