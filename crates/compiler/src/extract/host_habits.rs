//! Removes what clang emits for a host and no device has: unwinding, hardening, instrumentation and x86 attributes.

use crate::Result;
use crate::marks::calls_of;
use resycl_ir::{Builder, Module, Place, Value, Visibility};

const HOST_ATTRIBUTES: &[&str] = &[
    "cold",
    "fn_ret_thunk_extern",
    "minsize",
    "nobuiltin",
    "noinline",
    "optdebug",
    "optnone",
    "optsize",
    "safestack",
    "sanitize_address",
    "sanitize_hwaddress",
    "sanitize_memory",
    "sanitize_numerical_stability",
    "sanitize_thread",
    "sanitize_type",
    "shadowcallstack",
    "ssp",
    "sspreq",
    "sspstrong",
    "uwtable",
];

/// Beginnings of the functions whose calls only observe the program.
const HOOKS: &[&str] = &["__sanitizer_", "llvm.instrprof.", "llvm.var.annotation", "llvm.prefetch"];

/// Checked forms of library functions, each with its plain form and the arguments which that takes.
const CHECKED_FORMS: &[(&str, &str, &[usize])] = &[
    ("__memcpy_chk", "memcpy", &[0, 1, 2]),
    ("__memmove_chk", "memmove", &[0, 1, 2]),
    ("__memset_chk", "memset", &[0, 1, 2]),
    ("_ZSt21__glibcxx_assert_failPKciS0_S0_", "__assert_fail", &[3, 0, 1, 2]),
];

const ABORTS: &[&str] = &["abort", "_ZSt9terminatev", "llvm.ubsantrap", "llvm.debugtrap"];

pub fn remove(module: &Module) -> Result<()> {
    for alias in module.aliases() {
        alias.aliasee().into_iter().for_each(|aliasee| alias.replace_all_uses_with(aliasee));
    }
    module.functions().into_iter().for_each(reset_attributes);
    for global in module.globals() {
        global.set_visibility(Visibility::Default);
        global.set_section("");
    }
    module.run_passes(
        "function(lower-invoke,lower-expect,lower-constant-intrinsics,simplifycfg<no-speculate-blocks>)",
        None,
    )?;
    module.functions().into_iter().for_each(Value::remove_personality);
    hide_function_addresses(module);
    simplify_library_calls(module);
    Ok(module.run_passes("globaldce", None)?)
}

fn reset_attributes(function: Value) {
    if function.intrinsic_name().is_some() {
        return;
    }
    for holder in std::iter::once(function).chain(function.calls()) {
        for key in holder.attributes(Place::Function).into_iter().filter_map(|attribute| attribute.key()) {
            holder.remove_attribute(Place::Function, &key);
        }
        HOST_ATTRIBUTES.iter().for_each(|name| holder.remove_attribute(Place::Function, name));
    }
    function.add_function_attributes(&["nounwind"]);
    function.set_visibility(Visibility::Default);
    function.set_section("");
    if !function.is_declaration() {
        // It may hold a barrier, so no pass may copy its calls into branches.
        function.add_function_attributes(&["convergent"]);
    }
}

/// Device code cannot call through a pointer, so an address need only be distinct. This lets a kernel construct a
/// class whose virtual functions are for the host.
fn hide_function_addresses(module: &Module) {
    for (index, function) in module.functions().into_iter().enumerate() {
        let calls = function.calls();
        let is_passed = calls.iter().any(|call| call.arguments().contains(&function));
        if is_passed || function.users().len() > calls.len() {
            let number = module.context().const_i64(index as i64 + 1);
            function.replace_all_uses_with(number.const_int_to_pointer(function.ty()));
            calls.into_iter().for_each(|call| call.set_callee(function));
        }
    }
    for type_info in module.globals().into_iter().filter(|global| global.name().starts_with("_ZTI")) {
        if type_info.users().iter().all(|user| !user.is_instruction()) {
            type_info.replace_all_uses_with(type_info.ty().zero());
        }
    }
}

fn simplify_library_calls(module: &Module) {
    for hook in module.functions() {
        if HOOKS.iter().any(|prefix| hook.name().starts_with(prefix)) {
            hook.calls().into_iter().for_each(Value::erase);
        }
    }
    for call in ABORTS.iter().flat_map(|name| calls_of(module, name)) {
        Builder::before(call).intrinsic("llvm.trap", &[], &[]);
        call.erase();
    }
    for (checked, plain, kept) in CHECKED_FORMS {
        for call in calls_of(module, checked) {
            let arguments: Vec<Value> = kept.iter().map(|&index| call.operand(index)).collect();
            let types: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
            replace_call(call, module.declare_function(plain, call.ty().function(&types)), &arguments);
        }
    }
    for call in calls_of(module, "__printf_chk") {
        let printf = module.declare_function("printf", call.ty().variadic_function(&[call.operand(1).ty()]));
        replace_call(call, printf, &call.arguments()[1..]);
    }
}

fn replace_call<'c>(call: Value<'c>, function: Value<'c>, arguments: &[Value<'c>]) {
    call.replace_with(Builder::before(call).call(function, arguments));
}
