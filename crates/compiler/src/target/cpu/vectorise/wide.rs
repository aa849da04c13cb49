//! Wide values, which hold a source value for each lane, and masks.
//!
//! A scalar widens to a vector. A structure, array or short vector widens to an aggregate of its widened parts.

use super::{Mask, Vectoriser};
use resycl_ir::{IntPredicate, Type, Value};

/// The types of a value's parts. A scalar has none.
fn parts_of(ty: Type<'_>) -> Option<Vec<Type<'_>>> {
    match ty.element() {
        Some(element) => Some(vec![element; ty.array_length().or(ty.lanes().map(u64::from))? as usize]),
        None => ty.is_aggregate().then(|| ty.fields()),
    }
}

pub fn is_scalar(ty: Type) -> bool {
    ty.is_int() || ty.is_float() || ty.is_pointer()
}

impl<'c> Vectoriser<'_, 'c> {
    pub(super) fn wide_type(&self, ty: Type<'c>) -> Type<'c> {
        match (parts_of(ty), ty.element()) {
            (None, _) => ty.vector_of(self.lanes),
            (Some(parts), Some(element)) => self.wide_type(element).array_of(parts.len() as u64),
            (Some(parts), None) => {
                self.context.structure(&parts.into_iter().map(|part| self.wide_type(part)).collect::<Vec<_>>(), false)
            }
        }
    }

    /// Builds an aggregate or a short vector from its parts.
    pub(super) fn assemble(&self, ty: Type<'c>, mut part: impl FnMut(u32, Type<'c>) -> Value<'c>) -> Value<'c> {
        (0..).zip(parts_of(ty).unwrap_or_default()).fold(ty.poison(), |whole, (index, part_type)| {
            let part = part(index, part_type);
            if ty.is_vector() {
                self.builder.insert_lane(whole, part, index)
            } else {
                self.builder.insert_value(whole, part, index)
            }
        })
    }

    fn part(&self, whole: Value<'c>, index: u32) -> Value<'c> {
        if whole.ty().is_vector() {
            self.builder.extract_lane(whole, index)
        } else {
            self.builder.extract_value(whole, index)
        }
    }

    pub(super) fn broadcast(&self, value: Value<'c>) -> Value<'c> {
        if is_scalar(value.ty()) {
            return self.builder.splat(value, self.lanes);
        }
        self.assemble(self.wide_type(value.ty()), |index, _| self.broadcast(self.part(value, index)))
    }

    /// The vector whose lane `n` is `base + n * stride`.
    pub(super) fn progression(&self, base: Value<'c>, stride: i64) -> Value<'c> {
        if stride == 0 {
            return self.broadcast(base);
        }
        let step_type = if base.ty().is_pointer() { self.context.i64() } else { base.ty() };
        let steps: Vec<_> = (0..self.lanes).map(|lane| step_type.const_int(stride * i64::from(lane))).collect();
        let steps = self.context.const_vector(&steps);
        if base.ty().is_pointer() {
            self.builder.byte_offset(base, steps)
        } else {
            self.builder.add(self.broadcast(base), steps)
        }
    }

    /// The value, of the source type `ty`, that a wide value has in one lane.
    pub(super) fn extract_lane(&self, wide: Value<'c>, ty: Type<'c>, lane: Value<'c>) -> Value<'c> {
        if is_scalar(ty) {
            return self.builder.extract_element(wide, lane);
        }
        self.assemble(ty, |index, part| self.extract_lane(self.part(wide, index), part, lane))
    }

    pub(super) fn insert_lane(&self, wide: Value<'c>, value: Value<'c>, lane: Value<'c>) -> Value<'c> {
        if is_scalar(value.ty()) {
            return self.builder.insert_element(wide, value, lane);
        }
        self.assemble(wide.ty(), |index, _| self.insert_lane(self.part(wide, index), self.part(value, index), lane))
    }

    /// Applies an operation on vectors to each part of some wide values of one type.
    pub(super) fn map_parts<const N: usize>(
        &self,
        inputs: [Value<'c>; N],
        operation: &dyn Fn([Value<'c>; N]) -> Value<'c>,
    ) -> Value<'c> {
        if inputs[0].ty().is_vector() {
            return operation(inputs);
        }
        self.assemble(inputs[0].ty(), |index, _| self.map_parts(inputs.map(|input| self.part(input, index)), operation))
    }

    pub(super) fn blend(&self, condition: Value<'c>, then: Value<'c>, otherwise: Value<'c>) -> Value<'c> {
        self.map_parts([then, otherwise], &|[then, otherwise]| self.builder.select(condition, then, otherwise))
    }

    pub(super) fn mask_type(&self) -> Type<'c> {
        self.context.i1().vector_of(self.lanes)
    }

    pub(super) fn mask_vector(&self, mask: Mask<'c>) -> Value<'c> {
        match mask {
            Mask::Full => self.mask_type().all_ones(),
            Mask::Partial(lanes) => lanes,
        }
    }

    /// The active lanes where `condition` holds. It may be poison in the others.
    pub(super) fn restrict(&self, mask: Mask<'c>, condition: Value<'c>) -> Value<'c> {
        match mask {
            Mask::Full => condition,
            Mask::Partial(lanes) => self.builder.select(lanes, condition, self.mask_type().zero()),
        }
    }

    pub(super) fn mask_bits(&self, lanes: Value<'c>) -> Value<'c> {
        self.builder.bitcast(lanes, self.context.int(self.lanes))
    }

    pub(super) fn any(&self, lanes: Value<'c>) -> Value<'c> {
        let bits = self.mask_bits(lanes);
        self.builder.icmp(IntPredicate::Ne, bits, bits.ty().zero())
    }

    pub(super) fn all(&self, lanes: Value<'c>) -> Value<'c> {
        let bits = self.mask_bits(lanes);
        self.builder.icmp(IntPredicate::Eq, bits, bits.ty().all_ones())
    }

    /// Counts the zeros at one end of some bits that are not all zero, with `llvm.cttz` or `llvm.ctlz`.
    pub(super) fn count_zeros(&self, intrinsic: &str, bits: Value<'c>) -> Value<'c> {
        let count = self.builder.intrinsic(intrinsic, &[bits.ty()], &[bits, self.context.const_bool(true)]);
        self.builder.int_cast(count, self.context.i64(), false)
    }

    pub(super) fn last_active_lane(&self, mask: Mask<'c>) -> Value<'c> {
        let last = self.context.const_i64((self.lanes - 1).into());
        match mask {
            Mask::Full => last,
            Mask::Partial(lanes) => self.builder.sub(last, self.count_zeros("llvm.ctlz", self.mask_bits(lanes))),
        }
    }
}
