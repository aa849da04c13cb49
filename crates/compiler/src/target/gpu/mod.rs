//! What the NVIDIA and AMD targets share.
//!
//! Both run a kernel as a grid of blocks of threads, and a thread is a work-item. Both have one generic address space
//! that covers global, local and private memory, and faster instructions for an access whose space is known. So
//! lowering says where each pointer comes from, and LLVM infers the rest. [`resycl_image::gpu_abi`] has the launch.

mod conditions;
mod copies;
mod entry;
mod geometry;
mod items;
mod pipeline;
pub mod spaces;
#[cfg(test)]
mod tests;

pub use pipeline::{check_complete, link_formed_calls, link_libraries, optimise, simplify};

use super::PreparedKernel;
use crate::Result;
use resycl_image::gpu_abi::{Launch, MAX_ARGUMENT_BYTES, MAX_BLOCK_THREADS, RANGE_BLOCK_THREADS};
use resycl_image::{Kernel, KernelKind};
use resycl_ir::{Module, Place, Value};

/// What differs between the GPUs when a kernel gets its entry point.
pub trait Gpu {
    /// The intrinsics for a thread's place in its block and a block's in its grid, less the final `x`, `y` or `z`.
    const THREAD_ID: &str;
    const BLOCK_ID: &str;
    /// The intrinsic for a thread's place in its sub-group, where that is better than arithmetic on its id.
    const LANE: Option<&str> = None;
    /// The address space of a kernel's parameters, and the attribute that passes one by value.
    const PARAMETER_SPACE: u32;
    const PARAMETER_ATTRIBUTE: &str;
    const MAX_BLOCK_SIZE: [u64; 3];
    /// Whether a thread may run several work-items.
    const JOINS_ITEMS: bool = true;

    fn processor(&self) -> &str;
    fn default_sub_group_size(&self) -> u32;
    fn has_sub_group_size(&self, size: u32) -> Result<bool>;

    /// Makes a function a kernel that is launched in such blocks and sub-groups.
    fn mark_entry(&self, entry: Value, blocks: Blocks, sub_group_size: u32);
}

/// What is known of the blocks that a kernel is launched in.
#[derive(Clone, Copy)]
pub enum Blocks {
    Exactly([u64; 3]),
    AtMost(u32),
    Any,
}

impl Blocks {
    fn of(kernel: &Kernel) -> Self {
        match (kernel.kind, &kernel.attributes.required_group_size) {
            (KernelKind::SingleTask, _) => Self::Exactly([1; 3]),
            (KernelKind::Range, _) => Self::AtMost(RANGE_BLOCK_THREADS),
            (KernelKind::NdRange, None) => Self::Any,
            (KernelKind::NdRange, Some(sizes)) => {
                Self::Exactly(std::array::from_fn(|axis| sizes.iter().rev().nth(axis).copied().unwrap_or(1)))
            }
        }
    }
}

/// Replaces each kernel with its entry point, or drops it if the processor cannot run it.
pub fn build_entries<G: Gpu>(gpu: &G, module: &Module, kernels: &mut [PreparedKernel]) -> Result<()> {
    for kernel in kernels {
        let required_sub_group_size = kernel.source.attributes.required_sub_group_size;
        kernel.compiled.sub_group_size = required_sub_group_size.unwrap_or(gpu.default_sub_group_size());
        if kernel.compiled.unsupported.is_none() {
            kernel.compiled.unsupported = obstacle(gpu, kernel)?;
        }
        if kernel.compiled.unsupported.is_none() {
            let mut layout = kernel.compiled.gpu.unwrap_or_default();
            layout.checked_axes = entry::axes_used(kernel.function);
            spaces::mark_argument_pointers(kernel.function);
            copies::widen(kernel.function);
            layout.diverges = items::diverges(kernel.function);
            let items = G::JOINS_ITEMS.then(|| items::choose(kernel.function, &module.data_layout())).flatten();
            if let Some(items) = &items {
                (layout.items_per_thread, layout.item_axis) = (items.count, items.axis as u32);
            }
            kernel.compiled.gpu = Some(layout);
            let entry = declare_entry(gpu, module, kernel);
            entry::define::<G>(module, entry, kernel, layout, items);
        }
        kernel.function.erase();
    }
    Ok(())
}

/// Why the processor cannot run the kernel.
fn obstacle<G: Gpu>(gpu: &G, kernel: &PreparedKernel) -> Result<Option<String>> {
    let (processor, compiled) = (gpu.processor(), &kernel.compiled);
    if !gpu.has_sub_group_size(compiled.sub_group_size)? {
        return Ok(Some(format!("{processor} has no sub-groups of size {}", compiled.sub_group_size)));
    }
    if let Blocks::Exactly(size) = Blocks::of(kernel.source) {
        let axes_fit = size.iter().zip(G::MAX_BLOCK_SIZE).all(|(size, most)| (1..=most).contains(size));
        if !axes_fit || size.iter().product::<u64>() > MAX_BLOCK_THREADS.into() {
            let [x, y, z] = size;
            return Ok(Some(format!("{processor} has no work-groups of size {z} x {y} x {x}")));
        }
    }
    let bytes = compiled.arguments.size;
    Ok((bytes > MAX_ARGUMENT_BYTES)
        .then(|| format!("the kernel captures {bytes} bytes, and {processor} takes at most {MAX_ARGUMENT_BYTES}")))
}

fn declare_entry<'c, G: Gpu>(gpu: &G, module: &Module<'c>, kernel: &PreparedKernel) -> Value<'c> {
    let (context, compiled) = (module.context(), &kernel.compiled);
    kernel.function.set_name("");
    let entry =
        module.add_function(&compiled.symbol, context.void().function(&[context.pointer(G::PARAMETER_SPACE); 2]));
    let arguments = (compiled.arguments.size.max(1).into(), compiled.arguments.align.max(1).into());
    let launch = (size_of::<Launch>() as u64, align_of::<Launch>() as u64);
    for (index, (size, align)) in [arguments, launch].into_iter().enumerate() {
        let bytes = context.type_attribute(G::PARAMETER_ATTRIBUTE, context.i8().array_of(size));
        let constant = ["noalias", "readonly"].map(|name| context.attribute(name));
        for attribute in [bytes, context.int_attribute("align", align)].into_iter().chain(constant) {
            entry.add_attribute(Place::Parameter(index), attribute);
        }
    }
    entry.add_function_attributes(&["convergent", "mustprogress", "norecurse", "nounwind"]);
    gpu.mark_entry(entry, Blocks::of(kernel.source), compiled.sub_group_size);
    entry
}

/// Gives the scopes of [`PreparedKernel`] a target's names.
pub fn rename_scopes(module: &Module, names: &[(&str, &str)]) {
    let context = module.context();
    let scopes: Vec<_> = names.iter().map(|(old, new)| (context.sync_scope(old), context.sync_scope(new))).collect();
    for instruction in module.functions().into_iter().flat_map(Value::instructions) {
        if let Some(&(_, new)) = scopes.iter().find(|&&(old, _)| instruction.sync_scope() == Some(old)) {
            instruction.set_sync_scope(new);
        }
    }
}
