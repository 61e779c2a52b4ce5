//! The figures of an article's body, and which of them need a source.

use std::ops::Range;

use chrono::{Datelike, NaiveDate};
use rustc_hash::FxHashMap;
use serde::Serialize;
use strum::Display;

use super::FigureRules;
use super::language::Language;
use super::numbering::Numbering;
use super::read::{Figure, Form, Kind, Mark, Reading};
use super::token;
use crate::domain::article::Article;
use crate::domain::article::prose::{Block, BlockKind, covers};
use crate::domain::span::Span;

/// Why a figure needs no source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display)]
#[serde(rename_all = "snake_case")]
pub enum Skip {
    #[strum(to_string = "a number under ten, in words")]
    SmallWord,
    #[strum(to_string = "a list marker or a running label")]
    Label,
    #[strum(to_string = "part of a URL")]
    Url,
    #[strum(to_string = "code")]
    Code,
    #[strum(to_string = "an HTTP status")]
    HttpStatus,
    #[strum(to_string = "the date of submission")]
    Today,
    #[strum(to_string = "a name in the glossary")]
    Glossary,
}

pub struct Claim {
    /// Its index in [`Reading::figures`].
    pub figure: usize,
    pub skip: Option<Skip>,
    /// The month of `March 2027`, written in 2027: a source need not repeat the year.
    pub month_of_this_year: Option<u8>,
}

/// The visible text of the body but for its code blocks, one block a line.
pub struct Body<'a> {
    article: &'a Article,
    pub text: String,
    /// Where each block begins in `text`.
    starts: Vec<usize>,
    pub reading: Reading,
}

impl<'a> Body<'a> {
    pub fn of(article: &'a Article) -> Self {
        let (mut text, mut starts) = (String::new(), Vec::new());
        for block in &article.prose.blocks {
            starts.push(text.len());
            text.push_str(if block.kind == BlockKind::Code { "" } else { &block.text });
            text.push('\n');
        }
        let reading = Reading::of(&text, language_of(article));
        Self { article, text, starts, reading }
    }

    pub fn figure(&self, claim: &Claim) -> &Figure {
        &self.reading.figures[claim.figure]
    }

    /// The index of the block that holds `span`, and `span` as a range of that block's text.
    pub fn place(&self, span: Span) -> (usize, Span) {
        let index = self.starts.partition_point(|&start| start <= span.start) - 1;
        (index, Span::new(span.start - self.starts[index], span.end - self.starts[index]))
    }

    /// Where `span` is written in the article's file.
    pub fn locate(&self, span: Span) -> Span {
        let (block, shown) = self.place(span);
        self.article.prose.blocks[block].locate(shown)
    }

    /// The terms that may speak of `figure`: its paragraph, or for an item or a row also what leads up to it.
    pub fn passage(&self, figure: &Figure) -> Range<usize> {
        let (block, _) = self.place(figure.span);
        let is_paragraph = self.article.prose.blocks[block].kind == BlockKind::Paragraph;
        let first_term =
            |block: usize| self.reading.first_term_from(self.starts.get(block).copied().unwrap_or(self.text.len()));
        (if is_paragraph { first_term(block) } else { 0 })..first_term(block + 1)
    }

    pub fn sentence(&self, figure: &Figure) -> &str {
        self.reading.sentence(figure, &self.text).of(&self.text)
    }

    pub fn claims(&self, rules: &FigureRules, today: NaiveDate) -> Vec<Claim> {
        let exemptions = Exemptions::of(&self.text, &self.reading, rules, today);
        let mut numbering = Numbering::default();
        let claim = |index: usize| {
            let figure = &self.reading.figures[index];
            let (block, shown) = self.place(figure.span);
            let block = &self.article.prose.blocks[block];
            if is_code(block, shown, figure) {
                return Claim { figure: index, skip: Some(Skip::Code), month_of_this_year: None };
            }
            numbering.add(index, block, shown, figure);
            let month_of_this_year = figure.month.filter(|_| figure.value == today.year().into());
            Claim { figure: index, skip: exemptions.skip(index), month_of_this_year }
        };
        let mut claims: Vec<Claim> = stated(&self.reading).map(claim).collect();
        // Only now, since it may take the second of a run to show that the first was a label.
        for claim in claims.iter_mut().filter(|claim| numbering.takes(claim.figure)) {
            claim.skip = Some(Skip::Label);
        }
        claims
    }
}

pub fn language_of(article: &Article) -> &'static Language {
    article.lang.as_deref().and_then(Language::named).unwrap_or_else(|| {
        let prose = article.prose.blocks.iter().filter(|block| block.kind != BlockKind::Code).map(|block| &block.text);
        let lines: Vec<&str> = prose.chain([&article.title.value]).map(String::as_str).collect();
        Language::of(&lines.join("\n"), None)
    })
}

/// The figures that a text states, by their index.
pub fn stated(reading: &Reading) -> impl Iterator<Item = usize> {
    let figures = reading.figures.iter().enumerate();
    figures.filter(|(_, figure)| !figure.is_alternative && figure.form != Form::Implied).map(|(index, _)| index)
}

/// Inline code that is only a quantity is a claim like any other.
fn is_code(block: &Block, shown: Span, figure: &Figure) -> bool {
    let code = block.code[..block.code.partition_point(|code| code.start <= shown.start)].last();
    code.filter(|code| code.contains(shown.start)).is_some_and(|code| {
        let round = [code.start..shown.start, shown.end.min(code.end)..code.end].map(|part| &block.text[part]);
        let is_dressing = |c: char| c.is_whitespace() || "~≈<>≤≥+".contains(c);
        let is_series = figure.is_in_series
            && figure.unit.is_some()
            && code.end - code.start < 24
            && !code.of(&block.text).contains(['=', '(']);
        figure.kind == Kind::Name || !(is_series || round.iter().all(|part| part.chars().all(is_dressing)))
    })
}

/// What needs no source wherever it stands, in the body or in a headline.
pub struct Exemptions<'a> {
    reading: &'a Reading,
    glossary: Vec<Span>,
    strict: bool,
    today: NaiveDate,
}

impl<'a> Exemptions<'a> {
    pub fn of(text: &str, reading: &'a Reading, rules: &FigureRules, today: NaiveDate) -> Self {
        Self { reading, glossary: occurrences(text, &rules.glossary), strict: rules.strict, today }
    }

    pub fn skip(&self, index: usize) -> Option<Skip> {
        let figure = &self.reading.figures[index];
        let marked = self.reading.marked.binary_search_by_key(&index, |&(figure, _)| figure);
        match marked.map(|at| self.reading.marked[at].1) {
            Ok(Mark::Label) => Some(Skip::Label),
            Ok(Mark::Status) => Some(Skip::HttpStatus),
            // A figure that runs on past the name, as in `Pi 5 million`, is no part of it.
            _ if covers(&self.glossary, figure.span.end - 1) => Some(Skip::Glossary),
            _ if !self.strict && is_small_word(figure) => Some(Skip::SmallWord),
            _ => self.is_today(index).then_some(Skip::Today),
        }
    }

    fn is_today(&self, index: usize) -> bool {
        let figure = &self.reading.figures[index];
        let is_this_year = |year: &Figure| year.value == self.today.year().into();
        let mut neighbours = self.reading.figures[index.saturating_sub(1)..].iter().take(4);
        let is_other_year = |it: &Figure| {
            matches!(it.kind, Kind::Year { .. }) && it.term.abs_diff(figure.term) <= 3 && !is_this_year(it)
        };
        let is_this_month = |month: u8| u32::from(month) == self.today.month();
        match figure.kind {
            Kind::Year { .. } => is_this_year(figure) && figure.month.is_none_or(is_this_month),
            Kind::Day { month } => {
                is_this_month(month) && figure.value == self.today.day().into() && !neighbours.any(is_other_year)
            }
            _ => false,
        }
    }
}

fn is_small_word(figure: &Figure) -> bool {
    use super::unit::Dimension::{Money, Points, Share};
    let is_weighty = matches!(figure.dimension(), Some(Money | Share | Points));
    figure.form == Form::Words
        && matches!(figure.kind, Kind::Amount | Kind::Ordinal)
        && figure.magnitude() < 10.0
        && !is_weighty
}

/// Where `text` holds one of `phrases` as whole words, case and spacing aside. The spans are in order and apart.
pub fn occurrences(text: &str, phrases: &[impl AsRef<str>]) -> Vec<Span> {
    let tokens = |text: &str| {
        let mut tokens = Vec::new();
        token::split(text, 0, |token| tokens.extend(Some(token).filter(|token| !token.is('-'))));
        tokens
    };
    let mut by_first = FxHashMap::<u64, Vec<Vec<u64>>>::default();
    for phrase in phrases {
        let keys: Vec<u64> = tokens(phrase.as_ref()).iter().map(|token| token.key).collect();
        if let Some(&first) = keys.first() {
            by_first.entry(first).or_default().push(keys);
        }
    }
    let words = if by_first.is_empty() { Vec::new() } else { tokens(text) };
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(first) = words.get(at) {
        let is_here = |keys: &&Vec<u64>| words[at..].iter().map(|word| &word.key).take(keys.len()).eq(keys.iter());
        let length = by_first.get(&first.key).and_then(|phrases| phrases.iter().filter(is_here).map(Vec::len).max());
        found.extend(length.map(|length| Span::new(first.start, words[at + length - 1].end)));
        at += length.unwrap_or(1);
    }
    found
}
