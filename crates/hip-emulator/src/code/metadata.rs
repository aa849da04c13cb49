//! The MessagePack note from which HIP learns where a kernel's arguments go.

use super::Elf;
use anyhow::{Context, Result};
use object::LittleEndian;
use object::read::elf::ProgramHeader;
use serde::Deserialize;

const NT_AMDGPU_METADATA: u32 = 32;

#[derive(Deserialize)]
struct Note {
    #[serde(rename = "amdhsa.kernels")]
    kernels: Vec<Kernel>,
}

#[derive(Deserialize)]
pub struct Kernel {
    #[serde(rename = ".name")]
    pub name: String,
    #[serde(rename = ".symbol")]
    pub symbol: String,
    #[serde(rename = ".args", default)]
    pub arguments: Vec<Argument>,
    #[serde(rename = ".kernarg_segment_size")]
    pub argument_bytes: usize,
    #[serde(rename = ".max_flat_workgroup_size")]
    pub max_threads: u32,
    #[serde(rename = ".reqd_workgroup_size")]
    pub required_group_size: Option<[u32; 3]>,
}

#[derive(Deserialize)]
pub struct Argument {
    #[serde(rename = ".offset")]
    pub offset: usize,
    #[serde(rename = ".size")]
    pub size: usize,
    #[serde(rename = ".value_kind")]
    kind: String,
}

impl Argument {
    /// The name of an argument that HIP supplies itself.
    pub fn hidden_name(&self) -> Option<&str> {
        self.kind.strip_prefix("hidden_")
    }
}

pub(super) fn read(elf: &Elf) -> Result<Vec<Kernel>> {
    let headers = elf.elf_program_headers().iter();
    let mut notes = headers.filter_map(|header| header.notes(LittleEndian, elf.data()).ok()?).flatten().flatten();
    let note = notes.find(|note| note.n_type(LittleEndian) == NT_AMDGPU_METADATA).context("there is no metadata")?;
    Ok(rmp_serde::from_slice::<Note>(note.desc())?.kernels)
}
