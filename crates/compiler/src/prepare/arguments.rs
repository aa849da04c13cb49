//! Lays out a kernel's argument block: its closure, then a binding for each host variable that it uses.

use crate::gather::BoundVariable;
use crate::names::demangle;
use crate::{Error, Result};
use resycl_image::{ArgumentLayout, Binding, Kernel, VariableKind};
use resycl_ir::{Builder, Module, Opcode, Place, Value};
use std::collections::{HashMap, HashSet};

const POINTER_SIZE: u32 = 8;

pub fn lay_out<'c>(
    module: &Module<'c>,
    function: Value<'c>,
    kernel: &Kernel,
    variables: &[BoundVariable],
) -> Result<ArgumentLayout> {
    let context = module.context();
    let block = function.parameter(0);
    let instructions = function.instructions();
    let builder = Builder::before(instructions[0]);
    if may_be_written(block) {
        // A function object with a mutable member. Each work-item has its own copy.
        let users = block.users();
        let copy = builder.alloca(context.i8().array_of(kernel.closure_size.into()));
        copy.set_alignment(kernel.closure_align);
        builder.memcpy(copy, block, context.const_i64(kernel.closure_size.into()), kernel.closure_align);
        let copy = builder.cast(Opcode::AddrSpaceCast, copy, block.ty());
        users.into_iter().for_each(|user| user.replace_operand(block, copy));
    }

    let mut binder = Binder {
        builder,
        block,
        variables: variables.iter().filter_map(|bound| Some((module.global(&bound.name)?, bound))).collect(),
        layout: ArgumentLayout { size: kernel.closure_size, align: kernel.closure_align, bindings: Vec::new() },
        rewritten: HashMap::new(),
    };
    if !binder.variables.is_empty() {
        for instruction in instructions {
            for (index, operand) in instruction.operands().into_iter().enumerate() {
                binder.rewrite(operand).inspect(|&bound| instruction.set_operand(index, bound));
            }
        }
    }

    let (layout, place) = (binder.layout, Place::Parameter(0));
    function.add_attribute(place, context.attribute("noalias"));
    function.add_attribute(place, context.attribute("readonly"));
    function.add_attribute(place, context.int_attribute("align", layout.align.into()));
    function.add_attribute(place, context.int_attribute("dereferenceable", layout.size.into()));
    Ok(layout)
}

/// Whether a pointer, or one derived from it, is used for anything but reading.
fn may_be_written(pointer: Value) -> bool {
    let mut seen = HashSet::from([pointer]);
    let mut pending = vec![pointer];
    while let Some(pointer) = pending.pop() {
        for user in pointer.users() {
            match user.opcode() {
                Some(Opcode::Load | Opcode::ICmp) => {}
                Some(Opcode::GetElementPtr | Opcode::AddrSpaceCast | Opcode::Phi | Opcode::Select) => {
                    pending.extend(seen.insert(user).then_some(user));
                }
                _ => match user.callee().and_then(Value::intrinsic_name).as_deref() {
                    Some("llvm.memcpy" | "llvm.memmove") if user.operand(0) != pointer => {}
                    Some("llvm.assume") => {}
                    _ => return true,
                },
            }
        }
    }
    false
}

struct Binder<'a, 'c> {
    /// At the start of the kernel.
    builder: Builder<'c>,
    block: Value<'c>,
    variables: HashMap<Value<'c>, &'a BoundVariable>,
    layout: ArgumentLayout,
    rewritten: HashMap<Value<'c>, Option<Value<'c>>>,
}

impl<'c> Binder<'_, 'c> {
    /// The instructions that replace a constant, if it depends on a variable's address.
    fn rewrite(&mut self, constant: Value<'c>) -> Option<Value<'c>> {
        if let Some(&known) = self.rewritten.get(&constant) {
            return known;
        }
        let result = match self.variables.get(&constant) {
            Some(&bound) => {
                let address = self.bind(bound);
                Some(self.builder.cast(Opcode::AddrSpaceCast, address, constant.ty()))
            }
            None => self.rewrite_expression(constant, constant.constant_opcode()?),
        };
        self.rewritten.insert(constant, result);
        result
    }

    fn rewrite_expression(&mut self, expression: Value<'c>, opcode: Opcode) -> Option<Value<'c>> {
        let original = expression.operands();
        let operands: Vec<Value> = original.iter().map(|&operand| self.rewrite(operand).unwrap_or(operand)).collect();
        match opcode {
            _ if operands == original => None,
            Opcode::GetElementPtr => Some(self.builder.gep(expression.gep_source_type()?, operands[0], &operands[1..])),
            _ if opcode.is_cast() => Some(self.builder.cast(opcode, operands[0], expression.ty())),
            _ => opcode.is_binary().then(|| self.builder.binary(opcode, operands[0], operands[1])),
        }
    }

    /// Appends a binding, and returns the variable's address on the device.
    fn bind(&mut self, bound: &BoundVariable) -> Value<'c> {
        let is_by_value = bound.variable.kind == VariableKind::SpecializationConstant;
        let (size, align) =
            if is_by_value { (bound.variable.size as u32, bound.variable.align) } else { (POINTER_SIZE, POINTER_SIZE) };
        let offset = self.layout.size.next_multiple_of(align);
        self.layout.size = offset + size;
        self.layout.align = self.layout.align.max(align);
        self.layout.bindings.push(Binding { offset, unit: bound.unit, variable: bound.index });
        let slot = self.builder.byte_offset(self.block, self.builder.context().const_i64(offset.into()));
        if is_by_value { slot } else { self.builder.load(self.block.ty(), slot) }
    }
}

/// A variable's address is known only at launch, so constant data cannot hold it.
pub fn check_all_bound(module: &Module, variables: &[BoundVariable]) -> Result<()> {
    variables.iter().find(|bound| module.global(&bound.name).is_some()).map_or(Ok(()), |bound| {
        let name = demangle(&bound.variable.symbol);
        Err(Error::new(format!("device code cannot use a constant that holds the address of '{name}'")))
    })
}
