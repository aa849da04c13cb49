//! One GPU: its facts, and the state that its first use creates.

use super::context::{Context, Facts};
use super::driver::{DeviceAttribute, Driver, output};
use super::fill::Filler;
use super::grid::Limits;
use super::marker::Events;
use super::memory::Allocator;
use super::module::GpuModule;
use super::ptx::{self, Capability};
use super::stream::GpuStream;
use crate::backend::{Device, DeviceInfo, MemoryKind, Module, Stream};
use crate::error::{Error, ErrorCode, Result};
use resycl_image::{NvidiaTarget, Target, gpu_abi};
use std::ffi::{CStr, c_int};
use std::ptr::NonNull;
use std::sync::{Arc, OnceLock};

const OLDEST: Capability = Capability { major: 5, minor: 0 };
const NVIDIA_PCI_ID: u32 = 0x10de;
const CACHE_LINE_BYTES: u32 = 128;

pub struct Gpu {
    driver: &'static Driver,
    info: DeviceInfo,
    capability: Capability,
    facts: Facts,
    active: OnceLock<Active>,
}

/// Making a context takes a good part of a second and of a gigabyte, so listing the devices makes none.
struct Active {
    context: Context,
    allocator: Allocator,
    events: Arc<Events>,
    filler: Arc<Filler>,
}

impl Gpu {
    pub fn new(driver: &'static Driver, ordinal: c_int) -> Result<Self> {
        use DeviceAttribute::*;
        // SAFETY, for these calls: `output` gives a valid pointer, and the name has room for the given length.
        let device = output(|device| unsafe { driver.device(device, ordinal) })?;
        let attribute =
            |name| output(|value| unsafe { driver.device_attribute(value, name, device) }).map(c_int::unsigned_abs);
        let mut name = [0_u8; 256];
        unsafe { driver.device_name(name.as_mut_ptr().cast(), name.len() as c_int - 1, device) }?;
        let name = CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy().into_owned();
        let uuid = output(|uuid| unsafe { driver.device_uuid(uuid, device) })?;
        let memory = output(|bytes| unsafe { driver.device_memory(bytes, device) })?;

        let capability = Capability { major: attribute(CapabilityMajor)?, minor: attribute(CapabilityMinor)? };
        if capability < OLDEST {
            let reason = format!("{name} has compute capability {capability}, and the oldest supported is {OLDEST}");
            return Err(Error::new(ErrorCode::Platform, reason));
        }
        let facts = Facts {
            device,
            grid: Limits {
                grid: [attribute(MaxGridX)?, attribute(MaxGridY)?, attribute(MaxGridZ)?],
                block: [attribute(MaxBlockX)?, attribute(MaxBlockY)?, attribute(MaxBlockZ)?],
                warp: attribute(WarpSize)?,
                multiprocessors: attribute(Multiprocessors)?,
            },
            max_block_threads: attribute(MaxThreadsPerBlock)?.min(gpu_abi::MAX_BLOCK_THREADS),
            registers_per_block: attribute(MaxRegistersPerBlock)?,
            shared_bytes_per_block: attribute(MaxSharedMemoryPerBlockOptIn)?.max(attribute(MaxSharedMemoryPerBlock)?),
            max_pitch: attribute(MaxPitch)? as usize,
            can_prefetch: attribute(ConcurrentManagedAccess)? != 0,
        };
        let info = DeviceInfo {
            name,
            vendor: "NVIDIA Corporation".into(),
            vendor_id: NVIDIA_PCI_ID,
            version: capability.to_string(),
            driver_version: driver.version_name()?,
            uuid: Some(uuid),
            is_cpu: false,
            compute_units: facts.grid.multiprocessors,
            clock_mhz: attribute(ClockKilohertz)? / 1000,
            global_memory: memory as u64,
            cache_size: attribute(L2CacheSize)?.into(),
            cache_line_size: CACHE_LINE_BYTES,
            local_memory: facts.shared_bytes_per_block.into(),
            error_correction: attribute(EccEnabled)? != 0,
            max_group_size: facts.max_block_threads.into(),
            max_local_size: facts.grid.block.map(u64::from),
            max_argument_bytes: gpu_abi::MAX_ARGUMENT_BYTES.into(),
            sub_group_sizes: vec![facts.grid.warp],
            native_vector_bytes: 4,
            uses_host_memory: false,
            host_memory_atomics: attribute(HostNativeAtomics)? != 0,
            shared_memory_atomics: facts.can_prefetch,
        };
        Ok(Self { driver, info, capability, facts, active: OnceLock::new() })
    }

    fn active(&self) -> Result<&Active> {
        if let Some(active) = self.active.get() {
            return Ok(active);
        }
        // Threads that race here retain the same context. A failure is not kept, since memory may be free later.
        let context = Context::retain(self.driver, self.facts)?;
        Ok(self.active.get_or_init(|| Active {
            context,
            allocator: Allocator::new(context, self.info.global_memory),
            events: Arc::new(Events::new(context)),
            filler: Arc::new(Filler::new(context)),
        }))
    }
}

impl Device for Gpu {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn target(&self) -> Target {
        Target::Nvidia(NvidiaTarget { processor: self.capability.processor() })
    }

    fn rank(&self, target: &Target) -> Option<u32> {
        let Target::Nvidia(target) = target else { return None };
        ptx::rank(&target.processor, self.capability)
    }

    fn load(&self, image: &[u8]) -> Result<Arc<dyn Module>> {
        Ok(Arc::new(GpuModule::load(self.active()?.context, image)?))
    }

    fn allocate(&self, kind: MemoryKind, size: usize, align: usize) -> Result<NonNull<u8>> {
        self.active()?.allocator.allocate(kind, size, align)
    }

    unsafe fn free(&self, pointer: NonNull<u8>, kind: MemoryKind, _size: usize, align: usize) {
        if let Some(active) = self.active.get() {
            // SAFETY: the caller's promise.
            unsafe { active.allocator.free(pointer, kind, align) }
        }
    }

    fn create_stream(&self) -> Result<Arc<dyn Stream>> {
        let Active { context, events, filler, .. } = self.active()?;
        Ok(Arc::new(GpuStream::new(*context, events.clone(), filler.clone())?))
    }
}
