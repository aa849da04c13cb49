//! Which GPUs can run PTX that was written for a processor.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Capability {
    pub major: u32,
    pub minor: u32,
}

impl Capability {
    pub fn processor(self) -> String {
        format!("sm_{}{}", self.major, self.minor)
    }
}

impl fmt::Display for Capability {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}.{}", self.major, self.minor)
    }
}

/// Plain PTX runs on every later GPU, `f` PTX on the later ones of its family, and `a` PTX on its own alone.
/// The newest processor wins, and then the most specific.
pub fn rank(processor: &str, gpu: Capability) -> Option<u32> {
    let name = processor.strip_prefix("sm_")?;
    let digits = name.trim_end_matches(char::is_alphabetic);
    let number: u32 = digits.parse().ok()?;
    let image = Capability { major: number / 10, minor: number % 10 };
    let specificity = match &name[digits.len()..] {
        "" if image <= gpu => 0,
        "f" if image <= gpu && family(image) == family(gpu) => 1,
        "a" if image == gpu => 2,
        _ => return None,
    };
    Some(number * 3 + specificity)
}

/// A family is a major version, except that 10.1 is the old name of 11.0.
fn family(capability: Capability) -> u32 {
    if capability == (Capability { major: 10, minor: 1 }) { 11 } else { capability.major }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rank_on(gpu: u32, processor: &str) -> Option<u32> {
        rank(processor, Capability { major: gpu / 10, minor: gpu % 10 })
    }

    #[test]
    fn the_newest_and_most_specific_image_wins() {
        let ranks =
            ["sm_50", "sm_90", "sm_100", "sm_100f", "sm_103", "sm_103f", "sm_103a"].map(|name| rank_on(103, name));
        assert!(ranks[0].is_some() && ranks.is_sorted_by(|left, right| left < right), "{ranks:?}");
    }

    #[test]
    fn later_and_specific_images_do_not_run() {
        for name in ["sm_110", "sm_90a", "sm_100a", "sm_101f", "sm_120f", "sm_103z", "gfx90a", "sm_"] {
            assert_eq!(rank_on(103, name), None, "{name}");
        }
        assert_eq!(rank_on(120, "sm_100f"), None);
    }
}
