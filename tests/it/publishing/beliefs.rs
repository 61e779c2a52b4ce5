//! What copydesk believes about a page, and how that changes. No database is needed.

use std::collections::BTreeSet;

use chrono::{DateTime, TimeDelta, Utc};
use copydesk::domain::delivery::{Delivery, Ending, Page, Part, Place, Purpose, absolute, side_effect};
use url::Url;

fn day(number: i64) -> DateTime<Utc> {
    "2027-01-01T03:00:00Z".parse::<DateTime<Utc>>().unwrap() + TimeDelta::days(number - 1)
}

/// The delivery of a revision, on the day with the same number.
fn delivery(purpose: Purpose, revision: i64) -> Delivery {
    Delivery {
        id: revision,
        slug: "story".into(),
        revision,
        destination: "folder".into(),
        purpose,
        begun_at: day(revision),
        attempts: 0,
        trouble: None,
        outcome: None,
        ended_at: None,
        size: 100,
    }
}

fn file(text: &str) -> BTreeSet<Part> {
    [Part::new("story.md", text.as_bytes())].into()
}

fn reserved() -> Page {
    let place = Place { locator: "story.md".into(), url: "story/".into(), parts: file("ours") };
    Page::reserved(&delivery(Purpose::Publish, 1), place)
}

fn live() -> Page {
    reserved().confirmed(&delivery(Purpose::Publish, 1))
}

fn adrift(why: &str) -> Page {
    Page { drift: Some(why.into()), ..live() }
}

#[test]
fn a_correction_changes_a_pages_revision_and_not_the_date_of_its_publication() {
    let facts = |page: Page| (page.is_up, page.revision, page.published_at, page.updated_at);
    assert_eq!(facts(live()), (true, Some(1), Some(day(1)), Some(day(1))));
    assert_eq!(facts(live().confirmed(&delivery(Purpose::Publish, 2))), (true, Some(2), Some(day(1)), Some(day(2))));
}

#[test]
fn a_removed_page_remembers_the_text_that_readers_may_have_seen() {
    for (page, seen) in [(live(), 1), (reserved(), 2)] {
        let removed = page.confirmed(&delivery(Purpose::Remove, 2));
        assert_eq!((removed.is_up, removed.revision), (false, Some(seen)));
    }
}

#[test]
fn a_confirmed_delivery_ends_any_drift_accepted_or_not() {
    for page in [adrift("it is marked noindex"), adrift("it is marked noindex").accepting(Some(file("ours")), true)] {
        assert_eq!(page.known_drift().as_deref(), Some("it is marked noindex"));
        assert_eq!(page.confirmed(&delivery(Purpose::Publish, 2)).known_drift(), None);
    }
}

#[test]
fn an_accepted_edit_or_loss_becomes_the_belief() {
    for found in [Some(file("the owner's")), None] {
        let accepted = adrift("it differs").accepting(found.clone(), true);
        assert_eq!((accepted.difference(found.as_ref()), accepted.known_drift()), (None, None));
        assert!(accepted.difference(Some(&file("ours"))).is_some());
    }
}

#[test]
fn accepting_a_retracted_page_that_came_back_does_not_make_it_live() {
    let accepted = Page { is_up: false, ..adrift("it is up") }.accepting(Some(file("ours")), false);
    assert_eq!((accepted.is_up, accepted.drift), (false, None));
    assert_eq!(accepted.accepted_drift.as_deref(), Some("story.md is up, though copydesk has it as down"));
}

#[test]
fn an_open_delivery_is_stuck_once_it_has_failed_or_taken_over_an_hour() {
    let open = delivery(Purpose::Publish, 1);
    let failed = Delivery { trouble: Some("the host is down".into()), ..open.clone() };
    let declined = Delivery { outcome: Some(Ending::Declined), ..failed.clone() };
    for (delivery, minutes, expected) in
        [(&open, 60, false), (&open, 61, true), (&failed, 0, true), (&declined, 61, false)]
    {
        assert_eq!(delivery.is_stuck(day(1) + TimeDelta::minutes(minutes)), expected, "{delivery:?}");
    }
}

#[test]
fn a_side_effect_is_whatever_came_or_went_untouched() {
    let set = |names: &str| names.split_whitespace().map(String::from).collect();
    for (after, expected) in [
        ("about old new", None),
        ("about", None),
        ("old new", Some("about disappeared")),
        ("about old stray", Some("stray appeared")),
        ("stray waif", Some("about disappeared, and 2 more came or went")),
    ] {
        assert_eq!(side_effect(&set("about old"), &set(after), &set("old new")).as_deref(), expected);
    }
}

#[test]
fn only_a_relative_address_goes_under_the_base_url() {
    let base = Url::parse("https://example.org/blog/").unwrap();
    for (url, expected) in [
        ("story/", "https://example.org/blog/story/"),
        ("/story/", "https://example.org/blog/story/"),
        ("https://other.example/story", "https://other.example/story"),
        ("http://other.example/story", "http://other.example/story"),
    ] {
        assert_eq!(absolute(Some(&base), url), expected);
    }
}
