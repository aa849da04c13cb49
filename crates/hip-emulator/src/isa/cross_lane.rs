//! Instructions that move values between lanes, or depend on a lane's number.

use super::Step;
use super::syntax::{Place, Syntax, Uniform};
use crate::wave::{EXEC, MAX_LANES, Plane, Wave};
use anyhow::Result;

pub fn translate(syntax: &mut Syntax) -> Result<Option<Step>> {
    Ok(Some(match syntax.name {
        "v_readfirstlane_b32" | "v_readlane_b32" => {
            let (to, from) = (syntax.scalar()?, syntax.vector()?);
            let chosen = if syntax.operands.is_empty() { None } else { Some(syntax.uniform(false)?) };
            Box::new(move |wave, _| {
                let lane = chosen.map_or(wave.active_lanes().next().unwrap_or(0), |lane| lane_number(wave, lane));
                wave.set_scalar(to, wave.vector(from)?[lane]);
                Ok(())
            })
        }
        "v_writelane_b32" => {
            let (to, value, lane) = (syntax.vector()?, syntax.uniform(false)?, syntax.uniform(false)?);
            Box::new(move |wave, _| {
                let (value, lane) = (value.read(wave), lane_number(wave, lane));
                wave.vector_mut(to)?[lane] = value as u32;
                Ok(())
            })
        }
        "v_mbcnt_lo_u32_b32" => count_lower_lanes(syntax, 0)?,
        "v_mbcnt_hi_u32_b32" => count_lower_lanes(syntax, 32)?,
        "v_swap_b32" => {
            let (first, second) = (syntax.vector()?, syntax.vector()?);
            Box::new(move |wave, _| {
                let old = [*wave.vector(first)?, *wave.vector(second)?];
                write_active(wave, first, |lane| old[1][lane])?;
                write_active(wave, second, |lane| old[0][lane])
            })
        }
        _ => return Ok(None),
    }))
}

/// `ds_bpermute_b32`. It works within runs of `span` lanes, and an inactive lane gives zero.
pub fn backward_permute(syntax: &mut Syntax, span: usize) -> Result<Step> {
    let (to, addresses, values) = (syntax.vector()?, syntax.vector()?, syntax.vector()?);
    let offset = syntax.number("offset")? as usize;
    Ok(Box::new(move |wave, _| {
        let (addresses, values, exec) = (*wave.vector(addresses)?, *wave.vector(values)?, wave.mask(EXEC));
        write_active(wave, to, |lane| {
            let from = lane - lane % span + (addresses[lane] as usize + offset) / 4 % span;
            if exec >> from & 1 == 1 { values[from] } else { 0 }
        })
    }))
}

fn count_lower_lanes(syntax: &mut Syntax, first_lane: u32) -> Result<Step> {
    let (to, masks, addends) = (syntax.vector()?, syntax.place()?, syntax.place()?);
    Ok(Box::new(move |wave, _| {
        let (masks, addends) = (read(wave, masks)?, read(wave, addends)?);
        write_active(wave, to, |lane| {
            let lower_lanes = (((1_u64 << lane) - 1) >> first_lane) as u32;
            addends[lane].wrapping_add((masks[lane] & lower_lanes).count_ones())
        })
    }))
}

fn lane_number(wave: &Wave, operand: Uniform) -> usize {
    operand.read(wave) as usize % wave.lanes
}

fn read(wave: &Wave, place: Place) -> Result<Plane> {
    match place {
        Place::Vector(index) => wave.vector(index).copied(),
        uniform => Ok([uniform.uniform(false)?.read(wave) as u32; MAX_LANES]),
    }
}

fn write_active(wave: &mut Wave, register: usize, value: impl Fn(usize) -> u32) -> Result<()> {
    let (lanes, plane) = (wave.active_lanes(), wave.vector_mut(register)?);
    lanes.for_each(|lane| plane[lane] = value(lane));
    Ok(())
}
