//! Data layouts, target machines, passes and code generation.

use crate::ffi::{borrowed_text, c_string, take_buffer, take_message};
use crate::{Error, Module, Result, Type, Value};
use llvm_sys::core::LLVMIsAFunction;
use llvm_sys::error::{LLVMDisposeErrorMessage, LLVMErrorRef, LLVMGetErrorMessage};
use llvm_sys::target::*;
use llvm_sys::target_machine::*;
use llvm_sys::transforms::pass_builder::*;
use std::ffi::c_char;
use std::fmt;
use std::ptr::null_mut;

/// Sizes are in bytes unless named otherwise.
pub struct DataLayout(pub(crate) LLVMTargetDataRef);

impl DataLayout {
    /// `description` must be well formed.
    pub fn new(description: &str) -> Self {
        Self(unsafe { LLVMCreateTargetData(c_string(description).as_ptr()) })
    }

    fn sized(ty: Type) -> llvm_sys::prelude::LLVMTypeRef {
        assert!(ty.is_sized(), "{ty} has no size");
        ty.0
    }

    /// With padding: the distance between array elements.
    pub fn size_of(&self, ty: Type) -> u64 {
        unsafe { LLVMABISizeOfType(self.0, Self::sized(ty)) }
    }

    pub fn store_size_of(&self, ty: Type) -> u64 {
        unsafe { LLVMStoreSizeOfType(self.0, Self::sized(ty)) }
    }

    pub fn bit_size_of(&self, ty: Type) -> u64 {
        unsafe { LLVMSizeOfTypeInBits(self.0, Self::sized(ty)) }
    }

    pub fn alignment_of(&self, ty: Type) -> u32 {
        unsafe { LLVMABIAlignmentOfType(self.0, Self::sized(ty)) }
    }

    pub fn field_offset(&self, structure: Type, field: usize) -> u64 {
        assert!(field < structure.fields().len());
        unsafe { LLVMOffsetOfElement(self.0, Self::sized(structure), field as u32) }
    }

    pub fn pointer_size(&self, address_space: u32) -> u32 {
        unsafe { LLVMPointerSizeForAS(self.0, address_space) }
    }
}

impl fmt::Display for DataLayout {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&unsafe { take_message(LLVMCopyStringRepOfTargetData(self.0)) })
    }
}

impl Drop for DataLayout {
    fn drop(&mut self) {
        unsafe { LLVMDisposeTargetData(self.0) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptimizationLevel {
    None,
    Less,
    Default,
    Aggressive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileType {
    Assembly,
    Object,
}

/// Generates position-independent code for x86-64, NVPTX or AMDGCN.
pub struct TargetMachine(LLVMTargetMachineRef);

fn initialize_targets() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| unsafe {
        LLVMInitializeX86TargetInfo();
        LLVMInitializeX86Target();
        LLVMInitializeX86TargetMC();
        LLVMInitializeX86AsmPrinter();
        LLVMInitializeX86AsmParser();
        LLVMInitializeNVPTXTargetInfo();
        LLVMInitializeNVPTXTarget();
        LLVMInitializeNVPTXTargetMC();
        LLVMInitializeNVPTXAsmPrinter();
        LLVMInitializeAMDGPUTargetInfo();
        LLVMInitializeAMDGPUTarget();
        LLVMInitializeAMDGPUTargetMC();
        LLVMInitializeAMDGPUAsmPrinter();
        LLVMInitializeAMDGPUAsmParser();
    });
}

impl TargetMachine {
    pub fn new(triple: &str, processor: &str, features: &str, level: OptimizationLevel) -> Result<Self> {
        initialize_targets();
        let (triple, mut target, mut message) = (c_string(triple), null_mut(), null_mut());
        if unsafe { LLVMGetTargetFromTriple(triple.as_ptr(), &mut target, &mut message) } != 0 {
            return Err(Error(unsafe { take_message(message) }));
        }
        let level = match level {
            OptimizationLevel::None => LLVMCodeGenOptLevel::LLVMCodeGenLevelNone,
            OptimizationLevel::Less => LLVMCodeGenOptLevel::LLVMCodeGenLevelLess,
            OptimizationLevel::Default => LLVMCodeGenOptLevel::LLVMCodeGenLevelDefault,
            OptimizationLevel::Aggressive => LLVMCodeGenOptLevel::LLVMCodeGenLevelAggressive,
        };
        let raw = unsafe {
            LLVMCreateTargetMachine(
                target,
                triple.as_ptr(),
                c_string(processor).as_ptr(),
                c_string(features).as_ptr(),
                level,
                LLVMRelocMode::LLVMRelocPIC,
                LLVMCodeModel::LLVMCodeModelDefault,
            )
        };
        if raw.is_null() { Err(Error(format!("LLVM cannot generate code for {triple:?}"))) } else { Ok(Self(raw)) }
    }

    pub fn triple(&self) -> String {
        unsafe { take_message(LLVMGetTargetMachineTriple(self.0)) }
    }

    pub fn data_layout(&self) -> DataLayout {
        DataLayout(unsafe { LLVMCreateTargetDataLayout(self.0) })
    }

    /// Code generation changes the module.
    pub fn emit(&self, module: &Module, file_type: FileType) -> Result<Vec<u8>> {
        let file_type = match file_type {
            FileType::Assembly => LLVMCodeGenFileType::LLVMAssemblyFile,
            FileType::Object => LLVMCodeGenFileType::LLVMObjectFile,
        };
        let (mut message, mut buffer) = (null_mut(), null_mut());
        let failed =
            unsafe { LLVMTargetMachineEmitToMemoryBuffer(self.0, module.raw, file_type, &mut message, &mut buffer) };
        let bytes = if buffer.is_null() { Vec::new() } else { unsafe { take_buffer(buffer) } };
        module.context().check(failed != 0, &unsafe { take_message(message) })?;
        Ok(bytes)
    }
}

impl Drop for TargetMachine {
    fn drop(&mut self) {
        unsafe { LLVMDisposeTargetMachine(self.0) }
    }
}

/// What the `default<On>` pipelines may do. The default is what clang allows at `-O2`.
#[derive(Clone, Copy, Debug)]
pub struct PassOptions {
    pub vectorize_loops: bool,
    pub vectorize_straight_line: bool,
    pub interleave_loops: bool,
    pub unroll_loops: bool,
}

impl Default for PassOptions {
    fn default() -> Self {
        Self { vectorize_loops: true, vectorize_straight_line: true, interleave_loops: true, unroll_loops: true }
    }
}

impl<'c> Module<'c> {
    /// Runs a pipeline written as for `opt -passes=`.
    pub fn run_passes(&self, pipeline: &str, machine: Option<&TargetMachine>) -> Result<()> {
        self.run_passes_with(pipeline, machine, PassOptions::default())
    }

    pub fn run_passes_with(&self, pipeline: &str, machine: Option<&TargetMachine>, options: PassOptions) -> Result<()> {
        self.run(LLVMRunPasses, self.raw, pipeline, machine, options)
    }

    /// Runs a pipeline of function passes on one defined function.
    pub fn run_function_passes(
        &self,
        function: Value<'c>,
        pipeline: &str,
        machine: Option<&TargetMachine>,
    ) -> Result<()> {
        self.run(LLVMRunPassesOnFunction, function.checked(LLVMIsAFunction), pipeline, machine, PassOptions::default())
    }

    fn run<Unit>(
        &self,
        run: unsafe extern "C" fn(Unit, *const c_char, LLVMTargetMachineRef, LLVMPassBuilderOptionsRef) -> LLVMErrorRef,
        unit: Unit,
        pipeline: &str,
        machine: Option<&TargetMachine>,
        options: PassOptions,
    ) -> Result<()> {
        unsafe {
            let raw = LLVMCreatePassBuilderOptions();
            LLVMPassBuilderOptionsSetLoopVectorization(raw, options.vectorize_loops.into());
            LLVMPassBuilderOptionsSetSLPVectorization(raw, options.vectorize_straight_line.into());
            LLVMPassBuilderOptionsSetLoopInterleaving(raw, options.interleave_loops.into());
            LLVMPassBuilderOptionsSetLoopUnrolling(raw, options.unroll_loops.into());
            let error = run(unit, c_string(pipeline).as_ptr(), machine.map_or(null_mut(), |machine| machine.0), raw);
            LLVMDisposePassBuilderOptions(raw);
            if error.is_null() {
                return self.context().check(false, "");
            }
            let message = LLVMGetErrorMessage(error);
            let text = borrowed_text(message);
            LLVMDisposeErrorMessage(message);
            self.context().check(true, &text)
        }
    }
}
