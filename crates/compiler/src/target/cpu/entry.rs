//! Gives a kernel the signature of [`resycl_image::cpu_abi::Entry`], and resolves the builtins that are the same for
//! all of a launch's work-items.

use super::builtin::Builtin;
use super::global_ids;
use crate::target::PreparedKernel;
use resycl_image::cpu_abi::{Launch, MAX_GROUP_SIZE, SCRATCH_ALIGN};
use resycl_image::{ArgumentLayout, Kernel};
use resycl_ir::{Builder, IntPredicate, Module, Opcode, Place, Type, Value};
use std::mem::offset_of;

/// The parameters of a function with the entry signature.
#[derive(Clone, Copy)]
pub struct Parameters<'c> {
    pub arguments: Value<'c>,
    pub launch: Value<'c>,
    pub first: Value<'c>,
    pub end: Value<'c>,
    pub local: Value<'c>,
    pub state: Value<'c>,
}

const ARGUMENTS: Place = Place::Parameter(0);
const LAUNCH: Place = Place::Parameter(1);
const LOCAL: Place = Place::Parameter(4);
const STATE: Place = Place::Parameter(5);

impl<'c> Parameters<'c> {
    pub fn of(function: Value<'c>) -> Self {
        let [arguments, launch, first, end, local, state] = function.parameters()[..] else {
            unreachable!("the entry signature has six parameters")
        };
        Self { arguments, launch, first, end, local, state }
    }

    fn field(self, builder: &Builder<'c>, offset: usize, ty: Type<'c>) -> Value<'c> {
        builder.load(ty, builder.byte_offset(self.launch, builder.context().const_i64(offset as i64)))
    }

    fn size(self, builder: &Builder<'c>, field: usize, axis: usize, limit: u64) -> Value<'c> {
        let context = builder.context();
        let size = self.field(builder, field + axis * size_of::<u64>(), context.i64());
        let range = [context.const_i64(1), context.const_i64(limit.wrapping_add(1) as i64)];
        size.set_metadata("range", Some(context.metadata_node(&range)));
        size.set_metadata("noundef", Some(context.metadata_node(&[])));
        size
    }

    pub fn global_size(self, builder: &Builder<'c>, axis: usize) -> Value<'c> {
        self.size(builder, offset_of!(Launch, global_size), axis, i64::MAX as u64)
    }

    pub fn group_count(self, builder: &Builder<'c>, axis: usize) -> Value<'c> {
        self.size(builder, offset_of!(Launch, group_count), axis, i64::MAX as u64)
    }

    pub fn local_size(self, builder: &Builder<'c>, axis: usize, known: Option<[u64; 3]>) -> Value<'c> {
        match known {
            Some(sizes) => builder.context().const_i64(sizes[axis] as i64),
            None => self.size(builder, offset_of!(Launch, local_size), axis, MAX_GROUP_SIZE),
        }
    }

    pub fn streaming_element_bytes(self, builder: &Builder<'c>) -> Value<'c> {
        self.field(builder, offset_of!(Launch, streaming_element_bytes), builder.context().i64())
    }

    /// Whether `pointer` leads into memory that no kernel writes.
    pub fn is_constant_memory(self, pointer: Value<'c>) -> bool {
        let base = base_of(pointer);
        base == self.arguments || base == self.launch || base.is_read_only()
    }
}

/// The pointer from which a chain of `getelementptr` instructions starts.
pub fn base_of(mut pointer: Value<'_>) -> Value<'_> {
    while pointer.is(Opcode::GetElementPtr) {
        pointer = pointer.operand(0);
    }
    pointer
}

/// The work-group size that a kernel requires, by axis.
pub fn required_local_size(kernel: &Kernel) -> Option<[u64; 3]> {
    let sizes = kernel.attributes.required_group_size.as_ref()?;
    Some(std::array::from_fn(|axis| sizes.iter().rev().nth(axis).copied().unwrap_or(1)))
}

fn declare<'c>(module: &Module<'c>, arguments: &ArgumentLayout) -> Value<'c> {
    let context = module.context();
    let (pointer, id) = (context.pointer(0), context.i64());
    let function = module.add_function("", context.void().function(&[pointer, pointer, id, id, pointer, pointer]));
    function.add_function_attributes(&["nounwind"]);
    let inputs = [
        (ARGUMENTS, arguments.size.into(), arguments.align.max(1).into()),
        (LAUNCH, size_of::<Launch>() as u64, align_of::<Launch>() as u64),
    ];
    for (place, size, alignment) in inputs {
        for name in ["noalias", "readonly", "noundef"] {
            function.add_attribute(place, context.attribute(name));
        }
        function.add_attribute(place, context.int_attribute("align", alignment));
        if size > 0 {
            function.add_attribute(place, context.int_attribute("dereferenceable", size));
        }
    }
    for place in [LOCAL, STATE] {
        function.add_attribute(place, context.int_attribute("align", SCRATCH_ALIGN as u64));
    }
    function
}

/// A new function with the signature and attributes of `model`, and no body yet.
pub fn declare_like<'c>(module: &Module<'c>, model: Value<'c>) -> Value<'c> {
    let function = module.add_function("", model.value_type());
    for place in (0..model.parameters().len()).map(Place::Parameter).chain([Place::Function]) {
        model.attributes(place).into_iter().for_each(|attribute| function.add_attribute(place, attribute));
    }
    function
}

/// Sound only once no barrier is left: LLVM assumes that a call cannot write through a `noalias` parameter.
pub fn mark_scratch_distinct(function: Value) {
    for place in [LOCAL, STATE] {
        function.add_attribute(place, function.context().attribute("noalias"));
    }
}

/// Replaces the kernel's function by one with the entry signature, which still runs a single work-item.
pub fn adopt_signature<'c>(module: &Module<'c>, kernel: &PreparedKernel<'c>) -> Value<'c> {
    let (old, function) = (kernel.function, declare(module, &kernel.compiled.arguments));
    let parameters = Parameters::of(function);
    old.move_body_to(function);
    old.parameter(0).replace_all_uses_with(parameters.arguments);
    old.erase();
    global_ids::recover(module, function, required_local_size(kernel.source));
    if global_ids::is_one_column(kernel) {
        global_ids::rotate_axes(function);
    }
    for (builtin, call) in Builtin::calls_in(function) {
        match resolve(builtin, call, parameters, kernel) {
            Some(value) if call.is_used() => call.replace_with(value),
            Some(_) => call.erase(),
            None => describe_call(builtin, call, kernel.source),
        }
    }
    function
}

fn resolve<'c>(
    builtin: Builtin,
    call: Value<'c>,
    parameters: Parameters<'c>,
    kernel: &PreparedKernel<'c>,
) -> Option<Value<'c>> {
    let builder = &Builder::before(call);
    let call_hook = |offset| {
        let hook = parameters.field(builder, offset, call.context().pointer(0));
        builder.call_value(call.called_type(), hook, &call.arguments())
    };
    Some(match builtin {
        Builtin::GlobalSize(axis) => parameters.global_size(builder, axis),
        Builtin::LocalSize(axis) => parameters.local_size(builder, axis, required_local_size(kernel.source)),
        Builtin::GroupCount(axis) => parameters.group_count(builder, axis),
        Builtin::LocalMemory => parameters.local,
        Builtin::MemoryKind => memory_kind(builder, parameters, call, kernel.compiled.arguments.size),
        Builtin::Printf => call_hook(offset_of!(Launch, print)),
        Builtin::AssertFail => call_hook(offset_of!(Launch, fail_assertion)),
        _ => return None,
    })
}

fn memory_kind<'c>(builder: &Builder<'c>, parameters: Parameters<'c>, call: Value<'c>, closure: u32) -> Value<'c> {
    let address = call.context().i64();
    let is_in = |start, bytes| {
        let [pointer, start] = [call.operand(0), start].map(|pointer| builder.pointer_to_int(pointer, address));
        builder.icmp(IntPredicate::Ult, builder.sub(pointer, start), bytes)
    };
    let is_local = is_in(parameters.local, parameters.field(builder, offset_of!(Launch, local_bytes), address));
    let is_private = builder.or(
        is_in(parameters.state, parameters.field(builder, offset_of!(Launch, state_bytes), address)),
        is_in(parameters.arguments, address.const_int(closure.into())),
    );
    let [global, local, private] = [0, 1, 2].map(|kind| call.ty().const_int(kind));
    builder.select(is_local, local, builder.select(is_private, private, global))
}

fn describe_call(builtin: Builtin, call: Value, kernel: &Kernel) {
    if builtin == Builtin::SubGroupSize {
        return;
    }
    builtin.describe(call.callee().expect("a builtin is called directly"));
    // A `restrict` pointer's promise does not cover what other work-items do at a barrier.
    call.set_metadata("noalias", None);
    let limit = match builtin {
        Builtin::LocalId(axis) => required_local_size(kernel).map_or(MAX_GROUP_SIZE, |sizes| sizes[axis].max(1)),
        Builtin::SubGroupId => MAX_GROUP_SIZE,
        Builtin::GlobalId(_) | Builtin::GroupId(_) => i64::MAX as u64,
        _ => return,
    };
    limit_result(call, limit);
}

/// Promises that a call returns less than `limit`.
pub fn limit_result(call: Value, limit: u64) {
    let bits = call.ty().int_width().expect("an id is an integer");
    call.add_attribute(Place::Return, call.context().range_attribute(bits, 0, limit));
}

/// A function that calls `rows` if each row of a work-group is made of whole sub-groups, and otherwise `linear`.
pub fn dispatch<'c>(module: &Module<'c>, rows: Value<'c>, linear: Value<'c>, lanes: u32) -> Value<'c> {
    let function = declare_like(module, rows);
    let builder = &Builder::at_end(function.append_block(""));
    let [width, height, depth] = [0, 1, 2].map(|axis| Parameters::of(function).local_size(builder, axis, None));
    let equals = |value: Value<'c>, constant| builder.icmp(IntPredicate::Eq, value, value.ty().const_int(constant));
    let remainder = builder.urem(width, width.ty().const_int(lanes.into()));
    let has_whole_rows = builder.or(equals(remainder, 0), equals(builder.mul(height, depth), 1));
    builder.call_value(rows.value_type(), builder.select(has_whole_rows, rows, linear), &function.parameters());
    builder.ret_void();
    [rows, linear].into_iter().for_each(Value::internalize);
    function
}
