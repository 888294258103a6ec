//! Ends a coroutine that overflows its stack, or that Rust aborts, without ending the process.
//!
//! Both arrive as signals. Any signal that is not one of these goes to the handler that we replaced.

use core::cell::Cell;
use core::ffi::{c_int, c_void};
use core::mem::{MaybeUninit, zeroed};
use core::ptr::{null, null_mut};
use std::boxed::Box;
use std::sync::OnceLock;

use corosensei::trap::{CoroutineTrapHandler, TrapHandlerRegs};
use libc::{SIGABRT, SIGSEGV, sigaction, siginfo_t, stack_t, ucontext_t};

use super::fiber::End;
use super::status::Status;

static REPLACED_FOR_SEGV: OnceLock<sigaction> = OnceLock::new();
static REPLACED_FOR_ABRT: OnceLock<sigaction> = OnceLock::new();

std::thread_local! {
    static RUNNING: Cell<Option<CoroutineTrapHandler<End>>> = const { Cell::new(None) };
    static EXPECTS_ABORT: Cell<bool> = const { Cell::new(false) };
    static SIGNAL_STACK: Option<SignalStack> = SignalStack::unless_present();
}

/// Readies this host thread to run coroutines.
pub fn prepare() {
    EXPECTS_ABORT.set(false);
    REPLACED_FOR_SEGV.get_or_init(|| handle(SIGSEGV));
    let _ = SIGNAL_STACK.try_with(|_| ());
}

/// Names the coroutine that this host thread is about to run.
#[inline]
pub fn watch(coroutine: Option<CoroutineTrapHandler<End>>) {
    RUNNING.set(coroutine);
}

/// Makes an abort end only the running coroutine, and says whether it will.
pub fn expect_abort() -> bool {
    EXPECTS_ABORT.set(true);
    REPLACED_FOR_ABRT.get_or_init(|| handle(SIGABRT));
    true
}

/// Returns the action that it replaces.
fn handle(signal: c_int) -> sigaction {
    // SAFETY: zeros are a valid `sigaction`, and the handler has the signature of `SA_SIGINFO`.
    unsafe {
        let (mut action, mut replaced): (sigaction, sigaction) = (zeroed(), zeroed());
        action.sa_sigaction = on_signal as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        sigaction(signal, &action, &mut replaced);
        replaced
    }
}

unsafe extern "C" fn on_signal(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    let is_ours = |coroutine: &CoroutineTrapHandler<End>| match signal {
        SIGABRT => EXPECTS_ABORT.replace(false),
        // The only part of a stack that can fault is its guard page.
        // SAFETY: the system passes the details of this signal.
        _ => coroutine.stack_ptr_in_bounds(unsafe { (*info).si_addr() }.addr()),
    };
    let Some(coroutine) = RUNNING.get().filter(is_ours) else {
        // SAFETY: these are the arguments of a handler.
        return unsafe { pass_on(signal, info, context) };
    };
    if Status::with_current(|status| status.can_abandon) != Some(true) {
        let message = "a gpu-math kernel has overflowed its stack, aborting\n";
        // SAFETY: the pointer and the length are those of a string.
        unsafe { libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len()) };
        std::process::abort();
    }
    let end = if signal == SIGABRT { End::Aborted } else { End::Overflowed };
    // SAFETY: the signal came from this coroutine, which may be abandoned. The system passes the
    // registers that it goes on with, and they are all set as corosensei asks.
    unsafe { redirect(&mut *context.cast(), coroutine.setup_trap_handler(move || end)) }
}

#[cfg(target_arch = "x86_64")]
fn redirect(
    context: &mut ucontext_t,
    TrapHandlerRegs { rip, rsp, rbp, rdi, rsi }: TrapHandlerRegs,
) {
    use libc::{REG_RBP, REG_RDI, REG_RIP, REG_RSI, REG_RSP};
    for (register, value) in
        [(REG_RIP, rip), (REG_RSP, rsp), (REG_RBP, rbp), (REG_RDI, rdi), (REG_RSI, rsi)]
    {
        context.uc_mcontext.gregs[register as usize] = value.cast_signed();
    }
}

#[cfg(target_arch = "aarch64")]
fn redirect(
    context: &mut ucontext_t,
    TrapHandlerRegs { pc, sp, x0, x1, x29, lr }: TrapHandlerRegs,
) {
    let machine = &mut context.uc_mcontext;
    (machine.pc, machine.sp) = (pc, sp);
    for (register, value) in [(0, x0), (1, x1), (29, x29), (30, lr)] {
        machine.regs[register] = value;
    }
}

/// # Safety
/// The arguments must be those that the system gave to our handler.
unsafe fn pass_on(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    type Plain = unsafe extern "C" fn(c_int);
    type Informed = unsafe extern "C" fn(c_int, *mut siginfo_t, *mut c_void);
    let replaced = if signal == SIGABRT { &REPLACED_FOR_ABRT } else { &REPLACED_FOR_SEGV };
    // Another thread is still storing it. A fault comes again when we return, and so does an abort.
    let Some(action) = replaced.get() else { return };
    // SAFETY: the system gave us this action, and its flags say which signature the handler has.
    unsafe {
        match action.sa_sigaction {
            libc::SIG_DFL | libc::SIG_IGN => {
                sigaction(signal, action, null_mut());
                libc::raise(signal);
            }
            handler if action.sa_flags & libc::SA_SIGINFO == 0 => {
                core::mem::transmute::<usize, Plain>(handler)(signal);
            }
            handler => core::mem::transmute::<usize, Informed>(handler)(signal, info, context),
        }
    }
}

/// Where the handler runs, since the coroutine's stack is full. Rust gives one to its own threads,
/// but not to those of a program in another language.
struct SignalStack(Box<[MaybeUninit<u8>]>);

impl SignalStack {
    const DISABLED: stack_t = stack_t { ss_sp: null_mut(), ss_flags: libc::SS_DISABLE, ss_size: 0 };

    fn current() -> stack_t {
        let mut current = Self::DISABLED;
        // SAFETY: this only writes to `current`.
        unsafe { libc::sigaltstack(null(), &mut current) };
        current
    }

    fn unless_present() -> Option<Self> {
        (Self::current().ss_flags & libc::SS_DISABLE != 0).then(|| {
            let mut own = Self(Box::new_uninit_slice(256 << 10));
            let stack =
                stack_t { ss_sp: own.0.as_mut_ptr().cast(), ss_flags: 0, ss_size: own.0.len() };
            // SAFETY: `drop` withdraws the memory before it is freed.
            unsafe { libc::sigaltstack(&stack, null_mut()) };
            own
        })
    }
}

impl Drop for SignalStack {
    fn drop(&mut self) {
        if Self::current().ss_sp == self.0.as_mut_ptr().cast() {
            // SAFETY: a thread may always go without a signal stack.
            unsafe { libc::sigaltstack(&Self::DISABLED, null_mut()) };
        }
    }
}
