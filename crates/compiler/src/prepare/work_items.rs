//! The builtins that tell a work-item where it is, and those that it calls together with others.

use crate::marks::calls_of;
use resycl_ir::{Builder, IntPredicate, Module, Place};

const WITH_AXIS: [&str; 6] = ["global_id", "global_size", "local_id", "local_size", "group_id", "group_count"];
const OTHER_QUERIES: [&str; 5] = ["memory_kind", "sub_group_size", "sub_group_id", "lane", "local_memory"];
const COLLECTIVES: [&str; 5] = ["group_barrier", "sub_group_barrier", "shuffle_32", "shuffle_64", "ballot"];

fn symbol(builtin: &str) -> String {
    format!("{}{builtin}", crate::names::BUILTIN_PREFIX)
}

pub fn fold_device_is_cpu(module: &Module, is_cpu: bool) {
    for call in calls_of(module, &symbol("device_is_cpu")) {
        call.replace_with(module.context().const_bool(is_cpu));
    }
}

/// Tells the optimiser that queries are pure, and that collectives must stay under the same conditions.
pub fn describe_builtins(module: &Module) {
    let declared = |name: &&str| module.function(&symbol(name));
    for query in WITH_AXIS.iter().chain(&OTHER_QUERIES).filter_map(declared) {
        query.add_attribute(Place::Function, module.context().int_attribute("memory", 0));
        query.add_function_attributes(&["willreturn", "speculatable"]);
        for holder in std::iter::once(query).chain(query.calls()) {
            holder.remove_attribute(Place::Function, "convergent");
        }
    }
    for collective in COLLECTIVES.iter().filter_map(declared) {
        collective.add_function_attributes(&["convergent"]);
    }
}

/// Turns a query along a variable axis into a choice among the three.
pub fn make_axes_constant(module: &Module) {
    for call in WITH_AXIS.iter().flat_map(|name| calls_of(module, &symbol(name))) {
        let (axis, Some(query)) = (call.operand(0), call.callee()) else { continue };
        if axis.as_u64().is_some_and(|axis| axis < 3) {
            continue;
        }
        let builder = Builder::before(call);
        let choice = [1, 2].into_iter().fold(builder.call(query, &[axis.ty().zero()]), |otherwise, candidate| {
            let candidate = axis.ty().const_int(candidate);
            builder.select(
                builder.icmp(IntPredicate::Eq, axis, candidate),
                builder.call(query, &[candidate]),
                otherwise,
            )
        });
        call.replace_with(choice);
    }
}
