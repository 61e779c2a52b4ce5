//! Adopts pages that are live already: unjudged, unchanged, and with no slot.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use rayon::prelude::*;
use serde::Serialize;
use walkdir::{DirEntry, WalkDir};

use super::progress::Watcher;
use super::review::Person;
use super::{Site, Turn, chunk, sitemap};
use crate::domain::article::Draft;
use crate::domain::check::secrets;
use crate::domain::delivery::{Page, Part, Place, digest};
use crate::domain::lifecycle::{Kind, State, Transition};
use crate::domain::page::{Adopted, Generator, Layout};
use crate::domain::stop::Stop;
use crate::drafts;
use crate::publish::FOLDER;
use crate::store::column::column;
use crate::store::history::Act;
use crate::store::revisions::NewRevision;
use crate::store::{history, pages, revisions, standings};

#[derive(Clone, Debug, Serialize)]
pub struct Import {
    pub path: String,
    #[serde(flatten)]
    pub result: Imported,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "result", rename_all = "lowercase")]
pub enum Imported {
    Adopted {
        slug: String,
        url: String,
    },
    Known {
        slug: String,
    },
    /// The generator builds no page from it.
    Skipped {
        reason: String,
    },
    Refused {
        reason: String,
    },
}

struct Found {
    draft: Draft,
    sha256: String,
    adopted: Adopted,
    file: String,
    /// The file, and under Hugo the rest of its bundle.
    parts: BTreeSet<Part>,
    /// The address that it had before a person moved its file, if that is another.
    moved_from: Option<String>,
}

pub async fn import(site: &Site, paths: &[PathBuf], person: Person<'_>, watcher: &dyn Watcher) -> Result<Vec<Import>> {
    if site.outlets().iter().all(|outlet| outlet.name != FOLDER) {
        bail!(Stop::Usage("`import` adopts the files of a folder destination, and this site has none".into()));
    }
    let files = drafts::find_pages(paths)?;
    if files.is_empty() {
        bail!(Stop::Usage("there are no Markdown files there".into()));
    }
    let forgotten = sitemap::forgotten(site).await?;
    watcher.stage("importing", files.len());
    let layout = site.settings.site.layout(&site.settings.markup);
    let mut known: HashMap<_, _> = pages::locators(&mut *site.conn().await?, FOLDER).await?.into_iter().collect();
    let mut imports = Vec::new();
    for group in files.chunks(chunk::ROWS as usize) {
        let mut results: Vec<_> = group.par_iter().map(|path| read(site, &layout, &known, path)).collect();
        let mut seen = HashSet::new();
        let mut found: Vec<_> = results.iter_mut().flatten().filter(|found| seen.insert(found.file.clone())).collect();
        store(site, &mut found, &forgotten, person).await?;
        known.extend(found.iter().map(|found| (found.file.clone(), found.draft.article.slug.clone())));
        let adopted = |found: Found| match (site.settings.absolute(&found.adopted.url_path), found.moved_from) {
            (url, None) => Imported::Adopted { slug: found.draft.article.slug, url },
            (url, Some(old)) => Imported::Refused {
                reason: format!(
                    "its page would move from /{old} to {url}; move the file back, or state that address in it"
                ),
            },
        };
        let answers = group.iter().zip(results);
        imports.extend(answers.map(|(path, result)| Import {
            path: path.display().to_string(),
            result: result.map_or_else(|other| other, adopted),
        }));
        watcher.advanced(group.len());
    }
    Ok(imports)
}

fn read(site: &Site, layout: &Layout, known: &HashMap<String, String>, path: &Path) -> Result<Found, Imported> {
    let refused = |reason: String| Imported::Refused { reason };
    let settings = &site.settings;
    let real = |path: &Path| path.canonicalize().map_err(|error| refused(format!("{}: {error}", path.display())));
    let content = real(&settings.path(&settings.site.content))?;
    let file = real(path)?.strip_prefix(&content).map(|inner| settings.site.content.join(inner)).map_err(|_| {
        refused(format!("it is not in {}, so it is not live; `copydesk submit` takes new articles", content.display()))
    })?;
    let file = file.strip_prefix(".").unwrap_or(&file).display().to_string();
    if let Some(slug) = known.get(&file) {
        return Err(Imported::Known { slug: slug.clone() });
    }
    let is_hugo = layout.generator == Generator::Hugo;
    let is_index = path.file_name().is_some_and(is_an_index);
    let inside = Path::new(&file)
        .ancestors()
        .skip(1 + usize::from(is_index))
        .take_while(|folder| folder.starts_with(&settings.site.content));
    if let Some(bundle) = inside.filter(|_| is_hugo).find(|folder| settings.path(folder).join("index.md").exists()) {
        return Err(Imported::Skipped {
            reason: format!("it is a resource of the bundle {}, and no page", bundle.display()),
        });
    }
    let article =
        drafts::read_article(path).map_err(|invalid| refused(format!("{}; {}", invalid.message, invalid.help)))?;
    let parts = parts(site, &file, is_hugo && is_index).map_err(|error| refused(format!("{error:#}")))?;
    let (adopted, now) = (layout.adopt(&article, &file), site.clock.now());
    if !adopted.is_live
        || adopted.published.is_some_and(|date| date > now)
        || adopted.expires.is_some_and(|date| date <= now)
    {
        return Err(Imported::Skipped { reason: "it is a draft, is not due yet, or has expired".into() });
    }
    let draft = Draft { article, images: Vec::new() };
    Ok(Found { sha256: hex::encode(draft.sha256()), draft, adopted, file, parts, moved_from: None })
}

fn is_an_index(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b"index.")
}

/// What goes when the page is retracted. Left behind, a bundle's other files would be built as pages of their own.
fn parts(site: &Site, file: &str, is_bundle: bool) -> Result<BTreeSet<Part>> {
    let mut files = vec![site.settings.path(file)];
    if let Some(folder) = files[0].parent().filter(|_| is_bundle) {
        let all: Vec<_> =
            WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file()).collect();
        // Translations share their bundle, so it stays for the others.
        if all.iter().filter(|entry| entry.depth() == 1 && is_an_index(entry.file_name())).count() == 1 {
            files = all.into_iter().map(DirEntry::into_path).collect();
        }
    }
    let part = |path: PathBuf| {
        Ok(Part::new(
            &path.strip_prefix(&site.settings.root).unwrap_or(&path).to_string_lossy(),
            &std::fs::read(&path)?,
        ))
    };
    files.into_iter().map(part).collect()
}

/// A live page whose file is gone, and a new file with its slug, are one page that a person has moved. Follows those, and
/// returns the rest.
async fn without_the_moved<'a>(
    site: &Site,
    turn: &mut Turn,
    found: &'a mut [&mut Found],
) -> Result<Vec<&'a mut Found>> {
    let slugs = column(found, |found| found.draft.article.slug.as_str());
    let live =
        standings::of_slugs(turn, &slugs).await?.into_iter().filter(|standing| standing.state == State::Published);
    let live: HashSet<_> = live.map(|standing| standing.slug).collect();
    let mut lost = pages::of_slugs(turn, &slugs).await?;
    lost.retain(|page| {
        page.destination == FOLDER && live.contains(&page.slug) && !site.settings.path(&page.place.locator).exists()
    });
    let mut rest = Vec::new();
    for found in found {
        match lost.iter().position(|page| page.slug == found.draft.article.slug).map(|index| lost.swap_remove(index)) {
            // Readers and the sitemap know it by the address that was confirmed.
            Some(page) if page.place.url != found.adopted.url_path => found.moved_from = Some(page.place.url),
            Some(page) => {
                let place = Place { locator: found.file.clone(), parts: found.parts.clone(), ..page.place };
                pages::believe(turn, &[Page { place, is_up: true, drift: None, accepted_drift: None, ..page }]).await?;
            }
            None => rest.push(&mut **found),
        }
    }
    Ok(rest)
}

async fn store(site: &Site, found: &mut [&mut Found], forgotten: &BTreeSet<String>, person: Person<'_>) -> Result<()> {
    let mut turn = site.turn().await?;
    let now = turn.now;
    let mut found = without_the_moved(site, &mut turn, found).await?;
    let found = &mut found[..];
    let rivals = standings::of_slugs(&mut turn, &column(found, |found| found.draft.article.slug.as_str())).await?;
    let (yielding, firm): (Vec<_>, Vec<_>) =
        rivals.iter().partition(|rival| rival.state.is_pending() && !rival.in_delivery);
    let mut taken: HashSet<_> = firm.iter().map(|rival| rival.slug.clone()).collect();
    // An archive may use one name in two years or two sections. The URL stays; only copydesk's name for it differs.
    for found in found.iter_mut() {
        if !taken.insert(found.draft.article.slug.clone()) {
            found.draft.article.slug += &format!("-{:.6}", digest(&found.file));
        }
    }

    let new = column(found, |found| NewRevision {
        draft: &found.draft,
        sha256: &found.sha256,
        title: secrets::blank(&found.draft.article.title.value).into_owned(),
        file: &found.file,
        kind: Kind::Import,
        previous: None,
        due_at: None,
        review_reason: None,
    });
    let ids = revisions::insert(&mut turn, &new, None, now).await?;
    let overtaken = yielding.iter().filter(|rival| firm.iter().all(|other| other.slug != rival.slug));
    let mut moves: Vec<_> = overtaken
        .map(|rival| rival.go(State::Replaced, Some("a live page was imported under its slug".into())))
        .collect();
    moves.extend(ids.iter().map(|id| Transition::entry(*id, Kind::Import, person.reason.map(str::to_owned))));
    history::append(&mut turn, &moves, person.name, now).await?;

    for Found { draft, adopted, .. } in found.iter().map(|found| &**found) {
        if let Some(published) =
            adopted.published.filter(|_| forgotten.contains(&site.settings.absolute(&adopted.url_path)))
        {
            let (slug, detail) = (Some(draft.article.slug.as_str()), Some(&*published.to_rfc3339()));
            history::log(
                &mut turn,
                Act { kind: "recover", slug, detail, actor: person.name, reason: person.reason },
                now,
            )
            .await?;
        }
    }

    let page = |(Found { draft, adopted, file, parts, .. }, id): (&Found, i64)| Page {
        slug: draft.article.slug.clone(),
        destination: FOLDER.into(),
        place: Place { locator: file.clone(), url: adopted.url_path.clone(), parts: parts.clone() },
        revision: Some(id),
        is_up: true,
        published_at: adopted.published,
        updated_at: adopted.updated.or(adopted.published),
        drift: None,
        accepted_drift: None,
    };
    pages::believe(&mut turn, &found.iter().map(|found| &**found).zip(ids).map(page).collect::<Vec<_>>()).await?;
    turn.commit().await
}
