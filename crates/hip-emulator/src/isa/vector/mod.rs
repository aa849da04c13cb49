//! The vector unit's arithmetic: an operation on lanes, and the operands and modifiers around it.

mod division;
mod float;
mod integer;
mod lanes;
mod number;
mod operands;

use super::syntax::{Operand, Place, Syntax};
use super::{ComputeUnit, Step, UNKNOWN_NAME};
use crate::gpu::Generation;
use crate::wave::{EXEC, MAX_LANES, Plane, VCC, Wave};
use anyhow::{Context, Result, ensure};
use lanes::{MAX_SOURCES, Operation, Output, Type};
use operands::{Destination, Field, Source};

/// Room for an instruction's values on their way.
pub struct Buffers {
    sources: [[Plane; 2]; MAX_SOURCES],
    output: Output,
}

impl Buffers {
    pub fn new() -> Self {
        let zeros = [0; MAX_LANES];
        Self { sources: [[zeros; 2]; MAX_SOURCES], output: Output { value: [zeros; 2], flags: zeros } }
    }
}

/// An operation with its sources.
struct Computation {
    operation: Operation,
    sources: Vec<Source>,
    clamps: bool,
}

impl Computation {
    /// Fills the output for the lanes up to the last active one, and returns how many those are.
    fn run(&self, wave: &Wave, buffers: &mut Buffers) -> Result<usize> {
        let count = MAX_LANES - wave.mask(EXEC).leading_zeros() as usize;
        let mut inputs = [[&[0; MAX_LANES]; 2]; MAX_SOURCES];
        for ((input, source), buffer) in inputs.iter_mut().zip(&self.sources).zip(&mut buffers.sources) {
            *input = source.fetch(wave, count, buffer)?;
        }
        (self.operation.apply)(&inputs, &mut buffers.output, count);
        if self.clamps {
            number::clamp(self.operation.value, &mut buffers.output.value, count);
        }
        Ok(count)
    }
}

/// An operation, and whether its result is still to be clamped.
fn look_up(name: &str, clamps: bool) -> Result<(Operation, bool)> {
    if let Some(operation) = float::operation(name) {
        ensure!(!clamps || operation.value.is_some_and(Type::is_float), "its clamp");
        return Ok((operation, clamps));
    }
    let operation = if clamps { integer::saturating(name) } else { integer::operation(name) };
    Ok((operation.context(UNKNOWN_NAME)?, false))
}

pub fn translate(syntax: &mut Syntax, generation: Generation) -> Result<Step> {
    let name = syntax.name["v_".len()..].replace("_nc_", "_");
    if let Some(name) = name.strip_prefix("pk_") {
        return packed(syntax, name);
    }
    if name.contains("_mix") {
        return mixed(syntax, &name);
    }
    add_implicit_operands(syntax, &name, generation);
    let (operation, clamps) = look_up(&name, syntax.flag("clamp"))?;
    let mut to = operation.value.map(|ty| syntax.vector().map(|index| Destination::new(index, ty))).transpose()?;
    let flags_to = if operation.has_flag { Some(syntax.scalar()?) } else { None };
    let mut sources = Source::parse_all(syntax, &operation.sources)?;

    // Results of 16 bits keep the rest of their register, except in the instructions that gfx9 has from gfx8.
    let is_from_gfx8 = name.contains("legacy") || sources.len() < 3 && !matches!(&*name, "add_i16" | "sub_i16");
    let halves = syntax.bits("op_sel", false);
    if let Some(to) = to.as_mut().filter(|to| to.ty.bits() == 16) {
        to.field = Field::half(halves[sources.len()]);
        to.keeps_rest = generation == Generation::Gfx10 || !is_from_gfx8;
    }
    for (index, source) in sources.iter_mut().enumerate() {
        let selected = syntax.modifier(&format!("src{index}_sel")).map(Field::named).transpose()?;
        source.field = selected.unwrap_or(if halves[index] { Field::half(true) } else { Field::WHOLE });
    }
    if let Some(to) = &mut to {
        to.select(syntax)?;
        to.is_relative = name == "movreld_b32";
    }
    sources[0].is_relative = name == "movrels_b32";

    let (computation, writes_exec) = (Computation { operation, sources, clamps }, name.starts_with("cmpx_"));
    Ok(Box::new(move |wave, ComputeUnit { buffers, .. }| {
        let count = computation.run(wave, buffers)?;
        if let Some(to) = &to {
            to.write(wave, &mut buffers.output.value, count)?;
        }
        if let Some(register) = flags_to {
            let mask = operands::pack_mask(&buffers.output.flags) & wave.mask(EXEC);
            wave.set_mask(register, mask);
            if writes_exec {
                wave.set_mask(EXEC, mask);
            }
        }
        Ok(())
    }))
}

fn add_implicit_operands(syntax: &mut Syntax, name: &str, generation: Generation) {
    if ["fmac_", "mac_", "dot4c_"].iter().any(|accumulator| name.starts_with(accumulator)) {
        syntax.operands.extend(syntax.operands.front().copied());
    } else if name.starts_with("div_fmas_") {
        syntax.operands.push_back(Operand::plain(Place::Scalar(VCC)));
    } else if name.starts_with("cmpx_") && generation == Generation::Gfx10 {
        syntax.operands.push_front(Operand::plain(Place::Scalar(EXEC)));
    }
}

/// An operation of 16 bits on both halves of its registers.
fn packed(syntax: &mut Syntax, name: &str) -> Result<Step> {
    let (to, clamps) = (Destination::new(syntax.vector()?, Type::Int32), syntax.flag("clamp"));
    let sources = Source::parse_all(syntax, &look_up(name, clamps)?.0.sources)?;
    let mut half = |selection, default, negation| {
        let (operation, clamps) = look_up(name, clamps)?;
        let choices = syntax.bits(selection, default).into_iter().zip(syntax.bits(negation, false));
        let choose =
            |(source, (is_high, negate)): (&Source, _)| Source { field: Field::half(is_high), negate, ..*source };
        anyhow::Ok(Computation { operation, sources: sources.iter().zip(choices).map(choose).collect(), clamps })
    };
    let (low, high) = (half("op_sel", false, "neg_lo")?, half("op_sel_hi", true, "neg_hi")?);
    Ok(Box::new(move |wave, ComputeUnit { buffers, .. }| {
        low.run(wave, buffers)?;
        let lows = buffers.output.value[0];
        let count = high.run(wave, buffers)?;
        for (high, low) in buffers.output.value[0].iter_mut().zip(lows) {
            *high = *high << 16 | low & 0xffff;
        }
        to.write(wave, &mut buffers.output.value, count)
    }))
}

/// A multiply-add in single precision, whose sources and result may each be a half.
fn mixed(syntax: &mut Syntax, name: &str) -> Result<Step> {
    let (operation, clamps) = look_up(&name.replace("_mixhi_", "_mixlo_"), syntax.flag("clamp"))?;
    let mut to = Destination::new(syntax.vector()?, operation.value.context(UNKNOWN_NAME)?);
    if to.ty == Type::F16 {
        (to.field, to.keeps_rest) = (Field::half(name.contains("_mixhi_")), true);
    }
    let types = syntax.bits("op_sel_hi", false).map(|is_half| if is_half { Type::F16 } else { Type::F32 });
    let mut sources = Source::parse_all(syntax, &types[..3])?;
    for (source, is_high) in sources.iter_mut().zip(syntax.bits("op_sel", false)) {
        if source.ty == Type::F16 {
            (source.field, source.widens) = (Field::half(is_high), true);
        }
    }
    let computation = Computation { operation, sources, clamps };
    Ok(Box::new(move |wave, ComputeUnit { buffers, .. }| {
        let count = computation.run(wave, buffers)?;
        to.write(wave, &mut buffers.output.value, count)
    }))
}
