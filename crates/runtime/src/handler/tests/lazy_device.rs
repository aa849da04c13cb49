//! A device that does its work as late as it may, so that a missing dependency gives a wrong result every time.

use crate::backend::{self, DeviceInfo, Marker, MemoryKind, Module, Operation, Stream};
use crate::device::Device;
use crate::error::{Error, ErrorCode, Result};
use crate::platform::SOURCES;
use parking_lot::Mutex;
use resycl_image::{CpuLevel, Target};
use std::alloc::Layout;
use std::any::Any;
use std::collections::VecDeque;
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Devices that share one can follow each other's markers.
#[derive(Default)]
pub struct Driver {
    streams: Mutex<Vec<Backlog>>,
    pub markers: AtomicUsize,
    pub copies: AtomicUsize,
}

#[derive(Default)]
struct Backlog {
    done: usize,
    work: VecDeque<Work>,
}

enum Work {
    Copy { to: usize, from: usize, bytes: usize },
    Write { to: usize, bytes: Vec<u8> },
    Follow { stream: usize, position: usize },
}

fn advance(streams: &mut [Backlog], stream: usize, position: usize) {
    let pointer = std::ptr::with_exposed_provenance_mut::<u8>;
    while streams[stream].done < position {
        // SAFETY: the contract of `Stream::enqueue`.
        match streams[stream].work.pop_front().unwrap() {
            Work::Copy { to, from, bytes } => unsafe { pointer(to).copy_from(pointer(from), bytes) },
            Work::Write { to, bytes } => unsafe { pointer(to).copy_from(bytes.as_ptr(), bytes.len()) },
            Work::Follow { stream, position } => advance(streams, stream, position),
        }
        streams[stream].done += 1;
    }
}

struct LazyDevice(Arc<Driver>, DeviceInfo);

pub fn lazy_device(driver: &Arc<Driver>, uses_host_memory: bool) -> &'static Device {
    let info = DeviceInfo { uses_host_memory, ..DeviceInfo::default() };
    Device::new(&SOURCES[0], Arc::new(LazyDevice(Arc::clone(driver), info)))
}

impl backend::Device for LazyDevice {
    fn info(&self) -> &DeviceInfo {
        &self.1
    }

    fn target(&self) -> Target {
        Target::Cpu(CpuLevel::Baseline)
    }

    fn rank(&self, _: &Target) -> Option<u32> {
        None
    }

    fn load(&self, _: &[u8]) -> Result<Arc<dyn Module>> {
        Err(Error::new(ErrorCode::FeatureNotSupported, "it runs no kernels"))
    }

    fn allocate(&self, _: MemoryKind, size: usize, align: usize) -> Result<NonNull<u8>> {
        // SAFETY: the size is not zero.
        Ok(NonNull::new(unsafe { std::alloc::alloc_zeroed(Layout::from_size_align(size, align).unwrap()) }).unwrap())
    }

    unsafe fn free(&self, pointer: NonNull<u8>, _: MemoryKind, size: usize, align: usize) {
        unsafe {
            pointer.write_bytes(0xDD, size);
            std::alloc::dealloc(pointer.as_ptr(), Layout::from_size_align(size, align).unwrap());
        }
    }

    fn create_stream(&self) -> Result<Arc<dyn Stream>> {
        let mut streams = self.0.streams.lock();
        streams.push(Backlog::default());
        Ok(Arc::new(LazyStream { driver: Arc::clone(&self.0), index: streams.len() - 1 }))
    }
}

#[derive(Clone)]
struct LazyStream {
    driver: Arc<Driver>,
    index: usize,
}

impl LazyStream {
    fn push(&self, work: Work) {
        self.driver.streams.lock()[self.index].work.push_back(work);
    }

    fn end(&self) -> Point {
        let backlog = &self.driver.streams.lock()[self.index];
        Point { stream: self.clone(), position: backlog.done + backlog.work.len() }
    }
}

impl Stream for LazyStream {
    unsafe fn enqueue(&self, operation: Operation) -> Result<()> {
        match operation {
            Operation::Copy { to, from, bytes } => {
                self.driver.copies.fetch_add(1, Relaxed);
                self.push(Work::Copy { to: to.expose_provenance(), from: from.expose_provenance(), bytes });
            }
            Operation::Fill { to, pattern, count } => {
                self.push(Work::Write { to: to.expose_provenance(), bytes: pattern.repeat(count) });
            }
            _ => return Err(Error::new(ErrorCode::FeatureNotSupported, "it only copies and fills")),
        }
        Ok(())
    }

    fn mark(&self, _: bool) -> Result<Arc<dyn Marker>> {
        self.driver.markers.fetch_add(1, Relaxed);
        Ok(Arc::new(self.end()))
    }

    fn follow(&self, marker: &Arc<dyn Marker>) -> Result<bool> {
        let point = (&**marker as &dyn Any).downcast_ref::<Point>();
        let point = point.filter(|point| Arc::ptr_eq(&point.stream.driver, &self.driver));
        Ok(point
            .map(|point| self.push(Work::Follow { stream: point.stream.index, position: point.position }))
            .is_some())
    }

    fn finish(&self) -> Result<()> {
        self.end().wait()
    }
}

struct Point {
    stream: LazyStream,
    position: usize,
}

impl Marker for Point {
    fn is_reached(&self) -> Result<bool> {
        Ok(self.stream.driver.streams.lock()[self.stream.index].done >= self.position)
    }

    fn wait(&self) -> Result<()> {
        advance(&mut self.stream.driver.streams.lock(), self.stream.index, self.position);
        Ok(())
    }

    fn nanoseconds(&self) -> Result<u64> {
        Err(Error::new(ErrorCode::Profiling, "it has no clock"))
    }
}
