//! Writes a generated program as IR, the way a front end would: with its variables on the stack.

use super::program::*;

#[derive(Default)]
struct Writer {
    allocas: String,
    code: String,
    names: usize,
    /// The labels where each enclosing loop continues and ends.
    loops: Vec<[String; 2]>,
}

pub fn kernel_body(program: &[Collective]) -> String {
    let mut writer = Writer::default();
    for variable in 0..VARIABLES {
        writer.line(format!("%v{variable} = alloca i32\nstore i32 0, ptr %v{variable}"));
    }
    writer.line(format!("%private = alloca [{PRIVATE_LENGTH} x i32], align 4"));
    writer.line(format!(
        "call void @llvm.memset.p0.i64(ptr align 4 %private, i8 0, i64 {}, i1 false)",
        PRIVATE_LENGTH * 4
    ));
    writer.together(program);
    format!("{}{}ret void", writer.allocas, writer.code)
}

impl Writer {
    fn line(&mut self, line: String) {
        self.code += &(line + "\n");
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }

    fn define(&mut self, instruction: String) -> String {
        let name = format!("%{}", self.name());
        self.line(format!("{name} = {instruction}"));
        name
    }

    /// Ends the current block with `terminator`, and starts `next`.
    fn end(&mut self, terminator: String, next: &str) {
        self.line(format!("{terminator}\n{next}:"));
    }

    fn jump(&mut self, target: &str, next: &str) {
        self.end(format!("br label %{target}"), next);
    }

    fn counter(&mut self, start: &str) -> String {
        let name = format!("%{}", self.name());
        self.allocas += &format!("{name} = alloca i32\n");
        self.line(format!("store i32 {start}, ptr {name}"));
        name
    }

    /// Adds to a counter, and returns its old value.
    fn step(&mut self, counter: &str, amount: i32) -> String {
        let old = self.define(format!("load i32, ptr {counter}"));
        let new = self.define(format!("add i32 {old}, {amount}"));
        self.line(format!("store i32 {new}, ptr {counter}"));
        old
    }

    fn builtin(&mut self, name: &str, axis: usize) -> String {
        let wide = self.define(format!("call i64 @__resycl_{name}(i32 {axis})"));
        self.define(format!("trunc i64 {wide} to i32"))
    }

    fn id(&mut self, id: Id) -> String {
        match id {
            Id::Global(axis) => self.builtin("global_id", axis),
            Id::Local(axis) => self.builtin("local_id", axis),
            Id::Group(axis) => self.builtin("group_id", axis),
        }
    }

    /// The linear id and the number of work-items, in the `global` or `local` range.
    fn linear(&mut self, range: &str) -> [String; 2] {
        let [[x, y], [width, height]] =
            ["id", "size"].map(|what| [0, 1].map(|axis| self.builtin(&format!("{range}_{what}"), axis)));
        let row = self.define(format!("mul nsw i32 {y}, {width}"));
        [self.define(format!("add nsw i32 {row}, {x}")), self.define(format!("mul i32 {width}, {height}"))]
    }

    fn element(&mut self, array: &str, index: &str) -> String {
        self.define(format!("getelementptr inbounds i32, ptr {array}, i32 {index}"))
    }

    fn masked(&mut self, expression: &Expression, mask: u32) -> String {
        let value = self.value(expression);
        self.define(format!("and i32 {value}, {mask}"))
    }

    fn value(&mut self, expression: &Expression) -> String {
        let instruction = match expression {
            Expression::Constant(constant) => return constant.to_string(),
            Expression::Id(id) => return self.id(*id),
            Expression::Index { id, factor, offset } => {
                let id = self.id(*id);
                format!("add nsw i32 {}, {offset}", self.define(format!("mul nsw i32 {id}, {factor}")))
            }
            Expression::Variable(variable) => format!("load i32, ptr %v{variable}"),
            Expression::Binary(operation, operands) => {
                let left = self.value(&operands[0]);
                match *operation {
                    "shl" | "lshr" | "ashr" => format!("{operation} i32 {left}, {}", self.masked(&operands[1], 31)),
                    "udiv" | "sdiv" | "urem" | "srem" => {
                        let small = self.masked(&operands[1], 127);
                        format!("{operation} i32 {left}, {}", self.define(format!("add i32 {small}, 1")))
                    }
                    "smin" | "smax" | "umin" => {
                        format!("call i32 @llvm.{operation}.i32(i32 {left}, i32 {})", self.value(&operands[1]))
                    }
                    _ => format!("{operation} i32 {left}, {}", self.value(&operands[1])),
                }
            }
            Expression::Select(parts) => {
                format!(
                    "select i1 {}, i32 {}, i32 {}",
                    self.condition(&parts.0),
                    self.value(&parts.1),
                    self.value(&parts.2)
                )
            }
            Expression::Input { index, signed } => {
                let narrow = self.value(index);
                let wide = self.define(format!("{} i32 {narrow} to i64", if *signed { "sext" } else { "zext" }));
                let index = self.define(format!("urem i64 {wide}, {INPUT_LENGTH}"));
                format!("load i32, ptr {}", self.define(format!("getelementptr inbounds i32, ptr %input, i64 {index}")))
            }
            Expression::Private(index) => {
                let index = self.masked(index, PRIVATE_LENGTH - 1);
                format!("load i32, ptr {}", self.element("%private", &index))
            }
        };
        self.define(instruction)
    }

    fn condition(&mut self, Condition(predicate, left, right): &Condition) -> String {
        let (left, right) = (self.value(left), self.value(right));
        self.define(format!("icmp {predicate} i32 {left}, {right}"))
    }

    fn choice(&mut self, condition: &Condition, then: impl FnOnce(&mut Self), otherwise: &[Statement]) {
        let (condition, [first, second, end]) = (self.condition(condition), [(); 3].map(|()| self.name()));
        self.end(format!("br i1 {condition}, label %{first}, label %{second}"), &first);
        then(self);
        self.jump(&end, &second);
        self.sequence(otherwise);
        self.jump(&end, &end);
    }

    fn repeat(&mut self, count: &Expression, body: impl FnOnce(&mut Self, &str)) {
        let (count, counter, [test, start, end]) =
            (self.masked(count, 7), self.counter("0"), [(); 3].map(|()| self.name()));
        self.jump(&test, &test);
        let iteration = self.step(&counter, 1);
        let more = self.define(format!("icmp ult i32 {iteration}, {count}"));
        self.end(format!("br i1 {more}, label %{start}, label %{end}"), &start);
        self.loops.push([test.clone(), end.clone()]);
        body(self, &iteration);
        self.loops.pop();
        self.jump(&test, &end);
    }

    fn sequence(&mut self, statements: &[Statement]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn assign(&mut self, variable: usize, value: &str) {
        self.line(format!("store i32 {value}, ptr %v{variable}"));
    }

    fn statement(&mut self, statement: &Statement) {
        let after = self.name();
        match statement {
            Statement::Assign(variable, value) => {
                let value = self.value(value);
                self.assign(*variable, &value);
            }
            Statement::StorePrivate(index, value) => {
                let (index, value) = (self.masked(index, PRIVATE_LENGTH - 1), self.value(value));
                let address = self.element("%private", &index);
                self.line(format!("store i32 {value}, ptr {address}"));
            }
            Statement::Output(row, value) => {
                let (value, [id, count]) = (self.value(value), self.linear("global"));
                let start = self.define(format!("mul i32 {count}, {row}"));
                let address = [&COUNTERS.to_string(), &start, &id]
                    .iter()
                    .fold("%output".to_owned(), |at, index| self.element(&at, index));
                let old = self.define(format!("load i32, ptr {address}"));
                let scaled = self.define(format!("mul i32 {old}, 33"));
                let new = self.define(format!("xor i32 {scaled}, {value}"));
                self.line(format!("store i32 {new}, ptr {address}"));
            }
            Statement::Count { counter, amount } => {
                let (index, amount) = (self.masked(counter, COUNTERS - 1), self.value(amount));
                let address = self.element("%output", &index);
                let scope = if self.names.is_multiple_of(2) { "workgroup" } else { "device" };
                self.define(format!("atomicrmw add ptr {address}, i32 {amount} syncscope(\"{scope}\") monotonic"));
            }
            Statement::If(condition, then, otherwise) => self.choice(condition, |this| this.sequence(then), otherwise),
            Statement::Switch(value, cases) => {
                let (value, labels) = (self.masked(value, 3), cases.iter().map(|_| self.name()).collect::<Vec<_>>());
                let table: String =
                    labels.iter().enumerate().map(|(case, label)| format!(" i32 {case}, label %{label}")).collect();
                self.end(format!("switch i32 {value}, label %{after} [{table}]"), &labels[0]);
                for (case, next) in cases.iter().zip(labels.iter().skip(1).chain([&after])) {
                    self.sequence(case);
                    self.jump(next, next);
                }
            }
            Statement::Loop { count, index, body } => self.repeat(count, |this, iteration| {
                this.assign(*index, iteration);
                this.sequence(body);
            }),
            Statement::Tangle { start_in_second, count, parts } => {
                let (condition, count) = (self.condition(start_in_second), self.masked(count, 3));
                let (counter, [first, second]) = (self.counter(&count), [(); 2].map(|()| self.name()));
                self.end(format!("br i1 {condition}, label %{second}, label %{first}"), &first);
                for (part, other, next) in [(&parts[0], &second, &second), (&parts[1], &first, &after)] {
                    self.sequence(part);
                    let left = self.step(&counter, -1);
                    let is_done = self.define(format!("icmp eq i32 {left}, 0"));
                    self.end(format!("br i1 {is_done}, label %{after}, label %{other}"), next);
                }
            }
            Statement::Break(more) => self.jump(&self.loops[self.loops.len() - 1 - more][1].clone(), &after),
            Statement::Continue => self.jump(&self.loops[self.loops.len() - 1][0].clone(), &after),
            Statement::Return => self.end("ret void".into(), &after),
        }
    }

    fn together(&mut self, program: &[Collective]) {
        for collective in program {
            match collective {
                Collective::Each(statements) => self.sequence(statements),
                Collective::Exchange { to, value, distance } => {
                    let (value, [id, count]) = (self.value(value), self.linear("local"));
                    let local = self.define("call ptr @__resycl_local_memory()".into());
                    let other = self.define(format!("add i32 {id}, {distance}"));
                    let other = self.define(format!("urem i32 {other}, {count}"));
                    let [own, other] = [id, other].map(|index| self.element(&local, &index));
                    self.line(format!("store i32 {value}, ptr {own}\ncall void @__resycl_group_barrier()"));
                    let received = self.define(format!("load i32, ptr {other}"));
                    self.assign(*to, &received);
                    self.line("call void @__resycl_group_barrier()".into());
                }
                Collective::Shuffle { to, value, from } => {
                    let (value, from, [_, count]) = (self.value(value), self.value(from), self.linear("local"));
                    let [id, full] =
                        ["id", "size"].map(|what| self.define(format!("call i32 @__resycl_sub_group_{what}()")));
                    let before = self.define(format!("mul i32 {id}, {full}"));
                    let left = self.define(format!("sub i32 {count}, {before}"));
                    let size = self.define(format!("call i32 @llvm.umin.i32(i32 {left}, i32 {full})"));
                    let lane = self.define(format!("urem i32 {from}, {size}"));
                    let received = self.define(format!("call i32 @__resycl_shuffle_32(i32 {value}, i32 {lane})"));
                    self.assign(*to, &received);
                }
                Collective::Ballot { to, condition } => {
                    let condition = self.condition(condition);
                    let bits = self.define(format!("call i64 @__resycl_ballot(i1 {condition})"));
                    let high = self.define(format!("lshr i64 {bits}, 32"));
                    let folded = self.define(format!("xor i64 {bits}, {high}"));
                    let narrow = self.define(format!("trunc i64 {folded} to i32"));
                    self.assign(*to, &narrow);
                }
                Collective::If(condition, body) => self.choice(condition, |this| this.together(body), &[]),
                Collective::Loop { count, body } => self.repeat(count, |this, _| this.together(body)),
            }
        }
    }
}
