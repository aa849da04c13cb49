//! Fills memory with a pattern of any size. The driver has patterns of 1, 2 and 4 bytes, and a kernel does the others.

use super::context::Context;
use super::driver::Handle;
use super::module::NativeModule;
use crate::error::{Error, Result};
use std::ffi::{CStr, CString};
use std::ptr;
use std::sync::OnceLock;

/// The size of the kernels' `pattern` parameter.
const PIECE_BYTES: usize = 1024;
const BLOCK_THREADS: usize = 256;
const ROWS_PER_THREAD: usize = 4;
const MAX_BLOCKS: usize = 1 << 20;

/// What one store of a kernel writes.
struct Word {
    size: usize,
    kernel: &'static CStr,
    ptx_type: &'static str,
    registers: &'static str,
}

const WORDS: [Word; 4] = [
    Word { size: 16, kernel: c"fill_16", ptx_type: "v4.u32", registers: "{%a, %b, %c, %d}" },
    Word { size: 8, kernel: c"fill_8", ptx_type: "v2.u32", registers: "{%a, %b}" },
    Word { size: 4, kernel: c"fill_4", ptx_type: "u32", registers: "%a" },
    Word { size: 1, kernel: c"fill_1", ptx_type: "u8", registers: "%a" },
];

pub struct Filler {
    context: Context,
    kernels: OnceLock<Result<NativeModule>>,
}

impl Filler {
    pub fn new(context: Context) -> Self {
        Self { context, kernels: OnceLock::new() }
    }

    /// # Safety
    /// The stream is of this context, and `to` has room for `count` patterns until the fill is complete.
    pub unsafe fn fill(&self, stream: Handle, to: *mut u8, pattern: &[u8], count: usize) -> Result<()> {
        let bytes = pattern.len() * count;
        if bytes == 0 {
            return Ok(());
        }
        let pattern = shortest_period(pattern);
        let (count, aligned) = (bytes / pattern.len(), to.addr().is_multiple_of(pattern.len()));
        // SAFETY: the caller's promise.
        let outcome = unsafe {
            match *pattern {
                [a] => self.context.call(|driver| driver.set_8(to, a, count, stream)),
                [a, b] if aligned => {
                    self.context.call(|driver| driver.set_16(to, u16::from_ne_bytes([a, b]), count, stream))
                }
                [a, b, c, d] if aligned => {
                    self.context.call(|driver| driver.set_32(to, u32::from_ne_bytes([a, b, c, d]), count, stream))
                }
                _ => return self.fill_by_kernel(stream, to, pattern, count),
            }
        };
        Ok(outcome?)
    }

    /// # Safety
    /// As for [`Self::fill`].
    unsafe fn fill_by_kernel(&self, stream: Handle, to: *mut u8, pattern: &[u8], rows: usize) -> Result<()> {
        let kernels = self.kernels.get_or_init(|| NativeModule::load(self.context, &source(), None));
        let pitch = pattern.len();
        let word = WORDS.iter().find(|word| (to.addr() | pitch).is_multiple_of(word.size)).unwrap_or(&WORDS[3]);
        let kernel = kernels.as_ref().map_err(Error::clone)?.function(word.kernel)?;

        for (index, piece) in pattern.chunks(PIECE_BYTES).enumerate() {
            let mut padded = [0; PIECE_BYTES];
            padded[..piece.len()].copy_from_slice(piece);
            let (start, words) = (to.wrapping_add(index * PIECE_BYTES), (piece.len() / word.size) as u32);
            let blocks = (rows.div_ceil(ROWS_PER_THREAD) * words as usize).div_ceil(BLOCK_THREADS).min(MAX_BLOCKS);
            let parameters = [
                ptr::from_ref(&start).cast(),
                ptr::from_ref(&pitch).cast(),
                ptr::from_ref(&rows).cast(),
                ptr::from_ref(&words).cast(),
                padded.as_ptr().cast(),
            ];
            // SAFETY: these are the kernel's parameters, and it writes only the pattern's part of each row.
            self.context.call(|driver| unsafe {
                let (blocks, threads) = (blocks as u32, BLOCK_THREADS as u32);
                driver.launch(kernel, blocks, 1, 1, threads, 1, 1, 0, stream, parameters.as_ptr(), ptr::null())
            })?;
        }
        Ok(())
    }
}

/// The start of `pattern`, if it only repeats a start that the driver can fill with.
fn shortest_period(pattern: &[u8]) -> &[u8] {
    let mut starts = [1, 2, 4].into_iter().filter_map(|length| pattern.get(..length));
    starts.find(|start| pattern.chunks(start.len()).all(|part| part == *start)).unwrap_or(pattern)
}

fn source() -> CString {
    let mut text = String::from(".version 7.0\n.target sm_50\n.address_size 64\n");
    for Word { size, ptx_type, registers, .. } in WORDS {
        let kernel = include_str!("fill.ptx");
        text += &kernel.replace("SIZE", &size.to_string()).replace("TYPE", ptx_type).replace("WORD", registers);
    }
    CString::new(text).unwrap_or_default()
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
