//! Issues and checks tokens. Agents and people are different types, so that neither can pass for the other.

pub mod grants;

use std::time::Duration;

use anyhow::Result;
use chrono::{DateTime, TimeDelta, Utc};
use sha2::{Digest, Sha256};
use sqlx::{Connection, PgConnection};

use super::Site;
use crate::domain::stop::Stop;
use crate::store::history::{self, Act};
use crate::store::tokens as store;
pub use crate::store::tokens::{Kind, Terms, Token};

/// A new token, with the only copy of its secret.
pub struct Issued {
    pub token: Token,
    pub secret: String,
}

/// The bearer of a run's token or a task's standing token.
#[derive(Clone, Debug)]
pub struct Agent {
    pub token: i64,
    pub task: String,
    pub run: Option<i64>,
    pub grants: Vec<String>,
    pub destinations: Vec<String>,
}

/// The bearer of a person's token.
#[derive(Clone, Debug)]
pub struct Person {
    pub token: i64,
    pub name: String,
    pub grants: Vec<String>,
    pub destinations: Vec<String>,
}

impl Terms {
    /// With no grants, no destinations and no expiry.
    pub fn new(kind: Kind, holder: &str) -> Self {
        let holder = holder.trim().to_owned();
        Self { kind, holder, run_id: None, grants: Vec::new(), destinations: Vec::new(), expires_at: None }
    }

    pub fn lasting(self, term: Duration, now: DateTime<Utc>) -> Result<Self, Stop> {
        let end = TimeDelta::from_std(term).ok().and_then(|term| now.checked_add_signed(term));
        let end = end.ok_or_else(|| Stop::Usage(format!("{} is too long", humantime::format_duration(term))))?;
        Ok(Self { expires_at: Some(end), ..self })
    }
}

/// Issues a standing token for a task or a person.
pub async fn create(site: &Site, terms: &Terms, actor: &str) -> Result<Issued> {
    match terms.kind {
        Kind::Person if terms.holder.is_empty() => return Err(Stop::Usage("a person needs a name".into()).into()),
        Kind::Person => {}
        Kind::Agent | Kind::Run => {
            let exposure = grants::exposure_of_token(&site.settings, &terms.grants);
            let allowed = grants::rule_of_two(&terms.holder, site.settings.task(&terms.holder)?, &exposure);
            allowed.map_err(|denial| Stop::Refused(format!("with such a token {denial}")))?;
        }
    }
    let (mut conn, now) = (site.conn().await?, site.clock.now());
    let mut tx = conn.begin().await?;
    let issued = issue(&mut tx, terms, actor, now).await?;
    log(&mut tx, "token-create", &issued.token, actor, now).await?;
    tx.commit().await?;
    Ok(issued)
}

pub(super) async fn issue(conn: &mut PgConnection, terms: &Terms, actor: &str, now: DateTime<Utc>) -> Result<Issued> {
    let mut random = [0; 32];
    getrandom::fill(&mut random)?;
    // Tools that check a key's shape accept `sk-`, and the `secrets` check knows it.
    let secret = format!("sk-copydesk{}{}", terms.kind, hex::encode(random));
    Ok(Issued { token: store::insert(conn, &Sha256::digest(&secret), terms, actor, now).await?, secret })
}

pub async fn list(site: &Site) -> Result<Vec<Token>> {
    store::standing(&mut *site.conn().await?).await
}

/// The terms of the agents' standing tokens that are still valid.
pub async fn of_agents(site: &Site) -> Result<Vec<Terms>> {
    let is_valid =
        |token: &Token| token.revoked_at.is_none() && token.terms.expires_at.is_none_or(|end| end > site.clock.now());
    Ok(list(site)
        .await?
        .into_iter()
        .filter(is_valid)
        .map(|token| token.terms)
        .filter(|terms| terms.kind == Kind::Agent)
        .collect())
}

pub async fn revoke(site: &Site, id: i64, actor: &str) -> Result<Token> {
    let (mut conn, now) = (site.conn().await?, site.clock.now());
    let mut tx = conn.begin().await?;
    let token = store::revoke(&mut tx, id, now).await?;
    let token = token.ok_or_else(|| Stop::Usage(format!("there is no token {id}; see `copydesk token list`")))?;
    log(&mut tx, "token-revoke", &token, actor, now).await?;
    tx.commit().await?;
    Ok(token)
}

async fn log(
    conn: &mut PgConnection,
    kind: &'static str,
    token: &Token,
    actor: &str,
    now: DateTime<Utc>,
) -> Result<()> {
    let detail = format!("token {} of the {} {}", token.id, token.terms.kind, token.terms.holder);
    history::log(conn, Act { kind, slug: None, detail: Some(&detail), actor, reason: None }, now).await
}

/// The agent that `secret` stands for. A person's token stands for none.
pub async fn agent(conn: &mut PgConnection, secret: &str, now: DateTime<Utc>) -> Result<Option<Agent>> {
    let token = store::valid(conn, &Sha256::digest(secret), now).await?;
    Ok(token.filter(|token| token.terms.kind != Kind::Person).map(|Token { id, terms, .. }| Agent {
        token: id,
        task: terms.holder,
        run: terms.run_id,
        grants: terms.grants,
        destinations: terms.destinations,
    }))
}

/// The person that `secret` stands for. An agent's token stands for none.
pub async fn person(conn: &mut PgConnection, secret: &str, now: DateTime<Utc>) -> Result<Option<Person>> {
    let token = store::valid(conn, &Sha256::digest(secret), now).await?;
    Ok(token.filter(|token| token.terms.kind == Kind::Person).map(|Token { id, terms, .. }| Person {
        token: id,
        name: terms.holder,
        grants: terms.grants,
        destinations: terms.destinations,
    }))
}
