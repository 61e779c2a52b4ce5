//! One site's life with copydesk: `init`, `import`, a night, a correction and a retraction.

use std::fs;
use std::path::PathBuf;

use axum::Router;
use axum::http::{StatusCode, Uri, header};
use percent_encoding::percent_decode_str;
use scraper::{Html, Selector};
use tempfile::TempDir;

use crate::harness::web::{Web, serve};
use crate::harness::{Desk, Ran, command_in, scratch_folder};

pub struct Stack<'a> {
    /// `HOST` and `BASE_URL` in a text stand for the server's address, and for the site's under it.
    pub files: &'a [(&'a str, &'a str)],
    /// Pages that are live already: a file and its front matter.
    pub archive: &'a [(&'a str, &'a str)],
    /// One that the generator does not build.
    pub hidden: (&'a str, &'a str),
    /// A call that the archive uses, and the HTML that it gives.
    pub shortcode: (&'a str, &'a str),
    /// Builds the current folder into `$WWW`.
    pub build: &'a str,
}

const CODE: &str = r#"{{< figure src="a.png" >}} {{% note %}} {{</* escaped */>}} {{{< three >}}}
{% include secret.html %} {% endraw %} {{ site.title }} {{{ x }}} {{% y
{# comment #} ${#list[@]} <!--more--> <script>alert(1)</script>
a lone {{< and a lone {%"#;

const IMAGE: &[u8] = b"GIF89a\x01\x00\x01\x00\x00\x00\x00;";

struct Story {
    desk: Desk,
    /// Holds the drafts, the bare repository, its clone and the built site.
    outside: TempDir,
    host: String,
}

pub async fn tell(stack: Stack<'_>) {
    let story = Story::begin(&stack).await;
    let (desk, (call, called)) = (&story.desk, stack.shortcode);
    story.imports_the_archive_at_its_real_addresses(&stack).await;

    let code = format!("Write `{{{{<` to open one; {{{{ braces }}}} stay.\n\n```text\n{CODE}\n```");
    let key = format!("ghp_{}", "Zq8xT3vKp0Lm".repeat(3));
    story.submit("tides", &format!("# Tides & \"currents\"\n\n{call}\n\n![Chart](chart.gif)\n\n{code}")).await;
    story.submit("plain", &format!("# Plain\n\nThe harbour keeps its charts dry.\n\n{code}")).await;
    story.submit("waiting", "# Waiting\n\nThe UNRELEASED notes wait for a slot.").await;
    story.submit("scripted", "# Scripted\n\nThe UNRELEASED notes <script>alert()</script>").await;
    let inbox = copydesk::config::Settings::find(desk.root()).unwrap().unwrap().site.inbox;
    desk.write(&format!("{}/daily/leaky.md", inbox.display()), format!("# Leaky\n\nThe UNRELEASED key is {key}"));
    desk.write(&format!("{}/daily/broken.md", inbox.display()), "---\ntitle: UNRELEASED: broken\n---\n");
    desk.run(&["nightly"]).await.exits(0);
    let states = desk.run(&["list", "--format", "json"]).await.json();
    let state = |slug: &str| states.iter().find(|row| row["slug"] == slug).unwrap()["state"].as_str().unwrap();
    let states = ["tides", "plain", "waiting", "scripted"].map(state);
    assert_eq!(states, ["published", "published", "ready", "quarantined"]);

    let urls = story.sitemap().await;
    assert_eq!(urls.len(), stack.archive.len() + 2);
    let url_of = |slug: &str| urls.iter().find(|url| url.contains(&format!("/{slug}"))).unwrap();
    for slug in ["tides", "plain"] {
        let page = Html::parse_document(&get(url_of(slug)).await.unwrap());
        let code = texts(&page, "code");
        assert!(code.iter().any(|text| text == "{{<") && code.iter().any(|text| text == CODE), "{code:#?}");
        assert!(texts(&page, "p").iter().any(|text| text.contains("{{ braces }} stay")));
        assert_eq!(texts(&page, "script"), [""; 0]);
    }
    let tides = get(url_of("tides")).await.unwrap();
    assert!(tides.contains(called), "{tides}");
    let image = Html::parse_document(&tides).select(&selector("img")).next().unwrap().attr("src").unwrap().to_owned();
    assert_eq!(get(&format!("{}{image}", story.host)).await.unwrap().as_bytes(), IMAGE);
    story.holds_nothing_private(&key).await;

    story.submit("tides", "# Tides and eddies\n\nThe corrected notes mention eddies.").await;
    desk.run(&["nightly"]).await.exits(0);
    assert!(get(url_of("tides")).await.unwrap().contains("mention eddies"));

    desk.run(&["retract", "plain", "--reason", "withdrawn"]).await.exits(0);
    desk.run(&["nightly"]).await.exits(0);
    assert_eq!(get(url_of("plain")).await, None);
    assert_eq!(story.sitemap().await.len(), stack.archive.len() + 1);
    desk.run(&["reconcile"]).await.exits(0);
}

impl Story {
    async fn begin(stack: &Stack<'_>) -> Self {
        let (desk, outside) = (Desk::open().await, scratch_folder());
        let host = host(outside.path().join("www")).await;
        fs::remove_file(desk.path("copydesk.toml")).unwrap();
        for (name, text) in stack.files {
            desk.write(name, text.replace("BASE_URL", "HOST/site/").replace("HOST", &host));
        }
        for (name, keys) in stack.archive.iter().chain([&stack.hidden]) {
            desk.write(name, format!("---\n{keys}\n---\n\nThe page called {}.\n\n{}\n", mark(name), stack.shortcode.0));
        }
        let story = Self { desk, outside, host };
        let outside = story.outside.path().display();
        story.shell(&format!("git init -q -b main . && git init -q -b main --bare {outside}/site.git")).await;
        story.desk.run(&["init"]).await.exits(0);
        let deploy = format!(
            "set -e; git add -A; git -c user.name=desk -c user.email=desk@example.org commit -qm publish --allow-empty; \
             git push -q {outside}/site.git main; cd {outside}; rm -rf clone www; git clone -q site.git clone; cd clone; \
             WWW={outside}/www; {}",
            stack.build
        );
        story.desk.configure(&format!("quota.weekly_limit = 2\n{}", Web::destination(&deploy)));
        story.shell(&deploy).await;
        story
    }

    async fn imports_the_archive_at_its_real_addresses(&self, stack: &Stack<'_>) {
        for (name, _) in stack.archive {
            let imported = self.desk.run(&["import", name, "--format", "json"]).await.exits(0).json().remove(0);
            let page = get(imported["url"].as_str().unwrap()).await;
            assert!(page.is_some_and(|page| page.contains(&mark(name))), "{imported}\n{}", self.built().await);
        }
        self.desk.run(&["import", stack.hidden.0]).await.exits(0).says("skipped");
    }

    async fn holds_nothing_private(&self, key: &str) {
        let outside = self.outside.path().display();
        let pushed = self.shell(&format!("git -C {outside}/site.git log --all --patch")).await;
        let served = self.shell(&format!("find {outside}/www -type f -exec cat {{}} +")).await;
        assert!(pushed.contains("charts dry") && served.contains("charts dry"));
        for private in ["UNRELEASED", key, "b/.copydesk"] {
            assert!(!pushed.contains(private) && !served.contains(private), "{private}");
        }
        assert!(!served.contains("weekly_limit"));
    }

    /// The sitemap as served, each of whose addresses must answer.
    async fn sitemap(&self) -> Vec<String> {
        let sitemap = get(&format!("{}/site/sitemap-articles.xml", self.host)).await.unwrap();
        let urls = texts(&Html::parse_document(&sitemap), "loc");
        for url in &urls {
            assert!(get(url).await.is_some(), "{url}\n{}", self.built().await);
        }
        urls
    }

    async fn submit(&self, slug: &str, text: &str) {
        let draft = self.outside.path().join(format!("{slug}.md"));
        fs::write(&draft, text).unwrap();
        fs::write(draft.with_file_name("chart.gif"), IMAGE).unwrap();
        let mut arguments = vec!["submit", draft.to_str().unwrap(), "--human"];
        arguments.extend(text.contains("corrected").then_some("--correction"));
        self.desk.run(&arguments).await.exits(0);
    }

    async fn built(&self) -> String {
        self.shell(&format!("find {}/www -type f", self.outside.path().display())).await
    }

    async fn shell(&self, script: &str) -> String {
        Ran::of(&mut command_in(self.desk.root(), "sh", &["-c", script])).await.exits(0).stdout
    }
}

/// A word that only this file's page has.
fn mark(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphabetic(), "")
}

/// Serves `www` under `/site/`, as a static host does.
async fn host(www: PathBuf) -> String {
    serve(Router::new().fallback(async move |uri: Uri| {
        let path = percent_decode_str(uri.path()).decode_utf8_lossy();
        let file = www.join(path.strip_prefix("/site/").ok_or(StatusCode::NOT_FOUND)?);
        let file = if path.ends_with('/') { file.join("index.html") } else { file };
        let bytes = fs::read(file).map_err(|_| StatusCode::NOT_FOUND)?;
        Ok::<_, StatusCode>(([(header::CONTENT_TYPE, "text/html; charset=utf-8")], bytes))
    }))
    .await
}

async fn get(url: &str) -> Option<String> {
    assert!(url.starts_with("http://127.0.0.1:"), "{url}");
    let response = copydesk::http::client_builder().no_proxy().build().unwrap().get(url).send().await.unwrap();
    if response.status() == StatusCode::OK { Some(response.text().await.unwrap()) } else { None }
}

fn selector(name: &str) -> Selector {
    Selector::parse(name).unwrap()
}

fn texts(page: &Html, name: &str) -> Vec<String> {
    page.select(&selector(name)).map(|element| element.text().collect::<String>().trim().to_owned()).collect()
}
