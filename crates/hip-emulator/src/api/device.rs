//! Finding and describing the GPUs.

use super::{Out, Status, answer};
use crate::gpu::{self, GPUS, Generation, Gpu};
use std::array::from_fn;
use std::cell::Cell;
use std::ffi::{c_int, c_uint};
use std::mem::MaybeUninit;

const VERSION: c_int = 60_400_000;

/// The size of `hipDeviceProp_tR0600`, and the place of its `gcnArchName`.
const PROPERTIES_BYTES: usize = 1472;
const TARGET_ID_OFFSET: usize = 1160;

thread_local!(static CURRENT: Cell<&'static Gpu> = Cell::new(&GPUS[0]));

pub(super) fn current() -> &'static Gpu {
    CURRENT.get()
}

fn numbered(device: c_int) -> Result<&'static Gpu, Status> {
    GPUS.get(device as usize).ok_or(Status::InvalidDevice)
}

/// `text` from `offset` on, with zeros around it.
fn padded<const N: usize>(text: &str, offset: usize) -> [u8; N] {
    from_fn(|index| *text.as_bytes().get(index.wrapping_sub(offset)).unwrap_or(&0))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipInit(flags: c_uint) -> Status {
    if flags == 0 { Status::Success } else { Status::InvalidValue }
}

#[unsafe(no_mangle)]
pub extern "C" fn hipRuntimeGetVersion(version: Out<c_int>) -> Status {
    answer(version, Ok(VERSION))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipGetDeviceCount(count: Out<c_int>) -> Status {
    answer(count, Ok(GPUS.len() as c_int))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipDeviceGet(device: Out<c_int>, ordinal: c_int) -> Status {
    answer(device, numbered(ordinal).map(|_| ordinal))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipSetDevice(device: c_int) -> Status {
    answer(&mut MaybeUninit::uninit(), numbered(device).map(|gpu| CURRENT.set(gpu)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipDeviceGetName(name: *mut u8, length: c_int, device: c_int) -> Status {
    let Ok(gpu) = numbered(device) else { return Status::InvalidDevice };
    let text = format!("Emulated {}\0", gpu.processor);
    if text.len() as c_int > length {
        return Status::InvalidValue;
    }
    unsafe { name.copy_from(text.as_ptr(), text.len()) };
    Status::Success
}

#[unsafe(no_mangle)]
pub extern "C" fn hipDeviceGetUuid(uuid: Out<[u8; 16]>, device: c_int) -> Status {
    answer(uuid, numbered(device).map(|gpu| padded(gpu.processor, 0)))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipGetDevicePropertiesR0600(properties: Out<[u8; PROPERTIES_BYTES]>, device: c_int) -> Status {
    answer(properties, numbered(device).map(|gpu| padded(gpu.target_id, TARGET_ID_OFFSET)))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipDeviceTotalMem(bytes: Out<usize>, device: c_int) -> Status {
    answer(bytes, numbered(device).map(|_| gpu::MEMORY_BYTES))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipDeviceGetAttribute(value: Out<u32>, attribute: c_uint, device: c_int) -> Status {
    answer(value, numbered(device).and_then(|gpu| self::attribute(gpu, attribute)))
}

/// The comments are the names in `hipDeviceAttribute_t`.
fn attribute(gpu: &Gpu, attribute: c_uint) -> Result<u32, Status> {
    Ok(match attribute {
        0 => 0,                                            // EccEnabled
        5 | 60 => 1_000_000,                               // ClockRate, MemoryClockRate
        9 | 15 | 24 => 1, // ConcurrentManagedAccess, HostNativeAtomicSupported, ManagedMemory
        16 => (gpu.generation == Generation::Gfx9).into(), // Integrated
        19 => 1 << 20,    // L2CacheSize
        26..=28 | 56 => gpu::MAX_GROUP_THREADS, // MaxBlockDim, MaxThreadsPerBlock
        29..=31 => gpu::MAX_GRID[attribute as usize - 29], // MaxGridDim
        57 => gpu::THREADS_PER_COMPUTE_UNIT, // MaxThreadsPerMultiProcessor
        58 => i32::MAX as u32, // MaxPitch
        59 => 128,        // MemoryBusWidth
        63 => gpu::COMPUTE_UNITS, // MultiprocessorCount
        74 => gpu::LOCAL_BYTES, // MaxSharedMemoryPerBlock
        87 => gpu.wave_size, // WarpSize
        _ => return Err(Status::InvalidValue.because(format_args!("device attribute {attribute} is not emulated"))),
    })
}

/// The two GPUs are of different kinds, so neither reaches the other's memory.
#[unsafe(no_mangle)]
pub extern "C" fn hipDeviceCanAccessPeer(can_access: Out<c_int>, device: c_int, peer: c_int) -> Status {
    answer(can_access, numbered(device).and(numbered(peer)).map(|_| 0))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipDeviceEnablePeerAccess(_peer: c_int, _flags: c_uint) -> Status {
    Status::InvalidDevice
}

#[unsafe(no_mangle)]
pub extern "C" fn hipDeviceDisablePeerAccess(_peer: c_int) -> Status {
    Status::PeerAccessNotEnabled
}
