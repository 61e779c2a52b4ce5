use chrono::NaiveDate;
use copydesk::domain::article::{Article, Invalid, MAX_BYTES, WrittenDate};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

fn parse(front: &str) -> Result<Article, Invalid> {
    Article::parse(&format!("---\n{front}\n---\nBody.\n"), "draft")
}

fn title(front: &str) -> String {
    parse(front).unwrap().title.value
}

fn date(written: &str) -> Result<String, Invalid> {
    Ok(match parse(&format!("title: T\ndate: {written}"))?.date.unwrap() {
        WrittenDate::Instant(instant) => instant.to_rfc3339(),
        WrittenDate::Local(local) => local.to_string(),
    })
}

#[test]
fn a_title_stays_as_it_was_written() {
    for written in ["1.10", "Error #42", "#1 in sales", "007", "no", "2026-01-01", "C# and F#", "Año 1e3"] {
        assert_eq!(title(&format!("title: {written}")), written);
    }
    assert_eq!(title("title: \"Quoted\" # a comment"), "Quoted");
    assert_eq!(title("title\u{a0}: À la française"), "À la française");
    assert_eq!(title("title: >\n  Two\n  lines"), "Two lines");
    assert_eq!(Article::parse("+++\ntitle = 1.10\n+++\n", "a").unwrap().title.value, "1.10");
}

#[test]
fn a_title_that_is_not_yaml_gets_its_line_and_the_quoted_repair() {
    for written in [
        "Colas: guía breve",
        "[Draft] Colas",
        "[Draft]",
        "*Colas*",
        "!Ojo con esto",
        "&más",
        "@colas",
        "C # y D",
        "\"Así\" no",
    ] {
        let invalid = parse(&format!("lang: es\ntitle: {written}\ntags: [a]")).unwrap_err();
        assert_eq!(invalid.line, Some(3), "{written}: {invalid:?}");
        assert!(invalid.help.ends_with(&format!("title: {}", json!(written))), "{invalid:?}");
    }
}

#[test]
fn a_field_points_at_its_text_after_wide_characters() {
    let article =
        parse("description: '“Año” 日本'\n# ñ\nsocial: |\n  é ü\ntitle: \"Más de 40\"\ntags: ñu, río").unwrap();
    assert_eq!(article.title.span.of(&article.text), "Más de 40");
    assert_eq!(article.tags.iter().map(|tag| tag.span.of(&article.text)).collect::<Vec<_>>(), ["ñu", "río"]);
}

#[test]
fn front_matter_that_cannot_be_trusted_is_refused_with_its_line() {
    let cases = [
        ("---\ntitle: A\nTitle: B\n---\n", 3, "twice"),
        ("\n---\ntitle: A\n\nBody.\n", 2, "never closed"),
        ("---js\n{ title: 'A' }\n---\n", 1, "not read"),
        ("---\ntitle: A\nx: &a [1]\ny: *a\n---\n", 3, "not YAML"),
        ("---\ntitle: A\nx: [\"\\0\"]\n---\n", 3, "NUL"),
        ("+++\ntitle = \"A\\u0000\"\n+++\n", 2, "NUL"),
        ("# A\n\nB\0\n", 3, "NUL"),
        ("+++\nlang = 'es'\ntitle: A\n+++\n", 3, "not TOML"),
        ("---\ntitle: A\nlang: Klingon\n---\n", 3, "language"),
        ("Here is your article:\n\n# A\n", 1, "no title"),
    ];
    for (text, line, cause) in cases {
        let invalid = Article::parse(text, "a").unwrap_err();
        assert!(invalid.line == Some(line) && invalid.message.contains(cause), "{text:?}: {invalid:?}");
    }
}

#[test]
fn each_limit_on_an_article_is_enforced() {
    let sized = |bytes: usize| Article::parse(&format!("# T\n{}", "a".repeat(bytes - 4)), "a");
    assert!(sized(MAX_BYTES).is_ok());
    assert!(sized(MAX_BYTES + 1).unwrap_err().message.contains("1 MB"));
    assert!(parse(&format!("title: T\nx: {}", "a".repeat(64 << 10))).unwrap_err().message.contains("64 KB"));
    assert!(parse(&format!("title: T\nx:\n{}a", "- ".repeat(20_000))).unwrap_err().message.contains("not YAML"));
    assert!(Article::parse(&format!("+++\nx = {}\n+++\n", "[".repeat(50_000)), "a").is_err());
    assert!(Article::parse("# T", &"a".repeat(201)).unwrap_err().message.contains("200"));
}

#[test]
fn an_opening_heading_is_the_title_and_leaves_the_body() {
    let article = Article::parse("\n# The *40* `ports`\n\nText.\n", "a").unwrap();
    assert_eq!((article.title.value.as_str(), article.body.of(&article.text)), ("The 40 ports", "\nText.\n"));

    let banner = Article::parse("![A quay](/quay.png)\n\nPorts\n=====\n\nText.\n", "a").unwrap();
    assert_eq!((banner.title.value.as_str(), banner.body.start), ("Ports", 0));
}

#[test]
fn a_slug_is_safe_as_a_file_name() {
    let slug = |name: &str| Article::parse("# T", name).map(|article| article.slug);
    assert_eq!(slug("2026-03-01-Guía_Breve (2)").unwrap(), "guia-breve-2");
    assert_eq!(slug("2026-03-01").unwrap(), "2026-03-01");
    assert_eq!(slug("2026-13-01-odds").unwrap(), "2026-13-01-odds");
    assert!(slug("???").is_err() && slug("index").is_err());
    assert_eq!(parse("title: T\nslug: /Mi Año/").unwrap().slug, "mi-ano");
    for path in ["../x", "a/b", "..", "a\\b"] {
        assert_eq!(parse(&format!("title: T\nslug: {path}")).unwrap_err().line, Some(3), "{path}");
    }
}

#[test]
fn dates_are_read_as_people_and_generators_write_them() {
    let midnight = [
        "2026-03-14",
        "2026/3/14",
        "14/03/2026",
        "3/14/2026",
        "14.03.2026",
        "Mar 14 2026",
        "March 14th, 2026",
        "14 de marzo de 2026",
        "Saturday, 14 March 2026",
    ];
    for written in midnight {
        assert_eq!(date(written).as_deref(), Ok("2026-03-14 00:00:00"), "{written}");
    }
    for written in ["2026-03-14 21:05", "2026-03-14T21:05:00", "March 14, 2026 at 9:05 PM"] {
        assert_eq!(date(written).as_deref(), Ok("2026-03-14 21:05:00"), "{written}");
    }
    for written in [
        "2026-03-14T09:05:00+01:00",
        "2026-03-14 09:05:00 +0100",
        "2026-03-14 09:05+01",
        "Sat, 14 Mar 2026 09:05:00 +0100",
    ] {
        assert_eq!(date(written).as_deref(), Ok("2026-03-14T09:05:00+01:00"), "{written}");
    }
    assert_eq!(date("2026-03-14T09:05:00.000Z").unwrap(), "2026-03-14T09:05:00+00:00");
}

#[test]
fn a_date_that_could_mean_two_days_or_none_is_refused() {
    assert!(date("02/03/2026").unwrap_err().message.contains("day or the month first"));
    for written in
        ["2026-02-30", "tomorrow", "14/03/26", "2026-03-14 25:00", "2026-03-14 09:00 CEST", "March 2026", "2026"]
    {
        assert_eq!(date(written).map_err(|invalid| invalid.line), Err(Some(3)), "{written}");
    }
}

#[test]
fn publish_at_comes_before_date() {
    let day = NaiveDate::from_ymd_opt(2027, 5, 1).unwrap();
    let article = Article::parse("+++\ntitle = 'T'\ndate = 2020-01-01\npublish_at = 2027-05-01\n+++\n", "a").unwrap();
    assert_eq!(article.date, Some(WrittenDate::Local(day.into())));
}

#[test]
fn sources_are_found_in_every_usual_form() {
    let front = "title: T\nsources:\n- https://a.example/x_(y)\n- Port report - https://b.example/r\n\
        - \"[Port](https://c.example/)\"\n- title: Port\n  url: https://d.example/\n- Port: https://e.example/\n- facts/visits.csv";
    let sources: Vec<String> = parse(front).unwrap().sources.into_iter().map(|source| source.value).collect();
    let expected = "https://a.example/x_(y) https://b.example/r https://c.example/ https://d.example/ https://e.example/ facts/visits.csv";
    assert_eq!(sources.join(" "), expected);
}

#[test]
fn other_keys_keep_their_types_unless_that_would_change_their_spelling() {
    let article = parse("title: T\nToc: true\nweight: 3\nversion: 1.10\nquoted: '3'\nseries: [a]").unwrap();
    let expected = json!({"title": "T", "toc": true, "weight": 3, "version": "1.10", "quoted": "3", "series": ["a"]});
    assert_eq!(json!(article.front_matter), expected);
    assert_eq!(article.lang, None);
}

fn scraps() -> impl Strategy<Value = String> {
    let scraps = [
        "---\n",
        "+++\n",
        "...\n",
        "title: ",
        "title = ",
        "slug: ",
        "date: ",
        "tags:",
        "sources:",
        "social:",
        "\n",
        "\r\n",
        "\r",
        "  ",
        "\t",
        "- ",
        "# ",
        " #",
        "\"",
        "'",
        "[",
        "]",
        "{",
        "}",
        ": ",
        "? ",
        "|",
        ">",
        "&a",
        "*a",
        "!",
        "\\",
        "ñ",
        "日本",
        "\u{feff}",
        "\u{a0}",
        "\u{2028}",
        "x",
        "2026-01-02",
        "http://",
        "`",
        "<b>",
    ];
    let opening = prop::sample::select(vec!["", "---\n", "---\ntitle: ñ", "+++\n", "+++\ntitle = 'ñ'\n", "# "]);
    let closing = prop::sample::select(vec!["", "\n---\n", "\n+++\n"]);
    (opening, prop::collection::vec(prop::sample::select(scraps.to_vec()), 0..12), closing)
        .prop_map(|(opening, middle, closing)| format!("{opening}{}{closing}", middle.concat()))
}

proptest! {
    #![proptest_config(Config { cases: 4000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_is_refused_or_reads_the_same_when_stored(text in scraps(), name in "(2026-01-02-){0,2}[a-cñ._ -]{0,5}x") {
        if let Ok(article) = Article::parse(&text, &name) {
            prop_assert!(article.text.get(article.title.span.range()).is_some());
            let stored = Article::parse(&article.text, &article.slug).unwrap();
            prop_assert_eq!(format!("{stored:?}"), format!("{article:?}"));
        }
    }
}
