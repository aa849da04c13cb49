//! Jumps, barriers and the wave's modes.

use super::syntax::Syntax;
use super::{Step, on_wave};
use crate::wave::{EXEC, FLAT_SCRATCH, M0, State, VCC, Wave};
use anyhow::{Context, Result, bail};

/// Waits, hints and cache control, which matter only where instructions overlap.
pub fn has_no_effect(name: &str) -> bool {
    let families = ["s_waitcnt", "buffer_gl", "buffer_wbinvl1", "s_dcache_"];
    matches!(name, "s_nop" | "v_nop" | "s_clause" | "s_inst_prefetch" | "s_setprio")
        || families.iter().any(|family| name.starts_with(family))
}

pub fn translate(syntax: &mut Syntax) -> Result<Option<Step>> {
    let enter = |state| on_wave(move |wave| wave.state = state);
    Ok(Some(match syntax.name {
        "s_endpgm" => enter(State::Ended),
        "s_barrier" => enter(State::AtBarrier),
        "s_sleep" => syntax.immediate().map(|_| enter(State::Sleeping))?,
        "s_trap" => syntax.immediate().map(|_| Box::new(|_: &mut _, _: &mut _| bail!("the kernel trapped")))?,
        "s_branch" => branch(syntax, |_| true)?,
        "s_cbranch_scc0" => branch(syntax, |wave| !wave.scc)?,
        "s_cbranch_scc1" => branch(syntax, |wave| wave.scc)?,
        "s_cbranch_vccz" => branch(syntax, |wave| wave.mask(VCC) == 0)?,
        "s_cbranch_vccnz" => branch(syntax, |wave| wave.mask(VCC) != 0)?,
        "s_cbranch_execz" => branch(syntax, |wave| wave.mask(EXEC) == 0)?,
        "s_cbranch_execnz" => branch(syntax, |wave| wave.mask(EXEC) != 0)?,
        "s_getpc_b64" => {
            let to = syntax.scalar()?;
            on_wave(move |wave| wave.set_scalars(to, true, wave.pc))
        }
        "s_setpc_b64" => {
            let target = syntax.uniform(true)?;
            on_wave(move |wave| wave.pc = target.read(wave))
        }
        "s_swappc_b64" => {
            let (link, target) = (syntax.scalar()?, syntax.uniform(true)?);
            on_wave(move |wave| {
                let target = target.read(wave);
                wave.set_scalars(link, true, wave.pc);
                wave.pc = target;
            })
        }
        "s_setreg_b32" => {
            let to = match syntax.modifier("hwreg") {
                Some("HW_REG_FLAT_SCR_LO") => FLAT_SCRATCH,
                Some("HW_REG_FLAT_SCR_HI") => FLAT_SCRATCH + 1,
                _ => bail!("its hardware register"),
            };
            let from = syntax.scalar()?;
            on_wave(move |wave| wave.set_scalar(to, wave.scalar(from)))
        }
        "s_set_gpr_idx_on" => {
            let (index, list) = (syntax.uniform(false)?, syntax.modifier("gpr_idx").context("its mode")?);
            let places = (0..).zip(["SRC0", "SRC1", "SRC2", "DST"]);
            let mode = places.map(|(bit, name)| u32::from(list.contains(name)) << bit).sum();
            on_wave(move |wave| {
                wave.set_scalar(M0, index.read(wave) as u32 & 0xff | mode << 12);
                wave.index_mode = mode;
            })
        }
        "s_set_gpr_idx_off" => on_wave(|wave| wave.index_mode = 0),
        _ => return Ok(None),
    }))
}

fn branch(syntax: &mut Syntax, is_taken: fn(&Wave) -> bool) -> Result<Step> {
    let distance = 4 * i64::from(syntax.immediate()?);
    Ok(on_wave(move |wave| {
        if is_taken(wave) {
            wave.pc = wave.pc.wrapping_add_signed(distance);
        }
    }))
}
