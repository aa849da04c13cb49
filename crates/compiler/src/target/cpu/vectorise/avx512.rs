//! The vector forms of the functions in the math library's `avx512.hpp`.

use super::Vectoriser;
use super::transpose::concatenate;
use resycl_ir::{Module, Place, Value};

const PREFIX: &str = "__resycl_avx512_";
const REGISTER_BITS: u32 = 512;

pub fn instruction_called_by(call: Value) -> Option<String> {
    Some(call.callee()?.name().strip_prefix(PREFIX)?.split('_').next()?.to_owned())
}

/// Lets the calls that stayed scalar be inlined.
pub fn allow_inlining(module: &Module) {
    for function in module.functions().into_iter().filter(|function| function.name().starts_with(PREFIX)) {
        function.remove_attribute(Place::Function, "noinline");
        function.add_function_attributes(&["alwaysinline"]);
    }
}

impl<'c> Vectoriser<'_, 'c> {
    pub(super) fn widen_avx512(&self, call: Value<'c>) -> Option<Value<'c>> {
        let (builder, instruction) = (self.builder, instruction_called_by(call)?);
        let length = REGISTER_BITS / self.layout.bit_size_of(call.ty()) as u32;
        let name = |stem| {
            format!(
                "llvm.x86.avx512.{stem}{instruction}.p{}.512",
                if call.ty() == self.context.f32() { 's' } else { 'd' }
            )
        };
        let [current_rounding, without_sign, no_exceptions] = [4, 4, 0].map(|code| self.context.const_i32(code));
        let (all, unused) = (self.context.int(length).all_ones(), call.ty().vector_of(length).zero());
        let register = |first: u32| {
            let input = |index| {
                let wide = self.wide(call.operand(index));
                builder.shuffle(wide, wide.ty().poison(), (first..first + length).map(|lane| lane % self.lanes))
            };
            let (name, arguments) = match instruction.as_str() {
                "rsqrt14" => (name(""), vec![input(0), unused, all]),
                "getexp" => (name("mask."), vec![input(0), unused, all, current_rounding]),
                "getmant" => (name("mask."), vec![input(0), without_sign, unused, all, current_rounding]),
                "scalef" => (name("mask."), vec![input(0), input(1), unused, all, current_rounding]),
                "fixupimm" => (name("mask."), vec![input(0), input(1), input(2), no_exceptions, all, current_rounding]),
                _ => unreachable!("{instruction} has no vector form"),
            };
            builder.intrinsic(&name, &[], &arguments)
        };
        let whole = concatenate(builder, (0..self.lanes).step_by(length as usize).map(register).collect());
        Some(builder.shuffle(whole, whole.ty().poison(), 0..self.lanes))
    }
}
