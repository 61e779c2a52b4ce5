//! What words mean to the reader. A language is one table; adding it to [`LANGUAGES`] is all the code it needs.

mod common;
mod de;
mod en;
mod es;
mod fr;
mod lexicon;
mod pt;

use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;

pub use self::lexicon::{Lexicon, Phrase};
use super::token::{self, Class};
use super::unit::Unit;

static LANGUAGES: [&Language; 5] = [&en::ENGLISH, &es::SPANISH, &pt::PORTUGUESE, &fr::FRENCH, &de::GERMAN];

pub struct Language {
    pub code: &'static str,
    pub decimal_mark: char,
    /// `May 4` rather than `4 May`.
    pub month_first: bool,
    /// Then a capital does not mark a name, and `4.` is an ordinal.
    pub capitalises_nouns: bool,
    /// Reads compound number words.
    speller: fn() -> text2num::Language,
    /// The first four letters of every number word, so that the speller need not see the others.
    number_stems: &'static str,
    /// Articles, prepositions and the like, separated by spaces.
    function_words: &'static str,
    /// From January on, separated by semicolons. Each is a list of phrases, as in `phrases`.
    months: &'static str,
    /// From Monday on.
    weekdays: &'static str,
    /// Phrases are separated by commas, and `day(s)` is two of them. One with a capital must be written just so.
    phrases: &'static [(Meaning, &'static str)],
    lexicon: OnceLock<Lexicon>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    Function,
    /// A power of ten.
    Scale(u8),
    /// A letter that is a power of ten beside a currency, and may be one when it touches the number.
    ScaleLetter(u8),
    /// At the head of a column.
    Thousands,
    Unit(&'static Unit),
    /// A unit only where it touches the number: `2in`.
    Suffix(&'static Unit),
    /// A currency that may also stand before the number.
    Currency(&'static Unit),
    /// Before the number.
    Hedge(Hedge),
    /// After the number: `or more`.
    TrailingHedge(Hedge),
    Minus,
    /// Says in words what a minus sign would.
    Fall,
    /// A number word that the speller lacks.
    Number(u16),
    /// Multiplies the number before it: `dozen`.
    Group(u16),
    /// States an amount without a number: `twice`, `half`.
    Implies(u16, Option<&'static Unit>),
    /// Fifteen days, said for two weeks.
    Fortnight,
    /// A plural that does not end in `s`.
    Plural,
    /// The plural that any other may stand for.
    People,
    /// Looks like a number and is none: `hundreds`, `24/7`.
    Idiom,
    /// `a`, which is 1 before a scale or a unit.
    One,
    /// Makes the next number word vague: `several hundred`.
    Several,
    Half,
    AndAHalf,
    /// That number and a half in one word: `zweieinhalb`.
    HalfPast(u8),
    /// One of so many equal parts: `thirds`.
    Part(u8),
    /// Between the numbers of `one in five`.
    OutOf,
    BelowZero,
    /// The letter of `Q3`.
    Quarter,
    FiscalYear,
    /// Before a day.
    On,
    /// Between the whole and the decimals, in words.
    Point,
    OrdinalEnding,
    /// Joins the ends of a range.
    To,
    /// Joins the members of a list.
    And,
    Between,
    Of,
    The,
    /// Before a year, a month or a place.
    In,
    Month(u8),
    Weekday(u8),
    Decade(u8),
    DecadeBefore,
    DecadeEnding,
    Century,
    /// Before an hour.
    At,
    Clock(HalfDay),
    /// A time of day in a word: `noon`.
    Hour(u8),
    Aged,
    /// What a text numbers for its own use: `step`, `table`.
    Label,
    /// What follows is a name or a version, however it looks: `RFC`, `version`, `Python`.
    Naming,
    /// Beside an HTTP status.
    Status,
    /// Its full stop ends no sentence.
    Abbreviation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hedge {
    About,
    Over,
    Under,
    /// A little under.
    Nearly,
    /// A ceiling that is reached, so not the opposite of `Over`.
    UpTo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HalfDay {
    Morning,
    Afternoon,
    /// Before midnight or after it.
    Night,
    Unsaid,
}

/// How much of a text is enough to tell its language.
const SAMPLE_BYTES: usize = 1500;

impl Language {
    pub fn named(code: &str) -> Option<&'static Self> {
        LANGUAGES.into_iter().find(|language| language.code == code)
    }

    /// The language of `text` by its function words. `declared` wins unless they clearly say otherwise, since many
    /// pages keep their template's `lang`.
    pub fn of(text: &str, declared: Option<&str>) -> &'static Self {
        static SPOKEN_IN: LazyLock<FxHashMap<u64, u32>> = LazyLock::new(|| {
            let mut words = FxHashMap::default();
            for (index, language) in LANGUAGES.iter().enumerate() {
                // A data file has few function words, but often months or scale words.
                let scales = language
                    .phrases
                    .iter()
                    .filter(|(meaning, _)| matches!(meaning, Meaning::Scale(_)))
                    .map(|&(_, list)| list);
                for list in [language.function_words, language.months, language.weekdays].into_iter().chain(scales) {
                    token::split(list, 0, |word| *words.entry(word.key).or_default() |= 1 << index);
                }
            }
            words
        });
        // The middle of a page is its article; the top is its furniture.
        let start = text.floor_char_boundary(text.len().saturating_sub(SAMPLE_BYTES) / 2);
        let sample = &text[start..text.floor_char_boundary(start + SAMPLE_BYTES)];
        let mut votes = [0_usize; LANGUAGES.len()];
        token::split(sample, 0, |word| {
            if let Some(languages) = SPOKEN_IN.get(&word.key).filter(|_| word.class == Class::Word) {
                votes.iter_mut().enumerate().for_each(|(index, votes)| *votes += (languages >> index & 1) as usize);
            }
        });
        let likeliest = (0..LANGUAGES.len()).rev().max_by_key(|&index| votes[index]).unwrap_or_default();
        match LANGUAGES.iter().position(|language| Some(language.code) == declared) {
            Some(index) if votes[likeliest] < 3 * votes[index] + 10 => LANGUAGES[index],
            _ => LANGUAGES[likeliest],
        }
    }

    pub fn lexicon(&self) -> &Lexicon {
        self.lexicon.get_or_init(|| Lexicon::of(self))
    }
}

impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        self.code == other.code
    }
}

impl std::fmt::Debug for Language {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.code)
    }
}
