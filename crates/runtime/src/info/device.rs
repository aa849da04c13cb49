//! The answers to `device::get_info`.

use super::{Answer, reply};
use crate::aspect::Aspect;
use crate::device::Device;
use crate::error::{Error, ErrorCode, Result};
use crate::platform::{BackendKind, Platform};
use std::mem::MaybeUninit;

/// The deprecated OpenCL names of aspects.
pub(super) fn extensions(has: impl Fn(Aspect) -> bool) -> String {
    let names = [
        (Aspect::Fp16, "cl_khr_fp16"),
        (Aspect::Fp64, "cl_khr_fp64"),
        (Aspect::Atomic64, "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics"),
    ];
    names.into_iter().filter(|&(aspect, _)| has(aspect)).map(|(_, name)| name).collect::<Vec<_>>().join(" ")
}

/// Descriptors that always have the same answer share a query.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum DeviceQuery {
    DeviceType,
    VendorId,
    MaxComputeUnits,
    MaxWorkItemDimensions,
    MaxWorkItemSizes,
    MaxWorkGroupSize,
    MaxNumSubGroups,
    SubGroupSizes,
    VectorWidthChar,
    VectorWidthShort,
    VectorWidthInt,
    VectorWidthLong,
    MaxClockFrequency,
    AddressBits,
    MaxMemAllocSize,
    ImageSupport,
    ImageLimit,
    MaxParameterSize,
    MemBaseAddrAlign,
    HalfFpConfig,
    SingleFpConfig,
    DoubleFpConfig,
    GlobalMemCacheType,
    GlobalMemCacheLineSize,
    GlobalMemCacheSize,
    GlobalMemSize,
    MaxConstantBufferSize,
    MaxConstantArgs,
    LocalMemType,
    LocalMemSize,
    ErrorCorrectionSupport,
    HostUnifiedMemory,
    MemoryOrders,
    AtomicScopes,
    FenceScopes,
    ProfilingTimerResolution,
    IsEndianLittle,
    IsAvailable,
    IsCompilerAvailable,
    IsLinkerAvailable,
    QueueProfiling,
    BuiltInKernels,
    Platform,
    Name,
    Vendor,
    DriverVersion,
    Version,
    BackendVersion,
    Aspects,
    Extensions,
    PrintfBufferSize,
    OpenclOnly,
    ParentDevice,
    PartitionMaxSubDevices,
    PartitionKinds,
    PartitionType,
    MaxGroupCount,
    ComponentDevices,
    CompositeDevice,
    Uuid,
    FreeMemory,
    MemoryClockRate,
    MemoryBusWidth,
    /// One whose aspect no device has.
    Unreported,
}

/// `sycl::info::fp_config`.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FpConfig {
    Denorm,
    InfNan,
    RoundToNearest,
    RoundToZero,
    RoundToInf,
    Fma,
    CorrectlyRoundedDivideSqrt,
    SoftFloat,
}

/// `sycl::info::local_mem_type`.
#[repr(u32)]
pub enum LocalMemType {
    None,
    Local,
    Global,
}

/// `sycl::info::global_mem_cache_type`.
#[repr(u32)]
pub enum GlobalMemCacheType {
    None,
    ReadOnly,
    ReadWrite,
}

impl Device {
    pub fn answer(&self, query: DeviceQuery) -> Result<Answer> {
        use DeviceQuery as Query;
        use FpConfig::*;
        let info = self.info();
        let vector_width = |bytes: u32| Answer::number((info.native_vector_bytes / bytes).max(1));
        let has = |aspect| Answer::number(self.has(aspect));
        let invalid = |reason| Err(Error::new(ErrorCode::Invalid, format!("get_info: {self} {reason}")));
        let unreported =
            || Error::new(ErrorCode::FeatureNotSupported, format!("get_info: {self} lacks the descriptor's aspect"));
        let floats = [Denorm, InfNan, RoundToNearest, RoundToZero, RoundToInf, Fma].map(|config| config as u64);
        // The numbers of `memory_order` and `memory_scope` run from the weakest to the strongest.
        let (orders, scopes) = (0..5, 0..5);
        Ok(match query {
            Query::DeviceType => Answer::number(self.device_type() as u32),
            Query::Platform => Answer::objects(&[self.platform()]),
            Query::Name => Answer::text(&info.name),
            Query::Vendor => Answer::text(&info.vendor),
            Query::VendorId => Answer::number(info.vendor_id),
            Query::DriverVersion => Answer::text(&info.driver_version),
            Query::Version | Query::BackendVersion => Answer::text(&info.version),
            Query::Aspects => {
                Answer::list(Aspect::all().filter(|&aspect| self.has(aspect)).map(|aspect| aspect as u64))
            }
            Query::Extensions => Answer::text(&extensions(|aspect| self.has(aspect))),
            Query::IsEndianLittle | Query::IsAvailable => Answer::number(true),
            Query::IsCompilerAvailable => has(Aspect::OnlineCompiler),
            Query::IsLinkerAvailable => has(Aspect::OnlineLinker),
            Query::QueueProfiling => has(Aspect::QueueProfiling),
            // CUDA's events resolve about half a microsecond.
            Query::ProfilingTimerResolution => Answer::number(if info.is_cpu { 1u32 } else { 500 }),

            Query::MaxComputeUnits => Answer::number(info.compute_units),
            Query::MaxClockFrequency => Answer::number(info.clock_mhz),
            Query::MaxWorkItemDimensions => Answer::number(3u32),
            Query::MaxWorkItemSizes => Answer::list(info.max_local_size),
            // On each axis and in all. A back end splits a launch that is too large for one grid.
            Query::MaxGroupCount => Answer::list([u32::MAX.into(); 3]),
            Query::MaxWorkGroupSize => Answer::number(info.max_group_size),
            Query::MaxNumSubGroups => {
                Answer::number(info.max_group_size / u64::from(*info.sub_group_sizes.iter().min().unwrap_or(&1)))
            }
            Query::SubGroupSizes => Answer::list(info.sub_group_sizes.iter().map(|&size| size.into())),
            Query::VectorWidthChar => vector_width(1),
            Query::VectorWidthShort => vector_width(2),
            Query::VectorWidthInt => vector_width(4),
            Query::VectorWidthLong => vector_width(8),
            Query::HalfFpConfig | Query::SingleFpConfig | Query::DoubleFpConfig
                if let Some(configs) = &info.fp_configs =>
            {
                let own = &configs[query as usize - Query::HalfFpConfig as usize];
                Answer::list(own.iter().map(|&config| config as u64))
            }
            Query::HalfFpConfig | Query::DoubleFpConfig => Answer::list(floats),
            Query::SingleFpConfig => Answer::list(floats.into_iter().chain([CorrectlyRoundedDivideSqrt as u64])),
            Query::MaxParameterSize => Answer::number(info.max_argument_bytes),
            Query::PrintfBufferSize => Answer::number(1u32 << 20),

            Query::AddressBits => Answer::number(usize::BITS),
            Query::MemBaseAddrAlign => Answer::number(crate::buffer::BASE_ALIGN as u32 * u8::BITS),
            Query::GlobalMemSize => Answer::number(info.global_memory),
            Query::MaxMemAllocSize | Query::MaxConstantBufferSize => {
                Answer::number(info.max_allocation.unwrap_or(info.global_memory))
            }
            // A constant accessor is an ordinary capture of at most this size.
            Query::MaxConstantArgs => Answer::number(info.max_argument_bytes / 128),
            Query::GlobalMemCacheType => Answer::number(GlobalMemCacheType::ReadWrite as u32),
            Query::GlobalMemCacheLineSize => Answer::number(info.cache_line_size),
            Query::GlobalMemCacheSize => Answer::number(info.cache_size),
            Query::LocalMemType => {
                Answer::number(if info.is_cpu { LocalMemType::Global } else { LocalMemType::Local } as u32)
            }
            Query::LocalMemSize => Answer::number(info.local_memory),
            Query::ErrorCorrectionSupport => Answer::number(info.error_correction),
            Query::HostUnifiedMemory => Answer::number(info.uses_host_memory),
            Query::MemoryOrders => Answer::list(orders),
            Query::AtomicScopes => Answer::list(scopes.skip(1)),
            Query::FenceScopes => Answer::list(scopes),

            Query::ImageSupport => has(Aspect::Image),
            Query::ImageLimit | Query::PartitionMaxSubDevices | Query::PartitionType => Answer::number(0u32),
            Query::BuiltInKernels | Query::PartitionKinds | Query::ComponentDevices => Answer::default(),
            Query::Uuid => Answer::list(info.uuid.ok_or_else(unreported)?.map(u64::from)),
            Query::FreeMemory => Answer::number(self.backend().free_memory()?),
            Query::MemoryClockRate => Answer::number(info.memory_clock_mhz.ok_or_else(unreported)?),
            Query::MemoryBusWidth => Answer::number(info.memory_bus_bits.ok_or_else(unreported)?),
            Query::Unreported => return Err(unreported()),
            Query::ParentDevice => return invalid("is not a sub-device"),
            Query::CompositeDevice => return invalid("is not a component of a composite device"),
            // The profile is the text. The number stands for `exec_kernel`, and for no preferred synchronisation.
            Query::OpenclOnly if self.backend_kind() == BackendKind::Opencl => {
                Answer { numbers: vec![0], ..Answer::text("FULL_PROFILE") }
            }
            Query::OpenclOnly => return invalid("is not an OpenCL device, which this descriptor needs"),
        })
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_device_info(
    device: &Device,
    query: DeviceQuery,
    answer: &mut MaybeUninit<Box<Answer>>,
) -> Option<Box<Error>> {
    reply(answer, || device.answer(query))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_device_has(device: &Device, aspect: u32) -> bool {
    Aspect::from_number(aspect).is_some_and(|aspect| device.has(aspect))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_device_platform(device: &Device) -> &'static Platform {
    device.platform()
}
