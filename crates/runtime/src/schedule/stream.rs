//! A back end's stream, with a count of its progress and the memory that its kernels share.

use super::{Step, push_pruning};
use crate::allocation::{Address, Allocation};
use crate::backend::{Marker, MemoryKind, Native, Stream, StreamOrigin};
use crate::context::Context;
use crate::device::Device;
use crate::error::Result;
use parking_lot::Mutex;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Weak};

pub const SCRATCH_ALIGN: usize = 256;
/// A 32-bit word for reductions, which leave it zero, and then one for root barriers.
pub const COUNTER_BYTES: usize = 8;

/// cbindgen:ignore
static STREAMS: Mutex<Vec<Weak<CountedStream>>> = Mutex::new(Vec::new());

pub struct CountedStream {
    pub device: &'static Device,
    pub(super) backend: Arc<dyn Stream>,
    /// How many commands have been issued, and how many of them are known to be complete.
    issued: AtomicU64,
    reached: AtomicU64,
    /// Whether the user has the native stream, and so may have given it work that is not counted.
    is_shared: AtomicBool,
    /// Whether it is the user's own, which may be destroyed once its counted work is complete.
    is_borrowed: bool,
    scratch: Mutex<Scratch>,
    /// Pending kernels use its device globals.
    pub context: Arc<Context>,
}

/// A stream runs one kernel at a time, so all of its kernels can use the same memory.
#[derive(Default)]
struct Scratch {
    /// Each is at least twice the size of the one before, which pending kernels may still use.
    blocks: Vec<Allocation>,
    counter: Option<Allocation>,
}

impl CountedStream {
    pub(super) fn new(context: Arc<Context>, device: &'static Device, origin: StreamOrigin) -> Result<Arc<Self>> {
        let (issued, reached, scratch) = Default::default();
        let backend = device.backend().create_stream_from(origin)?;
        let is_borrowed = matches!(origin, StreamOrigin::Native(_));
        let is_shared = is_borrowed.into();
        let stream = Arc::new(Self { device, backend, issued, reached, is_shared, is_borrowed, scratch, context });
        push_pruning(&mut STREAMS.lock(), Arc::downgrade(&stream), |stream| stream.strong_count() > 0);
        Ok(stream)
    }

    /// Returns the position at which the steps are complete, even if only some of them could be issued.
    pub(super) fn issue(&self, steps: &[Step]) -> (u64, Result<()>) {
        // SAFETY: the invariant of `Step`.
        let outcome = steps
            .iter()
            .try_for_each(|step| unsafe { crate::timeline::enqueue(&self.backend, self.device, step.operation()) });
        (self.issued.fetch_add(1, AcqRel) + 1, outcome)
    }

    /// The native stream. From now on, waits also cover what the user gives it.
    pub fn share(&self) -> Result<Native> {
        self.backend.native().inspect(|_| self.is_shared.store(true, Release))
    }

    /// Holds later work back until a marker of the stream's own back end.
    pub fn follow(&self, marker: &Arc<dyn Marker>) -> Result<()> {
        if self.backend.follow(marker)? { Ok(()) } else { marker.wait() }
    }

    pub(super) fn has_reached(&self, position: u64) -> bool {
        self.reached.load(Acquire) >= position
    }

    pub(super) fn note_reached(&self, position: u64) {
        self.reached.fetch_max(position, AcqRel);
    }

    pub(super) fn is_idle(&self) -> bool {
        self.has_reached(self.issued.load(Acquire))
    }

    /// Asks the device, and does not wait.
    pub fn has_finished(&self) -> Result<bool> {
        Ok(self.is_idle() && !self.is_shared.load(Acquire) || self.backend.is_idle()?)
    }

    /// Waits for everything that has been issued.
    pub fn finish(&self) -> Result<()> {
        let position = self.issued.load(Acquire);
        if !self.has_reached(position) || self.is_shared.load(Acquire) {
            self.backend.finish()?;
            self.note_reached(position);
        }
        Ok(())
    }

    /// Issues the steps and waits for them.
    pub(super) fn run(&self, steps: &[Step]) -> Result<()> {
        let (_, outcome) = self.issue(steps);
        outcome.and(self.finish())
    }

    pub fn scratch(&self, bytes: usize) -> Result<Address> {
        const FIRST_BLOCK: usize = 64 << 10;
        let blocks = &mut self.scratch.lock().blocks;
        let size = match blocks.last() {
            Some(block) if block.bytes() >= bytes => return Ok(block.start()),
            Some(block) => block.bytes() * 2,
            None => FIRST_BLOCK,
        };
        let block = Allocation::new(self.device, MemoryKind::Device, size.max(bytes), SCRATCH_ALIGN)?;
        Ok(blocks.push_mut(block).start())
    }

    /// [`COUNTER_BYTES`] that start as zeros.
    pub fn counter(&self) -> Result<Address> {
        let mut scratch = self.scratch.lock();
        if let Some(counter) = &scratch.counter {
            return Ok(counter.start());
        }
        let counter = Allocation::new(self.device, MemoryKind::Device, COUNTER_BYTES, SCRATCH_ALIGN)?;
        self.issue(&[Step::zero(counter.start(), counter.bytes())]).1?;
        Ok(scratch.counter.insert(counter).start())
    }
}

/// Waits for what has been issued to the chosen devices. Failures are left for the queues' own waits to report.
pub fn finish_issued_work(is_chosen: impl Fn(&Device) -> bool) {
    let streams: Vec<_> = STREAMS.lock().iter().filter_map(Weak::upgrade).collect();
    for stream in streams.iter().filter(|stream| is_chosen(stream.device) && !(stream.is_borrowed && stream.is_idle()))
    {
        let _ = stream.finish();
    }
}
