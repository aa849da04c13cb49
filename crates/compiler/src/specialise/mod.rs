//! Finds what a prepared kernel would gain from knowing about its launches, and folds that in. It is the same for
//! every target.

mod fields;
mod pointers;
mod scalars;

use crate::names::BUILTIN_PREFIX;
use crate::target::PreparedKernel;
use fields::Fields;
use pointers::Accesses;
use resycl_image::specialisation::{Facts, Prospects};
use resycl_image::{Kernel, KernelKind, Target};
use resycl_ir::{Block, ControlFlow, Module, Value};

/// A guess at how often a loop repeats.
const ITERATIONS: u64 = 32;
/// Deeper loops are mostly short.
const COUNTED_DEPTH: usize = 2;
/// Half of the widest vector of work-items on a CPU.
const SHORT_ROW: u64 = 32;

pub fn prospects(module: &Module, kernel: &PreparedKernel, target: &Target) -> Option<Prospects> {
    let (fields, flow) = (Fields::of(module, kernel.function), ControlFlow::new(kernel.function));
    let weighed = |&block: &Block| {
        let loops = std::iter::successors(flow.innermost_loop(block), |&header| flow.enclosing_loop(header));
        block.instructions().len() as u64 * ITERATIONS.pow(loops.take(COUNTED_DEPTH).count() as u32)
    };
    let looks_at_group =
        |call: Value| ["group_barrier", "local_id", "sub_group_id", "lane"].iter().any(|name| is_builtin(call, name));
    let is_free = kernel.source.kind == KernelKind::NdRange && kernel.source.attributes.required_group_size.is_none();
    let looks_at_rows = |call: Value| is_builtin(call, "global_id") && !call.operand(0).is_zero();
    let has_rows = matches!(target, Target::Cpu(_)) && kernel.function.instructions().into_iter().any(looks_at_rows);
    let prospects = Prospects {
        cost: flow.blocks().iter().map(weighed).sum(),
        group_size: is_free && kernel.function.instructions().into_iter().any(looks_at_group),
        short_row: if has_rows { SHORT_ROW } else { 0 },
        scalars: scalars::worth_knowing(&fields, &flow, kernel.source.closure_size),
        pointers: Accesses::find(&fields, &flow).worth_separating(&flow),
    };
    (prospects.group_size || has_rows || !prospects.scalars.is_empty() || !prospects.pointers.is_empty())
        .then_some(prospects)
}

/// Returns the description under which to lower the kernel: a known work-group size is a required one.
pub fn apply(module: &Module, kernel: &mut PreparedKernel, facts: &Facts) -> Kernel {
    let fields = Fields::of(module, kernel.function);
    Accesses::find(&fields, &ControlFlow::new(kernel.function)).mark(kernel.function, &facts.separate_pointers);
    scalars::fold(&fields, &facts.scalars);
    kernel.compiled.row_length = facts.row_length;
    let mut source = kernel.source.clone();
    if let Some(sizes) = facts.group_size {
        source.attributes.required_group_size = Some(sizes.into_iter().rev().collect());
    }
    source
}

fn is_builtin(call: Value, name: &str) -> bool {
    call.callee().is_some_and(|callee| callee.name().strip_prefix(BUILTIN_PREFIX) == Some(name))
}
