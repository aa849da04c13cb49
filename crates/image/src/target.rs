//! What an image is built for.

use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Cpu(CpuLevel),
    Nvidia(NvidiaTarget),
    Amd(AmdTarget),
    /// Every OpenCL device, whose driver finishes the code.
    Spirv,
}

/// An x86-64 microarchitecture level. A machine runs its own level and every lower one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CpuLevel {
    Baseline,
    Avx2,
    Avx512,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NvidiaTarget {
    /// LLVM's name, such as `sm_90` or `sm_90a`.
    pub processor: String,
}

/// An AMD target ID. A feature that is `None` means that the code works with it on or off.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AmdTarget {
    /// LLVM's name, such as `gfx90a` or `gfx11-generic`.
    pub processor: String,
    pub sramecc: Option<bool>,
    pub xnack: Option<bool>,
}

impl CpuLevel {
    pub const ALL: [Self; 3] = [Self::Baseline, Self::Avx2, Self::Avx512];

    pub fn processor(self) -> &'static str {
        match self {
            Self::Baseline => "x86-64",
            Self::Avx2 => "x86-64-v3",
            Self::Avx512 => "x86-64-v4",
        }
    }
}

impl Target {
    pub fn processor(&self) -> &str {
        match self {
            Self::Cpu(level) => level.processor(),
            Self::Nvidia(target) => &target.processor,
            Self::Amd(target) => &target.processor,
            Self::Spirv => "spirv64",
        }
    }

    /// The file extension of this target's images.
    pub fn extension(&self) -> &'static str {
        match self {
            Self::Cpu(_) => "so",
            Self::Nvidia(_) => "ptx",
            Self::Amd(_) => "hsaco",
            Self::Spirv => "spv",
        }
    }

    /// The `-fsycl-targets=` entry that builds an image for this target.
    pub fn flag_name(&self) -> String {
        match self {
            Self::Cpu(_) => "native_cpu".into(),
            Self::Nvidia(_) => format!("nvidia_gpu_{self}"),
            Self::Amd(_) => format!("amd_gpu_{self}"),
            Self::Spirv => "spir64_gen".into(),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.processor())?;
        if let Self::Amd(target) = self {
            for (name, setting) in [("sramecc", target.sramecc), ("xnack", target.xnack)] {
                if let Some(on) = setting {
                    write!(formatter, ":{name}{}", if on { '+' } else { '-' })?;
                }
            }
        }
        Ok(())
    }
}
