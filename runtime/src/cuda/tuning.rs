//! Edits that make PTX faster once the launch and the GPU are known. None changes a result.

use std::format;
use std::string::String;

use crate::{Dim3, Error, Grid};

/// What `compiler/src/lower/cold.rs` puts at the start of a `#[cold]` function.
const COLD: &str = "/* cold */";

/// What a launch has in common with most others of its kernel.
#[derive(Clone, Copy, Eq, PartialEq)]
pub struct Shape {
    threads: Dim3,
    /// Whether the blocks lie along x.
    is_line: bool,
    /// Whether no `owned()` gives a thread a second element, row or tile.
    is_covered: bool,
}

impl Shape {
    pub fn of(Grid { blocks, threads, .. }: Grid, is_covered: bool) -> Self {
        Self { threads, is_line: blocks.y == 1 && blocks.z == 1, is_covered }
    }

    /// Puts in constants, with which the driver drops index arithmetic and the loop over `owned()`.
    pub fn specialise(self, ptx: &str) -> String {
        let mut ptx = ptx.replace("0 /* is_covered */", if self.is_covered { "1" } else { "0" });
        let mut fix = |register: &str, axis: &str, value: u32| {
            ptx = ptx.replace(&format!(", %{register}.{axis};"), &format!(", {value};"));
        };
        for (axis, size) in [("x", self.threads.x), ("y", self.threads.y), ("z", self.threads.z)] {
            fix("ntid", axis, size);
            if size == 1 {
                fix("tid", axis, 0);
            }
            if self.is_line && axis != "x" {
                fix("nctaid", axis, 1);
                fix("ctaid", axis, 0);
            }
        }
        ptx
    }
}

/// Keeps `#[cold]` functions from costing a light kernel registers, and so threads in flight.
///
/// The driver gives a kernel the registers of its deepest call, and under a limit it spills the
/// caller's. But a function whose address is taken saves registers for itself, so only it pays.
/// `registers` compiles PTX, and tells how many its entry uses.
pub fn with_few_registers(
    ptx: String,
    registers: impl FnOnce(&str) -> Result<u32, Error>,
) -> Result<String, Error> {
    /// With the first, a GPU holds all the threads that it can. Past the last, the convention for
    /// such calls costs the kernel more registers than it saves.
    const LIMITS: [u32; 3] = [32, 40, 48];
    /// With no limit, the driver takes a few registers that it can do without.
    const SLACK: u32 = 2;

    let has_own_limit = ptx.contains("\n.minnctapersm ");
    let Some((head, body)) = split_at_entry_body(&ptx).filter(|_| !has_own_limit) else {
        return Ok(ptx);
    };
    let address =
        |(index, name)| format!(".visible .global .u64 gpu_math_cold_{index} = {name};\n");
    let addresses: String = cold_functions(&ptx).enumerate().map(address).collect();
    if addresses.is_empty() {
        return Ok(ptx);
    }
    let needed = registers(&(ptx.replace(COLD, "ret;") + &addresses))?;
    Ok(match LIMITS.into_iter().find(|&limit| needed <= limit + SLACK) {
        Some(limit) => format!("{head}\n.maxnreg {limit}{body}{addresses}"),
        None => ptx,
    })
}

fn split_at_entry_body(ptx: &str) -> Option<(&str, &str)> {
    let entry = ptx.find("\n.visible .entry ")?;
    Some(ptx.split_at(entry + ptx[entry..].find("\n{")?))
}

/// A function starts with a line such as `.func (.param .b64 result) name(`.
fn cold_functions(ptx: &str) -> impl Iterator<Item = &str> {
    let cold = ptx.split("\n.func ").skip(1).filter(|function| function.contains(COLD));
    cold.filter_map(|function| function.lines().next()?.rsplit_once('(')?.0.rsplit(' ').next())
}

#[cfg(test)]
mod tests {
    use super::*;

    const PTX: &str = "
.func  (.param .b64 func_retval0) _$rare(
.param .b64 x
)
{
/* cold */
}
.func _$usual()
{
}
.visible .entry kernel()
.maxntid 256
{
mov.u32 %r1, %ntid.x;
mov.u32 %r2, %ctaid.y;
mov.u32 %r3, %tid.z;
mov.u32 %r4, 0 /* is_covered */;
}
";

    #[test]
    fn only_what_the_shape_fixes_is_constant() {
        let values = |grid, is_covered| {
            let ptx = Shape::of(grid, is_covered).specialise(PTX);
            ptx.lines().filter_map(|line| Some(line.split_once(", ")?.1)).collect::<String>()
        };
        assert_eq!(values(Grid::new(9, 64), true), "64;0;0;1;");
        assert_eq!(values(Grid::new((9, 2), (8, 1, 2)), false), "8;%ctaid.y;%tid.z;0;");
    }

    #[test]
    fn only_a_light_kernel_is_limited() {
        let tuned = |ptx: &str, needed| with_few_registers(ptx.into(), |_| Ok(needed)).unwrap();
        let light = tuned(PTX, 35);
        assert!(light.contains(".maxntid 256\n.maxnreg 40\n{") && light.contains(COLD));
        assert!(light.ends_with("}\n.visible .global .u64 gpu_math_cold_0 = _$rare;\n"));
        assert_eq!(tuned(PTX, 51), PTX);
        let bounded = PTX.replace("256\n", "256\n.minnctapersm 2\n");
        assert_eq!(tuned(&bounded, 20), bounded);
    }
}
