//! Turns Markdown's events into blocks of visible text.

use pulldown_cmark::{Event, LinkType, Parser, Tag, TagEnd};

use super::raw_html::{self, Node};
use super::{Block, BlockKind, Link, OPTIONS, Piece, Prose, covers, urls};
use crate::domain::element::{Layout, Script};
use crate::domain::span::Span;

pub fn read(file: &str, body: Span) -> Prose {
    let mut reader = Reader { file, ..Reader::default() };
    for (event, range) in Parser::new_ext(body.of(file), OPTIONS).into_offset_iter() {
        reader.event(event, Span::new(body.start + range.start, body.start + range.end));
    }
    reader.close_block();
    reader.prose.links.sort_by_key(|link| (link.block, link.at));
    reader.prose
}

#[derive(Default)]
struct Reader<'a> {
    file: &'a str,
    prose: Prose,
    block: Option<Block>,
    footnote: Option<String>,
    /// The lists and tables that are open, as indexes into `list_lengths`.
    lists: Vec<usize>,
    /// The links of the open block, as ranges of its text. An address shown there is no second link.
    link_texts: Vec<Span>,
    /// The lines of the open HTML block, which a quote's or a list's markers may separate in the file.
    html: Option<Block>,
    /// The element whose content is not shown. It ends with its block at the latest, so it can hide no more.
    hidden_by: Option<String>,
    script: Option<Script>,
}

impl Reader<'_> {
    fn event(&mut self, event: Event, span: Span) {
        match event {
            Event::Start(tag) => self.start(tag, span),
            Event::End(tag) => self.end(tag, span),
            Event::Text(text) => self.show(&text, span),
            Event::Code(code) => {
                let start = self.block(span).text.len();
                let inner = span.of(self.file).find(&*code).map(|at| span.start + at);
                self.show(&code, inner.map_or(span, |at| Span::new(at, at + code.len())));
                let block = self.block(span);
                block.code.push(Span::new(start, block.text.len()));
            }
            Event::Html(html) => {
                self.html.get_or_insert_with(|| Block::new(BlockKind::Code, span)).push(&html, span, self.file);
            }
            Event::InlineHtml(html) => {
                let mut fragment = Block::new(BlockKind::Code, span);
                fragment.push(&html, span, self.file);
                self.raw_html(&fragment, false);
            }
            Event::FootnoteReference(label) => {
                let block = self.block(span);
                block.references.push((block.text.len(), label.to_lowercase()));
                // The page shows a mark here, so digits on both sides are two numbers.
                if self.file[span.end..].starts_with(char::is_alphanumeric) {
                    self.show(" ", span);
                }
            }
            Event::SoftBreak => self.show(" ", span),
            Event::HardBreak => self.show("\n", span),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag, span: Span) {
        match tag {
            Tag::Paragraph => self.open_block(self.running_kind(), span),
            Tag::Heading { level, .. } => {
                self.open_block(BlockKind::Heading, span);
                self.block(span).level = Some(level as u8);
            }
            Tag::CodeBlock(_) => self.open_block(BlockKind::Code, span),
            Tag::HtmlBlock => self.close_block(),
            Tag::List(_) | Tag::Table(_) => {
                self.close_block();
                self.lists.push(self.prose.list_lengths.len());
                self.prose.list_lengths.push(0);
            }
            Tag::Item | Tag::TableRow => {
                self.open_block(if tag == Tag::Item { BlockKind::Item } else { BlockKind::Row }, span);
                if let Some(&list) = self.lists.last() {
                    self.prose.list_lengths[list] += 1;
                }
            }
            Tag::TableHead => self.open_block(BlockKind::Row, span),
            Tag::FootnoteDefinition(label) => {
                self.close_block();
                self.footnote = Some(label.to_lowercase());
            }
            Tag::Link { link_type: LinkType::Email, dest_url, .. } => {
                self.link(format!("mailto:{dest_url}"), false, span);
            }
            Tag::Link { dest_url, .. } => self.link(dest_url.into_string(), false, span),
            Tag::Image { dest_url, .. } => {
                self.separate(span);
                self.link(dest_url.into_string(), true, span);
            }
            Tag::Strikethrough => self.separate(span),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, span: Span) {
        let end = Span::new(span.end, span.end);
        match tag {
            TagEnd::Emphasis | TagEnd::Strong => {}
            TagEnd::Link => self.end_link(),
            TagEnd::Image | TagEnd::Strikethrough => self.separate(end),
            TagEnd::TableCell => self.end_cell(end),
            TagEnd::HtmlBlock => {
                if let Some(html) = self.html.take() {
                    self.raw_html(&html, true);
                }
                self.close_block();
            }
            TagEnd::List(_) | TagEnd::Table => {
                self.close_block();
                self.lists.pop();
            }
            TagEnd::FootnoteDefinition => {
                self.close_block();
                self.footnote = None;
            }
            _ => self.close_block(),
        }
    }

    fn raw_html(&mut self, html: &Block, stands_alone: bool) {
        for (node, range) in raw_html::nodes(&html.text) {
            let span = html.locate(range);
            match node {
                Node::Comment => {}
                Node::Text => self.raw_text(html, range),
                Node::Open(tag) => {
                    self.lay_out(&tag.name, true, stands_alone, span);
                    if let Some(href) = tag.href {
                        self.link(href, false, span);
                    }
                    if let Some(src) = tag.src {
                        self.link(src, true, span);
                    }
                    if let Some(alt) = tag.alt {
                        self.show(&format!(" {alt} "), span);
                    }
                    if tag.hides {
                        self.hidden_by.get_or_insert(tag.name);
                    }
                }
                Node::Close(name) => {
                    self.hidden_by.take_if(|hider| *hider == name);
                    if name == "a" {
                        self.end_link();
                    }
                    self.lay_out(&name, false, stands_alone, span);
                }
            }
        }
    }

    /// Word by word, so that one entity does not blur the position of everything round it.
    fn raw_text(&mut self, html: &Block, range: Span) {
        let mut at = range.start;
        for word in range.of(&html.text).split_inclusive(|c: char| c.is_ascii_whitespace()) {
            let bare = word.trim_ascii_end();
            if !bare.is_empty() {
                self.show(&htmlize::unescape(bare), html.locate(Span::new(at, at + bare.len())));
            }
            if bare.len() < word.len() {
                self.separate(html.locate(Span::new(at + bare.len(), at + word.len())));
            }
            at += word.len();
        }
    }

    fn lay_out(&mut self, name: &str, opens: bool, stands_alone: bool, span: Span) {
        match Layout::of(name) {
            Layout::Inline => {}
            Layout::Apart => self.separate(span),
            Layout::Script(script) => self.script = opens.then_some(script),
            Layout::Cell if opens => {}
            Layout::Cell => self.end_cell(span),
            Layout::Line if stands_alone && name != "br" => match name {
                "pre" if opens => self.open_block(BlockKind::Code, span),
                "tr" if opens => self.open_block(BlockKind::Row, span),
                _ => self.close_block(),
            },
            Layout::Line => {
                self.hidden_by.take_if(|_| name != "br");
                self.show("\n", span);
            }
        }
    }

    fn link(&mut self, target: String, is_image: bool, span: Span) {
        let at = self.block(span).text.len();
        if !is_image {
            self.link_texts.push(Span::new(at, at));
        }
        self.prose.links.push(Link { target, is_image, span, block: self.prose.blocks.len(), at });
    }

    fn end_link(&mut self) {
        if let (Some(text), Some(block)) = (self.link_texts.last_mut(), &self.block) {
            text.end = block.text.len();
        }
    }

    fn end_cell(&mut self, span: Span) {
        (self.hidden_by, self.script) = (None, None);
        self.show("\t", span);
    }

    fn separate(&mut self, span: Span) {
        if self.block.as_ref().is_some_and(|block| block.text.ends_with(|c: char| !c.is_whitespace())) {
            self.show(" ", Span::new(span.start, span.start));
        }
    }

    fn show(&mut self, text: &str, span: Span) {
        if self.hidden_by.is_some() {
            return;
        }
        let (file, shifted) = (self.file, self.script.map(|script| script.shift(text)));
        self.block(span).push(shifted.as_deref().unwrap_or(text), span, file);
    }

    fn running_kind(&self) -> BlockKind {
        match (&self.footnote, self.lists.is_empty()) {
            (Some(_), _) => BlockKind::Footnote,
            (None, false) => BlockKind::Item,
            (None, true) => BlockKind::Paragraph,
        }
    }

    fn block(&mut self, span: Span) -> &mut Block {
        let kind = self.running_kind();
        let block = self.block.get_or_insert_with(|| Block::new(kind, span));
        block.span.end = block.span.end.max(span.end);
        block
    }

    fn open_block(&mut self, kind: BlockKind, span: Span) {
        self.close_block();
        self.block = Some(Block::new(kind, span));
    }

    fn close_block(&mut self) {
        (self.hidden_by, self.script) = (None, None);
        let link_texts = std::mem::take(&mut self.link_texts);
        let Some(mut block) = self.block.take() else { return };
        let index = self.prose.blocks.len();
        if block.kind != BlockKind::Code {
            for url in urls::bare(&block.text) {
                if !covers(&link_texts, url.start) && !covers(&block.code, url.start) {
                    let (target, span) = (url.of(&block.text).to_owned(), block.locate(url));
                    self.prose.links.push(Link { target, is_image: false, span, block: index, at: url.start });
                }
            }
        }
        let has_link = self.prose.links.last().is_some_and(|link| link.block == index);
        if has_link || !block.references.is_empty() || !block.text.trim().is_empty() {
            block.footnote.clone_from(&self.footnote);
            self.prose.blocks.push(block);
        }
    }
}

impl Block {
    fn new(kind: BlockKind, span: Span) -> Self {
        let (text, code, references, pieces) = Default::default();
        Self { kind, text, span, level: None, code, footnote: None, references, pieces }
    }

    fn push(&mut self, text: &str, written: Span, file: &str) {
        self.pieces.push(Piece { at: self.text.len(), written, verbatim: written.of(file) == text });
        self.text.push_str(text);
    }
}
