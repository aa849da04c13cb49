//! Unified shared memory: allocation, and finding the allocation that a pointer is in.

use crate::allocation::{Address, Allocation};
use crate::backend::MemoryKind;
use crate::context::Context;
use crate::device::Device;
use crate::error::{Error, ErrorCode, Result, output, status};
use crate::handle::Borrowed;
use crate::schedule::finish_issued_work;
use parking_lot::RwLock;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::sync::Arc;

/// That of `max_align_t`.
const FUNDAMENTAL_ALIGN: usize = 16;

struct Entry {
    allocation: Allocation,
    origin: PointerOrigin,
    context: Arc<Context>,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PointerOrigin {
    pub kind: MemoryKind,
    pub device: &'static Device,
}

/// An array to allocate. `align` is what the user asked for, or zero.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct UsmRequest {
    pub count: usize,
    pub element_bytes: usize,
    pub element_align: usize,
    pub align: usize,
}

/// By start address.
/// cbindgen:ignore
static ALLOCATIONS: RwLock<BTreeMap<usize, Entry>> = RwLock::new(BTreeMap::new());

/// Gives null for an empty request, an alignment that is no power of two, and a lack of memory.
fn allocate(context: Arc<Context>, origin: PointerOrigin, request: UsmRequest) -> Result<*mut c_void> {
    context.check_member(origin.device)?;
    let bytes = request.count.checked_mul(request.element_bytes).unwrap_or(0);
    if bytes == 0 || request.align.count_ones() > 1 {
        return Ok(std::ptr::null_mut());
    }
    let align = request.align.max(request.element_align).max(FUNDAMENTAL_ALIGN);
    let allocation = match Allocation::new(origin.device, origin.kind, bytes, align) {
        Err(error) if error.code == ErrorCode::MemoryAllocation => return Ok(std::ptr::null_mut()),
        outcome => outcome?,
    };
    let start = allocation.start().0;
    ALLOCATIONS.write().insert(start.addr(), Entry { allocation, origin, context });
    Ok(start.cast())
}

/// `device` is ignored for host memory, and may then be null.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_usm_allocate(
    context: Borrowed<Context>,
    device: Option<&'static Device>,
    kind: MemoryKind,
    request: &UsmRequest,
    pointer: &mut MaybeUninit<*mut c_void>,
) -> Option<Box<Error>> {
    let device = device.filter(|_| kind != MemoryKind::Host).unwrap_or(context.devices()[0]);
    output(pointer, || allocate(context.share(), PointerOrigin { kind, device }, *request))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_usm_free(pointer: *mut c_void) -> Option<Box<Error>> {
    if pointer.is_null() {
        return None;
    }
    status(|| {
        let entry = ALLOCATIONS.write().remove(&pointer.addr()).ok_or_else(|| {
            Error::new(ErrorCode::Invalid, format!("sycl::free: {pointer:p} is not the start of a live USM allocation"))
        })?;
        // The standard leaves this wait to the user, but programs rely on the drivers that do it for them.
        finish_issued_work(|device| entry.context.contains(device));
        Ok(())
    })
}

/// Returns false if `pointer` is in no allocation of `context`.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_usm_find(
    context: &Context,
    pointer: *const c_void,
    origin: &mut MaybeUninit<PointerOrigin>,
) -> bool {
    let found = find(pointer.addr(), |entry| (*entry.context == *context).then_some(entry.origin));
    found.map(|found| origin.write(found)).is_some()
}

pub fn kind_of(address: Address) -> Option<MemoryKind> {
    find(address.0.addr(), |entry| Some(entry.origin.kind))
}

/// Looks at the allocation that holds `address`.
fn find<T>(address: usize, look: impl FnOnce(&Entry) -> Option<T>) -> Option<T> {
    let allocations = ALLOCATIONS.read();
    let (start, entry) = allocations.range(..=address).next_back()?;
    (address - start < entry.allocation.bytes()).then_some(entry).and_then(look)
}

/// The allocations that `address` is in or just after: a pointer to the end of one array may be the start of another.
pub fn extent_around(address: usize) -> Option<std::ops::Range<usize>> {
    let allocations = ALLOCATIONS.read();
    let earlier = allocations.range(..=address).rev().map(|(&start, entry)| start..start + entry.allocation.bytes());
    earlier.take_while(|extent| address <= extent.end).reduce(|later, earlier| earlier.start..later.end)
}
