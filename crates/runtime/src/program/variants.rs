//! Compiling a kernel again for what its launches have in common, once it has done enough work to repay that.

use crate::backend::{Function, Shape};
use crate::error::{Error, ErrorCode, Result};
use parking_lot::Mutex;
use resycl_image::cpu_abi::ID_SEGMENT;
use resycl_image::specialisation::{Facts, Pointer, Prospects, Scalar};
use smallvec::SmallVec;
use std::cell::LazyCell;
use std::ops::Range;
use std::sync::Arc;

const VARIABLE: &str = "RESYCL_SPECIALISE";
/// For each kernel and device. Later launches that suit none of them run the general code.
const MAX_VARIANTS: usize = 4;
/// In instructions: a few milliseconds on a CPU.
const WORK_PER_COMPUTE_UNIT: u64 = 1 << 26;

/// Gives nothing if the variant cannot stand in for the general code.
pub type Compile = Box<dyn Fn(&Facts) -> Option<Arc<dyn Function>> + Send + Sync>;

/// The addresses that a pointer may reach, if they are known.
pub type Extents<'a> = &'a dyn Fn(usize) -> Option<Range<usize>>;

pub struct Variants {
    prospects: Prospects,
    /// The work after which launches deserve a variant.
    threshold: u64,
    compile: Compile,
    history: Mutex<History>,
}

#[derive(Default)]
struct History {
    compiled: Vec<(Facts, Option<Arc<dyn Function>>)>,
    group_size: [u64; 3],
    /// For each scalar, the one value that it has had since the work-group size last changed.
    steady: Vec<Option<u64>>,
    /// What the general code has done since the last compilation.
    work: u64,
}

fn read(arguments: &[u8], offset: u32, bytes: u32) -> u64 {
    arguments[offset as usize..][..bytes as usize].iter().rfold(0, |value, &byte| value << 8 | u64::from(byte))
}

fn are_separate(pointers: &[Pointer], arguments: &[u8], extents: Extents) -> bool {
    let extent = |pointer: &Pointer| match read(arguments, pointer.offset, size_of::<usize>() as u32) {
        0 => Some(0..0),
        address => extents(address as usize),
    };
    let Some(extents) = pointers.iter().map(extent).collect::<Option<SmallVec<[_; 8]>>>() else { return false };
    let overlap = |a: usize, b: usize| extents[a].start < extents[b].end && extents[b].start < extents[a].end;
    let mut written = (0..pointers.len()).filter(|&index| pointers[index].is_written);
    written.all(|own| (0..pointers.len()).all(|other| other == own || !overlap(own, other)))
}

impl Variants {
    /// Gives nothing if the user has turned variants off.
    pub fn new(prospects: Prospects, compute_units: u64, compile: Compile) -> Result<Option<Self>> {
        let threshold = match &*std::env::var_os(VARIABLE).unwrap_or_default().to_string_lossy() {
            "" => compute_units * WORK_PER_COMPUTE_UNIT,
            "always" => 0,
            "never" => return Ok(None),
            other => {
                return Err(Error::new(
                    ErrorCode::Invalid,
                    format!("{VARIABLE} is {other:?}; set it to always or never, or unset it"),
                ));
            }
        };
        Ok(Some(Self { prospects, threshold, compile, history: Mutex::default() }))
    }

    /// The variant that suits a launch, if there is one or it is time to make one.
    pub fn choose(&self, shape: &Shape, arguments: &[u8], extents: Extents) -> Option<Arc<dyn Function>> {
        // Beyond this, which work-group sizes a CPU's code can run depends on its number of lanes.
        if shape.global_size[0] > ID_SEGMENT {
            return None;
        }
        let value_of = |scalar: &Scalar| read(arguments, scalar.offset, scalar.bytes);
        let separate = LazyCell::new(|| are_separate(&self.prospects.pointers, arguments, extents));
        let hold = |facts: &Facts| {
            facts.group_size.is_none_or(|size| size == shape.local_size)
                && facts.row_length.is_none_or(|length| length == shape.global_size[0])
                && facts.scalars.iter().all(|(scalar, value)| value_of(scalar) == *value)
                && (facts.separate_pointers.is_empty() || *separate)
        };
        // A variant may need more registers than the general code.
        let fits = |function: &Arc<dyn Function>| shape.local_size.iter().product::<u64>() <= function.max_group_size();
        let history = &mut *self.history.lock();
        if let Some((_, function)) = history.compiled.iter().find(|(facts, _)| hold(facts)) {
            return function.clone().filter(fits);
        }
        let scalars = &self.prospects.scalars;
        if std::mem::replace(&mut history.group_size, shape.local_size) != shape.local_size {
            history.steady.clear();
            history.steady.extend(scalars.iter().map(|scalar| Some(value_of(scalar))));
        }
        for (steady, scalar) in history.steady.iter_mut().zip(scalars) {
            *steady = steady.filter(|&value| value == value_of(scalar) && value <= scalar.limit);
        }
        let work = self.prospects.cost.saturating_mul(shape.global_size.iter().product());
        history.work = history.work.saturating_add(work);
        if history.work < self.threshold || history.compiled.len() == MAX_VARIANTS {
            return None;
        }
        let facts = Facts {
            group_size: self.prospects.group_size.then_some(shape.local_size),
            row_length: Some(shape.global_size[0]).filter(|&length| length <= self.prospects.short_row),
            scalars: scalars
                .iter()
                .zip(&history.steady)
                .filter_map(|(&scalar, &value)| Some((scalar, value?)))
                .collect(),
            separate_pointers: if *separate { self.prospects.pointers.clone() } else { Vec::new() },
        };
        history.work = 0;
        if facts == Facts::default() {
            return None;
        }
        let function = (self.compile)(&facts);
        history.compiled.push((facts, function.clone()));
        function.filter(fits)
    }
}
