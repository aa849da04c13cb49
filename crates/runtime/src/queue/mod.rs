//! Queues. An out-of-order queue runs the ready commands of each lane in the order in which they became ready.

mod abi;
mod event_abi;
mod lanes;

use crate::async_error::{AsyncHandler, ErrorSink};
use crate::backend::{Priority, StreamOrigin};
use crate::buffer::{self, Requirement};
use crate::context::Context;
use crate::device::Device;
use crate::error::{Error, ErrorCode, Result};
use crate::graph::Recording;
use crate::property::{Properties, PropertyId};
use crate::schedule::{Command, Event, Events, HostPart, Lane, Step, Steps, issue_unhindered, push_pruning};
use lanes::Lanes;
use parking_lot::Mutex;
use std::mem::take;
use std::sync::{Arc, Weak};

pub struct Queue {
    lanes: Lanes,
    properties: Properties,
    _handler: Option<Arc<AsyncHandler>>,
    order: Mutex<Order>,
    pub recording: Recording,
}

#[derive(Default)]
struct Order {
    /// Commands that may be unresolved. Waiting for these and then for the lanes covers the whole queue.
    pending: Vec<Weak<Event>>,
    /// The last barrier of an out-of-order queue.
    barrier: Option<Arc<Event>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Barrier {
    #[default]
    None,
    /// Later commands wait for this one.
    HoldsLater,
    /// It also waits for all earlier ones.
    Full,
}

/// A command that is not yet in the graph.
#[derive(Default)]
pub struct Submission {
    pub dependencies: Events,
    pub steps: Steps,
    pub host: Option<Box<HostPart>>,
    pub barrier: Barrier,
    /// Even if the queue does not profile.
    pub is_timed: bool,
}

impl Queue {
    pub fn new(
        context: Arc<Context>,
        device: &'static Device,
        handler: AsyncHandler,
        properties: &Properties,
    ) -> Result<Self> {
        Self::with_stream(context, device, handler, properties, StreamOrigin::New(priority(properties)?))
    }

    pub fn with_stream(
        context: Arc<Context>,
        device: &'static Device,
        handler: AsyncHandler,
        properties: &Properties,
        origin: StreamOrigin,
    ) -> Result<Self> {
        let handler = handler.if_present();
        context.check_member(device)?;
        let errors = ErrorSink::new(Arc::clone(&context), handler.as_ref());
        let lanes = Lanes::new(Lane::new(context, device, errors, origin)?);
        let (order, recording) = Default::default();
        Ok(Self { lanes, properties: properties.clone(), _handler: handler, order, recording })
    }

    pub fn lane(&self) -> &Arc<Lane> {
        &self.lanes.main
    }

    pub fn device(&self) -> &'static Device {
        self.lane().stream.device
    }

    pub fn context(&self) -> &Arc<Context> {
        &self.lane().stream.context
    }

    pub fn is_in_order(&self) -> bool {
        self.properties.has(PropertyId::InOrder)
    }

    /// Takes what it needs out of `submission`, which is too large to move on every launch.
    pub fn submit(&self, submission: &mut Submission, requirements: &[Requirement]) -> Result<Arc<Event>> {
        let &mut Submission { ref mut dependencies, ref mut steps, ref mut host, barrier, is_timed } = submission;
        let is_in_order = self.is_in_order();
        let is_timed = is_timed || self.properties.has(PropertyId::EnableProfiling);
        let lane = if is_in_order { self.lane() } else { self.lanes.for_unordered(steps)? };
        let event = Event::new(Some(Arc::clone(lane)), is_timed);

        // One lock covers both, or the queue's order and a buffer's could disagree and form a cycle.
        let mut order = self.order.lock();
        let transfers = buffer::register(requirements, &event, dependencies)?;
        if (is_in_order || barrier == Barrier::Full) && !order.pending.is_empty() {
            dependencies.extend(order.pending.drain(..).filter_map(|earlier| unresolved(&earlier)));
        }
        if let Some(barrier) = &order.barrier {
            dependencies.push(Arc::clone(barrier));
        }
        // A copy may block inside a GPU's driver, so it is never issued under the lock.
        let is_plain_launch = matches!((&steps[..], &host, barrier), ([Step::Launch { .. }], None, Barrier::None));
        if is_plain_launch && transfers.is_empty() && dependencies.iter().all(|earlier| earlier.precedes_work_on(lane))
        {
            return issue_unhindered(lane, &event, dependencies, steps, order).map(|()| event);
        }

        let mut copies_so_far = Vec::new();
        if barrier == Barrier::Full {
            copies_so_far.extend(self.lanes.for_copies().cloned().map(Command::checkpoint));
            dependencies.extend(copies_so_far.iter().map(|checkpoint| Arc::clone(&checkpoint.event)));
        }
        if !is_in_order && barrier != Barrier::None {
            order.barrier = Some(Arc::clone(&event));
        }
        push_pruning(&mut order.pending, Arc::downgrade(&event), |earlier| unresolved(earlier).is_some());
        drop(order);

        if let Some(host) = host {
            host.follows_lane = is_in_order;
        }
        let command = Command {
            event: Arc::clone(&event),
            dependencies: take(dependencies),
            steps: take(steps),
            host: host.take(),
        };
        let transferred = copies_so_far.into_iter().map(Command::submit).fold(transfers.submit(), Result::and);
        command.submit().and(transferred)?;
        Ok(event)
    }

    /// Whether every command is complete.
    pub fn is_empty(&self) -> Result<bool> {
        let is_all_issued = self.order.lock().pending.iter().all(|event| unresolved(event).is_none());
        self.lanes.all().try_fold(is_all_issued, |so_far, lane| Ok(so_far && lane.stream.has_finished()?))
    }

    pub fn wait(&self) -> Result<()> {
        if self.recording.graph().is_some() {
            return Err(Error::new(ErrorCode::Invalid, "cannot wait for a queue while it records to a graph"));
        }
        let pending: Events = self.order.lock().pending.iter().filter_map(unresolved).collect();
        pending.into_iter().try_for_each(|event| event.wait_until_resolved())?;
        self.lanes.all().map(|lane| lane.stream.finish()).fold(Ok(()), Result::and)
    }
}

fn priority(properties: &Properties) -> Result<Priority> {
    use PropertyId::{PriorityHigh, PriorityLow, PriorityNormal};
    match [PriorityLow, PriorityNormal, PriorityHigh].map(|id| properties.has(id)) {
        [true, false, false] => Ok(Priority::Low),
        [false, _, false] => Ok(Priority::Normal),
        [false, false, true] => Ok(Priority::High),
        _ => Err(Error::new(ErrorCode::Invalid, "a queue can have only one priority")),
    }
}

/// A command keeps its event alive until it is resolved.
fn unresolved(event: &Weak<Event>) -> Option<Arc<Event>> {
    event.upgrade().filter(|event| !event.is_resolved())
}

impl Drop for Queue {
    fn drop(&mut self) {
        self.lane().errors.take().deliver_from_destructor();
    }
}
