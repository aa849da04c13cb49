//! Loading code objects, and launching their kernels.

use super::{Out, Status, answer, device};
use crate::code::{self, Code, Kernel, Symbols};
use crate::dispatch::{Dispatch, Shape};
use crate::stream::Stream;
use crate::{allocation, gpu};
use object::LittleEndian;
use object::elf::FileHeader64;
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::slice;
use std::sync::Arc;

pub struct Module {
    code: Arc<Code>,
    functions: Vec<Function>,
    symbols: Symbols,
}

pub struct Function(Arc<Kernel>);

/// HIP is not told an image's size, and finds it from the section headers at its end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipModuleLoadData(module: Out<Box<Module>>, image: *const u8) -> Status {
    let header = unsafe { image.cast::<FileHeader64<LittleEndian>>().read_unaligned() };
    if header.e_ident.magic != object::elf::ELFMAG {
        return Status::NoBinaryForGpu.because("the image is not an ELF file");
    }
    let table = usize::from(header.e_shnum.get(LittleEndian)) * usize::from(header.e_shentsize.get(LittleEndian));
    let file = unsafe { slice::from_raw_parts(image, header.e_shoff.get(LittleEndian) as usize + table) };
    let loaded = code::load(device::current(), file).map(|(code, kernels, symbols)| {
        Box::new(Module { code, functions: kernels.into_iter().map(Arc::new).map(Function).collect(), symbols })
    });
    answer(module, loaded.map_err(|error| Status::NoBinaryForGpu.because(error)))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipModuleUnload(module: Box<Module>) -> Status {
    allocation::withdraw(module.code.image.start());
    Status::Success
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipModuleGetFunction<'a>(
    function: Out<&'a Function>,
    module: &'a Module,
    name: *const c_char,
) -> Status {
    let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
    answer(function, module.functions.iter().find(|function| function.0.metadata.name == name).ok_or(Status::NotFound))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipModuleGetGlobal(
    address: Out<u64>,
    bytes: Out<usize>,
    module: &Module,
    name: *const c_char,
) -> Status {
    let symbol = module.symbols.get(&*unsafe { CStr::from_ptr(name) }.to_string_lossy());
    let Some(&(start, size)) = symbol else { return Status::NotFound };
    bytes.write(size);
    answer(address, Ok(start))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipFuncGetAttribute(value: Out<u32>, attribute: c_uint, Function(kernel): &Function) -> Status {
    let found = match attribute {
        0 => Ok(kernel.metadata.max_threads),
        1 => Ok(kernel.descriptor.local_bytes),
        3 => Ok(kernel.descriptor.private_bytes),
        4 => Ok(kernel.descriptor.vector_registers as u32),
        _ => Err(Status::InvalidValue.because(format_args!("function attribute {attribute} is not emulated"))),
    };
    answer(value, found)
}

#[unsafe(no_mangle)]
pub extern "C" fn hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
    groups: Out<u32>,
    Function(kernel): &Function,
    threads: c_int,
    local_bytes: usize,
) -> Status {
    let local_bytes = kernel.descriptor.local_bytes.saturating_add(local_bytes.try_into().unwrap_or(u32::MAX));
    answer(groups, Ok(gpu::groups_per_compute_unit(threads as u32, local_bytes)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipModuleLaunchKernel(
    Function(kernel): &Function,
    grid_x: c_uint,
    grid_y: c_uint,
    grid_z: c_uint,
    block_x: c_uint,
    block_y: c_uint,
    block_z: c_uint,
    dynamic_local_bytes: c_uint,
    stream: &Stream,
    parameters: *const *const u8,
    extra: *const c_void,
) -> Status {
    if !extra.is_null() {
        return Status::InvalidValue.because("arguments in `extra` are not emulated");
    }
    if stream.gpu != kernel.code.gpu {
        return Status::InvalidHandle.because("the kernel and the stream are on different GPUs");
    }
    let shape =
        Shape { groups: [grid_x, grid_y, grid_z], group_size: [block_x, block_y, block_z], dynamic_local_bytes };
    let parameter = |index, size| unsafe { slice::from_raw_parts(*parameters.add(index), size) };
    match Dispatch::new(kernel.clone(), shape, parameter) {
        Ok(dispatch) => stream.submit(move || dispatch.run()),
        Err(error) => return Status::InvalidConfiguration.because(error),
    };
    Status::Success
}
