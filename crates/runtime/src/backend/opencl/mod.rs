//! Intel GPUs and Intel's runtime for CPUs, through OpenCL's loader, which is opened at run time.
//!
//! Loading a driver takes tens of milliseconds. So GPUs and CPUs are discovered apart, and a search for GPUs loads
//! nothing unless the machine has one of Intel's.

mod context;
mod describe;
mod device;
mod driver;
mod marker;
mod module;
mod stream;

use super::Device;
use crate::error::Result;
use context::Platform;
use device::OpenclDevice;
use driver::{DEVICE_NOT_FOUND, Loader, PLATFORM_NOT_FOUND, list, unusable};
use parking_lot::Mutex;
use std::path::Path;
use std::sync::Arc;

const CPU: u64 = 1 << 1;
const GPU: u64 = 1 << 2;
const INTEL: &str = "0x8086";

static LEFT_OUT: Mutex<Vec<String>> = Mutex::new(Vec::new());

pub fn discover_gpus() -> Result<Vec<Arc<dyn Device>>> {
    if !may_have_intel_gpu(Path::new("/")) {
        return Err(unusable("the machine has no Intel GPU".into()));
    }
    discover(GPU, "no OpenCL driver has a GPU; install intel-opencl-icd, and check your access to /dev/dri")
}

pub fn discover_cpus() -> Result<Vec<Arc<dyn Device>>> {
    discover(CPU, "no OpenCL runtime for CPUs is installed")
}

/// Why each device that was discovered beside a usable one is not listed.
pub fn left_out() -> Vec<String> {
    LEFT_OUT.lock().clone()
}

/// Under WSL, one device file stands for all GPUs.
fn may_have_intel_gpu(root: &Path) -> bool {
    let is_intel = |node: std::fs::DirEntry| {
        let vendor = root.join("sys/class/drm").join(node.file_name()).join("device/vendor");
        node.file_name().to_string_lossy().starts_with("renderD")
            && std::fs::read_to_string(vendor).map_or(true, |vendor| vendor.trim() == INTEL)
    };
    root.join("dev/dri").read_dir().into_iter().flatten().flatten().any(is_intel) || root.join("dev/dxg").exists()
}

fn discover(kind: u64, advice: &str) -> Result<Vec<Arc<dyn Device>>> {
    let loader = Loader::get()?;
    // SAFETY, for both calls: `list` gives valid pointers.
    let platforms = match list(|room, handles, count| unsafe { loader.calls.platforms(room, handles, count) }) {
        Err(failure) if failure.status == PLATFORM_NOT_FOUND => Vec::new(),
        outcome => outcome?,
    };
    let (mut devices, mut reasons) = (Vec::<Arc<dyn Device>>::new(), Vec::new());
    for (number, platform) in (0..).zip(platforms) {
        let mut usable = Vec::new();
        match list(|room, handles, count| unsafe { loader.calls.devices(platform, kind, room, handles, count) }) {
            Err(failure) if failure.status == DEVICE_NOT_FOUND => {}
            Err(failure) => reasons.push(crate::error::Error::from(failure).to_string()),
            Ok(handles) => {
                for handle in handles {
                    let ask = |name| {
                        driver::Reply::of(|room, value, size| unsafe {
                            loader.calls.device_info(handle, name, room, value, size)
                        })
                    };
                    match describe::describe(&ask) {
                        Ok(description) => usable.push((handle, description)),
                        Err(reason) => reasons.push(reason),
                    }
                }
            }
        }
        let platform = Platform::new(loader, platform, usable.iter().map(|&(handle, _)| handle).collect());
        for (handle, mut description) in usable {
            description.info.platform = number;
            devices.push(Arc::new(OpenclDevice::new(platform, handle, description)));
        }
    }
    if devices.is_empty() {
        return Err(unusable(if reasons.is_empty() { advice.into() } else { reasons.join("; ") }));
    }
    LEFT_OUT.lock().extend(reasons);
    Ok(devices)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_intel_gpu_is_worth_loading_a_driver_for() {
        let root = tempfile::tempdir().unwrap();
        let write = |path: &str, text| {
            std::fs::create_dir_all(root.path().join(path).parent().unwrap()).unwrap();
            std::fs::write(root.path().join(path), text).unwrap();
            may_have_intel_gpu(root.path())
        };
        assert!(!write("sys/class/drm/renderD128/device/vendor", "0x10de\n"));
        assert!(!write("dev/dri/renderD128", ""));
        // A container sees every GPU of its host here, but only its own in /dev.
        assert!(!write("sys/class/drm/renderD129/device/vendor", "0x8086\n"));
        assert!(write("dev/dri/renderD129", ""));
    }
}
