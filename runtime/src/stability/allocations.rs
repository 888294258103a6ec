//! The buffers that exist, by which a kernel's raw pointer gets a length.

use core::ops::Range;
use std::sync::Mutex;
use std::vec::Vec;

use crate::Device;
use crate::host::lock;

struct Allocation {
    addresses: Range<usize>,
    ordinal: Option<usize>,
}

static LIVE: Mutex<Vec<Allocation>> = Mutex::new(Vec::new());

pub fn add(device: &Device, start: *const u8, bytes: usize) {
    let addresses = start.addr()..start.addr() + bytes;
    lock(&LIVE).push(Allocation { addresses, ordinal: device.ordinal() });
}

/// Call it before the memory is freed.
pub fn remove(start: *const u8) {
    let mut live = lock(&LIVE);
    if let Some(index) = live.iter().rposition(|it| it.addresses.start == start.addr()) {
        live.remove(index);
    }
}

/// Calls `visit` with the number of bytes from `pointer` to the end of its buffer, which is not
/// freed until it returns.
pub(super) fn with_extent<T>(
    device: &Device,
    pointer: *const u8,
    visit: impl FnOnce(usize) -> T,
) -> Option<T> {
    let live = lock(&LIVE);
    let holds =
        |it: &&Allocation| it.ordinal == device.ordinal() && it.addresses.contains(&pointer.addr());
    live.iter().rfind(holds).map(|it| visit(it.addresses.end - pointer.addr()))
}
