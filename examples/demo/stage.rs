//! A scratch site that is handed the sample articles, with their sources on loopback.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use axum::Router;
use axum::http::{StatusCode, Uri};
use axum::response::Html;
use serde_json::json;
use tokio::net::TcpListener;
use tokio::process::Command;

/// Where the samples say that their sources are. The real port is whichever is free.
pub const SOURCES: &str = "http://127.0.0.1:48470";

/// The provider answered the request for this article with its fallback model.
const WRITTEN_BY_FALLBACK: &str = "orchard-frost-alarms";

/// One slot too few for the sound samples.
const SETTINGS: &str = r#"[site]
base_url = "https://example.org"
timezone = "Europe/Madrid"

[quota]
weekly_limit = 3

[sources]
allow_hosts = ["127.0.0.1"]

[tasks.daily]
models = ["big-model"]
"#;

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The articles in one of the repository's folders, sorted.
pub fn samples(folder: &str) -> Result<Vec<PathBuf>> {
    copydesk::drafts::find(&[repository().join(folder)])
}

/// Serves the source pages until the process ends, and returns their address.
pub async fn serve_sources() -> Result<String> {
    let page = async |uri: Uri| {
        let path = Some(uri.path().trim_start_matches('/')).filter(|path| !path.contains(".."));
        let file = repository().join("examples/demo/sources").join(path.ok_or(StatusCode::NOT_FOUND)?);
        fs::read(file).map(Html).map_err(|_| StatusCode::NOT_FOUND)
    };
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let address = format!("http://{}", listener.local_addr()?);
    tokio::spawn(async move { axum::serve(listener, Router::new().fallback(page)).await });
    Ok(address)
}

/// Makes `site` a site, and submits every sample to it as an agent's draft. `copydesk` gives the command to run there.
pub async fn submit_samples(site: &Path, sources: &str, copydesk: impl Fn(&[&str]) -> Command) -> Result<()> {
    fs::write(site.join("copydesk.toml"), SETTINGS)?;
    for folder in ["drafts", "responses", "facts"] {
        fs::create_dir_all(site.join(folder))?;
    }
    for fact in fs::read_dir(repository().join("examples/demo/facts"))? {
        let fact = fact?;
        fs::copy(fact.path(), site.join("facts").join(fact.file_name()))?;
    }
    for sample in [samples("content")?, samples("quarantine")?].concat() {
        let slug = sample.file_stem().context("a sample has no name")?.to_string_lossy();
        let (draft, response) = (format!("drafts/{slug}.md"), format!("responses/{slug}.json"));
        let text = fs::read_to_string(&sample)?.replace(SOURCES, sources);
        let model = if slug == WRITTEN_BY_FALLBACK { "small-model" } else { "big-model" };
        let choice =
            json!({ "index": 0, "finish_reason": "stop", "message": { "role": "assistant", "content": text } });
        let body = json!({ "id": format!("chatcmpl-{slug}"), "object": "chat.completion", "model": model, "choices": [choice] });
        fs::write(site.join(&draft), &text)?;
        fs::write(site.join(&response), body.to_string())?;
        run(copydesk(&["submit", &draft, "--task", "daily", "--response", &response])).await?;
    }
    Ok(())
}

pub async fn run(mut command: Command) -> Result<()> {
    let status = command.status().await.with_context(|| format!("cannot run {:?}", command.as_std().get_program()))?;
    ensure!(status.success(), "{:?} ended with {status}", command.as_std());
    Ok(())
}
