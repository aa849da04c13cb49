//! Contexts: the devices of one platform that share allocations and device globals.

use crate::async_error::AsyncHandler;
use crate::device::{self, Device};
use crate::error::{Error, ErrorCode, Result, output};
use crate::handle::{Borrowed, Handle};
use crate::info::{Answer, List};
use crate::platform::Platform;
use crate::program;
use crate::property::Properties;
use std::mem::MaybeUninit;
use std::sync::Arc;

pub struct Context {
    devices: Vec<&'static Device>,
    async_handler: Option<Arc<AsyncHandler>>,
    properties: Properties,
}

impl Context {
    pub(crate) fn of(devices: Vec<&'static Device>) -> Self {
        Self { devices, async_handler: None, properties: Properties::default() }
    }

    fn new(devices: &[&'static Device], async_handler: AsyncHandler, properties: &Properties) -> Result<Self> {
        let invalid = |message: String| Error::new(ErrorCode::Invalid, message);
        let first = devices.first().ok_or_else(|| invalid("a context needs at least one device".into()))?;
        if let Some(other) = devices.iter().find(|device| device.backend_kind() != first.backend_kind()) {
            return Err(invalid(format!("a context's devices must share a platform, and {first} and {other} do not")));
        }
        let devices = device::without_repeats(devices);
        Ok(Self { devices, async_handler: async_handler.if_present(), properties: properties.clone() })
    }

    pub fn async_handler(&self) -> Option<&Arc<AsyncHandler>> {
        self.async_handler.as_ref()
    }

    /// Never empty.
    pub fn devices(&self) -> &[&'static Device] {
        &self.devices
    }

    pub fn contains(&self, device: &Device) -> bool {
        self.devices.contains(&device)
    }

    pub fn check_member(&self, device: &Device) -> Result<()> {
        let stranger = || Error::new(ErrorCode::Invalid, format!("{device} is not a device of the context"));
        self.contains(device).then_some(()).ok_or_else(stranger)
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

/// Takes over `async_handler`, even on failure.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_context_create(
    devices: List<&'static Device>,
    async_handler: AsyncHandler,
    properties: &Properties,
    context: &mut MaybeUninit<Handle<Context>>,
) -> Option<Box<Error>> {
    output(context, || Context::new(&devices, async_handler, properties).map(Handle::new))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_default_context(platform: &Platform) -> Handle<Context> {
    platform.default_context().clone().into()
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_context_devices(context: &Context) -> Box<Answer> {
    Box::new(Answer::objects(&context.devices))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_context_platform(context: &Context) -> &'static Platform {
    context.platform()
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_context_properties(context: &Context) -> &Properties {
    &context.properties
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_context_check_member(context: &Context, device: &Device) -> Option<Box<Error>> {
    context.check_member(device).err().map(Box::new)
}
