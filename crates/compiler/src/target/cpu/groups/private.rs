//! Moves the private variables that are not in registers to the vector's state.
//!
//! If all accesses to an array have one size, the lanes' elements are interleaved, so that a uniform index gives a
//! contiguous access. Otherwise each lane has a copy of its own, and its address may go anywhere.

use super::super::build::{advance, counted_loop, open_before};
use super::super::builtin::{Markers, intrinsic_called_by};
use resycl_image::cpu_abi::SCRATCH_ALIGN;
use resycl_ir::{Builder, DataLayout, Module, Opcode, Value};
use std::collections::HashSet;

/// Hands out the bytes of a vector's state.
#[derive(Clone, Copy, Default)]
pub struct StateLayout {
    used: u64,
    alignment: u64,
}

impl StateLayout {
    const CACHE_LINE: u64 = 64;

    pub fn reserve(&mut self, bytes: u64, alignment: u64) -> u64 {
        let alignment = alignment.max(bytes.next_power_of_two().min(Self::CACHE_LINE));
        let offset = self.used.next_multiple_of(alignment);
        (self.used, self.alignment) = (offset + bytes, self.alignment.max(alignment));
        offset
    }

    pub fn size(self) -> u64 {
        self.used.next_multiple_of(self.alignment.max(1))
    }
}

/// Everything that touches a variable whose address stays in sight.
#[derive(Default)]
struct Uses<'c> {
    accesses: Vec<Value<'c>>,
    /// Calls to `memset` and `memcpy`.
    bulk: Vec<Value<'c>>,
}

impl<'c> Uses<'c> {
    fn of(variable: Value<'c>) -> Option<Self> {
        let (mut uses, mut pointers, mut pending) = (Self::default(), HashSet::from([variable]), vec![variable]);
        while let Some(pointer) = pending.pop() {
            for user in pointer.users() {
                match (user.opcode()?, intrinsic_called_by(user).as_deref()) {
                    (Opcode::GetElementPtr | Opcode::Phi | Opcode::Select, _) => {
                        pending.extend(pointers.insert(user).then_some(user));
                    }
                    (Opcode::Store, _) if user.operand(0) == pointer => return None,
                    (Opcode::Load | Opcode::Store, _) => uses.accesses.push(user),
                    (_, Some("llvm.memset" | "llvm.memcpy")) if !uses.bulk.contains(&user) => uses.bulk.push(user),
                    (Opcode::ICmp, _) | (_, Some("llvm.lifetime.start" | "llvm.lifetime.end")) => {}
                    _ => return None,
                }
            }
        }
        let is_own = |operand: &Value<'c>| !operand.ty().is_pointer() || pointers.contains(operand);
        pointers.iter().all(|pointer| pointer.operands().iter().all(is_own)).then_some(uses)
    }

    /// The size of the pieces in which the variable is accessed, if none can overlap part of another.
    fn element_size(&self, variable: Value<'c>, layout: &DataLayout) -> Option<u32> {
        let accessed = |access: Value<'c>| if access.is(Opcode::Store) { access.operand(0).ty() } else { access.ty() };
        let size = layout.store_size_of(accessed(*self.accesses.first()?));
        let is_element = |&access: &Value<'c>| {
            layout.store_size_of(accessed(access)) == size && u64::from(access.alignment()) >= size
        };
        let moves_elements = |call: &Value<'c>| {
            let is_aligned = |index| {
                let alignment = call.attribute(resycl_ir::Place::Parameter(index), "align");
                !call.operand(index).ty().is_pointer() || alignment.and_then(|align| align.int_value()) >= Some(size)
            };
            call.operand(2).as_u64().is_some_and(|bytes| bytes > 0 && bytes % size == 0) && (0..2).all(is_aligned)
        };
        let is_regular = [1, 2, 4, 8].contains(&size) && u64::from(variable.alignment()) >= size;
        (is_regular && self.accesses.iter().all(is_element) && self.bulk.iter().all(moves_elements))
            .then_some(size as u32)
    }
}

/// Replaces a `memset` or `memcpy` by a loop over elements.
fn expand(call: Value, size: u32) {
    let context = call.context();
    let ((builder, rest), element) = (&open_before(call), context.int(size * 8));
    let [to, from, bytes] = [0, 1, 2].map(|index| call.operand(index));
    counted_loop(builder, [bytes.ty().zero(), bytes], size.into(), |offset| {
        let value = if from.ty().is_pointer() {
            builder.load(element, builder.byte_offset(from, offset))
        } else {
            builder.mul(builder.zext(from, element), element.const_int(0x0101_0101_0101_0101))
        };
        builder.store(value, builder.byte_offset(to, offset));
    });
    builder.branch(*rest);
    call.erase();
}

/// Returns the size of a variable's elements if they can be interleaved, and then all accesses to them.
fn prepare_to_interleave<'c>(variable: Value<'c>, layout: &DataLayout) -> Option<(u32, Vec<Value<'c>>)> {
    let uses = Uses::of(variable)?;
    let size = uses.element_size(variable, layout)?;
    uses.bulk.into_iter().for_each(|call| expand(call, size));
    Some((size, Uses::of(variable)?.accesses))
}

/// Fails with the reason if a variable has no place.
pub fn place_private_memory<'c>(module: &Module<'c>, kernel: Value<'c>, lanes: u32) -> Result<StateLayout, String> {
    let (layout, mut state) = (module.data_layout(), StateLayout::default());
    for variable in
        kernel.instructions().into_iter().filter(|instruction| instruction.is(Opcode::Alloca)).collect::<Vec<_>>()
    {
        let count = variable.operand(0).as_u64().ok_or("it has an array whose size is not constant")?;
        let alignment = u64::from(variable.alignment());
        if alignment > SCRATCH_ALIGN as u64 {
            return Err(format!("it has a variable that is aligned to more than {SCRATCH_ALIGN} bytes"));
        }
        let bytes = (variable.allocated_type().map_or(0, |ty| layout.size_of(ty)) * count).next_multiple_of(alignment);
        let offset = module.context().const_i64(state.reserve(bytes * u64::from(lanes), alignment) as i64);
        let interleaved = (lanes > 1).then(|| prepare_to_interleave(variable, &layout)).flatten();

        let builder = &Builder::before(variable);
        let markers = Markers { module, builder };
        let (start, lane) = (builder.byte_offset(markers.vector_state(), offset), markers.lane());
        let is_marker = |user: &Value| intrinsic_called_by(*user).is_some_and(|name| name.starts_with("llvm.lifetime"));
        variable.users().into_iter().filter(is_marker).for_each(Value::erase);
        let Some((size, accesses)) = interleaved else {
            variable.replace_with(advance(builder, start, lane, bytes as i64));
            continue;
        };
        for access in accesses {
            builder.position_before(access);
            let pointer = access.accessed_pointer().expect("a load or store");
            let [address, first] = [pointer, start].map(|pointer| builder.pointer_to_int(pointer, lane.ty()));
            let row = advance(builder, start, builder.sub(address, first), lanes.into());
            access.replace_operand(pointer, advance(builder, row, lane, size.into()));
            access.set_alignment(size);
        }
        variable.replace_with(start);
    }
    Ok(state)
}
