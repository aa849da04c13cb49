//! Address spaces, which both GPUs number alike.

use crate::{Error, Result};
use resycl_ir::{Builder, DataLayout, Module, Opcode, Type, Value};
use std::collections::HashSet;

pub const GENERIC: u32 = 0;
pub const GLOBAL: u32 = 1;
pub const LOCAL: u32 = 3;
pub const CONSTANT: u32 = 4;
pub const PRIVATE: u32 = 5;

/// Gives host IR a GPU's triple and data layout.
pub fn retarget(module: &Module, triple: &str, layout: &DataLayout) -> Result<()> {
    check_layouts(module, triple, layout)?;
    module.set_triple(triple);
    module.set_data_layout(layout);
    Ok(())
}

/// The layouts agree on all but a few types, such as a structure that holds an `__int128`.
fn check_layouts(module: &Module, triple: &str, device: &DataLayout) -> Result<()> {
    let host = module.data_layout();
    let mut checked = HashSet::new();
    let instructions = module.functions().into_iter().flat_map(Value::instructions);
    let laid_out = instructions.filter_map(|value| Some((value, value.gep_source_type().or(value.allocated_type())?)));
    let globals = module.globals().into_iter().map(|global| (global, global.value_type()));
    match laid_out.chain(globals).find(|&(_, ty)| checked.insert(ty) && !is_alike(ty, &host, device)) {
        Some((_, ty)) => Err(Error::new(format!("a kernel uses a type that {triple} lays out unlike the host: {ty}"))),
        None => Ok(()),
    }
}

fn is_alike(ty: Type, host: &DataLayout, device: &DataLayout) -> bool {
    !ty.is_sized()
        || host.size_of(ty) == device.size_of(ty)
            && (0..ty.fields().len()).all(|field| host.field_offset(ty, field) == device.field_offset(ty, field))
            && ty.contained().into_iter().all(|part| is_alike(part, host, device))
}

/// Moves the constants that host IR keeps in the generic space to global memory.
pub fn place_globals(module: &Module) {
    for old in module.globals().into_iter().filter(|global| !global.is_declaration()) {
        if old.ty().address_space() == Some(GENERIC) && !old.name().starts_with("llvm.") {
            let new = module.add_global("constant", old.value_type(), GLOBAL);
            new.set_initializer(old.initializer());
            new.set_read_only(old.is_read_only());
            new.set_alignment(old.alignment());
            new.internalize();
            old.replace_with(new.const_pointer_cast(old.ty()));
        }
    }
}

/// Says that each pointer read from a kernel's arguments is to global memory.
pub fn mark_argument_pointers(function: Value) {
    let context = function.context();
    let (generic, arguments) = (context.pointer(GENERIC), function.parameter(0));
    for load in function.instructions().into_iter().filter(|value| value.is(Opcode::Load) && value.ty() == generic) {
        if origins(load.operand(0)) == [arguments] {
            let builder = Builder::before(load);
            let global = builder.load(context.pointer(GLOBAL), load.operand(0));
            global.set_alignment(load.alignment());
            load.replace_with(builder.address_space_cast(global, generic));
        }
    }
}

/// What a pointer may be computed from: parameters, globals, allocas, loads and calls.
pub fn origins(pointer: Value) -> Vec<Value> {
    let (mut found, mut seen, mut pending) = (Vec::new(), HashSet::new(), vec![pointer]);
    while let Some(value) = pending.pop() {
        match value.opcode().or(value.constant_opcode()) {
            _ if !seen.insert(value) => {}
            Some(Opcode::GetElementPtr | Opcode::AddrSpaceCast) => pending.push(value.operand(0)),
            Some(Opcode::Select) => pending.extend([value.operand(1), value.operand(2)]),
            Some(Opcode::Phi) => pending.extend(value.operands()),
            _ => found.push(value),
        }
    }
    found
}

/// The size of a global, or of an alloca that has a constant one.
pub fn object_size(object: Value, layout: &DataLayout) -> Option<u64> {
    match object.allocated_type() {
        Some(ty) => Some(layout.size_of(ty) * object.operand(0).as_u64()?),
        None => object.is_global_variable().then(|| layout.size_of(object.value_type())),
    }
}
