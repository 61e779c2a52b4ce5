//! Exactly what a revision would put where.

use anyhow::Result;

use crate::domain::article::{Draft, Image};
use crate::domain::check::secrets;
use crate::domain::lifecycle::{Standing, State};
use crate::pipeline::Site;
use crate::pipeline::delivery::preview;
use crate::publish::Preview;
use crate::store::{revisions, standings};

pub struct Outgoing {
    pub draft: Draft,
    /// The text of the revision before it.
    pub previous_text: Option<String>,
    /// For each destination, with secrets blanked. None once the revision is no longer in flight.
    pub previews: Vec<Preview>,
}

pub async fn outgoing(site: &Site, standing: &Standing) -> Result<Outgoing> {
    let is_going = standing.state.is_pending() && standing.state != State::Quarantined;
    let mut previews = if is_going { preview(site, standing).await? } else { Vec::new() };
    for preview in &mut previews {
        preview.text = secrets::blank(&preview.text).into_owned();
    }
    let mut conn = site.conn().await?;
    let draft = revisions::drafts(&mut conn, &[standing.revision]).await?.remove(0);
    let previous = revisions::articles(&mut conn, standing.previous.as_slice()).await?.pop();
    Ok(Outgoing { draft, previous_text: previous.map(|article| article.text), previews })
}

/// One of a revision's images, by its place among them.
pub async fn image(site: &Site, slug: &str, revision: i64, index: usize) -> Result<Option<Image>> {
    let mut conn = site.conn().await?;
    if !standings::of_revisions(&mut conn, &[revision]).await?.iter().any(|standing| standing.slug == slug) {
        return Ok(None);
    }
    Ok(revisions::drafts(&mut conn, &[revision]).await?.remove(0).images.into_iter().nth(index))
}
