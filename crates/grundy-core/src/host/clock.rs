//! Elapsed time.

use std::sync::LazyLock;
use std::time::Duration;

use web_time::Instant;

/// Tests of a debug build make time pass faster, as it seems to on a slower machine.
static SPEED: LazyLock<u32> = LazyLock::new(|| {
    std::env::var("GRUNDY_CLOCK_SPEED").ok().and_then(|speed| speed.parse().ok()).unwrap_or(1)
});

/// A stopwatch.
#[derive(Clone, Copy, Debug)]
pub struct Clock(Instant);

impl Clock {
    pub fn start() -> Self {
        Self(Instant::now())
    }

    pub fn elapsed(&self) -> Duration {
        let elapsed = self.0.elapsed();
        if cfg!(debug_assertions) { elapsed.saturating_mul(*SPEED) } else { elapsed }
    }
}
