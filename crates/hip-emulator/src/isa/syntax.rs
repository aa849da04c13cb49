//! Splits a line of assembly. A translation takes each part that it understands, and none may be left over.

use crate::wave::{EXEC, FLAT_SCRATCH, M0, NULL, PRIVATE_BASE, SHARED_BASE, VCC, Wave};
use anyhow::{Context, Result, bail, ensure};
use std::collections::VecDeque;

/// A range of registers is known by its first, since the instruction implies the length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Scalar(usize),
    Vector(usize),
    /// An inline constant, which has its value at any width.
    Integer(i64),
    Float(f64),
    /// The 32 bits after the instruction.
    Literal(u32),
    Off,
}

#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub place: Place,
    pub negate: bool,
    pub absolute: bool,
    pub sign_extend: bool,
}

/// An operand that is the same for every lane.
#[derive(Clone, Copy)]
pub enum Uniform {
    Constant(u64),
    Register { index: usize, is_pair: bool },
}

impl Uniform {
    pub fn read(self, wave: &Wave) -> u64 {
        match self {
            Self::Constant(value) => value,
            Self::Register { index, is_pair } => wave.scalars(index, is_pair),
        }
    }
}

pub struct Syntax<'a> {
    /// Without the suffix for its encoding.
    pub name: &'a str,
    pub operands: VecDeque<Operand>,
    modifiers: Vec<(&'a str, &'a str)>,
}

impl<'a> Syntax<'a> {
    pub fn parse(text: &'a str) -> Self {
        let mut words = text.split_whitespace().map(|word| word.trim_end_matches(','));
        let name = words.next().unwrap_or_default();
        let name = ["_e32", "_e64", "_sdwa"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name);
        let mut syntax = Self { name, operands: VecDeque::new(), modifiers: Vec::new() };
        for word in words {
            match Operand::parse(word) {
                Some(operand) => syntax.operands.push_back(operand),
                None => syntax.modifiers.push(word.split_once([':', '(']).unwrap_or((word, ""))),
            }
        }
        syntax
    }

    pub fn operand(&mut self) -> Result<Operand> {
        self.operands.pop_front().context("an operand is missing")
    }

    pub fn place(&mut self) -> Result<Place> {
        let operand = self.operand()?;
        ensure!(!(operand.negate || operand.absolute || operand.sign_extend), "a modifier of {operand:?}");
        Ok(operand.place)
    }

    pub fn scalar(&mut self) -> Result<usize> {
        let Place::Scalar(index) = self.place()? else { bail!("an operand is not a scalar register") };
        Ok(index)
    }

    pub fn vector(&mut self) -> Result<usize> {
        let Place::Vector(index) = self.place()? else { bail!("an operand is not a vector register") };
        Ok(index)
    }

    /// Takes the next operand if it is `off`.
    pub fn is_off(&mut self) -> bool {
        self.operands.pop_front_if(|operand| operand.place == Place::Off).is_some()
    }

    pub fn uniform(&mut self, is_pair: bool) -> Result<Uniform> {
        self.place()?.uniform(is_pair)
    }

    pub fn immediate(&mut self) -> Result<i16> {
        let Uniform::Constant(value) = self.uniform(false)? else { bail!("an operand is not a number") };
        Ok(value as i16)
    }

    /// What follows `name:`, or stands in `name(…)`.
    pub fn modifier(&mut self, name: &str) -> Option<&'a str> {
        let index = self.modifiers.iter().position(|(known, _)| *known == name)?;
        Some(self.modifiers.remove(index).1.trim_end_matches(')'))
    }

    pub fn flag(&mut self, name: &str) -> bool {
        self.modifier(name).is_some()
    }

    pub fn number(&mut self, name: &str) -> Result<i64> {
        self.modifier(name).map_or(Some(0), integer).with_context(|| format!("the value of {name}"))
    }

    /// A list such as `op_sel:[0,1]`.
    pub fn bits(&mut self, name: &str, default: bool) -> [bool; 4] {
        let list = self.modifier(name).unwrap_or_default().as_bytes();
        std::array::from_fn(|index| list.get(1 + 2 * index).map_or(default, |&digit| digit == b'1'))
    }

    pub fn check_all_used(&self) -> Result<()> {
        ensure!(self.modifiers.is_empty(), "its modifier '{}'", self.modifiers[0].0);
        ensure!(self.operands.is_empty(), "its last operand");
        Ok(())
    }
}

impl Operand {
    pub fn plain(place: Place) -> Self {
        Self { place, negate: false, absolute: false, sign_extend: false }
    }

    fn parse(word: &str) -> Option<Self> {
        let inside = |open, close| Self::parse(word.strip_prefix(open)?.strip_suffix(close)?);
        (Place::parse(word).map(Self::plain))
            .or_else(|| inside("lit(", ")"))
            .or_else(|| Some(Self { negate: true, ..inside("-", "").or_else(|| inside("neg(", ")"))? }))
            .or_else(|| Some(Self { absolute: true, ..inside("|", "|")? }))
            .or_else(|| Some(Self { sign_extend: true, ..inside("sext(", ")")? }))
    }
}

impl Place {
    fn parse(word: &str) -> Option<Self> {
        let first = |file| word.strip_prefix(file)?.trim_start_matches('[').split(':').next()?.parse().ok();
        let named = [
            ("vcc", VCC),
            ("exec", EXEC),
            ("flat_scratch", FLAT_SCRATCH),
            ("m0", M0),
            ("null", NULL),
            ("src_shared_base", SHARED_BASE),
            ("src_private_base", PRIVATE_BASE),
        ];
        let named = named.into_iter().find_map(|(name, index)| match word.strip_prefix(name)? {
            "" | "_lo" => Some(index),
            "_hi" => Some(index + 1),
            _ => None,
        });
        let number = |value| if word.starts_with("0x") { Self::Literal(value as u32) } else { Self::Integer(value) };
        (named.or_else(|| first('s')).map(Self::Scalar))
            .or_else(|| first('v').map(Self::Vector))
            .or_else(|| integer(word).map(number))
            .or_else(|| word.parse().ok().map(Self::Float))
            .or_else(|| (word == "off").then_some(Self::Off))
    }

    /// As an operand of 32 or 64 bits.
    pub fn uniform(self, is_pair: bool) -> Result<Uniform> {
        Ok(Uniform::Constant(match self {
            Self::Scalar(index) => return Ok(Uniform::Register { index, is_pair }),
            Self::Integer(value) if is_pair => value as u64,
            Self::Integer(value) => (value as u32).into(),
            Self::Float(value) if is_pair => value.to_bits(),
            Self::Float(value) => (value as f32).to_bits().into(),
            Self::Literal(bits) => bits.into(),
            Self::Vector(_) | Self::Off => bail!("an operand is not uniform"),
        }))
    }
}

fn integer(word: &str) -> Option<i64> {
    match word.split_once("0x") {
        Some(("", digits)) => i64::from_str_radix(digits, 16).ok(),
        Some(("-", digits)) => i64::from_str_radix(digits, 16).ok().map(|value| -value),
        _ => word.parse().ok(),
    }
}
