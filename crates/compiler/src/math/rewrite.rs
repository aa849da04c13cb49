//! Finds the calls and instructions that a target cannot select, and replaces them.

use super::call::{CallSite, argument_values, is_narrow_float, precision, selectable_intrinsic, wrong_type};
use super::names::{self, Meaning};
use crate::Result;
use resycl_image::{CodeOptions, Target};
use resycl_ir::{Builder, Module, Opcode, Type, Value};

pub fn to_routines<'c>(module: &Module<'c>, target: &Target, options: &CodeOptions) -> Result<()> {
    let site =
        |old: Value<'c>| CallSite { builder: Builder::before(old), module, target, options, flags: old.fast_math() };
    for function in module.functions() {
        for instruction in function.instructions().into_iter().filter(|&instruction| needs_routine(instruction)) {
            instruction.replace_with(site(instruction).instruction(instruction)?);
        }
        let Some(meaning) = meaning_of(function, target) else { continue };
        for call in function.calls() {
            let value = site(call).call(call, &meaning)?;
            if call.is_used() {
                if value.ty() != call.ty() {
                    return Err(misdeclared(call));
                }
                call.replace_all_uses_with(value);
            }
            call.erase();
        }
    }
    // Last, because replacements may call intrinsics that had no other use.
    let is_spent = |function: &Value| !function.is_used() && meaning_of(*function, target).is_some();
    module.functions().into_iter().filter(is_spent).for_each(Value::erase);
    Ok(())
}

/// `None` for a function that can stay.
fn meaning_of(function: Value, target: &Target) -> Option<Meaning> {
    if !function.is_declaration() {
        return None;
    }
    let Some(intrinsic) = function.intrinsic_name() else { return names::library_function(&function.name()) };
    let scalar = function.value_type().return_type().scalar();
    let is_selectable = |operation| selectable_intrinsic(target, operation, scalar) == intrinsic.strip_prefix("llvm.");
    names::intrinsic(&intrinsic).filter(|meaning| !matches!(meaning, Meaning::Operation(name) if is_selectable(*name)))
}

/// Back ends expand integers wider than 128 bits by themselves.
fn is_double_word(ty: Type) -> bool {
    ty.scalar().int_width().is_some_and(|width| (65..=128).contains(&width))
}

fn needs_routine(instruction: Value) -> bool {
    use Opcode::*;
    match instruction.opcode() {
        Some(FRem) => true,
        Some(UDiv | SDiv | URem | SRem | FPToUI | FPToSI) => is_double_word(instruction.ty()),
        Some(UIToFP | SIToFP) => is_double_word(instruction.operand(0).ty()),
        _ => false,
    }
}

impl<'c> CallSite<'_, 'c> {
    fn instruction(&self, old: Value<'c>) -> Result<Value<'c>> {
        match old.opcode() {
            Some(Opcode::FRem) | None => self.operation("fmod", &old.operands()),
            Some(opcode) => self.for_each_lane(old.ty(), &old.operands(), |operands| {
                self.double_word(opcode, old.ty().scalar(), operands)
            }),
        }
    }

    fn double_word(&self, opcode: Opcode, result: Type<'c>, operands: &[Value<'c>]) -> Result<Value<'c>> {
        let context = result.context();
        let is_signed = matches!(opcode, Opcode::SDiv | Opcode::SRem | Opcode::FPToSI | Opcode::SIToFP);
        let convert = |value: Value<'c>, ty: Type<'c>| {
            if ty.is_int() { self.builder.int_cast(value, ty, is_signed) } else { self.builder.float_cast(value, ty) }
        };
        let widened = |ty: Type<'c>| match ty.is_int() {
            true => context.int(128),
            false if is_narrow_float(ty) => context.f32(),
            false => ty,
        };
        let operands: Vec<_> = operands.iter().map(|&operand| convert(operand, widened(operand.ty()))).collect();
        let float = [operands[0].ty(), widened(result)].into_iter().find(|ty| ty.is_float());
        let name = format!("{opcode:?}_{}", float.map_or(Ok("i128"), precision)?).to_lowercase();
        Ok(convert(self.routine(&name, widened(result), &operands)?, result))
    }

    /// Returns what replaces the call's result.
    fn call(&self, call: Value<'c>, meaning: &Meaning) -> Result<Value<'c>> {
        let arguments = argument_values(&self.builder, call);
        let is_float = |value: &Value| value.ty().scalar().is_float();
        Ok(match meaning {
            Meaning::Operation(name) if arguments.first().is_some_and(is_float) => self.operation(name, &arguments)?,
            Meaning::Rounded(name) if arguments.first().is_some_and(is_float) && call.ty().scalar().is_int() => {
                // Unlike the conversion, these functions give some number for one that is out of range.
                let integer = self.builder.cast(Opcode::FPToSI, self.operation(name, &arguments)?, call.ty());
                self.builder.freeze(integer)
            }
            &Meaning::Several { operations, stored } if arguments.first().is_some_and(is_float) => {
                self.several(call, operations, stored)?
            }
            Meaning::Packed(name) if call.ty().is_sized() => self.packed_routine(name, call.ty(), &arguments)?,
            Meaning::Routine(name) => {
                self.routine(name, call.ty(), &arguments.iter().map(|&value| self.generic(value)).collect::<Vec<_>>())?
            }
            Meaning::Intrinsic(name) => self.as_intrinsic(call, name)?,
            Meaning::Identity => arguments[0],
            Meaning::QuietNan if call.ty().is_float() => call.ty().const_float(f64::NAN),
            _ => return Err(misdeclared(call)),
        })
    }

    fn several(&self, call: Value<'c>, operations: [&'static str; 2], stored: usize) -> Result<Value<'c>> {
        let (pointers, inputs): (Vec<_>, Vec<_>) =
            call.arguments().into_iter().partition(|value| value.ty().is_pointer());
        let values = [self.operation(operations[0], &inputs)?, self.operation(operations[1], &inputs)?];
        if let [_, second] = call.ty().fields()[..] {
            let second =
                if second.scalar().is_int() { self.builder.int_cast(values[1], second, true) } else { values[1] };
            return Ok(self.builder.insert_value(
                self.builder.insert_value(call.ty().poison(), values[0], 0),
                second,
                1,
            ));
        }
        if pointers.len() != stored {
            return Err(misdeclared(call));
        }
        for (&value, pointer) in values[2 - stored..].iter().zip(pointers) {
            self.builder.store(value, pointer);
        }
        Ok(values[0])
    }

    fn as_intrinsic(&self, call: Value<'c>, name: &str) -> Result<Value<'c>> {
        let context = call.context();
        let mut arguments = call.arguments();
        let overloads = match (name, &mut arguments[..]) {
            ("llvm.abs", [value]) if value.ty().is_int() => vec![value.ty()],
            ("llvm.memset", [to, byte, size]) if to.ty().is_pointer() && byte.ty().is_int() && size.ty().is_int() => {
                *byte = self.builder.int_cast(*byte, context.i8(), false);
                vec![to.ty(), size.ty()]
            }
            ("llvm.memcpy" | "llvm.memmove", [to, from, size])
                if to.ty().is_pointer() && from.ty().is_pointer() && size.ty().is_int() =>
            {
                vec![to.ty(), from.ty(), size.ty()]
            }
            _ => return Err(misdeclared(call)),
        };
        arguments.push(context.const_bool(false));
        let result = self.builder.intrinsic(name, &overloads, &arguments);
        Ok(if result.ty().is_void() { arguments[0] } else { result })
    }
}

fn misdeclared(call: Value) -> crate::Error {
    wrong_type(&call.callee().map(Value::name).unwrap_or_default())
}
