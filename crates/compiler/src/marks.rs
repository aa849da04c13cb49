//! Reads what the headers and the driver leave in clang's IR: kernel markers and annotations.

use crate::names::{self, ANNOTATION_PREFIX};
use crate::{Error, Location, Result};
use resycl_image::{Kernel, KernelKind, SharedName};
use resycl_ir::{Module, Opcode, Value};

/// A call of `__resycl_kernel`; see `include/sycl/detail/kernel_entry.hpp`.
pub struct KernelMarker<'c> {
    pub call: Value<'c>,
    pub entry: Value<'c>,
    pub copy_probe: Value<'c>,
    pub name_tag: Value<'c>,
    /// Without what only device code can tell.
    pub kernel: Kernel,
}

pub struct Annotation<'c> {
    pub function: Value<'c>,
    /// Without the prefix.
    pub name: String,
    pub arguments: Vec<u64>,
    pub location: Option<Location>,
}

const ANNOTATIONS: &str = "llvm.global.annotations";

/// The global behind a constant address, which on a GPU may have been cast to the generic address space.
pub fn without_casts(value: Value) -> Value {
    if value.constant_opcode() == Some(Opcode::AddrSpaceCast) { without_casts(value.operand(0)) } else { value }
}

fn initializer(pointer: Value) -> Option<Value> {
    Some(without_casts(pointer)).filter(|global| global.is_global_variable())?.initializer()
}

fn string(pointer: Value) -> Option<String> {
    Some(String::from_utf8_lossy(initializer(pointer)?.as_bytes()?.strip_suffix(&[0])?).into_owned())
}

/// The calls of a function that the module may not declare.
pub fn calls_of<'c>(module: &Module<'c>, name: &str) -> Vec<Value<'c>> {
    module.function(name).map(Value::calls).unwrap_or_default()
}

/// In the order of the module's functions.
pub fn kernels<'c>(module: &Module<'c>) -> Result<Vec<KernelMarker<'c>>> {
    let mismatch = || Error::new("the SYCL headers do not match this compiler; reinstall Resycl");
    let markers = calls_of(module, "__resycl_kernel").into_iter().rev();
    markers.map(|call| kernel(call).ok_or_else(mismatch)).collect()
}

fn kernel(call: Value) -> Option<KernelMarker> {
    let [entry, copy_probe, key, name, function_object, name_tag, kind, size, align] = call.arguments()[..] else {
        return None;
    };
    let (name, function_object, name_tag) = (string(name)?, string(function_object)?, without_casts(name_tag));
    let is_shared = name != function_object && !name_tag.has_local_linkage();
    let kernel = Kernel {
        name: names::keyed_type(&name),
        key: string(key)?.strip_prefix("_ZTS")?.into(),
        shared_name: is_shared.then_some(SharedName { name, function_object }),
        kind: *[KernelKind::SingleTask, KernelKind::Range, KernelKind::NdRange].get(kind.as_u64()? as usize)?,
        closure_size: size.as_u64()?.try_into().ok()?,
        closure_align: align.as_u64()?.try_into().ok()?,
        ..Kernel::default()
    };
    Some(KernelMarker { call, entry, copy_probe, name_tag, kernel })
}

fn annotation_entries<'c>(module: &Module<'c>) -> Vec<Value<'c>> {
    module.global(ANNOTATIONS).and_then(|list| list.initializer()?.elements()).unwrap_or_default()
}

fn our_name(entry: Value) -> Option<String> {
    Some(string(entry.operand(1))?.strip_prefix(ANNOTATION_PREFIX)?.into())
}

/// Resycl's annotations on functions.
pub fn annotations<'c>(module: &Module<'c>) -> Result<Vec<Annotation<'c>>> {
    let mut annotations = Vec::new();
    for entry in annotation_entries(module) {
        let function = without_casts(entry.operand(0));
        let Some(name) = our_name(entry).filter(|_| function.is_function()) else { continue };
        let arguments = initializer(entry.operand(4)).and_then(Value::elements).unwrap_or_default();
        let line = entry.operand(3).as_u64().unwrap_or_default() as u32;
        let location = string(entry.operand(2)).map(|file| Location { file, line, column: 1 });
        let Some(arguments) = arguments.into_iter().skip(1).map(Value::as_u64).collect() else {
            return Err(Error::at(location, format!("the arguments of '{name}' must be integers")));
        };
        annotations.push(Annotation { function, name, arguments, location });
    }
    Ok(annotations)
}

/// Drops Resycl's annotations, which would keep device functions alive in host code.
pub fn remove_annotations(module: &Module) {
    let others: Vec<Value> =
        annotation_entries(module).into_iter().filter(|&entry| our_name(entry).is_none()).collect();
    if let Some(list) = replace_list(module, ANNOTATIONS, &others) {
        list.set_section("llvm.metadata");
    }
}

/// Sets the elements of one of LLVM's appending arrays, which is absent when it is empty.
pub fn replace_list<'c>(module: &Module<'c>, name: &str, elements: &[Value<'c>]) -> Option<Value<'c>> {
    if let Some(old) = module.global(name) {
        old.erase();
    }
    let array = elements.first()?.ty().const_array(elements);
    let list = module.add_global(name, array.ty(), 0);
    list.set_initializer(Some(array));
    list.set_linkage(resycl_ir::Linkage::Appending);
    Some(list)
}

/// Replaces `__resycl_is_device()` by the answer.
pub fn fold_is_device(module: &Module, is_device: bool) {
    for call in calls_of(module, "__resycl_is_device") {
        call.replace_with(module.context().const_bool(is_device));
    }
}

/// Lets `globaldce` remove everything that is not made external again afterwards.
pub fn internalize_all(module: &Module) {
    module.set_inline_asm("");
    for symbol in module.symbols() {
        if symbol.linkage() == resycl_ir::Linkage::Appending {
            symbol.erase();
        } else if !symbol.is_declaration() {
            symbol.internalize();
        }
    }
}
