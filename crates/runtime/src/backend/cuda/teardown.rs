//! Keeps the driver working in the program's static destructors and `atexit` handlers.
//!
//! `cuInit` registers an exit handler that shuts the driver down, so it would run before the destructor of each static
//! object made before it. Starting the driver before those objects would slow every program and break `fork`. Instead
//! the driver's calls of `__cxa_atexit` are led here, and its handlers run after the program's.

use crate::loader;
use object::{Object, ObjectSymbol, ObjectSymbolTable, ReadCache, RelocationTarget};
use parking_lot::Mutex;
use std::ffi::{c_int, c_void};
use std::fs::File;
use std::path::Path;

type Handler = unsafe extern "C" fn(argument: usize);

static POSTPONED: Mutex<Vec<(Handler, usize)>> = Mutex::new(Vec::new());

/// Before every constructor of the user's, also where the runtime is linked statically.
#[used]
#[unsafe(link_section = ".init_array.00100")]
static ON_LOAD: extern "C" fn() = reserve_last_place;

extern "C" fn reserve_last_place() {
    // SAFETY: the runtime is never unloaded.
    unsafe { libc::atexit(run_postponed) };
}

extern "C" fn run_postponed() {
    while let Some((handler, argument)) = { POSTPONED.lock().pop() } {
        // SAFETY: the driver asked for this call, and is never unloaded.
        unsafe { handler(argument) };
    }
}

extern "C" fn postpone(handler: Handler, argument: usize, _library: *const c_void) -> c_int {
    POSTPONED.lock().push((handler, argument));
    0
}

/// `entry_point` is any address in the driver. `None` means that its handlers keep their usual place.
pub fn postpone_exit_handlers(entry_point: *const c_void) -> Option<()> {
    std::hint::black_box(&ON_LOAD);
    let (path, base) = loader::file_containing(entry_point)?;
    let slot = base.wrapping_byte_add(import_slot(&path, "__cxa_atexit")?);
    // SAFETY: the slot is where the loader stores the function's address, in a page of data.
    unsafe {
        let page_bytes = libc::sysconf(libc::_SC_PAGESIZE) as usize;
        let page = slot.map_addr(|address| address - address % page_bytes);
        (libc::mprotect(page, page_bytes, libc::PROT_READ | libc::PROT_WRITE) == 0).then_some(())?;
        slot.cast::<*const c_void>().write_volatile(postpone as *const c_void);
    }
    Some(())
}

/// Where in a loaded library the address of an imported function is.
fn import_slot(library: &Path, name: &str) -> Option<usize> {
    let bytes = ReadCache::new(File::open(library).ok()?);
    let file = object::File::parse(&bytes).ok()?;
    let symbol = file.dynamic_symbol_table()?.symbols().find(|symbol| symbol.name() == Ok(name))?;
    let wanted = RelocationTarget::Symbol(symbol.index());
    let (offset, _) = file.dynamic_relocations()?.find(|(_, relocation)| relocation.target() == wanted)?;
    Some(offset as usize)
}
