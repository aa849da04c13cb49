//! The builtins that this target sees, and those that its stages use to speak to each other.

use resycl_ir::{Builder, Module, Place, Type, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    GlobalId(usize),
    GlobalSize(usize),
    LocalId(usize),
    LocalSize(usize),
    GroupId(usize),
    GroupCount(usize),
    GroupBarrier,
    SubGroupBarrier,
    SubGroupSize,
    SubGroupId,
    Lane,
    Shuffle,
    Ballot,
    LocalMemory,
    MemoryKind,
    Printf,
    AssertFail,
    /// `ptr ()`: the memory that belongs to the running vector of work-items.
    VectorState,
    /// `i64 (i64 first)`: `first` plus the lane. The active lanes do not span a multiple of `ID_SEGMENT`.
    Sequence,
    /// `ptr (i64 bytes)`: a variable that all lanes share.
    SharedVariable,
    /// `T (T value, i64 stride)`: `value`, which probably grows by `stride` from lane to lane.
    ExpectStride,
}

impl Builtin {
    /// The builtin that an instruction calls.
    pub fn called_by(instruction: Value) -> Option<Self> {
        let name = instruction.callee()?.name();
        let axis = || instruction.operand(0).as_u64().filter(|&axis| axis < 3).map(|axis| axis as usize);
        Some(match name.strip_prefix("__resycl_").unwrap_or(&name).split('.').next()? {
            "__assert_fail" => Self::AssertFail,
            _ if !name.starts_with("__resycl_") => return None,
            "global_id" => Self::GlobalId(axis()?),
            "global_size" => Self::GlobalSize(axis()?),
            "local_id" => Self::LocalId(axis()?),
            "local_size" => Self::LocalSize(axis()?),
            "group_id" => Self::GroupId(axis()?),
            "group_count" => Self::GroupCount(axis()?),
            "group_barrier" => Self::GroupBarrier,
            "sub_group_barrier" => Self::SubGroupBarrier,
            "sub_group_size" => Self::SubGroupSize,
            "sub_group_id" => Self::SubGroupId,
            "lane" => Self::Lane,
            "shuffle_32" | "shuffle_64" => Self::Shuffle,
            "ballot" => Self::Ballot,
            "local_memory" => Self::LocalMemory,
            "memory_kind" => Self::MemoryKind,
            "printf" => Self::Printf,
            "vector_state" => Self::VectorState,
            "sequence" => Self::Sequence,
            "shared_variable" => Self::SharedVariable,
            "expect_stride" => Self::ExpectStride,
            _ => return None,
        })
    }

    pub fn calls_in(function: Value<'_>) -> Vec<(Self, Value<'_>)> {
        function.instructions().into_iter().filter_map(|call| Some((Self::called_by(call)?, call))).collect()
    }

    /// Whether the result depends only on which work-item runs.
    pub fn is_position(self) -> bool {
        use Builtin::*;
        matches!(self, GlobalId(_) | LocalId(_) | GroupId(_) | SubGroupId | Lane | VectorState)
    }

    /// Whether a kernel can tell from it which work-items form a sub-group.
    pub fn observes_sub_groups(self) -> bool {
        use Builtin::*;
        matches!(self, SubGroupBarrier | SubGroupSize | SubGroupId | Lane | Shuffle | Ballot)
    }

    /// Tells LLVM what it may do with calls to this builtin.
    pub fn describe(self, function: Value) {
        let no_memory = function.context().int_attribute("memory", 0);
        function.add_function_attributes(&["nounwind", "willreturn", "nofree"]);
        if self.is_position() {
            function.add_function_attributes(&["speculatable", "nosync"]);
            function.add_attribute(Place::Return, function.context().attribute("noundef"));
        } else {
            function.add_function_attributes(&["convergent"]);
        }
        if self.is_position() || matches!(self, Self::Shuffle | Self::Ballot) {
            function.add_attribute(Place::Function, no_memory);
        }
    }
}

/// Builds calls to the builtins that the stages add.
pub struct Markers<'a, 'c> {
    pub module: &'a Module<'c>,
    pub builder: &'a Builder<'c>,
}

impl<'c> Markers<'_, 'c> {
    fn call(&self, name: &str, result: Type<'c>, arguments: &[Value<'c>]) -> Value<'c> {
        let parameters: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
        let function = self.module.declare_function(&format!("__resycl_{name}"), result.function(&parameters));
        self.builder.call(function, arguments)
    }

    pub fn lane(&self) -> Value<'c> {
        let context = self.module.context();
        self.builder.zext(self.call("lane", context.i32(), &[]), context.i64())
    }

    pub fn vector_state(&self) -> Value<'c> {
        self.call("vector_state", self.module.context().pointer(0), &[])
    }

    pub fn sequence(&self, first: Value<'c>) -> Value<'c> {
        self.call("sequence", first.ty(), &[first])
    }

    pub fn shared_variable(&self, bytes: u64) -> Value<'c> {
        let context = self.module.context();
        self.call("shared_variable", context.pointer(0), &[context.const_i64(bytes as i64)])
    }

    pub fn expect_stride(&self, value: Value<'c>, stride: i64) -> Value<'c> {
        let stride = self.module.context().const_i64(stride);
        self.call(&format!("expect_stride.{}", value.ty()), value.ty(), &[value, stride])
    }

    pub fn group_barrier(&self) {
        self.call("group_barrier", self.module.context().void(), &[]);
    }

    pub fn sub_group_barrier(&self) {
        self.call("sub_group_barrier", self.module.context().void(), &[]);
    }
}

/// The name, without type suffixes, of the intrinsic that an instruction calls.
pub fn intrinsic_called_by(instruction: Value) -> Option<String> {
    instruction.callee()?.intrinsic_name()
}

/// Whether this is a call whose result depends on its arguments alone, and that does nothing else.
pub fn is_pure_call(instruction: Value) -> bool {
    let touches_no_memory =
        |callee: Value| callee.attribute(Place::Function, "memory").is_some_and(|memory| memory.int_value() == Some(0));
    instruction.callee().is_some_and(touches_no_memory) && Builtin::called_by(instruction).is_none()
}
