//! The values that a command group or a kernel bundle gives to specialization constants.

use std::ffi::c_void;

/// Each constant is named by the address of its `specialization_id`. Without values it allocates nothing.
#[derive(Clone, Default)]
pub struct SpecializationConstants(Vec<(usize, Box<[u8]>)>);

impl SpecializationConstants {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn set(&mut self, id: *const c_void, value: &[u8]) {
        self.0.retain(|(known, _)| *known != id.addr());
        self.0.push((id.addr(), value.into()));
    }

    /// `None` means the default value, which is the content of the `specialization_id`.
    pub fn get(&self, id: *const c_void) -> Option<&[u8]> {
        self.0.iter().find(|(known, _)| *known == id.addr()).map(|(_, value)| &**value)
    }

    /// Adds the values of `other` for the constants that have none here.
    pub fn merge(&mut self, other: &Self) {
        for entry in &other.0 {
            if self.0.iter().all(|(known, _)| *known != entry.0) {
                self.0.push(entry.clone());
            }
        }
    }
}
