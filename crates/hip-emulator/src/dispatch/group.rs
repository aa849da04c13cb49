//! A work-group: its waves, their first registers, and their barrier.

use super::Dispatch;
use crate::code::Code;
use crate::code::descriptor::Preload;
use crate::isa::ComputeUnit;
use crate::wave::{EXEC, GARBAGE, QUEUE_SCRATCH, State, WAVE_SCRATCH_OFFSET, Wave};
use anyhow::{Context, Result};
use std::mem::swap;

/// A wave that spins must let the others run.
const INSTRUCTIONS_PER_TURN: usize = 4096;

pub struct Group {
    pub id: [u32; 3],
    waves: Vec<Wave>,
    local: Vec<u8>,
}

impl Group {
    pub fn start(dispatch: &Dispatch, id: [u32; 3]) -> Result<Self> {
        let firsts = (0..dispatch.shape.threads()).step_by(dispatch.kernel.descriptor.lanes);
        let mut waves = firsts.map(|first| start_wave(dispatch, id, first)).collect::<Result<Vec<_>>>()?;
        // A missing barrier shows in one order or the other.
        if id[0] % 2 == 1 {
            waves.reverse();
        }
        Ok(Self { id, waves, local: vec![GARBAGE; dispatch.shape.local_bytes(&dispatch.kernel) as usize] })
    }

    pub fn has_ended(&self) -> bool {
        self.waves.is_empty()
    }

    /// Runs each wave up to its next barrier, at most.
    pub fn take_turn(&mut self, code: &Code, unit: &mut ComputeUnit) -> Result<()> {
        swap(&mut self.local, &mut unit.local);
        for wave in self.waves.iter_mut().filter(|wave| wave.state != State::AtBarrier) {
            run(wave, code, unit)?;
        }
        swap(&mut self.local, &mut unit.local);
        self.waves.retain(|wave| wave.state != State::Ended);
        if self.waves.iter().all(|wave| wave.state == State::AtBarrier) {
            self.waves.iter_mut().for_each(|wave| wave.state = State::Running);
        }
        Ok(())
    }
}

fn run(wave: &mut Wave, code: &Code, unit: &mut ComputeUnit) -> Result<()> {
    wave.state = State::Running;
    for _ in 0..INSTRUCTIONS_PER_TURN {
        let address = wave.pc;
        let instruction = code.instruction(address)?;
        wave.pc += instruction.size;
        let outcome = (instruction.step)(wave, unit);
        outcome.with_context(|| format!("`{}` at {:#x}", instruction.text, address - code.image.start()))?;
        if wave.state != State::Running {
            break;
        }
    }
    Ok(())
}

fn start_wave(dispatch: &Dispatch, group: [u32; 3], first_thread: u32) -> Result<Wave> {
    let descriptor = &dispatch.kernel.descriptor;
    let private_bytes = descriptor.private_bytes.next_multiple_of(4);
    let mut wave = Wave::new(descriptor.lanes, descriptor.entry, descriptor.vector_registers, private_bytes as usize);
    for &(register, preload) in &descriptor.preloads {
        let value = match preload {
            Preload::PrivateSegmentBuffer | Preload::FlatScratch => QUEUE_SCRATCH,
            Preload::DispatchPacket => dispatch.packet.start(),
            Preload::Arguments => dispatch.arguments.start(),
            Preload::Queue | Preload::DispatchId => 0,
            Preload::PrivateSegmentSize => private_bytes.into(),
            Preload::GroupId(axis) => group[axis].into(),
            Preload::ScratchOffset => WAVE_SCRATCH_OFFSET.into(),
        };
        wave.set_scalars(register, preload.registers() > 1, value);
    }

    let threads = (dispatch.shape.threads() - first_thread).min(descriptor.lanes as u32);
    wave.set_mask(EXEC, u64::MAX >> (64 - threads));
    let mut stride = 1;
    for (axis, size) in dispatch.shape.group_size.into_iter().enumerate().take(descriptor.id_axes) {
        for (id, thread) in wave.vector_mut(axis)?.iter_mut().zip(first_thread..first_thread + threads) {
            *id = thread / stride % size;
        }
        stride *= size;
    }
    Ok(wave)
}
