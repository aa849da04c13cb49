//! AddressSanitizer, if the program was built with it.

use libloading::os::unix::Library;
use std::sync::OnceLock;

type Mark = unsafe extern "C" fn(start: *const u8, bytes: usize);

fn marks() -> Option<[Mark; 2]> {
    static MARKS: OnceLock<Option<[Mark; 2]>> = OnceLock::new();
    // The lookup takes the dynamic loader's lock, so it must not happen under ours.
    *MARKS.get().unwrap_or_else(|| {
        // SAFETY: these are the functions' types, and a sanitizer is never unloaded.
        let find = |name: &str| unsafe { Library::this().get::<Mark>(name.as_bytes()) }.ok().map(|symbol| *symbol);
        let found = find("__asan_poison_memory_region")
            .and_then(|poison| Some([poison, find("__asan_unpoison_memory_region")?]));
        MARKS.get_or_init(|| found)
    })
}

pub fn is_present() -> bool {
    marks().is_some()
}

/// Makes an access to these bytes an error, or allows it again.
pub fn set_forbidden(start: *const u8, bytes: usize, is_forbidden: bool) {
    if let Some([poison, unpoison]) = marks() {
        // SAFETY: they change only the sanitizer's own records.
        unsafe { (if is_forbidden { poison } else { unpoison })(start, bytes) }
    }
}
