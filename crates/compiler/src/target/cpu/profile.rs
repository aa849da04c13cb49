//! What kind of work a kernel does, as far as it decides how its work-items are best run.

use super::analysis::{Analysis, Kind, Node, Shape};
use super::builtin::Builtin;
use super::entry::base_of;
use resycl_ir::{DataLayout, Opcode, Value};
use std::collections::HashMap;

/// Any common count will do for telling strides from other differences.
const LANES: u32 = 16;
/// A stride beyond this many bytes is read by a gather.
const MAX_RECORD: i64 = 64;

pub struct Profile {
    /// In instructions.
    pub size: usize,
    /// The most 32-bit words that a work-item needs at once: in its innermost loops if it has any.
    pub live_words: u64,
    pub has_barrier: bool,
    pub has_loop: bool,
    /// Whether data decides how long some loop runs for each work-item.
    pub has_ragged_loop: bool,
    /// Whether a loop accesses global memory at addresses that are far apart in neighbouring work-items.
    pub gathers_in_loop: bool,
    pub has_scattered_atomic: bool,
    /// Whether the next row of work-items uses the cache lines that this one fetches from afar.
    pub rows_share_data: bool,
}

/// The shapes of values between work-items that are neighbours on an axis.
fn along<'c>(axis: usize, function: Value<'c>, layout: &DataLayout) -> Analysis<'c> {
    Analysis::new(function, layout, LANES, &|builtin| match builtin {
        Builtin::GlobalId(own) | Builtin::LocalId(own) if own == axis => Shape::Strided(1),
        Builtin::Lane if axis == 0 => Shape::Strided(1),
        _ => Shape::UNIFORM,
    })
}

fn instructions_of<'c>(node: &Node<'c>) -> Vec<Value<'c>> {
    let blocks = node.descendants().into_iter().filter(|node| node.kind == Kind::Block);
    blocks.flat_map(|block| block.entry.instructions()).collect()
}

/// Takes the code as a straight line. What it inherits, and what its phis carry, lives throughout.
fn live_words<'c>(code: &[Value<'c>], analysis: &Analysis<'c>, layout: &DataLayout) -> u64 {
    let mut spans: HashMap<Value, (usize, usize)> = HashMap::new();
    for (place, &instruction) in code.iter().enumerate() {
        for operand in instruction.operands().into_iter().filter(|_| !instruction.is(Opcode::Phi)) {
            let span = spans.entry(operand).or_insert((0, code.len()));
            span.1 = span.1.max(place);
        }
        let is_carried =
            instruction.is(Opcode::Phi) && instruction.block().is_some_and(|block| analysis.flow.is_loop_header(block));
        spans.insert(instruction, (place, if is_carried { code.len() } else { place }));
    }
    let mut changes = vec![0i64; code.len() + 1];
    for (value, (first, last)) in spans {
        if analysis.shapes.of(value) == Shape::Varying && value.ty().is_sized() {
            let words = (layout.bit_size_of(value.ty()) / 8).div_ceil(4) as i64;
            changes[first] += words;
            changes[last] -= words;
        }
    }
    changes.into_iter().fold((0, 0), |(live, most), change| (live + change, most.max(live + change))).1 as u64
}

impl Profile {
    /// The function is in [`super::analysis::NORMALISE`]d form.
    pub fn of(function: Value, layout: &DataLayout) -> Self {
        let [row, column] = [0, 1].map(|axis| along(axis, function, layout));
        let loops: Vec<_> = row.root.descendants().into_iter().filter(|node| node.kind == Kind::Loop).collect();
        let code: Vec<_> = row.flow.blocks().iter().flat_map(|block| block.instructions()).collect();
        let is_innermost = |node: &&&Node| node.descendants()[1..].iter().all(|inner| inner.kind != Kind::Loop);
        let in_loops = loops.iter().filter(is_innermost).map(|node| live_words(&instructions_of(node), &row, layout));
        let is_ragged = |node: &&Node| {
            let mut tests =
                node.members.iter().filter(|member| member.exits.iter().any(|exit| node.exits.contains(exit)));
            tests.any(|test| {
                test.entry
                    .terminator()
                    .and_then(Value::condition)
                    .is_some_and(|condition| row.shapes.of(condition) == Shape::Varying)
            })
        };
        let (mut gathers_in_loop, mut rows_share_data) = (false, false);
        for access in &code {
            let Some(pointer) = access
                .accessed_pointer()
                .filter(|&pointer| base_of(pointer).is_instruction() && !base_of(pointer).is(Opcode::Alloca))
            else {
                continue;
            };
            let is_in_loop = access.block().is_some_and(|block| row.flow.innermost_loop(block).is_some());
            let [across, down] = [&row, &column]
                .map(|axis| axis.shapes.of(pointer).stride().filter(|stride| stride.abs() <= MAX_RECORD));
            gathers_in_loop |= is_in_loop && across.is_none();
            rows_share_data |= down.is_some() && (across.is_none() || is_in_loop && across != Some(0));
        }
        let has_rows = Builtin::calls_in(function)
            .iter()
            .any(|(builtin, _)| matches!(builtin, Builtin::GlobalId(1) | Builtin::LocalId(1)));
        Self {
            size: code.len(),
            live_words: in_loops.max().unwrap_or_else(|| live_words(&code, &row, layout)),
            has_barrier: !super::groups::barriers(function).is_empty(),
            has_scattered_atomic: code
                .iter()
                .filter(|next| next.is_atomic())
                .filter_map(|atomic| atomic.accessed_pointer())
                .any(|pointer| !row.shapes.of(pointer).is_uniform()),
            has_loop: !loops.is_empty(),
            has_ragged_loop: loops.iter().any(is_ragged),
            gathers_in_loop,
            rows_share_data: rows_share_data && has_rows,
        }
    }
}
