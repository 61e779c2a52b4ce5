//! An article: its front matter, and its body as a reader will see it.

pub mod date;
pub(super) mod front_matter;
pub mod image;
mod parse;
pub mod prose;
pub mod secrets;
mod slug;

use chrono::{DateTime, FixedOffset, NaiveDateTime};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use self::prose::Prose;
use super::span::{Lines, Span};

/// The largest article, as UTF-8. A long feature is a twentieth of it.
pub const MAX_BYTES: usize = 1 << 20;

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

impl Draft {
    /// Names these exact bytes, whatever the order of the images. Lengths keep the parts apart.
    pub fn sha256(&self) -> [u8; 32] {
        let mut images: Vec<&Image> = self.images.iter().collect();
        images.sort_by_key(|image| &image.path);
        let images = images.into_iter().flat_map(|image| [image.path.as_bytes(), &image.bytes]);
        let mut hash = Sha256::new();
        // An article holds no NUL, so one without images has the plain SHA-256 of its text.
        hash.update(&self.article.text);
        for part in images {
            hash.update([0]);
            hash.update((part.len() as u64).to_be_bytes());
            hash.update(part);
        }
        hash.finalize().into()
    }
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

impl Invalid {
    /// Both texts may quote the file, so secrets are blanked here.
    pub fn new(message: impl AsRef<str>, help: impl AsRef<str>) -> Self {
        let blanked = |text: &str| secrets::blank(text).replace('\0', "");
        Self { line: None, message: blanked(message.as_ref()), help: blanked(help.as_ref()) }
    }

    /// Blames the line of `text` that holds `offset`.
    pub fn at(self, text: &str, offset: usize) -> Self {
        Self { line: Some(Lines::of(text).number(offset)), ..self }
    }

    pub fn too_large() -> Self {
        Self::new(
            format!("the article is over the limit of {} MB", MAX_BYTES >> 20),
            "split it, and keep images in files beside it",
        )
    }
}
