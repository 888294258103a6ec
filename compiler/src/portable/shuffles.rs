//! The instructions that only move lanes.

use super::{Lanes, Site};
use crate::llvm::{Binary, Value};

pub fn translate(site: &Site<'_>, name: &str) -> Lanes {
    let build = &site.build;
    Some(match name {
        "pshuf.b" => {
            let (indices, zero) = (site.lanes(1), site.result.lane().zero());
            let picked = pick(site, &indices, site.lanes_in_half()).into_iter().zip(indices);
            picked.map(|(byte, index)| build.select(site.has_sign(index), zero, byte)).collect()
        }
        "vpermilvar.ps" => pick(site, &site.lanes(1), site.lanes_in_half()),
        // This one has its index in bit 1.
        "vpermilvar.pd" => {
            let indices =
                site.lanes(1).into_iter().map(|x| site.with_constant(Binary::ShiftRight, x, 1));
            pick(site, &Vec::from_iter(indices), site.lanes_in_half())
        }
        "permd" | "permps" => pick(site, &site.lanes(1), site.result.lane_count()? as usize),
        "insertps" => insert(site, site.immediate()? as usize),
        "ldu.dq" => {
            let vector = build.load(site.result, site.operands[0]);
            vector.set_alignment(1);
            build.lanes(site.module.context, vector)
        }
        _ => return None,
    })
}

/// Each index picks a lane of the first operand, from its own group of `group` lanes.
fn pick(site: &Site<'_>, indices: &[Value], group: usize) -> Vec<Value> {
    let lanes = indices.iter().enumerate().map(|(position, &index)| {
        let within = site.with_constant(Binary::And, index, group as u64 - 1);
        let index = site.with_constant(Binary::Or, within, (position / group * group) as u64);
        site.build.lane_at(site.operands[0], index)
    });
    lanes.collect()
}

/// From its top, the immediate has the lane to read, the lane to write, and a mask of lanes to clear.
fn insert(site: &Site<'_>, immediate: usize) -> Vec<Value> {
    let mut lanes = site.lanes(0);
    lanes[immediate >> 4 & 3] = site.lanes(1)[immediate >> 6 & 3];
    let clear = |(i, x): (usize, Value)| if immediate >> i & 1 == 0 { x } else { x.ty().zero() };
    lanes.into_iter().enumerate().map(clear).collect()
}
