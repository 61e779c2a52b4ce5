//! Takes in what agents left in `inbox/TASK/`. Nothing there is trusted, least of all a link.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustix::fs::AtFlags;

use super::Site;
use super::authorship::Evidence;
use super::progress::Watcher;
use super::submit::{Offer, Receipt, Submission, submit_files};
use crate::config::PRIVATE_FOLDER;
use crate::domain::article::Draft;
use crate::domain::page::{is_hidden, is_markdown};
use crate::drafts;

pub(super) const ACTOR: &str = "inbox";

/// What came in.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Intake {
    pub stored: usize,
    /// Why each file that is still there was turned away.
    pub turned_away: Vec<String>,
    /// Why each folder, or draft that lies in none, was not read at all.
    pub unread: Vec<String>,
}

/// One task's folder.
pub(super) struct Tray {
    pub task: String,
    folder: PathBuf,
    pub files: Vec<PathBuf>,
}

/// Each task's drafts, and a word about whatever lies where no task does.
pub(super) fn trays(site: &Site) -> Result<(Vec<Tray>, Vec<String>)> {
    let inbox = site.settings.path(&site.settings.site.inbox);
    let (mut trays, mut strays) = (Vec::new(), Vec::new());
    if !inbox.exists() {
        return Ok((trays, strays));
    }
    let entries = fs::read_dir(&inbox).and_then(|entries| entries.collect::<Result<Vec<_>, _>>());
    let mut entries = entries.with_context(|| format!("cannot list {}", inbox.display()))?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries.iter().filter(|entry| !is_hidden(&entry.file_name())) {
        let (task, folder) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        let shown = site.settings.site.inbox.join(&task);
        if entry.file_type()?.is_file() && !is_markdown(&folder) {
            continue;
        }
        let files = if entry.file_type()?.is_dir() {
            drafts::find_untrusted(&folder)
        } else {
            Err(anyhow::anyhow!("drafts go in a real folder named after their task"))
        };
        match files.and_then(|files| Ok(files.first().map(|_| site.settings.task(&task)).transpose().map(|_| files)?)) {
            Ok(files) if files.is_empty() => {}
            Ok(files) => trays.push(Tray { task, folder, files }),
            Err(error) => strays.push(format!("{}: {error:#}", shown.display())),
        }
    }
    Ok((trays, strays))
}

/// Stores every draft, and moves its file to `.copydesk/received/`. A file that is turned away stays where it is.
pub async fn collect(site: &Site, watcher: &dyn Watcher) -> Result<Intake> {
    let (trays, unread) = trays(site)?;
    let mut intake = Intake { unread, ..Intake::default() };
    watcher.stage("reading", trays.iter().map(|tray| tray.files.len()).sum());
    for tray in trays {
        site.settings.private_folder("received")?;
        let as_listed: HashMap<_, _> =
            tray.files.iter().map(|file| (file, fs::symlink_metadata(file).ok().map(version))).collect();
        let (mut remaining, mut images, mut stays) = (&tray.files[..], Vec::new(), false);
        let move_on = |offers: &[Offer], receipts: Vec<Receipt>| {
            let files = remaining.split_off(..offers.len()).unwrap_or_default();
            for ((file, offer), receipt) in files.iter().zip(offers).zip(tray.readdress(site, files, receipts)) {
                let (Ok(draft), Some(_)) = (&offer.draft, receipt.stored()) else {
                    intake.turned_away.extend(receipt.objection());
                    stays = true;
                    continue;
                };
                intake.stored += 1;
                images.extend(draft.images.iter().map(|image| file.with_file_name(&image.path)));
                // A file that was written to again since it was listed holds something that is not stored yet.
                if fs::symlink_metadata(file).ok().map(version) != as_listed[file] {
                    stays = true;
                } else if let Err(error) =
                    keep_copy(&site.settings.path(&offer.file), draft).and_then(|()| tray.discard(file))
                {
                    intake
                        .turned_away
                        .push(format!("{}: it is stored, but cannot be moved on: {error:#}", receipt.file));
                    stays = true;
                }
            }
            watcher.advanced(offers.len());
            Ok(())
        };
        let submission = Submission::new(ACTOR, Some(&tray.task), &Evidence::None);
        submit_files(site, submission, &tray.files, |file| tray.offer(file), move_on).await?;
        // A draft that stays may share an image with one that left.
        if !stays {
            images.iter().for_each(|image| drop(tray.discard(image)));
        }
    }
    Ok(intake)
}

impl Tray {
    pub fn offer(&self, file: &Path) -> Offer {
        let draft = drafts::read_untrusted(&self.folder, file);
        let name = draft
            .as_ref()
            .map(|draft| format!("{}{}.md", draft.article.slug, if draft.images.is_empty() { "" } else { "/index" }));
        Offer { file: format!("{PRIVATE_FOLDER}/received/{}/{}", self.task, name.unwrap_or_default()), draft }
    }

    /// Names each receipt by its file in the inbox, where a draft that was turned away still lies.
    pub fn readdress(&self, site: &Site, files: &[PathBuf], receipts: Vec<Receipt>) -> Vec<Receipt> {
        let shown = |file: &Path| file.strip_prefix(&site.settings.root).unwrap_or(file).display().to_string();
        receipts.into_iter().zip(files).map(|(receipt, file)| Receipt { file: shown(file), ..receipt }).collect()
    }

    /// Goes by descriptors, so a folder that has become a link since cannot point this at somebody else's file.
    fn discard(&self, file: &Path) -> Result<()> {
        let relative = file.strip_prefix(&self.folder)?;
        let (task_folder, inbox) = (Path::new(&self.task), self.folder.parent().context("the inbox is a folder")?);
        let parent = drafts::beneath(inbox, &task_folder.join(relative.parent().unwrap_or(Path::new(""))))?;
        Ok(rustix::fs::unlinkat(parent, relative.file_name().unwrap_or_default(), AtFlags::empty())?)
    }
}

fn version(metadata: Metadata) -> (u64, u64, i64, i64) {
    (metadata.ino(), metadata.len(), metadata.mtime(), metadata.mtime_nsec())
}

/// The database has the bytes. This copy is for `submit` to be given again, with evidence, so it is not synced.
fn keep_copy(path: &Path, draft: &Draft) -> Result<()> {
    if let Some(bundle) = path.parent().filter(|_| !draft.images.is_empty()) {
        // The last revision's files may stand where this one needs a folder.
        let _ = fs::remove_dir_all(bundle);
    }
    let images = draft.images.iter().map(|image| (path.with_file_name(&image.path), &image.bytes[..]));
    for (path, bytes) in images.chain([(path.to_owned(), draft.article.text.as_bytes())]) {
        let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, bytes));
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}
