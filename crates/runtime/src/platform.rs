//! Platforms: the devices of a back end that can share a context. A back end is opened when something first needs its devices.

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

/// The devices of one type that a back end has.
pub struct Source {
    pub kind: BackendKind,
    platform_name: &'static str,
    device_type: DeviceType,
    discover: fn() -> Discovery,
    found: OnceLock<Discovery>,
    opened: OnceLock<Result<Vec<Platform>>>,
}

/// cbindgen:ignore
type Discovery = Result<Vec<Arc<dyn backend::Device>>>;

/// In the order of the default selector's preference.
/// cbindgen:ignore
pub static SOURCES: [Source; 5] = [
    Source::new(BackendKind::Cuda, "Resycl CUDA", DeviceType::Gpu, backend::cuda::discover),
    Source::new(BackendKind::Hip, "Resycl HIP", DeviceType::Gpu, backend::hip::discover),
    Source::new(BackendKind::Opencl, "Resycl OpenCL GPU", DeviceType::Gpu, backend::opencl::discover_gpus),
    Source::new(BackendKind::NativeCpu, "Resycl native CPU", DeviceType::Cpu, backend::cpu::discover),
    Source::new(BackendKind::Opencl, "Resycl OpenCL CPU", DeviceType::Cpu, backend::opencl::discover_cpus),
];

impl Source {
    const fn new(
        kind: BackendKind,
        platform_name: &'static str,
        device_type: DeviceType,
        discover: fn() -> Discovery,
    ) -> Self {
        Self { kind, platform_name, device_type, discover, found: OnceLock::new(), opened: OnceLock::new() }
    }

    /// At least one platform, or why there is no device.
    pub fn platforms(&'static self) -> std::result::Result<&'static [Platform], &'static Error> {
        self.opened.get_or_init(|| self.open()).as_deref()
    }

    fn found(&self) -> Result<&[Arc<dyn backend::Device>]> {
        self.found.get_or_init(self.discover).as_deref().map_err(Error::clone)
    }

    /// A back end numbers its devices across its sources, whether or not a filter leaves them out.
    pub(crate) fn index_of(&self, device: &Arc<dyn backend::Device>) -> usize {
        let sources = SOURCES.iter().filter(|source| source.kind == self.kind);
        let devices = sources.filter_map(|source| source.found().ok()).flatten();
        devices.take_while(|earlier| !Arc::ptr_eq(earlier, device)).count()
    }

    fn open(&'static self) -> Result<Vec<Platform>> {
        let filter = DeviceFilter::from_environment()?;
        let is_cpu = self.device_type == DeviceType::Cpu;
        let found = if filter.may_accept(self.kind, is_cpu) { self.found()? } else { &[] };
        let mut platforms = Vec::<Platform>::new();
        for device in found.iter().filter(|device| filter.accepts(self.kind, self.index_of(device), is_cpu)) {
            let device = Device::new(self, device.clone());
            match platforms.last_mut().filter(|last| last.devices[0].info().platform == device.info().platform) {
                Some(platform) => platform.devices.push(device),
                None => {
                    platforms.push(Platform { source: self, devices: vec![device], default_context: OnceLock::new() })
                }
            }
        }
        if platforms.is_empty() {
            return Err(Error::new(ErrorCode::Platform, format!("left out by {}", device_filter::VARIABLE)));
        }
        Ok(platforms)
    }

    /// Such as `cuda`, or `opencl gpu` for a back end with both types.
    pub fn label(&self) -> String {
        match SOURCES.iter().filter(|source| source.kind == self.kind).count() {
            1 => self.kind.name().into(),
            _ => format!("{} {}", self.kind.name(), self.device_type.name()),
        }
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
        Ok(open_in_turn(wanted)?.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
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

/// The platforms of each source that has devices of a type. A source is opened only when its turn comes.
fn open_in_turn(wanted: DeviceType) -> Result<impl Iterator<Item = Result<&'static [Platform]>>> {
    DeviceFilter::from_environment()?;
    let opened = SOURCES.iter().filter(move |source| source.offers(wanted)).map(Source::platforms);
    let is_reported = |outcome: &std::result::Result<_, &Error>| outcome.err().is_none_or(is_wrong_setting);
    Ok(opened.filter(is_reported).map(|outcome| outcome.map_err(Error::clone)))
}

fn is_wrong_setting(error: &Error) -> bool {
    error.code == ErrorCode::Invalid
}

/// The device that the predefined selector for a type picks. `All` stands for the default selector.
pub fn select_device(wanted: DeviceType) -> Result<&'static Device> {
    let problem = match open_in_turn(wanted)?.next() {
        Some(platforms) => return Ok(platforms?[0].devices[0]),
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
        if let Err(reason) = source.platforms() {
            message += &format!("; {}: {reason}", source.label());
        }
    }
    Error::new(ErrorCode::Runtime, message + ". Run `sycl-ls --ignore-device-selectors` to list the devices")
}
