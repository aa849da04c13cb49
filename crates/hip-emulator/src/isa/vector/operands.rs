//! Reads and writes a vector instruction's registers, with their modifiers.

use super::lanes::Type;
use crate::isa::bit_field;
use crate::isa::syntax::{Place, Syntax, Uniform};
use crate::wave::{EXEC, M0, MAX_LANES, Plane, Wave, join};
use anyhow::{Result, bail};
use half::f16;
use std::array::from_fn;

/// The destination's bit in [`Wave::index_mode`].
const DESTINATION_SLOT: usize = 3;

/// A part of a register.
#[derive(Clone, Copy, PartialEq)]
pub struct Field {
    first: u32,
    width: u32,
}

impl Field {
    pub const WHOLE: Self = Self { first: 0, width: 32 };

    pub fn half(is_high: bool) -> Self {
        Self { first: 16 * u32::from(is_high), width: 16 }
    }

    pub fn named(name: &str) -> Result<Self> {
        let (width, index) = match name.split_once('_') {
            Some(("BYTE", index)) => (8, index.parse()?),
            Some(("WORD", index)) => (16, index.parse()?),
            _ => (32, 0),
        };
        Ok(Self { first: width * index, width })
    }
}

#[derive(Clone, Copy)]
pub enum Origin {
    Vector(usize),
    Uniform(Uniform),
}

#[derive(Clone, Copy)]
pub struct Source {
    pub origin: Origin,
    pub ty: Type,
    pub slot: usize,
    pub is_relative: bool,
    pub field: Field,
    pub sign_extend: bool,
    pub absolute: bool,
    pub negate: bool,
    /// From half to single precision.
    pub widens: bool,
}

impl Source {
    pub fn parse_all(syntax: &mut Syntax, types: &[Type]) -> Result<Vec<Self>> {
        types.iter().enumerate().map(|(slot, &ty)| Self::parse(syntax, slot, ty)).collect()
    }

    fn parse(syntax: &mut Syntax, slot: usize, ty: Type) -> Result<Self> {
        let operand = syntax.operand()?;
        let constant = |bits| Origin::Uniform(Uniform::Constant(bits));
        let origin = match (operand.place, ty) {
            (Place::Vector(index), _) => Origin::Vector(index),
            (Place::Float(value), Type::F16) => constant(f16::from_f64(value).to_bits().into()),
            (Place::Literal(high), Type::F64) => constant(join(0, high)),
            (place, _) => Origin::Uniform(place.uniform(ty.bits() == 64 || ty == Type::Mask)?),
        };
        let (sign_extend, absolute, negate) = (operand.sign_extend, operand.absolute, operand.negate);
        Ok(Self {
            origin,
            ty,
            slot,
            is_relative: false,
            field: Field::WHOLE,
            sign_extend,
            absolute,
            negate,
            widens: false,
        })
    }

    fn is_modified(&self) -> bool {
        self.field != Field::WHOLE || self.absolute || self.negate
    }

    fn modify(&self, mut value: u64) -> u64 {
        if self.field != Field::WHOLE {
            value = bit_field(value, self.field.first, self.field.width, self.sign_extend);
        }
        let sign = self.ty.bits() - 1;
        value = value & !(u64::from(self.absolute) << sign) ^ u64::from(self.negate) << sign;
        if self.widens { f16::from_bits(value as u16).to_f32().to_bits().into() } else { value }
    }

    /// The first `count` lanes: in the registers themselves, or else in `buffer`.
    #[inline]
    pub fn fetch<'a>(&self, wave: &'a Wave, count: usize, buffer: &'a mut [Plane; 2]) -> Result<[&'a Plane; 2]> {
        let [low, high] = buffer;
        let is_wide = self.ty.bits() == 64;
        match self.origin {
            Origin::Uniform(mask) if self.ty == Type::Mask => *low = unpack_mask(mask.read(wave)),
            Origin::Uniform(uniform) => {
                let value = self.modify(uniform.read(wave));
                low.fill(value as u32);
                if is_wide {
                    high.fill((value >> 32) as u32);
                }
            }
            Origin::Vector(index) => {
                let index = index + displacement(wave, self.slot, self.is_relative);
                let planes = [wave.vector(index)?, wave.vector(index + usize::from(is_wide))?];
                if !self.is_modified() {
                    return Ok(planes);
                }
                for lane in 0..count.min(MAX_LANES) {
                    let value = self.modify(join(planes[0][lane], planes[1][lane]));
                    (low[lane], high[lane]) = (value as u32, (value >> 32) as u32);
                }
            }
        }
        Ok([low, high])
    }
}

pub struct Destination {
    register: usize,
    pub ty: Type,
    pub is_relative: bool,
    pub field: Field,
    /// Otherwise the rest of the register becomes zero.
    pub keeps_rest: bool,
    sign_extend: bool,
}

impl Destination {
    pub fn new(register: usize, ty: Type) -> Self {
        Self { register, ty, is_relative: false, field: Field::WHOLE, keeps_rest: false, sign_extend: false }
    }

    /// Takes the modifiers of an SDWA instruction.
    pub fn select(&mut self, syntax: &mut Syntax) -> Result<()> {
        if let Some(name) = syntax.modifier("dst_sel") {
            self.field = Field::named(name)?;
            (self.keeps_rest, self.sign_extend) = match syntax.modifier("dst_unused") {
                Some("UNUSED_PAD") => (false, false),
                Some("UNUSED_PRESERVE") => (true, false),
                Some("UNUSED_SEXT") => (false, true),
                _ => bail!("its dst_unused"),
            };
        }
        Ok(())
    }

    /// Writes the active lanes, which are among the first `count`.
    pub fn write(&self, wave: &mut Wave, value: &mut [Plane; 2], count: usize) -> Result<()> {
        let register = self.register + displacement(wave, DESTINATION_SLOT, self.is_relative);
        if self.field != Field::WHOLE {
            let Field { first, width } = self.field;
            let kept = if self.keeps_rest { !(((1 << width) - 1) << first) } else { 0 };
            for (new, old) in value[0][..count].iter_mut().zip(wave.vector(register)?) {
                *new = old & kept | (bit_field((*new).into(), 0, width, self.sign_extend) << first) as u32;
            }
        }
        let (exec, lanes) = (wave.mask(EXEC), wave.lanes);
        for (register, value) in (register..).zip(&value[..self.ty.bits().div_ceil(32) as usize]) {
            let plane = wave.vector_mut(register)?;
            if exec == u64::MAX >> (64 - lanes) {
                *plane = *value;
            } else {
                let active = unpack_mask(exec);
                *plane = from_fn(|lane| value[lane] & active[lane] | plane[lane] & !active[lane]);
            }
        }
        Ok(())
    }
}

/// How far an indexed operand is from the register that it names.
fn displacement(wave: &Wave, slot: usize, is_relative: bool) -> usize {
    match (is_relative, wave.index_mode >> slot & 1) {
        (true, _) => wave.scalar(M0) as usize,
        (false, 1) => wave.scalar(M0) as usize & 0xff,
        _ => 0,
    }
}

/// All ones or all zeros for each lane.
fn unpack_mask(mask: u64) -> Plane {
    let mut plane = [0; MAX_LANES];
    for (half, word) in plane.as_chunks_mut::<32>().0.iter_mut().zip([mask as u32, (mask >> 32) as u32]) {
        *half = LANE_BITS.map(|bit| u32::from(word & bit != 0).wrapping_neg());
    }
    plane
}

pub fn pack_mask(flags: &Plane) -> u64 {
    let word = |half: &[u32]| half.iter().zip(LANE_BITS).fold(0, |word, (flag, bit)| word | flag & bit);
    join(word(&flags[..32]), word(&flags[32..]))
}

/// A table vectorises where a shift by the lane does not.
const LANE_BITS: [u32; 32] = {
    let (mut bits, mut lane) = ([0; 32], 0);
    while lane < 32 {
        bits[lane] = 1 << lane;
        lane += 1;
    }
    bits
};
