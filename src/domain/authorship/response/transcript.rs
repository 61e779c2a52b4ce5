//! The fragments of a response, joined in the slots that they belong to, under the model that was speaking.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Part, Response, Usage};
use crate::domain::authorship::{Author, Kind, fingerprint};

/// Where a fragment belongs: a choice or an output item, and a place within it.
pub type Slot = (u64, u64);

#[derive(Debug, Default)]
pub struct Transcript {
    turns: Vec<Turn>,
    /// Who is answering, according to a header.
    announced: Option<Author>,
    /// Where the next whole value goes.
    next_slot: u64,
    /// The count so far, which a cut stream never completes.
    pub running_usage: Value,
    pub usage: Option<Usage>,
    pub truncated: bool,
    pub created: Option<i64>,
}

#[derive(Debug, Default)]
struct Turn {
    model: String,
    slots: BTreeMap<Slot, String>,
}

impl Transcript {
    pub fn announce(&mut self, model: Author) {
        self.announced = Some(model);
    }

    pub fn distrust_the_body(&mut self) {
        self.announced.get_or_insert(Author::new(Kind::Routed, ""));
    }

    /// What follows is by the model that `name` names, if it names one.
    pub fn speaker(&mut self, name: &Value) {
        let Some(name) = name.as_str().filter(|name| !name.is_empty()) else { return };
        match self.turns.last() {
            Some(turn) if turn.model == name => {}
            Some(turn) if turn.model.is_empty() => self.turn().model = name.to_owned(),
            _ => self.turns.push(Turn { model: name.to_owned(), ..Turn::default() }),
        }
    }

    /// The current speaker turns out to be the model that `name` names.
    pub fn rename(&mut self, name: &Value) {
        if let Some(name) = name.as_str().filter(|name| !name.is_empty()) {
            self.turn().model = name.to_owned();
        }
    }

    pub fn has_changed_speaker(&self) -> bool {
        self.turns.len() > 1
    }

    /// Adds a piece of text, or of a tool call's arguments, to those before it in `slot`.
    pub fn fragment(&mut self, slot: Slot, text: &Value) {
        if let Some(text) = text.as_str() {
            self.turn().slots.entry(slot).or_default().push_str(text);
        }
    }

    /// Adds text or arguments that came in one piece.
    pub fn whole(&mut self, value: &Value) {
        let text = match value {
            Value::Null => return,
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        self.next_slot += 1;
        let slot = (u64::MAX, self.next_slot);
        self.turn().slots.insert(slot, text);
    }

    fn turn(&mut self) -> &mut Turn {
        if self.turns.is_empty() {
            self.turns.push(Turn::default());
        }
        self.turns.last_mut().expect("one was just added")
    }

    pub fn finish(self) -> Response {
        // A header is sent before the body, so it can speak only for the model that began.
        let opener = self.turns.first().map(|turn| turn.model.clone());
        let part = |turn: Turn| {
            let mut text = String::new();
            for slot in turn.slots.values() {
                match serde_json::from_str(slot) {
                    Ok(arguments) => push_values(&arguments, &mut text),
                    Err(_) => text.extend([slot, "\n"]),
                }
            }
            let announced = self.announced.clone().filter(|_| opener.as_ref() == Some(&turn.model));
            let model = announced.unwrap_or_else(|| Author::new(Kind::Recorded, turn.model));
            Part { model, fingerprints: fingerprint::of_output(&text) }
        };
        let parts = self.turns.into_iter().map(part).collect();
        Response { parts, usage: self.usage, truncated: self.truncated, created: self.created }
    }
}

fn push_values(value: &Value, text: &mut String) {
    match value {
        Value::String(string) => text.extend([string, "\n"]),
        Value::Number(number) => text.extend([&number.to_string(), "\n"]),
        Value::Array(values) => values.iter().for_each(|value| push_values(value, text)),
        Value::Object(fields) => fields.values().for_each(|value| push_values(value, text)),
        Value::Null | Value::Bool(_) => {}
    }
}
