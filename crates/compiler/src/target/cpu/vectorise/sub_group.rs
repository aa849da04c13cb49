//! The builtins that concern lanes.

use super::super::builtin::Builtin;
use super::values::Form;
use super::{Mask, Vectoriser, compiler_fence, shared_variable};
use resycl_ir::{IntPredicate, Value};

impl<'c> Vectoriser<'_, 'c> {
    pub(super) fn emit_builtin(&mut self, builtin: Builtin, call: Value<'c>, mask: Mask<'c>) {
        let builder = self.builder;
        let result = match builtin {
            Builtin::Sequence => self.base(call.operand(0)),
            Builtin::SharedVariable => shared_variable(self.function, call),
            Builtin::Shuffle => self.shuffle(call),
            Builtin::Ballot => builder.zext(self.mask_bits(self.restrict(mask, self.wide(call.operand(0)))), call.ty()),
            Builtin::ExpectStride => return self.expect_stride(call, mask),
            Builtin::SubGroupBarrier => return compiler_fence(builder),
            _ => unreachable!("{builtin:?} is resolved before vectorising"),
        };
        self.define(call, if self.shape(call).is_exact() { Form::Base } else { Form::Wide }, result);
    }

    /// LLVM turns the element moves into one shuffle or permutation where it can.
    fn shuffle(&self, call: Value<'c>) -> Value<'c> {
        let builder = self.builder;
        let values = builder.freeze(self.wide(call.operand(0)));
        let sources = builder.freeze(self.scalar_or_wide(call.operand(1)));
        let sources = builder.and(sources, sources.ty().const_int((self.lanes - 1).into()));
        if !sources.ty().is_vector() {
            let value = builder.extract_element(values, sources);
            return if self.shape(call).is_uniform() { value } else { self.broadcast(value) };
        }
        self.assemble(values.ty(), |lane, _| builder.extract_element(values, builder.extract_lane(sources, lane)))
    }

    fn expect_stride(&mut self, call: Value<'c>, mask: Mask<'c>) {
        let builder = self.builder;
        let wide = builder.freeze(self.wide(call.operand(0)));
        let base = builder.extract_lane(wide, 0);
        let expected = self.progression(base, self.shape(call).stride().expect("a constant stride"));
        let differs = self.restrict(mask, builder.icmp(IntPredicate::Ne, wide, expected));
        self.define(call, Form::Wide, wide);
        self.define(call, Form::Base, base);
        self.define(call, Form::Guard, builder.not(self.any(differs)));
    }
}
