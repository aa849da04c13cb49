//! Making and reading constants.

use crate::ffi::{copy_bytes, sized_text};
use crate::{Context, Type, Value};
use llvm_sys::LLVMInlineAsmDialect::LLVMInlineAsmDialectATT;
use llvm_sys::core::*;

impl Context {
    pub fn const_bool(&self, value: bool) -> Value<'_> {
        self.i1().const_int(value.into())
    }

    pub fn const_i32(&self, value: i32) -> Value<'_> {
        self.i32().const_int(value.into())
    }

    pub fn const_i64(&self, value: i64) -> Value<'_> {
        self.i64().const_int(value)
    }

    /// An array of exactly these bytes.
    pub fn const_bytes(&self, bytes: &[u8]) -> Value<'_> {
        Value::wrap(unsafe { LLVMConstStringInContext2(self.raw, bytes.as_ptr().cast(), bytes.len(), 1) })
    }

    pub fn const_struct<'c>(&'c self, fields: &[Value<'c>], packed: bool) -> Value<'c> {
        Value::wrap(unsafe {
            LLVMConstStructInContext(self.raw, Value::array(fields), fields.len() as u32, packed.into())
        })
    }

    pub fn const_vector<'c>(&'c self, lanes: &[Value<'c>]) -> Value<'c> {
        assert!(!lanes.is_empty());
        Value::wrap(unsafe { LLVMConstVector(Value::array(lanes), lanes.len() as u32) })
    }
}

impl<'c> Type<'c> {
    pub fn zero(self) -> Value<'c> {
        Value::wrap(unsafe { LLVMConstNull(self.0) })
    }

    pub fn all_ones(self) -> Value<'c> {
        Value::wrap(unsafe { LLVMConstAllOnes(self.0) })
    }

    pub fn undef(self) -> Value<'c> {
        Value::wrap(unsafe { LLVMGetUndef(self.0) })
    }

    pub fn poison(self) -> Value<'c> {
        Value::wrap(unsafe { LLVMGetPoison(self.0) })
    }

    fn in_every_lane(self, scalar: Value<'c>) -> Value<'c> {
        self.lanes().map_or(scalar, |lanes| self.context().const_vector(&vec![scalar; lanes as usize]))
    }

    /// `value`, truncated or sign-extended, in every lane of this integer or vector type.
    pub fn const_int(self, value: i64) -> Value<'c> {
        let width = self.scalar().int_width().expect("an integer type");
        let unused = 64u32.saturating_sub(width);
        self.in_every_lane(Value::wrap(unsafe { LLVMConstInt(self.scalar().0, (value << unused >> unused) as u64, 1) }))
    }

    /// `value`, rounded, in every lane of this floating-point or vector type.
    pub fn const_float(self, value: f64) -> Value<'c> {
        assert!(self.scalar().is_float());
        self.in_every_lane(Value::wrap(unsafe { LLVMConstReal(self.scalar().0, value) }))
    }

    /// An array whose elements have type `self`.
    pub fn const_array(self, elements: &[Value<'c>]) -> Value<'c> {
        Value::wrap(unsafe { LLVMConstArray2(self.0, Value::array(elements), elements.len() as u64) })
    }

    /// A constant of this structure type.
    pub fn const_struct(self, fields: &[Value<'c>]) -> Value<'c> {
        assert_eq!(self.fields().len(), fields.len());
        Value::wrap(unsafe { LLVMConstNamedStruct(self.0, Value::array(fields), fields.len() as u32) })
    }

    /// Assembly text that is called as a function of this type.
    pub fn inline_asm(self, text: &str, constraints: &str, side_effects: bool) -> Value<'c> {
        Value::wrap(unsafe {
            LLVMGetInlineAsm(
                self.0,
                text.as_ptr().cast(),
                text.len(),
                constraints.as_ptr().cast(),
                constraints.len(),
                side_effects.into(),
                0,
                LLVMInlineAsmDialectATT,
                0,
            )
        })
    }
}

impl<'c> Value<'c> {
    /// Undef or poison.
    pub fn is_undefined(self) -> bool {
        self.is_a(LLVMIsAUndefValue)
    }

    /// Zero or null, of any type.
    pub fn is_zero(self) -> bool {
        unsafe { LLVMIsNull(self.0) != 0 }
    }

    fn is_small_int(self) -> bool {
        self.is_a(LLVMIsAConstantInt) && self.ty().int_width().is_some_and(|width| width <= 64)
    }

    /// A scalar integer constant of at most 64 bits, sign-extended.
    pub fn as_i64(self) -> Option<i64> {
        self.is_small_int().then(|| unsafe { LLVMConstIntGetSExtValue(self.0) })
    }

    /// A scalar integer constant of at most 64 bits, zero-extended.
    pub fn as_u64(self) -> Option<u64> {
        self.is_small_int().then(|| unsafe { LLVMConstIntGetZExtValue(self.0) })
    }

    pub fn as_f64(self) -> Option<f64> {
        self.is_a(LLVMIsAConstantFP).then(|| unsafe { LLVMConstRealGetDouble(self.0, &mut 0) })
    }

    /// A constant array of `i8`, with its final NUL if it has one.
    pub fn as_bytes(self) -> Option<Vec<u8>> {
        let length = self.ty().array_length().filter(|_| self.ty().element() == Some(self.context().i8()))?;
        if self.is_zero() {
            return Some(vec![0; length as usize]);
        }
        self.is_a(LLVMIsAConstantDataArray)
            .then(|| unsafe { copy_bytes(LLVMGetAsString(self.0, &mut 0), length as usize) })
    }

    /// The elements of a constant structure, array or vector.
    pub fn elements(self) -> Option<Vec<Self>> {
        let ty = self.ty();
        if !self.is_constant() || !(ty.is_aggregate() || ty.is_vector()) {
            return None;
        }
        let count = ty.lanes().or(ty.array_length().map(|length| length as u32)).unwrap_or(ty.fields().len() as u32);
        (0..count).map(|index| Self::optional(unsafe { LLVMGetAggregateElement(self.0, index) })).collect()
    }

    /// The text and constraints of inline assembly.
    pub fn as_inline_asm(self) -> Option<(String, String)> {
        self.is_inline_asm().then(|| unsafe {
            let text = sized_text(|length| LLVMGetInlineAsmAsmString(self.0, length));
            (text, sized_text(|length| LLVMGetInlineAsmConstraintString(self.0, length)))
        })
    }

    /// Casts a constant pointer to an integer or to another address space.
    pub fn const_pointer_cast(self, ty: Type<'c>) -> Self {
        Self::wrap(unsafe { LLVMConstPointerCast(self.checked(LLVMIsAConstant), ty.0) })
    }

    pub fn const_int_to_pointer(self, ty: Type<'c>) -> Self {
        Self::wrap(unsafe { LLVMConstIntToPtr(self.checked(LLVMIsAConstant), ty.0) })
    }

    pub fn const_gep(self, source: Type<'c>, indices: &[Self]) -> Self {
        let base = self.checked(LLVMIsAConstant);
        Self::wrap(unsafe { LLVMConstGEP2(source.0, base, Self::array(indices), indices.len() as u32) })
    }
}
