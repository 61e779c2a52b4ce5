//! Running the binary as somebody who is not root.

use std::os::unix::fs::lchown;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use tokio::process::Command;

use super::{BINARY, postgres};

const NOBODY: u32 = 65534;

/// `nobody` where the tests run as root, else whoever runs them.
#[derive(Clone, Copy)]
pub struct Ordinary(Option<u32>);

impl Ordinary {
    /// Gives the account `folder` and all that is in it.
    pub fn owning(folder: &Path) -> Self {
        let id = rustix::process::geteuid().is_root().then_some(NOBODY);
        walkdir::WalkDir::new(folder).into_iter().for_each(|entry| lchown(entry.unwrap().path(), id, id).unwrap());
        Self(id)
    }

    /// Like [`super::copydesk`].
    pub fn copydesk(self, folder: &Path, arguments: &[&str]) -> Command {
        let mut command = super::command_in(folder, binary_for_anyone(), arguments);
        if let Some(id) = self.0 {
            command.uid(id).gid(id).env("HOME", folder);
        }
        command
    }
}

/// The checkout may lie where only its owner can go.
pub fn binary_for_anyone() -> &'static Path {
    static COPY: OnceLock<PathBuf> = OnceLock::new();
    COPY.get_or_init(|| {
        let copy = postgres::shared().folder.join("copydesk");
        // By another process, so that no child of ours inherits the file open for writing.
        assert!(std::process::Command::new("cp").arg(BINARY).arg(&copy).status().unwrap().success());
        copy
    })
}
