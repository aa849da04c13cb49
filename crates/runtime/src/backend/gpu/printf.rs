//! Formats a kernel's call of `printf`. The C library does each conversion.

use std::ffi::{CStr, CString, c_char, c_int};

/// A call's values, each at its natural alignment. Those that are missing read as zero.
pub struct Values<'a> {
    bytes: &'a [u8],
    offset: usize,
}

impl<'a> Values<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, offset: 0 }
    }

    fn take<const SIZE: usize>(&mut self) -> [u8; SIZE] {
        let start = self.offset.next_multiple_of(SIZE);
        self.offset = start + SIZE;
        self.bytes.get(start..).and_then(<[u8]>::first_chunk).copied().unwrap_or([0; SIZE])
    }

    pub fn next_u64(&mut self) -> u64 {
        u64::from_ne_bytes(self.take())
    }

    fn next_int(&mut self) -> c_int {
        c_int::from_ne_bytes(self.take())
    }
}

/// `string` gives the text at a device address.
pub fn format<'a>(mut format: &[u8], mut values: Values, string: impl Fn(u64) -> &'a CStr) -> Vec<u8> {
    let mut text = Vec::new();
    while let Some(start) = format.iter().position(|&byte| byte == b'%') {
        let Some(length) = format[start + 1..].iter().position(|byte| !b"-+ #0123456789.*hljzt".contains(byte)) else {
            break;
        };
        let (specification, rest) = format[start..].split_at(length + 2);
        text.extend(&format[..start]);
        text.extend(convert(specification, &mut values, &string).unwrap_or_else(|| specification.into()));
        format = rest;
    }
    text.extend(format);
    text
}

/// `None` for a specification that C does not have, or that a kernel cannot use.
fn convert<'a>(specification: &[u8], values: &mut Values, string: impl Fn(u64) -> &'a CStr) -> Option<Vec<u8>> {
    let (&conversion, options) = specification.split_last()?;
    let is_long = options.iter().any(|byte| b"ljzt".contains(byte));
    let mut plain = Vec::new();
    for &byte in options.iter().filter(|byte| !b"ljzt".contains(byte)) {
        match (byte == b'*').then(|| values.next_int()) {
            None => plain.push(byte),
            Some(..0) if plain.ends_with(b".") => _ = plain.pop(),
            Some(number) => plain.extend(number.to_string().bytes()),
        }
    }
    let is_integer = b"diouxX".contains(&conversion);
    plain.extend((is_long && is_integer).then_some(b'l').into_iter().chain([conversion]));
    let plain = CString::new(plain).ok()?;

    // SAFETY, for each use: the buffer has the given size, and the one conversion takes a value of this type.
    macro_rules! print {
        ($value:expr) => {{
            let value = $value;
            printed(|buffer, size| unsafe { libc::snprintf(buffer, size, plain.as_ptr(), value) })
        }};
    }
    match conversion {
        b'%' => Some(b"%".into()),
        _ if conversion == b'p' || is_integer && is_long => print!(values.next_u64()),
        _ if conversion == b'c' || is_integer => print!(values.next_int()),
        b'a' | b'A' | b'e'..=b'g' | b'E'..=b'G' => print!(f64::from_bits(values.next_u64())),
        b's' => print!(string(values.next_u64()).as_ptr()),
        _ => None,
    }
}

fn printed(snprintf: impl Fn(*mut c_char, usize) -> c_int) -> Option<Vec<u8>> {
    let length = usize::try_from(snprintf(std::ptr::null_mut(), 0)).ok()?;
    let mut text = vec![0_u8; length + 1];
    snprintf(text.as_mut_ptr().cast(), text.len());
    text.truncate(length);
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn formatted(text: &str, values: &[&[u8]]) -> String {
        String::from_utf8(format(text.as_bytes(), Values::new(&values.concat()), |_| c"text")).unwrap()
    }

    #[test]
    fn values_lie_at_their_natural_alignment() {
        let (padding, address) = ([0xff; 4], [1; 8]);
        let values: [&[u8]; 6] = [
            &(-3_i32).to_ne_bytes(),
            &padding,
            &2.5_f64.to_ne_bytes(),
            &(1_u64 << 40).to_ne_bytes(),
            &address,
            b"x\0\0\0",
        ];
        assert_eq!(formatted("%d %6.2lf %zu %-5s|%c 100%%", &values), "-3   2.50 1099511627776 text |x 100%");
    }

    #[test]
    fn a_star_takes_a_value() {
        let values = [4, 7, -1, 0x1ff].map(i32::to_ne_bytes);
        assert_eq!(formatted("%*d %.*hhx", &[values.as_flattened()]), "   7 ff");
    }

    #[test]
    fn what_is_no_conversion_is_printed_as_it_is() {
        assert_eq!(formatted("%n %y %d %5", &[]), "%n %y 0 %5");
    }
}
