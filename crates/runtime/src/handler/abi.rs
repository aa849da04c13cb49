//! The C functions of a command group.

/// Makes the accessor a requirement, if it is not one yet. `data` gets the buffer's start for this command group.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_require(
    handler: &mut Handler,
    accessor: Borrowed<Accessor>,
    data: &mut MaybeUninit<*mut c_void>,
) -> Option<Box<Error>> {
}

/// Reserves local memory. `offset` counts from `__resycl_local_memory()`.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_local_memory(
    handler: &mut Handler,
    bytes: usize,
    align: usize,
    offset: &mut MaybeUninit<usize>,
) -> Option<Box<Error>> {
}

/// A local accessor's copy constructor calls this on the host, so that a kernel without work-groups can be refused.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_local_accessor_copied() {}

/// Zeroed device memory: a 64-bit count, then `capacity` bytes, of which the counted ones are printed on completion.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_text_output(
    handler: &mut Handler,
    capacity: usize,
    memory: &mut MaybeUninit<*mut c_void>,
) -> Option<Box<Error>> {
}

/// Device memory for this command, aligned to 256 bytes.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_scratch(
    handler: &mut Handler,
    bytes: usize,
    memory: &mut MaybeUninit<*mut c_void>,
) -> Option<Box<Error>> {
}

/// A word of device memory that is zero when the kernel starts, and that the kernel must leave so.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_counter(
    handler: &mut Handler,
    counter: &mut MaybeUninit<*mut u32>,
) -> Option<Box<Error>> {
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_device(handler: &Handler) -> &'static Device {}

/// The sizes of a launch by axis: axis 0 is SYCL's last dimension, and unused axes are 1.
#[repr(C)]
pub struct LaunchSize {
    pub dimensions: u32,
    pub global_size: [u64; 3],
    pub local_size: [u64; 3],
}

/// Accessors that this thread copies from now until the command is set belong to it.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_begin_capture(handler: &mut Handler, target: AccessTarget) {}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_handler_set_kernel(
    handler: &mut Handler,
    record: Option<&KernelRecord>,
    size: &LaunchSize,
    closure: *const c_void,
    closure_bytes: usize,
) -> Option<Box<Error>> {
}
