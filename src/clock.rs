//! The only reader of the system time.

use std::sync::{Arc, Mutex};

use chrono::{DateTime, SubsecRound, Utc};

/// Tells the time: the system's, or one that the caller sets.
#[derive(Clone, Debug, Default)]
pub struct Clock(Option<Arc<Mutex<DateTime<Utc>>>>);

impl Clock {
    pub fn system() -> Self {
        Self(None)
    }

    /// A clock that stands at `instant` until [`Clock::set`] moves it.
    pub fn stopped_at(instant: DateTime<Utc>) -> Self {
        Self(Some(Arc::new(Mutex::new(instant))))
    }

    pub fn is_system(&self) -> bool {
        self.0.is_none()
    }

    /// Moves a stopped clock and all its clones. The system's clock is left alone.
    pub fn set(&self, instant: DateTime<Utc>) {
        if let Some(stopped) = &self.0 {
            *stopped.lock().expect("no holder panics") = instant;
        }
    }

    /// The time, cut to the microseconds that Postgres keeps.
    #[expect(clippy::disallowed_methods, reason = "this is the one place that asks")]
    pub fn now(&self) -> DateTime<Utc> {
        match &self.0 {
            Some(stopped) => *stopped.lock().expect("no holder panics"),
            None => Utc::now().trunc_subsecs(6),
        }
    }
}
