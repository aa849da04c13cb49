use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn plan(line: &str) -> anyhow::Result<Plan> {
    Plan::parse(response_files::split(line).unwrap())
}

fn refusal(line: &str) -> String {
    format!("{:#}", plan(line).unwrap_err())
}

fn routing(plan: &Plan) -> Vec<(String, Vec<String>)> {
    plan.targets.iter().map(|target| (target.device.to_string(), target.frontend_options.clone())).collect()
}

/// Each target's name in `-fsycl-targets=`, the processor that a back-end option gives it, and the resulting device.
const TARGETS: [(&str, Option<&str>, &str); 4] = [
    ("spir64", None, "spir64"),
    ("native_cpu", None, "native_cpu"),
    ("nvptx64-nvidia-cuda", Some("sm_86"), "nvidia_gpu_sm_86"),
    ("amdgcn-amd-amdhsa", Some("gfx90a:xnack-"), "amd_gpu_gfx90a:xnack-"),
];

/// A command line in random order, and the options that each device must get.
fn shuffled_builds() -> impl Strategy<Value = (Vec<String>, Vec<(String, Vec<String>)>)> {
    let chosen = proptest::sample::subsequence(TARGETS.to_vec(), 1..=TARGETS.len());
    (chosen, any::<[bool; 4]>()).prop_flat_map(|(targets, has_option)| {
        let mut flags = ["-fsycl", "-O2", "a.cpp", "-o out", "-DALL"].map(String::from).to_vec();
        let mut expected = Vec::new();
        for (index, (name, processor, device)) in targets.iter().enumerate() {
            let options: Vec<String> = has_option[index].then(|| format!("-DONLY_{index}")).into_iter().collect();
            flags.extend(options.iter().map(|option| format!("-Xsycl-target-frontend={name} {option}")));
            flags.extend(processor.map(|id| format!("-Xsycl-target-backend={name} --offload-arch={id}")));
            expected.push((device.to_string(), options));
        }
        let names = Just(targets.iter().map(|target| target.0).collect::<Vec<_>>()).prop_shuffle();
        let lines = names.prop_flat_map(move |names| {
            Just([flags.clone(), vec![format!("-fsycl-targets={}", names.join(","))]].concat()).prop_shuffle()
        });
        (lines, Just(expected))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn options_reach_only_their_target((flags, expected) in shuffled_builds(), stage in "|-c|-S|-E") {
        let plan = plan(&format!("{} {stage}", flags.join(" "))).unwrap();
        prop_assert_eq!(routing(&plan), expected);
        let mut host_flags: Vec<_> = plan.flag_words().collect();
        host_flags.sort_unstable();
        prop_assert_eq!(host_flags, ["-DALL", "-O2"]);
    }

    #[test]
    fn no_command_line_panics(words in prop::collection::vec(
        "(-fsycl|-fsycl-targets=|-Xsycl-target-backend=?|--offload-arch=|-M[A-Z]?|-Wp,|-[ox]|a\\.cpp)?\
         (spir64|nvidia_gpu_|amd_gpu_|amdgcn|sm_90|gfx90a|[-:=,+\"é ]){0,3}",
        0..6,
    )) {
        if let Ok(plan) = Plan::parse(words) {
            prop_assert_eq!(plan.sycl, !plan.targets.is_empty());
        }
    }

    #[test]
    fn quoted_words_split_back(words in prop::collection::vec(".*", 0..4)) {
        let line: Vec<_> = words.iter().map(|word| response_files::quote(word)).collect();
        prop_assert_eq!(response_files::split(&line.join("\r\n")).unwrap(), words);
    }
}

#[test]
fn old_and_short_spellings_name_the_same_devices() {
    for (flags, device) in [
        ("", "spir64"),
        ("-fsycl-targets=spir64-unknown-unknown-sycldevice", "spir64"),
        ("-fsycl-targets=spir64_x86_64", "native_cpu"),
        ("-fsycl-targets=nvptx64-nvidia-cuda", "nvidia_gpu_sm_50"),
        ("-fsycl-targets=nvptx64-nvidia-cuda-sycldevice -Xs '-O3 --cuda-gpu-arch=sm_80'", "nvidia_gpu_sm_80"),
        ("-fsycl-targets=nvptx64-nvidia-cuda --offload-arch=sm_80", "nvidia_gpu_sm_80"),
        ("--offload-arch=gfx11-generic", "amd_gpu_gfx11-generic"),
    ] {
        assert_eq!(routing(&plan(&format!("-fsycl a.cpp {flags}")).unwrap()), [(device.into(), vec![])], "{flags}");
    }
}

#[test]
fn refusals_name_the_culprit() {
    for (flags, culprit) in [
        ("-fsycl-targets=spir65", "spir65"),
        ("-fsycl-targets=amdgcn-amd-amdhsa", "--offload-arch"),
        ("-Xsycl-target-backend=nvptx64-nvidia-cuda --offload-arch=sm_80", "does not name"),
        ("-fsycl-targets=nvidia_gpu_sm_80,amd_gpu_gfx90a -Xsycl-target-backend -O3", "=TARGET"),
        ("-fsycl-targets=nvidia_gpu_sm_80 -Xs --bogus", "--bogus"),
        ("-fsycl-esimd-force-stateless-mem", "esimd"),
        ("-sycl-std=2017", "2017"),
        ("-qmkl=parallel", "DPC++'s own runtime"),
        ("-c b.cpp -o a.o", "-o"),
        ("-static", "-static-libsycl"),
        ("-o", "-o needs a value"),
    ] {
        let message = refusal(&format!("-fsycl a.cpp {flags}"));
        assert!(message.contains(culprit), "{flags}: {message}");
    }
    assert!(refusal("a.cpp -fsycl-targets=spir64").contains("needs -fsycl"));
}

#[test]
fn flags_of_icpx_become_those_of_clang() {
    let plan = plan("-fsycl -xHost a.cpp -qopenmp-simd -fp-model precise -ftarget-compile-fast").unwrap();
    assert_eq!(Vec::from_iter(plan.flag_words()), ["-march=native", "-fopenmp-simd", "-ffp-model=precise"]);
    assert!(plan.sources().all(Source::is_cpp));
}

#[test]
fn values_are_not_inputs_and_link_order_is_kept() {
    let plan = plan("-fsycl -include x.cpp -x c a.txt -x none -lm b.o -Xlinker --foo c.cc -MMD -MF d.cpp").unwrap();
    let source = |path: &str, language: &str| Input::Source(Source { path: path.into(), language: language.into() });
    let linker =
        |name: &str, value: Option<&str>| Input::LinkerFlag(Flag { name: name.into(), value: value.map(Into::into) });
    let expected = [
        source("a.txt", "c"),
        linker("-lm", None),
        Input::File("b.o".into()),
        linker("-Xlinker", Some("--foo")),
        source("c.cc", "c++"),
    ];
    assert_eq!(plan.inputs, expected);
    assert_eq!(plan.dependencies.file, Some("d.cpp".into()));
}

#[test]
fn response_files_may_come_from_windows() {
    let words = response_files::split("\u{feff}-DA=#1 \"é b.cpp\"\r\n-c\r\n").unwrap();
    assert_eq!(words, ["-DA=#1", "é b.cpp", "-c"]);
}
