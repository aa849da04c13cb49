//! Devices. Each lives as long as the process, so `&'static Device` is its handle.

use crate::aspect::Aspect;
use crate::backend::{self, DeviceInfo};
use crate::platform::{BackendKind, Platform, Source};
use std::fmt;
use std::sync::Arc;

/// `sycl::info::device_type`.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeviceType {
    Cpu,
    Gpu,
    Accelerator,
    Custom,
    Automatic,
    Host,
    All,
}

impl DeviceType {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

pub struct Device {
    backend: Arc<dyn backend::Device>,
    source: &'static Source,
}

impl Device {
    pub(crate) fn new(source: &'static Source, backend: Arc<dyn backend::Device>) -> &'static Self {
        Box::leak(Box::new(Self { backend, source }))
    }

    pub fn backend(&self) -> &Arc<dyn backend::Device> {
        &self.backend
    }

    pub fn backend_kind(&self) -> BackendKind {
        self.source.kind
    }

    /// Its number in `ONEAPI_DEVICE_SELECTOR`.
    pub fn index(&self) -> usize {
        self.source.index_of(&self.backend)
    }

    pub fn device_type(&self) -> DeviceType {
        if self.info().is_cpu { DeviceType::Cpu } else { DeviceType::Gpu }
    }

    pub fn info(&self) -> &DeviceInfo {
        self.backend.info()
    }

    pub fn has(&self, aspect: Aspect) -> bool {
        aspect.holds_for(self.info())
    }

    pub fn platform(&self) -> &'static Platform {
        let mut platforms = self.source.platforms().into_iter().flatten();
        platforms.find(|platform| platform.devices().contains(&self)).expect("only a platform hands out devices")
    }
}

pub fn without_repeats(devices: &[&'static Device]) -> Vec<&'static Device> {
    let firsts = devices.iter().enumerate().filter(|&(place, device)| !devices[..place].contains(device));
    firsts.map(|(_, &device)| device).collect()
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Device {}

impl fmt::Display for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} ({}, {})", self.info().name, self.source.kind.name(), self.backend.target())
    }
}
