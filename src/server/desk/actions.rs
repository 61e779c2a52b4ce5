//! What a person does at the desk, through the same code as the command line.

use std::time::Duration;

use anyhow::Result;
use askama::Template;
use axum::extract::Path;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

use super::session::{Posted, Session};
use super::shell::{Problem, Shell, page, status_of};
use crate::domain::check::secrets;
use crate::domain::grant::Right;
use crate::domain::lifecycle::State;
use crate::domain::stop::Stop;
use crate::pipeline::advance::{Scope, advance};
use crate::pipeline::delivery::{deliver, reconcile};
use crate::pipeline::review::{self, Person, Seen};
use crate::pipeline::{Site, edit, sitemap};
use crate::view::article::article;

/// How long a page waits for checks and a delivery. They go on without it, since a deploy may take minutes.
const PATIENCE: Duration = Duration::from_secs(8);

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Act {
    Approve,
    Reject,
    Waive,
    Retry,
    Retract,
    Accept,
}

impl Posted {
    fn person(&self) -> Person<'_> {
        Person { name: &self.session.person.name, reason: self.field("reason").map(str::trim) }
    }

    /// A form must say what it was about, or it could approve a text that nobody has seen.
    fn seen<'a>(&'a self, slug: &'a str) -> Result<Seen<'a>, Stop> {
        let (revision, destination) =
            (self.field("revision").and_then(|id| id.parse().ok()), self.field("destination"));
        let seen = revision.and(destination).map(|_| Seen { slug, revision, destination });
        seen.ok_or_else(|| Stop::Usage("the form does not say which revision and destination were shown".into()))
    }
}

pub async fn decide(Path((slug, act)): Path<(String, Act)>, posted: Posted) -> Result<Redirect, Problem> {
    posted.session.require(if matches!(act, Act::Retract) { Right::Retract } else { Right::Review })?;
    perform(&posted, &slug, act).await.map_err(|error| posted.session.shell.problem(error))?;
    Ok(Redirect::to(&format!("/articles/{slug}")))
}

async fn perform(posted: &Posted, slug: &str, act: Act) -> Result<()> {
    let (site, person) = (&posted.session.site, posted.person());
    match act {
        Act::Approve => drop(review::approve(site, posted.seen(slug)?, person).await?),
        Act::Reject => return review::reject(site, posted.seen(slug)?, person).await.map(drop),
        Act::Retry => drop(review::retry(site, posted.seen(slug)?, person).await?),
        Act::Waive => {
            let ids: Vec<_> = posted.all("finding").map(str::to_owned).collect();
            let waived = review::waive(site, posted.seen(slug)?, &ids, person).await?;
            if waived.standing.state == State::Quarantined {
                review::retry(site, posted.seen(slug)?, Person { reason: None, ..person }).await?;
            }
        }
        Act::Retract => {
            review::retract(site, slug, person).await?;
            return carry_on(site, None).await;
        }
        Act::Accept => {
            reconcile::accept(site, Some(&[slug.to_owned()]), person.name, person.reason).await?;
            return sitemap::refresh(site).await.map(drop);
        }
    }
    carry_on(site, Some(slug)).await
}

/// Advances `slug`, or else finishes the open deliveries, without waiting for the night.
async fn carry_on(site: &Site, slug: Option<&str>) -> Result<()> {
    let (site, slugs) = (site.clone(), slug.map(|slug| [slug.to_owned()]));
    let runtime = tokio::runtime::Handle::current();
    // On a thread of its own, since it writes files and waits for locks.
    let work = tokio::task::spawn_blocking(move || {
        let progress = match &slugs {
            Some(slugs) => runtime.block_on(advance(&site, Scope { slugs: Some(slugs), to: State::Published }, &())),
            None => runtime.block_on(deliver(&site, &())),
        };
        progress.inspect_err(|error| eprintln!("error: the desk: {error:#}")).map(|progress| {
            progress.troubles.iter().for_each(|trouble| eprintln!("error: the desk: {trouble:#}"));
        })
    });
    match tokio::time::timeout(PATIENCE, work).await {
        Ok(done) => done?.map_err(|error| error.context("that is recorded, but it could not be carried further yet")),
        Err(_) => Ok(()),
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SiteAct {
    Freeze,
    Thaw,
}

pub async fn freeze_or_thaw(Path(act): Path<SiteAct>, posted: Posted) -> Result<Redirect, Problem> {
    let Session { site, shell, .. } = &posted.session;
    posted.session.require(Right::Freeze)?;
    let done = match act {
        SiteAct::Freeze => review::freeze(site, posted.person()).await,
        SiteAct::Thaw => review::thaw(site, posted.person()).await,
    };
    done.map(|_| Redirect::to("/")).map_err(|error| shell.problem(error))
}

#[derive(Template)]
#[template(path = "edit.html")]
struct Editor<'a> {
    shell: &'a Shell,
    slug: &'a str,
    revision: &'a str,
    destination: &'a str,
    text: &'a str,
    needs_approval: bool,
    fault: Option<String>,
}

pub async fn editor(session: Session, Path(slug): Path<String>) -> Result<Response, Problem> {
    let Session { site, shell, .. } = &session;
    session.require(Right::Edit)?;
    let view = article(site, &slug, None).await.map_err(|error| shell.problem(error))?;
    Ok(page(&Editor {
        shell,
        slug: &slug,
        revision: &view.standing.revision.to_string(),
        destination: &site.settings.where_articles_go(),
        text: &secrets::blank(&view.text),
        needs_approval: site.settings.approval.required,
        fault: None,
    }))
}

pub async fn edit(Path(slug): Path<String>, posted: Posted) -> Result<Response, Problem> {
    let Session { site, shell, .. } = &posted.session;
    posted.session.require(Right::Edit)?;
    let text = posted.field("text").unwrap_or_default();
    if let Err(error) = async { edit::edit(site, posted.seen(&slug)?, text, posted.person()).await }.await {
        // The text goes back with the cause, so that no typing is lost.
        let (revision, destination) =
            (posted.field("revision").unwrap_or_default(), posted.field("destination").unwrap_or_default());
        let (needs_approval, fault) = (site.settings.approval.required, Some(format!("{error:#}")));
        return Ok((
            status_of(&error),
            page(&Editor { shell, slug: &slug, revision, destination, text, needs_approval, fault }),
        )
            .into_response());
    }
    carry_on(site, Some(&slug)).await.map_err(|error| shell.problem(error))?;
    Ok(Redirect::to(&format!("/articles/{slug}")).into_response())
}
