//! Refuses a program that gives one name to two kernels. Function objects with the same code count as one kernel, since
//! it makes no difference which of them the name stands for.

use crate::names::{kernel_root, keyed_type};
use crate::{Error, Result};
use resycl_image::{Container, Digest, Hasher, Kernel, Unit};
use resycl_ir::{Context, Module, Value};
use std::collections::HashMap;

#[derive(Clone, Copy)]
struct Use<'a> {
    container: &'a Container<'a>,
    unit: &'a Unit,
    kernel: &'a Kernel,
    function_object: &'a str,
}

pub fn check<'a>(units: impl Iterator<Item = (&'a Container<'a>, &'a Unit)>) -> Result<()> {
    let mut first_uses = HashMap::new();
    for (container, unit) in units {
        for kernel in &unit.kernels {
            let Some(shared) = &kernel.shared_name else { continue };
            let this = Use { container, unit, kernel, function_object: &shared.function_object };
            let first = *first_uses.entry(&shared.name).or_insert(this);
            if first.function_object != this.function_object && first.code()? != this.code()? {
                let error = Error::new(format!("two different kernels are named '{}'", keyed_type(&shared.name)));
                return Err([first, this].iter().fold(error, |error, Use { function_object, unit, .. }| {
                    error.note(None, format!("one is '{}' in '{}'", keyed_type(function_object), unit.source))
                }));
            }
        }
    }
    Ok(())
}

impl Use<'_> {
    fn code(&self) -> Result<Option<Digest>> {
        let Some(ir) = self.unit.ir.first() else { return Ok(None) };
        let context = Context::new();
        let module = Module::parse_bitcode(&context, self.container.blob(&ir.blob)?)?;
        Ok(module.function(&kernel_root(&self.kernel.key)).map(|root| digest(root, &mut HashMap::new())))
    }
}

/// Of a function and all that it calls, without the names of those that the module defines. None is recursive.
fn digest<'c>(function: Value<'c>, known: &mut HashMap<Value<'c>, Digest>) -> Digest {
    if function.is_declaration() {
        return Digest::of(function.name().as_bytes());
    }
    if let Some(&digest) = known.get(&function) {
        return digest;
    }
    let instructions = function.instructions();
    let places: HashMap<Value, usize> =
        function.parameters().into_iter().chain(instructions.clone()).zip(0..).collect();
    let mut hasher = Hasher::default();
    for instruction in instructions {
        let kind = (instruction.opcode(), instruction.int_predicate(), instruction.float_predicate());
        hasher.field(format!("{kind:?}"));
        for operand in instruction.operands() {
            hasher.field(if instruction.callee() == Some(operand) {
                digest(operand, known).to_string()
            } else if operand.is_constant() {
                operand.to_string()
            } else {
                format!("{:?}", places.get(&operand))
            });
        }
    }
    *known.entry(function).or_insert(hasher.finish())
}
