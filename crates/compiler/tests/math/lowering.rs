//! Every function, intrinsic and awkward instruction lowers, and leaves no symbol undefined.

use crate::{amd, bitcode, lower, machine, nvidia};
use object::{Object, ObjectSymbol};
use resycl_compiler::math::provides;
use resycl_compiler::target::LibraryPaths;
use resycl_image::{CodeOptions, CpuLevel, Target};
use resycl_ir::{Context, Module, OptimizationLevel};
use std::path::Path;

const UNARY: &str = "acos asin atan canonicalize ceil cos cosh exp exp10 exp2 fabs floor log log10 log2 nearbyint rint round \
                     roundeven sin sinh sqrt tan tanh trunc";
const BINARY: &str = "atan2 copysign maximum maximumnum maxnum minimum minimumnum minnum pow";

/// One function that uses each intrinsic and awkward instruction on `ty`.
fn intrinsics_on(scalar: &str, shape: fn(&str) -> String) -> String {
    let [ty, int, long, wide] = [scalar, "i32", "i64", "i128"].map(shape);
    let (x, y) = (format!("{ty} %x"), format!("{ty} %y"));
    let call = |result: &str, name: &str, arguments: &str| {
        (result.to_owned(), format!("call {result} @llvm.{name}({arguments})"))
    };
    let mut uses: Vec<_> = UNARY.split_whitespace().map(|name| call(&ty, name, &x)).collect();
    uses.extend(BINARY.split(' ').map(|name| call(&ty, name, &format!("{x}, {y}"))));
    uses.extend(["fma", "fmuladd"].map(|name| call(&ty, name, &format!("{x}, {y}, {x}"))));
    uses.extend(["lrint", "llrint", "lround", "fptosi.sat"].map(|name| call(&long, name, &x)));
    uses.extend(["modf", "sincos", "sincospi"].map(|name| call(&format!("{{{ty}, {ty}}}"), name, &x)));
    uses.push(call(&format!("{{{ty}, {int}}}"), "frexp", &x));
    uses.push(call(&ty, "ldexp", &format!("{x}, {int} %n")));
    uses.push(call(&ty, "powi", &format!("{x}, i32 %count")));
    uses.push((ty.clone(), format!("frem {x}, %y")));
    uses.extend(["udiv", "sdiv", "urem", "srem"].map(|name| (wide.clone(), format!("{name} {wide} %a, %b"))));
    uses.extend(["fptosi", "fptoui"].map(|name| (wide.clone(), format!("{name} {x} to {wide}"))));
    uses.extend(["sitofp", "uitofp"].map(|name| (ty.clone(), format!("{name} {wide} %a to {ty}"))));
    let body =
        uses.iter().enumerate().map(|(i, (ty, text))| format!("%v{i} = {text}\nstore volatile {ty} %v{i}, ptr %out\n"));
    let parameters = format!("ptr %out, {x}, {y}, {int} %n, i32 %count, {wide} %a, {wide} %b");
    format!("define void @test({parameters}) {{\n{}ret void\n}}", body.collect::<String>())
}

fn undefined_symbols(target: &Target, image: &[u8]) -> Vec<String> {
    if matches!(target, Target::Nvidia(_)) {
        return String::from_utf8_lossy(image)
            .lines()
            .filter(|line| line.starts_with(".extern"))
            .map(str::to_owned)
            .collect();
    }
    let file = object::File::parse(image).unwrap();
    let names = file.symbols().filter(|symbol| symbol.is_undefined()).map(|symbol| symbol.name().unwrap().to_owned());
    // A CPU image takes these from the C library.
    names
        .filter(|name| !(matches!(target, Target::Cpu(_)) && ["memcpy", "memmove", "memset"].contains(&name.as_str())))
        .collect()
}

fn check(target: &Target, paths: &LibraryPaths) {
    let context = Context::new();
    let assert_lowers = |module: Module, options: &CodeOptions| {
        let image = lower(&module, target, paths, options).unwrap();
        assert_eq!(undefined_symbols(target, &image), [""; 0], "{target} with {options:?}");
    };
    let unoptimised = CodeOptions { unoptimised: true, ..Default::default() };
    let fast = CodeOptions { fast_math: true, ..Default::default() };
    let (scalar, vector) = (str::to_owned as fn(&str) -> String, |ty: &str| format!("<2 x {ty}>"));
    for (ty, shape, options) in [
        ("half", scalar, &unoptimised),
        ("half", vector, &unoptimised),
        ("float", scalar, &fast),
        ("float", vector, &unoptimised),
        ("double", scalar, &unoptimised),
    ] {
        assert_lowers(Module::parse_text(&context, &intrinsics_on(ty, shape)).unwrap(), options);
    }

    // Each target passes complex numbers in its own way.
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/math/every_function.cpp");
    let triple = format!("--target={}", machine(target, OptimizationLevel::None).triple());
    let processor = format!("-march={}", target.processor());
    let mut flags = vec![&triple, "-nogpulib", "-fno-builtin", "-g"];
    if matches!(target, Target::Cpu(_)) {
        flags.extend([&processor, "-ffp-exception-behavior=strict"]);
    }
    let module = Module::parse_bitcode(&context, &bitcode(&source, &flags)).unwrap();
    for function in module.functions().into_iter().filter(|function| function.is_declaration()) {
        assert!(function.intrinsic_name().is_some() || provides(&function.name()), "{}", function.name());
    }
    assert_lowers(module, &unoptimised);
}

fn without_vendor_libraries(targets: impl IntoIterator<Item = Target>) {
    for target in targets {
        check(&target, &LibraryPaths { no_vendor_libraries: true, ..Default::default() });
    }
}

#[test]
fn on_each_cpu_level() {
    without_vendor_libraries(CpuLevel::ALL.map(Target::Cpu));
}

#[test]
fn on_nvidia() {
    without_vendor_libraries(["sm_50", "sm_90"].map(nvidia));
}

#[test]
fn on_amd() {
    without_vendor_libraries(["gfx906", "gfx1201"].map(amd));
}

#[test]
#[ignore = "needs libdevice under CUDA_HOME and ocml under ROCM_PATH"]
fn with_vendor_libraries() {
    let folder = |variable| Some(std::env::var_os(variable).expect(variable).into());
    let paths = LibraryPaths { cuda: folder("CUDA_HOME"), rocm: folder("ROCM_PATH"), ..Default::default() };
    for target in [nvidia("sm_50"), nvidia("sm_90"), amd("gfx906"), amd("gfx1201")] {
        check(&target, &paths);
    }
}

#[test]
fn a_wrong_declaration_is_an_error() {
    for (name, call) in
        [("cos", "i32 @cos(i32 1)"), ("pow", "double @pow(double 1.0)"), ("strlen", "i32 @strlen(ptr null)")]
    {
        let context = Context::new();
        let declaration = call.replace(" 1.0", "").replace(" 1", "").replace(" null", "");
        let text = format!("declare {declaration}\ndefine void @test() {{ call {call}\nret void }}");
        let module = Module::parse_text(&context, &text).unwrap();
        let error = lower(&module, &Target::Cpu(CpuLevel::Avx2), &Default::default(), &Default::default()).unwrap_err();
        assert!(error.to_string().contains(&format!("declares '{name}'")), "{error}");
    }
}

#[test]
fn other_names_are_not_provided() {
    assert!(!["sinl", "printf", "erfff", "f", "__resycl_native_sin_f64", "__resycl_lane"].into_iter().any(provides));
}
