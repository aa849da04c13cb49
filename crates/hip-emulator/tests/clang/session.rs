//! Builds a file for an emulated GPU, and runs its kernels through HIP's interface.

use resycl_hip_emulator::api::module::{self, Module};
use resycl_hip_emulator::api::stream::{self, Stream};
use resycl_hip_emulator::api::{Status, device, memory};
use std::ffi::CString;
use std::mem::MaybeUninit;
use std::path::Path;
use std::process::Command;
use std::ptr::{self, null};
use tempfile::NamedTempFile;

pub struct Variant {
    pub device: i32,
    pub flags: &'static str,
    pub lanes: u64,
}

pub const VARIANTS: [Variant; 3] = [
    Variant { device: 0, flags: "-mcpu=gfx1030", lanes: 32 },
    Variant { device: 0, flags: "-mcpu=gfx1030 -mwavefrontsize64", lanes: 64 },
    Variant { device: 1, flags: "-mcpu=gfx90c", lanes: 64 },
];

/// Clang also emits each kernel as a function that nothing calls, and LLVM warns of the local memory in that.
pub const OPENCL: &str = "-cl-std=CL2.0 -w";

pub fn compile(file: &str, flags: &str) -> NamedTempFile {
    let (source, output) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/clang").join(file), NamedTempFile::new());
    let output = output.unwrap();
    let mut clang = Command::new("clang-22");
    clang.args(flags.split(' ')).arg("-ffp-contract=off").arg(source).arg("-o").arg(output.path());
    assert!(clang.status().unwrap().success(), "{clang:?}");
    output
}

pub fn code_object(file: &str, flags: &str) -> Vec<u8> {
    std::fs::read(compile(file, &format!("--target=amdgcn-amd-amdhsa -nogpulib -nostdlib {flags}"))).unwrap()
}

#[track_caller]
fn output<T>(call: impl FnOnce(&mut MaybeUninit<T>) -> Status) -> T {
    let mut value = MaybeUninit::uninit();
    assert_eq!(call(&mut value), Status::Success);
    unsafe { value.assume_init() }
}

pub struct Session {
    module: Box<Module>,
    pub uses_host_memory: bool,
}

impl Session {
    pub fn new(variant: &Variant, file: &str, flags: &str) -> Self {
        let image = code_object(file, &format!("{} {flags}", variant.flags));
        assert_eq!(device::hipSetDevice(variant.device), Status::Success);
        let module = output(|module| unsafe { module::hipModuleLoadData(module, image.as_ptr()) });
        Self { module, uses_host_memory: false }
    }

    /// Runs `kernel(global ulong *data)`, and returns the new data or why the kernel stopped.
    pub fn run(&self, kernel: &str, groups: [u32; 3], size: [u32; 3], data: &[u64]) -> Result<Vec<u64>, String> {
        let name = CString::new(kernel).unwrap();
        let function =
            output(|function| unsafe { module::hipModuleGetFunction(function, &self.module, name.as_ptr()) });
        let handle = output(|stream| stream::hipStreamCreateWithPriority(stream, 0, 0));
        let stream: &Stream = unsafe { &*handle };
        let (mut data, bytes) = (data.to_vec(), size_of_val(data));
        let on_host = data.as_mut_ptr().expose_provenance() as u64;
        let on_gpu = output(|start| match self.uses_host_memory {
            true => memory::hipHostMalloc(start, bytes, 0),
            false => memory::hipMalloc(start, bytes),
        });
        let ([x, y, z], [width, height, depth], parameters) = (groups, size, [ptr::from_ref(&on_gpu).cast()]);
        let statuses = unsafe {
            [
                memory::hipMemcpyAsync(on_gpu, on_host, bytes, 4, stream),
                module::hipModuleLaunchKernel(
                    function,
                    x,
                    y,
                    z,
                    width,
                    height,
                    depth,
                    0,
                    stream,
                    &parameters[0],
                    null(),
                ),
                memory::hipMemcpyAsync(on_host, on_gpu, bytes, 4, stream),
                memory::hipFree(on_gpu),
            ]
        };
        let fault = stream.fault().map(String::from);
        assert_eq!(stream::hipStreamSynchronize(stream) == Status::LaunchFailure, fault.is_some());
        assert_eq!(unsafe { stream::hipStreamDestroy(handle) }, Status::Success);
        match statuses.into_iter().find(|&status| status != Status::Success) {
            Some(refusal) => Err(format!("{refusal:?}")),
            None => fault.map_or(Ok(data), Err),
        }
    }
}
