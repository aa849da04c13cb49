//! Kernel bundles. Each kernel is a device image of its own, so a bundle is a set of kernel ids.
//!
//! Specialization constants are bound at each launch, so the three states differ only in that an executable bundle's
//! kernels have been compiled and loaded.

mod abi;

use crate::context::Context;
use crate::device::{self, Device, DeviceType};
use crate::error::{Error, ErrorCode, Result};
use crate::platform;
use crate::program::{self, KernelId, KernelRecord, KernelRef, SpecializationConstants};
use parking_lot::RwLock;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::Arc;

/// `sycl::bundle_state`.
#[repr(u32)]
#[derive(Clone, Copy, PartialEq)]
pub enum BundleState {
    Input,
    Object,
    Executable,
}

pub struct Bundle {
    context: Arc<Context>,
    devices: Vec<&'static Device>,
    /// Sorted.
    kernels: Vec<KernelId>,
    values: RwLock<Values>,
}

#[derive(Default)]
struct Values {
    of_bundle: SpecializationConstants,
    /// Kernels keep the values of the bundles that they came from. One with no entry has the default values.
    of_kernels: BTreeMap<KernelId, SpecializationConstants>,
}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorCode::Invalid, message)
}

pub fn record_of(id: KernelId) -> Result<&'static KernelRecord> {
    let message = "no kernel has this name: the program or library that asks for a kernel's id must also submit it";
    program::find_kernel(id).ok_or_else(|| Error::new(ErrorCode::Runtime, message))
}

fn runs_on_any(id: KernelId, devices: &[&'static Device]) -> bool {
    let kernel = record_of(id).and_then(KernelRef::of);
    kernel.is_ok_and(|kernel| devices.iter().any(|device| kernel.is_compatible(device)))
}

/// `devices` without repeats, if there are some and all are `allowed`.
fn checked_devices(
    devices: &[&'static Device],
    allowed: &[&'static Device],
    owner: &str,
) -> Result<Vec<&'static Device>> {
    if devices.is_empty() {
        return Err(invalid("a kernel bundle needs at least one device"));
    }
    match devices.iter().find(|device| !allowed.contains(device)) {
        Some(stranger) => Err(invalid(format!("{stranger} is not a device of the {owner}"))),
        None => Ok(device::without_repeats(devices)),
    }
}

impl Bundle {
    /// A bundle of the `wanted` kernels, or of all that suit one of the devices.
    fn get(
        context: Arc<Context>,
        devices: &[&'static Device],
        wanted: Option<&[KernelId]>,
        state: BundleState,
    ) -> Result<Self> {
        let devices = checked_devices(devices, context.devices(), "context")?;
        let mut kernels = wanted.map_or_else(program::kernel_ids, <[_]>::to_vec);
        let unsuitable: Vec<_> = kernels.extract_if(.., |&mut id| !runs_on_any(id, &devices)).collect();
        if let (Some(_), Some(&id)) = (wanted, unsuitable.first()) {
            let name = &KernelRef::of(record_of(id)?)?.description().name;
            return Err(invalid(format!("the kernel `{name}` is compatible with none of the bundle's devices")));
        }
        kernels.sort_unstable();
        kernels.dedup();
        Self { context, devices, kernels, values: RwLock::default() }.in_state(state)
    }

    fn exists(context: &Context, devices: &[&'static Device], wanted: Option<&[KernelId]>) -> Result<bool> {
        let devices = checked_devices(devices, context.devices(), "context")?;
        Ok(match wanted {
            Some(wanted) => wanted.iter().all(|&id| runs_on_any(id, &devices)),
            None => program::kernel_ids().into_iter().any(|id| runs_on_any(id, &devices)),
        })
    }

    /// Compiles, links or builds: `devices` defaults to those that all parts have.
    fn combine(parts: &[&Self], devices: Option<&[&'static Device]>, state: BundleState) -> Result<Self> {
        let first = parts.first().ok_or_else(|| invalid("the list of kernel bundles is empty"))?;
        if parts.iter().any(|part| part.context != first.context) {
            return Err(invalid("the kernel bundles have different contexts"));
        }
        let mut common = first.devices.clone();
        common.retain(|device| parts.iter().all(|part| part.devices.contains(device)));
        let devices = checked_devices(devices.unwrap_or(&common), &common, "kernel bundle")?;

        let (mut kernels, mut values) = (BTreeMap::new(), Values::default());
        for part in parts {
            let inherited = part.values.read();
            values.of_bundle.merge(&inherited.of_bundle);
            for id in &part.kernels {
                kernels.entry(*id).or_insert_with(|| inherited.of_kernels.get(id).cloned());
            }
        }
        kernels.retain(|&id, _| runs_on_any(id, &devices));
        let ids = kernels.keys().copied().collect();
        values.of_kernels = kernels.into_iter().filter_map(|(id, constants)| Some((id, constants?))).collect();
        Self { context: first.context.clone(), devices, kernels: ids, values: values.into() }.in_state(state)
    }

    fn join(parts: &[&Self]) -> Result<Self> {
        let Some(first) = parts.first() else {
            let device = platform::select_device(DeviceType::All)?;
            return Self::get(device.platform().default_context().clone(), &[device], Some(&[]), BundleState::Input);
        };
        if parts.iter().any(|part| !part.has_devices_of(first)) {
            return Err(invalid("the kernel bundles have different devices"));
        }
        // Executable parts are already loaded.
        Self::combine(parts, None, BundleState::Input)
    }

    fn in_state(self, state: BundleState) -> Result<Self> {
        if state == BundleState::Executable {
            for (id, device) in self.kernels_on_devices() {
                // A kernel that a device cannot run says so when it is submitted.
                match program::resolve(Some(record_of(id)?), device) {
                    Err(error) if error.code == ErrorCode::Build => return Err(error),
                    _ => {}
                }
            }
        }
        Ok(self)
    }

    fn kernels_on_devices(&self) -> impl Iterator<Item = (KernelId, &'static Device)> {
        self.kernels.iter().flat_map(|&id| self.devices.iter().map(move |&device| (id, device)))
    }

    fn has_devices_of(&self, other: &Self) -> bool {
        self.devices.len() == other.devices.len() && self.devices.iter().all(|device| other.devices.contains(device))
    }

    fn has_kernel(&self, id: KernelId) -> bool {
        self.kernels.binary_search(&id).is_ok()
    }

    /// Whether a kernel uses the specialization constant, or any if `constant` is null.
    fn uses(&self, constant: *const c_void) -> bool {
        let uses = |(id, device)| -> Result<bool> {
            let record = record_of(id)?;
            Ok(KernelRef::of(record)?.may_use_constants()
                && program::resolve(Some(record), device)?
                    .specialization_constants()
                    .any(|used| constant.is_null() || used == constant))
        };
        self.kernels_on_devices().any(|pair| uses(pair).unwrap_or(false))
    }

    fn set_constant(&self, constant: *const c_void, value: &[u8]) {
        let mut values = self.values.write();
        values.of_bundle.set(constant, value);
        for &id in &self.kernels {
            values.of_kernels.entry(id).or_default().set(constant, value);
        }
    }

    pub fn context(&self) -> &Arc<Context> {
        &self.context
    }

    /// The specialization constants for a launch from this bundle, which must have the kernel for the device.
    pub fn constants_for(&self, record: &KernelRecord, device: &'static Device) -> Result<SpecializationConstants> {
        let id = KernelId::of(record);
        if !self.has_kernel(id) || !self.devices.contains(&device) {
            let name = &KernelRef::of(record)?.description().name;
            let message = format!("the command group's kernel bundle does not have the kernel `{name}` for {device}");
            return Err(Error::new(ErrorCode::KernelNotSupported, message));
        }
        Ok(self.values.read().of_kernels.get(&id).cloned().unwrap_or_default())
    }
}

impl PartialEq for Bundle {
    fn eq(&self, other: &Self) -> bool {
        self.context == other.context && self.has_devices_of(other) && self.kernels == other.kernels
    }
}
