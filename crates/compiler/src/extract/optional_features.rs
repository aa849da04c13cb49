//! Warns of the optional features that a function uses but leaves out of its `device_has` attribute.

use crate::marks::Annotation;
use crate::{Location, Remark, names};
use resycl_ir::{Module, TypeKind, Value};
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// The number in `sycl::aspect`, and the name.
type Aspect = (u64, &'static str);
const FP16: Aspect = (6, "fp16");
const FP64: Aspect = (7, "fp64");
const ATOMIC64: Aspect = (8, "atomic64");

/// For each function with the attribute, by symbol: its place and the aspects that it lists.
pub struct Promises(BTreeMap<String, (Option<Location>, Vec<u64>)>);

impl Promises {
    pub fn of(annotations: &[Annotation]) -> Self {
        let mut promises = BTreeMap::new();
        for annotation in annotations.iter().filter(|annotation| annotation.name == "device_has") {
            let (_, listed) =
                promises.entry(annotation.function.name()).or_insert((annotation.location.clone(), Vec::new()));
            listed.extend(&annotation.arguments);
        }
        Self(promises)
    }

    /// `module` holds only device code.
    pub fn broken_in(&self, module: &Module) -> Vec<Remark> {
        let mut warnings = Vec::new();
        for (symbol, (location, listed)) in &self.0 {
            let used = module.function(symbol).map(aspects_used_from).unwrap_or_default();
            for (_, aspect) in used.into_iter().filter(|(number, _)| !listed.contains(number)) {
                let function = names::demangle(symbol);
                let text = format!("'{function}' uses aspect::{aspect}, which its device_has attribute does not list");
                warnings.push(Remark { location: location.clone(), text });
            }
        }
        warnings
    }
}

fn aspects_used_from(root: Value) -> BTreeSet<Aspect> {
    let (mut used, mut seen, mut pending) = (BTreeSet::new(), HashSet::from([root]), vec![root]);
    while let Some(function) = pending.pop() {
        // How a stream counts its bytes is not the user's choice.
        if names::demangle(&function.name()).starts_with("sycl::stream::") {
            continue;
        }
        for instruction in function.instructions() {
            used.extend(instruction.operands().into_iter().chain([instruction]).filter_map(aspect_of));
            pending.extend(instruction.callee().filter(|&callee| seen.insert(callee)));
        }
    }
    used
}

fn aspect_of(value: Value) -> Option<Aspect> {
    let is_wide_atomic = |name: String| name.starts_with("__resycl_atomic_") && name.ends_with("_64");
    match value.ty().kind() {
        TypeKind::Half => Some(FP16),
        TypeKind::Double => Some(FP64),
        _ => (value.is_function() && is_wide_atomic(value.name())).then_some(ATOMIC64),
    }
}
