//! The suspects on one queue. Each comes with the number of the queue's latest work that it concerns.

use std::sync::Arc;
use std::vec::Vec;

use super::alarm::{Alarm, RunsOn};
use super::suspect::{Interest, Suspect};
use crate::Error;

#[derive(Default)]
pub struct Watch(Vec<Watched>);

struct Watched {
    suspect: Arc<Suspect>,
    work: u64,
    /// Whether it was launched here. Otherwise this queue only uses its results.
    is_own: bool,
}

impl Watch {
    /// Call it before the launch, which is to have the number `work`.
    #[inline]
    pub fn launch(&mut self, alarm: &'static Alarm, work: u64) -> Arc<Suspect> {
        let known = self.0.iter_mut().find(|each| each.is_own && each.suspect.can_take(alarm));
        if let Some(known) = known {
            known.work = work;
            return known.suspect.clone();
        }
        let suspect = alarm.new_suspect();
        self.0.push(Watched { suspect: suspect.clone(), work, is_own: true });
        suspect
    }

    pub fn inherit(&mut self, suspect: &Arc<Suspect>, work: u64) {
        if !self.0.iter().any(|known| Arc::ptr_eq(&known.suspect, suspect)) {
            self.0.push(Watched { suspect: suspect.clone(), work, is_own: false });
        }
    }

    /// Reports the first panic that concerns this thread. The work up to `finished` must have ended.
    pub fn check(&mut self, finished: u64, interest: Interest) -> Result<(), Error> {
        self.0.iter().for_each(|watched| watched.suspect.alarm.listen());
        let panics = self.0.iter().filter_map(|watched| watched.suspect.tell(interest));
        let first = panics.reduce(|first, _| first);
        self.0.retain(|Watched { suspect, work, is_own }| {
            let is_kept = *work > finished || suspect.is_owed();
            if *is_own && !is_kept {
                suspect.close();
            }
            is_kept
        });
        first.map_or(Ok(()), Err)
    }

    /// Ends the watch without waiting. If the stream lives on, a later wait for it gets its panics.
    pub fn abandon(self, finished: u64, stream: Option<RunsOn>) {
        for Watched { suspect, work, .. } in self.0.into_iter().filter(|watched| watched.is_own) {
            suspect.alarm.listen();
            if work <= finished {
                suspect.close();
            }
            if let Some(stream) = stream.filter(|_| work > finished || suspect.is_owed()) {
                suspect.alarm.leave_unwatched(stream);
            }
        }
    }
}
