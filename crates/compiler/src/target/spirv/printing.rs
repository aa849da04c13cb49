//! What a kernel's messages need beyond [`crate::target::messages`].

use crate::marks::calls_of;
use crate::target::gpu::spaces::{self, origins};
use resycl_ir::{Builder, Module, Opcode, Value};
use std::ffi::CStr;

/// SPIR-V cannot stop a launch, so a trap becomes a failed assertion.
pub fn report_traps(module: &Module) {
    let context = module.context();
    for call in ["llvm.trap", "llvm.ubsantrap"].into_iter().flat_map(|name| calls_of(module, name)) {
        let text =
            |text: &CStr| module.add_constant("", context.const_bytes(text.to_bytes_with_nul()), spaces::GENERIC);
        let arguments = [text(c"no trap is reached"), text(c"device code"), context.const_i32(0), text(c"a kernel")];
        let fail = module.declare_function("__assert_fail", context.void().function(&arguments.map(Value::ty)));
        call.replace_with(Builder::before(call).call(fail, &arguments));
    }
}

/// `printf` takes a `float` as a `double`, which must not make the kernel need a device that has those.
pub fn promote_floats_as_integers(module: &Module) {
    let (context, calls) = (module.context(), calls_of(module, "__resycl_printf"));
    let packs: Vec<_> = calls.iter().flat_map(|call| origins(call.operand(1))).collect();
    let is_packing = |store: &Value| store.is(Opcode::Store) && packs.contains(&origins(store.operand(1))[0]);
    let instructions = module.functions().into_iter().filter(|_| !packs.is_empty()).flat_map(Value::instructions);
    for store in instructions.filter(is_packing).filter(|store| store.operand(0).ty() == context.f64()) {
        let (builder, value) = (Builder::before(store), store.operand(0));
        let bits = if value.is(Opcode::FPExt) {
            let promote = module.declare_function("__resycl_promote", context.i64().function(&[context.f32()]));
            builder.call(promote, &[builder.float_cast(value.operand(0), context.f32())])
        } else {
            builder.bitcast(value, context.i64())
        };
        store.set_operand(0, bits);
    }
}
