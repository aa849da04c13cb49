//! Formats what kernels send to a `sycl::stream`.
//!
//! A kernel only appends fixed-size records, which keeps its code small. The records of different work-items are
//! interleaved, so each names its work-item, and the format state and unflushed text of each are kept here.

use std::collections::BTreeMap;
use std::ffi::{CString, c_int};
use std::io::Write;

/// What a record holds. The first thirteen are `sycl::stream_manipulator`.
#[repr(u16)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StreamToken {
    Flush,
    Dec,
    Hex,
    Oct,
    Noshowbase,
    Showbase,
    Noshowpos,
    Showpos,
    Endl,
    Fixed,
    Scientific,
    Hexfloat,
    Defaultfloat,
    Precision,
    Width,
    /// Up to eight characters, the first in the lowest byte, padded with zeros.
    Text,
    SignedInteger,
    UnsignedInteger,
    /// The bits of a float or a double.
    FloatingPoint,
    Address,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct StreamRecord {
    pub work_item: u32,
    pub token: StreamToken,
    /// The size of the value's type.
    pub bytes: u16,
    pub value: u64,
}

impl StreamRecord {
    /// A faulty kernel may have overwritten the bytes, so they are checked.
    fn parse(bytes: &[u8; size_of::<Self>()]) -> Option<Self> {
        let token = u16::from_ne_bytes(*bytes[std::mem::offset_of!(Self, token)..].first_chunk()?);
        // SAFETY: the token is one of the enumeration's, and the other fields are integers.
        (token <= StreamToken::Address as u16).then(|| unsafe { bytes.as_ptr().cast::<Self>().read_unaligned() })
    }
}

/// The bytes of records to reserve for a stream of `characters` characters.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_stream_capacity(characters: usize) -> usize {
    // Every character may have a record and a manipulator of its own. The rest is for work-items that are still running.
    const SPARE_RECORDS: usize = 1 << 14;
    const MOST_RECORDS: usize = 1 << 25;
    characters.saturating_mul(2).saturating_add(SPARE_RECORDS).min(MOST_RECORDS) * size_of::<StreamRecord>()
}

/// Wider fields and longer fractions are cut to this, so that a wild value cannot exhaust the host's memory.
const LONGEST_FIELD: i32 = 1 << 16;

#[derive(Default)]
struct WorkItem {
    unflushed: Vec<u8>,
    base: Option<StreamToken>,
    notation: Option<StreamToken>,
    show_base: bool,
    show_plus: bool,
    width: usize,
    precision: Option<c_int>,
}

impl WorkItem {
    fn apply(&mut self, record: StreamRecord, output: &mut Vec<u8>) {
        use StreamToken::*;
        let length = (record.value as i32).min(LONGEST_FIELD);
        match record.token {
            Flush => output.append(&mut self.unflushed),
            Endl => {
                output.append(&mut self.unflushed);
                output.push(b'\n');
            }
            Dec | Hex | Oct => self.base = Some(record.token),
            Fixed | Scientific | Hexfloat | Defaultfloat => self.notation = Some(record.token),
            Showbase | Noshowbase => self.show_base = record.token == Showbase,
            Showpos | Noshowpos => self.show_plus = record.token == Showpos,
            Precision => self.precision = Some(length),
            Width => self.width = length.max(0) as usize,
            Text => self.unflushed.extend(record.value.to_le_bytes().into_iter().take_while(|&byte| byte != 0)),
            SignedInteger | UnsignedInteger => self.push_number(&self.integer(record)),
            FloatingPoint => self.push_number(&self.floating_point(record)),
            Address => self.push_number(&format!("{:#x}", record.value)),
        }
    }

    fn push_number(&mut self, number: &str) {
        self.unflushed.extend(std::iter::repeat_n(b' ', self.width.saturating_sub(number.len())).chain(number.bytes()));
    }

    fn integer(&self, record: StreamRecord) -> String {
        let bits = record.value & (u64::MAX >> (64 - 8 * record.bytes.clamp(1, 8)));
        let prefix = |prefix| if self.show_base && bits != 0 { prefix } else { "" };
        let value = match record.token {
            StreamToken::SignedInteger => i128::from(record.value as i64),
            _ => i128::from(record.value),
        };
        match self.base {
            Some(StreamToken::Hex) => format!("{}{bits:x}", prefix("0x")),
            Some(StreamToken::Oct) => format!("{}{bits:o}", prefix("0")),
            _ if self.show_plus => format!("{value:+}"),
            _ => value.to_string(),
        }
    }

    fn floating_point(&self, record: StreamRecord) -> String {
        let value = match record.bytes {
            4 => f64::from(f32::from_bits(record.value as u32)),
            _ => f64::from_bits(record.value),
        };
        let (conversion, precision) = match self.notation {
            Some(StreamToken::Fixed) => ('f', self.precision),
            Some(StreamToken::Scientific) => ('e', self.precision),
            Some(StreamToken::Hexfloat) => ('a', None),
            _ => ('g', self.precision),
        };
        let sign = if self.show_plus { "+" } else { "" };
        let format = CString::new(format!("%{sign}.*{conversion}")).unwrap_or_default();
        // C reads a negative precision as none.
        let precision = precision.unwrap_or(-1);
        let mut text = vec![0u8; precision.max(0) as usize + f64::MAX_10_EXP as usize + 16];
        // SAFETY: the format takes an int and a double, and the size is the buffer's.
        let length = unsafe { libc::snprintf(text.as_mut_ptr().cast(), text.len(), format.as_ptr(), precision, value) };
        text.truncate(length.max(0) as usize);
        String::from_utf8_lossy(&text).into_owned()
    }
}

/// After an overflow, unflushed text may lack its end, so it is dropped.
fn format(records: impl Iterator<Item = StreamRecord>, overflowed: bool) -> Vec<u8> {
    let mut output = Vec::new();
    let mut work_items = BTreeMap::<u32, WorkItem>::new();
    for record in records {
        work_items.entry(record.work_item).or_default().apply(record, &mut output);
    }
    if !overflowed {
        output.extend(work_items.into_values().flat_map(|work_item| work_item.unflushed));
    }
    output
}

unsafe extern "C" {
    /// C's, so that the text keeps its place among the program's own.
    static stdout: *mut libc::FILE;
}

/// Prints the records of a completed kernel.
pub fn print(records: &[u8], overflowed: bool) {
    let text = format(records.as_chunks().0.iter().filter_map(StreamRecord::parse), overflowed);
    // SAFETY: the pointer and the length are one vector's.
    unsafe {
        libc::fwrite(text.as_ptr().cast(), 1, text.len(), stdout);
        libc::fflush(stdout);
    }
    if overflowed {
        let _ =
            writeln!(std::io::stderr(), "resycl: a sycl::stream is full and lost output: raise its totalBufferSize");
    }
}

#[cfg(test)]
mod tests {
    use super::StreamToken::*;
    use super::*;

    fn text(records: &[(u32, StreamToken, u64)], overflowed: bool) -> String {
        let records =
            records.iter().map(|&(work_item, token, value)| StreamRecord { work_item, token, bytes: 4, value });
        String::from_utf8(format(records, overflowed)).unwrap()
    }

    #[test]
    fn work_items_keep_their_own_text_and_format() {
        let records = [(0, Hex, 0), (1, SignedInteger, -1i64 as u64), (0, SignedInteger, -1i64 as u64), (1, Endl, 0)];
        assert_eq!(text(&records, false), "-1\nffffffff");
        assert_eq!(text(&records, true), "-1\n");
    }

    #[test]
    fn wild_lengths_are_bounded() {
        let one = u64::from(1f32.to_bits());
        let records = [(0, Fixed, 0), (0, Precision, i32::MAX as u64), (0, Width, u64::MAX), (0, FloatingPoint, one)];
        assert_eq!(text(&records, false).len(), LONGEST_FIELD as usize + 2);
    }

    #[test]
    fn a_damaged_record_is_skipped() {
        assert!(StreamRecord::parse(&[0xff; 16]).is_none());
    }
}
