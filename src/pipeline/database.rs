//! Looking after the database itself.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use anyhow::Result;

use super::{Server, Site};
use crate::config::Settings;
use crate::store::backup;
use crate::store::cluster::Cluster;
use crate::store::database::Database;

/// Stops the private cluster, and says whether it was running.
pub async fn stop(settings: Settings) -> Result<bool> {
    Cluster::of(&Arc::new(settings)).stop().await
}

pub async fn back_up(site: &Site, file: &Path) -> Result<()> {
    backup::back_up(&site.database, file).await
}

/// Loads a backup into an empty database. The site is frozen until `reconcile` is clean.
pub async fn restore(settings: Settings, file: &Path, actor: &str) -> Result<()> {
    backup::restore(&Database::unmigrated(Server::of(&Arc::new(settings))?).await?, file, actor).await
}

/// `psql`, pointed at the site's database.
pub fn shell(site: &Site) -> Result<Command> {
    backup::client(&site.database, "psql")
}
