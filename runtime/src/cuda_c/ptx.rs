//! The instructions of inline PTX that no other function of this library stands for.

/// PTX's `cvta.to.shared`: the address of 32 bits that `pointer` has within shared memory.
///
/// Only the difference between two addresses is the same on both devices.
#[inline]
pub fn shared_address(pointer: *const u8) -> u32 {
    #[cfg(gpu_math_device)]
    return instruction!(
        pure "{ .reg .u64 wide; cvta.to.shared.u64 wide, $1; cvt.u32.u64 $0, wide; }",
        (pointer: *const u8) -> u32
    );
    // On the CPU, a block's shared memory is one allocation that starts with the dynamic part.
    #[cfg(not(gpu_math_device))]
    return pointer.addr().wrapping_sub(crate::shared::dynamic_ptr().addr()) as u32;
}

/// PTX's `cvta.shared`, which undoes [`shared_address`].
#[inline]
pub fn from_shared_address(address: u32) -> *mut u8 {
    #[cfg(gpu_math_device)]
    return instruction!(
        pure "{ .reg .u64 wide; cvt.u64.u32 wide, $1; cvta.shared.u64 $0, wide; }",
        (address: u32) -> *mut u8
    );
    #[cfg(not(gpu_math_device))]
    return crate::shared::dynamic_ptr().wrapping_add(address as usize);
}

macro_rules! rough_roots {
    ($($name:ident: $instruction:literal, $policy:ty;)*) => {$(
        #[doc = concat!("PTX's `", $instruction, "`. The CPU keeps its error bound, but has other bits.")]
        #[inline]
        pub fn $name(x: f32) -> f32 {
            #[cfg(gpu_math_device)]
            return instruction!(pure $instruction, (x: f32) -> f32);
            #[cfg(not(gpu_math_device))]
            return crate::math::rsqrtf::<$policy>(x);
        }
    )*};
}

rough_roots! {
    rough_rsqrt: "rsqrt.approx.f32", crate::policy::Rn;
    rough_rsqrt_ftz: "rsqrt.approx.ftz.f32", crate::policy::Ftz<crate::policy::Rn>;
}
