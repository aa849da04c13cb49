//! What a device says of itself, and whether that is enough to run Resycl's kernels.

use super::driver::{Outcome, Reply};
use crate::aspect::Aspect;
use crate::backend::DeviceInfo;
use crate::info::FpConfig;
use resycl_image::gpu_abi::{Launch, MAX_ARGUMENT_BYTES, MAX_BLOCK_THREADS, RANGE_BLOCK_THREADS};
use resycl_image::spirv_abi::{DEFAULT_SUB_GROUP_SIZE, WORD_BYTES};

// The names of `CL_DEVICE_*`.
const TYPE: u32 = 0x1000;
const VENDOR_ID: u32 = 0x1001;
const MAX_COMPUTE_UNITS: u32 = 0x1002;
const MAX_WORK_GROUP_SIZE: u32 = 0x1004;
const MAX_WORK_ITEM_SIZES: u32 = 0x1005;
const MAX_CLOCK_FREQUENCY: u32 = 0x100C;
const ADDRESS_BITS: u32 = 0x100D;
const MAX_MEM_ALLOC_SIZE: u32 = 0x1010;
const MAX_PARAMETER_SIZE: u32 = 0x1017;
const SINGLE_FP_CONFIG: u32 = 0x101B;
const GLOBAL_MEM_CACHELINE_SIZE: u32 = 0x101D;
const GLOBAL_MEM_CACHE_SIZE: u32 = 0x101E;
const GLOBAL_MEM_SIZE: u32 = 0x101F;
const LOCAL_MEM_SIZE: u32 = 0x1023;
const ERROR_CORRECTION_SUPPORT: u32 = 0x1024;
const NAME: u32 = 0x102B;
const VENDOR: u32 = 0x102C;
const DRIVER_VERSION: u32 = 0x102D;
const VERSION: u32 = 0x102F;
const EXTENSIONS: u32 = 0x1030;
const DOUBLE_FP_CONFIG: u32 = 0x1032;
const HALF_FP_CONFIG: u32 = 0x1033;
const NATIVE_VECTOR_WIDTH_CHAR: u32 = 0x1036;
const IL_VERSION: u32 = 0x105B;
const ATOMIC_MEMORY_CAPABILITIES: u32 = 0x1063;
const GENERIC_ADDRESS_SPACE_SUPPORT: u32 = 0x1069;
const UUID_KHR: u32 = 0x106A;
const SUB_GROUP_SIZES_INTEL: u32 = 0x4108;
const HOST_MEM_CAPABILITIES_INTEL: u32 = 0x4190;
const SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL: u32 = 0x4192;

const NEEDED_EXTENSIONS: [&str; 3] =
    ["cl_intel_unified_shared_memory", "cl_intel_subgroups", "cl_intel_required_subgroup_size"];

/// All three orders, and the scopes from the work-group up.
const NEEDED_ATOMICS: u64 = 0b111_0111;

/// Bits of the capabilities of unified shared memory.
const ACCESS: u64 = 1 << 0;
const CONCURRENT_ATOMIC_ACCESS: u64 = 1 << 3;

/// In the order of the bits of `cl_device_fp_config`.
const FP_CONFIGS: [FpConfig; 8] = {
    use FpConfig::*;
    [Denorm, InfNan, RoundToNearest, RoundToZero, RoundToInf, Fma, SoftFloat, CorrectlyRoundedDivideSqrt]
};

pub struct Description {
    pub info: DeviceInfo,
    pub can_round_division: bool,
}

/// Fails with the reason to leave the device out.
pub fn describe(ask: &dyn Fn(u32) -> Outcome<Reply>) -> Result<Description, String> {
    // A driver refuses the queries of a feature that it lacks.
    let reply = |name| ask(name).unwrap_or(Reply(Vec::new()));
    let (text, number) = (|name| reply(name).text(), |name| reply(name).number());
    let extensions = text(EXTENSIONS);
    let has = |wanted: &str| extensions.split(' ').any(|extension| extension == wanted);
    let sub_group_sizes = reply(SUB_GROUP_SIZES_INTEL).sizes().into_iter().map(|size| size as u32);
    let sub_group_sizes: Vec<_> = sub_group_sizes.filter(|size| size.is_power_of_two() && *size <= u64::BITS).collect();
    let max_local_size = reply(MAX_WORK_ITEM_SIZES).sizes();
    let max_local_size =
        [0, 1, 2].map(|axis| max_local_size.get(axis).map_or(1, |&side| side.min(MAX_BLOCK_THREADS.into())));
    // A kernel that uses sub-groups has its whole work-group on axis 0.
    let max_group_size = number(MAX_WORK_GROUP_SIZE).min(max_local_size[0]);

    let needs = NEEDED_EXTENSIONS.map(|extension| (extension, has(extension))).into_iter().chain([
        ("SPIR-V 1.2", text(IL_VERSION).split(' ').any(|version| version == "SPIR-V_1.2")),
        ("64-bit addresses", number(ADDRESS_BITS) == 64),
        ("generic pointers", number(GENERIC_ADDRESS_SPACE_SUPPORT) != 0),
        ("atomics of every order and scope", number(ATOMIC_MEMORY_CAPABILITIES) & NEEDED_ATOMICS == NEEDED_ATOMICS),
        ("host memory that kernels can reach", number(HOST_MEM_CAPABILITIES_INTEL) & ACCESS != 0),
        ("sub-groups of 16", sub_group_sizes.contains(&DEFAULT_SUB_GROUP_SIZE)),
        ("work-groups of 256", max_group_size >= RANGE_BLOCK_THREADS.into()),
    ]);
    if let Some((missing, _)) = needs.into_iter().find(|(_, is_there)| !is_there) {
        return Err(format!("{} is left out, because its OpenCL driver lacks {missing}", text(NAME)));
    }

    let shared_memory = number(SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL);
    let optional = [
        (Aspect::Fp16, has("cl_khr_fp16")),
        (Aspect::Fp64, has("cl_khr_fp64")),
        (Aspect::Atomic64, has("cl_khr_int64_base_atomics") && has("cl_khr_int64_extended_atomics")),
        (Aspect::UsmSharedAllocations, shared_memory & ACCESS != 0),
        // No instruction that every driver has tells which lanes are active.
        (Aspect::TangleGroup, false),
    ];
    let fp_configs = [HALF_FP_CONFIG, SINGLE_FP_CONFIG, DOUBLE_FP_CONFIG].map(number).map(|bits| {
        (0..).zip(FP_CONFIGS).filter(|(bit, _)| bits >> bit & 1 == 1).map(|(_, config)| config).collect::<Vec<_>>()
    });
    let hidden_bytes = (size_of::<Launch>() + 3 * WORD_BYTES) as u64;
    Ok(Description {
        can_round_division: fp_configs[1].contains(&FpConfig::CorrectlyRoundedDivideSqrt),
        info: DeviceInfo {
            name: text(NAME),
            vendor: text(VENDOR),
            vendor_id: number(VENDOR_ID) as u32,
            version: text(VERSION),
            driver_version: text(DRIVER_VERSION),
            uuid: reply(UUID_KHR).0.try_into().ok(),
            is_cpu: number(TYPE) & super::CPU != 0,
            compute_units: (number(MAX_COMPUTE_UNITS) as u32).max(1),
            clock_mhz: number(MAX_CLOCK_FREQUENCY) as u32,
            global_memory: number(GLOBAL_MEM_SIZE),
            max_allocation: Some(number(MAX_MEM_ALLOC_SIZE)),
            cache_size: number(GLOBAL_MEM_CACHE_SIZE),
            cache_line_size: number(GLOBAL_MEM_CACHELINE_SIZE) as u32,
            local_memory: number(LOCAL_MEM_SIZE),
            error_correction: number(ERROR_CORRECTION_SUPPORT) != 0,
            max_group_size,
            max_local_size,
            max_argument_bytes: number(MAX_PARAMETER_SIZE).saturating_sub(hidden_bytes).min(MAX_ARGUMENT_BYTES.into()),
            sub_group_sizes,
            native_vector_bytes: number(NATIVE_VECTOR_WIDTH_CHAR) as u32,
            host_memory_atomics: number(HOST_MEM_CAPABILITIES_INTEL) & CONCURRENT_ATOMIC_ACCESS != 0,
            shared_memory_atomics: shared_memory & CONCURRENT_ATOMIC_ACCESS != 0,
            missing_aspects: optional.into_iter().filter(|(_, is_there)| !is_there).map(|(aspect, _)| aspect).collect(),
            fp_configs: Some(fp_configs),
            ..DeviceInfo::default()
        },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn describe_gpu(extensions: &str) -> Result<Description, String> {
        let words = |words: &[u64]| words.iter().flat_map(|word| word.to_le_bytes()).collect();
        describe(&|name| {
            Ok(Reply(match name {
                NAME => b"Some GPU\0".into(),
                EXTENSIONS => extensions.into(),
                IL_VERSION => b"SPIR-V_1.2 \0".into(),
                ADDRESS_BITS => words(&[64]),
                SUB_GROUP_SIZES_INTEL => words(&[8, 16, 32]),
                MAX_WORK_GROUP_SIZE | MAX_WORK_ITEM_SIZES => words(&[512; 3]),
                ATOMIC_MEMORY_CAPABILITIES => words(&[NEEDED_ATOMICS]),
                GENERIC_ADDRESS_SPACE_SUPPORT | HOST_MEM_CAPABILITIES_INTEL => words(&[1]),
                _ => Vec::new(),
            }))
        })
    }

    #[test]
    fn a_device_that_lacks_an_extension_is_left_out_by_name() {
        let reason = describe_gpu("cl_intel_subgroups cl_intel_unified_shared_memory_preview").err().unwrap();
        assert_eq!(reason, "Some GPU is left out, because its OpenCL driver lacks cl_intel_unified_shared_memory");
    }

    #[test]
    fn optional_features_become_aspects() {
        let info = describe_gpu(&format!("{} cl_khr_fp16", NEEDED_EXTENSIONS.join(" "))).unwrap().info;
        assert!(Aspect::Gpu.holds_for(&info) && Aspect::Fp16.holds_for(&info));
        assert!(!Aspect::Fp64.holds_for(&info) && !Aspect::Atomic64.holds_for(&info));
        assert_eq!((info.max_group_size, info.sub_group_sizes), (512, vec![8, 16, 32]));
    }
}
