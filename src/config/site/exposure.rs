//! The ways in which something unchecked or private could reach the web.

use std::path::{Component, Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, bail};

use super::found::Found;
use super::{SiteSettings, slashed};
use crate::config::destinations::Destination;
use crate::config::{FILE_NAME, PRIVATE_FOLDER, Settings};
use crate::domain::page::Generator;

impl SiteSettings {
    /// Each way in which the generator would render, or git would push, what must stay here, with the repair.
    pub fn exposure(&self, settings: &Settings) -> Result<Vec<String>> {
        let root = &settings.root;
        let found = self.found(root)?;
        let unpushed = [&*self.inbox, &self.quarantine, Path::new(PRIVATE_FOLDER)];
        let mut faults = Vec::new();
        if found.generator != self.generator {
            let (name, value) = (found.generator, found.generator.to_string().to_lowercase());
            faults.push(format!(
                "this site is built with {name}, which would run template syntax in articles; add `generator = \"{value}\"` \
                 under [site], or move {FILE_NAME} away and run `copydesk init`"
            ));
        }
        for path in unpushed.into_iter().chain([&*self.facts, Path::new(FILE_NAME)]) {
            faults.extend(self.rendering(root, &found, path));
        }
        let facts = resolved(root, &self.facts);
        for written in [&self.inbox, &self.quarantine] {
            let place = resolved(root, written);
            if place.starts_with(&facts) || facts.starts_with(&place) {
                let (facts, written) = (self.facts.display(), written.display());
                faults.push(format!(
                    "{facts} and {written} overlap, so an agent could write its own evidence; part them, in [site]"
                ));
            }
        }
        if is_deployed_by_git(settings, &found) {
            for folder in unpushed {
                faults.extend(pushing(root, folder)?);
            }
        }
        Ok(faults)
    }

    /// Whether the generator would copy, or git would push, a file that was written at `path`.
    pub fn would_expose(&self, settings: &Settings, path: &Path) -> Result<bool> {
        let (root, found) = (&settings.root, self.found(&settings.root)?);
        let (top, place) = (resolved(root, Path::new("")), resolved(root, path));
        let path = place.strip_prefix(top).unwrap_or(&place);
        Ok(self.rendering(root, &found, path).is_some()
            || is_deployed_by_git(settings, &found) && pushing(root, path)?.is_some())
    }

    fn found(&self, root: &Path) -> Result<Found> {
        match self.generator {
            Generator::None => Found::recognise(root),
            named => Found::read(root, named),
        }
    }

    fn rendering(&self, root: &Path, found: &Found, path: &Path) -> Option<String> {
        let (name, place) = (slashed(path), resolved(root, path));
        let reads_all_its_source = matches!(found.generator, Generator::Hugo | Generator::Astro);
        let read =
            found.also_reads.iter().chain(&found.static_folder).chain(reads_all_its_source.then_some(&found.source));
        let read =
            read.map(Path::new).filter(|folder| found.generator != Generator::Jekyll || *folder != &found.source);
        // A site's settings are no page, so they may lie in a content folder that is the site's root.
        let content = (name != FILE_NAME).then_some(&*self.content);
        if let Some(folder) = read.chain(content).find(|folder| place.starts_with(resolved(root, folder))) {
            return Some(format!("{name} lies in {}/, which gets published; move it out, in [site]", folder.display()));
        }
        let within = place.strip_prefix(resolved(root, Path::new(&found.source))).ok()?;
        let is_excluded = |path: &Path| {
            let folders = found.excluded.iter().map(|rule| rule.trim_end_matches(['*', '/']).trim_start_matches('/'));
            folders.filter(|folder| !folder.is_empty()).any(|folder| path.starts_with(slashed(Path::new(folder))))
        };
        let is_hidden = within.iter().any(|part| part.to_string_lossy().starts_with(['_', '.']));
        match found.generator {
            Generator::Jekyll if !is_hidden && !is_excluded(within) => {
                let config = found.config_file.as_deref().unwrap_or(Path::new("_config.yml")).display();
                Some(format!(
                    "Jekyll would publish {name}; add `{}` to the `exclude` list in {config}",
                    within.display()
                ))
            }
            Generator::Eleventy if name != FILE_NAME && !is_excluded(Path::new(&name)) => {
                Some(format!("Eleventy would publish {name}; add the line `{name}/` to .eleventyignore"))
            }
            _ => None,
        }
    }
}

fn is_deployed_by_git(settings: &Settings, found: &Found) -> bool {
    let deploys = |to: &Destination| matches!(to, Destination::Folder(folder) if folder.deploy.is_some());
    let in_repository = settings.root.ancestors().any(|folder| folder.join(".git").exists());
    in_repository && (found.generator != Generator::None || settings.destinations.iter().any(deploys))
}

/// Where a path really leads, whether or not its last parts exist yet.
fn resolved(root: &Path, path: &Path) -> PathBuf {
    root.join(path).components().fold(PathBuf::new(), |mut place, part| {
        if part == Component::ParentDir {
            place.pop();
        } else {
            place.push(part);
        }
        place.canonicalize().unwrap_or(place)
    })
}

fn pushing(root: &Path, folder: &Path) -> Result<Option<String>> {
    let (name, place) = (slashed(folder), resolved(root, folder));
    let top = root.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(root);
    if !place.starts_with(resolved(top, Path::new(""))) {
        return Ok(None);
    }
    // The slash says that it is a folder, which git cannot know before it exists.
    let inside = format!("{}/", place.display());
    if !git(root, &["check-ignore", "--quiet", "--no-index", "--", &inside])?.status.success() {
        return Ok(Some(format!("git would push {name}; add the line `/{name}/` to .gitignore")));
    }
    let is_tracked = !git(root, &["ls-files", "--", &inside])?.stdout.is_empty();
    Ok(is_tracked.then(|| format!("git tracks files in {name}; run `git rm -r --cached {name}`")))
}

fn git(root: &Path, arguments: &[&str]) -> Result<Output> {
    let output = Command::new("git").current_dir(root).args(arguments).output();
    let output = output.context("the site is in a git repository, but git cannot be run to ask what it ignores")?;
    if !matches!(output.status.code(), Some(0 | 1)) {
        bail!("cannot ask git what it ignores: {}", String::from_utf8_lossy(&output.stderr).trim());
    }
    Ok(output)
}
