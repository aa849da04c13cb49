//! Lays out a kernel's local memory: the shared scratch area, then each static allocation, then its local accessors.

use super::constant_argument;
use crate::{Error, Result};
use resycl_ir::{Builder, Module, Value};

const BASE: &str = "__resycl_local_memory";
/// What `__resycl_local_memory` promises.
const ALIGNMENT: u64 = 128;

/// Returns how many bytes come before the local accessors' memory.
pub fn lay_out<'c>(module: &Module<'c>, kernel: Value<'c>) -> Result<u32> {
    let calls: Vec<(Value, String)> =
        kernel.instructions().into_iter().filter_map(|call| Some((call, call.callee()?.name()))).collect();
    let calls_of = |builtin: &'static str| calls.iter().filter(move |(_, name)| name == builtin).map(|(call, _)| *call);
    let size_and_alignment = |call| match (constant_argument(call, 0)?, constant_argument(call, 1)?) {
        (_, alignment) if alignment > ALIGNMENT => {
            Err(Error::new(format!("local memory is aligned to at most {ALIGNMENT} bytes")))
        }
        (size, alignment) => Ok((size, alignment.max(1))),
    };

    let mut places = Vec::new();
    let mut end = 0u64;
    for call in calls_of("__resycl_group_scratch") {
        end = end.max(size_and_alignment(call)?.0);
        places.push((call, 0));
    }
    for call in calls_of("__resycl_static_local") {
        let (size, alignment) = size_and_alignment(call)?;
        let offset = end.next_multiple_of(alignment);
        places.push((call, offset));
        end = offset + size;
    }
    end = end.next_multiple_of(ALIGNMENT);
    places.extend(calls_of(BASE).map(|call| (call, end)));

    let context = module.context();
    if let Some(entry) = kernel.entry_block().filter(|_| !places.is_empty()) {
        let builtin = module.declare_function(BASE, context.pointer(0).function(&[]));
        let base = Builder::at_start(entry).call(builtin, &[]);
        for (call, offset) in places {
            call.replace_with(Builder::before(call).byte_offset(base, context.const_i64(offset as i64)));
        }
    }
    u32::try_from(end).map_err(|_| Error::new(format!("a kernel asks for {end} bytes of local memory")))
}
