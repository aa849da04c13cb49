//! The C library and LLVM's math intrinsics, on every target.
//!
//! Whatever a target has no instruction for becomes a call to a *routine*: a function of the library in `device/`,
//! which is embedded as bitcode. Where a vendor's library has the same function, that is used instead.

mod call;
mod definitions;
mod names;
pub mod opencl;
mod rewrite;
mod strict;
mod vendor;

use crate::Result;
use crate::target::LibraryPaths;
use resycl_image::{CodeOptions, Target};
use resycl_ir::{Module, Value};
use vendor::VendorLibrary;

/// Whether device code may call this function without defining it.
pub fn provides(name: &str) -> bool {
    names::library_function(name).is_some()
}

/// Whether a function is one of the library's, or an intrinsic that stands for one.
pub fn is_math(function: Value) -> bool {
    function.intrinsic_name().map_or_else(|| provides(&function.name()), |name| names::intrinsic(&name).is_some())
}

/// The math library of one target.
#[derive(Clone, Debug)]
pub struct Library {
    target: Target,
    vendor: Option<VendorLibrary>,
}

impl Library {
    /// Checks a library that the user named. One that is merely installed is not read until a kernel needs it.
    pub fn find(target: &Target, paths: &LibraryPaths) -> Result<Self> {
        Ok(Self { target: target.clone(), vendor: VendorLibrary::find(target, paths)? })
    }

    pub fn vendor_file(&self) -> Option<&std::path::Path> {
        self.vendor.as_ref()?.usable_file()
    }

    /// Leaves only internal definitions, and intrinsics that the target can select. The definitions are
    /// `alwaysinline`, except rare slow paths, which are `noinline` and take and return scalars.
    ///
    /// Call it before optimising, and again afterwards for what the optimiser formed. It costs only a scan of the
    /// module when there is nothing to do.
    pub fn link(&self, module: &Module, options: &CodeOptions) -> Result<()> {
        strict::relax(module);
        rewrite::to_routines(module, &self.target, options)?;
        if self.target == Target::Spirv {
            opencl::substitute(module);
        }
        definitions::link(module, &self.target, self.vendor.as_ref())
    }
}
