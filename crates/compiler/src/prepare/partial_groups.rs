//! The builtins that only some lanes of a sub-group call.

use crate::marks::calls_of;
use resycl_ir::{Builder, Module, Value};

/// Each with the builtin for a whole sub-group.
const BUILTINS: [(&str, &str); 4] = [
    ("__resycl_shuffle_32_among", "__resycl_shuffle_32"),
    ("__resycl_ballot_among", "__resycl_ballot"),
    ("__resycl_barrier_among", "__resycl_sub_group_barrier"),
    ("__resycl_active_lanes", "__resycl_ballot"),
];

/// Where lanes run in lockstep, the builtins for a whole sub-group already concern only the active ones.
pub fn lower(module: &Module, is_lockstep: bool) {
    for (partial, whole) in BUILTINS {
        let Some(declared) = module.function(partial) else { continue };
        declared.add_function_attributes(&["convergent"]);
        if !is_lockstep {
            continue;
        }
        for call in calls_of(module, partial) {
            let arguments = match &call.arguments()[..] {
                [_mask, rest @ ..] => rest.to_vec(),
                [] => vec![module.context().const_bool(true)],
            };
            let signature = call.ty().function(&arguments.iter().copied().map(Value::ty).collect::<Vec<_>>());
            let callee = module.function(whole).unwrap_or_else(|| module.add_function(whole, signature));
            callee.add_function_attributes(&["nounwind"]);
            call.replace_with(Builder::before(call).call(callee, &arguments));
        }
        declared.erase();
    }
}
