//! Modules: reading, writing, linking and their symbols.

use crate::ffi::{borrowed_text, c_string, chain, filled, new_buffer, take_buffer, take_message};
use crate::{Context, DataLayout, Result, Type, Value};
use llvm_sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyModule};
use llvm_sys::bit_reader::{LLVMGetBitcodeModuleInContext2, LLVMParseBitcodeInContext2};
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use std::fmt;
use std::ptr::null_mut;

pub struct Module<'c> {
    pub(crate) raw: LLVMModuleRef,
    context: &'c Context,
}

/// # Safety
/// `module` is live.
pub(crate) unsafe fn declare_intrinsic<'c>(module: LLVMModuleRef, name: &str, overloads: &[Type<'c>]) -> Value<'c> {
    let id = unsafe { LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()) };
    assert!(id != 0, "LLVM has no intrinsic `{name}`");
    assert_eq!(unsafe { LLVMIntrinsicIsOverloaded(id) } != 0, !overloads.is_empty(), "overloads of `{name}`");
    Value::wrap(unsafe { LLVMGetIntrinsicDeclaration(module, id, Type::array(overloads), overloads.len()) })
}

impl<'c> Module<'c> {
    pub fn new(context: &'c Context, name: &str) -> Self {
        Self { raw: unsafe { LLVMModuleCreateWithNameInContext(c_string(name).as_ptr(), context.raw) }, context }
    }

    fn parsed(context: &'c Context, raw: LLVMModuleRef, problem: &str) -> Result<Self> {
        let module = (!raw.is_null()).then(|| Self { raw, context });
        context.check(module.is_none(), problem)?;
        Ok(module.expect("a missing module is an error"))
    }

    pub fn parse_bitcode(context: &'c Context, bytes: &[u8]) -> Result<Self> {
        let (buffer, mut raw) = (new_buffer(bytes), null_mut());
        unsafe {
            LLVMParseBitcodeInContext2(context.raw, buffer, &mut raw);
            LLVMDisposeMemoryBuffer(buffer);
        }
        Self::parsed(context, raw, "invalid bitcode")
    }

    /// Reads no function bodies: [`Module::link`] reads those that it takes. Until then a defined function has no
    /// blocks, so such a module is good only for looking at symbols, changing their linkage, and linking from.
    pub fn parse_bitcode_lazily(context: &'c Context, bytes: &[u8]) -> Result<Self> {
        let (buffer, mut raw) = (new_buffer(bytes), null_mut());
        // On success the module owns the buffer.
        if unsafe { LLVMGetBitcodeModuleInContext2(context.raw, buffer, &mut raw) } != 0 {
            unsafe { LLVMDisposeMemoryBuffer(buffer) };
        }
        Self::parsed(context, raw, "invalid bitcode")
    }

    pub fn parse_text(context: &'c Context, text: &str) -> Result<Self> {
        let (buffer, mut raw, mut message) = (new_buffer(text.as_bytes()), null_mut(), null_mut());
        let problem = unsafe {
            llvm_sys::ir_reader::LLVMParseIRInContext2(context.raw, buffer, &mut raw, &mut message);
            LLVMDisposeMemoryBuffer(buffer);
            take_message(message)
        };
        Self::parsed(context, raw, &problem)
    }

    pub fn to_bitcode(&self) -> Vec<u8> {
        unsafe { take_buffer(llvm_sys::bit_writer::LLVMWriteBitcodeToMemoryBuffer(self.raw)) }
    }

    pub fn context(&self) -> &'c Context {
        self.context
    }

    /// Moves `other` in. Its `linkonce` and local definitions come only if something needs them. Handles to this
    /// module's declarations that `other` defines die.
    pub fn link(&self, other: Module<'c>) -> Result<()> {
        assert!(std::ptr::eq(self.context, other.context));
        let other = std::mem::ManuallyDrop::new(other);
        let failed = unsafe { llvm_sys::linker::LLVMLinkModules2(self.raw, other.raw) } != 0;
        self.context.check(failed, "cannot link the modules")
    }

    pub fn verify(&self) -> Result<()> {
        let mut message = null_mut();
        let failed =
            unsafe { LLVMVerifyModule(self.raw, LLVMVerifierFailureAction::LLVMReturnStatusAction, &mut message) };
        self.context.check(failed != 0, &unsafe { take_message(message) })
    }

    /// Sets both the module's identifier and its source file name.
    pub fn set_name(&self, name: &str) {
        unsafe {
            LLVMSetModuleIdentifier(self.raw, name.as_ptr().cast(), name.len());
            LLVMSetSourceFileName(self.raw, name.as_ptr().cast(), name.len());
        }
    }

    pub fn triple(&self) -> String {
        unsafe { borrowed_text(LLVMGetTarget(self.raw)) }
    }

    pub fn set_triple(&self, triple: &str) {
        unsafe { LLVMSetTarget(self.raw, c_string(triple).as_ptr()) }
    }

    pub fn data_layout(&self) -> DataLayout {
        DataLayout::new(&unsafe { borrowed_text(LLVMGetDataLayoutStr(self.raw)) })
    }

    pub fn set_data_layout(&self, layout: &DataLayout) {
        unsafe { llvm_sys::target::LLVMSetModuleDataLayout(self.raw, layout.0) }
    }

    /// Replaces the file-scope assembly.
    pub fn set_inline_asm(&self, text: &str) {
        unsafe { LLVMSetModuleInlineAsm2(self.raw, text.as_ptr().cast(), text.len()) }
    }

    pub fn append_inline_asm(&self, text: &str) {
        unsafe { LLVMAppendModuleInlineAsm(self.raw, text.as_ptr().cast(), text.len()) }
    }

    pub fn functions(&self) -> Vec<Value<'c>> {
        unsafe { chain(LLVMGetFirstFunction(self.raw), LLVMGetNextFunction) }.map(Value::wrap).collect()
    }

    /// The global variables.
    pub fn globals(&self) -> Vec<Value<'c>> {
        unsafe { chain(LLVMGetFirstGlobal(self.raw), LLVMGetNextGlobal) }.map(Value::wrap).collect()
    }

    pub fn aliases(&self) -> Vec<Value<'c>> {
        unsafe { chain(LLVMGetFirstGlobalAlias(self.raw), LLVMGetNextGlobalAlias) }.map(Value::wrap).collect()
    }

    /// Functions, global variables and aliases.
    pub fn symbols(&self) -> Vec<Value<'c>> {
        [self.functions(), self.globals(), self.aliases()].concat()
    }

    pub fn function(&self, name: &str) -> Option<Value<'c>> {
        Value::optional(unsafe { LLVMGetNamedFunctionWithLength(self.raw, name.as_ptr().cast(), name.len()) })
    }

    pub fn global(&self, name: &str) -> Option<Value<'c>> {
        Value::optional(unsafe { LLVMGetNamedGlobalWithLength(self.raw, name.as_ptr().cast(), name.len()) })
    }

    pub fn alias(&self, name: &str) -> Option<Value<'c>> {
        Value::optional(unsafe { LLVMGetNamedGlobalAlias(self.raw, name.as_ptr().cast(), name.len()) })
    }

    /// If the name is taken, the new function gets a suffix.
    pub fn add_function(&self, name: &str, ty: Type<'c>) -> Value<'c> {
        assert_eq!(ty.kind(), crate::TypeKind::Function);
        Value::wrap(unsafe { LLVMAddFunction(self.raw, c_string(name).as_ptr(), ty.0) })
    }

    /// The function of that name, whatever its type, or else a new declaration.
    pub fn declare_function(&self, name: &str, ty: Type<'c>) -> Value<'c> {
        self.function(name).unwrap_or_else(|| self.add_function(name, ty))
    }

    /// `name` has no type suffixes: `overloads` gives them.
    pub fn declare_intrinsic(&self, name: &str, overloads: &[Type<'c>]) -> Value<'c> {
        unsafe { declare_intrinsic(self.raw, name, overloads) }
    }

    pub fn add_global(&self, name: &str, ty: Type<'c>, address_space: u32) -> Value<'c> {
        Value::wrap(unsafe { LLVMAddGlobalInAddressSpace(self.raw, ty.0, c_string(name).as_ptr(), address_space) })
    }

    /// A private, read-only global that holds `value`.
    pub fn add_constant(&self, name: &str, value: Value<'c>, address_space: u32) -> Value<'c> {
        let global = self.add_global(name, value.ty(), address_space);
        global.set_initializer(Some(value));
        global.set_read_only(true);
        global.set_linkage(crate::Linkage::Private);
        global.set_unnamed_address(true);
        global
    }

    pub fn add_alias(&self, name: &str, ty: Type<'c>, aliasee: Value<'c>) -> Value<'c> {
        let address_space = aliasee.ty().address_space().expect("an aliasee is a pointer");
        Value::wrap(unsafe { LLVMAddAlias2(self.raw, ty.0, address_space, aliasee.0, c_string(name).as_ptr()) })
    }

    /// Adds globals to `llvm.compiler.used`, so that passes keep them although nothing refers to them.
    pub fn keep_alive(&self, globals: &[Value<'c>]) {
        const LIST: &str = "llvm.compiler.used";
        if globals.is_empty() {
            return;
        }
        let pointer = self.context.pointer(0);
        let mut kept: Vec<_> = globals.iter().map(|global| global.const_pointer_cast(pointer)).collect();
        if let Some(old) = self.global(LIST) {
            kept.extend(old.initializer().and_then(Value::elements).unwrap_or_default());
            old.erase();
        }
        let entries = pointer.const_array(&kept);
        let list = self.add_global(LIST, entries.ty(), 0);
        list.set_initializer(Some(entries));
        list.set_linkage(crate::Linkage::Appending);
        list.set_section("llvm.metadata");
    }

    /// A module flag's value: a constant or metadata.
    pub fn flag(&self, key: &str) -> Option<Value<'c>> {
        let flags = self.named_metadata("llvm.module.flags").into_iter().map(Value::metadata_operands);
        flags
            .filter(|flag| flag.len() == 3)
            .find(|flag| flag[1].as_metadata_string().as_deref() == Some(key))
            .map(|flag| flag[2])
    }

    /// Adds a flag that overrides those of modules linked later, or changes the value of one that exists.
    pub fn set_flag(&self, key: &str, value: Value<'c>) {
        let has_key = |flag: &Value| {
            flag.metadata_operands().get(1).and_then(|key| key.as_metadata_string()).as_deref() == Some(key)
        };
        let value = unsafe { LLVMValueAsMetadata(value.0) };
        match self.named_metadata("llvm.module.flags").into_iter().find(has_key) {
            Some(flag) => unsafe { LLVMReplaceMDNodeOperandWith(flag.0, 2, value) },
            None => unsafe {
                let behavior = llvm_sys::LLVMModuleFlagBehavior::LLVMModuleFlagBehaviorOverride;
                LLVMAddModuleFlag(self.raw, behavior, key.as_ptr().cast(), key.len(), value)
            },
        }
    }

    pub fn named_metadata(&self, name: &str) -> Vec<Value<'c>> {
        let name = c_string(name);
        let count = unsafe { LLVMGetNamedMetadataNumOperands(self.raw, name.as_ptr()) };
        filled(count, |out| unsafe { LLVMGetNamedMetadataOperands(self.raw, name.as_ptr(), out) })
            .map(Value::wrap)
            .collect()
    }

    pub fn add_named_metadata(&self, name: &str, node: Value<'c>) {
        unsafe { LLVMAddNamedMetadataOperand(self.raw, c_string(name).as_ptr(), node.checked(LLVMIsAMDNode)) }
    }

    pub fn strip_debug_info(&self) {
        unsafe { llvm_sys::debuginfo::LLVMStripModuleDebugInfo(self.raw) };
    }
}

impl Clone for Module<'_> {
    fn clone(&self) -> Self {
        Self { raw: unsafe { LLVMCloneModule(self.raw) }, context: self.context }
    }
}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        unsafe { LLVMDisposeModule(self.raw) }
    }
}

impl fmt::Display for Module<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&unsafe { take_message(LLVMPrintModuleToString(self.raw)) })
    }
}
