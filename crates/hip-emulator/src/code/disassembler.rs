//! LLVM's disassembler.

use llvm_sys::disassembler::{LLVMCreateDisasmCPU, LLVMDisasmContextRef, LLVMDisasmDispose, LLVMDisasmInstruction};
use llvm_sys::target::{LLVMInitializeAMDGPUTargetInfo, LLVMInitializeAMDGPUTargetMC};
use std::ffi::{CStr, CString};
use std::ptr::null_mut;
use std::sync::Once;

unsafe extern "C" {
    // llvm-sys lacks it.
    fn LLVMInitializeAMDGPUDisassembler();
}

/// It prints a lane mask as the processor's default waves have it, but the first register is the same in either size.
pub struct Disassembler(LLVMDisasmContextRef);

// SAFETY: a context is tied to no thread.
unsafe impl Send for Disassembler {}

impl Disassembler {
    pub fn new(processor: &str) -> Self {
        static TARGET: Once = Once::new();
        let processor = CString::new(processor).unwrap();
        // SAFETY: the target is registered once, and LLVM copies the strings.
        let context = unsafe {
            TARGET.call_once(|| {
                LLVMInitializeAMDGPUTargetInfo();
                LLVMInitializeAMDGPUTargetMC();
                LLVMInitializeAMDGPUDisassembler();
            });
            LLVMCreateDisasmCPU(c"amdgcn-amd-amdhsa".as_ptr(), processor.as_ptr(), null_mut(), 0, None, None)
        };
        assert!(!context.is_null(), "LLVM has no AMDGPU disassembler");
        Self(context)
    }

    /// The text and size of the instruction that starts `bytes`. The text is empty if there is none.
    pub fn instruction(&mut self, bytes: &[u8]) -> (String, u64) {
        let mut text = [0_u8; 256];
        let (start, length) = (bytes.as_ptr().cast_mut(), bytes.len() as u64);
        // SAFETY: LLVM only reads `bytes`, and writes within `text`.
        let size = unsafe { LLVMDisasmInstruction(self.0, start, length, 0, text.as_mut_ptr().cast(), text.len()) };
        (CStr::from_bytes_until_nul(&text).unwrap().to_string_lossy().trim().into(), size as u64)
    }
}

impl Drop for Disassembler {
    fn drop(&mut self) {
        // SAFETY: this owns the context.
        unsafe { LLVMDisasmDispose(self.0) }
    }
}
