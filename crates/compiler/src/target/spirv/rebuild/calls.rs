//! Calls, which all become instructions of SPIR-V or of its extended set `OpenCL.std`.
//!
//! A function `spirv.NAME` or `spirv.NAME.SUFFIX` of the old kernel stands for the instruction `NAME`.

use super::pointers::{Pointer, Space};
use super::{Parts, Rebuilder, unsupported};
use crate::Result;
use crate::names::demangle;
use resycl_ir::{CallingConvention, Type, TypeKind, Value};

/// Intrinsics that only inform the optimiser.
const HINTS: &[&str] = &[
    "assume",
    "debugtrap",
    "donothing",
    "experimental.noalias.scope.decl",
    "fake.use",
    "invariant.end",
    "lifetime.end",
    "lifetime.start",
    "prefetch",
    "sideeffect",
    "var.annotation",
];

/// Intrinsics on floats, with their names in `OpenCL.std`.
const MATH: &[(&str, &str)] = &[
    ("ceil", "ceil"),
    ("copysign", "copysign"),
    ("fabs", "fabs"),
    ("floor", "floor"),
    ("fma", "fma"),
    ("fmuladd", "fma"),
    ("maximumnum", "fmax"),
    ("maxnum", "fmax"),
    ("minimumnum", "fmin"),
    ("minnum", "fmin"),
    ("rint", "rint"),
    ("round", "round"),
    ("sqrt", "sqrt"),
    ("trunc", "trunc"),
];

impl<'c> Rebuilder<'_, 'c> {
    pub(super) fn call(&mut self, old: Value<'c>) -> Result<Parts<'c>> {
        let callee = old.callee().ok_or_else(|| unsupported("inline assembly or a function pointer"))?;
        let name = callee.intrinsic_name().unwrap_or_else(|| callee.name());
        let (family, operation) = name.split_once('.').unwrap_or_default();
        let instruction = match (family, operation) {
            ("llvm", hint) if HINTS.contains(&hint) => return Ok(Vec::new()),
            ("llvm", "invariant.start") => return Ok(vec![self.context.const_i64(0)]),
            ("llvm", "ctpop" | "ctlz") => return self.count_bits(old.operand(0), operation == "ctpop"),
            ("llvm", _) if let Some((_, name)) = MATH.iter().find(|(intrinsic, _)| *intrinsic == operation) => {
                self.float_type(old.ty())?;
                format!("ocl_{name}")
            }
            // What follows is unreachable, and that returns.
            ("spirv", "return") => return Ok(Vec::new()),
            ("spirv", "is_local") => return Ok(vec![self.points_into(old.operand(0), Space::Local)?]),
            ("spirv", "is_private") => return Ok(vec![self.points_into(old.operand(0), Space::Private)?]),
            ("spirv", _) => operation.split('.').next().unwrap_or_default().into(),
            _ => return Err(unsupported(format_args!("'{}'", demangle(&name)))),
        };
        let arguments = old.arguments().into_iter().map(|argument| self.scalar(argument)).collect::<Result<Parts>>()?;
        let result = self.spirv(&instruction, old.ty(), &arguments);
        Ok(if old.ty().is_void() { Vec::new() } else { vec![result] })
    }

    /// An instruction whose operands are numbers.
    pub(super) fn spirv(&self, name: &str, result: Type<'c>, operands: &[Value<'c>]) -> Value<'c> {
        self.call_mangled(name, result, None, operands)
    }

    /// An instruction whose first operand points to a `pointee`.
    pub(super) fn spirv_on(
        &self,
        name: &str,
        result: Type<'c>,
        pointer: Pointer<'c>,
        pointee: Type<'c>,
        operands: &[Value<'c>],
    ) -> Value<'c> {
        self.call_mangled(name, result, Some(pointee), &[&[self.materialise(pointer, 0)], operands].concat())
    }

    /// The back end knows an instruction by the name that OpenCL C would give to a function for it.
    fn call_mangled(&self, name: &str, result: Type<'c>, pointee: Option<Type>, operands: &[Value<'c>]) -> Value<'c> {
        let types: Vec<_> = operands.iter().map(|operand| operand.ty()).collect();
        let parameter = |&ty: &Type| match (ty.address_space(), pointee) {
            (Some(0), Some(pointee)) => format!("P{}", mangled(pointee)),
            (Some(space), Some(pointee)) => format!("PU3AS{space}{}", mangled(pointee)),
            _ => mangled(ty).into(),
        };
        let parameters: String = if types.is_empty() { "v".into() } else { types.iter().map(parameter).collect() };
        let name = format!("__spirv_{name}");
        let function =
            self.module.declare_function(&format!("_Z{}{name}{parameters}", name.len()), result.function(&types));
        function.set_calling_convention(CallingConvention::SPIR_FUNC);
        function.add_function_attributes(&["nounwind", "convergent"]);
        if name.starts_with("__spirv_ocl_") || name.starts_with("__spirv_BuiltIn") {
            crate::math::opencl::mark_pure(function);
        }
        self.builder.call(function, operands)
    }
}

fn mangled(ty: Type) -> &'static str {
    match (ty.kind(), ty.int_width()) {
        (TypeKind::Half, _) => "Dh",
        (TypeKind::Float, _) => "f",
        (TypeKind::Double, _) => "d",
        (_, Some(8)) => "c",
        (_, Some(16)) => "s",
        (_, Some(32)) => "i",
        _ => "l",
    }
}
