//! Streams. One thread at a time leads a stream: it runs the tasks in order and shares out the large ones.
//! The leader is a thread that waits for the stream if one comes first, and otherwise a worker: see [`super::watch`].

use super::kernel::CpuKernel;
use super::memory::{Fill, Transfer};
use super::pool::{Pool, Role, Spinner};
use super::team::{Board, Team};
use super::waiters::Waiters;
use super::watch::{Activity, Counts, Watch};
use crate::backend::{Marker, Operation, Shape, Stream, now};
use crate::error::{Error, ErrorCode, Result};
use parking_lot::Mutex;
use smallvec::SmallVec;
use std::any::Any;
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

const MAX_BACKLOG: u64 = 8192;
const BACKLOG_CHECK_PERIOD: u64 = 512;
const QUICK_TASKS_PER_MILLISECOND: u64 = 32;

#[expect(clippy::large_enum_variant, reason = "a launch must not allocate")]
enum Task {
    Launch { kernel: Arc<CpuKernel>, shape: Shape, arguments: SmallVec<[u8; 256]> },
    Copy(Transfer),
    Fill(Fill),
    NoteTime(Arc<AtomicU64>),
    Follow(Point),
}

impl Task {
    fn run(&self, team: &Team) {
        match self {
            Self::Launch { kernel, shape, arguments } => kernel.run(team, shape, arguments),
            Self::Copy(transfer) => transfer.run(team),
            Self::Fill(fill) => fill.run(team),
            Self::NoteTime(time) => time.store(now(), Relaxed),
            Self::Follow(point) => point.timeline.reach(point.tasks),
        }
    }
}

/// The part of a stream that its markers and the pool share.
pub struct Timeline {
    pool: &'static Pool,
    incoming: Mutex<VecDeque<Task>>,
    submitted: AtomicU64,
    /// Whether the pool's list has this timeline. Changed under the list's lock.
    pub is_listed: AtomicBool,
    progress: Progress,
    board: Board,
    watch: Watch,
}

/// What the leader writes, on other cache lines than what a submitting thread writes.
#[derive(Default)]
#[repr(align(128))]
struct Progress {
    has_leader: AtomicBool,
    /// The leader takes all incoming tasks at once.
    taken: Mutex<VecDeque<Task>>,
    completed: AtomicU64,
    waiters: Waiters,
}

impl Timeline {
    fn has_reached(&self, tasks: u64) -> bool {
        self.progress.completed.load(SeqCst) >= tasks
    }

    fn is_idle(&self) -> bool {
        self.has_reached(self.submitted.load(SeqCst))
    }

    pub fn needs_leader(&self) -> bool {
        !self.progress.has_leader.load(SeqCst) && !self.is_idle()
    }

    pub fn needs_thread(&self) -> bool {
        self.board.has_vacancy() || self.needs_leader()
    }

    /// Clears `is_listed` unless there is work.
    pub fn stays_listed(&self) -> bool {
        self.is_listed.store(false, SeqCst);
        let has_work = !self.is_idle();
        self.is_listed.store(has_work, SeqCst);
        has_work
    }

    /// Returns false if no task is being shared.
    pub fn help(&self, worker: Role) -> bool {
        self.board.help(worker, || true)
    }

    pub fn activity(&self) -> Activity {
        let completed = || self.progress.completed.load(SeqCst);
        self.watch.look(|| Counts { completed: completed(), submitted: self.submitted.load(SeqCst) })
    }

    /// Runs the first `limit` tasks. Returns false if they are complete or another thread leads.
    pub fn try_to_lead(&self, role: Role, limit: u64) -> bool {
        let leads = self.needs_leader() && !self.progress.has_leader.swap(true, SeqCst);
        if leads {
            self.lead(role, limit);
            self.progress.has_leader.store(false, SeqCst);
            self.progress.waiters.wake();
        }
        leads
    }

    fn lead(&self, role: Role, limit: u64) {
        let _busy = role.begin_work();
        let team = Team { pool: self.pool, board: &self.board, leader: role, waiters: &self.progress.waiters };
        let mut taken = self.progress.taken.lock();
        while !self.has_reached(limit) {
            if taken.is_empty() {
                std::mem::swap(&mut *taken, &mut *self.incoming.lock());
            }
            let Some(task) = taken.front() else { break };
            task.run(&team);
            // Dropped before it counts as complete, so that a worker is never the one to unload an image.
            taken.pop_front();
            self.progress.completed.fetch_add(1, SeqCst);
            self.progress.waiters.wake();
        }
    }

    /// Returns when the first `tasks` tasks are complete.
    fn reach(self: &Arc<Self>, tasks: u64) {
        if self.has_reached(tasks) {
            return;
        }
        let waiters = &self.progress.waiters;
        waiters.count_in_during(|| {
            let mut spinner = Spinner::default();
            while !self.has_reached(tasks) {
                if self.board.help(Role::Waiter, || !self.has_reached(tasks)) || self.try_to_lead(Role::Waiter, tasks) {
                    spinner = Spinner::default();
                } else if !spinner.spin() {
                    waiters.sleep_unless(|| self.has_reached(tasks) || self.needs_thread());
                    spinner = Spinner::default();
                }
            }
        });
        // If this thread led, it leaves any later tasks without a leader.
        if self.needs_leader() {
            self.pool.announce(self);
        }
    }
}

pub struct CpuStream(Arc<Timeline>);

impl CpuStream {
    pub fn new(pool: &'static Pool) -> Self {
        let (incoming, submitted, is_listed, progress, board, watch) = Default::default();
        Self(Arc::new(Timeline { pool, incoming, submitted, is_listed, progress, board, watch }))
    }

    fn push(&self, task: Task) {
        let mut incoming = self.0.incoming.lock();
        incoming.push_back(task);
        let submitted = self.0.submitted.fetch_add(1, SeqCst) + 1;
        drop(incoming);
        self.0.pool.announce(&self.0);
        if submitted.is_multiple_of(BACKLOG_CHECK_PERIOD) {
            self.let_leader_catch_up(submitted);
        }
    }

    /// Many threads can submit short tasks faster than one runs them, which would fill memory. This pauses only
    /// while tasks complete quickly, so it never waits for a long or blocked one.
    fn let_leader_catch_up(&self, submitted: u64) {
        let completed = || self.0.progress.completed.load(SeqCst);
        while completed() + MAX_BACKLOG < submitted {
            let before = completed();
            std::thread::sleep(Duration::from_millis(1));
            if completed() - before < QUICK_TASKS_PER_MILLISECOND {
                break;
            }
        }
    }
}

impl Stream for CpuStream {
    unsafe fn enqueue(&self, operation: Operation) -> Result<()> {
        self.push(match operation {
            Operation::Launch { function, shape, arguments } => {
                let function: Arc<dyn Any + Send + Sync> = function.clone();
                let foreign = |_| Error::new(ErrorCode::BackendMismatch, "the kernel was not loaded for the CPU");
                let kernel = function.downcast().map_err(foreign)?;
                Task::Launch { kernel, shape, arguments: SmallVec::from_slice(arguments) }
            }
            Operation::Copy { to, from, bytes } => {
                Task::Copy(Transfer { to, to_pitch: 0, from, from_pitch: 0, row_bytes: bytes, rows: 1 })
            }
            Operation::Copy2d { to, to_pitch, from, from_pitch, row_bytes, rows } => {
                Task::Copy(Transfer { to, to_pitch, from, from_pitch, row_bytes, rows })
            }
            Operation::Fill { to, pattern, count } => Task::Fill(Fill { to, pattern: pattern.into(), count }),
            Operation::Prefetch { .. } => return Ok(()),
            Operation::Replay { .. } => {
                return Err(Error::new(ErrorCode::BackendMismatch, "the graph is not the CPU's"));
            }
        });
        Ok(())
    }

    fn mark(&self, timed: bool) -> Result<Arc<dyn Marker>> {
        let time = timed.then(Arc::<AtomicU64>::default);
        if let Some(time) = &time {
            self.push(Task::NoteTime(time.clone()));
        }
        Ok(Arc::new(Point { timeline: self.0.clone(), tasks: self.0.submitted.load(SeqCst), time }))
    }

    fn follow(&self, marker: &Arc<dyn Marker>) -> Result<bool> {
        let Some(point) = (&**marker as &dyn Any).downcast_ref::<Point>() else { return Ok(false) };
        if !Arc::ptr_eq(&point.timeline, &self.0) && !point.is_reached()? {
            self.push(Task::Follow(point.clone()));
        }
        Ok(true)
    }

    fn finish(&self) -> Result<()> {
        self.0.reach(self.0.submitted.load(SeqCst));
        Ok(())
    }
}

/// The moment when a stream has completed some number of tasks.
#[derive(Clone)]
struct Point {
    timeline: Arc<Timeline>,
    tasks: u64,
    time: Option<Arc<AtomicU64>>,
}

impl Marker for Point {
    fn is_reached(&self) -> Result<bool> {
        Ok(self.timeline.has_reached(self.tasks))
    }

    fn wait(&self) -> Result<()> {
        self.timeline.reach(self.tasks);
        Ok(())
    }

    fn nanoseconds(&self) -> Result<u64> {
        let time = self.time.as_ref().ok_or_else(|| Error::new(ErrorCode::Profiling, "the command was not timed"))?;
        self.wait()?;
        Ok(time.load(Relaxed))
    }
}
