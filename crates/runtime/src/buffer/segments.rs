//! Who uses which bytes of a buffer, and which copies of them are current. Sub-buffers cut a buffer into segments.

use super::Place;
use crate::schedule::{Event, Events, push_pruning};
use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

/// A copy that holds the latest data, or will once `transfer` is complete.
#[derive(Clone)]
pub struct Current {
    pub place: Place,
    pub transfer: Option<Arc<Event>>,
}

#[derive(Clone, Default)]
pub struct Segment {
    pub end: usize,
    /// The last writer, and any host accessors that were allowed to overlap it.
    pub writers: SmallVec<[Arc<Event>; 1]>,
    /// Those since the last writer, transfers included.
    pub readers: Vec<Arc<Event>>,
    /// Empty while the contents are unspecified.
    pub current: SmallVec<[Current; 2]>,
}

impl Segment {
    pub fn current_at(&self, place: Place) -> Option<&Current> {
        self.current.iter().find(|current| current.place == place)
    }

    pub fn uses(&self) -> impl Iterator<Item = &Arc<Event>> {
        self.writers.iter().chain(&self.readers)
    }

    /// `is_on_lane` says that the reader ends with work on its lane, so that it ends after what is already there.
    pub fn add_reader(&mut self, reader: &Arc<Event>, is_on_lane: bool) {
        if let Some(lane) = reader.lane().filter(|_| is_on_lane) {
            self.readers.pop_if(|last| last.precedes_work_on(lane));
        }
        push_pruning(&mut self.readers, Arc::clone(reader), |earlier| !earlier.is_complete());
    }
}

/// By start. Together they cover the buffer.
pub struct Segments(BTreeMap<usize, Segment>);

impl Segments {
    pub fn new(bytes: usize, contents: Option<Place>) -> Self {
        let current = contents.map(|place| Current { place, transfer: None }).into_iter().collect();
        Self(BTreeMap::from([(0, Segment { end: bytes, current, ..Segment::default() })]))
    }

    /// The segments that make up `bytes` exactly, with their starts.
    pub fn cover(&mut self, bytes: &Range<usize>) -> impl Iterator<Item = (usize, &mut Segment)> {
        self.cut(bytes.start);
        self.cut(bytes.end);
        self.0.range_mut(bytes.clone()).map(|(&start, segment)| (start, segment))
    }

    fn cut(&mut self, position: usize) {
        if let Some((_, before)) = self.0.range_mut(..position).next_back().filter(|(_, before)| before.end > position)
        {
            let after = before.clone();
            before.end = position;
            self.0.insert(position, after);
        }
    }

    /// Makes one segment of `bytes`, whose only current copy is at `place`. `writer` follows all earlier uses but the
    /// `overlapping` ones.
    pub fn write(&mut self, bytes: &Range<usize>, place: Place, writer: &Arc<Event>, overlapping: &Events) {
        let Some((_, first)) = self.cover(bytes).next() else { return };
        let is_cut = std::mem::replace(&mut first.end, bytes.end) != bytes.end;
        first.writers = overlapping.iter().chain([writer]).cloned().collect();
        first.readers.clear();
        first.current = SmallVec::from_elem(Current { place, transfer: None }, 1);
        if is_cut {
            self.0.extract_if(bytes.start + 1..bytes.end, |_, _| true).for_each(drop);
        }
    }

    pub fn rename(&mut self, old: Place, new: Place) {
        let copies = self.0.values_mut().flat_map(|segment| &mut segment.current);
        copies.filter(|current| current.place == old).for_each(|current| current.place = new);
    }

    pub fn uses(&self) -> Events {
        self.0.values().flat_map(Segment::uses).cloned().collect()
    }
}
