//! Loaded images, and the launch of their kernels.

use super::context::Context;
use super::driver::{FunctionAttribute, Handle, JitOption};
use super::grid::Plan;
use crate::backend::{Function, Module, Shape};
use crate::error::{Error, ErrorCode, Result};
use resycl_image::gpu_abi::KernelLayout;
use resycl_image::{CompiledKernel, KernelKind};
use std::ffi::{CStr, CString, c_int, c_void};
use std::ptr;
use std::sync::{Arc, OnceLock};

const LOG_BYTES: usize = 16 << 10;

/// PTX that the driver has compiled for a context.
pub struct NativeModule {
    context: Context,
    handle: Handle,
}

impl NativeModule {
    pub fn load(context: Context, ptx: &CStr, max_registers: Option<u32>) -> Result<Self> {
        let mut log = vec![0_u8; LOG_BYTES];
        let mut options = vec![JitOption::ErrorLog, JitOption::ErrorLogSize];
        let mut values = vec![log.as_mut_ptr().cast::<c_void>(), ptr::without_provenance_mut(LOG_BYTES - 1)];
        if let Some(registers) = max_registers {
            options.push(JitOption::MaxRegisters);
            values.push(ptr::without_provenance_mut(registers as usize));
        }
        let mut handle = Handle::default();
        // SAFETY: there is a value for each option, and the log has the given size.
        let outcome = context.call(|driver| unsafe {
            driver.load_module(
                &mut handle,
                ptx.as_ptr(),
                options.len() as u32,
                options.as_mut_ptr(),
                values.as_mut_ptr(),
            )
        });
        let log = CStr::from_bytes_until_nul(&log).unwrap_or_default();
        outcome.map_err(|failure| failure.with_details(&log.to_string_lossy()))?;
        Ok(Self { context, handle })
    }

    /// A kernel, which is valid while this module lives.
    pub fn function(&self, symbol: &CStr) -> Result<Handle> {
        // SAFETY: the module is loaded.
        self.context.output(|driver, function| unsafe { driver.find_function(function, self.handle, symbol.as_ptr()) })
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
        self.context.call(|driver| unsafe {
            driver.set_function_attribute(handle, FunctionAttribute::MaxDynamicSharedBytes, shared_bytes as c_int)
        })?;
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

/// Kernels are first compiled with all the registers they like, which may be too many for a large work-group. The
/// first such launch compiles the image again with few enough, so that every kernel takes the largest work-group.
pub struct GpuModule {
    ptx: CString,
    fastest: NativeModule,
    for_large_groups: OnceLock<Result<NativeModule>>,
}

impl GpuModule {
    pub fn load(context: Context, image: &[u8]) -> Result<Self> {
        let ptx = CString::new(image).map_err(|_| Error::new(ErrorCode::Build, "the NVIDIA image is not PTX"))?;
        let fastest = NativeModule::load(context, &ptx, None)?;
        Ok(Self { ptx, fastest, for_large_groups: OnceLock::new() })
    }

    fn for_large_groups(&self) -> Result<&NativeModule> {
        let context = self.fastest.context;
        let registers = context.facts.registers_per_block / context.facts.max_block_threads;
        let module = self.for_large_groups.get_or_init(|| NativeModule::load(context, &self.ptx, Some(registers)));
        module.as_ref().map_err(Error::clone)
    }
}

impl Module for GpuModule {
    fn function(self: Arc<Self>, kernel: &CompiledKernel, kind: KernelKind) -> Result<Arc<dyn Function>> {
        let symbol = CString::new(kernel.symbol.as_str()).unwrap_or_default();
        Ok(Arc::new(GpuFunction {
            fastest: self.fastest.entry(&symbol)?,
            for_large_groups: OnceLock::new(),
            module: self,
            symbol,
            kind,
            argument_bytes: kernel.arguments.size as usize,
            layout: kernel.gpu.unwrap_or_default(),
        }))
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
}

impl GpuFunction {
    /// # Safety
    /// The stream is of this function's context, and the addresses among the arguments outlive the launch.
    pub unsafe fn launch(&self, stream: Handle, shape: &Shape, arguments: &[u8]) -> Result<()> {
        if arguments.len() < self.argument_bytes {
            return Err(Error::new(ErrorCode::KernelArgument, "the launch has fewer argument bytes than its kernel"));
        }
        let arguments = if arguments.is_empty() { &[0] } else { arguments };
        let context = &self.module.fastest.context;
        let plan = Plan::new(self.kind, self.layout, shape, &context.facts.grid);
        let [width, height, depth] = plan.block;
        let function = self.entry_for(width * height * depth)?.handle;
        for ([x, y, z], launch) in plan.grids() {
            let parameters = [arguments.as_ptr().cast(), ptr::from_ref(&launch).cast()];
            // SAFETY: these are the two parameters of every kernel, and the driver copies them before it returns.
            context.call(|driver| unsafe {
                let shared = shape.local_bytes;
                driver.launch(function, x, y, z, width, height, depth, shared, stream, parameters.as_ptr(), ptr::null())
            })?;
        }
        Ok(())
    }

    fn entry_for(&self, threads: u32) -> Result<Entry> {
        if threads <= self.fastest.max_threads {
            return Ok(self.fastest);
        }
        self.for_large_groups.get_or_init(|| self.module.for_large_groups()?.entry(&self.symbol)).clone()
    }
}

impl Function for GpuFunction {
    fn max_group_size(&self) -> u64 {
        self.module.fastest.context.facts.max_block_threads.into()
    }

    fn private_bytes(&self) -> u64 {
        self.fastest.private_bytes.into()
    }
}
