//! Types.

use crate::ffi::{borrowed_text, filled, handle, take_message};
use crate::{Context, TypeKind};
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use std::fmt;

handle!(Type, LLVMTypeRef);

impl Context {
    pub fn void(&self) -> Type<'_> {
        Type::wrap(unsafe { LLVMVoidTypeInContext(self.raw) })
    }

    pub fn int(&self, bits: u32) -> Type<'_> {
        Type::wrap(unsafe { LLVMIntTypeInContext(self.raw, bits) })
    }

    pub fn i1(&self) -> Type<'_> {
        self.int(1)
    }

    pub fn i8(&self) -> Type<'_> {
        self.int(8)
    }

    pub fn i16(&self) -> Type<'_> {
        self.int(16)
    }

    pub fn i32(&self) -> Type<'_> {
        self.int(32)
    }

    pub fn i64(&self) -> Type<'_> {
        self.int(64)
    }

    pub fn f16(&self) -> Type<'_> {
        Type::wrap(unsafe { LLVMHalfTypeInContext(self.raw) })
    }

    pub fn f32(&self) -> Type<'_> {
        Type::wrap(unsafe { LLVMFloatTypeInContext(self.raw) })
    }

    pub fn f64(&self) -> Type<'_> {
        Type::wrap(unsafe { LLVMDoubleTypeInContext(self.raw) })
    }

    pub fn pointer(&self, address_space: u32) -> Type<'_> {
        Type::wrap(unsafe { LLVMPointerTypeInContext(self.raw, address_space) })
    }

    pub fn structure<'c>(&'c self, fields: &[Type<'c>], packed: bool) -> Type<'c> {
        Type::wrap(unsafe {
            LLVMStructTypeInContext(self.raw, Type::array(fields), fields.len() as u32, packed.into())
        })
    }
}

impl<'c> Type<'c> {
    pub fn context(self) -> &'c Context {
        unsafe { Context::owner(LLVMGetTypeContext(self.0)) }
    }

    pub fn kind(self) -> TypeKind {
        unsafe { LLVMGetTypeKind(self.0) }.into()
    }

    pub fn is_void(self) -> bool {
        self.kind() == TypeKind::Void
    }

    pub fn is_int(self) -> bool {
        self.kind() == TypeKind::Integer
    }

    /// Whether this is a scalar of any floating-point format.
    pub fn is_float(self) -> bool {
        use TypeKind::*;
        matches!(self.kind(), Half | BFloat | Float | Double | X86Fp80 | Fp128 | PpcFp128)
    }

    pub fn is_pointer(self) -> bool {
        self.kind() == TypeKind::Pointer
    }

    pub fn is_vector(self) -> bool {
        self.kind() == TypeKind::Vector
    }

    pub fn is_aggregate(self) -> bool {
        matches!(self.kind(), TypeKind::Struct | TypeKind::Array)
    }

    pub fn is_sized(self) -> bool {
        unsafe { LLVMTypeIsSized(self.0) != 0 }
    }

    pub fn int_width(self) -> Option<u32> {
        self.is_int().then(|| unsafe { LLVMGetIntTypeWidth(self.0) })
    }

    /// Of a pointer or a vector of pointers.
    pub fn address_space(self) -> Option<u32> {
        let scalar = self.scalar();
        scalar.is_pointer().then(|| unsafe { LLVMGetPointerAddressSpace(scalar.0) })
    }

    pub fn vector_of(self, lanes: u32) -> Self {
        Self::wrap(unsafe { LLVMVectorType(self.0, lanes) })
    }

    pub fn array_of(self, length: u64) -> Self {
        Self::wrap(unsafe { LLVMArrayType2(self.0, length) })
    }

    /// The type of a function that returns `self`.
    pub fn function(self, parameters: &[Self]) -> Self {
        self.function_type(parameters, false)
    }

    pub fn variadic_function(self, parameters: &[Self]) -> Self {
        self.function_type(parameters, true)
    }

    fn function_type(self, parameters: &[Self], variadic: bool) -> Self {
        Self::wrap(unsafe {
            LLVMFunctionType(self.0, Self::array(parameters), parameters.len() as u32, variadic.into())
        })
    }

    pub fn lanes(self) -> Option<u32> {
        self.is_vector().then(|| unsafe { LLVMGetVectorSize(self.0) })
    }

    pub fn array_length(self) -> Option<u64> {
        (self.kind() == TypeKind::Array).then(|| unsafe { LLVMGetArrayLength2(self.0) })
    }

    /// Of an array or a vector.
    pub fn element(self) -> Option<Self> {
        matches!(self.kind(), TypeKind::Array | TypeKind::Vector)
            .then(|| Self::wrap(unsafe { LLVMGetElementType(self.0) }))
    }

    /// A vector's element type, or else the type itself.
    pub fn scalar(self) -> Self {
        self.element().filter(|_| self.is_vector()).unwrap_or(self)
    }

    /// `scalar`, with as many lanes as `self` has.
    pub fn with_scalar(self, scalar: Self) -> Self {
        self.lanes().map_or(scalar, |lanes| scalar.vector_of(lanes))
    }

    /// A structure's fields, an array's or vector's element, or a function's result and parameters.
    pub fn contained(self) -> Vec<Self> {
        unsafe { filled(LLVMGetNumContainedTypes(self.0), |out| LLVMGetSubtypes(self.0, out)) }
            .map(Self::wrap)
            .collect()
    }

    /// Empty unless this is a structure.
    pub fn fields(self) -> Vec<Self> {
        if self.kind() == TypeKind::Struct { self.contained() } else { Vec::new() }
    }

    pub fn is_packed(self) -> bool {
        self.kind() == TypeKind::Struct && unsafe { LLVMIsPackedStruct(self.0) != 0 }
    }

    pub fn struct_name(self) -> Option<String> {
        let named = self.kind() == TypeKind::Struct && unsafe { LLVMIsLiteralStruct(self.0) == 0 };
        named.then(|| unsafe { borrowed_text(LLVMGetStructName(self.0)) })
    }

    fn as_function(self) -> LLVMTypeRef {
        assert_eq!(self.kind(), TypeKind::Function);
        self.0
    }

    pub fn return_type(self) -> Self {
        Self::wrap(unsafe { LLVMGetReturnType(self.as_function()) })
    }

    pub fn parameter_types(self) -> Vec<Self> {
        let raw = self.as_function();
        unsafe { filled(LLVMCountParamTypes(raw), |out| LLVMGetParamTypes(raw, out)) }.map(Self::wrap).collect()
    }

    pub fn is_variadic(self) -> bool {
        unsafe { LLVMIsFunctionVarArg(self.as_function()) != 0 }
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&unsafe { take_message(LLVMPrintTypeToString(self.0)) })
    }
}

impl fmt::Debug for Type<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
