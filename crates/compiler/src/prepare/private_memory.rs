//! Refuses a private variable that the target could not hold, before code generation spends time on it.

use resycl_image::Target;
use resycl_ir::{Module, Value};

fn limit(target: &Target) -> u64 {
    match target {
        Target::Cpu(_) => 8 << 20,
        Target::Nvidia(_) => 512 << 10,
        _ => 127 << 10,
    }
}

/// The reason why the kernel is unsupported, if it is.
pub fn excess(module: &Module, kernel: Value, target: &Target) -> Option<String> {
    let (layout, limit) = (module.data_layout(), limit(target));
    let size = |value: Value| Some(layout.size_of(value.allocated_type()?).saturating_mul(value.operand(0).as_u64()?));
    let largest = kernel.instructions().into_iter().filter_map(size).max().filter(|&bytes| bytes > limit)?;
    Some(format!("it has a private variable of {largest} bytes, and a work-item may have {limit}; use global memory"))
}
