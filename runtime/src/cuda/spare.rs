//! The blocks of working memory that a queue keeps between algorithms.

use std::sync::Mutex;
use std::vec::Vec;

use super::allocation;
use super::context::Context;
use crate::Error;
use crate::host::lock;

pub struct Block {
    pub start: *mut u8,
    bytes: usize,
}

#[derive(Default)]
pub struct Spare(Mutex<Vec<Block>>);

impl Spare {
    /// The smallest block that is large enough. Sizes are powers of two, so that growing data
    /// leaves few blocks behind.
    pub fn take(&self, context: &Context, bytes: usize) -> Result<Block, Error> {
        const SMALLEST: usize = 4096;
        let mut blocks = lock(&self.0);
        let fitting = (0..blocks.len()).filter(|&index| blocks[index].bytes >= bytes);
        if let Some(index) = fitting.min_by_key(|&index| blocks[index].bytes) {
            return Ok(blocks.swap_remove(index));
        }
        let bytes = bytes.max(SMALLEST).checked_next_power_of_two().unwrap_or(bytes);
        Ok(Block { start: allocation::on_gpu(context, bytes)?, bytes })
    }

    pub fn give_back(&self, block: Block) {
        lock(&self.0).push(block);
    }

    pub fn is_empty(&self) -> bool {
        lock(&self.0).is_empty()
    }

    /// # Safety
    /// The work that used the blocks must have ended.
    pub unsafe fn free(&self, context: &Context) {
        // SAFETY: each came from `on_gpu`, and the caller's promise.
        lock(&self.0)
            .drain(..)
            .for_each(|block| unsafe { allocation::free_on_gpu(context, block.start) });
    }
}
