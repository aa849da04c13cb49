//! The loads from fixed places in a kernel's argument.

use resycl_ir::{DataLayout, Module, Opcode, Value};

pub struct Field<'c> {
    pub load: Value<'c>,
    pub offset: u32,
    pub bytes: u32,
}

/// In the order of their offsets.
pub struct Fields<'c>(pub Vec<Field<'c>>);

impl<'c> Fields<'c> {
    pub fn of(module: &Module<'c>, kernel: Value<'c>) -> Self {
        let layout = module.data_layout();
        let (mut fields, mut pending) = (Vec::new(), vec![(kernel.parameter(0), 0)]);
        while let Some((pointer, offset)) = pending.pop() {
            for user in pointer.users() {
                match user.opcode() {
                    Some(Opcode::Load) => {
                        let bytes = layout.store_size_of(user.ty()) as u32;
                        fields.extend(u32::try_from(offset).map(|offset| Field { load: user, offset, bytes }));
                    }
                    Some(Opcode::AddrSpaceCast) => pending.push((user, offset)),
                    Some(Opcode::GetElementPtr) => pending
                        .extend(constant_distance(user, &layout).map(|distance| (user, distance.wrapping_add(offset)))),
                    _ => {}
                }
            }
        }
        fields.sort_by_key(|field| (field.offset, field.bytes));
        Self(fields)
    }
}

/// The bytes by which a `getelementptr` moves its pointer.
fn constant_distance(gep: Value, layout: &DataLayout) -> Option<i64> {
    let (mut ty, mut distance) = (gep.gep_source_type()?.array_of(0), 0i64);
    for index in gep.operands().into_iter().skip(1) {
        let index = index.as_i64()?;
        let (inner, step) = match ty.element() {
            Some(element) => (element, index.wrapping_mul(layout.size_of(element) as i64)),
            None => (ty.fields()[index as usize], layout.field_offset(ty, index as usize) as i64),
        };
        (ty, distance) = (inner, distance.wrapping_add(step));
    }
    Some(distance)
}
