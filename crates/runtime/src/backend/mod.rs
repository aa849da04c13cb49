//! What a back end provides. The core has validated every call, so back ends stay thin.

/// cbindgen:ignore
pub mod cpu;
pub mod cuda;

use crate::error::Result;
use resycl_image::{CompiledKernel, KernelKind, Target};
use std::any::Any;
use std::ptr::NonNull;
use std::sync::Arc;

#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryKind {
    Host,
    Device,
    Shared,
}

/// The facts of a device that differ between devices.
#[derive(Clone, Debug, Default)]
pub struct DeviceInfo {
    pub name: String,
    pub vendor: String,
    pub vendor_id: u32,
    pub version: String,
    pub driver_version: String,
    pub uuid: Option<[u8; 16]>,
    pub is_cpu: bool,
    pub compute_units: u32,
    pub clock_mhz: u32,
    pub global_memory: u64,
    pub cache_size: u64,
    pub cache_line_size: u32,
    pub local_memory: u64,
    pub error_correction: bool,
    pub max_group_size: u64,
    /// By axis.
    pub max_local_size: [u64; 3],
    pub max_argument_bytes: u64,
    pub sub_group_sizes: Vec<u32>,
    /// The SIMD width of one work-item.
    pub native_vector_bytes: u32,
    /// Kernels can use any host address, so buffers need no second copy.
    pub uses_host_memory: bool,
    pub host_memory_atomics: bool,
    pub shared_memory_atomics: bool,
}

pub trait Device: Any + Send + Sync {
    fn info(&self) -> &DeviceInfo;

    /// What to compile portable IR for.
    fn target(&self) -> Target;

    /// How well an image for `target` suits this device: higher is better, and `None` cannot run.
    fn rank(&self, target: &Target) -> Option<u32>;

    fn load(&self, image: &[u8]) -> Result<Arc<dyn Module>>;

    /// `size` is not zero and `align` is a power of two.
    fn allocate(&self, kind: MemoryKind, size: usize, align: usize) -> Result<NonNull<u8>>;

    /// # Safety
    /// The arguments are those of a live allocation, which no pending work uses.
    unsafe fn free(&self, pointer: NonNull<u8>, kind: MemoryKind, size: usize, align: usize);

    fn create_stream(&self) -> Result<Arc<dyn Stream>>;
}

pub trait Module: Send + Sync {
    /// The function keeps its module loaded.
    fn function(self: Arc<Self>, kernel: &CompiledKernel, kind: KernelKind) -> Result<Arc<dyn Function>>;
}

pub trait Function: Any + Send + Sync {
    fn max_group_size(&self) -> u64;
    fn private_bytes(&self) -> u64;
}

/// The size of a launch, by axis: axis 0 varies fastest, and unused ones are 1. No size is zero.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub global_size: [u64; 3],
    /// All ones, unless the kernel is an nd-range one.
    pub local_size: [u64; 3],
    /// Static and dynamic together.
    pub local_bytes: u32,
}

/// Work for a stream. A stream copies the slices, and the addresses stay valid until the work is complete.
pub enum Operation<'a> {
    Launch {
        function: &'a Arc<dyn Function>,
        shape: Shape,
        arguments: &'a [u8],
    },
    /// Either side may be in any memory of the host or of this back end.
    Copy {
        to: *mut u8,
        from: *const u8,
        bytes: usize,
    },
    Copy2d {
        to: *mut u8,
        to_pitch: usize,
        from: *const u8,
        from_pitch: usize,
        row_bytes: usize,
        rows: usize,
    },
    Fill {
        to: *mut u8,
        pattern: &'a [u8],
        count: usize,
    },
    /// A hint that the device is about to use shared memory.
    Prefetch {
        start: *const u8,
        bytes: usize,
    },
}

/// Runs work in order, beside the host. Any thread may call it.
pub trait Stream: Any + Send + Sync {
    /// # Safety
    /// See [`Operation`].
    unsafe fn enqueue(&self, operation: Operation) -> Result<()>;

    /// A point after all work so far, which notes the time when it is reached if it is `timed`.
    fn mark(&self, timed: bool) -> Result<Arc<dyn Marker>>;

    /// Holds later work back until `marker`, without blocking. Returns false if this stream cannot wait for it.
    fn follow(&self, marker: &Arc<dyn Marker>) -> Result<bool>;

    /// Blocks until all work so far is complete.
    fn finish(&self) -> Result<()>;
}

pub trait Marker: Any + Send + Sync {
    fn is_reached(&self) -> Result<bool>;
    fn wait(&self) -> Result<()>;

    /// When a timed marker was reached, on the clock of [`now`].
    fn nanoseconds(&self) -> Result<u64>;
}

/// The clock of profiling, in nanoseconds.
pub fn now() -> u64 {
    static START: std::sync::LazyLock<std::time::Instant> = std::sync::LazyLock::new(std::time::Instant::now);
    START.elapsed().as_nanos() as u64
}
