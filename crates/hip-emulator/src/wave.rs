//! The state of one wavefront.

use anyhow::{Context, Result};

pub const MAX_LANES: usize = 64;

/// One vector register.
pub type Plane = [u32; MAX_LANES];

/// What registers, local memory and private memory hold before they are written.
pub const GARBAGE: u8 = 0xcd;

/// The places of the named registers, after the numbered scalar ones. Each is a pair.
pub const VCC: usize = 106;
pub const EXEC: usize = 108;
pub const FLAT_SCRATCH: usize = 110;
pub const M0: usize = 112;
pub const NULL: usize = 114;
pub const SHARED_BASE: usize = 116;
pub const PRIVATE_BASE: usize = 118;

/// The upper halves of the flat addresses of local and private memory. No host address has them.
pub const LOCAL_APERTURE: u32 = 0x1000_0000;
pub const PRIVATE_APERTURE: u32 = 0x2000_0000;

/// Where every wave's scratch memory pretends to be. A kernel's prologue must add the two.
pub const QUEUE_SCRATCH: u64 = 0x7000_0000_0000;
pub const WAVE_SCRATCH_OFFSET: u32 = 0x4_0000;

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Running,
    Sleeping,
    AtBarrier,
    Ended,
}

pub struct Wave {
    pub lanes: usize,
    /// The address of the next instruction.
    pub pc: u64,
    pub state: State,
    pub scc: bool,
    /// Which of a vector instruction's three sources and its destination M0 displaces, one bit each.
    pub index_mode: u32,
    scalars: [u32; 128],
    vectors: Vec<Plane>,
    /// Each lane's private memory in turn.
    private: Vec<u8>,
    private_bytes: usize,
}

impl Wave {
    pub fn new(lanes: usize, pc: u64, vector_registers: usize, private_bytes: usize) -> Self {
        let garbage = u32::from_ne_bytes([GARBAGE; 4]);
        let mut scalars = [garbage; 128];
        scalars[NULL..PRIVATE_BASE + 2].copy_from_slice(&[0, 0, 0, LOCAL_APERTURE, 0, PRIVATE_APERTURE]);
        Self {
            lanes,
            pc,
            state: State::Running,
            scc: false,
            index_mode: 0,
            scalars,
            vectors: vec![[garbage; MAX_LANES]; vector_registers],
            private: vec![GARBAGE; lanes * private_bytes],
            private_bytes,
        }
    }

    pub fn scalar(&self, index: usize) -> u32 {
        self.scalars[index]
    }

    /// A register, or the pair that it starts.
    pub fn scalars(&self, index: usize, is_pair: bool) -> u64 {
        join(self.scalars[index], if is_pair { self.scalars[index + 1] } else { 0 })
    }

    pub fn set_scalars(&mut self, index: usize, is_pair: bool, value: u64) {
        if index != NULL {
            self.scalars[index] = value as u32;
            if is_pair {
                self.scalars[index + 1] = (value >> 32) as u32;
            }
        }
    }

    pub fn set_scalar(&mut self, index: usize, value: u32) {
        self.set_scalars(index, false, value.into());
    }

    /// One bit for each lane.
    pub fn mask(&self, index: usize) -> u64 {
        self.scalars(index, self.lanes == 64)
    }

    pub fn set_mask(&mut self, index: usize, mask: u64) {
        self.set_scalars(index, self.lanes == 64, mask);
    }

    pub fn active_lanes(&self) -> impl Iterator<Item = usize> + use<> {
        let mut rest = self.mask(EXEC);
        std::iter::from_fn(move || {
            let lane = (rest != 0).then(|| rest.trailing_zeros() as usize);
            rest &= rest.wrapping_sub(1);
            lane
        })
    }

    pub fn vector(&self, index: usize) -> Result<&Plane> {
        self.vectors.get(index).with_context(|| unallocated(index))
    }

    pub fn vector_mut(&mut self, index: usize) -> Result<&mut Plane> {
        self.vectors.get_mut(index).with_context(|| unallocated(index))
    }

    /// A lane's value in a register, or in the pair that it starts.
    pub fn lane(&self, index: usize, is_pair: bool, lane: usize) -> Result<u64> {
        Ok(join(self.vector(index)?[lane], if is_pair { self.vector(index + 1)?[lane] } else { 0 }))
    }

    pub fn private_memory(&mut self, lane: usize) -> &mut [u8] {
        &mut self.private[lane * self.private_bytes..][..self.private_bytes]
    }
}

fn unallocated(index: usize) -> String {
    format!("the kernel descriptor does not allocate v{index}")
}

pub fn join(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}
