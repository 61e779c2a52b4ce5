//! Telling a revision from the page that a theme made of it.

use copydesk::domain::article::Article;
use copydesk::domain::live::{Served, Sighting};

use crate::harness::web::themed;

const BODY: &str = "The pilots' office -- the one by the \"old\" light -- keeps **every** note in a green binder[^1].\n\n\
                    It has done so since the ferry first ran, and nobody has lost a page of it yet.\n\n\
                    ![A binder on a shelf](https://example.org/binder.png)\n\n[^1]: So the clerk says.\n";

fn article(title: &str, body: &str) -> Article {
    Article::parse(&format!("# {title}\n\n{body}"), "story").unwrap()
}

/// Whether a page that shows `shown` confirms `new` as the correction of [`BODY`].
fn confirms(shown: (&str, &str), new: (&str, &str)) -> bool {
    let page = Sighting::Shown(Served::read(&themed("", shown.0, shown.1).0, ""));
    page.fault_of_live("", Some(&article(new.0, new.1)), Some(&article("The binder", BODY))).is_none()
}

#[test]
fn each_kind_of_correction_is_told_from_the_text_before_it() {
    let (changed, cut) = (BODY.replace("green", "blue"), BODY.replace(", and nobody has lost a page of it yet", ""));
    let (added, dropped) = (
        format!("{BODY}\nIt is kept dry.\n"),
        BODY.replace("It has done so since the ferry first ran, and nobody has lost a page of it yet.", ""),
    );
    for new in [
        ("The binder", &*changed),
        ("The binder", &cut),
        ("The binder", &added),
        ("The binder", &dropped),
        ("A folder", BODY),
    ] {
        assert!(confirms(new, new), "{new:?}");
        assert!(!confirms(("The binder", BODY), new), "{new:?}");
    }
}

#[test]
fn a_correction_that_readers_cannot_see_is_confirmed_by_the_text_around_it() {
    assert!(confirms(("The binder", BODY), ("The binder", &BODY.replace("**every**", "_every_"))));
}

#[test]
fn text_in_a_script_is_not_on_the_page() {
    let page = Sighting::Shown(Served::read(&format!("<h1>The binder</h1><script>{BODY}</script>"), ""));
    assert!(page.fault_of_live("", Some(&article("The binder", BODY)), None).is_some());
    assert!(page.fault_of_removed("", &article("The binder", BODY)).is_none());
}

#[test]
fn other_robots_rules_do_not_count_as_noindex() {
    let html = themed(
        "<meta name=robots content='index, max-image-preview:none'><meta name=keywords content=noindex>",
        "The binder",
        BODY,
    );
    assert_eq!(
        Sighting::Shown(Served::read(&html.0, "nofollow")).fault_of_live("", Some(&article("The binder", BODY)), None),
        None
    );
}
