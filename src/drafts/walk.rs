//! Which files in a folder are drafts.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::domain::page::{is_markdown, is_page};
use crate::domain::stop::Stop;

/// The Markdown files in and under `paths`, sorted. A file that is named outright may have any extension.
pub fn find(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    find_named(paths, is_markdown)
}

/// The same, with the other pages that a content folder may hold.
pub fn find_pages(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    find_named(paths, is_page)
}

fn find_named(paths: &[PathBuf], is_wanted: fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        let metadata = path.metadata().map_err(|error| match error.kind() {
            ErrorKind::NotFound => Stop::Usage(format!("{} does not exist", path.display())),
            _ => Stop::Usage(format!("cannot read {}: {error}", path.display())),
        })?;
        if metadata.is_dir() {
            walk(path, Trust::Person, is_wanted, &mut found)
                .with_context(|| format!("cannot list {}", path.display()))?;
        } else if !name(path).ends_with(".report.txt") {
            found.push(path.clone());
        }
    }
    found.sort();
    found.dedup();
    Ok(found)
}

/// The drafts under a folder that an agent writes, sorted; none if there is no such folder.
///
/// Symbolic links and folders that cannot be listed are included, so that reading them reports them.
pub fn find_untrusted(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    if folder.exists() {
        walk(folder, Trust::Agent, is_markdown, &mut found)
            .with_context(|| format!("cannot list {}", folder.display()))?;
    }
    found.sort();
    Ok(found)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Trust {
    Person,
    Agent,
}

/// Never enters a linked folder. One that cannot be listed is passed on, so it stops no batch and is not missed.
fn walk(root: &Path, trust: Trust, is_wanted: fn(&Path) -> bool, found: &mut Vec<PathBuf>) -> std::io::Result<()> {
    let mut folders = vec![root.to_owned()];
    while let Some(folder) = folders.pop() {
        let entries = match folder.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>) {
            Ok(entries) => entries,
            Err(error) if folder == root => return Err(error),
            Err(_) => {
                found.push(folder);
                continue;
            }
        };
        for entry in entries {
            let path = entry.path();
            match entry.file_type() {
                _ if is_leftover(&name(&path)) => {}
                Ok(kind) if kind.is_dir() => folders.push(path),
                Ok(kind) if kind.is_symlink() && trust == Trust::Agent => found.push(path),
                _ if is_wanted(&path) && !is_a_sections_own(&path) => found.push(path),
                _ => {}
            }
        }
    }
    Ok(())
}

fn name(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

/// Hidden files, and what editors, archivers and package managers leave behind.
fn is_leftover(name: &str) -> bool {
    name.starts_with(['.', '~', '#']) || matches!(name, "__MACOSX" | "node_modules")
}

/// `_index.md` and `_index.es.md` describe a section of a Hugo site.
fn is_a_sections_own(path: &Path) -> bool {
    name(path).starts_with("_index.")
}
