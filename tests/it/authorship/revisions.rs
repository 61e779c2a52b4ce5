//! Who is credited with the words that a revision keeps from the one before.

use chrono::{DateTime, Utc};
use copydesk::domain::article::Article;
use copydesk::domain::authorship::attribution::{Attribution, Previous, Testimony};
use copydesk::domain::authorship::wording::Wording;
use copydesk::domain::authorship::{Author, Kind};

use super::records;
use super::sample::{PARAGRAPHS, TITLE, article_with};

/// The first revision's only paragraph, short enough to pass for a borrowed phrase.
const KEPT: &str = "Los vecinos llevaban años esperando esta noticia.";

/// Attributes an article of one paragraph, given the evidence that `author` wrote all of it.
fn attribute(paragraph: &str, author: &Author, previous: Option<Previous<'_>>) -> (Wording, Attribution) {
    let text = article_with(TITLE, paragraph);
    let wording = Wording::of(&Article::parse(&text, "biblioteca").unwrap());
    let records = records(&[(&author.name, &text)]);
    let mut testimony = Testimony { previous, ..Testimony::default() };
    match author.kind {
        Kind::Recorded => testimony.records.push((&records, DateTime::<Utc>::MAX_UTC)),
        Kind::Unknown => {}
        _ => testimony.statement = Some(author.clone()),
    }
    let attribution = Attribution::of(&wording, &testimony);
    (wording, attribution)
}

/// Who is credited with [`KEPT`] once a second author has handed it in at the end of a longer paragraph.
fn credited(first: Kind, was_published: bool, second: Kind) -> &'static str {
    let author = |kind, name| if kind == Kind::Unknown { Author::unknown() } else { Author::new(kind, name) };
    let (wording, attribution) = attribute(KEPT, &author(first, "first"), None);
    let previous = Previous { wording: &wording, attribution: &attribution, was_published };
    let (_, revised) = attribute(&format!("{} {KEPT}", PARAGRAPHS[0]), &author(second, "second"), Some(previous));
    let name = &revised.words().last().unwrap().author.name;
    ["first", "second"].into_iter().find(|known| known == name).unwrap_or("nobody")
}

#[test]
fn published_words_keep_their_credit_whatever_is_said_later() {
    for second in [Kind::Recorded, Kind::Stated, Kind::Person] {
        for first in [Kind::Recorded, Kind::Stated, Kind::Person, Kind::Imported] {
            assert_eq!(credited(first, true, second), "first", "{first}, then {second}");
        }
        assert_eq!(credited(Kind::Unknown, true, second), "nobody", "{second}");
    }
}

#[test]
fn a_drafts_unrecorded_words_go_to_a_model_that_is_named_later_but_not_to_a_person() {
    assert_eq!(credited(Kind::Unknown, false, Kind::Recorded), "second");
    assert_eq!(credited(Kind::Unknown, false, Kind::Stated), "second");
    assert_eq!(credited(Kind::Unknown, false, Kind::Person), "nobody");
}

#[test]
fn the_operators_word_about_a_draft_yields_only_to_a_record() {
    assert_eq!(credited(Kind::Stated, false, Kind::Recorded), "second");
    for second in [Kind::Stated, Kind::Person, Kind::Unknown] {
        assert_eq!(credited(Kind::Stated, false, second), "first", "{second}");
    }
}

#[test]
fn a_model_may_borrow_a_phrase_from_another_models_draft_but_not_from_a_persons() {
    assert_eq!(credited(Kind::Recorded, false, Kind::Recorded), "second");
    assert_eq!(credited(Kind::Person, false, Kind::Recorded), "first");
}
