//! What a device cannot do is an error at the user's line, and bad input never leaves an output file.

mod support;

use support::{Project, program};

/// What comes before `main`, on line 2; the kernel's statement, on line 5; the line of the error; and its words.
const FORBIDDEN: &[(&str, &str, u32, &str)] = &[
    ("int f(int n) { return n < 2 ? 1 : f(n - 1) + f(n - 2); }", "*p = f(*p);", 2, "recursive, and 'f(int)' is"),
    ("int f(int n) { if (n < 0) throw n; return n; }", "*p = f(*p);", 2, "throw an exception"),
    ("", "*p = std::array<int, 2>{}.at(*p);", 5, "throw an exception"),
    ("", "*p = *new int(*p);", 5, "'new'"),
    ("", "*p = int(*p * 1.5L);", 5, "long double"),
    ("struct S { virtual int f() const { return 1; } };", "const S s, &r = s; *p = r.f();", 5, "virtual function"),
    ("int f() { return 1; }", "int (*g)() = f; *p = g();", 5, "function pointer"),
    ("namespace n { int total; }", "*p = n::total;", 5, "'n::total', which is not constant"),
    ("extern const int table[4];", "*p = table[*p];", 5, "value is in another file"),
    ("thread_local int own;", "*p = own;", 5, "thread_local"),
    ("int host_only(int);", "*p = host_only(*p);", 5, "'host_only(int)', which is neither defined"),
    ("", "asm(\"nop\");", 5, "inline assembly"),
    ("", "int varying[*p]; varying[0] = 1; *p = varying[0];", 5, "variable-length array"),
];

#[test]
fn forbidden_constructs_are_located() {
    let project = Project::new();
    for (before_main, statement, line, words) in FORBIDDEN {
        project.write("a.cpp", program(before_main, statement));
        for level in ["-O0", "-O2"] {
            let message = project.refuses(&format!("sycl {level} -w -c a.cpp"), &[words, "in the kernel"]);
            assert!(message.starts_with(&format!("a.cpp:{line}:")), "{message}");
            assert!(!project.path("a.o").exists());
        }
    }
}

#[test]
fn the_call_chain_leads_back_to_the_kernel() {
    let project = Project::new();
    project.write("a.cpp", program("int inner() { throw 1; } int outer() { return inner(); }", "*p = outer();"));
    let expected = "a.cpp:2:15: error: device code cannot throw an exception\n\
                    a.cpp:2:47: note: 'inner()' is called here\n\
                    a.cpp:5:6: note: 'outer()' is called here\n\
                    a.cpp:4:1: note: in the kernel 'main::{lambda()#1}'\n";
    assert_eq!(project.refuses("sycl -c a.cpp", &[]), expected);
}

#[test]
fn device_has_must_list_the_features_in_use() {
    let project = Project::new();
    let function = "[[sycl::device_has(sycl::aspect::fp16)]] int f(int n) { return n * 1.5 + sycl::half(1); }";
    project.write("a.cpp", program(function, "*p = f(*p);"));
    let warning = "a.cpp:2:1: warning: 'f(int)' uses aspect::fp64, which its device_has attribute does not list\n";
    assert_eq!(project.succeeds("sycl -c a.cpp"), warning);
    assert_eq!(project.succeeds("sycl -w -c a.cpp"), "");
}

#[test]
fn captures_must_be_device_copyable() {
    let project = Project::new();
    let source = |declaration| program("", "*p = held.size();").replace("*p = 6;", declaration);
    project.write("a.cpp", source("std::vector<int> held(42);"));
    project.refuses("sycl -c a.cpp", &["a.cpp:4:", "captures a 'std::vector<int", "not device-copyable"]);

    let holder = "struct Holder { std::shared_ptr<int> owner; int size() const { return 42; } };";
    let with_holder = |extra| source("Holder held;").replacen("\n\n", &format!("\n{holder}{extra}\n"), 1);
    project.write("a.cpp", with_holder(""));
    project.refuses("sycl -c a.cpp", &["captures a 'Holder'"]);
    project.write("a.cpp", with_holder("template <> struct sycl::is_device_copyable<Holder> : std::true_type {};"));
    project.succeeds("sycl a.cpp");
    project.passes_on_every_device("./a.out");
}

#[test]
fn bad_input_names_its_cause() {
    let project = Project::new();
    project.write("a.cpp", program("", "*p = 42;"));
    project.write("broken.cpp", program("", "*p = ;"));
    for (line, words) in [
        ("sycl absent.cpp", "cannot read 'absent.cpp'"),
        ("sycl broken.cpp", "broken.cpp:5:"),
        ("sycl @absent.rsp", "absent.rsp"),
        ("sycl a.cpp -fsycl-targets=nvidia_gpu_sm_13", "sm_13"),
        ("sycl a.cpp -fsycl-targets=amd_gpu_gfx90a:wide+", "wide"),
        ("sycl a.cpp -fsycl-targets=nvidia_gpu_sm_90 --cuda-path=absent-cuda", "absent-cuda"),
        ("sycl a.cpp -fsycl-targets=amd_gpu_gfx90a --rocm-device-lib-path=absent-rocm", "absent-rocm"),
        ("sycl a.cpp --no-such-flag", "--no-such-flag"),
        ("sycl a.cpp -o a.cpp", "would overwrite"),
        ("RESYCL_LLVM_BIN=/absent sycl a.cpp", "/absent/clang++"),
        ("resycl a.cpp", "fsycl"),
        ("resycl-info a.cpp", "not an ELF"),
    ] {
        project.refuses(line, &[words]);
        assert!(!project.path("a.out").exists(), "{line}");
    }
}

#[test]
fn a_lacking_extension_is_named() {
    let project = Project::new();
    for (text, extension) in [
        ("#include <sycl/ext/intel/esimd.hpp>", "ESIMD"),
        ("sycl::ext::oneapi::experimental::sampled_image_handle image;", "bindless images"),
        (
            "using namespace sycl::ext::oneapi::experimental::matrix; joint_matrix<int, int, use::a> m;",
            "joint matrices",
        ),
    ] {
        project.write("a.cpp", program(text, ""));
        project.refuses("sycl -w -fsyntax-only a.cpp", &[&format!("Resycl does not support {extension}")]);
    }
}
