//! Decides whether reading `<sycl/sycl.hpp>` first, from a cache, would leave a file's meaning unchanged.
//!
//! It would if the file certainly includes that header, and nothing before it can affect it or be affected by it. So
//! only these may come first: standard headers, macro definitions and tests (whose names the caller checks against the
//! header's identifiers), lines that are certainly skipped, and other files that hold nothing else.

use super::conditions::Condition;
use super::lexer::{self, Token};
use std::collections::HashSet;
use std::ffi::OsString;
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::{Path, PathBuf};

const SYCL_HEADERS: [&str; 2] = ["sycl/sycl.hpp", "CL/sycl.hpp"];

/// C and POSIX headers, which mean the same in any order. C++'s own are those with no extension.
const C_HEADERS: &str = "assert.h ctype.h dirent.h dlfcn.h errno.h fcntl.h fenv.h float.h getopt.h inttypes.h limits.h locale.h \
    malloc.h math.h memory.h omp.h pthread.h sched.h signal.h stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h \
    string.h strings.h sys/mman.h sys/resource.h sys/stat.h sys/time.h \
    sys/times.h sys/types.h sys/wait.h time.h unistd.h wchar.h";

#[derive(Default)]
pub struct SearchPaths {
    /// `-iquote`.
    pub quoted: Vec<PathBuf>,
    /// `-I`, then `-isystem`.
    pub angled: Vec<PathBuf>,
}

struct Walk<'a> {
    paths: &'a SearchPaths,
    /// The user's other flags, which may define the compiler's own macros.
    flags: &'a [OsString],
    /// Names of the macros that are defined or tested so far.
    macros: Vec<String>,
    visited: HashSet<PathBuf>,
    /// One for each conditional that is open, in any file.
    branches: Vec<Branch>,
}

/// Whether the preprocessor reads the lines in hand.
#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taken,
    /// Taken, though perhaps not when the file is included again.
    Guarded,
    Possible,
    NotYet,
    /// Nor can a later branch be taken.
    Passed,
}

/// `macros` and those that the file defines or tests before the SYCL header, or `None` if the header cannot be read first.
pub fn macros_before_sycl(
    source: &Path,
    paths: &SearchPaths,
    macros: Vec<String>,
    flags: &[OsString],
) -> Option<Vec<String>> {
    let mut walk = Walk { paths, flags, macros, visited: HashSet::new(), branches: Vec::new() };
    (walk.file(source) == Break(true) && !walk.branches.contains(&Branch::Possible)).then_some(walk.macros)
}

fn spelled(token: &Token) -> String {
    String::from_utf8_lossy(token.text).into_owned()
}

impl Walk<'_> {
    /// Breaks with whether the SYCL header was reached, or continues if the whole file was harmless.
    fn file(&mut self, path: &Path) -> ControlFlow<bool> {
        let (Ok(real_path), Ok(text)) = (path.canonicalize(), std::fs::read(path)) else { return Break(false) };
        if !self.visited.insert(real_path) {
            return Continue(());
        }
        let guard = guard_of(&text);
        let mut tokens = lexer::tokens(&text).peekable();
        while let Some(first) = tokens.next() {
            let line: Vec<Token> = std::iter::from_fn(|| tokens.next_if(|token| !token.starts_line)).collect();
            let (directive, operands) = match &line[..] {
                [directive, operands @ ..] if first.is("#") => (directive.text, operands),
                _ => (&b""[..], &[][..]),
            };
            match (directive, operands) {
                _ if directive.starts_with(b"if") || directive.starts_with(b"el") => {
                    let Some(branch) = self.next_branch(directive, operands, guard) else { return Break(false) };
                    self.branches.push(branch);
                }
                (b"endif", _) => _ = self.branches.pop(),
                _ if self.is_skipping() => {}
                (b"pragma", [once]) if once.is("once") => {}
                (b"define" | b"undef", [name, ..]) => self.macros.push(spelled(name)),
                (b"include", [open, .., close]) if open.is("<") && close.is(">") => {
                    self.include(&String::from_utf8_lossy(&text[open.end()..close.start]), None)?;
                }
                (b"include", [name]) if name.text[0] == b'"' => {
                    self.include(spelled(name).trim_matches('"'), path.parent())?;
                }
                _ => return Break(false),
            }
        }
        Continue(())
    }

    fn is_skipping(&self) -> bool {
        matches!(self.branches.last(), Some(Branch::NotYet | Branch::Passed))
    }

    /// Closes the branch that the directive ends, if any.
    fn next_branch(&mut self, directive: &[u8], operands: &[Token], guard: Option<&[u8]>) -> Option<Branch> {
        let (earlier, test) = match directive.strip_prefix(b"el") {
            Some(test) => (self.branches.pop()?, test),
            None if self.is_skipping() => (Branch::Passed, directive),
            None => (Branch::NotYet, directive),
        };
        let taken = match earlier {
            Branch::Taken | Branch::Passed => return Some(Branch::Passed),
            Branch::NotYet => Branch::Taken,
            Branch::Guarded | Branch::Possible => Branch::Possible,
        };
        let is_users = |name: &str| {
            self.macros.iter().any(|known| known == name)
                || self.flags.iter().any(|flag| flag.to_string_lossy().contains(name))
        };
        let condition =
            if directive == b"else" { Condition::Known(true) } else { Condition::parse(test, operands, is_users)? };
        Some(match condition {
            Condition::Known(true) => taken,
            Condition::Known(false) => {
                if earlier == Branch::NotYet {
                    earlier
                } else {
                    Branch::Possible
                }
            }
            Condition::Tests(names) => {
                let is_guard = directive == b"ifndef"
                    && !is_users(&names[0])
                    && (has_guard_ending(&names[0]) || guard == Some(names[0].as_bytes()));
                self.macros.extend(names);
                if is_guard { Branch::Guarded } else { Branch::Possible }
            }
        })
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

/// The name that a file starts by testing and then defining as nothing, unless it could be the compiler's.
fn guard_of(text: &[u8]) -> Option<&[u8]> {
    let start: Vec<Token> = lexer::tokens(text).take(7).collect();
    let [_, test, name, _, define, same_name, next] = start[..] else { return None };
    let is_guard = test.is("ifndef") && define.is("define") && name.text == same_name.text && next.starts_line;
    (is_guard && !name.text.starts_with(b"__")).then_some(name.text)
}

/// Neither the compiler nor a standard header defines such a name for another purpose.
fn has_guard_ending(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    ["_H", "_HH", "_HPP", "_HXX", "_INCLUDED"].iter().any(|ending| name.trim_end_matches('_').ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn macros(main: &str, header: &str) -> Option<Vec<String>> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.cpp"), main).unwrap();
        std::fs::write(folder.path().join("a.hpp"), header).unwrap();
        macros_before_sycl(&folder.path().join("a.cpp"), &SearchPaths::default(), Vec::new(), &[])
    }

    #[test]
    fn looks_through_harmless_lines_and_files() {
        let main = "\u{feff}// é\r\n#include <vector>\r\n#define N 3\r\n#include \"a.hpp\"\r\nint x;";
        let header = "#ifndef A_HPP\n#include <stdio.h>\n#include <sycl/sycl.hpp>\n#endif\n";
        assert_eq!(macros(main, header), Some(vec!["N".into(), "A_HPP".into()]));
    }

    #[test]
    fn follows_conditions() {
        let main = "#ifdef _WIN32\n#if X > 1\nint x;\n#endif\n#else\n#include <unistd.h>\n#endif\n\
                    #ifndef SIZE\n#define LARGE\n#endif\n#include \"a.hpp\"\n";
        let header = "#ifndef SHARED\n#define SHARED\n#if __has_include(<sycl/sycl.hpp>)\n#include <sycl/sycl.hpp>\n";
        assert_eq!(macros(main, header).unwrap(), ["SIZE", "LARGE", "SHARED", "SHARED"]);
    }

    #[test]
    fn stops_at_anything_else() {
        for before in [
            "int x;",
            "#if 0",
            "#ifndef __linux__",
            "#ifdef GPU",
            "#ifdef GPU\n#else",
            "#ifdef GPU\nint x;\n#endif",
            "#ifdef GPU\n#elif 0\n#else",
            "#define _WIN32\n#ifndef _WIN32",
            "#if N > 1\n#endif",
            "#pragma pack(1)",
            "#include <mpi.h>",
            "#include \"a.hpp\"",
        ] {
            assert_eq!(macros(&format!("{before}\n#include <sycl/sycl.hpp>\n"), "struct S;"), None, "{before}");
        }
        assert_eq!(macros("#include <vector>\n", ""), None);
    }
}
