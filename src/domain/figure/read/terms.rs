//! A text as the run of words that alignment compares.

use super::Found;
use super::figure::{Figure, Kind};
use super::line::Line;
use crate::domain::figure::language::Meaning;
use crate::domain::figure::token::{Class, mix};
use crate::domain::figure::unit::{Dimension, Unit};

/// A word cut to six letters, or a figure, month or unit in a form common to all languages.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub key: u32,
    pub sentence: u32,
    pub role: Role,
    /// A comma, a bracket or an "and" stands before it.
    pub opens_clause: bool,
    pub is_capitalised: bool,
}

impl Term {
    /// The same in every language.
    pub fn month_key(month: u8) -> u32 {
        shortened(mix(2, month.into()))
    }
}

fn shortened(key: u64) -> u32 {
    (mix(key, 0) >> 32) as u32
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Function,
    Word,
    /// A capitalised word inside a sentence.
    Name,
    Unit,
    Figure,
}

#[derive(Debug, Default)]
pub struct Terms {
    pub terms: Vec<Term>,
    /// Where each sentence begins in the text.
    pub sentences: Vec<usize>,
    /// How many terms come before each token of the last line, and before its end.
    pub places: Vec<u32>,
    opens_clause: bool,
}

impl Terms {
    /// Adds the terms of `line`, and tells each figure its place among them.
    pub fn add(&mut self, line: &Line, found: &mut [Found]) {
        let mut figures = found.iter_mut().peekable();
        let (mut at, mut is_opening) = (0, true);
        self.places.clear();
        while let Some(token) = line.tokens.get(at) {
            self.places.push(self.terms.len() as u32);
            if is_opening {
                self.sentences.push(token.start);
            }
            if let Some(found) = figures.next_if(|found| found.from <= at) {
                found.figure.term = self.terms.len() as u32;
                self.add_figure(&found.figure);
                at = found.to.max(at + 1);
                self.places.resize(at, self.terms.len() as u32);
            } else {
                self.opens_clause |= parts_clauses(line, at);
                if token.class == Class::Word {
                    self.add_word(line, at, is_opening);
                }
                at += 1;
            }
            is_opening = ends_sentence(line, at);
        }
        self.places.push(self.terms.len() as u32);
    }

    fn add_figure(&mut self, figure: &Figure) {
        let value = figure.name.filter(|_| figure.kind == Kind::Name).unwrap_or_else(|| figure.magnitude().to_bits());
        self.push(mix(1, value), Role::Figure, false);
        match (figure.kind, figure.month, figure.unit) {
            (Kind::Day { month }, ..) | (_, Some(month), _) => self.push(mix(2, month.into()), Role::Name, false),
            (.., Some(unit)) => self.push(unit_key(unit), Role::Unit, false),
            _ => {}
        }
    }

    fn add_word(&mut self, line: &Line, at: usize, is_opening: bool) {
        let stem = line.tokens[at].stem;
        let common = line.meanings(at).filter(|&(_, end)| end == at + 1).find_map(|(meaning, _)| match meaning {
            Meaning::Month(month) => Some((mix(2, month.into()), Role::Name)),
            Meaning::Weekday(day) => Some((mix(3, day.into()), Role::Name)),
            Meaning::Unit(unit) if line.written(at).len() > 2 => Some((unit_key(unit), Role::Unit)),
            Meaning::Function => Some((stem, Role::Function)),
            _ => None,
        });
        let is_capitalised = line.is_capitalised(at);
        let role = if !is_opening && is_capitalised { Role::Name } else { Role::Word };
        let (key, role) = common.unwrap_or((singular(stem), role));
        self.push(key, role, is_capitalised);
    }

    fn push(&mut self, key: u64, role: Role, is_capitalised: bool) {
        let (key, sentence) = (shortened(key), self.sentences.len() as u32 - 1);
        self.terms.push(Term {
            key,
            sentence,
            role,
            opens_clause: std::mem::take(&mut self.opens_clause),
            is_capitalised,
        });
    }
}

/// A stem without the final `s` of a short word.
fn singular(stem: u64) -> u64 {
    let letters = 8 - stem.leading_zeros() / 8;
    let last = 8 * letters.saturating_sub(1);
    if letters > 3 && stem >> last == u64::from(b's') { stem & !(0xFF << last) } else { stem }
}

fn unit_key(unit: &Unit) -> u64 {
    let symbol = if unit.dimension == Dimension::Money && unit.symbol.ends_with('$') { "$" } else { unit.symbol };
    symbol.bytes().fold(4, |key, byte| mix(key, byte.into()))
}

/// Not the comma or "and" of `Vigo, Cádiz and Gijón` or of `4 and 5`.
fn parts_clauses(line: &Line, at: usize) -> bool {
    let joins_alike = || {
        let sides = [at.wrapping_sub(1), at + 1];
        sides.iter().all(|&side| line.is_capitalised(side)) || sides.iter().all(|&side| line.is(side, Class::Digits))
    };
    match line.tokens[at].class {
        Class::Sign if line.is_sign(at, ',') => !joins_alike(),
        Class::Sign => [';', '(', ')', '—'].iter().any(|&sign| line.is_sign(at, sign)),
        _ => line.after(at, Meaning::And).is_some() && !joins_alike(),
    }
}

/// Whether a sentence begins at `at`.
fn ends_sentence(line: &Line, at: usize) -> bool {
    let is_quote = |at| ['"', '”', '»', ')', '\''].iter().any(|&sign| line.is_sign(at, sign));
    if line.touches(at) || !line.is(at - 1, Class::Sign) {
        return false;
    }
    let stop = if at >= 2 && is_quote(at - 1) { at - 2 } else { at - 1 };
    if line.is_sign(stop, '!') || line.is_sign(stop, '?') {
        return true;
    }
    let word = stop.wrapping_sub(1);
    let is_initial = line.is(word, Class::Word)
        && line.written(word).len() == 1
        && (line.is_capitalised(word) || line.is_sign(word.wrapping_sub(1), '.'));
    let is_abbreviated = is_initial
        || line.after(word, Meaning::Abbreviation).is_some()
        || line.meanings(word).any(|(_, end)| end > stop);
    line.is_sign(stop, '.') && !(is_abbreviated && line.touches(stop))
}
