//! The `native_cpu` back end: kernels are shared objects, run by a pool of threads and by whoever waits for them.

mod hooks;
mod kernel;
mod machine;
pub mod memory;
mod pool;
mod shared_object;
mod stepwise;
mod stopwatch;
mod stream;
mod team;
mod waiters;
mod watch;

use super::{Device, DeviceInfo, MemoryKind, Module, Stream};
use crate::error::Result;
use pool::Pool;
use resycl_image::{CpuLevel, Target};
use std::ptr::NonNull;
use std::sync::Arc;

struct Cpu {
    info: DeviceInfo,
    level: CpuLevel,
    pool: &'static Pool,
}

pub fn discover() -> Result<Vec<Arc<dyn Device>>> {
    let level = machine::level()?;
    let info = machine::describe(level);
    let pool = Pool::new(info.compute_units as usize);
    Ok(vec![Arc::new(Cpu { info, level, pool })])
}

impl Device for Cpu {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn target(&self) -> Target {
        Target::Cpu(self.level)
    }

    fn rank(&self, target: &Target) -> Option<u32> {
        match *target {
            Target::Cpu(level) if level <= self.level => Some(level as u32),
            _ => None,
        }
    }

    fn load(&self, image: &[u8]) -> Result<Arc<dyn Module>> {
        Ok(Arc::new(shared_object::SharedObject::load(image)?))
    }

    fn allocate(&self, _kind: MemoryKind, size: usize, align: usize) -> Result<NonNull<u8>> {
        memory::allocate(size, align)
    }

    unsafe fn free(&self, pointer: NonNull<u8>, _kind: MemoryKind, size: usize, align: usize) {
        unsafe { memory::free(pointer, size, align) }
    }

    fn create_stream(&self) -> Result<Arc<dyn Stream>> {
        Ok(Arc::new(stream::CpuStream::new(self.pool)))
    }
}

#[cfg(test)]
mod tests;
