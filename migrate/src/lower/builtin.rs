//! The functions and variables that CUDA provides, apart from its math.

use gpu_math_intrinsics::math::FunctionInfo;

use super::convert::to_usize;
use super::function::Lowering;
use super::narrow::fp8_conversion;
use super::text::string_bytes;
use super::usage::{Access, Call};
use super::value::Value;
use crate::clang::Node;
use crate::error::{Outcome, refuse};
use crate::rust::syntax::Expr;
use crate::source::decode;
use crate::types::Type;

/// Each index, its name in `thread`, and its least value and greatest values along x, y and z.
const INDICES: [(&str, &str, i128, [i128; 3]); 4] = [
    ("threadIdx", "thread_idx", 0, [1023, 1023, 63]),
    ("blockDim", "block_dim", 1, [1024, 1024, 64]),
    ("blockIdx", "block_idx", 0, [0x7fff_fffe, 0xfffe, 0xfffe]),
    ("gridDim", "grid_dim", 1, [0x7fff_ffff, 0xffff, 0xffff]),
];
const AXES: [&str; 3] = ["x", "y", "z"];

/// Functions with a counterpart: its path, its parameters and its result. `b` is `bool`, `u` is
/// `u32`, and `_` is the type that C++ has.
const COUNTERPARTS: &[(&str, &str, &str, char)] = &[
    ("__syncthreads", "thread::sync_threads", "", '_'),
    ("__syncthreads_count", "thread::sync_threads_count", "b", 'u'),
    ("__syncthreads_and", "thread::sync_threads_and", "b", 'b'),
    ("__syncthreads_or", "thread::sync_threads_or", "b", 'b'),
    ("__threadfence_block", "thread::block_fence", "", '_'),
    ("__threadfence", "thread::device_fence", "", '_'),
    ("__threadfence_system", "thread::system_fence", "", '_'),
    ("__syncwarp", "warp::sync_warp", "u", '_'),
    ("__activemask", "warp::activemask", "", 'u'),
    ("__lane_id", "warp::lane_id", "", 'u'),
    ("__ballot_sync", "warp::warp_vote_ballot", "ub", 'u'),
    ("__all_sync", "warp::warp_vote_all", "ub", 'b'),
    ("__any_sync", "warp::warp_vote_any", "ub", 'b'),
    ("__shfl_sync", "shfl_sync", "u_uu", '_'),
    ("__shfl_up_sync", "shfl_up_sync", "u_uu", '_'),
    ("__shfl_down_sync", "shfl_down_sync", "u_uu", '_'),
    ("__shfl_xor_sync", "shfl_xor_sync", "u_uu", '_'),
    ("__assert", "assert!", "b", '_'),
    ("clock64", "clock64", "", '_'),
    ("__rough_rsqrt", "rough_rsqrt", "_", '_'),
    ("__rough_rsqrt_ftz", "rough_rsqrt_ftz", "_", '_'),
];
/// The functions of `cuda_c` that have CUDA's names and types.
const INTEGER_FUNCTIONS: &str = "mul24 umul24 mulhi umulhi mul64hi umul64hi hadd rhadd uhadd urhadd sad usad \
    byte_perm funnelshift_l funnelshift_r ffs ffsll dp4a_signed dp4a_unsigned";

impl<'a> Lowering<'_, 'a> {
    /// `threadIdx.x` and its kin.
    pub fn thread_index(&self, base: &Node, axis: &str) -> Option<Value> {
        let variable = self.index.get(base.named()?).filter(|it| self.index.is_builtin(it))?;
        self.index_along(variable.name(), axis)
    }

    fn index_along(&self, variable: &str, axis: &str) -> Option<Value> {
        let (_, name, least, greatest) = INDICES.iter().find(|it| it.0 == variable)?;
        let greatest = greatest[AXES.iter().position(|known| *known == axis)?];
        Some(
            Value::new(Expr::call(format!("thread::{name}_{axis}"), []), Type::U32)
                .within(*least, greatest),
        )
    }

    pub fn builtin_variable(&mut self, variable: &'a Node) -> Outcome<Option<Value>> {
        if !self.index.is_builtin(variable) {
            return Ok(None);
        }
        if variable.name() == "warpSize" {
            return Ok(Some(
                Value::new(Expr::Path("warp::WARP_SIZE").cast(&Type::U32, "i32"), Type::I32)
                    .within(32, 32),
            ));
        }
        let parts: Option<Vec<_>> = AXES
            .iter()
            .map(|axis| Some(((*axis).to_owned(), self.index_along(variable.name(), axis)?.expr)))
            .collect();
        match (parts, self.types.of(variable, variable).map(|it| it.ty)) {
            (Some(parts), Ok(Type::Record(id))) => {
                Ok(Some(Value::new(self.record_value(id, parts)?, Type::Record(id))))
            }
            _ => Ok(None),
        }
    }

    /// A call of one of clang's own functions, or through a pointer.
    pub fn clang_builtin(&mut self, node: &'a Node) -> Outcome<Value> {
        let mut name = "";
        node.inner[0].walk(&mut |part| name = part.link("referencedDecl").map_or(name, Node::name));
        match name {
            "__builtin_inf" | "__builtin_huge_val" => Ok(Value::float(f64::INFINITY, 64)),
            "__builtin_inff" | "__builtin_huge_valf" => Ok(Value::float(f64::INFINITY, 32)),
            "__builtin_nan" => Ok(Value::float(f64::NAN, 64)),
            "__builtin_nanf" => Ok(Value::float(f64::NAN, 32)),
            "__builtin_expect" | "__builtin_assume_aligned" => {
                let value = self.value(&node.inner[1])?;
                self.convert(value, &self.type_of(node)?)
            }
            "__builtin_assume" => Ok(Value::new(Expr::Tuple(Vec::new()), Type::Void)),
            "__builtin_unreachable" => Ok(Value::new(Expr::call("unreachable!", []), Type::Void)),
            _ if name.starts_with("__") => refuse!("`{name}` is not supported"),
            _ => refuse!("calls through function pointers are not supported"),
        }
    }

    pub fn builtin(&mut self, node: &'a Node, call: &Call<'a>) -> Outcome<Value> {
        let (name, result) = (call.callee.name(), self.type_of(node)?);
        let arguments: Vec<_> =
            (0..call.arguments.len()).map(|it| self.argument(call, it)).collect::<Outcome<_>>()?;
        if let Some((_, path, parameters, returned)) = COUNTERPARTS.iter().find(|it| it.0 == name) {
            let ty = |letter| {
                [('b', Type::Bool), ('u', Type::U32)]
                    .into_iter()
                    .find(|it| it.0 == letter)
                    .map_or(result.clone(), |it| it.1)
            };
            let mut operands = Vec::new();
            for (argument, letter) in arguments.iter().zip(parameters.chars()) {
                let operand = self.value_as(argument, &ty(letter))?;
                operands.push(if letter == '_' { operand.anchored() } else { operand });
            }
            let range = (name == "__lane_id").then_some((0, 31));
            return self.convert(
                Value { expr: Expr::call(*path, operands), ty: ty(*returned), range },
                &result,
            );
        }
        if let Some((object, is_pointer)) = call.object {
            if name == "__grid_sync" {
                refuse!("synchronising a whole grid is not supported");
            }
            let half = if is_pointer {
                self.pointee(object, Access::Read)?
            } else {
                self.place(object, Access::Read)?
            };
            let half = self.load(half)?;
            let expr = match result {
                Type::Record(raw) => {
                    self.record_value(raw, vec![("x".to_owned(), half.expr.method("to_bits", []))])?
                }
                _ => self.half_to_float(object, half),
            };
            return Ok(Value::new(expr, result));
        }
        if let Some(value) = self.memory_function(name, &arguments, &result)? {
            return Ok(value);
        }
        match name {
            "__refuse" => {
                let literal =
                    arguments[0].cast_operand("ArrayToPointerDecay").unwrap_or(arguments[0]);
                refuse!("{}", decode(&string_bytes(literal)?))
            }
            "printf" => return self.printf(&arguments),
            "nan" | "nanf" if result.is_float() => {
                return Ok(Value::float(f64::NAN, if name == "nan" { 64 } else { 32 }));
            }
            "__trap" => {
                return Ok(Value::new(
                    Expr::call("panic!", [Expr::Text("trap".to_owned())]),
                    Type::Void,
                ));
            }
            "__grid_sync" => refuse!("synchronising a whole grid is not supported"),
            "malloc" | "free" => {
                refuse!("`{name}`, other than for one local pointer, is not supported")
            }
            _ if name.starts_with("surf") => return self.surface(name, &arguments, result),
            _ if name.starts_with("tex") => return self.sample(name, &arguments, result),
            _ => {}
        }
        let (outputs, inputs): (Vec<_>, Vec<_>) =
            arguments.into_iter().partition(|it| it.type_text().ends_with('*'));
        let operands: Vec<_> =
            inputs.into_iter().map(|it| self.value(it)).collect::<Outcome<_>>()?;
        let half = |ty: &Type| matches!(ty, Type::Record(id) if self.types.record(*id).is_ok_and(|it| it.is_half()));
        match () {
            _ if name.starts_with("make_") => {
                Ok(Value::new(Expr::call(name, operands.into_iter().map(|it| it.expr)), result))
            }
            _ if half(&result) && name.trim_start_matches('_').starts_with('h')
                || name.contains("ushort") =>
            {
                self.half_function(name, operands, result)
            }
            _ if name.starts_with("__f8") => Ok(fp8_conversion(name, operands, result)),
            _ if result.int().is_some() && operands.iter().all(|it| it.ty.int().is_some()) => {
                self.integer_function(name, operands, result)
            }
            _ => self.math(name, operands, &outputs, result),
        }
    }

    fn memory_function(
        &mut self,
        name: &str,
        arguments: &[&'a Node],
        result: &Type,
    ) -> Outcome<Option<Value>> {
        let bytes = |this: &mut Self, node, is_const| {
            let pointer = this.value(node)?;
            this.convert(pointer, &Type::U8.pointer(is_const)).map(|it| it.expr)
        };
        let value = match (name, arguments) {
            ("__ldg" | "__ldca" | "__ldcs" | "__ldlu" | "__ldcg" | "__ldcv", [pointer]) => {
                let place = self.pointee(pointer, Access::Read)?;
                // The last two pass the cache by, to see what other blocks have written.
                if !name.ends_with("cg") && !name.ends_with("cv") {
                    return self.load(place).map(Some);
                }
                Value::new(self.address(place)?.expr.method("read_volatile", []), result.clone())
            }
            ("__stwb" | "__stcs" | "__stcg" | "__stwt", [pointer, value]) => {
                let place = self.pointee(pointer, Access::Write)?;
                let value = self.value_as(value, &place.ty)?;
                return Ok(Some(Value::new(self.store(place, value)?, Type::Void)));
            }
            ("__shared_address", [pointer]) => {
                Value::new(Expr::call("shared_address", [bytes(self, pointer, true)?]), Type::U32)
            }
            ("__from_shared_address", [address]) => {
                let pointer =
                    Expr::call("from_shared_address", [self.value_as(address, &Type::U32)?]);
                self.convert(Value::new(pointer, Type::U8.pointer(false)), result)?
            }
            ("memcpy", [to, from, count]) => {
                let (to, from, count) = (
                    bytes(self, to, false)?,
                    bytes(self, from, true)?,
                    to_usize(self.value(count)?),
                );
                Value::new(to.method("copy_from_nonoverlapping", [from, count]), Type::Void)
            }
            ("memset", [to, byte, count]) => {
                let (to, byte, count) = (
                    bytes(self, to, false)?,
                    self.value_as(byte, &Type::U8)?,
                    to_usize(self.value(count)?),
                );
                Value::new(to.method("write_bytes", [byte, count]), Type::Void)
            }
            (_, &[length, components])
                if let Some(info) = FunctionInfo::named(name)
                    && info.parameters == ["&[F]"] =>
            {
                return self.of_vector(info, [length, components], result).map(Some);
            }
            (_, [pointer, operands @ ..]) if self.is_checked && name.starts_with("atomic") => {
                return self.checked_atomic(name, pointer, operands, result).map(Some);
            }
            (_, [pointer, operands @ ..])
                if name.starts_with("atomic")
                    || matches!(name, "__cas_system" | "__atomicLoad") =>
            {
                let mut all = vec![self.value_as(pointer, &result.clone().pointer(false))?];
                for operand in operands {
                    all.push(self.value_as(operand, result)?);
                }
                let path = match name
                    .trim_start_matches('_')
                    .strip_prefix("atomic")
                    .map(|it| it.trim_end_matches("_block"))
                {
                    Some(operation) => format!("atomic::raw::{}", operation.to_lowercase()),
                    None => format!("cas_system_{}", result.primitive_name().unwrap_or_default()),
                };
                Value::new(Expr::call(path, all), result.clone())
            }
            _ => return Ok(None),
        };
        self.require_unsafe("it passes a raw pointer to a function of CUDA");
        Ok(Some(value))
    }

    fn integer_function(
        &mut self,
        name: &str,
        mut operands: Vec<Value>,
        result: Type,
    ) -> Outcome<Value> {
        let bare = name.trim_start_matches('_');
        if INTEGER_FUNCTIONS.split_whitespace().any(|known| known == bare) {
            return Ok(Value::new(
                Expr::call(bare, operands.into_iter().map(|it| it.expr)),
                result,
            ));
        }
        let first = operands.remove(0);
        let count =
            |method| Value::new(first.expr.clone().method(method, []), Type::U32).within(0, 64);
        match bare {
            "popc" | "popcll" => self.convert(count("count_ones"), &result),
            "clz" | "clzll" => self.convert(count("leading_zeros"), &result),
            "brev" | "brevll" => Ok(Value::new(first.expr.method("reverse_bits", []), result)),
            "abs" | "labs" | "llabs" => Ok(Value::new(first.expr.method("abs", []), result)),
            _ if bare.ends_with("min") || bare.ends_with("max") => {
                let (a, b) =
                    (self.convert(first, &result)?, self.convert(operands.remove(0), &result)?);
                let (method, pick): (_, fn(i128, i128) -> i128) =
                    if bare.ends_with("min") { ("min", i128::min) } else { ("max", i128::max) };
                let (least, greatest) =
                    (pick(a.bounds().0, b.bounds().0), pick(a.bounds().1, b.bounds().1));
                Ok(Value::new(a.expr.method(method, [b.expr]), result).within(least, greatest))
            }
            _ => refuse!("`{name}` is not supported"),
        }
    }
}
