//! Loads, stores and atomic operations.

use super::super::analysis::Shape;
use super::super::build::copy;
use super::repeat::{Repeat, Source};
use super::{Mask, Vectoriser};
use resycl_image::CpuLevel;
use resycl_ir::{AtomicOperation, Opcode, Place, Type, TypeKind, Value};

/// A plain load or store of a type that vectors hold as memory does.
#[derive(Clone, Copy)]
pub struct Access<'c> {
    pub instruction: Value<'c>,
    pub pointer: Value<'c>,
    /// `None` for a load.
    pub stored: Option<Value<'c>>,
    pub ty: Type<'c>,
    pub bytes: i64,
}

impl<'c> Access<'c> {
    pub fn new(instruction: Value<'c>) -> Option<Self> {
        let stored = instruction.is(Opcode::Store).then(|| instruction.operand(0));
        let ty = stored.unwrap_or(instruction).ty();
        let bytes = match (ty.kind(), ty.int_width()) {
            (_, Some(bits @ (8 | 16 | 32 | 64))) => i64::from(bits / 8),
            (TypeKind::Half | TypeKind::BFloat, _) => 2,
            (TypeKind::Float, _) => 4,
            (TypeKind::Double | TypeKind::Pointer, _) => 8,
            _ => return None,
        };
        let is_plain = !instruction.is_atomic() && !instruction.is_volatile();
        is_plain.then_some(Self { instruction, pointer: instruction.accessed_pointer()?, stored, ty, bytes })
    }
}

impl<'c> Vectoriser<'_, 'c> {
    pub(super) fn emit_access(&mut self, instruction: Value<'c>, mask: Mask<'c>) -> Option<Value<'c>> {
        let Some(access) = Access::new(instruction) else {
            if self.combine_atomics(instruction, mask).is_some() {
                return None;
            }
            return self.repeat(instruction, mask, Repeat::Fast);
        };
        match self.shape(access.pointer) {
            Shape::Strided(stride) => self.strided(access, stride, mask),
            Shape::Likely(stride) if stride == 0 || stride.abs() == access.bytes => self.either(
                self.guard(access.pointer),
                |this| this.strided(access, stride, mask),
                |this| {
                    let addresses = this.with_recomputed(access.pointer, |this| this.source(access.pointer));
                    this.scattered(access, addresses, mask, Repeat::Compact)
                },
            ),
            _ => self.scattered(access, self.source(access.pointer), mask, Repeat::Fast),
        }
    }

    fn strided(&mut self, access: Access<'c>, stride: i64, mask: Mask<'c>) -> Option<Value<'c>> {
        match (stride, access.stored) {
            (0, None) => Some(self.broadcast(copy(self.builder, access.instruction, |_, pointer| self.base(pointer)))),
            (0, Some(stored)) => {
                let value = self.builder.extract_element(self.wide(stored), self.last_active_lane(mask));
                copy(
                    self.builder,
                    access.instruction,
                    |index, operand| if index == 0 { value } else { self.base(operand) },
                );
                None
            }
            _ if stride.abs() != access.bytes => {
                self.scattered(access, self.source(access.pointer), mask, Repeat::Fast)
            }
            _ => match mask {
                // Without AVX-512, masked stores are slow, and some types have no masked access at all.
                Mask::Partial(lanes)
                    if !self.can_mask(access) || access.stored.is_some() && self.level != CpuLevel::Avx512 =>
                {
                    self.either(
                        self.all(lanes),
                        |this| this.contiguous(access, stride, Mask::Full),
                        |this| this.contiguous(access, stride, mask),
                    )
                }
                _ => self.contiguous(access, stride, mask),
            },
        }
    }

    fn can_mask(&self, access: Access<'c>) -> bool {
        self.level == CpuLevel::Avx512 || self.level == CpuLevel::Avx2 && access.bytes >= 4
    }

    /// An access to neighbouring elements, in the order of the lanes or against it.
    fn contiguous(&self, access: Access<'c>, stride: i64, mask: Mask<'c>) -> Option<Value<'c>> {
        let builder = self.builder;
        if mask != Mask::Full && !self.can_mask(access) {
            let addresses = Source::Strided { base: self.base(access.pointer), stride };
            return self.scattered(access, addresses, mask, Repeat::Compact);
        }
        let in_order = |vector: Value<'c>| {
            if stride > 0 { vector } else { builder.shuffle(vector, vector.ty().poison(), (0..self.lanes).rev()) }
        };
        let mut start = self.base(access.pointer);
        if stride < 0 {
            start = builder.byte_offset(start, self.context.const_i64(stride * i64::from(self.lanes - 1)));
        }
        let (ty, stored) = (self.wide_type(access.ty), access.stored.map(|value| in_order(self.wide(value))));
        let result = match (mask, stored) {
            (Mask::Full, None) => builder.load(ty, start),
            (Mask::Full, Some(stored)) => builder.store(stored, start),
            (Mask::Partial(lanes), _) => self.masked(["load", "store"], access, start, stored, in_order(lanes)),
        };
        if mask == Mask::Full {
            result.set_alignment(access.instruction.alignment().min(access.bytes as u32));
        }
        result.set_metadata("tbaa", access.instruction.metadata("tbaa"));
        stored.is_none().then(|| in_order(result))
    }

    pub(super) fn scattered(
        &self,
        access: Access<'c>,
        addresses: Source<'c>,
        mask: Mask<'c>,
        style: Repeat,
    ) -> Option<Value<'c>> {
        let has_fixed_offsets = matches!(addresses, Source::Strided { .. }) && mask == Mask::Full;
        let is_native = access.bytes >= 4
            && match self.level {
                CpuLevel::Baseline => false,
                CpuLevel::Avx2 => access.stored.is_none() && !has_fixed_offsets,
                CpuLevel::Avx512 => true,
            };
        if !is_native {
            let operands: Vec<_> =
                access.stored.map(|value| self.source(value)).into_iter().chain([addresses]).collect();
            return self.repeat_with(access.instruction, &operands, mask, style);
        }
        let (stored, addresses) = (access.stored.map(|value| self.wide(value)), self.all_lanes_of(addresses));
        let result = self.masked(["gather", "scatter"], access, addresses, stored, self.mask_vector(mask));
        stored.is_none().then_some(result)
    }

    fn masked(
        &self,
        [load, store]: [&str; 2],
        access: Access<'c>,
        address: Value<'c>,
        stored: Option<Value<'c>>,
        lanes: Value<'c>,
    ) -> Value<'c> {
        let ty = self.wide_type(access.ty);
        let (name, arguments, place) = match stored {
            None => (load, [address, lanes, ty.poison()], 0),
            Some(stored) => (store, [stored, address, lanes], 1),
        };
        let call = self.builder.intrinsic(&format!("llvm.masked.{name}"), &[ty, address.ty()], &arguments);
        let alignment = u64::from(access.instruction.alignment()).min(access.bytes as u64);
        call.add_attribute(Place::Parameter(place), self.context.int_attribute("align", alignment));
        call
    }

    /// Makes one integer update out of all lanes' updates of one address, if nothing looks at the values in between.
    fn combine_atomics(&self, update: Value<'c>, mask: Mask<'c>) -> Option<()> {
        use AtomicOperation::*;
        let operation = update.atomic_operation()?;
        if update.is_used() || update.is_volatile() || !self.shape(update.operand(0)).is_uniform() {
            return None;
        }
        let minimum = i64::MIN >> 64u32.checked_sub(update.ty().int_width()?)?;
        let (reduction, identity) = match operation {
            Add | Sub => ("add", 0),
            And => ("and", -1),
            Or => ("or", 0),
            Xor => ("xor", 0),
            Max => ("smax", minimum),
            Min => ("smin", !minimum),
            UMax => ("umax", 0),
            UMin => ("umin", -1),
            _ => return None,
        };
        let values = self.wide(update.operand(1));
        let values = self.builder.select(self.mask_vector(mask), values, values.ty().const_int(identity));
        let total = self.builder.intrinsic(&format!("llvm.vector.reduce.{reduction}"), &[values.ty()], &[values]);
        copy(self.builder, update, |index, operand| if index == 1 { total } else { self.base(operand) });
        Some(())
    }
}
