//! Whether a device offers what a kernel's attributes ask for.

use crate::aspect::Aspect;
use crate::backend::DeviceInfo;
use resycl_image::{CompiledKernel, KernelAttributes};

/// Why `device` cannot run a kernel with these attributes, if it cannot.
pub fn unmet(attributes: &KernelAttributes, device: &DeviceInfo) -> Option<String> {
    for &number in &attributes.required_aspects {
        match Aspect::from_number(number) {
            Some(aspect) if aspect.holds_for(device) => {}
            Some(aspect) => return Some(format!("it requires aspect::{}", aspect.name())),
            None => return Some(format!("it requires the unknown aspect {number}")),
        }
    }
    if let Some(size) = attributes.required_sub_group_size.filter(|size| !device.sub_group_sizes.contains(size)) {
        return Some(format!("it requires the sub-group size {size}, and the device has {:?}", device.sub_group_sizes));
    }
    let size = attributes.required_group_size.as_ref()?;
    let limit = exceeded_limit(size.iter().rev().copied(), device, device.max_group_size)?;
    Some(format!("it requires the work-group size {size:?}, and {limit}"))
}

/// Why `device` cannot run a kernel that has been compiled, if it cannot.
pub fn unmet_by_code(kernel: &CompiledKernel, device: &DeviceInfo) -> Option<String> {
    let needs = kernel.spirv.as_ref()?.needs;
    let features = [
        (needs.fp16, Aspect::Fp16, "half"),
        (needs.fp64, Aspect::Fp64, "double"),
        (needs.atomic64, Aspect::Atomic64, "64-bit atomics"),
    ];
    let (_, aspect, feature) =
        features.into_iter().find(|(is_used, aspect, _)| *is_used && !aspect.holds_for(device))?;
    Some(format!("it uses {feature}, and the device lacks aspect::{}", aspect.name()))
}

/// The limit, in words, that a work-group with these sizes by axis exceeds.
pub fn exceeded_limit(axes: impl Iterator<Item = u64>, device: &DeviceInfo, max_items: u64) -> Option<String> {
    let mut items = 1u64;
    let mut long_side = None;
    for (size, limit) in axes.zip(device.max_local_size) {
        items = items.saturating_mul(size);
        long_side = long_side.or((size > limit).then_some((size, limit)));
    }
    if items > max_items {
        return Some(format!("a work-group may have at most {max_items} work-items"));
    }
    long_side.map(|(size, limit)| format!("the side of {size} may be at most {limit}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reason(attributes: KernelAttributes) -> Option<String> {
        let (max_local_size, sub_group_sizes) = ([1024, 1024, 64], vec![32]);
        unmet(&attributes, &DeviceInfo { max_group_size: 1024, max_local_size, sub_group_sizes, ..Default::default() })
    }

    #[test]
    fn checks_aspects() {
        let needing = |number| reason(KernelAttributes { required_aspects: vec![number], ..Default::default() });
        assert_eq!(needing(Aspect::Gpu as u32), None);
        assert_eq!(needing(Aspect::Cpu as u32).unwrap(), "it requires aspect::cpu");
        assert!(needing(999).is_some());
    }

    #[test]
    fn checks_what_compiled_code_uses() {
        let mut kernel = CompiledKernel::default();
        kernel.spirv.get_or_insert_default().needs.fp64 = true;
        let on = |missing| unmet_by_code(&kernel, &DeviceInfo { missing_aspects: vec![missing], ..Default::default() });
        assert_eq!(on(Aspect::Fp16), None);
        assert_eq!(on(Aspect::Fp64).unwrap(), "it uses double, and the device lacks aspect::fp64");
    }

    #[test]
    fn checks_sub_group_sizes() {
        let needing = |size| reason(KernelAttributes { required_sub_group_size: Some(size), ..Default::default() });
        assert_eq!(needing(32), None);
        assert!(needing(16).is_some());
    }

    #[test]
    fn the_first_size_of_an_attribute_is_the_slowest_axis() {
        let needing = |size| reason(KernelAttributes { required_group_size: Some(size), ..Default::default() });
        assert_eq!(needing(vec![1, 1, 128]), None);
        assert!(needing(vec![128, 1, 1]).unwrap().contains("at most 64"));
        assert!(needing(vec![u64::MAX, 2]).unwrap().contains("at most 1024"));
    }
}
