//! Computes an operation in place of an instruction: by an intrinsic that the target can select, or by a routine.

use super::names::APPROXIMATE;
use crate::{Error, Result};
use resycl_image::{CodeOptions, CpuLevel, Target};
use resycl_ir::{Builder, FastMath, Module, Place, Type, TypeKind, Value};

/// What the symbols of routines start with. `device/library.cpp` agrees.
pub const ROUTINE_PREFIX: &str = "__resycl_math_";

pub struct CallSite<'a, 'c> {
    pub builder: Builder<'c>,
    pub module: &'a Module<'c>,
    pub target: &'a Target,
    pub options: &'a CodeOptions,
    pub flags: FastMath,
}

/// The intrinsic for an operation, if it becomes an instruction, or a few, on this target.
pub fn selectable_intrinsic(target: &Target, operation: &'static str, scalar: Type) -> Option<&'static str> {
    let is_narrow = is_narrow_float(scalar);
    let is_selectable = match (operation, is_narrow) {
        // For half, x86 turns maxnum and minnum into library calls.
        ("fmax", _) => return Some(if is_narrow { "maximumnum" } else { "maxnum" }),
        ("fmin", _) => return Some(if is_narrow { "minimumnum" } else { "minnum" }),
        ("copysign" | "fabs" | "sqrt", _) => true,
        ("ceil" | "floor" | "fma" | "rint" | "round" | "trunc", false) => *target != Target::Cpu(CpuLevel::Baseline),
        ("fma", true) => !matches!(target, Target::Cpu(_)),
        ("ldexp", false) => matches!(target, Target::Cpu(CpuLevel::Avx512) | Target::Amd(_)),
        _ => false,
    };
    is_selectable.then_some(operation)
}

/// The suffix of the routines for this type.
pub fn precision(ty: Type) -> Result<&'static str> {
    match ty.kind() {
        TypeKind::Float => Ok("f32"),
        TypeKind::Double => Ok("f64"),
        _ => Err(Error::new(format!("math on the type {ty} is not supported in device code"))),
    }
}

pub fn is_narrow_float(ty: Type) -> bool {
    matches!(ty.kind(), TypeKind::Half | TypeKind::BFloat)
}

impl<'c> CallSite<'_, 'c> {
    /// Calls `scalar` once for each lane of a vector result. Operands that are not vectors go to every lane.
    pub fn for_each_lane(
        &self,
        result: Type<'c>,
        operands: &[Value<'c>],
        scalar: impl Fn(&[Value<'c>]) -> Result<Value<'c>>,
    ) -> Result<Value<'c>> {
        let Some(lanes) = result.lanes() else { return scalar(operands) };
        (0..lanes).try_fold(result.poison(), |vector, lane| {
            let of_lane = |&operand: &Value<'c>| {
                if operand.ty().is_vector() { self.builder.extract_lane(operand, lane) } else { operand }
            };
            let value = scalar(&operands.iter().map(of_lane).collect::<Vec<_>>())?;
            Ok(self.builder.insert_lane(vector, value, lane))
        })
    }

    /// The first operand is of any floating-point or vector type, and decides the precision.
    pub fn operation(&self, name: &'static str, operands: &[Value<'c>]) -> Result<Value<'c>> {
        let ty = operands[0].ty();
        let result = match name {
            "exponent" | "gamma_sign" | "ilogb" | "quotient" => ty.with_scalar(ty.context().i32()),
            _ => ty,
        };
        self.for_each_lane(result, operands, |operands| self.scalar_operation(name, result.scalar(), operands))
    }

    fn scalar_operation(&self, name: &'static str, result: Type<'c>, operands: &[Value<'c>]) -> Result<Value<'c>> {
        let ty = operands[0].ty();
        if let Some(intrinsic) = selectable_intrinsic(self.target, name, ty) {
            let overloads: Vec<_> =
                operands.iter().take(if name == "ldexp" { 2 } else { 1 }).map(|operand| operand.ty()).collect();
            let intrinsic = self.module.declare_intrinsic(&format!("llvm.{intrinsic}"), &overloads);
            return Ok(self.with_flags(self.checked_call(intrinsic, operands)?));
        }
        if is_narrow_float(ty) {
            return self.in_wider_type(name, result, operands);
        }
        if let Some(product) = self.small_power(name, operands) {
            return Ok(product);
        }
        let name = self.approximation(name, ty).unwrap_or(name);
        self.routine(&format!("{name}_{}", precision(ty)?), result, operands)
    }

    fn in_wider_type(&self, name: &'static str, result: Type<'c>, operands: &[Value<'c>]) -> Result<Value<'c>> {
        // Rounding an fma to float first would change some results.
        let wide = if name == "fma" { result.context().f64() } else { result.context().f32() };
        let widen = |&operand: &Value<'c>| {
            if operand.ty().is_float() { self.builder.float_cast(operand, wide) } else { operand }
        };
        let value = self.operation(name, &operands.iter().map(widen).collect::<Vec<_>>())?;
        Ok(if result.is_float() { self.builder.float_cast(value, result) } else { value })
    }

    /// Multiplies instead, where a constant exponent allows it.
    fn small_power(&self, name: &str, operands: &[Value<'c>]) -> Option<Value<'c>> {
        let ("pow" | "pown", &[base, exponent]) = (name, operands) else { return None };
        let exponent = exponent.as_f64().or(exponent.as_i64().map(|exponent| exponent as f64))?;
        let allowed = if self.options.fast_math { -32.0..=32.0 } else { -1.0..=4.0 };
        if exponent.fract() != 0.0 || !allowed.contains(&exponent) {
            return None;
        }
        let one = base.ty().const_float(1.0);
        let multiply = |left, right| self.with_flags(self.builder.fmul(left, right));
        let count = exponent.abs() as u32;
        let power =
            (0..count.checked_ilog2().unwrap_or(0)).rev().fold(if count == 0 { one } else { base }, |power, bit| {
                let square = multiply(power, power);
                if count >> bit & 1 == 1 { multiply(square, base) } else { square }
            });
        Some(if exponent < 0.0 { self.with_flags(self.builder.fdiv(one, power)) } else { power })
    }

    fn approximation(&self, name: &str, ty: Type) -> Option<&'static str> {
        let is_allowed = self.options.fast_math && ty.kind() == TypeKind::Float;
        APPROXIMATE.iter().copied().find(|native| is_allowed && native.strip_prefix("native_") == Some(name))
    }

    fn with_flags(&self, value: Value<'c>) -> Value<'c> {
        value.add_fast_math(self.flags);
        value
    }

    pub fn routine(&self, name: &str, result: Type<'c>, arguments: &[Value<'c>]) -> Result<Value<'c>> {
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
        let routine = self.module.declare_function(&format!("{ROUTINE_PREFIX}{name}"), result.function(&types));
        self.checked_call(routine, arguments)
    }

    /// Programs can declare C functions for themselves, and wrongly.
    pub fn checked_call(&self, function: Value<'c>, arguments: &[Value<'c>]) -> Result<Value<'c>> {
        if !function.value_type().parameter_types().into_iter().eq(arguments.iter().map(|argument| argument.ty())) {
            return Err(wrong_type(&function.name()));
        }
        Ok(self.builder.call(function, arguments))
    }

    /// Calls `void routine(const void *arguments, void *result)`, with the arguments laid end to end.
    pub fn packed_routine(&self, name: &str, result: Type<'c>, arguments: &[Value<'c>]) -> Result<Value<'c>> {
        let context = result.context();
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
        let packed = context.structure(&types, true);
        let (input, output) = (self.temporary(packed), self.temporary(result));
        for (index, &argument) in arguments.iter().enumerate() {
            let field =
                self.builder.in_bounds_gep(packed, input, &[context.const_i32(0), context.const_i32(index as i32)]);
            self.builder.store(argument, field).set_alignment(1);
        }
        self.routine(name, context.void(), &[self.generic(input), self.generic(output)])?;
        Ok(self.builder.load(result, output))
    }

    fn temporary(&self, ty: Type<'c>) -> Value<'c> {
        let entry = self.builder.block().function().entry_block().expect("the function holds this call");
        let variable = Builder::at_start(entry).alloca(ty);
        variable.set_alignment(16);
        variable
    }

    /// Moves a pointer to the generic address space, and returns any other value as it is.
    pub fn generic(&self, value: Value<'c>) -> Value<'c> {
        if value.ty().is_pointer() { self.builder.address_space_cast(value, value.context().pointer(0)) } else { value }
    }
}

/// A call's arguments, with those passed `byval` loaded.
pub fn argument_values<'c>(builder: &Builder<'c>, call: Value<'c>) -> Vec<Value<'c>> {
    let value =
        |(index, argument)| match call.attribute(Place::Parameter(index), "byval").and_then(|byval| byval.type_value())
        {
            Some(ty) => builder.load(ty, argument),
            None => argument,
        };
    call.arguments().into_iter().enumerate().map(value).collect()
}

pub fn wrong_type(symbol: &str) -> Error {
    let name = symbol.trim_start_matches(ROUTINE_PREFIX).trim_end_matches("_f32").trim_end_matches("_f64");
    Error::new(format!("device code declares '{name}' with a type that differs from the C library's"))
}
