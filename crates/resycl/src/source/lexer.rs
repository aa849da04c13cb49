//! Just enough of C++'s lexical grammar to tell code from comments and literals. It accepts any bytes.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token<'a> {
    /// A word, a number, a whole literal or one byte of punctuation.
    pub text: &'a [u8],
    pub start: usize,
    /// Whether it is the first of its logical line.
    pub starts_line: bool,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is(&self, text: &str) -> bool {
        self.text == text.as_bytes()
    }

    pub fn is_identifier(&self) -> bool {
        !self.text[0].is_ascii_digit() && self.text.iter().all(is_word_byte)
    }
}

fn is_word_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = Token<'_>> {
    let mut place = if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    let mut starts_line = true;
    std::iter::from_fn(move || {
        loop {
            let rest = &text[place..];
            match rest {
                [] => return None,
                [b'\n', ..] => (place, starts_line) = (place + 1, true),
                [b'/', b'/', ..] => place += length_until(rest, b'\n', 2),
                [b'/', b'*', body @ ..] => place += 2 + length_through(body, b"*/"),
                [byte, ..] if byte.is_ascii_whitespace() => place += 1,
                _ if splice_length(rest) > 0 => place += splice_length(rest),
                _ => {
                    let token = Token { text: &rest[..token_length(rest)], start: place, starts_line };
                    (place, starts_line) = (token.end(), false);
                    return Some(token);
                }
            }
        }
    })
}

fn token_length(text: &[u8]) -> usize {
    if let quote @ (b'"' | b'\'') = text[0] {
        let length = length_until(text, quote, 1);
        return length + usize::from(text.get(length) == Some(&quote));
    }
    let is_number = text[0].is_ascii_digit();
    let word = text.iter().take_while(|&byte| is_word_byte(byte) || is_number && *byte == b'\'').count();
    if let (b"R" | b"LR" | b"uR" | b"UR" | b"u8R", [b'"', body @ ..]) = text.split_at(word) {
        let delimiter = body.split(|&byte| byte == b'(').next().unwrap_or_default();
        return word + 1 + length_through(body, &[b")", delimiter, b"\""].concat());
    }
    word.max(1)
}

/// The length of a backslash and the line end after it, or zero.
fn splice_length(text: &[u8]) -> usize {
    match text {
        [b'\\', b'\n', ..] => 2,
        [b'\\', b'\r', b'\n', ..] => 3,
        _ => 0,
    }
}

/// Where the first unescaped `stop` or line end is, from `length` on.
fn length_until(text: &[u8], stop: u8, mut length: usize) -> usize {
    while length < text.len() && text[length] != stop && text[length] != b'\n' {
        length += if text[length] == b'\\' { splice_length(&text[length..]).max(2) } else { 1 };
    }
    length.min(text.len())
}

fn length_through(text: &[u8], end: &[u8]) -> usize {
    text.windows(end.len()).position(|window| window == end).map_or(text.len(), |place| place + end.len())
}
