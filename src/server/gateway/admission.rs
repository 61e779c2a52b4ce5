//! Who may call: the bearer of a task's token, while the gate is open.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;
use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::request::Parts;
use sqlx::PgConnection;

use super::Gateway;
use super::refusal::Refusal;
use crate::domain::grant::Right;
use crate::pipeline::gate::{self, Gate};
use crate::pipeline::runs::{self, Outcome};
use crate::pipeline::tokens::{self, Agent};
use crate::server::bearer;

/// With nothing changed, only the start of a week that is already spoken for can shut the gate.
const OPEN_GATE_LIFE: Duration = Duration::from_mins(1);

/// The version of the site at which the gate was last found open, and when.
#[derive(Default)]
pub struct OpenGate(Mutex<Option<(String, Instant)>>);

impl OpenGate {
    fn holds_for(&self, version: &str) -> bool {
        let seen = self.0.lock().expect("no holder panics");
        seen.as_ref().is_some_and(|(seen, at)| seen == version && at.elapsed() < OPEN_GATE_LIFE)
    }

    fn remember(&self, version: String) {
        *self.0.lock().expect("no holder panics") = Some((version, Instant::now()));
    }
}

impl Gateway {
    /// The agent whose token this is, if it is one that this gateway takes.
    pub async fn agent(&self, conn: &mut PgConnection, token: &str) -> Result<Option<Agent>> {
        let agent = tokens::agent(conn, token, self.site.clock.now()).await?;
        Ok(agent.filter(|agent| agent.run == self.run && self.tasks.contains_key(&agent.task)))
    }

    /// A run asked the gate before it began. An agent with its own scheduler meets it at each call.
    pub(super) async fn admit(&self, request: &Parts, right: Right) -> Result<Agent, Refusal> {
        let mut identified = self.identify(request).await;
        if identified.is_err() {
            self.line.hang_up().await;
            identified = self.identify(request).await;
        }
        let (agent, version) = identified?.ok_or_else(|| {
            let message = "the key is not a valid token for a task; `copydesk token create --task TASK` makes one";
            Refusal::new(StatusCode::UNAUTHORIZED, "authentication_error", message)
        })?;
        agent.may(&self.site.settings, right)?;
        if agent.run.is_none() && !self.last_open_gate.holds_for(&version) {
            if let Some(reason) = gate::gate(&self.site).await?.reason {
                self.report(&agent.task, Outcome::Refused, reason.clone()).await;
                return Err(Refusal::no_room("gate_shut", format!("no new article has room: {reason}")));
            }
            self.last_open_gate.remember(version);
        }
        Ok(agent)
    }

    /// The agent whose token is wherever an SDK puts its key, and the version of the site.
    async fn identify(&self, request: &Parts) -> Result<Option<(Agent, String)>> {
        let header = |name| request.headers.get(name)?.to_str().ok();
        let query = form_urlencoded::parse(request.uri.query().unwrap_or_default().as_bytes());
        let in_query = query.filter(|(name, _)| name == "key").map(|(_, token)| token).last();
        let offered = [bearer(&request.headers), header("x-api-key"), header("x-goog-api-key"), in_query.as_deref()];
        for token in offered.into_iter().flatten() {
            let mut conn = self.line.hold(&self.site).await?;
            if let Some(agent) = self.agent(&mut conn, token).await? {
                return Ok(Some((agent, runs::site_version(&mut conn).await?)));
            }
        }
        Ok(None)
    }
}

/// `copydesk gate` for a scheduler on another machine, whose token gets 200 only if a new article has room.
pub async fn show_gate(State(gateway): State<Gateway>, request: Parts) -> Result<Json<Gate>, Refusal> {
    let gateway = gateway.current()?;
    gateway.admit(&request, Right::Quota).await?;
    Ok(Json(gate::gate(&gateway.site).await?))
}
