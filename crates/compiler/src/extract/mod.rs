//! Takes the device code out of one parse of a source file.

mod attributes;
mod check;
mod host_habits;
mod optional_features;
mod rules;
mod variables;

use crate::marks::{self, Annotation};
use crate::{Remark, Result, names};
use check::Checker;
use resycl_image::{Kernel, Variable};
use resycl_ir::{Builder, Linkage, Module, Place, Value, Visibility};
use std::collections::{HashMap, HashSet};

pub struct ExtractOptions<'a> {
    /// The parse was for a GPU, whose own intrinsics and assembly are therefore allowed.
    pub is_gpu_pass: bool,
    /// The user may have declared types device-copyable, which the IR does not show.
    pub trusts_user_types: bool,
    /// Diagnostics point at the last line of a call chain that is in none of these files.
    pub is_library_file: &'a (dyn Fn(&str) -> bool + Sync),
}

/// A `SYCL_EXTERNAL` function that the file defines.
#[derive(Clone, Debug, PartialEq)]
pub struct Export {
    pub symbol: String,
    pub is_weak: bool,
    pub visibility: Visibility,
}

pub struct KernelCode {
    pub kernel: Kernel,
    /// Instructions once everything is inlined, and before optimisation.
    pub size: u64,
}

#[derive(Default)]
pub struct DeviceCode {
    /// Its kernels and exports are `linkonce_odr`, so a link takes only those that it asks for.
    pub bitcode: Vec<u8>,
    /// By key.
    pub kernels: HashMap<String, KernelCode>,
    pub variables: Vec<Variable>,
    pub imports: Vec<String>,
    pub exports: Vec<Export>,
    /// An import or export passes a class by value, which each target does in its own way.
    pub has_target_specific_calls: bool,
    pub warnings: Vec<Remark>,
}

/// Extracts from the bitcode of a device pass.
pub fn extract_bitcode(bitcode: &[u8], options: &ExtractOptions) -> Result<DeviceCode> {
    extract(&Module::parse_bitcode(&resycl_ir::Context::new(), bitcode)?, options)
}

/// Reduces `module` to its device code.
pub fn extract(module: &Module, options: &ExtractOptions) -> Result<DeviceCode> {
    let markers = marks::kernels(module)?;
    let annotations = marks::annotations(module)?;
    let exports = exports(&annotations);
    if markers.is_empty() && exports.is_empty() {
        return Ok(DeviceCode::default());
    }

    // Keep what the kernels and exports reach. Passes end all handles, so from here on functions go by name.
    marks::internalize_all(module);
    marks::fold_is_device(module, true);
    let kernels: Vec<(Kernel, String)> = markers.into_iter().map(|marker| root_kernel(module, marker)).collect();
    set_linkage(module, exports.iter().map(|export| &export.symbol), Linkage::External);
    let declared = attributes::declared(&annotations)?;
    let promises = optional_features::Promises::of(&annotations);
    let externals: HashSet<String> = external_functions(&annotations).map(Value::name).collect();
    let device_globals = variables::device_globals(module);
    module.run_passes("globaldce", None)?;

    let mut variables = variables::declare(module, &device_globals)?;
    host_habits::remove(module)?;
    variables.retain(|variable| module.global(&variable.symbol).is_some());

    let mut checker = Checker::new(module, options, &externals, &declared, &variables);
    let mut code = DeviceCode::default();
    for (mut kernel, copy_probe) in kernels.iter().cloned() {
        checker.check_captures(&kernel, &copy_probe)?;
        let summary = checker.check(&names::kernel_root(&kernel.key), &format!("the kernel '{}'", kernel.name))?;
        (kernel.attributes, kernel.crosses_files) = (summary.attributes, summary.crosses_files);
        code.kernels.insert(kernel.key.clone(), KernelCode { kernel, size: summary.size });
    }
    for export in &exports {
        checker.check(&export.symbol, &format!("the SYCL_EXTERNAL function '{}'", names::demangle(&export.symbol)))?;
    }

    set_linkage(module, kernels.iter().map(|(_, copy_probe)| copy_probe), Linkage::Internal);
    module.run_passes("globaldce", None)?;
    code.warnings = promises.broken_in(module);
    let is_import = |function: &Value| function.is_declaration() && externals.contains(&function.name());
    code.imports = module.functions().into_iter().filter(is_import).map(Value::name).collect();
    code.imports.retain(|import| !rules::is_provided(import));
    let interface = || code.imports.iter().chain(exports.iter().map(|export| &export.symbol));
    code.has_target_specific_calls = !interface().filter_map(|name| module.function(name)).all(passes_only_scalars);
    let roots: Vec<String> = code.kernels.keys().map(|key| names::kernel_root(key)).collect();
    set_linkage(module, roots.iter().chain(exports.iter().map(|export| &export.symbol)), Linkage::LinkOnceOdr);
    Ok(DeviceCode { bitcode: module.to_bitcode(), variables, exports, ..code })
}

fn external_functions<'c>(annotations: &[Annotation<'c>]) -> impl Iterator<Item = Value<'c>> {
    annotations.iter().filter(|annotation| annotation.name == "external").map(|annotation| annotation.function)
}

/// An inline function is not an export, since each file that uses it has its own definition.
pub fn exports(annotations: &[Annotation]) -> Vec<Export> {
    let is_exported = |function: &Value| {
        !function.is_declaration()
            && matches!(function.linkage(), Linkage::External | Linkage::WeakAny | Linkage::WeakOdr)
    };
    let export = |function: Value| Export {
        symbol: function.name(),
        is_weak: function.linkage() != Linkage::External,
        visibility: function.visibility(),
    };
    let mut exports: Vec<Export> = external_functions(annotations).filter(is_exported).map(export).collect();
    exports.sort_by(|left, right| left.symbol.cmp(&right.symbol));
    exports.dedup();
    exports
}

/// Keeps a kernel's entry under its root name, and its copy probe under the name that is returned.
fn root_kernel(module: &Module, marker: marks::KernelMarker) -> (Kernel, String) {
    let name = names::kernel_root(&marker.kernel.key);
    let mut root = marker.entry;
    if root.linkage() == Linkage::External {
        // One function object under a second kernel name.
        root = module.add_function(&name, marker.entry.value_type());
        let builder = Builder::at_end(root.append_block(""));
        builder.call(marker.entry, &root.parameters());
        builder.ret_void();
    }
    root.set_name(&name);
    root.set_linkage(Linkage::External);
    marker.copy_probe.set_linkage(Linkage::External);
    (marker.kernel, marker.copy_probe.name())
}

fn set_linkage<'a>(module: &Module, names: impl Iterator<Item = &'a String>, linkage: Linkage) {
    names.filter_map(|name| module.function(name)).for_each(|function| function.set_linkage(linkage));
}

/// Clang marks every scalar `noundef`, and no class that it has packed into registers.
fn passes_only_scalars(function: Value) -> bool {
    let is_scalar = |place| {
        function.has_attribute(place, "noundef")
            && !["byval", "byref", "sret"].iter().any(|name| function.has_attribute(place, name))
    };
    (function.value_type().return_type().is_void() || is_scalar(Place::Return))
        && (0..function.parameters().len()).map(Place::Parameter).all(is_scalar)
}
