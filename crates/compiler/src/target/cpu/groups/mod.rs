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
    /// As `Rows`, but a row runs on through the next work-groups. The kernel must not be able to tell.
    Merged,
}

#[derive(Clone, Copy)]
pub struct Options {
    pub kind: KernelKind,
    pub lanes: u32,
    pub mapping: Mapping,
    pub local_size: Option<[u64; 3]>,
    /// Whether vectors run down several rows before they move along axis 0.
    pub is_tiled: bool,
    /// See [`super::global_ids::is_one_column`].
    pub is_one_column: bool,
}

/// The rows of a range's tile: as many as a cache line has floats.
const TILE_ROWS: u64 = 16;
/// How far a row of merged work-groups runs before the next row starts, which is about a page of floats.
const MERGED_ROW: u64 = 2048;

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
        KernelKind::NdRange if options.mapping == Mapping::Merged => {
            phases.emit(loops.origin(), &|body| loops.over_merged_groups(body))
        }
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

    fn least(&self, values: &[Value<'c>]) -> Value<'c> {
        let less = |left: Value<'c>, &right| self.builder.intrinsic("llvm.umin", &[left.ty()], &[left, right]);
        values[1..].iter().fold(values[0], less)
    }

    fn at_least_one(&self, value: Value<'c>) -> Value<'c> {
        self.builder.intrinsic("llvm.umax", &[value.ty()], &[value, self.constant(1)])
    }

    fn left_in_segment(&self, id: Value<'c>) -> Value<'c> {
        let segment = self.constant(ID_SEGMENT);
        self.builder.sub(segment, self.builder.urem(id, segment))
    }

    fn over_range(&self, body: Body<'_, 'c>) {
        let (builder, Parameters { first, end, .. }) = (self.builder, self.parameters);
        let mut sizes = [0, 1, 2].map(|axis| self.parameters.global_size(builder, axis));
        sizes.rotate_left(self.options.is_one_column.into());
        carrying_loop(builder, [first, end], &[], |linear, _| {
            let (point, left) = (coordinates(builder, linear, &sizes), builder.sub(end, linear));
            let length = self.least(&[left, builder.sub(sizes[0], point[0]), self.left_in_segment(point[0])]);
            let mut rows = self.constant(1);
            if self.options.is_tiled {
                let whole = self.least(&[
                    builder.udiv(left, length),
                    builder.sub(sizes[1], point[1]),
                    self.constant(TILE_ROWS),
                ]);
                rows = builder.select(builder.icmp(IntPredicate::Eq, length, sizes[0]), whole, rows);
            }
            self.over_run([point[0], builder.add(point[0], length)], |x, position| {
                let mut run = |y| body(Position { global: [self.markers.sequence(x), y, point[2]], ..position });
                if self.options.is_tiled {
                    counted_loop(builder, [point[1], builder.add(point[1], rows)], 1, run)
                } else {
                    run(point[1])
                }
            });
            (builder.add(linear, builder.mul(length, rows)), Vec::new())
        });
    }

    fn over_merged_groups(&self, body: Body<'_, 'c>) {
        let (builder, Parameters { first, end, .. }) = (self.builder, self.parameters);
        let counts = [0, 1, 2].map(|axis| self.parameters.group_count(builder, axis));
        let sizes = [0, 1, 2].map(|axis| self.parameters.local_size(builder, axis, self.options.local_size));
        let width = self.constant(if self.options.is_tiled { self.options.lanes.into() } else { MERGED_ROW });
        let rows = [self.constant(0), builder.mul(sizes[1], sizes[2])];
        carrying_loop(builder, [first, end], &[], |linear, _| {
            let group = coordinates(builder, linear, &counts);
            let corner = [0, 1, 2].map(|axis| builder.mul(group[axis], sizes[axis]));
            let fitting = builder.udiv(self.least(&[width, self.left_in_segment(corner[0])]), sizes[0]);
            let merged =
                self.least(&[self.at_least_one(fitting), builder.sub(end, linear), builder.sub(counts[0], group[0])]);
            let row = [corner[0], builder.add(corner[0], builder.mul(merged, sizes[0]))];
            grid_loop(builder, rows, &sizes[1..], |_, point| {
                self.over_run(row, |x, position| {
                    let global =
                        [self.markers.sequence(x), builder.add(corner[1], point[0]), builder.add(corner[2], point[1])];
                    let [local, group] =
                        [[point[0], point[1]], [group[1], group[2]]].map(|[y, z]| [x.ty().poison(), y, z]);
                    body(Position { global, local, group, ..position });
                });
            });
            (builder.add(linear, merged), Vec::new())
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
            Mapping::Rows | Mapping::Merged => {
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
