//! Markers as pooled events, and their times on the host's clock.

use super::context::Context;
use super::driver::{EVENT_DEFAULT, EVENT_DISABLE_TIMING, Handle, is_complete, unless_shut_down};
use super::messages::Messages;
use super::stream::NativeStream;
use crate::backend::{Marker, Native, Priority, now};
use crate::error::{Error, ErrorCode, Result};
use parking_lot::Mutex;
use std::sync::Arc;

/// The driver gives the time between two events as milliseconds in a float, whose steps stay under a quarter of a
/// microsecond for this long.
const EPOCH_NANOSECONDS: u64 = 4_000_000_000;

/// The events of one context.
pub struct Events {
    context: Context,
    /// Unused events: those without a time, and those with one.
    pools: [Mutex<Vec<Handle>>; 2],
    epoch: Mutex<Option<Arc<Epoch>>>,
}

/// An event, and the host's time when it was reached.
struct Epoch {
    event: Event,
    nanoseconds: u64,
}

impl Events {
    pub fn new(context: Context) -> Self {
        Self { context, pools: Default::default(), epoch: Mutex::default() }
    }

    pub fn mark(
        self: &Arc<Self>,
        stream: &NativeStream,
        timed: bool,
        messages: Option<Arc<Messages>>,
    ) -> Result<GpuMarker> {
        let epoch = timed.then(|| self.recent_epoch()).transpose()?;
        Ok(GpuMarker { event: self.record(stream, timed)?, epoch, messages })
    }

    /// A marker for an event that the user owns.
    pub fn borrow(self: &Arc<Self>, handle: Handle) -> GpuMarker {
        GpuMarker { event: Event { events: self.clone(), handle, pool: None }, epoch: None, messages: None }
    }

    fn record(self: &Arc<Self>, stream: &NativeStream, timed: bool) -> Result<Event> {
        let pool = usize::from(timed);
        let pooled = self.pools[pool].lock().pop();
        let flags = if timed { EVENT_DEFAULT } else { EVENT_DISABLE_TIMING };
        // SAFETY: `output` gives a valid pointer.
        let create = || self.context.output(|driver, event| unsafe { driver.create_event(event, flags) });
        let event = Event { events: self.clone(), handle: pooled.map_or_else(create, Ok)?, pool: Some(pool) };
        // SAFETY: both are live. A stream that still waits for the event's last use is not affected.
        self.context.call(|driver| unsafe { driver.record_event(event.handle, stream.handle) })?;
        Ok(event)
    }

    fn recent_epoch(self: &Arc<Self>) -> Result<Arc<Epoch>> {
        let latest = self.epoch.lock().clone();
        if let Some(epoch) = latest.filter(|epoch| now() - epoch.nanoseconds < EPOCH_NANOSECONDS) {
            return Ok(epoch);
        }
        let idle_stream = NativeStream::new(self.context, Priority::Normal)?;
        let event = self.record(&idle_stream, true)?;
        event.wait()?;
        let epoch = Arc::new(Epoch { event, nanoseconds: now() });
        *self.epoch.lock() = Some(epoch.clone());
        Ok(epoch)
    }
}

struct Event {
    events: Arc<Events>,
    handle: Handle,
    /// Where it goes back to, unless it is the user's.
    pool: Option<usize>,
}

impl Event {
    fn wait(&self) -> Result<()> {
        // SAFETY: events are never destroyed.
        unless_shut_down(self.events.context.call(|driver| unsafe { driver.wait_for_event(self.handle) }))
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        if let Some(pool) = self.pool {
            self.events.pools[pool].lock().push(self.handle);
        }
    }
}

pub struct GpuMarker {
    event: Event,
    epoch: Option<Arc<Epoch>>,
    messages: Option<Arc<Messages>>,
}

impl GpuMarker {
    pub fn handle(&self) -> Handle {
        self.event.handle
    }

    pub fn context(&self) -> &Context {
        &self.event.events.context
    }

    fn print_messages(&self) -> Result<()> {
        self.messages.as_deref().map_or(Ok(()), Messages::print)
    }
}

impl Marker for GpuMarker {
    fn is_reached(&self) -> Result<bool> {
        // SAFETY: events are never destroyed.
        let is_reached = is_complete(self.context().call(|driver| unsafe { driver.query_event(self.handle()) }))?;
        self.print_messages().map(|()| is_reached)
    }

    fn wait(&self) -> Result<()> {
        self.event.wait().and(self.print_messages())
    }

    fn native(&self) -> Result<Native> {
        Ok(self.handle().0)
    }

    fn nanoseconds(&self) -> Result<u64> {
        let epoch = self.epoch.as_ref().ok_or_else(|| Error::new(ErrorCode::Profiling, "the work was not timed"))?;
        self.wait()?;
        // SAFETY: both events are timed and reached.
        let milliseconds = (self.event.events.context)
            .output(|driver, time| unsafe { driver.time_between(time, epoch.event.handle, self.handle()) })?;
        Ok(epoch.nanoseconds + (f64::from(milliseconds) * 1e6) as u64)
    }
}
