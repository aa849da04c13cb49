//! Loads a code object, as LLVM's "User Guide for AMDGPU Backend" describes it.

pub mod descriptor;
mod disassembler;
pub mod metadata;

use crate::allocation::{self, Allocation, Home};
use crate::gpu::Gpu;
use crate::isa::{self, Step};
use anyhow::{Context, Result, anyhow, bail, ensure};
use descriptor::Descriptor;
use disassembler::Disassembler;
use object::elf::{EM_AMDGPU, ET_DYN};
use object::read::elf::ElfFile64;
use object::{LittleEndian, Object, ObjectSection, ObjectSegment, ObjectSymbol, RelocationFlags};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

type Elf<'a> = ElfFile64<'a, LittleEndian>;

const MACHINE_MASK: u32 = 0xff;
const XNACK_ON: u32 = 0x300;
const R_AMDGPU_RELATIVE64: u32 = 13;

pub struct Instruction {
    pub text: String,
    pub size: u64,
    pub step: Step,
}

pub struct Kernel {
    pub code: Arc<Code>,
    pub descriptor: Descriptor,
    pub metadata: metadata::Kernel,
}

/// The address and size of each exported symbol.
pub type Symbols = HashMap<String, (u64, usize)>;

pub struct Code {
    pub gpu: &'static Gpu,
    pub image: Arc<Allocation>,
    text_start: u64,
    text: Vec<u8>,
    /// One for each four bytes of `text`.
    instructions: Vec<OnceLock<Box<Instruction>>>,
    disassembler: Mutex<Disassembler>,
}

pub fn load(gpu: &'static Gpu, file: &[u8]) -> Result<(Arc<Code>, Vec<Kernel>, Symbols)> {
    let elf = Elf::parse(file)?;
    check_target(gpu, &elf)?;
    let size = elf.segments().map(|segment| segment.address() + segment.size()).max().unwrap_or(0);
    let image = Allocation::new(size as usize, Home::Device(gpu), |bytes| lay_out(&elf, bytes))?;
    let base = image.start();

    let section = elf.section_by_name(".text");
    let text = section.as_ref().map_or(Ok(&[][..]), ObjectSection::data)?.to_vec();
    let code = Arc::new(Code {
        gpu,
        image,
        text_start: base + section.map_or(0, |section| section.address()),
        instructions: (0..text.len() / 4).map(|_| OnceLock::new()).collect(),
        text,
        disassembler: Mutex::new(Disassembler::new(gpu.processor)),
    });

    let mut symbols = Symbols::new();
    for symbol in elf.dynamic_symbols() {
        ensure!(!symbol.is_undefined(), "the symbol '{}' is undefined", symbol.name()?);
        symbols.insert(symbol.name()?.into(), (base + symbol.address(), symbol.size() as usize));
    }
    let kernel = |metadata: metadata::Kernel| {
        let &(address, size) = symbols.get(&metadata.symbol).context("a kernel's descriptor is not exported")?;
        let bytes = elf.segments().find_map(|segment| segment.data_range(address - base, size as u64).ok()?);
        let descriptor = Descriptor::parse(gpu, address, bytes.unwrap_or_default())?;
        Ok(Kernel { code: code.clone(), descriptor, metadata })
    };
    let kernels = metadata::read(&elf)?.into_iter().map(kernel).collect::<Result<_>>()?;
    allocation::publish(code.image.clone());
    Ok((code, kernels, symbols))
}

fn check_target(gpu: &Gpu, elf: &Elf) -> Result<()> {
    let header = elf.elf_header();
    let kind = (header.e_machine.get(LittleEndian), header.e_type.get(LittleEndian));
    ensure!(kind == (EM_AMDGPU, ET_DYN), "the file is not a linked AMD code object");
    let flags = header.e_flags.get(LittleEndian);
    let fits = gpu.machines.contains(&(flags & MACHINE_MASK)) && flags & XNACK_ON != XNACK_ON;
    ensure!(fits, "the code object is not for {}", gpu.target_id);
    Ok(())
}

fn lay_out(elf: &Elf, image: &mut [u8]) -> Result<()> {
    for segment in elf.segments() {
        let data = segment.data()?;
        image[segment.address() as usize..][..data.len()].copy_from_slice(data);
    }
    for (offset, relocation) in elf.dynamic_relocations().into_iter().flatten() {
        let RelocationFlags::Elf { r_type: R_AMDGPU_RELATIVE64 } = relocation.flags() else {
            bail!("unknown relocation {:?}", relocation.flags());
        };
        let address = (image.as_ptr().addr() as u64).wrapping_add_signed(relocation.addend());
        image[offset as usize..][..8].copy_from_slice(&address.to_le_bytes());
    }
    Ok(())
}

impl Code {
    #[inline]
    pub fn instruction(&self, address: u64) -> Result<&Instruction> {
        let offset = address.wrapping_sub(self.text_start) as usize;
        let slot = self.instructions.get(offset / 4).context("a jump left the code object")?;
        Ok(slot.get_or_init(|| Box::new(self.decode(offset))))
    }

    fn decode(&self, offset: usize) -> Instruction {
        let (text, size) = self.disassembler.lock().instruction(&self.text[offset..]);
        let step = isa::translate(&text, self.gpu.generation).unwrap_or_else(|error| {
            Box::new(move |_, _| Err(anyhow!("the emulator does not know this instruction: {error}")))
        });
        Instruction { text, size, step }
    }
}
