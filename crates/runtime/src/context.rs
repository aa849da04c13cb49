//! Contexts: the devices of one platform that share allocations and device globals.

use crate::device::Device;
use crate::handle::{Borrowed, Handle};
use crate::platform::Platform;
use crate::program;

pub struct Context {
    devices: Vec<&'static Device>,
}

impl Context {
    pub(crate) fn of(devices: Vec<&'static Device>) -> Self {
        Self { devices }
    }

    /// Never empty.
    pub fn devices(&self) -> &[&'static Device] {
        &self.devices
    }

    pub fn contains(&self, device: &Device) -> bool {
        self.devices.iter().any(|&member| member == device)
    }

    pub fn platform(&self) -> &'static Platform {
        self.devices[0].platform()
    }
}

impl PartialEq for Context {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        program::forget_context(self);
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_context_retain(context: Borrowed<Context>) -> Handle<Context> {
    context.share().into()
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_context_release(_context: Handle<Context>) {}
