//! The threads that run host work. Host tasks may block on each other, so there is no fixed number of them.

use parking_lot::{Condvar, Mutex, MutexGuard};
use std::cell::Cell;
use std::collections::VecDeque;
use std::time::Duration;

/// Beyond this many, a new thread first pauses, so that a flood of short jobs does not start a thread for each.
const PROMPT_THREADS: usize = 16;
const GROWTH_PAUSE: Duration = Duration::from_millis(2);
const IDLE_LIFETIME: Duration = Duration::from_secs(2);
/// What a C++ thread gets by default.
const STACK_BYTES: usize = 8 << 20;

struct Workers {
    jobs: VecDeque<Box<dyn FnOnce() + Send>>,
    threads: usize,
    busy: usize,
}

/// cbindgen:ignore
static WORKERS: Mutex<Workers> = Mutex::new(Workers { jobs: VecDeque::new(), threads: 0, busy: 0 });
/// cbindgen:ignore
static JOB_ADDED: Condvar = Condvar::new();
/// cbindgen:ignore
static JOB_DONE: Condvar = Condvar::new();

thread_local! {
    static IS_IN_JOB: Cell<bool> = const { Cell::new(false) };
}

pub fn spawn(job: impl FnOnce() + Send + 'static) {
    super::exit::finish_work_at_exit();
    let mut workers = WORKERS.lock();
    workers.jobs.push_back(Box::new(job));
    call_worker(&mut workers);
    // The system has refused even one thread.
    while workers.threads == 0 && run_job(&mut workers) {}
}

/// Sees to it that some thread is on its way to the first job. That thread does the same for the next.
fn call_worker(workers: &mut Workers) {
    if workers.busy < workers.threads {
        JOB_ADDED.notify_one();
        return;
    }
    let pause = if workers.threads < PROMPT_THREADS { Duration::ZERO } else { GROWTH_PAUSE };
    let thread = std::thread::Builder::new().name("resycl host".into()).stack_size(STACK_BYTES);
    workers.threads += usize::from(thread.spawn(move || work(pause)).is_ok());
}

fn work(pause: Duration) {
    std::thread::sleep(pause);
    let mut workers = WORKERS.lock();
    loop {
        while run_job(&mut workers) {}
        if JOB_ADDED.wait_for(&mut workers, IDLE_LIFETIME).timed_out() && workers.jobs.is_empty() {
            workers.threads -= 1;
            return;
        }
    }
}

fn run_job(workers: &mut MutexGuard<Workers>) -> bool {
    let Some(job) = workers.jobs.pop_front() else { return false };
    workers.busy += 1;
    if !workers.jobs.is_empty() {
        call_worker(workers);
    }
    let was_in_job = IS_IN_JOB.replace(true);
    MutexGuard::unlocked(workers, job);
    IS_IN_JOB.set(was_in_job);
    workers.busy -= 1;
    JOB_DONE.notify_all();
    true
}

/// Waits until no job is left, apart from the one that this thread may be in.
pub fn wait_until_idle() {
    let own = usize::from(IS_IN_JOB.get());
    JOB_DONE.wait_while(&mut WORKERS.lock(), |workers| !workers.jobs.is_empty() || workers.busy > own);
}
