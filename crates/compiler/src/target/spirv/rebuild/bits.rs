//! How a value's bits are spread over its parts.
//!
//! An integer takes one part for each 64 bits, lowest first. The bits of a part beyond the integer's width are zero.

use super::{Parts, Rebuilder, unsupported};
use crate::Result;
use resycl_ir::{IntPredicate, Type, TypeKind, Value};

pub const WORD_BITS: u32 = 64;

/// An integer whose low `width` bits count, and whose others are zero.
#[derive(Clone, Copy)]
pub struct Piece<'c> {
    pub bits: Value<'c>,
    pub width: u32,
}

/// The types of a structure's fields, or of each element of an array or a vector.
pub fn members(ty: Type) -> Vec<Type> {
    let count = ty.array_length().or(ty.lanes().map(u64::from)).unwrap_or(0);
    ty.element().map_or_else(|| ty.fields(), |element| vec![element; count as usize])
}

pub fn is_native(width: u32) -> bool {
    matches!(width, 8 | 16 | 32 | 64)
}

impl<'c> Rebuilder<'_, 'c> {
    /// The type in which integers of this width are computed.
    pub(super) fn word_type(&self, width: u32) -> Type<'c> {
        self.context.int(if is_native(width) { width } else { width.next_power_of_two().clamp(32, WORD_BITS) })
    }

    /// The type of each part, and how many of the value's bits it holds.
    pub(super) fn shape(&self, ty: Type<'c>) -> Result<Vec<(Type<'c>, u32)>> {
        Ok(match (ty.kind(), ty.int_width()) {
            (_, Some(1)) => vec![(ty, 1)],
            (_, Some(width)) => {
                let starts = (0..width).step_by(WORD_BITS as usize);
                starts.map(|start| (self.word_type(width), (width - start).min(WORD_BITS))).collect()
            }
            (TypeKind::Void, _) => Vec::new(),
            (TypeKind::Half | TypeKind::Float | TypeKind::Double, _) => vec![(ty, self.layout.bit_size_of(ty) as u32)],
            (TypeKind::BFloat, _) => vec![(self.context.i16(), 16)],
            (TypeKind::Pointer, _) => vec![(self.context.i64(), WORD_BITS)],
            (TypeKind::Struct | TypeKind::Array | TypeKind::Vector, _) => {
                members(ty).into_iter().map(|member| self.shape(member)).collect::<Result<Vec<_>>>()?.concat()
            }
            _ => return Err(unsupported(format_args!("the type {ty}"))),
        })
    }

    /// Keeps the low `width` bits of a word, as a part.
    pub(super) fn narrow(&self, word: Value<'c>, width: u32) -> Value<'c> {
        let ty = word.ty();
        let low = self.mask(word, width);
        if width == 1 { self.builder.icmp(IntPredicate::Ne, low, ty.zero()) } else { low }
    }

    pub(super) fn mask(&self, word: Value<'c>, width: u32) -> Value<'c> {
        if word.ty().int_width().is_some_and(|own| own <= width) {
            return word;
        }
        self.builder.and(word, word.ty().const_int((u64::MAX >> (WORD_BITS - width)) as i64))
    }

    pub(super) fn as_pieces(&self, parts: &[Value<'c>], ty: Type<'c>) -> Result<Vec<Piece<'c>>> {
        let piece = |(&part, (ty, width)): (&Value<'c>, (Type<'c>, u32))| {
            let bits = match ty.int_width() {
                None => self.builder.bitcast(part, self.context.int(width)),
                Some(1) => self.builder.zext(part, self.word_type(1)),
                Some(_) => part,
            };
            Piece { bits, width }
        };
        Ok(parts.iter().zip(self.shape(ty)?).map(piece).collect())
    }

    /// `width` bits of pieces that are laid end to end and followed by zeros, as an integer of type `ty`.
    pub(super) fn slice(&self, pieces: &[Piece<'c>], start: u32, width: u32, ty: Type<'c>) -> Value<'c> {
        let shifted = |opcode, value: Value<'c>, count: u32| match count {
            0 => value,
            _ => self.builder.binary(opcode, value, value.ty().const_int(count.into())),
        };
        let (mut result, mut end) = (None, 0);
        for piece in pieces {
            let position = end;
            end += piece.width;
            if end > start && position < start + width {
                let low = shifted(resycl_ir::Opcode::LShr, piece.bits, start.saturating_sub(position));
                let low = self.builder.int_cast(low, ty, false);
                let placed = shifted(resycl_ir::Opcode::Shl, low, position.saturating_sub(start));
                let placed = if end > start + width { self.mask(placed, width) } else { placed };
                result = Some(result.map_or(placed, |earlier| self.builder.or(earlier, placed)));
            }
        }
        result.unwrap_or(ty.zero())
    }

    pub(super) fn assemble(&self, pieces: &[Piece<'c>], ty: Type<'c>) -> Result<Parts<'c>> {
        let mut end = 0;
        let part = |(ty, width): (Type<'c>, u32)| {
            let start = end;
            end += width;
            match ty.int_width() {
                None => self.builder.bitcast(self.slice(pieces, start, width, self.context.int(width)), ty),
                Some(1) => self.narrow(self.slice(pieces, start, 1, self.word_type(1)), 1),
                Some(_) => self.slice(pieces, start, width, ty),
            }
        };
        Ok(self.shape(ty)?.into_iter().map(part).collect())
    }

    /// The same bits as another type, cut short or extended with zeros.
    pub(super) fn reinterpret(&mut self, old: Value<'c>, ty: Type<'c>) -> Result<Parts<'c>> {
        let parts = self.parts(old)?;
        self.assemble(&self.as_pieces(&parts, old.ty())?, ty)
    }
}
