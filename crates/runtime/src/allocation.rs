//! Memory that is freed when it is dropped.

use crate::backend::MemoryKind;
use crate::backend::cpu::memory as heap;
use crate::device::Device;
use crate::error::{Error, ErrorCode, Result};
use std::alloc::Layout;
use std::ptr::NonNull;

/// An address on the host or on a device, which the runtime only passes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address(pub *mut u8);

// SAFETY: it is never dereferenced without the ordering that the scheduler gives.
unsafe impl Send for Address {}
// SAFETY: as above.
unsafe impl Sync for Address {}

impl Address {
    pub fn of<T>(pointer: *const T) -> Self {
        Self(pointer.cast_mut().cast())
    }

    pub fn plus(self, bytes: usize) -> Self {
        Self(self.0.wrapping_add(bytes))
    }
}

/// Its owner drops it only once no pending work uses it.
pub struct Allocation {
    start: Address,
    layout: Layout,
    /// `None` for the ordinary heap.
    source: Option<(&'static Device, MemoryKind)>,
}

impl Allocation {
    pub fn new(device: &'static Device, kind: MemoryKind, bytes: usize, align: usize) -> Result<Self> {
        let layout = layout(bytes, align)?;
        let start = device.backend().allocate(kind, layout.size(), align)?;
        Ok(Self { start: Address(start.as_ptr()), layout, source: Some((device, kind)) })
    }

    pub fn on_heap(bytes: usize, align: usize) -> Result<Self> {
        let layout = layout(bytes, align)?;
        let start = heap::allocate(layout.size(), align)?;
        Ok(Self { start: Address(start.as_ptr()), layout, source: None })
    }

    pub fn start(&self) -> Address {
        self.start
    }

    pub fn bytes(&self) -> usize {
        self.layout.size()
    }
}

fn layout(bytes: usize, align: usize) -> Result<Layout> {
    Layout::from_size_align(bytes.max(1), align).map_err(|_| {
        Error::new(ErrorCode::MemoryAllocation, format!("cannot allocate {bytes} bytes with the alignment {align}"))
    })
}

impl Drop for Allocation {
    fn drop(&mut self) {
        let (size, align) = (self.layout.size(), self.layout.align());
        // SAFETY: these are the arguments of the allocation, and the owner has waited for its users.
        unsafe {
            let start = NonNull::new_unchecked(self.start.0);
            match self.source {
                Some((device, kind)) => device.backend().free(start, kind, size, align),
                None => heap::free(start, size, align),
            }
        }
    }
}
