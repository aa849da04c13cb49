//! Building instructions. Operations on constants fold, so a result need not be an instruction.

use crate::ffi::{UNNAMED, c_string};
use crate::module::declare_intrinsic;
use crate::{
    AtomicOperation, AtomicOrdering, Block, Context, DebugLocation, FloatPredicate, IntPredicate, Opcode, SyncScope,
    Type, Value,
};
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use std::ptr::null_mut;

/// Always has a position. New instructions get its debug location.
pub struct Builder<'c> {
    raw: LLVMBuilderRef,
    context: &'c Context,
}

macro_rules! binary_operations {
    ($($name:ident = $opcode:ident),*) => {
        $(pub fn $name(&self, left: Value<'c>, right: Value<'c>) -> Value<'c> {
            self.binary(Opcode::$opcode, left, right)
        })*
    };
}

macro_rules! casts {
    ($($name:ident = $opcode:ident),*) => {
        $(pub fn $name(&self, value: Value<'c>, ty: Type<'c>) -> Value<'c> {
            self.cast(Opcode::$opcode, value, ty)
        })*
    };
}

impl<'c> Builder<'c> {
    fn unpositioned(context: &'c Context) -> Self {
        Self { raw: unsafe { LLVMCreateBuilderInContext(context.raw) }, context }
    }

    pub fn at_end(block: Block<'c>) -> Self {
        let builder = Self::unpositioned(block.as_value().context());
        builder.position_at_end(block);
        builder
    }

    pub fn before(instruction: Value<'c>) -> Self {
        let builder = Self::unpositioned(instruction.context());
        builder.position_before(instruction);
        builder
    }

    /// Inserts after `instruction` and any phis that follow it.
    pub fn after(instruction: Value<'c>) -> Self {
        let following = std::iter::successors(instruction.next_instruction(), |next| next.next_instruction());
        match { following }.find(|next| !next.is(Opcode::Phi)) {
            Some(next) => Self::before(next),
            None => Self::at_end(instruction.block().expect("an instruction in a block")),
        }
    }

    /// Inserts after the block's phis and before any debug records.
    pub fn at_start(block: Block<'c>) -> Self {
        let builder = Self::at_end(block);
        if let Some(first) = block.first_non_phi() {
            unsafe { LLVMPositionBuilderBeforeInstrAndDbgRecords(builder.raw, first.0) }
        }
        builder
    }

    /// Keeps the debug location.
    pub fn position_at_end(&self, block: Block<'c>) {
        unsafe { LLVMPositionBuilderAtEnd(self.raw, block.0) }
    }

    /// Takes the instruction's debug location.
    pub fn position_before(&self, instruction: Value<'c>) {
        assert!(instruction.block().is_some());
        // A phi may not follow debug records.
        let position = if instruction.is(Opcode::Phi) {
            LLVMPositionBuilderBeforeInstrAndDbgRecords
        } else {
            LLVMPositionBuilderBefore
        };
        unsafe { position(self.raw, instruction.0) }
    }

    pub fn context(&self) -> &'c Context {
        self.context
    }

    pub fn block(&self) -> Block<'c> {
        Block::wrap(unsafe { LLVMGetInsertBlock(self.raw) })
    }

    pub fn set_debug_location(&self, location: Option<DebugLocation<'c>>) {
        unsafe { LLVMSetCurrentDebugLocation2(self.raw, location.map_or(null_mut(), |location| location.0)) }
    }

    /// Inserts a cloned instruction, or moves one here. It keeps its name and debug location.
    pub fn insert(&self, instruction: Value<'c>) -> Value<'c> {
        let (name, location) = (c_string(&instruction.name()), instruction.debug_location());
        if instruction.block().is_some() {
            unsafe { LLVMInstructionRemoveFromParent(instruction.0) };
        }
        unsafe { LLVMInsertIntoBuilderWithName(self.raw, instruction.checked(LLVMIsAInstruction), name.as_ptr()) };
        instruction.set_debug_location(location);
        instruction
    }

    pub fn ret(&self, value: Value<'c>) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildRet(self.raw, value.0) })
    }

    pub fn ret_void(&self) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildRetVoid(self.raw) })
    }

    pub fn unreachable(&self) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildUnreachable(self.raw) })
    }

    pub fn branch(&self, target: Block<'c>) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildBr(self.raw, target.0) })
    }

    pub fn branch_if(&self, condition: Value<'c>, then: Block<'c>, otherwise: Block<'c>) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildCondBr(self.raw, condition.0, then.0, otherwise.0) })
    }

    pub fn switch(&self, value: Value<'c>, default: Block<'c>, cases: &[(Value<'c>, Block<'c>)]) -> Value<'c> {
        let switch = unsafe { LLVMBuildSwitch(self.raw, value.0, default.0, cases.len() as u32) };
        for (case, block) in cases {
            unsafe { LLVMAddCase(switch, case.checked(LLVMIsAConstantInt), block.0) };
        }
        Value::wrap(switch)
    }

    pub fn phi(&self, ty: Type<'c>, incoming: &[(Value<'c>, Block<'c>)]) -> Value<'c> {
        let phi = Value::wrap(unsafe { LLVMBuildPhi(self.raw, ty.0, UNNAMED) });
        incoming.iter().for_each(|&(value, block)| phi.add_incoming(value, block));
        phi
    }

    #[track_caller]
    pub fn binary(&self, opcode: Opcode, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        assert!(opcode.is_binary() && left.ty() == right.ty(), "{opcode:?} of {left} and {right}");
        Value::wrap(unsafe { LLVMBuildBinOp(self.raw, opcode.into(), left.0, right.0, UNNAMED) })
    }

    binary_operations!(add = Add, sub = Sub, mul = Mul, udiv = UDiv, sdiv = SDiv, urem = URem, srem = SRem);
    binary_operations!(shl = Shl, lshr = LShr, ashr = AShr, and = And, or = Or, xor = Xor);
    binary_operations!(fadd = FAdd, fsub = FSub, fmul = FMul, fdiv = FDiv);

    pub fn neg(&self, value: Value<'c>) -> Value<'c> {
        self.sub(value.ty().zero(), value)
    }

    pub fn not(&self, value: Value<'c>) -> Value<'c> {
        self.xor(value, value.ty().all_ones())
    }

    pub fn fneg(&self, value: Value<'c>) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildFNeg(self.raw, value.0, UNNAMED) })
    }

    pub fn freeze(&self, value: Value<'c>) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildFreeze(self.raw, value.0, UNNAMED) })
    }

    pub fn icmp(&self, predicate: IntPredicate, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        assert_eq!(left.ty(), right.ty());
        Value::wrap(unsafe { LLVMBuildICmp(self.raw, predicate.into(), left.0, right.0, UNNAMED) })
    }

    pub fn fcmp(&self, predicate: FloatPredicate, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        assert_eq!(left.ty(), right.ty());
        Value::wrap(unsafe { LLVMBuildFCmp(self.raw, predicate.into(), left.0, right.0, UNNAMED) })
    }

    pub fn select(&self, condition: Value<'c>, then: Value<'c>, otherwise: Value<'c>) -> Value<'c> {
        assert_eq!(then.ty(), otherwise.ty());
        Value::wrap(unsafe { LLVMBuildSelect(self.raw, condition.0, then.0, otherwise.0, UNNAMED) })
    }

    /// A cast to the value's own type returns the value.
    pub fn cast(&self, opcode: Opcode, value: Value<'c>, ty: Type<'c>) -> Value<'c> {
        assert!(opcode.is_cast());
        Value::wrap(unsafe { LLVMBuildCast(self.raw, opcode.into(), value.0, ty.0, UNNAMED) })
    }

    casts!(trunc = Trunc, zext = ZExt, sext = SExt, bitcast = BitCast);
    casts!(pointer_to_int = PtrToInt, int_to_pointer = IntToPtr, address_space_cast = AddrSpaceCast);

    /// Truncates or extends, as the widths require.
    pub fn int_cast(&self, value: Value<'c>, ty: Type<'c>, signed: bool) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildIntCast2(self.raw, value.0, ty.0, signed.into(), UNNAMED) })
    }

    pub fn float_cast(&self, value: Value<'c>, ty: Type<'c>) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildFPCast(self.raw, value.0, ty.0, UNNAMED) })
    }

    /// In the address space that the module's data layout gives the stack.
    pub fn alloca(&self, ty: Type<'c>) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildAlloca(self.raw, ty.0, UNNAMED) })
    }

    pub fn array_alloca(&self, ty: Type<'c>, count: Value<'c>) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildArrayAlloca(self.raw, ty.0, count.0, UNNAMED) })
    }

    /// With the type's natural alignment.
    pub fn load(&self, ty: Type<'c>, pointer: Value<'c>) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildLoad2(self.raw, ty.0, pointer.0, UNNAMED) })
    }

    pub fn store(&self, value: Value<'c>, pointer: Value<'c>) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildStore(self.raw, value.0, pointer.0) })
    }

    pub fn gep(&self, source: Type<'c>, pointer: Value<'c>, indices: &[Value<'c>]) -> Value<'c> {
        Value::wrap(unsafe {
            LLVMBuildGEP2(self.raw, source.0, pointer.0, Value::array(indices), indices.len() as u32, UNNAMED)
        })
    }

    pub fn in_bounds_gep(&self, source: Type<'c>, pointer: Value<'c>, indices: &[Value<'c>]) -> Value<'c> {
        let count = indices.len() as u32;
        Value::wrap(unsafe {
            LLVMBuildInBoundsGEP2(self.raw, source.0, pointer.0, Value::array(indices), count, UNNAMED)
        })
    }

    pub fn byte_offset(&self, pointer: Value<'c>, bytes: Value<'c>) -> Value<'c> {
        self.gep(self.context.i8(), pointer, &[bytes])
    }

    pub fn memcpy(&self, to: Value<'c>, from: Value<'c>, bytes: Value<'c>, alignment: u32) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildMemCpy(self.raw, to.0, alignment, from.0, alignment, bytes.0) })
    }

    pub fn memmove(&self, to: Value<'c>, from: Value<'c>, bytes: Value<'c>, alignment: u32) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildMemMove(self.raw, to.0, alignment, from.0, alignment, bytes.0) })
    }

    pub fn memset(&self, to: Value<'c>, byte: Value<'c>, bytes: Value<'c>, alignment: u32) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildMemSet(self.raw, to.0, byte.0, bytes.0, alignment) })
    }

    pub fn fence(&self, ordering: AtomicOrdering, scope: SyncScope) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildFenceSyncScope(self.raw, ordering.into(), scope.0, UNNAMED) })
    }

    pub fn atomic_rmw(
        &self,
        operation: AtomicOperation,
        pointer: Value<'c>,
        value: Value<'c>,
        ordering: AtomicOrdering,
        scope: SyncScope,
    ) -> Value<'c> {
        Value::wrap(unsafe {
            LLVMBuildAtomicRMWSyncScope(self.raw, operation.into(), pointer.0, value.0, ordering.into(), scope.0)
        })
    }

    /// Returns the old value and whether it was replaced.
    pub fn compare_exchange(
        &self,
        pointer: Value<'c>,
        expected: Value<'c>,
        desired: Value<'c>,
        success: AtomicOrdering,
        failure: AtomicOrdering,
        scope: SyncScope,
    ) -> Value<'c> {
        Value::wrap(unsafe {
            LLVMBuildAtomicCmpXchgSyncScope(
                self.raw,
                pointer.0,
                expected.0,
                desired.0,
                success.into(),
                failure.into(),
                scope.0,
            )
        })
    }

    pub fn extract_element(&self, vector: Value<'c>, lane: Value<'c>) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildExtractElement(self.raw, vector.0, lane.0, UNNAMED) })
    }

    pub fn insert_element(&self, vector: Value<'c>, element: Value<'c>, lane: Value<'c>) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildInsertElement(self.raw, vector.0, element.0, lane.0, UNNAMED) })
    }

    pub fn extract_lane(&self, vector: Value<'c>, lane: u32) -> Value<'c> {
        self.extract_element(vector, self.context.const_i64(lane.into()))
    }

    pub fn insert_lane(&self, vector: Value<'c>, element: Value<'c>, lane: u32) -> Value<'c> {
        self.insert_element(vector, element, self.context.const_i64(lane.into()))
    }

    /// `None` in the mask is a poison lane.
    pub fn shuffle(
        &self,
        first: Value<'c>,
        second: Value<'c>,
        mask: impl IntoIterator<Item = impl Into<Option<u32>>>,
    ) -> Value<'c> {
        let index = self.context.i32();
        let lanes: Vec<_> = mask
            .into_iter()
            .map(|lane| lane.into().map_or(index.poison(), |lane| index.const_int(lane.into())))
            .collect();
        let mask = self.context.const_vector(&lanes);
        Value::wrap(unsafe { LLVMBuildShuffleVector(self.raw, first.0, second.0, mask.0, UNNAMED) })
    }

    pub fn splat(&self, scalar: Value<'c>, lanes: u32) -> Value<'c> {
        let poison = scalar.ty().vector_of(lanes).poison();
        self.shuffle(self.insert_lane(poison, scalar, 0), poison, (0..lanes).map(|_| 0))
    }

    pub fn extract_value(&self, aggregate: Value<'c>, index: u32) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildExtractValue(self.raw, aggregate.0, index, UNNAMED) })
    }

    pub fn insert_value(&self, aggregate: Value<'c>, element: Value<'c>, index: u32) -> Value<'c> {
        Value::wrap(unsafe { LLVMBuildInsertValue(self.raw, aggregate.0, element.0, index, UNNAMED) })
    }

    /// Uses the function's type and calling convention.
    pub fn call(&self, function: Value<'c>, arguments: &[Value<'c>]) -> Value<'c> {
        let call = self.call_value(function.value_type(), function, arguments);
        call.set_calling_convention(function.calling_convention());
        call
    }

    /// Calls a pointer or inline assembly.
    pub fn call_value(&self, ty: Type<'c>, callee: Value<'c>, arguments: &[Value<'c>]) -> Value<'c> {
        let count = arguments.len() as u32;
        let call =
            Value::wrap(unsafe { LLVMBuildCall2(self.raw, ty.0, callee.0, Value::array(arguments), count, UNNAMED) });
        // In a function with debug information, the verifier wants a location on each call that could be inlined.
        if call.debug_location().is_none() {
            call.set_debug_location(self.block().function().entry_location());
        }
        call
    }

    /// `name` has no type suffixes: `overloads` gives them.
    pub fn intrinsic(&self, name: &str, overloads: &[Type<'c>], arguments: &[Value<'c>]) -> Value<'c> {
        let function = unsafe { declare_intrinsic(LLVMGetGlobalParent(self.block().function().0), name, overloads) };
        self.call(function, arguments)
    }
}

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        unsafe { LLVMDisposeBuilder(self.raw) }
    }
}
