//! A stream of work on one GPU.

use super::context::Context;
use super::driver::{Copy2d, Driver, Handle, Outcome, Rows, STREAM_NON_BLOCKING, unless_shut_down};
use super::fill::Filler;
use super::marker::{Events, GpuMarker};
use super::module::GpuFunction;
use crate::backend::{Marker, Operation, Stream};
use crate::error::{Error, ErrorCode, Result};
use std::any::Any;
use std::sync::Arc;

pub struct NativeStream {
    context: Context,
    pub handle: Handle,
}

impl NativeStream {
    /// A stream that never waits for the default one, which other libraries may use.
    pub fn new(context: Context) -> Result<Self> {
        // SAFETY: `output` gives a valid pointer.
        let handle = context.output(|driver, stream| unsafe { driver.create_stream(stream, STREAM_NON_BLOCKING) })?;
        Ok(Self { context, handle })
    }

    fn call(&self, call: impl FnOnce(&Driver, Handle) -> Outcome) -> Outcome {
        self.context.call(|driver| call(driver, self.handle))
    }
}

impl Drop for NativeStream {
    fn drop(&mut self) {
        // SAFETY: the stream is live, and the driver lets its pending work finish.
        self.context.release(|driver| unsafe { driver.destroy_stream(self.handle) });
    }
}

pub struct GpuStream {
    native: NativeStream,
    events: Arc<Events>,
    filler: Arc<Filler>,
}

impl GpuStream {
    pub fn new(context: Context, events: Arc<Events>, filler: Arc<Filler>) -> Result<Self> {
        Ok(Self { native: NativeStream::new(context)?, events, filler })
    }
}

impl Stream for GpuStream {
    unsafe fn enqueue(&self, operation: Operation) -> Result<()> {
        let (native, facts) = (&self.native, &self.native.context.facts);
        // SAFETY, for every call below: the caller keeps the addresses valid until the work is complete.
        let copy = |to, from, bytes| native.call(|driver, stream| unsafe { driver.copy(to, from, bytes, stream) });
        match operation {
            Operation::Launch { function, shape, arguments } => {
                let foreign = || Error::new(ErrorCode::BackendMismatch, "the kernel was not loaded for a CUDA device");
                let function = (&**function as &dyn Any).downcast_ref::<GpuFunction>().ok_or_else(foreign)?;
                unsafe { function.launch(native.handle, &shape, arguments) }?;
            }
            Operation::Copy { bytes: 0, .. } | Operation::Copy2d { row_bytes: 0, .. } => {}
            Operation::Copy { to, from, bytes } => copy(to, from, bytes)?,
            Operation::Copy2d { to, to_pitch, from, from_pitch, row_bytes, rows } => {
                if rows > 1 && to_pitch.max(from_pitch) <= facts.max_pitch {
                    let (from, to) = (Rows::new(from, from_pitch), Rows::new(to, to_pitch));
                    let copy = Copy2d { from, to, row_bytes, rows };
                    native.call(|driver, stream| unsafe { driver.copy_2d(&copy, stream) })?;
                } else {
                    for row in 0..rows {
                        copy(to.wrapping_add(row * to_pitch), from.wrapping_add(row * from_pitch), row_bytes)?;
                    }
                }
            }
            Operation::Fill { to, pattern, count } => unsafe { self.filler.fill(native.handle, to, pattern, count) }?,
            Operation::Prefetch { start, bytes } if facts.can_prefetch => {
                // Only a hint, which the driver refuses for memory that does not migrate.
                let _ = native.call(|driver, stream| unsafe { driver.prefetch(start, bytes, facts.device, stream) });
            }
            Operation::Prefetch { .. } => {}
        }
        Ok(())
    }

    fn mark(&self, timed: bool) -> Result<Arc<dyn Marker>> {
        Ok(Arc::new(self.events.mark(&self.native, timed)?))
    }

    fn follow(&self, marker: &Arc<dyn Marker>) -> Result<bool> {
        let Some(marker) = (&**marker as &dyn Any).downcast_ref::<GpuMarker>() else { return Ok(false) };
        // SAFETY: both are live, and the event may be of any GPU.
        self.native.call(|driver, stream| unsafe { driver.follow_event(stream, marker.handle(), 0) })?;
        Ok(true)
    }

    fn finish(&self) -> Result<()> {
        // SAFETY: the stream is live.
        unless_shut_down(self.native.call(|driver, stream| unsafe { driver.wait_for_stream(stream) }))
    }
}
