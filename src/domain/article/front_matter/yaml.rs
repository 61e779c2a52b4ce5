//! YAML front matter, built from parser events so that every scalar stays as it was written.

use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};

use super::{Entry, Node, Shape, line_at};
use crate::domain::article::{Field, Invalid};
use crate::domain::span::Span;

const MAX_DEPTH: usize = 16;

/// Keys that hold sentences, where ` #` more often begins `#42` or a hashtag than a comment.
const SENTENCES: [&str; 3] = ["title", "description", "social"];

pub fn read(text: &str, inside: Span) -> Result<Vec<Entry>, Invalid> {
    let offsets = inside.of(text).char_indices().map(|(offset, _)| inside.start + offset).collect();
    let mut reader = Reader { text, inside, offsets, events: Parser::new_from_str(inside.of(text)), last_key: None };
    let mut entries = Vec::new();
    loop {
        match reader.next()? {
            (Event::StreamEnd, _) => break,
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (event, span) => match reader.node(event, span, 0)?.shape {
                Shape::Table(read) => entries.extend(read),
                Shape::Empty => {}
                _ => return Err(reader.fault("it is not a set of `key: value` lines", span.start)),
            },
        }
    }
    for entry in &mut entries {
        if SENTENCES.iter().any(|key| entry.key.value.eq_ignore_ascii_case(key)) {
            keep_after_hash(text, entry)?;
        }
    }
    Ok(entries)
}

struct Reader<'t> {
    text: &'t str,
    inside: Span,
    /// The parser counts characters; this is the byte offset of each.
    offsets: Vec<usize>,
    events: Parser<'t, StrInput<'t>>,
    last_key: Option<usize>,
}

impl<'t> Reader<'t> {
    fn next(&mut self) -> Result<(Event<'t>, Span), Invalid> {
        match self.events.next_event() {
            Some(Ok((event, span))) => {
                let start = self.offset(span.start.index());
                Ok((event, Span::new(start, self.offset(span.end.index()).max(start))))
            }
            Some(Err(error)) => Err(self.fault(error.info(), self.offset(error.marker().index()))),
            None => Err(self.fault("it ends too early", self.inside.end)),
        }
    }

    fn offset(&self, character: usize) -> usize {
        self.offsets.get(character).copied().unwrap_or(self.inside.end)
    }

    fn node(&mut self, event: Event<'t>, span: Span, depth: usize) -> Result<Node, Invalid> {
        let shape = match event {
            _ if depth > MAX_DEPTH => return Err(self.fault("it is nested too deeply", span.start)),
            Event::Scalar(value, ScalarStyle::Plain, 0, None) if matches!(&*value, "" | "~" | "null") => Shape::Empty,
            Event::Scalar(value, style, 0, None) => {
                Shape::Scalar { written: value.into_owned(), quoted: style != ScalarStyle::Plain }
            }
            Event::SequenceStart(0, None) => Shape::List(self.list(depth)?),
            Event::MappingStart(0, None) => Shape::Table(self.table(depth)?),
            // `title: !important news` would silently lose a word, and aliases can expand without bound.
            _ => return Err(self.fault("a value begins with `&`, `*` or `!`", self.last_key.unwrap_or(span.start))),
        };
        Ok(Node { shape, span })
    }

    fn list(&mut self, depth: usize) -> Result<Vec<Node>, Invalid> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, _) => return Ok(items),
                (event, span) => items.push(self.node(event, span, depth + 1)?),
            }
        }
    }

    fn table(&mut self, depth: usize) -> Result<Vec<Entry>, Invalid> {
        let mut entries = Vec::new();
        loop {
            let key = match self.next()? {
                (Event::MappingEnd, _) => return Ok(entries),
                (Event::Scalar(key, ..), span) => Field { value: key.into_owned(), span },
                (_, span) => return Err(self.fault("a key is not a plain word", span.start)),
            };
            self.last_key = Some(key.span.start);
            let (event, span) = self.next()?;
            entries.push(Entry { key, value: self.node(event, span, depth + 1)? });
        }
    }

    fn fault(&self, why: &str, offset: usize) -> Invalid {
        // The parser often notices a line late, so the last key's line is blamed if it fails by itself.
        let fails_alone = |&at: &usize| Parser::new_from_str(line_at(self.text, at)).any(|event| event.is_err());
        let offset = [offset]
            .into_iter()
            .chain(self.last_key)
            .find(|at| *at < self.inside.end && fails_alone(at))
            .unwrap_or(offset);
        let line = line_at(self.text, offset);
        let help = if line.starts_with('\t') { None } else { quoted_repair(line) };
        let help = help.unwrap_or_else(|| {
            "write one `key: value` a line, with a space after the colon, and indent with spaces".to_owned()
        });
        Invalid::new(format!("the front matter is not YAML: {why}"), help).at(self.text, offset)
    }
}

/// The advice to put this line's value in quotes, with the line as it should be.
pub fn quoted_repair(line: &str) -> Option<String> {
    let line = line.trim();
    let (lead, value) = match line.strip_prefix("- ") {
        Some(item) => ("-".to_owned(), item),
        None => line.split_once(": ").map(|(key, value)| (format!("{key}:"), value))?,
    };
    let value = value.trim();
    let unquoted = ['"', '\''].into_iter().find_map(|quote| {
        let opened = value.strip_prefix(quote)?;
        opened.strip_suffix(quote).or((!opened.contains(quote)).then_some(opened))
    });
    // A JSON string is a double-quoted YAML scalar.
    Some(format!("put the value in quotes: {lead} {}", serde_json::Value::from(unquoted.unwrap_or(value))))
}

/// YAML reads `Error #42` as `Error`. Keeps what was meant, and asks where `# ` may really begin a comment.
fn keep_after_hash(text: &str, entry: &mut Entry) -> Result<(), Invalid> {
    let (kept, start, end) = match &entry.value.shape {
        Shape::Scalar { written, quoted: false } => (written.as_str(), entry.value.span.start, entry.value.span.end),
        Shape::Empty => {
            let after_colon = text[entry.key.span.end..].find(':').map_or(text.len(), |at| entry.key.span.end + at + 1);
            ("", after_colon, after_colon)
        }
        _ => return Ok(()),
    };
    let tail = text[end..].split('\n').next().unwrap_or_default().trim_end();
    let Some(after_hash) = tail.trim_start().strip_prefix('#') else { return Ok(()) };
    if after_hash.starts_with(|next: char| !next.is_whitespace()) {
        let shape = Shape::Scalar { written: format!("{kept}{tail}").trim().to_owned(), quoted: true };
        entry.value = Node { shape, span: Span::new(start, end + tail.len()) };
    } else if !kept.is_empty() {
        let message = format!("the `#` in `{}` may be text or may begin a comment", entry.key.value);
        let repair = quoted_repair(line_at(text, end)).unwrap_or_else(|| "put the value in quotes".to_owned());
        return Err(Invalid::new(message, format!("move a comment to its own line, or {repair}")).at(text, end));
    }
    Ok(())
}
