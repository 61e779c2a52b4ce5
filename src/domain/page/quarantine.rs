//! The marks on an article that was set aside.

use serde_json::{Map, Value, json};

use crate::domain::article::front_matter::{Fenced, Format, split};

/// Each generator's way to say "do not build this", and each common theme's way to say "do not index this".
const MARKS: [(&str, &str); 4] =
    [("draft", "true"), ("published", "false"), ("noindex", "true"), ("robots", "\"noindex, nofollow\"")];

/// `text` with front matter that marks it noindex and unpublished. It can be submitted again as it is.
pub fn quarantined(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}');
    let Ok(Some(Fenced { format, inside, end })) = split(text) else { return marked(Format::Yaml, "", text) };
    if format != Format::Json {
        return marked(format, inside.of(text), &text[end..]);
    }
    let keys: Map<String, Value> = serde_json::from_str(inside.of(text)).unwrap_or_default();
    let lines: String = keys.iter().map(|(key, value)| format!("{}: {value}\n", json!(key))).collect();
    marked(Format::Yaml, &lines, &text[end..])
}

fn marked(format: Format, front_matter: &str, body: &str) -> String {
    let (fence, equals) = if format == Format::Toml { ("+++", " = ") } else { ("---", ": ") };
    let indent = front_matter.trim_start_matches('\n').split(|c| c != ' ').next().unwrap_or_default();
    let marks = MARKS.map(|(key, value)| format!("{indent}{key}{equals}{value}\n")).concat();
    let mut in_old_mark = false;
    let is_kept = |line: &&str| {
        if !line.strip_prefix(indent).unwrap_or(line).starts_with([' ', '\t', '-']) {
            let key = line.split([':', '=']).next().unwrap_or_default().trim().trim_matches(['"', '\'']);
            in_old_mark = MARKS.iter().any(|(mark, _)| mark.eq_ignore_ascii_case(key));
        }
        !in_old_mark
    };
    let kept: String = front_matter.split_inclusive('\n').filter(is_kept).collect();
    format!("{fence}\n{marks}{kept}{fence}\n{body}")
}
