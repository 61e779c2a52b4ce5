//! The ways a request ends early without anything being broken.

/// Any other error is breakage. Each kind has its own exit code and HTTP status.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    /// A check or a rule says no.
    #[error("{0}")]
    Refused(String),
    /// The request or the settings are wrong.
    #[error("{0}")]
    Usage(String),
    /// No answer yet; asking later may give one.
    #[error("{0}")]
    Unsure(String),
}
