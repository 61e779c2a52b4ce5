//! A generator's settings file, whether TOML, YAML or JSON, as one tree.

use std::path::Path;

use anyhow::{Context, Result};
use saphyr_parser::{Event, Parser, StrInput};
use serde_json::{Map, Value};

use crate::domain::stop::Stop;

const MAX_DEPTH: usize = 64;

/// The text of a file, if there is one.
pub fn text(path: &Path) -> Result<Option<String>> {
    if !path.is_file() {
        return Ok(None);
    }
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
}

/// Keys are in lower case, since Hugo ignores theirs. A missing or empty file is `null`.
pub fn read(path: &Path) -> Result<Value> {
    let Some(text) = text(path)? else { return Ok(Value::Null) };
    let tree = match path.extension().and_then(|extension| extension.to_str()) {
        Some("toml") => toml::from_str(&text).map_err(|error| error.to_string()),
        Some("json") => serde_json::from_str(&text).map_err(|error| error.to_string()),
        _ => yaml(&mut Parser::new_from_str(&text), 0).map(Option::unwrap_or_default),
    };
    Ok(lower_keys(tree.map_err(|error| Stop::Usage(format!("cannot make sense of {}: {error}", path.display())))?))
}

/// The next value, or none at the end of a list or table. Every scalar is text.
fn yaml<'t>(events: &mut Parser<'t, StrInput<'t>>, depth: usize) -> Result<Option<Value>, String> {
    let Some((event, _)) = events.next_event().transpose().map_err(|error| error.to_string())? else { return Ok(None) };
    let mut items = || std::iter::from_fn(|| yaml(events, depth + 1).transpose()).collect::<Result<Vec<_>, _>>();
    Ok(match event {
        _ if depth > MAX_DEPTH => return Err("it is nested too deeply".to_owned()),
        Event::Scalar(text, ..) => Some(if matches!(&*text, "~" | "null") { Value::Null } else { text.into() }),
        Event::Alias(_) => Some(Value::Null),
        Event::SequenceStart(..) => Some(items()?.into()),
        Event::MappingStart(..) => {
            let entry = |pair: &[Value]| (pair[0].as_str().unwrap_or_default().to_owned(), pair[1].clone());
            Some(items()?.chunks_exact(2).map(entry).collect::<Map<_, _>>().into())
        }
        Event::StreamStart | Event::DocumentStart(_) => yaml(events, depth)?,
        _ => None,
    })
}

fn lower_keys(tree: Value) -> Value {
    match tree {
        Value::Object(table) => table.into_iter().map(|(key, value)| (key.to_lowercase(), lower_keys(value))).collect(),
        other => other,
    }
}

/// The text at a path such as `/permalinks/posts`, unless it is empty.
pub fn string(tree: &Value, pointer: &str) -> Option<String> {
    tree.pointer(pointer)?.as_str().map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned)
}

pub fn is_on(tree: &Value, pointer: &str) -> bool {
    tree.pointer(pointer).is_some_and(|value| value == true || value == "true")
}

/// The texts in a list, or the one text that stands for a list.
pub fn strings(tree: &Value, pointer: &str) -> Vec<String> {
    match tree.pointer(pointer) {
        Some(Value::Array(items)) => items.iter().filter_map(|item| string(item, "")).collect(),
        _ => string(tree, pointer).into_iter().collect(),
    }
}
