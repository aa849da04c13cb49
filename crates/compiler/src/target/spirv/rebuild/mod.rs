//! Writes an optimised kernel anew in the few forms that LLVM's SPIR-V back end translates reliably.
//!
//! That back end aborts on much that the optimiser produces, and must guess what each pointer points to. So each value
//! becomes a list of *parts*, which are scalars that SPIR-V has, and a pointer exists only just before its access.
//! Whatever has no rule here is refused, so the back end never sees it.

mod bits;
mod calls;
mod constants;
mod integers;
mod memory;
mod pointers;

use crate::{Error, Result};
use pointers::{Pointer, Space};
use resycl_image::spirv_abi::Constants;
use resycl_ir::{
    Block, Builder, CallingConvention, Context, ControlFlow, DataLayout, FastMath, FloatPredicate, Module, Opcode,
    Place, Type, Value,
};
use std::collections::HashMap;

type Parts<'c> = Vec<Value<'c>>;

struct Rebuilder<'a, 'c> {
    context: &'c Context,
    module: &'a Module<'c>,
    /// The host's, which the old kernel's types follow.
    layout: &'a DataLayout,
    kernel: Value<'c>,
    builder: Builder<'c>,
    blocks: HashMap<Block<'c>, Block<'c>>,
    /// What old values have become. Pointers have a map of their own.
    values: HashMap<Value<'c>, Parts<'c>>,
    pointers: HashMap<Value<'c>, Pointer<'c>>,
    constants: Constants,
}

/// Adds the kernel to `module` with the parameters of [`resycl_image::spirv_abi`], and returns its constants.
pub fn rebuild<'c>(old: Value<'c>, layout: &DataLayout, module: &Module<'c>) -> Result<Constants> {
    let kernel = declare(old, layout, module);
    define(old, kernel, layout, module).inspect_err(|_| kernel.erase())
}

fn define<'c>(old: Value<'c>, kernel: Value<'c>, layout: &DataLayout, module: &Module<'c>) -> Result<Constants> {
    let flow = ControlFlow::new(old);
    let blocks: HashMap<_, _> = flow.blocks().iter().map(|&block| (block, kernel.append_block(""))).collect();
    let mut rebuilder = Rebuilder {
        context: module.context(),
        module,
        layout,
        kernel,
        builder: Builder::at_end(kernel.blocks()[0]),
        blocks,
        values: HashMap::new(),
        pointers: HashMap::new(),
        constants: Constants::default(),
    };
    for (old, new) in old.parameters().into_iter().zip(kernel.parameters()) {
        rebuilder.pointers.insert(old, Pointer::to_object(new));
    }
    let mut phis = Vec::new();
    for &block in flow.blocks() {
        rebuilder.builder.position_at_end(rebuilder.blocks[&block]);
        for instruction in block.instructions() {
            match instruction.is(Opcode::Phi) {
                true => phis.push((instruction, rebuilder.begin_phi(instruction)?)),
                false => rebuilder.instruction(instruction)?,
            }
        }
    }
    phis.into_iter().try_for_each(|(old, new)| rebuilder.finish_phi(old, &new))?;
    Ok(rebuilder.constants)
}

fn declare<'c>(old: Value<'c>, layout: &DataLayout, module: &Module<'c>) -> Value<'c> {
    let context = module.context();
    let parameters = [Space::Private, Space::Private, Space::Global, Space::Local].map(|space| space.pointer(context));
    let kernel =
        module.add_function(&old.name(), context.void().function(&[&parameters[..], &[context.i64()]].concat()));
    kernel.set_calling_convention(CallingConvention::SPIR_KERNEL);
    for place in [Place::Parameter(0), Place::Parameter(1)] {
        let bytes = old.attribute(place, "byval").and_then(|byval| byval.type_value()).expect("passed by value");
        let words = context.structure(&[context.i64().array_of(layout.size_of(bytes).div_ceil(8))], false);
        kernel.add_attribute(place, context.type_attribute("byval", words));
        kernel.add_attribute(place, context.int_attribute("align", 8));
    }
    kernel.add_attribute(Place::Parameter(3), context.int_attribute("align", 128));
    for kind in ["reqd_work_group_size", "intel_reqd_sub_group_size"] {
        old.metadata(kind).inspect(|&node| kernel.set_metadata(kind, Some(node)));
    }
    kernel
}

fn unsupported(what: impl std::fmt::Display) -> Error {
    Error::new(format!("it uses {what}, which Resycl cannot express in SPIR-V"))
}

/// The operation of an instruction or a constant expression.
fn operation(value: Value) -> Option<Opcode> {
    value.opcode().or(value.constant_opcode())
}

impl<'c> Rebuilder<'_, 'c> {
    /// A constant is built anew for each use, at the builder's place.
    fn parts(&mut self, old: Value<'c>) -> Result<Parts<'c>> {
        if old.ty().is_pointer() {
            let pointer = self.pointer(old)?;
            return Ok(vec![self.address(pointer, Space::Generic)]);
        }
        match (self.values.get(&old), old.constant_opcode()) {
            (Some(parts), _) => Ok(parts.clone()),
            (None, Some(opcode)) => self.compute(old, opcode),
            (None, None) => self.constant(old),
        }
    }

    fn scalar(&mut self, old: Value<'c>) -> Result<Value<'c>> {
        match self.parts(old)?[..] {
            [only] => Ok(only),
            _ => Err(unsupported(format_args!("this operation on the type {}", old.ty()))),
        }
    }

    fn define(&mut self, old: Value<'c>, parts: Parts<'c>) {
        if old.ty().is_pointer() {
            self.pointers.insert(old, Pointer::to_address(parts[0], Space::of(old)));
        } else {
            self.values.insert(old, parts);
        }
    }

    fn instruction(&mut self, old: Value<'c>) -> Result<()> {
        match old.opcode().expect("an instruction") {
            // A kernel that must stop, after a failed assertion, can only return.
            Opcode::Ret | Opcode::Unreachable => _ = self.builder.ret_void(),
            Opcode::Br => match (old.condition(), &old.successors()[..]) {
                (Some(condition), [then, otherwise]) if then != otherwise => {
                    let condition = self.scalar(condition)?;
                    self.builder.branch_if(condition, self.blocks[then], self.blocks[otherwise]);
                }
                (_, targets) => _ = self.builder.branch(self.blocks[&targets[0]]),
            },
            opcode if old.ty().is_pointer() && pointers::derives(opcode) => {
                let pointer = self.derive(old, opcode)?;
                self.pointers.insert(old, pointer);
            }
            opcode => {
                let parts = self.compute(old, opcode)?;
                self.define(old, parts);
            }
        }
        Ok(())
    }

    fn compute(&mut self, old: Value<'c>, opcode: Opcode) -> Result<Parts<'c>> {
        use Opcode::*;
        match opcode {
            Load => self.load(old),
            Store => self.store(old).map(|()| Vec::new()),
            AtomicRMW | AtomicCmpXchg | Fence => self.atomic(old),
            Call => self.call(old),
            ExtractValue | InsertValue | ExtractElement | InsertElement | ShuffleVector => self.rearrange(old),
            BitCast => self.reinterpret(old.operand(0), old.ty()),
            Select => {
                let condition = self.scalar(old.operand(0))?;
                let sides = self.parts(old.operand(1))?.into_iter().zip(self.parts(old.operand(2))?);
                Ok(sides.map(|(then, otherwise)| self.builder.select(condition, then, otherwise)).collect())
            }
            _ if old.ty().is_vector() => Err(unsupported(format_args!("{opcode:?} on the type {}", old.ty()))),
            Trunc | ZExt | PtrToInt | PtrToAddr | IntToPtr => self.reinterpret(old.operand(0), old.ty()),
            SExt => self.sign_extend(old.operand(0), old.ty()),
            ICmp if old.operand(0).ty().is_pointer() => Ok(vec![self.compare_pointers(old)?]),
            ICmp => Ok(vec![self.compare_integers(old)?]),
            FNeg | FAdd | FSub | FMul | FDiv | FCmp | FPExt | FPTrunc => Ok(vec![self.float_operation(old, opcode)?]),
            FPToSI | FPToUI | SIToFP | UIToFP => self.convert(old, opcode),
            _ if opcode.is_binary() && old.ty().is_int() => self.integer_operation(old, opcode),
            _ => Err(unsupported(format_args!("the instruction {opcode:?}"))),
        }
    }

    fn float(&mut self, old: Value<'c>) -> Result<Value<'c>> {
        self.float_type(old.ty())?;
        self.scalar(old)
    }

    /// A `bfloat` can be moved, as an integer, but not computed with.
    fn float_type(&self, ty: Type<'c>) -> Result<Type<'c>> {
        match self.shape(ty)?[..] {
            [(part, _)] if part.is_float() => Ok(part),
            _ => Err(unsupported(format_args!("arithmetic on the type {ty}"))),
        }
    }

    fn float_operation(&mut self, old: Value<'c>, opcode: Opcode) -> Result<Value<'c>> {
        let operands = old.operands().into_iter().map(|operand| self.float(operand)).collect::<Result<Vec<_>>>()?;
        let new = match (opcode, old.float_predicate()) {
            (_, Some(FloatPredicate::False)) => self.context.const_bool(false),
            (_, Some(FloatPredicate::True)) => self.context.const_bool(true),
            (_, Some(predicate)) => self.builder.fcmp(predicate, operands[0], operands[1]),
            (Opcode::FNeg, _) => self.builder.fneg(operands[0]),
            (Opcode::FPExt | Opcode::FPTrunc, _) => self.builder.cast(opcode, operands[0], self.float_type(old.ty())?),
            _ => self.builder.binary(opcode, operands[0], operands[1]),
        };
        // SPIR-V cannot allow reassociation without allowing all the rest.
        if opcode.is_binary() && old.fast_math().contains(FastMath::ALL) {
            new.add_fast_math(FastMath::ALL);
        }
        Ok(new)
    }

    fn convert(&mut self, old: Value<'c>, opcode: Opcode) -> Result<Parts<'c>> {
        let (source, is_signed) = (old.operand(0), matches!(opcode, Opcode::FPToSI | Opcode::SIToFP));
        if old.ty().is_float() {
            let integer = self.word(source, is_signed)?;
            return Ok(vec![self.builder.cast(opcode, integer, self.float_type(old.ty())?)]);
        }
        let (number, width) = (self.float(source)?, self.word_width(old.ty())?);
        let integer = self.builder.cast(opcode, number, self.word_type(width));
        Ok(vec![self.narrow(integer, width)])
    }

    /// Takes or replaces members of a vector or an aggregate.
    fn rearrange(&mut self, old: Value<'c>) -> Result<Parts<'c>> {
        let whole = old.operand(0);
        let mut parts = self.parts(whole)?;
        let path = match old.opcode() {
            Some(Opcode::ShuffleVector) => {
                let blank = self.parts(old.ty().scalar().zero())?;
                parts.extend(self.parts(old.operand(1))?);
                let lanes: Vec<_> = parts.chunks(blank.len()).collect();
                let lane = |from: Option<u32>| from.map_or(&blank[..], |from| lanes[from as usize]);
                return Ok(old.shuffle_mask().into_iter().flat_map(lane).copied().collect());
            }
            Some(Opcode::ExtractValue | Opcode::InsertValue) => old.indices(),
            _ => match old.operand(old.operand_count() - 1).as_u64() {
                Some(lane) if lane < whole.ty().lanes().unwrap_or(0).into() => vec![lane as u32],
                _ => return Err(unsupported("this lane of a vector")),
            },
        };
        let (mut start, mut ty) = (0, whole.ty());
        for index in path {
            let members = bits::members(ty);
            for &earlier in &members[..index as usize] {
                start += self.shape(earlier)?.len();
            }
            ty = members[index as usize];
        }
        let place = start..start + self.shape(ty)?.len();
        if old.is(Opcode::ExtractValue) || old.is(Opcode::ExtractElement) {
            return Ok(parts[place].to_vec());
        }
        parts.splice(place, self.parts(old.operand(1))?);
        Ok(parts)
    }

    fn begin_phi(&mut self, old: Value<'c>) -> Result<Parts<'c>> {
        let new: Parts = self.shape(old.ty())?.into_iter().map(|(ty, _)| self.builder.phi(ty, &[])).collect();
        if old.ty().is_pointer() {
            let pointer = self.merged(old, new[0])?;
            self.pointers.insert(old, pointer);
        } else {
            self.values.insert(old, new.clone());
        }
        Ok(new)
    }

    fn finish_phi(&mut self, old: Value<'c>, new: &[Value<'c>]) -> Result<()> {
        let mut done = Vec::new();
        for (value, block) in old.incoming() {
            let Some(&block) = self.blocks.get(&block).filter(|block| !done.contains(*block)) else { continue };
            done.push(block);
            self.builder.position_before(block.terminator().expect("every block is complete"));
            let parts = if old.ty().is_pointer() { vec![self.contribution(value, old)?] } else { self.parts(value)? };
            new.iter().zip(parts).for_each(|(phi, part)| phi.add_incoming(part, block));
        }
        Ok(())
    }
}
