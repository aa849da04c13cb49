//! SPIR-V modules, which the driver compiles when one of their kernels is first needed, and launches of those kernels.

use super::context::{Block, Context};
use super::device::Facts;
use super::driver::{Handle, NO_EVENTS, Reply};
use super::stream::Queue;
use crate::backend::gpu::grid::{Limits, Plan};
use crate::backend::gpu::messages::Strings;
use crate::backend::{Function, MemoryKind, Module, Shape};
use crate::error::{Error, ErrorCode, Result};
use parking_lot::Mutex;
use resycl_image::gpu_abi::{KernelLayout, Launch};
use resycl_image::spirv_abi::{Constants, WORD_BYTES};
use resycl_image::{CompiledKernel, KernelKind};
use smallvec::SmallVec;
use std::ffi::CString;
use std::ptr::{from_ref, null, null_mut};
use std::sync::{Arc, OnceLock};

const PROGRAM_BUILD_LOG: u32 = 0x1183;
const KERNEL_WORK_GROUP_SIZE: u32 = 0x11B0;
const KERNEL_PRIVATE_MEM_SIZE: u32 = 0x11B4;
/// Let a kernel follow pointers to host, device and shared memory that the driver is not told of.
const INDIRECT_ACCESS: [u32; 3] = [0x4200, 0x4201, 0x4202];

pub struct Program {
    device: &'static Facts,
    context: &'static Context,
    code: Vec<u8>,
    built: OnceLock<Result<Handle>>,
}

impl Program {
    pub fn new(device: &'static Facts, code: &[u8]) -> Result<Self> {
        Ok(Self { device, context: device.context()?, code: code.into(), built: OnceLock::new() })
    }

    fn build(&self) -> Result<Handle> {
        let (calls, device) = (self.context.calls, self.device.handle);
        let options = match self.device.description.can_round_division {
            true => c"-cl-std=CL3.0 -cl-fp32-correctly-rounded-divide-sqrt",
            false => c"-cl-std=CL3.0",
        };
        // SAFETY, for all calls: the handles are live, and each pointer has the length that goes with it.
        let program = unsafe { calls.create_program(self.context.handle, self.code.as_ptr(), self.code.len()) }?;
        let Err(failure) = (unsafe { calls.build(program, 1, &device, options.as_ptr(), 0, 0) }) else {
            return Ok(program);
        };
        let log = Reply::of(|room, text, size| unsafe {
            calls.build_info(program, device, PROGRAM_BUILD_LOG, room, text, size)
        });
        self.context.release(|calls| unsafe { calls.release_program(program) });
        let log = log.map(|log| log.text()).unwrap_or_default();
        Err(Error::new(ErrorCode::Build, format!("{}\n{log}", Error::from(failure)).trim_end()))
    }

    fn upload(&self, constants: &Constants) -> Result<(Block, Vec<u8>)> {
        let (size, align) = (size_of_val(&constants.words[..]), constants.align.max(1) as usize);
        let block = Block::new(self.context, self.device.handle, MemoryKind::Device, size, align)?;
        let bytes = constants.placed_at(block.start.0.addr() as u64);
        let queue = Queue::new(self.device)?;
        // SAFETY: both sides have this size, and outlive the wait.
        unsafe { queue.copy(block.start.0, bytes.as_ptr(), size) }?;
        queue.finish()?;
        Ok((block, bytes))
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        if let Some(&Ok(program)) = self.built.get() {
            // SAFETY: the program is live, and the driver keeps it for pending work.
            self.context.release(|calls| unsafe { calls.release_program(program) });
        }
    }
}

impl Module for Program {
    fn function(self: Arc<Self>, compiled: &CompiledKernel, kind: KernelKind) -> Result<Arc<dyn Function>> {
        let (context, device, spirv) =
            (self.device.context()?, self.device.handle, compiled.spirv.clone().unwrap_or_default());
        let program = self.built.get_or_init(|| self.build()).clone()?;
        let layout = compiled.gpu.unwrap_or_default();
        let constants = (!spirv.constants.words.is_empty()).then(|| self.upload(&spirv.constants)).transpose()?;
        let (constants, bytes) = constants.unzip();
        let address = constants.as_ref().map_or(null_mut(), |block| block.start.0);
        let name = CString::new(compiled.symbol.as_str()).unwrap_or_default();

        // SAFETY, for all calls: the handles are live, and no other thread has the kernel yet.
        let handle = unsafe { context.calls.create_kernel(program, name.as_ptr()) }?;
        let mut kernel = Kernel {
            handle: Mutex::new(handle),
            kind,
            layout,
            is_flattened: spirv.is_flattened,
            sub_group_size: compiled.sub_group_size,
            max_group_size: 0,
            private_bytes: 0,
            strings: layout
                .writes_messages
                .then(|| Strings::at_address(address.addr() as u64, bytes.unwrap_or_default()).into()),
            _constants: constants,
            program: self,
        };
        for option in INDIRECT_ACCESS {
            unsafe { context.calls.set_kernel_option(handle, option, size_of::<u32>(), &1) }?;
        }
        unsafe { context.memory.set_pointer_argument(handle, 2, address) }?;
        let ask = |name| {
            Reply::of(|room, value, size| unsafe { context.calls.kernel_info(handle, device, name, room, value, size) })
        };
        kernel.max_group_size = ask(KERNEL_WORK_GROUP_SIZE)?.number();
        kernel.private_bytes = ask(KERNEL_PRIVATE_MEM_SIZE)?.number();
        Ok(Arc::new(kernel))
    }
}

pub struct Kernel {
    /// It holds the arguments from when they are set until the launch is queued.
    handle: Mutex<Handle>,
    kind: KernelKind,
    layout: KernelLayout,
    is_flattened: bool,
    sub_group_size: u32,
    max_group_size: u64,
    private_bytes: u64,
    /// Present if the kernel writes messages.
    pub strings: Option<Arc<Strings>>,
    _constants: Option<Block>,
    program: Arc<Program>,
}

impl Kernel {
    /// # Safety
    /// The queue is of the kernel's device, and the addresses among the arguments outlive the launch.
    pub unsafe fn launch(&self, queue: Handle, shape: &Shape, arguments: &[u8], messages: u64) -> Result<()> {
        let (calls, info) = (self.program.context.calls, &self.program.device.description.info);
        let limits = Limits {
            // Some drivers count the groups of a launch, and the work-items along an axis, in 32 bits.
            grid: [1 << 24, 1 << 16, 1 << 16],
            threads_per_axis: i32::MAX as u64,
            block: info.max_local_size.map(|side| side as u32),
            warp: self.sub_group_size,
            multiprocessors: info.compute_units,
        };
        let plan = Plan::new(self.kind, self.layout, shape, &limits);
        let block = plan.block.map(u64::from);
        let block = if self.is_flattened { [block.iter().product(), 1, 1] } else { block };
        let mut padded = SmallVec::<[u8; 256]>::from_slice(arguments);
        padded.resize(arguments.len().max(1).next_multiple_of(WORD_BYTES), 0);

        let kernel = self.handle.lock();
        // SAFETY: these are the kernel's parameters, which the lock keeps other threads from setting.
        unsafe {
            calls.set_argument(*kernel, 0, padded.len(), padded.as_ptr())?;
            // OpenCL refuses an empty allocation.
            calls.set_argument(*kernel, 3, (shape.local_bytes as usize).max(WORD_BYTES), null())?;
            calls.set_argument(*kernel, 4, WORD_BYTES, u64::from(shape.local_bytes).to_ne_bytes().as_ptr())?;
            for (grid, launch) in plan.grids() {
                let launch = Launch { messages, ..launch };
                calls.set_argument(*kernel, 1, size_of::<Launch>(), from_ref(&launch).cast())?;
                let size = [0, 1, 2].map(|axis| u64::from(grid[axis]) * block[axis]);
                calls.launch(queue, *kernel, 3, null(), size.as_ptr(), block.as_ptr(), 0, NO_EVENTS, null_mut())?;
            }
        }
        Ok(())
    }
}

impl Function for Kernel {
    fn max_group_size(&self) -> u64 {
        self.max_group_size
    }

    fn private_bytes(&self) -> u64 {
        self.private_bytes
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        // SAFETY: the kernel is live, and the driver keeps it for pending work.
        self.program.context.release(|calls| unsafe { calls.release_kernel(*self.handle.lock()) });
    }
}
