//! What can be known of `#if` and its kin without running the preprocessor.

use super::lexer::Token;

/// Macros that a SYCL parse on Linux always has, and that it never has, unless the user says otherwise.
const ALWAYS_DEFINED: &str = "__cplusplus __clang__ __GNUC__ __linux__ __unix__ SYCL_LANGUAGE_VERSION";
const NEVER_DEFINED: &str = "__ACPP__ __APPLE__ __CUDACC__ __CYGWIN__ __HIPCC__ __INTEL_COMPILER __MINGW32__ __NVCC__ \
    _MSC_VER _WIN32 _WIN64";

#[derive(Debug, PartialEq)]
pub enum Condition {
    Known(bool),
    /// It depends only on whether these macros are defined.
    Tests(Vec<String>),
}

impl Condition {
    /// `None` if the condition takes more than `defined`. `is_users` says whether the user may have set a macro.
    pub fn parse(directive: &[u8], operands: &[Token], is_users: impl Fn(&str) -> bool) -> Option<Self> {
        let words: Vec<&str> = operands.iter().map(|token| str::from_utf8(token.text).ok()).collect::<Option<_>>()?;
        let (names, negations) = match (directive, &words[..]) {
            (b"ifdef", [name]) => (vec![*name], 0),
            (b"ifndef", [name]) => (vec![*name], 1),
            (_, ["0" | "1"]) => return Some(Self::Known(words == ["1"])),
            _ if words.concat() == "__has_include(<sycl/sycl.hpp>)" => return Some(Self::Known(true)),
            _ => (defined_names(&words)?, words.iter().filter(|word| **word == "!").count()),
        };
        let all_are_in = |list: &str| {
            names.iter().all(|name| list.split_whitespace().any(|known| known == *name) && !is_users(name))
        };
        let is_defined =
            [(ALWAYS_DEFINED, true), (NEVER_DEFINED, false)].into_iter().find(|(list, _)| all_are_in(list));
        Some(match is_defined {
            Some((_, is_defined)) if negations == 0 || names.len() == 1 => {
                Self::Known(is_defined == (negations % 2 == 0))
            }
            _ => Self::Tests(names.into_iter().map(String::from).collect()),
        })
    }
}

fn defined_names<'a>(words: &[&'a str]) -> Option<Vec<&'a str>> {
    let terms: Vec<&str> = words.iter().copied().filter(|word| !["(", ")", "!", "&", "|"].contains(word)).collect();
    terms.chunks(2).map(|term| if let ["defined", name] = term { Some(*name) } else { None }).collect()
}

#[test]
fn conditions_are_known_only_when_certain() {
    let parse = |line: &str| {
        let tokens: Vec<Token> = super::lexer::tokens(line.as_bytes()).collect();
        Condition::parse(tokens[0].text, &tokens[1..], |name| name == "_WIN64")
    };
    let tests = |names: &[&str]| Some(Condition::Tests(names.iter().map(ToString::to_string).collect()));
    assert_eq!(parse("if defined(_WIN32) || defined __APPLE__"), Some(Condition::Known(false)));
    assert_eq!(parse("if !defined(_WIN32)"), Some(Condition::Known(true)));
    assert_eq!(parse("ifndef __cplusplus"), Some(Condition::Known(false)));
    assert_eq!(parse("if !defined(_WIN32) && defined(__APPLE__)"), tests(&["_WIN32", "__APPLE__"]));
    assert_eq!(parse("ifdef _WIN64"), tests(&["_WIN64"]));
    assert_eq!(parse("if __GNUC__ > 4"), None);
}
