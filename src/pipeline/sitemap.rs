//! Rewrites the sitemap from the database.

use std::collections::HashSet;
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
    let has_folder = settings.destinations().iter().any(|destination| destination.name() == FOLDER);
    let Some(base) = settings.base_url().filter(|_| has_folder) else { return Ok(Sitemap::default()) };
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
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let names = [name.to_string()].into_iter().chain((1..).map(|number| sitemap::part_name(&name, number)));
    let mut old = Vec::new();
    for name in names {
        let Some(bytes) = disk::read(&path.with_file_name(&name))? else { break };
        old.push(sitemap::File { name, text: String::from_utf8_lossy(&bytes).into_owned() });
    }
    let new = sitemap::write(&base, &name, &mut entries);
    let changed = new.len() != old.len() || new.iter().any(|file| !old.contains(file));
    if changed {
        let ours = ensure_nothing_is_lost(site, &base, &old, &new, &entries).await?;
        let writes: Vec<_> = new.iter().map(|file| (path.with_file_name(&file.name), file.text.as_bytes())).collect();
        disk::write_all(&writes).into_iter().collect::<Result<()>>()?;
        for name in ours.into_iter().filter(|name| new.iter().all(|file| file.name != *name)) {
            disk::remove(&path.with_file_name(name))?;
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

/// Returns the names of the old files that are copydesk's.
async fn ensure_nothing_is_lost<'a>(
    site: &Site,
    base: &Url,
    old: &'a [sitemap::File],
    new: &[sitemap::File],
    entries: &[Entry],
) -> Result<Vec<&'a str>> {
    let down = pages::down(&mut *site.conn().await?, FOLDER).await?;
    let down: Vec<_> = down.iter().map(|url| absolute(Some(base), url)).collect();
    let accounted: HashSet<_> = entries.iter().map(|entry| &entry.url).chain(&down).collect();
    let mut ours = Vec::new();
    for file in old {
        let shown = site.settings.sitemap.path.with_file_name(&file.name);
        let Some(listed) = sitemap::articles_in(&file.text, base) else {
            if new.iter().any(|new| new.name == file.name) {
                bail!(Stop::Refused(format!(
                    "copydesk did not write {}, so it leaves it alone; move it away, or set another `path` under [sitemap]",
                    shown.display()
                )));
            }
            continue;
        };
        let lost: Vec<_> = listed.iter().filter(|url| !accounted.contains(url)).collect();
        if let Some(first) = lost.first() {
            bail!(Stop::Refused(format!(
                "the sitemap was not written: it would lose {} URL(s) that nobody retracted, such as {first}. \
                 If this is the right database, `copydesk import` those pages, or move {} away",
                lost.len(),
                shown.display()
            )));
        }
        ours.push(file.name.as_str());
    }
    Ok(ours)
}
