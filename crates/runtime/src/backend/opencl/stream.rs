//! A stream, which is a command queue that runs in order.

use super::context::{Block, Context, LARGEST_TYPE_BYTES};
use super::device::Facts;
use super::driver::{Handle, NO_EVENTS, Outcome};
use super::marker::OpenclMarker;
use super::module::Kernel;
use crate::backend::gpu::messages::{self, Messages};
use crate::backend::{Marker, MemoryKind, Operation, Shape, Stream};
use crate::error::{Error, ErrorCode, Result};
use parking_lot::Mutex;
use std::any::Any;
use std::ptr::null_mut;
use std::sync::Arc;

const QUEUE_PROPERTIES: u64 = 0x1093;
const QUEUE_PROFILING_ENABLE: u64 = 1 << 1;

pub struct Queue {
    pub device: &'static Facts,
    pub context: &'static Context,
    pub handle: Handle,
}

impl Queue {
    pub fn new(device: &'static Facts) -> Result<Self> {
        // Only markers have events, so only they are timed.
        let (context, properties) = (device.context()?, [QUEUE_PROPERTIES, QUEUE_PROFILING_ENABLE, 0]);
        // SAFETY: the handles are live, and the list ends with a zero.
        let handle = unsafe { context.calls.create_queue(context.handle, device.handle, properties.as_ptr()) }?;
        Ok(Self { device, context, handle })
    }

    /// # Safety
    /// Both sides have this size until the copy is complete.
    pub unsafe fn copy(&self, to: *mut u8, from: *const u8, bytes: usize) -> Outcome {
        if bytes == 0 || from == to {
            return Ok(());
        }
        // SAFETY: the caller's promise.
        unsafe { self.context.memory.copy(self.handle, 0, to, from, bytes, 0, NO_EVENTS, null_mut()) }
    }

    /// # Safety
    /// `to` has room for `count` patterns until the fill is complete.
    unsafe fn fill(&self, to: *mut u8, pattern: &[u8], count: usize) -> Outcome {
        // SAFETY, for both: the caller's promise covers every part of the memory. The driver copies a pattern.
        let repeat = |to, word: &[u8], bytes| unsafe {
            self.context.memory.fill(self.handle, to, word.as_ptr(), word.len(), bytes, 0, NO_EVENTS, null_mut())
        };
        let copy = |to, from, bytes| unsafe { self.copy(to, from, bytes) };
        crate::backend::gpu::fill::in_words(to, pattern, count, LARGEST_TYPE_BYTES, repeat, copy)
    }

    pub fn finish(&self) -> Outcome {
        // SAFETY: the queue is live.
        self.context.wait(|calls| unsafe { calls.finish(self.handle) })
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        // SAFETY: the queue is live, and the driver lets its pending work finish.
        self.context.release(|calls| unsafe { calls.release_queue(self.handle) });
    }
}

impl messages::HostMemory for Block {
    fn start(&self) -> *mut u8 {
        self.start.0
    }

    fn may_be_gone(&self) -> bool {
        self.context.may_be_gone()
    }
}

pub struct OpenclStream {
    queue: Queue,
    /// Made for the first kernel that writes any.
    messages: Mutex<Option<Arc<Messages>>>,
    /// Follows the last kernel that writes messages.
    last_writer: Mutex<Option<OpenclMarker>>,
}

impl OpenclStream {
    pub fn new(device: &'static Facts) -> Result<Self> {
        Ok(Self { queue: Queue::new(device)?, messages: Mutex::default(), last_writer: Mutex::default() })
    }

    /// # Safety
    /// The addresses among the arguments outlive the launch.
    unsafe fn launch(&self, kernel: &Kernel, shape: &Shape, arguments: &[u8]) -> Result<()> {
        // SAFETY: the caller's promise.
        let launch = |messages| unsafe { kernel.launch(self.queue.handle, shape, arguments, messages) };
        let Some(strings) = &kernel.strings else { return launch(0) };
        let mut last_writer = self.last_writer.lock();
        self.messages()?.lend(strings, || last_writer.as_ref().map_or(Ok(true), Marker::is_reached), launch)?;
        *last_writer = Some(OpenclMarker::new(&self.queue, None)?);
        Ok(())
    }

    fn messages(&self) -> Result<Arc<Messages>> {
        let (mut messages, Queue { context, device, .. }) = (self.messages.lock(), &self.queue);
        if let Some(messages) = &*messages {
            return Ok(messages.clone());
        }
        let new = Messages::new(|bytes| Block::new(context, device.handle, MemoryKind::Host, bytes, size_of::<u64>()))?;
        Ok(messages.insert(Arc::new(new)).clone())
    }
}

impl Stream for OpenclStream {
    unsafe fn enqueue(&self, operation: Operation) -> Result<()> {
        let queue = &self.queue;
        queue.context.enter()?;
        // SAFETY, for every call below: the caller keeps the addresses valid until the work is complete.
        match operation {
            Operation::Launch { function, shape, arguments } => {
                let foreign = || Error::new(ErrorCode::BackendMismatch, "the kernel was loaded for another back end");
                unsafe {
                    self.launch((&**function as &dyn Any).downcast_ref().ok_or_else(foreign)?, &shape, arguments)
                }?;
            }
            Operation::Copy { to, from, bytes } => unsafe { queue.copy(to, from, bytes) }?,
            Operation::Copy2d { to, to_pitch, from, from_pitch, row_bytes, rows } => {
                for row in 0..rows {
                    unsafe {
                        queue.copy(to.wrapping_add(row * to_pitch), from.wrapping_add(row * from_pitch), row_bytes)
                    }?;
                }
            }
            Operation::Fill { to, pattern, count } => unsafe { queue.fill(to, pattern, count) }?,
            // Only a hint: a launch brings all shared memory to the device.
            Operation::Prefetch { .. } => {}
            Operation::Replay { .. } => unreachable!("the device builds no graphs"),
        }
        // Until a flush, a driver may hold work back.
        Ok(unsafe { queue.context.calls.flush(queue.handle) }?)
    }

    fn mark(&self, _timed: bool) -> Result<Arc<dyn Marker>> {
        Ok(Arc::new(OpenclMarker::new(&self.queue, self.messages.lock().clone())?))
    }

    fn follow(&self, marker: &Arc<dyn Marker>) -> Result<bool> {
        let Queue { context, handle, .. } = self.queue;
        let marker = (&**marker as &dyn Any).downcast_ref::<OpenclMarker>();
        let Some(marker) = marker.filter(|marker| marker.context.handle == context.handle) else { return Ok(false) };
        // SAFETY: both are live and of one context, and the marker's queue has been flushed.
        unsafe { context.enter()?.calls.follow(handle, 1, &marker.event, null_mut()) }?;
        Ok(true)
    }

    fn finish(&self) -> Result<()> {
        self.queue.finish()?;
        let messages = self.messages.lock().clone();
        messages.map_or(Ok(()), |messages| messages.print())
    }
}

impl Drop for OpenclStream {
    fn drop(&mut self) {
        // The buffer must outlive the kernels that write to it.
        if let Some(writer) = self.last_writer.get_mut().as_ref() {
            let _ = writer.wait();
        }
    }
}
