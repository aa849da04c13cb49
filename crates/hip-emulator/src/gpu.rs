//! The emulated GPUs.

pub const COMPUTE_UNITS: u32 = 2;
pub const THREADS_PER_COMPUTE_UNIT: u32 = 2048;
pub const MAX_GROUP_THREADS: u32 = 1024;
pub const MAX_GRID: [u32; 3] = [i32::MAX as u32, 1 << 16, 1 << 16];
pub const LOCAL_BYTES: u32 = 64 << 10;
pub const MEMORY_BYTES: usize = 2 << 30;

#[derive(Clone, Copy, PartialEq)]
pub enum Generation {
    Gfx9,
    Gfx10,
}

#[derive(PartialEq)]
pub struct Gpu {
    pub processor: &'static str,
    pub target_id: &'static str,
    pub generation: Generation,
    pub wave_size: u32,
    /// The `EF_AMDGPU_MACH` values of the code objects that it loads: its own, and its generic family's.
    pub machines: [u32; 2],
}

pub static GPUS: [Gpu; 2] = [
    Gpu {
        processor: "gfx1030",
        target_id: "gfx1030",
        generation: Generation::Gfx10,
        wave_size: 32,
        machines: [0x36, 0x53],
    },
    Gpu {
        processor: "gfx90c",
        target_id: "gfx90c:xnack-",
        generation: Generation::Gfx9,
        wave_size: 64,
        machines: [0x32, 0x51],
    },
];

/// How many work-groups one compute unit holds at once.
pub fn groups_per_compute_unit(threads: u32, local_bytes: u32) -> u32 {
    const MOST_GROUPS: u32 = 16;
    (THREADS_PER_COMPUTE_UNIT / threads.max(1)).min(LOCAL_BYTES / local_bytes.max(1)).min(MOST_GROUPS)
}
