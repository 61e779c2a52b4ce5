//! Opens files that someone else may have prepared: no waiting on a pipe, no reading without bound.

use std::fs::File;
use std::io::Read;
use std::path::{Component, Path};

use rustix::fs::{AtFlags, FileType, Mode, OFlags};
use rustix::io::Errno;

/// Reads as the end of a sentence about the file.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("does not exist")]
    Missing,
    #[error("is reached through a symbolic link, which is not followed here")]
    Link,
    #[error("lies outside its folder")]
    Outside,
    #[error("is hidden, and such files are not read")]
    Hidden,
    #[error("is not a regular file")]
    NotRegular,
    #[error("is over the limit of {} MB", .0 >> 20)]
    TooLarge(usize),
    #[error("cannot be read: {0}")]
    Io(#[from] std::io::Error),
}

impl From<Errno> for Refusal {
    fn from(errno: Errno) -> Self {
        match errno {
            Errno::NOENT | Errno::NOTDIR | Errno::NAMETOOLONG => Self::Missing,
            Errno::NXIO => Self::NotRegular,
            errno => Self::Io(errno.into()),
        }
    }
}

/// Without `NONBLOCK`, opening a named pipe waits for a writer.
const READING: OFlags = OFlags::RDONLY.union(OFlags::NONBLOCK).union(OFlags::NOCTTY).union(OFlags::CLOEXEC);

/// Opens a path that a person chose, symbolic links and all.
pub fn named(path: &Path) -> Result<File, Refusal> {
    Ok(rustix::fs::open(path, READING, Mode::empty())?.into())
}

/// Opens `relative` one name at a time, each from the last one's descriptor, so no link can be swapped in.
pub fn beneath(folder: &Path, relative: &Path) -> Result<File, Refusal> {
    let mut opened = named(folder)?;
    for component in relative.components().filter(|component| *component != Component::CurDir) {
        let Component::Normal(name) = component else { return Err(Refusal::Outside) };
        opened = match rustix::fs::openat(&opened, name, READING | OFlags::NOFOLLOW, Mode::empty()) {
            Ok(next) => next.into(),
            // Systems disagree on the error that `NOFOLLOW` gives.
            Err(errno) => {
                let entry = rustix::fs::statat(&opened, name, AtFlags::SYMLINK_NOFOLLOW);
                let is_link = entry.is_ok_and(|entry| FileType::from_raw_mode(entry.st_mode).is_symlink());
                return Err(if is_link { Refusal::Link } else { errno.into() });
            }
        };
    }
    Ok(opened)
}

/// The bytes of a regular file of at most `limit` bytes, even one that grows while it is read.
pub fn contents(file: File, limit: usize) -> Result<Vec<u8>, Refusal> {
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(Refusal::NotRegular);
    }
    if metadata.len() > limit as u64 {
        return Err(Refusal::TooLarge(limit));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    file.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit { Err(Refusal::TooLarge(limit)) } else { Ok(bytes) }
}
