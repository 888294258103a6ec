//! Lets LLVM vectorise loops that call the math library, with the vector forms of `intrinsics/src/math/lanes.rs`.
//!
//! While LLVM optimises, each function is only a declaration. A call of it names the forms that suit
//! the caller's instruction set, in the attribute that compilers give to a vector math library's calls.

use std::collections::HashMap;

use gpu_math_protocol::symbol;

use crate::llvm::{Attribute, Builder, Linkage, Module, Place, Value};
use crate::lower::flatten;
use crate::{Error, markers};

/// A vector is passed in a register only between functions that agree on these.
const PROCESSOR: [&str; 3] = ["target-cpu", "target-features", "tune-cpu"];

/// Leaves each function as scalar code.
pub fn discard(module: &Module<'_>) -> Result<(), Error> {
    markers::calls(module, symbol!(vector_form)).into_iter().for_each(Value::erase);
    say_which_are_in(module, &[]);
    module.run("globaldce")
}

/// Optimises the module, and says whether any loop now calls a vector form.
pub fn optimise(module: &Module<'_>) -> Result<bool, Error> {
    let functions = take_functions(module)?;
    if functions.is_empty() {
        return Ok(false);
    }
    // Only then does each call lie in a loop over threads, whose instruction set is known.
    flatten(module)?;
    let forms = Vec::from_iter(functions.iter().flat_map(|it| &it.forms).map(|form| form.function));
    say_which_are_in(module, &forms);
    let entries = Vec::from_iter(functions.iter().flat_map(|function| function.offer(module)));
    for form in forms {
        form.set_linkage(Linkage::Internal);
        form.set_inlined(module.context, true);
    }
    module.run("default<O3>")?;
    let is_vectorised = entries.iter().any(|entry| !entry.calls().is_empty());

    entries.iter().for_each(|entry| entry.set_linkage(Linkage::Internal));
    for Function { scalar, declaration, .. } in functions {
        module.global(&declaration).into_iter().for_each(|it| it.replace_with(scalar));
        scalar.set_linkage(Linkage::Internal);
    }
    module.run("globaldce,cgscc(inline,function(sroa,instcombine<no-verify-fixpoint>,simplifycfg)),globaldce")?;
    Ok(is_vectorised)
}

/// A function of the library, under one policy.
struct Function {
    /// It takes four floats.
    scalar: Value,
    /// The name of what its callers call in its place. LLVM removes that if no call is left.
    declaration: String,
    forms: Vec<Form>,
}

/// It takes a pointer to its four operands, and one to its result.
struct Form {
    lanes: u32,
    function: Value,
}

/// Their definitions become external, so that LLVM keeps them and their signatures.
fn take_functions(module: &Module<'_>) -> Result<Vec<Function>, Error> {
    let mut functions = Vec::<Function>::new();
    for marker in markers::calls(module, symbol!(vector_form)) {
        let (scalar, arguments) = (marker.function(), marker.arguments());
        let lanes = arguments[0].as_integer().expect("the marker has a literal") as u32;
        let form = Form { lanes, function: arguments[1] };
        form.function.set_linkage(Linkage::External);
        ask_for_vectors(module, &form)?;
        marker.erase();
        if let Some(known) = functions.iter_mut().find(|function| function.scalar == scalar) {
            known.forms.push(form);
            continue;
        }
        let declaration = format!("{}scalar.{}", symbol!(ours), functions.len());
        let pure = module.add_function(&declaration, scalar.signature());
        let flags = ["nounwind", "willreturn", "speculatable"].map(Attribute::Flag);
        pure.add_attributes(module.context, Place::Function, &flags);
        pure.add_attributes(module.context, Place::Function, &[Attribute::NO_MEMORY]);
        // A new call has none of the old one's `noundef`, which would keep it from being speculated.
        scalar
            .calls()
            .into_iter()
            .for_each(|call| Builder::replace(module.context, call, |_| pure));
        scalar.set_linkage(Linkage::External);
        functions.push(Function { scalar, declaration, forms: vec![form] });
    }
    Ok(functions)
}

/// Asks for one vector step of each loop over lanes. Unrolled first, it would stay mostly scalar.
fn ask_for_vectors(module: &Module<'_>, Form { lanes, function }: &Form) -> Result<(), Error> {
    // LLVM's C API cannot build a node that refers to itself, but it can parse one.
    let text = format!(
        r#"define void @example() {{ ret void, !llvm.loop !0 }}
        !0 = distinct !{{!0, !1, !2, !3}}
        !1 = !{{!"llvm.loop.unroll.disable"}}
        !2 = !{{!"llvm.loop.vectorize.width", i32 {lanes}}}
        !3 = !{{!"llvm.loop.interleave.count", i32 1}}"#
    );
    let example = Module::assemble(module.context, &text)?;
    let hinted = example.functions()[0].instructions()[0];
    // The hints count only on the branch that ends a loop's body.
    let branches = function.blocks().into_iter().filter(|block| block.successors().count() == 1);
    branches.for_each(|block| block.terminator().copy_loop_hints(hinted));
    Ok(())
}

/// Gives each call of `is_in_vector` its answer.
fn say_which_are_in(module: &Module<'_>, forms: &[Value]) {
    for call in markers::calls(module, symbol!(is_in_vector)) {
        call.supersede(call.ty().constant(forms.contains(&call.function()).into()));
    }
}

impl Function {
    /// Names vector forms at each call that can use one, and gives their entries.
    fn offer(&self, module: &Module<'_>) -> Vec<Value> {
        let lane_bytes = module.context.size_of(self.scalar.signature().parts()[0]) as u32;
        let (mut entries, mut mappings) = (Vec::new(), HashMap::new());
        for call in markers::calls(module, &self.declaration) {
            let processor = PROCESSOR.map(|key| call.function().text_attribute(key));
            let Some(bytes) = processor[1].as_deref().and_then(vector_bytes) else { continue };
            let mapping = mappings.entry(processor.clone()).or_insert_with(|| {
                // A loop that also loads or stores 64 bits gets only that many lanes.
                let fits = |form: &&Form| (bytes / 8..=bytes / lane_bytes).contains(&form.lanes);
                let names = self.forms.iter().filter(fits).map(|form| {
                    let entry = self.entry(module, form, &processor);
                    entries.push(entry);
                    format!("_ZGV_LLVM_N{}vvvv_{}({})", form.lanes, self.declaration, entry.name())
                });
                Vec::from_iter(names).join(",")
            });
            let attribute = Attribute::Text("vector-function-abi-variant", mapping);
            call.add_attributes(module.context, Place::Function, &[attribute]);
        }
        entries
    }

    /// A function on vectors that calls `form`.
    fn entry(&self, module: &Module<'_>, form: &Form, processor: &[Option<String>; 3]) -> Value {
        let context = module.context;
        let vector = self.scalar.signature().parts()[0].vector(form.lanes);
        let name = format!("{}.{}", self.declaration, form.lanes);
        let entry = module.add_function(&name, vector.function(&[vector; 4]));
        let mut processor = processor.clone();
        // On AMD's processors and on many of Intel's, a gather is slower than a load for each lane.
        processor[1].iter_mut().for_each(|features| *features += ",+prefer-no-gather");
        for (key, value) in PROCESSOR.into_iter().zip(processor) {
            let attribute = value.as_deref().map(|value| Attribute::Text(key, value));
            entry.add_attributes(context, Place::Function, attribute.as_slice());
        }
        let (builder, _) = Builder::in_new_block(context, entry);
        // A lane whose thread does not make the call may hold poison.
        let operands = Vec::from_iter(entry.parameters().into_iter().map(|it| builder.freeze(it)));
        let result = builder.spill(context, vector, &[vector.zero()]);
        builder.call(form.function, &[builder.spill(context, vector, &operands), result]);
        builder.finish(builder.load(vector, result));
        entry
    }
}

/// The size of the vectors of an x86 with these features, if it has FMA.
fn vector_bytes(features: &str) -> Option<u32> {
    let has = |wanted: &str| features.split(',').any(|feature| feature == wanted);
    (has("+avx2") && has("+fma")).then(|| if has("+avx512f") { 64 } else { 32 })
}
