//! Questions about the type that an expression is declared to have.
//!
//! Method lookup answers them. It prefers an inherent method to a trait's, and `self` to `&self` to
//! `&mut self`, so a fallback is found only when the better method does not apply. In generic code
//! the answer comes from the bounds, and not from the type that the parameter turns out to be.

use core::any::{TypeId, type_name};
use core::borrow::Borrow;
use core::marker::PhantomData;
use core::ops;

use super::operand::{Operand, Pointer, dereferenced, is};
use crate::{bf16, f8e4m3, f8e5m2, f16};

gpu_math_protocol::anchor!(ON_FLOAT, OnFloat);

/// A type, as a value.
pub struct TypeOf<T: ?Sized>(PhantomData<fn(&T)>);

#[inline]
pub const fn type_of<T: ?Sized>(_: *const T) -> TypeOf<T> {
    TypeOf::UNKNOWN
}

#[inline]
pub fn is_float<T: ?Sized>(_: TypeOf<T>) -> bool {
    is::<T, f32>() || is::<T, f64>() || is_narrow(typeid::of::<T>())
}

#[inline(always)]
fn is_narrow(id: TypeId) -> bool {
    id == const { TypeId::of::<f16>() }
        || id == const { TypeId::of::<bf16>() }
        || id == const { TypeId::of::<f8e4m3>() }
        || id == const { TypeId::of::<f8e5m2>() }
}

impl<T: ?Sized> TypeOf<T> {
    pub const UNKNOWN: Self = Self(PhantomData);

    /// Lets inference learn the type from code that never runs.
    #[inline]
    pub fn learn(&self, _: *const T) {}
}

/// What `__gpu_math_value` gives, for code that never runs: the value behind up to two pointers.
impl<T: Pointer<Target: Pointer<Target = U>>, U> TypeOf<T> {
    pub fn __gpu_math_value(self) -> U {
        unreachable!()
    }
}

pub trait PointerValue<U>: Sized {
    fn __gpu_math_value(self) -> U {
        unreachable!()
    }
}

pub trait SizedValue<T> {
    fn __gpu_math_value(&self) -> T {
        unreachable!()
    }
}

pub trait NoValue {
    fn __gpu_math_value(&mut self) {}
}

impl<T: Pointer<Target = U>, U> PointerValue<U> for TypeOf<T> {}
impl<T> SizedValue<T> for TypeOf<T> {}
impl<T: ?Sized> NoValue for TypeOf<T> {}

/// Lookup reaches these from a [`TypeOf`] in turn, and so needs no trait in scope.
pub struct BehindOne<T: ?Sized>(PhantomData<fn(&T)>);
pub struct BehindTwo<T: ?Sized>(PhantomData<fn(&T)>);
pub struct NoOperator;

macro_rules! steps {
    ($($from:ident => $to:ty = $value:expr;)*) => {$(
        impl<T: ?Sized> ops::Deref for $from<T> {
            type Target = $to;

            #[inline]
            fn deref(&self) -> &$to {
                &$value
            }
        }
    )*};
}

steps! {
    TypeOf => BehindOne<T> = BehindOne(PhantomData);
    BehindOne => BehindTwo<T> = BehindTwo(PhantomData);
    BehindTwo => NoOperator = NoOperator;
}

/// A witness for each operator, which holds if the type has it, or points to one that has.
macro_rules! operators {
    ($($name:ident: $bound:ident)*) => {$(
        operators!(@one $name -> bool: [T: ops::$bound] TypeOf<T>);
        operators!(@one $name -> bool: [T: Pointer<Target: Sized + ops::$bound>] BehindOne<T>);
        operators!(@one $name -> bool: [T: Pointer<Target: Pointer<Target: Sized + ops::$bound>>] BehindTwo<T>);
        operators!(@one $name -> (): [] NoOperator);
    )*};
    (@one $name:ident -> $witness:ty: [$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> $type {
            #[inline]
            pub fn $name(&self) -> Option<$witness> {
                None
            }
        }
    };
}

operators! {
    __gpu_math_add: Add __gpu_math_sub: Sub __gpu_math_mul: Mul
    __gpu_math_div: Div __gpu_math_rem: Rem __gpu_math_neg: Neg
    __gpu_math_add_assign: AddAssign __gpu_math_sub_assign: SubAssign
    __gpu_math_mul_assign: MulAssign __gpu_math_div_assign: DivAssign
    __gpu_math_rem_assign: RemAssign
}

/// A float has std's methods even where, without std, it lacks these.
pub trait FloatFallback {
    fn fract(&self) -> bool {
        true
    }

    fn exp_m1(&self) -> bool {
        true
    }
}

impl FloatFallback for f32 {}
impl FloatFallback for f64 {}

pub trait ValueFallback {
    fn fract(&mut self) {}
    fn exp_m1(&mut self) {}
    fn scaled_complementary_error_function(&mut self) {}
}

impl<T> ValueFallback for T {}

/// A copy of a receiver, if it has the method that marks a family, such as `exp_m1` for std's. If it
/// has, the family's other names are the family's too, or the user's call would have been ambiguous.
///
/// `W` is what that method returns, or the fallback's `()`.
#[inline]
pub fn receiver<T: ?Sized, W>(value: &T, never_computed: Option<W>) -> Operand {
    core::mem::forget(never_computed);
    if const { size_of::<W>() != 0 } { dereferenced(value) } else { Operand::Other }
}

/// The same for a [`Field`](super::Field).
#[inline]
pub fn field_receiver<T: ?Sized, W>(
    _: *const T,
    field: impl Borrow<T>,
    witness: Option<W>,
) -> Operand {
    receiver(field.borrow(), witness)
}

/// The `W` of [`receiver`], kept for later.
pub struct Witness<W>(PhantomData<fn() -> W>);

impl<W> Witness<W> {
    pub const UNKNOWN: Self = Self(PhantomData);

    /// Lets inference learn the type.
    #[inline]
    pub fn is(&self, never_computed: Option<W>) -> Option<W> {
        never_computed
    }

    /// Removes the call that follows, even from a debug build: `cuda_std::FloatExt` does not link
    /// on the host.
    #[inline(always)]
    pub fn rule_out(&self, method: &'static str) {
        if const { size_of::<W>() != 0 } {
            refused(method)
        }
    }
}

/// Stands for a method of `cuda_std::FloatExt` whose float is behind a pointer that the dispatch does
/// not follow. The audit reports the call.
#[cold]
#[inline(never)]
#[cfg_attr(gpu_math_device, unsafe(export_name = gpu_math_protocol::symbol!(refused)))]
fn refused(method: &'static str) -> ! {
    panic!("`{method}` cannot follow the policy through this type; call it on the float itself")
}

pub struct OnFloat;
pub struct OnOtherType;

pub trait FloatVerdict {
    #[inline]
    fn __gpu_math_verdict(&self) -> OnFloat {
        OnFloat
    }
}

pub trait OtherVerdict {
    #[inline]
    fn __gpu_math_verdict(&self) -> OnOtherType {
        OnOtherType
    }
}

impl<T: ?Sized> OtherVerdict for &TypeOf<T> {}

/// Says what a `T` holds, in a form that const code can read.
///
/// # Safety
/// `FLOAT` must be true of `T`.
pub unsafe trait Verdict<T: ?Sized> {
    /// The size of the float that `T` is or refers to, and whether it refers.
    const FLOAT: Option<(usize, bool)> = None;
}

// SAFETY: it claims nothing.
unsafe impl<T: ?Sized> Verdict<T> for OnOtherType {}

macro_rules! verdicts {
    ($($type:ty: $float:ty, $refers:literal;)*) => {$(
        impl FloatVerdict for TypeOf<$type> {}

        // SAFETY: see the rows below.
        unsafe impl Verdict<$type> for OnFloat {
            const FLOAT: Option<(usize, bool)> = Some((size_of::<$float>(), $refers));
        }
    )*};
}

verdicts! {
    f32: f32, false;
    f64: f64, false;
    &f32: f32, true;
    &f64: f64, true;
    &mut f32: f32, true;
    &mut f64: f64, true;
}

/// Whether a function item is a float's own, or its form of a trait that we know. `Table::sin` and
/// `<f32 as Activation>::exp` are neither.
#[inline]
pub fn is_float_function<F>(_: &F) -> bool {
    names_float_function(type_name::<F>())
}

/// Compares eight bytes at once, so that the comparison folds with no call to `memcmp`.
macro_rules! is_one_of {
    ($word:ident: $($text:literal)*) => {
        ($(u64::from_ne_bytes(*$word) == const { u64::from_ne_bytes(*$text) })||*)
    };
}

#[inline(always)]
fn names_float_function(name: &str) -> bool {
    let name = name.as_bytes();
    let ([first, second, ..], _) = name.as_chunks::<8>() else { return false };
    // The names of all four narrow floats are as long as this one.
    let narrow = type_name::<f16>().len();
    let trait_start = if is_one_of!(first: b"<f32 as " b"<f64 as ") {
        "<f32 as ".len()
    } else if is_one_of!(first: b"<&f32 as" b"<&f64 as") {
        return is_one_of!(second: b" core::o");
    } else if is_one_of!(first: b"<gpu_mat") && is_one_of!(second: b"h_intrin") {
        "< as ".len() + narrow
    } else if is_one_of!(first: b"<&gpu_ma") && is_one_of!(second: b"th_intri") {
        "<& as ".len() + narrow
    } else {
        return is_one_of!(first: b"std::f32" b"std::f64" b"core::f3" b"core::f6")
            || is_one_of!(first: b"gpu_math") && is_one_of!(second: b"_intrins");
    };
    let Some((_, the_trait)) = name.split_at_checked(trait_start) else { return false };
    let ([first, rest @ ..], _) = the_trait.as_chunks::<8>() else { return false };
    match rest {
        _ if is_one_of!(first: b"core::op" b"core::cm" b"simba::s") => true,
        [[b':', b':', ..], ..] => is_one_of!(first: b"cuda_std"),
        [[b't', b's', b':', b':', ..], ..] => is_one_of!(first: b"num_trai"),
        [second, ..] => is_one_of!(first: b"gpu_math") && is_one_of!(second: b"_intrins"),
        [] => false,
    }
}

#[test]
fn a_crate_is_known_by_its_whole_name() {
    assert!(is_float_function(&<f32 as crate::Float>::exp));
    assert!(!names_float_function("<f32 as gpu_math_demo::Activation>::exp"));
    assert!(!names_float_function("<f32 as cuda_std_extras::Activation>::exp"));
    assert!(!names_float_function("<f32 as num_training::Activation>::exp"));
}

#[test]
fn a_narrow_float_has_its_own_functions_and_those_of_known_traits() {
    macro_rules! check {
        ($narrow:ty) => {
            assert!(is_float_function(&<$narrow>::exp));
            assert!(is_float_function(&<$narrow as ops::Add>::add));
            assert!(is_float_function(&<&$narrow as ops::Add>::add));
            let own = std::format!("<{} as app::Activation>::exp", type_name::<$narrow>());
            assert!(!names_float_function(&own));
        };
    }
    extern crate std;
    super::any_float::each_narrow!(check);
}
