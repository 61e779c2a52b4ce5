//! A language's table, arranged so that a word costs one look-up.

use rustc_hash::FxHashMap;

use super::{Language, Meaning, common};
use crate::domain::figure::token::{self, Token};

pub struct Lexicon {
    /// By the first token, the longest phrase first.
    phrases: FxHashMap<u64, Vec<Phrase>>,
    number_stems: Vec<u32>,
    pub speller: text2num::Language,
}

pub struct Phrase {
    pub meaning: Meaning,
    /// The keys of the tokens after the first.
    pub rest: Vec<u64>,
    /// The first token, where its case matters.
    pub spelling: Option<String>,
}

impl Lexicon {
    pub(super) fn of(language: &Language) -> Self {
        let mut lexicon =
            Self { phrases: FxHashMap::default(), number_stems: Vec::new(), speller: (language.speller)() };
        token::split(language.number_stems, 0, |stem| lexicon.number_stems.push(stem.stem as u32));
        for (month, list) in (1..).zip(language.months.split(';')) {
            lexicon.add_all(Meaning::Month(month), list);
        }
        for (day, list) in (1..).zip(language.weekdays.split(';')) {
            lexicon.add_all(Meaning::Weekday(day), list);
        }
        for (meaning, list) in language.phrases.iter().chain(common::PHRASES) {
            lexicon.add_all(*meaning, list);
        }
        language.function_words.split_whitespace().for_each(|word| lexicon.add(Meaning::Function, word));
        for phrases in lexicon.phrases.values_mut() {
            phrases.sort_by_key(|phrase| std::cmp::Reverse((phrase.rest.len(), phrase.spelling.is_some())));
        }
        lexicon
    }

    fn add_all(&mut self, meaning: Meaning, list: &str) {
        for phrase in list.split(',').map(str::trim) {
            match phrase.strip_suffix(')').and_then(|phrase| phrase.split_once('(')) {
                Some((stem, endings)) => {
                    self.add(meaning, stem);
                    endings.split('|').for_each(|ending| self.add(meaning, &format!("{stem}{ending}")));
                }
                None => self.add(meaning, phrase),
            }
        }
    }

    fn add(&mut self, meaning: Meaning, phrase: &str) {
        let mut tokens = Vec::new();
        token::split(phrase, 0, |token| tokens.push(token));
        let Some((first, rest)) = tokens.split_first() else { return };
        let spelling = Some(first.of(phrase)).filter(|word| word.contains(char::is_uppercase)).map(str::to_owned);
        let rest = rest.iter().map(|token| token.key).collect();
        self.phrases.entry(first.key).or_default().push(Phrase { meaning, rest, spelling });
    }

    pub fn beginning_with(&self, token: &Token) -> &[Phrase] {
        self.phrases.get(&token.key).map_or(&[], Vec::as_slice)
    }

    /// What a part of a longer word would mean by itself.
    pub fn meanings_of(&self, word: &str) -> impl Iterator<Item = Meaning> {
        let mut phrases: &[Phrase] = &[];
        token::split(word, 0, |token| phrases = self.beginning_with(&token));
        phrases.iter().filter(|phrase| phrase.rest.is_empty()).map(|phrase| phrase.meaning)
    }

    pub fn may_be_number(&self, token: &Token) -> bool {
        self.number_stems.contains(&(token.stem as u32))
    }
}
