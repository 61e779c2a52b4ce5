//! A web host on loopback, for a site whose deploy command copies `content/` to `www/`.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use copydesk::domain::article::Article;

use super::Desk;

/// Replaces `www/` with the content and the sitemap, and logs what it was told.
const DEPLOY: &str =
    "cat >> deploys.log && mkdir -p content public && rm -rf www && mkdir www && cp -r content/. public/. www";

#[derive(Clone, Default)]
pub struct Web {
    pub url: String,
    www: PathBuf,
    pub quirks: Arc<Mutex<Quirks>>,
}

#[derive(Default)]
pub struct Quirks {
    /// Added to every page's head.
    pub head: &'static str,
    pub robots_header: &'static str,
    /// Answers every request with this.
    pub failing_with: Option<StatusCode>,
    /// This many more requests get a 404, as while a remote build runs.
    pub building_for: usize,
    /// Serves the home page for what is not there.
    pub never_404: bool,
}

impl Web {
    /// Makes `desk` a site that is deployed here.
    pub async fn hosting(desk: &Desk) -> Self {
        let web = Self { www: desk.path("www"), ..Self::default() };
        let url = serve(Router::new().route("/{slug}/", get(page)).with_state(web.clone())).await;
        desk.configure(&format!("site.base_url = {url:?}\n{}", Self::destination(DEPLOY)));
        Self { url, ..web }
    }

    /// The settings for a folder with this shell script as its deploy command.
    pub fn destination(script: &str) -> String {
        format!("[[destinations]]\nkind = 'folder'\ndeploy = ['sh', '-c', {script:?}]\nconfirm_within = '0s'\n")
    }

    pub fn working_destination() -> String {
        Self::destination(DEPLOY)
    }

    pub fn shows(&self, slug: &str) -> bool {
        self.www.join(format!("{slug}.md")).exists()
    }
}

async fn page(State(web): State<Web>, Path(slug): Path<String>) -> Response {
    let mut quirks = web.quirks.lock().unwrap();
    let is_building = quirks.building_for > 0;
    quirks.building_for = quirks.building_for.saturating_sub(1);
    match (quirks.failing_with, std::fs::read_to_string(web.www.join(format!("{slug}.md")))) {
        (Some(status), _) => status.into_response(),
        (None, Ok(text)) if !is_building => {
            let article = Article::parse(&text, &slug).unwrap();
            let html = themed(quirks.head, &article.title.value, article.body.of(&article.text));
            ([("x-robots-tag", quirks.robots_header)], html).into_response()
        }
        _ if quirks.never_404 => themed("", "Home", "Welcome to the harbour.").into_response(),
        _ => StatusCode::NOT_FOUND.into_response(),
    }
}

/// A page as a theme with a typographer would show it.
pub fn themed(head: &str, title: &str, markdown: &str) -> Html<String> {
    let mut body = String::new();
    pulldown_cmark::html::push_html(
        &mut body,
        pulldown_cmark::Parser::new_ext(markdown, pulldown_cmark::Options::all()),
    );
    let title = htmlize::escape_text(title);
    Html(format!(
        "<!doctype html><head>{head}<title>{title}</title></head><nav>Home</nav><h1>{title}</h1>{body}<footer>Bye</footer>"
    ))
}

/// Serves `router` on a free loopback port for the rest of the test, and returns its URL.
pub async fn serve(router: Router) -> String {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async { axum::serve(listener, router).await });
    url
}
