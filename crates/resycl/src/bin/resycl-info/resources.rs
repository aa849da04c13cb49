//! What each kernel of an image uses, as far as the image records it.

use object::{Object, ObjectSection, ObjectSymbol, SymbolIndex};
use resycl_image::cpu_abi::ScalarReason;
use resycl_image::{CompiledKernel, NvidiaImage, Target};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Resources {
    #[serde(rename(deserialize = ".name"), skip_serializing)]
    symbol: String,
    #[serde(rename(deserialize = ".vgpr_count"))]
    registers: Option<u64>,
    #[serde(rename(deserialize = ".sgpr_count"))]
    scalar_registers: Option<u64>,
    #[serde(rename(deserialize = ".vgpr_spill_count"))]
    spilled_registers: Option<u64>,
    #[serde(rename(deserialize = ".sgpr_spill_count"))]
    spilled_scalar_registers: Option<u64>,
    #[serde(rename(deserialize = ".private_segment_fixed_size"))]
    private_bytes: Option<u64>,
}

impl Resources {
    pub fn of(kernel: &CompiledKernel, target: &Target, image: &[u8]) -> Self {
        match target {
            Target::Amd(_) => from_code_object(image, &kernel.symbol),
            Target::Nvidia(_) => {
                let NvidiaImage { ptx, cubin } = NvidiaImage::parse(image);
                cubin.and_then(|cubin| from_cubin(cubin, &kernel.symbol)).or_else(|| from_ptx(ptx, &kernel.symbol))
            }
            _ => None,
        }
        .unwrap_or_default()
    }

    pub fn describe(&self, kernel: &CompiledKernel) -> String {
        if let Some(reason) = &kernel.unsupported {
            return format!("unsupported: {reason}");
        }
        let counts = [
            (self.registers, "registers"),
            (self.scalar_registers, "scalar registers"),
            (self.spilled_registers, "spilled"),
            (self.spilled_scalar_registers, "scalar spilled"),
            (self.private_bytes, "bytes private"),
            (Some(kernel.static_local_bytes.into()), "bytes local"),
        ];
        let vectorisation = kernel.cpu.map(|layout| match layout.scalar_reason {
            None => format!("vectorised, {} work-items at a time", layout.lanes),
            Some(reason) => format!("not vectorised ({})", explain(reason)),
        });
        let counts = counts.into_iter().filter_map(|(count, unit)| Some(format!("{} {unit}", count?)));
        let sub_groups = format!("sub-groups of {}", kernel.sub_group_size);
        vectorisation.into_iter().chain(counts).chain([sub_groups]).collect::<Vec<_>>().join(", ")
    }
}

fn explain(reason: ScalarReason) -> &'static str {
    match reason {
        ScalarReason::SingleTask => "it has one work-item",
        ScalarReason::Unoptimised => "it is built with -O0",
        ScalarReason::Stepwise => "it is built for a debugger or a checker",
        ScalarReason::MayWait => "its work-items may wait for each other on an atomic",
        ScalarReason::TooLarge => "it is too large",
    }
}

/// The metadata is MessagePack in a note, as LLVM's guide to the AMDGPU back end describes.
fn from_code_object(image: &[u8], symbol: &str) -> Option<Resources> {
    #[derive(Deserialize)]
    struct Metadata {
        #[serde(rename = "amdhsa.kernels")]
        kernels: Vec<Resources>,
    }
    const NOTE_HEADER: usize = 12 + b"AMDGPU\0\0".len();
    let note = object::File::parse(image).ok()?.section_by_name(".note")?.data().ok()?;
    let metadata: Metadata = rmp_serde::from_slice(note.get(NOTE_HEADER..)?).ok()?;
    metadata.kernels.into_iter().find(|kernel| kernel.symbol == symbol)
}

/// `.nv.info` is a list of attributes: a format, a tag, and for the format 4 a size and that many bytes.
fn from_cubin(cubin: &[u8], symbol: &str) -> Option<Resources> {
    const REGISTERS: u8 = 0x2f;
    const FRAME_SIZE: u8 = 0x11;
    let file = object::File::parse(cubin).ok()?;
    let (mut rest, mut resources) = (file.section_by_name(".nv.info")?.data().ok()?, Resources::default());
    while let Some((&[format, tag, low, high], body)) = rest.split_first_chunk() {
        let value;
        (value, rest) = body.split_at_checked(if format == 4 { u16::from_le_bytes([low, high]).into() } else { 0 })?;
        let (&[owner, count], []) = value.as_chunks() else { continue };
        let owner = file.symbol_by_index(SymbolIndex(u32::from_le_bytes(owner) as usize));
        match (tag, owner.is_ok_and(|owner| owner.name() == Ok(symbol))) {
            (REGISTERS, true) => resources.registers = Some(u32::from_le_bytes(count).into()),
            (FRAME_SIZE, true) => resources.private_bytes = Some(u32::from_le_bytes(count).into()),
            _ => {}
        }
    }
    Some(resources)
}

fn from_ptx(ptx: &[u8], symbol: &str) -> Option<Resources> {
    let (_, from_entry) = str::from_utf8(ptx).ok()?.split_once(&format!(".entry {symbol}("))?;
    let depot = from_entry.split("\n}").next()?.lines().find(|line| line.contains("__local_depot"));
    let private_bytes = depot.map_or(Some(0), |line| line.split(['[', ']']).nth(1)?.parse().ok());
    Some(Resources { private_bytes, ..Resources::default() })
}
