//! Stores drafts as revisions.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;

use super::authorship::{self, Evidence};
use super::{Site, Turn, chunk};
use crate::domain::admission::{Admission, Applicant, admit, inherited_review};
use crate::domain::article::{Draft, Invalid};
use crate::domain::check::secrets;
use crate::domain::lifecycle::{Kind, Standing, State, Transition};
use crate::domain::stop::Stop;
use crate::store::revisions::NewRevision;
use crate::store::{history, revisions, standings};

/// Who hands drafts in, and on what terms.
pub struct Submission<'a> {
    pub actor: &'a str,
    /// `None` for a person's own text.
    pub task: Option<&'a str>,
    pub evidence: &'a Evidence,
    /// The operator says that these are corrections, whatever their titles and the task's grant.
    pub as_correction: bool,
    /// Why the drafts must wait for a person, such as a run that was cut off.
    pub review_reason: Option<&'a str>,
    /// How many new articles the gate granted. Those beyond it are set aside.
    pub room: Option<u32>,
}

impl<'a> Submission<'a> {
    pub fn new(actor: &'a str, task: Option<&'a str>, evidence: &'a Evidence) -> Self {
        Self { actor, task, evidence, as_correction: false, review_reason: None, room: None }
    }
}

/// A draft, or the reason why a file is none.
pub struct Offer {
    /// Where its bytes can be found again.
    pub file: String,
    pub draft: Result<Draft, Invalid>,
}

#[derive(Clone, Debug)]
pub struct Receipt {
    pub file: String,
    pub answer: Answer,
}

#[derive(Clone, Debug)]
pub enum Answer {
    Stored(Stored),
    Invalid(Invalid),
    Refused(Stop),
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Stored {
    pub slug: String,
    pub revision: i64,
    pub state: State,
    pub kind: Kind,
    /// False where the same bytes were stored before.
    pub is_new: bool,
}

/// Reads and stores files a chunk at a time. `read` runs on every core.
pub async fn submit_files(
    site: &Site,
    submission: Submission<'_>,
    files: &[PathBuf],
    read: impl Fn(&PathBuf) -> Offer + Sync,
    mut stored: impl FnMut(&[Offer], Vec<Receipt>) -> Result<()>,
) -> Result<()> {
    let mut counter = Counter::open(site, submission)?;
    let mut offers = Vec::new();
    let mut groups = files.chunks(chunk::FILES).peekable();
    while let Some(group) = groups.next() {
        offers.par_extend(group.par_iter().map(&read));
        let drafts = offers.iter().filter_map(|offer| offer.draft.as_ref().ok());
        let bytes: usize = drafts.map(revisions::size).sum();
        if offers.len() >= chunk::ROWS as usize || bytes >= chunk::BYTES as usize || groups.peek().is_none() {
            stored(&offers, counter.take(&offers).await?)?;
            offers.clear();
        }
    }
    Ok(())
}

/// Stores drafts that are in memory already, and answers for each in order.
pub async fn submit(site: &Site, submission: Submission<'_>, offers: &[Offer]) -> Result<Vec<Receipt>> {
    Counter::open(site, submission)?.take(offers).await
}

/// One submission, which may span many chunks.
pub(super) struct Counter<'a> {
    site: &'a Site,
    submission: Submission<'a>,
    may_correct: bool,
    /// The file that brought each slug.
    seen: HashMap<String, String>,
}

impl<'a> Counter<'a> {
    pub fn open(site: &'a Site, submission: Submission<'a>) -> Result<Self, Stop> {
        let task = submission.task.map(|name| site.settings.task(name)).transpose()?;
        let may_correct = submission.as_correction || task.is_none_or(|task| task.corrections);
        Ok(Self { site, submission, may_correct, seen: HashMap::new() })
    }

    async fn take(&mut self, offers: &[Offer]) -> Result<Vec<Receipt>> {
        let mut turn = self.site.turn().await?;
        let receipts = self.take_in(&mut turn, offers).await?;
        turn.commit().await?;
        Ok(receipts)
    }

    pub async fn take_in(&mut self, turn: &mut Turn, offers: &[Offer]) -> Result<Vec<Receipt>> {
        let Submission { actor, task, evidence, .. } = self.submission;
        let digests: Vec<_> =
            offers.par_iter().map(|offer| offer.draft.as_ref().map(|draft| hex::encode(draft.sha256()))).collect();
        let slugs: Vec<_> =
            offers.iter().flat_map(|offer| &offer.draft).map(|draft| draft.article.slug.as_str()).collect();

        let now = turn.now;
        let mut taken: HashMap<String, Vec<Standing>> = HashMap::new();
        for standing in standings::of_slugs(turn, &slugs).await? {
            taken.entry(standing.slug.clone()).or_default().push(standing);
        }

        let mut answers = Vec::with_capacity(offers.len());
        let (mut new, mut places, mut moves) = (Vec::new(), Vec::new(), Vec::new());
        for (offer, sha256) in offers.iter().zip(&digests) {
            let (Ok(draft), Ok(sha256)) = (&offer.draft, sha256) else {
                answers.push(offer.draft.as_ref().err().cloned().map(Answer::Invalid));
                continue;
            };
            let article = &draft.article;
            let title = secrets::blank(&article.title.value);
            let taken = taken.get(&article.slug).map_or(&[][..], Vec::as_slice);
            answers.push(match self.admit(offer, draft, &title, sha256, taken) {
                Err(stop) => Some(Answer::Refused(stop)),
                Ok(Admission::Known(Standing { slug, revision, state, kind, .. })) => Some(Answer::Stored(Stored {
                    slug: slug.clone(),
                    revision: *revision,
                    state: *state,
                    kind: *kind,
                    is_new: false,
                })),
                Ok(Admission::New { kind, replaces, previous }) => {
                    moves.extend(replaces.map(|old| old.go(State::Replaced, None)));
                    let review_reason = self.submission.review_reason.map(str::to_owned);
                    places.push((answers.len(), replaces.is_some_and(|old| old.state != State::Quarantined)));
                    new.push(NewRevision {
                        draft,
                        sha256,
                        title: title.into_owned(),
                        file: &offer.file,
                        kind,
                        previous: previous.map(|previous| previous.revision),
                        due_at: article.date.map(|date| self.site.calendar.instant(date)).filter(|due| *due > now),
                        review_reason: replaces.and_then(|old| inherited_review(task, old)).or(review_reason),
                    });
                    None
                }
            });
        }

        let ids = revisions::insert(turn, &new, task, now).await?;
        let mut set_aside = Vec::new();
        for ((new, (place, had_room)), revision) in new.iter().zip(places).zip(ids) {
            let entry = Transition::entry(revision, new.kind, None);
            let fits = new.kind != Kind::Article || had_room || self.take_room();
            if !fits {
                let reason = "quota: the run wrote more new articles than the gate had room for".to_owned();
                set_aside.push(entry.then(State::Quarantined, Some(reason)));
            }
            moves.push(entry);
            let state = if fits { State::Draft } else { State::Quarantined };
            let slug = new.draft.article.slug.clone();
            answers[place] = Some(Answer::Stored(Stored { slug, revision, state, kind: new.kind, is_new: true }));
        }
        history::append(turn, &moves, actor, now).await?;
        history::append(turn, &set_aside, super::PIPELINE, now).await?;

        let answers = answers.into_iter().flatten();
        let receipts: Vec<_> =
            offers.iter().zip(answers).map(|(offer, answer)| Receipt { file: offer.file.clone(), answer }).collect();
        let stored: HashSet<_> = receipts.iter().filter_map(|receipt| Some(receipt.stored()?.revision)).collect();
        if !stored.is_empty() {
            authorship::record(turn, &Vec::from_iter(stored), task, evidence, actor, now).await?;
        }
        Ok(receipts)
    }

    fn admit<'s>(
        &mut self,
        offer: &Offer,
        draft: &Draft,
        title: &str,
        sha256: &str,
        taken: &'s [Standing],
    ) -> Result<Admission<'s>, Stop> {
        let slug = &draft.article.slug;
        if let Some(first) = self.seen.get(slug) {
            return Err(Stop::Refused(format!(
                "{first} has the slug `{slug}` too; give this one a `slug:` of its own"
            )));
        }
        let declared =
            draft.article.front_matter.get("correction").is_some_and(|value| value == true || value == "true");
        let means_to_replace = declared || self.submission.as_correction;
        let applicant = Applicant {
            title,
            sha256,
            task: self.submission.task,
            is_a_task: &|name| self.site.settings.tasks.contains_key(name),
            means_to_replace,
            may_correct: self.may_correct,
        };
        let admission = admit(applicant, taken)?;
        self.seen.insert(slug.clone(), offer.file.clone());
        Ok(admission)
    }

    fn take_room(&mut self) -> bool {
        let had_room = self.submission.room != Some(0);
        self.submission.room = self.submission.room.map(|room| room.saturating_sub(1));
        had_room
    }
}

impl Receipt {
    pub fn stored(&self) -> Option<&Stored> {
        match &self.answer {
            Answer::Stored(stored) => Some(stored),
            Answer::Invalid(_) | Answer::Refused(_) => None,
        }
    }

    /// Why the file was turned away, in one line.
    pub fn objection(&self) -> Option<String> {
        match &self.answer {
            Answer::Stored(_) => None,
            Answer::Invalid(Invalid { line, message, help }) => {
                let line = line.map(|line| format!(":{line}")).unwrap_or_default();
                Some(format!("{}{line}: {message}; {help}", self.file))
            }
            Answer::Refused(stop) => Some(format!("{}: {stop}", self.file)),
        }
    }
}
