//! A queue's lanes. Kernels all use one. A GPU can copy while it computes, so an out-of-order queue has another lane for
//! each direction of its copies between pinned and device memory.

use crate::backend::{MemoryKind, Priority, StreamOrigin};
use crate::error::Result;
use crate::schedule::{Lane, Step};
use crate::usm;
use std::sync::{Arc, OnceLock};

/// A smaller copy is over before a second stream has paid for its events.
const MIN_OVERLAPPED_BYTES: usize = 64 << 10;

pub struct Lanes {
    pub main: Arc<Lane>,
    to_device: OnceLock<Arc<Lane>>,
    to_host: OnceLock<Arc<Lane>>,
}

impl Lanes {
    pub fn new(main: Arc<Lane>) -> Self {
        Self { main, to_device: OnceLock::new(), to_host: OnceLock::new() }
    }

    /// The lane for a command that need not follow the others.
    pub fn for_unordered(&self, steps: &[Step]) -> Result<&Arc<Lane>> {
        let stream = &self.main.stream;
        let &[Step::Copy { to, from, bytes: MIN_OVERLAPPED_BYTES.. }] = steps else { return Ok(&self.main) };
        let slot = match (usm::kind_of(from), usm::kind_of(to)) {
            _ if stream.device.info().uses_host_memory => return Ok(&self.main),
            (Some(MemoryKind::Host), Some(MemoryKind::Device)) => &self.to_device,
            (Some(MemoryKind::Device), Some(MemoryKind::Host)) => &self.to_host,
            _ => return Ok(&self.main),
        };
        if let Some(lane) = slot.get() {
            return Ok(lane);
        }
        let (context, errors) = (Arc::clone(&stream.context), Arc::clone(&self.main.errors));
        let lane = Lane::new(context, stream.device, errors, StreamOrigin::New(Priority::Normal))?;
        Ok(slot.get_or_init(|| lane))
    }

    pub fn for_copies(&self) -> impl Iterator<Item = &Arc<Lane>> {
        self.to_device.get().into_iter().chain(self.to_host.get())
    }

    pub fn all(&self) -> impl Iterator<Item = &Arc<Lane>> {
        self.for_copies().chain([&self.main])
    }
}
