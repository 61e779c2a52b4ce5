//! `serve` follows its settings: a cap that was lowered, or a grant's new risk, counts from the next request.

use std::os::unix::fs::MetadataExt;

use anyhow::Result;

use super::Gateway;
use crate::config::FILE_NAME;
use crate::pipeline::Site;

/// Tells one state of the settings' file from another, for far less than reading it costs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Edition(Option<(u64, u64, i64, i64)>);

impl Edition {
    pub fn of(site: &Site) -> Self {
        let file = site.settings.path(FILE_NAME).metadata().ok();
        Self(file.map(|file| (file.ino(), file.len(), file.ctime(), file.ctime_nsec())))
    }
}

impl Gateway {
    /// The gateway under the settings as they are now. A run keeps those that it began with.
    pub fn current(&self) -> Result<Self> {
        if self.run.is_some() {
            return Ok(self.clone());
        }
        let mut successor = self.successor.lock().expect("no holder panics");
        let (newest, edition) = (successor.as_ref().unwrap_or(self), Edition::of(&self.site));
        if edition == newest.edition {
            return Ok(newest.clone());
        }
        let next = Self::after(Some(newest), &self.site.reloaded()?, edition, None, self.keys)?;
        Ok(successor.insert(next).clone())
    }

    pub(super) fn newest(&self) -> Self {
        self.successor.lock().expect("no holder panics").as_ref().unwrap_or(self).clone()
    }
}
