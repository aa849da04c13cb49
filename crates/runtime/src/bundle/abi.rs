//! The C ABI of kernel ids and bundles.

use super::{Bundle, BundleState, record_of, runs_on_any};
use crate::context::Context;
use crate::device::Device;
use crate::error::{Error, Result, output, status};
use crate::handle::{Borrowed, Handle};
use crate::info::{Answer, List};
use crate::program::{self, KernelId, KernelRef};
use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

fn deliver(out: &mut MaybeUninit<Handle<Bundle>>, bundle: Result<Bundle>) -> Option<Box<Error>> {
    output(out, || bundle.map(Handle::new))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_kernel_ids() -> Box<Answer> {
    Box::new(Answer::list(program::kernel_ids().into_iter().map(|id| id.0 as u64)))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_kernel_check(id: KernelId) -> Option<Box<Error>> {
    status(|| record_of(id).map(drop))
}

/// Empty once the kernel's library is unloaded.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_kernel_name(id: KernelId) -> *const c_char {
    record_of(id).and_then(KernelRef::of).map_or(c"", KernelRef::name).as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_kernel_is_compatible(id: KernelId, device: &'static Device) -> bool {
    runs_on_any(id, &[device])
}

/// Null `kernels` stand for all that suit one of the devices.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_bundle_get(
    context: Borrowed<Context>,
    devices: List<&'static Device>,
    kernels: Option<&List<KernelId>>,
    state: BundleState,
    bundle: &mut MaybeUninit<Handle<Bundle>>,
) -> Option<Box<Error>> {
    deliver(bundle, Bundle::get(context.share(), &devices, kernels.map(|list| &**list), state))
}

/// Null `kernels` stand for any kernel.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_bundle_exists(
    context: &Context,
    devices: List<&'static Device>,
    kernels: Option<&List<KernelId>>,
    exists: &mut MaybeUninit<bool>,
) -> Option<Box<Error>> {
    output(exists, || Bundle::exists(context, &devices, kernels.map(|list| &**list)))
}

/// Compiles, links or builds. Null `devices` stand for those that all parts have.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_bundle_combine(
    parts: List<&Bundle>,
    devices: Option<&List<&'static Device>>,
    state: BundleState,
    bundle: &mut MaybeUninit<Handle<Bundle>>,
) -> Option<Box<Error>> {
    deliver(bundle, Bundle::combine(&parts, devices.map(|list| &**list), state))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_bundle_join(
    parts: List<&Bundle>,
    bundle: &mut MaybeUninit<Handle<Bundle>>,
) -> Option<Box<Error>> {
    deliver(bundle, Bundle::join(&parts))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_bundle_retain(bundle: Borrowed<Bundle>) -> Handle<Bundle> {
    bundle.share().into()
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_bundle_release(_bundle: Handle<Bundle>) {}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_bundle_equals(left: &Bundle, right: &Bundle) -> bool {
    left == right
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_bundle_context(bundle: &Bundle) -> Handle<Context> {
    bundle.context.clone().into()
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_bundle_devices(bundle: &Bundle) -> Box<Answer> {
    Box::new(Answer::objects(&bundle.devices))
}

/// The array lives as long as the bundle.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_bundle_kernels(bundle: &Bundle) -> *const KernelId {
    bundle.kernels.as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_bundle_size(bundle: &Bundle) -> usize {
    bundle.kernels.len()
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_bundle_has_kernel(bundle: &Bundle, id: KernelId) -> bool {
    bundle.has_kernel(id)
}

/// A null `constant` stands for any.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_bundle_uses_constant(bundle: &Bundle, constant: *const c_void) -> bool {
    bundle.uses(constant)
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_bundle_set_constant(bundle: &Bundle, constant: *const c_void, value: List<u8>) {
    bundle.set_constant(constant, &value);
}

/// Leaves `value` alone if the constant has its default value.
///
/// # Safety
/// `value` has room for the constant.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn resycl_bundle_get_constant(bundle: &Bundle, constant: *const c_void, value: *mut c_void) {
    if let Some(bytes) = bundle.values.read().of_bundle.get(constant) {
        unsafe { value.copy_from_nonoverlapping(bytes.as_ptr().cast(), bytes.len()) };
    }
}
