//! The body as the page will show it, with the way back to the file.

use crate::domain::span::Span;

#[derive(Clone, Debug, Default)]
pub struct Prose {
    /// In reading order.
    pub blocks: Vec<Block>,
    /// Every link and image, whether Markdown, raw HTML or a bare URL, in reading order.
    pub links: Vec<Link>,
}

/// A paragraph, heading, list item, table row, footnote or code block.
#[derive(Clone, Debug)]
pub struct Block {
    pub kind: BlockKind,
    /// What a reader sees: no markup, entities decoded.
    pub text: String,
    pub span: Span,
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
    pub is_image: bool,
    pub span: Span,
    /// Its block, as an index into [`Prose::blocks`].
    pub block: usize,
}
