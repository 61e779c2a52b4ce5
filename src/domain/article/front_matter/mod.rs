//! Front matter, YAML, TOML or JSON, as one tree that keeps each value's spelling and place.

mod toml;
mod yaml;

use std::collections::BTreeSet;

use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::{Field, Invalid};
use crate::domain::span::Span;

const MAX_BYTES: usize = 64 << 10;

pub struct FrontMatter<'t> {
    text: &'t str,
    entries: Vec<Entry>,
    /// The offset just past the closing fence, or 0 where there is no front matter.
    pub end: usize,
}

pub struct Entry {
    pub key: Field,
    pub value: Node,
}

pub struct Node {
    pub shape: Shape,
    pub span: Span,
}

pub enum Shape {
    Empty,
    /// `quoted` tells the text `"true"` from the switch `true`.
    Scalar {
        written: String,
        quoted: bool,
    },
    List(Vec<Node>),
    Table(Vec<Entry>),
}

impl<'t> FrontMatter<'t> {
    pub fn read(text: &'t str) -> Result<Self, Invalid> {
        let Some(Fenced { format, inside, end }) = split(text)? else {
            return Ok(Self { text, entries: Vec::new(), end: 0 });
        };
        if inside.range().len() > MAX_BYTES {
            let message = format!("the front matter is over the limit of {} KB", MAX_BYTES >> 10);
            return Err(Invalid::new(message, "move its text into the body").at(text, inside.start));
        }
        let mut entries = match format {
            Format::Toml => toml::read(text, inside)?,
            Format::Yaml | Format::Json => yaml::read(text, inside)?,
        };
        let mut seen = BTreeSet::new();
        for Entry { key, value } in &mut entries {
            key.value = key.value.trim().to_lowercase();
            let fault = if key.value.contains('\0') || value.holds_nul() {
                Invalid::new(format!("`{}` holds a NUL character", key.value), "remove the escape that spells it")
            } else if !seen.insert(key.value.clone()) {
                Invalid::new(format!("`{}` is given twice", key.value), "keep one of the two")
            } else {
                continue;
            };
            return Err(fault.at(text, key.span.start));
        }
        Ok(Self { text, entries, end })
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries.iter().find(|entry| entry.key.value == key).map(|entry| &entry.value)
    }

    /// The value of a key that takes one piece of text.
    pub fn text(&self, key: &str) -> Result<Option<Field>, Invalid> {
        self.get(key).map_or(Ok(None), |node| self.scalar(key, node))
    }

    /// The values of a key that takes a list of texts, or a single one.
    pub fn list(&self, key: &str) -> Result<Vec<Field>, Invalid> {
        let items = match self.get(key) {
            Some(Node { shape: Shape::List(items), .. }) => items.as_slice(),
            Some(node) => std::slice::from_ref(node),
            None => &[],
        };
        items.iter().filter_map(|item| self.scalar(key, item).transpose()).collect()
    }

    fn scalar(&self, key: &str, node: &Node) -> Result<Option<Field>, Invalid> {
        match &node.shape {
            Shape::Empty => Ok(None),
            Shape::Scalar { written, .. } => Ok(Field::within(self.text, node.span, written)),
            Shape::List(_) | Shape::Table(_) => {
                let written = line_at(self.text, node.span.start);
                let help = yaml::quoted_repair(written).unwrap_or_else(|| "write it as one quoted text".to_owned());
                Err(Invalid::new(format!("`{key}` takes text, but this reads as a list or a table"), help)
                    .at(self.text, node.span.start))
            }
        }
    }

    pub fn to_json(&self) -> Map<String, Value> {
        to_json(&self.entries)
    }
}

fn to_json(entries: &[Entry]) -> Map<String, Value> {
    entries.iter().map(|entry| (entry.key.value.clone(), entry.value.to_json())).collect()
}

impl Node {
    fn to_json(&self) -> Value {
        match &self.shape {
            Shape::Empty => Value::Null,
            Shape::Scalar { written, quoted: false } if written.eq_ignore_ascii_case("true") => true.into(),
            Shape::Scalar { written, quoted: false } if written.eq_ignore_ascii_case("false") => false.into(),
            // Only a number that would be written back the same: `1.10` and `007` stay text.
            Shape::Scalar { written, quoted } => match written.parse::<serde_json::Number>() {
                Ok(number) if !quoted && written.eq(&number.to_string()) => number.into(),
                _ => written.as_str().into(),
            },
            Shape::List(items) => items.iter().map(Self::to_json).collect(),
            Shape::Table(entries) => to_json(entries).into(),
        }
    }

    fn holds_nul(&self) -> bool {
        match &self.shape {
            Shape::Empty => false,
            Shape::Scalar { written, .. } => written.contains('\0'),
            Shape::List(items) => items.iter().any(Self::holds_nul),
            Shape::Table(entries) => {
                entries.iter().any(|entry| entry.key.value.contains('\0') || entry.value.holds_nul())
            }
        }
    }
}

/// Where a text's front matter lies.
pub struct Fenced {
    pub format: Format,
    pub inside: Span,
    pub end: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Yaml,
    Toml,
    /// Hugo's, whose braces are its fences.
    Json,
}

pub fn split(text: &str) -> Result<Option<Fenced>, Invalid> {
    let open = text.len() - text.trim_start().len();
    let mut lines = text[open..].split_inclusive('\n');
    let first = lines.next().unwrap_or_default();
    let closers: &[&str] = match first.trim_end() {
        "---" | "---yaml" => &["---", "..."],
        "+++" => &["+++"],
        other if other.strip_prefix("---").is_some_and(|rest| rest.starts_with(char::is_alphabetic)) => {
            let help = "write YAML between `---` lines, or TOML between `+++` lines";
            return Err(Invalid::new("this kind of front matter is not read", help).at(text, open));
        }
        _ => return Ok(json(text, open)),
    };
    // A fence that is indented further than the first belongs to a value.
    let indent = line_at(text, open).len() - first.trim_end_matches('\n').len();
    let start = open + first.len();
    let mut at = start;
    for line in lines {
        if closers.contains(&line.trim()) && line.len() - line.trim_start().len() <= indent {
            return Ok(Some(Fenced {
                format: if closers == ["+++"] { Format::Toml } else { Format::Yaml },
                inside: Span::new(start, at),
                end: at + line.len(),
            }));
        }
        at += line.len();
    }
    let help = format!("end it with a line that holds only `{}`", closers[0]);
    Err(Invalid::new("the front matter that opens here is never closed", help).at(text, open))
}

/// An object with text after it. One that is the whole file is data, and no article.
fn json(text: &str, open: usize) -> Option<Fenced> {
    let rest = Some(&text[open..]).filter(|rest| rest.starts_with('{'))?;
    let mut objects = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
    objects.next()?.ok()?;
    let end = open + objects.byte_offset();
    (!text[end..].trim().is_empty()).then(|| Fenced { format: Format::Json, inside: Span::new(open, end), end })
}

/// The whole line around `offset`, without its line end.
fn line_at(text: &str, offset: usize) -> &str {
    let start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
    text[start..].lines().next().unwrap_or_default()
}
