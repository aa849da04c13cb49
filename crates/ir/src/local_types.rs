//! Debug information for types that are defined inside a function.

use crate::Module;
use crate::ffi::filled;
use llvm_sys::core::*;
use llvm_sys::debuginfo::LLVMMetadataKind::*;
use llvm_sys::debuginfo::{LLVMGetMetadataKind, LLVMGetSubprogram};
use std::collections::HashSet;

impl Module<'_> {
    /// Moves them to their file's scope. gdb shows no fields of one whose function has no code in the same object.
    pub fn hoist_local_types(&self) {
        const FILE: usize = 0;
        const SCOPE: usize = 1;
        // SAFETY: only nodes are asked for their operands, and every debug type starts with these two.
        unsafe {
            let subprograms = self.functions().into_iter().map(|function| LLVMGetSubprogram(function.0));
            let mut pending: Vec<_> =
                subprograms.filter_map(|raw| self.context().metadata_value(raw)).map(|node| node.0).collect();
            let mut seen: HashSet<_> = pending.iter().copied().collect();
            let kind = |node| LLVMGetMetadataKind(LLVMValueAsMetadata(node));
            while let Some(node) = pending.pop() {
                let operands: Vec<_> =
                    filled(LLVMGetMDNodeNumOperands(node), |out| LLVMGetMDNodeOperands(node, out)).collect();
                if matches!(kind(node), LLVMDICompositeTypeMetadataKind)
                    && !operands[FILE].is_null()
                    && !operands[SCOPE].is_null()
                    && matches!(kind(operands[SCOPE]), LLVMDISubprogramMetadataKind | LLVMDILexicalBlockMetadataKind)
                {
                    LLVMReplaceMDNodeOperandWith(node, SCOPE as u32, LLVMValueAsMetadata(operands[FILE]));
                }
                let nodes = operands.into_iter().filter(|next| !next.is_null() && !LLVMIsAMDNode(*next).is_null());
                pending.extend(nodes.filter(|&next| seen.insert(next)));
            }
        }
    }
}
