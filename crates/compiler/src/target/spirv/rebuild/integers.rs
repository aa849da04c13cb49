//! Arithmetic on integers of any width, in words that SPIR-V has.

use super::bits::{Piece, WORD_BITS};
use super::{Parts, Rebuilder, unsupported};
use crate::Result;
use resycl_ir::IntPredicate::{self, Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
use resycl_ir::{Opcode, Type, Value};

fn width_of(ty: Type) -> Result<u32> {
    ty.int_width().ok_or_else(|| unsupported(format_args!("this operation on the type {ty}")))
}

impl<'c> Rebuilder<'_, 'c> {
    /// An integer's words, lowest first. If it `is_signed`, the last one's spare bits repeat the sign.
    pub(super) fn words(&mut self, old: Value<'c>, is_signed: bool) -> Result<Parts<'c>> {
        let (width, mut words) = (width_of(old.ty())?, self.parts(old)?);
        let ty = self.word_type(width);
        let spare = words.len() as u32 * width_of(ty)? - width;
        if let Some(last) = words.last_mut() {
            *last = self.builder.int_cast(*last, ty, false);
            if is_signed && spare > 0 {
                let spare = ty.const_int(spare.into());
                *last = self.builder.ashr(self.builder.shl(*last, spare), spare);
            }
        }
        Ok(words)
    }

    /// The width of an integer that must fit one word.
    pub(super) fn word_width(&self, ty: Type) -> Result<u32> {
        let width = ty.int_width().filter(|&width| width <= WORD_BITS);
        width.ok_or_else(|| unsupported(format_args!("this operation on the type {ty}")))
    }

    pub(super) fn word(&mut self, old: Value<'c>, is_signed: bool) -> Result<Value<'c>> {
        self.word_width(old.ty())?;
        Ok(self.words(old, is_signed)?[0])
    }

    /// Makes parts of words by clearing the bits beyond `width`.
    fn cut(&self, mut words: Parts<'c>, width: u32) -> Parts<'c> {
        if let Some(last) = words.last_mut() {
            *last = if width == 1 { self.narrow(*last, 1) } else { self.mask(*last, (width - 1) % WORD_BITS + 1) };
        }
        words
    }

    /// A word with the sign of `word` in every bit.
    fn sign_of(&self, word: Value<'c>) -> Value<'c> {
        self.builder.ashr(word, word.ty().const_int(i64::from(WORD_BITS) - 1))
    }

    pub(super) fn sign_extend(&mut self, old: Value<'c>, ty: Type<'c>) -> Result<Parts<'c>> {
        let width = width_of(ty)?;
        let words = self.words(old, true)?.into_iter();
        let mut words: Parts = words.map(|word| self.builder.int_cast(word, self.word_type(width), true)).collect();
        if width > WORD_BITS {
            words.resize(width.div_ceil(WORD_BITS) as usize, self.sign_of(words[words.len() - 1]));
        }
        Ok(self.cut(words, width))
    }

    pub(super) fn compare_integers(&mut self, old: Value<'c>) -> Result<Value<'c>> {
        let predicate = old.int_predicate().expect("a comparison");
        let left = self.words(old.operand(0), predicate.is_signed())?;
        let right = self.words(old.operand(1), predicate.is_signed())?;
        let mut result = None;
        // The highest word that differs decides, and only the last has a sign.
        for (index, (&left_word, right_word)) in left.iter().zip(right).enumerate() {
            let predicate = if index + 1 == left.len() { predicate } else { without_sign(predicate) };
            let here = self.builder.icmp(predicate, left_word, right_word);
            let unless_equal = |lower| self.builder.select(self.builder.icmp(Eq, left_word, right_word), lower, here);
            result = Some(result.map_or(here, unless_equal));
        }
        Ok(result.expect("an integer has a word"))
    }

    pub(super) fn integer_operation(&mut self, old: Value<'c>, opcode: Opcode) -> Result<Parts<'c>> {
        use Opcode::*;
        let width = width_of(old.ty())?;
        if matches!(opcode, And | Or | Xor) {
            let pairs = self.parts(old.operand(0))?.into_iter().zip(self.parts(old.operand(1))?);
            return Ok(pairs.map(|(left, right)| self.builder.binary(opcode, left, right)).collect());
        }
        let left = self.words(old.operand(0), matches!(opcode, SDiv | SRem | AShr))?;
        let right = self.words(old.operand(1), matches!(opcode, SDiv | SRem))?;
        let words = match opcode {
            _ if width <= WORD_BITS => vec![self.builder.binary(opcode, left[0], right[0])],
            Add => self.add(&left, &right, 0),
            Sub => self.add(&left, &right.iter().map(|&word| self.builder.not(word)).collect::<Parts>(), 1),
            Mul => self.multiply(&left, &right),
            Shl | LShr | AShr => self.shift(opcode, &left, right[0]),
            _ => return Err(unsupported(format_args!("{opcode:?} on the type {}", old.ty()))),
        };
        Ok(self.cut(words, width))
    }

    fn add(&self, left: &[Value<'c>], right: &[Value<'c>], carry: i64) -> Parts<'c> {
        let builder = &self.builder;
        let mut carry = self.context.const_i64(carry);
        let word = |(&left, &right)| {
            let partial = builder.add(left, right);
            let sum = builder.add(partial, carry);
            let wraps = builder.or(builder.icmp(Ult, partial, left), builder.icmp(Ult, sum, partial));
            carry = builder.zext(wraps, sum.ty());
            sum
        };
        left.iter().zip(right).map(word).collect()
    }

    fn multiply(&self, left: &[Value<'c>], right: &[Value<'c>]) -> Parts<'c> {
        let zero = self.context.const_i64(0);
        let mut sum = vec![zero; left.len()];
        for (place, &factor) in right.iter().enumerate() {
            let row = |skipped: usize, product: &dyn Fn(Value<'c>) -> Value<'c>| -> Parts<'c> {
                std::iter::repeat_n(zero, skipped).chain(left.iter().copied().map(product)).take(left.len()).collect()
            };
            let low = row(place, &|word| self.builder.mul(word, factor));
            let high = row(place + 1, &|word| self.spirv("ocl_u_mul_hi", word.ty(), &[word, factor]));
            sum = self.add(&self.add(&sum, &low, 0), &high, 0);
        }
        sum
    }

    fn shift(&self, opcode: Opcode, words: &[Value<'c>], count: Value<'c>) -> Parts<'c> {
        let (builder, number) = (&self.builder, |number: usize| self.context.const_i64(number as i64));
        let fill = if opcode == Opcode::AShr { self.sign_of(words[words.len() - 1]) } else { number(0) };
        let (whole_words, bits) = (builder.lshr(count, number(6)), builder.and(count, number(63)));
        let source = |index: usize, distance: usize| {
            let from = if opcode == Opcode::Shl { index.wrapping_sub(distance) } else { index + distance };
            let word = |from: usize| words.get(from).copied().unwrap_or(fill);
            (word(from), word(if opcode == Opcode::Shl { from.wrapping_sub(1) } else { from + 1 }))
        };
        let (toward, back) = if opcode == Opcode::Shl { (opcode, Opcode::LShr) } else { (Opcode::LShr, Opcode::Shl) };
        let word = |index: usize| {
            let (own, neighbour) = (1..words.len()).fold(source(index, 0), |(own, neighbour), distance| {
                let (is_here, further) = (builder.icmp(Eq, whole_words, number(distance)), source(index, distance));
                (builder.select(is_here, further.0, own), builder.select(is_here, further.1, neighbour))
            });
            // In two steps, since a shift by a whole word is undefined.
            let spill = builder.binary(back, builder.binary(back, neighbour, number(1)), builder.xor(bits, number(63)));
            builder.or(builder.binary(toward, own, bits), spill)
        };
        (0..words.len()).map(word).collect()
    }

    /// `llvm.ctpop`, or else `llvm.ctlz`.
    pub(super) fn count_bits(&mut self, old: Value<'c>, counts_ones: bool) -> Result<Parts<'c>> {
        let words = self.words(old, false)?;
        let (builder, ty) = (&self.builder, words[0].ty());
        let count = words.iter().fold(ty.zero(), |lower, &word| {
            let here = self.spirv(if counts_ones { "ocl_popcount" } else { "ocl_clz" }, ty, &[word]);
            let with_lower = builder.add(here, lower);
            if counts_ones { with_lower } else { builder.select(builder.icmp(Ne, word, ty.zero()), here, with_lower) }
        });
        let spare = if counts_ones { 0 } else { words.len() as u32 * width_of(ty)? - width_of(old.ty())? };
        self.assemble(&[Piece { bits: builder.sub(count, ty.const_int(spare.into())), width: width_of(ty)? }], old.ty())
    }
}

fn without_sign(predicate: IntPredicate) -> IntPredicate {
    match predicate {
        Slt => Ult,
        Sle => Ule,
        Sgt => Ugt,
        Sge => Uge,
        unsigned => unsigned,
    }
}
