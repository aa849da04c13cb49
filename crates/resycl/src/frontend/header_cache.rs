//! The cache of precompiled `<sycl/sycl.hpp>`.
//!
//! An entry is keyed on the flags that can affect the header. A project's own include folders and macros are left out,
//! so that all projects share it; each use checks instead that they shadow none of its files and identifiers. Whenever
//! the cache cannot serve, clang just reads the header.

use super::Pass;
use crate::depfile;
use crate::installation::Installation;
use crate::plan::Flag;
use crate::process::{self, Finished};
use crate::source::preamble::{self, SearchPaths};
use crate::source::{lexer, mentions_device_macro};
use anyhow::{Context, Result, ensure};
use resycl_image::{Digest, Hasher, cache};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::File;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

const SOURCE: &str = "sycl/detail/precompiled.hpp";
/// An entry takes about 20 MB.
const MAX_BYTES: u64 = 512 << 20;

pub struct CachedHeader {
    pub path: PathBuf,
    record: Record,
}

#[derive(Serialize, Deserialize)]
struct Record {
    precompiled: Stamp,
    inputs: Vec<(PathBuf, Stamp)>,
    search_folders: Vec<PathBuf>,
    /// The inputs as `#include` spells them.
    include_names: Vec<PathBuf>,
    /// Sorted hashes of every identifier in the inputs.
    identifiers: Vec<u32>,
}

/// Size, and the seconds and nanoseconds of the last change, which no program can set back.
type Stamp = (u64, i64, i64);

fn stamp(path: &Path) -> std::io::Result<Stamp> {
    path.metadata().map(|metadata| (metadata.size(), metadata.ctime(), metadata.ctime_nsec()))
}

fn identifier_hash(name: &[u8]) -> u32 {
    Digest::of(name).0 as u32
}

pub fn is_cache_source(file: &Path) -> bool {
    file.ends_with(SOURCE)
}

/// The user's flags, by how they bear on the header.
#[derive(Default)]
struct SortedFlags {
    keyed: Vec<OsString>,
    paths: SearchPaths,
    macros: Vec<String>,
}

impl SortedFlags {
    fn new(flags: &[Flag]) -> Option<Self> {
        let mut sorted = Self::default();
        let mut system_folders = Vec::new();
        for flag in flags {
            let starts_with_any = |prefixes: &[&str]| prefixes.iter().any(|prefix| flag.name.starts_with(prefix));
            let definition = flag.value_of("-D").or_else(|| flag.value_of("-U"));
            let name = definition.and_then(|definition| definition.split(['=', '(']).next());
            if starts_with_any(&["-include", "--include", "-imacros", "--imacros", "-save-temps", "-fmodule", "-Wp,"]) {
                return None;
            } else if let Some(name) = name {
                if name == "NDEBUG" || name.starts_with('_') || name.starts_with("SYCL_SIMPLE_") {
                    sorted.keyed.extend(flag.words().map(Into::into));
                } else {
                    sorted.macros.push(name.into());
                }
            } else if let Some(folder) = flag.value_of("-I") {
                sorted.paths.angled.push(folder.into());
            } else if let Some(folder) = flag.value_of("-isystem") {
                system_folders.push(folder.into());
            } else if let Some(folder) = flag.value_of("-iquote") {
                sorted.paths.quoted.push(folder.into());
            } else if flag.name.ends_with("deprecated") || !starts_with_any(&["-W", "-w", "-fdiagnostics-", "-ftime-"])
            {
                sorted.keyed.extend(flag.words().map(Into::into));
            }
        }
        sorted.paths.angled.extend(system_folders);
        Some(sorted)
    }
}

impl CachedHeader {
    pub fn for_source(installation: &Installation, pass: Pass, flags: &[Flag], source: &Path) -> Option<Self> {
        let flags = SortedFlags::new(flags)?;
        let macros = preamble::macros_before_sycl(source, &flags.paths, flags.macros, &flags.keyed)?;
        let header = Self::open_or_build(installation, pass, flags.keyed).ok()?;
        let is_used =
            |name: &String| header.record.identifiers.binary_search(&identifier_hash(name.as_bytes())).is_ok();
        let is_shadowed = flags.paths.angled.iter().any(|folder| header.record.is_shadowed_by(folder));
        (!macros.iter().any(is_used) && !is_shadowed).then_some(header)
    }

    pub fn holds(&self, file: &Path) -> bool {
        self.record.inputs.binary_search_by(|(input, _)| input.as_path().cmp(file)).is_ok()
    }

    /// Whether clang crashed or refused the entry, rather than finding fault with the source.
    pub fn may_have_caused(&self, clang: &Finished) -> bool {
        let signs = ["precompiled", "PCH file", "AST file", "Stack dump"];
        !clang.status.success()
            && (clang.status.code() != Some(1) || signs.iter().any(|sign| clang.text().contains(sign)))
    }

    pub fn discard(self) {
        remove_entry(&self.path);
    }

    fn open_or_build(installation: &Installation, pass: Pass, flags: Vec<OsString>) -> Result<Self> {
        let mut key = Hasher::default();
        key.field(format!("{:?}", (stamp(&installation.clang)?, &installation.clang, env!("CARGO_PKG_VERSION"))));
        key.field(format!("{:?}", (&flags, pass.sycl_flags(installation))));
        key.field(format!("{:?}", ["CPATH", "CPLUS_INCLUDE_PATH"].map(std::env::var_os)));
        if let Pass::Device(target) = pass {
            key.field(target.device.to_string());
        }
        let folder = cache::open("headers")?;
        let path = folder.join(format!("{}.pch", key.finish()));
        Self::open(&path).or_else(|_| {
            // A parallel build waits for one compiler to make the entry.
            let lock = File::create(path.with_extension("lock"))?;
            lock.lock()?;
            Self::open(&path).or_else(|_| {
                cache::trim(&folder, MAX_BYTES)?;
                Self::build(installation, pass, flags, &path)
            })
        })
    }

    fn open(path: &Path) -> Result<Self> {
        let record: Record = {
            let bytes = std::fs::read(path.with_extension("record"))?;
            let (digest, json) = bytes.split_first_chunk().context("cut short")?;
            ensure!(Digest::of(json).0.to_le_bytes() == *digest);
            serde_json::from_slice(json)?
        };
        ensure!(stamp(path)? == record.precompiled);
        ensure!(record.inputs.iter().all(|(input, recorded)| stamp(input).is_ok_and(|now| now == *recorded)));
        Ok(Self { path: path.into(), record })
    }

    fn build(installation: &Installation, pass: Pass, mut arguments: Vec<OsString>, path: &Path) -> Result<Self> {
        let depfile_path = path.with_extension("d");
        arguments.extend(["-v", "-w", "-fpch-instantiate-templates", "-MD", "-MT", "header", "-MF"].map(Into::into));
        arguments.extend([depfile_path.clone().into(), "-o".into(), path.into(), "-x".into(), "c++-header".into()]);
        arguments.push(installation.headers.join(SOURCE).into());
        let clang = process::capture(&mut pass.command(installation, &arguments)?)?;
        ensure!(clang.status.success());

        let messages = clang.text();
        let listed = messages.lines().skip_while(|line| !line.starts_with("#include <...>")).skip(1);
        let search_folders: Vec<PathBuf> = listed.map_while(|line| line.strip_prefix(' ')).map(Into::into).collect();
        let inputs = BTreeSet::from_iter(depfile::prerequisites(&std::fs::read_to_string(&depfile_path)?));
        let mut identifiers = std::collections::HashSet::new();
        let mut include_names = Vec::new();
        for input in &inputs {
            let text = std::fs::read(input)?;
            // Files in the cache are not scanned again.
            ensure!(installation.owns(input) || !mentions_device_macro(&text));
            identifiers.extend(
                lexer::tokens(&text).filter(lexer::Token::is_identifier).map(|token| identifier_hash(token.text)),
            );
            include_names
                .extend(search_folders.iter().filter_map(|folder| input.strip_prefix(folder).ok().map(Into::into)));
        }
        let record = Record {
            precompiled: stamp(path)?,
            inputs: inputs
                .into_iter()
                .map(|input| stamp(&input).map(|stamp| (input, stamp)))
                .collect::<Result<_, _>>()?,
            search_folders: search_folders.iter().map(|folder| folder.canonicalize()).collect::<Result<_, _>>()?,
            include_names,
            identifiers: BTreeSet::from_iter(identifiers).into_iter().collect(),
        };
        let json = serde_json::to_vec(&record)?;
        cache::write(&path.with_extension("record"), &[&Digest::of(&json).0.to_le_bytes(), &json[..]].concat())?;
        Ok(Self { path: path.into(), record })
    }
}

impl Record {
    fn is_shadowed_by(&self, folder: &Path) -> bool {
        let (Ok(real_path), Ok(entries)) = (folder.canonicalize(), folder.read_dir()) else { return false };
        let entries: BTreeSet<OsString> = entries.flatten().map(|entry| entry.file_name()).collect();
        let is_there =
            |name: &PathBuf| name.iter().next().is_some_and(|top| entries.contains(top)) && folder.join(name).is_file();
        !self.search_folders.contains(&real_path) && self.include_names.iter().any(is_there)
    }
}

fn remove_entry(path: &Path) {
    for extension in ["record", "pch", "d", "lock"] {
        let _ = std::fs::remove_file(path.with_extension(extension));
    }
}
