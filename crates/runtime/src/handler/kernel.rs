//! A command group's kernel, and the memory and constants that go with it.

use super::Handler;
use crate::allocation::{Address, Allocation};
use crate::backend::MemoryKind;
use crate::bundle::Bundle;
use crate::error::{Error, ErrorCode, Result};
use crate::graph::{NodeType, RecordedLaunch};
use crate::program::{self, Arguments, Executable, Geometry, KernelRecord, SpecializationConstants};
use crate::queue::Queue;
use crate::schedule::{COUNTER_BYTES, SCRATCH_ALIGN, Step};
use resycl_image::KernelKind;
use resycl_image::stepwise_abi::GUARD_BYTES;
use std::ffi::c_void;
use std::sync::Arc;

/// The sizes of a launch by axis: axis 0 is SYCL's last dimension, and unused axes are 1.
#[repr(C)]
pub struct LaunchSize {
    pub dimensions: u32,
    pub global_size: [u64; 3],
    pub local_size: [u64; 3],
}

impl LaunchSize {
    /// For `auto_range`: a work-group that divides the range, with rows as long as they can be.
    pub(super) fn choose_local_size(&mut self) {
        // Every kernel can have so many on every device.
        let mut room = 256;
        for ((local, global), limit) in self.local_size.iter_mut().zip(self.global_size).zip([256, 256, 64]) {
            *local = (1..=room.min(limit)).rev().find(|&size| global.is_multiple_of(size)).unwrap_or(1);
            room /= *local;
        }
    }
}

#[derive(Default)]
pub struct Kernel {
    launched: Option<(&'static KernelRecord, &'static Executable)>,
    geometry: Option<Geometry>,
    needs_root_sync: bool,
    local_bytes: usize,
    /// Where the gaps between local accessors start, under AddressSanitizer.
    guards: Vec<usize>,
    scratch_bytes: usize,
    constants: SpecializationConstants,
    bundle: Option<Arc<Bundle>>,
}

impl Kernel {
    /// Constants and a bundle may be given after the kernel, so this comes last.
    pub fn bind(&mut self, queue: &Queue, steps: &mut [Step]) -> Result<()> {
        let (Some((record, executable)), [Step::Launch { function, arguments, .. }]) = (self.launched, steps) else {
            return Ok(());
        };
        if let Some(bundle) = &self.bundle {
            self.constants = bundle.constants_for(record, queue.device())?;
        }
        if !self.guards.is_empty() && executable.kernel().kind == KernelKind::NdRange {
            let guarded = function.with_guards(self.guards.iter().map(|start| self.local_bytes - start).collect());
            *function = guarded.unwrap_or_else(|| Arc::clone(function));
        }
        crate::timeline::name_kernel(function, &executable.kernel().name);
        executable.bind(arguments, queue.context(), &self.constants)
    }

    pub fn recorded(&self) -> Option<RecordedLaunch> {
        Some(RecordedLaunch {
            executable: self.launched?.1,
            geometry: self.geometry?,
            is_resizable: self.scratch_bytes == 0,
        })
    }

    pub fn executable(&self) -> Option<&'static Executable> {
        Some(self.launched?.1)
    }

    fn constants(&mut self) -> Result<&mut SpecializationConstants> {
        if self.bundle.is_some() {
            return Err(invalid(
                "a command group that uses a kernel bundle takes its specialization constants from it",
            ));
        }
        Ok(&mut self.constants)
    }
}

fn invalid(reason: &str) -> Error {
    Error::new(ErrorCode::Invalid, reason)
}

/// Takes `bytes` from the end of a block of `used` bytes, and returns their offset.
fn reserve(used: &mut usize, bytes: usize, align: usize) -> Result<usize> {
    let overflow = || Error::new(ErrorCode::MemoryAllocation, format!("cannot give a kernel {bytes} more bytes"));
    let offset = used.checked_next_multiple_of(align).ok_or_else(overflow)?;
    *used = offset.checked_add(bytes).ok_or_else(overflow)?;
    Ok(offset)
}

impl Handler {
    pub fn set_kernel(
        &mut self,
        record: Option<&'static KernelRecord>,
        size: &LaunchSize,
        closure: &[u8],
    ) -> Result<()> {
        self.end_capture()?;
        self.begin_command(NodeType::Kernel)?;
        let executable = program::resolve(record, self.queue.device())?;
        let has_groups = executable.kernel().kind == KernelKind::NdRange;
        if self.capture.has_local_accessor && !has_groups {
            let name = &executable.kernel().name;
            let reason = format!("the kernel `{name}` captures a local accessor, so it needs an nd_range");
            return Err(Error::new(ErrorCode::KernelArgument, reason));
        }
        let &LaunchSize { dimensions, global_size, local_size } = size;
        let local_bytes = if has_groups { self.kernel.local_bytes as u64 } else { 0 };
        let needs_root_sync = self.kernel.needs_root_sync;
        let geometry = Geometry { dimensions, global_size, local_size, local_bytes, needs_root_sync };
        let shape = executable.shape(&geometry)?;
        self.kernel.geometry = Some(geometry);
        if let (Some(bundle), Some(record)) = (&self.kernel.bundle, record) {
            bundle.constants_for(record, self.queue.device())?;
        }
        self.kernel.launched = record.zip(Some(executable));
        if let Some(shape) = shape {
            let (function, arguments) = (Arc::clone(executable.function()), Arguments::from_slice(closure));
            self.submission.steps.push(Step::Launch { function, shape, arguments });
        }
        Ok(())
    }

    /// A `sycl::kernel` comes without its function object, so only a kernel whose launch holds nothing can run so.
    pub fn set_kernel_object(
        &mut self,
        bundle: Arc<Bundle>,
        record: &'static KernelRecord,
        size: &LaunchSize,
    ) -> Result<()> {
        self.use_bundle(bundle)?;
        let kernel = program::resolve(Some(record), self.queue.device())?.kernel();
        if kernel.closure_size > 1 {
            let reason = format!(
                "a sycl::kernel object has no arguments for the kernel `{}`: call use_kernel_bundle and pass the \
                 function object instead",
                kernel.name
            );
            return Err(invalid(&reason));
        }
        self.set_kernel(Some(record), size, &[0])
    }

    pub fn local_memory(&mut self, bytes: usize, align: usize) -> Result<usize> {
        if self.kernel.local_bytes > 0 && crate::sanitizer::is_present() && self.queue.device().info().uses_host_memory
        {
            self.kernel.guards.push(reserve(&mut self.kernel.local_bytes, GUARD_BYTES, 1)?);
        }
        reserve(&mut self.kernel.local_bytes, bytes, align)
    }

    pub fn scratch(&mut self, bytes: usize) -> Result<Address> {
        let offset = reserve(&mut self.kernel.scratch_bytes, bytes, SCRATCH_ALIGN)?;
        if self.graphs.recording.is_some() {
            return self.node_memory(bytes);
        }
        Ok(self.queue.lane().stream.scratch(self.kernel.scratch_bytes)?.plus(offset))
    }

    /// [`COUNTER_BYTES`] of device memory.
    pub fn counters(&mut self) -> Result<Address> {
        if self.graphs.recording.is_none() {
            return self.queue.lane().stream.counter();
        }
        let counters = self.node_memory(COUNTER_BYTES)?;
        self.before.push(Step::zero(counters, COUNTER_BYTES));
        Ok(counters)
    }

    pub fn require_root_sync(&mut self) {
        self.kernel.needs_root_sync = true;
    }

    /// Kernels of different streams run side by side, so each stream has its own word for root barriers.
    pub(super) fn bind_root_barrier(&mut self) -> Result<()> {
        let Some(offset) = self.kernel.launched.and_then(|(_, executable)| executable.root_barrier()) else {
            return Ok(());
        };
        let address = self.counters()?.plus(size_of::<u32>()).0.expose_provenance().to_ne_bytes();
        if let [Step::Launch { arguments, .. }] = &mut self.submission.steps[..] {
            arguments[offset..][..address.len()].copy_from_slice(&address);
        }
        Ok(())
    }

    /// The memory of a `sycl::stream`: a count of bytes, and room for `capacity` of them.
    pub fn text_output(&mut self, capacity: usize) -> Result<Address> {
        const HEADER: usize = size_of::<u64>();
        let bytes = capacity.saturating_add(HEADER);
        let written = Allocation::new(self.queue.device(), MemoryKind::Device, bytes, SCRATCH_ALIGN)?;
        let copy = Allocation::on_heap(bytes, HEADER)?;
        // SAFETY: the allocation has this size. If the device fails, it stays empty.
        unsafe { copy.start().0.write_bytes(0, bytes) };
        let start = written.start();
        self.before.push(Step::zero(start, bytes));
        self.after.push(Step::Copy { to: copy.start(), from: start, bytes });
        self.host_part().keep(written);
        self.host_part().tasks.push(Box::new(move || {
            // SAFETY: the allocation is initialised and aligned, and the steps that write it are complete.
            let (count, records) = unsafe {
                let start = copy.start().0;
                (start.cast::<u64>().read() as usize, std::slice::from_raw_parts(start.add(HEADER), capacity))
            };
            crate::stream::print(&records[..count.min(capacity)], count > capacity);
            Ok(())
        }));
        Ok(start)
    }

    pub fn use_bundle(&mut self, bundle: Arc<Bundle>) -> Result<()> {
        if bundle.context() != self.queue.context() {
            return Err(invalid("the kernel bundle and the queue have different contexts"));
        }
        if !self.kernel.constants.is_empty() {
            return Err(invalid("a command group that sets a specialization constant cannot use a kernel bundle"));
        }
        self.kernel.bundle = Some(bundle);
        Ok(())
    }

    pub fn set_constant(&mut self, id: *const c_void, value: &[u8]) -> Result<()> {
        self.kernel.constants().map(|constants| constants.set(id, value))
    }

    /// `None` stands for the default value.
    pub fn constant(&mut self, id: *const c_void) -> Result<Option<&[u8]>> {
        Ok(self.kernel.constants()?.get(id))
    }
}
