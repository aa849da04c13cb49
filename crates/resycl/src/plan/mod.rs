//! The command line as one typed plan. Making a plan touches no file, and does not depend on the order of the flags
//! or on `-c`, beyond the stage itself.

mod clang_flags;
mod describe;
mod parser;
pub mod response_files;
mod targets;
#[cfg(test)]
mod tests;

pub use targets::{Device, DeviceTarget};

use resycl_compiler::{CodeSplit, LibraryPaths};
use resycl_image::{CodeOptions, Target};
use std::path::{Path, PathBuf};

/// Where the build stops. Of several, the earliest wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// `-M` or `-MM`.
    Dependencies,
    Preprocess,
    Syntax,
    Assembly,
    Object,
    /// `-fsycl-link`: an object with only what a link by Resycl would add.
    DeviceLink,
    #[default]
    Link,
}

impl Stage {
    /// What stops clang there, for one source.
    pub fn clang_flag(self) -> &'static str {
        match self {
            Self::Dependencies | Self::Preprocess => "-E",
            Self::Syntax => "-fsyntax-only",
            Self::Assembly => "-S",
            Self::Object | Self::DeviceLink | Self::Link => "-c",
        }
    }
}

/// A flag that is clang's business, with its value if that is a separate word.
#[derive(Clone, Debug, PartialEq)]
pub struct Flag {
    pub name: String,
    pub value: Option<String>,
}

impl Flag {
    pub fn group(words: &[String]) -> impl Iterator<Item = Self> {
        let mut words = words.iter().cloned();
        std::iter::from_fn(move || {
            let name = words.next()?;
            Some(Self { value: clang_flags::takes_separate_value(&name).then(|| words.next()).flatten(), name })
        })
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.name.as_str()).chain(self.value.as_deref())
    }

    /// The value of an option such as `-I`, joined or separate.
    pub fn value_of(&self, option: &str) -> Option<&str> {
        match &self.value {
            Some(value) => (self.name == option).then_some(value),
            None => self.name.strip_prefix(option),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// `-` is standard input.
    pub path: String,
    /// As `-x` spells it.
    pub language: String,
}

impl Source {
    pub fn is_cpp(&self) -> bool {
        matches!(self.language.as_str(), "c++" | "c++-cpp-output")
    }

    /// The name in the current folder that clang gives to this source's output.
    pub fn default_output(&self, extension: &str) -> PathBuf {
        Path::new(Path::new(&self.path).file_name().unwrap_or_default()).with_extension(extension)
    }
}

/// What the linker sees in order.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Source(Source),
    File(String),
    LinkerFlag(Flag),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DependencyOptions {
    pub wanted: bool,
    pub skip_system_headers: bool,
    pub file: Option<PathBuf>,
    /// Already quoted for make.
    pub targets: Vec<String>,
    pub phony_targets: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    pub sycl: bool,
    pub stage: Stage,
    pub inputs: Vec<Input>,
    pub output: Option<PathBuf>,
    pub flags: Vec<Flag>,
    pub dependencies: DependencyOptions,
    /// Sorted, and never empty.
    pub targets: Vec<DeviceTarget>,
    pub code_options: CodeOptions,
    pub code_split: CodeSplit,
    pub libraries: LibraryPaths,
    pub device_only: bool,
    pub host_compiler: Option<String>,
    pub host_compiler_options: Vec<String>,
    pub static_runtime: bool,
    pub no_runtime: bool,
    /// `-###`.
    pub print_only: bool,
    pub warnings: Vec<String>,
    /// The command line without Resycl's own flags, for when clang does everything.
    pub plain_arguments: Vec<String>,
}

impl Plan {
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.inputs.iter().filter_map(|input| if let Input::Source(source) = input { Some(source) } else { None })
    }

    pub fn has_flag(&self, name: &str) -> bool {
        self.flags.iter().any(|flag| flag.name == name)
    }

    pub fn flag_words(&self) -> impl Iterator<Item = &str> {
        self.flags.iter().flat_map(Flag::words)
    }

    /// The targets that get images ahead of time.
    pub fn image_targets(&self) -> Vec<Target> {
        self.targets.iter().flat_map(|target| target.device.image_targets()).collect()
    }
}
