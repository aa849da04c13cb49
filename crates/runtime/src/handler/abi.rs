//! The C functions of a command group.

use super::Handler;
use super::capture::{self, CaptureKind};
use super::host_task::HostTask;
use super::kernel::LaunchSize;
use super::memory::Operand;
use super::pitched::{Pitched, Rectangle};
use crate::allocation::Address;
use crate::buffer::Accessor;
use crate::bundle::{self, Bundle};
use crate::device::Device;
use crate::error::{Error, output, status};
use crate::graph::ExecutableGraph;
use crate::handle::{Borrowed, Foreign, Handle};
use crate::program::{HostVariable, KernelId, KernelRecord};
use crate::queue::Queue;
use crate::schedule::Event;
use std::ffi::c_void;
use std::mem::MaybeUninit;

/// The bytes of a C++ object. Invariant: they are readable during the call, and there is at least one.
#[repr(C)]
pub struct ObjectBytes {
    start: *const c_void,
    size: usize,
}

impl ObjectBytes {
    fn get(&self) -> &[u8] {
        // SAFETY: the invariant.
        unsafe { std::slice::from_raw_parts(self.start.cast(), self.size) }
    }
}

/// The elements of `accessor`, or the memory at `pointer` if that is null.
#[repr(C)]
pub struct MemoryOperand<'a> {
    accessor: Option<Borrowed<'a, Accessor>>,
    pointer: *const c_void,
}

impl From<MemoryOperand<'_>> for Operand {
    fn from(MemoryOperand { accessor, pointer }: MemoryOperand) -> Self {
        accessor.map_or(Self::Pointer(Address::of(pointer)), |accessor| Self::Accessor(accessor.share()))
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_create(queue: Borrowed<Queue>) -> Box<Handler> {
    Box::new(Handler::new(queue.share()))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_free(_handler: Box<Handler>) {}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_submit(
    handler: &mut Handler,
    event: &mut MaybeUninit<Handle<Event>>,
) -> Option<Box<Error>> {
    output(event, || handler.submit().map(Handle::from))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_device(handler: &Handler) -> &'static Device {
    handler.queue.device()
}

/// A null event is one that was moved from.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_depend_on(handler: &mut Handler, event: Option<Borrowed<Event>>) {
    if let Some(event) = event {
        handler.depend_on(event.share());
    }
}

/// Makes the accessor a requirement, if it is not one yet. `data` gets its first element for this command group.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_require(
    handler: &mut Handler,
    accessor: Borrowed<Accessor>,
    data: &mut MaybeUninit<*mut c_void>,
) -> Option<Box<Error>> {
    output(data, || Ok(handler.require(accessor.share())?.0.cast()))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_set_barrier(handler: &mut Handler, waits_for_all: bool) -> Option<Box<Error>> {
    status(|| handler.set_barrier(waits_for_all))
}

/// Accessors that this thread copies from now until the command is set belong to it.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_begin_capture(handler: &mut Handler, kind: CaptureKind) {
    handler.begin_capture(kind);
}

/// A local accessor's copy constructor calls this on the host, so that a kernel without work-groups can be refused.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_local_accessor_copied() {
    capture::capture_local_accessor();
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_set_kernel(
    handler: &mut Handler,
    record: Option<&'static KernelRecord>,
    size: &LaunchSize,
    closure: ObjectBytes,
) -> Option<Box<Error>> {
    status(|| handler.set_kernel(record, size, closure.get()))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_set_kernel_object(
    handler: &mut Handler,
    bundle: Borrowed<Bundle>,
    id: KernelId,
    size: &LaunchSize,
) -> Option<Box<Error>> {
    status(|| handler.set_kernel_object(bundle.share(), bundle::record_of(id)?, size))
}

/// Takes over the task, even on failure.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_set_host_task(handler: &mut Handler, task: HostTask) -> Option<Box<Error>> {
    status(|| handler.set_host_task(task))
}

/// Reserves local memory. `offset` counts from `__resycl_local_memory()`.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_local_memory(
    handler: &mut Handler,
    bytes: usize,
    align: usize,
    offset: &mut MaybeUninit<usize>,
) -> Option<Box<Error>> {
    output(offset, || handler.local_memory(bytes, align))
}

/// Zeroed device memory: a 64-bit count, then `capacity` bytes, of which the counted ones are printed on completion.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_text_output(
    handler: &mut Handler,
    capacity: usize,
    memory: &mut MaybeUninit<*mut c_void>,
) -> Option<Box<Error>> {
    output(memory, || Ok(handler.text_output(capacity)?.0.cast()))
}

/// Device memory for this command, aligned to 256 bytes.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_scratch(
    handler: &mut Handler,
    bytes: usize,
    memory: &mut MaybeUninit<*mut c_void>,
) -> Option<Box<Error>> {
    output(memory, || Ok(handler.scratch(bytes)?.0.cast()))
}

/// A word of device memory that is zero when the kernel starts, and that the kernel must leave so.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_counter(
    handler: &mut Handler,
    counter: &mut MaybeUninit<*mut u32>,
) -> Option<Box<Error>> {
    output(counter, || Ok(handler.counters()?.0.cast()))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_use_bundle(handler: &mut Handler, bundle: Borrowed<Bundle>) -> Option<Box<Error>> {
    status(|| handler.use_bundle(bundle.share()))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_set_constant(
    handler: &mut Handler,
    id: *const c_void,
    value: ObjectBytes,
) -> Option<Box<Error>> {
    status(|| handler.set_constant(id, value.get()))
}

/// `value` gets the address of the constant's bytes, which may not be aligned.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_constant(
    handler: &mut Handler,
    id: *const c_void,
    value: &mut MaybeUninit<*const c_void>,
) -> Option<Box<Error>> {
    output(value, || Ok(handler.constant(id)?.map_or(id, |bytes| bytes.as_ptr().cast())))
}

/// `bytes` serves only between two pointers.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_copy(
    handler: &mut Handler,
    to: MemoryOperand,
    from: MemoryOperand,
    bytes: usize,
) -> Option<Box<Error>> {
    status(|| handler.copy(to.into(), from.into(), bytes))
}

/// `count` serves only for a pointer.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_fill(
    handler: &mut Handler,
    to: MemoryOperand,
    pattern: ObjectBytes,
    count: usize,
) -> Option<Box<Error>> {
    status(|| handler.fill(to.into(), pattern.get(), count))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_update_host(
    handler: &mut Handler,
    accessor: Option<Borrowed<Accessor>>,
) -> Option<Box<Error>> {
    status(|| handler.update_host(accessor.map(|accessor| accessor.share())))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_prefetch(
    handler: &mut Handler,
    start: *const c_void,
    bytes: usize,
) -> Option<Box<Error>> {
    status(|| handler.prefetch(Address::of(start), bytes))
}

/// Keeps `owner` until the command is complete.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_keep(handler: &mut Handler, owner: Foreign) {
    handler.keep(owner);
}

/// Where the queue's device has `bytes` of a device global, from `offset` on.
///
/// # Safety
/// `variable` describes a live object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn resycl_handler_global_address(
    handler: &Handler,
    variable: HostVariable,
    offset: usize,
    bytes: usize,
    address: &mut MaybeUninit<*mut c_void>,
) -> Option<Box<Error>> {
    output(address, || Ok(unsafe { handler.global_address(variable, offset, bytes) }?.0.cast()))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_copy_2d(
    handler: &mut Handler,
    to: Pitched,
    from: Pitched,
    size: Rectangle,
) -> Option<Box<Error>> {
    status(|| handler.copy_2d(to, from, size))
}

/// The pattern is one element.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_fill_2d(
    handler: &mut Handler,
    to: Pitched,
    pattern: ObjectBytes,
    size: Rectangle,
) -> Option<Box<Error>> {
    status(|| handler.fill_2d(to, pattern.get(), size))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_set_graph(
    handler: &mut Handler,
    graph: Borrowed<ExecutableGraph>,
) -> Option<Box<Error>> {
    status(|| handler.set_graph(graph.share()))
}

/// All work-groups of the kernel that is set next run at the same time.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_require_root_sync(handler: &mut Handler) {
    handler.require_root_sync();
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_choose_local_size(size: &mut LaunchSize) {
    size.choose_local_size();
}

/// Times the command, even if its queue does not profile.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_profile(handler: &mut Handler) {
    handler.submission.is_timed = true;
}
