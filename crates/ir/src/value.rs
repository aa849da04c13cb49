//! What all values share: a type, a name, operands and users.

use crate::ffi::{chain, handle, sized_text, take_message};
use crate::{Block, Context, Opcode, Type, ValueKind};
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use std::collections::HashSet;
use std::fmt;

handle!(
    /// An instruction, argument, constant, global, function or metadata node. A method that needs one kind and returns
    /// no `Option` panics on the others.
    Value,
    LLVMValueRef
);

pub(crate) type KindTest = unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef;

impl<'c> Value<'c> {
    pub(crate) fn is_a(self, test: KindTest) -> bool {
        !unsafe { test(self.0) }.is_null()
    }

    #[track_caller]
    pub(crate) fn checked(self, test: KindTest) -> LLVMValueRef {
        assert!(self.is_a(test), "wrong kind of value: {self}");
        self.0
    }

    pub fn context(self) -> &'c Context {
        self.ty().context()
    }

    pub fn kind(self) -> ValueKind {
        unsafe { LLVMGetValueKind(self.0) }.into()
    }

    pub fn ty(self) -> Type<'c> {
        Type::wrap(unsafe { LLVMTypeOf(self.0) })
    }

    pub fn name(self) -> String {
        unsafe { sized_text(|length| LLVMGetValueName2(self.0, length)) }
    }

    pub fn set_name(self, name: &str) {
        unsafe { LLVMSetValueName2(self.0, name.as_ptr().cast(), name.len()) }
    }

    pub fn is_instruction(self) -> bool {
        self.is_a(LLVMIsAInstruction)
    }

    pub fn is_argument(self) -> bool {
        self.is_a(LLVMIsAArgument)
    }

    /// Functions and globals are constants too.
    pub fn is_constant(self) -> bool {
        self.is_a(LLVMIsAConstant)
    }

    pub fn is_function(self) -> bool {
        self.is_a(LLVMIsAFunction)
    }

    pub fn is_global_variable(self) -> bool {
        self.is_a(LLVMIsAGlobalVariable)
    }

    /// A function, global variable or alias.
    pub fn is_global(self) -> bool {
        self.is_a(LLVMIsAGlobalValue)
    }

    pub fn is_inline_asm(self) -> bool {
        self.is_a(LLVMIsAInlineAsm)
    }

    pub fn as_block(self) -> Option<Block<'c>> {
        self.is_a(LLVMIsABasicBlock).then(|| Block::wrap(unsafe { LLVMValueAsBasicBlock(self.0) }))
    }

    /// Of an instruction.
    pub fn opcode(self) -> Option<Opcode> {
        self.is_instruction().then(|| unsafe { LLVMGetInstructionOpcode(self.0) }.into())
    }

    /// Of a constant expression.
    pub fn constant_opcode(self) -> Option<Opcode> {
        self.is_a(LLVMIsAConstantExpr).then(|| unsafe { LLVMGetConstOpcode(self.0) }.into())
    }

    /// Whether this is an instruction with that opcode.
    pub fn is(self, opcode: Opcode) -> bool {
        self.opcode() == Some(opcode)
    }

    pub fn operand_count(self) -> usize {
        if self.is_a(LLVMIsAUser) { unsafe { LLVMGetNumOperands(self.0) as usize } } else { 0 }
    }

    pub fn operand(self, index: usize) -> Self {
        assert!(index < self.operand_count());
        Self::wrap(unsafe { LLVMGetOperand(self.0, index as u32) })
    }

    /// A call's last operand is its callee, and a branch's operands include blocks.
    pub fn operands(self) -> Vec<Self> {
        (0..self.operand_count() as u32)
            .filter_map(|index| Self::optional(unsafe { LLVMGetOperand(self.0, index) }))
            .collect()
    }

    pub fn set_operand(self, index: usize, value: Self) {
        assert!(index < self.operand_count());
        unsafe { LLVMSetOperand(self.checked(LLVMIsAInstruction), index as u32, value.0) }
    }

    /// Replaces every occurrence of `old` among this instruction's operands.
    pub fn replace_operand(self, old: Self, new: Self) {
        for index in (0..self.operand_count()).filter(|&index| self.operand(index) == old) {
            self.set_operand(index, new);
        }
    }

    /// Each user once. LLVM does not track the users of plain constants such as numbers.
    pub fn users(self) -> Vec<Self> {
        let mut seen = HashSet::new();
        unsafe { chain(self.first_use(), LLVMGetNextUse).map(|edge| Self::wrap(LLVMGetUser(edge))) }
            .filter(|&user| seen.insert(user))
            .collect()
    }

    pub fn is_used(self) -> bool {
        !self.first_use().is_null()
    }

    fn first_use(self) -> LLVMUseRef {
        let tracked = !self.is_constant() || self.is_global() || self.operand_count() > 0;
        if tracked { unsafe { LLVMGetFirstUse(self.0) } } else { std::ptr::null_mut() }
    }

    pub fn replace_all_uses_with(self, new: Self) {
        assert_eq!(self.ty(), new.ty());
        if self != new {
            unsafe { LLVMReplaceAllUsesWith(self.0, new.0) }
        }
    }

    /// Replaces all uses, then erases `self`.
    pub fn replace_with(self, new: Self) {
        self.replace_all_uses_with(new);
        self.erase();
    }

    /// Deletes an instruction, function or global variable. Remaining uses become poison.
    pub fn erase(self) {
        if self.is_used() {
            self.replace_all_uses_with(self.ty().poison());
        }
        match self.kind() {
            ValueKind::Function => unsafe { LLVMDeleteFunction(self.0) },
            ValueKind::GlobalVariable => unsafe { LLVMDeleteGlobal(self.0) },
            _ if self.block().is_some() => unsafe { LLVMInstructionEraseFromParent(self.0) },
            _ => unsafe { LLVMDeleteInstruction(self.checked(LLVMIsAInstruction)) },
        }
    }

    fn with_alignment(self) -> LLVMValueRef {
        use Opcode::*;
        let accesses = matches!(self.opcode(), Some(Alloca | Load | Store | AtomicRMW | AtomicCmpXchg));
        if accesses { self.0 } else { self.checked(LLVMIsAGlobalObject) }
    }

    /// In bytes, of a global, an `alloca` or a memory access. Zero if a global has none.
    pub fn alignment(self) -> u32 {
        unsafe { LLVMGetAlignment(self.with_alignment()) }
    }

    pub fn set_alignment(self, bytes: u32) {
        unsafe { LLVMSetAlignment(self.with_alignment(), bytes) }
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(unsafe { take_message(LLVMPrintValueToString(self.0)) }.trim())
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
