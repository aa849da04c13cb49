//! `@FILE` arguments.

use anyhow::{Context, Result, ensure};

const MAX_DEPTH: usize = 32;

pub fn expand(arguments: Vec<String>) -> Result<Vec<String>> {
    let mut expanded = Vec::new();
    expand_into(arguments, 0, &mut expanded)?;
    Ok(expanded)
}

fn expand_into(arguments: Vec<String>, depth: usize, expanded: &mut Vec<String>) -> Result<()> {
    for argument in arguments {
        let Some(path) = argument.strip_prefix('@') else {
            expanded.push(argument);
            continue;
        };
        ensure!(depth < MAX_DEPTH, "the response file '{path}' includes itself");
        let text = std::fs::read_to_string(path).with_context(|| format!("cannot read the response file '{path}'"))?;
        let words = split(&text).with_context(|| format!("in the response file '{path}'"))?;
        expand_into(words, depth + 1, expanded)?;
    }
    Ok(())
}

/// Splits text into words as GCC and clang do. Unlike in a shell, `#` starts no comment and a backslash escapes
/// inside either kind of quotes.
pub fn split(text: &str) -> Result<Vec<String>> {
    let text = text.trim_start_matches('\u{feff}');
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' => word.get_or_insert_default().extend(characters.next()),
            _ if quote == Some(character) => quote = None,
            '"' | '\'' if quote.is_none() => {
                quote = Some(character);
                word.get_or_insert_default();
            }
            _ if character.is_ascii_whitespace() && quote.is_none() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    ensure!(quote.is_none(), "a quote is not closed");
    words.extend(word);
    Ok(words)
}

/// The reverse of [`split`], for one word.
pub fn quote(word: &str) -> String {
    format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\""))
}
