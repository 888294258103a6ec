//! Reduces the many forms of PTX's loads, stores and atomics to the few that `ptx_memory.h` has.

use super::text::Instruction;

/// They choose a cache, and change no value. With `cg` and `cv`, a load sees what other blocks write.
const HINTS: [&str; 8] = ["global", "weak", "nc", "ca", "cs", "lu", "wb", "wt"];
const ORDERS: [&str; 5] = ["relaxed", "acquire", "release", "acq_rel", "sc"];
/// Each scope, and its name in `membar`.
const SCOPES: [(&str, &str); 3] = [("cta", "cta"), ("gpu", "gl"), ("sys", "sys")];

pub fn is_shared_space(part: &str) -> bool {
    matches!(part, "shared" | "shared::cta")
}

/// Instructions that together do what this one does. An order becomes a fence before or after a
/// `volatile` access. The name of the shared space stays, since it changes what an address means.
pub fn simplified(mut instruction: Instruction) -> Vec<Instruction> {
    let Instruction { guard, parts, operands } = &mut instruction;
    let opcode = parts[0];
    if !matches!(opcode, "ld" | "ldu" | "st" | "atom" | "red" | "cp" | "prefetch" | "fence") {
        return vec![instruction];
    }
    let order = ORDERS.into_iter().find(|it| parts.contains(it));
    let scope = SCOPES.iter().find(|it| parts.contains(&it.0)).map_or("gl", |it| it.1);
    let fence = Instruction { guard: *guard, parts: vec!["membar", scope], operands: Vec::new() };
    let is_atomic = matches!(opcode, "atom" | "red");
    let is_dropped = |part: &str| {
        let is_scope = SCOPES.iter().any(|it| it.0 == part) && !(is_atomic && part == "sys");
        let is_hint = HINTS.contains(&part) || part.starts_with("L1::") || part.starts_with("L2::");
        is_scope || is_hint || ORDERS.contains(&part) || part == "cg" && opcode != "ld"
    };
    parts.retain(|part| !is_dropped(part));
    parts.iter_mut().filter(|it| **it == "cg").for_each(|it| *it = "cv");
    match opcode {
        "fence" if parts.len() == 1 => return vec![fence],
        "ld" | "st" if order.is_some() => parts.insert(1, "volatile"),
        "ldu" => parts[0] = "ld",
        "red" => {
            parts[0] = "atom";
            operands.insert(0, "_");
        }
        // All the bytes are read, unless a fourth operand says otherwise.
        "cp" if let [_, _, bytes] = operands[..] => operands.push(bytes),
        _ => {}
    }
    let fence_if = |name| (order == Some(name) || order == Some("acq_rel")).then(|| fence.clone());
    fence_if("release").into_iter().chain([instruction]).chain(fence_if("acquire")).collect()
}
