//! Loads, stores, atomic operations and fences.

use super::bits::{Piece, is_native, members};
use super::pointers::Pointer;
use super::{Parts, Rebuilder, unsupported};
use crate::Result;
use resycl_ir::AtomicOrdering::{Acquire, AcquireRelease, Monotonic, Release, SequentiallyConsistent};
use resycl_ir::{AtomicOperation, AtomicOrdering, IntPredicate, Opcode, SyncScope, Type, Value};

/// SPIR-V's scopes, and the bits of its memory semantics that say which memory is ordered.
const CROSS_DEVICE: i32 = 0;
const DEVICE: i32 = 1;
const WORK_GROUP: i32 = 2;
const LOCAL_AND_GLOBAL_MEMORY: i32 = 0x300;

/// One access, at a distance from the old one's address.
struct Access<'c> {
    ty: Type<'c>,
    offset: u64,
    align: u32,
}

impl<'c> Rebuilder<'_, 'c> {
    pub(super) fn member_offset(&self, ty: Type<'c>, index: usize) -> u64 {
        match ty.element() {
            Some(element) => index as u64 * self.layout.size_of(element),
            None => self.layout.field_offset(ty, index),
        }
    }

    /// The members of a type that have bytes of their own, each with its offset.
    fn leaves(&self, ty: Type<'c>, offset: u64) -> Vec<(Type<'c>, u64)> {
        if !(ty.is_aggregate() || ty.is_vector() && ty.scalar().int_width().is_none_or(is_native)) {
            return vec![(ty, offset)];
        }
        let members = members(ty).into_iter().enumerate();
        members.flat_map(|(index, member)| self.leaves(member, offset + self.member_offset(ty, index))).collect()
    }

    /// OpenCL leaves an unaligned access undefined, so a leaf may take several narrow ones.
    fn accesses(&self, old: Value<'c>, leaf: Type<'c>, start: u64) -> Vec<Access<'c>> {
        let (mut accesses, mut offset, end) = (Vec::new(), start, start + self.layout.store_size_of(leaf));
        while offset < end {
            // A parameter is aligned to no more than 8 bytes, whatever it holds.
            let align = 1 << (offset | u64::from(old.alignment()) | 8).trailing_zeros();
            let size = (1 << (end - offset).ilog2()).min(align);
            let is_whole = leaf.is_float() && u64::from(size) == end - start && self.float_type(leaf).is_ok();
            accesses.push(Access { ty: if is_whole { leaf } else { self.context.int(8 * size) }, offset, align });
            offset += u64::from(size);
        }
        accesses
    }

    pub(super) fn load(&mut self, old: Value<'c>) -> Result<Parts<'c>> {
        if old.is_atomic() {
            return self.atomic(old);
        }
        let (pointer, mut parts) = (self.pointer(old.operand(0))?, Vec::new());
        for (leaf, start) in self.leaves(old.ty(), 0) {
            let mut pieces = Vec::new();
            for Access { ty, offset, align } in self.accesses(old, leaf, start) {
                let load = self.builder.load(ty, self.materialise(pointer, offset));
                load.set_alignment(align);
                load.set_volatile(old.is_volatile());
                match ty.int_width() {
                    Some(width) => pieces.push(Piece { bits: load, width }),
                    None => parts.push(load),
                }
            }
            if !pieces.is_empty() {
                parts.extend(self.assemble(&pieces, leaf)?);
            }
        }
        Ok(parts)
    }

    pub(super) fn store(&mut self, old: Value<'c>) -> Result<()> {
        if old.is_atomic() {
            return self.atomic(old).map(drop);
        }
        let (pointer, mut rest) = (self.pointer(old.operand(1))?, self.parts(old.operand(0))?.into_iter());
        for (leaf, start) in self.leaves(old.operand(0).ty(), 0) {
            let parts: Parts = rest.by_ref().take(self.shape(leaf)?.len()).collect();
            let pieces = self.as_pieces(&parts, leaf)?;
            for Access { ty, offset, align } in self.accesses(old, leaf, start) {
                let bits = |width| self.slice(&pieces, 8 * (offset - start) as u32, width, ty);
                let store =
                    self.builder.store(ty.int_width().map_or(parts[0], bits), self.materialise(pointer, offset));
                store.set_alignment(align);
                store.set_volatile(old.is_volatile());
            }
        }
        Ok(())
    }

    /// The back end's own translation would order only the kind of memory that is accessed.
    pub(super) fn atomic(&mut self, old: Value<'c>) -> Result<Parts<'c>> {
        let scope = self.context.const_i32(match old.sync_scope() {
            Some(SyncScope::SYSTEM) => CROSS_DEVICE,
            scope if scope == Some(self.context.sync_scope("device")) => DEVICE,
            // Not every device has the narrower ones.
            _ => WORK_GROUP,
        });
        let order = self.semantics(old.ordering());
        let Some(pointer) = old.accessed_pointer() else {
            if old.sync_scope() != Some(self.context.sync_scope("singlethread")) {
                self.spirv("MemoryBarrier", self.context.void(), &[scope, order]);
            }
            return Ok(Vec::new());
        };
        let pointer = self.pointer(pointer)?;
        if old.is(Opcode::AtomicCmpXchg) {
            return self.compare_exchange(old, pointer, scope);
        }
        let (name, operand) = match old.atomic_operation() {
            Some(operation) => (update_instruction(operation)?, Some(old.operand(1))),
            None if old.is(Opcode::Store) => ("AtomicStore", Some(old.operand(0))),
            None => ("AtomicLoad", None),
        };
        let ty = self.atomic_type(operand.unwrap_or(old).ty())?;
        let mut arguments = vec![scope, order];
        arguments.extend(operand.map(|operand| self.reinterpret(operand, ty)).transpose()?.into_iter().flatten());
        let result = self.spirv_on(name, if old.ty().is_void() { old.ty() } else { ty }, pointer, ty, &arguments);
        match result.ty().int_width() {
            Some(width) => self.assemble(&[Piece { bits: result, width }], old.ty()),
            None => Ok(Vec::new()),
        }
    }

    fn compare_exchange(&mut self, old: Value<'c>, pointer: Pointer<'c>, scope: Value<'c>) -> Result<Parts<'c>> {
        let ty = self.atomic_type(old.operand(1).ty())?;
        let (expected, desired) = (self.scalar(old.operand(1))?, self.scalar(old.operand(2))?);
        // In SPIR-V the order on failure may not be the stronger one.
        let success = match (old.ordering(), old.failure_ordering()) {
            (Monotonic, failure) | (_, failure @ SequentiallyConsistent) => failure,
            (Release, Acquire) => AcquireRelease,
            (success, _) => success,
        };
        let arguments = [scope, self.semantics(success), self.semantics(old.failure_ordering()), desired, expected];
        let found = self.spirv_on("AtomicCompareExchange", ty, pointer, ty, &arguments);
        Ok(vec![found, self.builder.icmp(IntPredicate::Eq, found, expected)])
    }

    fn atomic_type(&self, ty: Type<'c>) -> Result<Type<'c>> {
        match self.layout.bit_size_of(ty) {
            bits @ (32 | 64) => Ok(self.context.int(bits as u32)),
            bits => Err(unsupported(format_args!("an atomic operation on {bits} bits"))),
        }
    }

    fn semantics(&self, ordering: AtomicOrdering) -> Value<'c> {
        self.context.const_i32(match ordering {
            Acquire => 0x2 | LOCAL_AND_GLOBAL_MEMORY,
            Release => 0x4 | LOCAL_AND_GLOBAL_MEMORY,
            AcquireRelease => 0x8 | LOCAL_AND_GLOBAL_MEMORY,
            SequentiallyConsistent => 0x10 | LOCAL_AND_GLOBAL_MEMORY,
            _ => 0,
        })
    }
}

fn update_instruction(operation: AtomicOperation) -> Result<&'static str> {
    Ok(match operation {
        AtomicOperation::Xchg => "AtomicExchange",
        AtomicOperation::Add => "AtomicIAdd",
        AtomicOperation::Sub => "AtomicISub",
        AtomicOperation::And => "AtomicAnd",
        AtomicOperation::Or => "AtomicOr",
        AtomicOperation::Xor => "AtomicXor",
        AtomicOperation::Max => "AtomicSMax",
        AtomicOperation::Min => "AtomicSMin",
        AtomicOperation::UMax => "AtomicUMax",
        AtomicOperation::UMin => "AtomicUMin",
        _ => return Err(unsupported(format_args!("the atomic operation {operation:?}"))),
    })
}
