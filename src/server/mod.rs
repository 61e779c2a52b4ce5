//! What copydesk offers over HTTP, on a port or a Unix socket.

mod desk;
pub mod gateway;
mod listener;
pub mod mcp;

use axum::Router;
use axum::http::HeaderMap;

use self::gateway::Gateway;
pub use self::listener::{Address, Listener};
use crate::pipeline::runs::handover::Tray;

/// What an agent can reach. A run serves this, with its `tray`, and nothing else.
pub fn agent_routes(gateway: &Gateway, tray: Option<Tray>) -> Router {
    gateway.routes().merge(mcp::routes(gateway, tray))
}

/// Everything that `copydesk serve` offers.
pub fn routes(gateway: &Gateway) -> Router {
    agent_routes(gateway, None).merge(desk::routes(&gateway.site))
}

/// The token in an `Authorization: Bearer` header.
fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get("authorization")?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}
