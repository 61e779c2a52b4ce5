//! Numbers that only count the article's own parts: `2.` in a heading, `Patrón 2:`, `(2)`, `[2]`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::read::{Figure, Form, Kind};
use crate::domain::article::prose::{Block, BlockKind};
use crate::domain::span::Span;

#[derive(Default)]
pub struct Numbering {
    /// The last number seen after each word or bracket, and the index of its figure.
    last: FxHashMap<String, (u32, usize)>,
    taken: FxHashSet<usize>,
}

impl Numbering {
    /// Give it the figures in the order of the text. `shown` is the figure's place in `block`.
    pub fn add(&mut self, index: usize, block: &Block, shown: Span, figure: &Figure) {
        let Some(Marker { label, number, alone }) = Marker::of(block, shown, figure) else { return };
        let previous = self.last.get(&label).filter(|(last, _)| last + 1 == number).map(|&(_, index)| index);
        let is_taken = previous.is_some() || alone == Alone::Always || alone == Alone::IfFirst && number == 1;
        if is_taken {
            self.taken.extend(previous.into_iter().chain([index]));
        }
        if is_taken || number == 1 {
            self.last.insert(label, (number, index));
        }
    }

    pub fn takes(&self, index: usize) -> bool {
        self.taken.contains(&index)
    }
}

/// A number that stands where one that counts parts might.
struct Marker {
    /// What the members of its run have in common.
    label: String,
    number: u32,
    alone: Alone,
}

/// Whether a marker counts parts even with no neighbour in its run.
#[derive(PartialEq)]
enum Alone {
    Always,
    IfFirst,
    /// `They scored 1.` looks just like `Case study 1.`
    Never,
}

impl Marker {
    fn of(block: &Block, shown: Span, figure: &Figure) -> Option<Self> {
        if !matches!(figure.kind, Kind::Amount | Kind::Ordinal | Kind::Name) || figure.form != Form::Digits {
            return None;
        }
        let (before, written, after) = (&block.text[..shown.start], shown.of(&block.text), &block.text[shown.end..]);
        let is_heading = block.kind == BlockKind::Heading;
        if is_heading
            && before.is_empty()
            && let Some(section) = Self::section(written, after)
        {
            return Some(section);
        }
        let numeral = written.trim_end_matches(['.', 'º', 'ª']);
        let (word, digits) = numeral.split_at(numeral.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let is_bare = word.is_empty();
        let is_named = figure.kind == Kind::Name && word.ends_with([' ', '#']);
        let number = digits.parse().ok().filter(|&number| number < 100 && (is_bare || is_named))?;
        if before.ends_with('[') && after.starts_with(']') {
            return Some(Self { label: "[".into(), number, alone: Alone::Always });
        }
        let lead = &before[before.floor_char_boundary(before.len().saturating_sub(40))..];
        let lead = lead.rsplit('\n').next().unwrap_or_default().trim_matches(|c: char| c.is_whitespace() || c == '(');
        let is_item = is_bare && ([")", ". ", ".-"].iter().any(|it| after.starts_with(it)) || written.ends_with('.'));
        if is_item && !lead.contains(char::is_alphanumeric) && after.contains(char::is_alphanumeric) {
            return Some(Self { label: String::new(), number, alone: Alone::Always });
        }
        let closing = after.trim_start_matches([' ', '\u{A0}']);
        // In `won 1-0` and `at 1 - 2 pm` the dash closes nothing.
        let is_closed = closing.starts_with([':', '.', ')', '\t'])
            || closing
                .strip_prefix(['—', '–', '-'])
                .is_some_and(|rest| !rest.trim_start().starts_with(char::is_numeric))
            || closing.is_empty() && is_heading;
        let is_label = lead.split(' ').count() <= 2 && lead.chars().all(|c| c.is_alphabetic() || c == ' ');
        let label = if is_label && is_closed {
            format!("{lead} {word}").trim().to_lowercase()
        } else if is_item && (after.starts_with(')') || lead.ends_with([':', '.', ';', '!', '?'])) {
            String::new()
        } else {
            return None;
        };
        let alone = if is_heading || closing.starts_with([':', ')']) { Alone::IfFirst } else { Alone::Never };
        Some(Self { label, number, alone })
    }

    /// `2.1 Results`.
    fn section(written: &str, after: &str) -> Option<Self> {
        let (parent, last) = written.rsplit_once('.')?;
        let is_titled = after.trim_start_matches('.').trim_start().starts_with(char::is_uppercase);
        let number = last.parse().ok().filter(|_| is_titled && parent.len() <= 5)?;
        Some(Self { label: format!("{parent}."), number, alone: Alone::IfFirst })
    }
}
