//! What the CUDA and HIP back ends share, which is nearly everything: HIP's interface follows CUDA's.
//!
//! [`driver::Calls`] has the entry points that differ only in name, and a [`Vendor`] does the rest.

pub mod context;
pub mod device;
pub mod driver;
pub mod fill;
pub mod grid;
mod marker;
mod memory;
pub mod messages;
pub mod module;
pub mod printf;
pub mod stream;

use super::{Device, Graph, GraphNode};
use crate::error::{Error, ErrorCode, Result};
use context::Context;
use device::Gpu;
use driver::{Calls, Handle, Outcome, output};
use module::Grid;
use resycl_image::Target;
use std::ffi::c_int;
use std::sync::Arc;
use stream::GpuStream;

/// Rows of bytes in any memory.
#[derive(Clone, Copy)]
pub struct Rows {
    pub start: *const u8,
    pub pitch: usize,
}

/// One GPU, through the calls that its driver does not share with the other.
///
/// The methods after `make_current` need the GPU to be current. For the unsafe ones, each handle is a live one of this
/// GPU, and each address stays valid until the work is complete.
#[allow(clippy::missing_safety_doc)]
pub trait Vendor: Send + Sync {
    fn target(&self) -> Target;
    fn rank(&self, target: &Target) -> Option<u32>;

    /// Readies the GPU for its first use.
    fn activate(&'static self) -> Result<Context>;

    /// Whether this GPU's atomics work on the memory of another, which it can access.
    fn has_peer_atomics(&self, peer: c_int) -> Result<bool>;

    /// The GPU that a stream of the user's is of, if the driver can tell. It may leave that GPU current.
    fn device_of_stream(&self, stream: Handle) -> Option<c_int>;

    /// Whether the driver may have destroyed its own state, because the process is exiting.
    fn may_be_gone(&self) -> bool {
        false
    }

    /// Directs this thread's calls to the GPU, whose context this is.
    fn make_current(&self, context: Handle) -> Outcome;

    /// The image is followed by a zero byte. Only a GPU with [`context::Facts::registers_per_block`] gets a limit.
    fn load(&self, image: &[u8], max_registers: Option<u32>) -> Result<Handle>;

    /// Lets a kernel's launches ask for this much shared memory.
    unsafe fn allow_shared_memory(&self, function: Handle, bytes: u32) -> Outcome;

    /// Launches a kernel that awaits its predecessor, which a driver may therefore start early.
    unsafe fn launch_early(&self, grid: &Grid, calls: &Calls) -> Outcome {
        unsafe { grid.launch(calls) }
    }

    /// Launches a grid that fits the GPU, so that all of its blocks run at once.
    unsafe fn launch_together(&self, grid: &Grid) -> Result<()>;

    /// How many blocks of such a grid a multiprocessor takes, if the driver says that `occupancy` fit.
    fn blocks_together(&self, occupancy: u32) -> u32 {
        occupancy
    }

    unsafe fn copy(&self, stream: Handle, to: *mut u8, from: *const u8, bytes: usize) -> Outcome;
    unsafe fn copy_rows(&self, stream: Handle, to: Rows, from: Rows, row_bytes: usize, rows: usize) -> Outcome;

    /// Fills with a pattern that the driver has no call for.
    unsafe fn fill(&self, context: Context, stream: Handle, to: *mut u8, pattern: &[u8], count: usize) -> Result<()> {
        unsafe { fill::by_doubling(context, stream, to, pattern, count) }
    }

    fn set_peer_access(&self, peer: Context, is_enabled: bool) -> Outcome;

    /// See [`Device::build_graph`]. Nothing else uses the stream.
    unsafe fn build_graph(&self, _stream: &GpuStream, _nodes: &[GraphNode]) -> Result<Option<Arc<dyn Graph>>> {
        Ok(None)
    }
}

/// The usable GPUs, or why there is none. No context is made until a GPU is used.
pub fn discover(calls: &Calls, describe: impl Fn(c_int) -> Result<Gpu>) -> Result<Vec<Arc<dyn Device>>> {
    // SAFETY, for both calls: `output` gives a valid pointer.
    let count = output(|count| unsafe { calls.device_count(count) })?;
    let mut reason = Error::new(ErrorCode::Platform, "the driver reports no GPU");
    let mut devices = Vec::<Arc<dyn Device>>::new();
    for ordinal in 0..count {
        match output(|device| unsafe { calls.device(device, ordinal) }).and_then(&describe) {
            Ok(gpu) => devices.push(Arc::new(gpu)),
            Err(error) => reason = error,
        }
    }
    if devices.is_empty() { Err(reason) } else { Ok(devices) }
}
