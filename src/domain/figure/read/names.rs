//! Names with digits, versions and identifiers: text, never values.

use rust_decimal::Decimal;

use super::Found;
use super::figure::{Figure, Form, Kind};
use super::line::Line;
use crate::domain::figure::language::Meaning;
use crate::domain::figure::token::{Class, Gap, mix};

/// A word this long that touches a number was glued to it by the page: `Updated10`, `45users`.
const SHORTEST_GLUED_WORD: usize = 5;

/// The name that the digits at `at` are part of. `amount` is how they read as a number, if they do.
pub fn read(line: &Line, at: usize, amount: Option<&Found>, free: usize) -> Option<Found> {
    let Some(amount) = amount else { return Some(whole(line, start(line, at, free), at)) };
    let is_bare = amount.from == at && amount.figure.unit.is_none() && amount.figure.scale == 0;
    let is_plain_word = |at: usize| {
        let word = line.written(at);
        word.len() >= SHORTEST_GLUED_WORD && word.chars().skip(1).all(char::is_lowercase)
    };
    let before = at.wrapping_sub(1);
    let from = start(line, at, free);
    let is_named =
        line.before(at - usize::from(line.is_sign(before, '-') && line.touches(at)), Meaning::Naming).is_some();
    let is_dated = matches!(amount.figure.kind, Kind::Time { .. } | Kind::Day { .. });
    let has_prefix = || {
        if line.is(before, Class::Word) || line.is_sign(before, '#') {
            let ends_in_letters = line.touches(amount.to - 1) && line.is(amount.to - 1, Class::Word);
            return !is_plain_word(before) && (is_bare || ends_in_letters);
        }
        // Across a hyphen: `F-35`, but not `top-10` or `Mid-2019`.
        let is_year = matches!(amount.figure.kind, Kind::Year { .. } | Kind::Decade);
        let word = before - 1;
        is_bare && line.is_capitalised(word) && !(is_year && line.written(word).chars().any(char::is_lowercase))
    };
    let is_prefixed = from < at && amount.from == at && !is_dated && (is_named || has_prefix());
    let is_suffixed = line.touches(amount.to)
        && line.is(amount.to, Class::Word)
        && is_bare
        && amount.figure.kind != Kind::Ordinal
        && !is_dated
        && !is_plain_word(amount.to);
    if is_prefixed || is_suffixed {
        return Some(whole(line, from, at));
    }
    let is_version = is_bare && matches!(amount.figure.kind, Kind::Amount | Kind::Year { .. }) && from == at;
    let is_year = matches!(amount.figure.kind, Kind::Year { .. });
    if is_version && is_named && !counts_something(line, amount) {
        let name = whole(line, before, at);
        return Some(name.or(is_year.then_some(amount.figure)));
    }
    // The page may show a name where the rules see a number, so a doubtful one is also read as a number.
    (is_version && !is_year && follows_proper_name(line, amount))
        .then(|| whole(line, before, at).or(Some(amount.figure)))
}

/// `Windows 11 laptops` is a name, but hardly `on Windows 312 users`.
fn counts_something(line: &Line, amount: &Found) -> bool {
    let is_identifier = line.written(amount.from - 1).chars().all(|c| !c.is_lowercase());
    let is_large =
        matches!(amount.figure.form, Form::Grouped(_)) || amount.figure.plain().is_some_and(|value| value > 30);
    !is_identifier && is_large && line.is_counted(amount.to)
}

/// A capital before a number is not enough: the number must be small, and count nothing that follows.
fn follows_proper_name(line: &Line, amount: &Found) -> bool {
    let Some(word) = amount.from.checked_sub(1).filter(|&word| line.is_content(word) && !line.is_in_table(word)) else {
        return false;
    };
    let written = line.written(word);
    let is_brand = written.chars().skip(1).any(char::is_uppercase) && written.chars().any(char::is_lowercase);
    let first = (0..=word).rev().take(4).take_while(|&at| line.is_capitalised(at)).last();
    let is_inside_sentence = first.is_some_and(|first| {
        line.is(first.wrapping_sub(1), Class::Word)
            && line.before(first, Meaning::In).is_none()
            // `Spain won 12 and France 15`.
            && line.before(first, Meaning::And).is_none()
            && !line.is_capitalised(first - 1)
    });
    let is_small = amount.figure.magnitude() < 30.0 && !line.written(amount.from + 1).starts_with(',')
        || amount.figure.plain().is_some_and(|it| it < 30);
    let next = amount.to;
    let runs_on = line.touches(next) && line.touches(next + 1);
    let stands_alone = !line.is_content(next)
        && !runs_on
        && line.after(next, Meaning::Of).is_none()
        && !line
            .meanings(next)
            .any(|(meaning, end)| matches!(meaning, Meaning::To | Meaning::And) && line.is(end, Class::Digits));
    let is_proper = is_brand || is_inside_sentence && !line.language.capitalises_nouns && !line.is_title_case();
    line.gap(amount.from) != Gap::Break && is_proper && is_small && stands_alone
}

/// Where the letters that touch the digits at `at` begin.
fn start(line: &Line, at: usize, free: usize) -> usize {
    let mut from = at;
    while from > free && line.touches(from) {
        let joins = ['-', '_'].iter().any(|&sign| line.is_sign(from - 1, sign))
            || line.is_sign(from - 1, '/') && line.written(from.wrapping_sub(2)) == "HTTP";
        if line.is(from - 1, Class::Word) || line.is_sign(from - 1, '#') {
            from -= 1;
        } else if joins && from > free + 1 && line.touches(from - 1) && line.is(from - 2, Class::Word) {
            from -= 2;
        } else {
            break;
        }
    }
    from
}

/// The name from `from` through the digits at `at` and whatever is joined to them.
fn whole(line: &Line, from: usize, at: usize) -> Found {
    let mut to = at + 1;
    while line.touches(to) {
        let joins = ['.', '-', '_'].iter().any(|&sign| line.is_sign(to, sign));
        if line.is(to, Class::Word) || line.is(to, Class::Digits) {
            to += 1;
        } else if joins && line.touches(to + 1) && line.is(to + 1, Class::Digits) {
            to += 2;
        } else {
            break;
        }
    }
    let name = Some(key(line, from, at, to));
    Found::new(Figure { name, ..Figure::new(Decimal::ZERO, Kind::Name, Form::Digits) }, from, to)
}

/// The text from the word before the digits at `at` to `to`. A dotted version is itself, whatever it is a version of.
pub fn key(line: &Line, from: usize, at: usize, to: usize) -> u64 {
    let is_dotted = line.joined(at + 1, '.').is_some();
    let word = (from..at).rev().find(|&word| line.is(word, Class::Word)).filter(|_| !is_dotted);
    let parts = line.tokens[word.unwrap_or(at)..to].iter().filter(|token| token.class != Class::Sign);
    parts.fold(1, |key, token| mix(key, token.key))
}
