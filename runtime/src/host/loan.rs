//! Giving a queue work on memory that has been lent to it.

use std::format;
use std::string::{String, ToString};
use std::sync::Arc;
use std::vec::Vec;

use super::argument::{Loan, Owner};
use super::users::Usage;
use crate::cuda::queue::Queue;
use crate::cuda::suspect::Suspect;
use crate::cuda::{allocation, capture, event};
use crate::{Device, Error};

impl Loan<'_> {
    /// The number of the GPU that holds the memory, or `None` for the CPU backend's.
    pub(crate) fn ordinal(&self, device: &Device) -> Result<Option<usize>, Error> {
        match (&self.owner, device.queue()) {
            (Owner::Ours(memory), _) => Ok(memory.device.ordinal()),
            (_, None) => Err(Error::NeedsGpu { what: "another library's buffer" }),
            (_, Some(_)) if self.span.rows == 0 => Ok(device.ordinal()),
            (_, Some(queue)) => allocation::ordinal_of(queue.context, self.span.start).map(Some),
        }
    }

    #[inline]
    pub(crate) fn check_device(
        &self,
        argument: &'static str,
        device: &Device,
    ) -> Result<(), Error> {
        let ordinal = self.ordinal(device)?;
        if ordinal == device.ordinal() {
            return Ok(());
        }
        let found =
            ordinal.map_or_else(|| String::from("the CPU"), |ordinal| format!("GPU {ordinal}"));
        Err(Error::WrongDevice { argument, found, expected: device.to_string() })
    }
}

/// Calls `give`, which gives `queue` work on the loans, in order with their other users.
///
/// `give` is told whether the work is being captured, and returns its suspect if it has one. The
/// queue's context must be current.
#[inline]
pub fn submit<'a>(
    queue: &Arc<Queue>,
    loans: impl Iterator<Item = (&'a Loan<'a>, Usage)> + Clone,
    mut give: impl FnMut(bool) -> Result<Option<Arc<Suspect>>, Error>,
) -> Result<(), Error> {
    let (is_captured, mut suspect) = (capture::is_capturing(queue.stream), None);
    in_order(queue, &mut loans.clone(), &mut || give(is_captured).map(|given| suspect = given))?;

    // What the work writes is wrong if it panics, or if a launch did that made what it reads.
    let ours = loans.filter_map(|(loan, usage)| match loan.owner {
        Owner::Ours(memory) => Some((memory, usage)),
        Owner::Foreign { .. } => None,
    });
    let mut inherited = Vec::new();
    ours.clone().for_each(|(memory, _)| memory.sources.collect(&suspect, &mut inherited));
    queue.inherit(&inherited);
    for (memory, _) in ours.filter(|&(_, usage)| usage == Usage::Write) {
        memory.sources.replace(&inherited, &suspect);
        if is_captured {
            memory.expose();
        }
    }
    Ok(())
}

fn in_order<'a>(
    queue: &Arc<Queue>,
    loans: &mut impl Iterator<Item = (&'a Loan<'a>, Usage)>,
    give: &mut impl FnMut() -> Result<(), Error>,
) -> Result<(), Error> {
    let Some((loan, usage)) = loans.next() else { return give() };
    let mut rest = || in_order(queue, loans, give);
    match loan.owner {
        Owner::Ours(memory) => memory.users.submit(queue, usage, rest),
        Owner::Foreign { stream, .. } => {
            let (theirs, ours) = ((queue.context, stream), (queue.context, queue.stream));
            event::order(theirs, ours)?;
            rest()?;
            event::hand_back(ours, theirs)
        }
    }
}
