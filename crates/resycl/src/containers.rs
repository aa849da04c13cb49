//! Finds the device code in objects, archives, libraries and programs.

use anyhow::{Context, Result, bail};
use object::read::archive::ArchiveFile;
use object::{Object, ObjectSection};
use resycl_image::{Container, SECTION};
use std::path::{Path, PathBuf};

/// A file's containers, as bytes.
pub struct DeviceSections {
    path: PathBuf,
    bytes: Vec<u8>,
}

impl DeviceSections {
    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        collect(path, &mut bytes).with_context(|| format!("cannot read '{}'", path.display()))?;
        Ok(Self { path: path.into(), bytes })
    }

    /// Checks all of their code too.
    pub fn containers(&self) -> Result<Vec<Container<'_>>> {
        let read = || {
            let containers = Container::read_all(&self.bytes)?;
            containers.iter().try_for_each(Container::verify).map(|()| containers)
        };
        read().with_context(|| format!("cannot read '{}'", self.path.display()))
    }
}

/// Whether a file is an ELF file or an archive. A linker also takes scripts and bitcode.
pub fn is_object_or_archive(path: &Path) -> bool {
    let mut magic = [0; 4];
    let read = std::fs::File::open(path).and_then(|mut file| std::io::Read::read_exact(&mut file, &mut magic));
    read.is_ok() && [b"\x7fELF", b"!<ar", b"!<th"].contains(&&magic)
}

fn collect(path: &Path, sections: &mut Vec<u8>) -> Result<()> {
    // SAFETY: like the linker, this relies on nobody changing a build's files while it reads them.
    let data = unsafe { memmap2::Mmap::map(&std::fs::File::open(path)?) }?;
    if !is_object_or_archive(path) {
        bail!("it is not an ELF object, archive, library or program");
    }
    let Ok(archive) = ArchiveFile::parse(&*data) else { return collect_from_elf(&data, sections) };
    for member in archive.members() {
        let member = member?;
        let name = String::from_utf8_lossy(member.name());
        let member_path = path.with_file_name(&*name);
        match member.data(&*data)? {
            _ if member.is_thin() && is_object_or_archive(&member_path) => collect(&member_path, sections),
            bytes if bytes.starts_with(b"\x7fELF") => collect_from_elf(bytes, sections),
            _ => Ok(()),
        }
        .with_context(|| format!("its member '{name}'"))?;
    }
    Ok(())
}

fn collect_from_elf(data: &[u8], sections: &mut Vec<u8>) -> Result<()> {
    let file = object::File::parse(data).context("it is damaged or cut short; rebuild it")?;
    for section in file.sections().filter(|section| section.name() == Ok(SECTION)) {
        sections.extend(section.data()?);
    }
    Ok(())
}
