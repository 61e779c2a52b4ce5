//! The numbers of the headline are in the body.

use std::cell::LazyCell;

use chrono::NaiveDate;
use rustc_hash::FxHashSet;

use crate::domain::article::prose::{Prose, covers};
use crate::domain::article::{Article, Field};
use crate::domain::figure::FigureRules;
use crate::domain::figure::claims::{self, Body, Exemptions, Skip};
use crate::domain::figure::matching::{self, Leeway};
use crate::domain::figure::read::{Figure, Form, Kind, Reading, Term};
use crate::domain::figure::report::difference;
use crate::domain::finding::{Check, Finding, Outcome};
use crate::domain::span::Span;

pub fn judge(article: &Article, rules: &FigureRules, today: NaiveDate) -> Outcome {
    let body = LazyCell::new(|| Body::of(article));
    let evidence = LazyCell::new(|| evidence(article, &body, rules, today));
    let language = claims::language_of(article);
    let named = [
        ("title", Some(&article.title)),
        ("description", article.description.as_ref()),
        ("social text", article.social.as_ref()),
    ];
    let fields = named.into_iter().filter_map(|(name, field)| Some((name, field?)));
    let mut outcome = Outcome::new(Check::Headline, 0, []);
    for (name, field) in fields.chain(article.tags.iter().map(|tag| ("tag", tag))) {
        let reading = Reading::of(&field.value, language);
        let exemptions = Exemptions::of(&field.value, &reading, rules, today);
        for index in claims::stated(&reading).filter(|&index| exemptions.skip(index).is_none()) {
            outcome.examined += 1;
            let states =
                |claim| evidence.iter().any(|stated| matching::compare(claim, stated, Leeway::Headline).is_some());
            let readings = reading.readings(index);
            let lacks = |month| body.reading.terms.iter().all(|term| term.key != Term::month_key(month));
            if readings[0].month.is_some_and(lacks)
                || !readings.iter().any(|claim| states(claim) || counts_parts(claim, &article.prose))
            {
                outcome.findings.push(miss(article, (name, field), &readings[0], &body, &evidence));
            }
        }
    }
    if article.slug.contains(|c: char| c.is_ascii_digit()) {
        outcome.examined += 1;
        outcome.findings.extend(slug_miss(article, &body, today));
    }
    outcome
}

/// The figures that the body states in its own right: not in a copy of the title, a label or code.
fn evidence(article: &Article, body: &Body, rules: &FigureRules, today: NaiveDate) -> Vec<Figure> {
    let copies = claims::occurrences(&body.text, &[&article.title.value]);
    // A sentence may well hold the few words of a title; a copy stands by itself.
    let is_copy = |copy: &Span| {
        let goes_on = body.text[copy.end..].trim_start_matches([' ', ',']).starts_with(char::is_alphanumeric);
        !goes_on && !body.text[..copy.start].trim_end_matches(' ').ends_with(char::is_alphanumeric)
    };
    let copies: Vec<Span> = copies.into_iter().filter(is_copy).collect();
    let claims = body.claims(rules, today);
    let stated = claims.iter().filter(|claim| !matches!(claim.skip, Some(Skip::Label | Skip::Code)));
    let implied = body.reading.figures.iter().filter(|figure| figure.form == Form::Implied);
    let figures = stated.flat_map(|claim| body.reading.readings(claim.figure)).chain(implied);
    figures.filter(|figure| !covers(&copies, figure.span.start)).copied().collect()
}

/// "5 layers" is supported by a list, a table or a run of headings of exactly five.
fn counts_parts(claim: &Figure, prose: &Prose) -> bool {
    let Some(count) = claim.plain().filter(|_| claim.kind == Kind::Amount) else { return false };
    let mut runs = prose.list_lengths.clone();
    // For each level, the headings since the last higher one, and those of them that are numbered.
    let mut open = [[0; 2]; 7];
    for (level, heading) in prose.blocks.iter().filter_map(|block| Some((usize::from(block.level?), &block.text))) {
        runs.extend(open[level + 1..].iter_mut().flat_map(std::mem::take));
        let number = (open[level][1] + 1).to_string();
        let is_numbered = heading.split(|c: char| !c.is_alphanumeric()).take(3).any(|word| word == number);
        open[level] = [open[level][0] + 1, open[level][1] + usize::from(is_numbered)];
    }
    count > 1 && runs.iter().chain(open.iter().flatten()).any(|&length| length == count as usize)
}

fn miss(article: &Article, (name, field): (&str, &Field), claim: &Figure, body: &Body, evidence: &[Figure]) -> Finding {
    let text = claim.span.of(&field.value);
    // Escapes and folded lines shift the text, so there the whole field is underlined.
    let (at, is_verbatim) = (field.span.start, field.span.of(&article.text) == field.value);
    let span = if is_verbatim { Span::new(at + claim.span.start, at + claim.span.end) } else { field.span };
    let message = format!("the {name} says `{text}`, which the body does not");
    if claim.kind == Kind::Name {
        let note = Finding::note(Check::Headline, "unknown_name", message);
        return note.at(span, text).help("use the name as the body spells it");
    }
    let lookalike = evidence.iter().find_map(|other| Some((other.span.of(&body.text), difference(claim, other)?)));
    let detail = lookalike.map(|(other, difference)| format!(": its `{other}` {difference}")).unwrap_or_default();
    Finding::error(Check::Headline, "absent", message + &detail)
        .at(span, text)
        .help(format!("use a figure that the body states, or state `{text}` in the body with a link to its source"))
        .waivable_in(&field.value)
}

/// A slug has no separators of its own, so `61-8` may spell `61,8` and `618` may too.
fn slug_miss(article: &Article, body: &Body, today: NaiveDate) -> Option<Finding> {
    let title = Reading::of(&article.title.value, body.reading.language);
    let mut spelled: FxHashSet<String> =
        ["%Y", "%Y%m", "%Y%m%d"].map(|day| today.format(day).to_string()).into_iter().collect();
    for (reading, text) in [(&title, &article.title.value), (&body.reading, &body.text)] {
        for figure in &reading.figures {
            spelled.insert(figure.span.of(text).chars().filter(char::is_ascii_digit).collect());
            spelled.extend((figure.kind != Kind::Name).then(|| figure.value.normalize().to_string().replace('.', "")));
        }
        for pair in reading.figures.windows(2).filter(|pair| pair[1].span.start <= pair[0].span.end + 1) {
            let joined = &text[pair[0].span.start..pair[1].span.end];
            spelled.insert(joined.chars().filter(char::is_ascii_digit).collect());
        }
    }
    let runs: Vec<&str> = article.slug.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
    // Whether the first so many runs can be spelled.
    let mut is_spelled = vec![true];
    for end in 1..=runs.len() {
        is_spelled.push((0..end).any(|start| is_spelled[start] && spelled.contains(&runs[start..end].concat())));
    }
    let digits = *runs.get(is_spelled.iter().rposition(|&it| it)?)?;
    let message = format!("the slug `{}` has `{digits}`, which spells no figure or name in the article", article.slug);
    let finding = Finding::error(Check::Headline, "slug", message).at(article.title.span, digits);
    Some(finding.help("set `slug:` without these digits").waivable_in(&article.slug))
}
