//! Random command graphs must give what running their commands one after the other gives.

use super::*;
use crate::buffer::BASE_ALIGN;
use std::sync::atomic::AtomicBool;

/// Sub-buffers start and end at multiples of this many words.
const BLOCK: usize = BASE_ALIGN / WORD;
const BLOCKS: usize = 4;
const WORDS: usize = BLOCK * BLOCKS;
const BUFFERS: usize = 3;

/// Some words of a buffer, reached through a sub-buffer.
struct Choice {
    view: Arc<Buffer>,
    region: Region,
    /// Where the model has them.
    words: Range<usize>,
}

struct Run {
    random: fastrand::Rng,
    queues: Vec<Arc<Queue>>,
    buffers: Vec<Arc<Buffer>>,
    model: Vec<u32>,
    /// Host accessors that hold commands back.
    held: Vec<Arc<Accessor>>,
    is_wrong: Arc<AtomicBool>,
}

/// # Safety
/// The accessor's memory is on the host, and nothing else writes it.
unsafe fn check_and_change(start: Address, expected: &[u32], writes: bool) -> bool {
    let words = unsafe { std::slice::from_raw_parts_mut(start.0.cast::<u32>(), expected.len()) };
    let is_right = words == expected;
    if writes {
        change(words);
    }
    is_right
}

fn change(words: &mut [u32]) {
    words.iter_mut().for_each(|word| *word = word.wrapping_mul(31).wrapping_add(7));
}

impl Run {
    fn choose(&mut self, buffer: usize, length: usize) -> Choice {
        let blocks = self.random.usize(length.div_ceil(BLOCK)..=BLOCKS);
        let (start, extent) = (self.random.usize(..=BLOCKS - blocks) * BLOCK, blocks * BLOCK);
        let part = Buffer::part_of(Arc::clone(&self.buffers[buffer]), &region(WORDS, start..start + extent));
        let offset = self.random.usize(..=extent - length);
        let first = buffer * WORDS + start + offset;
        Choice {
            view: part.unwrap().into(),
            region: region(extent, offset..offset + length),
            words: first..first + length,
        }
    }

    fn step(&mut self) {
        let queue = Arc::clone(self.random.choice(&self.queues).unwrap());
        let length =
            if self.random.bool() { self.random.usize(1..=BLOCKS) * BLOCK } else { self.random.usize(1..BLOCK) };
        let (buffer, writes) = (self.random.usize(..BUFFERS), self.random.bool());
        let Choice { view, region, words } = self.choose(buffer, length);
        let on_device = |writes| Operand::Accessor(access(&view, region, AccessTarget::Device, writes));
        let expected = self.model[words.clone()].to_vec();
        match self.random.u32(..12) {
            0..2 => {
                let value = self.random.u32(..);
                fill(&queue, on_device(true), value);
                self.model[words].fill(value);
            }
            2..7 => {
                let other = (buffer + self.random.usize(1..BUFFERS)) % BUFFERS;
                let to = self.choose(other, length);
                let destination = Operand::Accessor(access(&to.view, to.region, AccessTarget::Device, true));
                submit(&queue, |handler| handler.copy(destination, on_device(false), 0).unwrap());
                self.model.copy_within(words, to.words.start);
            }
            7..10 => {
                let is_wrong = Arc::clone(&self.is_wrong);
                submit(&queue, |handler| {
                    let start = handler.require(access(&view, region, AccessTarget::HostTask, writes)).unwrap();
                    handler.host_part().tasks.push(Box::new(move || {
                        // SAFETY: the task requires the accessor.
                        is_wrong.fetch_or(!unsafe { check_and_change(start, &expected, writes) }, Relaxed);
                        Ok(())
                    }));
                });
                change(&mut self.model[if writes { words } else { 0..0 }]);
            }
            10 => {
                self.held.clear();
                let accessor = access(&view, region, AccessTarget::Host, writes);
                // SAFETY: the accessor is live.
                assert!(unsafe { check_and_change(accessor.host_address().unwrap(), &expected, writes) });
                change(&mut self.model[if writes { words } else { 0..0 }]);
                self.held.extend(self.random.bool().then_some(accessor));
            }
            _ => drop(submit(&queue, |handler| handler.set_barrier(writes).unwrap())),
        }
    }
}

#[test]
fn random_graphs_match_a_sequential_run() {
    let drivers: [Arc<Driver>; 2] = Default::default();
    let devices =
        [(0, false), (0, false), (1, false), (1, true)].map(|(driver, shares)| lazy_device(&drivers[driver], shares));
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let initial: Vec<_> = (0..BUFFERS * WORDS).map(|_| random.u32(..)).collect();
        let mut memory = initial.clone();
        let kinds = [HostData::Writable, HostData::Writable, HostData::ReadOnly];
        let buffers =
            memory.chunks_mut(WORDS).zip(kinds).map(|(words, kind)| buffer(words, kind, &Properties::default()));
        let queues = (0..4).map(|_| queue(random.choice(devices).unwrap(), random.bool())).collect();
        let (buffers, model, held, is_wrong) = (buffers.collect(), initial.clone(), Vec::new(), Arc::default());
        let mut run = Run { random, queues, buffers, model, held, is_wrong };

        (0..100).for_each(|_| run.step());
        run.held.clear();
        run.buffers.clear();

        assert!(!run.is_wrong.load(Relaxed), "seed {seed}: a host task saw stale data");
        assert!(memory[..2 * WORDS] == run.model[..2 * WORDS], "seed {seed}: wrong data was written back");
        assert!(memory[2 * WORDS..] == initial[2 * WORDS..], "seed {seed}: read-only memory was written");
    }
}
