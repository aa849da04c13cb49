//! Turns builtins into calls of the runtime's hook.

use crate::names::{self, BUILTIN_PREFIX, GUARD_BUILTIN};
use crate::{Error, Result};
use resycl_image::stepwise_abi::{HOOK, Request};
use resycl_ir::{Builder, Module, Opcode, Value};

pub struct Hook<'a, 'c> {
    module: &'a Module<'c>,
    variable: Value<'c>,
}

fn request_for(symbol: &str) -> Option<Request> {
    Some(match symbol.strip_prefix(BUILTIN_PREFIX) {
        _ if symbol == "__assert_fail" => Request::FailAssertion,
        _ if symbol == GUARD_BUILTIN => Request::Guard,
        Some("global_id") => Request::GlobalId,
        Some("global_size") => Request::GlobalSize,
        Some("local_id") => Request::LocalId,
        Some("local_size") => Request::LocalSize,
        Some("group_id") => Request::GroupId,
        Some("group_count") => Request::GroupCount,
        Some("sub_group_id") => Request::SubGroupId,
        Some("lane") => Request::Lane,
        Some("local_memory") => Request::LocalMemory,
        Some("memory_kind") => Request::MemoryKind,
        Some("group_barrier") => Request::GroupBarrier,
        Some("sub_group_barrier" | "barrier_among") => Request::SubGroupBarrier,
        Some("shuffle_32" | "shuffle_64" | "shuffle_32_among") => Request::Shuffle,
        Some("ballot" | "ballot_among" | "active_lanes") => Request::Ballot,
        Some("printf") => Request::Print,
        _ => return None,
    })
}

impl<'a, 'c> Hook<'a, 'c> {
    pub fn define(module: &'a Module<'c>) -> Self {
        let pointer = module.context().pointer(0);
        let variable = module.add_global(HOOK, pointer, 0);
        variable.set_initializer(Some(pointer.zero()));
        Self { module, variable }
    }

    /// Returns whether the kernel's work-items wait for each other.
    pub fn serve(&self, kernel: Value<'c>, sub_group_size: u32) -> Result<bool> {
        let mut sites = 0;
        for call in kernel.instructions() {
            let Some(symbol) = call.callee().map(Value::name) else { continue };
            let builder = &Builder::before(call);
            let nowhere = self.module.context().pointer(0).zero();
            let result = match (request_for(&symbol), symbol.strip_prefix(BUILTIN_PREFIX)) {
                (Some(request @ (Request::Print | Request::FailAssertion)), _) => {
                    let function = builder.int_to_pointer(self.ask(builder, request, nowhere, &[]), nowhere.ty());
                    builder.call_value(call.called_type(), function, &call.arguments())
                }
                (Some(request), _) => {
                    use Request::{Ballot, GroupBarrier, Shuffle, SubGroupBarrier};
                    let is_collective = matches!(request, GroupBarrier | SubGroupBarrier | Shuffle | Ballot);
                    sites += i64::from(is_collective);
                    let (is_for_some_lanes, arguments) = match &call.arguments()[..] {
                        [_mask, rest @ ..] if symbol.ends_with("_among") => (true, rest.to_vec()),
                        [] if request == Ballot => (true, vec![self.module.context().const_bool(true)]),
                        all => (false, all.to_vec()),
                    };
                    let site = if is_collective { self.site(call, sites, is_for_some_lanes) } else { nowhere };
                    let answer = self.ask(builder, request, site, &arguments);
                    match call.ty() {
                        ty if ty.is_void() => answer,
                        ty if ty.is_pointer() => builder.int_to_pointer(answer, ty),
                        ty => builder.trunc(answer, ty),
                    }
                }
                (None, Some("sub_group_size")) => call.ty().const_int(sub_group_size.into()),
                (None, Some(_)) if !crate::math::provides(&symbol) => {
                    return Err(Error::new(format!("a kernel that is built for debugging cannot use '{symbol}'")));
                }
                (None, _) => continue,
            };
            if call.is_used() { call.replace_with(result) } else { call.erase() }
        }
        Ok(sites > 0)
    }

    fn ask(&self, builder: &Builder<'c>, request: Request, site: Value<'c>, arguments: &[Value<'c>]) -> Value<'c> {
        let context = self.module.context();
        let word = context.i64();
        let widen = |index: usize| match arguments.get(index) {
            Some(&value) if value.ty().is_pointer() => builder.cast(Opcode::PtrToInt, value, word),
            Some(&value) => builder.zext(value, word),
            None => word.zero(),
        };
        let ty = word.function(&[context.i32(), site.ty(), word, word]);
        let arguments = [context.const_i32(request as i32), site, widen(0), widen(1)];
        builder.call_value(ty, builder.load(site.ty(), self.variable), &arguments)
    }

    fn site(&self, call: Value, order: i64, is_for_some_lanes: bool) -> Value<'c> {
        let context = self.module.context();
        let calls = std::iter::successors(call.debug_location(), |location| location.inlined_at());
        let mut places = calls.map(|location| location.position()).filter(|at| names::is_users_file(&at.file));
        let place = places.next().map_or("an unknown line".into(), |place| place.to_string());
        let text = self.module.add_constant("", context.const_bytes(format!("{place}\0").as_bytes()), 0);
        self.module.add_constant(
            "",
            context.const_struct(
                &[context.const_i64(order), text, context.i8().const_int(is_for_some_lanes.into())],
                false,
            ),
            0,
        )
    }
}
