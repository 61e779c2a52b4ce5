//! The addresses of a site's other pages, which no article may take.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use walkdir::{DirEntry, WalkDir};

use super::disk;
use crate::config::Settings;
use crate::config::site::found::Found;
use crate::domain::page::{Generator, bare, is_page, is_template};

/// What has each address.
pub struct Neighbours(HashMap<String, String>);

impl Neighbours {
    pub fn of(settings: &Settings) -> Result<Self> {
        let base = settings.base_url().map(String::from).unwrap_or_default();
        let listed = settings.sitemap.extra_urls.iter().map(|url| bare(url.strip_prefix(&base).unwrap_or(url)));
        let mut owners: HashMap<_, _> = listed.map(|address| (address, "a page in `extra_urls`".to_owned())).collect();

        let site = &settings.site;
        let source = settings.path(Found::read(&settings.root, site.generator)?.source);
        let source = match site.generator {
            Generator::None => return Ok(Self(owners)),
            Generator::Astro => source.join("pages"),
            _ => source,
        };
        let ours = [&site.content, &site.inbox, &site.quarantine, &site.facts].map(|folder| settings.path(folder));
        let may_hold_pages = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_aside = name.starts_with(['.', '_']) || matches!(&*name, "node_modules" | "vendor" | "public");
            !entry.file_type().is_dir() || !(is_aside && entry.depth() > 0 || ours.iter().any(|it| it == entry.path()))
        };
        for entry in WalkDir::new(&source).into_iter().filter_entry(may_hold_pages).flatten() {
            let file = entry.path();
            if entry.file_type().is_file() && (is_page(file) || is_template(file)) {
                let by_name = file.strip_prefix(&source)?.with_extension("").display().to_string();
                let address = stated_address(file, site.generator)?.unwrap_or(by_name);
                owners.insert(bare(&address), file.strip_prefix(&settings.root).unwrap_or(file).display().to_string());
            }
        }
        Ok(Self(owners))
    }

    pub fn owner(&self, url_path: &str) -> Option<&str> {
        self.0.get(&bare(url_path)).map(String::as_str)
    }
}

fn stated_address(file: &Path, generator: Generator) -> Result<Option<String>> {
    let Some(key) = generator.conventions().url_key else { return Ok(None) };
    let page = disk::read_page(file, "page")?;
    Ok(page.and_then(|page| Some(page.front_matter.get(key)?.as_str()?.to_owned())))
}
