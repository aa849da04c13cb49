//! The worker threads.
//!
//! A worker is asleep (or not yet started), searching the streams for work, or busy. While one is searching, a launch
//! needs no system call. There is one worker for each core, but a thread that waits for a stream also works on it, so
//! the last worker is a spare: it is woken only when nobody waits, and it naps where the others spin.
//!
//! No wake-up is lost because each side writes its own state and then reads the other's, all in one total order.

use super::stream::Timeline;
use super::watch::Activity;
use parking_lot::Mutex;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, OnceLock};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

const STACK_BYTES: usize = 16 << 20;
const NAP: Duration = Duration::from_micros(50);

/// Gives each part a thread of its own, so that the parts can wait for each other, which the pool's workers cannot.
pub fn run_side_by_side(parts: u64, work: &(dyn Fn(u64) + Sync)) {
    thread::scope(|scope| {
        for part in 1..parts {
            let builder = thread::Builder::new().name("resycl-root".into()).stack_size(STACK_BYTES);
            if let Err(error) = builder.spawn_scoped(scope, move || work(part)) {
                // The parts that have started would wait forever.
                eprintln!("resycl: cannot start a thread for each work-group of a root group: {error}");
                std::process::abort();
            }
        }
        work(0);
    });
}

/// Polls for a while before a thread gives up and sleeps.
#[derive(Default)]
pub struct Spinner {
    start: Option<Instant>,
}

impl Spinner {
    const BEFORE_YIELDING: Duration = Duration::from_micros(20);
    const BEFORE_SLEEPING: Duration = Duration::from_micros(300);

    /// Puts off sleeping, but not yielding.
    fn prolong(&mut self) {
        self.start = Instant::now().checked_sub(Self::BEFORE_YIELDING);
    }

    /// Pauses, and says whether to poll again.
    pub fn spin(&mut self) -> bool {
        let elapsed = self.start.get_or_insert_with(Instant::now).elapsed();
        if elapsed < Self::BEFORE_YIELDING {
            (0..16).for_each(|_| std::hint::spin_loop());
        } else {
            thread::yield_now();
        }
        elapsed < Self::BEFORE_SLEEPING
    }
}

/// Why a thread works on a stream.
#[derive(Clone, Copy)]
pub enum Role {
    Waiter,
    Worker(&'static Pool, usize),
}

/// Keeps a worker out of the count of those that search.
pub struct Busy(&'static Pool);

impl Role {
    /// The share of each task that the thread starts on. The spare worker stands in for the waiter.
    pub fn home(self) -> usize {
        match self {
            Self::Waiter => 0,
            Self::Worker(_, index) => index + 1,
        }
    }

    pub fn begin_work(self) -> Option<Busy> {
        let Self::Worker(pool, _) = self else { return None };
        // Other streams may have counted on this worker.
        if pool.searching.fetch_sub(1, SeqCst) == 1 && pool.any_timeline(Timeline::needs_leader) {
            pool.ensure_searcher();
        }
        Some(Busy(pool))
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        self.0.searching.fetch_add(1, SeqCst);
    }
}

#[derive(Default)]
struct Worker {
    is_awake: AtomicBool,
    /// `None` if the system refused the thread. Waiters then do its part.
    thread: OnceLock<Option<Thread>>,
}

pub struct Pool {
    workers: Box<[Worker]>,
    searching: AtomicUsize,
    /// Every stream that has work, and some that lately had.
    timelines: Mutex<Vec<Arc<Timeline>>>,
    /// Changes with `timelines`, so that workers can search their own copies.
    version: AtomicUsize,
}

impl Pool {
    pub fn new(cores: usize) -> &'static Self {
        let workers = (0..cores).map(|_| Worker::default()).collect();
        Box::leak(Box::new(Self { workers, searching: 0.into(), timelines: Mutex::default(), version: 0.into() }))
    }

    pub fn cores(&self) -> usize {
        self.workers.len()
    }

    /// Makes sure that a stream's new work gets done even if nobody waits for it.
    pub fn announce(&'static self, timeline: &Arc<Timeline>) {
        if !timeline.is_listed.load(SeqCst) {
            self.list(timeline);
        }
        if self.searching.load(SeqCst) == 0 && timeline.needs_leader() {
            self.ensure_searcher();
        }
    }

    fn list(&self, timeline: &Arc<Timeline>) {
        const SHORT_LIST: usize = 8;
        let mut timelines = self.timelines.lock();
        if timelines.len() >= SHORT_LIST && timelines.len().is_power_of_two() {
            timelines.retain(|timeline| timeline.stays_listed());
        }
        if !timeline.is_listed.swap(true, SeqCst) {
            timelines.push(timeline.clone());
        }
        self.version.fetch_add(1, SeqCst);
    }

    fn any_timeline(&self, test: impl Fn(&Timeline) -> bool) -> bool {
        self.timelines.lock().iter().any(|timeline| test(timeline))
    }

    fn ensure_searcher(&'static self) {
        // If all are awake, the next to finish its work searches.
        (0..self.cores()).any(|index| self.wake(index));
    }

    /// Wakes a part of the first `count` workers. Each of them calls this in turn when it joins the task, as a `helper`,
    /// so no thread makes many system calls, and a short task starts few threads.
    pub fn wake_first(&'static self, count: usize, helper: Option<usize>) {
        const FAN_OUT: usize = 8;
        let first = helper.map_or(0, |index| (index + 1) * FAN_OUT);
        for index in first..count.min(first + FAN_OUT) {
            self.wake(index);
        }
    }

    /// Returns false if the worker was awake.
    fn wake(&'static self, index: usize) -> bool {
        let worker = &self.workers[index];
        if !self.mark_awake(worker) {
            return false;
        }
        let start = || {
            let builder = thread::Builder::new().name(format!("resycl-cpu-{index}")).stack_size(STACK_BYTES);
            builder.spawn(move || self.serve(index)).ok().map(|handle| handle.thread().clone())
        };
        match worker.thread.get_or_init(start) {
            Some(thread) => thread.unpark(),
            None => _ = self.searching.fetch_sub(1, SeqCst),
        }
        true
    }

    fn mark_awake(&self, worker: &Worker) -> bool {
        if worker.is_awake.load(SeqCst) {
            return false;
        }
        // Counted first, so that the worker cannot take itself out of the count before it is in.
        self.searching.fetch_add(1, SeqCst);
        let was_awake = worker.is_awake.swap(true, SeqCst);
        if was_awake {
            self.searching.fetch_sub(1, SeqCst);
        }
        !was_awake
    }

    fn serve(&'static self, index: usize) {
        super::kernel::prepare_thread();
        let is_spare = index + 1 == self.cores();
        let (mut timelines, mut version) = (Vec::new(), None);
        let mut spinner = Spinner::default();
        loop {
            let latest = Some(self.version.load(SeqCst));
            if version != latest {
                timelines.clone_from(&self.timelines.lock());
                version = latest;
            }
            let (role, mut is_in_use) = (Role::Worker(self, index), false);
            let mut serve = |timeline: &Arc<Timeline>| {
                timeline.help(role)
                    || match timeline.activity() {
                        Activity::Overdue(tasks) => timeline.try_to_lead(role, tasks),
                        activity => {
                            is_in_use |= activity == Activity::Seen;
                            false
                        }
                    }
            };
            if timelines.iter().any(&mut serve) {
                spinner = Spinner::default();
                continue;
            }
            // One searcher stays while launches go on, so that none of them has to wake it.
            let stays = is_in_use && self.searching.load(SeqCst) == 1;
            if is_spare && (stays || self.any_timeline(Timeline::needs_leader)) {
                thread::sleep(NAP);
            } else if stays {
                spinner.prolong();
            } else if is_spare || !spinner.spin() {
                self.sleep(&self.workers[index]);
                spinner = Spinner::default();
            }
        }
    }

    fn sleep(&self, worker: &Worker) {
        worker.is_awake.store(false, SeqCst);
        self.searching.fetch_sub(1, SeqCst);
        if self.any_timeline(Timeline::needs_thread) {
            self.mark_awake(worker);
        }
        while !worker.is_awake.load(SeqCst) {
            thread::park();
        }
    }
}
