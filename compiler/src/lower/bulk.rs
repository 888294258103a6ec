//! Copies and fills memory in the widest words that its alignment allows. The backend makes a long
//! copy or fill, or one of unknown length, into a loop over bytes.

use std::collections::BTreeSet;

use gpu_math_protocol::symbol;

use crate::Error;
use crate::llvm::{Builder, Module, Value};

/// The backend writes out shorter ones in full, with wide words.
const SHORTEST_LOOP: u64 = 128;
const WIDEST_WORD: u64 = 16;

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
enum Kind {
    Copy,
    Move,
    Fill,
}

/// A loop of one kind, over words of `width` bytes.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
struct Routine {
    kind: Kind,
    width: u64,
}

/// The optimiser removes most copies, but only as intrinsics, so this comes after it.
pub fn widen(module: &Module<'_>) -> Result<(), Error> {
    let intrinsics = [
        ("llvm.memcpy.p0.p0.i64", Kind::Copy),
        ("llvm.memmove.p0.p0.i64", Kind::Move),
        ("llvm.memset.p0.i64", Kind::Fill),
    ];
    let mut routines = BTreeSet::new();
    for (name, kind) in intrinsics {
        for call in module.global(name).into_iter().flat_map(Value::calls) {
            let Some(routine) = Routine::for_call(kind, call) else { continue };
            let arguments = &call.arguments()[..3];
            let signature = call.ty().function(&Vec::from_iter(arguments.iter().map(|it| it.ty())));
            let function = module.declare(&routine.name(), signature);
            Builder::before(module.context, call).call(function, arguments);
            call.erase();
            routines.insert(routine);
        }
    }
    if routines.is_empty() {
        return Ok(());
    }
    for routine in routines {
        module.link(Module::assemble(module.context, &routine.definition())?)?;
    }
    let combine = "instcombine<no-verify-fixpoint>,simplifycfg";
    module.run(&format!("always-inline,function({combine},loop-unroll<O3>,{combine}),globaldce"))
}

impl Routine {
    fn for_call(kind: Kind, call: Value) -> Option<Self> {
        let [_, _, len, is_volatile] = call.arguments()[..] else { return None };
        let is_short = len.as_integer().is_some_and(|len| len < SHORTEST_LOOP);
        let pointers = if kind == Kind::Fill { 0..1 } else { 0..2 };
        let width = pointers.map(|index| call.alignment_of(index)).fold(WIDEST_WORD, u64::min);
        (!is_short && width > 1 && is_volatile.as_integer() == Some(0))
            .then_some(Self { kind, width })
    }

    fn name(self) -> String {
        format!("{}bulk.{:?}.{}", symbol!(ours), self.kind, self.width)
    }

    /// The whole words go first and the odd bytes last, unless a move must run backward.
    fn definition(self) -> String {
        let (name, width) = (self.name(), self.width);
        let (parameters, source, is_backward) = match self.kind {
            Kind::Copy => ("ptr noalias %to, ptr noalias %from", "ptr", "or i1 false, false"),
            Kind::Move => ("ptr %to, ptr %from", "ptr", "icmp ugt ptr %to, %from"),
            Kind::Fill => ("ptr %to, i8 %from", "i8", "or i1 false, false"),
        };
        let run = |width, range| {
            format!("call void @run.{width}(ptr %to, {source} %from, {range}, i1 %is_backward)")
        };
        let (early_bytes, words, late_bytes) = (
            run(1, "i64 %whole, i64 %early_end"),
            run(width, "i64 0, i64 %whole"),
            run(1, "i64 %early_end, i64 %len"),
        );
        let [over_bytes, over_words] = [1, width].map(|width| self.run(source, width));
        format!(
            "define void @{name}({parameters}, i64 %len) alwaysinline {{
                %whole = and i64 %len, -{width}
                %is_backward = {is_backward}
                %early_end = select i1 %is_backward, i64 %len, i64 %whole
                {early_bytes}
                {words}
                {late_bytes}
                ret void
            }}
            {over_bytes}
            {over_words}"
        )
    }

    /// A loop over the bytes from `%start` to `%end`, `width` at a time.
    fn run(self, source: &str, width: u64) -> String {
        let word = format!("i{}", 8 * width);
        let value = match self.kind {
            Kind::Fill if width == 1 => "%value = or i8 %from, 0".to_owned(),
            Kind::Fill => {
                let ones = (u128::MAX / 0xff) >> (128 - 8 * width);
                format!("%byte = zext i8 %from to {word}\n%value = mul {word} %byte, {ones}")
            }
            _ => format!(
                "%source = getelementptr inbounds i8, ptr %from, i64 %offset
                %value = load {word}, ptr %source, align {width}"
            ),
        };
        format!(
            "define internal void @run.{width}(ptr %to, {source} %from, i64 %start, i64 %end, i1 %is_backward) alwaysinline {{
            entry:
                %len = sub i64 %end, %start
                %is_empty = icmp eq i64 %len, 0
                br i1 %is_empty, label %exit, label %step
            step:
                %done = phi i64 [0, %entry], [%next, %step]
                %next = add nuw i64 %done, {width}
                %forward = add i64 %start, %done
                %backward = sub i64 %end, %next
                %offset = select i1 %is_backward, i64 %backward, i64 %forward
                {value}
                %target = getelementptr inbounds i8, ptr %to, i64 %offset
                store {word} %value, ptr %target, align {width}
                %is_last = icmp eq i64 %next, %len
                br i1 %is_last, label %exit, label %step
            exit:
                ret void
            }}"
        )
    }
}
