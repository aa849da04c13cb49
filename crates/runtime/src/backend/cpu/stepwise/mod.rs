//! Runs kernels that are built for a debugger or a checker: on one thread, in the order of their ids.

mod group;
mod item;

use super::shared_object::SharedObject;
use crate::allocation::Allocation;
use crate::backend::Shape;
use crate::sanitizer;
use corosensei::stack::DefaultStack;
use item::Launch;
use resycl_image::CompiledKernel;
use resycl_image::cpu_abi::SCRATCH_ALIGN;
use resycl_image::stepwise_abi::{Entry, GUARD_BYTES, HOOK, Hook, KernelLayout};

/// For what a kernel calls: math, `printf` and a sanitizer's report.
const CALLEES_STACK_BYTES: usize = 256 << 10;

pub struct StepwiseKernel {
    pub entry: Entry,
    pub layout: KernelLayout,
    pub sub_group_size: u32,
    /// Where gaps start, counted back from the end of local memory.
    pub guards: Vec<usize>,
}

impl StepwiseKernel {
    /// The result is valid while the image stays loaded.
    pub fn find(image: &SharedObject, kernel: &CompiledKernel, layout: KernelLayout) -> Option<Self> {
        // SAFETY: a stepwise image exports these with these types, and every writer gives the hook the same value.
        let entry = unsafe {
            image.0.get::<*mut Hook>(HOOK.as_bytes()).ok()?.write(item::hook);
            *image.0.get::<Entry>(kernel.symbol.as_bytes()).ok()?
        };
        Some(Self { entry, layout, sub_group_size: kernel.sub_group_size, guards: Vec::new() })
    }

    pub fn run(&self, shape: &Shape, arguments: &[u8]) {
        let local_bytes = shape.local_bytes as usize;
        let local = Allocation::on_heap(local_bytes, SCRATCH_ALIGN).unwrap_or_else(|error| stop(&error.to_string()));
        for &guard in &self.guards {
            sanitizer::set_forbidden(local.start().plus(local_bytes - guard).0, GUARD_BYTES, true);
        }
        let launch = Launch { kernel: self, shape: *shape, arguments, local: local.start().0 };
        let groups = points(launch.group_count());
        if self.layout.synchronises {
            let mut stacks = Vec::new();
            groups.for_each(|group| group::run(&launch, group, &mut stacks));
        } else {
            corosensei::on_stack(self.new_stack(), || {
                for group in groups {
                    points(shape.local_size).for_each(|local| launch.run_item(group, local, None));
                }
            });
        }
        sanitizer::set_forbidden(local.start().0, local_bytes, false);
    }

    fn stack_bytes(&self) -> usize {
        self.layout.frame_bytes as usize + CALLEES_STACK_BYTES
    }

    fn new_stack(&self) -> DefaultStack {
        DefaultStack::new(self.stack_bytes())
            .unwrap_or_else(|error| stop(&format!("no stack for a work-item: {error}")))
    }
}

/// Axis 0 varies fastest.
fn points([width, height, depth]: [u64; 3]) -> impl Iterator<Item = [u64; 3]> {
    (0..depth).flat_map(move |z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])))
}

/// Like a failed assertion, this leaves a debugger or a core file at the fault.
fn stop(message: &str) -> ! {
    eprintln!("resycl: error: {message}");
    std::process::abort()
}
