//! Lowers kernels that are written as IR, and runs them.

mod program;
mod properties;
mod random;
mod reference;
mod text;

use super::{Cpu, Job};
use crate::target::{LibraryPaths, Lowering, PreparedKernel};
use resycl_image::cpu_abi::{Entry, KernelLayout, Launch, SCRATCH_ALIGN};
use resycl_image::{ArgumentLayout, CodeOptions, CompiledKernel, CpuLevel, Kernel, KernelKind};
use resycl_ir::{Context, Module};
use std::ffi::{c_char, c_void};

const DECLARATIONS: &str = "
    declare i64 @__resycl_global_id(i32)
    declare i64 @__resycl_global_size(i32)
    declare i64 @__resycl_local_id(i32)
    declare i64 @__resycl_local_size(i32)
    declare i64 @__resycl_group_id(i32)
    declare void @__resycl_group_barrier()
    declare i32 @__resycl_sub_group_size()
    declare i32 @__resycl_sub_group_id()
    declare i32 @__resycl_lane()
    declare i32 @__resycl_shuffle_32(i32, i32)
    declare i64 @__resycl_ballot(i1)
    declare ptr @__resycl_local_memory()";

/// A kernel whose arguments are two pointers, `%input` and `%output`.
struct Case<'a> {
    body: &'a str,
    kernel: Kernel,
    level: CpuLevel,
    lanes: Option<u32>,
}

struct Lowered {
    ir: String,
    image: Vec<u8>,
    compiled: CompiledKernel,
    kind: KernelKind,
}

/// The sizes of a launch on two axes.
#[derive(Clone, Copy, Debug)]
struct Grid {
    groups: [u64; 2],
    local: [u64; 2],
}

impl Grid {
    fn line(length: u64) -> Self {
        Self { groups: [length, 1], local: [1, 1] }
    }

    fn global(self) -> [u64; 2] {
        [0, 1].map(|axis| self.groups[axis] * self.local[axis])
    }
}

fn runnable_levels() -> Vec<CpuLevel> {
    let present = [true, is_x86_feature_detected!("avx2"), is_x86_feature_detected!("avx512vl")];
    CpuLevel::ALL.into_iter().zip(present).filter_map(|(level, is_present)| is_present.then_some(level)).collect()
}

impl<'a> Case<'a> {
    fn new(kind: KernelKind, body: &'a str) -> Self {
        let level = *runnable_levels().last().unwrap();
        Self { body, kernel: Kernel { kind, ..Kernel::default() }, level, lanes: None }
    }

    fn lower(&self) -> Lowered {
        let context = Context::new();
        let text = format!(
            "{DECLARATIONS}
            define void @kernel(ptr %arguments) {{
            entry:
                %input = load ptr, ptr %arguments
                %output_field = getelementptr ptr, ptr %arguments, i64 1
                %output = load ptr, ptr %output_field
                {}
            }}",
            self.body
        );
        let module = Module::parse_text(&context, &text).unwrap();
        let cpu = Cpu::new(self.level, &LibraryPaths::default()).unwrap();
        cpu.adopt(&module).unwrap();
        let arguments = ArgumentLayout { size: 16, align: 8, bindings: Vec::new() };
        let compiled = CompiledKernel { symbol: "kernel".into(), arguments, ..CompiledKernel::default() };
        let mut kernels =
            [PreparedKernel { function: module.function("kernel").unwrap(), source: &self.kernel, compiled }];
        let job = Job { cpu: &cpu, module: &module, machine: cpu.machine().unwrap(), options: &CodeOptions::default() };
        job.build_entries(&mut kernels, self.lanes).unwrap();
        let (ir, [PreparedKernel { compiled, .. }]) = (module.to_string(), kernels);
        Lowered { ir, image: job.link().unwrap(), compiled, kind: self.kernel.kind }
    }
}

unsafe extern "C" fn print(_: *const c_char, _: *const c_void) -> i32 {
    0
}

unsafe extern "C" fn fail_assertion(_: *const c_char, _: *const c_char, _: u32, _: *const c_char) -> ! {
    std::process::abort()
}

impl Lowered {
    fn layout(&self) -> KernelLayout {
        self.compiled.cpu.unwrap()
    }

    /// Runs a launch in two uneven parts.
    fn run(&self, grid: Grid, input: &[u32], output: &mut [u32]) {
        let count = if self.kind == KernelKind::NdRange { grid.groups } else { grid.global() }.iter().product::<u64>();
        self.run_parts(grid, &[0, count / 3, count], input, output);
    }

    fn run_parts(&self, grid: Grid, bounds: &[u64], input: &[u32], output: &mut [u32]) {
        let on_three_axes = |[x, y]: [u64; 2]| [x, y, 1];
        let local_size = on_three_axes(grid.local);
        let launch = Launch {
            global_size: on_three_axes(grid.global()),
            local_size,
            group_count: on_three_axes(grid.groups),
            local_bytes: 4096,
            state_bytes: self.layout().state_bytes(local_size),
            streaming_element_bytes: 4,
            print,
            fail_assertion,
        };
        let mut scratch = vec![0xa5u8; (launch.local_bytes + launch.state_bytes) as usize + SCRATCH_ALIGN];
        let padding = scratch.as_ptr().align_offset(SCRATCH_ALIGN);
        let (local, state) = scratch[padding..].split_at_mut(launch.local_bytes as usize);
        let arguments = [input.as_ptr(), output.as_mut_ptr().cast_const()];
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(file.path(), &self.image).unwrap();
        // SAFETY: the image follows `Entry`, and each test's kernel stays within its arrays.
        unsafe {
            let library = libloading::Library::new(file.path()).unwrap();
            let entry = library.get::<Entry>(b"kernel").unwrap();
            for part in bounds.windows(2) {
                entry(arguments.as_ptr().cast(), &launch, part[0], part[1], local.as_mut_ptr(), state.as_mut_ptr());
            }
        }
    }
}
