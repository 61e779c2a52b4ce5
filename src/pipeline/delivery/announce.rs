//! Runs the announce command, at most once for each article.

use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::json;

use super::Courier;
use crate::domain::article::Field;
use crate::domain::lifecycle::State;
use crate::domain::stop::Stop;
use crate::pipeline::gate;
use crate::publish::command;
use crate::store::{deliveries, pages, revisions, standings};

const TIME_LIMIT: Duration = Duration::from_mins(5);

impl Courier<'_> {
    /// A post cannot be taken back or looked up, so one that failed or was interrupted is never tried again.
    pub(super) async fn announce(&mut self) -> Result<()> {
        let site = self.site;
        let Some(announce) = &site.settings.announce else { return Ok(()) };
        let first = site.settings.first_destination();
        let mut conn = site.conn().await?;
        // One that began more lately may still be running in another process.
        for slug in deliveries::end_interrupted_announcements(&mut conn, site.clock.now() - TIME_LIMIT).await? {
            let message = format!("the announcement of `{slug}` was interrupted, and will not be tried again");
            self.progress.troubles.push(Stop::Unsure(message).into());
        }
        while gate::quota(site, &mut conn, site.clock.now()).await?.frozen().is_none()
            && let Some(slug) = deliveries::take_announcement(&mut conn, site.clock.now()).await?
        {
            let live = standings::of_slugs(&mut conn, &[&slug])
                .await?
                .into_iter()
                .find(|standing| standing.state == State::Published);
            let page = pages::of_slugs(&mut conn, &[&slug]).await?.into_iter().find(|page| page.destination == first);
            let (Some(live), Some(page)) = (live, page) else {
                deliveries::end_announcement(&mut conn, &slug, Some("it was no longer live")).await?;
                continue;
            };
            let article = revisions::article(&mut conn, live.revision).await?;
            let text = |field: Option<Field>| field.map(|field| field.value);
            let post = json!({
                "slug": slug,
                "url": site.settings.absolute(&page.place.url),
                "title": article.title.value,
                "description": text(article.description),
                "social": text(article.social),
            });
            let sent = command::run(&announce.command, &site.settings.root, &post, TIME_LIMIT).await;
            let trouble = sent.as_ref().err().map(|error| format!("{error:#}"));
            deliveries::end_announcement(&mut conn, &slug, trouble.as_deref()).await?;
            self.progress
                .survive(sent.with_context(|| format!("`{slug}` was not announced, and will not be tried again")));
        }
        Ok(())
    }
}
