//! What the back end uses of `libcuda.so.1` beyond what HIP also has.

use super::graph::GraphCalls;
use super::overlap::{self, OverlapCalls};
use super::teardown;
use crate::backend::gpu::Rows;
use crate::backend::gpu::driver::{Calls, Dialect, FunctionAttribute, Handle, Library, entry_points, unusable};
use crate::error::Result;
use std::ffi::{c_char, c_int, c_uint, c_void};

pub const LIBRARY: &str = "libcuda.so.1";

/// CUDA 11.0, the first to read the PTX that the compiler writes.
const OLDEST_VERSION: c_int = 11_000;

pub const PEER_ATOMICS: c_uint = 3;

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
    MemoryClockKilohertz = 36,
    MemoryBusBits = 37,
    L2CacheSize = 38,
    CapabilityMajor = 75,
    CapabilityMinor = 76,
    HostNativeAtomics = 86,
    ConcurrentManagedAccess = 89,
    MaxSharedMemoryPerBlockOptIn = 97,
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
pub struct CopySide {
    x_bytes: usize,
    y: usize,
    memory_type: c_uint,
    host: usize,
    device: *const u8,
    array: Handle,
    pitch: usize,
}

impl From<Rows> for CopySide {
    /// Rows in any memory, which the driver recognises by its address.
    fn from(Rows { start, pitch }: Rows) -> Self {
        const UNIFIED: c_uint = 4;
        Self { x_bytes: 0, y: 0, memory_type: UNIFIED, host: 0, device: start, array: Handle::default(), pitch }
    }
}

/// `CUDA_MEMCPY2D`.
#[repr(C)]
pub struct Copy2d {
    pub from: CopySide,
    pub to: CopySide,
    pub row_bytes: usize,
    pub rows: usize,
}

entry_points! { OwnCalls:
    retain_primary_context = cuDevicePrimaryCtxRetain(context: *mut Handle, device: c_int);
    set_context = cuCtxSetCurrent(context: Handle);
    current_device = cuCtxGetDevice(device: *mut c_int);
    context_of_stream = cuStreamGetCtx(stream: Handle, context: *mut Handle);
    peer_attribute = cuDeviceGetP2PAttribute(value: *mut c_int, attribute: c_uint, device: c_int, peer: c_int);
    enable_peer = cuCtxEnablePeerAccess(peer: Handle, flags: c_uint);
    disable_peer = cuCtxDisablePeerAccess(peer: Handle);
    load_module = cuModuleLoadDataEx(
        module: *mut Handle, image: *const u8, count: c_uint, options: *mut JitOption, values: *mut *mut c_void);
    set_function_attribute = cuFuncSetAttribute(function: Handle, attribute: FunctionAttribute, value: c_int);
    launch_together = cuLaunchCooperativeKernel(
        function: Handle, grid_x: c_uint, grid_y: c_uint, grid_z: c_uint, block_x: c_uint, block_y: c_uint,
        block_z: c_uint, shared_bytes: c_uint, stream: Handle, parameters: *const *const c_void);
    copy = cuMemcpyAsync(to: *mut u8, from: *const u8, bytes: usize, stream: Handle);
    copy_2d = cuMemcpy2DAsync_v2(copy: *const Copy2d, stream: Handle);
}

pub struct Driver {
    pub common: Calls,
    pub own: OwnCalls,
    /// From CUDA 11.4 on.
    pub graphs: Option<GraphCalls>,
    pub overlap: Option<OverlapCalls>,
    pub version: String,
}

impl Driver {
    /// The initialised driver.
    pub fn open(name: &str) -> Result<&'static Self> {
        // SAFETY: the driver's initialisers have no preconditions.
        let file = unsafe { libloading::Library::new(name) }
            .map_err(|error| unusable(format!("the NVIDIA driver is not installed ({error})")))?;
        let too_old = |detail: &dyn std::fmt::Display| {
            unusable(format!("the NVIDIA driver is too old ({detail}); it needs CUDA 11.0"))
        };
        let dialect = dialect(&file).map_err(|error| too_old(&error))?;
        let library = Box::leak(Box::new(Library { file, dialect }));
        let common = Calls::bind(library).map_err(|error| too_old(&error))?;
        let own = OwnCalls::bind(library).map_err(|error| too_old(&error))?;
        teardown::postpone_exit_handlers(own.set_context.1 as *const c_void);
        // SAFETY: zero is the only value for the flags.
        unsafe { common.initialise(0) }?;
        let number = common.version_number()?;
        let version = format!("CUDA {}.{}", number / 1000, number % 1000 / 10);
        if number < OLDEST_VERSION {
            return Err(too_old(&version));
        }
        let overlap = OverlapCalls::bind(library).ok().filter(|_| number >= overlap::FIRST_VERSION);
        Ok(Box::leak(Box::new(Self { common, own, overlap, graphs: GraphCalls::bind(library).ok(), version })))
    }
}

fn dialect(file: &libloading::Library) -> std::result::Result<Dialect, libloading::Error> {
    // SAFETY: this is its type in `cuda.h`, and it leaves null or a static string.
    let get_text: unsafe extern "C" fn(c_uint, *mut *const c_char) -> c_uint =
        *unsafe { file.get(b"cuGetErrorString") }?;
    let describe = Box::new(move |status| {
        let mut text = std::ptr::null();
        unsafe { get_text(status, &mut text) };
        text
    });
    let advice_on_images = "; update the NVIDIA driver, or build for an older GPU";
    Ok(Dialect { name: "CUDA", column: 0, describe, advice_on_images })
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
    fn a_copy_has_the_layout_of_the_drivers_structure() {
        assert_eq!((size_of::<Copy2d>(), std::mem::offset_of!(Copy2d, to.device)), (128, 88));
    }
}
