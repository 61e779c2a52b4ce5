use std::path::Path;

use copydesk::config::Settings;
use copydesk::domain::article::{Article, Draft, Image};
use copydesk::domain::page::{Dates, Earlier, Layout, quarantined, template_findings};
use proptest::prelude::*;

fn settings(text: &str) -> Settings {
    let markup = "[markup]\nshortcodes = ['note']\nextra_keys = ['heroImage', 'layout', 'aliases']";
    Settings::parse(&format!("[site]\ntimezone = 'Europe/Madrid'\n{text}\n{markup}"), Path::new("/site")).unwrap()
}

fn layout(text: &str) -> Layout {
    let settings = settings(text);
    settings.site.layout(&settings.markup)
}

fn draft(text: &str) -> Draft {
    Draft { article: Article::parse(text, "tides").unwrap(), images: Vec::new() }
}

/// Already the next day in Madrid.
fn dates() -> Dates {
    let published = "2026-12-31T23:30:00Z".parse().unwrap();
    Dates { published, updated: published }
}

#[test]
fn a_draft_cannot_place_hide_or_date_its_page_even_through_extra_keys() {
    let text = "---\ntitle: Tides\npermalink: /\nlayout: home\naliases: [/]\ndraft: true\ndate: 2020-01-01\n---\nText.";
    let page = layout("generator = 'jekyll'\ncontent = '_posts'").render(&draft(text), dates()).unwrap();
    assert_eq!((&*page.file, &*page.url_path), ("_posts/2027-01-01-tides.md", "2027/01/01/tides.html"));
    assert_eq!(
        page.text,
        "---\ntitle: \"Tides\"\ndate: 2027-01-01T00:30:00+01:00\npermalink: \"/2027/01/01/tides.html\"\n---\n\nText.\n"
    );
}

#[test]
fn images_move_to_the_static_folder_and_their_links_follow() {
    let mut draft =
        draft("---\ntitle: T\nheroimage: a b.png\n---\n![x](./a%20b.png) ![y][r] `![x](a%20b.png)`\n\n[r]: <a b.png>");
    draft.images.push(Image { path: "a b.png".into(), bytes: Vec::new() });
    let page = layout("generator = 'astro'\nbase_url = 'https://a.example/x/'").render(&draft, dates()).unwrap();
    assert_eq!(page.images, [("public/images/tides/a b.png".to_owned(), 0)]);
    assert!(
        page.text.ends_with(
            &"heroImage: \"URL\"\n---\n\n![x](URL) ![y][r] `![x](a%20b.png)`\n\n[r]: <URL>\n"
                .replace("URL", "/x/images/tides/a%20b.png")
        ),
        "{}",
        page.text
    );
}

#[test]
fn a_correction_keeps_the_address_and_the_operators_keys() {
    let layout = layout("generator = 'hugo'\nurl_pattern = '/:year/:title/'");
    let old = draft("+++\ntitle = 'Año nuevo, ¿mareas?'\ndate = 2019-03-01\nshowToc = true\n+++\nOld.").article;
    let page = layout.render_at(&draft("# Tides\n\nNew."), dates(), "content/a.md", Earlier::Page(&old)).unwrap();
    assert_eq!(page.url_path, "2019/a%C3%B1o-nuevo-mareas/");
    assert!(page.text.contains("date: 2019-03-01\nshowToc: true\nurl: \"/2019/año-nuevo-mareas/\"\n"), "{}", page.text);
    assert!(layout.render_at(&draft("# Tides\n\nNew."), dates(), "content/a.mdx", Earlier::Page(&old)).is_err());
}

#[test]
fn a_page_with_json_front_matter_is_read_as_hugo_reads_it() {
    let page = draft("{\n  \"title\": \"Tides\",\n  \"url\":\"/sea/\",\n  \"tags\": [\"a\"]\n}\n\nText.").article;
    assert_eq!((&*page.title.value, page.body.of(&page.text).trim()), ("Tides", "Text."));
    assert_eq!(layout("generator = 'hugo'").adopt(&page, "content/posts/tides.md").url_path, "sea/");
    assert!(Article::parse("{\"title\": \"Tides\", \"body\": \"Text.\"}\n", "tides").is_err());
}

#[test]
fn only_listed_and_well_formed_shortcodes_pass() {
    let faults = |generator: &str, body: &str| {
        let settings = settings(&format!("generator = '{generator}'"));
        template_findings(
            &draft(&format!("# T\n\n{body}")).article,
            settings.site.generator,
            &settings.markup.shortcodes,
        )
        .len()
    };
    assert_eq!(faults("hugo", "{{< note kind=\"tip\" >}}a{{< /note >}} `{{< other >}}` {{ .Site }} {% if %}"), 0);
    assert_eq!(faults("jekyll", "{% note %}a{% endnote %}\n\n```\n{% include x %}\n```"), 0);
    for body in [
        "{{% other %}}",
        "{{< /note >}}",
        "{{< note >}}{{< note >}}{{< /note >}}",
        "{{< note \"open >}}",
        "{{< note href=\"javascript:x\" >}}",
    ] {
        assert_eq!(faults("hugo", body), 1, "{body}");
    }
    assert_eq!(faults("eleventy", "{% raw %}{{ a }}{% endraw %}"), 2);
}

#[test]
fn a_pattern_with_an_unknown_token_or_no_name_is_a_settings_error() {
    for (pattern, said) in [("/:yaer/:slug/", "`:yaer` means nothing"), ("/:year/", "every page one address")] {
        let error = Settings::parse(&format!("site.url_pattern = '{pattern}'"), Path::new("/site")).unwrap_err();
        assert!(error.to_string().contains(said), "{error}");
    }
}

#[test]
fn a_quarantined_copy_is_marked_once_and_reads_as_the_same_article() {
    let texts = [
        "# T\n\nA.",
        "---yaml\ntitle: T\n...\nA.",
        "  ---\n  title: T\n  draft: false\n  ---\nA.",
        "{\n\t\"title\": \"T\",\n\t\"draft\": false\n}\n\nA.",
        "---\ntitle: T\nDraft: false\nrobots:\n  - all\n---\nA.",
        "+++\ntitle = 'T'\n[x]\ny = 1\n+++\nA.",
    ];
    for text in texts {
        let marked = quarantined(text);
        let article = draft(&marked).article;
        assert_eq!((&*article.title.value, article.body.of(&marked).trim()), ("T", "A."));
        assert_eq!(article.front_matter["noindex"], true);
        assert!(!layout("").adopt(&article, "content/tides.md").is_live);
        assert_eq!(quarantined(&marked), marked);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(4), ..ProptestConfig::with_cases(64) })]

    #[test]
    fn any_title_reads_back_from_the_page_at_the_same_address(title in "a[-:#\"'\\\\{}\n\u{85}\u{2028} ñ]{0,12}z") {
        for generator in ["none", "hugo", "jekyll", "astro", "eleventy"] {
            let layout = layout(&format!("generator = '{generator}'"));
            let mut draft = draft("# T\n\nText.");
            draft.article.title.value = title.clone();
            let page = layout.render(&draft, dates()).unwrap();
            let read = Article::parse(&page.text, "tides").unwrap();
            prop_assert_eq!(&read.front_matter["title"], &title);
            let adopted = layout.adopt(&read, &page.file);
            prop_assert_eq!((adopted.url_path, adopted.published), (page.url_path, Some(dates().published)));
        }
    }
}
