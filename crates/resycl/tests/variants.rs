//! Kernels that are compiled again for what their launches have in common.

mod support;

use support::Project;

#[test]
fn variants_serve_only_the_launches_that_they_suit() {
    let project = Project::copy_of("variants");
    project.succeeds("sycl launches.cpp -o app");
    let variants = |setting: &str| {
        let trace = project
            .succeeds(&format!("ONEAPI_DEVICE_SELECTOR=*:cpu RESYCL_TRACE=images RESYCL_SPECIALISE={setting} ./app"));
        assert!(!trace.contains("keeping its general code"), "{trace}");
        Vec::from_iter(trace.lines().filter_map(|line| Some(line.split_once("specialising it for ")?.1.to_owned())))
    };
    let made = variants("always");
    let expected =
        ["separate arrays", "separate arrays", "1x1x32", "1x1x32", "1x1x3,", "1x1x48", "rows of 1", "rows of 3"];
    assert!(
        made.len() == expected.len() && made.iter().zip(expected).all(|(facts, words)| facts.contains(words)),
        "{made:?}"
    );
    assert!(
        made[2].contains(" 3 at byte") && !made[3].contains(" 5 at byte"),
        "a scalar that changes is left out: {made:?}"
    );
    assert!(variants("").is_empty(), "so little work deserves no variant");
    assert!(variants("never").is_empty());
    project.refuses("RESYCL_SPECIALISE=yes ./app", &["RESYCL_SPECIALISE", "always or never"]);
}
