//! Which parts of the body are HTML and which are code, and how far other Markdown engines agree.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag as Markdown};

use super::tag::Tag;
use crate::domain::article::{Article, prose};
use crate::domain::page::Generator;
use crate::domain::span::Span;

pub struct Regions {
    /// The article's text, with spaces for the `>` of block quotes, which would seem to end a tag.
    pub text: String,
    /// In order and apart.
    marked: Vec<(Span, Kind)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Html,
    /// Code in every engine.
    Code,
    /// Eleventy switches indented code off, and kramdown counts indentation in its own way.
    Indented,
    /// A fence or backticks in a form that kramdown takes for text.
    Irregular,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Html {
        end: usize,
    },
    Text,
    Code,
    /// Code in CommonMark, but the site's generator passes its tags on.
    DoubtfulCode,
}

impl Regions {
    pub fn of(article: &Article) -> Self {
        let (file, body) = (article.text.as_str(), article.body);
        let mut regions = Self { text: file.to_owned(), marked: Vec::new() };
        let mut quoted_to = 0;
        for (event, range) in Parser::new_ext(body.of(file), prose::OPTIONS).into_offset_iter() {
            let span = Span::new(body.start + range.start, body.start + range.end);
            let kind = match event {
                Event::Start(Markdown::HtmlBlock) | Event::InlineHtml(_) => Kind::Html,
                Event::Start(Markdown::CodeBlock(CodeBlockKind::Indented)) => Kind::Indented,
                Event::Start(Markdown::CodeBlock(CodeBlockKind::Fenced(info))) => fence(span.of(file), &info),
                Event::Code(_) => backticks(span.of(file)),
                Event::Start(Markdown::BlockQuote(_)) if span.start >= quoted_to => {
                    quoted_to = span.end;
                    regions.text.replace_range(span.range(), &unquoted(span.of(file)));
                    continue;
                }
                _ => continue,
            };
            regions.marked.push((span, kind));
        }
        regions
    }

    /// `in_element` says that an HTML element is open there. kramdown reads no Markdown inside one.
    pub fn place(&self, offset: usize, generator: Generator, in_element: bool) -> Place {
        let before = &self.marked[..self.marked.partition_point(|(span, _)| span.start <= offset)];
        let is_escaped = || self.text[..offset].bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 1;
        let kind = match before.last().filter(|(span, _)| span.contains(offset)) {
            Some((span, Kind::Html)) => return Place::Html { end: span.end },
            Some((_, kind)) => *kind,
            None if is_escaped() => Kind::Code,
            None => return Place::Text,
        };
        match generator {
            Generator::Jekyll if in_element || kind != Kind::Code => Place::DoubtfulCode,
            Generator::Eleventy if kind == Kind::Indented => Place::DoubtfulCode,
            _ => Place::Code,
        }
    }

    pub fn html(&self) -> impl Iterator<Item = Span> {
        self.marked.iter().filter(|(_, kind)| *kind == Kind::Html).map(|(span, _)| *span)
    }
}

fn unquoted(quote: &str) -> String {
    let line = |line: &str| {
        let (markers, rest) = line.split_at(line.len() - line.trim_start_matches([' ', '\t', '>']).len());
        markers.replace('>', " ") + rest
    };
    quote.split_inclusive('\n').map(line).collect()
}

/// kramdown wants one word at most after a fence, and a fence to close it.
fn fence(written: &str, info: &str) -> Kind {
    let opening = &written[..written.len() - written.trim_start_matches(['`', '~']).len()];
    let last_line = written.trim_end().rsplit_once('\n').map(|(_, last)| last.trim_start_matches([' ', '\t', '>']));
    let is_closed = last_line.is_some_and(|last| last.starts_with(opening) && last.trim_matches(['`', '~']).is_empty());
    if is_closed && !info.contains(char::is_whitespace) { Kind::Code } else { Kind::Irregular }
}

/// To kramdown, one backtick before a space is a backtick, and a line inside may begin a block.
fn backticks(written: &str) -> Kind {
    if written.starts_with("` ") || written.starts_with("`\t") || written.contains('\n') {
        Kind::Irregular
    } else {
        Kind::Code
    }
}

/// The elements whose end tag has not come yet. Offsets must be given in order.
#[derive(Default)]
pub struct OpenElements {
    names: Vec<String>,
    read_to: usize,
}

impl OpenElements {
    /// `markdown="1"` is how kramdown is told to go on reading Markdown.
    pub fn add(&mut self, tag: &Tag) {
        if tag.can_have_content && !matches!(tag.attribute("markdown"), Some("1" | "block")) {
            self.names.push(tag.name.clone());
        }
    }

    pub fn any_at(&mut self, text: &str, offset: usize) -> bool {
        for end_tag in text[self.read_to..offset].split("</").skip(1) {
            let name = end_tag.split('>').next().unwrap_or_default().trim_end();
            self.names.pop_if(|open| open.eq_ignore_ascii_case(name));
        }
        self.read_to = offset;
        !self.names.is_empty()
    }
}
