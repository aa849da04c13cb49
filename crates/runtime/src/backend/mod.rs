//! What a back end provides. The core has validated every call, so back ends stay thin.

/// cbindgen:ignore
pub mod cpu;
/// cbindgen:ignore
pub mod cuda;
/// cbindgen:ignore
mod gpu;
/// cbindgen:ignore
pub mod hip;
/// cbindgen:ignore
pub mod opencl;

use crate::aspect::Aspect;
use crate::error::{Error, ErrorCode, Result};
use crate::info::FpConfig;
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
    pub memory_clock_mhz: Option<u32>,
    pub memory_bus_bits: Option<u32>,
    pub global_memory: u64,
    /// If one allocation cannot take all of it.
    pub max_allocation: Option<u64>,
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
    pub reports_free_memory: bool,
    /// Of those that devices usually have.
    pub missing_aspects: Vec<Aspect>,
    /// For half, float and double, if arithmetic on them is not all that IEEE 754 describes.
    pub fp_configs: Option<[Vec<FpConfig>; 3]>,
    /// The devices of a back end that can share a context have the same number.
    pub platform: u32,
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

    /// How many more bytes of device memory there are.
    fn free_memory(&self) -> Result<u64> {
        lacking("query of free memory")
    }

    fn create_stream(&self) -> Result<Arc<dyn Stream>>;

    fn create_stream_from(&self, origin: StreamOrigin) -> Result<Arc<dyn Stream>> {
        match origin {
            StreamOrigin::New(_) => self.create_stream(),
            StreamOrigin::Native(_) => lacking(NATIVE_OBJECTS),
        }
    }

    /// The nodes as one piece of work, or `None` if they have to be issued one by one.
    ///
    /// # Safety
    /// The addresses stay valid for each replay.
    unsafe fn build_graph(&self, _nodes: &[GraphNode]) -> Result<Option<Arc<dyn Graph>>> {
        Ok(None)
    }

    fn native_device(&self) -> Result<Native> {
        lacking(NATIVE_OBJECTS)
    }

    /// Directs this thread's native calls to the device, and returns its native context if it has one.
    fn enter_native_context(&self) -> Result<Option<Native>> {
        Ok(None)
    }

    /// The native device that a native stream of this back end is of, if the driver can tell.
    fn device_of_stream(&self, _stream: Native) -> Option<Native> {
        None
    }

    /// A marker for a native event, which stays the user's.
    fn adopt_marker(&self, _event: Native) -> Result<Arc<dyn Marker>> {
        lacking(NATIVE_OBJECTS)
    }

    /// Whether kernels could be given access to the device memory of `peer`.
    fn can_access(&self, _peer: &dyn Device, _access: PeerAccess) -> Result<bool> {
        Ok(false)
    }

    fn set_peer_access(&self, _peer: &dyn Device, _is_enabled: bool) -> Result<()> {
        lacking("peer access")
    }
}

/// An object of the back end's own interface, such as a `CUstream`.
pub type Native = usize;

/// cbindgen:ignore
const NATIVE_OBJECTS: &str = "native objects";

fn lacking<T>(feature: &str) -> Result<T> {
    Err(Error::new(ErrorCode::FeatureNotSupported, format!("the device's back end has no {feature}")))
}

/// `sycl::ext::oneapi::peer_access`.
#[repr(u32)]
#[derive(Clone, Copy, PartialEq)]
pub enum PeerAccess {
    AccessSupported,
    AtomicsSupported,
}

/// A hint at whose work the device should start first.
#[derive(Clone, Copy, PartialEq)]
pub enum Priority {
    Low,
    Normal,
    High,
}

#[derive(Clone, Copy)]
pub enum StreamOrigin {
    New(Priority),
    /// A native stream, which stays the user's.
    Native(Native),
}

pub struct GraphNode<'a> {
    pub operation: Operation<'a>,
    /// The places of the earlier nodes that this one waits for.
    pub after: &'a [usize],
}

/// Work that a stream takes in one call. It may be dropped while it runs.
pub trait Graph: Send + Sync {
    /// # Safety
    /// The stream is of the graph's device, which is current, and the graph's addresses outlive the work.
    unsafe fn replay(&self, stream: Native) -> Result<()>;
}

pub trait Module: Send + Sync {
    /// The function keeps its module loaded.
    fn function(self: Arc<Self>, kernel: &CompiledKernel, kind: KernelKind) -> Result<Arc<dyn Function>>;
}

pub trait Function: Any + Send + Sync {
    fn max_group_size(&self) -> u64;
    fn private_bytes(&self) -> u64;

    /// The same kernel, for a launch whose local memory has guarded gaps at these distances from its end.
    fn with_guards(&self, _guards: Vec<usize>) -> Option<Arc<dyn Function>> {
        None
    }

    /// The most work-groups of a [`Shape::cooperative`] launch.
    fn max_resident_groups(&self, _group_size: u64, _local_bytes: u32) -> Result<u64> {
        Ok(1)
    }
}

/// The size of a launch, by axis: axis 0 varies fastest, and unused ones are 1. No size is zero.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub global_size: [u64; 3],
    /// All ones, unless the kernel is an nd-range one.
    pub local_size: [u64; 3],
    /// Static and dynamic together.
    pub local_bytes: u32,
    /// Whether all work-groups must run at once.
    pub cooperative: bool,
}

/// Work for a stream. A stream copies the slices, and the addresses stay valid until the work is complete.
#[derive(Clone, Copy)]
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
    /// The graph is one that the stream's device has built.
    Replay {
        graph: &'a Arc<dyn Graph>,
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

    /// Whether all work so far is complete.
    fn is_idle(&self) -> Result<bool> {
        self.mark(false)?.is_reached()
    }

    fn native(&self) -> Result<Native> {
        lacking(NATIVE_OBJECTS)
    }
}

pub trait Marker: Any + Send + Sync {
    fn is_reached(&self) -> Result<bool>;
    fn wait(&self) -> Result<()>;

    /// When a timed marker was reached, on the clock of [`now`].
    fn nanoseconds(&self) -> Result<u64>;

    fn native(&self) -> Result<Native> {
        lacking(NATIVE_OBJECTS)
    }
}

/// The clock of profiling, in nanoseconds.
pub fn now() -> u64 {
    static START: std::sync::LazyLock<std::time::Instant> = std::sync::LazyLock::new(std::time::Instant::now);
    START.elapsed().as_nanos() as u64
}
