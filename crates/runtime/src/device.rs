//! Devices. Each lives as long as the process, so `&'static Device` is its handle.

use crate::aspect::Aspect;
use crate::backend::{self, DeviceInfo};
use crate::platform::{BackendKind, Platform};
use std::fmt;
use std::sync::Arc;

pub struct Device {
    backend: Arc<dyn backend::Device>,
    kind: BackendKind,
}

impl Device {
    pub fn new(kind: BackendKind, backend: Arc<dyn backend::Device>) -> &'static Self {
        Box::leak(Box::new(Self { backend, kind }))
    }

    pub fn backend(&self) -> &Arc<dyn backend::Device> {
        &self.backend
    }

    pub fn backend_kind(&self) -> BackendKind {
        self.kind
    }

    pub fn info(&self) -> &DeviceInfo {
        self.backend.info()
    }

    pub fn has(&self, aspect: Aspect) -> bool {
        aspect.holds_for(self.info())
    }

    pub fn platform(&self) -> &'static Platform {
        Platform::of(self.kind)
    }
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Device {}

impl fmt::Display for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} ({}, {})", self.info().name, self.kind.name(), self.backend.target())
    }
}
