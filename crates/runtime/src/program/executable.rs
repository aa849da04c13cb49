//! A kernel that is loaded on a device, and the rules for launching it.

use super::{HostVariable, SpecializationConstants, global_address, requirements};
use crate::backend::{Function, Shape};
use crate::context::Context;
use crate::device::Device;
use crate::error::{Error, ErrorCode, Result};
use resycl_image::{CompiledKernel, Kernel, KernelKind, VariableKind};
use smallvec::SmallVec;
use std::ffi::c_void;
use std::sync::Arc;

/// A kernel's one argument.
/// cbindgen:ignore
pub type Arguments = SmallVec<[u8; 256]>;

/// The sizes that a launch asks for, by axis: axis 0 is SYCL's last dimension, and unused axes are 1.
#[derive(Clone, Copy, Debug)]
pub struct Geometry {
    pub dimensions: u32,
    pub global_size: [u64; 3],
    /// Read for nd-range kernels only.
    pub local_size: [u64; 3],
    /// The memory of the local accessors.
    pub local_bytes: u64,
}

pub(super) struct BoundVariable {
    pub offset: usize,
    pub kind: VariableKind,
    pub host: HostVariable,
}

pub struct Executable {
    pub(super) device: &'static Device,
    pub(super) kernel: Kernel,
    pub(super) compiled: CompiledKernel,
    pub(super) variables: Vec<BoundVariable>,
    pub(super) function: Arc<dyn Function>,
}

impl Executable {
    pub fn function(&self) -> &Arc<dyn Function> {
        &self.function
    }

    pub fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    pub fn max_group_size(&self) -> u64 {
        self.function.max_group_size().min(self.device.info().max_group_size)
    }

    pub fn sub_group_size(&self) -> u32 {
        self.compiled.sub_group_size.max(1)
    }

    pub fn specialization_constants(&self) -> impl Iterator<Item = *const c_void> {
        let constants = self.variables.iter().filter(|bound| bound.kind == VariableKind::SpecializationConstant);
        constants.map(|bound| bound.host.address)
    }

    /// Checks a launch. `None` means that it is valid and has no work-items.
    pub fn shape(&self, geometry: &Geometry) -> Result<Option<Shape>> {
        let global_size = geometry.global_size;
        if global_size.contains(&0) {
            return Ok(None);
        }
        if global_size.iter().try_fold(1u64, |items, &size| items.checked_mul(size)).is_none() {
            let reason = format!("the range {:?} has 2^64 work-items or more", in_sycl_order(geometry, global_size));
            return Err(self.refusal(ErrorCode::NdRange, reason));
        }
        let mut local_size = [1; 3];
        if self.kernel.kind == KernelKind::NdRange {
            self.check_work_groups(geometry).map_err(|reason| self.refusal(ErrorCode::NdRange, reason))?;
            local_size = geometry.local_size;
        }
        let needed = geometry.local_bytes.saturating_add(self.compiled.static_local_bytes.into());
        let available = self.device.info().local_memory;
        if needed > available {
            let reason = format!("it needs {needed} bytes of local memory, and the device has {available}");
            return Err(self.refusal(ErrorCode::MemoryAllocation, reason));
        }
        Ok(Some(Shape { global_size, local_size, local_bytes: needed as u32, cooperative: false }))
    }

    fn check_work_groups(&self, geometry: &Geometry) -> std::result::Result<(), String> {
        let Geometry { global_size, local_size, .. } = *geometry;
        let local_range = || in_sycl_order(geometry, local_size);
        if let Some(required) = &self.kernel.attributes.required_group_size
            && !required.iter().rev().eq(local_size.iter().take(geometry.dimensions as usize))
        {
            return Err(format!("it requires the work-group size {required:?}, not {:?}", local_range()));
        }
        if global_size.iter().zip(local_size).any(|(global, local)| !global.is_multiple_of(local)) {
            let global_range = in_sycl_order(geometry, global_size);
            return Err(format!("the range {global_range:?} is not a multiple of the work-group {:?}", local_range()));
        }
        if self.compiled.cpu.is_some_and(|layout| !layout.can_run(global_size[0], local_size[0])) {
            return Err("a range longer than 2^31 needs a work-group size that is a power of two".into());
        }
        match requirements::exceeded_limit(local_size.into_iter(), self.device.info(), self.max_group_size()) {
            Some(limit) => Err(format!("the work-group is {:?}, and {limit}", local_range())),
            None => Ok(()),
        }
    }

    /// Extends `arguments`, which hold the closure, with the device globals and specialization constants that the
    /// kernel uses. `context` must outlive the launch.
    pub fn bind(
        &self,
        arguments: &mut Arguments,
        context: &Context,
        constants: &SpecializationConstants,
    ) -> Result<()> {
        arguments.resize(self.compiled.arguments.size as usize, 0);
        for &BoundVariable { offset, kind, host } in &self.variables {
            let address;
            // SAFETY: the variable's library is loaded for as long as the kernel's is.
            let bytes = match kind {
                VariableKind::DeviceGlobal => {
                    address = unsafe { global_address(host, context, self.device) }?.expose_provenance().to_ne_bytes();
                    &address
                }
                VariableKind::SpecializationConstant => constants
                    .get(host.address)
                    .unwrap_or_else(|| unsafe { std::slice::from_raw_parts(host.address.cast(), host.size) }),
            };
            arguments[offset..][..bytes.len()].copy_from_slice(bytes);
        }
        Ok(())
    }

    #[cold]
    fn refusal(&self, code: ErrorCode, reason: String) -> Error {
        Error::new(code, format!("cannot launch the kernel `{}` on {}: {reason}", self.kernel.name, self.device))
    }
}

fn in_sycl_order(geometry: &Geometry, axes: [u64; 3]) -> Vec<u64> {
    axes.into_iter().take(geometry.dimensions as usize).rev().collect()
}
