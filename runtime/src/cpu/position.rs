//! Which thread of which block this CPU thread is running.

use core::cell::Cell;

use crate::{Dim3, Grid};

std::thread_local! {
    // Outside a launch, code is the only thread of its grid.
    static GRID: Cell<Grid> = const { Cell::new(Grid::SINGLE) };
    static BLOCK: Cell<Dim3> = const { Cell::new(Dim3 { x: 0, y: 0, z: 0 }) };
    static THREAD: Cell<u32> = const { Cell::new(0) };
}

pub(super) fn enter_block(grid: Grid, block: usize) {
    GRID.set(grid);
    BLOCK.set(grid.blocks.coordinates(block));
}

#[inline]
pub(super) fn enter_thread(thread: u32) {
    THREAD.set(thread);
}

pub(super) fn leave() {
    enter_block(Grid::SINGLE, 0);
    enter_thread(0);
}

#[inline]
pub fn index_in_block() -> u32 {
    THREAD.get()
}

#[inline]
pub fn thread_idx() -> Dim3 {
    block_dim().coordinates(index_in_block() as usize)
}

#[inline]
pub fn block_idx() -> Dim3 {
    BLOCK.get()
}

#[inline]
pub fn block_dim() -> Dim3 {
    GRID.get().threads
}

#[inline]
pub fn grid_dim() -> Dim3 {
    GRID.get().blocks
}
