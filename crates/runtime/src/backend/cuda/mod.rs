//! NVIDIA GPUs, through the CUDA driver, which is opened at run time.
//!
//! Only `driver`, `device`, `ptx` and `fill` know NVIDIA's names and numbers. The rest uses calls that HIP also has.

mod context;
mod device;
mod driver;
mod fill;
mod grid;
mod marker;
mod memory;
mod module;
mod ptx;
mod stream;

use super::Device;
use crate::error::{Error, ErrorCode, Result};
use device::Gpu;
use driver::Driver;
use std::sync::Arc;

/// The usable GPUs, or why there is none. No context is made until a GPU is used.
pub fn discover() -> Result<Vec<Arc<dyn Device>>> {
    let driver = Driver::get()?;
    let mut count = 0;
    // SAFETY: the pointer is to a live integer.
    unsafe { driver.device_count(&mut count) }?;

    let mut reason = Error::new(ErrorCode::Platform, "the CUDA driver reports no GPU");
    let mut devices = Vec::<Arc<dyn Device>>::new();
    for ordinal in 0..count {
        match Gpu::new(driver, ordinal) {
            Ok(gpu) => devices.push(Arc::new(gpu)),
            Err(error) => reason = error,
        }
    }
    if devices.is_empty() { Err(reason) } else { Ok(devices) }
}
