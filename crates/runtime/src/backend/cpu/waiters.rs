//! The threads that wait for a stream.

use parking_lot::{Condvar, Mutex};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};

#[derive(Default)]
pub struct Waiters {
    present: AtomicUsize,
    asleep: AtomicUsize,
    lock: Mutex<()>,
    woken: Condvar,
}

impl Waiters {
    pub fn count(&self) -> usize {
        self.present.load(Relaxed)
    }

    pub fn count_in_during(&self, wait: impl FnOnce()) {
        self.present.fetch_add(1, Relaxed);
        wait();
        self.present.fetch_sub(1, Relaxed);
    }

    /// Whoever makes `is_needed` true must then call [`Self::wake`].
    pub fn sleep_unless(&self, is_needed: impl FnOnce() -> bool) {
        let mut lock = self.lock.lock();
        self.asleep.fetch_add(1, SeqCst);
        if !is_needed() {
            self.woken.wait(&mut lock);
        }
        self.asleep.fetch_sub(1, SeqCst);
    }

    pub fn wake(&self) {
        if self.asleep.load(SeqCst) != 0 {
            let _lock = self.lock.lock();
            self.woken.notify_all();
        }
    }
}
