//! The memory that HIP fills for a launch.

use super::Shape;
use crate::allocation::{Allocation, Home};
use crate::code::Kernel;
use anyhow::{Result, bail};
use std::sync::Arc;

pub fn arguments<'a>(
    kernel: &Kernel,
    shape: &Shape,
    parameter: impl Fn(usize, usize) -> &'a [u8],
) -> Result<Arc<Allocation>> {
    // LLVM may read up to the end of a cache line.
    Allocation::new(kernel.metadata.argument_bytes.next_multiple_of(64), Home::Host, |bytes| {
        for (index, argument) in kernel.metadata.arguments.iter().enumerate() {
            let place = &mut bytes[argument.offset..][..argument.size];
            match argument.hidden_name() {
                Some(name) => place.copy_from_slice(&hidden_argument(name, shape)?.to_le_bytes()[..argument.size]),
                None => place.copy_from_slice(parameter(index, argument.size)),
            }
        }
        Ok(())
    })
}

fn hidden_argument(name: &str, shape: &Shape) -> Result<u64> {
    let axis = ["_x", "_y", "_z"].iter().enumerate().find_map(|(axis, end)| Some((name.strip_suffix(end)?, axis)));
    Ok(u64::from(match axis.unwrap_or((name, 0)) {
        ("block_count", axis) => shape.groups[axis],
        ("group_size", axis) => shape.group_size[axis],
        ("grid_dims", _) => 3,
        ("dynamic_lds_size", _) => shape.dynamic_local_bytes,
        ("remainder" | "global_offset", _) => 0,
        // The emulator has none of these services, so a kernel that uses one stops at a null pointer.
        ("hostcall_buffer" | "printf_buffer" | "heap_v1" | "multigrid_sync_arg", _) => 0,
        ("default_queue" | "completion_action" | "queue_ptr", _) => 0,
        _ => bail!("the hidden argument '{name}' is unknown"),
    }))
}

/// An `hsa_kernel_dispatch_packet_t`, with the fields that kernels read.
pub fn packet(kernel: &Kernel, shape: &Shape, arguments: u64) -> Result<Arc<Allocation>> {
    Allocation::new(64, Home::Host, |bytes| {
        let mut set = |offset: usize, value: &[u8]| bytes[offset..][..value.len()].copy_from_slice(value);
        set(2, &3_u16.to_le_bytes());
        for axis in 0..3 {
            set(4 + 2 * axis, &(shape.group_size[axis] as u16).to_le_bytes());
            set(12 + 4 * axis, &(shape.groups[axis] * shape.group_size[axis]).to_le_bytes());
        }
        set(24, &kernel.descriptor.private_bytes.to_le_bytes());
        set(28, &shape.local_bytes(kernel).to_le_bytes());
        set(40, &arguments.to_le_bytes());
        Ok(())
    })
}
