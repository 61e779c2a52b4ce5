//! The folder that a run writes in, and what is taken from it afterwards.

use std::collections::HashSet;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Run;
use crate::drafts;
use crate::pipeline::Site;
use crate::pipeline::authorship::Evidence;
use crate::pipeline::submit::{self, Offer, Receipt, Submission};

/// Not in the inbox, where `nightly` would take a draft that is half written.
pub(super) fn folder(site: &Site, run: &Run) -> PathBuf {
    site.settings.path(".copydesk/runs").join(format!("{}-{}", run.started_at.format("%Y%m%dT%H%M%SZ"), run.id))
}

pub(super) fn tray_folder(site: &Site, run: &Run) -> PathBuf {
    folder(site, run).with_extension("submitted")
}

pub(super) async fn hand_in(
    site: &Site,
    run: &Run,
    room: Option<u32>,
    review_reason: Option<&str>,
) -> Result<Vec<Receipt>> {
    let (folder, tray) = (folder(site, run), tray_folder(site, run));
    let (actor, evidence) = (format!("run {} of {}", run.id, run.task), Evidence::Run(run.id));
    let submission = Submission { review_reason, room, ..Submission::new(&actor, Some(&run.task), &evidence) };
    let read = |path: &PathBuf| {
        let draft = drafts::read_untrusted(if path.starts_with(&tray) { &tray } else { &folder }, path);
        Offer { file: path.display().to_string(), draft }
    };
    let litter = unlock(&folder);
    let mut files = drafts::find_untrusted(&tray)?;
    // An agent may both save a draft and hand it over.
    let digest = |path: &PathBuf| read(path).draft.ok().map(|draft| draft.sha256());
    let handed_over: HashSet<_> = files.iter().filter_map(digest).collect();
    let is_a_copy =
        |path: &PathBuf| !handed_over.is_empty() && digest(path).is_some_and(|it| handed_over.contains(&it));
    files.extend(drafts::find_untrusted(&folder)?.into_iter().filter(|path| !is_a_copy(path)));

    let mut receipts = Vec::new();
    submit::submit_files(site, submission, &files, read, |_, stored| {
        receipts.extend(stored);
        Ok(())
    })
    .await?;
    litter.iter().for_each(|path| drop(fs::remove_file(path)));
    // This fails unless the folder is empty, so whatever the agent wrote stays to be looked at.
    let _ = fs::remove_dir(&folder);
    Ok(receipts)
}

/// Makes the agent's folders readable again, and finds the links, pipes and sockets that a backup might stumble on.
fn unlock(folder: &Path) -> Vec<PathBuf> {
    let (mut folders, mut litter) = (vec![folder.to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        let _ = fs::set_permissions(&folder, Permissions::from_mode(0o700));
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            match entry.file_type() {
                Ok(kind) if kind.is_dir() => folders.push(entry.path()),
                Ok(kind) if kind.is_file() => {}
                _ => litter.push(entry.path()),
            }
        }
    }
    litter
}
