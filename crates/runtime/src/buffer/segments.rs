//! Who uses which bytes of a buffer, and which copies of them are current. Sub-buffers cut a buffer into segments.

use super::Place;
use crate::schedule::{Event, Events, push_pruning};
use smallvec::SmallVec;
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
    pub bytes: Range<usize>,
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

/// In order. Together they cover the buffer.
pub struct Segments(Vec<Segment>);

impl Segments {
    pub fn new(bytes: usize, contents: Option<Place>) -> Self {
        let current = contents.map(|place| Current { place, transfer: None }).into_iter().collect();
        Self(vec![Segment { bytes: 0..bytes, current, ..Segment::default() }])
    }

    /// The segments that make up `bytes` exactly.
    pub fn cover(&mut self, bytes: &Range<usize>) -> &mut [Segment] {
        let places = self.places_of(bytes);
        &mut self.0[places]
    }

    fn places_of(&mut self, bytes: &Range<usize>) -> Range<usize> {
        self.cut(bytes.start)..self.cut(bytes.end)
    }

    /// Returns how many segments come before `position`.
    fn cut(&mut self, position: usize) -> usize {
        let count = self.0.partition_point(|segment| segment.bytes.start < position);
        if let Some(before) = self.0[..count].last_mut().filter(|before| before.bytes.end > position) {
            let after = Segment { bytes: position..before.bytes.end, ..before.clone() };
            before.bytes.end = position;
            self.0.insert(count, after);
        }
        count
    }

    /// Makes one segment of `bytes`, whose only current copy is at `place`. `writer` follows all earlier uses but the
    /// `overlapping` ones.
    pub fn write(&mut self, bytes: &Range<usize>, place: Place, writer: &Arc<Event>, overlapping: &[Arc<Event>]) {
        let places = self.places_of(bytes);
        let [first, rest @ ..] = &mut self.0[places.clone()] else { return };
        first.bytes.end = bytes.end;
        first.writers.clear();
        overlapping.iter().chain([writer]).for_each(|writer| first.writers.push(Arc::clone(writer)));
        first.readers.clear();
        first.current.clear();
        first.current.push(Current { place, transfer: None });
        if !rest.is_empty() {
            self.0.drain(places.start + 1..places.end);
        }
    }

    pub fn rename(&mut self, old: Place, new: Place) {
        let copies = self.0.iter_mut().flat_map(|segment| &mut segment.current);
        copies.filter(|current| current.place == old).for_each(|current| current.place = new);
    }

    pub fn uses(&self) -> Events {
        self.0.iter().flat_map(Segment::uses).cloned().collect()
    }
}
