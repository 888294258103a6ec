//! What holds at a step of the search for escapes.

use std::rc::Rc;

use gpu_math_protocol::build::MathLibrary;

use super::regions::Region;
use super::scope::{Policy, Scope};

#[derive(Clone, Copy, Default, Eq, Hash, PartialEq)]
pub struct State {
    /// `None` in plain code that no policy reaches, and inside `plain!`.
    pub policy: Option<Policy>,
    /// Whether this is annotated code's own text, its macros, or the standard library under those.
    pub is_written: bool,
    /// Whether this is a dependency's code, which answers for itself until it calls a pointer.
    pub is_foreign: bool,
    /// Whether `rewrite` makes the plain operations here follow the policy.
    pub is_deep: bool,
    /// Whether it makes math functions approximations.
    pub is_fast: bool,
}

impl State {
    pub fn within(self, region: Option<&Region>) -> Self {
        region.map_or(self, |region| self.under(region.scope()))
    }

    /// In the text of annotated code, or else of `plain!`.
    pub fn under(self, scope: Option<&Rc<Scope>>) -> Self {
        let is_deep = scope.is_some_and(|scope| scope.origin.is_deep);
        Self {
            policy: scope.map(|scope| scope.policy),
            is_written: true,
            // A dependency with no kernels may never have been audited.
            is_foreign: self.is_foreign && !is_deep,
            is_deep,
            is_fast: scope.is_some_and(|scope| scope.origin.library == Some(MathLibrary::Fast)),
        }
    }

    pub fn strict_policy(self) -> Option<Policy> {
        self.policy.filter(|policy| !policy.is_native())
    }
}
