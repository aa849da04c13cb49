//! A stream of work on one GPU.

use super::context::Context;
use super::driver::{Calls, Handle, Outcome, STREAM_NON_BLOCKING, is_complete, unless_shut_down};
use super::marker::{Events, GpuMarker};
use super::messages::{Messages, PinnedMemory};
use super::module::GpuFunction;
use super::{Rows, fill};
use crate::backend::{Marker, Native, Operation, Priority, Shape, Stream};
use crate::error::{Error, ErrorCode, Result};
use std::any::Any;
use std::sync::{Arc, OnceLock};

pub struct NativeStream {
    pub context: Context,
    pub handle: Handle,
    is_owned: bool,
}

impl NativeStream {
    /// A stream that never waits for the default one, which other libraries may use.
    pub fn new(context: Context, priority: Priority) -> Result<Self> {
        let (mut lowest, mut highest) = (0, 0);
        if priority != Priority::Normal {
            // SAFETY: both pointers are valid.
            context.call(|driver| unsafe { driver.priorities(&mut lowest, &mut highest) })?;
        }
        let priority = if priority == Priority::High { highest } else { lowest };
        // SAFETY: `output` gives a valid pointer.
        let handle =
            context.output(|driver, stream| unsafe { driver.create_stream(stream, STREAM_NON_BLOCKING, priority) })?;
        Ok(Self { context, handle, is_owned: true })
    }

    pub fn borrow(context: Context, handle: Handle) -> Self {
        Self { context, handle, is_owned: false }
    }

    pub fn is_idle(&self) -> Result<bool> {
        // SAFETY: the stream is live.
        is_complete(self.call(|driver, stream| unsafe { driver.query_stream(stream) }))
    }

    fn call(&self, call: impl FnOnce(&Calls, Handle) -> Outcome) -> Outcome {
        self.context.call(|driver| call(driver, self.handle))
    }
}

impl Drop for NativeStream {
    fn drop(&mut self) {
        if self.is_owned {
            // SAFETY: the stream is live, and the driver lets its pending work finish.
            self.context.release(|driver| unsafe { driver.destroy_stream(self.handle) });
        }
    }
}

pub struct GpuStream {
    pub native: NativeStream,
    events: Arc<Events>,
    /// Made for the first kernel that writes any.
    messages: OnceLock<Arc<Messages>>,
}

impl GpuStream {
    pub fn new(native: NativeStream, events: Arc<Events>) -> Self {
        Self { native, events, messages: OnceLock::new() }
    }

    /// # Safety
    /// The context is current, and the addresses among the arguments outlive the launch.
    unsafe fn launch(&self, function: &GpuFunction, shape: &Shape, arguments: &[u8]) -> Result<()> {
        // SAFETY: the caller's promise.
        let launch = |messages| unsafe { function.launch(self.native.handle, shape, arguments, messages) };
        let Some(strings) = function.message_strings() else { return launch(0) };
        let messages = match self.messages.get() {
            Some(messages) => messages,
            None => {
                let messages = Arc::new(Messages::new(|bytes| PinnedMemory::new(self.native.context, bytes))?);
                self.messages.get_or_init(|| messages)
            }
        };
        messages.lend(strings, || self.native.is_idle(), launch)
    }

    /// # Safety
    /// The context is current, and the addresses outlive the copy.
    unsafe fn copy_rows(&self, to: Rows, from: Rows, row_bytes: usize, rows: usize) -> Outcome {
        let NativeStream { context, handle, .. } = self.native;
        // SAFETY, for both calls: the caller's promise.
        if rows > 1 && to.pitch.max(from.pitch) <= context.facts.max_pitch {
            return unsafe { context.vendor.copy_rows(handle, to, from, row_bytes, rows) };
        }
        (0..rows).try_for_each(|row| {
            let [to, from] = [to, from].map(|side| side.start.wrapping_add(row * side.pitch));
            unsafe { context.vendor.copy(handle, to.cast_mut(), from, row_bytes) }
        })
    }
}

impl Stream for GpuStream {
    unsafe fn enqueue(&self, operation: Operation) -> Result<()> {
        let NativeStream { context, handle: stream, .. } = self.native;
        context.enter()?;
        // SAFETY, for every call below: the caller keeps the addresses valid until the work is complete.
        match operation {
            Operation::Launch { function, shape, arguments } => {
                let foreign = || Error::new(ErrorCode::BackendMismatch, "the kernel was loaded for another back end");
                let function = (&**function as &dyn Any).downcast_ref().ok_or_else(foreign)?;
                unsafe { self.launch(function, &shape, arguments) }?;
            }
            Operation::Copy { bytes: 0, .. } | Operation::Copy2d { row_bytes: 0, .. } => {}
            Operation::Copy { to, from, bytes } => unsafe { context.vendor.copy(stream, to, from, bytes) }?,
            Operation::Copy2d { to, to_pitch, from, from_pitch, row_bytes, rows } => {
                let (to, from) = (Rows { start: to, pitch: to_pitch }, Rows { start: from, pitch: from_pitch });
                unsafe { self.copy_rows(to, from, row_bytes, rows) }?;
            }
            Operation::Fill { to, pattern, count } => unsafe { fill::fill(context, stream, to, pattern, count) }?,
            Operation::Prefetch { start, bytes } if context.facts.can_prefetch && bytes > 0 => {
                // Only a hint, which the driver refuses for memory that does not migrate.
                let _ = unsafe { context.calls.prefetch(start, bytes, context.facts.device, stream) };
            }
            Operation::Prefetch { .. } => {}
            Operation::Replay { graph } => unsafe { graph.replay(stream.0) }?,
        }
        Ok(())
    }

    fn mark(&self, timed: bool) -> Result<Arc<dyn Marker>> {
        Ok(Arc::new(self.events.mark(&self.native, timed, self.messages.get().cloned())?))
    }

    fn follow(&self, marker: &Arc<dyn Marker>) -> Result<bool> {
        let marker = (&**marker as &dyn Any).downcast_ref::<GpuMarker>();
        let is_of_this_driver = |marker: &&GpuMarker| std::ptr::eq(marker.context().calls, self.native.context.calls);
        let Some(marker) = marker.filter(is_of_this_driver) else { return Ok(false) };
        // SAFETY: both are live, and the event may be of any of the driver's GPUs.
        self.native.call(|driver, stream| unsafe { driver.follow_event(stream, marker.handle(), 0) })?;
        Ok(true)
    }

    fn finish(&self) -> Result<()> {
        // SAFETY: the stream is live.
        let waited = unless_shut_down(self.native.call(|driver, stream| unsafe { driver.wait_for_stream(stream) }));
        waited.and(self.messages.get().map_or(Ok(()), |messages| messages.print()))
    }

    fn is_idle(&self) -> Result<bool> {
        self.native.is_idle()
    }

    fn native(&self) -> Result<Native> {
        Ok(self.native.handle.0)
    }
}
