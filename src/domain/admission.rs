//! Whether a submitted draft becomes a revision, given what its slug already holds.

use super::lifecycle::{Kind, Standing, State};
use super::stop::Stop;

/// How a reviewer's "no" starts in the history.
pub const REJECTED: &str = "rejected: ";

/// A draft at the door.
#[derive(Clone, Copy)]
pub struct Applicant<'a> {
    pub title: &'a str,
    pub sha256: &'a str,
    /// `None` for a person.
    pub task: Option<&'a str>,
    /// Whether the settings have a task of this name.
    pub is_a_task: &'a dyn Fn(&str) -> bool,
    /// The submitter says that this is the same article, whatever its title.
    pub means_to_replace: bool,
    pub may_correct: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Admission<'a> {
    /// The same bytes as the slug's newest revision.
    Known(&'a Standing),
    New {
        kind: Kind,
        replaces: Option<&'a Standing>,
        previous: Option<&'a Standing>,
    },
}

/// `taken` holds the slug's revisions that are not `replaced`, oldest first.
pub fn admit<'a>(applicant: Applicant<'_>, taken: &'a [Standing]) -> Result<Admission<'a>, Stop> {
    let Some(newest) = taken.last() else {
        return Ok(Admission::New { kind: Kind::Article, replaces: None, previous: None });
    };
    let slug = &newest.slug;
    if taken.iter().any(|standing| standing.state == State::Retracted) {
        return Err(Stop::Refused(format!("`{slug}` was retracted, which closes the slug for good")));
    }
    // What a task left in flight is anybody's once that task has been renamed or removed.
    let is_orphan =
        newest.state.is_pending() && newest.task.as_deref().is_some_and(|task| !(applicant.is_a_task)(task));
    if newest.sha256 == applicant.sha256 && !is_orphan {
        return Ok(Admission::Known(newest));
    }

    let live = taken.iter().find(|standing| standing.state == State::Published);
    let pending = taken.iter().find(|standing| standing.state.is_pending());
    // A headline is often what a quarantined article must change.
    let is_repair = live.is_none() && newest.state == State::Quarantined;
    if !(applicant.means_to_replace || is_repair || taken.iter().any(|standing| standing.title == applicant.title)) {
        return Err(Stop::Refused(format!(
            "the slug `{slug}` belongs to \"{}\"; give this article a `slug:` of its own, \
             or add `correction: true` to its front matter if it is the same one",
            live.unwrap_or(newest).title
        )));
    }
    if let (Some(task), Some(pending)) = (applicant.task, pending)
        && pending.task.as_deref() != Some(task)
        && !is_orphan
    {
        return Err(Stop::Refused(format!("`{slug}` has a revision in flight that task `{task}` did not write")));
    }
    if live.is_some() && !applicant.may_correct {
        return Err(Stop::Refused(format!(
            "`{slug}` is published, and this task may not correct it; the operator can grant that with \
             `corrections = true` under [tasks.{}]",
            applicant.task.unwrap_or_default()
        )));
    }
    if newest.in_delivery {
        return Err(Stop::Unsure(format!("`{slug}` is being delivered; submit this again once that is confirmed")));
    }
    let kind = if live.is_some() { Kind::Correction } else { Kind::Article };
    Ok(Admission::New { kind, replaces: pending, previous: Some(newest) })
}

/// A changed comma must not undo a reviewer's "no", so a task's next attempt waits for a person too.
pub fn inherited_review(task: Option<&str>, replaced: &Standing) -> Option<String> {
    const WHY: &str = "a person rejected an earlier revision";
    let was_rejected = replaced.reason.as_deref().is_some_and(|reason| reason.starts_with(REJECTED));
    (task.is_some() && (was_rejected || replaced.review_reason.as_deref() == Some(WHY))).then(|| WHY.to_owned())
}
