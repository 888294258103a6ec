//! The primitives as GPU instructions. `compiler/src/lower/symbols.rs` defines the symbols.

use core::fmt::{self, Write};
use core::mem::MaybeUninit;

use bytemuck::Pod;
use gpu_math_protocol::symbol;

use super::{Scope, Shuffle};
use crate::Dim3;
use crate::kernel::fragments::Sums;
use crate::policy::{Policy, Rounding};

macro_rules! builtin {
    ($family:ident $($name:literal)* ($($operand:ident: $type:ty),*) $(-> $result:ty)?) => {{
        // SAFETY: the compiler defines the symbol with these types, and it touches no memory.
        unsafe extern "C" {
            #[link_name = concat!(symbol!($family), $($name),*)]
            safe fn builtin($($operand: $type),*) $(-> $result)?;
        }
        builtin($($operand),*)
    }};
}

macro_rules! registers {
    ($($function:ident = $register:literal;)*) => {$(
        #[inline]
        pub fn $function() -> Dim3 {
            Dim3 {
                x: builtin!(llvm "nvvm.read.ptx.sreg." $register ".x" () -> u32),
                y: builtin!(llvm "nvvm.read.ptx.sreg." $register ".y" () -> u32),
                z: builtin!(llvm "nvvm.read.ptx.sreg." $register ".z" () -> u32),
            }
        }
    )*};
}

registers! {
    thread_idx = "tid";
    block_idx = "ctaid";
    block_dim = "ntid";
    grid_dim = "nctaid";
}

#[inline]
pub fn index_in_block() -> u32 {
    let (thread, size) = (thread_idx(), block_dim());
    thread.x + size.x * (thread.y + size.y * thread.z)
}

#[inline]
pub fn index() -> usize {
    crate::block::index() * crate::block::size() + index_in_block() as usize
}

/// Whether no thread owns a second item of a `Disjoint`. `cuda/tuning.rs` makes it true where it knows so.
#[inline]
pub fn is_covered() -> bool {
    builtin!(is_covered() -> u32) != 0
}

/// Starts to read a scalar that the kernel may read later. See `compiler/src/lower/early.rs`.
#[inline]
pub fn read_early<T: Pod>(element: &T) {
    if const { size_of::<T>() == 4 && align_of::<T>() == 4 } {
        let bits = bytemuck::cast(*element);
        builtin!(read "u32"(bits: u32));
    } else if const { size_of::<T>() == 8 && align_of::<T>() == 8 } {
        let bits = bytemuck::cast(*element);
        builtin!(read "u64"(bits: u64));
    }
}

/// A GPU runs the other threads while one spins.
#[inline]
pub fn before_atomic() {}

/// Rests between two looks at a word that many blocks wait for, since the looks delay its writer.
#[inline]
pub fn back_off() {
    builtin!(effectful "nanosleep.u32 300;"())
}

/// Whether this kernel checks that its threads meet, which is a constant. Call it at each meeting: a
/// kernel has the checks if only some threads of a block may reach one of these calls.
#[inline]
pub fn checks_meeting() -> bool {
    builtin!(meeting());
    builtin!(checks_meetings() -> u32) != 0
}

// `bar.sync` is undefined unless a warp's lanes are at one instruction, and the optimised MIR of
// `core` may copy a call onto two paths. `barrier.sync` has no such rule.
#[inline]
pub fn barrier() {
    builtin!(effectful "barrier.sync 0;"())
}

#[inline]
pub fn barrier_count(predicate: bool) -> u32 {
    let predicate = u32::from(predicate);
    builtin!(
        effectful "{ .reg .pred p; setp.ne.u32 p, $1, 0; barrier.red.popc.u32 $0, 0, p; }"
        (predicate: u32) -> u32
    )
}

#[inline]
pub fn fence(scope: Scope) {
    match scope {
        Scope::Block => builtin!(llvm "nvvm.membar.cta"()),
        Scope::Device => builtin!(llvm "nvvm.membar.gl"()),
        Scope::System => builtin!(llvm "nvvm.membar.sys"()),
    }
}

#[inline]
pub fn shuffle(kind: Shuffle, mask: u32, value: u32, lane: u32, width: u32) -> u32 {
    // The high byte masks the lane bits that name a segment, and the low one is its last lane.
    let bounds = (32 - width) << 8 | if matches!(kind, Shuffle::Up) { 0 } else { 31 };
    macro_rules! shuffle {
        ($mode:literal) => {
            builtin!(
                llvm "nvvm.shfl.sync." $mode ".i32"
                (mask: u32, value: u32, lane: u32, bounds: u32) -> u32
            )
        };
    }
    match kind {
        Shuffle::Index => shuffle!("idx"),
        Shuffle::Up => shuffle!("up"),
        Shuffle::Down => shuffle!("down"),
        Shuffle::Xor => shuffle!("bfly"),
    }
}

#[inline]
pub fn ballot(mask: u32, predicate: bool) -> u32 {
    builtin!(llvm "nvvm.vote.ballot.sync" (mask: u32, predicate: bool) -> u32)
}

#[inline]
pub fn sync_warp(mask: u32) {
    builtin!(llvm "nvvm.bar.warp.sync" (mask: u32))
}

#[inline]
pub fn active_lanes() -> u32 {
    builtin!(llvm "nvvm.activemask" () -> u32)
}

/// The lanes in `mask` that have not returned, if they all give the same `value`, and otherwise 0.
#[inline]
pub fn common_lanes(mask: u32, value: u32) -> u32 {
    builtin!(effectful "match.all.sync.b32 $0, $1, $2;" (value: u32, mask: u32) -> u32)
}

/// No instruction. LLVM moves no load or store past it, and so cannot merge those that come before it
/// with the ones at the end of another branch.
#[inline]
pub fn pin_accesses() {
    builtin!(effectful "{ }"())
}

/// `value`. LLVM computes anew whatever depends on it, and so holds no registers for that until then.
#[inline]
pub fn afresh(value: usize) -> usize {
    builtin!(effectful "mov.u64 $0, $1;"(value: usize) -> usize)
}

/// Whether `cuda/mma.rs` has turned [`mma`] on for this GPU.
#[inline]
pub fn has_mma() -> bool {
    builtin!(has_mma() -> u32) != 0
}

/// The tensor instruction, for a whole warp at one call. Unless it is on, it gives any bits.
#[inline]
pub fn mma<P: Policy>([a0, a1]: [f64; 2], b: f64, mut sums: Sums) -> Sums {
    let ([[c0, c1], [c2, c3]], results) = (sums, &mut sums);
    macro_rules! rounded {
        ($suffix:literal) => {
            builtin!(mma $suffix (results: &mut Sums, a0: f64, a1: f64, b: f64, c0: f64, c1: f64, c2: f64, c3: f64))
        };
    }
    match const { P::ROUNDING } {
        Rounding::Nearest => rounded!("rn"),
        Rounding::TowardZero => rounded!("rz"),
        Rounding::Up => rounded!("rp"),
        Rounding::Down => rounded!("rm"),
    }
    sums
}

/// The compiler needs the operands as constants, so this must be inlined.
#[inline(always)]
pub fn shared(key: &'static u8, size: usize, align: usize) -> *mut u8 {
    builtin!(shared(key: &u8, size: usize, align: usize) -> *mut u8)
}

#[inline]
pub fn dynamic_shared() -> (*mut u8, usize) {
    let size = builtin!(pure "mov.u32 $0, %dynamic_smem_size;" () -> u32);
    (builtin!(dynamic_shared() -> *mut u8), size as usize)
}

/// A load that may race. `compiler/src/lower/races.rs` says why it is defined.
///
/// # Safety
/// `place` must be aligned and valid for reads.
#[inline]
pub unsafe fn load<T: Pod>(place: *const T) -> T {
    // SAFETY: the caller's promise. Bytes that race are not initialised, which this type allows.
    let mut value = unsafe { place.cast::<MaybeUninit<T>>().read() };
    macro_rules! freeze_in_pieces {
        ($word:ident, $bits:literal) => {{
            let freeze = |index: usize| {
                // SAFETY: the piece is within `value`, which is at least this aligned.
                let piece = unsafe { &mut *value.as_mut_ptr().cast::<MaybeUninit<$word>>().add(index) };
                let bits = *piece;
                piece.write(builtin!(freeze $bits (bits: MaybeUninit<$word>) -> $word));
            };
            each_index(size_of::<T>() / size_of::<$word>(), freeze)
        }};
    }
    match const { align_of::<T>() } {
        1 => freeze_in_pieces!(u8, 8),
        2 => freeze_in_pieces!(u16, 16),
        8 => freeze_in_pieces!(u64, 64),
        _ => freeze_in_pieces!(u32, 32),
    }
    // SAFETY: every byte now has a value, and any bits are a `T`.
    unsafe { value.assume_init() }
}

/// One piece needs no loop, so a scalar is in a register before any loop is unrolled.
#[inline(always)]
fn each_index(count: usize, mut visit: impl FnMut(usize)) {
    if count == 1 { visit(0) } else { (0..count).for_each(visit) }
}

/// # Safety
/// `place` must be aligned and valid for writes.
#[inline]
pub unsafe fn store<T: Pod>(place: *mut T, value: T) {
    // SAFETY: the caller's promise. In LLVM and PTX, a store that races affects only what loads give.
    unsafe { place.write(value) }
}

/// LLVM tells which memory a pointer leads to, but not within assembly. With no space in the
/// instruction, `ptxas` would emit a loop for each space, and wait for a result that nothing uses.
macro_rules! atomics {
    ($($function:ident: $operation:literal, $type:ty;)*) => {$(
        /// # Safety
        /// `place` must be aligned and valid, in global or shared memory.
        #[inline]
        pub unsafe fn $function(place: *mut $type, value: $type) -> $type {
            macro_rules! within {
                ($space:literal) => {
                    builtin!(
                        effectful "{ .reg .u64 at; cvta.to." $space ".u64 at, $1; atom." $space "."
                        $operation " $0, [at], $2; }" (place: *mut $type, value: $type) -> $type
                    )
                };
            }
            let is_shared = builtin!(llvm "nvvm.isspacep.shared" (place: *mut $type) -> bool);
            if is_shared { within!("shared") } else { within!("global") }
        }
    )*};
}

atomics! {
    hardware_add_f32: "add.f32", f32;
    hardware_add_f64: "add.f64", f64;
    count_up: "inc.u32", u32;
    count_down: "dec.u32", u32;
}

/// Collects text, so that a line from one thread is not mixed with another's.
struct Line {
    bytes: [u8; 256],
    len: usize,
}

impl Line {
    fn flush(&mut self) {
        unsafe extern "C" {
            fn vprintf(format: *const u8, arguments: *const *const u8) -> i32;
        }
        self.bytes[self.len] = 0;
        // SAFETY: the format takes one string, and this one ends with a zero.
        unsafe { vprintf(c"%s".as_ptr().cast(), &self.bytes.as_ptr()) };
        self.len = 0;
    }
}

impl Write for Line {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for byte in text.bytes().filter(|&byte| byte != 0) {
            if self.len == self.bytes.len() - 1 {
                self.flush();
            }
            self.bytes[self.len] = byte;
            self.len += 1;
        }
        Ok(())
    }
}

/// Writes to the driver's buffer, which the host prints when it next waits.
#[inline(never)]
pub fn print(text: fmt::Arguments<'_>) {
    let mut line = Line { bytes: [0; _], len: 0 };
    line.write_fmt(text).expect("a formatting trait returned an error");
    line.flush();
}
