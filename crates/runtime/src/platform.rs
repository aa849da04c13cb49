//! Platforms: one for each back end. A back end is opened when something first asks for its devices.

use crate::backend;
use crate::context::Context;
use crate::device::Device;
use crate::error::Result;
use std::sync::{Arc, OnceLock};

/// `sycl::backend`.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BackendKind {
    NativeCpu,
    Cuda,
    Hip,
    Opencl,
    LevelZero,
}

impl BackendKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::NativeCpu => "native_cpu",
            Self::Cuda => "cuda",
            Self::Hip => "hip",
            Self::Opencl => "opencl",
            Self::LevelZero => "level_zero",
        }
    }
}

pub struct Platform {
    devices: Vec<&'static Device>,
    default_context: OnceLock<Arc<Context>>,
}

impl Platform {
    pub fn of(kind: BackendKind) -> &'static Self {
        static PLATFORMS: [OnceLock<Platform>; 5] = [const { OnceLock::new() }; 5];
        PLATFORMS[kind as usize].get_or_init(|| Self {
            devices: discover(kind).unwrap_or_default().into_iter().map(|found| Device::new(kind, found)).collect(),
            default_context: OnceLock::new(),
        })
    }

    pub fn devices(&self) -> &[&'static Device] {
        &self.devices
    }

    /// The context of queues that are given none. It holds every device of the platform.
    pub fn default_context(&self) -> &Arc<Context> {
        self.default_context.get_or_init(|| Arc::new(Context::of(self.devices.clone())))
    }
}

fn discover(_kind: BackendKind) -> Result<Vec<Arc<dyn backend::Device>>> {
    Ok(Vec::new())
}
