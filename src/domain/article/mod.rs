//! An article: its front matter, and its body as a reader will see it.

pub mod prose;

use chrono::{DateTime, FixedOffset, NaiveDateTime};
use serde_json::{Map, Value};

use self::prose::Prose;
use super::span::Span;

#[derive(Clone, Debug)]
pub struct Article {
    /// The whole file, with `\n` line ends and no byte-order mark. Every span indexes it.
    pub text: String,
    /// The Markdown after the front matter, and after an H1 that serves as the title.
    pub body: Span,
    pub slug: String,
    pub title: Field,
    pub description: Option<Field>,
    /// The text for a social post.
    pub social: Option<Field>,
    /// The primary subtag of `lang:`, in lower case.
    pub lang: Option<String>,
    /// A future date delays publication. A past one counts only for an imported page.
    pub date: Option<WrittenDate>,
    pub tags: Vec<Field>,
    /// `sources:`, each a URL or a path under `facts/`.
    pub sources: Vec<Field>,
    /// `derived:`, each a calculation as written, such as `4.6 = 230 / 50`.
    pub derived: Vec<Field>,
    /// Every key of the front matter, in lower case, with its value.
    pub front_matter: Map<String, Value>,
    pub prose: Prose,
}

/// A value from the front matter, and where it is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub value: String,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WrittenDate {
    Instant(DateTime<FixedOffset>),
    /// Written without an offset, so it is in the site's time zone. A bare date is its midnight.
    Local(NaiveDateTime),
}

/// An article with the images beside it: what a revision is made of.
#[derive(Clone, Debug)]
pub struct Draft {
    pub article: Article,
    pub images: Vec<Image>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// The path by which the article refers to it, relative to the article and never above it.
    pub path: String,
    pub bytes: Vec<u8>,
}

/// Why a file is not an article.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Invalid {
    pub line: Option<usize>,
    pub message: String,
    pub help: String,
}
