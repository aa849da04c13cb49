//! The optional features of devices.

use crate::backend::DeviceInfo;

/// `sycl::aspect`. Objects store these numbers, so new ones go at the end.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    Cpu,
    Gpu,
    Accelerator,
    Custom,
    Emulated,
    HostDebuggable,
    Fp16,
    Fp64,
    Atomic64,
    Image,
    OnlineCompiler,
    OnlineLinker,
    QueueProfiling,
    UsmDeviceAllocations,
    UsmHostAllocations,
    UsmAtomicHostAllocations,
    UsmSharedAllocations,
    UsmAtomicSharedAllocations,
    UsmSystemAllocations,
    Graph,
    LimitedGraph,
    BallotGroup,
    FixedSizeGroup,
    OpportunisticGroup,
    TangleGroup,
    QueueProfilingTag,
    IsComposite,
    IsComponent,
    DeviceInfoUuid,
    FreeMemory,
    DeviceId,
    PciAddress,
    GpuEuCount,
    GpuEuSimdWidth,
    GpuSlices,
    GpuSubslicesPerSlice,
    GpuEuCountPerSubslice,
    GpuHwThreadsPerEu,
    MemoryClockRate,
    MemoryBusWidth,
    MaxMemBandwidth,
}

/// cbindgen:ignore
const NAMES: &[(Aspect, &str)] = &[
    (Aspect::Cpu, "cpu"),
    (Aspect::Gpu, "gpu"),
    (Aspect::Accelerator, "accelerator"),
    (Aspect::Custom, "custom"),
    (Aspect::Emulated, "emulated"),
    (Aspect::HostDebuggable, "host_debuggable"),
    (Aspect::Fp16, "fp16"),
    (Aspect::Fp64, "fp64"),
    (Aspect::Atomic64, "atomic64"),
    (Aspect::Image, "image"),
    (Aspect::OnlineCompiler, "online_compiler"),
    (Aspect::OnlineLinker, "online_linker"),
    (Aspect::QueueProfiling, "queue_profiling"),
    (Aspect::UsmDeviceAllocations, "usm_device_allocations"),
    (Aspect::UsmHostAllocations, "usm_host_allocations"),
    (Aspect::UsmAtomicHostAllocations, "usm_atomic_host_allocations"),
    (Aspect::UsmSharedAllocations, "usm_shared_allocations"),
    (Aspect::UsmAtomicSharedAllocations, "usm_atomic_shared_allocations"),
    (Aspect::UsmSystemAllocations, "usm_system_allocations"),
    (Aspect::Graph, "ext_oneapi_graph"),
    (Aspect::LimitedGraph, "ext_oneapi_limited_graph"),
    (Aspect::BallotGroup, "ext_oneapi_ballot_group"),
    (Aspect::FixedSizeGroup, "ext_oneapi_fixed_size_group"),
    (Aspect::OpportunisticGroup, "ext_oneapi_opportunistic_group"),
    (Aspect::TangleGroup, "ext_oneapi_tangle_group"),
    (Aspect::QueueProfilingTag, "ext_oneapi_queue_profiling_tag"),
    (Aspect::IsComposite, "ext_oneapi_is_composite"),
    (Aspect::IsComponent, "ext_oneapi_is_component"),
    (Aspect::DeviceInfoUuid, "ext_intel_device_info_uuid"),
    (Aspect::FreeMemory, "ext_intel_free_memory"),
    (Aspect::DeviceId, "ext_intel_device_id"),
    (Aspect::PciAddress, "ext_intel_pci_address"),
    (Aspect::GpuEuCount, "ext_intel_gpu_eu_count"),
    (Aspect::GpuEuSimdWidth, "ext_intel_gpu_eu_simd_width"),
    (Aspect::GpuSlices, "ext_intel_gpu_slices"),
    (Aspect::GpuSubslicesPerSlice, "ext_intel_gpu_subslices_per_slice"),
    (Aspect::GpuEuCountPerSubslice, "ext_intel_gpu_eu_count_per_subslice"),
    (Aspect::GpuHwThreadsPerEu, "ext_intel_gpu_hw_threads_per_eu"),
    (Aspect::MemoryClockRate, "ext_intel_memory_clock_rate"),
    (Aspect::MemoryBusWidth, "ext_intel_memory_bus_width"),
    (Aspect::MaxMemBandwidth, "ext_intel_max_mem_bandwidth"),
];

impl Aspect {
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.iter().map(|&(aspect, _)| aspect)
    }

    pub fn from_number(number: u32) -> Option<Self> {
        NAMES.get(number as usize).map(|&(aspect, _)| aspect)
    }

    pub fn name(self) -> &'static str {
        NAMES[self as usize].1
    }

    pub fn holds_for(self, device: &DeviceInfo) -> bool {
        match self {
            _ if device.missing_aspects.contains(&self) => false,
            Self::Cpu | Self::HostDebuggable => device.is_cpu,
            Self::Gpu => !device.is_cpu,
            Self::Accelerator | Self::Custom | Self::Emulated | Self::Image => false,
            Self::Fp16
            | Self::Fp64
            | Self::Atomic64
            | Self::OnlineCompiler
            | Self::OnlineLinker
            | Self::QueueProfiling
            | Self::UsmDeviceAllocations
            | Self::UsmHostAllocations
            | Self::UsmSharedAllocations => true,
            Self::UsmAtomicHostAllocations => device.host_memory_atomics,
            Self::UsmAtomicSharedAllocations => device.shared_memory_atomics,
            Self::DeviceInfoUuid => device.uuid.is_some(),
            Self::MemoryClockRate => device.memory_clock_mhz.is_some(),
            Self::MemoryBusWidth => device.memory_bus_bits.is_some(),
            Self::FreeMemory => device.reports_free_memory,
            Self::DeviceId
            | Self::PciAddress
            | Self::GpuEuCount
            | Self::GpuEuSimdWidth
            | Self::GpuSlices
            | Self::GpuSubslicesPerSlice
            | Self::GpuEuCountPerSubslice
            | Self::GpuHwThreadsPerEu
            | Self::MaxMemBandwidth => false,
            Self::UsmSystemAllocations => device.uses_host_memory,
            Self::Graph | Self::LimitedGraph | Self::QueueProfilingTag => true,
            Self::BallotGroup | Self::FixedSizeGroup | Self::OpportunisticGroup => true,
            // Lanes that take the same branch need not run it together on a GPU.
            Self::TangleGroup => device.is_cpu,
            Self::IsComposite | Self::IsComponent => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_in_the_order_of_the_numbers() {
        assert!(Aspect::all().zip(0..).all(|(aspect, number)| aspect as u32 == number));
    }
}
