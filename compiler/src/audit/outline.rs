//! What a body does that the audit cares about, as its MIR shows it.

use std::rc::Rc;

use gpu_math_protocol::markers::Marker;
use gpu_math_protocol::paths::{CONSTANT_METHOD, DISPATCH, ON_FLOAT, REGION};

use super::plain::Plain;
use super::regions::{self, Boundary, Region};
use super::scope::{self, Scope};
use crate::llvm::Frame;
use crate::mir::{Call, Code, Found, Statement, text};
use crate::symbol::{last_name, within};

pub struct Outline<'t> {
    pub scope: Option<Rc<Scope>>,
    pub events: Vec<Event<'t>>,
}

pub struct Event<'t> {
    pub region: Option<Region>,
    /// The body, with the last position that the macro marked on the way here, or else line 0.
    pub frame: Frame,
    pub effect: Effect<'t>,
}

pub enum Effect<'t> {
    Plain {
        plain: Plain,
        is_folded: bool,
    },
    Call(Call<'t>),
    /// Uses the constant with this path.
    Constant(Vec<&'t str>),
    /// Makes a value of a function with this path, or of a closure with this type.
    Function(&'t str),
}

impl<'t> Outline<'t> {
    pub fn new(found @ (home, body): Found<'_, 't>) -> Self {
        let (code, mut outline) = (body.code(), Self { scope: None, events: Vec::new() });
        if code.blocks.is_empty() {
            return outline;
        }
        let boundary = |statement: &Statement<'t>| match statement.dropped() {
            Some(place) => {
                let is_region = code.type_of(place)?.ends_with(REGION);
                is_region.then_some(Boundary::Leave)
            }
            None => Boundary::of_mir(&code.call(statement)?),
        };
        let boundaries =
            |block: usize| Vec::from_iter(code.blocks[block].last().and_then(boundary));
        let mut frames = vec![None; code.blocks.len()];
        for (block, regions) in regions::of_blocks(0, |it| code.successors(it), boundaries) {
            let mut frame = frames[block].clone().unwrap_or_else(|| frame_of(found));
            let call = code.blocks[block].last().and_then(|last| code.call(last));
            let marker = call.as_ref().and_then(scope::marker_in_mir);
            let mut effects = Vec::new();
            let replaced = call.as_ref().filter(|_| marker == Some(Marker::Native));
            let replaced = replaced.map(|call| source_of(&code.blocks[block], call.arguments[0]));
            for statement in &code.blocks[block] {
                let is_replaced = replaced == Some(statement.place);
                let arithmetic = code.arithmetic(home, statement).filter(|_| !is_replaced);
                effects.extend(arithmetic.map(|arithmetic| Effect::Plain {
                    plain: Plain::of_mir(&arithmetic),
                    is_folded: arithmetic.is_folded,
                }));
                effects.extend(constants_in(statement.value).map(Effect::Constant));
                effects.extend(function_value(&code, statement).map(Effect::Function));
            }
            let mut site = None;
            match (call, marker) {
                (Some(call), Some(Marker::Scope)) => outline.scope = Scope::of_mir(&call),
                (Some(call), Some(Marker::Site)) => site = moved_to_site(&frame, &call),
                (Some(call), None) if !is_replaced_method(&code, block) => {
                    effects.push(Effect::Call(call));
                }
                _ => {}
            }
            let event =
                |effect| Event { region: regions.innermost(), frame: frame.clone(), effect };
            outline.events.extend(effects.into_iter().map(event));
            frame = site.unwrap_or(frame);
            for next in code.successors(block) {
                frames[next].get_or_insert_with(|| frame.clone());
            }
        }
        outline
    }

    pub fn has_regions(&self) -> bool {
        self.events.iter().any(|event| matches!(event.region, Some(Region::Policy(_))))
    }
}

pub fn frame_of((home, body): Found<'_, '_>) -> Frame {
    let names = body.path.iter().copied().filter(|name| !name.starts_with(text::IMPL));
    let function = Vec::from_iter([home.name].into_iter().chain(names)).join("::");
    Frame { function, file: String::new(), folder: String::new(), line: 0, column: 0 }
}

fn moved_to_site(frame: &Frame, call: &Call<'_>) -> Option<Frame> {
    let [file, line, column] = call.arguments[..] else { return None };
    Some(Frame {
        file: scope::string_in_mir(file)?.replace("\\\\", "\\"),
        line: scope::integer_in_mir(line)?,
        column: scope::integer_in_mir(column)?,
        ..frame.clone()
    })
}

/// The local that an operand was moved or copied from in `block`, through any others.
fn source_of<'t>(block: &[Statement<'t>], operand: &'t str) -> &'t str {
    let local = |value: &'t str| {
        value.strip_prefix("move ").or(value.strip_prefix("copy ")).filter(|it| !it.contains(' '))
    };
    block.iter().rev().fold(local(operand).unwrap_or(operand), |wanted, statement| {
        local(statement.value).filter(|_| statement.place == wanted).unwrap_or(wanted)
    })
}

/// Whether the call that ends `block` is a float's method, whose result const code replaces.
fn is_replaced_method(code: &Code<'_>, block: usize) -> bool {
    let next =
        code.successors(block).first().and_then(|&next| code.call(code.blocks[next].last()?));
    let result = code.blocks[block].last().map_or("", |call| call.place);
    // What MIR prints before the module depends on re-exports.
    let replacer = within(CONSTANT_METHOD, DISPATCH).expect("it is part of the dispatch");
    next.is_some_and(|call| {
        call.callee.contains(&format!("::{replacer}::<"))
            && call.callee.ends_with(&format!("{}>", last_name(ON_FLOAT)))
            && call.arguments[1].split(' ').eq(["move", result])
    })
}

/// The paths of the constants among the operands of a statement.
fn constants_in(value: &str) -> impl Iterator<Item = Vec<&str>> {
    let operands =
        value.match_indices("const ").map(|(at, word)| text::first_item(&value[at + word.len()..]));
    operands
        .filter(|operand| operand.contains("::") && !operand.starts_with('"'))
        .map(text::segments)
}

/// A function has the type `fn(f32) -> f32 {PATH}`, and a closure `{closure@POSITION}`.
fn function_value<'t>(code: &Code<'t>, statement: &Statement<'t>) -> Option<&'t str> {
    if statement.value.contains("(PointerCoercion(ReifyFnPointer") {
        let operand = text::split_once(statement.value, " as ")?.0;
        return (!operand.starts_with("move ") && !operand.starts_with("copy ")).then_some(operand);
    }
    let ty = code.type_of(statement.place)?;
    if ty.starts_with("{closure@") {
        return Some(ty);
    }
    Some(text::split_once(ty.strip_suffix('}').filter(|_| ty.contains("fn("))?, " {")?.1)
}
