//! Functions, global variables and aliases.

use crate::ffi::{UNNAMED, borrowed_text, c_string, chain, filled};
use crate::{Block, CallingConvention, Linkage, Type, Value, Visibility};
use llvm_sys::LLVMUnnamedAddr::{LLVMGlobalUnnamedAddr, LLVMNoUnnamedAddr};
use llvm_sys::comdat::*;
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use std::ptr::null_mut;

impl<'c> Value<'c> {
    fn as_global(self) -> LLVMValueRef {
        self.checked(LLVMIsAGlobalValue)
    }

    fn as_object(self) -> LLVMValueRef {
        self.checked(LLVMIsAGlobalObject)
    }

    fn as_variable(self) -> LLVMValueRef {
        self.checked(LLVMIsAGlobalVariable)
    }

    fn as_function(self) -> LLVMValueRef {
        self.checked(LLVMIsAFunction)
    }

    /// The type of what a global holds; for a function, its function type.
    pub fn value_type(self) -> Type<'c> {
        Type::wrap(unsafe { LLVMGlobalGetValueType(self.as_global()) })
    }

    pub fn is_declaration(self) -> bool {
        self.is_global() && unsafe { LLVMIsDeclaration(self.0) != 0 }
    }

    pub fn linkage(self) -> Linkage {
        unsafe { LLVMGetLinkage(self.as_global()) }.into()
    }

    pub fn set_linkage(self, linkage: Linkage) {
        unsafe { LLVMSetLinkage(self.as_global(), linkage.into()) }
    }

    pub fn has_local_linkage(self) -> bool {
        matches!(self.linkage(), Linkage::Internal | Linkage::Private)
    }

    /// Gives a definition internal linkage and takes it out of its comdat.
    pub fn internalize(self) {
        self.set_linkage(Linkage::Internal);
        if self.is_a(LLVMIsAGlobalObject) {
            self.set_comdat(None);
        }
    }

    pub fn visibility(self) -> Visibility {
        unsafe { LLVMGetVisibility(self.as_global()) }.into()
    }

    pub fn set_visibility(self, visibility: Visibility) {
        unsafe { LLVMSetVisibility(self.as_global(), visibility.into()) }
    }

    pub fn section(self) -> Option<String> {
        Some(unsafe { borrowed_text(LLVMGetSection(self.as_global())) }).filter(|name| !name.is_empty())
    }

    pub fn set_section(self, name: &str) {
        unsafe { LLVMSetSection(self.as_object(), c_string(name).as_ptr()) }
    }

    pub fn has_comdat(self) -> bool {
        !unsafe { LLVMGetComdat(self.as_object()) }.is_null()
    }

    pub fn set_comdat(self, name: Option<&str>) {
        let raw = self.as_object();
        unsafe {
            let comdat = name.map(|name| LLVMGetOrInsertComdat(LLVMGetGlobalParent(raw), c_string(name).as_ptr()));
            LLVMSetComdat(raw, comdat.unwrap_or(null_mut()))
        }
    }

    pub fn set_unnamed_address(self, unnamed: bool) {
        unsafe {
            LLVMSetUnnamedAddress(self.as_global(), if unnamed { LLVMGlobalUnnamedAddr } else { LLVMNoUnnamedAddr })
        }
    }

    pub fn initializer(self) -> Option<Self> {
        self.is_global_variable().then(|| Self::optional(unsafe { LLVMGetInitializer(self.0) })).flatten()
    }

    pub fn set_initializer(self, value: Option<Self>) {
        unsafe { LLVMSetInitializer(self.as_variable(), value.map_or(null_mut(), |value| value.0)) }
    }

    /// Whether this is a global variable marked `constant`.
    pub fn is_read_only(self) -> bool {
        self.is_global_variable() && unsafe { LLVMIsGlobalConstant(self.0) != 0 }
    }

    pub fn set_read_only(self, read_only: bool) {
        unsafe { LLVMSetGlobalConstant(self.as_variable(), read_only.into()) }
    }

    pub fn is_thread_local(self) -> bool {
        self.is_global_variable() && unsafe { LLVMIsThreadLocal(self.0) != 0 }
    }

    pub fn set_externally_initialized(self, external: bool) {
        unsafe { LLVMSetExternallyInitialized(self.as_variable(), external.into()) }
    }

    pub fn aliasee(self) -> Option<Self> {
        self.is_a(LLVMIsAGlobalAlias).then(|| Self::wrap(unsafe { LLVMAliasGetAliasee(self.0) }))
    }

    pub fn parameters(self) -> Vec<Self> {
        let raw = self.as_function();
        unsafe { filled(LLVMCountParams(raw), |out| LLVMGetParams(raw, out)) }.map(Self::wrap).collect()
    }

    pub fn parameter(self, index: usize) -> Self {
        self.parameters()[index]
    }

    pub fn blocks(self) -> Vec<Block<'c>> {
        unsafe { chain(LLVMGetFirstBasicBlock(self.as_function()), LLVMGetNextBasicBlock) }.map(Block::wrap).collect()
    }

    pub fn entry_block(self) -> Option<Block<'c>> {
        Block::optional(unsafe { LLVMGetFirstBasicBlock(self.as_function()) })
    }

    /// All of a function's instructions, in layout order.
    pub fn instructions(self) -> Vec<Self> {
        self.blocks().into_iter().flat_map(Block::instructions).collect()
    }

    pub fn append_block(self, name: &str) -> Block<'c> {
        let block =
            Block::wrap(unsafe { LLVMAppendBasicBlockInContext(self.context().raw, self.as_function(), UNNAMED) });
        block.as_value().set_name(name);
        block
    }

    /// The calls that have this function as their callee.
    pub fn calls(self) -> Vec<Self> {
        self.users().into_iter().filter(|user| user.callee() == Some(self)).collect()
    }

    /// An intrinsic function's name without its type suffixes, such as `llvm.fma`.
    pub fn intrinsic_name(self) -> Option<String> {
        let id = if self.is_function() { unsafe { LLVMGetIntrinsicID(self.0) } } else { 0 };
        if id == 0 {
            return None;
        }
        let name = self.name();
        let is_same = |prefix: &&str| unsafe { LLVMLookupIntrinsicID(prefix.as_ptr().cast(), prefix.len()) } == id;
        let shortest = name.match_indices('.').skip(1).map(|(end, _)| &name[..end]).find(is_same);
        Some(shortest.unwrap_or(&name).to_owned())
    }

    /// Of a function or a call.
    pub fn calling_convention(self) -> CallingConvention {
        CallingConvention(unsafe {
            if self.is_call() {
                LLVMGetInstructionCallConv(self.0)
            } else {
                LLVMGetFunctionCallConv(self.as_function())
            }
        })
    }

    pub fn set_calling_convention(self, convention: CallingConvention) {
        if self.is_call() {
            unsafe { LLVMSetInstructionCallConv(self.0, convention.0) }
        } else {
            unsafe { LLVMSetFunctionCallConv(self.as_function(), convention.0) }
        }
    }

    pub fn remove_personality(self) {
        unsafe { LLVMSetPersonalityFn(self.as_function(), null_mut()) }
    }

    /// Turns a function into an external declaration.
    pub fn delete_body(self) {
        self.instructions().into_iter().rev().for_each(Self::erase);
        self.blocks().into_iter().for_each(Block::erase);
        self.remove_personality();
        self.set_comdat(None);
        self.set_linkage(Linkage::External);
        unsafe { LLVMGlobalClearMetadata(self.0) }
    }

    /// Moves all blocks to the end of `other`. The caller replaces the uses of the parameters.
    pub fn move_body_to(self, other: Self) {
        for block in self.blocks() {
            unsafe {
                LLVMRemoveBasicBlockFromParent(block.0);
                LLVMAppendExistingBasicBlock(other.as_function(), block.0);
            }
        }
    }
}
