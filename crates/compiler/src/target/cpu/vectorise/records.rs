//! Arrays of records, such as `float4` or `struct { x, y, z }`. The accesses to the fields of neighbouring records
//! become wide accesses and shuffles.

use super::super::builtin::is_pure_call;
use super::memory::Access;
use super::repeat::{Repeat, Source};
use super::transpose::Transposer;
use super::values::Form;
use super::{Mask, Vectoriser};
use resycl_ir::{Block, DataLayout, Opcode, Value};

const MAX_FIELDS: i64 = 8;

/// Loads, or stores, of equal size at constant offsets from one pointer.
pub struct Record<'c> {
    pointer: Value<'c>,
    /// In program order, with their offsets in bytes.
    fields: Vec<(Access<'c>, i64)>,
    stride: i64,
}

/// Splits off the constant part of an address.
fn split_offset<'c>(mut pointer: Value<'c>, layout: &DataLayout) -> (Value<'c>, i64) {
    let mut offset = 0i64;
    while pointer.is(Opcode::GetElementPtr)
        && pointer.operand_count() == 2
        && let Some((index, element)) = pointer.operand(1).as_i64().zip(pointer.gep_source_type())
    {
        offset = offset.wrapping_add(index.wrapping_mul(layout.size_of(element) as i64));
        pointer = pointer.operand(0);
    }
    (pointer, offset)
}

impl<'c> Record<'c> {
    fn first(&self) -> Access<'c> {
        self.fields[0].0
    }

    fn is_store(&self) -> bool {
        self.first().stored.is_some()
    }

    fn offsets(&self) -> impl Iterator<Item = i64> {
        self.fields.iter().map(|&(_, offset)| offset)
    }

    /// Whether `access` is to a field of the same record that no member touches.
    fn has_room_for(&self, access: Access<'c>, (pointer, offset): (Value<'c>, i64)) -> bool {
        let fits = |other: i64| {
            let distance = offset.abs_diff(other);
            distance != 0 && distance < self.stride as u64 && distance.is_multiple_of(access.bytes as u64)
        };
        pointer == self.pointer && access.bytes == self.first().bytes && self.offsets().all(fits)
    }

    /// Loads all happen at the first, and stores at the last.
    pub fn leader(&self) -> Value<'c> {
        self.fields[if self.is_store() { self.fields.len() - 1 } else { 0 }].0.instruction
    }

    pub fn members(&self) -> impl Iterator<Item = Value<'c>> {
        self.fields.iter().map(|(access, _)| access.instruction)
    }
}

impl<'c> Vectoriser<'_, 'c> {
    pub(super) fn find_records(&self, block: Block<'c>) -> Vec<Record<'c>> {
        let (mut open, mut closed): (Vec<Record>, Vec<Record>) = Default::default();
        for instruction in block.instructions() {
            let is_call = instruction.is_call() && !is_pure_call(instruction);
            if instruction.accessed_pointer().is_none() && !is_call && !instruction.is(Opcode::Fence) {
                continue;
            }
            let Some(access) = Access::new(instruction) else {
                closed.append(&mut open);
                continue;
            };
            let place = split_offset(access.pointer, self.layout);
            let is_store = access.stored.is_some();
            // A load may move up past loads, and a store down past accesses to the record's other fields.
            let stays_open = |record: &Record<'c>| match record.is_store() {
                true => record.has_room_for(access, place),
                false => !is_store,
            };
            closed.extend(open.extract_if(.., |record| !stays_open(record)));
            let is_record =
                |stride: &i64| stride % access.bytes == 0 && (2..=MAX_FIELDS).contains(&(stride / access.bytes));
            let Some(stride) =
                self.shape(access.pointer).stride().filter(is_record).filter(|_| !access.ty.is_pointer())
            else {
                continue;
            };
            match open.iter_mut().find(|record| record.is_store() == is_store && record.has_room_for(access, place)) {
                Some(record) => record.fields.push((access, place.1)),
                None => open.push(Record { pointer: place.0, fields: vec![(access, place.1)], stride }),
            }
        }
        closed.append(&mut open);
        // A store may not write the gaps, and a load should use at least a quarter of what it reads.
        closed.retain(|record| {
            record.fields.len() as i64 * record.first().bytes * if record.is_store() { 1 } else { 4 } >= record.stride
        });
        closed
    }

    pub(super) fn emit_record(&mut self, record: &Record<'c>, mask: Mask<'c>) {
        let pointer = record.first().pointer;
        let guard = (!self.shape(pointer).is_exact()).then(|| self.guard(pointer));
        let all_active = if let Mask::Partial(lanes) = mask { Some(self.all(lanes)) } else { None };
        let loaded = match guard.into_iter().chain(all_active).reduce(|left, right| self.builder.and(left, right)) {
            None => self.transpose(record),
            Some(is_whole) => {
                self.either(is_whole, |this| this.transpose(record), |this| this.separately(record, mask))
            }
        };
        for (index, member) in (0..).zip(record.members()) {
            if let Some(loaded) = loaded {
                self.define(member, Form::Wide, self.builder.extract_value(loaded, index));
            }
        }
    }

    /// The results of a record's loads, as one structure.
    fn pack(&self, results: &[Value<'c>]) -> Value<'c> {
        let types: Vec<_> = results.iter().map(|result| result.ty()).collect();
        self.assemble(self.context.structure(&types, false), |index, _| results[index as usize])
    }

    /// Each field of a record that is loaded may be needed before its own address has been computed.
    fn separately(&mut self, record: &Record<'c>, mask: Mask<'c>) -> Option<Value<'c>> {
        let (first, first_offset) = record.fields[0];
        let firsts = self.with_recomputed(first.pointer, |this| this.source(first.pointer));
        let mut results = Vec::new();
        for &(access, offset) in &record.fields {
            let moved = |pointer| self.builder.byte_offset(pointer, self.context.const_i64(offset - first_offset));
            let addresses = match firsts {
                Source::Strided { base, stride } => Source::Strided { base: moved(base), stride },
                Source::Wide(wide) => Source::Wide(moved(wide)),
            };
            let result = self.scattered(access, addresses, mask, Repeat::Compact);
            results.push(result.unwrap_or(self.wide_type(access.ty).poison()));
        }
        (!record.is_store()).then(|| self.pack(&results))
    }

    fn transpose(&self, record: &Record<'c>) -> Option<Value<'c>> {
        let (builder, (first, first_offset)) = (self.builder, record.fields[0]);
        let (lowest, highest) = (record.offsets().min()?, record.offsets().max()?);
        let start = builder.byte_offset(self.base(first.pointer), self.context.const_i64(lowest - first_offset));
        let place = |offset: i64| ((offset - lowest) / first.bytes) as u32;
        let count = (record.stride / first.bytes) as u32;
        let transposer = Transposer::new(builder, first.ty, first.bytes as u32, self.lanes);
        if record.is_store() {
            let mut fields = record.fields.clone();
            fields.sort_by_key(|&(_, offset)| offset);
            let values = fields.iter().filter_map(|(access, _)| access.stored);
            transposer.store(
                start,
                values.map(|value| builder.bitcast(self.wide(value), self.wide_type(first.ty))).collect(),
            );
            return None;
        }
        let columns = transposer.load(start, count, count - 1 - place(highest));
        let field = |&(access, offset): &(Access<'c>, i64)| {
            builder.bitcast(columns[place(offset) as usize], self.wide_type(access.ty))
        };
        Some(self.pack(&record.fields.iter().map(field).collect::<Vec<_>>()))
    }
}
