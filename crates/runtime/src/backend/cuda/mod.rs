//! NVIDIA GPUs, through the CUDA driver, which is opened at run time.

mod device;
mod driver;
mod fill;
mod graph;
mod overlap;
mod ptx;
mod teardown;

use super::{Device, gpu};
use crate::error::Result;
use std::sync::Arc;

pub fn discover() -> Result<Vec<Arc<dyn Device>>> {
    let driver = driver::Driver::open(driver::LIBRARY)?;
    gpu::discover(&driver.common, |device| device::describe(driver, device))
}
