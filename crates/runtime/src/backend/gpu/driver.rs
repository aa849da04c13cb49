//! The entry points and constants that the two drivers share, and their errors as SYCL's.

use crate::error::{Error, ErrorCode, Result};
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};

/// A context, module, function, stream, event or graph. The drivers let any thread use one.
#[repr(transparent)]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Handle(pub usize);

pub const STREAM_NON_BLOCKING: c_uint = 1;
pub const EVENT_DEFAULT: c_uint = 0;
pub const EVENT_DISABLE_TIMING: c_uint = 2;
pub const HOST_PORTABLE_AND_MAPPED: c_uint = 1 | 2;
pub const MEMORY_ATTACH_GLOBAL: c_uint = 1;

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum FunctionAttribute {
    MaxThreadsPerBlock = 0,
    StaticSharedBytes = 1,
    PrivateBytes = 3,
    MaxDynamicSharedBytes = 8,
}

/// A driver's library. It stays loaded, since its threads run until the process ends.
pub struct Library {
    pub file: libloading::Library,
    pub dialect: Dialect,
}

pub struct Dialect {
    pub name: &'static str,
    /// Which of each entry point's names is this driver's.
    pub column: usize,
    /// The driver's words for a status: null or a static string.
    pub describe: Box<dyn Fn(c_uint) -> *const c_char + Send + Sync>,
    /// What to do about an image that the driver cannot load.
    pub advice_on_images: &'static str,
}

/// A call that the driver refused. It is cheap to make, since some are answers rather than errors.
#[derive(Clone, Copy)]
pub struct Failure {
    pub call: &'static str,
    pub status: c_uint,
    pub dialect: &'static Dialect,
}

pub type Outcome = std::result::Result<(), Failure>;

impl Failure {
    pub fn is_not_ready(self) -> bool {
        self.status == 600
    }

    /// The process is exiting, and the driver has already ended its work and released everything.
    pub fn is_shut_down(self) -> bool {
        self.status == 4
    }

    /// The error code, and what the user should know beyond the driver's own words. HIP has CUDA's numbers.
    fn classify(self) -> (ErrorCode, &'static str) {
        match self.status {
            1 | 400 | 704 | 705 => (ErrorCode::Invalid, ""),
            2 => (ErrorCode::MemoryAllocation, ""),
            34 | 35 | 46 | 100..=102 | 802..=804 => (ErrorCode::Platform, ""),
            200 | 209 | 222 | 303 => (ErrorCode::Build, self.dialect.advice_on_images),
            218 | 221 | 223 | 300 => (ErrorCode::Build, ""),
            701 | 720 => (ErrorCode::NdRange, ""),
            700 | 702 | 710 | 714..=719 => {
                (ErrorCode::Kernel, "; a kernel failed, so this process cannot use the GPU again")
            }
            217 | 801 => (ErrorCode::FeatureNotSupported, ""),
            _ => (ErrorCode::Runtime, ""),
        }
    }

    /// The error, with more lines after its first.
    pub fn with_details(self, details: &str) -> Error {
        let Self { call, status, dialect } = self;
        let text = (dialect.describe)(status);
        // SAFETY: the promise of `describe`.
        let text = if text.is_null() { c"unknown error" } else { unsafe { CStr::from_ptr(text) } };
        let (code, advice) = self.classify();
        let message =
            format!("{call}: {} ({} error {status}){advice}\n{details}", text.to_string_lossy(), dialect.name);
        Error::new(code, message.trim_end())
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        failure.with_details("")
    }
}

/// Defines a table of entry points. Each has one name, or one for each [`Dialect::column`].
macro_rules! entry_points {
    ($table:ident: $($method:ident = $($symbol:ident)|+($($argument:ident: $type:ty),*);)*) => {
        pub struct $table {
            dialect: &'static $crate::backend::gpu::driver::Dialect,
            $($method: (&'static str, unsafe extern "C" fn($($type),*) -> std::ffi::c_uint),)*
        }

        impl $table {
            pub fn bind(
                library: &'static $crate::backend::gpu::driver::Library,
            ) -> std::result::Result<Self, libloading::Error> {
                let name = |names: &[&'static str]| *names.get(library.dialect.column).unwrap_or(&names[0]);
                Ok(Self {
                    dialect: &library.dialect,
                    $($method: {
                        let name = name(&[$(stringify!($symbol)),+]);
                        // SAFETY: the types are those of the driver's header, and the library is never closed.
                        (name, *unsafe { library.file.get(name.as_bytes()) }?)
                    },)*
                })
            }

            $(
                /// # Safety
                /// As the driver documents.
                #[allow(clippy::too_many_arguments)]
                pub unsafe fn $method(&self, $($argument: $type),*) -> $crate::backend::gpu::driver::Outcome {
                    let (call, function) = self.$method;
                    match unsafe { function($($argument),*) } {
                        0 => Ok(()),
                        status => Err($crate::backend::gpu::driver::Failure { call, status, dialect: self.dialect }),
                    }
                }
            )*
        }
    };
}
pub(crate) use entry_points;

// A `CUdeviceptr` is a 64-bit integer, which is passed as a pointer is.
entry_points! { Calls:
    initialise = cuInit | hipInit(flags: c_uint);
    version = cuDriverGetVersion | hipRuntimeGetVersion(version: *mut c_int);
    device_count = cuDeviceGetCount | hipGetDeviceCount(count: *mut c_int);
    device = cuDeviceGet | hipDeviceGet(device: *mut c_int, ordinal: c_int);
    device_name = cuDeviceGetName | hipDeviceGetName(name: *mut c_char, length: c_int, device: c_int);
    device_uuid = cuDeviceGetUuid | hipDeviceGetUuid(uuid: *mut [u8; 16], device: c_int);
    device_memory = cuDeviceTotalMem_v2 | hipDeviceTotalMem(bytes: *mut usize, device: c_int);
    device_attribute = cuDeviceGetAttribute | hipDeviceGetAttribute(value: *mut c_int, attribute: c_uint, device: c_int);
    can_access_peer = cuDeviceCanAccessPeer | hipDeviceCanAccessPeer(answer: *mut c_int, device: c_int, peer: c_int);

    unload_module = cuModuleUnload | hipModuleUnload(module: Handle);
    find_function = cuModuleGetFunction | hipModuleGetFunction(function: *mut Handle, module: Handle, name: *const c_char);
    find_variable = cuModuleGetGlobal_v2 | hipModuleGetGlobal(
        address: *mut u64, bytes: *mut usize, module: Handle, name: *const c_char);
    function_attribute = cuFuncGetAttribute | hipFuncGetAttribute(
        value: *mut c_int, attribute: FunctionAttribute, function: Handle);
    occupancy = cuOccupancyMaxActiveBlocksPerMultiprocessor | hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
        blocks: *mut c_int, function: Handle, threads: c_int, shared_bytes: usize);
    launch = cuLaunchKernel | hipModuleLaunchKernel(
        function: Handle, grid_x: c_uint, grid_y: c_uint, grid_z: c_uint, block_x: c_uint, block_y: c_uint,
        block_z: c_uint, shared_bytes: c_uint, stream: Handle, parameters: *const *const c_void,
        extra: *const *const c_void);

    memory_use = cuMemGetInfo_v2 | hipMemGetInfo(free: *mut usize, total: *mut usize);
    allocate_device = cuMemAlloc_v2 | hipMalloc(start: *mut *mut u8, bytes: usize);
    allocate_managed = cuMemAllocManaged | hipMallocManaged(start: *mut *mut u8, bytes: usize, flags: c_uint);
    allocate_host = cuMemHostAlloc | hipHostMalloc(start: *mut *mut u8, bytes: usize, flags: c_uint);
    free = cuMemFree_v2 | hipFree(start: *mut u8);
    free_host = cuMemFreeHost | hipHostFree(start: *mut u8);
    set_8 = cuMemsetD8Async | hipMemsetD8Async(to: *mut u8, value: u8, count: usize, stream: Handle);
    set_16 = cuMemsetD16Async | hipMemsetD16Async(to: *mut u8, value: u16, count: usize, stream: Handle);
    set_32 = cuMemsetD32Async | hipMemsetD32Async(to: *mut u8, value: u32, count: usize, stream: Handle);
    prefetch = cuMemPrefetchAsync | hipMemPrefetchAsync(start: *const u8, bytes: usize, device: c_int, stream: Handle);

    priorities = cuCtxGetStreamPriorityRange | hipDeviceGetStreamPriorityRange(lowest: *mut c_int, highest: *mut c_int);
    create_stream = cuStreamCreateWithPriority | hipStreamCreateWithPriority(
        stream: *mut Handle, flags: c_uint, priority: c_int);
    destroy_stream = cuStreamDestroy_v2 | hipStreamDestroy(stream: Handle);
    query_stream = cuStreamQuery | hipStreamQuery(stream: Handle);
    wait_for_stream = cuStreamSynchronize | hipStreamSynchronize(stream: Handle);
    follow_event = cuStreamWaitEvent | hipStreamWaitEvent(stream: Handle, event: Handle, flags: c_uint);
    create_event = cuEventCreate | hipEventCreateWithFlags(event: *mut Handle, flags: c_uint);
    record_event = cuEventRecord | hipEventRecord(event: Handle, stream: Handle);
    query_event = cuEventQuery | hipEventQuery(event: Handle);
    wait_for_event = cuEventSynchronize | hipEventSynchronize(event: Handle);
    time_between = cuEventElapsedTime | hipEventElapsedTime(milliseconds: *mut f32, start: Handle, end: Handle);
}

impl Calls {
    /// `attribute` is in the driver's own numbering.
    pub fn attribute(&self, device: c_int, attribute: c_uint) -> Result<u32> {
        // SAFETY: `output` gives a valid pointer.
        output(|value| unsafe { self.device_attribute(value, attribute, device) }).map(c_int::unsigned_abs)
    }

    /// In the driver's own encoding.
    pub fn version_number(&self) -> Result<c_int> {
        // SAFETY: `output` gives a valid pointer.
        output(|version| unsafe { self.version(version) })
    }
}

/// The value that a call writes through its pointer argument.
pub fn output<T: Default>(call: impl FnOnce(*mut T) -> Outcome) -> Result<T> {
    let mut value = T::default();
    call(&mut value)?;
    Ok(value)
}

/// For waits, which have nothing left to wait for once the driver has shut down.
pub fn unless_shut_down(outcome: Outcome) -> Result<()> {
    match outcome {
        Err(failure) if !failure.is_shut_down() => Err(failure.into()),
        _ => Ok(()),
    }
}

/// The answer to a query of a stream or an event.
pub fn is_complete(outcome: Outcome) -> Result<bool> {
    match outcome {
        Err(failure) if failure.is_not_ready() => Ok(false),
        outcome => unless_shut_down(outcome).map(|()| true),
    }
}

/// Why a back end has no device.
pub fn unusable(reason: String) -> Error {
    Error::new(ErrorCode::Platform, reason)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_names_its_call_and_has_the_matching_code() {
        let describe = Box::new(|_| c"out of memory".as_ptr());
        let dialect = Box::leak(Box::new(Dialect { name: "CUDA", column: 0, describe, advice_on_images: "" }));
        let error = Error::from(Failure { call: "cuMemAlloc", status: 2, dialect });
        assert_eq!(error.code, ErrorCode::MemoryAllocation);
        assert_eq!(error.to_string(), "cuMemAlloc: out of memory (CUDA error 2)");
    }
}
