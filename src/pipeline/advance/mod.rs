//! Moves revisions as far as they may go.

mod decisions;
mod dispatch;
mod rehearse;
mod release;
mod verify;

use anyhow::Result;

pub use self::rehearse::{Rehearsal, rehearse};
use super::delivery::Courier;
use super::examine::{self, Examiner};
use super::lease::Holder;
use super::progress::{Progress, Watcher};
use super::{Site, messages, quarantine};
use crate::domain::delivery::digest;
use crate::domain::lifecycle::{Standing, State};
use crate::domain::stop::Stop;
use crate::publish::Outlet;
use crate::store::standings;

/// Which revisions to move, and how far.
#[derive(Clone, Copy, Debug)]
pub struct Scope<'a> {
    /// `None` for all.
    pub slugs: Option<&'a [String]>,
    pub to: State,
}

impl Scope<'_> {
    pub const EVERYTHING: Scope<'static> = Scope { slugs: None, to: State::Published };

    fn covers(&self, standing: &Standing) -> bool {
        self.slugs.is_none_or(|slugs| slugs.contains(&standing.slug))
    }
}

pub async fn advance(site: &Site, scope: Scope<'_>, watcher: &dyn Watcher) -> Result<Progress> {
    let mut progress = Progress::default();
    if let Some(slugs) = scope.slugs {
        let named: Vec<_> = slugs.iter().map(String::as_str).collect();
        let found = standings::of_slugs(&mut *site.conn().await?, &named).await?;
        if let Some(unknown) = named.iter().find(|slug| found.iter().all(|standing| standing.slug != **slug)) {
            return Err(super::no_such_slug(unknown).into());
        }
        // Of a live article and its correction, it is the correction that was meant.
        let newest = |slug: &&str| found.iter().rfind(|standing| standing.slug == *slug);
        progress.revisions.extend(named.iter().filter_map(newest).map(|standing| standing.revision));
    }
    let mut holder = Holder::new(site).await?;
    decide(site, scope, &mut holder, watcher, &mut progress).await?;
    let delivering = async {
        match scope.to {
            State::Published => Courier::new(site, &mut holder, watcher, &mut progress)?.deliver().await,
            _ => Ok(()),
        }
    };
    let (delivered, asked) = tokio::join!(delivering, messages::ask_for_approvals(site));
    delivered.and(asked)?;
    holder.close().await?;
    Ok(progress)
}

/// Runs the checks and begins the deliveries that may begin. It touches no destination.
pub(super) async fn decide(
    site: &Site,
    scope: Scope<'_>,
    holder: &mut Holder,
    watcher: &dyn Watcher,
    progress: &mut Progress,
) -> Result<()> {
    if ![State::Verified, State::Ready, State::Published].contains(&scope.to) {
        return Err(Stop::Usage("a revision advances to verified, ready or published".into()).into());
    }
    site.ensure_nothing_is_exposed()?;
    let mut pass = Pass::new(site, scope, progress)?;
    let mut drafts = None;
    // A stale verdict sends its revision back to `draft`, and its slot waits for the new one.
    while drafts.as_ref().is_none_or(|slugs: &Vec<String>| !slugs.is_empty()) {
        pass.verify(drafts.as_deref().or(scope.slugs), holder, watcher).await?;
        if scope.to >= State::Ready {
            pass.release().await?;
        }
        let stale = if scope.to == State::Published { pass.dispatch().await } else { Ok(Vec::new()) };
        drafts = Some(pass.progress.survive(stale).unwrap_or_default());
    }
    let filed = quarantine::file(site).await;
    progress.survive(filed);
    Ok(())
}

/// One run through the queues.
struct Pass<'a> {
    site: &'a Site,
    scope: Scope<'a>,
    progress: &'a mut Progress,
    examiner: Examiner,
    first_outlet: Outlet,
    /// Stands for every setting that a verdict or an approval rests on.
    settings_digest: String,
}

impl<'a> Pass<'a> {
    fn new(site: &'a Site, scope: Scope<'a>, progress: &'a mut Progress) -> Result<Self> {
        let settings = &site.settings;
        let models: Vec<_> = settings.tasks.iter().map(|(name, task)| (name, &task.models)).collect();
        let others = serde_json::to_string(&(models, settings.approval.required, settings.where_articles_go()))?;
        Ok(Self {
            site,
            scope,
            progress,
            examiner: Examiner::new(settings, site.clock.clone())?,
            first_outlet: site.outlets().remove(0),
            settings_digest: digest(examine::rules(settings).digest() + &others),
        })
    }
}
