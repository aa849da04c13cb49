//! Finishes pending work before the process exits.

use super::{stream, workers};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

/// The process that has a handler registered, or zero.
/// cbindgen:ignore
static REGISTERED_BY: AtomicU32 = AtomicU32::new(0);

/// Registering as late as possible puts the handler before the destructors of the static objects that the work may use,
/// and before a driver's own shutdown. Work that those destructors submit registers it again.
pub fn finish_work_at_exit() {
    if REGISTERED_BY.load(Relaxed) == 0 && REGISTERED_BY.swap(std::process::id(), Relaxed) == 0 {
        // SAFETY: the C library runs the handler before it unloads this code.
        unsafe { libc::atexit(finish_work) };
    }
}

/// A command that still waits after this is held back by a host accessor that will never be released.
pub(crate) extern "C" fn finish_work() {
    // The child of a fork has none of the threads that would do the work.
    if REGISTERED_BY.load(Relaxed) == std::process::id() {
        workers::wait_until_idle();
        stream::finish_issued_work(|_| true);
        crate::timeline::write_finished_spans();
        REGISTERED_BY.store(0, Relaxed);
    }
}
