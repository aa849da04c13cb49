//! Allocations, copies and fills. Addresses are integers here, which are passed as pointers are.

use super::{Out, Status, answer, device};
use crate::allocation::{self, Access, Allocation, Home};
use crate::gpu::MEMORY_BYTES;
use crate::stream::{self, Stream};
use std::ffi::{c_int, c_uint};
use std::ptr::with_exposed_provenance_mut as pointer;

fn free_bytes(home: Home) -> usize {
    MEMORY_BYTES.saturating_sub(allocation::bytes_in(home))
}

fn allocate(bytes: usize, home: Home) -> Result<u64, Status> {
    if bytes == 0 {
        return Ok(0);
    }
    if bytes > free_bytes(home) {
        return Err(Status::OutOfMemory);
    }
    let allocation = Allocation::new(bytes, home, |memory| {
        // A GPU does not clear memory. The rest of a large allocation is left untouched, and so costs nothing.
        memory[..bytes.min(1 << 16)].fill(crate::wave::GARBAGE);
        Ok(())
    });
    let allocation = allocation.map_err(|_| Status::OutOfMemory)?;
    let start = allocation.start();
    allocation::publish(allocation);
    Ok(start)
}

/// Whether a range is in one of HIP's allocations. It may not be partly so.
fn is_allocated(start: u64, bytes: usize) -> Result<bool, Status> {
    let checked = allocation::find(start).map(|allocation| allocation.check(start, bytes, Access::Store));
    Ok(checked.transpose().map_err(|error| Status::InvalidValue.because(error))?.is_some())
}

#[unsafe(no_mangle)]
pub extern "C" fn hipMemGetInfo(free: Out<usize>, total: Out<usize>) -> Status {
    total.write(MEMORY_BYTES);
    answer(free, Ok(free_bytes(Home::Device(device::current()))))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipMalloc(start: Out<u64>, bytes: usize) -> Status {
    answer(start, allocate(bytes, Home::Device(device::current())))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipMallocManaged(start: Out<u64>, bytes: usize, _flags: c_uint) -> Status {
    answer(start, allocate(bytes, Home::Host))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipHostMalloc(start: Out<u64>, bytes: usize, _flags: c_uint) -> Status {
    answer(start, allocate(bytes, Home::Host))
}

/// Like HIP's, it first waits for all work.
#[unsafe(no_mangle)]
pub extern "C" fn hipFree(start: u64) -> Status {
    stream::wait_for_all();
    if start == 0 || allocation::withdraw(start).is_some() { Status::Success } else { Status::InvalidValue }
}

#[unsafe(no_mangle)]
pub extern "C" fn hipHostFree(start: u64) -> Status {
    hipFree(start)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpyAsync(to: u64, from: u64, bytes: usize, kind: c_uint, stream: &Stream) -> Status {
    unsafe { hipMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipMemcpy2DAsync(
    to: u64,
    to_pitch: usize,
    from: u64,
    from_pitch: usize,
    row_bytes: usize,
    rows: usize,
    _kind: c_uint,
    stream: &Stream,
) -> Status {
    if row_bytes > to_pitch.min(from_pitch) {
        return Status::InvalidPitchValue;
    }
    if rows == 0 || row_bytes == 0 {
        return Status::Success;
    }
    let check = |start, pitch| is_allocated(start, (rows - 1) * pitch + row_bytes);
    let (Ok(to_is_allocated), Ok(from_is_allocated)) = (check(to, to_pitch), check(from, from_pitch)) else {
        return Status::InvalidValue;
    };
    let completion = stream.submit(move || {
        for row in 0..rows {
            let start = |first: u64, pitch| pointer::<u8>(first as usize + row * pitch);
            unsafe { start(from, from_pitch).copy_to(start(to, to_pitch), row_bytes) };
        }
        Ok(())
    });
    // HIP copies pageable memory before it returns.
    if !(to_is_allocated && from_is_allocated) {
        completion.wait();
    }
    Status::Success
}

fn fill<T: Copy + Send + 'static>(to: u64, value: T, count: usize, stream: &Stream) -> Status {
    if is_allocated(to, count * size_of::<T>()) != Ok(true) || !pointer::<T>(to as usize).is_aligned() {
        return Status::InvalidValue;
    }
    stream.submit(move || {
        // SAFETY: the range is aligned and allocated, and freeing waits for this.
        unsafe { std::slice::from_raw_parts_mut(pointer(to as usize), count) }.fill(value);
        Ok(())
    });
    Status::Success
}

#[unsafe(no_mangle)]
pub extern "C" fn hipMemsetD8Async(to: u64, value: u8, count: usize, stream: &Stream) -> Status {
    fill(to, value, count, stream)
}

#[unsafe(no_mangle)]
pub extern "C" fn hipMemsetD16Async(to: u64, value: u16, count: usize, stream: &Stream) -> Status {
    fill(to, value, count, stream)
}

#[unsafe(no_mangle)]
pub extern "C" fn hipMemsetD32Async(to: u64, value: u32, count: usize, stream: &Stream) -> Status {
    fill(to, value, count, stream)
}

#[unsafe(no_mangle)]
pub extern "C" fn hipMemPrefetchAsync(start: u64, bytes: usize, _device: c_int, _stream: &Stream) -> Status {
    if is_allocated(start, bytes) == Ok(true) { Status::Success } else { Status::InvalidValue }
}
