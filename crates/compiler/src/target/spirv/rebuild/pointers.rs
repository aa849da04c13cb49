//! Pointers, as a base and a number of bytes from it, in the narrowest address space that their origins allow.
//!
//! As an integer or in memory a pointer is always generic, and a global address is its own generic one. That is what
//! lets a kernel follow pointers that the host has stored in unified shared memory.

use super::{Rebuilder, operation, unsupported};
use crate::Result;
use crate::target::gpu::spaces::{self, origins};
use resycl_ir::{Builder, Context, IntPredicate, Opcode, Type, Value};

/// With LLVM's numbers for SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Space {
    Private = 0,
    Global = 1,
    Local = 3,
    Generic = 4,
}

impl Space {
    pub fn pointer(self, context: &Context) -> Type<'_> {
        context.pointer(self as u32)
    }

    /// Where an old pointer that derives from no other points.
    pub fn of(origin: Value) -> Self {
        match origin.ty().address_space() {
            _ if origin.is(Opcode::Alloca) || origin.is_argument() => Self::Private,
            Some(spaces::LOCAL) if origin.is_global_variable() => Self::Local,
            Some(spaces::GLOBAL) => Self::Global,
            _ if origin.is_global_variable() || origin.is_zero() => Self::Global,
            _ => Self::Generic,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Pointer<'c> {
    pub space: Space,
    /// A variable or parameter of the new kernel, or an integer address.
    pub base: Value<'c>,
    pub offset: Value<'c>,
}

impl<'c> Pointer<'c> {
    pub fn to_object(object: Value<'c>) -> Self {
        let is_its = |space: &Space| object.ty().address_space() == Some(*space as u32);
        Self::to_address(object, [Space::Global, Space::Local].into_iter().find(is_its).unwrap_or(Space::Private))
    }

    pub fn to_address(base: Value<'c>, space: Space) -> Self {
        Self { space, base, offset: base.context().const_i64(0) }
    }
}

/// Whether [`Rebuilder::derive`] handles the operation, when its result is a pointer.
pub fn derives(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::Alloca | Opcode::GetElementPtr | Opcode::AddrSpaceCast | Opcode::Select)
}

impl<'c> Rebuilder<'_, 'c> {
    pub(super) fn pointer(&mut self, old: Value<'c>) -> Result<Pointer<'c>> {
        if let Some(&known) = self.pointers.get(&old) {
            return Ok(known);
        }
        match operation(old) {
            Some(opcode) if derives(opcode) => self.derive(old, opcode),
            Some(opcode) => Ok(Pointer::to_address(self.compute(old, opcode)?[0], Space::of(old))),
            None if old.is_zero() || old.is_undefined() => {
                Ok(Pointer::to_address(self.context.const_i64(0), Space::Global))
            }
            None if Space::of(old) == Space::Local => Ok(Pointer::to_object(self.kernel.parameter(3))),
            None => self.place_constant(old),
        }
    }

    pub(super) fn derive(&mut self, old: Value<'c>, opcode: Opcode) -> Result<Pointer<'c>> {
        match opcode {
            Opcode::Alloca => self.allocate(old),
            Opcode::GetElementPtr => self.index(old),
            Opcode::Select => {
                let condition = self.scalar(old.operand(0))?;
                let sides = (self.contribution(old.operand(1), old)?, self.contribution(old.operand(2), old)?);
                self.merged(old, self.builder.select(condition, sides.0, sides.1))
            }
            _ => self.pointer(old.operand(0)),
        }
    }

    fn allocate(&self, old: Value<'c>) -> Result<Pointer<'c>> {
        let bytes = spaces::object_size(old, self.layout).ok_or_else(|| unsupported("a variable amount of stack"))?;
        let unit = old.alignment().min(8);
        let ty = self.context.int(8 * unit).array_of(bytes.div_ceil(unit.into()).max(1));
        let variable = Builder::at_start(self.kernel.blocks()[0]).alloca(ty);
        variable.set_alignment(old.alignment());
        Ok(Pointer::to_object(variable))
    }

    fn index(&mut self, old: Value<'c>) -> Result<Pointer<'c>> {
        let mut pointer = self.pointer(old.operand(0))?;
        let mut ty = old.gep_source_type().expect("an address computation").array_of(0);
        for index in old.operands().into_iter().skip(1) {
            let bytes = if let Some(element) = ty.element() {
                ty = element;
                let index = self.words(index, true)?[0];
                let index = self.builder.int_cast(index, self.context.i64(), true);
                self.builder.mul(index, self.context.const_i64(self.layout.size_of(ty) as i64))
            } else {
                let field = index.as_u64().expect("a field's index is constant") as usize;
                let offset = self.layout.field_offset(ty, field);
                ty = ty.fields()[field];
                self.context.const_i64(offset as i64)
            };
            pointer.offset = self.builder.add(pointer.offset, bytes);
        }
        Ok(pointer)
    }

    /// The pointer for an old phi or select, given the same choice among its operands' [`Self::contribution`]s.
    pub(super) fn merged(&mut self, old: Value<'c>, choice: Value<'c>) -> Result<Pointer<'c>> {
        Ok(match &origins(old)[..] {
            &[only] if !only.is_constant() || only.is_global() => Pointer { offset: choice, ..self.pointer(only)? },
            several => Pointer::to_address(choice, common_space(several)),
        })
    }

    /// An offset if all that `merge` chooses among share a base, and otherwise an address.
    pub(super) fn contribution(&mut self, operand: Value<'c>, merge: Value<'c>) -> Result<Value<'c>> {
        let pointer = self.pointer(operand)?;
        Ok(match &origins(merge)[..] {
            &[only] if !only.is_constant() || only.is_global() => pointer.offset,
            several => self.address(pointer, common_space(several)),
        })
    }

    /// `space` is the pointer's own, or generic.
    pub(super) fn address(&self, pointer: Pointer<'c>, space: Space) -> Value<'c> {
        let i64 = self.context.i64();
        if space == Space::Generic && matches!(pointer.space, Space::Private | Space::Local) {
            let generic = self.builder.address_space_cast(self.materialise(pointer, 0), space.pointer(self.context));
            return self.builder.pointer_to_int(generic, i64);
        }
        self.builder.add(self.builder.pointer_to_int(pointer.base, i64), pointer.offset)
    }

    /// A pointer of SPIR-V, `bytes` further on.
    pub(super) fn materialise(&self, pointer: Pointer<'c>, bytes: u64) -> Value<'c> {
        let base = self.builder.int_to_pointer(pointer.base, pointer.space.pointer(self.context));
        self.builder.byte_offset(base, self.builder.add(pointer.offset, self.context.const_i64(bytes as i64)))
    }

    /// Goes by address, since on Intel's runtime for CPUs a cast from generic to any space succeeds.
    pub(super) fn points_into(&mut self, old: Value<'c>, space: Space) -> Result<Value<'c>> {
        let pointer = self.pointer(old)?;
        if pointer.space != Space::Generic {
            return Ok(self.context.const_bool(pointer.space == space));
        }
        let objects = if space == Space::Local {
            vec![(self.kernel.parameter(3), self.kernel.parameter(4))]
        } else {
            let size = |variable| Some(self.context.const_i64(spaces::object_size(variable, self.layout)? as i64));
            let candidates = self.kernel.blocks()[0].instructions().into_iter();
            candidates.filter_map(|variable| Some((variable, size(variable)?))).collect()
        };
        let address = self.address(pointer, Space::Generic);
        Ok(objects.into_iter().fold(self.context.const_bool(false), |found, (object, size)| {
            let distance = self.builder.sub(address, self.address(Pointer::to_object(object), Space::Generic));
            self.builder.or(self.builder.icmp(IntPredicate::Ule, distance, size), found)
        }))
    }

    pub(super) fn compare_pointers(&mut self, old: Value<'c>) -> Result<Value<'c>> {
        let predicate = old.int_predicate().expect("a comparison");
        let (left, right) = (self.pointer(old.operand(0))?, self.pointer(old.operand(1))?);
        let space = if left.space == right.space { left.space } else { Space::Generic };
        // A variable whose address is never taken can stay in registers. An offset may be negative.
        let [left_number, right_number] = [left, right].map(|pointer| match left.base == right.base {
            true if left.base.ty().is_pointer() => self.builder.add(pointer.offset, self.context.const_i64(1 << 62)),
            _ => self.address(pointer, space),
        });
        Ok(self.builder.icmp(predicate, left_number, right_number))
    }
}

fn common_space(origins: &[Value]) -> Space {
    let spaces = origins.iter().filter(|origin| !origin.is_undefined()).map(|&origin| Space::of(origin));
    spaces.reduce(|left, right| if left == right { left } else { Space::Generic }).unwrap_or(Space::Global)
}
