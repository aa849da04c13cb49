//! What device code may not do, an instruction at a time. LLVM would abort on these, or miscompile them.

use crate::names::{BUILTIN_PREFIX, UBSAN_PREFIX, demangle};
use resycl_ir::{Opcode, TypeKind, Value, ValueKind};
use std::collections::HashSet;

/// Beginnings of the symbols that a construct turns into.
const FORBIDDEN_CALLS: &[(&[&str], &str)] = &[
    (&["__cxa_allocate_exception", "__cxa_throw", "__cxa_rethrow"], "throw an exception"),
    (&["_Znw", "_Zna", "_Zdl", "_Zda"], "use 'new' or 'delete', except placement new"),
    (&["__dynamic_cast", "__cxa_bad_typeid"], "use run-time type information"),
    (&["__cxa_guard_"], "have a static variable that is initialised at run time"),
    (&["llvm.threadlocal."], "use a thread_local variable"),
    (&["llvm.va_"], "call a function with C-style variable arguments"),
    (&["llvm.stacksave"], "have a variable-length array"),
    (&["llvm.x86."], "use x86 intrinsics"),
    (
        &["llvm.returnaddress", "llvm.frameaddress", "llvm.eh.", "llvm.read", "llvm.write_register", "llvm.coro."],
        "use this builtin of the host",
    ),
    (&["llvm.get.rounding", "llvm.set.rounding", "llvm.get.fp", "llvm.set.fp"], "use the floating-point environment"),
];

/// Whether every device has this function without the user defining it.
pub fn is_provided(symbol: &str) -> bool {
    symbol.starts_with("llvm.")
        || symbol.starts_with(BUILTIN_PREFIX)
        || symbol.starts_with(UBSAN_PREFIX)
        || matches!(symbol, "printf" | "vprintf" | "__assert_fail")
        || crate::math::provides(symbol)
}

pub struct Rules<'a, 'c> {
    pub is_gpu_pass: bool,
    /// Functions marked `SYCL_EXTERNAL`.
    pub externals: &'a HashSet<String>,
    /// Constants that need no further look, starting with the variables that the runtime provides.
    pub accepted: HashSet<Value<'c>>,
}

impl<'c> Rules<'_, 'c> {
    /// Completes "device code cannot …" if the instruction is forbidden.
    pub fn violation(&mut self, instruction: Value<'c>) -> Option<String> {
        // The sanitizer's records are mutable, and only a stepwise CPU kernel keeps them.
        if instruction.callee().is_some_and(|callee| callee.name().starts_with(UBSAN_PREFIX)) {
            return None;
        }
        if instruction.is_call()
            && let Some(violation) = self.call_violation(instruction)
        {
            return Some(violation);
        }
        let operands = instruction.operands();
        let is_wide = |value: &Value| matches!(value.ty().scalar().kind(), TypeKind::X86Fp80 | TypeKind::Fp128);
        if is_wide(&instruction) || operands.iter().any(is_wide) {
            return Some("use 'long double' or '__float128'".into());
        }
        match instruction.opcode()? {
            Opcode::IndirectBr | Opcode::CallBr => Some("use a computed goto".into()),
            Opcode::Alloca if !operands[0].is_constant() => Some("allocate a variable amount of stack".into()),
            _ => operands.into_iter().find_map(|operand| self.constant_violation(operand)),
        }
    }

    fn call_violation(&self, call: Value) -> Option<String> {
        let called = call.called_value()?;
        if called.is_inline_asm() {
            let advice = "use inline assembly, except under `#ifdef __NVPTX__` or `#ifdef __AMDGCN__`";
            return (!self.is_gpu_pass).then(|| advice.into());
        }
        let Some(callee) = call.callee() else {
            return Some("call a virtual function, or call through a function pointer".into());
        };
        if !callee.is_declaration() {
            return None;
        }
        let symbol = callee.name();
        let forbidden =
            FORBIDDEN_CALLS.iter().find(|(prefixes, _)| prefixes.iter().any(|start| symbol.starts_with(start)));
        if let Some((_, construct)) = forbidden {
            return Some((*construct).into());
        }
        if is_provided(&symbol) || self.externals.contains(&symbol) {
            return None;
        }
        let name = demangle(&symbol);
        Some(if name.starts_with("std::__throw_") {
            "throw an exception".into()
        } else if symbol.starts_with("resycl_") {
            "call the SYCL runtime, which is for host code".into()
        } else {
            format!("call '{name}', which is neither defined in this file nor declared SYCL_EXTERNAL")
        })
    }

    fn constant_violation(&mut self, value: Value<'c>) -> Option<String> {
        use ValueKind::{ConstantArray, ConstantExpr, ConstantStruct, ConstantVector, GlobalVariable};
        let can_name_a_global =
            matches!(value.kind(), GlobalVariable | ConstantExpr | ConstantArray | ConstantStruct | ConstantVector);
        if !can_name_a_global || !self.accepted.insert(value) {
            return None;
        }
        let violation = if !value.is_global_variable() {
            value.operands().into_iter().find_map(|operand| self.constant_violation(operand))
        } else if let Some(initializer) = value.initializer().filter(|_| value.is_read_only()) {
            self.constant_violation(initializer)
        } else {
            let name = demangle(&value.name());
            Some(if value.is_read_only() {
                format!("use '{name}', whose value is in another file; define it in a header")
            } else {
                format!("use the variable '{name}', which is not constant; capture its value, or use a device_global")
            })
        };
        if violation.is_some() {
            self.accepted.remove(&value);
        }
        violation
    }
}
