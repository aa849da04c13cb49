//! Metadata, which is handled as [`Value`]s, and debug locations.

use crate::ffi::{filled, handle, sized_text};
use crate::{Context, Value};
use llvm_sys::core::*;
use llvm_sys::debuginfo::*;
use llvm_sys::prelude::*;
use std::fmt;
use std::ptr::null_mut;

handle!(DebugLocation, LLVMMetadataRef);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SourcePosition {
    pub file: String,
    pub line: u32,
    /// Zero if unknown.
    pub column: u32,
}

impl fmt::Display for SourcePosition {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}", self.file, self.line)?;
        if self.column == 0 { Ok(()) } else { write!(formatter, ":{}", self.column) }
    }
}

/// # Safety
/// `scope` is a debug scope.
unsafe fn file_of(scope: LLVMMetadataRef) -> String {
    let file = unsafe { LLVMDIScopeGetFile(scope) };
    if file.is_null() { String::new() } else { unsafe { sized_text(|length| LLVMDIFileGetFilename(file, length)) } }
}

impl DebugLocation<'_> {
    pub fn position(self) -> SourcePosition {
        unsafe {
            let file = file_of(LLVMDILocationGetScope(self.0));
            SourcePosition { file, line: LLVMDILocationGetLine(self.0), column: LLVMDILocationGetColumn(self.0) }
        }
    }

    /// The call that this code was inlined into.
    pub fn inlined_at(self) -> Option<Self> {
        Self::optional(unsafe { LLVMDILocationGetInlinedAt(self.0) })
    }
}

impl Context {
    pub(crate) fn metadata_value(&self, raw: LLVMMetadataRef) -> Option<Value<'_>> {
        (!raw.is_null()).then(|| Value::wrap(unsafe { LLVMMetadataAsValue(self.raw, raw) }))
    }

    pub fn metadata_string(&self, text: &str) -> Value<'_> {
        Value::wrap(unsafe {
            LLVMMetadataAsValue(self.raw, LLVMMDStringInContext2(self.raw, text.as_ptr().cast(), text.len()))
        })
    }

    /// A tuple of constants and other metadata.
    pub fn metadata_node<'c>(&'c self, operands: &[Value<'c>]) -> Value<'c> {
        let mut operands: Vec<_> = operands.iter().map(|operand| unsafe { LLVMValueAsMetadata(operand.0) }).collect();
        Value::wrap(unsafe {
            LLVMMetadataAsValue(self.raw, LLVMMDNodeInContext2(self.raw, operands.as_mut_ptr(), operands.len()))
        })
    }

    /// A distinct node whose first operand is itself, as loops and alias scopes need.
    pub fn self_referential_node<'c>(&'c self, operands: &[Value<'c>]) -> Value<'c> {
        unsafe {
            let placeholder = LLVMTemporaryMDNode(self.raw, null_mut(), 0);
            let mut all = vec![placeholder];
            all.extend(operands.iter().map(|operand| LLVMValueAsMetadata(operand.0)));
            let node = LLVMMDNodeInContext2(self.raw, all.as_mut_ptr(), all.len());
            LLVMMetadataReplaceAllUsesWith(placeholder, node);
            Value::wrap(LLVMMetadataAsValue(self.raw, node))
        }
    }

    fn metadata_kind(&self, name: &str) -> u32 {
        unsafe { LLVMGetMDKindIDInContext(self.raw, name.as_ptr().cast(), name.len() as u32) }
    }
}

impl<'c> Value<'c> {
    pub fn as_metadata_string(self) -> Option<String> {
        self.is_a(LLVMIsAMDString).then(|| unsafe { sized_text(|length| LLVMGetMDString(self.0, length)) })
    }

    /// A node's operands, with constants unwrapped and null operands left out.
    pub fn metadata_operands(self) -> Vec<Self> {
        let count = if self.is_a(LLVMIsAMDNode) { unsafe { LLVMGetMDNodeNumOperands(self.0) } } else { 0 };
        filled(count, |out| unsafe { LLVMGetMDNodeOperands(self.0, out) }).filter_map(Self::optional).collect()
    }

    /// The node of that kind on an instruction, function or global variable.
    pub fn metadata(self, kind: &str) -> Option<Self> {
        let kind = self.context().metadata_kind(kind);
        if self.is_instruction() {
            return Self::optional(unsafe { LLVMGetMetadata(self.0, kind) });
        }
        let mut count = 0;
        unsafe {
            let entries = LLVMGlobalCopyAllMetadata(self.checked(LLVMIsAGlobalObject), &mut count);
            let index = (0..count as u32).find(|&index| LLVMValueMetadataEntriesGetKind(entries, index) == kind);
            let node = index.map(|index| LLVMValueMetadataEntriesGetMetadata(entries, index));
            LLVMDisposeValueMetadataEntries(entries);
            self.context().metadata_value(node?)
        }
    }

    pub fn set_metadata(self, kind: &str, node: Option<Self>) {
        let kind = self.context().metadata_kind(kind);
        if self.is_instruction() {
            return unsafe {
                LLVMSetMetadata(self.0, kind, node.map_or(null_mut(), |node| node.checked(LLVMIsAMDNode)))
            };
        }
        let global = self.checked(LLVMIsAGlobalObject);
        match node {
            Some(value) => unsafe {
                // As a value, a node of one constant has become that constant.
                let mut node = LLVMValueAsMetadata(value.0);
                if value.is_a(LLVMIsAValueAsMetadata) {
                    node = LLVMMDNodeInContext2(self.context().raw, &mut node, 1);
                }
                LLVMGlobalSetMetadata(global, kind, node)
            },
            None => unsafe { LLVMGlobalEraseMetadata(global, kind) },
        }
    }

    pub fn debug_location(self) -> Option<DebugLocation<'c>> {
        self.is_instruction().then(|| DebugLocation::optional(unsafe { LLVMInstructionGetDebugLoc(self.0) })).flatten()
    }

    /// Does nothing to a value that is not an instruction, such as one that the builder folded.
    pub fn set_debug_location(self, location: Option<DebugLocation<'c>>) {
        if self.is_instruction() {
            unsafe { LLVMInstructionSetDebugLoc(self.0, location.map_or(null_mut(), |location| location.0)) }
        }
    }

    fn subprogram(self) -> Option<LLVMMetadataRef> {
        self.is_function().then(|| unsafe { LLVMGetSubprogram(self.0) }).filter(|raw| !raw.is_null())
    }

    /// A location at the start of this function, if it has debug information.
    pub fn entry_location(self) -> Option<DebugLocation<'c>> {
        let scope = self.subprogram()?;
        DebugLocation::optional(unsafe {
            LLVMDIBuilderCreateDebugLocation(self.context().raw, LLVMDISubprogramGetLine(scope), 0, scope, null_mut())
        })
    }

    /// Where an instruction or function is in the source.
    pub fn source_position(self) -> Option<SourcePosition> {
        self.debug_location().or_else(|| self.entry_location()).map(DebugLocation::position)
    }
}
