//! Queues. Each has one lane, so an out-of-order queue runs its ready commands in the order in which they became ready.

mod abi;
mod event_abi;

use crate::async_error::{AsyncHandler, ErrorSink};
use crate::buffer::{self, Requirement};
use crate::context::Context;
use crate::device::Device;
use crate::error::{Error, ErrorCode, Result};
use crate::graph::Recording;
use crate::property::{Properties, PropertyId};
use crate::schedule::{Command, Event, Events, HostPart, Lane, Steps, push_pruning};
use parking_lot::Mutex;
use std::sync::{Arc, Weak};

pub struct Queue {
    lane: Arc<Lane>,
    properties: Properties,
    _handler: Option<Arc<AsyncHandler>>,
    order: Mutex<Order>,
    pub recording: Recording,
}

#[derive(Default)]
struct Order {
    /// Commands that may be unresolved. Waiting for these and then for the lane covers the whole queue.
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
        let handler = handler.if_present();
        context.check_member(device)?;
        let errors = ErrorSink::new(Arc::clone(&context), handler.as_ref());
        let lane = Lane::new(context, device, errors)?;
        let (order, recording) = Default::default();
        Ok(Self { lane, properties: properties.clone(), _handler: handler, order, recording })
    }

    pub fn lane(&self) -> &Arc<Lane> {
        &self.lane
    }

    pub fn device(&self) -> &'static Device {
        self.lane.stream.device
    }

    pub fn context(&self) -> &Arc<Context> {
        &self.lane.stream.context
    }

    pub fn is_in_order(&self) -> bool {
        self.properties.has(PropertyId::InOrder)
    }

    pub fn submit(&self, submission: Submission, requirements: &[Requirement]) -> Result<Arc<Event>> {
        let Submission { dependencies, steps, host, barrier, is_timed } = submission;
        let is_in_order = self.is_in_order();
        let is_timed = is_timed || self.properties.has(PropertyId::EnableProfiling);
        let event = Event::new(Some(Arc::clone(&self.lane)), is_timed);
        let mut command = Command { event: Arc::clone(&event), dependencies, steps, host };
        if let Some(host) = &mut command.host {
            host.follows_lane = is_in_order;
        }

        // One lock covers both, or the queue's order and a buffer's could disagree and form a cycle.
        let mut order = self.order.lock();
        let transfers = buffer::register(requirements, &event, &mut command.dependencies)?;
        if is_in_order || barrier == Barrier::Full {
            command.dependencies.extend(order.pending.drain(..).filter_map(|earlier| unresolved(&earlier)));
        }
        if !is_in_order {
            command.dependencies.extend(order.barrier.clone());
            if barrier != Barrier::None {
                order.barrier = Some(Arc::clone(&event));
            }
        }
        push_pruning(&mut order.pending, Arc::downgrade(&event), |earlier| unresolved(earlier).is_some());
        drop(order);

        let transferred = transfers.submit();
        command.submit().and(transferred)?;
        Ok(event)
    }

    /// Whether every command is complete.
    pub fn is_empty(&self) -> Result<bool> {
        let is_all_issued = self.order.lock().pending.iter().all(|event| unresolved(event).is_none());
        Ok(is_all_issued && self.lane.stream.has_finished()?)
    }

    pub fn wait(&self) -> Result<()> {
        if self.recording.graph().is_some() {
            return Err(Error::new(ErrorCode::Invalid, "cannot wait for a queue while it records to a graph"));
        }
        let pending: Events = self.order.lock().pending.iter().filter_map(unresolved).collect();
        pending.into_iter().try_for_each(|event| event.wait_until_resolved())?;
        self.lane.stream.finish()
    }
}

/// A command keeps its event alive until it is resolved.
fn unresolved(event: &Weak<Event>) -> Option<Arc<Event>> {
    event.upgrade().filter(|event| !event.is_resolved())
}

impl Drop for Queue {
    fn drop(&mut self) {
        self.lane.errors.take().deliver_from_destructor();
    }
}
