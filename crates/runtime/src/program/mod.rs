//! From the records in a program's objects to functions that a device can run.

mod constants;
mod executable;
mod globals;
mod requirements;

pub use constants::SpecializationConstants;
pub use executable::{Arguments, Executable, Geometry};
pub(crate) use globals::forget_context;
pub use globals::{HostVariable, global_address};
pub use resycl_image::host_abi::KernelRecord;

use crate::device::Device;
use crate::error::{Error, ErrorCode, Result};

/// The kernel's code for `device`.
pub fn resolve<'a>(_record: Option<&'a KernelRecord>, device: &'static Device) -> Result<&'a Executable> {
    Err(Error::new(ErrorCode::KernelNotSupported, format!("no image can be loaded on {device}")))
}
