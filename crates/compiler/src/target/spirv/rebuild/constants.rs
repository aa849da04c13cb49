//! Constants: plain ones as parts, and variables as the data that the runtime uploads for the kernel.

use super::bits::WORD_BITS;
use super::pointers::Pointer;
use super::{Parts, Rebuilder, unsupported};
use crate::Result;
use resycl_ir::Value;

impl<'c> Rebuilder<'_, 'c> {
    /// Undefined values become zero.
    pub(super) fn constant(&mut self, old: Value<'c>) -> Result<Parts<'c>> {
        let shape = self.shape(old.ty())?;
        if old.is_undefined() || old.is_zero() {
            return Ok(shape.into_iter().map(|(ty, _)| ty.zero()).collect());
        }
        if let Some(elements) = old.elements() {
            return Ok(elements.into_iter().map(|element| self.parts(element)).collect::<Result<Vec<_>>>()?.concat());
        }
        if old.ty().is_float() {
            return Ok(vec![self.builder.bitcast(old, shape[0].0)]);
        }
        // The builder folds these.
        let word = |(index, (ty, _))| {
            let low = self.builder.lshr(old, old.ty().const_int(index * i64::from(WORD_BITS)));
            self.builder.int_cast(low, ty, false)
        };
        Ok((0..).zip(shape).map(word).collect())
    }

    pub(super) fn place_constant(&mut self, global: Value<'c>) -> Result<Pointer<'c>> {
        let value =
            global.initializer().ok_or_else(|| unsupported(format_args!("the address of '{}'", global.name())))?;
        let align = global.alignment().max(self.layout.alignment_of(value.ty()));
        let start = (8 * self.constants.words.len() as u64).next_multiple_of(align.into());
        let end = start + self.layout.size_of(value.ty()).max(1);
        self.constants.words.resize(end.div_ceil(8) as usize, 0);
        self.constants.align = self.constants.align.max(align);
        let data = Pointer::to_object(self.kernel.parameter(2));
        let pointer = Pointer { offset: self.context.const_i64(start as i64), ..data };
        // Noted first, since the value may point to itself.
        self.pointers.insert(global, pointer);
        self.write(value, start)?;
        Ok(pointer)
    }

    fn write(&mut self, value: Value<'c>, start: u64) -> Result<()> {
        let ty = value.ty();
        let unknown = || unsupported("a constant that is computed from an address");
        if value.is_zero() || value.is_undefined() {
            return Ok(());
        }
        if let Some(elements) = value.elements().filter(|_| ty.is_aggregate()) {
            let mut places = elements.into_iter().enumerate();
            return places.try_for_each(|(index, element)| self.write(element, start + self.member_offset(ty, index)));
        }
        if ty.is_pointer() {
            let pointer = self.pointer(value)?;
            let is_relative = pointer.base == self.kernel.parameter(2);
            self.constants.pointers.extend(is_relative.then_some(start));
            let number = if is_relative { pointer.offset } else { self.address(pointer, pointer.space) };
            self.write_bytes(&number.as_u64().ok_or_else(unknown)?.to_le_bytes(), start);
            return Ok(());
        }
        let (parts, size) = (self.parts(value)?, self.layout.store_size_of(ty));
        let pieces = self.as_pieces(&parts, ty)?;
        for offset in (0..size).step_by(8) {
            let word = self.slice(&pieces, 8 * offset as u32, WORD_BITS, self.context.i64());
            let bytes = word.as_u64().ok_or_else(unknown)?.to_le_bytes();
            self.write_bytes(&bytes[..(size - offset).min(8) as usize], start + offset);
        }
        Ok(())
    }

    fn write_bytes(&mut self, bytes: &[u8], start: u64) {
        for (place, &byte) in (start as usize..).zip(bytes) {
            self.constants.words[place / 8] |= u64::from(byte) << (8 * (place % 8));
        }
    }
}
