//! Loaded images, and the launch of their kernels.

use super::context::Context;
use super::driver::{Calls, FunctionAttribute, Handle, Outcome};
use super::grid::Plan;
use super::messages::Strings;
use crate::backend::{Function, Module, Shape};
use crate::error::{Error, ErrorCode, Result};
use resycl_image::gpu_abi::{self, KernelLayout, Launch};
use resycl_image::{CompiledKernel, KernelKind};
use std::ffi::{CStr, CString, c_int, c_void};
use std::ptr;
use std::sync::{Arc, OnceLock};

/// An image that the driver has loaded in a context.
pub struct NativeModule {
    context: Context,
    handle: Handle,
}

impl NativeModule {
    /// The image is followed by a zero byte.
    pub fn load(context: Context, image: &[u8], max_registers: Option<u32>) -> Result<Self> {
        context.enter()?;
        Ok(Self { context, handle: context.vendor.load(image, max_registers)? })
    }

    /// A kernel, which is valid while this module lives.
    pub fn function(&self, symbol: &CStr) -> Result<Handle> {
        // SAFETY: the module is loaded.
        self.context.output(|driver, function| unsafe { driver.find_function(function, self.handle, symbol.as_ptr()) })
    }

    fn address_of(&self, symbol: &CStr) -> Result<u64> {
        // SAFETY: the module is loaded.
        self.context
            .output(|driver, start| unsafe { driver.find_variable(start, &mut 0, self.handle, symbol.as_ptr()) })
    }

    /// A kernel that may use all of a block's shared memory.
    fn entry(&self, symbol: &CStr) -> Result<Entry> {
        let handle = self.function(symbol)?;
        // SAFETY, for both calls: the function is loaded.
        let attribute = |name| {
            let value = self.context.output(|driver, value| unsafe { driver.function_attribute(value, name, handle) });
            value.map(c_int::unsigned_abs)
        };
        let shared_bytes = self.context.facts.shared_bytes_per_block - attribute(FunctionAttribute::StaticSharedBytes)?;
        unsafe { self.context.vendor.allow_shared_memory(handle, shared_bytes) }?;
        Ok(Entry {
            handle,
            max_threads: attribute(FunctionAttribute::MaxThreadsPerBlock)?,
            private_bytes: attribute(FunctionAttribute::PrivateBytes)?,
        })
    }
}

impl Drop for NativeModule {
    fn drop(&mut self) {
        // SAFETY: whoever holds one of its functions also holds the module.
        self.context.release(|driver| unsafe { driver.unload_module(self.handle) });
    }
}

#[derive(Clone, Copy)]
struct Entry {
    handle: Handle,
    max_threads: u32,
    private_bytes: u32,
}

/// A driver that compiles the image first gives kernels all the registers they like, which may be too many for a large
/// work-group. The first such launch compiles it again with few enough, so that every kernel takes the largest one.
pub struct GpuModule {
    fastest: NativeModule,
    for_large_groups: OnceLock<Result<NativeModule>>,
    strings: OnceLock<Result<Arc<Strings>>>,
    /// HIP reads it for as long as the module is loaded, so it is dropped last.
    image: Vec<u8>,
}

impl GpuModule {
    pub fn load(context: Context, image: &[u8]) -> Result<Self> {
        let image = [image, &[0]].concat();
        let fastest = NativeModule::load(context, &image, None)?;
        Ok(Self { fastest, for_large_groups: OnceLock::new(), strings: OnceLock::new(), image })
    }

    fn for_large_groups(&self, registers_per_block: u32) -> Result<&NativeModule> {
        let context = self.fastest.context;
        let registers = registers_per_block / context.facts.max_block_threads;
        let module = self.for_large_groups.get_or_init(|| NativeModule::load(context, &self.image, Some(registers)));
        module.as_ref().map_err(Error::clone)
    }

    fn strings(&self) -> Result<Arc<Strings>> {
        let anchor = CString::new(gpu_abi::ANCHOR).unwrap_or_default();
        self.strings.get_or_init(|| Strings::of(&self.image, self.fastest.address_of(&anchor)?).map(Arc::new)).clone()
    }
}

impl Module for GpuModule {
    fn function(self: Arc<Self>, kernel: &CompiledKernel, kind: KernelKind) -> Result<Arc<dyn Function>> {
        let symbol = CString::new(kernel.symbol.as_str()).unwrap_or_default();
        let layout = kernel.gpu.unwrap_or_default();
        Ok(Arc::new(GpuFunction {
            fastest: self.fastest.entry(&symbol)?,
            for_large_groups: OnceLock::new(),
            strings: layout.writes_messages.then(|| self.strings()).transpose()?,
            module: self,
            symbol,
            kind,
            argument_bytes: kernel.arguments.size as usize,
            layout,
        }))
    }
}

/// One launch, as a driver takes it.
pub struct Grid {
    pub function: Handle,
    pub blocks: [u32; 3],
    pub threads: [u32; 3],
    pub shared_bytes: u32,
    pub stream: Handle,
    /// The driver copies their values before it returns.
    pub parameters: [*const c_void; 2],
}

impl Grid {
    /// # Safety
    /// The function's context is current, the stream is of it, and the parameters are the function's.
    pub unsafe fn launch(&self, calls: &Calls) -> Outcome {
        let Self { function, blocks: [x, y, z], threads: [width, height, depth], shared_bytes, stream, .. } = *self;
        let parameters = self.parameters.as_ptr();
        unsafe { calls.launch(function, x, y, z, width, height, depth, shared_bytes, stream, parameters, ptr::null()) }
    }
}

pub struct GpuFunction {
    module: Arc<GpuModule>,
    symbol: CString,
    kind: KernelKind,
    argument_bytes: usize,
    layout: KernelLayout,
    fastest: Entry,
    for_large_groups: OnceLock<Result<Entry>>,
    strings: Option<Arc<Strings>>,
}

impl GpuFunction {
    /// Present if the kernel needs a message buffer.
    pub fn message_strings(&self) -> Option<&Arc<Strings>> {
        self.strings.as_ref()
    }

    /// # Safety
    /// This function's context is current, the stream is of it, and the addresses outlive the launch.
    pub unsafe fn launch(&self, stream: Handle, shape: &Shape, arguments: &[u8], messages: u64) -> Result<()> {
        if arguments.len() < self.argument_bytes {
            return Err(Error::new(ErrorCode::KernelArgument, "the launch has fewer argument bytes than its kernel"));
        }
        let arguments = if arguments.is_empty() { &[0] } else { arguments };
        let context = self.context();
        let plan = Plan::new(self.kind, self.layout, shape, &context.facts.grid);
        let function = self.entry_for(plan.block.iter().product())?.handle;
        for (blocks, launch) in plan.grids() {
            let launch = Launch { messages, ..launch };
            let parameters = [arguments.as_ptr().cast(), ptr::from_ref(&launch).cast()];
            let grid =
                Grid { function, blocks, threads: plan.block, shared_bytes: shape.local_bytes, stream, parameters };
            // SAFETY: these are the two parameters of every kernel.
            if shape.cooperative {
                unsafe { context.vendor.launch_together(&grid) }?;
            } else if self.layout.awaits_predecessor {
                unsafe { context.vendor.launch_early(&grid, context.calls) }?;
            } else {
                unsafe { grid.launch(context.calls) }?;
            }
        }
        Ok(())
    }

    fn context(&self) -> &Context {
        &self.module.fastest.context
    }

    fn entry_for(&self, threads: u32) -> Result<Entry> {
        match self.context().facts.registers_per_block {
            Some(registers) if threads > self.fastest.max_threads => {
                let entry = || self.module.for_large_groups(registers)?.entry(&self.symbol);
                self.for_large_groups.get_or_init(entry).clone()
            }
            _ => Ok(self.fastest),
        }
    }
}

impl Function for GpuFunction {
    fn max_group_size(&self) -> u64 {
        self.context().facts.max_block_threads.into()
    }

    fn private_bytes(&self) -> u64 {
        self.fastest.private_bytes.into()
    }

    fn max_resident_groups(&self, group_size: u64, local_bytes: u32) -> Result<u64> {
        let context = self.context();
        if group_size > self.max_group_size() || local_bytes > context.facts.shared_bytes_per_block {
            return Ok(0);
        }
        let function = self.entry_for(group_size as u32)?.handle;
        // SAFETY: the function is loaded.
        let occupancy = context.output(|driver, blocks| unsafe {
            driver.occupancy(blocks, function, group_size as c_int, local_bytes as usize)
        })?;
        let blocks = context.vendor.blocks_together(occupancy.unsigned_abs());
        Ok(u64::from(blocks) * u64::from(context.facts.grid.multiprocessors))
    }
}
