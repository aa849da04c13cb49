//! Loads and stores whose lanes are apart in memory.

use super::super::analysis::{Shape, is_id};
use super::memory::Access;
use super::repeat::{Repeat, Source};
use super::{Mask, Vectoriser};
use resycl_image::CpuLevel;
use resycl_ir::{Opcode, Value};

const MAX_DEPTH: u32 = 12;
const WORD_BYTES: i64 = 4;

impl<'c> Vectoriser<'_, 'c> {
    pub(super) fn scattered(
        &self,
        access: Access<'c>,
        addresses: Source<'c>,
        mask: Mask<'c>,
        style: Repeat,
    ) -> Option<Value<'c>> {
        let is_load = access.stored.is_none();
        // Single loads beat a gather if their addresses need not be taken out of a vector.
        let has_fixed_offsets =
            matches!(addresses, Source::Strided { .. }) && mask == Mask::Full && style == Repeat::Fast;
        let is_aligned = i64::from(access.instruction.alignment()) >= access.bytes;
        let is_native = match self.level {
            CpuLevel::Baseline => false,
            _ if is_load => !has_fixed_offsets && (access.bytes >= WORD_BYTES || is_aligned),
            level => level == CpuLevel::Avx512 && access.bytes >= WORD_BYTES,
        };
        if !is_native {
            let operands: Vec<_> =
                access.stored.map(|value| self.source(value)).into_iter().chain([addresses]).collect();
            return self.repeat_with(access.instruction, &operands, mask, style);
        }
        let (stored, addresses) = (access.stored.map(|value| self.wide(value)), self.all_lanes_of(addresses));
        if access.bytes < WORD_BYTES {
            return Some(self.gather_from_words(access, addresses, mask));
        }
        let result = self.masked(["gather", "scatter"], access, addresses, stored, self.mask_vector(mask));
        is_load.then_some(result)
    }

    /// No gather is narrower than a word, but the aligned word around an element is in the same page.
    fn gather_from_words(&self, access: Access<'c>, addresses: Value<'c>, mask: Mask<'c>) -> Value<'c> {
        let (builder, word) = (self.builder, self.context.i32());
        let [narrow, words, numbers] =
            [self.context.int(access.bytes as u32 * 8), word, self.context.i64()].map(|ty| self.wide_type(ty));
        let addresses_as_numbers = builder.pointer_to_int(addresses, numbers);
        let starts = builder.cast(
            Opcode::IntToPtr,
            builder.and(addresses_as_numbers, numbers.const_int(-WORD_BYTES)),
            addresses.ty(),
        );
        let whole = Access { ty: word, bytes: WORD_BYTES, ..access };
        // The other bytes may be uninitialised.
        let loaded = builder.freeze(self.masked(["gather", "scatter"], whole, starts, None, self.mask_vector(mask)));
        let skipped = builder.and(builder.trunc(addresses_as_numbers, words), words.const_int(WORD_BYTES - 1));
        let element = builder.lshr(loaded, builder.mul(skipped, words.const_int(8)));
        builder.bitcast(builder.trunc(element, narrow), self.wide_type(access.ty))
    }

    /// Serves a load whose stride is known only at run time, as when each work-item has a row of a matrix.
    pub(super) fn load_evenly_spaced(&self, access: Access<'c>, mask: Mask<'c>) -> Option<Value<'c>> {
        let is_wanted = mask == Mask::Full && access.stored.is_none() && access.bytes >= WORD_BYTES;
        if !is_wanted || !self.is_evenly_spaced(access.pointer, None, MAX_DEPTH) {
            return None;
        }
        let (builder, addresses) = (self.builder, self.wide(access.pointer));
        let [first, second] = [0, 1].map(|lane| builder.extract_lane(addresses, lane));
        let number = |address| builder.pointer_to_int(address, self.context.i64());
        let stride = builder.sub(number(second), number(first));
        Some(self.assemble(self.wide_type(access.ty), |lane, _| {
            let load = builder
                .load(access.ty, builder.byte_offset(first, builder.mul(stride, stride.ty().const_int(lane.into()))));
            load.set_alignment(access.instruction.alignment());
            load
        }))
    }

    /// Whether a value grows by one amount from each lane to the next. `extension` says whether it is to be widened as
    /// a signed or an unsigned number, and so must not wrap.
    fn is_evenly_spaced(&self, value: Value<'c>, extension: Option<bool>, depth: u32) -> bool {
        use Opcode::*;
        match self.shape(value) {
            Shape::Strided(stride) if stride == 0 || extension.is_none() || is_id(value) => return true,
            _ if depth == 0 => return false,
            _ => {}
        }
        let holds = |index, extension| self.is_evenly_spaced(value.operand(index), extension, depth - 1);
        let is_uniform = |index| self.shape(value.operand(index)).is_uniform();
        let is_exact = || extension.is_none_or(|signed| if signed { value.has_nsw() } else { value.has_nuw() });
        match value.opcode() {
            Some(Add | Sub) => is_exact() && holds(0, extension) && holds(1, extension),
            Some(Mul) => is_exact() && (is_uniform(0) && holds(1, extension) || is_uniform(1) && holds(0, extension)),
            Some(Shl) => is_exact() && is_uniform(1) && holds(0, extension),
            Some(SExt) => extension.is_none() && holds(0, Some(true)),
            Some(ZExt) => extension.is_none() && holds(0, Some(value.is_non_negative())),
            Some(GetElementPtr) => (0..value.operand_count()).all(|index| {
                let is_narrow = value.operand(index).ty().int_width().is_some_and(|bits| bits < 64);
                holds(index, is_narrow.then_some(true))
            }),
            _ => false,
        }
    }
}
