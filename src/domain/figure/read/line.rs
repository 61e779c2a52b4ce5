//! The tokens of one line, and the questions that the reader asks of them.

use crate::domain::figure::language::{Language, Meaning, Phrase};
use crate::domain::figure::token::{self, Class, Gap, Token};
use crate::domain::span::Span;

/// No phrase of any table has more tokens.
const LONGEST_PHRASE: usize = 6;

pub struct Line<'a> {
    pub text: &'a str,
    pub language: &'static Language,
    /// The decimal mark of the document's own unambiguous numbers.
    pub decimal_mark: Option<char>,
    pub tokens: Vec<Token>,
    /// For each token, the phrases that may begin there.
    phrases: Vec<&'static [Phrase]>,
}

impl<'a> Line<'a> {
    pub fn new(text: &'a str, language: &'static Language, decimal_mark: Option<char>) -> Self {
        Self { text, language, decimal_mark, tokens: Vec::new(), phrases: Vec::new() }
    }

    pub fn load(&mut self, line: Span) {
        self.tokens.clear();
        self.phrases.clear();
        let lexicon = self.language.lexicon();
        token::split(line.of(self.text), line.start, |token| {
            self.phrases.push(lexicon.beginning_with(&token));
            self.tokens.push(token);
        });
    }

    pub fn is(&self, at: usize, class: Class) -> bool {
        self.tokens.get(at).is_some_and(|token| token.class == class)
    }

    pub fn is_sign(&self, at: usize, sign: char) -> bool {
        self.tokens.get(at).is_some_and(|token| token.is(sign))
    }

    pub fn gap(&self, at: usize) -> Gap {
        self.tokens.get(at).map_or(Gap::Break, |token| token.gap)
    }

    /// Whether the token at `at` touches the one before it.
    pub fn touches(&self, at: usize) -> bool {
        self.gap(at) == Gap::None
    }

    pub fn written(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.of(self.text))
    }

    pub fn span(&self, from: usize, to: usize) -> Span {
        Span::new(self.tokens[from].start, self.tokens[to - 1].end)
    }

    /// Whether this is a row of a data file or a Markdown table, which has a tab after every cell.
    pub fn is_record(&self) -> bool {
        self.tokens.last().is_some_and(|last| self.text[last.end..].starts_with('\t'))
    }

    #[inline]
    pub fn is_capitalised(&self, at: usize) -> bool {
        let Some(word) = self.tokens.get(at).filter(|token| token.class == Class::Word) else { return false };
        let first = self.text.as_bytes()[word.start];
        first.is_ascii_uppercase() || !first.is_ascii() && word.of(self.text).starts_with(char::is_uppercase)
    }

    /// In a line with most words capitalised, a capital marks no name.
    pub fn is_title_case(&self) -> bool {
        let words = || (0..self.tokens.len().min(40)).filter(|&at| self.is_content(at));
        4 * words().filter(|&at| self.is_capitalised(at)).count() > 3 * words().count()
    }

    /// A word that says something: not an article, a preposition or the like.
    pub fn is_content(&self, at: usize) -> bool {
        self.is(at, Class::Word) && self.after(at, Meaning::Function).is_none()
    }

    /// Whether the word at `at` looks like what a number before it counts.
    pub fn is_plural(&self, at: usize) -> bool {
        let word = self.written(at);
        self.gap(at) != Gap::Break && self.is_content(at) && word.ends_with('s') && !self.is_capitalised(at)
    }

    pub fn is_irregular_plural(&self, at: usize) -> bool {
        self.find_next(at, |it| matches!(it, Meaning::Plural | Meaning::People).then_some(())).is_some()
    }

    /// Whether the word at `at` shows a number before it to be a count, and no label or version.
    pub fn is_counted(&self, at: usize) -> bool {
        self.is_plural(at) || self.is_irregular_plural(at)
    }

    /// The value and the number of the digits at `at`, if they are few enough for a date or a group.
    pub fn digits(&self, at: usize) -> Option<(u32, usize)> {
        let digits = self.written(at).chars().filter_map(token::digit);
        let add = |(value, count): (u32, usize), digit| (count < 9).then(|| (value * 10 + u32::from(digit), count + 1));
        digits.into_iter().try_fold((0, 0), add).filter(|_| self.is(at, Class::Digits))
    }

    /// The digits that follow `sign` at `at`, with nothing between.
    pub fn joined(&self, at: usize, sign: char) -> Option<(u32, usize)> {
        (self.is_sign(at, sign) && self.touches(at) && self.touches(at + 1)).then(|| self.digits(at + 1)).flatten()
    }

    pub fn is_in_table(&self, at: usize) -> bool {
        self.phrases.get(at).is_some_and(|phrases| !phrases.is_empty())
    }

    /// Every phrase that begins at `at`, the longest first, with where it ends.
    pub fn meanings(&self, at: usize) -> impl Iterator<Item = (Meaning, usize)> {
        self.phrases_at(at).iter().filter_map(move |phrase| Some((phrase.meaning, self.end_of(phrase, at)?)))
    }

    fn phrases_at(&self, at: usize) -> &'static [Phrase] {
        self.phrases.get(at).copied().unwrap_or_default()
    }

    /// Where `phrase` ends, if all of it stands at `at`.
    fn end_of(&self, phrase: &Phrase, at: usize) -> Option<usize> {
        let end = at + 1 + phrase.rest.len();
        let goes_on = |(token, key): (&Token, &u64)| token.key == *key && token.gap != Gap::Break;
        let is_here = self.tokens.get(at + 1..end)?.iter().zip(&phrase.rest).all(goes_on)
            && phrase.spelling.as_ref().is_none_or(|spelling| spelling == self.written(at));
        is_here.then_some(end)
    }

    /// The longest phrase from `at` that `pick` accepts, and where it ends.
    #[inline]
    pub fn find<T>(&self, at: usize, pick: impl Fn(Meaning) -> Option<T>) -> Option<(T, usize)> {
        self.phrases_at(at).iter().find_map(|phrase| Some((pick(phrase.meaning)?, self.end_of(phrase, at)?)))
    }

    /// Like [`Line::find`], for a phrase that goes on from the token before it in the same cell.
    pub fn find_next<T>(&self, at: usize, pick: impl Fn(Meaning) -> Option<T>) -> Option<(T, usize)> {
        self.find(at, pick).filter(|_| self.gap(at) != Gap::Break)
    }

    /// The longest phrase that ends just before `at` and that `pick` accepts, and where it begins.
    pub fn find_before<T>(&self, at: usize, pick: impl Fn(Meaning) -> Option<T>) -> Option<(T, usize)> {
        let starts = at.saturating_sub(LONGEST_PHRASE)..if self.gap(at) == Gap::Break { 0 } else { at };
        starts.into_iter().find_map(|start| {
            let mut long_enough = self.phrases_at(start).iter().filter(|phrase| start + 1 + phrase.rest.len() == at);
            long_enough.find_map(|phrase| Some((pick(phrase.meaning)?, self.end_of(phrase, start).map(|_| start)?)))
        })
    }

    /// Where the phrase with this meaning that begins at `at` ends.
    #[inline]
    pub fn after(&self, at: usize, meaning: Meaning) -> Option<usize> {
        self.find(at, |it| (it == meaning).then_some(())).map(|((), end)| end)
    }

    /// Where the phrase with this meaning that ends just before `at` begins.
    pub fn before(&self, at: usize, meaning: Meaning) -> Option<usize> {
        self.find_before(at, |it| (it == meaning).then_some(())).map(|((), start)| start)
    }

    /// Past a hyphen that joins two words, as in `19-year-old`.
    pub fn past_hyphen(&self, at: usize) -> usize {
        at + usize::from(self.is_sign(at, '-') && self.touches(at) && self.is(at + 1, Class::Word))
    }
}

/// Picks the contents of one variant of [`Meaning`].
macro_rules! pick {
    ($($pattern:pat_param)|+ => $value:expr) => {
        |meaning| match meaning {
            $($pattern)|+ => Some($value),
            _ => None,
        }
    };
}
pub(super) use pick;
