//! Markers that tell the audit which policy holds where. Only the device build calls them.
//!
//! `compiler/src/audit/scope.rs` reads them, by symbol name and flags.

use crate::policy::Policy;

const FTZ: u32 = 1 << 2;
const PLAIN: u32 = 1 << 3;

const fn flags<P: Policy>() -> u32 {
    P::ROUNDING as u32 | if P::FTZ { FTZ } else { 0 }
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
pub fn enter<P: Policy>() -> Region {
    enter_marker(const { flags::<P>() });
    Region(())
}

#[inline(always)]
pub fn enter_plain() -> Region {
    enter_marker(PLAIN);
    Region(())
}

#[inline(always)]
pub fn leave<T>(_: Region, value: T) -> T {
    value
}

#[inline(never)]
#[cfg_attr(gpu_math_device, unsafe(export_name = "gpu_math.scope"))]
const fn scope_marker(_flags: u32, _origin: &'static str) {}

#[inline(never)]
#[cfg_attr(gpu_math_device, unsafe(export_name = "gpu_math.enter"))]
fn enter_marker(_flags: u32) {}

#[inline(never)]
#[cfg_attr(gpu_math_device, unsafe(export_name = "gpu_math.leave"))]
fn leave_marker() {}
