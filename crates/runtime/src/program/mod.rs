//! From the records in a program's objects to functions that a device can run.

mod cache;
mod choice;
mod compiler;
mod constants;
mod executable;
mod globals;
mod registry;
mod requirements;
mod unit;
mod variants;

pub(crate) use cache::KernelCache;
pub use constants::SpecializationConstants;
pub use executable::{Arguments, Executable, Geometry};
pub(crate) use globals::forget_context;
pub use globals::{HostVariable, global_address};
pub use registry::{KernelId, find_kernel, kernel_ids};
pub use resycl_image::host_abi::KernelRecord;
pub use unit::KernelRef;

use crate::device::Device;
use crate::error::{Error, ErrorCode, Result};
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{AcqRel, Acquire};

/// What a kernel record's `state` points to: a list with a link for each device. It only grows until it is freed.
struct Resolved {
    executable: Executable,
    next: *mut Resolved,
}

fn resolved_list(record: &KernelRecord) -> &AtomicPtr<Resolved> {
    // SAFETY: only the type of the pointer differs.
    unsafe { AtomicPtr::from_ptr(record.state.as_ptr().cast()) }
}

/// The kernel's code for `device`. After the first call this takes no lock and writes nothing.
#[inline]
pub fn resolve<'a>(record: Option<&'a KernelRecord>, device: &'static Device) -> Result<&'a Executable> {
    let record = record.ok_or_else(missing_record)?;
    let mut link = resolved_list(record).load(Acquire);
    // SAFETY: links are complete before they are published, and live as long as the record.
    while let Some(Resolved { executable, next }) = unsafe { link.as_ref() } {
        if executable.device == device {
            return Ok(executable);
        }
        link = *next;
    }
    resolve_first_time(record, device)
}

/// Threads that race here share the image, and each adds a link.
#[cold]
fn resolve_first_time<'a>(record: &'a KernelRecord, device: &'static Device) -> Result<&'a Executable> {
    let executable = choice::load(KernelRef::of(record)?, device)?;
    let link = Box::into_raw(Box::new(Resolved { executable, next: std::ptr::null_mut() }));
    // SAFETY: no other thread sees the link until the exchange succeeds.
    let _ = resolved_list(record).fetch_update(AcqRel, Acquire, |head| {
        unsafe { (*link).next = head };
        Some(link)
    });
    Ok(unsafe { &(*link).executable })
}

/// # Safety
/// Nothing still uses what [`resolve`] returned for the record.
unsafe fn forget_resolved(record: &KernelRecord) {
    let mut link = resolved_list(record).swap(std::ptr::null_mut(), AcqRel);
    while !link.is_null() {
        link = unsafe { Box::from_raw(link) }.next;
    }
}

#[cold]
fn missing_record() -> Error {
    let message = "the file's device code has no kernel with this name and size: the host compiler sees other types or \
                   captures than Resycl does. Give the kernel a name, or build without -fsycl-host-compiler";
    Error::new(ErrorCode::KernelNotSupported, message)
}
