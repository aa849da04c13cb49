//! The values that live across barriers, and where each is kept meanwhile.

use super::super::analysis::{Analysis, Shape};
use super::super::builtin::{Builtin, is_pure_call};
use super::super::entry::Parameters;
use super::barriers::{barriers, shape_in_group};
use super::{Mapping, Options, StateLayout};
use resycl_ir::{Block, ControlFlow, DataLayout, Opcode, Type, Value};
use std::collections::{HashMap, HashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// Nowhere: it is cheap to compute again.
    Recomputed,
    /// Once for the work-group.
    Shared,
    /// Lane 0's value, in the vector's state.
    PerVector { offset: u64, stride: i64 },
    /// Every lane's value, in the vector's state.
    PerItem { offset: u64, likely_stride: Option<i64> },
}

/// How many instructions may be run again to avoid keeping one value.
const MAX_RECOMPUTED_COST: usize = 40;

pub struct Crossings<'c> {
    pub flow: ControlFlow<'c>,
    /// The first block of each phase: the entry block, then each block that follows a barrier.
    pub starts: Vec<Block<'c>>,
    /// For each phase, the values from earlier ones that it or a later one needs, in a fixed order.
    pub needed: Vec<Vec<Value<'c>>>,
    pub storage: HashMap<Value<'c>, Storage>,
    /// Where each work-item's state says whether it is still running, if some may return while others wait.
    pub running_flag: Option<u64>,
    /// The blocks that do the same for every work-item, so that a phase made of them need only run once.
    pub shared_blocks: HashSet<Block<'c>>,
}

/// The type that holds a value in memory, so that a vector of them is an array.
pub fn stored_type(ty: Type<'_>) -> Type<'_> {
    ty.int_width().map_or(ty, |bits| ty.context().int(bits.next_power_of_two().max(8)))
}

fn shape_in_vector(builtin: Builtin, mapping: Mapping) -> Shape {
    match (builtin, mapping) {
        (Builtin::Lane, _) | (Builtin::GlobalId(0) | Builtin::LocalId(0), Mapping::Rows) => Shape::Strided(1),
        (Builtin::GlobalId(_) | Builtin::LocalId(_), Mapping::Linear) => Shape::Varying,
        _ => Shape::UNIFORM,
    }
}

/// The blocks at whose start an instruction's result is live.
fn live_in<'c>(value: Value<'c>, predecessors: &HashMap<Block<'c>, Vec<Block<'c>>>) -> HashSet<Block<'c>> {
    let mut pending = Vec::new();
    for user in value.users() {
        if user.is(Opcode::Phi) {
            pending.extend(user.incoming().into_iter().filter(|&(input, _)| input == value).map(|(_, from)| from));
        } else {
            pending.extend(user.block());
        }
    }
    let mut live = HashSet::new();
    while let Some(block) = pending.pop() {
        if Some(block) != value.block() && live.insert(block) {
            pending.extend(&predecessors[&block]);
        }
    }
    live
}

fn is_cheap<'c>(instruction: Value<'c>, parameters: Parameters<'c>) -> bool {
    use Opcode::*;
    let is_word = instruction.ty().is_int() || instruction.ty().is_pointer();
    match instruction.opcode() {
        Some(Load) => !instruction.is_volatile() && parameters.is_constant_memory(instruction.operand(0)),
        Some(Call) => is_word && is_pure_call(instruction),
        Some(GetElementPtr | ICmp | Select) => is_word,
        opcode => is_word && opcode.is_some_and(|opcode| opcode.is_binary() || opcode.is_cast()),
    }
}

/// The instructions that are best computed again after a barrier.
fn recomputable<'c>(
    instructions: &[Value<'c>],
    parameters: Parameters<'c>,
    group: &Analysis<'c>,
) -> HashSet<Value<'c>> {
    let mut costs = HashMap::new();
    for &instruction in instructions {
        let is_shared = group.shapes.of(instruction).is_uniform();
        let cost_of = |operand: Value<'c>| match costs.get(&operand) {
            Some(&cost) => Some(cost),
            None => (!operand.is_instruction() || !is_shared && group.shapes.of(operand).is_uniform()).then_some(0),
        };
        let cost = match Builtin::called_by(instruction) {
            Some(builtin) => builtin.is_position().then_some(0),
            None if !is_cheap(instruction, parameters) => None,
            None => instruction.operands().into_iter().map(cost_of).chain([Some(1)]).sum::<Option<usize>>(),
        };
        costs.extend(cost.filter(|&cost| cost <= MAX_RECOMPUTED_COST).map(|cost| (instruction, cost)));
    }
    costs.into_keys().collect()
}

impl<'c> Crossings<'c> {
    /// Reserves room in `state` for what each vector keeps.
    pub fn find(kernel: Value<'c>, layout: &DataLayout, options: Options, state: &mut StateLayout) -> Self {
        let waiting: Vec<_> = barriers(kernel).into_iter().filter_map(Value::block).collect();
        let starts: Vec<_> =
            kernel.entry_block().into_iter().chain(waiting.iter().map(|block| block.successors()[0])).collect();
        let mut needed = vec![Vec::new(); starts.len()];
        let mut storage = HashMap::new();
        if waiting.is_empty() {
            return Self {
                flow: ControlFlow::new(kernel),
                starts,
                needed,
                storage,
                running_flag: None,
                shared_blocks: HashSet::new(),
            };
        }

        let group = Analysis::new(kernel, layout, options.lanes, &shape_in_group);
        let vector = Analysis::new(kernel, layout, options.lanes, &|builtin| shape_in_vector(builtin, options.mapping));
        let instructions: Vec<_> = group.flow.blocks().iter().flat_map(|block| block.instructions()).collect();
        let recomputable = recomputable(&instructions, Parameters::of(kernel), &group);
        let predecessors = kernel.blocks().into_iter().map(|block| (block, block.predecessors())).collect();

        // Users come before their operands, so what a recomputed value needs is passed on to them in time.
        let mut inherited: HashMap<Value, HashSet<usize>> = HashMap::new();
        for &value in instructions.iter().rev() {
            let live = live_in(value, &predecessors);
            let mut phases = inherited.remove(&value).unwrap_or_default();
            phases.extend((1..starts.len()).filter(|&phase| live.contains(&starts[phase])));
            if phases.is_empty() {
                continue;
            }
            phases.iter().for_each(|&phase| needed[phase].push(value));
            let mut reserve = |count: u32| {
                let ty = stored_type(value.ty());
                state.reserve(layout.size_of(ty) * u64::from(count), layout.alignment_of(ty).into())
            };
            let place = match vector.shapes.of(value) {
                _ if recomputable.contains(&value) => {
                    value
                        .operands()
                        .into_iter()
                        .for_each(|operand| inherited.entry(operand).or_default().extend(&phases));
                    Storage::Recomputed
                }
                _ if group.shapes.of(value).is_uniform() => Storage::Shared,
                Shape::Strided(stride) => Storage::PerVector { offset: reserve(1), stride },
                shape => Storage::PerItem { offset: reserve(options.lanes), likely_stride: shape.stride() },
            };
            storage.insert(value, place);
        }

        let divergent = group.root.descendants().into_iter().filter(|node| node.is_divergent(&group.shapes));
        let may_be_missed = divergent.flat_map(|node| node.descendants()).any(|node| waiting.contains(&node.entry));
        let running_flag = may_be_missed.then(|| state.reserve(options.lanes.into(), 1));
        let is_shared = |instruction: Value<'c>| {
            group.shapes.of(instruction).is_uniform()
                && instruction.condition().is_none_or(|test| group.shapes.of(test).is_uniform())
        };
        let shared_blocks =
            kernel.blocks().into_iter().filter(|block| block.instructions().into_iter().all(is_shared)).collect();
        Self { flow: group.flow, starts, needed, storage, running_flag, shared_blocks }
    }
}
