//! Sends `printf` and failed assertions to the launch's message buffer.

use crate::target::PreparedKernel;
use crate::target::gpu::spaces::{GLOBAL, object_size, origins};
use crate::{Error, Result};
use resycl_ir::{Builder, Module, Value};

/// As IR text.
pub const BUILTINS: &str = include_str!("messages.ll");

/// Calls the builtins that take the buffer instead.
pub fn redirect(module: &Module, kernel: &mut PreparedKernel) -> Result<()> {
    let context = module.context();
    for call in kernel.function.instructions() {
        let (builtin, values_size) = match call.callee().map(Value::name).as_deref() {
            Some("__resycl_printf") => ("__resycl_write_message", Some(packed_size(module, call.operand(1))?)),
            Some("__assert_fail") => ("__resycl_fail_assertion", None),
            _ => continue,
        };
        let builder = Builder::before(call);
        let buffer = module.declare_function("__resycl_messages", context.pointer(GLOBAL).function(&[]));
        let mut arguments = vec![builder.call(buffer, &[])];
        arguments.extend(call.arguments());
        arguments.extend(values_size.map(|bytes| context.const_i64(bytes as i64)));
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
        call.replace_with(builder.call(module.declare_function(builtin, call.ty().function(&types)), &arguments));
        kernel.compiled.gpu.get_or_insert_default().writes_messages = true;
    }
    Ok(())
}

/// A call's values fill an object of their own. Where calls were merged, the largest covers the others.
fn packed_size(module: &Module, values: Value) -> Result<u64> {
    let layout = module.data_layout();
    let size = |object: Value| if object.is_zero() { Some(0) } else { object_size(object, &layout) };
    let largest = origins(values).into_iter().try_fold(0, |largest, object| Some(size(object)?.max(largest)));
    largest.ok_or_else(|| Error::new("cannot find the values of a call to printf"))
}
