//! Turns a kernel that runs one work-item into a function that runs a part of a launch, one vector at a time.
//!
//! The result is still scalar: it is what each lane runs. Barriers cut the kernel into *phases*, and each phase
//! becomes a loop over the vectors of a work-group.

mod barriers;
mod crossing;
mod phase;
mod private;

pub use barriers::{barriers, isolate_barriers, separate_loop_control};
pub use private::{StateLayout, place_private_memory};

use super::build::{advance, carrying_loop, coordinates, counted_loop, grid_loop};
use super::builtin::{Builtin, Markers};
use super::entry::{self, Parameters};
use crossing::Crossings;
use phase::Phases;
use resycl_image::KernelKind;
use resycl_image::cpu_abi::ID_SEGMENT;
use resycl_ir::{Builder, IntPredicate, Module, Value};

/// Which work-items of a work-group share a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mapping {
    /// Neighbours on axis 0, so that the other ids are uniform. Each row ends in a short vector if need be.
    Rows,
    /// Consecutive linear ids, as sub-groups require.
    Linear,
}

#[derive(Clone, Copy)]
pub struct Options {
    pub kind: KernelKind,
    pub lanes: u32,
    pub mapping: Mapping,
    pub local_size: Option<[u64; 3]>,
}

/// Which work-item a lane runs.
#[derive(Clone, Copy)]
struct Position<'c> {
    global: [Value<'c>; 3],
    local: [Value<'c>; 3],
    group: [Value<'c>; 3],
    lane: Value<'c>,
    /// The vector's number within its work-group.
    vector: Value<'c>,
    state: Value<'c>,
    /// Whether the lane has a work-item at all.
    is_active: Value<'c>,
}

impl<'c> Position<'c> {
    fn get(&self, builtin: Builtin) -> Option<Value<'c>> {
        Some(match builtin {
            Builtin::GlobalId(axis) => self.global[axis],
            Builtin::LocalId(axis) => self.local[axis],
            Builtin::GroupId(axis) => self.group[axis],
            Builtin::Lane => self.lane,
            Builtin::SubGroupId => self.vector,
            Builtin::VectorState => self.state,
            _ => return None,
        })
    }
}

/// Builds the loops of a new function.
struct Loops<'a, 'c> {
    builder: &'a Builder<'c>,
    markers: &'a Markers<'a, 'c>,
    parameters: Parameters<'c>,
    options: Options,
    state_bytes: u64,
}

/// Returns the new function, and how much state each of its vectors has. `kernel` is left as it is, and must be in
/// [`super::analysis::NORMALISE`]d form if it has barriers.
pub fn loop_over_work_items<'c>(
    module: &Module<'c>,
    kernel: Value<'c>,
    options: Options,
    mut state: StateLayout,
) -> (Value<'c>, u64) {
    let crossings = &Crossings::find(kernel, &module.data_layout(), options, &mut state);
    let function = entry::declare_like(module, kernel);
    let builder = &Builder::at_end(function.append_block(""));
    let markers = &Markers { module, builder };
    // Without barriers, each vector is finished before the next starts, and they can all use the same memory.
    let state_bytes = if crossings.starts.len() > 1 { state.size() } else { 0 };
    let loops = Loops { builder, markers, parameters: Parameters::of(function), options, state_bytes };
    let phases = Phases::new(markers, kernel, function, crossings);
    let (work, done) = (function.append_block(""), function.append_block(""));
    builder.branch_if(builder.icmp(IntPredicate::Ult, loops.parameters.first, loops.parameters.end), work, done);
    builder.position_at_end(work);
    match options.kind {
        KernelKind::SingleTask => phases.emit(loops.origin(), &|body| body(loops.origin())),
        KernelKind::Range => phases.emit(loops.origin(), &|body| loops.over_range(body)),
        KernelKind::NdRange => loops.over_groups(|group| {
            phases.emit(Position { group, ..loops.origin() }, &|body| loops.over_group(group, body));
        }),
    }
    builder.branch(done);
    Builder::at_end(done).ret_void();
    (function, state.size())
}

type Body<'a, 'c> = &'a mut dyn FnMut(Position<'c>);

impl<'c> Loops<'_, 'c> {
    fn constant(&self, value: u64) -> Value<'c> {
        self.builder.context().const_i64(value as i64)
    }

    fn lanes(&self) -> Value<'c> {
        self.constant(self.options.lanes.into())
    }

    fn origin(&self) -> Position<'c> {
        let zero = self.constant(0);
        let (state, is_active) = (self.parameters.state, self.builder.context().const_bool(true));
        Position { global: [zero; 3], local: [zero; 3], group: [zero; 3], lane: zero, vector: zero, state, is_active }
    }

    /// A loop over a run of work-items, a vector at a time. `body` gets the index of each vector's first.
    fn over_run(&self, [first, end]: [Value<'c>; 2], body: impl FnOnce(Value<'c>, Position<'c>)) {
        let (builder, lanes) = (self.builder, u64::from(self.options.lanes));
        let is_whole = lanes == 1 || [first, end].iter().all(|bound| bound.as_u64().is_some_and(|at| at % lanes == 0));
        counted_loop(builder, [first, end], lanes as i64, |index| {
            let mut position = Position { lane: self.markers.sequence(self.constant(0)), ..self.origin() };
            if !is_whole {
                position.is_active = builder.icmp(IntPredicate::Ult, self.markers.sequence(index), end);
            }
            body(index, position);
        });
    }

    fn over_range(&self, body: Body<'_, 'c>) {
        let (builder, Parameters { first, end, .. }) = (self.builder, self.parameters);
        let sizes = [0, 1, 2].map(|axis| self.parameters.global_size(builder, axis));
        carrying_loop(builder, [first, end], &[], |linear, _| {
            let point = coordinates(builder, linear, &sizes);
            let segment = self.constant(ID_SEGMENT);
            let limits = [(end, linear), (sizes[0], point[0]), (segment, builder.urem(point[0], segment))];
            let lengths = limits.map(|(limit, used)| builder.sub(limit, used));
            let shorter = |left: Value<'c>, right| builder.intrinsic("llvm.umin", &[left.ty()], &[left, right]);
            let length = shorter(shorter(lengths[0], lengths[1]), lengths[2]);
            self.over_run([point[0], builder.add(point[0], length)], |x, position| {
                body(Position { global: [self.markers.sequence(x), point[1], point[2]], ..position });
            });
            (builder.add(linear, length), Vec::new())
        });
    }

    fn over_groups(&self, body: impl FnOnce([Value<'c>; 3])) {
        let counts = [0, 1, 2].map(|axis| self.parameters.group_count(self.builder, axis));
        let range = [self.parameters.first, self.parameters.end];
        grid_loop(self.builder, range, &counts, |_, group| body([group[0], group[1], group[2]]));
    }

    fn over_group(&self, group: [Value<'c>; 3], body: Body<'_, 'c>) {
        let (builder, zero) = (self.builder, self.constant(0));
        let sizes = [0, 1, 2].map(|axis| self.parameters.local_size(builder, axis, self.options.local_size));
        let first = [0, 1, 2].map(|axis| builder.mul(group[axis], sizes[axis]));
        let rows = builder.mul(sizes[1], sizes[2]);
        let mut run = |local: [Value<'c>; 3], global_x: Option<Value<'c>>, vector, position| {
            let mut global = [0, 1, 2].map(|axis| builder.add(first[axis], local[axis]));
            global[0] = global_x.unwrap_or(global[0]);
            let state = advance(builder, self.parameters.state, vector, self.state_bytes as i64);
            body(Position { global, local, group, vector, state, ..position });
        };
        match self.options.mapping {
            Mapping::Rows => {
                let padded = builder.add(sizes[0], self.constant((self.options.lanes - 1).into()));
                let vectors_in_row = builder.udiv(padded, self.lanes());
                grid_loop(builder, [zero, rows], &sizes[1..], |row, point| {
                    self.over_run([zero, sizes[0]], |x, position| {
                        let vector = builder.add(builder.mul(row, vectors_in_row), builder.udiv(x, self.lanes()));
                        let global_x = self.markers.sequence(builder.add(first[0], x));
                        run([self.markers.sequence(x), point[0], point[1]], Some(global_x), vector, position);
                    });
                });
            }
            Mapping::Linear => self.over_run([zero, builder.mul(sizes[0], rows)], |linear, position| {
                // Narrow integers divide much faster.
                let narrow = |value| builder.trunc(value, builder.context().i16());
                let point = coordinates(builder, narrow(self.markers.sequence(linear)), &sizes.map(narrow));
                let local = [0, 1, 2].map(|axis| builder.zext(point[axis], zero.ty()));
                run(local, None, builder.udiv(linear, self.lanes()), position);
            }),
        }
    }
}
