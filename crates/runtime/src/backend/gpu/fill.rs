//! Fills memory with a pattern of any size. The drivers have patterns of 1, 2 and 4 bytes.

use super::context::Context;
use super::driver::{Handle, Outcome};
use crate::error::Result;

/// # Safety
/// The context is current, the stream is its own, and `to` has room for `count` patterns until the fill is complete.
pub unsafe fn fill(context: Context, stream: Handle, to: *mut u8, pattern: &[u8], count: usize) -> Result<()> {
    let bytes = pattern.len() * count;
    if bytes == 0 {
        return Ok(());
    }
    let pattern = shortest_period(pattern);
    let count = bytes / pattern.len();
    // SAFETY: the caller's promise.
    unsafe {
        match by_driver(context, stream, to, pattern, count) {
            Some(outcome) => Ok(outcome?),
            None => context.vendor.fill(context, stream, to, pattern, count),
        }
    }
}

/// `None` if the driver has no call for the pattern.
///
/// # Safety
/// As for [`fill`].
unsafe fn by_driver(context: Context, stream: Handle, to: *mut u8, pattern: &[u8], count: usize) -> Option<Outcome> {
    let is_aligned = to.addr().is_multiple_of(pattern.len());
    // SAFETY: the caller's promise.
    Some(unsafe {
        match *pattern {
            [a] => context.calls.set_8(to, a, count, stream),
            [a, b] if is_aligned => context.calls.set_16(to, u16::from_ne_bytes([a, b]), count, stream),
            [a, b, c, d] if is_aligned => context.calls.set_32(to, u32::from_ne_bytes([a, b, c, d]), count, stream),
            _ => return None,
        }
    })
}

/// # Safety
/// As for [`fill`].
pub unsafe fn by_doubling(context: Context, stream: Handle, to: *mut u8, pattern: &[u8], count: usize) -> Result<()> {
    // SAFETY, for both: each part lies in the caller's memory, and the two sides of a copy do not overlap.
    let repeat =
        |to, word: &[u8], bytes| unsafe { by_driver(context, stream, to, word, bytes / word.len()) }.unwrap_or(Ok(()));
    let copy = |to, from, bytes| unsafe { context.vendor.copy(stream, to, from, bytes) };
    Ok(in_words(to, pattern, count, 4, repeat, copy)?)
}

/// Fills through a driver that can `repeat` an aligned word of up to `widest` bytes, a power of two, over some bytes.
/// A longer pattern is written once, word by word, and then what has been written is doubled until it is enough.
pub fn in_words<E>(
    to: *mut u8,
    pattern: &[u8],
    count: usize,
    widest: usize,
    repeat: impl Fn(*mut u8, &[u8], usize) -> std::result::Result<(), E>,
    copy: impl Fn(*mut u8, *const u8, usize) -> std::result::Result<(), E>,
) -> std::result::Result<(), E> {
    let (bytes, pattern) = (pattern.len() * count, shortest_period(pattern));
    let word = 1 << (to.addr() | pattern.len() | widest).trailing_zeros();
    if bytes == 0 {
        return Ok(());
    }
    if word == pattern.len() {
        return repeat(to, pattern, bytes);
    }
    for (index, piece) in pattern.chunks(word).enumerate() {
        repeat(to.wrapping_add(index * word), piece, word)?;
    }
    let mut written = pattern.len();
    while written < bytes {
        let more = written.min(bytes - written);
        copy(to.wrapping_add(written), to, more)?;
        written += more;
    }
    Ok(())
}

/// The start of `pattern`, if it only repeats a start that the driver can fill with.
fn shortest_period(pattern: &[u8]) -> &[u8] {
    let mut starts = [1, 2, 4].into_iter().filter_map(|length| pattern.get(..length));
    starts.find(|start| pattern.chunks(start.len()).all(|part| part == *start)).unwrap_or(pattern)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_shrinks_only_to_a_whole_period() {
        assert_eq!(shortest_period(&[0; 24]), [0]);
        assert_eq!(shortest_period(&[1, 2, 1, 2, 1, 2]), [1, 2]);
        assert_eq!(shortest_period(&[1, 2, 3, 4, 1, 2, 3, 4]), [1, 2, 3, 4]);
        assert_eq!(shortest_period(&[1, 2, 1]), [1, 2, 1]);
    }
}
