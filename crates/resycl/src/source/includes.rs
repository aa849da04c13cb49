//! Guesses which of the user's headers a file includes, without preprocessing it.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

/// Shows `visit` each header that is named by an `#include`, whatever conditions are around it, and lies beside the
/// file that names it or in one of `folders`.
pub fn visit_likely<E>(
    source: &Path,
    folders: &[&Path],
    mut visit: impl FnMut(&Path, &[u8]) -> Result<(), E>,
) -> Result<(), E> {
    let (mut pending, mut seen, mut searched) = (vec![source.to_owned()], HashSet::new(), HashSet::new());
    while let Some(file) = pending.pop() {
        if !file.canonicalize().is_ok_and(|real_path| seen.insert(real_path)) {
            continue;
        }
        let text = std::fs::read(&file).unwrap_or_default();
        visit(&file, &text)?;
        for (name, is_quoted) in text.split(|&byte| byte == b'\n').filter_map(included_name) {
            let beside = file.parent().filter(|_| is_quoted).map(|folder| folder.join(name));
            let in_folders = || {
                let mut places = folders.iter().map(|folder| folder.join(name));
                searched.insert(PathBuf::from(name)).then(|| places.find(|path| path.is_file()))?
            };
            pending.extend(beside.filter(|path| path.is_file()).or_else(in_folders));
        }
    }
    Ok(())
}

/// Also says whether the name is in quotes.
fn included_name(line: &[u8]) -> Option<(&OsStr, bool)> {
    let directive = line.trim_ascii_start().strip_prefix(b"#")?.trim_ascii_start();
    let (&open, rest) = directive.strip_prefix(b"include")?.trim_ascii_start().split_first()?;
    let length = rest.iter().position(|byte| b"\">".contains(byte))?;
    Some((OsStr::from_bytes(&rest[..length]), open == b'"'))
}

#[test]
fn finds_each_header_once() {
    let folder = tempfile::tempdir().unwrap();
    let (root, library) = (folder.path(), folder.path().join("library"));
    std::fs::create_dir(&library).unwrap();
    std::fs::write(root.join("a.cpp"), "#include <vector>\n#if X\n # include \"b.h\" // why\n#endif\n").unwrap();
    std::fs::write(root.join("b.h"), "#include<c.h>\r\n#include \"library/../b.h\"\n#include NAME\n").unwrap();
    std::fs::write(library.join("c.h"), "// #include \"../d.h\"\n").unwrap();
    std::fs::write(root.join("d.h"), "").unwrap();
    let mut found = Vec::new();
    visit_likely(&root.join("a.cpp"), &[&library], |file, _| {
        found.push(file.strip_prefix(root)?.to_owned());
        anyhow::Ok(())
    })
    .unwrap();
    assert_eq!(found, ["a.cpp", "b.h", "library/c.h"].map(PathBuf::from));
}
