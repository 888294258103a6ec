//! The one type for a rounding mode.

/// An IEEE 754 rounding direction.
///
/// ```
/// # use gpu_math_protocol::Rounding;
/// let bounds_from_above = |rounding| rounding == Rounding::Up;
/// assert_eq!(Rounding::ALL.map(bounds_from_above), [false, false, true, false]);
/// ```
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Rounding {
    /// To nearest, ties to even (`rn`).
    Nearest,
    /// Toward zero (`rz`).
    TowardZero,
    /// Toward positive infinity (`ru`).
    Up,
    /// Toward negative infinity (`rd`).
    Down,
}

impl Rounding {
    /// Every direction, in the order of its number.
    pub const ALL: [Self; 4] = [Self::Nearest, Self::TowardZero, Self::Up, Self::Down];

    /// `rn`, `rz`, `ru` or `rd`.
    pub const fn name(self) -> &'static str {
        ["rn", "rz", "ru", "rd"][self as usize]
    }

    /// The direction with this [name](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|mode| mode.name() == name)
    }

    /// `Rn`, `Rz`, `Ru` or `Rd`: the policy that rounds this way.
    pub const fn type_name(self) -> &'static str {
        ["Rn", "Rz", "Ru", "Rd"][self as usize]
    }

    /// Whether every inexact result of this sign moves away from zero.
    #[inline]
    pub const fn is_outward(self, negative: bool) -> bool {
        matches!((self, negative), (Self::Up, false) | (Self::Down, true))
    }
}
