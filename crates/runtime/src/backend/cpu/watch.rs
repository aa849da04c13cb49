//! When a worker takes over a stream.
//!
//! Handing a short task to another core costs several times what running it does, and its submitter is usually about
//! to wait for it and can run it then. So workers look at a stream only now and then, and leave new work alone for a
//! moment: until the submitter has gone quiet, or has built up a backlog.

use crate::backend::now;
use parking_lot::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

const LOOK_NANOSECONDS: u64 = 10_000;
const BACKLOG_NANOSECONDS: u64 = 500_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    None,
    /// Other threads are using the stream.
    Seen,
    /// A worker should lead until this many tasks are complete.
    Overdue(u64),
}

#[derive(Clone, Copy)]
pub struct Counts {
    pub completed: u64,
    pub submitted: u64,
}

#[derive(Default)]
#[repr(align(128))]
pub struct Watch {
    next_look: AtomicU64,
    record: Mutex<Record>,
}

#[derive(Default)]
struct Record {
    /// At the last look.
    submitted: u64,
    /// The tasks that had been submitted at the time `since`.
    watched: u64,
    since: u64,
}

impl Watch {
    /// `count` reads what the submitter writes, which slows it down.
    pub fn look(&self, count: impl FnOnce() -> Counts) -> Activity {
        let time = now();
        let claim = |next| (next <= time).then_some(time + LOOK_NANOSECONDS);
        match self.next_look.fetch_update(Relaxed, Relaxed, claim) {
            Ok(_) => self.record.lock().update(count(), time),
            Err(_) => Activity::None,
        }
    }
}

impl Record {
    fn update(&mut self, Counts { completed, submitted }: Counts, time: u64) -> Activity {
        let is_quiet = std::mem::replace(&mut self.submitted, submitted) == submitted;
        if completed >= self.watched {
            (self.watched, self.since) = (submitted, time);
        }
        if completed < submitted && (is_quiet || time >= self.since + BACKLOG_NANOSECONDS) {
            Activity::Overdue(submitted)
        } else if is_quiet {
            Activity::None
        } else {
            Activity::Seen
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What looks at regular times make of these completed and submitted counts.
    fn verdicts(counts: impl IntoIterator<Item = (u64, u64)>) -> Vec<Activity> {
        let mut record = Record::default();
        let look =
            |((completed, submitted), step)| record.update(Counts { completed, submitted }, step * LOOK_NANOSECONDS);
        counts.into_iter().zip(0u64..).map(look).collect()
    }

    #[test]
    fn a_submitter_that_waits_keeps_its_work() {
        assert_eq!(verdicts((0..100).map(|done| (done, done + 1))), [Activity::Seen; 100]);
    }

    #[test]
    fn work_is_taken_from_a_submitter_that_goes_quiet_or_never_waits() {
        assert_eq!(verdicts([(0, 1), (0, 1), (1, 1)]), [Activity::Seen, Activity::Overdue(1), Activity::None]);
        assert_eq!(verdicts((1..=100).map(|submitted| (0, submitted))).pop(), Some(Activity::Overdue(100)));
    }
}
