//! Runs clang's front end on a source file, with kernel attributes respelled and the SYCL header from its cache.

mod header_cache;
mod pass;

pub use pass::Pass;

use crate::installation::Installation;
use crate::plan::{Flag, Plan, Source};
use crate::process::{self, Finished};
use crate::{depfile, source};
use anyhow::{Context, Result};
use header_cache::CachedHeader;
use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub enum Product {
    Preprocessed,
    Nothing,
    Bitcode,
}

#[derive(Clone, Copy)]
pub struct Frontend<'a> {
    pub plan: &'a Plan,
    pub installation: &'a Installation,
    pub source: &'a Source,
    pub scratch: &'a Path,
}

pub struct Parsed {
    pub clang: Finished,
    /// Empty if clang failed.
    pub product: Vec<u8>,
    /// Every file that was read, starting with the source.
    pub files: Vec<PathBuf>,
    pub mentions_device_macro: bool,
    pub mentions_device_copyable: bool,
}

/// What the user's files have been seen to hold.
#[derive(Default)]
struct Scan {
    seen: HashSet<PathBuf>,
    /// By real path.
    respelled: HashSet<PathBuf>,
    remap_flags: Vec<OsString>,
    device_macro: bool,
    device_copyable: bool,
}

impl Scan {
    fn add(&mut self, file: &Path, folder: &Path) -> Result<()> {
        // One that cannot be read is for clang to report.
        let Some(text) = self.seen.insert(file.into()).then(|| std::fs::read(file).ok()).flatten() else {
            return Ok(());
        };
        self.device_macro |= source::mentions_device_macro(&text);
        self.device_copyable |= source::mentions_device_copyable(&text);
        self.respell(file, &text, folder)
    }

    fn respell(&mut self, file: &Path, text: &[u8], folder: &Path) -> Result<()> {
        if let Some(respelled) = source::attributes::respell(text)
            && self.respelled.insert(file.canonicalize()?)
        {
            let copy = folder.join(format!("respelled-{}", self.respelled.len()));
            std::fs::write(&copy, respelled)?;
            let mapping = [file.as_os_str(), copy.as_os_str()].join(";".as_ref());
            self.remap_flags.extend(["-Wno-gcc-compat", "-Xclang", "-remap-file", "-Xclang"].map(Into::into));
            self.remap_flags.push(mapping);
        }
        Ok(())
    }
}

impl Frontend<'_> {
    /// Clang's messages are left for the caller to show.
    pub fn parse(&self, pass: Pass, product: Product, extra_arguments: &[OsString]) -> Result<Parsed> {
        let folder = tempfile::tempdir_in(self.scratch).context("cannot make a temporary folder")?;
        let (product_path, depfile_path) = (folder.path().join("product"), folder.path().join("depfile"));
        let flags = pass.user_flags(&self.plan.flags);
        let source_path = Path::new(&self.source.path);
        let mut cached_header = match product {
            Product::Preprocessed => None,
            _ => CachedHeader::for_source(self.installation, pass, &flags, source_path),
        };
        let mut scan = Scan::default();
        scan.add(source_path, folder.path())?;
        scan.device_macro |= flags
            .iter()
            .flat_map(Flag::words)
            .any(|word| source::mentions_device_macro(word.trim_start_matches("-D").as_bytes()));
        if product != Product::Preprocessed {
            let folders = flags.iter().filter_map(|flag| flag.value_of("-I").or_else(|| flag.value_of("-iquote")));
            let folders: Vec<&Path> =
                folders.map(Path::new).filter(|folder| *folder != self.installation.headers).collect();
            source::includes::visit_likely(source_path, &folders, |file, text| {
                scan.respell(file, text, folder.path())
            })?;
        }

        // Only a parse tells for sure which headers are included. If another needs respelling, it takes a second.
        loop {
            let mut arguments: Vec<OsString> = flags.iter().flat_map(Flag::words).map(Into::into).collect();
            arguments.extend(product.flags().iter().map(Into::into));
            arguments
                .extend(cached_header.iter().flat_map(|header| ["-include-pch".into(), header.path.clone().into()]));
            arguments.extend(extra_arguments.iter().chain(&scan.remap_flags).cloned());
            arguments.extend(["-MD", "-MT", "product", "-MF"].map(Into::into));
            arguments.extend([depfile_path.clone().into(), "-o".into(), product_path.clone().into()]);
            arguments.extend(["-x", &self.source.language, &self.source.path].map(Into::into));
            let clang = process::capture(&mut pass.command(self.installation, &arguments)?)?;
            if let Some(header) = cached_header.take_if(|header| header.may_have_caused(&clang)) {
                header.discard();
                continue;
            }

            let mut files = vec![source_path.to_owned()];
            files.extend(depfile::prerequisites(&std::fs::read_to_string(&depfile_path).unwrap_or_default()));
            let remap_count = scan.remap_flags.len();
            let is_cached = |file: &Path| cached_header.as_ref().is_some_and(|header| header.holds(file));
            files.retain(|file| !file.starts_with(self.scratch) && !header_cache::is_cache_source(file));
            for file in files.iter().filter(|file| !self.installation.owns(file) && !is_cached(file)) {
                scan.add(file, folder.path())?;
            }
            // Preprocessed text is respelled when it is compiled.
            if scan.remap_flags.len() == remap_count || product == Product::Preprocessed {
                return Ok(Parsed {
                    product: std::fs::read(&product_path).unwrap_or_default(),
                    clang,
                    files,
                    mentions_device_macro: scan.device_macro,
                    mentions_device_copyable: scan.device_copyable,
                });
            }
        }
    }
}

impl Product {
    fn flags(self) -> &'static [&'static str] {
        match self {
            Self::Preprocessed => &["-E"],
            Self::Nothing => &["-fsyntax-only"],
            Self::Bitcode => &["-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes"],
        }
    }
}
