//! The one context of a platform's devices, which is made on first use, and its memory.

use super::driver::{Calls, Handle, Loader, MemoryCalls, Outcome};
use crate::allocation::Address;
use crate::backend::MemoryKind;
use crate::error::{Error, ErrorCode, Result};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::ptr::{NonNull, null};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

const CONTEXT_PLATFORM: usize = 0x1084;

/// The size of `long16`, beyond which OpenCL need not align memory or repeat a pattern.
pub const LARGEST_TYPE_BYTES: usize = 128;

static IS_EXITING: AtomicBool = AtomicBool::new(false);

pub struct Platform {
    loader: &'static Loader,
    handle: Handle,
    devices: Vec<Handle>,
    context: OnceLock<Result<Context>>,
}

impl Platform {
    pub fn new(loader: &'static Loader, handle: Handle, devices: Vec<Handle>) -> &'static Self {
        Box::leak(Box::new(Self { loader, handle, devices, context: OnceLock::new() }))
    }

    pub fn context(&'static self) -> Result<&'static Context> {
        self.context.get_or_init(|| self.create_context()).as_ref().map_err(Error::clone)?.enter()
    }

    fn create_context(&self) -> Result<Context> {
        extern "C" fn note_exit() {
            crate::schedule::exit::finish_work();
            IS_EXITING.store(true, Ordering::Relaxed);
        }
        let (calls, properties) = (&self.loader.calls, [CONTEXT_PLATFORM, self.handle.0, 0]);
        // SAFETY: both lists have the lengths that the call reads.
        let handle = unsafe {
            calls.create_context(properties.as_ptr(), self.devices.len() as u32, self.devices.as_ptr(), 0, 0)
        }?;
        // SAFETY: the handler is removed if this code is unloaded. It runs before those of the driver.
        unsafe { libc::atexit(note_exit) };
        Ok(Context { calls, memory: self.loader.memory_calls(self.handle)?, handle, padded: Mutex::default() })
    }
}

pub struct Context {
    pub calls: &'static Calls,
    pub memory: MemoryCalls,
    pub handle: Handle,
    /// Where each allocation with a large alignment really starts.
    padded: Mutex<BTreeMap<usize, Address>>,
}

impl Context {
    /// Whether the driver may have destroyed its own state, because the process is exiting.
    pub fn may_be_gone(&self) -> bool {
        IS_EXITING.load(Ordering::Relaxed)
    }

    /// Comes before a call that gives the driver work, or asks it for a new object.
    pub fn enter(&self) -> Result<&Self> {
        let reason = "the process is exiting, and the OpenCL driver has shut down; give a static object that uses \
                      SYCL in its destructor a queue that is made before it";
        if self.may_be_gone() { Err(Error::new(ErrorCode::Runtime, reason)) } else { Ok(self) }
    }

    /// Waits for work. None is left once the driver is gone.
    pub fn wait(&self, wait: impl FnOnce(&Calls) -> Outcome) -> Outcome {
        if self.may_be_gone() { Ok(()) } else { wait(self.calls) }
    }

    /// Gives an object back to the driver. Nothing can be done about a failure.
    pub fn release(&self, release: impl FnOnce(&Calls) -> Outcome) {
        let _ = self.wait(release);
    }

    pub fn allocate(&self, device: Handle, kind: MemoryKind, size: usize, align: usize) -> Result<NonNull<u8>> {
        let is_padded = align > LARGEST_TYPE_BYTES;
        let (size, native_align) = (size.saturating_add(if is_padded { align } else { 0 }), LARGEST_TYPE_BYTES as u32);
        // SAFETY: the handles are live.
        let start = unsafe {
            match kind {
                MemoryKind::Host => self.memory.allocate_host(self.handle, null(), size, native_align),
                MemoryKind::Device => self.memory.allocate_device(self.handle, device, null(), size, native_align),
                MemoryKind::Shared => self.memory.allocate_shared(self.handle, device, null(), size, native_align),
            }
        }?;
        let aligned = NonNull::new(start.map_addr(|address| address.next_multiple_of(align)))
            .ok_or_else(|| Error::new(ErrorCode::MemoryAllocation, format!("OpenCL cannot allocate {size} bytes")))?;
        if aligned.as_ptr() != start {
            self.padded.lock().insert(aligned.addr().get(), Address(start));
        }
        Ok(aligned)
    }

    /// # Safety
    /// The pointer is from [`Self::allocate`], and no pending work uses it.
    pub unsafe fn free(&self, pointer: NonNull<u8>) {
        let start = self.padded.lock().remove(&pointer.addr().get()).map_or(pointer.as_ptr(), |start| start.0);
        // SAFETY: the caller's promise.
        self.release(|_| unsafe { self.memory.free(self.handle, start) });
    }
}

/// Memory of the back end's own. Its owner drops it only once no pending work uses it.
pub struct Block {
    pub context: &'static Context,
    pub start: Address,
}

impl Block {
    pub fn new(context: &'static Context, device: Handle, kind: MemoryKind, size: usize, align: usize) -> Result<Self> {
        Ok(Self { context, start: Address(context.allocate(device, kind, size, align)?.as_ptr()) })
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: the address is the context's, and the owner has waited for its users.
        NonNull::new(self.start.0).into_iter().for_each(|start| unsafe { self.context.free(start) });
    }
}
