//! The 64 bytes from which the hardware learns how to start a kernel's waves.

use crate::gpu::{Generation, Gpu};
use anyhow::{Result, ensure};

/// HIP's default `hipLimitStackSize`, which a kernel gets if its stack has no known size.
const DYNAMIC_STACK_BYTES: u32 = 1024;

/// Round to nearest and keep denormals, in every precision.
const IEEE_FLOAT_MODE: u32 = 0xf0;

/// What a wave may find in its first scalar registers.
#[derive(Clone, Copy)]
pub enum Preload {
    PrivateSegmentBuffer,
    DispatchPacket,
    Queue,
    Arguments,
    DispatchId,
    FlatScratch,
    PrivateSegmentSize,
    GroupId(usize),
    ScratchOffset,
}

impl Preload {
    pub fn registers(self) -> usize {
        match self {
            Self::PrivateSegmentBuffer => 4,
            Self::DispatchPacket | Self::Queue | Self::Arguments | Self::DispatchId | Self::FlatScratch => 2,
            Self::PrivateSegmentSize | Self::GroupId(_) | Self::ScratchOffset => 1,
        }
    }
}

pub struct Descriptor {
    pub entry: u64,
    pub local_bytes: u32,
    pub private_bytes: u32,
    pub lanes: usize,
    pub vector_registers: usize,
    /// Each with its first register.
    pub preloads: Vec<(usize, Preload)>,
    /// How many vector registers start with a work-item's ids.
    pub id_axes: usize,
}

impl Descriptor {
    pub fn parse(gpu: &Gpu, address: u64, bytes: &[u8]) -> Result<Self> {
        use Preload::*;
        ensure!(bytes.len() == 64 && address.is_multiple_of(64), "a kernel descriptor is malformed");
        let word = |offset: usize| u32::from_le_bytes(bytes[offset..][..4].try_into().unwrap());
        let field = |offset, first: u32, bits: u32| word(offset) >> first & ((1 << bits) - 1);
        let (resources_1, resources_2, properties) = (48, 52, 56);
        ensure!(field(resources_1, 12, 8) == IEEE_FLOAT_MODE, "the emulator has only IEEE's floating-point mode");
        ensure!(field(resources_2, 10, 1) == 0, "the emulator has no work-group information register");

        let user =
            [PrivateSegmentBuffer, DispatchPacket, Queue, Arguments, DispatchId, FlatScratch, PrivateSegmentSize];
        let user = (0..).zip(user).filter(|&(bit, _)| field(properties, bit, 1) == 1);
        let system = [(7, GroupId(0)), (8, GroupId(1)), (9, GroupId(2)), (0, ScratchOffset)];
        let system = system.into_iter().filter(|&(bit, _)| field(resources_2, bit, 1) == 1);
        let place = |next: &mut usize, (_, preload): (u32, Preload)| {
            Some((std::mem::replace(next, *next + preload.registers()), preload))
        };
        let user_registers = field(resources_2, 1, 5) as usize;

        let is_narrow = gpu.generation == Generation::Gfx10 && field(properties, 10, 1) == 1;
        let has_dynamic_stack = field(properties, 11, 1) == 1;
        Ok(Self {
            entry: address.wrapping_add(crate::wave::join(word(16), word(20))),
            local_bytes: word(0),
            private_bytes: word(4).max(if has_dynamic_stack { DYNAMIC_STACK_BYTES } else { 0 }),
            lanes: if is_narrow { 32 } else { 64 },
            vector_registers: (field(resources_1, 0, 6) as usize + 1) * if is_narrow { 8 } else { 4 },
            preloads: user.scan(0, place).chain(system.scan(user_registers, place)).collect(),
            id_axes: field(resources_2, 11, 2) as usize + 1,
        })
    }
}
