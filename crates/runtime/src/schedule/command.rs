//! Commands, and how they get from submission to completion.

use super::{Event, Events, Lane, Step, Steps, exit, workers};
use crate::allocation::Address;
use crate::async_error::AsyncError;
use crate::error::Result;
use parking_lot::Mutex;
use std::cell::Cell;
use std::collections::VecDeque;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

pub struct Command {
    pub event: Arc<Event>,
    pub dependencies: Events,
    /// For the event's lane.
    pub steps: Steps,
    /// With one, a worker thread sees the command through, and it is resolved only when it is complete.
    pub host: Option<Box<HostPart>>,
}

type Task = Box<dyn FnMut() -> std::result::Result<(), AsyncError> + Send>;

#[derive(Default)]
pub struct HostPart {
    /// Whether the tasks also come after everything that was issued to the lane.
    pub follows_lane: bool,
    /// Held during the steps and the tasks.
    pub mutexes: Vec<UserMutex>,
    /// Called once, after the steps, and dropped before the command counts as complete.
    pub tasks: Vec<Task>,
}

/// A live `std::mutex`, which is a `pthread_mutex_t` in both libstdc++ and libc++.
#[derive(Clone, Copy, PartialEq)]
pub struct UserMutex(pub Address);

impl UserMutex {
    fn hold_all<T>(mut mutexes: Vec<Self>, body: impl FnOnce() -> T) -> T {
        mutexes.sort_by_key(|mutex| mutex.0.0);
        mutexes.dedup();
        let native = || mutexes.iter().map(|mutex| mutex.0.0.cast::<libc::pthread_mutex_t>());
        // SAFETY: a buffer with a mutex outlasts its commands, and this thread both locks and unlocks.
        native().for_each(|mutex| _ = unsafe { libc::pthread_mutex_lock(mutex) });
        let result = body();
        native().for_each(|mutex| _ = unsafe { libc::pthread_mutex_unlock(mutex) });
        result
    }
}

/// A command with unresolved dependencies.
pub(super) struct Waiting {
    unresolved: AtomicUsize,
    command: Mutex<Option<Command>>,
}

/// cbindgen:ignore
pub(super) type Successors = Vec<Arc<Waiting>>;

impl Waiting {
    /// Returns the command if these were its last dependencies.
    fn count_resolved(&self, count: usize) -> Option<Command> {
        (self.unresolved.fetch_sub(count, Ordering::AcqRel) == count).then(|| self.command.lock().take())?
    }
}

impl Command {
    /// A command that does nothing, whose event therefore stands for what the lane has been given before it.
    pub fn checkpoint(lane: Arc<Lane>) -> Self {
        Self { event: Event::new(Some(lane), false), dependencies: Events::new(), steps: Steps::new(), host: None }
    }

    /// Never waits for a dependency. An error means that the command started at once and failed.
    pub fn submit(mut self) -> Result<()> {
        exit::finish_work_at_exit();
        note_dependencies(&self.event, &mut self.dependencies);
        if !self.dependencies.iter().all(|dependency| dependency.is_resolved()) {
            let dependencies = self.dependencies.clone();
            // The extra count keeps the command from starting before it is linked to every dependency.
            let unresolved = AtomicUsize::new(dependencies.len() + 1);
            let waiting = Arc::new(Waiting { unresolved, command: Mutex::new(Some(self)) });
            let resolved = dependencies.into_iter().filter(|dependency| !dependency.add_successor(&waiting)).count();
            let Some(ready) = waiting.count_resolved(resolved + 1) else { return Ok(()) };
            self = ready;
        }
        let (successors, outcome) = self.start();
        release(successors);
        outcome
    }

    /// Every dependency is resolved.
    fn start(mut self) -> (Successors, Result<()>) {
        if let (None, Some(lane)) = (&self.host, self.event.lane()) {
            self.dependencies.retain(|dependency| !follow(lane, dependency));
            if self.dependencies.is_empty() {
                return lane.issue(&self.event, &self.steps);
            }
            // Even without steps, it must not be complete before the dependencies that were left to the lane.
            self.host = Some(Box::new(HostPart { follows_lane: true, ..HostPart::default() }));
        }
        workers::spawn(move || self.supervise());
        (Successors::new(), Ok(()))
    }

    fn supervise(self) {
        let Self { event, dependencies, steps, host } = self;
        let HostPart { follows_lane, mutexes, mut tasks } = host.map(|host| *host).unwrap_or_default();
        let note = |outcome: std::result::Result<(), AsyncError>| event.lane().map(|lane| lane.errors.note(outcome));
        let stream = event.lane().map(|lane| &lane.stream);

        let mut waited = dependencies.into_iter().try_for_each(|dependency| dependency.wait());
        if let Some(stream) = stream.filter(|_| follows_lane) {
            waited = waited.and(stream.finish());
        }
        note(waited.map_err(Into::into));

        event.set_running_on_host();
        CURRENT_TASK.set(Arc::as_ptr(&event));
        UserMutex::hold_all(mutexes, || {
            if let Some(stream) = stream.filter(|_| !steps.is_empty()) {
                note(stream.run(&steps).map_err(Into::into));
            }
            let _span = crate::timeline::span("host", || "host task".into());
            tasks.iter_mut().for_each(|task| _ = note(task()));
        });
        TASK_IS_ENDING.set(true);
        drop(tasks);
        TASK_IS_ENDING.set(false);
        CURRENT_TASK.set(ptr::null());
        event.complete();
    }
}

/// A shorter way to submit a command that has no host part, and whose dependencies all precede work on `lane`.
/// It is issued before `lock` is dropped, so whoever takes that lock next finds it resolved.
pub fn issue_unhindered<Lock>(
    lane: &Lane,
    event: &Arc<Event>,
    dependencies: &mut Events,
    steps: &[Step],
    lock: Lock,
) -> Result<()> {
    note_dependencies(event, dependencies);
    // An event that is still alive when more work follows it needs a marker.
    dependencies.clear();
    let (successors, outcome) = lane.issue(event, steps);
    drop(lock);
    exit::finish_work_at_exit();
    if !successors.is_empty() {
        release(successors);
    }
    outcome
}

fn note_dependencies(event: &Event, dependencies: &mut Events) {
    if dependencies.is_empty() {
        return;
    }
    dependencies.sort_unstable_by_key(Arc::as_ptr);
    dependencies.dedup_by(|left, right| Arc::ptr_eq(left, right));
    event.set_wait_list(dependencies);
    let Some(lane) = event.lane() else { return };
    for source in dependencies.iter().filter_map(|dependency| dependency.lane()) {
        lane.errors.depend_on(&source.errors);
    }
}

/// Makes `lane` wait for a resolved event. Returns false if only the host can do that; it then also finds any error.
fn follow(lane: &Arc<Lane>, dependency: &Event) -> bool {
    dependency.precedes_work_on(lane)
        || match dependency.marker() {
            Ok(Some(marker)) => lane.stream.backend.follow(&marker).unwrap_or(false),
            Ok(None) => true,
            Err(_) => false,
        }
}

/// Starts the commands for which an event was the last dependency, and those that this frees in turn.
pub(super) fn release(successors: Successors) {
    let mut successors = VecDeque::from(successors);
    while let Some(waiting) = successors.pop_front() {
        let Some(command) = waiting.count_resolved(1) else { continue };
        let lane = command.event.lane().cloned();
        let (freed, outcome) = command.start();
        successors.extend(freed);
        if let Some(lane) = lane {
            lane.errors.note(outcome);
        }
    }
}

/// Drops `resource` once the events are complete: at once, or later on a worker thread.
pub fn when_complete(mut events: Events, resource: impl Send + 'static) {
    events.retain(|event| !event.is_complete());
    if !events.is_empty() {
        let mut host = HostPart::default();
        host.keep(resource);
        let (event, host) = (Event::new(None, false), Some(Box::new(host)));
        // Without steps, nothing can fail.
        let _ = Command { event, dependencies: events, steps: Steps::new(), host }.submit();
    }
}

impl HostPart {
    /// Keeps `resource` until the command's steps are complete.
    pub fn keep(&mut self, resource: impl Send + 'static) {
        self.tasks.push(Box::new(move || {
            let _ = &resource;
            Ok(())
        }));
    }
}

thread_local! {
    static CURRENT_TASK: Cell<*const Event> = const { Cell::new(ptr::null()) };
    static TASK_IS_ENDING: Cell<bool> = const { Cell::new(false) };
}

pub(super) fn is_current_task(event: &Event) -> bool {
    ptr::eq(CURRENT_TASK.get(), event)
}

/// Whether this thread is destroying a host task's captures, which must not wait for anything that follows the task.
pub fn current_task_is_ending() -> bool {
    TASK_IS_ENDING.get()
}
