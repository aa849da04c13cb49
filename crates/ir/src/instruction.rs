//! Reading and changing instructions.

use crate::{
    AtomicOperation, AtomicOrdering, Block, Builder, FastMath, FloatPredicate, IntPredicate, Opcode, SyncScope, Type,
    Value,
};
use llvm_sys::core::*;
use llvm_sys::prelude::*;

/// Defines a getter that is false for other opcodes, and a setter that requires one of them.
macro_rules! flag {
    ($get:ident, $set:ident, $raw_get:ident, $raw_set:ident, $($opcode:ident)|+) => {
        pub fn $get(self) -> bool {
            matches!(self.opcode(), Some($(Opcode::$opcode)|+)) && unsafe { $raw_get(self.0) != 0 }
        }

        pub fn $set(self, value: bool) {
            unsafe { $raw_set(self.one_of(&[$(Opcode::$opcode),+]), value.into()) }
        }
    };
}

const ORDERED: &[Opcode] = &[Opcode::Load, Opcode::Store, Opcode::Fence, Opcode::AtomicRMW, Opcode::AtomicCmpXchg];

impl<'c> Value<'c> {
    #[track_caller]
    fn one_of(self, opcodes: &[Opcode]) -> LLVMValueRef {
        assert!(self.opcode().is_some_and(|opcode| opcodes.contains(&opcode)), "expected {opcodes:?}: {self}");
        self.0
    }

    /// The block that holds this instruction.
    pub fn block(self) -> Option<Block<'c>> {
        self.is_instruction().then(|| Block::optional(unsafe { LLVMGetInstructionParent(self.0) })).flatten()
    }

    /// The function that holds this instruction or argument.
    pub fn function(self) -> Option<Self> {
        if self.is_argument() {
            Self::optional(unsafe { LLVMGetParamParent(self.0) })
        } else {
            self.block().map(Block::function)
        }
    }

    pub fn next_instruction(self) -> Option<Self> {
        self.block().and_then(|_| Self::optional(unsafe { LLVMGetNextInstruction(self.0) }))
    }

    pub fn previous_instruction(self) -> Option<Self> {
        self.block().and_then(|_| Self::optional(unsafe { LLVMGetPreviousInstruction(self.0) }))
    }

    /// A copy in no block, for [`Builder::insert`].
    pub fn clone_instruction(self) -> Self {
        Self::wrap(unsafe { LLVMInstructionClone(self.checked(LLVMIsAInstruction)) })
    }

    pub fn move_before(self, other: Self) {
        if self != other {
            Builder::before(other).insert(self);
        }
    }

    pub fn is_terminator(self) -> bool {
        self.is_a(LLVMIsATerminatorInst)
    }

    pub fn successors(self) -> Vec<Block<'c>> {
        let count = if self.is_terminator() { unsafe { LLVMGetNumSuccessors(self.0) } } else { 0 };
        (0..count).map(|index| Block::wrap(unsafe { LLVMGetSuccessor(self.0, index) })).collect()
    }

    pub fn set_successor(self, index: usize, block: Block<'c>) {
        assert!(index < self.successors().len());
        unsafe { LLVMSetSuccessor(self.0, index as u32, block.0) }
    }

    /// Of a conditional branch or a switch. It is operand 0.
    pub fn condition(self) -> Option<Self> {
        (self.is(Opcode::Switch) || self.is(Opcode::Br) && self.operand_count() == 3).then(|| self.operand(0))
    }

    /// Without the default, which is successor 0.
    pub fn switch_cases(self) -> Vec<(Self, Block<'c>)> {
        let raw = self.one_of(&[Opcode::Switch]);
        let case = |(index, block)| (Self::wrap(unsafe { LLVMGetSwitchCaseValue(raw, index as u32) }), block);
        self.successors().into_iter().enumerate().skip(1).map(case).collect()
    }

    pub fn incoming(self) -> Vec<(Self, Block<'c>)> {
        let raw = self.one_of(&[Opcode::Phi]);
        let block = |index| Block::wrap(unsafe { LLVMGetIncomingBlock(raw, index as u32) });
        (0..self.operand_count()).map(|index| (self.operand(index), block(index))).collect()
    }

    pub fn incoming_from(self, block: Block<'c>) -> Option<Self> {
        self.incoming().into_iter().find(|&(_, from)| from == block).map(|(value, _)| value)
    }

    pub fn add_incoming(self, mut value: Self, mut block: Block<'c>) {
        unsafe { LLVMAddIncoming(self.one_of(&[Opcode::Phi]), &mut value.0, &mut block.0, 1) }
    }

    /// Replaces this phi by a new one, since the C API cannot remove an entry.
    #[must_use = "the old phi is erased"]
    pub fn with_incoming(self, incoming: &[(Self, Block<'c>)]) -> Self {
        let phi = Builder::before(self).phi(self.ty(), incoming);
        let name = self.name();
        self.replace_with(phi);
        phi.set_name(&name);
        phi
    }

    /// A `call` or an `invoke`.
    pub fn is_call(self) -> bool {
        matches!(self.opcode(), Some(Opcode::Call | Opcode::Invoke))
    }

    /// What a call calls: a function, a pointer or inline assembly.
    pub fn called_value(self) -> Option<Self> {
        self.is_call().then(|| Self::wrap(unsafe { LLVMGetCalledValue(self.0) }))
    }

    /// The function that a direct call calls.
    pub fn callee(self) -> Option<Self> {
        self.called_value().filter(|called| called.is_function())
    }

    pub fn called_type(self) -> Type<'c> {
        Type::wrap(unsafe { LLVMGetCalledFunctionType(self.one_of(&[Opcode::Call, Opcode::Invoke])) })
    }

    pub fn set_callee(self, function: Self) {
        assert_eq!(self.called_type(), function.value_type());
        self.set_operand(self.operand_count() - 1, function);
    }

    /// Argument `n` is operand `n`.
    pub fn arguments(self) -> Vec<Self> {
        let count = unsafe { LLVMGetNumArgOperands(self.one_of(&[Opcode::Call, Opcode::Invoke])) };
        (0..count as usize).map(|index| self.operand(index)).collect()
    }

    pub fn int_predicate(self) -> Option<IntPredicate> {
        self.is(Opcode::ICmp).then(|| unsafe { LLVMGetICmpPredicate(self.0) }.into())
    }

    pub fn float_predicate(self) -> Option<FloatPredicate> {
        self.is(Opcode::FCmp).then(|| unsafe { LLVMGetFCmpPredicate(self.0) }.into())
    }

    /// Of a `getelementptr` instruction or constant.
    pub fn gep_source_type(self) -> Option<Type<'c>> {
        let is_gep = self.opcode().or(self.constant_opcode()) == Some(Opcode::GetElementPtr);
        is_gep.then(|| Type::wrap(unsafe { LLVMGetGEPSourceElementType(self.0) }))
    }

    pub fn allocated_type(self) -> Option<Type<'c>> {
        self.is(Opcode::Alloca).then(|| Type::wrap(unsafe { LLVMGetAllocatedType(self.0) }))
    }

    /// The address that a load, store or atomic operation accesses.
    pub fn accessed_pointer(self) -> Option<Self> {
        match self.opcode()? {
            Opcode::Load | Opcode::AtomicRMW | Opcode::AtomicCmpXchg => Some(self.operand(0)),
            Opcode::Store => Some(self.operand(1)),
            _ => None,
        }
    }

    /// Of `extractvalue` or `insertvalue`.
    pub fn indices(self) -> Vec<u32> {
        let raw = self.one_of(&[Opcode::ExtractValue, Opcode::InsertValue]);
        unsafe { std::slice::from_raw_parts(LLVMGetIndices(raw), LLVMGetNumIndices(raw) as usize) }.to_vec()
    }

    /// `None` is a poison lane.
    pub fn shuffle_mask(self) -> Vec<Option<u32>> {
        let raw = self.one_of(&[Opcode::ShuffleVector]);
        unsafe { (0..LLVMGetNumMaskElements(raw)).map(|lane| LLVMGetMaskValue(raw, lane).try_into().ok()).collect() }
    }

    flag!(has_nsw, set_nsw, LLVMGetNSW, LLVMSetNSW, Add | Sub | Mul | Shl | Trunc);
    flag!(has_nuw, set_nuw, LLVMGetNUW, LLVMSetNUW, Add | Sub | Mul | Shl | Trunc);
    flag!(is_exact, set_exact, LLVMGetExact, LLVMSetExact, UDiv | SDiv | LShr | AShr);
    flag!(is_non_negative, set_non_negative, LLVMGetNNeg, LLVMSetNNeg, ZExt | UIToFP);
    flag!(is_disjoint, set_disjoint, LLVMGetIsDisjoint, LLVMSetIsDisjoint, Or);
    flag!(is_same_sign, set_same_sign, LLVMGetICmpSameSign, LLVMSetICmpSameSign, ICmp);
    flag!(is_in_bounds, set_in_bounds, LLVMIsInBounds, LLVMSetIsInBounds, GetElementPtr);
    flag!(is_volatile, set_volatile, LLVMGetVolatile, LLVMSetVolatile, Load | Store | AtomicRMW | AtomicCmpXchg);
    flag!(is_weak, set_weak, LLVMGetWeak, LLVMSetWeak, AtomicCmpXchg);
    flag!(is_tail_call, set_tail_call, LLVMIsTailCall, LLVMSetTailCall, Call);

    fn takes_fast_math(self) -> bool {
        self.is_instruction() && unsafe { LLVMCanValueUseFastMathFlags(self.0) != 0 }
    }

    pub fn fast_math(self) -> FastMath {
        if self.takes_fast_math() { FastMath(unsafe { LLVMGetFastMathFlags(self.0) }) } else { FastMath::NONE }
    }

    /// Adds to the flags that are set. Does nothing to a value that cannot have any.
    pub fn add_fast_math(self, flags: FastMath) {
        if self.takes_fast_math() {
            unsafe { LLVMSetFastMathFlags(self.0, (self.fast_math() | flags).0) }
        }
    }

    /// Copies wrapping, exactness and fast-math flags, if both are instructions with one opcode.
    pub fn copy_flags_from(self, other: Self) {
        if !self.is_instruction() || self.opcode() != other.opcode() {
            return;
        }
        let flags = [
            (other.has_nsw(), Self::set_nsw as fn(Self, bool)),
            (other.has_nuw(), Self::set_nuw),
            (other.is_exact(), Self::set_exact),
            (other.is_non_negative(), Self::set_non_negative),
            (other.is_disjoint(), Self::set_disjoint),
            (other.is_same_sign(), Self::set_same_sign),
        ];
        flags.into_iter().filter(|&(is_set, _)| is_set).for_each(|(_, set)| set(self, true));
        self.add_fast_math(other.fast_math());
        if self.is(Opcode::GetElementPtr) {
            unsafe { LLVMGEPSetNoWrapFlags(self.0, LLVMGEPGetNoWrapFlags(other.0)) }
        }
    }

    /// An atomic access or a fence.
    pub fn is_atomic(self) -> bool {
        self.is_instruction() && unsafe { LLVMIsAtomic(self.0) != 0 }
    }

    /// For `cmpxchg`, the ordering on success.
    pub fn ordering(self) -> AtomicOrdering {
        let get = if self.is(Opcode::AtomicCmpXchg) { LLVMGetCmpXchgSuccessOrdering } else { LLVMGetOrdering };
        unsafe { get(self.one_of(ORDERED)) }.into()
    }

    pub fn set_ordering(self, ordering: AtomicOrdering) {
        let set = if self.is(Opcode::AtomicCmpXchg) { LLVMSetCmpXchgSuccessOrdering } else { LLVMSetOrdering };
        unsafe { set(self.one_of(ORDERED), ordering.into()) }
    }

    pub fn failure_ordering(self) -> AtomicOrdering {
        unsafe { LLVMGetCmpXchgFailureOrdering(self.one_of(&[Opcode::AtomicCmpXchg])) }.into()
    }

    pub fn set_failure_ordering(self, ordering: AtomicOrdering) {
        unsafe { LLVMSetCmpXchgFailureOrdering(self.one_of(&[Opcode::AtomicCmpXchg]), ordering.into()) }
    }

    pub fn atomic_operation(self) -> Option<AtomicOperation> {
        self.is(Opcode::AtomicRMW).then(|| unsafe { LLVMGetAtomicRMWBinOp(self.0) }.into())
    }

    /// Compare it with [`crate::Context::sync_scope`].
    pub fn sync_scope(self) -> Option<SyncScope> {
        self.is_atomic().then(|| SyncScope(unsafe { LLVMGetAtomicSyncScopeID(self.0) }))
    }

    pub fn set_sync_scope(self, scope: SyncScope) {
        assert!(self.is_atomic());
        unsafe { LLVMSetAtomicSyncScopeID(self.0, scope.0) }
    }
}
