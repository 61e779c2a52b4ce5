//! What a citation turned out to hold.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Fetched {
    Page(Snapshot),
    /// A dead link, a search page, the site's own page: it supports nothing, and waiting will not help.
    NotEvidence {
        cause: String,
    },
    /// Some hop was an ad host or one that the operator bans.
    Banned {
        host: String,
    },
    /// Says nothing about the article, so it neither passes nor condemns it.
    Unavailable {
        cause: String,
    },
}

/// A source as it was read: enough to reach the same verdict again with no network.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snapshot {
    /// Where the redirects ended, or the path under `facts/`.
    pub url: String,
    pub fetched_at: DateTime<Utc>,
    pub content: Content,
    pub etag: Option<String>,
    pub last_modified: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Content {
    /// The visible text, one block a line, with no NUL.
    pub text: String,
    /// The primary subtag of the language that the source declares.
    pub lang: Option<String>,
}
