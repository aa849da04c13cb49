//! Where a queue's commands go. A lane outlives its queue for as long as commands, events or buffers refer to it.

use super::command::Successors;
use super::stream::CountedStream;
use super::{Event, Step, workers};
use crate::async_error::ErrorSink;
use crate::backend::{Marker, StreamOrigin};
use crate::context::Context;
use crate::device::Device;
use crate::error::Result;
use parking_lot::Mutex;
use std::sync::{Arc, Weak};

pub struct Lane {
    pub stream: Arc<CountedStream>,
    pub errors: Arc<ErrorSink>,
    /// The event that was issued last. Most are dropped unused, so one gets a marker only if it is asked for one or
    /// is still alive when more work follows it.
    last: Mutex<Weak<Event>>,
}

impl Lane {
    pub fn new(
        context: Arc<Context>,
        device: &'static Device,
        errors: Arc<ErrorSink>,
        origin: StreamOrigin,
    ) -> Result<Arc<Self>> {
        Ok(Arc::new(Self { stream: CountedStream::new(context, device, origin)?, errors, last: Mutex::default() }))
    }

    /// Resolves `event`, whatever the outcome.
    pub(super) fn issue(&self, event: &Arc<Event>, steps: &[Step]) -> (Successors, Result<()>) {
        let mut last = self.last.lock();
        if let Some(previous) = std::mem::replace(&mut *last, Arc::downgrade(event)).upgrade() {
            // Without a marker, a wait for it falls back on the whole stream.
            let _ = previous.marker_or(|| self.stream.backend.mark(false));
        }
        let mark_time = || event.is_timed().then(|| self.stream.backend.mark(true)).transpose();
        let start = mark_time();
        let (position, outcome) = self.stream.issue(steps);
        match (start, mark_time()) {
            (Ok(start), Ok(end)) => (event.set_issued(position, start, end), outcome),
            (Err(error), _) | (_, Err(error)) => (event.set_issued(position, None, None), Err(error)),
        }
    }

    /// The marker of one of this lane's issued events, or `None` if it is known to be complete.
    pub(super) fn marker_of(&self, event: &Event) -> Result<Option<Arc<dyn Marker>>> {
        let _no_issue = self.last.lock();
        event.marker_or(|| self.stream.backend.mark(false))
    }
}

impl Drop for Lane {
    fn drop(&mut self) {
        if !self.stream.is_idle() {
            let (stream, errors) = (Arc::clone(&self.stream), Arc::clone(&self.errors));
            workers::spawn(move || errors.note(stream.finish()));
        }
    }
}
