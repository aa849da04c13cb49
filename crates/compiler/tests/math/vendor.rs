//! Vendor libraries, played by small modules.

use crate::{amd, lower, nvidia};
use resycl_compiler::Result;
use resycl_compiler::math::Library;
use resycl_compiler::target::LibraryPaths;
use resycl_ir::{Context, Module};
use tempfile::TempDir;

/// A CUDA folder whose `__nv_cos` has this body.
fn cuda_with(body: &str) -> (TempDir, LibraryPaths) {
    let text = format!(
        r#"target triple = "nvptx64-nvidia-gpulibs"
        @key = private constant [12 x i8] c"__CUDA_ARCH\00"
        declare i32 @__nvvm_reflect(ptr)
        declare double @absent()
        define double @__nv_cos(double %x) {{ {body} }}"#
    );
    let folder = tempfile::tempdir().unwrap();
    let bitcode = Module::parse_text(&Context::new(), &text).unwrap().to_bitcode();
    std::fs::write(folder.path().join("libdevice.10.bc"), bitcode).unwrap();
    let paths = LibraryPaths { cuda: Some(folder.path().into()), ..Default::default() };
    (folder, paths)
}

fn ptx_of_cosine(paths: &LibraryPaths) -> Result<String> {
    let context = Context::new();
    let text = "define double @test(double %x) { %y = call double @llvm.cos(double %x)\nret double %y }";
    let module = Module::parse_text(&context, text)?;
    Ok(String::from_utf8(lower(&module, &nvidia("sm_90a"), paths, &Default::default())?).unwrap())
}

#[test]
fn a_named_library_is_used_with_its_settings_folded() {
    let body = "%n = call i32 @__nvvm_reflect(ptr @key)\n%y = sitofp i32 %n to double\nret double %y";
    let (_folder, paths) = cuda_with(body);
    let ptx = ptx_of_cosine(&paths).unwrap();
    assert!(ptx.contains(&900f64.to_bits().to_string()), "{ptx}");
}

#[test]
fn a_named_library_with_an_undefined_function_is_an_error() {
    let (folder, paths) = cuda_with("%y = call double @absent()\nret double %y");
    let error = ptx_of_cosine(&paths).unwrap_err().to_string();
    assert!(error.contains("needs absent") && error.contains(folder.path().to_str().unwrap()), "{error}");
}

#[test]
fn a_named_library_is_checked_before_any_kernel_needs_it() {
    let (folder, _) = cuda_with("ret double %x");
    let paths = LibraryPaths { rocm_device_libraries: Some(folder.path().into()), ..Default::default() };
    let expect = |reason: &str| {
        let error = Library::find(&amd("gfx1100"), &paths).unwrap_err().to_string();
        assert!(error.contains(reason) && error.contains(folder.path().to_str().unwrap()), "{error}");
    };
    expect("no such file");
    std::fs::write(folder.path().join("ocml.bc"), "not bitcode").unwrap();
    expect("bitcode");
    std::fs::copy(folder.path().join("libdevice.10.bc"), folder.path().join("ocml.bc")).unwrap();
    expect("nvptx64");
}
