//! One OpenCL device.

use super::context::{Context, Platform};
use super::describe::Description;
use super::driver::Handle;
use super::module::Program;
use super::stream::OpenclStream;
use crate::aspect::Aspect;
use crate::backend::{Device, DeviceInfo, MemoryKind, Module, Stream};
use crate::error::{Error, ErrorCode, Result};
use resycl_image::Target;
use std::ptr::NonNull;
use std::sync::{Arc, OnceLock};

/// What streams and modules need of their device.
pub struct Facts {
    platform: &'static Platform,
    pub handle: Handle,
    pub description: Description,
    /// What turns a time of the device into one of [`crate::backend::now`], once a marker has shown it.
    pub clock_offset: OnceLock<u64>,
}

impl Facts {
    pub fn context(&self) -> Result<&'static Context> {
        self.platform.context()
    }
}

pub struct OpenclDevice(&'static Facts);

impl OpenclDevice {
    pub fn new(platform: &'static Platform, handle: Handle, description: Description) -> Self {
        Self(Box::leak(Box::new(Facts { platform, handle, description, clock_offset: OnceLock::new() })))
    }
}

impl Device for OpenclDevice {
    fn info(&self) -> &DeviceInfo {
        &self.0.description.info
    }

    fn target(&self) -> Target {
        Target::Spirv
    }

    fn rank(&self, target: &Target) -> Option<u32> {
        (*target == Target::Spirv).then_some(0)
    }

    fn load(&self, image: &[u8]) -> Result<Arc<dyn Module>> {
        Ok(Arc::new(Program::new(self.0, image)?))
    }

    fn allocate(&self, kind: MemoryKind, size: usize, align: usize) -> Result<NonNull<u8>> {
        if kind == MemoryKind::Shared && !Aspect::UsmSharedAllocations.holds_for(self.info()) {
            return Err(Error::new(
                ErrorCode::FeatureNotSupported,
                format!("{} has no shared memory", self.info().name),
            ));
        }
        self.0.context()?.allocate(self.0.handle, kind, size, align)
    }

    unsafe fn free(&self, pointer: NonNull<u8>, _kind: MemoryKind, _size: usize, _align: usize) {
        // SAFETY: the caller's promise.
        self.0.context().into_iter().for_each(|context| unsafe { context.free(pointer) });
    }

    fn create_stream(&self) -> Result<Arc<dyn Stream>> {
        Ok(Arc::new(OpenclStream::new(self.0)?))
    }
}
