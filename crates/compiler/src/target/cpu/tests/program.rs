//! A small language of race-free kernels on 32-bit integers, and a seeded generator for it.

pub const VARIABLES: usize = 5;
pub const PRIVATE_LENGTH: u32 = 8;
/// A prime, so that an index's upper bits matter.
pub const INPUT_LENGTH: u64 = 1021;
/// The output is these counters, then a row for each variable with an element for each work-item.
pub const COUNTERS: u32 = 4;

#[derive(Clone, Copy, Debug)]
pub enum Id {
    Global(usize),
    Local(usize),
    Group(usize),
}

/// Operations have LLVM's names. Divisors are made safe with `(divisor & 127) + 1`, and shifts with `& 31`.
#[derive(Clone, Debug)]
pub enum Expression {
    Constant(i32),
    Id(Id),
    /// `id * factor + offset`, which promises not to overflow.
    Index {
        id: Id,
        factor: i32,
        offset: i32,
    },
    Variable(usize),
    Binary(&'static str, Box<[Expression; 2]>),
    Select(Box<(Condition, Expression, Expression)>),
    Input {
        index: Box<Expression>,
        signed: bool,
    },
    Private(Box<Expression>),
}

#[derive(Clone, Debug)]
pub struct Condition(pub &'static str, pub Expression, pub Expression);

#[derive(Clone, Debug)]
pub enum Statement {
    Assign(usize, Expression),
    StorePrivate(Expression, Expression),
    /// Mixes a value into the work-item's element of an output row.
    Output(usize, Expression),
    Count {
        counter: Expression,
        amount: Expression,
    },
    If(Condition, Vec<Statement>, Vec<Statement>),
    /// On the value modulo 4, with fall-through.
    Switch(Expression, Vec<Vec<Statement>>),
    /// Runs `count & 7` times, and puts the iteration in a variable each time.
    Loop {
        count: Expression,
        index: usize,
        body: Vec<Statement>,
    },
    /// An irreducible cycle: starts in either part, and alternates `(count & 3) + 1` times.
    Tangle {
        start_in_second: Condition,
        count: Expression,
        parts: [Vec<Statement>; 2],
    },
    /// Leaves this many loops besides the innermost.
    Break(usize),
    Continue,
    Return,
}

/// What a work-group does together. Its conditions and counts use only constants and group ids.
#[derive(Clone, Debug)]
pub enum Collective {
    Each(Vec<Statement>),
    /// Passes values through local memory, each to the work-item `distance` before.
    Exchange {
        to: usize,
        value: Expression,
        distance: u32,
    },
    Shuffle {
        to: usize,
        value: Expression,
        from: Expression,
    },
    Ballot {
        to: usize,
        condition: Condition,
    },
    If(Condition, Vec<Collective>),
    Loop {
        count: Expression,
        body: Vec<Collective>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Features {
    Range,
    /// Barriers, and work-items that return before them.
    Barriers,
    SubGroups,
    /// An nd-range kernel that sees only global ids, whose work-groups can be merged.
    Merged,
}

impl Features {
    pub fn has_groups(self) -> bool {
        matches!(self, Self::Barriers | Self::SubGroups)
    }
}

pub struct Generator {
    state: u64,
    features: Features,
}

impl Generator {
    pub fn new(seed: u64, features: Features) -> Self {
        Self { state: seed, features }
    }

    /// SplitMix64.
    pub fn below(&mut self, limit: usize) -> usize {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % limit as u64) as usize
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn several<T>(&mut self, most: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..=self.below(most)).map(|_| make(self)).collect()
    }

    fn id(&mut self) -> Id {
        let axis = self.pick(&[0, 0, 1]);
        let ids = [Id::Global(axis), Id::Local(axis), Id::Local(axis), Id::Group(axis)];
        self.pick(if self.features.has_groups() { &ids } else { &ids[..1] })
    }

    fn constant(&mut self) -> Expression {
        Expression::Constant(self.pick(&[
            0,
            1,
            2,
            3,
            5,
            17,
            31,
            32,
            63,
            100,
            255,
            -1,
            -7,
            -64,
            i32::MAX - 9,
            i32::MIN + 5,
        ]))
    }

    fn expression(&mut self, depth: usize) -> Expression {
        const OPERATIONS: [&str; 19] = [
            "add", "add", "add", "sub", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "udiv", "sdiv",
            "urem", "srem", "smin", "smax", "umin",
        ];
        let inner = |this: &mut Self| this.expression(depth - 1);
        match self.below(if depth == 0 { 6 } else { 16 }) {
            0 => self.constant(),
            1 => Expression::Id(self.id()),
            2 => {
                Expression::Index { id: self.id(), factor: self.pick(&[1, 1, -1, 2]), offset: self.pick(&[0, -3, 40]) }
            }
            3..=5 => Expression::Variable(self.below(VARIABLES)),
            6..=8 => Expression::Binary(self.pick(&OPERATIONS), Box::new([inner(self), self.constant()])),
            9..=11 => Expression::Binary(self.pick(&OPERATIONS), Box::new([inner(self), inner(self)])),
            12 => Expression::Select(Box::new((self.condition(depth - 1), inner(self), inner(self)))),
            13 => Expression::Private(Box::new(inner(self))),
            _ => Expression::Input { index: Box::new(self.expression(depth)), signed: self.below(2) == 0 },
        }
    }

    fn condition(&mut self, depth: usize) -> Condition {
        let predicate = self.pick(&["eq", "ne", "ult", "ult", "slt", "slt", "uge", "sgt"]);
        Condition(predicate, self.expression(depth), self.expression(0))
    }

    fn statements(&mut self, depth: usize, loops: usize) -> Vec<Statement> {
        let mut statements = self.several(3, |this| this.statement(depth, loops));
        match self.below(12) {
            0 | 1 if loops > 0 => statements.push(Statement::Break(self.below(loops))),
            2 if loops > 0 => statements.push(Statement::Continue),
            3 if depth == 0 && self.features != Features::SubGroups => statements.push(Statement::Return),
            _ => {}
        }
        statements
    }

    fn statement(&mut self, depth: usize, loops: usize) -> Statement {
        let inner = |this: &mut Self| this.statements(depth - 1, loops);
        match self.below(if depth == 0 { 6 } else { 14 }) {
            0..=2 => Statement::Assign(self.below(VARIABLES), self.expression(2)),
            3 => Statement::StorePrivate(self.expression(1), self.expression(1)),
            4 => Statement::Output(self.below(VARIABLES), self.expression(2)),
            5 => Statement::Count { counter: self.expression(0), amount: self.expression(1) },
            6 | 7 => Statement::If(self.condition(1), inner(self), Vec::new()),
            8 => Statement::If(self.condition(1), inner(self), inner(self)),
            9 => Statement::Switch(self.expression(1), self.several(3, inner)),
            10 => {
                let (start_in_second, count) = (self.condition(1), self.expression(1));
                Statement::Tangle { start_in_second, count, parts: [inner(self), inner(self)] }
            }
            _ => {
                let (count, index) = (self.expression(1), self.below(VARIABLES));
                Statement::Loop { count, index, body: self.statements(depth - 1, loops + 1) }
            }
        }
    }

    fn shared_expression(&mut self) -> Expression {
        Expression::Index { id: Id::Group(self.below(2)), factor: self.pick(&[0, 1, 2]), offset: self.pick(&[0, 1, 2]) }
    }

    fn collective(&mut self, depth: usize) -> Collective {
        let inner = |this: &mut Self| this.several(3, |this| this.collective(depth - 1));
        let to = self.below(VARIABLES);
        match (self.below(if depth == 0 { 6 } else { 10 }), self.features) {
            (0..=2, _) | (_, Features::Range | Features::Merged) => {
                Collective::Each(vec![self.statement(depth + 1, 0)])
            }
            (3, Features::SubGroups) => Collective::Shuffle { to, value: self.expression(1), from: self.expression(1) },
            (4, Features::SubGroups) => Collective::Ballot { to, condition: self.condition(1) },
            (3..=5, _) => Collective::Exchange { to, value: self.expression(1), distance: self.pick(&[0, 1, 7]) },
            (6, _) => Collective::If(Condition("ult", self.shared_expression(), self.shared_expression()), inner(self)),
            _ => Collective::Loop { count: self.shared_expression(), body: inner(self) },
        }
    }

    pub fn program(&mut self) -> Vec<Collective> {
        let start = (0..VARIABLES).map(|variable| Statement::Assign(variable, self.expression(1)));
        let mut program = vec![Collective::Each(start.collect())];
        if self.features.has_groups() {
            // Fills local memory before any work-item returns.
            program.push(Collective::Exchange { to: 0, value: Expression::Variable(0), distance: 0 });
        }
        program.extend((0..3).map(|_| self.collective(2)));
        let finish = (0..VARIABLES).map(|variable| Statement::Output(variable, Expression::Variable(variable)));
        program.push(Collective::Each(finish.collect()));
        program
    }
}
