//! Adopts pages that are live already: unjudged, unchanged, and with no slot.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use rayon::prelude::*;
use serde::Serialize;

use super::progress::Watcher;
use super::review::Person;
use super::{Site, chunk};
use crate::domain::article::Draft;
use crate::domain::check::secrets;
use crate::domain::delivery::{Page, Part, Place, digest};
use crate::domain::lifecycle::{Kind, State, Transition};
use crate::domain::page::{Adopted, Layout};
use crate::domain::stop::Stop;
use crate::drafts;
use crate::publish::{FOLDER, disk};
use crate::store::column::column;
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
    part: Part,
}

pub async fn import(site: &Site, paths: &[PathBuf], person: Person<'_>, watcher: &dyn Watcher) -> Result<Vec<Import>> {
    if site.outlets().iter().all(|outlet| outlet.name != FOLDER) {
        bail!(Stop::Usage("`import` adopts the files of a folder destination, and this site has none".into()));
    }
    let files = drafts::find(paths)?;
    watcher.stage("importing", files.len());
    let layout = Layout { timezone: site.calendar.0, ..site.settings.site.layout(&site.settings.markup) };
    let mut known: HashMap<_, _> = pages::locators(&mut *site.conn().await?, FOLDER).await?.into_iter().collect();
    let mut imports = Vec::new();
    for group in files.chunks(chunk::ROWS as usize) {
        let mut results: Vec<_> = group.par_iter().map(|path| read(site, &layout, &known, path)).collect();
        let mut seen = HashSet::new();
        let mut found: Vec<_> =
            results.iter_mut().flatten().filter(|found| seen.insert(found.part.name.clone())).collect();
        store(site, &mut found, person).await?;
        known.extend(found.iter().map(|found| (found.part.name.clone(), found.draft.article.slug.clone())));
        let adopted = |found: Found| Imported::Adopted {
            slug: found.draft.article.slug,
            url: site.settings.absolute(&found.adopted.url_path),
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
    let article =
        drafts::read_article(path).map_err(|invalid| refused(format!("{}; {}", invalid.message, invalid.help)))?;
    let bytes = disk::read(path).map_err(|error| refused(format!("{error:#}")))?.unwrap_or_default();
    let (adopted, now) = (layout.adopt(&article, &file), site.clock.now());
    if !adopted.is_live
        || adopted.published.is_some_and(|date| date > now)
        || adopted.expires.is_some_and(|date| date <= now)
    {
        return Err(Imported::Skipped { reason: "it is a draft, is not due yet, or has expired".into() });
    }
    let draft = Draft { article, images: Vec::new() };
    Ok(Found { sha256: hex::encode(draft.sha256()), draft, adopted, part: Part::new(&file, &bytes) })
}

async fn store(site: &Site, found: &mut [&mut Found], person: Person<'_>) -> Result<()> {
    let mut turn = site.turn().await?;
    let now = turn.now;
    let rivals = standings::of_slugs(&mut turn, &column(found, |found| found.draft.article.slug.as_str())).await?;
    let (yielding, firm): (Vec<_>, Vec<_>) =
        rivals.iter().partition(|rival| rival.state.is_pending() && !rival.in_delivery);
    let mut taken: HashSet<_> = firm.iter().map(|rival| rival.slug.clone()).collect();
    // An archive may use one name in two years or two sections. The URL stays; only copydesk's name for it differs.
    for found in found.iter_mut() {
        if !taken.insert(found.draft.article.slug.clone()) {
            found.draft.article.slug += &format!("-{:.6}", digest(&found.part.name));
        }
    }

    let new = column(found, |found| NewRevision {
        draft: &found.draft,
        sha256: &found.sha256,
        title: secrets::blank(&found.draft.article.title.value).into_owned(),
        file: &found.part.name,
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

    let page = |(Found { draft, adopted, part, .. }, id): (&Found, i64)| Page {
        slug: draft.article.slug.clone(),
        destination: FOLDER.into(),
        place: Place { locator: part.name.clone(), url: adopted.url_path.clone(), parts: [part.clone()].into() },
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
