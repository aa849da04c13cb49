//! The C functions of buffers and accessors.

use super::{AccessDescription, Accessor, Buffer, BufferDescription, FinalData, Region};
use crate::error::{Error, output};
use crate::handle::{Borrowed, Handle};
use crate::property::Properties;
use std::ffi::c_void;
use std::mem::MaybeUninit;

/// Takes over `description.owner`, even on failure.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_buffer_create(
    description: BufferDescription,
    properties: &Properties,
    buffer: &mut MaybeUninit<Handle<Buffer>>,
) -> Option<Box<Error>> {
    output(buffer, || Buffer::new(description, properties).map(Handle::new))
}

/// Checks that the region is a contiguous part of `parent`, and that `parent` is no sub-buffer.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_buffer_create_part(
    parent: Borrowed<Buffer>,
    region: &Region,
    buffer: &mut MaybeUninit<Handle<Buffer>>,
) -> Option<Box<Error>> {
    output(buffer, || Buffer::part_of(parent.share(), region).map(Handle::new))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_buffer_retain(buffer: Borrowed<Buffer>) -> Handle<Buffer> {
    buffer.share().into()
}

/// The last release blocks and writes back, where the standard says so.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_buffer_release(_buffer: Handle<Buffer>) {}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_buffer_is_part(buffer: &Buffer) -> bool {
    buffer.is_part()
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_buffer_properties(buffer: &Buffer) -> &Properties {
    buffer.properties()
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_buffer_set_final_data(buffer: &Buffer, destination: FinalData) {
    buffer.set_final_data(destination);
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_buffer_set_write_back(buffer: &Buffer, enabled: bool) {
    buffer.set_write_back(enabled);
}

/// Checks the region and `no_init`. `data` gets the first element, or null for the device target: see `require`.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_accessor_create(
    buffer: Borrowed<Buffer>,
    description: &AccessDescription,
    accessor: &mut MaybeUninit<Handle<Accessor>>,
    data: &mut *mut c_void,
) -> Option<Box<Error>> {
    output(accessor, || {
        let accessor = Accessor::new(buffer.share(), description)?;
        *data = accessor.host_address()?.0.cast();
        Ok(Handle::new(accessor))
    })
}

/// Retains the accessor. While a handler captures a kernel or host task, this also points `data` at its memory.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_accessor_copy(accessor: Borrowed<Accessor>, data: &mut *mut c_void) -> Handle<Accessor> {
    if let Some(address) = crate::handler::capture_accessor(&accessor) {
        *data = address.0.cast();
    }
    accessor.share().into()
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_accessor_release(_accessor: Handle<Accessor>) {}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_accessor_description(accessor: &Accessor) -> &AccessDescription {
    accessor.description()
}
