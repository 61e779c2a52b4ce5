//! The gateway's own answers, in a shape that each provider's SDK reads as an error.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::json;

use crate::pipeline::tokens::grants::Denial;

#[derive(Debug)]
pub struct Refusal {
    status: StatusCode,
    code: &'static str,
    pub message: String,
    denial: Option<Box<Denial>>,
}

impl Refusal {
    pub fn new(status: StatusCode, code: &'static str, message: impl Into<String>) -> Self {
        Self { status, code, message: message.into(), denial: None }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "invalid_request_error", message)
    }

    /// SDKs retry a 429, and some agents take it as their cue to fall back. They leave a 402 alone.
    pub fn no_room(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(StatusCode::PAYMENT_REQUIRED, code, message)
    }

    pub fn bad_gateway(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_GATEWAY, "provider_error", message)
    }
}

impl From<Box<Denial>> for Refusal {
    fn from(denial: Box<Denial>) -> Self {
        Self { status: StatusCode::FORBIDDEN, code: denial.code, message: denial.to_string(), denial: Some(denial) }
    }
}

/// The cause is for the operator, who reads the log.
impl From<anyhow::Error> for Refusal {
    fn from(error: anyhow::Error) -> Self {
        eprintln!("error: the gateway refused a call: {error:#}");
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "api_error", "the call could not be recorded, so it was not made")
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let mut error =
            json!({ "type": self.code, "code": self.code, "message": format!("copydesk: {}", self.message) });
        if let Some(denial) = self.denial {
            (error["missing"], error["repair"]) = (json!(denial.missing), denial.repair.into());
        }
        let retry = [("x-should-retry", if self.status.is_server_error() { "true" } else { "false" })];
        (self.status, retry, Json(json!({ "type": "error", "error": error }))).into_response()
    }
}
