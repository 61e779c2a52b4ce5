use copydesk::domain::article::Article;
use copydesk::domain::check::{MarkupRules, markup};
use copydesk::domain::page::Generator;

use super::article;

/// The codes of the findings that block.
fn faults_in(text: &str, generator: Generator) -> String {
    let rules: MarkupRules = toml::from_str("embed_hosts = ['video.example']\nextra_keys = ['link']").unwrap();
    let outcome = markup::judge(&Article::parse(text, "a").unwrap(), generator, &rules);
    outcome.findings.iter().filter(|it| it.blocks()).map(|it| it.code.as_str()).collect::<Vec<_>>().join(" ")
}

fn faults(body: &str) -> String {
    faults_in(&article(body), Generator::None)
}

#[test]
fn what_would_run_or_take_over_the_page_fails() {
    let cases = [
        ("<script>go()</script>", "script"),
        ("Text <SCRIPT src=/a.js></SCRIPT>", "script"),
        ("<img src=/a.png onerror=go()>", "handler"),
        ("Text <img/src=/a.png/ onerror=go()>", "handler"),
        ("> <div\n> onclick=\"go()\">", "handler"),
        ("<!--> <script>go()</script> -->", "script"),
        ("<p title=\"<img src=/a.png onerror=go()>\">", "handler"),
        ("[a](javascript:go())", "address"),
        ("[a][b]\n\n[b]: JaVaScRiPt&colon;go()", "address"),
        ("<javascript:go()>", "address"),
        ("<a href=\" java&#9;script:go()\">a</a>", "address"),
        ("![a](data:image/svg+xml;base64,AAAA)", "address"),
        ("<form action=/x><input name=card></form>", "element element"),
        ("<style>p { color: red }</style>", "element"),
        ("<meta http-equiv=refresh content=0>", "element"),
        ("<svg><a>x</a></svg>", "element"),
        ("<div style=\"position: fixed\">a</div>", "attribute"),
        ("A <span hidden>b</span>", "attribute"),
        ("<iframe src=\"https://video.example.evil.example/\"></iframe>", "embed"),
        ("<iframe src=\"https://video.example/\" srcdoc=\"x\"></iframe>", "handler"),
        ("<div title='\n\nx' onclick='go()'", "unfinished"),
        ("<!-- a note\n\nThe rest.", "unfinished"),
        ("Text\n{: onclick=\"go()\"}", "handler"),
        ("[a](/b){: href=\"javascript:go()\"}", "address"),
        ("## Heading {onmouseover=\"go()\"}", "handler"),
        ("{::nomarkdown}", "extension"),
    ];
    for (body, expected) in cases {
        assert_eq!(faults(body), expected, "{body}");
    }
}

#[test]
fn ordinary_html_and_anything_in_code_pass() {
    let bodies = [
        "Press <kbd>Ctrl</kbd>+<kbd>C</kbd>.<br>H<sub>2</sub>O <!--more-->",
        "<details open>\n<summary>More</summary>\n\n```html\n<script>go()</script>\n```\n\n</details>",
        "Use `<script>`, `{: onclick=\"x\"}` or \\<script> and &lt;script&gt;.",
        "```\n{{ page.title }} <img onerror=x> [a](javascript:b)\n```\n\n    <style>",
        "<td style=\"text-align: right\" colspan=2>a</td>",
        "<iframe src=\"https://www.video.example/1\" allowfullscreen></iframe>",
        "If a<b and c>d, then Vec<String> holds {x = 1}. Write to <me@example.org>.",
        "[a](/b){: .button target=\"_blank\"}\n\n[Call](tel:+34) [Here](#top) [There](a/b:c)",
        "> <img\n> src=\"/a.png\"\n> alt=\"a > b\">",
    ];
    for body in bodies {
        assert_eq!(faults(body), "", "{body}");
    }
}

#[test]
fn code_that_the_sites_own_engine_would_not_escape_fails_there_only() {
    let cases = [
        (Generator::Jekyll, "<div>\n\n```\n<script>go()</script>\n```\n\n</div>"),
        (Generator::Jekyll, "<div title='</div>'><!-- </div> -->\n\n\\<script>go()</script>"),
        (Generator::Jekyll, "> A quote\n  ```\n\n  <script>go()</script>\n  ```"),
        (Generator::Jekyll, "`a```<script>go()</script>`"),
        (Generator::Jekyll, "A <kbd>`<script>go()</script>`</kbd>"),
        (Generator::Jekyll, "```html title=a\n\n<script>go()</script>\n\n```"),
        (Generator::Jekyll, "```\n<script>go()</script>"),
        (Generator::Jekyll, "A ` <script>go()</script> ` b"),
        (Generator::Jekyll, "[a](javascript:go() // b c)"),
        (Generator::Eleventy, "Text.\n\n    <script>go()</script>"),
    ];
    for (generator, body) in cases {
        assert_ne!(faults_in(&article(body), generator), "", "{body}");
        assert_eq!(faults_in(&article(body), Generator::Hugo), "", "{body}");
    }
    let escaped_by_kramdown = [
        "<div><b>a</b></div>\n\n```html\n<script>go()</script>\n```",
        "<details markdown=\"1\">\n\n```html\n<script>go()</script>\n```\n\n</details>",
        "For example:\n```html\n<p>a</p>\n\n<script>go()</script>\n```\n\n1. Add:\n   ```html\n   <script>go()</script>\n   ```",
        "A Vec<String>.\n\nOf `<script>` tags.[^1]\n\n[^1]: JavaScript: a history.",
    ];
    for body in escaped_by_kramdown {
        assert_eq!(faults_in(&article(body), Generator::Jekyll), "", "{body}");
    }
}

#[test]
fn front_matter_that_a_theme_prints_is_checked_too() {
    let faults = |front: &str| faults_in(&format!("---\n{front}\n---\nText."), Generator::None);
    assert_eq!(faults("title: A <script>go()</script>"), "script");
    assert_eq!(faults("title: A\ndescription: <img src=x onerror=go()"), "handler");
    assert_eq!(faults("title: A\nlink: ['javascript:go()']"), "address");
    assert_eq!(faults("title: Why Vec<String> is slow when a<b"), "");
}

#[test]
fn deep_nesting_is_refused_at_the_limit_on_tags() {
    assert_eq!(faults(&"<div>".repeat(20_000)), "");
    assert_eq!(faults(&"<div>".repeat(200_000)), "too-many");
}

#[test]
fn a_shortcode_that_the_operator_has_not_listed_is_reported() {
    let article = Article::parse(&article("{{< tweet 1 >}}"), "a").unwrap();
    let findings = markup::judge(&article, Generator::Hugo, &MarkupRules::default()).findings;
    assert!(findings.iter().any(|finding| finding.text.contains("tweet")), "{findings:?}");
}
