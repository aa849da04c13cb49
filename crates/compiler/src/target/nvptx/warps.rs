//! Finds the warp's own instructions in shuffles that name their source lane.
//!
//! A shuffle by a fixed distance needs no arithmetic on lanes, and from sm_80 on one instruction reduces integers.

use super::WARP_SIZE;
use crate::Result;
use resycl_ir::{Builder, Module, Opcode, Value};

const FIRST_WITH_REDUCTIONS: u32 = 80;
const SHUFFLE: &str = "llvm.nvvm.shfl.sync.idx.i32";
const BUTTERFLY: &str = "llvm.nvvm.shfl.sync.bfly.i32";
const LAST_LANE: u32 = WARP_SIZE - 1;
/// How deep the arithmetic on a lane's number is followed.
const MOST_STEPS: u32 = 6;

/// A mode of `shfl`, its bound, and the lane that it reads for a lane and a distance.
type Mode = (&'static str, u32, fn(u32, u32) -> u32);
const MODES: [Mode; 3] = [
    ("bfly", LAST_LANE, |lane, distance| lane ^ distance),
    ("down", LAST_LANE, |lane, distance| if lane + distance <= LAST_LANE { lane + distance } else { lane }),
    ("up", 0, |lane, distance| lane.checked_sub(distance).unwrap_or(lane)),
];

/// Runs after optimisation, when loops over distances are unrolled.
pub fn select(module: &Module, capability: u32) -> Result<()> {
    whole_warp_calls(module, SHUFFLE).into_iter().for_each(use_fixed_distance);
    if capability < FIRST_WITH_REDUCTIONS {
        return Ok(());
    }
    let shuffles = whole_warp_calls(module, BUTTERFLY).into_iter();
    let steps: Vec<_> = shuffles
        .flat_map(Value::users)
        .flat_map(|user| if user.is(Opcode::Freeze) { user.users() } else { vec![user] })
        .collect();
    let replace = |last| Butterfly::ending_in(last).map(|butterfly| last.replace_all_uses_with(butterfly.reduce()));
    let mut has_dead_code = steps.into_iter().filter_map(replace).count() > 0;
    // LLVM keeps a shuffle whose result is unused.
    while has_dead_code {
        module.run_passes("function(dce)", None)?;
        let unused = whole_warp_calls(module, BUTTERFLY).into_iter().filter(|shuffle| !shuffle.is_used());
        has_dead_code = unused.map(Value::erase).count() > 0;
    }
    Ok(())
}

fn whole_warp_calls<'c>(module: &Module<'c>, name: &str) -> Vec<Value<'c>> {
    module.function(name).into_iter().flat_map(Value::calls).filter(|&call| is_whole_warp(call)).collect()
}

fn is_whole_warp(shuffle: Value) -> bool {
    shuffle.operand(0).as_i64() == Some(-1) && shuffle.operand(3).as_u64() == Some(LAST_LANE.into())
}

fn use_fixed_distance(shuffle: Value) {
    let builder = Builder::before(shuffle);
    let source = |lane| Some(evaluate(&builder, shuffle.operand(2), lane, MOST_STEPS)?.as_u64()? as u32 & LAST_LANE);
    let Some(sources) = (0..WARP_SIZE).map(source).collect::<Option<Vec<_>>>() else { return };
    let distance = sources[0].max(LAST_LANE - sources[LAST_LANE as usize]);
    let fits = |(.., source): &Mode| (0..WARP_SIZE).map(|lane| source(lane, distance)).eq(sources.iter().copied());
    if let Some((mode, bound, _)) = MODES.into_iter().find(fits) {
        let [distance, bound] = [distance, bound].map(|number| shuffle.ty().const_int(number.into()));
        let arguments = [shuffle.operand(0), shuffle.operand(1), distance, bound];
        shuffle.replace_with(builder.intrinsic(&format!("llvm.nvvm.shfl.sync.{mode}.i32"), &[], &arguments));
    }
}

/// The constant that a value is in one lane. The builder folds constants, so it inserts nothing.
fn evaluate<'c>(builder: &Builder<'c>, value: Value<'c>, lane: u32, steps: u32) -> Option<Value<'c>> {
    let operand = |index| evaluate(builder, value.operand(index), lane, steps.checked_sub(1)?);
    let Some(opcode) = value.opcode() else { return value.as_u64().map(|_| value) };
    Some(match opcode {
        Opcode::Call if value.callee()?.name() == super::LANE => value.ty().const_int(lane.into()),
        Opcode::ICmp => builder.icmp(value.int_predicate()?, operand(0)?, operand(1)?),
        Opcode::Select => builder.select(operand(0)?, operand(1)?, operand(2)?),
        Opcode::Trunc | Opcode::ZExt | Opcode::SExt => builder.cast(opcode, operand(0)?, value.ty()),
        _ if opcode.is_binary() => builder.binary(opcode, operand(0)?, operand(1)?),
        _ => return None,
    })
}

/// An operation applied across every distance of a butterfly.
struct Butterfly<'c> {
    operation: &'static str,
    /// The first shuffle, whose value is what each lane gives.
    first: Value<'c>,
}

impl<'c> Butterfly<'c> {
    fn ending_in(last: Value<'c>) -> Option<Self> {
        let (operation, mut first) = step(last)?;
        let mut distances = vec![first.operand(2).as_u64()?];
        while distances.len() < WARP_SIZE.ilog2() as usize {
            (_, first) = step(unfrozen(first.operand(1))).filter(|&(earlier, _)| earlier == operation)?;
            distances.push(first.operand(2).as_u64()?);
        }
        distances.sort_unstable();
        (distances == [1, 2, 4, 8, 16]).then_some(Self { operation, first })
    }

    /// The whole warp runs the first shuffle, but the last combination may have sunk into a branch that few lanes take.
    fn reduce(self) -> Value<'c> {
        let arguments = [self.first.operand(1), self.first.operand(0)];
        Builder::before(self.first).intrinsic(&format!("llvm.nvvm.redux.sync.{}", self.operation), &[], &arguments)
    }
}

/// The name of the operation and the shuffle, if this combines a value with the same value of another lane.
fn step(combination: Value<'_>) -> Option<(&'static str, Value<'_>)> {
    let operation = match (combination.opcode()?, combination.callee().and_then(Value::intrinsic_name).as_deref()) {
        (Opcode::Add, _) => "add",
        (Opcode::And, _) => "and",
        (Opcode::Or, _) => "or",
        (Opcode::Xor, _) => "xor",
        (_, Some("llvm.smin")) => "min",
        (_, Some("llvm.smax")) => "max",
        (_, Some("llvm.umin")) => "umin",
        (_, Some("llvm.umax")) => "umax",
        _ => return None,
    };
    let (left, right) = (unfrozen(combination.operand(0)), unfrozen(combination.operand(1)));
    let shuffles = |&(shuffle, own): &(Value, Value)| {
        is_butterfly_shuffle(shuffle) && is_whole_warp(shuffle) && unfrozen(shuffle.operand(1)) == own
    };
    [(left, right), (right, left)].into_iter().find(shuffles).map(|(shuffle, _)| (operation, shuffle))
}

/// A shuffle's value may be uninitialised, so clang freezes it.
fn unfrozen(value: Value) -> Value {
    if value.is(Opcode::Freeze) { value.operand(0) } else { value }
}

fn is_butterfly_shuffle(value: Value) -> bool {
    value.callee().is_some_and(|callee| callee.name() == BUTTERFLY)
}
