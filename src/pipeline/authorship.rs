//! Keeps the evidence of who wrote each revision, and runs the `model` check on it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use anyhow::Result;
use chrono::{DateTime, TimeDelta, Utc};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sqlx::PgConnection;
use xxhash_rust::xxh3::Xxh3;

use crate::config::Settings;
use crate::domain::article::Article;
use crate::domain::authorship::attribution::{Attribution, Previous, Records, Testimony};
use crate::domain::authorship::response::{Part, Response};
use crate::domain::authorship::wording::Wording;
use crate::domain::authorship::{Author, Kind, Share};
use crate::domain::check::model;
use crate::domain::finding::Outcome;
use crate::store::authorship::{self as store, Origin, Stored, Submission};

/// How long a model's output can still turn up in a draft and be recognised.
const MEMORY: TimeDelta = TimeDelta::days(30);

/// What comes with a submission to show who wrote it. The task's gateway records count in every case.
#[derive(Clone, Debug)]
pub enum Evidence {
    None,
    /// The provider's raw responses.
    Responses(Vec<Response>),
    /// A model's name, on the operator's word.
    Model(String),
    /// A person's name.
    Human(String),
    /// The id of the run that wrote it.
    Run(i64),
}

/// A revision to be judged.
#[derive(Clone, Copy, Debug)]
pub struct Subject<'a> {
    pub revision: i64,
    /// The slug's last revision, whose text keeps its author where it is unchanged.
    pub previous: Option<i64>,
    pub task: Option<&'a str>,
    pub submitted_at: DateTime<Utc>,
    pub article: &'a Article,
    /// Where the draft's bytes can be found.
    pub file: &'a str,
}

/// Adds `evidence` to what is known about each of `revisions`.
pub async fn record(
    conn: &mut PgConnection,
    revisions: &[i64],
    task: Option<&str>,
    evidence: &Evidence,
    actor: &str,
    now: DateTime<Utc>,
) -> Result<()> {
    if revisions.is_empty() {
        return Ok(());
    }
    let (kind, detail) = match evidence {
        Evidence::None => ("none", String::new()),
        Evidence::Responses(responses) => ("responses", keep_bundle(conn, responses, now).await?),
        Evidence::Model(name) => ("model", name.clone()),
        Evidence::Human(name) => ("human", name.clone()),
        Evidence::Run(id) => ("run", id.to_string()),
    };
    store::add_evidence(conn, revisions, (kind, &detail), task, actor, now).await
}

/// Stores responses once, however many revisions they come with, and gives their name.
async fn keep_bundle(conn: &mut PgConnection, responses: &[Response], now: DateTime<Utc>) -> Result<String> {
    let mut responses: Vec<_> = responses.iter().collect();
    // The earliest response wins, and a shell lists files by name.
    if responses.iter().all(|response| response.created.is_some()) {
        responses.sort_by_key(|response| response.created);
    }
    let parts: Vec<&Part> = responses.iter().flat_map(|response| &response.parts).collect();
    let mut digest = Xxh3::new();
    for Part { model, fingerprints } in &parts {
        digest.update(format!("{} {:?} {}", model.kind, model.name, fingerprints.len()).as_bytes());
        digest.update(&store::packed(fingerprints));
    }
    let bundle = format!("{:032x}", digest.digest128());
    if !store::has_bundle(conn, &bundle).await? {
        for parts in parts.chunks(500) {
            store::add_outputs(conn, &Origin::Bundle(bundle.clone()), now, parts).await?;
        }
    }
    Ok(bundle)
}

/// Attributes each subject's text, stores the attribution, and gives the `model` check's outcome for each.
pub async fn judge(conn: &mut PgConnection, settings: &Settings, subjects: &[Subject<'_>]) -> Result<Vec<Outcome>> {
    let mut lineage = lineage(conn, subjects).await?;
    let ids: Vec<_> = lineage.keys().copied().collect();
    for submission in store::submissions(conn, &ids).await? {
        lineage.entry(submission.revision_id).and_modify(|text| text.submissions.push(submission));
    }
    let stored = store::attributions(conn, &ids).await?;
    let mut stored: FxHashMap<_, _> = stored.into_iter().map(|stored| (stored.revision_id, stored)).collect();
    let records = load_records(conn, &lineage).await?;

    // In order of id, so that each revision comes after the one before it.
    let mut changed = Vec::new();
    for (&id, text) in lineage.iter().filter(|(_, text)| !text.is_attributed) {
        let previous = text.previous.and_then(|id| lineage.get(&id).zip(stored.get(&id)));
        let testimony = Testimony {
            records: text.origins().iter().map(|(origin, until)| (&records[origin], *until)).collect(),
            previous: previous.map(|(text, stored)| Previous {
                wording: &text.wording,
                attribution: &stored.attribution,
                was_published: text.was_published,
            }),
            settled: stored.get(&id).map(|stored| &stored.attribution),
            statement: text.statement(),
        };
        let attribution = Attribution::of(&text.wording, &testimony);
        let task = text.task.as_deref().or_else(|| previous?.1.task.as_deref()).map(str::to_owned);
        let evidence_id = text.submissions.last().map_or(0, |submission| submission.id);
        stored.insert(id, Stored { revision_id: id, evidence_id, task, attribution });
        changed.push(id);
    }
    store::save_attributions(conn, &changed.iter().map(|id| &stored[id]).collect::<Vec<_>>()).await?;

    let check = |subject: &Subject<'_>| {
        let (text, stored) = (&lineage[&subject.revision], &stored[&subject.revision]);
        let task = subject.task.or(stored.task.as_deref().filter(|task| settings.tasks.contains_key(*task)));
        model::check(&model::Case {
            article: subject.article,
            wording: &text.wording,
            attribution: &stored.attribution,
            task,
            models: task.and_then(|task| settings.tasks.get(task)).map(|task| &task.models),
            came_from_a_run: text.submissions.iter().any(|submission| submission.kind == "run"),
            file: subject.file,
        })
    };
    Ok(subjects.par_iter().map(check).collect())
}

/// Like [`judge`], for revisions that have only to be named.
pub async fn judge_stored(conn: &mut PgConnection, settings: &Settings, revisions: &[i64]) -> Result<Vec<Outcome>> {
    let rows = store::revisions(conn, revisions).await?;
    let articles = rows.iter().map(|row| Article::parse(&row.text, &row.slug)).collect::<Result<Vec<_>, _>>()?;
    let subjects = rows.iter().zip(&articles).map(|(row, article)| Subject {
        revision: row.id,
        previous: row.previous_id,
        task: row.task.as_deref(),
        submitted_at: row.submitted_at,
        article,
        file: &row.file,
    });
    judge(conn, settings, &subjects.collect::<Vec<_>>()).await
}

/// Who wrote what share of a revision. Empty until it has been judged.
pub async fn shares(conn: &mut PgConnection, revision: i64) -> Result<Vec<Share>> {
    Ok(store::attributions(conn, &[revision])
        .await?
        .first()
        .map_or_else(Vec::new, |stored| stored.attribution.shares()))
}

/// Forgets old fingerprints that no verdict needs, and says of how many outputs.
pub async fn prune(conn: &mut PgConnection, now: DateTime<Utc>) -> Result<u64> {
    store::prune(conn, now - MEMORY, now).await
}

/// A subject, or a revision that one descends from.
struct Text<'a> {
    wording: Wording,
    previous: Option<i64>,
    task: Option<Cow<'a, str>>,
    submitted_at: DateTime<Utc>,
    submissions: Vec<Submission>,
    was_imported: bool,
    was_published: bool,
    /// Its stored attribution will do.
    is_attributed: bool,
}

impl Text<'_> {
    /// Where to look for its words, each with the last instant that counts.
    fn origins(&self) -> FxHashMap<Origin, DateTime<Utc>> {
        let own = self.task.iter().map(|task| (Origin::Task(task.to_string()), self.submitted_at));
        let tasks =
            self.submissions.iter().filter_map(|given| Some((Origin::Task(given.task.clone()?), given.given_at)));
        let bundles = self.submissions.iter().filter(|given| given.kind == "responses");
        let bundles = bundles.map(|given| (Origin::Bundle(given.detail.clone()), DateTime::<Utc>::MAX_UTC));
        own.chain(tasks).chain(bundles).collect()
    }

    fn statement(&self) -> Option<Author> {
        let stated = self.submissions.iter().rev().find_map(|given| match given.kind.as_str() {
            "model" => Some(Author::new(Kind::Stated, &given.detail)),
            "human" => Some(Author::new(Kind::Person, &given.detail)),
            _ => None,
        });
        stated.or_else(|| self.was_imported.then(|| Author::new(Kind::Imported, "")))
    }
}

/// The subjects, and their earlier revisions as far back as one that has been attributed.
///
/// A revision that was replaced before it was judged still has authors, and its successor inherits them.
async fn lineage<'a>(conn: &mut PgConnection, subjects: &[Subject<'a>]) -> Result<BTreeMap<i64, Text<'a>>> {
    let text = |subject: &Subject<'a>| Text {
        wording: Wording::of(subject.article),
        previous: subject.previous,
        task: subject.task.map(Cow::Borrowed),
        submitted_at: subject.submitted_at,
        submissions: Vec::new(),
        was_imported: false,
        was_published: false,
        is_attributed: false,
    };
    let mut lineage: BTreeMap<_, _> = subjects.par_iter().map(|subject| (subject.revision, text(subject))).collect();
    let mut wanted: Vec<_> = subjects.iter().filter_map(|subject| subject.previous).collect();
    while !wanted.is_empty() {
        for ancestor in store::revisions(conn, &std::mem::take(&mut wanted)).await? {
            wanted.extend(ancestor.previous_id.filter(|_| !ancestor.is_attributed));
            // An imported page need not be a valid draft; then nothing is inherited from it.
            let article = Article::parse(&ancestor.text, &ancestor.slug);
            lineage.entry(ancestor.id).or_insert_with(|| Text {
                wording: article.as_ref().map(Wording::of).unwrap_or_default(),
                previous: ancestor.previous_id,
                task: ancestor.task.map(Cow::Owned),
                submitted_at: ancestor.submitted_at,
                submissions: Vec::new(),
                was_imported: ancestor.was_imported,
                was_published: ancestor.was_published,
                is_attributed: ancestor.is_attributed,
            });
        }
    }
    Ok(lineage)
}

/// Reads each origin's outputs once, and keeps only the runs that occur in these texts.
async fn load_records(
    conn: &mut PgConnection,
    lineage: &BTreeMap<i64, Text<'_>>,
) -> Result<FxHashMap<Origin, Records>> {
    let pending = || lineage.values().filter(|text| !text.is_attributed);
    let mut records: FxHashMap<_, _> =
        pending().flat_map(|text| text.origins().into_keys()).map(|origin| (origin, Records::default())).collect();
    let mut wanted: Option<FxHashSet<_>> = None;
    for (origin, records) in &mut records {
        store::visit_outputs(conn, origin, |model, moment, runs| {
            let wanted = wanted
                .get_or_insert_with(|| pending().flat_map(|text| text.wording.runs()).map(|(run, _)| run).collect());
            records.add(&model, moment, runs.filter(|run| wanted.contains(run)));
        })
        .await?;
    }
    Ok(records)
}
