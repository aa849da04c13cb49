//! Calling the kernels of CPU images.

use super::shared_object::SharedObject;
use super::stepwise::StepwiseKernel;
use super::team::{Pace, Team};
use super::{hooks, machine};
use crate::backend::{Function, Module, Shape};
use crate::error::{Error, ErrorCode, Result};
use resycl_image::cpu_abi::{Entry, KernelLayout, Launch, MAX_GROUP_SIZE, SCRATCH_ALIGN};
use resycl_image::{CompiledKernel, KernelKind};
use smallvec::SmallVec;
use std::arch::asm;
use std::cell::Cell;
use std::sync::Arc;

impl Module for SharedObject {
    fn function(self: Arc<Self>, kernel: &CompiledKernel, kind: KernelKind) -> Result<Arc<dyn Function>> {
        let missing = || Error::new(ErrorCode::Build, format!("a CPU image lacks the kernel {}", kernel.symbol));
        let stepwise = kernel
            .stepwise
            .map(|layout| StepwiseKernel::find(&self, kernel, layout).ok_or_else(missing))
            .transpose()?;
        // SAFETY: an image exports each kernel as an `Entry`, which stays valid while the module is kept.
        let entry = *unsafe { self.0.get::<Entry>(kernel.symbol.as_bytes()) }.map_err(|_| missing())?;
        let layout = kernel.cpu.filter(|layout| layout.lanes != 0).ok_or_else(missing)?;
        let argument_align = kernel.arguments.align.max(1) as usize;
        Ok(Arc::new(CpuKernel { entry, kind, layout, argument_align, pace: Pace::unknown(), stepwise, module: self }))
    }
}

pub struct CpuKernel {
    entry: Entry,
    kind: KernelKind,
    layout: KernelLayout,
    argument_align: usize,
    pace: Pace,
    /// With this, `entry` has another type and is not called.
    stepwise: Option<StepwiseKernel>,
    module: Arc<SharedObject>,
}

impl Function for CpuKernel {
    fn max_group_size(&self) -> u64 {
        MAX_GROUP_SIZE
    }

    fn with_guards(&self, guards: Vec<usize>) -> Option<Arc<dyn Function>> {
        let stepwise = Some(StepwiseKernel { guards, ..*self.stepwise.as_ref()? });
        Some(Arc::new(Self { stepwise, pace: Pace::unknown(), module: Arc::clone(&self.module), ..*self }))
    }

    fn max_resident_groups(&self, _group_size: u64, _local_bytes: u32) -> Result<u64> {
        if self.stepwise.is_some() {
            return Ok(1);
        }
        Ok(std::thread::available_parallelism().map_or(1, |cores| cores.get() as u64))
    }

    fn private_bytes(&self) -> u64 {
        self.layout.state_bytes([1; 3]).div_ceil(self.layout.lanes.into())
    }
}

impl CpuKernel {
    pub fn run(&self, team: &Team, shape: &Shape, arguments: &[u8]) {
        let Shape { global_size, local_size, local_bytes, .. } = *shape;
        let group_count = std::array::from_fn(|axis| global_size[axis] / local_size[axis]);
        let state_bytes = self.layout.state_bytes(local_size);
        let launch = Launch {
            global_size,
            local_size,
            group_count,
            local_bytes: local_bytes.into(),
            state_bytes,
            streaming_element_bytes: streaming_element_bytes(global_size.iter().product()),
            print: hooks::print,
            fail_assertion: hooks::fail_assertion,
        };

        let mut storage = SmallVec::<[u8; 256]>::from_elem(0, arguments.len() + self.argument_align);
        let start = storage.as_ptr().align_offset(self.argument_align);
        storage[start..][..arguments.len()].copy_from_slice(arguments);
        let arguments = &storage[start..];
        if let Some(stepwise) = &self.stepwise {
            let _environment = StandardFloats::enter();
            return stepwise.run(shape, arguments);
        }

        let local_bytes = (local_bytes as usize).next_multiple_of(SCRATCH_ALIGN);
        let scratch_bytes = local_bytes + state_bytes as usize;
        let granule = if self.kind == KernelKind::Range {
            self.layout.lanes.into()
        } else {
            self.layout.group_granule(local_size[0])
        };
        let work = |first, end| {
            let _environment = StandardFloats::enter();
            // SAFETY: the call follows `Entry`, and the program answers for what its kernel does.
            with_scratch(scratch_bytes, |local| unsafe {
                (self.entry)(arguments.as_ptr(), &launch, first, end, local, local.add(local_bytes))
            });
        };
        if shape.cooperative {
            return super::pool::run_side_by_side(group_count.iter().product(), &|group| work(group, group + 1));
        }
        team.run(group_count.iter().product(), granule, &self.pace, &work);
    }
}

fn streaming_element_bytes(work_items: u64) -> u64 {
    // Short programs need not learn the size of the caches.
    const FEW_ITEMS: u64 = 1 << 18;
    if work_items < FEW_ITEMS { u64::MAX } else { machine::CACHED_BYTES.div_ceil(work_items) }
}

thread_local! {
    static SCRATCH: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// A thread's first use of its scratch memory takes the dynamic loader's lock. A worker gets that over with before it
/// takes any work, since a library's constructor may hold the lock while it waits for a kernel.
pub fn prepare_thread() {
    SCRATCH.take();
}

/// Lends uninitialised memory. A thread that is ending has no store of its own, and allocates each time.
fn with_scratch(bytes: usize, body: impl FnOnce(*mut u8)) {
    let mut scratch = SCRATCH.try_with(Cell::take).unwrap_or_default();
    scratch.reserve(bytes + SCRATCH_ALIGN);
    body(scratch.as_mut_ptr().map_addr(|address| address.next_multiple_of(SCRATCH_ALIGN)));
    let _ = SCRATCH.try_with(|store| store.set(scratch));
}

/// Keeps the host's rounding mode, traps and flushing of denormals away from a kernel that borrows its thread.
struct StandardFloats {
    saved: u32,
}

impl StandardFloats {
    const DEFAULT_CONTROL: u32 = 0x1f80;
    const STATUS_FLAGS: u32 = 0x3f;

    fn enter() -> Option<Self> {
        let mut saved = 0u32;
        // SAFETY: this only writes `saved`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &mut saved, options(nostack, preserves_flags)) };
        (saved & !Self::STATUS_FLAGS != Self::DEFAULT_CONTROL).then(|| {
            Self::set(Self::DEFAULT_CONTROL);
            Self { saved }
        })
    }

    fn set(control: u32) {
        // SAFETY: the value is the default one, or the one that the thread had.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &control, options(nostack, readonly)) };
    }
}

impl Drop for StandardFloats {
    fn drop(&mut self) {
        Self::set(self.saved);
    }
}
