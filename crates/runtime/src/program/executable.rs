//! A kernel that is loaded on a device, and the rules for launching it.

use super::variants::Variants;
use super::{HostVariable, SpecializationConstants, global_address, requirements};
use crate::backend::{Function, Shape};
use crate::context::Context;
use crate::device::Device;
use crate::error::{Error, ErrorCode, Result};
use resycl_image::{CompiledKernel, Kernel, KernelKind, VariableKind};
use smallvec::SmallVec;
use std::ffi::c_void;
use std::sync::Arc;

/// On the CPU, where each thread holds a whole work-group's.
const MAX_GROUP_PRIVATE_BYTES: u64 = 1 << 30;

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
    /// The property `use_root_sync`.
    pub needs_root_sync: bool,
}

pub(super) struct BoundVariable {
    pub offset: usize,
    pub kind: VariableKind,
    pub host: HostVariable,
    /// It is the headers' word for root barriers, which the handler binds.
    pub is_root_barrier: bool,
}

pub struct Executable {
    pub(super) device: &'static Device,
    pub(super) kernel: Kernel,
    pub(super) compiled: CompiledKernel,
    pub(super) variables: Vec<BoundVariable>,
    pub(super) function: Arc<dyn Function>,
    pub variants: Option<Variants>,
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

    /// Where the arguments hold the address of the word for root barriers, if the kernel has any.
    pub fn root_barrier(&self) -> Option<usize> {
        self.variables.iter().find(|bound| bound.is_root_barrier).map(|bound| bound.offset)
    }

    /// The most work-groups that run at once, each with `local_bytes` of local accessors. Zero if none can run.
    pub fn resident_groups(&self, group_size: u64, local_bytes: u64) -> Result<u64> {
        let needed = local_bytes.saturating_add(self.compiled.static_local_bytes.into());
        if group_size == 0 {
            return Err(Error::new(ErrorCode::Invalid, "max_num_work_groups: a work-group cannot be empty"));
        }
        if group_size > self.max_group_size() || needed > self.device.info().local_memory {
            return Ok(0);
        }
        self.function.max_resident_groups(group_size, needed as u32)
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
        let private = self.compiled.cpu.map_or(0, |layout| layout.state_bytes(local_size));
        if private > MAX_GROUP_PRIVATE_BYTES {
            let reason = format!("a work-group needs {private} bytes of private memory; make it smaller");
            return Err(self.refusal(ErrorCode::MemoryAllocation, reason));
        }
        let needed = geometry.local_bytes.saturating_add(self.compiled.static_local_bytes.into());
        let available = self.device.info().local_memory;
        if needed > available {
            let reason = format!("it needs {needed} bytes of local memory, and the device has {available}");
            return Err(self.refusal(ErrorCode::MemoryAllocation, reason));
        }
        let cooperative = geometry.needs_root_sync || self.root_barrier().is_some();
        if cooperative {
            self.check_all_resident(geometry)?;
        }
        Ok(Some(Shape { global_size, local_size, local_bytes: needed as u32, cooperative }))
    }

    fn check_all_resident(&self, geometry: &Geometry) -> Result<()> {
        if self.kernel.kind != KernelKind::NdRange {
            return Err(self.refusal(ErrorCode::NdRange, "only an nd_range has a root group to synchronise".into()));
        }
        let group_size = geometry.local_size.iter().product();
        let groups = geometry.global_size.iter().product::<u64>() / group_size;
        let most = self.resident_groups(group_size, geometry.local_bytes)?;
        if groups > most {
            let reason = format!(
                "it synchronises its root group, and only {most} of its {groups} work-groups can run at once (see \
                 max_num_work_groups)"
            );
            return Err(self.refusal(ErrorCode::NdRange, reason));
        }
        Ok(())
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
        for &BoundVariable { offset, kind, host, .. } in self.variables.iter().filter(|bound| !bound.is_root_barrier) {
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
