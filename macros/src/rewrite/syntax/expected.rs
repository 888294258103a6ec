//! Whether an expression depends on the type that its place expects.

use syn::{Block, Expr, Stmt};

use super::peel;

/// Whether this is a value, and one whose parts rustc checks against the type that its place expects.
pub fn takes_expected_type(expr: &Expr) -> bool {
    use Expr::{Block, Call, If, Match, MethodCall, Unsafe};
    matches!(peel(expr), Block(_) | Call(_) | If(_) | Match(_) | MethodCall(_) | Unsafe(_))
}

/// Whether that type may be all that says what a closure takes, as in `fold(zero(), |a, b| a.max(b))`.
pub fn may_need_expected_type(expr: &Expr) -> bool {
    let is_needy = |argument: &Expr| {
        matches!(peel(argument), Expr::Closure(_)) || may_need_expected_type(argument)
    };
    let ends_needy = |block: &Block| matches!(block.stmts.last(), Some(Stmt::Expr(last, None)) if may_need_expected_type(last));
    match peel(expr) {
        Expr::Call(call) => call.args.iter().any(is_needy),
        Expr::MethodCall(call) => call.args.iter().any(is_needy),
        Expr::Block(block) => ends_needy(&block.block),
        Expr::Unsafe(block) => ends_needy(&block.block),
        Expr::If(choice) => {
            ends_needy(&choice.then_branch)
                || choice
                    .else_branch
                    .as_ref()
                    .is_some_and(|(_, other)| may_need_expected_type(other))
        }
        Expr::Match(choice) => choice.arms.iter().any(|arm| may_need_expected_type(&arm.body)),
        _ => false,
    }
}
