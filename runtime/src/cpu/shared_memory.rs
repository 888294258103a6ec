//! A block's shared memory. One CPU thread runs a whole block, so it is that thread's.

use core::cell::Cell;
use core::ptr;
use std::alloc::{Layout, alloc, handle_alloc_error};
use std::boxed::Box;
use std::sync::Mutex;
use std::vec::Vec;

use crate::host::lock;
use crate::shared::ALIGNMENT;

/// What a block can have on the largest GPUs.
pub const MAX_DYNAMIC_BYTES: u32 = 227 << 10;
const MAX_STATIC_BYTES: usize = 48 << 10;
const CAPACITY: usize = MAX_DYNAMIC_BYTES as usize + MAX_STATIC_BYTES;

/// Storage is reused but never freed, so a handle that outlives its block stays harmless.
pub(super) static SPARE: Mutex<Vec<Storage>> = Mutex::new(Vec::new());

pub(super) struct Storage(*mut u8);

// SAFETY: it is plain memory, which one thread at a time holds.
unsafe impl Send for Storage {}

/// The dynamic part comes first, then the named arrays in the order of their first use.
#[derive(Default)]
struct Arena {
    storage: Option<Storage>,
    dynamic_bytes: usize,
    is_dynamic_filled: bool,
    static_bytes: usize,
    arrays: Vec<((*const u8, usize, usize), *mut u8)>,
}

std::thread_local! {
    static ARENA: Cell<Option<Box<Arena>>> = const { Cell::new(None) };
}

/// A `RefCell` would stay borrowed for ever if the thread overflowed its stack in `work`.
fn with_arena<R>(work: impl FnOnce(&mut Arena) -> R) -> R {
    let mut arena = ARENA.take().unwrap_or_default();
    let result = work(&mut arena);
    ARENA.set(Some(arena));
    result
}

impl Arena {
    fn start(&mut self) -> *mut u8 {
        let allocate = || {
            let layout = const { Layout::new::<[u128; CAPACITY / ALIGNMENT]>() };
            // SAFETY: the size is not zero.
            let start = unsafe { alloc(layout) };
            if start.is_null() { handle_alloc_error(layout) } else { Storage(start) }
        };
        self.storage.get_or_insert_with(|| lock(&SPARE).pop().unwrap_or_else(allocate)).0
    }
}

impl Drop for Arena {
    fn drop(&mut self) {
        lock(&SPARE).extend(self.storage.take());
    }
}

pub(super) fn enter_block(dynamic_bytes: u32) {
    with_arena(|arena| {
        arena.dynamic_bytes = dynamic_bytes as usize;
        arena.is_dynamic_filled = false;
        arena.static_bytes = 0;
        arena.arrays.clear();
    });
}

pub fn named(key: &'static u8, size: usize, align: usize) -> *mut u8 {
    let key = (ptr::from_ref(key), size, align);
    with_arena(|arena| {
        if let Some(&(_, array)) = arena.arrays.iter().find(|(known, _)| *known == key) {
            return array;
        }
        let free = arena.start().wrapping_add(MAX_DYNAMIC_BYTES as usize + arena.static_bytes);
        let padding = free.align_offset(align);
        let needed = arena.static_bytes.saturating_add(padding).saturating_add(size);
        assert!(needed <= MAX_STATIC_BYTES, "a kernel's `shared!` arrays may hold 48 KiB in all");
        arena.static_bytes = needed;
        let array = free.wrapping_add(padding);
        // SAFETY: the array ends within the storage.
        unsafe { array.write_bytes(u8::MAX, size) };
        arena.arrays.push((key, array));
        array
    })
}

pub fn dynamic() -> (*mut u8, usize) {
    with_arena(|arena| {
        let start = arena.start();
        if !core::mem::replace(&mut arena.is_dynamic_filled, true) {
            // SAFETY: the launch checked the size against `MAX_DYNAMIC_BYTES`.
            unsafe { start.write_bytes(u8::MAX, arena.dynamic_bytes) };
        }
        (start, arena.dynamic_bytes)
    })
}

pub fn contains(address: *const u8) -> bool {
    with_arena(|arena| {
        let offset = |storage: &Storage| address.addr().wrapping_sub(storage.0.addr());
        arena.storage.as_ref().is_some_and(|storage| offset(storage) < CAPACITY)
    })
}
