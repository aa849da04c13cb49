//! Atomic updates. They are the host's own, since its threads and other streams share the memory.

use super::address::{Address, Family};
use crate::allocation::Access;
use crate::isa::syntax::Syntax;
use crate::isa::{Step, UNKNOWN_NAME, bit_field};
use anyhow::{Context, Result, ensure};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU32, AtomicU64};

struct Inputs {
    old: u64,
    value: u64,
    expected: u64,
    is_wide: bool,
}

impl Inputs {
    fn signed(&self, pick: fn(i64, i64) -> i64) -> u64 {
        let extend = |value| bit_field(value, 0, if self.is_wide { 64 } else { 32 }, true) as i64;
        pick(extend(self.old), extend(self.value)) as u64
    }

    fn float(&self, combine: fn(f64, f64) -> f64) -> u64 {
        if self.is_wide {
            return combine(f64::from_bits(self.old), f64::from_bits(self.value)).to_bits();
        }
        let widen = |bits| f32::from_bits(bits as u32).into();
        (combine(widen(self.old), widen(self.value)) as f32).to_bits().into()
    }
}

fn operation(name: &str) -> Option<fn(Inputs) -> u64> {
    Some(match name {
        "swap" | "wrxchg" => |x| x.value,
        "cmpswap" | "cmpst" => |x| if x.old == x.expected { x.value } else { x.old },
        "add" | "uadd" => |x| x.old.wrapping_add(x.value),
        "sub" | "usub" => |x| x.old.wrapping_sub(x.value),
        "and" => |x| x.old & x.value,
        "or" => |x| x.old | x.value,
        "xor" => |x| x.old ^ x.value,
        "umin" => |x| x.old.min(x.value),
        "umax" => |x| x.old.max(x.value),
        "smin" => |x| x.signed(i64::min),
        "smax" => |x| x.signed(i64::max),
        "fadd" => |x| x.float(|old, value| old + value),
        "fmin" => |x| x.float(f64::min),
        "fmax" => |x| x.float(f64::max),
        _ => return None,
    })
}

/// An action's operation as global memory names it, whether that has 64 bits, and whether it returns the old value.
fn parse_action(syntax: &mut Syntax, family: Family, action: &str) -> Option<(String, bool, bool)> {
    if family != Family::Local {
        let name = action.strip_prefix("atomic_")?;
        return Some((name.trim_end_matches("_x2").into(), name.ends_with("_x2"), syntax.flag("glc")));
    }
    let (name, ty) = action.rsplit_once('_')?;
    let kind = ty[..1].replace('b', "").replace('i', "s");
    Some((kind + name.trim_end_matches("_rtn"), ty.ends_with("64"), name.ends_with("_rtn")))
}

pub fn translate(syntax: &mut Syntax, family: Family, action: &str) -> Result<Step> {
    ensure!(family != Family::Buffer, UNKNOWN_NAME);
    let (name, is_wide, returns) = parse_action(syntax, family, action).context(UNKNOWN_NAME)?;
    let operation = operation(&name).context(UNKNOWN_NAME)?;
    let access = if let "add" | "swap" | "cmpswap" = &*name { Access::BusAtomic } else { Access::CacheAtomic };
    let words = if is_wide { 2 } else { 1 };

    let to = if returns { Some(syntax.vector()?) } else { None };
    let (address, data) = Address::parse(syntax, family, if name == "cmpst" { 2 } else { 1 })?;
    let offset = syntax.number("offset")?;
    let value = data[data.len() - 1];
    let expected = if name == "cmpswap" { value + words } else { data[0] };
    Ok(Box::new(move |wave, unit| {
        for lane in wave.active_lanes() {
            let (value, expected) = (wave.lane(value, is_wide, lane)?, wave.lane(expected, is_wide, lane)?);
            let pointer = address.locate(wave, unit, lane, offset, 4 * words, access)?;
            ensure!(pointer.addr().is_multiple_of(4 * words), "the address is not aligned");
            // SAFETY: the pointer is valid and aligned.
            let old = unsafe { update(pointer, is_wide, |old| operation(Inputs { old, value, expected, is_wide })) };
            for (word, register) in to.into_iter().flat_map(|to| to..to + words).enumerate() {
                wave.vector_mut(register)?[lane] = (old >> (32 * word)) as u32;
            }
        }
        Ok(())
    }))
}

unsafe fn update(pointer: *mut u8, is_wide: bool, new: impl Fn(u64) -> u64) -> u64 {
    if is_wide {
        unsafe { AtomicU64::from_ptr(pointer.cast()) }.update(SeqCst, SeqCst, new)
    } else {
        unsafe { AtomicU32::from_ptr(pointer.cast()) }.update(SeqCst, SeqCst, |old| new(old.into()) as u32).into()
    }
}
