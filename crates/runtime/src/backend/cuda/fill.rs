//! Fills memory with a pattern of any size, by a kernel.

use crate::backend::gpu::context::Context;
use crate::backend::gpu::driver::Handle;
use crate::backend::gpu::module::NativeModule;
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

#[derive(Default)]
pub struct Filler {
    kernels: OnceLock<Result<NativeModule>>,
}

impl Filler {
    /// # Safety
    /// The stream is of this context, and `to` has room for `rows` patterns until the fill is complete.
    pub unsafe fn fill(
        &self,
        context: Context,
        stream: Handle,
        to: *mut u8,
        pattern: &[u8],
        rows: usize,
    ) -> Result<()> {
        let kernels = self.kernels.get_or_init(|| NativeModule::load(context, source().as_bytes_with_nul(), None));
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
            context.call(|driver| unsafe {
                let (blocks, threads) = (blocks as u32, BLOCK_THREADS as u32);
                driver.launch(kernel, blocks, 1, 1, threads, 1, 1, 0, stream, parameters.as_ptr(), ptr::null())
            })?;
        }
        Ok(())
    }
}

fn source() -> CString {
    let mut text = String::from(".version 7.0\n.target sm_50\n.address_size 64\n");
    for Word { size, ptx_type, registers, .. } in WORDS {
        let kernel = include_str!("fill.ptx");
        text += &kernel.replace("SIZE", &size.to_string()).replace("TYPE", ptx_type).replace("WORD", registers);
    }
    CString::new(text).unwrap_or_default()
}
