//! No device takes C's variable arguments, so `printf`'s are packed into memory.

use crate::marks::calls_of;
use resycl_ir::{Builder, Module, Opcode, Value};

pub fn pack_values(module: &Module) {
    let context = module.context();
    let pointer = context.pointer(0);
    let print = || module.declare_function("__resycl_printf", context.i32().function(&[pointer, pointer]));
    // In a device pass for NVIDIA, clang has packed them already.
    for call in calls_of(module, "vprintf") {
        call.set_callee(print());
    }
    for call in calls_of(module, "printf") {
        let Some(entry) = call.function().and_then(Value::entry_block) else { continue };
        let arguments = call.arguments();
        let layout = context.structure(&arguments[1..].iter().map(|value| value.ty()).collect::<Vec<_>>(), false);
        let packed = Builder::at_start(entry).alloca(layout);
        packed.set_alignment(8);
        let builder = Builder::before(call);
        for (field, &value) in (0..).zip(&arguments[1..]) {
            builder.store(value, builder.gep(layout, packed, &[context.const_i32(0), context.const_i32(field)]));
        }
        call.replace_with(builder.call(print(), &[arguments[0], builder.cast(Opcode::AddrSpaceCast, packed, pointer)]));
    }
}
