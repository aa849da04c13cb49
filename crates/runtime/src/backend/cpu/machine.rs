//! What the processor and the operating system say about this machine.

use crate::backend::DeviceInfo;
use crate::error::{Error, ErrorCode, Result};
use resycl_image::CpuLevel;
use resycl_image::cpu_abi::MAX_GROUP_SIZE;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::sync::LazyLock;

const LEVEL_VARIABLE: &str = "RESYCL_CPU_LEVEL";

/// About how much data stays in the caches of the processors that this process may use. The C library would report
/// a whole socket's caches, of which a virtual machine reaches only a part.
pub static CACHED_BYTES: LazyLock<u64> = LazyLock::new(|| {
    const PER_THREAD: u64 = 2 << 20;
    const TYPICAL: u64 = 32 << 20;
    let size = fs::read_to_string("/sys/devices/system/cpu/cpu0/cache/index3/size").unwrap_or_default();
    let last_level = size.trim().strip_suffix('K').and_then(|kibibytes| kibibytes.parse::<u64>().ok());
    let threads = std::thread::available_parallelism().map_or(1, |threads| threads.get() as u64);
    last_level.map_or(TYPICAL, |kibibytes| (kibibytes << 10).min(TYPICAL)).max(threads * PER_THREAD)
});

/// The machine's level, or the lower one that the environment asks for.
pub fn level() -> Result<CpuLevel> {
    let limit = match &*std::env::var_os(LEVEL_VARIABLE).unwrap_or_default().to_string_lossy() {
        "baseline" => CpuLevel::Baseline,
        "avx2" => CpuLevel::Avx2,
        "avx512" | "" => CpuLevel::Avx512,
        other => {
            let message = format!("{LEVEL_VARIABLE} is `{other}`; set it to baseline, avx2 or avx512");
            return Err(Error::new(ErrorCode::Invalid, message));
        }
    };
    Ok(detected_level().min(limit))
}

fn detected_level() -> CpuLevel {
    macro_rules! has {
        ($($feature:tt),*) => { $(std::arch::is_x86_feature_detected!($feature))&&* };
    }
    if !has!("avx2", "bmi1", "bmi2", "f16c", "fma", "lzcnt", "movbe") {
        CpuLevel::Baseline
    } else if !has!("avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl") {
        CpuLevel::Avx2
    } else {
        CpuLevel::Avx512
    }
}

pub fn describe(level: CpuLevel) -> DeviceInfo {
    let processor = first_processor();
    let fact = |name: &str| {
        let mut pairs = processor.iter().filter_map(|line| line.split_once(':'));
        pairs.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim())
    };
    let (vendor, vendor_id) = match fact("vendor_id") {
        Some("GenuineIntel") => ("Intel(R) Corporation", 0x8086),
        Some("AuthenticAMD") => ("Advanced Micro Devices, Inc.", 0x1022),
        other => (other.unwrap_or("unknown"), 0),
    };
    let rated_mhz = read_number("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq").map(|khz| khz / 1000);
    let current_mhz = || Some(fact("cpu MHz")?.parse::<f64>().ok()? as u64);
    let installed_memory = configuration(libc::_SC_PHYS_PAGES) * configuration(libc::_SC_PAGESIZE);
    let mut caches = [libc::_SC_LEVEL3_CACHE_SIZE, libc::_SC_LEVEL2_CACHE_SIZE].into_iter().map(configuration);
    DeviceInfo {
        name: fact("model name").unwrap_or("x86-64 processor").into(),
        vendor: vendor.into(),
        vendor_id,
        version: level.processor().into(),
        driver_version: env!("CARGO_PKG_VERSION").into(),
        uuid: None,
        is_cpu: true,
        compute_units: std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32),
        clock_mhz: rated_mhz.or_else(current_mhz).unwrap_or(0) as u32,
        global_memory: read_number("/sys/fs/cgroup/memory.max").unwrap_or(u64::MAX).min(installed_memory),
        cache_size: caches.find(|&size| size != 0).unwrap_or(0),
        cache_line_size: 64,
        local_memory: 256 << 10,
        error_correction: false,
        max_group_size: MAX_GROUP_SIZE,
        max_local_size: [MAX_GROUP_SIZE; 3],
        max_argument_bytes: 1 << 20,
        sub_group_sizes: vec![8, 16, 32, 64],
        native_vector_bytes: 16 << level as u32,
        uses_host_memory: true,
        host_memory_atomics: true,
        shared_memory_atomics: true,
        ..DeviceInfo::default()
    }
}

/// Linux writes this file as it is read, which is slow for all processors of a large machine.
fn first_processor() -> Vec<String> {
    let Ok(file) = File::open("/proc/cpuinfo") else { return Vec::new() };
    BufReader::with_capacity(512, file)
        .lines()
        .map_while(|line| line.ok())
        .take_while(|line| !line.is_empty())
        .collect()
}

fn read_number(path: &str) -> Option<u64> {
    fs::read_to_string(path).ok()?.trim().parse().ok()
}

fn configuration(name: libc::c_int) -> u64 {
    // SAFETY: the call has no requirements.
    unsafe { libc::sysconf(name) }.try_into().unwrap_or(0)
}
