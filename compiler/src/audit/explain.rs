//! The words of the audit's errors: a problem, and then a remedy.

use super::plain::Plain;
use super::scope::Policy;
use crate::llvm::Frame;
use crate::symbol::{crate_of, is_library};

const MARK: &str = "mark the call as deliberate with `plain!(..)`";
const CONVERT: &str =
    "it rounds to nearest; convert with `lit!`, `gpu_math::f16` or `gpu_math::bf16`";

pub type Explanation = (String, String);

fn described(plain: &Plain) -> String {
    format!("a plain {} {}", plain.float, plain.what)
}

pub fn escape(plain: &Plain, policy: Policy, chain: &[Frame]) -> Explanation {
    let (width, options) = (plain.float, policy.options());
    if plain.is_relaxed {
        let problem = format!(
            "an {width} {} with fast-math flags escapes `{options}`, since each device may reorder or fuse it in its own way",
            plain.what
        );
        return (problem, format!("use the ordinary operator, with `contract` to fuse, or {MARK}"));
    }
    let frames = Vec::from_iter(chain.iter().filter(|it| !is_library(crate_of(&it.function))));
    let remedy = match frames[..] {
        _ if plain.is_conversion() => format!("{CONVERT}, or {MARK}"),
        [first, .., last] if crate_of(&first.function) != crate_of(&last.function) => format!(
            "`{}` rounds to nearest; write the operation under the policy, or {MARK}",
            crate_of(&last.function)
        ),
        [.., caller, last] if !last.function.starts_with(&format!("{}::{{", caller.function)) => {
            format!("put `#[gpu_math({options})]` on `{}`, or {MARK}", last.name())
        }
        _ if plain.is_narrow() && plain.what == "cast" => format!(
            "`#[gpu_math]` cannot see into a macro, a trait or an alias of the type; write `{width}::cast(..)`, or {MARK}"
        ),
        _ => format!(
            "`#[gpu_math]` cannot see into a macro or the standard library, nor through a `Deref`; \
             write the operation out on the float itself, or {MARK}"
        ),
    };
    (format!("{} escapes `{options}`", described(plain)), remedy)
}

/// The same, in a kernel, where `deep` would make the operation follow the policy.
pub fn offering_deep((problem, remedy): Explanation, policy: Policy) -> Explanation {
    let options = policy.options();
    let offer = format!(
        "to make all that a kernel calls follow the policy, write `#[gpu_math({options}, deep)]`"
    );
    (problem, format!("{remedy}\nhelp: or, {offer}"))
}

/// An operation that rustc has evaluated, in `deep` code.
pub fn folded(plain: &Plain, policy: Policy) -> Explanation {
    let problem = format!(
        "{} escapes `{}, deep`, since its operands are constants and rustc has computed it to nearest",
        described(plain),
        policy.options()
    );
    (problem, format!("annotate its function, make its result a named `const`, or {MARK}"))
}

pub fn irreplaceable(plain: &Plain, policy: Policy) -> Explanation {
    let problem = format!("`deep` cannot make {} follow `{}`", described(plain), policy.options());
    let remedy = if plain.is_conversion() { CONVERT } else { "write the operation in plain Rust" };
    (problem, format!("{remedy}, or {MARK}"))
}

pub fn nearest_only(crate_name: &str, policy: Policy) -> Explanation {
    let problem = format!(
        "`deep` cannot make this code of `{crate_name}` follow `{}`, since it is right only to nearest",
        policy.options()
    );
    (problem, MARK.to_owned())
}

pub fn deep_on_host() -> Explanation {
    let problem = "the host calls this `deep` code, which can follow its policy only in a kernel";
    let remedy = "launch a kernel that calls it, or remove `deep` and annotate what it calls";
    (problem.to_owned(), remedy.to_owned())
}

pub fn denied_deep() -> Explanation {
    let problem = "this crate's Cargo.toml denies `deep`, and this calls code that has it";
    (problem.to_owned(), "call code that is annotated without `deep`".to_owned())
}

pub fn unknown_callee(policy: Policy) -> Explanation {
    let problem = format!(
        "this calls a function from another crate through a pointer, which may escape `{}`",
        policy.options()
    );
    (problem, format!("take the function as a generic parameter, or {MARK}"))
}

pub fn foreign(name: &str, policy: Policy) -> Explanation {
    let options = policy.options();
    let problem = format!(
        "this passes a pointer to {name}, which may compute with floats and escape `{options}`"
    );
    (problem, format!("write it in Rust, or {MARK}"))
}

pub fn unseen(path: &str, policy: Policy) -> Explanation {
    let options = policy.options();
    let problem = format!(
        "this hands out `{path}`, which may escape `{options}`; nothing in this crate calls it, so the audit cannot see its code"
    );
    (problem, format!("call it in a closure or an async block, or {MARK}"))
}

pub fn unreached_float(method: &str) -> Explanation {
    let problem = format!("`{method}` cannot follow the policy through this receiver's type");
    (problem, format!("call it on the float itself, as in `(*x).{method}()`"))
}

pub fn denied_fast(name: &str) -> Explanation {
    let problem = format!("this crate's Cargo.toml denies `fast`, and this reaches `{name}`");
    (problem, "use the exact function".to_owned())
}

pub fn denied_mixing(outer: Policy, inner: Policy) -> Explanation {
    let problem = format!(
        "this crate's Cargo.toml denies `mixed-policy`, and this calls `{}` code from `{}`",
        inner.options(),
        outer.options()
    );
    (problem, "give both one policy, or make the callee generic with `policy = P`".to_owned())
}
