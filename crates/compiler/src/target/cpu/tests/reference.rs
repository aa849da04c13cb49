//! Interprets a generated program, one work-item at a time.

use super::Grid;
use super::program::*;

#[derive(Clone, Default)]
struct Item {
    local: [u64; 2],
    variables: [u32; VARIABLES],
    private: [u32; PRIVATE_LENGTH as usize],
    has_returned: bool,
}

/// How a statement ends early.
enum Jump {
    Break(usize),
    Continue,
    Return,
}

pub struct Interpreter<'a> {
    pub grid: Grid,
    pub sub_group_size: usize,
    pub input: &'a [u32],
    pub output: &'a mut [u32],
    pub group: [u64; 2],
}

fn binary(operation: &str, left: u32, right: u32) -> u32 {
    let (divisor, shift) = ((right & 127) + 1, right & 31);
    match operation {
        "add" => left.wrapping_add(right),
        "sub" => left.wrapping_sub(right),
        "mul" => left.wrapping_mul(right),
        "and" => left & right,
        "or" => left | right,
        "xor" => left ^ right,
        "shl" => left << shift,
        "lshr" => left >> shift,
        "ashr" => (left as i32 >> shift) as u32,
        "udiv" => left / divisor,
        "urem" => left % divisor,
        "sdiv" => (left as i32 / divisor as i32) as u32,
        "srem" => (left as i32 % divisor as i32) as u32,
        "smin" => (left as i32).min(right as i32) as u32,
        "smax" => (left as i32).max(right as i32) as u32,
        "umin" => left.min(right),
        _ => unreachable!("{operation}"),
    }
}

impl Interpreter<'_> {
    pub fn run(&mut self, program: &[Collective]) {
        let points = |[width, height]: [u64; 2]| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]));
        for group in points(self.grid.groups) {
            self.group = group;
            let mut items: Vec<_> = points(self.grid.local).map(|local| Item { local, ..Item::default() }).collect();
            self.together(program, &mut vec![0; items.len()], &mut items);
        }
    }

    fn id(&self, id: Id, item: &Item) -> u32 {
        (match id {
            Id::Global(axis) => self.group[axis] * self.grid.local[axis] + item.local[axis],
            Id::Local(axis) => item.local[axis],
            Id::Group(axis) => self.group[axis],
        }) as u32
    }

    fn value(&self, expression: &Expression, item: &Item) -> u32 {
        let value = |inner| self.value(inner, item);
        match expression {
            Expression::Constant(constant) => *constant as u32,
            Expression::Id(id) => self.id(*id, item),
            Expression::Index { id, factor, offset } => (self.id(*id, item) as i32 * factor + offset) as u32,
            Expression::Variable(variable) => item.variables[*variable],
            Expression::Binary(operation, operands) => binary(operation, value(&operands[0]), value(&operands[1])),
            Expression::Select(parts) => value(if self.holds(&parts.0, item) { &parts.1 } else { &parts.2 }),
            Expression::Input { index, signed } => {
                let index = if *signed { value(index) as i32 as u64 } else { value(index).into() };
                self.input[(index % INPUT_LENGTH) as usize]
            }
            Expression::Private(index) => item.private[(value(index) % PRIVATE_LENGTH) as usize],
        }
    }

    fn holds(&self, Condition(predicate, left, right): &Condition, item: &Item) -> bool {
        let (left, right) = (self.value(left, item), self.value(right, item));
        match *predicate {
            "eq" => left == right,
            "ne" => left != right,
            "ult" => left < right,
            "uge" => left >= right,
            "slt" => (left as i32) < right as i32,
            "sgt" => left as i32 > right as i32,
            _ => unreachable!("{predicate}"),
        }
    }

    fn sequence(&mut self, statements: &[Statement], item: &mut Item) -> Result<(), Jump> {
        statements.iter().try_for_each(|statement| self.execute(statement, item))
    }

    fn execute(&mut self, statement: &Statement, item: &mut Item) -> Result<(), Jump> {
        match statement {
            Statement::Assign(variable, value) => item.variables[*variable] = self.value(value, item),
            Statement::StorePrivate(index, value) => {
                item.private[(self.value(index, item) % PRIVATE_LENGTH) as usize] = self.value(value, item);
            }
            Statement::Output(row, value) => {
                let [width, height] = self.grid.global().map(|size| size as u32);
                let [x, y] = [0, 1].map(|axis| self.id(Id::Global(axis), item));
                let place = (COUNTERS + (*row as u32 * height + y) * width + x) as usize;
                self.output[place] = self.output[place].wrapping_mul(33) ^ self.value(value, item);
            }
            Statement::Count { counter, amount } => {
                let place = (self.value(counter, item) % COUNTERS) as usize;
                self.output[place] = self.output[place].wrapping_add(self.value(amount, item));
            }
            Statement::If(condition, then, otherwise) => {
                self.sequence(if self.holds(condition, item) { then } else { otherwise }, item)?;
            }
            Statement::Switch(value, cases) => {
                cases
                    .iter()
                    .skip(self.value(value, item) as usize % 4)
                    .try_for_each(|case| self.sequence(case, item))?;
            }
            Statement::Loop { count, index, body } => {
                for iteration in 0..self.value(count, item) & 7 {
                    item.variables[*index] = iteration;
                    match self.sequence(body, item) {
                        Ok(()) | Err(Jump::Continue) => {}
                        Err(Jump::Break(0)) => break,
                        Err(Jump::Break(more)) => return Err(Jump::Break(more - 1)),
                        Err(Jump::Return) => return Err(Jump::Return),
                    }
                }
            }
            Statement::Tangle { start_in_second, count, parts } => {
                let first = usize::from(self.holds(start_in_second, item));
                for step in 0..=self.value(count, item) as usize & 3 {
                    self.sequence(&parts[(first + step) % 2], item)?;
                }
            }
            Statement::Break(more) => return Err(Jump::Break(*more)),
            Statement::Continue => return Err(Jump::Continue),
            Statement::Return => return Err(Jump::Return),
        }
        Ok(())
    }

    fn together(&mut self, program: &[Collective], local: &mut [u32], items: &mut [Item]) {
        for collective in program {
            match collective {
                Collective::Each(statements) => {
                    for item in items.iter_mut().filter(|item| !item.has_returned) {
                        item.has_returned = self.sequence(statements, item).is_err();
                    }
                }
                Collective::Exchange { to, value, distance } => {
                    for (place, item) in items.iter().enumerate().filter(|(_, item)| !item.has_returned) {
                        local[place] = self.value(value, item);
                    }
                    for (place, item) in items.iter_mut().enumerate() {
                        item.variables[*to] = local[(place + *distance as usize) % local.len()];
                    }
                }
                Collective::Shuffle { to, value, from } => {
                    for sub_group in items.chunks_mut(self.sub_group_size) {
                        let values: Vec<_> = sub_group.iter().map(|item| self.value(value, item)).collect();
                        for item in sub_group {
                            item.variables[*to] = values[self.value(from, item) as usize % values.len()];
                        }
                    }
                }
                Collective::Ballot { to, condition } => {
                    for sub_group in items.chunks_mut(self.sub_group_size) {
                        let bits =
                            sub_group.iter().rfold(0, |bits, item| bits << 1 | u64::from(self.holds(condition, item)));
                        sub_group.iter_mut().for_each(|item| item.variables[*to] = (bits ^ bits >> 32) as u32);
                    }
                }
                Collective::If(condition, body) if self.holds(condition, &items[0]) => {
                    self.together(body, local, items)
                }
                Collective::If(..) => {}
                Collective::Loop { count, body } => {
                    (0..self.value(count, &items[0]) & 7).for_each(|_| self.together(body, local, items));
                }
            }
        }
    }
}
