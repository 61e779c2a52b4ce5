//! One reader turns articles and sources alike into figures, and the words round them.

mod calendar;
mod cells;
mod columns;
mod compound;
mod figure;
mod line;
mod names;
mod numeral;
mod periods;
mod quantity;
mod series;
mod terms;
mod words;

pub use self::cells::Cell;
pub use self::figure::{Figure, Form, Kind, Sign};
use self::line::Line;
use self::terms::Terms;
pub use self::terms::{Role, Term};
use super::language::{HalfDay, Language, Meaning};
use super::token::{Class, Gap};
use crate::domain::span::Span;

#[derive(Debug)]
pub struct Reading {
    pub language: &'static Language,
    /// In the order of the text, each followed by its alternative if it has one.
    pub figures: Vec<Figure>,
    pub terms: Vec<Term>,
    /// Those below the head of their table, in the order of the text.
    pub cells: Vec<Cell>,
    /// The figures that a word marks as no claim, by their index.
    pub marked: Vec<(usize, Mark)>,
    /// The URLs that hold digits.
    pub addresses: Vec<Span>,
    sentences: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Label,
    Status,
}

impl Reading {
    pub fn of(text: &str, language: &'static Language) -> Self {
        let mut line = Line::new(text, language, numeral::decimal_mark(text));
        let (mut figures, mut marked, mut addresses) = (Vec::new(), Vec::new(), Vec::new());
        let (mut terms, mut found) = (Terms::default(), Vec::new());
        let (mut start, mut columns, mut cells) = (0, columns::Columns::default(), cells::Cells::default());
        for end in memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]) {
            line.load(Span::new(start, end));

            scan(&line, &mut found, &mut addresses);
            compound::join(&line, &mut found);
            series::share(&line, &mut found);
            columns.apply(&line, &mut found);
            terms.add(&line, &mut found);
            cells.add(&line, start, &terms.places);
            start = end + 1;
            for found in found.drain(..) {
                marked.extend(mark(&line, &found).map(|mark| (figures.len(), mark)));
                let figure = Figure { span: line.span(found.from, found.to), ..found.figure };
                let (span, term) = (figure.span, figure.term);
                figures.push(figure);
                figures.extend(found.alternative.map(|other| Figure { span, term, is_alternative: true, ..other }));
            }
        }
        terms.terms.shrink_to_fit();
        Self {
            language,
            figures,
            terms: terms.terms,
            cells: cells.cells,
            marked,
            addresses,
            sentences: terms.sentences,
        }
    }

    /// The figure at `index` and its alternative.
    pub fn readings(&self, index: usize) -> &[Figure] {
        let has_alternative = self.figures.get(index + 1).is_some_and(|next| next.is_alternative);
        &self.figures[index..=index + usize::from(has_alternative)]
    }

    /// The first term of the first sentence that begins at or after `offset`.
    pub fn first_term_from(&self, offset: usize) -> usize {
        self.terms.partition_point(|term| self.sentences[term.sentence as usize] < offset)
    }

    /// The sentence of `text` that holds `figure`.
    pub fn sentence(&self, figure: &Figure, text: &str) -> Span {
        let index = self.terms[figure.term as usize].sentence as usize;
        let (start, next) = (self.sentences[index], self.sentences.get(index + 1).copied().unwrap_or(text.len()));
        Span::new(start, start + text[start..next].trim_end().len())
    }
}

/// A figure, and the tokens that spell it.
#[derive(Clone, Copy)]
struct Found {
    figure: Figure,
    alternative: Option<Figure>,
    from: usize,
    to: usize,
}

impl Found {
    fn new(figure: Figure, from: usize, to: usize) -> Self {
        Self { figure, alternative: None, from, to }
    }

    fn or(self, alternative: Option<Figure>) -> Self {
        Self { alternative: alternative.or(self.alternative), ..self }
    }
}

fn scan(line: &Line, found: &mut Vec<Found>, addresses: &mut Vec<Span>) {
    let lexicon = line.language.lexicon();
    let mut at = 0;
    while let Some(token) = line.tokens.get(at) {
        let free = found.last().map_or(0, |last| last.to);
        if let Some(end) = line.after(at, Meaning::Idiom) {
            at = end;
            continue;
        }
        match token.class {
            Class::Digits => match calendar::in_parts(line, at, free) {
                Some(date) => found.extend(date),
                None => found.extend(calendar::time(line, at).or_else(|| in_digits(line, at, free))),
            },
            Class::Word if line.is_in_table(at) || lexicon.may_be_number(token) => {
                found.extend(in_words(line, at, free))
            }
            Class::Word if line.is_capitalised(at) => {
                found.extend(words::roman_numeral(line, at).map(|numeral| Found::new(numeral, at, at + 1)))
            }
            Class::Sign if begins_number(line, at) => found.extend(amount(line, at, free)),
            Class::Address if line.written(at).contains(|c: char| c.is_ascii_digit()) => {
                addresses.push(line.span(at, at + 1))
            }
            _ => {}
        }
        at = found.last().map_or(0, |last| last.to).max(at + 1);
    }
}

/// `½`, or the point of `.75`.
fn begins_number(line: &Line, at: usize) -> bool {
    let opens = || !line.touches(at) || line.is_sign(at - 1, '(') || line.is_sign(at - 1, '$');
    let is_point = line.is_sign(at, '.') && line.touches(at + 1) && line.is(at + 1, Class::Digits) && opens();
    is_point || !line.written(at).is_ascii() && numeral::fraction(line, at).is_some()
}

fn amount(line: &Line, at: usize, free: usize) -> Option<Found> {
    let (figure, end) = numeral::read(line, at, quantity::currency_before(line, at, free).is_some())?;
    let mut found = quantity::complete(line, Found::new(figure, at, end), free);
    let word = at.saturating_sub(1 + usize::from(line.is_sign(at.wrapping_sub(1), '-')));
    found.figure.name = Some(names::key(line, word, at, end));
    Some(found)
}

fn in_digits(line: &Line, at: usize, free: usize) -> Option<Found> {
    let amount = amount(line, at, free);
    names::read(line, at, amount.as_ref(), free).or(amount)
}

fn in_words(line: &Line, at: usize, free: usize) -> Option<Found> {
    let spelled =
        words::read(line, at).map(|(figure, end)| quantity::complete(line, Found::new(figure, at, end), free));
    let implied = line.meanings(at).find_map(|(meaning, end)| {
        let figure = match meaning {
            Meaning::Implies(value, unit) => Figure { unit, ..Figure::new(value.into(), Kind::Amount, Form::Implied) },
            Meaning::Decade(decade) => Figure::new(decade.into(), Kind::Decade, Form::Implied),
            Meaning::Hour(hour) => {
                calendar::time_of_day(hour.into(), 0, if hour == 0 { HalfDay::Morning } else { HalfDay::Afternoon })?
            }
            _ => return None,
        };
        Some(Found::new(Figure { form: Form::Implied, ..figure }, at, end))
    });
    let spelled = spelled.filter(|found| found.to > at).or_else(|| compound::glued(line, at));
    implied.into_iter().chain(spelled).chain(compound::fraction(line, at, free)).max_by_key(|found| found.to)
}

const HTTP_STATUSES: [u32; 29] = [
    200, 201, 202, 204, 206, 301, 302, 303, 304, 307, 308, 400, 401, 402, 403, 404, 405, 408, 409, 410, 413, 418, 422,
    429, 451, 500, 502, 503, 504,
];

fn mark(line: &Line, found: &Found) -> Option<Mark> {
    let value =
        found.figure.plain().filter(|_| found.figure.kind == Kind::Amount && found.figure.form == Form::Digits)?;
    let counts = line.is_counted(found.to);
    if HTTP_STATUSES.contains(&value) {
        // `500 errors` may be a count, but nobody counts to 429.
        let is_named_after = line.after(found.to, Meaning::Status).is_some()
            && line.gap(found.to) != Gap::Break
            && !(counts && value.is_multiple_of(100))
            && !(value.is_multiple_of(100) && line.written(found.to).starts_with('p'));
        return (is_named_after || line.before(found.from, Meaning::Status).is_some() && !counts)
            .then_some(Mark::Status);
    }
    let label = line.before(found.from, Meaning::Label)?;
    let is_label = if line.language.capitalises_nouns {
        // In `zum Beispiel 25 Häuser` the capital that tells is the second.
        label == 0 || line.gap(found.to) == Gap::Break || !line.is_capitalised(found.to)
    } else {
        line.is_capitalised(label) || !counts
    };
    (value <= 30 && is_label).then_some(Mark::Label)
}
