//! Kernel attributes, which the driver has respelled as annotations.

use crate::marks::Annotation;
use crate::{Error, Result, names};
use resycl_image::KernelAttributes;
use std::collections::HashMap;

/// The attributes written on each function, by its symbol.
pub fn declared(annotations: &[Annotation]) -> Result<HashMap<String, KernelAttributes>> {
    let mut declared = HashMap::<_, KernelAttributes>::new();
    for Annotation { function, name, arguments, location } in annotations {
        let invalid = |problem: String| {
            Error::at(location.clone(), format!("on '{}', {problem}", names::demangle(&function.name())))
        };
        let sizes = |most: usize| {
            let is_valid = (1..=most).contains(&arguments.len()) && !arguments.contains(&0);
            let count = if most == 1 { "one size" } else { "one to three sizes" };
            is_valid.then(|| arguments.clone()).ok_or_else(|| invalid(format!("{name} takes {count} above zero")))
        };
        let narrow = |value: u64| u32::try_from(value).unwrap_or(u32::MAX);
        let mut attributes = KernelAttributes::default();
        match name.as_str() {
            "reqd_work_group_size" => attributes.required_group_size = Some(sizes(3)?),
            "work_group_size_hint" => attributes.group_size_hint = Some(sizes(3)?),
            "reqd_sub_group_size" => attributes.required_sub_group_size = Some(narrow(sizes(1)?[0])),
            "device_has" => attributes.required_aspects = arguments.iter().copied().map(narrow).collect(),
            _ => continue,
        }
        merge(declared.entry(function.name()).or_default(), &attributes).map_err(invalid)?;
    }
    Ok(declared)
}

/// Adds a callee's attributes to its caller's, or says how they conflict.
pub fn merge(into: &mut KernelAttributes, other: &KernelAttributes) -> Result<(), String> {
    fn require<T: Clone + PartialEq + std::fmt::Debug>(
        name: &str,
        into: &mut Option<T>,
        other: &Option<T>,
    ) -> Result<(), String> {
        match (&into, other) {
            (Some(first), Some(second)) if first != second => {
                return Err(format!("{name} is both {first:?} and {second:?}"));
            }
            (None, _) => into.clone_from(other),
            _ => {}
        }
        Ok(())
    }
    require("reqd_work_group_size", &mut into.required_group_size, &other.required_group_size)?;
    require("reqd_sub_group_size", &mut into.required_sub_group_size, &other.required_sub_group_size)?;
    into.group_size_hint = into.group_size_hint.take().or_else(|| other.group_size_hint.clone());
    into.required_aspects.extend(&other.required_aspects);
    into.required_aspects.sort_unstable();
    into.required_aspects.dedup();
    Ok(())
}
