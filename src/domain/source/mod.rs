//! What a citation turned out to hold.

mod data;
pub(super) mod html;
mod pdf;
mod stand_ins;

use chrono::{DateTime, Utc};
use encoding_rs::{Encoding, UTF_8};
use mime::Mime;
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

/// Why some bytes gave no text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum Unreadable {
    /// An error page served as a success, or a type that holds no text.
    #[error("{0}")]
    NotEvidence(String),
    /// A bot wall, or a PDF that is broken or only pictures: it may state the figure for all we know.
    #[error("{0}")]
    Unavailable(String),
}

/// The text that a reader of the source sees. `media_type` is the whole `Content-Type`; `url` may be a path.
pub fn read(bytes: &[u8], media_type: Option<&str>, url: &str) -> Result<Content, Unreadable> {
    let media_type = media_type.and_then(mime);
    let charset = media_type.as_ref().and_then(|media_type| media_type.get_param(mime::CHARSET));
    let encoding = charset.and_then(|label| Encoding::for_label_no_replacement(label.as_str().as_bytes()));
    let decoded = || encoding.unwrap_or(UTF_8).decode(bytes).0;
    let mut content = Content::default();
    match Format::of(bytes, media_type.as_ref(), url)? {
        Format::Html => content = html::read(bytes, encoding)?,
        Format::Pdf => content.text = pdf::text(bytes)?,
        Format::Markdown => content.text = data::markdown(&decoded()),
        Format::Json => content.text = data::json(&decoded()),
        Format::Csv => content.text = data::csv(&decoded()),
        Format::Plain => {
            content.text = data::plain(&decoded());
            stand_ins::refuse(&[], &content.text)?;
        }
    }
    // Postgres refuses a NUL in text.
    if content.text.contains('\0') {
        content.text = content.text.replace('\0', " ");
    }
    Ok(content)
}

/// [`read`] may panic on a PDF, or take any time and memory, so its caller must contain it.
pub fn is_pdf(bytes: &[u8], media_type: Option<&str>, url: &str) -> bool {
    matches!(Format::of(bytes, media_type.and_then(mime).as_ref(), url), Ok(Format::Pdf))
}

fn mime(header: &str) -> Option<Mime> {
    header.trim().trim_end_matches(';').parse().ok()
}

enum Format {
    Html,
    Pdf,
    Markdown,
    Json,
    Csv,
    Plain,
}

impl Format {
    fn of(bytes: &[u8], media_type: Option<&Mime>, url: &str) -> Result<Self, Unreadable> {
        let path = url.split(['?', '#']).next().unwrap_or_default();
        let extension = path.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
        let by_extension = extension.as_deref().and_then(Self::named);
        if bytes.starts_with(b"%PDF-") {
            return Ok(Self::Pdf);
        }
        let declared = media_type.filter(|media_type| media_type.subtype() != mime::OCTET_STREAM);
        let Some(declared) = declared else {
            let is_text = Encoding::for_bom(bytes).is_some() || !bytes.contains(&0);
            let by_content = if bytes.trim_ascii_start().starts_with(b"<") { Self::Html } else { Self::Plain };
            let not_text = || Unreadable::NotEvidence("it is not text, HTML, PDF, Markdown, JSON or CSV".into());
            return by_extension.or(is_text.then_some(by_content)).ok_or_else(not_text);
        };
        match Self::named(declared.suffix().unwrap_or(declared.subtype()).as_str()) {
            Some(format) if declared.type_() != mime::IMAGE => Ok(format),
            // Servers call many formats plain text, and CSV a spreadsheet.
            _ if declared.type_() == mime::TEXT => Ok(by_extension.unwrap_or(Self::Plain)),
            _ if matches!(by_extension, Some(Self::Csv)) => Ok(Self::Csv),
            _ => Err(Unreadable::NotEvidence(format!("its type, {}, holds no text", declared.essence_str()))),
        }
    }

    /// By a subtype or an extension.
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "html" | "htm" | "xhtml" | "xml" => Self::Html,
            "pdf" | "x-pdf" => Self::Pdf,
            "markdown" | "x-markdown" | "md" => Self::Markdown,
            "json" | "jsonl" | "ndjson" | "x-ndjson" => Self::Json,
            "csv" | "tsv" | "tab-separated-values" => Self::Csv,
            "txt" => Self::Plain,
            _ => return None,
        })
    }
}
