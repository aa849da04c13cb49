//! A command group while the user's function fills it in.

mod abi;
mod capture;
mod host_task;
mod interop;
mod kernel;
mod memory;
mod pitched;
mod recording;
mod variant;

pub use capture::{CaptureKind, capture_accessor};
pub use kernel::LaunchSize;
pub use memory::Operand;

use crate::allocation::Address;
use crate::buffer::{AccessTarget, Accessor, Place, Requirement, Span};
use crate::error::{Error, ErrorCode, Result};
use crate::graph::NodeType;
use crate::queue::{Barrier, Queue, Submission};
use crate::schedule::{Event, HostPart, Step};
use capture::Capture;
use kernel::Kernel;
use recording::Graphs;
use smallvec::SmallVec;
use std::sync::Arc;

pub struct Handler {
    queue: Arc<Queue>,
    submission: Submission,
    uses: SmallVec<[Use; 4]>,
    /// Steps that prepare for the command's own, and steps that follow them.
    before: Vec<Step>,
    after: Vec<Step>,
    command: Option<NodeType>,
    capture: Capture,
    kernel: Kernel,
    graphs: Graphs,
}

/// What the command does with one accessor.
#[derive(Clone)]
pub struct Use {
    accessor: Arc<Accessor>,
    pub place: Place,
    pub writes: bool,
    discards: bool,
}

impl Use {
    pub fn span(&self) -> &Span {
        self.accessor.span()
    }

    pub fn requirement(&self, ends_on_lane: bool) -> Requirement<'_> {
        Requirement { span: self.span(), place: self.place, writes: self.writes, discards: self.discards, ends_on_lane }
    }

    /// Adds a later use to those of a run of commands, without repeating one.
    pub fn merge_into(&self, uses: &mut Vec<Self>) {
        let is_same = |other: &&mut Self| {
            other.place == self.place && other.span().covers(self.span()) && self.span().covers(other.span())
        };
        match uses.iter_mut().find(is_same) {
            Some(earlier) => earlier.writes |= self.writes,
            None => uses.push(self.clone()),
        }
    }
}

impl Handler {
    pub fn new(queue: Arc<Queue>) -> Self {
        let (submission, uses, before, after, capture, kernel) = Default::default();
        let graphs = Graphs::recording_to(queue.recording.graph());
        Self { queue, submission, uses, before, after, command: None, capture, kernel, graphs }
    }

    pub fn depend_on(&mut self, event: Arc<Event>) {
        if let (Some(node), None, None) = (event.node(), &self.graphs.recording, self.command) {
            self.graphs.recording = node.spread_recording(&self.queue);
        }
        self.submission.dependencies.push(event);
    }

    /// Returns the address of the accessor's first element.
    pub fn require(&mut self, accessor: Arc<Accessor>) -> Result<Address> {
        let used = self.use_of(accessor)?;
        Ok(used.accessor.elements(used.place)?.start())
    }

    fn use_of(&mut self, accessor: Arc<Accessor>) -> Result<&mut Use> {
        let known = self.uses.iter().position(|used| Arc::ptr_eq(&used.accessor, &accessor));
        let index = known.unwrap_or(self.uses.len());
        if known.is_none() {
            accessor.check_alignment()?;
            if self.graphs.recording.is_some() {
                accessor.span().settle_addresses();
            }
            let description = accessor.description();
            let is_for_device = description.target == AccessTarget::Device;
            let place = if is_for_device { Place::of(self.queue.device()) } else { Place::Host };
            self.uses.push(Use { place, writes: description.writes, discards: accessor.discards(), accessor });
        }
        Ok(&mut self.uses[index])
    }

    /// With `waits_for_all`, the barrier also follows every earlier command of the queue.
    pub fn set_barrier(&mut self, waits_for_all: bool) -> Result<()> {
        self.begin_command(NodeType::ExtOneapiBarrier)?;
        self.submission.barrier = if waits_for_all { Barrier::Full } else { Barrier::HoldsLater };
        Ok(())
    }

    fn begin_command(&mut self, kind: NodeType) -> Result<()> {
        if self.command.replace(kind).is_some() {
            let reason = "a command group can have only one kernel, memory operation or host task";
            return Err(Error::new(ErrorCode::Invalid, reason));
        }
        Ok(())
    }

    fn host_part(&mut self) -> &mut HostPart {
        self.submission.host.get_or_insert_default()
    }

    pub fn submit(&mut self) -> Result<Arc<Event>> {
        let _span = crate::timeline::span("submit", || format!("submit {:?}", self.command.unwrap_or_default()));
        self.kernel.bind(&self.queue, &mut self.submission.steps)?;
        self.bind_root_barrier()?;
        self.choose_variant();
        self.share_through_mutexes()?;
        if !self.before.is_empty() || !self.after.is_empty() {
            self.submission.steps.insert_many(0, self.before.drain(..));
            self.submission.steps.extend(self.after.drain(..));
        }
        if let Some(graph) = self.graphs.recording.take() {
            return self.record(&graph);
        }
        self.check_no_node_dependency()?;
        if let Some(graph) = &self.graphs.command {
            return graph.run(&self.queue, std::mem::take(&mut self.submission.dependencies), &self.uses);
        }
        let ends_on_lane = self.submission.host.is_none();
        let mut requirements = SmallVec::<[_; 8]>::new();
        self.uses.iter().for_each(|used| requirements.push(used.requirement(ends_on_lane)));
        self.queue.submit(&mut self.submission, &requirements)
    }

    /// While a buffer's `use_mutex` is unlocked its data is on the host, where the user may read and change it.
    fn share_through_mutexes(&mut self) -> Result<()> {
        for used in &mut self.uses {
            let Some(mutex) = used.accessor.mutex() else { continue };
            self.submission.host.get_or_insert_default().mutexes.push(mutex);
            let place = std::mem::replace(&mut used.place, Place::Host);
            if place != Place::Host {
                self.before.push(used.accessor.copy_step(Place::Host, place)?);
                if used.writes {
                    self.after.push(used.accessor.copy_step(place, Place::Host)?);
                }
            }
        }
        Ok(())
    }
}

/// cbindgen:ignore
#[cfg(test)]
mod tests;
