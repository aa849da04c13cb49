//! Sharing one task among threads.
//!
//! The task is cut into one share for each thread. A thread starts on the same share each time, so data stays in its
//! cache from one kernel to the next, and then takes pieces of the other shares, which evens out divergent work.

use super::pool::{Pool, Role, Spinner};
use super::stopwatch::Stopwatch;
use super::waiters::Waiters;
use parking_lot::RwLock;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

/// Less work than this is not worth another thread's cache misses.
const PIECE_NANOSECONDS: f32 = 2_000.0;
/// Work that justifies taking the core that the submitting thread may still want.
const LONG_NANOSECONDS: f32 = 100_000.0;
const MIN_PIECES_PER_SHARE: u64 = 16;

type Work<'a> = dyn Fn(u64, u64) + Sync + 'a;

/// How long one item of a kind of task has lately taken.
pub struct Pace(AtomicU32);

impl Pace {
    pub const fn unknown() -> Self {
        Self(AtomicU32::new(f32::INFINITY.to_bits()))
    }

    fn nanoseconds(&self) -> f32 {
        f32::from_bits(self.0.load(Relaxed))
    }

    /// Rises at once and falls by halves, since expecting too little costs far more than expecting too much.
    fn record(&self, items: u64, start: Stopwatch) {
        let (measured, before) = (start.nanoseconds() / items as f32, self.nanoseconds());
        let pace = if before.is_finite() { measured.max(before / 2.0) } else { measured };
        self.0.store(pace.to_bits(), Relaxed);
    }
}

/// Counts granules. It has a cache line, and its prefetched neighbour, to itself.
#[repr(align(128))]
struct Share {
    next: AtomicU64,
    end: u64,
}

#[derive(Default)]
struct Job {
    /// Really borrowed from the leader, which takes it back under the write lock.
    work: Option<&'static Work<'static>>,
    shares: Vec<Share>,
    items: u64,
    granule: u64,
    min_piece: u64,
    max_piece: u64,
}

impl Job {
    /// Runs pieces until none is left, and returns how many items they had.
    fn work_from(&self, home: usize) -> u64 {
        let Some(work) = self.work else { return 0 };
        let (before, after) = self.shares.split_at(home % self.shares.len());
        let mut items = 0;
        for share in after.iter().chain(before) {
            // Pieces shrink towards the end, so that the threads finish together.
            let piece_end = |next: u64| {
                let size = ((share.end - next) / 4).clamp(self.min_piece, self.max_piece);
                next.saturating_add(size).min(share.end)
            };
            let advance = |next| (next < share.end).then(|| piece_end(next));
            while let Ok(next) = share.next.fetch_update(Relaxed, Relaxed, advance) {
                let (first, end) = (next * self.granule, piece_end(next).saturating_mul(self.granule).min(self.items));
                work(first, end);
                items += end - first;
            }
        }
        items
    }
}

/// Where a stream offers its current task to other threads.
#[derive(Default)]
#[repr(align(128))]
pub struct Board {
    vacancies: AtomicUsize,
    /// How many workers should be awake for the job.
    workers: AtomicUsize,
    job: RwLock<Job>,
}

impl Board {
    pub fn has_vacancy(&self) -> bool {
        self.vacancies.load(SeqCst) != 0
    }

    /// Works on the open job, if it needs a thread and is `still_wanted` once it can no longer be replaced.
    pub fn help(&self, role: Role, still_wanted: impl FnOnce() -> bool) -> bool {
        if self.vacancies.fetch_update(SeqCst, SeqCst, |vacancies| vacancies.checked_sub(1)).is_err() {
            return false;
        }
        let job = self.job.read();
        let _busy = role.begin_work();
        if let Role::Worker(pool, index) = role {
            pool.wake_first(self.workers.load(Relaxed), Some(index));
        }
        still_wanted() && job.work_from(role.home()) != 0
    }
}

/// The thread that runs a stream's tasks, and its means of getting help.
pub struct Team<'a> {
    pub pool: &'static Pool,
    pub board: &'a Board,
    pub leader: Role,
    pub waiters: &'a Waiters,
}

impl Team<'_> {
    /// Calls `work` on parts of `0..items` that start at multiples of `granule`, and returns when all are done.
    pub fn run(&self, items: u64, granule: u64, pace: &Pace, work: &Work) {
        if items == 0 {
            return;
        }
        if items <= granule || self.pool.cores() == 1 {
            return work(0, items);
        }
        let mut done = 0;
        if pace.nanoseconds() * (items as f32) < 2.0 * PIECE_NANOSECONDS {
            // The first eighth shows whether the task is as short as it used to be.
            let start = Stopwatch::start();
            done = (items / granule).div_ceil(8);
            work(0, done * granule);
            if start.nanoseconds() < PIECE_NANOSECONDS {
                work(done * granule, items);
                return pace.record(items, start);
            }
            pace.record(done * granule, start);
        }
        self.share(done, items, granule, pace, work);
    }

    /// Runs all but the first `done` granules.
    fn share(&self, done: u64, items: u64, granule: u64, pace: &Pace, work: &Work) {
        let granules = items.div_ceil(granule) - done;
        let granule_nanoseconds = pace.nanoseconds() * granule as f32;
        let min_piece = ((PIECE_NANOSECONDS / granule_nanoseconds) as u64).max(1);
        let threads = (granules / min_piece).clamp(1, self.pool.cores() as u64);
        let max_piece = (granules / threads / MIN_PIECES_PER_SHARE).max(min_piece);
        let border = |share: u64| done + (u128::from(granules) * u128::from(share) / u128::from(threads)) as u64;

        let mut job = self.board.job.write();
        let mut shares = std::mem::take(&mut job.shares);
        shares.clear();
        shares.extend((0..threads).map(|share| Share { next: border(share).into(), end: border(share + 1) }));
        // SAFETY: `close` removes the reference before this function returns, and work does not unwind.
        let work = Some(unsafe { std::mem::transmute::<&Work, &'static Work<'static>>(work) });
        *job = Job { work, shares, items, granule, min_piece, max_piece };
        let job = parking_lot::RwLockWriteGuard::downgrade(job);

        self.recruit(threads as usize, granule_nanoseconds * granules as f32 > LONG_NANOSECONDS);
        let start = Stopwatch::start();
        match job.work_from(self.leader.home()) {
            0 => {}
            own_items => pace.record(own_items, start),
        }
        drop(job);
        self.close();
    }

    fn recruit(&self, threads: usize, is_long: bool) {
        let workers = if is_long && self.waiters.count() == 0 { threads } else { threads - 1 };
        self.board.workers.store(workers, Relaxed);
        self.board.vacancies.store(threads - 1, SeqCst);
        self.waiters.wake();
        self.pool.wake_first(workers, None);
        if let Role::Worker(_, index) = self.leader {
            self.pool.wake_first(workers, Some(index));
        }
    }

    /// Waits for the helpers to finish their last pieces.
    fn close(&self) {
        self.board.vacancies.store(0, SeqCst);
        let mut spinner = Spinner::default();
        while self.board.job.is_locked() && spinner.spin() {}
        self.board.job.write().work = None;
    }
}
