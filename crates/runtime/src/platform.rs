//! Platforms: one for each back end that has devices. A back end is opened when something first needs its devices.

use crate::backend;
use crate::context::Context;
use crate::device::{Device, DeviceType};
use crate::device_filter::{self, DeviceFilter};
use crate::error::{Error, ErrorCode, Result};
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
    pub(crate) const ALL: [Self; 5] = [Self::NativeCpu, Self::Cuda, Self::Hip, Self::Opencl, Self::LevelZero];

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

/// A back end that this runtime has.
pub struct Source {
    pub kind: BackendKind,
    platform_name: &'static str,
    device_type: DeviceType,
    discover: fn() -> Result<Vec<Arc<dyn backend::Device>>>,
    opened: OnceLock<Result<Platform>>,
}

/// In the order of the default selector's preference.
/// cbindgen:ignore
pub static SOURCES: [Source; 3] = [
    Source::new(BackendKind::Cuda, "Resycl CUDA", DeviceType::Gpu, backend::cuda::discover),
    Source::new(BackendKind::Hip, "Resycl HIP", DeviceType::Gpu, backend::hip::discover),
    Source::new(BackendKind::NativeCpu, "Resycl native CPU", DeviceType::Cpu, backend::cpu::discover),
];

impl Source {
    const fn new(
        kind: BackendKind,
        platform_name: &'static str,
        device_type: DeviceType,
        discover: fn() -> Result<Vec<Arc<dyn backend::Device>>>,
    ) -> Self {
        Self { kind, platform_name, device_type, discover, opened: OnceLock::new() }
    }

    /// The back end's platform, or why it has no device.
    pub fn platform(&'static self) -> std::result::Result<&'static Platform, &'static Error> {
        self.opened.get_or_init(|| self.open()).as_ref()
    }

    fn open(&'static self) -> Result<Platform> {
        let filter = DeviceFilter::from_environment()?;
        let is_cpu = self.device_type == DeviceType::Cpu;
        let found = if filter.may_accept(self.kind, is_cpu) { (self.discover)()? } else { Vec::new() };
        let accepted = found.into_iter().enumerate().filter(|(index, _)| filter.accepts(self.kind, *index, is_cpu));
        let devices: Vec<_> = accepted.map(|(_, device)| Device::new(self, device)).collect();
        if devices.is_empty() {
            return Err(Error::new(ErrorCode::Platform, format!("left out by {}", device_filter::VARIABLE)));
        }
        Ok(Platform { source: self, devices, default_context: OnceLock::new() })
    }

    fn offers(&self, wanted: DeviceType) -> bool {
        matches!(wanted, DeviceType::All | DeviceType::Automatic) || wanted == self.device_type
    }
}

pub struct Platform {
    source: &'static Source,
    devices: Vec<&'static Device>,
    default_context: OnceLock<Arc<Context>>,
}

impl Platform {
    /// The platforms that have devices of a type. Only a wrong setting in the environment is an error.
    pub fn offering(wanted: DeviceType) -> Result<Vec<&'static Self>> {
        DeviceFilter::from_environment()?;
        let opened = SOURCES.iter().filter(|source| source.offers(wanted)).map(Source::platform);
        let is_reported = |outcome: &std::result::Result<_, &Error>| outcome.err().is_none_or(is_wrong_setting);
        opened.filter(is_reported).map(|outcome| outcome.map_err(Error::clone)).collect()
    }

    pub fn backend_kind(&self) -> BackendKind {
        self.source.kind
    }

    pub fn name(&self) -> &'static str {
        self.source.platform_name
    }

    /// Never empty.
    pub fn devices(&self) -> &[&'static Device] {
        &self.devices
    }

    pub fn devices_of_type(&self, wanted: DeviceType) -> &[&'static Device] {
        match wanted {
            DeviceType::Automatic => &self.devices[..1],
            _ if self.source.offers(wanted) => &self.devices,
            _ => &[],
        }
    }

    /// The context of queues that are given none. It holds every device of the platform.
    pub fn default_context(&self) -> &Arc<Context> {
        self.default_context.get_or_init(|| Arc::new(Context::of(self.devices.clone())))
    }
}

fn is_wrong_setting(error: &Error) -> bool {
    error.code == ErrorCode::Invalid
}

/// The device that the predefined selector for a type picks. `All` stands for the default selector.
pub fn select_device(wanted: DeviceType) -> Result<&'static Device> {
    let problem = match Platform::offering(wanted)?.first() {
        Some(platform) => return Ok(platform.devices[0]),
        None if wanted == DeviceType::All => "no device is available".into(),
        None => format!("no device of the type {} is available", wanted.name()),
    };
    Err(selection_error(&problem, wanted))
}

/// Adds why each back end that could have helped has no device.
pub fn selection_error(problem: &str, wanted: DeviceType) -> Error {
    let mut message = problem.to_owned();
    if let Some(value) = DeviceFilter::from_environment().ok().and_then(DeviceFilter::text) {
        message += &format!(" with {}=\"{value}\"", device_filter::VARIABLE);
    }
    for source in SOURCES.iter().filter(|source| source.offers(wanted)) {
        if let Err(reason) = source.platform() {
            message += &format!("; {}: {reason}", source.kind.name());
        }
    }
    Error::new(ErrorCode::Runtime, message + ". Run `sycl-ls --ignore-device-selectors` to list the devices")
}
