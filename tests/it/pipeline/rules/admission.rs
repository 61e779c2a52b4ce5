//! What becomes of a draft whose slug is in use.

use copydesk::domain::admission::{Admission, Applicant, admit, inherited_review};
use copydesk::domain::lifecycle::State::{Draft, Published, Quarantined, Ready, Verified};
use copydesk::domain::lifecycle::{Kind, Standing, State};

use super::story;

/// New text under the same title, from the task that wrote the story.
const REWRITE: Applicant<'static> = Applicant {
    title: "The ferry",
    sha256: "second",
    task: Some("daily"),
    is_a_task: &|name| ["daily", "weekly"].contains(&name),
    means_to_replace: false,
    may_correct: true,
};
const RETITLED: Applicant<'static> = Applicant { title: "The tram", ..REWRITE };
const SAME_BYTES: Applicant<'static> = Applicant { sha256: "first", ..REWRITE };

#[track_caller]
fn assert_answer(applicant: Applicant<'_>, taken: &[Standing], expected: &str) {
    let answer = match admit(applicant, taken) {
        Ok(Admission::Known(known)) => format!("known as {}", known.revision),
        Ok(Admission::New { kind, replaces: Some(old), .. }) => format!("{kind} in place of {}", old.revision),
        Ok(Admission::New { kind, .. }) => format!("a first {kind}"),
        Err(stop) => stop.to_string(),
    };
    assert!(answer.contains(expected), "{answer}");
}

fn by(task: Option<&str>, state: State) -> [Standing; 1] {
    [Standing { task: task.map(Into::into), ..story(state) }]
}

fn live_with_a_correction(state: State) -> [Standing; 2] {
    let (title, sha256) = ("The night ferry".into(), "corrected".into());
    [story(Published), Standing { revision: 2, kind: Kind::Correction, title, sha256, ..story(state) }]
}

#[test]
fn new_text_replaces_what_is_in_flight_and_corrects_what_is_live() {
    assert_answer(REWRITE, &[], "a first article");
    for state in [Draft, Verified, Ready, Quarantined] {
        assert_answer(REWRITE, &[story(state)], "article in place of 1");
        assert_answer(REWRITE, &live_with_a_correction(state), "correction in place of 2");
    }
    assert_answer(REWRITE, &[story(Published)], "a first correction");
}

#[test]
fn only_the_newest_revisions_bytes_are_known() {
    assert_answer(SAME_BYTES, &[story(Ready)], "known as 1");
    assert_answer(SAME_BYTES, &live_with_a_correction(Ready), "correction in place of 2");
}

#[test]
fn another_title_is_another_article_unless_the_writer_says_otherwise() {
    for state in [Ready, Published] {
        assert_answer(RETITLED, &[story(state)], "belongs to \"The ferry\"");
    }
    assert_answer(Applicant { means_to_replace: true, ..RETITLED }, &[story(Published)], "a first correction");
    assert_answer(Applicant { title: "The night ferry", ..REWRITE }, &live_with_a_correction(Ready), "in place of 2");
}

#[test]
fn a_quarantined_article_may_change_its_title_but_that_opens_no_way_to_a_live_page() {
    assert_answer(RETITLED, &[story(Quarantined)], "article in place of 1");
    assert_answer(RETITLED, &live_with_a_correction(Quarantined), "belongs to \"The ferry\"");
}

#[test]
fn a_task_replaces_only_its_own_drafts_and_a_person_anybodys() {
    for writer in [Some("weekly"), None] {
        assert_answer(REWRITE, &by(writer, Draft), "that task `daily` did not write");
        assert_answer(Applicant { task: None, ..REWRITE }, &by(writer, Draft), "article in place of 1");
    }
}

#[test]
fn what_a_removed_task_left_in_flight_is_anybodys_and_what_it_published_stays() {
    for applicant in [REWRITE, SAME_BYTES] {
        assert_answer(applicant, &by(Some("removed"), Draft), "article in place of 1");
    }
    assert_answer(SAME_BYTES, &by(Some("removed"), Published), "known as 1");
}

#[test]
fn only_a_live_page_needs_the_grant_to_correct() {
    let ungranted = Applicant { may_correct: false, ..REWRITE };
    assert_answer(ungranted, &[story(Ready)], "article in place of 1");
    assert_answer(ungranted, &[story(Published)], "may not correct it");
}

#[test]
fn a_rejection_is_inherited_by_a_tasks_attempts_and_not_by_a_persons() {
    let set_aside = |reason: &str| Standing { reason: Some(reason.into()), ..story(Quarantined) };
    let rejected = set_aside("rejected: not our subject");
    let second = Standing { review_reason: inherited_review(Some("daily"), &rejected), ..story(Verified) };
    let crashed = Standing { review_reason: Some("its run crashed".into()), ..story(Verified) };

    assert_eq!(second.review_reason.as_deref(), Some("a person rejected an earlier revision"));
    assert_eq!(inherited_review(Some("daily"), &second), second.review_reason);
    assert_eq!(inherited_review(None, &rejected), None);
    assert_eq!(inherited_review(Some("daily"), &set_aside("figures: no source has 14%")), None);
    assert_eq!(inherited_review(Some("daily"), &crashed), None);
}
