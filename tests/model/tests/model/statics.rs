//! Statics that hold references, in the shapes that PTX has no plain way to write.

use gpu_math::prelude::*;

use crate::Outcome;

gpu_math_test_support::on_both_backends! {
    tests: references_may_form_cycles, references_may_be_packed, references_may_point_anywhere;
    kernels: anywhere
}

/// For a whole program, ptxas warns of each forward declaration.
#[test]
#[ignore = "needs ptxas"]
fn needs_ptxas_to_assemble_cycles() -> Outcome {
    for ptx in [cycles::PTX, packed::PTX] {
        gpu_math_test_support::assemble_with(ptx, "sm_70", &["--compile-only"])?;
    }
    Ok(())
}

struct State {
    value: u32,
    next: &'static State,
}

static EVEN: State = State { value: 3, next: &ODD };
static ODD: State = State { value: 4, next: &EVEN };
static ALONE: State = State { value: 5, next: &ALONE };
static RING: [State; 3] = [
    State { value: 6, next: &RING[2] },
    State { value: 7, next: &RING[0] },
    State { value: 8, next: &RING[1] },
];

/// Its slices are constants with no name, and each node is in several cycles.
struct Node(u32, &'static [&'static Node]);

static A: Node = Node(10, &[&A, &B, &C]);
static B: Node = Node(11, &[&C, &A]);
static C: Node = Node(12, &[&B, &C, &A]);

trait Chain: Sync {
    fn after(&self, steps: usize) -> u32;
}

struct Link(u32, &'static dyn Chain);

impl Chain for Link {
    fn after(&self, steps: usize) -> u32 {
        if steps == 0 { self.0 } else { self.1.after(steps - 1) }
    }
}

static PING: Link = Link(20, &PONG);
static PONG: Link = Link(21, &PING);

/// Nothing but its own address.
struct Itself(&'static Itself);

static ITSELF: Itself = Itself(&ITSELF);
static OTHER: Itself = Itself(&ITSELF);

#[kernel]
fn cycles(out: &mut Disjoint<[u32; 6]>) {
    for (steps, out) in out.owned() {
        let walk = |start: &State| (0..steps).fold(start, |state, _| state.next).value;
        let node = (0..steps).fold(&A, |node, step| node.1[(step + 1) % node.1.len()]);
        let last = (0..steps).fold(&OTHER, |it, _| it.0);
        let is_itself = core::ptr::eq(last, &ITSELF);
        *out = [
            walk(&EVEN),
            walk(&ALONE),
            walk(&RING[0]),
            node.0,
            PING.after(steps),
            is_itself.into(),
        ];
    }
}

fn references_may_form_cycles(device: &Device) -> Outcome {
    let mut out = device.zeros(4)?;
    cycles::launch(device, Grid::cover(4), &mut out)?;
    let expected =
        [[3, 5, 6, 10, 20, 0], [4, 5, 8, 11, 21, 1], [3, 5, 7, 12, 20, 1], [4, 5, 6, 11, 21, 1]];
    assert_eq!(out.to_vec()?, expected);
    Ok(())
}

#[repr(C, packed)]
struct Packed {
    tag: u8,
    number: &'static u32,
    function: fn(u32) -> u32,
    next: &'static Packed,
}

static NUMBERS: [u32; 3] = [100, 200, 300];
static PACKED: [Packed; 2] = [
    Packed { tag: 1, number: &NUMBERS[2], function: |n| n + 7, next: &PACKED[1] },
    Packed { tag: 2, number: &NUMBERS[0], function: |n| n * 3, next: &PACKED[0] },
];

/// Its references are whole words, but its alignment is 1.
#[repr(C, packed)]
struct Words(&'static u32, u64);

static WORDS: [Words; 2] = [Words(&NUMBERS[1], 1), Words(&400, 2)];

/// Its reference is aligned, but its size is not a whole number of words.
#[repr(C, packed)]
struct Ragged(&'static u32, [u8; 3]);

static RAGGED: [&Ragged; 2] = [&Ragged(&500, [1, 2, 3]), &Ragged(&600, [4, 5, 6])];

#[kernel]
fn packed(out: &mut Disjoint<[u32; 4]>) {
    for (i, out) in out.owned() {
        let Packed { number, function, next, .. } = PACKED[i];
        let (Words(word, add), &Ragged(ragged, bytes)) = (Words { ..WORDS[i] }, RAGGED[i]);
        *out =
            [function(*number), next.tag.into(), word + add as u32, ragged + u32::from(bytes[2])];
    }
}

fn references_may_be_packed(device: &Device) -> Outcome {
    let mut out = device.zeros(2)?;
    packed::launch(device, Grid::cover(2), &mut out)?;
    assert_eq!(out.to_vec()?, [[307, 2, 201, 503], [300, 1, 402, 606]]);
    Ok(())
}

#[test]
fn only_packed_references_need_a_later_driver() {
    assert!(packed::PTX.contains(".version 7.1") && cycles::PTX.contains(".version 6.3"));
}

struct Address(*const u32);

// SAFETY: it points to numbers that never change.
unsafe impl Sync for Address {}

#[repr(align(4096))]
struct Page(u32, &'static ());

static NOTHING: () = ();
static PAGES: [Page; 2] = [Page(1, &NOTHING), Page(2, &())];
static OUTSIDE: [(Address, isize); 2] = [
    (Address(NUMBERS.as_ptr().wrapping_sub(5)), 6),
    (Address(NUMBERS.as_ptr().wrapping_add(1 << 33)), 2 - (1 << 33)),
];
static MIXED: [Result<&str, (u8, u128)>; 2] = [Ok("text"), Err((9, 1 << 100))];

#[kernel]
fn anywhere(out: &mut Disjoint<[u32; 4]>) {
    for (i, out) in out.owned() {
        let (Address(address), offset) = OUTSIDE[i];
        // SAFETY: each offset leads back into `NUMBERS`.
        let number = unsafe { *address.wrapping_offset(offset) };
        let mixed =
            MIXED[i].map_or_else(|(_, wide)| wide.ilog2(), |text| text.as_bytes()[1].into());
        let is_nothing = core::ptr::eq(PAGES[0].1, &NOTHING);
        *out = [number, mixed, PAGES[i].0, is_nothing.into()];
    }
}

fn references_may_point_anywhere(device: &Device) -> Outcome {
    let mut out = device.zeros(2)?;
    anywhere::launch(device, Grid::cover(2), &mut out)?;
    assert_eq!(out.to_vec()?, [[200, u32::from(b'e'), 1, 1], [300, 100, 2, 1]]);
    Ok(())
}
