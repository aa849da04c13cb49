//! Debuggers, sanitizers, the barrier check, profilers and the timeline.

mod support;

use serde_json::Value;
use support::{Project, program, repository};

const ON_CPU: &str = "ONEAPI_DEVICE_SELECTOR=native_cpu:*";

/// `FILE:LINE` for the line whose comment has `words`.
fn place(project: &Project, file: &str, words: &str) -> String {
    let has_words = |line: &str| line.split_once(" // ").is_some_and(|(_, comment)| comment.contains(words));
    format!("{file}:{}", project.text(file).lines().position(has_words).unwrap() + 1)
}

fn assert_caught(project: &Project, fault: &str, message: &str) {
    let outcome = project.run(&format!("{ON_CPU} ./a.out {fault}"));
    let expected = [message, &place(project, "faults.cpp", fault)];
    assert!(!outcome.status().success() && expected.iter().all(|words| outcome.text().contains(words)), "{outcome}");
}

#[test]
fn gdb_stops_on_a_line_and_shows_variables() {
    let project = Project::copy_of("debugging");
    let [inner, outer] = ["in the function", "after the barriers"].map(|words| place(&project, "stepping.cpp", words));
    let script = format!(
        "tbreak {inner} if number == 37\nbreak {outer} if id == 37\nrun\n\
         print result\nbacktrace\ncontinue\nprint pair\nprint total\nprint scale\nprint sums[36]\ncontinue\n"
    );
    project.write("script", script);
    for flags in ["-O0 -g", "-g -fsycl-targets=native_cpu"] {
        project.succeeds(&format!("sycl {flags} stepping.cpp"));
        let text = project.succeeds(&format!("{ON_CPU} gdb -nx -batch -x script ./a.out"));
        let expected = ["$1 = 111", "triple (number=37)", "$2 = {37, 111}", "$3 = 1520", "$4 = 2.5", "$5 = 1630"];
        assert!(expected.iter().chain(&["exited normally"]).all(|words| text.contains(words)), "{text}");
    }
}

#[test]
fn sanitizers_catch_faults_at_the_users_line() {
    let project = Project::copy_of("debugging");
    for level in ["-O0", "-O2"] {
        project.succeeds(&format!("sycl {level} -g -fsanitize=address,undefined -fno-sanitize-recover=all faults.cpp"));
        assert_eq!(project.succeeds(&format!("{ON_CPU} ./a.out none")), "");
        for fault in ["small", "large", "buffer", "local", "static", "private"] {
            assert_caught(&project, fault, "ERROR: AddressSanitizer");
        }
        assert_caught(&project, "overflow", "signed integer overflow");
    }
}

#[test]
fn a_barrier_that_only_some_reach_is_reported() {
    let project = Project::copy_of("debugging");
    project.succeeds("sycl -O2 -fsycl-check-barriers faults.cpp");
    assert_eq!(project.succeeds(&format!("{ON_CPU} ./a.out none")), "");
    assert_caught(&project, "return", "31 of the 32 work-items of work-group 0");
    assert_caught(&project, "split", "waits at faults.cpp:");
    assert_caught(&project, "shuffle", "a sub-group of work-group 0");
}

/// This also shows that the runtime leaks nothing.
#[test]
fn sound_programs_are_clean_under_the_sanitizers() {
    let project = Project::new();
    let names = "group/algorithms hierarchical/scopes reduction/variables memory/buffers memory/pointers memory/stream \
                 queue/ordering bundle/bundles device_global/storage usm/operations";
    for name in names.split_whitespace() {
        let source = repository().join(format!("tests/programs/{name}.cpp"));
        let flags = "-fsanitize=address,undefined -fno-sanitize-recover=all -fsycl-check-barriers -g";
        project.succeeds(&format!("sycl {flags} {}", shlex::try_quote(source.to_str().unwrap()).unwrap()));
        project.succeeds(&format!("{ON_CPU} ./a.out"));
    }
}

/// That is all that `perf` needs in order to name a kernel after the program has ended.
#[test]
fn a_kernel_runs_from_a_file_that_stays_and_names_it() {
    let project = Project::new();
    let source = program("#include <fstream>\n#include <iostream>", "*p = 42;")
        .replace("single_task(", "single_task<class Answer>(")
        .replace("return", "std::cout << std::ifstream(\"/proc/self/maps\").rdbuf(); return");
    project.write("a.cpp", source);
    project.succeeds("sycl -O2 a.cpp");
    let maps = project.succeeds(&format!("{ON_CPU} ./a.out"));
    let image = maps.lines().find(|line| line.contains(" r-xp ") && line.contains("/resycl/kernels/")).expect(&maps);
    assert!(project.succeeds(&format!("nm '{}'", &image[image.find('/').unwrap()..])).contains("Answer"));
}

#[test]
fn the_timeline_shows_the_host_and_the_device() {
    let project = Project::new();
    let work = "int copy; q.fill(p, 6, 1).wait(); q.memcpy(&copy, p, 4).wait();\
                q.submit([](sycl::handler &h) { h.host_task([] {}); }).wait(); q.single_task<class Answer>(";
    project.write("a.cpp", program("", "*p *= 7;").replace("q.single_task(", work));
    project.succeeds("sycl a.cpp");
    project.succeeds(&format!("{ON_CPU} XDG_CACHE_HOME=/dev/null RESYCL_TIMELINE=trace.json ./a.out"));
    let events: Vec<Value> = serde_json::from_slice(&project.read("trace.json")).unwrap();
    let span = |category: &str, name: &str| {
        let is_wanted = |event: &&Value| event["cat"] == category && event["name"].as_str().unwrap().contains(name);
        let event = events.iter().find(is_wanted).unwrap_or_else(|| panic!("no {category} {name} in {events:#?}"));
        assert!(event["ph"] == "X" && event["tid"].is_u64() && event["pid"].is_u64());
        let start = event["ts"].as_f64().unwrap();
        start..start + event["dur"].as_f64().unwrap()
    };
    let wanted = [("memory", "fill"), ("memory", "copy"), ("host", "task"), ("compile", "a.cpp"), ("kernel", "Answer")];
    let spans = wanted.map(|(category, name)| span(category, name));
    assert!(spans.is_sorted_by(|earlier, later| earlier.end <= later.start + 1e-3), "{spans:?}");
    assert_eq!(events.iter().filter(|event| event["cat"] == "submit").count(), 4);
    let warning = project.succeeds(&format!("{ON_CPU} RESYCL_TIMELINE=absent/trace.json ./a.out"));
    assert!(warning.contains("cannot write the timeline absent/trace.json"));
}

#[test]
fn optimised_host_code_keeps_its_debug_information() {
    let project = Project::new();
    let shared =
        "SYCL_EXTERNAL int place(sycl::nd_item<1> item) { return item.get_sub_group().get_local_linear_id(); }";
    project.write("a.cpp", program(shared, "*p = 42;"));
    assert_eq!(project.succeeds("sycl -O2 -g -c a.cpp"), "");
    assert!(project.succeeds("readelf -S a.o").contains(".debug_info"));
}
