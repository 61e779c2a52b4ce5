//! Rewrites the sitemap from the database.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, bail};
use serde::Serialize;
use url::Url;

use super::Site;
use crate::domain::delivery::{absolute, digest};
use crate::domain::sitemap::{self, Entry};
use crate::domain::stop::Stop;
use crate::publish::{FOLDER, disk};
use crate::store::pages;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Sitemap {
    /// `None` on a site that only posts to a platform.
    pub path: Option<PathBuf>,
    pub urls: usize,
    pub changed: bool,
    /// Empty where there is no file.
    #[serde(skip)]
    pub digest: String,
}

pub async fn refresh(site: &Site) -> Result<Sitemap> {
    let settings = &site.settings;
    let Some(base) = base_url(site) else { return Ok(Sitemap::default()) };
    // The hook may run during a batch, and the later reading of the database must be the later write.
    let _turn = site.lock_file("sitemap").await?;

    let up = pages::up(&mut *site.conn().await?, FOLDER).await?;
    let article =
        |(_, url, modified): (_, String, _)| Entry { url: absolute(Some(&base), &url), modified, is_article: true };
    let mut entries: Vec<_> = up.into_iter().map(article).collect();
    for extra in &settings.sitemap.extra_urls {
        entries.push(Entry { url: on_site(&base, extra)?, modified: None, is_article: false });
    }

    let path = settings.path(&settings.sitemap.path);
    let (name, old) = (path.file_name().unwrap_or_default().to_string_lossy(), on_disk(site)?);
    let new = sitemap::write(&base, &name, &mut entries);
    let changed = new.len() != old.len() || new.iter().any(|file| !old.contains(file));
    if changed {
        let is_wanted = |file: &sitemap::File| new.iter().any(|new| new.name == file.name);
        if let Some(foreign) = old.iter().find(|file| is_wanted(file) && !sitemap::is_ours(&file.text)) {
            bail!(Stop::Refused(format!(
                "copydesk did not write {}, so it leaves it alone; move it away, or set another `path` under [sitemap]",
                settings.sitemap.path.with_file_name(&foreign.name).display()
            )));
        }
        ensure_nothing_is_forgotten(site).await?;
        let writes: Vec<_> = new.iter().map(|file| (path.with_file_name(&file.name), file.text.as_bytes())).collect();
        disk::write_all(&writes).into_iter().collect::<Result<()>>()?;
        for spare in old.iter().filter(|file| !is_wanted(file) && sitemap::is_ours(&file.text)) {
            disk::remove(&path.with_file_name(&spare.name))?;
        }
    }
    let digest = new.iter().map(|file| digest(&file.text)).collect();
    Ok(Sitemap { path: Some(settings.sitemap.path.clone()), urls: entries.len(), changed, digest })
}

fn on_site(base: &Url, extra: &str) -> Result<String, Stop> {
    let url = Url::parse(&absolute(Some(base), extra)).ok().filter(|url| url.origin() == base.origin());
    url.map(String::from).ok_or_else(|| {
        Stop::Usage(format!("[sitemap] extra_urls has `{extra}`, and a sitemap may list only pages of {base}"))
    })
}

/// The sitemap's files as they are now, whoever wrote them.
fn on_disk(site: &Site) -> Result<Vec<sitemap::File>> {
    let path = site.settings.path(&site.settings.sitemap.path);
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut files = Vec::new();
    for name in [name.to_string()].into_iter().chain((1..).map(|number| sitemap::part_name(&name, number))) {
        let Some(bytes) = disk::read(&path.with_file_name(&name))? else { break };
        files.push(sitemap::File { name, text: String::from_utf8_lossy(&bytes).into_owned() });
    }
    Ok(files)
}

/// The articles that copydesk's own sitemap lists and the database has never heard of: it is the wrong one, or an old one.
pub(super) async fn forgotten(site: &Site) -> Result<BTreeSet<String>> {
    let Some(base) = base_url(site) else { return Ok(BTreeSet::new()) };
    let mut listed: BTreeSet<_> =
        on_disk(site)?.iter().filter_map(|file| sitemap::articles_in(&file.text, &base)).flatten().collect();
    if !listed.is_empty() {
        for url in pages::ever_confirmed(&mut *site.conn().await?, FOLDER).await? {
            listed.remove(&absolute(Some(&base), &url));
        }
    }
    Ok(listed)
}

/// A database that has forgotten articles would drop them from the sitemap, and would miscount the quota.
pub(super) async fn ensure_nothing_is_forgotten(site: &Site) -> Result<()> {
    let forgotten = forgotten(site).await?;
    let Some(first) = forgotten.first() else { return Ok(()) };
    bail!(Stop::Refused(format!(
        "the sitemap would lose {} URL(s) that nobody retracted, such as {first}, so it is not written and nothing new is \
         published. If this is the right database, `copydesk import` those pages, or move {} away",
        forgotten.len(),
        site.settings.sitemap.path.display()
    )))
}

/// `None` on a site that has no sitemap.
fn base_url(site: &Site) -> Option<Url> {
    let has_folder = site.settings.destinations().iter().any(|destination| destination.name() == FOLDER);
    site.settings.base_url().filter(|_| has_folder)
}
