//! Markers as events, and their times on the host's clock.

use super::context::Context;
use super::device::Facts;
use super::driver::{Failure, Handle, NO_EVENTS, Reply, Status};
use super::stream::Queue;
use crate::backend::gpu::messages::Messages;
use crate::backend::{Marker, now};
use crate::error::Result;
use std::sync::Arc;

const EVENT_COMMAND_EXECUTION_STATUS: u32 = 0x11D3;
const COMPLETE: Status = 0;
const PROFILING_COMMAND_QUEUED: u32 = 0x1280;
const PROFILING_COMMAND_END: u32 = 0x1283;

pub struct OpenclMarker {
    device: &'static Facts,
    pub context: &'static Context,
    pub event: Handle,
    /// The host's time just after the marker was queued.
    queued: u64,
    /// What earlier kernels may have written to.
    messages: Option<Arc<Messages>>,
}

impl OpenclMarker {
    pub fn new(queue: &Queue, messages: Option<Arc<Messages>>) -> Result<Self> {
        let (&Queue { device, context, handle }, mut event) = (queue, Handle::default());
        // SAFETY, for both calls: the queue is live.
        unsafe { context.enter()?.calls.mark(handle, 0, NO_EVENTS, &mut event) }?;
        let marker = Self { device, context, event, queued: now(), messages };
        unsafe { context.calls.flush(handle) }?;
        Ok(marker)
    }

    fn print_messages(&self) -> Result<()> {
        self.messages.as_ref().map_or(Ok(()), |messages| messages.print())
    }
}

impl Marker for OpenclMarker {
    fn is_reached(&self) -> Result<bool> {
        let mut status = COMPLETE;
        // SAFETY: the event is live, and the answer has this size.
        self.context.wait(|calls| unsafe {
            let (name, answer) = (EVENT_COMMAND_EXECUTION_STATUS, (&raw mut status).cast());
            calls.event_info(self.event, name, size_of::<Status>(), answer, std::ptr::null_mut())
        })?;
        match status {
            COMPLETE => self.print_messages().map(|()| true),
            1.. => Ok(false),
            _ => Err(Failure { call: "a command", status }.into()),
        }
    }

    fn wait(&self) -> Result<()> {
        // SAFETY: the event is live.
        self.context.wait(|calls| unsafe { calls.wait(1, &self.event) })?;
        self.print_messages()
    }

    fn nanoseconds(&self) -> Result<u64> {
        self.context.enter()?;
        self.wait()?;
        // SAFETY: the event is live, and `Reply` gives valid pointers.
        let time = |name| {
            Reply::of(|room, value, size| unsafe { self.context.calls.event_time(self.event, name, room, value, size) })
        };
        let (queued, ended) = (time(PROFILING_COMMAND_QUEUED)?.number(), time(PROFILING_COMMAND_END)?.number());
        // One offset for all markers keeps the differences between them exact.
        Ok(ended.wrapping_add(*self.device.clock_offset.get_or_init(|| self.queued.wrapping_sub(queued))))
    }
}

impl Drop for OpenclMarker {
    fn drop(&mut self) {
        // SAFETY: the event is live.
        self.context.release(|calls| unsafe { calls.release_event(self.event) });
    }
}
