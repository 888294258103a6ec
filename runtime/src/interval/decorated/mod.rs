//! Intervals that record whether the functions that made them were defined and continuous.

mod operations;

use core::fmt;

use bytemuck::{Pod, Zeroable};

use super::{Interval, Overlap};
use crate::policy::Rn;
use crate::{Float, Number, Rounded};

/// What is known of a computation on its box of inputs, in IEEE 1788's names. A greater one says more.
///
/// ```
/// use gpu_math::{Decoration, interval};
///
/// let steps = interval!(0.5, 1.5).decorated().floor();
/// assert_eq!(steps.decoration(), Decoration::Def);
/// assert!(Decoration::Def < Decoration::Dac);
/// ```
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Decoration {
    /// Ill-formed: it is [`Decorated::NAI`], or was computed from it.
    Ill,
    /// Trivial: nothing is known, and it may be undefined somewhere.
    Trv,
    /// Defined at every point of the box.
    Def,
    /// Defined and continuous, when it is restricted to the box.
    Dac,
    /// Common: continuous at every point of the box, with no unbounded interval on the way.
    Com,
}

impl Decoration {
    pub(super) const ALL: [Self; 5] = [Self::Ill, Self::Trv, Self::Def, Self::Dac, Self::Com];

    /// As in a literal.
    #[inline]
    pub(super) fn name(self) -> &'static str {
        ["ill", "trv", "def", "dac", "com"][self as usize]
    }

    /// A bit for each greater decoration. The lesser of two is then an `|`, and the optimiser can
    /// drop the work on a bit that nothing reads.
    #[inline]
    const fn lacking(self) -> u32 {
        0b1111 >> self as u32
    }
}

impl fmt::Display for Decoration {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// An [`Interval`] with a [`Decoration`], which a proof that needs continuity must check.
///
/// ```
/// use gpu_math::{Decorated, interval};
///
/// let root = Decorated::new(-1.0, 4.0).sqrt();
/// assert_eq!(root.bare(), interval!(0, 2));
/// assert!(!root.is_defined());
/// assert!(Decorated::new(0.0, 4.0).sqrt().is_continuous());
/// ```
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Decorated<F> {
    bare: Interval<F>,
    /// The bits of [`Decoration::lacking`]. It has the type of the ends so that there is no padding.
    lacking: F,
}

// SAFETY: three floats of one type have no padding, and no unsafe code relies on their values.
unsafe impl<F: Float> Zeroable for Decorated<F> {}
// SAFETY: as above.
unsafe impl<F: Float> Pod for Decorated<F> {}

impl<F: Float> Interval<F> {
    /// The same numbers as an input, with the greatest decoration that they can have.
    #[inline]
    #[doc(alias = "newDec")]
    pub fn decorated(self) -> Decorated<F> {
        Decorated::with_decoration(self, Decoration::Com)
    }
}

impl<F: Float> From<Interval<F>> for Decorated<F> {
    #[inline]
    fn from(bare: Interval<F>) -> Self {
        bare.decorated()
    }
}

impl<F: Float> Decorated<F> {
    /// Not an interval. Every operation keeps it, and every relation with it is false.
    pub const NAI: Self = Self::constant(Interval::EMPTY, Decoration::Ill);
    /// No number.
    pub const EMPTY: Self = Self::constant(Interval::EMPTY, Decoration::Trv);
    /// Every real number.
    pub const ENTIRE: Self = Self::constant(Interval::ENTIRE, Decoration::Dac);
    /// Only 0.
    pub const ZERO: Self = Self::common(Interval::ZERO);
    /// Only 1.
    pub const ONE: Self = Self::common(Interval::ONE);

    /// [`Interval::new`], decorated.
    #[inline]
    #[track_caller]
    pub fn new(lo: F, hi: F) -> Self {
        Interval::new(lo, hi).decorated()
    }

    /// [`Interval::try_new`], decorated.
    #[inline]
    #[track_caller]
    pub fn try_new(lo: F, hi: F) -> Option<Self> {
        Interval::try_new(lo, hi).map(Interval::decorated)
    }

    /// [`Interval::point`], decorated.
    #[inline]
    #[track_caller]
    pub fn point(x: F) -> Self {
        Self::common(Interval::point(x))
    }

    /// [`Interval::from_number`], decorated.
    #[inline]
    #[track_caller]
    pub fn from_number(number: impl Number) -> Self {
        Interval::from_number(number).decorated()
    }

    /// `bare` with `decoration`, or with the greatest below it that `bare` can have.
    #[inline]
    #[doc(alias = "setDec")]
    pub fn with_decoration(bare: Interval<F>, decoration: Decoration) -> Self {
        match decoration {
            Decoration::Ill => Self::NAI,
            _ if bare.is_empty() => Self::EMPTY,
            _ => Self::result(bare, decoration.lacking()),
        }
    }

    /// The numbers without the decoration. Those of [`NAI`](Self::NAI) are none.
    #[inline]
    #[doc(alias = "intervalPart")]
    pub const fn bare(self) -> Interval<F> {
        self.bare
    }

    /// What is known of the computation that made it.
    #[inline]
    pub fn decoration(self) -> Decoration {
        match self.lacking() {
            0 => Decoration::Com,
            1 => Decoration::Dac,
            2..4 => Decoration::Def,
            4..8 => Decoration::Trv,
            _ => Decoration::Ill,
        }
    }

    /// Whether the computation is defined on all of its box: [`Decoration::Def`] or greater.
    #[inline]
    pub fn is_defined(self) -> bool {
        self.is_at_least(Decoration::Def)
    }

    /// Whether it is also continuous there: [`Decoration::Dac`] or greater.
    #[inline]
    pub fn is_continuous(self) -> bool {
        self.is_at_least(Decoration::Dac)
    }

    /// Whether it is [`NAI`](Self::NAI).
    #[inline]
    pub fn is_nai(self) -> bool {
        !self.is_at_least(Decoration::Trv)
    }

    /// [`Interval::lo`], or NaN for [`NAI`](Self::NAI).
    #[inline]
    pub fn lo(self) -> F {
        if self.is_nai() { F::NAN } else { self.bare.lo() }
    }

    /// [`Interval::hi`], or NaN for [`NAI`](Self::NAI).
    #[inline]
    pub fn hi(self) -> F {
        if self.is_nai() { F::NAN } else { self.bare.hi() }
    }

    /// [`Interval::overlap`], or `None` if either is [`NAI`](Self::NAI).
    #[inline]
    pub fn overlap(self, other: Self) -> Option<Overlap> {
        (!self.is_nai() && !other.is_nai()).then(|| self.bare.overlap(other.bare))
    }

    /// The least interval of `G` that holds this one.
    #[inline]
    pub fn cast<G: Float>(self) -> Decorated<G> {
        Decorated::result(self.bare.cast(), self.lacking())
    }

    #[inline]
    #[track_caller]
    pub(super) fn operand(x: F) -> Self {
        Self::common(Interval::operand(x))
    }

    /// `bare` must be bounded, and not empty.
    #[inline]
    pub(super) const fn common(bare: Interval<F>) -> Self {
        Self { bare, lacking: F::ZERO }
    }

    const fn constant(bare: Interval<F>, decoration: Decoration) -> Self {
        let bits = decoration.lacking();
        let lacking = Rounded::<F, Rn>::either(f32::from_bits(bits), f64::from_bits(bits as u64));
        Self { bare, lacking: lacking.get() }
    }

    /// If `bare` is empty, `lacking` must say so already.
    #[inline]
    fn result(bare: Interval<F>, lacking: u32) -> Self {
        let unbounded = if bare.is_common() { Decoration::Com } else { Decoration::Dac };
        Self { bare, lacking: F::decode((lacking | unbounded.lacking()).into()) }
    }

    #[inline]
    fn lacking(self) -> u32 {
        self.lacking.encode() as u32
    }

    #[inline]
    fn is_at_least(self, decoration: Decoration) -> bool {
        self.lacking() & !decoration.lacking() == 0
    }
}

macro_rules! measures {
    ($($name:ident)*) => {$(
        #[doc = concat!("As [`Interval::", stringify!($name), "`].")]
        #[inline]
        pub fn $name(self) -> F {
            self.bare.$name()
        }
    )*};
}

macro_rules! facts {
    ($($name:ident($($other:ident)?))*) => {$(
        #[doc = concat!("As [`Interval::", stringify!($name), "`], and false for [`NAI`](Self::NAI).")]
        #[inline]
        pub fn $name(self $(, $other: Self)?) -> bool {
            !self.is_nai() $(&& !$other.is_nai())? && self.bare.$name($($other.bare)?)
        }
    )*};
}

impl<F: Float> Decorated<F> {
    measures!(midpoint width radius magnitude mignitude);
    facts!(is_empty() is_entire() is_common() is_point());
    facts!(is_subset(other) is_interior(other) is_disjoint(other));
    facts!(is_less(other) is_strictly_less(other) precedes(other) strictly_precedes(other));

    /// As [`Interval::contains`].
    #[inline]
    pub fn contains(self, x: F) -> bool {
        self.bare.contains(x)
    }
}

/// They are equal if they hold the same numbers, whatever their decorations, and neither is `NAI`.
impl<F: Float> PartialEq for Decorated<F> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        !self.is_nai() && !other.is_nai() && self.bare == other.bare
    }
}
