//! A folder of Markdown files as a destination.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, bail};
use async_trait::async_trait;
use chrono::SecondsFormat;
use rayon::prelude::*;
use serde_json::json;
use walkdir::{DirEntry, WalkDir};

use super::neighbours::Neighbours;
use super::{Parcel, Preview, Publisher, disk};
use crate::config::Settings;
use crate::domain::delivery::{Part, Place};
use crate::domain::page::{Earlier, Layout, Page, is_hidden, is_page};
use crate::domain::stop::Stop;

pub struct Folder {
    settings: Arc<Settings>,
    /// `None` where the files only record what a platform has confirmed.
    layout: Option<Layout>,
    neighbours: OnceLock<Result<Neighbours>>,
}

/// A parcel as files, the page last.
struct Files<'a> {
    locator: String,
    url: String,
    contents: Vec<(String, Cow<'a, [u8]>)>,
}

impl Files<'_> {
    fn parts(&self) -> impl Iterator<Item = Part> {
        self.contents.iter().map(|(name, bytes)| Part::new(name, bytes))
    }
}

impl Folder {
    pub fn of_pages(settings: &Arc<Settings>) -> Self {
        Self { layout: Some(settings.site.layout(&settings.markup)), ..Self::of_copies(settings) }
    }

    pub fn of_copies(settings: &Arc<Settings>) -> Self {
        Self { settings: settings.clone(), layout: None, neighbours: OnceLock::new() }
    }

    fn files<'a>(&self, parcel: &Parcel<'a>) -> Result<Files<'a>> {
        let page = match &self.layout {
            Some(layout) => self.page(layout, parcel)?,
            None => self.copy(parcel),
        };
        let images = page.images.into_iter().map(|(name, index)| (name, Cow::from(&parcel.draft.images[index].bytes)));
        let contents = images.chain([(page.file.clone(), page.text.into_bytes().into())]).collect();
        let url = parcel.place.as_ref().map_or(page.url_path, |place| place.url.clone());
        Ok(Files { locator: page.file, url, contents })
    }

    fn page(&self, layout: &Layout, parcel: &Parcel<'_>) -> Result<Page> {
        let mut layout = Cow::Borrowed(layout);
        if let Some(original) = &parcel.original {
            layout.to_mut().front_matter.insert("canonical_url".into(), json!(original));
        }
        let Some(place) = &parcel.place else { return Ok(layout.render(parcel.draft, parcel.dates)?) };
        let (file, slug) = (self.settings.path(&place.locator), &parcel.draft.article.slug);
        let old = if parcel.is_correction { disk::read_page(&file, slug)? } else { None };
        let earlier = old.as_ref().map_or(Earlier::Address(&place.url), Earlier::Page);
        Ok(layout.render_at(parcel.draft, parcel.dates, &place.locator, earlier)?)
    }

    fn copy(&self, parcel: &Parcel<'_>) -> Page {
        let article = &parcel.draft.article;
        let url = parcel.original.clone().unwrap_or_default();
        let date = parcel.dates.published.to_rfc3339_opts(SecondsFormat::Secs, true);
        let (title, body) = (json!(article.title.value), article.body.of(&article.text).trim_matches('\n'));
        Page {
            file: self.settings.site.content.join(format!("{}.md", article.slug)).display().to_string(),
            text: format!("---\ntitle: {title}\npublished: true\nurl: {}\ndate: {date}\n---\n\n{body}\n", json!(url)),
            images: Vec::new(),
            url_path: url,
        }
    }

    fn on_disk(&self, name: &str) -> Result<Option<Part>> {
        Ok(disk::read(&self.settings.path(name))?.map(|bytes| Part::new(name, &bytes)))
    }

    /// Fails rather than let a write take the place of bytes that copydesk did not put there.
    fn ensure_ours(&self, files: &Files<'_>, parcel: &Parcel<'_>) -> Result<()> {
        let slug = &parcel.draft.article.slug;
        if parcel.place.is_none()
            && let Some(owner) = self.owner_of_address(files)?
        {
            bail!(Stop::Refused(format!("{owner} would have the same address; use another slug")));
        }
        for (name, bytes) in &files.contents {
            let Some(found) = self.on_disk(name)? else { continue };
            let mut known =
                parcel.place.iter().flat_map(|place| &place.parts).filter(|part| part.name == *name).peekable();
            let was_ours = known.peek().is_some();
            if known.any(|part| *part == found) || (*name != files.locator && found == Part::new(name, bytes)) {
                continue;
            }
            bail!(if was_ours {
                Stop::Unsure(format!(
                    "{name} was changed outside copydesk; to overwrite it, run `copydesk reconcile --accept {slug}`"
                ))
            } else {
                Stop::Refused(format!(
                    "{name} exists and copydesk did not write it; move it away, adopt it with `copydesk import`, or use another name"
                ))
            });
        }
        Ok(())
    }

    /// Of two pages with one address, a generator keeps only one.
    fn owner_of_address(&self, files: &Files<'_>) -> Result<Option<String>> {
        let bundle = Path::new(&files.locator).with_extension("").join("index.md");
        if self.settings.path(&bundle).exists() {
            return Ok(Some(bundle.display().to_string()));
        }
        if self.layout.is_none() {
            return Ok(None);
        }
        let neighbours = self.neighbours.get_or_init(|| Neighbours::of(&self.settings));
        let neighbours = neighbours.as_ref().map_err(|error| anyhow!("cannot list the site's pages: {error:#}"))?;
        Ok(neighbours.owner(&files.url).map(str::to_owned))
    }

    fn checked_files<'a>(&self, parcel: &Parcel<'a>) -> Result<Files<'a>> {
        let files = self.files(parcel)?;
        self.ensure_ours(&files, parcel)?;
        Ok(files)
    }

    /// What was just written, and the images of earlier revisions, which stay until a retraction.
    fn place_of(&self, files: &Files<'_>, parcel: &Parcel<'_>) -> Result<Place> {
        let mut parts: BTreeSet<_> = files.parts().collect();
        for earlier in parcel.place.iter().flat_map(|place| &place.parts) {
            if files.contents.iter().all(|(name, _)| *name != earlier.name) {
                parts.extend(self.on_disk(&earlier.name)?);
            }
        }
        Ok(Place { locator: files.locator.clone(), url: files.url.clone(), parts })
    }
}

#[async_trait]
impl Publisher for Folder {
    fn vet(&self, parcel: &Parcel<'_>) -> Result<Option<String>> {
        Ok(Some(self.checked_files(parcel)?.url))
    }

    fn preview(&self, parcel: &Parcel<'_>) -> Result<Preview> {
        let Files { url, mut contents, .. } = self.files(parcel)?;
        let (_, page) = contents.pop().context("a parcel has a page")?;
        Ok(Preview { address: self.settings.absolute(&url), text: String::from_utf8(page.into_owned())? })
    }

    async fn inventory(&self) -> Result<BTreeSet<String>> {
        let (settings, site) = (&self.settings, &self.settings.site);
        let content = settings.path(&site.content);
        let elsewhere = [&site.inbox, &site.quarantine, &site.facts].map(|folder| settings.path(folder));
        let is_content = |entry: &DirEntry| {
            let name = entry.file_name();
            let is_elsewhere = entry.file_type().is_dir() && elsewhere.iter().any(|folder| folder == entry.path());
            entry.depth() == 0 || !(is_hidden(name) || name == "node_modules" || is_elsewhere)
        };
        let mut files = BTreeSet::new();
        for entry in WalkDir::new(&content).into_iter().filter_entry(is_content).filter(|_| content.exists()) {
            let entry = entry.with_context(|| format!("cannot list {}", content.display()))?;
            if is_page(entry.path()) {
                files.insert(entry.path().strip_prefix(&settings.root).unwrap_or(entry.path()).display().to_string());
            }
        }
        Ok(files)
    }

    async fn reserve(&self, parcels: &[Parcel<'_>], _: &HashSet<String>) -> Vec<Result<Place>> {
        let reserve = |parcel: &Parcel<'_>| {
            let files = self.checked_files(parcel)?;
            let parts = files.parts().chain(parcel.place.iter().flat_map(|place| place.parts.clone())).collect();
            Ok(Place { locator: files.locator, url: files.url, parts })
        };
        parcels.par_iter().map(reserve).collect()
    }

    async fn put(&self, parcels: &[Parcel<'_>]) -> Vec<Result<Place>> {
        let mut all: Vec<_> = parcels.par_iter().map(|parcel| self.checked_files(parcel)).collect();
        // A page goes up only once all its images have.
        for are_pages in [false, true] {
            let (mut owners, mut writes) = (Vec::new(), Vec::new());
            for (owner, files) in
                all.iter().enumerate().filter_map(|(owner, files)| Some((owner, files.as_ref().ok()?)))
            {
                for (name, bytes) in files.contents.iter().filter(|(name, _)| (*name == files.locator) == are_pages) {
                    owners.push(owner);
                    writes.push((self.settings.path(name), &**bytes));
                }
            }
            for (owner, written) in owners.into_iter().zip(disk::write_all(&writes)) {
                if let Err(error) = written {
                    all[owner] = Err(error);
                }
            }
        }
        all.into_par_iter().zip(parcels).map(|(files, parcel)| self.place_of(&files?, parcel)).collect()
    }

    async fn remove(&self, place: &Place) -> Result<()> {
        for name in place.parts.iter().map(|part| &part.name).collect::<BTreeSet<_>>() {
            let path = self.settings.path(name);
            // A person may have edited the file, and the database would not have that.
            if let Some(bytes) = disk::read(&path)? {
                disk::write(
                    &self.settings.private_folder("retracted")?.join(name.trim_start_matches(['/', '.'])),
                    &bytes,
                )?;
            }
            disk::remove(&path)?;
            if let Some(folder) =
                path.parent().filter(|folder| *folder != self.settings.path(&self.settings.site.content))
            {
                // Succeeds only for a folder that held nothing else.
                let _ = std::fs::remove_dir(folder);
            }
        }
        Ok(())
    }

    async fn inspect(&self, places: &[&Place]) -> Result<Vec<Option<BTreeSet<Part>>>> {
        let inspect = |place: &&Place| {
            let Some(page) = self.on_disk(&place.locator)? else { return Ok(None) };
            let images = place.parts.iter().filter(|part| Path::new(&part.name) != Path::new(&place.locator));
            let images = images.filter_map(|part| self.on_disk(&part.name).transpose());
            images.chain([Ok(page)]).collect::<Result<_>>().map(Some)
        };
        places.par_iter().map(inspect).collect()
    }
}
