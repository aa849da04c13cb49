//! What the back end uses of `libamdhip64` beyond what CUDA also has.

use crate::backend::gpu::driver::{Calls, Dialect, Handle, Library, entry_points, output, unusable};
use crate::error::{Error, Result};
use std::ffi::{CStr, c_char, c_int, c_uint};
use std::fs::File;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

const NAMES: [&str; 4] = ["libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5", "libamdhip64.so"];
const KERNEL_DRIVER: &str = "/dev/kfd";

/// The first to read version 5 of code objects.
const OLDEST_VERSION: Version = (5, 2);

pub const HOST_COHERENT: c_uint = 0x4000_0000;
/// `hipMemcpyDefault`: the driver recognises each side's memory by its address.
pub const ANY_DIRECTION: c_uint = 4;

/// `hipDeviceAttribute_t`, which has kept these numbers since ROCm 5.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum DeviceAttribute {
    EccEnabled = 0,
    ClockKilohertz = 5,
    ConcurrentManagedAccess = 9,
    HostNativeAtomics = 15,
    Integrated = 16,
    L2CacheSize = 19,
    MaxBlockX = 26,
    MaxBlockY = 27,
    MaxBlockZ = 28,
    MaxGridX = 29,
    MaxGridY = 30,
    MaxGridZ = 31,
    MaxThreadsPerBlock = 56,
    MaxPitch = 58,
    MemoryBusBits = 59,
    MemoryClockKilohertz = 60,
    Multiprocessors = 63,
    MaxSharedMemoryPerBlock = 74,
    WarpSize = 87,
}

/// Room for any `hipDeviceProp_t`.
#[repr(C, align(8))]
pub struct Properties([u8; 4096]);

entry_points! { OwnCalls:
    set_device = hipSetDevice(device: c_int);
    enable_peer = hipDeviceEnablePeerAccess(peer: c_int, flags: c_uint);
    disable_peer = hipDeviceDisablePeerAccess(peer: c_int);
    load_module = hipModuleLoadData(module: *mut Handle, image: *const u8);
    copy = hipMemcpyAsync(to: *mut u8, from: *const u8, bytes: usize, direction: c_uint, stream: Handle);
    copy_2d = hipMemcpy2DAsync(
        to: *const u8, to_pitch: usize, from: *const u8, from_pitch: usize, row_bytes: usize, rows: usize,
        direction: c_uint, stream: Handle);
}

entry_points! { PeerCalls:
    attribute = hipDeviceGetP2PAttribute(value: *mut c_int, attribute: c_uint, device: c_int, peer: c_int);
}
const PEER_ATOMICS: c_uint = 2;

// The first releases of ROCm 5 lack it.
entry_points! { StreamCalls: device = hipStreamGetDevice(stream: Handle, device: *mut c_int); }

// ROCm 6 rearranged `hipDeviceProp_t`, and gave its function a new name.
entry_points! { Rocm6Calls: properties = hipGetDevicePropertiesR0600(properties: *mut Properties, device: c_int); }
entry_points! { Rocm5Calls: properties = hipGetDeviceProperties(properties: *mut Properties, device: c_int); }
const ROCM_6_TARGET_ID_OFFSET: usize = 1160;
const ROCM_5_TARGET_ID_OFFSET: usize = 396;

/// Major and minor.
pub type Version = (c_int, c_int);

pub struct Driver {
    library: &'static Library,
    pub common: Calls,
    pub own: OwnCalls,
    pub version: Version,
}

static IS_EXITING: AtomicBool = AtomicBool::new(false);

/// HIP destroys its state at exit, and unlike CUDA does not notice later calls.
pub fn may_be_gone() -> bool {
    IS_EXITING.load(Ordering::Relaxed)
}

extern "C" fn note_exit() {
    IS_EXITING.store(true, Ordering::Relaxed);
}

fn too_old(detail: impl std::fmt::Display) -> Error {
    unusable(format!("ROCm is too old ({detail}); it needs HIP {}.{}", OLDEST_VERSION.0, OLDEST_VERSION.1))
}

impl Driver {
    /// The initialised driver.
    pub fn open() -> Result<&'static Self> {
        let file = find_library()?;
        // SAFETY: this is its type in `hip_runtime_api.h`, and it returns a static string.
        let get_text: unsafe extern "C" fn(c_uint) -> *const c_char =
            *unsafe { file.get(b"hipGetErrorString") }.map_err(too_old)?;
        let describe = Box::new(move |status| unsafe { get_text(status) });
        let advice_on_images = "; update ROCm, or build for exactly this GPU";
        let dialect = Dialect { name: "HIP", column: 1, describe, advice_on_images };
        let library = Box::leak(Box::new(Library { file, dialect }));
        let (common, own) = (Calls::bind(library).map_err(too_old)?, OwnCalls::bind(library).map_err(too_old)?);

        // SAFETY: zero is the only value for the flags, and the pointer is valid.
        let found = unsafe { common.initialise(0).and_then(|()| common.device_count(&mut 0)) };
        found.map_err(|failure| {
            unusable(format!("HIP finds no AMD GPU{} ({})", likely_cause(), Error::from(failure)))
        })?;
        let number = common.version_number()?;
        let version = (number / 10_000_000, number / 100_000 % 100);
        if version < OLDEST_VERSION {
            return Err(too_old(format_args!("HIP {}.{}", version.0, version.1)));
        }
        // SAFETY: the handler is removed if this code is unloaded. It runs before those that HIP has registered.
        unsafe { libc::atexit(note_exit) };
        Ok(Box::leak(Box::new(Self { library, common, own, version })))
    }

    pub fn has_peer_atomics(&self, device: c_int, peer: c_int) -> Result<bool> {
        let calls = PeerCalls::bind(self.library).map_err(too_old)?;
        // SAFETY: `output` gives a valid pointer.
        Ok(output(|value| unsafe { calls.attribute(value, PEER_ATOMICS, device, peer) })? != 0)
    }

    pub fn device_of_stream(&self, stream: Handle) -> Option<c_int> {
        let calls = StreamCalls::bind(self.library).ok()?;
        // SAFETY: the user's stream is live, and `output` gives a valid pointer.
        output(|device| unsafe { calls.device(stream, device) }).ok()
    }

    /// Such as `gfx90a:sramecc+:xnack-`.
    pub fn target_id(&self, device: c_int) -> Result<String> {
        let mut properties = Properties([0; _]);
        // SAFETY: there is room for either structure.
        let offset = if self.version.0 >= 6 {
            unsafe { Rocm6Calls::bind(self.library).map_err(too_old)?.properties(&mut properties, device) }?;
            ROCM_6_TARGET_ID_OFFSET
        } else {
            unsafe { Rocm5Calls::bind(self.library).map_err(too_old)?.properties(&mut properties, device) }?;
            ROCM_5_TARGET_ID_OFFSET
        };
        Ok(CStr::from_bytes_until_nul(&properties.0[offset..]).unwrap_or_default().to_string_lossy().into_owned())
    }
}

/// The newest HIP on the loader's path, or else in ROCm's own folder.
fn find_library() -> Result<libloading::Library> {
    let roots = std::env::var_os("ROCM_PATH").map(PathBuf::from).into_iter().chain(["/opt/rocm".into()]);
    let folders =
        [PathBuf::new()].into_iter().chain(roots.filter(|root| root.is_absolute()).map(|root| root.join("lib")));
    let mut reason =
        "ROCm is not installed (no libamdhip64 on the loader's path, in $ROCM_PATH or in /opt/rocm)".into();
    for path in folders.flat_map(|folder| NAMES.map(|name| folder.join(name))) {
        // SAFETY: the library's initialisers have no preconditions.
        match unsafe { libloading::Library::new(&path) } {
            Ok(file) => return Ok(file),
            // The loader's message starts with the file that it missed.
            Err(error) if error.to_string().starts_with(&format!("{}: ", path.display())) && !path.exists() => {}
            Err(error) => reason = format!("cannot load {} ({error})", path.display()),
        }
    }
    Err(unusable(reason))
}

fn likely_cause() -> String {
    match File::options().read(true).write(true).open(KERNEL_DRIVER).map_err(|error| error.kind()) {
        Err(std::io::ErrorKind::NotFound) => format!(", and the amdgpu kernel driver's {KERNEL_DRIVER} is missing"),
        Err(std::io::ErrorKind::PermissionDenied) => {
            format!(", and this user may not open {KERNEL_DRIVER}: join the group that owns it")
        }
        _ => String::new(),
    }
}
