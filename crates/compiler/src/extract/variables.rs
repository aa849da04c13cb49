//! The host variables that device code may use: device globals and specialization constants.

use crate::marks::{calls_of, without_casts};
use crate::names::SPECIALIZATION_BUILTIN;
use crate::{Error, Result};
use resycl_image::{Variable, VariableKind};
use resycl_ir::{Linkage, Module, Value};
use std::collections::BTreeSet;

/// The symbols of the module's device globals.
pub fn device_globals(module: &Module) -> BTreeSet<String> {
    let has_the_type = |global: &Value| {
        let name = global.value_type().struct_name().unwrap_or_default();
        name.starts_with("class.sycl::ext::oneapi::experimental::device_global")
    };
    // A variable with an initial value can have an unnamed type. Its use as `this` gives it away.
    let is_member = |function: &Value| {
        let name = function.name();
        let scope = name.strip_prefix("_ZN").unwrap_or_default().trim_start_matches('K');
        scope.starts_with("4sycl3ext6oneapi12experimental13device_global")
    };
    let member_calls = module.functions().into_iter().filter(is_member).flat_map(Value::calls);
    let receivers = member_calls.filter_map(|call| call.arguments().first().copied().map(without_casts));
    let globals = module.globals().into_iter().filter(has_the_type).chain(receivers);
    globals.filter(|global| global.is_global_variable()).map(Value::name).collect()
}

/// Turns the variables into declarations, since the runtime provides them. So no initial value is ever folded.
pub fn declare(module: &Module, device_globals: &BTreeSet<String>) -> Result<Vec<Variable>> {
    let mut constants = BTreeSet::new();
    for call in calls_of(module, SPECIALIZATION_BUILTIN) {
        let id = without_casts(call.operand(0));
        if !id.is_global_variable() {
            return Err(Error::new("a specialization_id must be a variable at namespace or class scope"));
        }
        constants.insert(id.name());
    }
    let layout = module.data_layout();
    let globals = device_globals.iter().map(|symbol| (symbol, VariableKind::DeviceGlobal));
    let symbols = globals.chain(constants.iter().map(|symbol| (symbol, VariableKind::SpecializationConstant)));
    let variables = symbols.filter_map(|(symbol, kind)| {
        let global = module.global(symbol)?;
        global.set_initializer(None);
        global.set_linkage(Linkage::External);
        global.set_read_only(false);
        let align = global.alignment().max(layout.alignment_of(global.value_type()));
        Some(Variable { symbol: symbol.clone(), kind, size: layout.size_of(global.value_type()), align })
    });
    Ok(variables.collect())
}
