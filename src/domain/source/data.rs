//! Plain text, Markdown, JSON and CSV as lines in which each value stands beside what names it.

use serde_json::Value;

use crate::domain::article::prose::Prose;
use crate::domain::span::Span;

/// Joins the lines of a wrapped paragraph, where a line ends in a word and the next goes on in lower case.
pub fn plain(text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    let mut wrapped = false;
    for line in text.lines().map(str::trim) {
        if !line.is_empty() {
            if !joined.is_empty() {
                joined.push(if wrapped && line.starts_with(char::is_lowercase) { ' ' } else { '\n' });
            }
            joined.push_str(line);
        }
        // A short line was ended on purpose.
        wrapped = line.len() > 40;
    }
    joined
}

pub fn markdown(text: &str) -> String {
    let blocks = Prose::read(text, Span::new(0, text.len())).blocks;
    blocks.iter().map(|block| block.text.trim()).collect::<Vec<_>>().join("\n")
}

/// One line for each object's own values. What is not JSON after all is plain text.
pub fn json(text: &str) -> String {
    let mut lines = String::new();
    for value in serde_json::Deserializer::from_str(text).into_iter() {
        let Ok(value) = value else { return plain(text) };
        flatten(&value, "", "", &mut lines);
    }
    lines
}

fn flatten(value: &Value, parent: &str, key: &str, lines: &mut String) {
    match value {
        Value::Null => {}
        Value::Array(items) => items.iter().for_each(|item| flatten(item, parent, key, lines)),
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| flatten(field, key, name, lines));
            lines.push('\n');
        }
        Value::String(text) => cell(&format!("{parent} {key}"), text, lines),
        scalar => cell(&format!("{parent} {key}"), &scalar.to_string(), lines),
    }
}

/// One line for each row, each value after its column's name.
pub fn csv(text: &str) -> String {
    let first_line = text.lines().next().unwrap_or_default();
    let delimiter = [b',', b';', b'\t'].into_iter().max_by_key(|&it| first_line.matches(char::from(it)).count());
    let delimiter = delimiter.filter(|it| first_line.as_bytes().contains(it)).unwrap_or(b',');
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut rows = reader.records().map_while(Result::ok);
    let header = rows.next().unwrap_or_default();
    let mut lines = header.iter().collect::<Vec<_>>().join("\t");
    for row in rows {
        lines.push('\n');
        for (column, value) in row.iter().enumerate() {
            // A first row of data names nothing.
            let name = header.get(column).filter(|name| name.contains(char::is_alphabetic));
            cell(name.unwrap_or_default(), value, &mut lines);
        }
    }
    lines
}

/// A name is repeated for every value, so a long one would multiply the size of the source.
const LONGEST_NAME: usize = 60;

fn cell(name: &str, value: &str, lines: &mut String) {
    let name = name.trim();
    if !name.is_empty() {
        lines.extend(name.chars().take(LONGEST_NAME).map(|c| if c == '_' { ' ' } else { c }));
        lines.push_str(": ");
    }
    lines.push_str(value.trim());
    lines.push('\t');
}
