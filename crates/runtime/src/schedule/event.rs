//! The progress of one command.

use super::Lane;
use super::command::{self, Successors, Waiting};
use crate::backend::{Marker, now};
use crate::error::{Error, ErrorCode, Result};
use crate::graph::RecordedNode;
use parking_lot::{Condvar, Mutex, MutexGuard};
use smallvec::SmallVec;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Arc, Weak};

/// cbindgen:ignore
pub type Events = SmallVec<[Arc<Event>; 4]>;

/// `sycl::info::event_command_status`.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Submitted,
    Running,
    Complete,
}

/// The descriptors of `sycl::info::event_profiling`.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Submit,
    Start,
    End,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Blocked,
    OnHost,
    /// At this position of the lane's stream.
    Issued(u64),
    Complete,
}

/// Any thread may read it, and only one that holds the event's lock changes it.
#[derive(Default)]
struct SharedStage(AtomicU64);

impl SharedStage {
    fn get(&self) -> Stage {
        match self.0.load(Acquire) {
            0 => Stage::Blocked,
            1 => Stage::OnHost,
            2 => Stage::Complete,
            code => Stage::Issued(code - 3),
        }
    }

    fn set(&self, stage: Stage, _locked: &mut State) {
        let code = match stage {
            Stage::Blocked => 0,
            Stage::OnHost => 1,
            Stage::Complete => 2,
            Stage::Issued(position) => position + 3,
        };
        self.0.store(code, Release);
    }
}

#[derive(Clone)]
enum Time {
    Host(u64),
    Device(Arc<dyn Marker>),
}

#[derive(Default)]
pub struct Event {
    lane: Option<Arc<Lane>>,
    is_timed: bool,
    /// The thread that made the host accessor which this event stands for.
    holder: Option<libc::pthread_t>,
    node: Option<Box<RecordedNode>>,
    stage: SharedStage,
    state: Mutex<State>,
    resolved: Condvar,
}

#[derive(Default)]
struct State {
    marker: Option<Arc<dyn Marker>>,
    successors: Successors,
    /// Weak, or a chain of commands would never be freed.
    wait_list: SmallVec<[Weak<Event>; 2]>,
    /// By [`Moment`].
    times: Option<Box<[Option<Time>; 3]>>,
}

impl State {
    fn note(&mut self, moment: Moment, time: impl FnOnce() -> Option<Time>) {
        if let Some(times) = &mut self.times {
            times[moment as usize] = time();
        }
    }
}

fn this_thread() -> libc::pthread_t {
    // SAFETY: no preconditions. Unlike `std::thread::current`, it works in the destructors of a thread's variables.
    unsafe { libc::pthread_self() }
}

impl Event {
    /// The event of a command that has yet to be submitted.
    pub fn new(lane: Option<Arc<Lane>>, is_timed: bool) -> Arc<Self> {
        let times = is_timed.then(|| Box::new([Some(Time::Host(now())), None, None]));
        let state = Mutex::new(State { times, ..State::default() });
        Arc::new(Self { lane, is_timed, state, ..Self::default() })
    }

    /// An event without a command, which stays unresolved until [`Self::complete`].
    pub fn held_by_this_thread() -> Arc<Self> {
        Arc::new(Self { holder: Some(this_thread()), ..Self::default() })
    }

    /// The event of a command that was recorded to a graph, and so has no progress of its own.
    pub fn of_node(node: RecordedNode) -> Arc<Self> {
        let event = Self { node: Some(Box::new(node)), ..Self::default() };
        event.complete();
        Arc::new(event)
    }

    pub fn node(&self) -> Option<&RecordedNode> {
        self.node.as_deref()
    }

    pub fn lane(&self) -> Option<&Arc<Lane>> {
        self.lane.as_ref()
    }

    pub(super) fn is_timed(&self) -> bool {
        self.is_timed
    }

    pub fn is_resolved(&self) -> bool {
        matches!(self.stage.get(), Stage::Issued(_) | Stage::Complete)
    }

    pub fn is_held_by_this_thread(&self) -> bool {
        self.holder.is_some_and(|holder| holder == this_thread()) && !self.is_resolved()
    }

    /// Whether anything that `lane` runs from now on comes after this event.
    pub fn precedes_work_on(&self, lane: &Arc<Lane>) -> bool {
        match self.stage.get() {
            Stage::Issued(_) => self.lane.as_ref().is_some_and(|own| Arc::ptr_eq(own, lane)),
            stage => stage == Stage::Complete,
        }
    }

    pub fn status(&self) -> Result<Status> {
        Ok(match self.stage.get() {
            Stage::Blocked => Status::Submitted,
            Stage::OnHost => Status::Running,
            Stage::Issued(position) => {
                if !self.marker()?.map_or(Ok(true), |marker| marker.is_reached())? {
                    return Ok(Status::Running);
                }
                self.issued_lane().stream.note_reached(position);
                Status::Complete
            }
            Stage::Complete => Status::Complete,
        })
    }

    /// An event whose device has failed counts as complete: nothing more will come of it.
    pub fn is_complete(&self) -> bool {
        !matches!(self.status(), Ok(Status::Submitted | Status::Running))
    }

    pub fn wait_until_resolved(&self) -> Result<()> {
        self.lock_resolved().map(drop)
    }

    pub fn wait(&self) -> Result<()> {
        let state = self.lock_resolved()?;
        let (Stage::Issued(position), marker) = (self.stage.get(), state.marker.clone()) else { return Ok(()) };
        drop(state);
        let stream = &self.issued_lane().stream;
        if !stream.has_reached(position) {
            // An event without a marker is the last of its stream.
            marker.map_or_else(|| stream.finish(), |marker| marker.wait())?;
            stream.note_reached(position);
        }
        Ok(())
    }

    /// The direct dependencies that came from a queue and that something still refers to.
    pub fn wait_list(&self) -> Vec<Arc<Self>> {
        let list = self.state.lock().wait_list.clone();
        list.iter().filter_map(Weak::upgrade).filter(|event| event.lane.is_some()).collect()
    }

    pub fn nanoseconds(&self, moment: Moment) -> Result<u64> {
        if !self.is_timed {
            let reason = "the event has no profile: its queue lacks the property queue::enable_profiling";
            return Err(Error::new(ErrorCode::Invalid, reason));
        }
        if moment != Moment::Submit {
            self.wait()?;
        }
        let times = self.state.lock().times.clone().unwrap_or_default();
        // A device's clock is only approximately the host's, and the moments must be in order.
        times[..=moment as usize].iter().try_fold(0, |latest, time| match time {
            Some(Time::Host(time)) => Ok(latest.max(*time)),
            Some(Time::Device(marker)) => Ok(latest.max(marker.nanoseconds()?)),
            None => Err(Error::new(ErrorCode::Profiling, "the device could not time the command")),
        })
    }

    /// Resolves an event whose work was on the host, and starts what waited for it.
    pub fn complete(&self) {
        let mut state = self.state.lock();
        state.note(Moment::End, || Some(Time::Host(now())));
        command::release(self.resolve(state, Stage::Complete));
    }

    pub(super) fn set_running_on_host(&self) {
        let mut state = self.state.lock();
        self.stage.set(Stage::OnHost, &mut state);
        state.note(Moment::Start, || Some(Time::Host(now())));
    }

    pub(super) fn set_issued(
        &self,
        position: u64,
        start: Option<Arc<dyn Marker>>,
        end: Option<Arc<dyn Marker>>,
    ) -> Successors {
        let mut state = self.state.lock();
        state.marker.clone_from(&end);
        state.note(Moment::Start, || start.map(Time::Device));
        state.note(Moment::End, || end.map(Time::Device));
        self.resolve(state, Stage::Issued(position))
    }

    pub(super) fn set_wait_list(&self, dependencies: &[Arc<Self>]) {
        let wait_list = &mut self.state.lock().wait_list;
        dependencies.iter().for_each(|dependency| wait_list.push(Arc::downgrade(dependency)));
    }

    /// Returns false, and does nothing, if the event is resolved.
    pub(super) fn add_successor(&self, successor: &Arc<Waiting>) -> bool {
        let mut state = self.state.lock();
        let is_pending = !self.is_resolved();
        if is_pending {
            state.successors.push(Arc::clone(successor));
        }
        is_pending
    }

    /// The marker of a resolved event, or `None` if it is known to be complete.
    pub(super) fn marker(&self) -> Result<Option<Arc<dyn Marker>>> {
        self.lane.as_ref().map_or(Ok(None), |lane| lane.marker_of(self))
    }

    /// A marker that lasts as long as this resolved event. `reached` makes one if the event is complete without any.
    pub fn lasting_marker(&self, reached: impl FnOnce() -> Result<Arc<dyn Marker>>) -> Result<Arc<dyn Marker>> {
        self.marker()?;
        let mut state = self.state.lock();
        let marker = state.marker.clone().map_or_else(reached, Ok)?;
        Ok(state.marker.insert(marker).clone())
    }

    pub(super) fn marker_or(&self, mark: impl FnOnce() -> Result<Arc<dyn Marker>>) -> Result<Option<Arc<dyn Marker>>> {
        let mut state = self.state.lock();
        if !matches!(self.stage.get(), Stage::Issued(position) if !self.issued_lane().stream.has_reached(position)) {
            return Ok(None);
        }
        if state.marker.is_none() {
            state.marker = Some(mark()?);
        }
        Ok(state.marker.clone())
    }

    fn issued_lane(&self) -> &Lane {
        self.lane.as_ref().expect("only a lane issues events")
    }

    fn resolve(&self, mut state: MutexGuard<State>, stage: Stage) -> Successors {
        self.stage.set(stage, &mut state);
        let successors = std::mem::take(&mut state.successors);
        drop(state);
        self.resolved.notify_all();
        successors
    }

    fn lock_resolved(&self) -> Result<MutexGuard<'_, State>> {
        let mut state = self.state.lock();
        if !self.is_resolved() && command::is_current_task(self) {
            return Err(Error::new(ErrorCode::Invalid, "a host task waits for its own completion"));
        }
        self.resolved.wait_while(&mut state, |_| !self.is_resolved());
        Ok(state)
    }
}
