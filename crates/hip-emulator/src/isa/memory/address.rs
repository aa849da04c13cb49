//! From an instruction's address operands to checked host memory.

use crate::allocation::Access;
use crate::isa::ComputeUnit;
use crate::isa::syntax::{Syntax, Uniform};
use crate::wave::{FLAT_SCRATCH, LOCAL_APERTURE, PRIVATE_APERTURE, QUEUE_SCRATCH, WAVE_SCRATCH_OFFSET, Wave};
use anyhow::{Context, Result, ensure};

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Global,
    Flat,
    Buffer,
    Local,
}

impl Family {
    pub fn named(prefix: &str) -> Self {
        match prefix {
            "global" => Self::Global,
            "flat" => Self::Flat,
            "buffer" => Self::Buffer,
            _ => Self::Local,
        }
    }
}

/// Numbers are vector registers, except for the `resource`.
#[derive(Clone, Copy)]
pub enum Address {
    Global(usize),
    GlobalFromBase(Uniform, usize),
    Flat(usize),
    Local(usize),
    /// Buffers serve only as scratch memory. There the lanes' bytes are interleaved, so `frame` counts those of all.
    Private {
        resource: usize,
        frame: Uniform,
        index: Option<usize>,
    },
}

impl Address {
    /// Also takes the registers of data that stand among the address's operands.
    pub fn parse(syntax: &mut Syntax, family: Family, data_operands: usize) -> Result<(Self, Vec<usize>)> {
        let data = |syntax: &mut Syntax| (0..data_operands).map(|_| syntax.vector()).collect::<Result<Vec<_>>>();
        if family == Family::Buffer {
            let data = data(syntax)?;
            let index = if syntax.is_off() { None } else { Some(syntax.vector()?) };
            ensure!(syntax.flag("offen") == index.is_some(), "its addressing mode");
            return Ok((Self::Private { resource: syntax.scalar()?, frame: syntax.uniform(false)?, index }, data));
        }
        let (register, data) = (syntax.vector()?, data(syntax)?);
        let address = match family {
            Family::Global if syntax.is_off() => Self::Global(register),
            Family::Global => Self::GlobalFromBase(syntax.uniform(true)?, register),
            Family::Flat => Self::Flat(register),
            _ => Self::Local(register),
        };
        Ok((address, data))
    }

    /// A pointer that is valid for `bytes`, until the wave or the unit is next used.
    #[inline]
    pub fn locate(
        self,
        wave: &mut Wave,
        unit: &mut ComputeUnit,
        lane: usize,
        offset: i64,
        bytes: usize,
        access: Access,
    ) -> Result<*mut u8> {
        let displaced = |address: u64| address.wrapping_add_signed(offset);
        let global = match self {
            Self::Global(register) => wave.lane(register, true, lane)?,
            Self::GlobalFromBase(base, register) => base.read(wave).wrapping_add(wave.lane(register, false, lane)?),
            Self::Local(register) => {
                return within(&mut unit.local, "local", displaced(wave.lane(register, false, lane)?), bytes);
            }
            Self::Private { resource, frame, index } => {
                check_scratch(wave, resource)?;
                let index = index.map_or(Ok(0), |register| wave.lane(register, false, lane))?;
                let address = displaced(frame.read(wave) / wave.lanes as u64 + index);
                return within(wave.private_memory(lane), "private", address, bytes);
            }
            Self::Flat(register) => {
                let address = wave.lane(register, true, lane)?;
                match (address >> 32) as u32 {
                    LOCAL_APERTURE => return within(&mut unit.local, "local", displaced(address), bytes),
                    PRIVATE_APERTURE => {
                        check_scratch(wave, FLAT_SCRATCH)?;
                        ensure!(matches!(access, Access::Load | Access::Store), "private memory has no atomics");
                        return within(wave.private_memory(lane), "private", displaced(address), bytes);
                    }
                    _ => address,
                }
            }
        };
        unit.global.locate(displaced(global), bytes, access)
    }
}

fn check_scratch(wave: &Wave, register: usize) -> Result<()> {
    let is_set_up = wave.scalars(register, true) == QUEUE_SCRATCH + u64::from(WAVE_SCRATCH_OFFSET);
    ensure!(is_set_up, "the kernel has not set up this wave's scratch memory");
    Ok(())
}

/// Addresses in these spaces have 32 bits.
fn within(memory: &mut [u8], space: &str, address: u64, bytes: usize) -> Result<*mut u8> {
    let (start, size) = (address as u32 as usize, memory.len());
    let outside = || format!("{bytes} bytes at {start} are outside the {size} bytes of {space} memory");
    Ok(memory.get_mut(start..start + bytes).with_context(outside)?.as_mut_ptr())
}
