//! One NVIDIA GPU.

use super::driver::{Copy2d, DeviceAttribute, Driver, JitOption, PEER_ATOMICS};
use super::fill::Filler;
use super::graph;
use super::ptx::{self, Capability};
use crate::backend::gpu::context::{Context, Facts};
use crate::backend::gpu::device::{Gpu, common_info};
use crate::backend::gpu::driver::{
    Calls, FunctionAttribute, HOST_PORTABLE_AND_MAPPED, Handle, Outcome, output, unusable,
};
use crate::backend::gpu::grid::Limits;
use crate::backend::gpu::module::Grid;
use crate::backend::gpu::stream::GpuStream;
use crate::backend::gpu::{Rows, Vendor};
use crate::backend::{DeviceInfo, Graph, GraphNode};
use crate::error::Result;
use resycl_image::{NvidiaImage, NvidiaTarget, Target, gpu_abi};
use std::ffi::{CStr, c_int, c_void};
use std::ptr;
use std::sync::Arc;

const OLDEST: Capability = Capability { major: 5, minor: 0 };
const NVIDIA_PCI_ID: u32 = 0x10de;
const CACHE_LINE_BYTES: u32 = 128;
const LOG_BYTES: usize = 16 << 10;

struct Nvidia {
    driver: &'static Driver,
    capability: Capability,
    facts: Facts,
    filler: Filler,
}

pub fn describe(driver: &'static Driver, device: c_int) -> Result<Gpu> {
    use DeviceAttribute::*;
    let attribute = |name: DeviceAttribute| driver.common.attribute(device, name as u32);
    let facts = Facts {
        device,
        grid: Limits {
            grid: [attribute(MaxGridX)?, attribute(MaxGridY)?, attribute(MaxGridZ)?],
            block: [attribute(MaxBlockX)?, attribute(MaxBlockY)?, attribute(MaxBlockZ)?],
            threads_per_axis: u64::MAX,
            warp: attribute(WarpSize)?,
            multiprocessors: attribute(Multiprocessors)?,
        },
        max_block_threads: attribute(MaxThreadsPerBlock)?.min(gpu_abi::MAX_BLOCK_THREADS),
        registers_per_block: Some(attribute(MaxRegistersPerBlock)?),
        shared_bytes_per_block: attribute(MaxSharedMemoryPerBlockOptIn)?.max(attribute(MaxSharedMemoryPerBlock)?),
        max_pitch: attribute(MaxPitch)? as usize,
        can_prefetch: attribute(ConcurrentManagedAccess)? != 0,
        host_allocation_flags: HOST_PORTABLE_AND_MAPPED,
    };
    let capability = Capability { major: attribute(CapabilityMajor)?, minor: attribute(CapabilityMinor)? };
    let info = DeviceInfo {
        vendor: "NVIDIA Corporation".into(),
        vendor_id: NVIDIA_PCI_ID,
        version: capability.to_string(),
        driver_version: driver.version.clone(),
        clock_mhz: attribute(ClockKilohertz)? / 1000,
        memory_clock_mhz: attribute(MemoryClockKilohertz).ok().map(|rate| rate / 1000),
        memory_bus_bits: attribute(MemoryBusBits).ok(),
        cache_size: attribute(L2CacheSize)?.into(),
        cache_line_size: CACHE_LINE_BYTES,
        error_correction: attribute(EccEnabled)? != 0,
        host_memory_atomics: attribute(HostNativeAtomics)? != 0,
        // Without these, an H100 and the host lose each other's device-scope updates to managed memory.
        shared_memory_atomics: attribute(HostNativeAtomics)? != 0 && facts.can_prefetch,
        ..common_info(&driver.common, &facts)?
    };
    if capability < OLDEST {
        let name = info.name;
        return Err(unusable(format!(
            "{name} has compute capability {capability}, and the oldest supported is {OLDEST}"
        )));
    }
    Ok(Gpu::new(Nvidia { driver, capability, facts, filler: Filler::default() }, &driver.common, device, info))
}

impl Nvidia {
    /// Takes PTX that a zero byte ends, or a cubin.
    fn load_code(&self, code: &[u8], max_registers: Option<u32>) -> Result<Handle> {
        let mut log = vec![0_u8; LOG_BYTES];
        let mut options = vec![JitOption::ErrorLog, JitOption::ErrorLogSize];
        let mut values = vec![log.as_mut_ptr().cast::<c_void>(), ptr::without_provenance_mut(LOG_BYTES - 1)];
        if let Some(registers) = max_registers {
            options.push(JitOption::MaxRegisters);
            values.push(ptr::without_provenance_mut(registers as usize));
        }
        let (mut module, count) = (Handle::default(), options.len() as u32);
        // SAFETY: there is a value for each option, and the log has the given size.
        let outcome = unsafe {
            self.driver.own.load_module(&mut module, code.as_ptr(), count, options.as_mut_ptr(), values.as_mut_ptr())
        };
        let log = CStr::from_bytes_until_nul(&log).unwrap_or_default();
        outcome.map(|()| module).map_err(|failure| failure.with_details(&log.to_string_lossy()))
    }
}

// SAFETY, for the calls of the unsafe methods: their callers' promise.
impl Vendor for Nvidia {
    fn target(&self) -> Target {
        Target::Nvidia(NvidiaTarget { processor: self.capability.processor() })
    }

    fn rank(&self, target: &Target) -> Option<u32> {
        let Target::Nvidia(target) = target else { return None };
        ptx::rank(&target.processor, self.capability)
    }

    fn activate(&'static self) -> Result<Context> {
        // SAFETY: `output` gives a valid pointer.
        let handle = output(|context| unsafe { self.driver.own.retain_primary_context(context, self.facts.device) })?;
        Ok(Context { vendor: self, calls: &self.driver.common, facts: &self.facts, handle })
    }

    fn has_peer_atomics(&self, peer: c_int) -> Result<bool> {
        // SAFETY: `output` gives a valid pointer.
        Ok(output(|value| unsafe { self.driver.own.peer_attribute(value, PEER_ATOMICS, self.facts.device, peer) })?
            != 0)
    }

    fn device_of_stream(&self, stream: Handle) -> Option<c_int> {
        let own = &self.driver.own;
        // SAFETY, for these calls: the user's stream is live, and `output` gives a valid pointer.
        let context = output(|context| unsafe { own.context_of_stream(stream, context) }).ok()?;
        output(|device| unsafe { own.set_context(context).and_then(|()| own.current_device(device)) }).ok()
    }

    fn make_current(&self, context: Handle) -> Outcome {
        // SAFETY: the context is retained.
        unsafe { self.driver.own.set_context(context) }
    }

    fn load(&self, image: &[u8], max_registers: Option<u32>) -> Result<Handle> {
        // The driver refuses a cubin for another kind of GPU or from a much newer toolkit, but can compile the PTX.
        let cubin = NvidiaImage::parse(&image[..image.len() - 1]).cubin.filter(|_| max_registers.is_none());
        // The copy is aligned, as an ELF file must be.
        let assembled = cubin.map(<[u8]>::to_vec).and_then(|cubin| self.load_code(&cubin, None).ok());
        assembled.map_or_else(|| self.load_code(image, max_registers), Ok)
    }

    unsafe fn allow_shared_memory(&self, function: Handle, bytes: u32) -> Outcome {
        let attribute = FunctionAttribute::MaxDynamicSharedBytes;
        unsafe { self.driver.own.set_function_attribute(function, attribute, bytes as c_int) }
    }

    unsafe fn launch_early(&self, grid: &Grid, calls: &Calls) -> Outcome {
        self.driver
            .overlap
            .as_ref()
            .map_or_else(|| unsafe { grid.launch(calls) }, |early| unsafe { early.launch(grid) })
    }

    unsafe fn launch_together(&self, grid: &Grid) -> Result<()> {
        let Grid { function, blocks: [x, y, z], threads: [width, height, depth], shared_bytes, stream, .. } = *grid;
        let (own, parameters) = (&self.driver.own, grid.parameters.as_ptr());
        Ok(unsafe { own.launch_together(function, x, y, z, width, height, depth, shared_bytes, stream, parameters) }?)
    }

    unsafe fn copy(&self, stream: Handle, to: *mut u8, from: *const u8, bytes: usize) -> Outcome {
        unsafe { self.driver.own.copy(to, from, bytes, stream) }
    }

    unsafe fn copy_rows(&self, stream: Handle, to: Rows, from: Rows, row_bytes: usize, rows: usize) -> Outcome {
        unsafe { self.driver.own.copy_2d(&Copy2d { from: from.into(), to: to.into(), row_bytes, rows }, stream) }
    }

    unsafe fn fill(&self, context: Context, stream: Handle, to: *mut u8, pattern: &[u8], count: usize) -> Result<()> {
        unsafe { self.filler.fill(context, stream, to, pattern, count) }
    }

    fn set_peer_access(&self, peer: Context, is_enabled: bool) -> Outcome {
        let own = &self.driver.own;
        // SAFETY: the peer's context is retained.
        unsafe { if is_enabled { own.enable_peer(peer.handle, 0) } else { own.disable_peer(peer.handle) } }
    }

    unsafe fn build_graph(&self, stream: &GpuStream, nodes: &[GraphNode]) -> Result<Option<Arc<dyn Graph>>> {
        self.driver.graphs.as_ref().map_or(Ok(None), |calls| unsafe { graph::build(calls, stream, nodes) })
    }
}
