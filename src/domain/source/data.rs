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

/// A table's row keeps a tab after every cell, so that an empty one still holds its place.
pub fn markdown(text: &str) -> String {
    let blocks = Prose::read(text, Span::new(0, text.len())).blocks;
    blocks.iter().map(|block| block.text.trim_matches([' ', '\n'])).collect::<Vec<_>>().join("\n")
}

/// One line for each object's own values. What is not JSON after all is plain text.
pub fn json(text: &str) -> String {
    let mut lines = String::new();
    for value in serde_json::Deserializer::from_str(text).into_iter() {
        let Ok(value) = value else { return plain(text) };
        flatten(&value, &[], "", &mut lines);
    }
    lines
}

/// `path` is the keys that lead to `value`; `labels` is the cells that say what the objects round it are about.
fn flatten(value: &Value, path: &[&str], labels: &str, lines: &mut String) {
    let members: Vec<(Option<&str>, &Value)> = match value {
        Value::Object(fields) => fields.iter().map(|(key, field)| (Some(key.as_str()), field)).collect(),
        Value::Array(items) => items.iter().map(|item| (None, item)).collect(),
        scalar => vec![(None, scalar)],
    };
    let path_to = |key| path[path.len().saturating_sub(2)..].iter().copied().chain(key).collect::<Vec<&str>>();
    let (mut row, mut inner_labels) = (String::new(), labels.to_owned());
    for &(key, member) in &members {
        let written = match member {
            Value::String(text) => text.clone(),
            Value::Number(_) | Value::Bool(_) => member.to_string(),
            _ => continue,
        };
        let name = path_to(key).iter().map(|key| words_of(key)).collect::<Vec<_>>().join(" ");
        cell(&name, &written, &mut row);
        let is_label = member.is_string() || member.as_u64().is_some_and(|year| (1900..2100).contains(&year));
        if is_label && inner_labels.len() + written.len() <= LONGEST_NAME {
            cell("", &written, &mut inner_labels);
        }
    }
    if !row.is_empty() {
        lines.extend([labels, &row, "\n"]);
    }
    for (key, member) in members.into_iter().filter(|(_, member)| member.is_object() || member.is_array()) {
        flatten(member, &path_to(key), &inner_labels, lines);
    }
}

/// `newReaders` and `new_readers` are `new readers`.
fn words_of(key: &str) -> String {
    let mut words = String::new();
    for c in key.chars().take(LONGEST_NAME) {
        if c.is_uppercase() && words.chars().rev().take(2).filter(|c| c.is_lowercase()).count() == 2 {
            words.push(' ');
        }
        words.push(if c == '_' { ' ' } else { c });
    }
    words
}

/// One line for each row, each value after its column's name.
pub fn csv(text: &str) -> String {
    // A spreadsheet may open with a `sep=;` line, or with a title above the names.
    let is_head = |line: &str| {
        line.contains(char::is_alphabetic)
            && line.split([',', ';', '\t']).filter(|cell| !cell.trim().is_empty()).count() > 1
    };
    let above: usize = text
        .split_inclusive('\n')
        .take(3)
        .position(is_head)
        .map_or(0, |count| text.split_inclusive('\n').take(count).map(str::len).sum());
    let (title, text) = text.split_at(above);
    let first_line = text.lines().next().unwrap_or_default();
    let delimiter = [b',', b';', b'\t'].into_iter().max_by_key(|&it| first_line.matches(char::from(it)).count());
    let delimiter = delimiter.filter(|it| first_line.as_bytes().contains(it)).unwrap_or(b',');
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut rows = reader.records().map_while(Result::ok);
    let header = rows.next().unwrap_or_default();
    let mut lines = title.to_owned() + &header.iter().collect::<Vec<_>>().join("\t").replace(['\r', '\n'], " ");
    for row in rows {
        lines.push('\n');
        for (column, value) in row.iter().enumerate() {
            // A first row of data names nothing.
            let name = header.get(column).filter(|name| name.contains(char::is_alphabetic));
            cell(&words_of(name.unwrap_or_default()), value, &mut lines);
        }
    }
    lines
}

/// A name is repeated for every value, so a long one would multiply the size of the source.
const LONGEST_NAME: usize = 60;

fn cell(name: &str, value: &str, lines: &mut String) {
    let name = name.trim();
    if !name.is_empty() {
        lines.extend(name.chars().map(|c| if c.is_control() { ' ' } else { c }));
        lines.push_str(": ");
    }
    // A line break inside a value would cut its row in two.
    lines.extend(value.trim().chars().map(|c| if c.is_control() { ' ' } else { c }));
    lines.push('\t');
}
