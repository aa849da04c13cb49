//! Respells SYCL's kernel attributes, which stock clang would drop, as annotations, which reach the IR.
//!
//! After a lambda's parameters, only `__attribute__` applies to the function rather than to its type. That spelling is
//! also valid wherever else these attributes go, except between a function's name and its parameters. Every line
//! keeps its number.

use super::lexer::{self, Token};
use aho_corasick::AhoCorasick;
use std::ops::Range;
use std::sync::LazyLock;

/// Each attribute with its annotation. Those with none are hints that make no difference to Resycl.
const ATTRIBUTES: &[(&str, Option<&str>)] = &[
    ("reqd_work_group_size", Some("reqd_work_group_size")),
    ("work_group_size_hint", Some("work_group_size_hint")),
    ("reqd_sub_group_size", Some("reqd_sub_group_size")),
    ("intel_reqd_sub_group_size", Some("reqd_sub_group_size")),
    ("device_has", Some("device_has")),
    ("vec_type_hint", None),
    ("kernel_args_restrict", None),
];
const NAMESPACES: [&str; 3] = ["sycl", "intel", "cl"];

/// The text with its kernel attributes respelled, if it has any.
pub fn respell(text: &[u8]) -> Option<Vec<u8>> {
    static SEARCH: LazyLock<AhoCorasick> = LazyLock::new(|| super::searcher(ATTRIBUTES.iter().map(|(name, _)| name)));
    if !SEARCH.is_match(text) {
        return None;
    }
    let tokens: Vec<Token> = lexer::tokens(text).collect();
    let mut output = Vec::new();
    let (mut copied, mut index) = (0, 0);
    while index < tokens.len() {
        let Some(list) = AttributeList::parse(text, &tokens, index) else {
            index += 1;
            continue;
        };
        let (start, end) = (tokens[index].start, tokens[list.last_token].end());
        // A lambda takes `__attribute__` only before `mutable` or `noexcept`.
        let insertion = lambda_specifiers_before(&tokens[..index]).map_or(start, |place| place.max(copied));
        output.extend(&text[copied..insertion]);
        let replaced_from = output.len();
        let follows_name = follows_function_name(&tokens[..index]);
        for annotation in &list.annotations {
            let (open, close) =
                if follows_name { (" [[clang::annotate(", ")]] ") } else { (" __attribute__((annotate(", "))) ") };
            output.extend([open.as_bytes(), annotation, close.as_bytes()].concat());
        }
        output.extend(&text[insertion..start]);
        for other in list.others {
            output.extend([b"[[", &text[other], b"]]"].concat());
        }
        let lines = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte == b'\n').count();
        output.extend(b" \\\n".repeat(lines(&text[insertion..end]) - lines(&output[replaced_from..])));
        (copied, index) = (end, list.last_token + 1);
    }
    (copied > 0).then(|| [&output, &text[copied..]].concat())
}

/// A `[[…]]` with at least one kernel attribute in it.
struct AttributeList {
    /// The arguments of each `annotate`.
    annotations: Vec<Vec<u8>>,
    others: Vec<Range<usize>>,
    last_token: usize,
}

impl AttributeList {
    fn parse(text: &[u8], tokens: &[Token], first_token: usize) -> Option<Self> {
        if !tokens[first_token].is("[") || !tokens.get(first_token + 1)?.is("[") {
            return None;
        }
        let mut depth = 0;
        let mut items = Vec::from_iter(Some(first_token + 2..first_token + 2));
        for (index, token) in tokens.iter().enumerate().skip(first_token + 2) {
            match token.text {
                b"]" if depth == 0 => break,
                b"," if depth == 0 => items.push(index + 1..index + 1),
                b"(" | b"[" | b"{" => depth += 1,
                b")" | b"]" | b"}" => depth -= 1,
                _ => {}
            }
            items.last_mut()?.end = index + 1;
        }
        let last_token = items.last()?.end + 1;
        tokens.get(last_token).filter(|token| token.is("]"))?;

        let mut list = Self { annotations: Vec::new(), others: Vec::new(), last_token };
        let (mut found, mut using) = (false, None);
        for item in items {
            let mut item = &tokens[item];
            if let [keyword, namespace, _colon, rest @ ..] = item
                && keyword.is("using")
            {
                (using, item) = (Some(namespace), rest);
            }
            let (namespace, unqualified) = match item {
                [namespace, colon, _, rest @ ..] if colon.is(":") => (Some(namespace), rest),
                _ => (using, item),
            };
            let Some((name, arguments)) = unqualified.split_first() else { continue };
            let is_ours = namespace.is_some_and(|namespace| NAMESPACES.iter().any(|known| namespace.is(known)));
            match ATTRIBUTES.iter().find(|(known, _)| is_ours && name.is(known)) {
                Some((_, annotation)) => {
                    found = true;
                    list.annotations.extend(annotation.map(|annotation| {
                        let name = resycl_compiler::annotation(annotation).into_bytes();
                        match arguments {
                            [open, _, .., close] => [&name, &b", "[..], &text[open.end()..close.start]].concat(),
                            _ => name,
                        }
                    }));
                }
                None => list.others.push(item[0].start..item[item.len() - 1].end()),
            }
        }
        found.then_some(list)
    }
}

/// Where the specifiers start, if `before` ends with a lambda's parameters and then some specifiers.
fn lambda_specifiers_before(before: &[Token]) -> Option<usize> {
    let is_specifier = |token: &&Token| ["mutable", "constexpr", "noexcept"].iter().any(|word| token.is(word));
    let (parameters, specifiers) = before.split_at(before.len() - before.iter().rev().take_while(is_specifier).count());
    let first_specifier = specifiers.first()?;
    let mut depth = 0;
    let open = parameters.iter().rposition(|token| {
        depth += i32::from(token.is(")")) - i32::from(token.is("("));
        depth == 0
    })?;
    let introducer = parameters[..open].last()?;
    (parameters[open].is("(") && (introducer.is("]") || introducer.is(">"))).then_some(first_specifier.start)
}

fn follows_function_name(before: &[Token]) -> bool {
    match before {
        [.., keyword, open, close] if keyword.is("operator") && open.is("(") && close.is(")") => true,
        [.., kind, name] => kind.is("void") && name.is_identifier(),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn respelled(text: &str) -> String {
        let bytes = respell(text.as_bytes()).unwrap();
        String::from_utf8(bytes).unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn each_position_gets_a_spelling_that_clang_takes_there() {
        let gnu = r#"__attribute__((annotate("resycl.reqd_sub_group_size", 0, f(1, 2))))"#;
        let standard = r#"[[clang::annotate("resycl.reqd_sub_group_size", 0, f(1, 2))]]"#;
        for (pattern, expected) in [
            ("[=](item i) @ {}", format!("[=](item i) {gnu} {{}}")),
            ("[=](item i) noexcept @ {}", format!("[=](item i) {gnu} noexcept {{}}")),
            ("void operator()() const noexcept @;", format!("void operator()() const noexcept {gnu} ;")),
            ("void operator() @ () const;", format!("void operator() {standard} () const;")),
            ("#define A @", format!("#define A {gnu}")),
        ] {
            assert_eq!(respelled(&pattern.replace('@', "[[intel::reqd_sub_group_size(f(1, 2))]]")), expected);
        }
    }

    #[test]
    fn other_attributes_stay() {
        let text = respelled("[[nodiscard, sycl::device_has(), sycl::vec_type_hint(int)]] int f();");
        assert_eq!(text, r#"__attribute__((annotate("resycl.device_has", 0))) [[nodiscard]] int f();"#);
        assert_eq!(respell(b"// [[sycl::device_has()]]\n[[other::device_has()]] a[b[device_has]];"), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn lines_keep_their_numbers(
            text in r#"(\[\[|\]\]|\[\[sycl::device_has\(|\)\]\]|using sycl:|device_has|\[\]\(\) noexcept|[(),"'\\\n/*x]){0,14}"#
        ) {
            let output = respell(text.as_bytes()).unwrap_or_else(|| text.clone().into_bytes());
            prop_assert_eq!(output.iter().filter(|&&byte| byte == b'\n').count(), text.matches('\n').count());
        }
    }
}
