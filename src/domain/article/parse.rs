//! From the text of a file to an [`Article`].

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};

use super::front_matter::{FrontMatter, Node, Shape};
use super::prose::{self, Prose};
use super::{Article, Field, Invalid, MAX_BYTES, WrittenDate, date, slug};
use crate::domain::language::primary_subtag;
use crate::domain::span::Span;

/// The first of these that is present gives the date: copydesk's own key, Hugo's, the usual one, Astro's.
const DATE_KEYS: [&str; 4] = ["publish_at", "publishdate", "date", "pubdate"];

const LANGUAGE_NAMES: [(&str, &[&str]); 5] = [
    ("en", &["english", "inglés"]),
    ("es", &["spanish", "español", "castellano"]),
    ("pt", &["portuguese", "português"]),
    ("fr", &["french", "français"]),
    ("de", &["german", "deutsch"]),
];

impl Article {
    /// `name` is the file's stem, or its folder's name for `index.md`.
    ///
    /// Parsing [`Article::text`] again, with [`Article::slug`] as the name, gives the same article.
    pub fn parse(text: &str, name: &str) -> Result<Self, Invalid> {
        let text = normalised(text)?;
        let front = FrontMatter::read(&text)?;
        let after_front = Span::new(front.end, text.len());
        let (title, body) = match front.text("title")? {
            Some(title) => (title, after_front),
            None => heading_as_title(&text, after_front).ok_or_else(|| no_title(&text, after_front))?,
        };
        let slug = match front.text("slug")? {
            Some(written) => slug::written(&written.value).map_err(|error| error.at(&text, written.span.start))?,
            None => slug::from_name(name)?,
        };
        Ok(Self {
            body,
            slug,
            title: on_one_line(title),
            description: front.text("description")?.map(on_one_line),
            social: front.text("social")?,
            lang: front.text("lang")?.map(|lang| language(&text, &lang)).transpose()?,
            date: written_date(&text, &front)?,
            tags: tags(&text, &front)?,
            sources: front.get("sources").map_or_else(Vec::new, |node| sources(&text, node)),
            derived: front.list("derived")?,
            front_matter: front.to_json(),
            prose: Prose::read(&text, body),
            text,
        })
    }
}

fn normalised(text: &str) -> Result<String, Invalid> {
    let text = text.trim_start_matches('\u{feff}');
    // Line ends can at most halve the size, so anything larger is refused without a copy.
    if text.len() > 2 * MAX_BYTES {
        return Err(Invalid::too_large());
    }
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.to_owned() };
    if text.len() > MAX_BYTES {
        return Err(Invalid::too_large());
    }
    match text.find('\0') {
        Some(offset) => Err(Invalid::new(
            "the file holds a NUL character, so it is damaged, binary, or UTF-16 without a byte-order mark",
            "save it as UTF-8 text",
        )
        .at(&text, offset)),
        None => Ok(text),
    }
}

/// The H1 that comes before any other text, and the body that is left.
fn heading_as_title(text: &str, rest: Span) -> Option<(Field, Span)> {
    let mut events = Parser::new_ext(rest.of(text), prose::OPTIONS).into_offset_iter();
    let mut in_image = false;
    let heading = loop {
        match events.next()? {
            (Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }), range) => break range,
            (Event::Start(Tag::Image { .. }), _) => in_image = true,
            (Event::End(TagEnd::Image), _) => in_image = false,
            (Event::Text(_) | Event::Code(_), _) if !in_image => return None,
            _ => {}
        }
    };
    let mut title = String::new();
    for (event, _) in events {
        match event {
            Event::End(TagEnd::Heading(_)) => break,
            Event::Text(piece) | Event::Code(piece) | Event::InlineMath(piece) => title.push_str(&piece),
            Event::SoftBreak | Event::HardBreak => title.push(' '),
            _ => {}
        }
    }
    let heading = Span::new(rest.start + heading.start, rest.start + heading.end);
    // A banner or a comment above the heading is part of the page, so the body then keeps both.
    let opens_the_file = text[rest.start..heading.start].trim().is_empty();
    let body = if opens_the_file { Span::new(heading.end, rest.end) } else { rest };
    Some((Field::within(text, heading, &title)?, body))
}

fn no_title(text: &str, rest: Span) -> Invalid {
    if text.trim().is_empty() {
        return Invalid::new("the file is empty", "write the article, or remove the file");
    }
    let is_fence = |line: &&str| matches!(line.trim_end(), "---" | "+++");
    let help = match rest.of(text).trim_start() {
        body if body.starts_with("```") => "remove the code fence around the article",
        body if rest.start == 0 && body.lines().take(20).filter(is_fence).count() >= 2 => {
            "front matter must open the file: remove what stands above it"
        }
        _ => "begin with a `# Title` line, or put `title: \"…\"` in the front matter",
    };
    Invalid::new("the article has no title", help).at(text, 0)
}

impl Field {
    /// `value`, trimmed, placed as exactly as it can be found in `span`. A blank value is no field.
    pub(super) fn within(text: &str, span: Span, value: &str) -> Option<Self> {
        let value = value.trim();
        let found = span.of(text).find(value).map(|at| Span::new(span.start + at, span.start + at + value.len()));
        (!value.is_empty()).then(|| Self { value: value.to_owned(), span: found.unwrap_or(span) })
    }
}

fn on_one_line(field: Field) -> Field {
    Field { value: field.value.lines().map(str::trim).collect::<Vec<_>>().join(" "), ..field }
}

fn language(text: &str, written: &Field) -> Result<String, Invalid> {
    let primary = primary_subtag(&written.value);
    if matches!(primary.len(), 2 | 3) && primary.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return Ok(primary);
    }
    let named = LANGUAGE_NAMES.iter().find(|(_, names)| names.contains(&primary.as_str()));
    named.map(|(code, _)| (*code).to_owned()).ok_or_else(|| {
        Invalid::new(format!("`{}` is not a language code", written.value), "write a code such as `en` or `es-MX`")
            .at(text, written.span.start)
    })
}

fn written_date(text: &str, front: &FrontMatter) -> Result<Option<WrittenDate>, Invalid> {
    for key in DATE_KEYS {
        if let Some(written) = front.text(key)? {
            return date::parse(&written.value).map_err(|error| error.at(text, written.span.start));
        }
    }
    Ok(None)
}

/// A list, or one line with commas.
fn tags(text: &str, front: &FrontMatter) -> Result<Vec<Field>, Invalid> {
    match front.get("tags") {
        Some(Node { shape: Shape::Scalar { written, .. }, span }) => {
            Ok(written.split(',').filter_map(|tag| Field::within(text, *span, tag)).collect())
        }
        _ => Ok(front.list("tags")?.into_iter().map(on_one_line).collect()),
    }
}

/// Sources come as bare URLs, as `Title - URL`, as Markdown links, and as tables with a title and a URL.
fn sources(text: &str, node: &Node) -> Vec<Field> {
    match &node.shape {
        Shape::Empty => Vec::new(),
        Shape::List(items) => items.iter().flat_map(|item| sources(text, item)).collect(),
        Shape::Table(entries) => {
            let values = entries.iter().flat_map(|entry| sources(text, &entry.value));
            values.filter(|field| field.value.contains("://") || field.value.contains("facts/")).collect()
        }
        Shape::Scalar { written, .. } => {
            let written = written.trim();
            let is_one_url = written.starts_with("http") && !written.contains(char::is_whitespace);
            let links = if is_one_url { Vec::new() } else { Prose::read(written, Span::new(0, written.len())).links };
            let targets = links.iter().map(|link| link.target.as_str()).chain(links.is_empty().then_some(written));
            targets.filter_map(|target| Field::within(text, node.span, target)).collect()
        }
    }
}
