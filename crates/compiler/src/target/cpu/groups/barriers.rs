//! Prepares the barriers at which a kernel is cut into phases.

use super::super::analysis::{Analysis, Kind, Node, Shape};
use super::super::builtin::{Builtin, Markers};
use resycl_ir::{Block, Builder, Module, Value};

pub fn barriers(kernel: Value<'_>) -> Vec<Value<'_>> {
    let calls = Builtin::calls_in(kernel).into_iter();
    calls.filter(|&(builtin, _)| builtin == Builtin::GroupBarrier).map(|(_, call)| call).collect()
}

/// The shapes of ids across a whole work-group.
pub fn shape_in_group(builtin: Builtin) -> Shape {
    if matches!(builtin, Builtin::GroupId(_)) { Shape::UNIFORM } else { Shape::Varying }
}

/// Makes each barrier the last instruction before an unconditional branch.
pub fn isolate_barriers(kernel: Value) {
    for barrier in barriers(kernel) {
        let (block, next) = barrier.block().zip(barrier.next_instruction()).expect("a call ends no block");
        block.split_before(next, "");
    }
}

/// Puts barriers around the tests that steer a loop with barriers. Each test then forms a phase that runs once for
/// the work-group, and the phases around it need not say what comes next.
pub fn separate_loop_control<'c>(module: &Module<'c>, kernel: Value<'c>) {
    let group = Analysis::new(kernel, &module.data_layout(), 2, &shape_in_group);
    let waiting: Vec<_> = barriers(kernel).into_iter().filter_map(Value::block).collect();
    let has_barrier = |node: &Node<'c>| node.descendants().iter().any(|inner| waiting.contains(&inner.entry));
    let (mut pending, mut tests) = (vec![(&group.root, false)], Vec::new());
    while let Some((node, is_in_loop)) = pending.pop() {
        if node.kind == Kind::Block {
            tests.extend((is_in_loop && node.exits.len() > 1).then_some(node.entry));
        } else if has_barrier(node) && !node.is_divergent(&group.shapes) {
            pending.extend(node.members.iter().map(|member| (member, is_in_loop || node.kind == Kind::Loop)));
        }
    }
    let starts: Vec<_> = tests.iter().map(|&block| start_of_uniform_end(block, &group)).collect();
    for (block, start) in tests.into_iter().zip(starts) {
        Markers { module, builder: &Builder::before(start) }.group_barrier();
        (0..2).for_each(|edge| wait_on_edge(module, block, edge));
    }
}

/// The first of a block's last instructions that are the same for the whole work-group.
fn start_of_uniform_end<'c>(block: Block<'c>, group: &Analysis<'c>) -> Value<'c> {
    let body = block.instructions().into_iter().skip(block.phis().len());
    body.rev().take_while(|&next| group.shapes.of(next).is_uniform()).last().expect("a terminator is uniform")
}

fn wait_on_edge<'c>(module: &Module<'c>, from: Block<'c>, edge: usize) {
    let (to, between) = (from.successors()[edge], from.function().append_block(""));
    let builder = &Builder::at_end(between);
    Markers { module, builder }.group_barrier();
    builder.branch(to);
    from.terminator().expect("a finished block").set_successor(edge, between);
    for phi in to.phis() {
        let redirect = |(value, block)| (value, if block == from { between } else { block });
        let _ = phi.with_incoming(&phi.incoming().into_iter().map(redirect).collect::<Vec<_>>());
    }
}
