//! A throwaway copy of a site, for the drill: the real settings, in an empty schema and an empty folder.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use tempfile::TempDir;

use super::lease::Holder;
use super::{Server, Site};
use crate::clock::Clock;
use crate::config::Settings;
use crate::config::site::SiteSettings;
use crate::domain::drill::Trial;
use crate::store::drills;

/// What differs from the site's own settings, in words.
pub const OVERRIDES: &str = "a scratch schema and folder as the only destination; sources and a provider on loopback; \
                             no deploy, announcement or message; a limit of 0 is tried as 1";

const TERM: Duration = Duration::from_mins(10);

pub struct Scratch {
    pub site: Site,
    _folder: TempDir,
    _holder: Holder,
}

impl Scratch {
    pub async fn of(real: &Site) -> Result<Self> {
        let mut holder = Holder::new(real).await?;
        ensure!(holder.wait_for("drill", TERM, TERM).await?, "another drill has not finished");
        let schema = drills::create_scratch(&mut *real.conn().await?).await?;
        let folder = tempfile::Builder::new().prefix("copydesk-drill-").tempdir()?;

        let mut settings = Settings::clone(&real.settings);
        let SiteSettings { timezone, language, .. } = settings.site;
        settings.site = SiteSettings {
            timezone,
            language,
            base_url: Some("https://drill.invalid".parse()?),
            ..SiteSettings::default()
        };
        settings.root = folder.path().to_owned();
        settings.sources.allow_hosts.push("127.0.0.1".into());
        (settings.sitemap, settings.destinations, settings.announce, settings.notify) = Default::default();
        if let Some(quota) = &mut settings.quota {
            (quota.weekly_limit, quota.daily_limit) =
                (quota.weekly_limit.max(1), quota.daily_limit.map(|limit| limit.max(1)));
        }
        let server = Server::Outside(Box::new(real.database.address.scratch_in(&schema)));
        // Stopped, so that no week ends in the middle of it.
        let site = Site::open_on(server, settings, Clock::stopped_at(real.clock.now())).await?;
        Ok(Self { site, _folder: folder, _holder: holder })
    }

    /// The same site with its settings changed.
    pub fn with(&self, change: impl FnOnce(&mut Settings)) -> Result<Site> {
        let mut settings = Settings::clone(&self.site.settings);
        change(&mut settings);
        Ok(self.site.under(Arc::new(settings))?)
    }

    pub async fn discard(self, real: &Site) -> Result<()> {
        self.site.pool.close().await;
        drills::drop_scratch(&mut *real.conn().await?).await.map(drop)
    }
}

/// Until a later drill passes, a failure here stops everything new.
pub async fn record(real: &Site, trials: &[Trial]) -> Result<()> {
    drills::record(&mut *real.conn().await?, trials, real.clock.now()).await
}
