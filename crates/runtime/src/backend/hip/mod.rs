//! AMD GPUs, through the HIP runtime of ROCm 5 to 7, which is opened at run time.

mod device;
mod driver;
mod probe;
mod target;

use super::{Device, gpu};
use crate::error::Result;
use std::sync::Arc;

pub fn discover() -> Result<Vec<Arc<dyn Device>>> {
    let driver = driver::Driver::open()?;
    gpu::discover(&driver.common, |device| device::describe(driver, device))
}
