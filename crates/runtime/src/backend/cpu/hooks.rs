//! What kernels call back for `printf` and `assert`.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};

/// The x86-64 System V `va_list`.
#[repr(C)]
struct ArgumentList {
    integer_offset: u32,
    float_offset: u32,
    stack_values: *const u64,
    register_values: *const c_void,
}

unsafe extern "C" {
    fn vprintf(format: *const c_char, arguments: *mut ArgumentList) -> c_int;
    fn __assert_fail(condition: *const c_char, file: *const c_char, line: c_uint, function: *const c_char) -> !;
}

/// # Safety
/// `values` holds what `format` asks for, after C's promotions, each aligned to its size.
pub unsafe extern "C" fn print(format: *const c_char, values: *const c_void) -> i32 {
    let mut offset = 0usize;
    let read = |size: usize| {
        offset = offset.next_multiple_of(size) + size;
        let mut bytes = [0; 8];
        unsafe { values.cast::<u8>().add(offset - size).copy_to_nonoverlapping(bytes.as_mut_ptr(), size) };
        u64::from_le_bytes(bytes)
    };
    let slots: Vec<u64> = value_sizes(unsafe { CStr::from_ptr(format) }.to_bytes()).into_iter().map(read).collect();
    // These offsets say that the registers are used up, so each value comes from the next slot.
    let (integer_offset, float_offset, register_values) = (48, 176, std::ptr::null());
    let mut arguments = ArgumentList { integer_offset, float_offset, stack_values: slots.as_ptr(), register_values };
    unsafe { vprintf(format, &mut arguments) }
}

fn value_sizes(format: &[u8]) -> Vec<usize> {
    let mut sizes = Vec::new();
    let mut letters = format.iter();
    while letters.any(|&letter| letter == b'%') {
        let mut integer_size = 4;
        for letter in letters.by_ref() {
            match letter {
                b'*' => sizes.push(4),
                b'l' | b'j' | b'z' | b't' => integer_size = 8,
                b'0'..=b'9' | b'-' | b'+' | b' ' | b'#' | b'\'' | b'.' | b'h' => {}
                conversion => {
                    sizes.extend(match conversion {
                        b'%' => None,
                        b'c' => Some(4),
                        b'd' | b'i' | b'o' | b'u' | b'x' | b'X' | b'b' => Some(integer_size),
                        _ => Some(8),
                    });
                    break;
                }
            }
        }
    }
    sizes
}

/// # Safety
/// The texts are C strings.
pub unsafe extern "C" fn fail_assertion(
    condition: *const c_char,
    file: *const c_char,
    line: u32,
    function: *const c_char,
) -> ! {
    // Other threads that fail wait here for the end, so one whole message appears.
    static REPORTING: parking_lot::Mutex<()> = parking_lot::Mutex::new(());
    let _only_reporter = REPORTING.lock();
    unsafe { __assert_fail(condition, file, line, function) }
}

#[cfg(test)]
mod tests {
    use super::value_sizes;

    #[test]
    fn finds_the_size_of_each_value() {
        assert_eq!(value_sizes(b"%d %5.2f %% %s %lld %hhx %zu %c %p"), [4, 8, 8, 8, 4, 8, 4, 8]);
        assert_eq!(value_sizes(b"%-*.*e 100%%d %"), [4, 4, 8]);
    }
}
