//! A stand-in for dev.to, built from how Forem is documented to behave, traps included.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};

use axum::extract::{Path, Query, Request, State};
use axum::http::{Method, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post, put};
use axum::{Json, Router};
use serde_json::{Value, json};

use super::web::{serve, themed};

/// A variable that cargo sets for every test and its children, and which therefore serves as the key's.
const KEY_VARIABLE: &str = "CARGO_PKG_NAME";
/// Less than is asked for, as a Forem site may be configured.
const PAGE_SIZE: usize = 3;

#[derive(Clone, Default)]
pub struct Platform(Arc<Mutex<Inner>>);

#[derive(Default)]
pub struct Inner {
    pub url: String,
    pub posts: Vec<Value>,
    /// Each is used up by the next request with its method.
    pub faults: VecDeque<(Method, Fault)>,
    pub writes: usize,
    made: u64,
}

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// Does nothing, and answers with this.
    Refuse(StatusCode),
    /// Does what was asked, and answers with this.
    StoreThen(StatusCode),
    /// Does what was asked, and never answers.
    StoreThenHang,
    /// Does what was asked, and unpublishes the first post too.
    AlsoDropFirst,
}

impl Platform {
    pub async fn start() -> Self {
        let platform = Self::default();
        let api = Router::new()
            .route("/articles", post(create))
            .route("/articles/{id}", put(update))
            .route("/articles/me/all", get(all))
            .layer(from_fn_with_state(platform.clone(), gatekeeper));
        let url =
            serve(Router::new().nest("/api", api).route("/writer/{slug}", get(page)).with_state(platform.clone()))
                .await;
        platform.lock().url = url;
        platform
    }

    pub fn lock(&self) -> MutexGuard<'_, Inner> {
        self.0.lock().unwrap()
    }

    /// The settings for posting here.
    pub fn destination(&self) -> String {
        format!(
            "[[destinations]]\nkind = 'devto'\napi_url = '{}/api'\nkey_env = '{KEY_VARIABLE}'\n\
             confirm_within = '0s'\nwrite_interval = '0s'\n",
            self.lock().url
        )
    }

    pub fn fail(&self, method: Method, fault: Fault) {
        self.lock().faults.push_back((method, fault));
    }

    pub fn published(&self) -> Vec<Value> {
        self.lock().posts.iter().filter(|post| post["published"] == true).cloned().collect()
    }
}

async fn gatekeeper(State(platform): State<Platform>, request: Request, next: Next) -> Response {
    let headers = request.headers().clone();
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok());
    let is_v1 = header("accept") == Some("application/vnd.forem.api-v1+json") && header("user-agent").is_some();
    if header("api-key") != Some(env!("CARGO_PKG_NAME")) || !is_v1 {
        return failure(StatusCode::UNAUTHORIZED);
    }
    let fault = {
        let mut inner = platform.lock();
        let place = inner.faults.iter().position(|(method, _)| method == request.method());
        place.and_then(|place| inner.faults.remove(place)).map(|(_, fault)| fault)
    };
    if let Some(Fault::Refuse(status)) = fault {
        return failure(status);
    }
    let response = next.run(request).await;
    match fault {
        Some(Fault::StoreThen(status)) => return failure(status),
        Some(Fault::StoreThenHang) => std::future::pending().await,
        Some(Fault::AlsoDropFirst) => platform.lock().posts[0]["published"] = json!(false),
        Some(Fault::Refuse(_)) | None => {}
    }
    response
}

fn failure(status: StatusCode) -> Response {
    (status, [("retry-after", "0")], Json(json!({ "error": status.canonical_reason(), "status": status.as_u16() })))
        .into_response()
}

async fn create(State(platform): State<Platform>, Json(body): Json<Value>) -> Response {
    let mut inner = platform.lock();
    inner.made += 1;
    let post = json!({ "id": inner.made, "published": false });
    inner.posts.push(post);
    let last = inner.posts.len() - 1;
    let response = save(&mut inner, last, &body, StatusCode::CREATED);
    if !response.status().is_success() {
        inner.posts.pop();
    }
    response
}

async fn update(State(platform): State<Platform>, Path(id): Path<u64>, Json(body): Json<Value>) -> Response {
    let mut inner = platform.lock();
    match inner.posts.iter().position(|post| post["id"] == id) {
        Some(place) => save(&mut inner, place, &body, StatusCode::OK),
        None => failure(StatusCode::NOT_FOUND),
    }
}

fn save(inner: &mut Inner, place: usize, body: &Value, status: StatusCode) -> Response {
    let mut post = inner.posts[place].clone();
    post.as_object_mut().unwrap().extend(body["article"].as_object().unwrap().clone());
    let tags = post["tags"].as_array().cloned().unwrap_or_default();
    if tags.len() > 4 || !tags.iter().all(|tag| tag.as_str().unwrap().chars().all(char::is_alphanumeric)) {
        return failure(StatusCode::UNPROCESSABLE_ENTITY);
    }
    // Front matter in the body overrides what is sent beside it, at every save.
    let markdown = post["body_markdown"].as_str().unwrap().to_owned();
    let front_matter = markdown.trim_start().strip_prefix("---").and_then(|rest| rest.split_once("\n---"));
    for (key, value) in
        front_matter.into_iter().flat_map(|(keys, _)| keys.lines()).filter_map(|line| line.split_once(": "))
    {
        post[key] = serde_json::from_str(value).unwrap_or(json!(value));
    }
    let stage = if post["published"] == true { "post" } else { "temp-slug" };
    post["url"] = json!(format!("{}/writer/{stage}-{}", inner.url, post["id"]));
    inner.posts[place] = post.clone();
    inner.writes += 1;
    post.as_object_mut().unwrap().remove("published");
    (status, Json(post)).into_response()
}

async fn all(State(platform): State<Platform>, Query(query): Query<HashMap<String, usize>>) -> Json<Vec<Value>> {
    let size = query.get("per_page").map_or(PAGE_SIZE, |asked| PAGE_SIZE.min(*asked));
    Json(
        platform
            .lock()
            .posts
            .iter()
            .rev()
            .skip((query.get("page").unwrap_or(&1) - 1) * size)
            .take(size)
            .cloned()
            .collect(),
    )
}

async fn page(State(platform): State<Platform>, Path(slug): Path<String>) -> Response {
    match platform.published().iter().find(|post| post["url"].as_str().unwrap().ends_with(&format!("/{slug}"))) {
        Some(post) => {
            themed("", post["title"].as_str().unwrap(), post["body_markdown"].as_str().unwrap()).into_response()
        }
        None => StatusCode::NOT_FOUND.into_response(),
    }
}
