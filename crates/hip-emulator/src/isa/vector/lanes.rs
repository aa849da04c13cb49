//! Makes an operation on whole waves from a function on one lane. Its Rust types say what its operands are.

use crate::wave::{MAX_LANES, Plane, join};
use half::f16;

pub const MAX_SOURCES: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    /// One bit of a scalar register for each lane.
    Mask,
    Int16,
    Int32,
    Int64,
    F16,
    F32,
    F64,
}

impl Type {
    pub fn bits(self) -> u32 {
        match self {
            Self::Int16 | Self::F16 => 16,
            Self::Mask | Self::Int32 | Self::F32 => 32,
            Self::Int64 | Self::F64 => 64,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }
}

/// The low and high words of each source.
pub type Inputs<'a> = [[&'a Plane; 2]; MAX_SOURCES];

pub struct Output {
    pub value: [Plane; 2],
    /// All ones or all zeros.
    pub flags: Plane,
}

/// Computes so many lanes.
type Apply = Box<dyn Fn(&Inputs, &mut Output, usize) + Send + Sync>;

pub struct Operation {
    pub sources: Vec<Type>,
    pub value: Option<Type>,
    pub has_flag: bool,
    pub apply: Apply,
}

pub trait Lane: Copy + PartialOrd + 'static {
    const TYPE: Type;
    fn from_raw(bits: u64) -> Self;
    fn raw(self) -> u64;
}

macro_rules! lane_types {
    ($($rust:ty: $ty:ident as $bits:ty),*) => {$(
        impl Lane for $rust {
            const TYPE: Type = Type::$ty;

            fn from_raw(bits: u64) -> Self {
                Self::from_le_bytes((bits as $bits).to_le_bytes())
            }

            fn raw(self) -> u64 {
                <$bits>::from_le_bytes(self.to_le_bytes()).into()
            }
        }
    )*};
}

lane_types!(
    u16: Int16 as u16, i16: Int16 as u16, f16: F16 as u16, u32: Int32 as u32, i32: Int32 as u32, f32: F32 as u32,
    u64: Int64 as u64, i64: Int64 as u64, f64: F64 as u64
);

pub trait Argument {
    const TYPE: Type;
    fn read(planes: [&Plane; 2], lane: usize) -> Self;
}

impl<T: Lane> Argument for T {
    const TYPE: Type = T::TYPE;

    fn read([low, high]: [&Plane; 2], lane: usize) -> Self {
        T::from_raw(join(low[lane], high[lane]))
    }
}

impl Argument for bool {
    const TYPE: Type = Type::Mask;

    fn read([low, _]: [&Plane; 2], lane: usize) -> Self {
        low[lane] != 0
    }
}

/// A value, a flag or both.
pub trait Outcome {
    const VALUE: Option<Type>;
    const HAS_FLAG: bool;
    fn write(self, output: &mut Output, lane: usize);
}

impl<T: Lane> Outcome for T {
    const VALUE: Option<Type> = Some(T::TYPE);
    const HAS_FLAG: bool = false;

    fn write(self, output: &mut Output, lane: usize) {
        output.value[0][lane] = self.raw() as u32;
        if size_of::<T>() == 8 {
            output.value[1][lane] = (self.raw() >> 32) as u32;
        }
    }
}

impl Outcome for bool {
    const VALUE: Option<Type> = None;
    const HAS_FLAG: bool = true;

    fn write(self, output: &mut Output, lane: usize) {
        output.flags[lane] = u32::from(self).wrapping_neg();
    }
}

impl<T: Lane> Outcome for (T, bool) {
    const VALUE: Option<Type> = Some(T::TYPE);
    const HAS_FLAG: bool = true;

    fn write(self, output: &mut Output, lane: usize) {
        self.0.write(output, lane);
        self.1.write(output, lane);
    }
}

pub trait LaneFunction<Arguments> {
    fn into_operation(self) -> Operation;
}

macro_rules! lane_function {
    ($($argument:ident $index:literal),*) => {
        impl<Function, R: Outcome, $($argument: Argument),*> LaneFunction<($($argument,)*)> for Function
        where
            Function: Fn($($argument),*) -> R + Send + Sync + 'static,
        {
            fn into_operation(self) -> Operation {
                let apply = move |inputs: &Inputs, output: &mut Output, count: usize| {
                    for lane in 0..count.min(MAX_LANES) {
                        self($($argument::read(inputs[$index], lane)),*).write(output, lane);
                    }
                };
                let sources = vec![$($argument::TYPE),*];
                Operation { sources, value: R::VALUE, has_flag: R::HAS_FLAG, apply: Box::new(apply) }
            }
        }
    };
}

lane_function!(A 0);
lane_function!(A 0, B 1);
lane_function!(A 0, B 1, C 2);
lane_function!(A 0, B 1, C 2, D 3);

pub fn each<Arguments>(function: impl LaneFunction<Arguments>) -> Operation {
    function.into_operation()
}

/// `cmp_RELATION` or `cmpx_RELATION`.
pub fn comparison<T: Lane>(stem: &str) -> Option<Operation> {
    let relation = crate::isa::relation(stem.strip_prefix("cmp_").or(stem.strip_prefix("cmpx_"))?)?;
    Some(each(move |a: T, b: T| crate::isa::holds(relation, a, b)))
}
