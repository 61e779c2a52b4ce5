//! Which parts of the body are HTML and which are code, and how far other Markdown engines agree.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag as Markdown};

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
        // After a fence or a backtick that kramdown pairs differently, it pairs the following ones differently too.
        let mut out_of_step_to = 0;
        for (event, range) in Parser::new_ext(body.of(file), prose::OPTIONS).into_offset_iter() {
            let span = Span::new(body.start + range.start, body.start + range.end);
            let kind = match event {
                Event::Start(Markdown::HtmlBlock) | Event::InlineHtml(_) => Kind::Html,
                Event::Start(Markdown::CodeBlock(CodeBlockKind::Indented)) => Kind::Indented,
                Event::Start(Markdown::CodeBlock(CodeBlockKind::Fenced(info))) => fence(&regions.text, span, &info),
                Event::Code(_) => backticks(span.of(file)),
                Event::Start(Markdown::BlockQuote(_)) if span.start >= quoted_to => {
                    quoted_to = span.end;
                    regions.text.replace_range(span.range(), &unquoted(span.of(file)));
                    continue;
                }
                Event::Text(_) if regions.ends_after(span.start) => continue,
                Event::Text(stray) | Event::Html(stray) if stray.contains('`') || stray.contains("~~~") => {
                    if span.start >= out_of_step_to {
                        out_of_step_to = out_of_step_until(file, span);
                    }
                    continue;
                }
                _ => continue,
            };
            if kind == Kind::Irregular && span.start >= out_of_step_to {
                out_of_step_to = out_of_step_until(file, span);
            }
            let kind = if kind == Kind::Code && span.start < out_of_step_to { Kind::Irregular } else { kind };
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

    fn ends_after(&self, offset: usize) -> bool {
        self.marked.last().is_some_and(|(span, _)| span.end > offset)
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

/// Backticks pair within a paragraph, and fences within the file.
fn out_of_step_until(file: &str, stray: Span) -> usize {
    let is_fence = stray.of(file).contains("```") || stray.of(file).contains("~~~");
    file[stray.end..].find("\n\n").filter(|_| !is_fence).map_or(file.len(), |end| stray.end + end)
}

/// kramdown wants one word at most after a fence, and a fence to close it.
/// It also joins an indented fence to a list or quote just above, which a blank line in the code then ends.
fn fence(text: &str, span: Span, info: &str) -> Kind {
    let written = span.of(text).trim_end();
    let opening = &written[..written.len() - written.trim_start_matches(['`', '~']).len()];
    let last_line = written.rsplit_once('\n').map(|(_, last)| last.trim_start());
    let is_closed = last_line.is_some_and(|last| last.starts_with(opening) && last.trim_matches(['`', '~']).is_empty());
    let before = &text[..span.start];
    let stands_apart = before.ends_with('\n') || before.trim_end_matches(' ').ends_with("\n\n");
    let stays_whole = stands_apart || !written.lines().any(|line| line.trim().is_empty());
    if is_closed && stays_whole && !info.contains(char::is_whitespace) { Kind::Code } else { Kind::Irregular }
}

/// To kramdown, one backtick before a space is a backtick, a longer run closes, and a new line may begin a block.
fn backticks(written: &str) -> Kind {
    let inside = written.trim_matches('`');
    let opening = &written[..(written.len() - inside.len()) / 2];
    let is_lone = opening == "`" && inside.starts_with([' ', '\t']);
    if is_lone || inside.contains(opening) || inside.contains('\n') { Kind::Irregular } else { Kind::Code }
}
