//! Replaces a launch's code by a variant that suits its arguments.

use super::Handler;
use crate::schedule::Step;
use crate::usm;

impl Handler {
    pub(super) fn choose_variant(&mut self) {
        let Some(variants) = self.kernel.executable().and_then(|executable| executable.variants.as_ref()) else {
            return;
        };
        let extents = |address| {
            let buffers = self.uses.iter().filter_map(|used| used.accessor.extent(used.place).ok());
            // A buffer may use USM memory, and a sub-buffer lies in its parent.
            let around = buffers.filter(|extent| extent.contains(&address)).chain(usm::extent_around(address));
            around.reduce(|one, other| one.start.min(other.start)..one.end.max(other.end))
        };
        if let [Step::Launch { function, shape, arguments }] = &mut self.submission.steps[..]
            // A graph may resize a launch later, and a variant may keep fewer work-groups resident.
            && self.graphs.recording.is_none() && !shape.cooperative
            && let Some(variant) = variants.choose(shape, arguments, &extents)
        {
            *function = variant;
        }
    }
}
