//! The desk: the site's owner's pages, made for a phone. They run no script, and change nothing but through `pipeline`.

mod actions;
mod article;
mod chart;
mod front;
mod prose;
mod session;
mod shell;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request};
use axum::http::{HeaderValue, Method, StatusCode};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};

use crate::domain::article::MAX_BYTES;
use crate::pipeline::Site;

/// A form spells a byte in up to three, and a line's end in six.
const LARGEST_FORM: usize = 6 * MAX_BYTES + 4096;

const HEADERS: [(&str, &str); 4] = [
    (
        "content-security-policy",
        "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("x-robots-tag", "noindex"),
];

pub fn routes(site: &Site) -> Router {
    let asset = |media_type, text| get(([("content-type", media_type), ("cache-control", "max-age=3600")], text));
    Router::new()
        .route("/", get(front::overview))
        .route("/articles", get(front::list))
        .route("/articles/{slug}", get(article::show))
        .route("/articles/{slug}/images/{revision}/{index}", get(article::image))
        .route("/articles/{slug}/edit", get(actions::editor).post(actions::edit))
        .route("/articles/{slug}/{act}", post(actions::decide))
        .route("/site/{act}", post(actions::freeze_or_thaw))
        .route("/sign-in", get(session::sign_in_page).post(session::sign_in))
        .route("/sign-out", post(session::sign_out))
        .route("/desk.css", asset("text/css; charset=utf-8", include_str!("desk.css")))
        .route("/icon.svg", asset("image/svg+xml", include_str!("icon.svg")))
        .layer(DefaultBodyLimit::max(LARGEST_FORM))
        .layer(from_fn(protect))
        .with_state(site.clone())
}

async fn protect(request: Request, next: Next) -> Response {
    let is_safe = [Method::GET, Method::HEAD].contains(request.method());
    let mut response = match !is_safe && session::is_cross_site(request.headers()) {
        true => (StatusCode::FORBIDDEN, "This form was sent from another site.").into_response(),
        false => next.run(request).await,
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response.headers_mut().entry("cache-control").or_insert(HeaderValue::from_static("no-store"));
    response
}
