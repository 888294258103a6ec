//! The procedural macros, documented here because their examples need this crate.

/// Makes every float operator, cast and math function in an item follow a rounding policy.
///
/// It goes on a function, an impl, a trait, a constant or an inline module. The policy is lexical: a
/// closure has that of the place where it is written, and an annotated callee keeps its own.
///
/// | option | meaning |
/// |---|---|
/// | `rounding = "rn"`, `"rz"`, `"ru"` or `"rd"` | to nearest (the default), toward zero, up or down |
/// | `ftz` | f32 subnormals count as zero, as under `nvcc -ftz=true` |
/// | `contract` | `a * b + c` within one expression becomes an fma; otherwise nothing is fused |
/// | `math = "exact"` | the default: f32 functions are correctly rounded |
/// | `math = "fast"` | the approximations of `--use_fast_math`; `rn` only |
/// | `math = "cuda"` | NVIDIA's libdevice on a GPU; `rn` only |
/// | `policy = P` | the mode and ftz come from the [`Policy`](crate::policy::Policy) type `P` |
///
/// ```
/// use gpu_math::prelude::*;
///
/// #[gpu_math(policy = P)]
/// fn root<P: Policy>(x: f32) -> f32 {
///     x.sqrt()
/// }
///
/// assert_eq!(root::<Rd>(2.0).next_up(), root::<Ru>(2.0));
/// ```
pub use gpu_math_macros::gpu_math;

/// Makes a function launchable, as `name::launch(&device, grid, arguments..)`. `name::PTX` is its PTX.
///
/// It takes plain values, `&[T]`, [`&mut Disjoint<T>`](crate::Disjoint) and
/// [`&Scatter<T>`](crate::Scatter); an `unsafe fn` may also take raw pointers. Without
/// [`#[gpu_math]`](macro@gpu_math), in either order, it has the default policy.
///
/// | option | meaning |
/// |---|---|
/// | `instances(lo = <Rd>, hi = <Ru>)` | a generic kernel's only instances, as `name::lo` and `name::hi`; without it, [`instances!`] makes them |
/// | `max_threads = 256` | the largest block that it is launched with |
/// | `min_blocks = 2` | use few enough registers that this many blocks fit on a multiprocessor |
///
/// ```
/// use gpu_math::prelude::*;
///
/// #[kernel(instances(narrow = <u8>, wide = <u64>))]
/// fn fill<T: gpu_math::bytemuck::Pod>(value: T, out: &mut Disjoint<T>) {
///     out.owned().for_each(|(_, out)| *out = value);
/// }
///
/// let device = Device::cpu();
/// let mut out = device.zeros(3)?;
/// fill::narrow::launch(&device, Grid::cover(3), 7, &mut out)?;
/// assert_eq!(out.to_vec()?, [7, 7, 7]);
/// # Ok::<(), gpu_math::Error>(())
/// ```
pub use gpu_math_macros::kernel;

/// Compiles and audits instances of generic [kernels](macro@kernel), which may be another crate's.
///
/// Any crate of the program can then launch them, as `name::launch::<T>(&device, grid, arguments..)`,
/// and `name::ptx::<T>()` gives their PTX. For arguments that no crate names, both return
/// [`Error::NoInstance`](crate::Error::NoInstance) on every device.
///
/// ```
/// use gpu_math::bytemuck::Pod;
/// use gpu_math::prelude::*;
///
/// #[kernel]
/// fn fill<T: Pod>(value: T, out: &mut Disjoint<T>) {
///     out.owned().for_each(|(_, out)| *out = value);
/// }
///
/// fn repeat<T: Pod>(device: &Device, value: T) -> Result<Vec<T>, gpu_math::Error> {
///     let mut out = device.zeros(2)?;
///     fill::launch(device, Grid::cover(2), value, &mut out)?;
///     out.to_vec()
/// }
///
/// gpu_math::instances!(fill<u8>, fill<f64>);
///
/// assert_eq!(repeat(&Device::cpu(), 7u8)?, [7, 7]);
/// assert!(repeat(&Device::cpu(), 7u16).is_err());
/// # Ok::<(), gpu_math::Error>(())
/// ```
pub use gpu_math_macros::instances;

/// A decimal literal that is rounded in the surrounding mode. Rust rounds a bare one to nearest.
///
/// ```
/// use gpu_math::{lit, round};
///
/// let (below, above): (f32, f32) = (round!(rd, lit!(0.1)), round!(ru, lit!(0.1)));
/// assert_eq!(below.next_up(), above);
/// ```
pub use gpu_math_macros::lit;

/// The tightest [`Interval`](crate::Interval) around a decimal number, or from one to another.
///
/// It is a constant, and no policy affects it. Its float is inferred as a literal's is.
///
/// ```
/// use gpu_math::{Interval, interval};
///
/// const TENTH: Interval<f32> = interval!(0.1);
/// assert_eq!(TENTH.lo().next_up(), TENTH.hi());
/// assert_eq!(interval!(-1, 0.3), Interval::new(-1.0, 0.3f64.next_up()));
/// ```
pub use gpu_math_macros::interval;

/// A decimal number as any [`Scalar`](crate::Scalar): the nearest float, or the tightest interval.
///
/// Where the type cannot be inferred, name it first.
///
/// ```
/// use gpu_math::{Scalar, constant, interval};
///
/// fn discount<T: Scalar>(x: T) -> T {
///     (constant!(T, 1) - constant!(0.1)) * x
/// }
///
/// assert_eq!(discount(1.0), 1.0 - 0.1);
/// assert_eq!(discount(interval!(1)), 1.0 - interval!(0.1));
/// ```
pub use gpu_math_macros::constant;

/// Tells the audit that the calls in an expression may use plain arithmetic. It changes no result.
///
/// ```
/// use gpu_math::{gpu_math, plain};
///
/// fn guess(x: f32) -> f32 {
///     x * 0.5
/// }
///
/// #[gpu_math(rounding = "ru")]
/// fn refine(x: f32) -> f32 {
///     x / plain!(guess(x))
/// }
///
/// assert_eq!(refine(3.0), 2.0);
/// ```
pub use gpu_math_macros::plain;

/// `round!(ru, a + b)` gives one expression or block a mode of its own, in any code.
///
/// It keeps the surrounding `ftz` and `contract`.
///
/// ```
/// use gpu_math::round;
///
/// let (one, tiny) = (1.0f32, 1e-20);
/// assert_eq!(round!(ru, one + tiny), one.next_up());
/// ```
pub use gpu_math_macros::round;
