//! Writes files so that a crash leaves the old one or the new one, never a part.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;

use crate::domain::article::Article;
use crate::domain::delivery::digest;

/// Past this many files, one sync of the file system is cheaper than a sync of each.
const SYNCED_ONE_BY_ONE: usize = 16;

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_all(&[(path.to_owned(), bytes)]).remove(0)
}

/// Writes each file atomically and durably, in order, and answers for each.
pub fn write_all(files: &[(PathBuf, &[u8])]) -> Vec<Result<()>> {
    let one_by_one = files.len() <= SYNCED_ONE_BY_ONE;
    let mut results: Vec<_> = files.par_iter().map(|(path, bytes)| stage(path, bytes, one_by_one)).collect();
    let folders: BTreeSet<_> = files.iter().filter_map(|(path, _)| path.parent()).collect();
    let mut step = |step: &mut dyn FnMut(&Path) -> io::Result<()>| {
        for (result, (path, _)) in results.iter_mut().zip(files).filter(|(result, _)| result.is_ok()) {
            *result = step(path);
        }
    };
    let repeat = |outcome: &io::Result<()>| {
        outcome.as_ref().map_err(|error| io::Error::new(error.kind(), error.to_string())).copied()
    };

    if !one_by_one {
        let synced = sync_file_systems(&folders);
        step(&mut |_| repeat(&synced));
    }
    step(&mut |path| fs::rename(staged(path), path));
    let synced = if one_by_one { sync_with_ancestors(&folders) } else { sync_file_systems(&folders) };
    step(&mut |_| repeat(&synced));

    let answer = |(result, (path, _)): (io::Result<()>, &(PathBuf, _))| {
        result
            .inspect_err(|_| drop(fs::remove_file(staged(path))))
            .with_context(|| format!("cannot write {}", path.display()))
    };
    results.into_iter().zip(files).map(answer).collect()
}

/// Removes a file durably, with whatever a crash left of a write to it. A missing file is no error.
pub fn remove(path: &Path) -> Result<()> {
    for path in [&staged(path), path] {
        match fs::remove_file(path) {
            Ok(()) => sync_with_ancestors(&path.parent().into_iter().collect())?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error).with_context(|| format!("cannot remove {}", path.display())),
        }
    }
    Ok(())
}

/// A file's bytes, or `None` if there is none.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// The page in a file, or `None` if there is no file or it does not parse.
pub fn read_page(path: &Path, slug: &str) -> Result<Option<Article>> {
    Ok(read(path)?.and_then(|bytes| Article::parse(&encoding_rs::UTF_8.decode(&bytes).0, slug).ok()))
}

/// Hidden from generators by its dot, and the same name each time, so that the next attempt clears it away.
fn staged(path: &Path) -> PathBuf {
    // A digest, since the file's own name may be as long as a name can be.
    path.with_file_name(format!(".{:.24}.part", digest(path.file_name().unwrap_or_default().as_encoded_bytes())))
}

fn stage(path: &Path, bytes: &[u8], sync: bool) -> io::Result<()> {
    let staged = staged(path);
    let mut file = match (File::create_new(&staged), path.parent()) {
        (Err(_), Some(folder)) => {
            fs::create_dir_all(folder)?;
            let _ = fs::remove_file(&staged);
            File::create_new(&staged)?
        }
        (created, _) => created?,
    };
    file.write_all(bytes)?;
    if sync { file.sync_all() } else { Ok(()) }
}

fn sync_file_systems(folders: &BTreeSet<&Path>) -> io::Result<()> {
    let mut devices = BTreeSet::new();
    for folder in folders.iter().filter_map(|folder| File::open(folder).ok()) {
        if devices.insert(rustix::fs::fstat(&folder)?.st_dev) {
            rustix::fs::syncfs(&folder)?;
        }
    }
    Ok(())
}

/// A folder may be new itself, and then its name lives in the folder above.
fn sync_with_ancestors(folders: &BTreeSet<&Path>) -> io::Result<()> {
    let all: BTreeSet<_> = folders.iter().flat_map(|folder| folder.ancestors().take(3)).collect();
    all.into_iter().filter_map(|folder| File::open(folder).ok()).try_for_each(|folder| folder.sync_all())
}
