//! The MCP server: an agent's narrow door to sources, checks and the queue. Nothing behind it publishes.

mod articles;
mod catalogue;
mod reading;
mod relay;

use std::sync::Arc;

use anyhow::Result;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use rmcp::model::{CallToolRequestParams, CallToolResult};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer};
use serde_json::{Value, json};

use self::catalogue::{Backend, Server, Tool};
use self::reading::Recent;
pub use self::relay::relay_stdio;
use super::bearer;
use super::gateway::Gateway;
use crate::domain::article::MAX_BYTES;
use crate::domain::grant::Right;
use crate::domain::stop::Stop;
use crate::pipeline::runs::handover::Tray;
use crate::pipeline::tokens::Agent;
use crate::pipeline::tokens::grants::Denial;
use crate::pipeline::{Site, gate};

pub const PATH: &str = "/mcp";

/// JSON spells a byte in up to six.
const LARGEST_REQUEST: usize = 6 * MAX_BYTES + 4096;

/// It takes the tokens that `gateway` takes. A run gives its `tray`.
pub(super) fn routes(gateway: &Gateway, tray: Option<Tray>) -> Router {
    // No web page has any business here, so every Origin is refused. With that and the token, any Host may be used.
    let config = StreamableHttpServerConfig::default()
        .enforce_origin_validation()
        .disable_allowed_hosts()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(LARGEST_REQUEST);
    let server = Server(Arc::new(Door { tray, recent: Recent::default() }));
    let service =
        StreamableHttpService::new(move || Ok(server.clone()), Arc::new(NeverSessionManager::default()), config);
    Router::new().route_service(PATH, service).route_layer(from_fn_with_state(gateway.clone(), authenticate))
}

/// The bearer of a request's token, and the site as it was then.
#[derive(Clone)]
struct Caller {
    site: Site,
    agent: Agent,
}

impl Caller {
    async fn of(gateway: &Gateway, token: &str) -> Result<Option<Self>> {
        let gateway = gateway.current()?;
        let agent = gateway.agent(&mut *gateway.site.conn().await?, token).await?;
        Ok(agent.map(|agent| Self { site: gateway.site.clone(), agent }))
    }

    fn require(&self, right: Right) -> Result<(), Failure> {
        Ok(self.agent.may(&self.site.settings, right)?)
    }
}

async fn authenticate(State(gateway): State<Gateway>, mut request: Request, next: Next) -> Response {
    let token = bearer(request.headers()).unwrap_or_default().to_owned();
    match Caller::of(&gateway, &token).await {
        Ok(Some(caller)) => {
            request.extensions_mut().insert(caller);
            next.run(request).await
        }
        Ok(None) => {
            let Failure(body) = Failure::new(
                "invalid_token",
                "the token is missing, unknown, expired or revoked",
                "send an agent's token as `Authorization: Bearer`; `copydesk token create --task TASK` makes one",
            );
            (StatusCode::UNAUTHORIZED, [("www-authenticate", "Bearer")], Json(body)).into_response()
        }
        Err(error) => (StatusCode::SERVICE_UNAVAILABLE, Json(Failure::from(error).0)).into_response(),
    }
}

/// What a tool answers when it did not do what was asked: at least a `code`, a `message` and a `repair`.
struct Failure(Value);

type Answer = Result<Value, Failure>;

impl Failure {
    fn new(code: &str, message: impl ToString, repair: &str) -> Self {
        Self(json!({ "code": code, "message": message.to_string(), "repair": repair }))
    }

    fn with(mut self, key: &str, value: impl serde::Serialize) -> Self {
        self.0[key] = json!(value);
        self
    }
}

impl From<Box<Denial>> for Failure {
    fn from(denial: Box<Denial>) -> Self {
        Self(json!(denial))
    }
}

/// The cause is for the operator, who reads the log.
impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        eprintln!("error: an MCP request failed: {error:#}");
        Self::new("broken", "copydesk could not answer", "try again later; the operator's log has the cause")
    }
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Unsure(why) => Self::new("not_yet", why, "try again later"),
            Stop::Refused(why) | Stop::Usage(why) => Self::new("refused", why, "do not send the same again"),
        }
    }
}

struct Door {
    tray: Option<Tray>,
    recent: Recent,
}

impl Door {
    async fn answer(&self, caller: &Caller, tool: Tool, arguments: Value) -> Answer {
        caller.require(tool.right())?;
        let tray = self.tray.as_ref();
        match tool {
            Tool::Quota => {
                let mut gate = gate::gate(&caller.site).await?;
                if let Some(tray) = tray {
                    gate.room = gate.room.min(tray.room_left(&caller.site).await?);
                    gate.open = gate.room > 0;
                }
                Ok(json!(gate))
            }
            Tool::ReadSource => reading::source(caller, &self.recent, parse(arguments)?).await,
            Tool::ReadFacts => reading::facts(caller, parse(arguments)?).await,
            Tool::CheckDraft => articles::check(caller, parse(arguments)?).await,
            Tool::SubmitDraft => articles::submit(caller, tray, parse(arguments)?).await,
            Tool::ArticleStatus => articles::status(caller, tray, parse(arguments)?).await,
        }
    }
}

fn parse<T: serde::de::DeserializeOwned>(arguments: Value) -> Result<T, Failure> {
    serde_json::from_value(arguments).map_err(|error| Failure::new("bad_arguments", error, "follow the tool's schema"))
}

impl Backend for Door {
    async fn call(
        &self,
        tool: Tool,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResult, ErrorData> {
        let caller = context.extensions.get::<Parts>().and_then(|parts| parts.extensions.get::<Caller>());
        let caller = caller.ok_or_else(|| ErrorData::internal_error("the request has no caller", None))?;
        Ok(match self.answer(caller, tool, request.arguments.unwrap_or_default().into()).await {
            Ok(answer) => CallToolResult::structured(answer),
            Err(Failure(failure)) => CallToolResult::structured_error(failure),
        })
    }
}
