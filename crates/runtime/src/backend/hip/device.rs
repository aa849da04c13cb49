//! One AMD GPU.

use super::driver::{self, ANY_DIRECTION, DeviceAttribute, Driver, HOST_COHERENT, Version};
use super::{probe, target};
use crate::backend::DeviceInfo;
use crate::backend::gpu::context::{Context, Facts};
use crate::backend::gpu::device::{Gpu, common_info};
use crate::backend::gpu::driver::{EVENT_DISABLE_TIMING, HOST_PORTABLE_AND_MAPPED, Handle, Outcome, output, unusable};
use crate::backend::gpu::grid::Limits;
use crate::backend::gpu::module::Grid;
use crate::backend::gpu::{Rows, Vendor};
use crate::error::{Error, ErrorCode, Result};
use parking_lot::Mutex;
use resycl_image::{AmdTarget, Target, gpu_abi};
use std::ffi::c_int;
use std::sync::OnceLock;

const AMD_PCI_ID: u32 = 0x1002;
const OLDEST_GENERATION: (u32, u32) = (9, 0);
/// The generations whose kernels choose between waves of 32 and of 64.
const BOTH_WAVE_SIZES: std::ops::Range<(u32, u32)> = (10, 0)..(12, 5);
/// The first HIP whose loader knows generic processors.
const GENERIC_CODE_VERSION: Version = (6, 4);

struct Amd {
    driver: &'static Driver,
    target: AmdTarget,
    name: String,
    is_integrated: bool,
    facts: Facts,
    /// Kept, so that a GPU which hangs costs one wait.
    defect: OnceLock<Error>,
    /// The event after the last grid whose blocks run together.
    last_together: Mutex<Option<Handle>>,
}

pub fn describe(driver: &'static Driver, device: c_int) -> Result<Gpu> {
    use DeviceAttribute::*;
    let attribute = |name: DeviceAttribute| driver.common.attribute(device, name as u32);
    // ROCm 5 refuses to answer for some of the features that it lacks.
    let has = |name| attribute(name).is_ok_and(|value| value != 0);
    let id = driver.target_id(device)?;
    let target = target::parse(&id);
    let Some(generation) = target::generation(&target.processor).filter(|&found| found >= OLDEST_GENERATION) else {
        return Err(unusable(format!("the GPU's processor is '{id}', and the oldest supported is gfx900")));
    };
    let facts = Facts {
        device,
        grid: Limits {
            // HIP reports 65536 where it means 16 bits.
            grid: [attribute(MaxGridX)?, attribute(MaxGridY)?.min(65535), attribute(MaxGridZ)?.min(65535)],
            block: [attribute(MaxBlockX)?, attribute(MaxBlockY)?, attribute(MaxBlockZ)?],
            // A dispatch packet counts threads, in 32 bits.
            threads_per_axis: u32::MAX.into(),
            warp: attribute(WarpSize)?,
            multiprocessors: attribute(Multiprocessors)?,
        },
        max_block_threads: attribute(MaxThreadsPerBlock)?.min(gpu_abi::MAX_BLOCK_THREADS),
        registers_per_block: None,
        shared_bytes_per_block: attribute(MaxSharedMemoryPerBlock)?,
        max_pitch: attribute(MaxPitch)? as usize,
        can_prefetch: has(ConcurrentManagedAccess),
        host_allocation_flags: HOST_PORTABLE_AND_MAPPED | HOST_COHERENT,
    };
    let mut info = DeviceInfo {
        vendor: "AMD Corporation".into(),
        vendor_id: AMD_PCI_ID,
        version: id,
        driver_version: format!("HIP {}.{}", driver.version.0, driver.version.1),
        clock_mhz: attribute(ClockKilohertz)? / 1000,
        memory_clock_mhz: attribute(MemoryClockKilohertz).ok().map(|rate| rate / 1000),
        memory_bus_bits: attribute(MemoryBusBits).ok(),
        cache_size: attribute(L2CacheSize)?.into(),
        cache_line_size: if generation < (9, 4) { 64 } else { 128 },
        error_correction: has(EccEnabled),
        host_memory_atomics: has(HostNativeAtomics),
        shared_memory_atomics: has(HostNativeAtomics) && facts.can_prefetch,
        ..common_info(&driver.common, &facts)?
    };
    if BOTH_WAVE_SIZES.contains(&generation) {
        info.sub_group_sizes = vec![32, 64];
    }
    let name = format!("{} ({})", info.name, target.processor);
    let (defect, last_together) = Default::default();
    let amd = Amd { driver, target, name, is_integrated: has(Integrated), facts, defect, last_together };
    Ok(Gpu::new(amd, &driver.common, device, info))
}

// SAFETY, for the calls of the unsafe methods: their callers' promise.
impl Vendor for Amd {
    fn target(&self) -> Target {
        Target::Amd(self.target.clone())
    }

    fn rank(&self, target: &Target) -> Option<u32> {
        let Target::Amd(image) = target else { return None };
        target::rank(image, &self.target, self.driver.version >= GENERIC_CODE_VERSION)
    }

    fn activate(&'static self) -> Result<Context> {
        if let Some(defect) = self.defect.get() {
            return Err(defect.clone());
        }
        let context =
            Context { vendor: self, calls: &self.driver.common, facts: &self.facts, handle: Handle::default() };
        match probe::check(context, &self.name, self.is_integrated) {
            Err(error) if error.code == ErrorCode::Platform => Err(self.defect.get_or_init(|| error).clone()),
            outcome => outcome.map(|()| context),
        }
    }

    fn has_peer_atomics(&self, peer: c_int) -> Result<bool> {
        self.driver.has_peer_atomics(self.facts.device, peer)
    }

    fn device_of_stream(&self, stream: Handle) -> Option<c_int> {
        self.driver.device_of_stream(stream)
    }

    fn make_current(&self, _context: Handle) -> Outcome {
        // SAFETY: the device is one of the driver's.
        unsafe { self.driver.own.set_device(self.facts.device) }
    }

    fn load(&self, image: &[u8], _max_registers: Option<u32>) -> Result<Handle> {
        // SAFETY: the image is a whole code object, whose header gives its size.
        output(|module| unsafe { self.driver.own.load_module(module, image.as_ptr()) })
    }

    /// HIP's kernels may always use all of it.
    unsafe fn allow_shared_memory(&self, _function: Handle, _bytes: u32) -> Outcome {
        Ok(())
    }

    /// HIP's cooperative launch needs the global wave sync, which many GPUs lack. An ordinary grid that fits also gets
    /// all of its blocks started, unless a second such grid holds their room, so these take turns.
    unsafe fn launch_together(&self, grid: &Grid) -> Result<()> {
        let (calls, mut last) = (&self.driver.common, self.last_together.lock());
        let event = match *last {
            Some(event) => unsafe { calls.follow_event(grid.stream, event, 0) }.map(|()| event)?,
            None => *last.insert(output(|event| unsafe { calls.create_event(event, EVENT_DISABLE_TIMING) })?),
        };
        unsafe { grid.launch(calls) }?;
        Ok(unsafe { calls.record_event(event, grid.stream) }?)
    }

    /// HIP's figure is an estimate, and nothing but a hang would show one that is too high.
    fn blocks_together(&self, occupancy: u32) -> u32 {
        occupancy.div_ceil(2)
    }

    unsafe fn copy(&self, stream: Handle, to: *mut u8, from: *const u8, bytes: usize) -> Outcome {
        unsafe { self.driver.own.copy(to, from, bytes, ANY_DIRECTION, stream) }
    }

    unsafe fn copy_rows(&self, stream: Handle, to: Rows, from: Rows, row_bytes: usize, rows: usize) -> Outcome {
        let own = &self.driver.own;
        unsafe { own.copy_2d(to.start, to.pitch, from.start, from.pitch, row_bytes, rows, ANY_DIRECTION, stream) }
    }

    fn set_peer_access(&self, peer: Context, is_enabled: bool) -> Outcome {
        let (own, peer) = (&self.driver.own, peer.facts.device);
        // SAFETY: the peer is one of the driver's devices.
        unsafe { if is_enabled { own.enable_peer(peer, 0) } else { own.disable_peer(peer) } }
    }

    fn may_be_gone(&self) -> bool {
        driver::may_be_gone()
    }
}
