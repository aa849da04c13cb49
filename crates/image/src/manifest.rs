//! The metadata of a container: a source file's kernels, and the images built from them.

use crate::{Digest, Target};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// Absent from the containers that a link or a first-use compilation makes: they only add images to other units.
    pub unit: Option<Unit>,
    pub images: Vec<Image>,
}

/// A checksummed range of a container's payload.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blob {
    pub offset: u64,
    pub size: u64,
    pub digest: Digest,
}

/// The device code of one source file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    /// A digest of the unit's content. Two loaded units with the same id differ only in their host addresses.
    pub id: Digest,
    pub source: String,
    pub kernels: Vec<Kernel>,
    /// Host variables that device code uses, in the order of [`crate::host_abi::UnitRecord::variables`].
    pub variables: Vec<Variable>,
    /// Mangled `SYCL_EXTERNAL` functions used but not defined, in the order of the record's `imports`.
    pub imports: Vec<String>,
    pub exports: Vec<String>,
    pub ir: Vec<DeviceIr>,
    pub options: CodeOptions,
    /// The targets named at `-c`, for which a link finishes the kernels that cross files.
    pub targets: Vec<Target>,
}

impl Unit {
    pub fn content_digest(&self) -> Digest {
        Digest::of(&serde_json::to_vec(self).expect("a unit is plain data"))
    }
}

/// Device code as unoptimised LLVM bitcode.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeviceIr {
    /// `None` for portable IR. Otherwise the source was parsed for this target, and the IR serves no other.
    pub target: Option<Target>,
    pub blob: Blob,
    /// Kernel indices, each with a required sub-group size that holds for this IR but not for the unit's others.
    pub sub_group_sizes: Vec<(u32, u32)>,
}

/// The flags of a compilation that still matter when its kernels are lowered.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CodeOptions {
    /// An explicit `-O0`.
    pub unoptimised: bool,
    /// `-ffast-math` or its kin: math functions may be approximate.
    pub fast_math: bool,
    /// `-ffp-contract=off`: no multiply and add may be fused.
    pub no_contraction: bool,
    /// `-g` without optimisation.
    pub debuggable: bool,
    pub sanitizes_addresses: bool,
    /// Any check of `-fsanitize=undefined`.
    pub sanitizes_behaviour: bool,
    pub checks_barriers: bool,
}

impl CodeOptions {
    /// Whether kernels follow [`crate::stepwise_abi`] on this target.
    pub fn is_stepwise_on(&self, target: &Target) -> bool {
        matches!(target, Target::Cpu(_))
            && (self.debuggable || self.sanitizes_addresses || self.sanitizes_behaviour || self.checks_barriers)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Kernel {
    /// The demangled kernel name, for people.
    pub name: String,
    /// `typeid(kernel_key<Name, Launch>).name()`: the same in every parse of the file.
    pub key: String,
    /// Present when the user named the kernel with a type that other files can also spell.
    pub shared_name: Option<SharedName>,
    pub kind: KernelKind,
    pub closure_size: u32,
    pub closure_align: u32,
    pub attributes: KernelAttributes,
    /// Kernels of one batch are compiled together when any of them is first used.
    pub batch: u32,
    /// Whether the kernel reaches one of the unit's imports.
    pub crosses_files: bool,
}

/// A program may give each name to one function object type only.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SharedName {
    pub name: String,
    pub function_object: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum KernelKind {
    /// Runs once.
    #[default]
    SingleTask,
    /// Runs once for each point of a range, grouped as the back end likes. It has no group builtins.
    Range,
    /// Runs in work-groups of a size that the launch gives.
    NdRange,
}

/// Sizes are in SYCL's order, one for each argument that the user wrote.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct KernelAttributes {
    pub required_group_size: Option<Vec<u64>>,
    pub group_size_hint: Option<Vec<u64>>,
    pub required_sub_group_size: Option<u32>,
    /// The `sycl::aspect` values named by `device_has`.
    pub required_aspects: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub symbol: String,
    pub kind: VariableKind,
    pub size: u64,
    pub align: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum VariableKind {
    /// A `device_global` object. Each device and context has a copy, which starts as the host object's bytes.
    DeviceGlobal,
    /// A `specialization_id` object, which holds only its default value.
    SpecializationConstant,
}

/// Machine code for some kernels of one unit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub target: Target,
    pub unit: Digest,
    /// The other units whose functions were linked in. The image is stale unless the imports still lead to them.
    pub linked_with: Vec<Digest>,
    pub kernels: Vec<CompiledKernel>,
    pub blob: Blob,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CompiledKernel {
    /// Its place in [`Unit::kernels`].
    pub index: u32,
    pub symbol: String,
    /// Why the target cannot run the kernel. The image then has no code for it.
    pub unsupported: Option<String>,
    pub arguments: ArgumentLayout,
    /// Local memory that the kernel uses below that of its local accessors. A launch provides the sum.
    pub static_local_bytes: u32,
    pub sub_group_size: u32,
    pub cpu: Option<crate::cpu_abi::KernelLayout>,
    pub stepwise: Option<crate::stepwise_abi::KernelLayout>,
    #[serde(default)]
    pub gpu: Option<crate::gpu_abi::KernelLayout>,
    /// Only in general code that was compiled on first use, and that has something to gain.
    #[serde(default)]
    pub prospects: Option<crate::specialisation::Prospects>,
    /// In a variant: the global size on axis 0, if it assumes one.
    #[serde(default)]
    pub row_length: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spirv: Option<crate::spirv_abi::KernelLayout>,
}

/// A kernel's one argument: the closure's bytes, followed by the values that the runtime binds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ArgumentLayout {
    pub size: u32,
    pub align: u32,
    pub bindings: Vec<Binding>,
}

/// Puts a device global's device address, or a specialization constant's value, among a kernel's arguments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    pub offset: u32,
    /// The image's own unit or one that it is linked with.
    pub unit: Digest,
    /// A place in that unit's [`Unit::variables`].
    pub variable: u32,
}
