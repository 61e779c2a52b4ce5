//! TOML front matter.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Entry, Node, Shape};
use crate::domain::article::{Field, Invalid};
use crate::domain::span::Span;

pub fn read(text: &str, inside: Span) -> Result<Vec<Entry>, Invalid> {
    let table = DeTable::parse(inside.of(text)).map_err(|error| {
        let message = format!("the front matter is not TOML: {}", error.message());
        Invalid::new(message, "between `+++` lines, write `key = \"value\"`; YAML goes between `---` lines")
            .at(text, inside.start + error.span().map_or(0, |span| span.start))
    })?;
    Ok(entries(text, inside.start, table.get_ref()))
}

fn entries(text: &str, base: usize, table: &DeTable) -> Vec<Entry> {
    let entry = |(key, value): (&Spanned<toml::de::DeString>, _)| Entry {
        key: Field { value: key.get_ref().to_string(), span: place(base, key) },
        value: node(text, base, value),
    };
    table.iter().map(entry).collect()
}

fn node(text: &str, base: usize, value: &Spanned<DeValue>) -> Node {
    let span = place(base, value);
    let shape = match value.get_ref() {
        DeValue::String(string) => Shape::Scalar { written: string.to_string(), quoted: true },
        DeValue::Array(items) => Shape::List(items.iter().map(|item| node(text, base, item)).collect()),
        DeValue::Table(table) => Shape::Table(entries(text, base, table)),
        _ => Shape::Scalar { written: span.of(text).to_owned(), quoted: false },
    };
    Node { shape, span }
}

fn place<T>(base: usize, item: &Spanned<T>) -> Span {
    Span::new(base + item.span().start, base + item.span().end)
}
