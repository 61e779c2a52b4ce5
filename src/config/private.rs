//! `.copydesk/`, the folder that only this account can read.

use std::fs::{DirBuilder, File};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{PRIVATE_FOLDER, Settings};

impl Settings {
    /// Waits for, and returns, a lock that the processes on this host share. It ends when the file is dropped, and no
    /// child inherits it.
    pub fn lock_file(&self, name: &str) -> Result<File> {
        let path = self.private_folder("locks")?.join(name);
        let lock = File::create(&path).and_then(|file| file.lock().map(|()| file));
        lock.with_context(|| format!("cannot lock {}", path.display()))
    }

    /// A folder under `.copydesk/` that only this account can read, made if need be.
    pub fn private_folder(&self, name: &str) -> Result<PathBuf> {
        let private = self.path(PRIVATE_FOLDER);
        // Root's database runs as another account, which must pass through to its own folder.
        let mode = if rustix::process::geteuid().is_root() { 0o711 } else { 0o700 };
        let folder = private.join(name);
        let create = |folder: &Path, mode| DirBuilder::new().recursive(true).mode(mode).create(folder);
        let ignore = private.join(".gitignore");
        create(&private, mode)
            .and_then(|()| create(&folder, 0o700))
            // However the site was set up, git must never take the password or a draft with a secret.
            .and_then(|()| if ignore.exists() { Ok(()) } else { std::fs::write(&ignore, "*\n") })
            .with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(folder)
    }
}
