//! Basic blocks and the edges between them.

use crate::ffi::{chain, handle};
use crate::{Builder, Opcode, Value};
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use std::fmt;

handle!(Block, LLVMBasicBlockRef);

impl<'c> Block<'c> {
    pub fn as_value(self) -> Value<'c> {
        Value::wrap(unsafe { LLVMBasicBlockAsValue(self.0) })
    }

    pub fn name(self) -> String {
        self.as_value().name()
    }

    pub fn function(self) -> Value<'c> {
        Value::wrap(unsafe { LLVMGetBasicBlockParent(self.0) })
    }

    fn walk(self) -> impl Iterator<Item = Value<'c>> {
        unsafe { chain(LLVMGetFirstInstruction(self.0), LLVMGetNextInstruction) }.map(Value::wrap)
    }

    pub fn instructions(self) -> Vec<Value<'c>> {
        self.walk().collect()
    }

    pub fn phis(self) -> Vec<Value<'c>> {
        self.walk().take_while(|instruction| instruction.is(Opcode::Phi)).collect()
    }

    pub fn first_instruction(self) -> Option<Value<'c>> {
        self.walk().next()
    }

    pub fn first_non_phi(self) -> Option<Value<'c>> {
        self.walk().find(|instruction| !instruction.is(Opcode::Phi))
    }

    pub fn terminator(self) -> Option<Value<'c>> {
        Value::optional(unsafe { LLVMGetBasicBlockTerminator(self.0) })
    }

    /// One for each edge; for a conditional branch, the true side first.
    pub fn successors(self) -> Vec<Self> {
        self.terminator().map(Value::successors).unwrap_or_default()
    }

    /// Each block once, however many edges it has to this one.
    pub fn predecessors(self) -> Vec<Self> {
        self.as_value().users().into_iter().filter_map(Value::block).collect()
    }

    pub fn move_after(self, other: Self) {
        unsafe { LLVMMoveBasicBlockAfter(self.0, other.0) }
    }

    pub fn move_before(self, other: Self) {
        unsafe { LLVMMoveBasicBlockBefore(self.0, other.0) }
    }

    /// Deletes a block that nothing branches to. Its successors' phis are not updated.
    pub fn erase(self) {
        self.instructions().into_iter().rev().for_each(Value::erase);
        assert!(!self.as_value().is_used(), "a branch still leads to the block");
        unsafe { LLVMDeleteBasicBlock(self.0) }
    }

    /// Makes the phis of this block's successors name `new` as their predecessor instead.
    pub fn replace_in_successor_phis(self, new: Self) {
        // The C API can change a phi's blocks only through `replace_all_uses_with`, which first redirects every branch.
        // So branches wait on a stand-in, as do this block's own phis in case it loops to itself.
        let stand_in = self.function().append_block("");
        let (branches, phis) = (self.as_value().users(), self.phis());
        let exchange = |from: Self, to: Self| {
            branches.iter().for_each(|branch| branch.replace_operand(from.as_value(), to.as_value()));
            let builder = Builder::at_start(to);
            for &phi in &phis {
                builder.insert(phi);
            }
        };
        exchange(self, stand_in);
        self.as_value().replace_all_uses_with(new.as_value());
        exchange(stand_in, self);
        stand_in.erase();
    }

    /// Moves `first` and all after it to a new block, which is returned, and ends this one with a branch to it.
    pub fn split_before(self, first: Value<'c>, name: &str) -> Self {
        assert_eq!(first.block(), Some(self));
        let tail = self.function().append_block(name);
        tail.move_after(self);
        self.replace_in_successor_phis(tail);
        let moved: Vec<_> = self.walk().skip_while(|&instruction| instruction != first).collect();
        let builder = Builder::at_end(tail);
        for instruction in moved {
            builder.insert(instruction);
        }
        builder.position_at_end(self);
        builder.branch(tail).set_debug_location(first.debug_location());
        tail
    }
}

impl fmt::Debug for Block<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "%{}@{:p}", self.name(), self.0)
    }
}
