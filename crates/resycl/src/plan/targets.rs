//! `-fsycl-targets=`, and the options that go to one target.

use super::{Plan, response_files};
use anyhow::{Context, Result, bail, ensure};
use resycl_compiler::LibraryPaths;
use resycl_compiler::target::{amdgcn, nvptx};
use resycl_image::{AmdTarget, CpuLevel, NvidiaTarget, Target};
use std::collections::BTreeMap;
use std::fmt;

/// What DPC++ builds for when no NVIDIA processor is named.
const DEFAULT_NVIDIA_PROCESSOR: &str = "sm_50";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Device {
    /// Any device, through IR that is compiled on first use.
    Portable,
    Cpu,
    Nvidia(NvidiaTarget),
    Amd(AmdTarget),
    /// Every Intel GPU, since one SPIR-V module suits them all.
    Intel,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DeviceTarget {
    pub device: Device,
    pub frontend_options: Vec<String>,
}

impl Device {
    pub fn image_targets(&self) -> Vec<Target> {
        match self {
            Self::Portable => Vec::new(),
            Self::Cpu => CpuLevel::ALL.map(Target::Cpu).into(),
            Self::Nvidia(target) => vec![Target::Nvidia(target.clone())],
            Self::Amd(target) => vec![Target::Amd(target.clone())],
            Self::Intel => vec![Target::Spirv],
        }
    }

    /// Whether its device pass parses for a GPU's own triple, rather than the host's.
    pub fn is_gpu(&self) -> bool {
        matches!(self, Self::Nvidia(_) | Self::Amd(_))
    }

    fn family(&self) -> Family {
        match self {
            Self::Portable => Family::Portable,
            Self::Cpu => Family::Cpu,
            Self::Nvidia(_) => Family::Nvidia,
            Self::Amd(_) => Family::Amd,
            Self::Intel => Family::Intel,
        }
    }
}

impl fmt::Display for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.image_targets().first().map_or("spir64".into(), Target::flag_name))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Family {
    Portable,
    Cpu,
    Nvidia,
    Amd,
    Intel,
}

/// One entry of `-fsycl-targets=`. A GPU triple names a family, and other flags name its processors.
#[derive(Clone, Debug, PartialEq)]
struct Entry {
    family: Family,
    device: Option<Device>,
}

impl Entry {
    fn parse(name: &str) -> Result<Self> {
        let exactly = |device: Device| Self { family: device.family(), device: Some(device) };
        if let Some(processor) = name.strip_prefix("nvidia_gpu_") {
            return Ok(exactly(Device::Nvidia(nvptx::parse_processor(processor)?)));
        }
        if let Some(id) = name.strip_prefix("amd_gpu_") {
            return Ok(exactly(Device::Amd(amdgcn::parse_target_id(id)?)));
        }
        Ok(match name.trim_end_matches("-sycldevice").trim_end_matches("-unknown") {
            "spir64" | "spirv64" => exactly(Device::Portable),
            "spir64_x86_64" | "native_cpu" => exactly(Device::Cpu),
            "nvptx64" | "nvptx64-nvidia-cuda" => Self { family: Family::Nvidia, device: None },
            "amdgcn" | "amdgcn-amd-amdhsa" => Self { family: Family::Amd, device: None },
            "spir64_gen" => exactly(Device::Intel),
            _ if name.starts_with("intel_gpu_") => exactly(Device::Intel),
            _ => bail!(
                "unknown SYCL target '{name}'; use spir64, native_cpu, nvidia_gpu_sm_N, amd_gpu_gfxN, \
                 spir64_gen, nvptx64-nvidia-cuda or amdgcn-amd-amdhsa"
            ),
        })
    }

    fn covers(&self, device: &Device) -> bool {
        self.family == device.family() && self.device.as_ref().is_none_or(|own| own == device)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Frontend,
    Backend,
    Linker,
}

/// `-Xsycl-target-TOOL[=TARGET] WORDS`.
pub struct RoutedOptions {
    pub flag: String,
    pub tool: Tool,
    pub target: Option<String>,
    pub words: String,
}

/// The target flags as they were written. Nothing is routed until all have been seen, so their order cannot matter.
#[derive(Default)]
pub struct TargetFlags {
    pub names: Vec<String>,
    /// From an `--offload-arch=` that is routed to no target.
    pub processors: Vec<String>,
    pub routed: Vec<RoutedOptions>,
}

/// The processors of `--offload-arch=` or its older spelling.
pub fn processor_list(flag: &str) -> Option<impl Iterator<Item = String>> {
    let list = flag.strip_prefix("--offload-arch=").or_else(|| flag.strip_prefix("--cuda-gpu-arch="))?;
    Some(list.split(',').map(String::from))
}

/// Takes the flag if it is about vendor libraries.
pub fn take_library_flag(flag: &str, libraries: &mut LibraryPaths) -> bool {
    let (name, value) = flag.split_once('=').unwrap_or((flag, ""));
    // Makefiles pass these with an empty value when their variable is unset.
    let path = (!value.is_empty()).then(|| value.into());
    match name {
        "--cuda-path" => libraries.cuda = path,
        "--rocm-path" => libraries.rocm = path,
        "--rocm-device-lib-path" | "--hip-device-lib-path" => libraries.rocm_device_libraries = path,
        "-nogpulib" | "-nocudalib" | "--no-offloadlib" => libraries.no_vendor_libraries = true,
        _ => return false,
    }
    true
}

impl TargetFlags {
    pub fn resolve(self, plan: &mut Plan) -> Result<()> {
        let mut entries = self.names.iter().map(|name| Entry::parse(name)).collect::<Result<Vec<_>>>()?;
        for processor in &self.processors {
            let vendor = if processor.starts_with("gfx") { "amd" } else { "nvidia" };
            entries.push(Entry::parse(&format!("{vendor}_gpu_{processor}"))?);
        }
        if entries.is_empty() {
            entries.push(Entry::parse("spir64")?);
        }

        let mut devices: BTreeMap<Device, Vec<String>> =
            entries.iter().filter_map(|entry| Some((entry.device.clone()?, Vec::new()))).collect();
        let mut frontend_options = Vec::new();
        for routed in &self.routed {
            let destination = routed.destination(&entries)?;
            let words = response_files::split(&routed.words).with_context(|| format!("after {}", routed.flag))?;
            match (routed.tool, destination.family) {
                (Tool::Frontend, _) => frontend_options.push((destination, words)),
                (Tool::Backend, Family::Nvidia | Family::Amd) => {
                    for word in words {
                        let named = gpu_backend_option(&word, destination.family, &mut plan.libraries)
                            .with_context(|| format!("'{word}' cannot follow {}", routed.flag))?;
                        devices.extend(named.into_iter().map(|device| (device, Vec::new())));
                    }
                }
                (Tool::Backend, Family::Intel) => {
                    let unused = without_intel_devices(&words).with_context(|| format!("after {}", routed.flag))?;
                    if !unused.is_empty() {
                        let unused = unused.join(" ");
                        plan.warnings.push(format!("'{unused}' has no effect: the GPU's driver compiles the SPIR-V"));
                    }
                }
                _ => plan.warnings.push(format!(
                    "'{} {}' has no effect: Resycl runs no such tool for this target",
                    routed.flag, routed.words
                )),
            }
        }

        for entry in &entries {
            if !devices.keys().any(|device| entry.covers(device)) {
                ensure!(
                    entry.family == Family::Nvidia,
                    "amdgcn-amd-amdhsa needs a processor; add \
                     `-Xsycl-target-backend=amdgcn-amd-amdhsa --offload-arch=gfxN`"
                );
                devices.insert(Device::Nvidia(nvptx::parse_processor(DEFAULT_NVIDIA_PROCESSOR)?), Vec::new());
            }
        }
        for (device, options) in &mut devices {
            let routed_here = frontend_options.iter().filter(|(destination, _)| destination.covers(device));
            options.extend(routed_here.flat_map(|(_, words)| words.iter().cloned()));
        }
        plan.targets =
            devices.into_iter().map(|(device, frontend_options)| DeviceTarget { device, frontend_options }).collect();
        Ok(())
    }
}

impl RoutedOptions {
    fn destination(&self, entries: &[Entry]) -> Result<Entry> {
        let flag = &self.flag;
        if let Some(name) = &self.target {
            let wanted = Entry::parse(name).with_context(|| format!("in {flag}"))?;
            let is_built = |entry: &Entry| {
                entry.family == wanted.family
                    && (entry.device.is_none() || wanted.device.is_none() || entry.device == wanted.device)
            };
            ensure!(entries.iter().any(is_built), "{flag} is for a target that -fsycl-targets= does not name");
            return Ok(wanted);
        }
        let mut families: Vec<Family> = entries.iter().map(|entry| entry.family).collect();
        families.sort();
        families.dedup();
        if self.tool == Tool::Backend && families.len() > 1 {
            // Only GPUs take back-end options.
            families.retain(|family| matches!(family, Family::Nvidia | Family::Amd | Family::Intel));
        }
        match families[..] {
            [family] => Ok(Entry { family, device: None }),
            _ => bail!("with several targets, say which one '{}' is for: {flag}=TARGET", self.words),
        }
    }
}

/// The options for Intel's offline compiler, less those that choose GPUs.
fn without_intel_devices(words: &[String]) -> Result<Vec<&str>> {
    let (mut rest, mut words) = (Vec::new(), words.iter());
    while let Some(word) = words.next() {
        match word.as_str() {
            "-device" | "-revision_id" => _ = words.next().with_context(|| format!("{word} needs a value"))?,
            other => rest.push(other),
        }
    }
    Ok(rest)
}

/// The devices that a back-end option names, if any.
fn gpu_backend_option(word: &str, family: Family, libraries: &mut LibraryPaths) -> Result<Vec<Device>> {
    if let Some(processors) = processor_list(word) {
        let parse = |processor: String| match family {
            Family::Nvidia => Ok(Device::Nvidia(nvptx::parse_processor(&processor)?)),
            _ => Ok(Device::Amd(amdgcn::parse_target_id(&processor)?)),
        };
        return processors.map(parse).collect();
    }
    // Images are always fully optimised.
    ensure!(
        take_library_flag(word, libraries) || matches!(word, "-O2" | "-O3"),
        "a GPU back end takes --offload-arch=, --cuda-gpu-arch=, -O2, -O3 and the library paths"
    );
    Ok(Vec::new())
}
