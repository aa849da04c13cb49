//! Rough timing for the decision to share a task. The system's clock would cost more than a small kernel does.

/// Time-stamp counters run at 2 to 4 GHz.
const NANOSECONDS_PER_TICK: f32 = 1.0 / 3.0;

#[derive(Clone, Copy)]
pub struct Stopwatch(u64);

impl Stopwatch {
    pub fn start() -> Self {
        // SAFETY: every x86-64 processor has the instruction.
        Self(unsafe { std::arch::x86_64::_rdtsc() })
    }

    /// Above zero.
    pub fn nanoseconds(self) -> f32 {
        Self::start().0.saturating_sub(self.0).max(1) as f32 * NANOSECONDS_PER_TICK
    }
}
