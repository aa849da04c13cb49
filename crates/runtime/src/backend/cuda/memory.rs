//! Device, pinned and managed memory, with any alignment.

use super::context::Context;
use super::driver::{HOST_ALLOC_PORTABLE_AND_MAPPED, MEMORY_ATTACH_GLOBAL};
use crate::backend::MemoryKind;
use crate::error::{Error, ErrorCode, Result};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::ptr::NonNull;

/// What the driver gives every allocation.
const NATIVE_ALIGN: usize = 256;

pub struct Allocator {
    context: Context,
    device_bytes: u64,
    /// How far each over-aligned address lies inside the driver's allocation.
    paddings: Mutex<HashMap<usize, usize>>,
}

impl Allocator {
    pub fn new(context: Context, device_bytes: u64) -> Self {
        Self { context, device_bytes, paddings: Mutex::default() }
    }

    pub fn allocate(&self, kind: MemoryKind, size: usize, align: usize) -> Result<NonNull<u8>> {
        let failure = || Error::new(ErrorCode::MemoryAllocation, format!("the GPU cannot hold {size} more bytes"));
        let bytes = size.checked_add(align.saturating_sub(NATIVE_ALIGN)).ok_or_else(failure)?;
        // The driver would grant managed memory of any size, and fail only when it is touched.
        if kind != MemoryKind::Host && bytes as u64 > self.device_bytes {
            return Err(failure());
        }
        // SAFETY: `output` gives a valid pointer.
        let start: *mut u8 = self.context.output(|driver, start| unsafe {
            match kind {
                MemoryKind::Host => driver.allocate_host(start, bytes, HOST_ALLOC_PORTABLE_AND_MAPPED),
                MemoryKind::Device => driver.allocate_device(start, bytes),
                MemoryKind::Shared => driver.allocate_managed(start, bytes, MEMORY_ATTACH_GLOBAL),
            }
        })?;
        let aligned = start.map_addr(|address| address.next_multiple_of(align));
        if align > NATIVE_ALIGN {
            self.paddings.lock().insert(aligned.addr(), aligned.addr() - start.addr());
        }
        NonNull::new(aligned).ok_or_else(failure)
    }

    /// # Safety
    /// The arguments are those of a live allocation, which no pending work uses.
    pub unsafe fn free(&self, pointer: NonNull<u8>, kind: MemoryKind, align: usize) {
        let padding = if align > NATIVE_ALIGN { self.paddings.lock().remove(&pointer.addr().get()) } else { None };
        let start = pointer.as_ptr().wrapping_sub(padding.unwrap_or(0));
        // SAFETY: `start` is what the driver returned.
        self.context.release(|driver| unsafe {
            if kind == MemoryKind::Host { driver.free_host(start) } else { driver.free(start) }
        });
    }
}
