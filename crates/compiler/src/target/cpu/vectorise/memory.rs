//! Loads and stores.

use super::super::analysis::Shape;
use super::super::build::copy;
use super::super::entry::Parameters;
use super::super::streaming::{self, CACHE_LINE};
use super::repeat::{Repeat, Source};
use super::{Mask, Vectoriser};
use resycl_image::CpuLevel;
use resycl_ir::{IntPredicate, Opcode, Place, Type, TypeKind, Value};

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
            return self.combine_updates(instruction, mask).or_else(|| self.repeat(instruction, mask, Repeat::Fast));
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
            _ => self
                .load_evenly_spaced(access, mask)
                .or_else(|| self.scattered(access, self.source(access.pointer), mask, Repeat::Fast)),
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
                Mask::Full
                    if streaming::required_alignment(access.instruction).is_some()
                        && self.vector_bytes(access) >= CACHE_LINE
                        && stride > 0 =>
                {
                    self.stream(access)
                }
                _ => self.contiguous(access, stride, mask),
            },
        }
    }

    fn vector_bytes(&self, access: Access<'c>) -> i64 {
        access.bytes * i64::from(self.lanes)
    }

    /// A store that bypasses the caches if the launch is large and it is aligned.
    fn stream(&mut self, access: Access<'c>) -> Option<Value<'c>> {
        let (builder, context, start) = (self.builder, self.context, self.base(access.pointer));
        let alignment = streaming::required_alignment(access.instruction)?;
        let threshold = Parameters::of(self.function).streaming_element_bytes(builder);
        let is_large = builder.icmp(IntPredicate::Ule, threshold, context.const_i64(access.bytes));
        let misalignment = builder.and(builder.pointer_to_int(start, context.i64()), context.const_i64(alignment - 1));
        let is_aligned = builder.icmp(IntPredicate::Eq, misalignment, context.const_i64(0));
        let values = self.wide(access.stored?);
        let bypass = |_: &mut Self| {
            let store = builder.store(values, start);
            store.set_alignment(alignment as u32);
            store.set_metadata("nontemporal", Some(context.metadata_node(&[context.const_i32(1)])));
            None
        };
        let is_cached = builder.not(builder.and(is_large, is_aligned));
        self.either(is_cached, |this| this.contiguous(access, access.bytes, Mask::Full), bypass)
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

    pub(super) fn masked(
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
}
