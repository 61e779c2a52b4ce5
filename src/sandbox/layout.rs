//! The files that a sandbox shows, each at its own path and read-only, and those that it hides.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

/// The kernel's own limit on links in one path.
const MAX_LINKS: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq)]
enum Mount {
    Shown,
    Link(PathBuf),
    /// An empty folder that can be written to, and that is gone after the run.
    Scratch,
    /// Empty, but for what is shown deeper inside it.
    Covered,
    /// Empty, and nothing inside it can be shown.
    Sealed,
}

/// Why a path cannot be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unshowable {
    #[error("does not exist; correct it or remove it")]
    Missing,
    #[error("no agent may see; remove it")]
    Sealed,
    #[error("is hidden as a whole; list the files or folders inside it that the agent needs")]
    Covered,
}

/// By real path. The deepest mount above a file decides whether it is seen, so the order of the calls does not.
#[derive(Debug, Default)]
pub struct Layout(BTreeMap<PathBuf, Mount>);

impl Layout {
    pub fn scratch(&mut self, path: &Path) {
        self.hide(path, Mount::Scratch);
    }

    pub fn cover(&mut self, path: &Path) {
        self.hide(path, Mount::Covered);
    }

    pub fn seal(&mut self, path: &Path) {
        self.hide(path, Mount::Sealed);
    }

    /// The first word about a path stands.
    fn hide(&mut self, path: &Path, how: Mount) {
        if let Some(real) = path.canonicalize().ok().filter(|real| real.parent().is_some()) {
            self.0.entry(real).or_insert(how);
        }
    }

    /// Shows the absolute `path`, with every link on the way to it, and gives its real path.
    pub fn show(&mut self, path: &Path) -> Result<PathBuf, Unshowable> {
        let (links, real) = trace(path).ok_or(Unshowable::Missing)?;
        if self.is_sealed(&real) {
            return Err(Unshowable::Sealed);
        }
        if *self.0.entry(real.clone()).or_insert(Mount::Shown) != Mount::Shown {
            return Err(Unshowable::Covered);
        }
        self.0.extend(links.into_iter().map(|(link, target)| (link, Mount::Link(target))));
        Ok(real)
    }

    pub fn is_sealed(&self, real: &Path) -> bool {
        real.ancestors().any(|above| self.0.get(above) == Some(&Mount::Sealed))
    }

    /// Whether the host's own file is at this real path.
    pub fn shows(&self, real: &Path) -> bool {
        self.deciding(real) == Some(&Mount::Shown)
    }

    fn deciding(&self, path: &Path) -> Option<&Mount> {
        path.ancestors().find_map(|above| self.0.get(above))
    }

    /// bubblewrap's arguments: those that lay the files out, and those that afterwards make the empty folders read-only.
    ///
    /// The folders in `present` exist inside, even if they are empty.
    pub fn arguments(&self, present: &[&Path]) -> (Vec<OsString>, Vec<OsString>) {
        let (mut first, mut last) = (Vec::new(), Vec::new());
        let words = |flags: &[&str], paths: &[&Path]| -> Vec<OsString> {
            flags.iter().map(Into::into).chain(paths.iter().map(Into::into)).collect()
        };
        // A folder sorts before what is inside it.
        for (path, mount) in &self.0 {
            let above = path.parent().and_then(|parent| self.deciding(parent));
            let is_there = above == Some(&Mount::Shown);
            let is_needed = match mount {
                Mount::Shown | Mount::Link(_) => !is_there,
                Mount::Scratch => true,
                Mount::Covered | Mount::Sealed => is_there || present.contains(&path.as_path()),
            };
            if !is_needed {
                continue;
            }
            // The folders on the way that bubblewrap made by itself would be closed to `nobody`. Those in a scratch
            // folder are writable, so that a program whose settings are shown can keep its state beside them.
            if !is_there {
                let mode = if above == Some(&Mount::Scratch) { "0777" } else { "0755" };
                first
                    .extend(path.parent().into_iter().flat_map(|parent| words(&["--perms", mode, "--dir"], &[parent])));
            }
            first.extend(match mount {
                Mount::Shown => words(&["--ro-bind"], &[path, path]),
                Mount::Link(target) => words(&["--symlink"], &[target, path]),
                Mount::Scratch => words(&["--perms", "1777", "--tmpfs"], &[path]),
                _ if path.is_dir() => {
                    last.extend(words(&["--remount-ro"], &[path]));
                    words(&["--tmpfs"], &[path])
                }
                _ => words(&["--ro-bind", "/dev/null"], &[path]),
            });
        }
        (first, last)
    }
}

/// Each link on the way to the absolute `path`, with its target as written, and the real path at the end.
pub fn trace(path: &Path) -> Option<(Vec<(PathBuf, PathBuf)>, PathBuf)> {
    fn walk(real: &mut PathBuf, path: &Path, links: &mut Vec<(PathBuf, PathBuf)>) -> Option<()> {
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir => drop(real.pop()),
                _ => real.push(component),
            }
            if real.symlink_metadata().ok()?.is_symlink() {
                let target = real.read_link().ok().filter(|_| links.len() < MAX_LINKS)?;
                links.push((real.clone(), target.clone()));
                real.pop();
                walk(real, &target, links)?;
            }
        }
        Some(())
    }
    let (mut links, mut real) = (Vec::new(), PathBuf::new());
    walk(&mut real, path, &mut links)?;
    Some((links, real))
}
