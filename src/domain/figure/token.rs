//! Splits a line into words, runs of digits and signs, whatever characters spell them.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{decompose_compatible, is_combining_mark};

use crate::domain::article::prose::address;

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub start: usize,
    pub end: usize,
    pub class: Class,
    /// What stands between it and the token before.
    pub gap: Gap,
    /// A hash of a word in lower case without accents, or of the digits; a sign's plainest character.
    pub key: u64,
    /// A word's first six letters, folded likewise, one to a byte.
    pub stem: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Word,
    Digits,
    /// Raised digits: an exponent or a footnote mark.
    Raised,
    Sign,
    Address,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    None,
    /// A no-break or thin space, which somebody put there to keep things together.
    Binding,
    Space,
    Wide,
    /// A new cell or line.
    Break,
}

impl Token {
    pub fn of<'a>(&self, text: &'a str) -> &'a str {
        &text[self.start..self.end]
    }

    pub fn is(&self, sign: char) -> bool {
        self.class == Class::Sign && self.key == u64::from(sign)
    }
}

const STEM_LETTERS: u32 = 6;

/// Hands over the tokens of `line`, with `offset` added to their positions.
pub fn split(line: &str, offset: usize, mut each: impl FnMut(Token)) {
    let (mut at, mut gap) = (0, Gap::Break);
    while let Some(first) = char_at(line, at) {
        let start = at;
        let class = class_of(first);
        let Some(mut class) = class else {
            gap = widened(gap, first);
            at += first.len_utf8();
            continue;
        };
        let mut fold = Fold::default();
        if class == Class::Sign {
            fold.key = u64::from(plain_sign(first));
            at += first.len_utf8();
        } else {
            at = fold.run(line, at, class);
        }
        if class == Class::Word
            && line.as_bytes().get(at).is_some_and(|next| matches!(next, b':' | b'.'))
            && let Some(length) = address_at(&line[start..], at - start)
        {
            (class, at) = (Class::Address, start + length);
        }
        each(Token { start: offset + start, end: offset + at, class, gap, key: fold.key, stem: fold.stem });
        gap = Gap::None;
    }
}

/// A word as a dictionary has it: in plain lower-case letters with their accents, and nothing invisible.
pub fn spelling(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    word.nfkc().filter(|&c| !is_invisible(c)).flat_map(char::to_lowercase).collect()
}

fn char_at(text: &str, at: usize) -> Option<char> {
    let byte = *text.as_bytes().get(at)?;
    if byte.is_ascii() { Some(char::from(byte)) } else { text[at..].chars().next() }
}

#[derive(Default)]
struct Fold {
    key: u64,
    stem: u64,
    letters: u32,
}

impl Fold {
    /// Takes in the characters of `class` from `at` on, and returns where they end.
    fn run(&mut self, line: &str, mut at: usize, class: Class) -> usize {
        let mut end = at;
        while let Some(c) = char_at(line, at) {
            at += c.len_utf8();
            match class {
                Class::Word if c.is_ascii_alphabetic() => self.push(c.to_ascii_lowercase()),
                Class::Digits if c.is_ascii_digit() => self.push(c),
                _ if c.is_ascii() => break,
                _ if is_invisible(c) => continue,
                _ if class_of(c) != Some(class) => break,
                Class::Word => decompose_compatible(c, |part| {
                    part.to_lowercase().filter(|&part| !is_combining_mark(part)).for_each(|part| self.push(part));
                }),
                Class::Digits => digit(c).into_iter().for_each(|value| self.push(char::from(b'0' + value))),
                _ => self.push(c),
            }
            end = at;
        }
        end
    }

    fn push(&mut self, c: char) {
        self.key = mix(self.key, u64::from(c));
        if self.letters < STEM_LETTERS {
            self.stem |= u64::from(c as u8) << (8 * self.letters);
            self.letters += 1;
        }
    }
}

/// One step of a hash that is the same on every machine, so that a verdict can be replayed.
pub fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(23) ^ value).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// `None` for what only separates.
fn class_of(c: char) -> Option<Class> {
    match c {
        'a'..='z' | 'A'..='Z' => Some(Class::Word),
        '0'..='9' => Some(Class::Digits),
        '!'..='~' | 'º' | 'ª' | 'ʼ' => Some(Class::Sign),
        _ if c.is_ascii() || c.is_whitespace() || is_invisible(c) => None,
        _ if raised_digit(c).is_some() || c == '⁻' => Some(Class::Raised),
        // The 2 of CO₂ is part of the word.
        '₀'..='₉' => Some(Class::Word),
        _ if digit(c).is_some() => Some(Class::Digits),
        // Scripts that put no spaces round a number would make every number part of a name.
        '\u{2E80}'..='\u{D7FF}' => Some(Class::Sign),
        _ if c.is_alphabetic() => Some(Class::Word),
        _ => Some(Class::Sign),
    }
}

fn widened(gap: Gap, separator: char) -> Gap {
    match separator {
        '\t' | '\n' => Gap::Break,
        _ if is_invisible(separator) => gap,
        _ if gap != Gap::None => gap.max(Gap::Wide),
        '\u{A0}' | '\u{2007}' | '\u{2009}' | '\u{202F}' => Gap::Binding,
        _ => Gap::Space,
    }
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{AD}' | '\u{61C}' | '\u{180E}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}' | '\u{FEFF}')
        || (c >= '\u{300}' && is_combining_mark(c))
}

fn plain_sign(c: char) -> char {
    match c {
        '‐' | '‑' | '‒' | '–' | '−' => '-',
        '’' | '‘' | '´' | 'ʼ' => '\'',
        '⁄' => '/',
        '٫' | '․' => '.',
        '٬' => ',',
        '٪' | '﹪' => '%',
        '\u{FF01}'..='\u{FF5E}' => char::from_u32(u32::from(c) - 0xFEE0).unwrap_or(c),
        _ => c,
    }
}

/// The zero of each script's decimal digits that has no compatibility form.
const ZEROS: [u32; 18] = [
    0x660, 0x6F0, 0x7C0, 0x966, 0x9E6, 0xA66, 0xAE6, 0xB66, 0xBE6, 0xC66, 0xCE6, 0xD66, 0xDE6, 0xE50, 0xED0, 0xF20,
    0x1040, 0x17E0,
];

/// The value of a digit in any script or typeface: `7`, `７`, `𝟕`, `٧`.
pub fn digit(c: char) -> Option<u8> {
    if c.is_ascii() || !c.is_numeric() {
        return c.to_digit(10).map(|value| value as u8);
    }
    let mut parts = Vec::new();
    decompose_compatible(c, |part| parts.push(part));
    let value = match parts[..] {
        [plain] if plain.is_ascii() => plain.to_digit(10),
        _ => ZEROS.iter().find_map(|&zero| u32::from(c).checked_sub(zero).filter(|&value| value < 10)),
    };
    value.map(|value| value as u8)
}

fn raised_digit(c: char) -> Option<u8> {
    matches!(c, '⁰' | '¹' | '²' | '³' | '⁴'..='⁹').then(|| digit(c)).flatten()
}

/// The length of the URL that `text` begins with, whose first word is `word` bytes long.
fn address_at(text: &str, word: usize) -> Option<usize> {
    let (name, rest) = text.split_at(word);
    let has_path = || {
        let ending = rest[1..].bytes().take(5).position(|byte| !byte.is_ascii_lowercase());
        rest.starts_with('.') && ending.is_some_and(|length| length >= 2 && rest.as_bytes()[1 + length] == b'/')
    };
    (rest.starts_with("://") || name == "www" || has_path()).then(|| address(text).len().max(word))
}
