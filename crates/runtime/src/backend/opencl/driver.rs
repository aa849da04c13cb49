//! The entry points of OpenCL's loader and of Intel's extension for unified shared memory, and their errors as SYCL's.

use crate::error::{Error, ErrorCode, Result};
use libloading::Library;
use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr::{NonNull, null, null_mut};
use std::sync::LazyLock;

const LOADER: &str = "libOpenCL.so.1";

/// A platform, device, context, queue, program, kernel or event. Any thread may use one, except to set arguments.
#[repr(transparent)]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Handle(pub usize);

pub type Status = i32;

pub const DEVICE_NOT_FOUND: Status = -1;
pub const PLATFORM_NOT_FOUND: Status = -1001;

/// Defines a table of entry points, with a method for each. `check` turns a returned status into a result, and
/// `create` does so for one that is written through a last parameter, which is left out here.
macro_rules! entry_points {
    ($table:ident: $($form:ident $method:ident = $symbol:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {
        pub struct $table {
            $($method: NonNull<c_void>,)*
        }

        // SAFETY: the fields are functions, which any thread may call.
        unsafe impl Send for $table {}
        unsafe impl Sync for $table {}

        impl $table {
            fn bind(find: impl Fn(&CStr) -> *mut c_void) -> Result<Self> {
                let bind = |name: &str| {
                    let address = NonNull::new(find(&CString::new(name).unwrap_or_default()));
                    address.ok_or_else(|| unusable(format!("OpenCL lacks {name}")))
                };
                Ok(Self { $($method: bind(stringify!($symbol))?,)* })
            }

            $(entry_points!(@$form $method $symbol($($argument: $type),*) $($result)?);)*
        }
    };
    (@check $method:ident $symbol:ident($($argument:ident: $type:ty),*)) => {
        /// # Safety
        /// As OpenCL documents.
        #[allow(clippy::too_many_arguments)]
        pub unsafe fn $method(&self, $($argument: $type),*) -> Outcome {
            type Function = unsafe extern "C" fn($($type),*) -> Status;
            // SAFETY: this is the type in OpenCL's header.
            let status = unsafe { std::mem::transmute::<NonNull<c_void>, Function>(self.$method)($($argument),*) };
            Failure::check(stringify!($symbol), status)
        }
    };
    (@create $method:ident $symbol:ident($($argument:ident: $type:ty),*) $result:ty) => {
        /// # Safety
        /// As OpenCL documents.
        pub unsafe fn $method(&self, $($argument: $type),*) -> Outcome<$result> {
            type Function = unsafe extern "C" fn($($type,)* *mut Status) -> $result;
            let mut status = 0;
            // SAFETY: this is the type in OpenCL's header.
            let result = unsafe { std::mem::transmute::<NonNull<c_void>, Function>(self.$method)($($argument,)* &mut status) };
            Failure::check(stringify!($symbol), status).map(|()| result)
        }
    };
}

entry_points! { Calls:
    check platforms = clGetPlatformIDs(room: u32, platforms: *mut Handle, count: *mut u32);
    check devices = clGetDeviceIDs(platform: Handle, kinds: u64, room: u32, devices: *mut Handle, count: *mut u32);
    check device_info = clGetDeviceInfo(device: Handle, name: u32, room: usize, value: *mut u8, size: *mut usize);
    create create_context = clCreateContext(
        properties: *const usize, count: u32, devices: *const Handle, callback: usize, data: usize) -> Handle;

    create create_program = clCreateProgramWithIL(context: Handle, code: *const u8, size: usize) -> Handle;
    check build = clBuildProgram(
        program: Handle, count: u32, devices: *const Handle, options: *const c_char, callback: usize, data: usize);
    check build_info = clGetProgramBuildInfo(
        program: Handle, device: Handle, name: u32, room: usize, value: *mut u8, size: *mut usize);
    check release_program = clReleaseProgram(program: Handle);
    create create_kernel = clCreateKernel(program: Handle, name: *const c_char) -> Handle;
    check kernel_info = clGetKernelWorkGroupInfo(
        kernel: Handle, device: Handle, name: u32, room: usize, value: *mut u8, size: *mut usize);
    check set_argument = clSetKernelArg(kernel: Handle, index: u32, size: usize, value: *const u8);
    check set_kernel_option = clSetKernelExecInfo(kernel: Handle, name: u32, size: usize, value: *const u32);
    check release_kernel = clReleaseKernel(kernel: Handle);

    create create_queue = clCreateCommandQueueWithProperties(
        context: Handle, device: Handle, properties: *const u64) -> Handle;
    check launch = clEnqueueNDRangeKernel(
        queue: Handle, kernel: Handle, axes: u32, offset: *const u64, global_size: *const u64, local_size: *const u64,
        wait_count: u32, waits: *const Handle, event: *mut Handle);
    check mark = clEnqueueMarkerWithWaitList(queue: Handle, wait_count: u32, waits: *const Handle, event: *mut Handle);
    check follow = clEnqueueBarrierWithWaitList(queue: Handle, wait_count: u32, waits: *const Handle, event: *mut Handle);
    check flush = clFlush(queue: Handle);
    check finish = clFinish(queue: Handle);
    check release_queue = clReleaseCommandQueue(queue: Handle);
    check event_info = clGetEventInfo(event: Handle, name: u32, room: usize, value: *mut u8, size: *mut usize);
    check event_time = clGetEventProfilingInfo(event: Handle, name: u32, room: usize, value: *mut u8, size: *mut usize);
    check wait = clWaitForEvents(count: u32, events: *const Handle);
    check release_event = clReleaseEvent(event: Handle);
}

entry_points! { MemoryCalls:
    create allocate_host = clHostMemAllocINTEL(
        context: Handle, properties: *const u64, size: usize, align: u32) -> *mut u8;
    create allocate_device = clDeviceMemAllocINTEL(
        context: Handle, device: Handle, properties: *const u64, size: usize, align: u32) -> *mut u8;
    create allocate_shared = clSharedMemAllocINTEL(
        context: Handle, device: Handle, properties: *const u64, size: usize, align: u32) -> *mut u8;
    check free = clMemFreeINTEL(context: Handle, start: *mut u8);
    check set_pointer_argument = clSetKernelArgMemPointerINTEL(kernel: Handle, index: u32, pointer: *const u8);
    check copy = clEnqueueMemcpyINTEL(
        queue: Handle, blocks: u32, to: *mut u8, from: *const u8, size: usize,
        wait_count: u32, waits: *const Handle, event: *mut Handle);
    check fill = clEnqueueMemFillINTEL(
        queue: Handle, to: *mut u8, pattern: *const u8, pattern_size: usize, size: usize,
        wait_count: u32, waits: *const Handle, event: *mut Handle);
}

/// It stays loaded, since drivers' threads run until the process ends.
pub struct Loader {
    library: Library,
    pub calls: Calls,
}

impl Loader {
    pub fn get() -> Result<&'static Self> {
        static LOADED: LazyLock<Result<Loader>> = LazyLock::new(|| {
            // SAFETY: the loader's initialisers have no requirements.
            let library = unsafe { Library::new(LOADER) }
                .map_err(|error| unusable(format!("cannot load OpenCL ({error}); install ocl-icd-libopencl1")))?;
            Ok(Loader { calls: Calls::bind(|name| symbol(&library, name))?, library })
        });
        LOADED.as_ref().map_err(Error::clone)
    }

    pub fn memory_calls(&self, platform: Handle) -> Result<MemoryCalls> {
        type Find = unsafe extern "C" fn(Handle, *const c_char) -> *mut c_void;
        // SAFETY: this is the type in OpenCL's header, and the platform is one that the loader listed.
        let find = unsafe { self.library.get::<Find>(b"clGetExtensionFunctionAddressForPlatform") };
        let find = find.map_err(|error| unusable(error.to_string()))?;
        MemoryCalls::bind(|name| unsafe { find(platform, name.as_ptr()) })
    }
}

fn symbol(library: &Library, name: &CStr) -> *mut c_void {
    // SAFETY: the address is only read.
    unsafe { library.get::<*mut c_void>(name.to_bytes_with_nul()) }.map_or(null_mut(), |symbol| *symbol)
}

/// For the calls that can wait for events, in a queue that runs in order anyway.
pub const NO_EVENTS: *const Handle = null();

/// A call that the driver refused.
#[derive(Clone, Copy)]
pub struct Failure {
    pub call: &'static str,
    pub status: Status,
}

pub type Outcome<T = ()> = std::result::Result<T, Failure>;

impl Failure {
    fn check(call: &'static str, status: Status) -> Outcome {
        if status == 0 { Ok(()) } else { Err(Self { call, status }) }
    }

    /// OpenCL has no call that describes a status.
    fn meaning(self) -> (ErrorCode, &'static str) {
        match self.status {
            -2 => (ErrorCode::Platform, "the device is not available"),
            -4 | -6 | -61 => (ErrorCode::MemoryAllocation, "out of memory"),
            -5 if self.call.contains("Alloc") => (ErrorCode::MemoryAllocation, "out of memory"),
            -5 => (ErrorCode::Runtime, "the device is out of resources, or a kernel has failed"),
            -7 => (ErrorCode::Profiling, "the time is not known"),
            -8 => (ErrorCode::Invalid, "the source and the destination overlap"),
            -11 => (ErrorCode::Build, "the driver cannot compile the kernels"),
            -14 => (ErrorCode::Kernel, "earlier work has failed"),
            -30 => (ErrorCode::Invalid, "a value is invalid"),
            -55..=-54 | -63 => (ErrorCode::NdRange, "the device cannot run work-groups or a range of this size"),
            _ => (ErrorCode::Runtime, "the driver refused"),
        }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        let (code, text) = failure.meaning();
        Self::new(code, format!("{}: {text} (OpenCL error {})", failure.call, failure.status))
    }
}

/// Why there is no device.
pub fn unusable(reason: String) -> Error {
    Error::new(ErrorCode::Platform, reason)
}

/// The list that a call gives when it is asked for its length and then given that much room.
pub fn list<T: Clone + Default, Count: Copy + Default + TryInto<usize>>(
    call: impl Fn(Count, *mut T, *mut Count) -> Outcome,
) -> Outcome<Vec<T>> {
    let mut count = Count::default();
    call(count, null_mut(), &mut count)?;
    let mut items = vec![T::default(); count.try_into().unwrap_or(0)];
    if !items.is_empty() {
        call(count, items.as_mut_ptr(), null_mut())?;
    }
    Ok(items)
}

/// The bytes with which a query is answered.
pub struct Reply(pub Vec<u8>);

impl Reply {
    pub fn of(query: impl Fn(usize, *mut u8, *mut usize) -> Outcome) -> Outcome<Self> {
        list(query).map(Self)
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.0).trim_end_matches('\0').trim().into()
    }

    /// Of up to 64 bits, without a sign.
    pub fn number(&self) -> u64 {
        self.0.iter().take(8).rev().fold(0, |high, &byte| high << 8 | u64::from(byte))
    }

    pub fn sizes(&self) -> Vec<u64> {
        self.0.as_chunks().0.iter().map(|&size| u64::from_le_bytes(size)).collect()
    }
}
