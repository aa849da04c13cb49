//! Which GPUs can run a code object that was built for a target ID.

use resycl_image::AmdTarget;

/// The processors of each generic one, from LLVM's "AMDGPU Generic Processors". The runtime has no LLVM to ask.
const FAMILIES: [(&str, &[&str]); 6] = [
    ("gfx9-generic", &["gfx900", "gfx902", "gfx904", "gfx906", "gfx909", "gfx90c"]),
    ("gfx9-4-generic", &["gfx942", "gfx950"]),
    ("gfx10-1-generic", &["gfx1010", "gfx1011", "gfx1012", "gfx1013"]),
    ("gfx10-3-generic", &["gfx1030", "gfx1031", "gfx1032", "gfx1033", "gfx1034", "gfx1035", "gfx1036"]),
    ("gfx11-generic", &["gfx1100", "gfx1101", "gfx1102", "gfx1103", "gfx1150", "gfx1151", "gfx1152", "gfx1153"]),
    ("gfx12-generic", &["gfx1200", "gfx1201"]),
];

/// Reads the target ID that HIP reports for a GPU.
pub fn parse(id: &str) -> AmdTarget {
    let mut parts = id.split(':');
    let processor = parts.next().unwrap_or_default().into();
    let setting = |name| parts.clone().find_map(|part| part.strip_prefix(name)).map(|sign| sign == "+");
    AmdTarget { processor, sramecc: setting("sramecc"), xnack: setting("xnack") }
}

/// The major and minor version in a name such as `gfx90a` or `gfx1030`.
pub fn generation(processor: &str) -> Option<(u32, u32)> {
    let version = u32::from_str_radix(processor.strip_prefix("gfx")?, 16).ok()?;
    Some(((version >> 12) * 10 + (version >> 8 & 15), version >> 4 & 15))
}

/// An image must name the GPU's processor or its family, and contradict none of its features. The most specific wins.
pub fn rank(image: &AmdTarget, gpu: &AmdTarget, loads_generic_code: bool) -> Option<u32> {
    let is_exact = image.processor == gpu.processor;
    let is_family = |(name, members): &(&str, &[&str])| *name == image.processor && members.contains(&&*gpu.processor);
    let mut rank =
        (is_exact || loads_generic_code && FAMILIES.iter().any(is_family)).then_some(4 * u32::from(is_exact))?;
    for (wanted, actual) in [(image.sramecc, gpu.sramecc), (image.xnack, gpu.xnack)] {
        if wanted.is_some() {
            rank += (wanted == actual).then_some(1)?;
        }
    }
    Some(rank)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rank_on(gpu: &str, image: &str) -> Option<u32> {
        rank(&parse(image), &parse(gpu), true)
    }

    #[test]
    fn the_most_specific_image_wins() {
        let images = ["gfx9-generic", "gfx9-generic:xnack-", "gfx906", "gfx906:xnack-", "gfx906:sramecc+:xnack-"];
        let ranks = images.map(|image| rank_on("gfx906:sramecc+:xnack-", image));
        assert!(ranks[0].is_some() && ranks.is_sorted_by(|left, right| left < right), "{ranks:?}");
    }

    #[test]
    fn other_processors_and_contrary_features_do_not_run() {
        for image in ["gfx908", "gfx9-generic", "gfx90a:xnack+", "gfx90a:sramecc-:xnack-"] {
            assert_eq!(rank_on("gfx90a:sramecc+:xnack-", image), None, "{image}");
        }
        assert_eq!(rank(&parse("gfx11-generic"), &parse("gfx1100"), false), None);
    }

    #[test]
    fn a_name_holds_its_generation() {
        let names = ["gfx803", "gfx90c", "gfx1030", "gfx1250", ""];
        assert_eq!(names.map(generation), [Some((8, 0)), Some((9, 0)), Some((10, 3)), Some((12, 5)), None]);
    }
}
