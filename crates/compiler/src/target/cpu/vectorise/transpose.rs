//! Converts between records in memory and one vector for each field.
//!
//! Shuffles that stay within 128-bit chunks are the cheap ones, and loads and stores can place whole chunks for free.
//! So chunk `n` of every vector here belongs to the same few records, which lie in *rows*: one chunk of each row.

use resycl_ir::{Builder, Type, Value};

const CHUNK_BYTES: u32 = 16;

/// Of a number of vectors that is a power of two.
pub fn concatenate<'c>(builder: &Builder<'c>, mut vectors: Vec<Value<'c>>) -> Value<'c> {
    while let [first, _, ..] = vectors[..] {
        let length = 2 * first.ty().lanes().expect("a vector");
        vectors = vectors.chunks(2).map(|pair| builder.shuffle(pair[0], pair[1], 0..length)).collect();
    }
    vectors[0]
}

pub struct Transposer<'a, 'c> {
    builder: &'a Builder<'c>,
    element: Type<'c>,
    lanes: u32,
    chunk_length: u32,
}

impl<'a, 'c> Transposer<'a, 'c> {
    pub fn new(builder: &'a Builder<'c>, element: Type<'c>, element_bytes: u32, lanes: u32) -> Self {
        Self { builder, element, lanes, chunk_length: lanes.min(CHUNK_BYTES / element_bytes) }
    }

    fn chunk_address(&self, start: Value<'c>, chunk: u32) -> Value<'c> {
        self.builder.gep(self.element, start, &[start.context().const_i64((chunk * self.chunk_length).into())])
    }

    /// Does not read the last `unused` fields of the last record, which may not exist.
    pub fn load(&self, start: Value<'c>, fields: u32, unused: u32) -> Vec<Value<'c>> {
        let readable = self.lanes * fields - unused;
        let chunk = |chunk: u32| {
            let length = readable.saturating_sub(chunk * self.chunk_length).min(self.chunk_length);
            if length == 0 {
                return self.element.vector_of(self.chunk_length).poison();
            }
            let part = self.builder.load(self.element.vector_of(length), self.chunk_address(start, chunk));
            part.set_alignment(1);
            self.builder.shuffle(
                part,
                part.ty().poison(),
                (0..self.chunk_length).map(|place| (place < length).then_some(place)),
            )
        };
        let row = |row| {
            concatenate(
                self.builder,
                (0..self.lanes / self.chunk_length).map(|group| chunk(group * fields + row)).collect(),
            )
        };
        self.separate((0..fields).map(row).collect())
    }

    pub fn store(&self, start: Value<'c>, fields: Vec<Value<'c>>) {
        let rows = self.interleave(fields);
        let places = (0..self.lanes)
            .step_by(self.chunk_length as usize)
            .flat_map(|first| rows.iter().map(move |&row| (first, row)));
        for (chunk, (first, row)) in (0..).zip(places) {
            let part = self.builder.shuffle(row, row.ty().poison(), first..first + self.chunk_length);
            self.builder.store(part, self.chunk_address(start, chunk)).set_alignment(1);
        }
    }

    /// `source` maps each place in a chunk to a place in the two inputs' chunks, laid end to end.
    fn shuffle(&self, first: Value<'c>, second: Value<'c>, source: impl Fn(u32) -> u32) -> Value<'c> {
        let length = self.chunk_length;
        let index = |lane: u32| {
            let place = source(lane % length);
            place / length * self.lanes + lane / length * length + place % length
        };
        self.builder.shuffle(first, second, (0..self.lanes).map(index))
    }

    /// Takes each place of a chunk from the same place of the vector that `choice` names.
    fn blend(&self, vectors: &[Value<'c>], choice: impl Fn(u32) -> u32) -> Value<'c> {
        (1..).zip(&vectors[1..]).fold(vectors[0], |blend, (index, &next)| {
            self.shuffle(blend, next, |place| place + if choice(place) == index { self.chunk_length } else { 0 })
        })
    }

    /// With an odd number of fields, each place in a chunk holds a given field for exactly one record: this one.
    fn record_at(&self, place: u32, field: u32, fields: u32) -> u32 {
        let holds = |record: &u32| (record * fields + field) % self.chunk_length == place;
        (0..self.chunk_length).find(holds).expect("an odd number is prime to a power of two")
    }

    fn separate(&self, rows: Vec<Value<'c>>) -> Vec<Value<'c>> {
        let (count, length) = (rows.len() as u32, self.chunk_length);
        if count % 2 == 1 {
            let field = |field| {
                let mixed = self.blend(&rows, |place| (self.record_at(place, field, count) * count + field) / length);
                self.shuffle(mixed, mixed, |record| (record * count + field) % length)
            };
            return (0..count).map(field).collect();
        }
        let [even, odd] = [0, 1].map(|parity| {
            self.separate(
                rows.chunks(2).map(|pair| self.shuffle(pair[0], pair[1], |place| 2 * place + parity)).collect(),
            )
        });
        even.into_iter().zip(odd).flat_map(<[_; 2]>::from).collect()
    }

    fn interleave(&self, fields: Vec<Value<'c>>) -> Vec<Value<'c>> {
        let (count, length) = (fields.len() as u32, self.chunk_length);
        if count % 2 == 1 {
            let in_place = |(field, &values)| self.shuffle(values, values, |place| self.record_at(place, field, count));
            let placed: Vec<_> = (0..).zip(&fields).map(in_place).collect();
            return (0..count).map(|row| self.blend(&placed, |place| (row * length + place) % count)).collect();
        }
        let [even, odd] =
            [0, 1].map(|parity| self.interleave(fields.iter().copied().skip(parity).step_by(2).collect()));
        let zip = |(even, odd)| {
            [0, length / 2].map(|half| self.shuffle(even, odd, |place| place % 2 * length + half + place / 2))
        };
        even.into_iter().zip(odd).flat_map(zip).collect()
    }
}
