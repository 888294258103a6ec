//! How PTX for an old `arch` carries the f64 tensor instruction of newer GPUs.
//!
//! The compiler writes each [`Form`] of the instruction as a comment. At a launch the runtime
//! uncomments the form that the GPU has, turns [`IS_ENABLED`] into 1, and raises the PTX's target.

use core::fmt;

use crate::Rounding;

/// An operand: 0, or 1 once a form has been uncommented.
pub const IS_ENABLED: &str = crate::symbol!(has_mma_operand);

/// PTX's name for a rounding mode. It also ends the name of each `symbol!(mma)`.
pub const fn suffix(rounding: Rounding) -> &'static str {
    ["rn", "rz", "rp", "rm"][rounding as usize]
}

/// A way to add the product of a 16 by 4 and a 4 by 8 matrix to a 16 by 8 one.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Form {
    /// Two `mma.m8n8k4`, one for each half of the rows.
    Ampere,
    /// One `mma.m16n8k4`.
    Hopper,
}

impl Form {
    /// From the oldest.
    pub const ALL: [Self; 2] = [Self::Ampere, Self::Hopper];

    /// The first compute capability that has it, such as 80 for `sm_80`.
    pub const fn capability(self) -> u32 {
        [80, 90][self as usize]
    }

    /// The first version of PTX that has it.
    pub const fn ptx_version(self) -> (u32, u32) {
        [(7, 0), (7, 8)][self as usize]
    }

    /// Starts the comment that holds it.
    pub const fn comment(self) -> &'static str {
        ["// mma for sm_80: ", "// mma for sm_90: "][self as usize]
    }

    /// One line of PTX. `$0` to `$3` are a lane's results, `$4` and `$5` its elements of the first
    /// factor, `$6` that of the second, and `$7` to `$10` its addends.
    pub fn instructions(self, rounding: Rounding) -> impl fmt::Display {
        let (shape, operand_lists): (_, &[_]) = match self {
            Self::Ampere => {
                ("m8n8k4", &["{$0, $1}, {$4}, {$6}, {$7, $8}", "{$2, $3}, {$5}, {$6}, {$9, $10}"])
            }
            Self::Hopper => ("m16n8k4", &["{$0, $1, $2, $3}, {$4, $5}, {$6}, {$7, $8, $9, $10}"]),
        };
        let mode = suffix(rounding);
        fmt::from_fn(move |out| {
            operand_lists.iter().try_for_each(|operands| {
                write!(out, "mma.sync.aligned.{shape}.row.col.f64.f64.f64.f64.{mode} {operands};")
            })
        })
    }
}
