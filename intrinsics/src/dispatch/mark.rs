//! Calls that tell the audit which policy holds where. Only the device build makes them.
//!
//! They do nothing. The audit finds them by name in rustc's MIR, and by symbol in its bitcode.

use gpu_math_protocol::markers::flags::{self, PLAIN};
#[cfg(any(gpu_math_device, gpu_math_cpu_build))]
use gpu_math_protocol::symbol;

use super::fold::Output;
use crate::policy::Policy;

gpu_math_protocol::anchor!(MARKERS);
gpu_math_protocol::anchor!(REGION, Region);
gpu_math_protocol::anchor_markers!();

const fn flags<P: Policy>() -> u32 {
    flags::encode(P::ROUNDING, P::FTZ)
}

/// Gives the calling function the policy `P`. `origin` names the attribute and the crate's rules.
#[inline(always)]
pub const fn scope<P: Policy>(origin: &'static str) {
    scope_marker(const { flags::<P>() }, origin);
}

/// Holds a region open. Dropping it marks every way out, `break` and `?` included.
pub struct Region(());

impl Drop for Region {
    #[inline(always)]
    fn drop(&mut self) {
        leave_marker();
    }
}

#[inline(always)]
pub fn enter<P: Policy>(origin: &'static str) -> Region {
    enter_marker(const { flags::<P>() }, origin);
    Region(())
}

#[inline(always)]
pub fn enter_plain() -> Region {
    enter_marker(PLAIN, "");
    Region(())
}

#[inline(always)]
pub fn leave<T>(_: Region, value: T) -> T {
    value
}

/// [`enter`] for const code, which cannot drop a [`Region`].
#[inline(always)]
pub const fn open<P: Policy>(origin: &'static str) {
    open_marker(const { flags::<P>() }, origin);
}

#[inline(always)]
pub const fn open_plain() {
    open_marker(PLAIN, "");
}

/// Closes all but the first `depth` open regions. A `break` jumps over this call, so the loop that
/// it ends is followed by another. With a `depth` of `LAST_REGION` it closes only the last region.
#[inline(always)]
pub const fn close<T>(depth: u32, (): (), value: T) -> T {
    close_marker(depth);
    value
}

/// Gives the position of the next macro call, or of the next call in const code. MIR has none.
#[inline(always)]
pub const fn site(_file: &'static str, _line: u32, _column: u32) {}

/// The result of a native operation that const code replaces, or flushes, if it is a float.
#[inline(always)]
pub const fn native<T>(result: T) -> T {
    result
}

/// `false`. Its symbol spells out the type behind a function's `-> impl Trait`.
#[inline(always)]
pub const fn returns<T>(_: &Output<T>) -> bool {
    false
}

/// [`returns`], which also makes rustc compile the code that runs the iterator.
#[inline(always)]
pub fn returns_iterator<T: IntoIterator>(result: &Output<T>) -> bool {
    returns(result) && result.value().into_iter().next().is_some()
}

/// [`returns`], which also makes rustc compile the code that polls the future.
#[inline(always)]
pub fn returns_future<T: IntoFuture>(result: &Output<T>) -> bool {
    returns(result) && {
        let mut context = core::task::Context::from_waker(core::task::Waker::noop());
        core::pin::pin!(result.value().into_future()).poll(&mut context).is_ready()
    }
}

#[inline(never)]
#[cfg_attr(any(gpu_math_device, gpu_math_cpu_build), unsafe(export_name = symbol!(scope)))]
const fn scope_marker(_flags: u32, _origin: &'static str) {}

#[inline(never)]
#[cfg_attr(any(gpu_math_device, gpu_math_cpu_build), unsafe(export_name = symbol!(enter)))]
fn enter_marker(_flags: u32, _origin: &'static str) {}

#[inline(never)]
#[cfg_attr(any(gpu_math_device, gpu_math_cpu_build), unsafe(export_name = symbol!(leave)))]
fn leave_marker() {}

#[inline(never)]
#[cfg_attr(any(gpu_math_device, gpu_math_cpu_build), unsafe(export_name = symbol!(open)))]
const fn open_marker(_flags: u32, _origin: &'static str) {}

#[inline(never)]
#[cfg_attr(any(gpu_math_device, gpu_math_cpu_build), unsafe(export_name = symbol!(close)))]
const fn close_marker(_depth: u32) {}
