//! The queues that may still be using an allocation, and the order between them.
//!
//! `runtime/tests/users.rs` compiles this file with `loom`'s lock, and tries every interleaving.

use std::sync::Arc;
use std::vec::Vec;

use super::{Mutex, lock};
use crate::Error;

#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    Read,
    Write,
}

/// Work that runs in the order that it was given.
pub trait Ordered {
    /// Makes later work wait for the work now on `other`.
    fn wait_for(&self, other: &Self) -> Result<(), Error>;
    /// Whether all the work given so far has ended.
    fn is_idle(&self) -> bool;
}

/// Once it has `MANY` readers it forgets the idle ones. Otherwise a table would keep alive every
/// stream that has ever read it.
pub struct Users<Queue, const MANY: usize>(Mutex<Known<Queue>>);

struct Known<Queue> {
    writer: Option<Arc<Queue>>,
    /// Each of these has waited for the writer.
    readers: Vec<Reader<Queue>>,
}

struct Reader<Queue> {
    queue: Arc<Queue>,
    /// How many threads are about to give it work. Until they have, it only looks idle.
    starting: usize,
}

impl<Queue: Ordered, const MANY: usize> Users<Queue, MANY> {
    pub fn new() -> Self {
        Self(Mutex::new(Known { writer: None, readers: Vec::new() }))
    }

    /// Makes `queue` wait for the work that conflicts with `usage`, and calls `give`, which gives it
    /// work on the memory. Rust's borrows keep a write from overlapping any other call.
    #[inline]
    pub fn submit(
        &self,
        queue: &Arc<Queue>,
        usage: Usage,
        give: impl FnOnce() -> Result<(), Error>,
    ) -> Result<(), Error> {
        let is_starting = self.begin(queue, usage)?;
        let given = give();
        if is_starting {
            let readers = &mut lock(&self.0).readers;
            let own = readers.iter_mut().filter(|reader| Arc::ptr_eq(&reader.queue, queue));
            own.for_each(|reader| reader.starting -= 1);
        }
        given
    }

    /// Gives whether `queue` now counts as a starting reader.
    #[inline]
    fn begin(&self, queue: &Arc<Queue>, usage: Usage) -> Result<bool, Error> {
        let Known { writer, readers } = &mut *lock(&self.0);
        let is_writer = writer.as_ref().is_some_and(|writer| Arc::ptr_eq(writer, queue));
        if usage == Usage::Write {
            let mut others = writer.iter().chain(readers.iter().map(|reader| &reader.queue));
            others.try_for_each(|other| queue.wait_for(other))?;
            readers.clear();
            if !is_writer {
                *writer = Some(queue.clone());
            }
            return Ok(false);
        }
        if is_writer {
            return Ok(false);
        }
        if let Some(reader) = readers.iter_mut().find(|reader| Arc::ptr_eq(&reader.queue, queue)) {
            reader.starting += 1;
            return Ok(true);
        }
        writer.iter().try_for_each(|other| queue.wait_for(other))?;
        if readers.len() >= MANY {
            readers.retain(|reader| reader.starting > 0 || !reader.queue.is_idle());
        }
        readers.push(Reader { queue: queue.clone(), starting: 1 });
        Ok(true)
    }

    /// The queues that conflict with `usage`.
    pub fn conflicts(&self, usage: Usage) -> Vec<Arc<Queue>> {
        let Known { writer, readers } = &*lock(&self.0);
        let readers = readers.iter().map(|reader| &reader.queue).filter(|_| usage == Usage::Write);
        writer.iter().chain(readers).cloned().collect()
    }
}
