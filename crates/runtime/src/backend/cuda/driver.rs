//! The entry points and constants of `libcuda.so.1` that the back end uses, and its errors as SYCL's.

use crate::error::{Error, ErrorCode, Result};
use libloading::Library;
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::sync::LazyLock;

const LIBRARY: &str = "libcuda.so.1";

/// CUDA 11.0, the first to read the PTX that the compiler writes.
const OLDEST_VERSION: c_int = 11_000;

/// A context, module, function, stream or event. The driver lets any thread use one.
#[repr(transparent)]
#[derive(Clone, Copy, Default)]
pub struct Handle(usize);

pub const STREAM_NON_BLOCKING: c_uint = 1;
pub const EVENT_DEFAULT: c_uint = 0;
pub const EVENT_DISABLE_TIMING: c_uint = 2;
pub const HOST_ALLOC_PORTABLE_AND_MAPPED: c_uint = 1 | 2;
pub const MEMORY_ATTACH_GLOBAL: c_uint = 1;

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum DeviceAttribute {
    MaxThreadsPerBlock = 1,
    MaxBlockX = 2,
    MaxBlockY = 3,
    MaxBlockZ = 4,
    MaxGridX = 5,
    MaxGridY = 6,
    MaxGridZ = 7,
    MaxSharedMemoryPerBlock = 8,
    WarpSize = 10,
    MaxPitch = 11,
    MaxRegistersPerBlock = 12,
    ClockKilohertz = 13,
    Multiprocessors = 16,
    EccEnabled = 32,
    L2CacheSize = 38,
    CapabilityMajor = 75,
    CapabilityMinor = 76,
    HostNativeAtomics = 86,
    ConcurrentManagedAccess = 89,
    MaxSharedMemoryPerBlockOptIn = 97,
}

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum FunctionAttribute {
    MaxThreadsPerBlock = 0,
    StaticSharedBytes = 1,
    PrivateBytes = 3,
    MaxDynamicSharedBytes = 8,
}

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum JitOption {
    MaxRegisters = 0,
    ErrorLog = 5,
    ErrorLogSize = 6,
}

/// Either half of `CUDA_MEMCPY2D`.
#[repr(C)]
pub struct Rows {
    x_bytes: usize,
    y: usize,
    memory_type: c_uint,
    host: usize,
    device: *const u8,
    array: Handle,
    pitch: usize,
}

impl Rows {
    /// Rows in any memory, which the driver recognises by its address.
    pub fn new(start: *const u8, pitch: usize) -> Self {
        const UNIFIED: c_uint = 4;
        Self { x_bytes: 0, y: 0, memory_type: UNIFIED, host: 0, device: start, array: Handle::default(), pitch }
    }
}

/// `CUDA_MEMCPY2D`.
#[repr(C)]
pub struct Copy2d {
    pub from: Rows,
    pub to: Rows,
    pub row_bytes: usize,
    pub rows: usize,
}

/// A call that the driver refused. It is cheap to make, since some are answers rather than errors.
#[derive(Clone, Copy)]
pub struct Failure {
    call: &'static str,
    status: c_uint,
    describe: Describe,
}

type Describe = unsafe extern "C" fn(c_uint, *mut *const c_char) -> c_uint;
pub type Outcome = std::result::Result<(), Failure>;

impl Failure {
    pub fn is_not_ready(self) -> bool {
        self.status == 600
    }

    /// The process is exiting, and the driver has already ended its work and released everything.
    pub fn is_shut_down(self) -> bool {
        self.status == 4
    }
}

/// The error code for a `CUresult`, and what the user should know beyond the driver's own words.
fn classify(status: c_uint) -> (ErrorCode, &'static str) {
    match status {
        1 => (ErrorCode::Invalid, ""),
        2 => (ErrorCode::MemoryAllocation, ""),
        34 | 46 | 100..=102 | 802..=804 => (ErrorCode::Platform, ""),
        222 => (ErrorCode::Build, "; update the NVIDIA driver, or build for an older GPU"),
        200 | 209 | 218 | 221 | 223 | 300 => (ErrorCode::Build, ""),
        701 => (ErrorCode::NdRange, ""),
        700 | 702 | 710 | 714..=719 => {
            (ErrorCode::Kernel, "; a kernel failed, so this process cannot use the GPU again")
        }
        801 => (ErrorCode::FeatureNotSupported, ""),
        _ => (ErrorCode::Runtime, ""),
    }
}

impl Failure {
    /// The error, with more lines after its first.
    pub fn with_details(self, details: &str) -> Error {
        let mut text = std::ptr::null();
        // SAFETY: the driver leaves null or a static string.
        let text = unsafe {
            (self.describe)(self.status, &mut text);
            if text.is_null() { c"unknown error" } else { CStr::from_ptr(text) }
        };
        let (code, advice) = classify(self.status);
        let message =
            format!("{}: {} (CUDA error {}){advice}\n{details}", self.call, text.to_string_lossy(), self.status);
        Error::new(code, message.trim_end())
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        failure.with_details("")
    }
}

macro_rules! entry_points {
    ($($method:ident = $symbol:ident($($argument:ident: $type:ty),*);)*) => {
        pub struct Driver {
            describe: Describe,
            $($method: unsafe extern "C" fn($($type),*) -> c_uint,)*
        }

        impl Driver {
            fn bind(library: &'static Library) -> std::result::Result<Self, libloading::Error> {
                // SAFETY: the types are those of `cuda.h`, and the library is never closed.
                unsafe {
                    Ok(Self {
                        describe: *library.get(b"cuGetErrorString")?,
                        $($method: *library.get(stringify!($symbol).as_bytes())?,)*
                    })
                }
            }

            $(
                /// # Safety
                /// As the driver documents.
                #[allow(clippy::too_many_arguments)]
                pub unsafe fn $method(&self, $($argument: $type),*) -> Outcome {
                    match unsafe { (self.$method)($($argument),*) } {
                        0 => Ok(()),
                        status => Err(Failure { call: stringify!($symbol), status, describe: self.describe }),
                    }
                }
            )*
        }
    };
}

// A `CUdeviceptr` is a 64-bit integer, which is passed as a pointer is.
entry_points! {
    initialise = cuInit(flags: c_uint);
    version = cuDriverGetVersion(version: *mut c_int);
    device_count = cuDeviceGetCount(count: *mut c_int);
    device = cuDeviceGet(device: *mut c_int, ordinal: c_int);
    device_name = cuDeviceGetName(name: *mut c_char, length: c_int, device: c_int);
    device_uuid = cuDeviceGetUuid(uuid: *mut [u8; 16], device: c_int);
    device_memory = cuDeviceTotalMem_v2(bytes: *mut usize, device: c_int);
    device_attribute = cuDeviceGetAttribute(value: *mut c_int, attribute: DeviceAttribute, device: c_int);
    retain_primary_context = cuDevicePrimaryCtxRetain(context: *mut Handle, device: c_int);
    set_context = cuCtxSetCurrent(context: Handle);

    load_module = cuModuleLoadDataEx(
        module: *mut Handle, image: *const c_char, count: c_uint, options: *mut JitOption, values: *mut *mut c_void);
    unload_module = cuModuleUnload(module: Handle);
    find_function = cuModuleGetFunction(function: *mut Handle, module: Handle, name: *const c_char);
    function_attribute = cuFuncGetAttribute(value: *mut c_int, attribute: FunctionAttribute, function: Handle);
    set_function_attribute = cuFuncSetAttribute(function: Handle, attribute: FunctionAttribute, value: c_int);
    launch = cuLaunchKernel(
        function: Handle, grid_x: c_uint, grid_y: c_uint, grid_z: c_uint, block_x: c_uint, block_y: c_uint,
        block_z: c_uint, shared_bytes: c_uint, stream: Handle, parameters: *const *const c_void,
        extra: *const *const c_void);

    allocate_device = cuMemAlloc_v2(start: *mut *mut u8, bytes: usize);
    allocate_managed = cuMemAllocManaged(start: *mut *mut u8, bytes: usize, flags: c_uint);
    allocate_host = cuMemHostAlloc(start: *mut *mut u8, bytes: usize, flags: c_uint);
    free = cuMemFree_v2(start: *mut u8);
    free_host = cuMemFreeHost(start: *mut u8);
    copy = cuMemcpyAsync(to: *mut u8, from: *const u8, bytes: usize, stream: Handle);
    copy_2d = cuMemcpy2DAsync_v2(copy: *const Copy2d, stream: Handle);
    set_8 = cuMemsetD8Async(to: *mut u8, value: u8, count: usize, stream: Handle);
    set_16 = cuMemsetD16Async(to: *mut u8, value: u16, count: usize, stream: Handle);
    set_32 = cuMemsetD32Async(to: *mut u8, value: u32, count: usize, stream: Handle);
    prefetch = cuMemPrefetchAsync(start: *const u8, bytes: usize, device: c_int, stream: Handle);

    create_stream = cuStreamCreate(stream: *mut Handle, flags: c_uint);
    destroy_stream = cuStreamDestroy_v2(stream: Handle);
    wait_for_stream = cuStreamSynchronize(stream: Handle);
    follow_event = cuStreamWaitEvent(stream: Handle, event: Handle, flags: c_uint);
    create_event = cuEventCreate(event: *mut Handle, flags: c_uint);
    record_event = cuEventRecord(event: Handle, stream: Handle);
    query_event = cuEventQuery(event: Handle);
    wait_for_event = cuEventSynchronize(event: Handle);
    time_between = cuEventElapsedTime(milliseconds: *mut f32, start: Handle, end: Handle);
}

impl Driver {
    /// The initialised driver. It stays loaded, since its threads run until the process ends.
    pub fn get() -> Result<&'static Self> {
        static DRIVER: LazyLock<Result<Driver>> = LazyLock::new(|| Driver::open(LIBRARY));
        DRIVER.as_ref().map_err(Error::clone)
    }

    fn open(name: &str) -> Result<Self> {
        let unusable = |reason: String| Error::new(ErrorCode::Platform, reason);
        // SAFETY: the driver's initialisers have no preconditions.
        let library = unsafe { Library::new(name) }
            .map_err(|error| unusable(format!("the NVIDIA driver is not installed ({error})")))?;
        let too_old = |detail: String| unusable(format!("the NVIDIA driver is too old ({detail}); it needs CUDA 11.0"));
        let driver = Self::bind(Box::leak(Box::new(library))).map_err(|error| too_old(error.to_string()))?;
        // SAFETY: zero is the only value for the flags.
        unsafe { driver.initialise(0) }?;
        if driver.version_number()? < OLDEST_VERSION {
            return Err(too_old(driver.version_name()?));
        }
        Ok(driver)
    }

    fn version_number(&self) -> Result<c_int> {
        // SAFETY: `output` gives a valid pointer.
        output(|version| unsafe { self.version(version) })
    }

    pub fn version_name(&self) -> Result<String> {
        let version = self.version_number()?;
        Ok(format!("CUDA {}.{}", version / 1000, version % 1000 / 10))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_or_foreign_library_says_why_there_is_no_device() {
        let reason = |name| Driver::open(name).err().unwrap().to_string();
        assert!(reason("libresycl-absent.so").contains("not installed"));
        assert!(reason("libc.so.6").contains("cuGetErrorString"));
    }

    #[test]
    fn a_failure_names_its_call_and_has_the_matching_code() {
        unsafe extern "C" fn describe(_: c_uint, text: *mut *const c_char) -> c_uint {
            unsafe { *text = c"out of memory".as_ptr() };
            0
        }
        let error = Error::from(Failure { call: "cuMemAlloc", status: 2, describe });
        assert_eq!(error.code, ErrorCode::MemoryAllocation);
        assert_eq!(error.to_string(), "cuMemAlloc: out of memory (CUDA error 2)");
    }

    #[test]
    fn a_copy_has_the_layout_of_the_drivers_structure() {
        assert_eq!((size_of::<Copy2d>(), std::mem::offset_of!(Copy2d, to.device)), (128, 88));
    }
}
