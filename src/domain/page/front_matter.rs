//! Front matter, written as YAML that every generator reads alike.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::domain::article::Article;

/// Keys in the order in which they were first set.
#[derive(Debug, Default)]
pub(super) struct FrontMatter(Vec<(String, Value)>);

impl FrontMatter {
    pub fn set(&mut self, key: &str, value: Value) {
        match self.0.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(key)) {
            Some((_, old)) => *old = value,
            None => self.0.push((key.to_owned(), value)),
        }
    }
}

impl fmt::Display for FrontMatter {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "---")?;
        for (key, value) in &self.0 {
            let is_plain = key.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
            let name = if is_plain { key.clone() } else { flow(&Value::from(key.as_str())) };
            match value {
                // Eleventy and Astro take only an unquoted timestamp for a date.
                Value::String(date) if TIMESTAMP.is_match(date) && !matches!(&**key, "title" | "description") => {
                    writeln!(out, "{name}: {date}")?;
                }
                Value::Array(items) if key == "sources" || key == "derived" => {
                    writeln!(out, "{name}:")?;
                    items.iter().try_for_each(|item| writeln!(out, "  - {}", flow(item)))?;
                }
                _ => writeln!(out, "{name}: {}", flow(value))?,
            }
        }
        writeln!(out, "---")
    }
}

static TIMESTAMP: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[0-9]{4}-[0-9]{2}-[0-9]{2}([T ][0-9][-+:. 0-9Z]*)?$").expect("a valid pattern"));

/// A value on one line. JSON is YAML, but for the characters that YAML 1.1 takes as line breaks or forbids.
fn flow(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", ")),
        Value::Object(entries) => {
            let entry = |(key, value): (&String, _)| format!("{}: {}", flow(&Value::from(key.as_str())), flow(value));
            format!("{{{}}}", entries.iter().map(entry).collect::<Vec<_>>().join(", "))
        }
        scalar => scalar.to_string().chars().fold(String::new(), |mut text, c| {
            match c {
                '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
                    text.push_str(&format!("\\u{:04x}", u32::from(c)));
                }
                _ => text.push(c),
            }
            text
        }),
    }
}

/// An article's keys as its file spells them (`heroImage`), in the file's order.
pub fn spelt_keys(article: &Article) -> Vec<(&str, &Value)> {
    let mut keys: Vec<_> = article.front_matter.iter().map(|(key, value)| (key.as_str(), value)).collect();
    let written = article.text[..article.body.start].lines().filter_map(|line| line.split_once([':', '=']));
    let mut placed = 0;
    for spelling in written.map(|(key, _)| key.trim_end().trim_matches(['"', '\''])) {
        if let Some(found) = keys[placed..].iter().position(|(key, _)| key.eq_ignore_ascii_case(spelling)) {
            keys[placed + found].0 = spelling;
            keys[placed..=placed + found].rotate_right(1);
            placed += 1;
        }
    }
    keys
}
