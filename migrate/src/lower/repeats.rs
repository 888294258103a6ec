//! Statements that macros have repeated many times become a loop.

use super::function::Lowering;
use super::value::Value;
use crate::rust::syntax::{Expr, LoopHead, Stmt};
use crate::types::Type;

/// Fewer statements than this stay as they are.
const LEAST_STATEMENTS: usize = 64;
/// The most statements in one round.
const MAX_PERIOD: usize = 64;
const LEAST_ROUNDS: usize = 4;

/// Whether it neither declares nor jumps.
fn is_simple(statement: &Stmt) -> bool {
    !statement.contains(&|it| !matches!(it, Stmt::Expr(_) | Stmt::Block(None, _)))
}

/// How many statements these are, with those in their blocks.
fn size(statements: &[Stmt]) -> usize {
    statements.iter().map(|it| if let Stmt::Block(_, inner) = it { size(inner) } else { 1 }).sum()
}

/// The length and the count of the sequence that `statements` starts with.
fn repetition(statements: &[Stmt]) -> Option<(usize, usize)> {
    let longest = statements.iter().take(MAX_PERIOD).take_while(|it| is_simple(it)).count();
    let rounds =
        |period| statements.chunks(period).take_while(|it| **it == statements[..period]).count();
    (1..=longest).map(|period| (period, rounds(period))).find(|&(period, rounds)| {
        rounds >= LEAST_ROUNDS && size(&statements[..period]) * rounds >= LEAST_STATEMENTS
    })
}

impl Lowering<'_, '_> {
    pub fn roll_up(&mut self, statements: &mut Vec<Stmt>) {
        let mut at = 0;
        while at + LEAST_ROUNDS <= statements.len() {
            if let Some((period, rounds)) = repetition(&statements[at..]) {
                let [start, end] = [0, rounds].map(|it| Value::number(it as i128, &Type::I32).expr);
                let head = LoopHead::For(
                    self.local("_round", Type::I32, true),
                    Expr::binary(start, "..", end),
                );
                let body = statements[at..at + period].to_vec();
                statements.splice(
                    at..at + period * rounds,
                    [Stmt::Loop(self.label("rounds"), head, body)],
                );
            }
            at += 1;
        }
    }
}
