use copydesk::domain::page::Generator;

use super::Folder;

/// Runs `init`, and sums up what it decided.
async fn fitted(files: &[(&str, &str)]) -> (Folder, String) {
    let site = Folder::with(files);
    site.run(&["init"]).await.exits(0);
    assert_eq!(site.exposure(), "");
    let settings = site.settings();
    let (layout, sitemap) = (settings.site.layout(&settings.markup), settings.sitemap.path.display());
    let (base_url, pattern) = (settings.base_url().unwrap(), layout.url_pattern.as_str());
    let summary = format!(
        "{} {base_url} {} {} {pattern} {} {} {sitemap}",
        layout.generator, layout.timezone, layout.content, layout.images, layout.images_url
    );
    (site, summary)
}

#[tokio::test]
async fn an_empty_folder_becomes_a_site_that_can_publish() {
    let site = Folder::with(&[]);
    site.run(&["init"]).await.exits(0).says("set it to your site's address").says("copydesk nightly");
    let settings = site.settings();
    let (quota, timezone) = settings.for_publishing().unwrap();
    assert_eq!(
        (quota.weekly_limit, timezone.name(), settings.site.generator),
        (5, "Pacific/Auckland", Generator::None)
    );
    assert!(site.0.path().join("inbox/daily").is_dir() && !site.0.path().join(".copydesk").exists());
    assert!(site.read(".gitignore").ends_with("/inbox/\n/quarantine/\n/.copydesk/\n"));
}

#[tokio::test]
async fn every_commented_example_works_when_switched_on() {
    let (site, _) = fitted(&[]).await;
    let text = site.read("copydesk.toml");
    let lines = text.lines().map(|line| line.strip_prefix('#').filter(|rest| !rest.starts_with(' ')).unwrap_or(line));
    site.write("copydesk.toml", &lines.collect::<Vec<_>>().join("\n"));
    let settings = site.settings();
    settings.for_publishing().unwrap();
    assert_eq!((settings.destinations.len(), settings.guard.deny.len(), settings.approval.required), (2, 1, true));
}

#[tokio::test]
async fn nothing_is_overwritten_and_a_second_run_changes_nothing() {
    let site = Folder::with(&[(".gitignore", "public\r\n/inbox/"), ("hugo.toml", "baseURL = 'https://a.example'")]);
    site.run(&["init", "--base-url", "https://b.example", "--timezone", "Europe/Madrid"]).await.exits(0);
    let before = (site.read(".gitignore"), site.read("copydesk.toml"));
    assert!(before.0.starts_with("public\r\n/inbox/\r\n") && before.0.matches("inbox").count() == 1);
    assert!(before.1.contains("\"https://b.example\"") && before.1.contains("Europe/Madrid"));
    site.run(&["init"]).await.exits(0).says("in place already");
    site.run(&["init", "--timezone", "UTC"]).await.exits(2).says("overwrites nothing");
    assert_eq!((site.read(".gitignore"), site.read("copydesk.toml")), before);
}

#[tokio::test]
async fn an_ignore_file_in_another_encoding_keeps_its_bytes() {
    let (site, latin) = (Folder::with(&[]), b"a\xf1os/\n");
    let path = site.0.path().join(".gitignore");
    std::fs::write(&path, latin).unwrap();
    site.run(&["init"]).await.exits(0);
    let bytes = std::fs::read(path).unwrap();
    assert!(bytes.starts_with(latin) && bytes.ends_with(b"/.copydesk/\n"));
}

#[tokio::test]
async fn bad_input_is_named_and_writes_nothing() {
    let site = Folder::with(&[]);
    site.run(&["init", "--timezone", "Madrid"]).await.exits(2).says("Europe/Madrid");
    site.run(&["init", "--base-url", "localhost:1313"]).await.exits(2).says("not a web address");
    site.write("hugo.toml", "baseURL = ");
    site.run(&["init"]).await.exits(2).says("hugo.toml");
    assert!(!site.0.path().join("copydesk.toml").exists());
}

#[tokio::test]
async fn hugo_is_read_in_each_of_its_formats() {
    let toml = "baseURL = 'https://a.example/x/'\ntimeZone = 'Europe/Madrid'\n";
    let forms: [&[(&str, &str)]; 4] = [
        &[("hugo.toml", &format!("\u{feff}{toml}[permalinks]\nposts = '/:year/:slug/'"))],
        &[(
            "config.yaml",
            "baseurl: &a https://a.example/x\r\ntimezone: Europe/Madrid\r\npermalinks:\r\n  page:\r\n    posts: /:year/:slug/",
        )],
        &[(
            "hugo.json",
            r#"{"baseURL": "https://a.example/x", "timeZone": "Europe/Madrid", "permalinks": {"posts": "/:year/:slug/"}}"#,
        )],
        &[("config/_default/hugo.toml", toml), ("config/_default/permalinks.yaml", "posts: /:year/:slug/")],
    ];
    for files in forms {
        assert_eq!(
            fitted(files).await.1,
            "Hugo https://a.example/x/ Europe/Madrid content/posts /:year/:slug/ static/images /x/images static/sitemap-articles.xml"
        );
    }
    assert!(fitted(&[("config.toml", "base_url = 'https://zola.example'")]).await.1.starts_with("None "));
}

#[tokio::test]
async fn the_archive_proposes_shortcodes_hosts_and_keys() {
    let post = "---\ntitle: A\ncoverImage: a.png\nurl: /a/\nauthor: Desk\n---\n{{< figure src=\"a.png\" >}}\n\n\
                `{{< quoted >}}` {{< ref \"b\" >}}\n\n<iframe src=\"//video.example/1\"></iframe>\n";
    let (site, _) = fitted(&[("hugo.yml", ""), ("content/blog/a.md", post), ("content/about/index.md", "# Us")]).await;
    let settings = site.settings();
    assert_eq!(settings.site.content.to_str(), Some("content/blog"));
    assert_eq!(settings.markup.shortcodes, ["figure"]);
    assert_eq!(settings.markup.embed_hosts, ["video.example"]);
    assert_eq!(settings.markup.extra_keys, ["coverImage"]);
    assert_eq!(settings.site.front_matter["author"], "Desk");
}

#[tokio::test]
async fn jekyll_is_told_to_leave_the_settings_out_whatever_its_list_looks_like() {
    for exclude in
        ["", "# exclude:\n#  - x\n", "exclude: [notes]\n", "exclude: # ours\n\n  - notes\n", "exclude:\r\n- notes\r\n"]
    {
        let config = format!("url: https://a.example\nbaseurl: \"/x\"\n{exclude}permalink: pretty");
        let (site, summary) = fitted(&[("_config.yml", &config)]).await;
        assert_eq!(
            summary,
            "Jekyll https://a.example/x/ Pacific/Auckland _posts /:categories/:year/:month/:day/:title/ assets/images /x/assets/images sitemap-articles.xml"
        );
        assert_eq!(site.read("_config.yml").contains("notes"), exclude.contains("notes"));
    }
}

#[tokio::test]
async fn astro_takes_its_route_from_the_page_that_renders_the_collection() {
    let (site, summary) = fitted(&[
        (
            "astro.config.ts",
            "export default defineConfig({\n// site: 'https://old.example',\nsite: 'https://a.example' })",
        ),
        ("src/data/notes/a.md", "---\ntitle: A\npubDatetime: 2024-01-02\n---\nText"),
        ("src/pages/authors/[id].astro", "getCollection('authors')"),
        ("src/pages/writing/[...slug]/index.astro", "getCollection('notes')"),
    ])
    .await;
    assert_eq!(
        summary,
        "Astro https://a.example/ Pacific/Auckland src/data/notes /writing/:id/ public/images /images public/sitemap-articles.xml"
    );
    assert_eq!(site.settings().site.date_key.unwrap(), "pubDatetime");
}

#[tokio::test]
async fn eleventy_is_read_from_its_script_and_data_files() {
    let (_, summary) = fitted(&[
        (
            ".eleventy.js",
            "module.exports = c => { c.addPassthroughCopy({ './www/': '/' }); return { dir: { input: 'src' } } }",
        ),
        ("www/robots.txt", ""),
        ("src/_data/metadata.json", r#"{"url": "https://a.example/"}"#),
        ("src/blog/blog.json", r#"{"permalink": "/{{ page.date | date: '%Y/%m' }}/{{ title | slugify }}/"}"#),
    ])
    .await;
    assert_eq!(
        summary,
        "Eleventy https://a.example/ Pacific/Auckland src/blog /:year/:month/:title/ www/images /images www/sitemap-articles.xml"
    );
}
