//! The worst that each tier of a function did.

use std::fmt;

use crate::arguments::Arguments;
use crate::catalog::Function;

/// What is measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tier {
    /// The first tier.
    First,
    /// The second tier's early exits.
    Shortcut,
    /// The first tier's other attempt.
    Retry,
    /// The double-double tier.
    Second,
    /// The last tier.
    Last,
    /// The result of the public function.
    Result,
}

impl Tier {
    /// In the order in which they are tried.
    pub const ALL: [Self; 6] =
        [Self::First, Self::Shortcut, Self::Retry, Self::Second, Self::Last, Self::Result];

    /// Whether `function` has this tier.
    pub fn is_in(self, function: &Function) -> bool {
        match self {
            Self::First => function.first.is_some(),
            Self::Shortcut | Self::Retry => function.ladder.is_some(),
            Self::Last => function.ladder.is_some() || function.refined.is_some(),
            Self::Second | Self::Result => true,
        }
    }

    /// Its name in a report and on the command line.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// The measurements of one tier.
#[derive(Clone, Copy, Default)]
pub struct Row {
    tried: u64,
    /// The arguments that the tier did not decline.
    pub answered: u64,
    /// The roundings of everyday arguments, which are four for each, and those left unsettled.
    everyday: u64,
    unsettled: u64,
    /// The greatest error, as a share of its bound.
    pub worst_share: f64,
    worst_arguments: Arguments,
    worst_relative_error: f64,
    /// The results that were wrong, in all four modes together.
    pub misrounded: u64,
    /// One of those: the arguments, the mode, the result and the right one.
    example: Option<(Arguments, usize, f64, f64)>,
}

impl Row {
    pub(crate) fn count(&mut self, is_answered: bool) {
        self.tried += 1;
        self.answered += u64::from(is_answered);
    }

    pub(crate) fn count_everyday(&mut self, unsettled_modes: usize) {
        self.everyday += 4;
        self.unsettled += unsettled_modes as u64;
    }

    pub(crate) fn note_error(&mut self, arguments: Arguments, share: f64, relative: f64) {
        let share = if share.is_nan() { f64::INFINITY } else { share };
        if share > self.worst_share {
            (self.worst_share, self.worst_arguments) = (share, arguments);
        }
        self.worst_relative_error = self.worst_relative_error.max(relative);
    }

    pub(crate) fn note_misrounding(&mut self, at: Arguments, mode: usize, result: f64, right: f64) {
        self.misrounded += 1;
        self.example.get_or_insert((at, mode, result, right));
    }

    fn merge(&mut self, other: Self) {
        self.tried += other.tried;
        self.answered += other.answered;
        self.everyday += other.everyday;
        self.unsettled += other.unsettled;
        self.misrounded += other.misrounded;
        self.example = self.example.or(other.example);
        self.note_error(other.worst_arguments, other.worst_share, other.worst_relative_error);
    }

    fn is_sound(&self) -> bool {
        self.worst_share <= 1.0 && self.misrounded == 0
    }
}

/// The measurements of one function.
pub struct Report {
    function: Function,
    rows: [Row; Tier::ALL.len()],
}

impl Report {
    /// The titles of the columns that a report prints.
    pub const HEADING: &str =
        "function    tier    answered  unsettled  worst error  of bound  misrounded  worst at";

    pub(crate) fn new(function: &Function) -> Self {
        Self { function: *function, rows: Default::default() }
    }

    /// The measurements of `tier`.
    pub fn row(&mut self, tier: Tier) -> &mut Row {
        &mut self.rows[tier as usize]
    }

    pub(crate) fn merged(mut self, other: Self) -> Self {
        self.rows.iter_mut().zip(other.rows).for_each(|(row, other)| row.merge(other));
        self
    }

    /// Whether every error was within its bound, and every result right.
    pub fn is_sound(&self) -> bool {
        self.rows.iter().all(Row::is_sound)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Function { name, arity, .. } = self.function;
        for (tier, row) in Tier::ALL.into_iter().zip(&self.rows) {
            // Most functions have no retry, and a shortcut or a result has no error to show.
            let is_dull = tier == Tier::Retry && row.answered == 0
                || matches!(tier, Tier::Shortcut | Tier::Result);
            if row.tried == 0 || is_dull && row.is_sound() {
                continue;
            }
            let unsettled = match tier {
                Tier::First | Tier::Second if row.everyday > 0 => {
                    format!("{:.1e}", row.unsettled as f64 / row.everyday as f64)
                }
                _ => String::new(),
            };
            writeln!(
                f,
                "{name:11} {:7} {:7.1}%  {unsettled:>9}  {:>11}  {:>8}  {:10}  {:?}{}",
                tier.name(),
                100.0 * row.answered as f64 / row.tried as f64,
                format!("2^{:.1}", row.worst_relative_error.log2()),
                share(row.worst_share),
                row.misrounded,
                &row.worst_arguments[..arity],
                if row.is_sound() { "" } else { "  FAILED" },
            )?;
            if let Some((arguments, mode, result, right)) = row.example {
                let (arguments, mode) = (&arguments[..arity], ["rn", "rz", "ru", "rd"][mode]);
                writeln!(f, "    {arguments:?} in {mode} gives {result:?}, and not {right:?}")?;
            }
        }
        Ok(())
    }
}

/// An error as a share of its bound, in at most eight characters.
pub fn share(share: f64) -> String {
    if (0.001..1000.0).contains(&share) { format!("{share:.3}") } else { format!("{share:.1e}") }
}
