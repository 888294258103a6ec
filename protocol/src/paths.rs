//! The crates, modules and functions of ours that the compiler treats specially.
//!
//! Each holds an [`anchor!`](crate::anchor), so that it cannot be renamed or moved unless its path
//! here is changed too. In the device build no other crate has one of these crates' names.

/// The crate that users add.
pub const RUNTIME: &str = "gpu_math";
/// Host code, which calls nothing of the user's.
pub const HOST: &str = "gpu_math::host";
/// The driver's side of [`HOST`].
pub const CUDA: &str = "gpu_math::cuda";
/// What translated CUDA C calls, which does whatever the original did.
pub const CUDA_C: &str = "gpu_math::cuda_c";
/// The public modules whose kernels are compiled on demand. A crate that launches one names it.
pub const ON_DEMAND: [&str; 3] = ["algorithms", "exact", "matmul"];
/// Intervals.
pub const INTERVAL: &str = "gpu_math::interval";
/// Exact sums.
pub const EXACT: &str = "gpu_math::exact";
/// The reader of decimal text.
pub const DECIMAL: &str = "gpu_math::decimal";
/// The float whose type names its policy.
pub const ROUNDED: &str = "gpu_math::rounded";
/// `Scalar` for `f32` and `f64`, which is plain Rust that computes on behalf of its caller.
pub const SCALAR_FLOATS: &str = "gpu_math::scalar::floats";
/// Its functions that std lacks, which count as a math library's.
pub const SCALAR_LIBRARY: &str = "gpu_math::scalar::floats::library";
/// Atomic operations.
pub const ATOMIC: &str = "gpu_math::kernel::atomic";
/// Atomic additions whose result does not depend on their order, and exact sums over a block.
pub const EXACT_IN_KERNEL: &str = "gpu_math::exact::in_kernel";
/// Writes that may race.
pub const SCATTER: &str = "gpu_math::kernel::scatter";
/// The matrix products, which like [`HOST`] call nothing of the user's.
pub const PRODUCTS: &str = "gpu_math::matmul::products";
/// A thread's place in the launch.
pub const THREAD: &str = "gpu_math::kernel::thread";
/// A block's place, and its barriers.
pub const BLOCK: &str = "gpu_math::kernel::block";
/// Warp operations.
pub const WARP: &str = "gpu_math::kernel::warp";
/// Shared memory.
pub const SHARED: &str = "gpu_math::kernel::shared";
/// The primitives under all that a kernel calls.
pub const HARDWARE: &str = "gpu_math::kernel::hardware";
/// Makes the iterator of a `Disjoint`. Its first closure gives a thread its next item.
pub const OWNED_ITEMS: &str = "gpu_math::kernel::disjoint::unless_covered";
/// Its first closure gives a thread its next column of a `BlockRow`.
pub const OWNED_COLUMNS: &str = "gpu_math::kernel::disjoint::strided";

/// The crate of operations that say how they round.
pub const INTRINSICS: &str = "gpu_math_intrinsics";
/// The math library, which calls nothing of the user's.
pub const MATH: &str = "gpu_math_intrinsics::math";
/// The slow tiers of the math library, which each of its inexact functions may call.
pub const SLOW_TIERS: [&str; 2] = [ESTIMATE, LADDER];
/// Those of f32.
pub const ESTIMATE: &str = "gpu_math_intrinsics::math::estimate";
/// Those of f64.
pub const LADDER: &str = "gpu_math_intrinsics::math::ladder";
/// The basic operations. [`INTRINSICS`] anchors it, and [`BACKEND`] too.
pub const OPS: &str = "gpu_math_intrinsics::ops";
/// What is written once for each device.
pub const BACKEND: &str = "gpu_math_intrinsics::backend";
/// CUDA's intrinsics.
pub const CUDA_INTRINSICS: &str = "gpu_math_intrinsics::intrinsics";
/// The functions of `math = "cuda"`, on a GPU.
pub const LIBDEVICE: &str = "gpu_math_intrinsics::dispatch::libdevice";
/// Approximations.
pub const FAST: &str = "gpu_math_intrinsics::fast";
/// CUDA's intrinsics in the forms that flush.
pub const FLUSHING_INTRINSICS: &str = "gpu_math_intrinsics::intrinsics::ftz";
/// The policy types.
pub const POLICY: &str = "gpu_math_intrinsics::policy";
/// The policy type that adds ftz to another.
pub const FTZ: &str = "gpu_math_intrinsics::policy::Ftz";
/// The narrow floats, whose operators and methods only pass their operands on.
pub const NARROW: &str = "gpu_math_intrinsics::narrow";
/// What those call. The first type argument of each that rounds is a policy, or [`NARROW_PLAIN`].
pub const NARROW_OPERATIONS: &str = "gpu_math_intrinsics::narrow::operations";
/// The mode of an operation that unannotated code does on a narrow float.
pub const NARROW_PLAIN: &str = "gpu_math_intrinsics::narrow::operations::Plain";
/// The format of `f16`.
pub const BINARY16: &str = "gpu_math_intrinsics::narrow::format::Binary16";
/// The format of `bf16`.
pub const BFLOAT16: &str = "gpu_math_intrinsics::narrow::format::BFloat16";
/// The format of `f8e4m3`.
pub const OFP8_E4M3: &str = "gpu_math_intrinsics::narrow::format::Ofp8E4M3";
/// The format of `f8e5m2`.
pub const OFP8_E5M2: &str = "gpu_math_intrinsics::narrow::format::Ofp8E5M2";
/// Each narrow float, with its format.
pub const NARROW_FLOATS: [(&str, &str); 4] =
    [("f16", BINARY16), ("bf16", BFLOAT16), ("f8e4m3", OFP8_E4M3), ("f8e5m2", OFP8_E5M2)];
/// What the macros expand to, which the audit folds away.
pub const DISPATCH: &str = "gpu_math_intrinsics::dispatch";
/// The trait whose methods are plain outside annotated code.
pub const FLOAT: &str = "gpu_math_intrinsics::dispatch::float::Float";
/// The [markers](crate::markers).
pub const MARKERS: &str = "gpu_math_intrinsics::dispatch::mark";
/// The value whose drop ends a region.
pub const REGION: &str = "gpu_math_intrinsics::dispatch::mark::Region";
/// Replaces the result of a method in const code.
pub const CONSTANT_METHOD: &str = "gpu_math_intrinsics::dispatch::constant_method::call";
/// The type argument of [`CONSTANT_METHOD`] when the receiver is a float.
pub const ON_FLOAT: &str = "gpu_math_intrinsics::dispatch::probe::OnFloat";

/// The function that `#[kernel]` writes to call a kernel, on either device.
pub const KERNEL_BINDER: &str = "__gpu_math_bind";

/// This crate.
pub const PROTOCOL: &str = "gpu_math_protocol";
/// The procedural macros.
pub const MACROS: &str = "gpu_math_macros";
/// The dependency with which the dispatch compares types.
pub const TYPEID: &str = "typeid";
/// The dependency that casts plain data.
pub const BYTEMUCK: &str = "bytemuck";

/// Fails to compile unless this module, or this item in it, has the path of that name in
/// [`paths`](crate::paths).
///
/// ```compile_fail,E0080
/// mod renamed {
///     gpu_math_protocol::anchor!(DISPATCH);
/// }
/// ```
#[macro_export]
macro_rules! anchor {
    ($path:ident) => {
        $crate::anchor!(@is $path, module_path!());
    };
    ($path:ident, $item:ident) => {
        #[allow(unused_imports)]
        use self::$item as _;
        $crate::anchor!(@is $path, concat!(module_path!(), "::", stringify!($item)));
    };
    (@is $path:ident, $actual:expr) => {
        const _: () = assert!(
            $crate::paths::are_equal($crate::paths::$path, $actual),
            concat!("the compiler knows this by its path; update `gpu_math_protocol::paths::", stringify!($path), "`")
        );
    };
}

/// `==` for const code.
pub const fn are_equal(left: &str, right: &str) -> bool {
    let (mut left, mut right) = (left.as_bytes(), right.as_bytes());
    while let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left, right) {
        if *a != *b {
            return false;
        }
        (left, right) = (left_rest, right_rest);
    }
    left.is_empty() && right.is_empty()
}
