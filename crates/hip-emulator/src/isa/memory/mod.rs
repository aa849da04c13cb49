//! Loads and stores, in every address space.

mod address;
mod atomic;

use super::syntax::{Place, Syntax};
use super::{Step, UNKNOWN_NAME, bit_field};
use crate::allocation::Access;
use address::{Address, Family};
use anyhow::{Context, Result, ensure};

/// The most that one lane moves.
const MAX_WORDS: usize = 4;

/// What one lane moves at one address, and where in its registers that goes.
#[derive(Clone, Copy)]
struct Shape {
    bytes: usize,
    is_signed: bool,
    /// The first bit of the half register that a `d16` instruction uses. A load keeps the other half.
    half: Option<u32>,
}

impl Shape {
    fn parse(name: &str) -> Option<Self> {
        let (name, half) = match name.split_once('_') {
            Some((name, "d16")) => (name, Some(0)),
            Some((name, "d16_hi")) => (name, Some(16)),
            _ => (name, None),
        };
        let bytes = match name {
            "byte" | "ubyte" | "sbyte" | "b8" | "u8" | "i8" => 1,
            "short" | "ushort" | "sshort" | "b16" | "u16" | "i16" => 2,
            "dword" | "b32" => 4,
            "dwordx2" | "b64" => 8,
            "dwordx3" | "b96" => 12,
            "dwordx4" | "b128" => 16,
            _ => return None,
        };
        Some(Self { bytes, is_signed: matches!(name, "sbyte" | "sshort" | "i8" | "i16"), half })
    }

    fn words(self) -> usize {
        self.bytes.div_ceil(4)
    }

    /// A register after a load into it.
    fn merge(self, old: u32, loaded: u32) -> u32 {
        let value = bit_field(loaded.into(), 0, 8 * self.bytes.min(4) as u32, self.is_signed) as u32;
        self.half.map_or(value, |first| old & !(0xffff << first) | (value & 0xffff) << first)
    }
}

pub fn translate(syntax: &mut Syntax) -> Result<Step> {
    let (family, action) = syntax.name.split_once('_').context(UNKNOWN_NAME)?;
    let (family, (verb, shape)) = (Family::named(family), action.split_once('_').context(UNKNOWN_NAME)?);
    if !["load", "store", "read", "write"].iter().any(|start| verb.starts_with(start)) {
        return atomic::translate(syntax, family, action);
    }
    // Cache policies.
    for policy in ["glc", "slc", "dlc"] {
        syntax.flag(policy);
    }
    let shape = Shape::parse(shape).context(UNKNOWN_NAME)?;
    let offsets = match verb.split_once('2') {
        Some((_, stride)) => {
            let unit = shape.bytes as i64 * if stride == "st64" { 64 } else { 1 };
            vec![unit * syntax.number("offset0")?, unit * syntax.number("offset1")?]
        }
        None => vec![syntax.number("offset")?],
    };
    if verb == "load" || verb.starts_with("read") {
        let to = syntax.vector()?;
        return Ok(load(to, Address::parse(syntax, family, 0)?.0, offsets, shape));
    }
    let (address, data) = Address::parse(syntax, family, offsets.len())?;
    Ok(store(address, data.into_iter().zip(offsets).collect(), shape))
}

fn load(to: usize, address: Address, offsets: Vec<i64>, shape: Shape) -> Step {
    Box::new(move |wave, unit| {
        for lane in wave.active_lanes() {
            let mut words = [0; MAX_WORDS];
            for (part, &offset) in words.chunks_mut(shape.words()).zip(&offsets) {
                let pointer = address.locate(wave, unit, lane, offset, shape.bytes, Access::Load)?;
                // SAFETY: both have room for the shape.
                unsafe { copy(pointer, part.as_mut_ptr().cast(), shape.bytes) };
            }
            for (register, &word) in (to..).zip(&words[..shape.words() * offsets.len()]) {
                let value = &mut wave.vector_mut(register)?[lane];
                *value = shape.merge(*value, word);
            }
        }
        Ok(())
    })
}

/// Each part is a first register and an offset.
fn store(address: Address, parts: Vec<(usize, i64)>, shape: Shape) -> Step {
    Box::new(move |wave, unit| {
        for &(from, offset) in &parts {
            for lane in wave.active_lanes() {
                let mut words = [0; MAX_WORDS];
                for (register, word) in (from..).zip(&mut words[..shape.words()]) {
                    *word = wave.vector(register)?[lane] >> shape.half.unwrap_or(0);
                }
                let pointer = address.locate(wave, unit, lane, offset, shape.bytes, Access::Store)?;
                // SAFETY: both have room for the shape.
                unsafe { copy(words.as_ptr().cast(), pointer, shape.bytes) };
            }
        }
        Ok(())
    })
}

/// Atomic loads and stores are ordinary instructions, so their sizes must each be one move.
unsafe fn copy(from: *const u8, to: *mut u8, bytes: usize) {
    unsafe {
        match bytes {
            4 => from.copy_to_nonoverlapping(to, 4),
            8 => from.copy_to_nonoverlapping(to, 8),
            _ => from.copy_to_nonoverlapping(to, bytes),
        }
    }
}

pub fn scalar_load(syntax: &mut Syntax) -> Result<Step> {
    let count = syntax.name.strip_prefix("s_load_dword").context(UNKNOWN_NAME)?;
    let count: usize = count.strip_prefix('x').map_or(Ok(1), str::parse)?;
    let (to, base, mut offset) = (syntax.scalar()?, syntax.uniform(true)?, syntax.number("offset")?);
    let index = match syntax.place()? {
        Place::Integer(negative) => {
            offset += negative;
            Place::Integer(0)
        }
        other => other,
    };
    let index = index.uniform(false)?;
    Ok(Box::new(move |wave, unit| {
        let address = base.read(wave).wrapping_add(index.read(wave)).wrapping_add_signed(offset);
        ensure!(address.is_multiple_of(4), "the address {address:#x} is not aligned");
        let words = unit.global.locate(address, 4 * count, Access::Load)?.cast::<u32>();
        for word in 0..count {
            // SAFETY: the words are aligned, and inside an allocation.
            wave.set_scalar(to + word, unsafe { words.add(word).read() });
        }
        Ok(())
    }))
}
