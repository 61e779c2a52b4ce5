//! What the command line, the desk and MCP show, as data.

pub mod article;
pub mod evidence;
pub mod outgoing;
pub mod overview;
pub mod status;

use anyhow::Result;

use crate::domain::lifecycle::{Standing, State};
use crate::pipeline::Site;
use crate::store::standings;

/// Up to `limit` revisions in any of `states` that are older than the revision `before`, newest first.
pub async fn list(site: &Site, states: &[State], before: i64, limit: i64) -> Result<Vec<Standing>> {
    standings::newest(&mut *site.conn().await?, states, before, limit).await
}

/// Where these revisions stand now, oldest first.
pub async fn standings_of(site: &Site, revisions: &[i64]) -> Result<Vec<Standing>> {
    standings::of_revisions(&mut *site.conn().await?, revisions).await
}
