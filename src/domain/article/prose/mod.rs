//! The body as the page will show it, with the way back to the file.

mod markdown;
mod raw_html;
mod urls;

use pulldown_cmark::Options;

pub use self::urls::address;
use crate::domain::span::Span;

/// The dialect that site generators share: CommonMark with GitHub's extensions.
pub const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS);

#[derive(Clone, Debug, Default)]
pub struct Prose {
    /// In reading order.
    pub blocks: Vec<Block>,
    /// Every link and image, whether Markdown, raw HTML or a bare URL, in reading order.
    pub links: Vec<Link>,
    /// How many items each Markdown list has, and how many rows each table has below its header.
    pub list_lengths: Vec<usize>,
}

impl Prose {
    /// Reads the Markdown at `body`. Every span indexes `text`.
    pub fn read(text: &str, body: Span) -> Self {
        markdown::read(text, body)
    }
}

/// A paragraph, heading, list item, table row, footnote or code block.
#[derive(Clone, Debug)]
pub struct Block {
    pub kind: BlockKind,
    /// What a reader sees: no markup, entities decoded, a tab between cells.
    pub text: String,
    pub span: Span,
    /// A heading's level, from 1 to 6.
    pub level: Option<u8>,
    /// The inline code, as ranges of [`Block::text`].
    pub code: Vec<Span>,
    /// The label of the footnote that this block is part of, in lower case.
    pub footnote: Option<String>,
    /// The footnotes that it refers to: where in [`Block::text`], and the label in lower case.
    pub references: Vec<(usize, String)>,
    pieces: Vec<Piece>,
}

/// A stretch of a block's text, and what spells it in the file.
#[derive(Clone, Copy, Debug)]
struct Piece {
    at: usize,
    written: Span,
    /// The file holds the same bytes, so offsets inside it carry over.
    verbatim: bool,
}

impl Block {
    /// Where a range of [`Block::text`] is written in the file.
    pub fn locate(&self, shown: Span) -> Span {
        let piece_at = |offset| self.pieces[..self.pieces.partition_point(|piece| piece.at <= offset)].last();
        let (Some(first), Some(last)) = (piece_at(shown.start), piece_at(shown.end.saturating_sub(1))) else {
            return self.span;
        };
        let start = first.written.start + if first.verbatim { shown.start - first.at } else { 0 };
        let end = if last.verbatim { last.written.start + shown.end - last.at } else { last.written.end };
        Span::new(start, end.max(start))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    Paragraph,
    Heading,
    Item,
    Row,
    Footnote,
    Code,
}

#[derive(Clone, Debug)]
pub struct Link {
    /// The destination, decoded but not resolved.
    pub target: String,
    /// Embedded rather than cited: an image, or any other `src`.
    pub is_image: bool,
    pub span: Span,
    /// Its block, as an index into [`Prose::blocks`].
    pub block: usize,
    /// Where it begins in that block's text.
    pub at: usize,
}

/// Whether one of `spans`, which are in order and apart, holds `offset`.
pub fn covers(spans: &[Span], offset: usize) -> bool {
    spans[..spans.partition_point(|span| span.start <= offset)].last().is_some_and(|span| span.contains(offset))
}
