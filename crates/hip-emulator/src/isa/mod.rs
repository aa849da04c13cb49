//! The instructions of gfx9 and gfx10, after AMD's published pseudocode.

mod control;
mod cross_lane;
mod memory;
mod scalar;
mod syntax;
mod vector;

use crate::allocation::GlobalMemory;
use crate::gpu::Generation;
use crate::wave::Wave;
use anyhow::{Result, bail};
use syntax::Syntax;

/// Executes one instruction. The wave's program counter has already moved past it.
pub type Step = Box<dyn Fn(&mut Wave, &mut ComputeUnit) -> Result<()> + Send + Sync>;

/// What an instruction may use besides its wave.
pub struct ComputeUnit {
    global: GlobalMemory,
    /// The running work-group's.
    pub local: Vec<u8>,
    buffers: vector::Buffers,
}

impl ComputeUnit {
    pub fn new(global: GlobalMemory) -> Self {
        Self { global, local: Vec::new(), buffers: vector::Buffers::new() }
    }
}

/// Reads one line of LLVM's assembly.
pub fn translate(text: &str, generation: Generation) -> Result<Step> {
    let mut syntax = Syntax::parse(text);
    if control::has_no_effect(syntax.name) {
        return Ok(Box::new(|_, _| Ok(())));
    }
    let step = if let Some(step) = control::translate(&mut syntax)? {
        step
    } else if let Some(step) = cross_lane::translate(&mut syntax)? {
        step
    } else {
        match syntax.name.split_once('_') {
            Some(("s", rest)) if rest.starts_with("load_") => memory::scalar_load(&mut syntax)?,
            Some(("s", _)) => scalar::translate(&mut syntax)?,
            Some(("v", _)) => vector::translate(&mut syntax, generation)?,
            Some(("ds", "bpermute_b32")) => {
                cross_lane::backward_permute(&mut syntax, if generation == Generation::Gfx9 { 64 } else { 32 })?
            }
            Some(("global" | "flat" | "buffer" | "ds", _)) => memory::translate(&mut syntax)?,
            _ => bail!(UNKNOWN_NAME),
        }
    };
    syntax.check_all_used()?;
    Ok(step)
}

const UNKNOWN_NAME: &str = "its name";

/// A step that cannot fail and needs only the wave.
fn on_wave(action: impl Fn(&mut Wave) + Send + Sync + 'static) -> Step {
    Box::new(move |wave, _| {
        action(wave);
        Ok(())
    })
}

/// `width` bits from bit `first`, as the bit-field instructions extract them.
fn bit_field(value: u64, first: u32, width: u32, is_signed: bool) -> u64 {
    let spare = 64_u32.saturating_sub(width);
    match (width, is_signed) {
        (0, _) => 0,
        (_, true) => ((value as i64) >> first << spare >> spare) as u64,
        (_, false) => value >> first << spare >> spare,
    }
}

/// The instructions that search for a bit give -1 if there is none.
fn found_below(position: u32, bits: u32) -> u32 {
    if position < bits { position } else { u32::MAX }
}

/// The outcomes for which a comparison holds, as bits: less, equal, greater and unordered.
fn relation(name: &str) -> Option<u32> {
    const FLOAT: [&str; 16] =
        ["f", "lt", "eq", "le", "gt", "lg", "ge", "o", "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "tru"];
    let name = match name {
        "ne" => "lg",
        "t" => "tru",
        other => other,
    };
    FLOAT.iter().position(|known| *known == name).map(|bits| bits as u32)
}

fn holds<T: PartialOrd>(relation: u32, left: T, right: T) -> bool {
    let (less, equal, greater) = (left < right, left == right, left > right);
    let wants = |bit: u32| relation >> bit & 1 == 1;
    less & wants(0) | equal & wants(1) | greater & wants(2) | !(less | equal | greater) & wants(3)
}
