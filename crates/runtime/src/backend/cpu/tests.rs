//! Streams on pools of several sizes, whatever this machine has.

use super::pool::Pool;
use super::stream::CpuStream;
use super::*;
use crate::backend::Operation;
use std::time::{Duration, Instant};

fn streams_on(cores: usize) -> impl Fn() -> CpuStream {
    let pool = Pool::new(cores);
    move || CpuStream::new(pool)
}

fn fill(stream: &CpuStream, to: &mut [u8], pattern: &[u8]) {
    let count = to.len() / pattern.len();
    unsafe { stream.enqueue(Operation::Fill { to: to.as_mut_ptr(), pattern, count }) }.unwrap();
}

fn copy(stream: &CpuStream, to: &mut [u8], from: &[u8]) {
    unsafe { stream.enqueue(Operation::Copy { to: to.as_mut_ptr(), from: from.as_ptr(), bytes: to.len() }) }.unwrap();
}

#[test]
fn fills_and_copies_in_order_at_every_size() {
    for cores in [1, 2, 5, 20] {
        let stream = streams_on(cores)();
        for (count, pattern) in [0, 1, 7, 5461, 5462, 300_001].into_iter().zip([&[1, 2, 3][..], &[9, 9]].iter().cycle())
        {
            let bytes = count * pattern.len();
            let (mut first, mut second) = (vec![0; bytes + 1], vec![0; bytes + 1]);
            fill(&stream, &mut first[..bytes], pattern);
            copy(&stream, &mut second[..bytes], &first);
            stream.finish().unwrap();
            let expected = [pattern.repeat(count), vec![0]].concat();
            assert!(first == expected && second == expected, "{count} elements on {cores} cores");
        }
    }
}

#[test]
fn copies_rows_and_leaves_the_gaps() {
    let stream = streams_on(3)();
    let from: Vec<u8> = (0..500 * 300).map(|index| (index % 251) as u8).collect();
    let mut to = vec![255u8; 400 * 300];
    let rows = Operation::Copy2d {
        to: to.as_mut_ptr(),
        to_pitch: 400,
        from: from.as_ptr(),
        from_pitch: 500,
        row_bytes: 333,
        rows: 300,
    };
    unsafe { stream.enqueue(rows) }.unwrap();
    stream.finish().unwrap();
    for (to, from) in to.chunks(400).zip(from.chunks(500)) {
        assert!(to[..333] == from[..333] && to[333..] == [255; 67]);
    }
}

#[test]
fn work_progresses_when_nobody_waits() {
    for cores in [1, 2, 4] {
        let new_stream = streams_on(cores);
        for round in 0..40 {
            let (stream, mut bytes) = (new_stream(), vec![0; 100_000]);
            fill(&stream, &mut bytes, &[7]);
            let (marker, start) = (stream.mark(false).unwrap(), Instant::now());
            while !marker.is_reached().unwrap() {
                assert!(start.elapsed() < Duration::from_secs(60));
                std::thread::yield_now();
            }
            assert!(bytes == [7; 100_000]);
            // The next round meets workers that spin, that are falling asleep, and that sleep.
            std::thread::sleep(Duration::from_micros(20 * round));
        }
    }
}

#[test]
fn chains_across_streams_keep_their_order_from_many_threads() {
    let new_stream = streams_on(3);
    let streams: Vec<_> = (0..11).map(|_| new_stream()).collect();
    let relay = |seed: usize| {
        let mut cells = vec![vec![0u8; 40_000]; 100];
        cells[0].fill(seed as u8);
        let mut last = streams[0].mark(true).unwrap();
        let first = last.clone();
        for step in 1..cells.len() {
            let stream = &streams[step * seed % streams.len()];
            assert!(stream.follow(&last).unwrap());
            let (before, after) = cells.split_at_mut(step);
            copy(stream, &mut after[0], &before[step - 1]);
            last = stream.mark(true).unwrap();
        }
        last.wait().unwrap();
        assert!(cells[99] == [seed as u8; 40_000]);
        assert!(first.nanoseconds().unwrap() < last.nanoseconds().unwrap());
    };
    std::thread::scope(|scope| (1..5).for_each(|seed| drop(scope.spawn(move || relay(seed)))));
}

#[test]
fn allocations_are_aligned_and_absurd_ones_fail() {
    for (size, align) in [(1, 1), (100, 4096), (5 << 20, 8), (5 << 20, 8), (5 << 20, 1024), (5 << 20, 4 << 20)] {
        let pointer = memory::allocate(size, align).unwrap();
        assert!(pointer.addr().get().is_multiple_of(align.max(128)));
        unsafe {
            pointer.add(size - 1).write(1);
            memory::free(pointer, size, align);
        }
    }
    assert!(memory::allocate(usize::MAX - 8, 8).is_err());
    assert!(memory::allocate(1 << 60, 8).is_err());
}
