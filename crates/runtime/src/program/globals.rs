//! The copies of device globals: one for each variable, context and device, made on first use.

use crate::backend::{MemoryKind, Operation};
use crate::context::Context;
use crate::device::Device;
use crate::error::Result;
use crate::loader::{self, Library};
use parking_lot::RwLock;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::ptr::{self, NonNull};

/// A `device_global` or `specialization_id` object in the host program.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HostVariable {
    pub address: *const c_void,
    pub size: usize,
    pub align: usize,
}

// SAFETY: the object has static storage, and the runtime only reads it.
unsafe impl Send for HostVariable {}
unsafe impl Sync for HostVariable {}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    variable: usize,
    context: usize,
    device: usize,
}

struct DeviceCopy {
    device: &'static Device,
    address: NonNull<u8>,
    variable: HostVariable,
    library: Option<Library>,
}

// SAFETY: the address is only handed out, and any thread may free it.
unsafe impl Send for DeviceCopy {}
unsafe impl Sync for DeviceCopy {}

/// cbindgen:ignore
static COPIES: RwLock<BTreeMap<Key, DeviceCopy>> = RwLock::new(BTreeMap::new());

/// Where `device` keeps a device global in `context`. The copy starts as the host object's bytes.
///
/// # Safety
/// `variable` describes a live object.
pub unsafe fn global_address(variable: HostVariable, context: &Context, device: &'static Device) -> Result<*mut u8> {
    let key = Key {
        variable: variable.address.addr(),
        context: ptr::from_ref(context).addr(),
        device: ptr::from_ref(device).addr(),
    };
    if let Some(copy) = COPIES.read().get(&key) {
        return Ok(copy.address.as_ptr());
    }
    // Made without the lock. If two threads race, the loser's copy is freed unused.
    let mut copy = Some(unsafe { DeviceCopy::new(variable, device) }?);
    let mut copies = COPIES.write();
    Ok(copies.entry(key).or_insert_with(|| copy.take().expect("taken only here")).address.as_ptr())
}

pub fn forget_context(context: &Context) {
    forget(|key, _| key.context == ptr::from_ref(context).addr());
}

pub fn forget_library_of(address: *const c_void) {
    if COPIES.read().is_empty() {
        return;
    }
    if let Some(library) = Library::containing(address) {
        forget(|_, copy| copy.library == Some(library));
    }
}

fn forget(is_gone: impl Fn(&Key, &DeviceCopy) -> bool) {
    let gone: Vec<_> = COPIES.write().extract_if(.., |key, copy| is_gone(key, copy)).collect();
    // Freeing may wait for the device, so it comes after the lock is released.
    drop(gone);
}

impl DeviceCopy {
    unsafe fn new(variable: HostVariable, device: &'static Device) -> Result<Self> {
        loader::watch_for_exit();
        let address = device.backend().allocate(MemoryKind::Device, variable.size, variable.align)?;
        let copy = Self { device, address, variable, library: Library::containing(variable.address) };
        let stream = device.backend().create_stream()?;
        let (to, from) = (address.as_ptr(), variable.address.cast());
        // SAFETY: both sides have the variable's size and outlive the wait.
        unsafe { stream.enqueue(Operation::Copy { to, from, bytes: variable.size }) }?;
        stream.finish()?;
        Ok(copy)
    }
}

impl Drop for DeviceCopy {
    fn drop(&mut self) {
        // SAFETY: pending work keeps its context alive, and may not use a library that is being unloaded.
        unsafe { self.device.backend().free(self.address, MemoryKind::Device, self.variable.size, self.variable.align) }
    }
}
