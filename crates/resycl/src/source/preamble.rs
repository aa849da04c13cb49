//! Decides whether reading `<sycl/sycl.hpp>` first, from a cache, would leave a file's meaning unchanged.
//!
//! It would if the file certainly includes that header, and nothing before it can affect it or be affected by it. So
//! only these may come first: standard headers, include guards, macro definitions (which the caller checks against the
//! header's identifiers), and other files that hold nothing else.

use super::lexer::{self, Token};
use std::collections::HashSet;
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::{Path, PathBuf};

const SYCL_HEADERS: [&str; 2] = ["sycl/sycl.hpp", "CL/sycl.hpp"];

/// C and POSIX headers, which mean the same in any order. C++'s own are those with no extension.
const C_HEADERS: &str = "assert.h ctype.h dlfcn.h errno.h fcntl.h fenv.h float.h getopt.h inttypes.h limits.h locale.h \
    malloc.h math.h memory.h omp.h pthread.h signal.h stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h \
    strings.h sys/mman.h sys/resource.h sys/stat.h sys/time.h sys/types.h time.h unistd.h wchar.h";

#[derive(Default)]
pub struct SearchPaths {
    /// `-iquote`.
    pub quoted: Vec<PathBuf>,
    /// `-I`, then `-isystem`.
    pub angled: Vec<PathBuf>,
}

struct Walk<'a> {
    paths: &'a SearchPaths,
    /// Names of the macros that are defined so far.
    macros: Vec<String>,
    visited: HashSet<PathBuf>,
}

/// `macros` and those that the file defines before the SYCL header, or `None` if the header cannot be read first.
pub fn macros_before_sycl(source: &Path, paths: &SearchPaths, macros: Vec<String>) -> Option<Vec<String>> {
    let mut walk = Walk { paths, macros, visited: HashSet::new() };
    (walk.file(source) == Break(true)).then_some(walk.macros)
}

impl Walk<'_> {
    /// Breaks with whether the SYCL header was reached, or continues if the whole file was harmless.
    fn file(&mut self, path: &Path) -> ControlFlow<bool> {
        let (Ok(real_path), Ok(text)) = (path.canonicalize(), std::fs::read(path)) else { return Break(false) };
        if !self.visited.insert(real_path) {
            return Continue(());
        }
        let mut tokens = lexer::tokens(&text).peekable();
        while let Some(first) = tokens.next() {
            let line: Vec<Token> = std::iter::from_fn(|| tokens.next_if(|token| !token.starts_line)).collect();
            let [directive, operands @ ..] = &line[..] else { return Break(false) };
            let spelled = |token: &Token| String::from_utf8_lossy(token.text).into_owned();
            match (first.text, directive.text, operands) {
                (b"#", b"pragma", [once]) if once.is("once") => {}
                (b"#", b"define", [name, ..]) => self.macros.push(spelled(name)),
                // A name that the compiler or a standard header may have defined is not known to be a guard.
                (b"#", b"ifndef", [name]) if is_guard_name(name) && !self.macros.contains(&spelled(name)) => {
                    self.macros.push(spelled(name));
                }
                (b"#", b"endif", []) => {}
                (b"#", b"include", [open, .., close]) if open.is("<") && close.is(">") => {
                    self.include(&String::from_utf8_lossy(&text[open.end()..close.start]), None)?;
                }
                (b"#", b"include", [name]) if name.text[0] == b'"' => {
                    self.include(spelled(name).trim_matches('"'), path.parent())?;
                }
                _ => return Break(false),
            }
        }
        Continue(())
    }

    fn include(&mut self, name: &str, quoted_from: Option<&Path>) -> ControlFlow<bool> {
        if SYCL_HEADERS.contains(&name) && quoted_from.is_none() {
            return Break(true);
        }
        let quoted =
            quoted_from.map(|folder| std::iter::once(folder).chain(self.paths.quoted.iter().map(AsRef::as_ref)));
        let folders = quoted.into_iter().flatten().chain(self.paths.angled.iter().map(AsRef::as_ref));
        match folders.map(|folder| folder.join(name)).find(|path| path.is_file()) {
            Some(path) => self.file(&path),
            None if !name.contains(['.', '/']) || C_HEADERS.split_whitespace().any(|known| known == name) => {
                Continue(())
            }
            None => Break(SYCL_HEADERS.contains(&name)),
        }
    }
}

fn is_guard_name(name: &Token) -> bool {
    let name = String::from_utf8_lossy(name.text).to_ascii_uppercase();
    ["_H", "_HH", "_HPP", "_HXX", "_INCLUDED"].iter().any(|ending| name.trim_end_matches('_').ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn macros(main: &str, header: &str) -> Option<Vec<String>> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.cpp"), main).unwrap();
        std::fs::write(folder.path().join("a.hpp"), header).unwrap();
        macros_before_sycl(&folder.path().join("a.cpp"), &SearchPaths::default(), Vec::new())
    }

    #[test]
    fn looks_through_harmless_lines_and_files() {
        let main = "\u{feff}// é\r\n#include <vector>\r\n#define N 3\r\n#include \"a.hpp\"\r\nint x;";
        let header = "#ifndef A_HPP\n#include <stdio.h>\n#include <sycl/sycl.hpp>\n#endif\n";
        assert_eq!(macros(main, header), Some(vec!["N".into(), "A_HPP".into()]));
    }

    #[test]
    fn stops_at_anything_else() {
        for before in
            ["int x;", "#if 0", "#ifndef __linux__", "#pragma pack(1)", "#include <mpi.h>", "#include \"a.hpp\""]
        {
            assert_eq!(macros(&format!("{before}\n#include <sycl/sycl.hpp>\n"), "struct S;"), None, "{before}");
        }
        assert_eq!(macros("#include <vector>\n", ""), None);
    }
}
